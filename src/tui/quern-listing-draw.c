#include "tui/quern-listing-draw.h"

#include "analysis/quern-text.h"

#include <math.h>

enum {
    FIGURE_WIDTH = 9,
    HEAT_WIDTH = 3,
    MAX_NOTICE_LINES = 3,
};

static void draw_heading(const QuernListing *listing, QuernRect *rect)
{
    const char *raw_path =
        listing->finding.path ? quern_finding_get_place(&listing->finding) : listing->recorded;
    g_autofree char *path = quern_text_printable(raw_path ? raw_path : "");
    attr_t warning = quern_screen_ink(QUERN_INK_WARNING);
    if (listing->notice)
        quern_screen_write_wrapped(rect, listing->notice, warning, MAX_NOTICE_LINES);
    for (guint i = 0; i < listing->warnings->len; i++)
        quern_screen_write_wrapped(rect, listing->warnings->pdata[i], warning, MAX_NOTICE_LINES);
    if (listing->change_remark)
        quern_screen_write_wrapped(rect, listing->change_remark, warning, MAX_NOTICE_LINES);
    if (listing->recorded && !listing->finding.path)
        quern_screen_write_wrapped(rect, _("Press L to say where it is."), A_BOLD, 1);

    QuernRect line = quern_rect_take_lines(rect, 1);
    quern_screen_write(quern_rect_take_columns(&line, HEAT_WIDTH), "", A_UNDERLINE, QUERN_FIT_LEFT);
    for (guint i = 0; i < quern_listing_get_n_columns(listing); i++) {
        g_autofree char *event = quern_listing_dup_heading(listing, i);
        quern_screen_write(quern_rect_take_columns(&line, FIGURE_WIDTH), event,
                           A_BOLD | A_UNDERLINE, QUERN_FIT_RIGHT);
    }
    g_autofree char *files = listing->files->len > 1
                                 ? g_strdup_printf(_("  f: %u files"), listing->files->len)
                                 : g_strdup("");
    quern_screen_append(&line, "  ", A_UNDERLINE);
    quern_screen_write(quern_rect_take_columns(&line, line.width - quern_screen_measure(files)),
                       path, A_UNDERLINE, QUERN_FIT_MIDDLE);
    quern_screen_append(&line, files, A_UNDERLINE);
}

static void draw_row(const QuernListing *listing, guint index, QuernRect line, int place_width,
                     attr_t base, QuernListingLook look)
{
    const QuernListingRow *row = quern_listing_get_row(listing, index);
    gboolean is_plain = base == A_NORMAL;
    double heat = quern_listing_get_heat(listing, index);
    quern_screen_write_bar(quern_rect_take_columns(&line, HEAT_WIDTH), sqrt(heat),
                           is_plain ? quern_screen_ink(quern_listing_has_shrunk(listing, index)
                                                           ? QUERN_INK_ACCENT
                                                           : QUERN_INK_HEAT)
                                    : base);
    for (guint i = 0; i < quern_listing_get_n_columns(listing); i++) {
        g_auto(QuernCell) cell = {0};
        quern_listing_get_cost(listing, index, i, &cell);
        g_autofree char *text = cell.has_share && !cell.is_change && !look.shows_values
                                    ? quern_cell_dup_marked_percent(&cell)
                                    : quern_cell_dup_label(&cell, FALSE);
        quern_screen_write(quern_rect_take_columns(&line, FIGURE_WIDTH), text,
                           base | (heat > 0.25 ? A_BOLD : 0), QUERN_FIT_RIGHT);
    }
    g_autofree char *place = quern_listing_dup_place(listing, index);
    g_autofree char *arrows = quern_listing_dup_arrows(listing, index);
    g_autofree char *code = quern_listing_dup_code(listing, index);
    quern_screen_write(quern_rect_take_columns(&line, place_width + 2), place,
                       is_plain ? A_DIM : base, QUERN_FIT_RIGHT);
    quern_screen_append(&line, " ", base);
    quern_screen_append(&line, arrows, is_plain ? quern_screen_ink(QUERN_INK_ACCENT) : base);
    attr_t style = !is_plain ? base
                   : look.search && quern_filter_matches(look.search, row->label)
                       ? quern_screen_match()
                   : row->call                       ? quern_screen_ink(QUERN_INK_ACCENT)
                   : row->kind == QUERN_LISTING_CODE ? A_NORMAL
                                                     : A_DIM;
    quern_screen_write(
        line, g_utf8_offset_to_pointer(code, MIN((glong)look.left, g_utf8_strlen(code, -1))), style,
        QUERN_FIT_LEFT);
}

void quern_listing_draw(const QuernListing *listing, QuernScroll *scroll, QuernRect rect,
                        QuernListingLook look)
{
    draw_heading(listing, &rect);
    quern_scroll_place(scroll, rect, listing->rows->len);
    int place_width = 0;
    for (guint i = scroll->top; quern_scroll_get_line(scroll, i).height > 0; i++) {
        g_autofree char *place = quern_listing_dup_place(listing, i);
        place_width = MAX(place_width, MAX((int)strlen(place), 3));
    }
    QuernRect line;
    for (guint i = scroll->top; (line = quern_scroll_get_line(scroll, i)).height > 0; i++)
        draw_row(listing, i, line, place_width,
                 i == scroll->cursor && look.has_focus ? A_REVERSE : A_NORMAL, look);
}
