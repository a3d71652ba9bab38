#include "tui/quern-listing-draw.h"

#include "base/quern-text.h"
#include "tui/quern-grid.h"

#include <math.h>

enum {
    FIGURE_WIDTH = 9,
    HEAT_WIDTH = 3,
    MAX_NOTICE_LINES = 3,
};

typedef struct {
    int figure;
    int place;
} Widths;

static char *dup_figure(const QuernListing *listing, guint row, guint column, QuernListingLook look)
{
    g_auto(QuernCell) cell = {0};
    quern_listing_get_cost(listing, row, column, &cell);
    return quern_grid_dup_cell_text(&cell, look.shows_values);
}

/* Whole or not at all: a figure that is cut reads as another. */
static void draw_column(QuernRect *line, int width, const char *text, attr_t style)
{
    QuernRect place = quern_rect_take_columns(line, width);
    quern_screen_write(place, place.width == width ? text : "", style, QUERN_FIT_RIGHT);
}

static void draw_notices(const QuernListing *listing, QuernRect *rect)
{
    attr_t warning = quern_screen_ink(QUERN_INK_WARNING);
    if (listing->notice)
        quern_screen_write_wrapped(rect, listing->notice, warning, MAX_NOTICE_LINES);
    for (guint i = 0; i < listing->warnings->len; i++)
        quern_screen_write_wrapped(rect, listing->warnings->pdata[i], warning, MAX_NOTICE_LINES);
    if (listing->change_remark)
        quern_screen_write_wrapped(rect, listing->change_remark, warning, MAX_NOTICE_LINES);
    if (listing->recorded && !listing->finding.path)
        quern_screen_write_wrapped(rect, _("Press L to say where it is."), A_BOLD, 1);
}

static void draw_heading(const QuernListing *listing, QuernRect line, Widths widths)
{
    const char *raw_path =
        listing->finding.path ? quern_finding_get_location(&listing->finding) : listing->recorded;
    g_autofree char *path = quern_text_printable(raw_path ? raw_path : "");
    quern_screen_write(quern_rect_take_columns(&line, HEAT_WIDTH), "", A_UNDERLINE, QUERN_FIT_LEFT);
    for (guint i = 0; i < quern_listing_get_n_columns(listing); i++) {
        g_autofree char *event = quern_listing_dup_heading(listing, i);
        draw_column(&line, widths.figure, event, A_BOLD | A_UNDERLINE);
    }
    g_autofree char *files = listing->files->len > 1
                                 ? g_strdup_printf(_("  f: %u files"), listing->files->len)
                                 : g_strdup("");
    quern_screen_append(&line, "  ", A_UNDERLINE);
    quern_screen_write(quern_rect_take_columns(&line, line.width - quern_screen_measure(files)),
                       path, A_UNDERLINE, QUERN_FIT_MIDDLE);
    quern_screen_append(&line, files, A_UNDERLINE);
}

static void draw_row(const QuernListing *listing, guint index, QuernRect line, Widths widths,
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
        g_autofree char *text = dup_figure(listing, index, i, look);
        draw_column(&line, widths.figure, text, base | (heat > 0.25 ? A_BOLD : 0));
    }
    g_autofree char *place = quern_listing_dup_place(listing, index);
    g_autofree char *arrows = quern_listing_dup_arrows(listing, index);
    g_autofree char *code = quern_listing_dup_code(listing, index);
    gboolean is_marked = !look.has_focus && row->kind == QUERN_LISTING_CODE &&
                         quern_listing_is_marked(listing, index, look.marked);
    draw_column(&line, widths.place + 2, place, is_marked ? A_REVERSE : is_plain ? A_DIM : base);
    quern_screen_append(&line, is_marked ? "*" : " ", base);
    quern_screen_append(&line, arrows, is_plain ? quern_screen_ink(QUERN_INK_ACCENT) : base);
    attr_t style = !is_plain ? base
                   : look.search && quern_name_matcher_matches(look.search, row->label)
                       ? quern_screen_match()
                   : row->call ? quern_screen_ink(QUERN_INK_ACCENT)
                   : row->kind == QUERN_LISTING_CODE || row->loop ? A_NORMAL
                                                                  : A_DIM;
    quern_screen_write(
        line, g_utf8_offset_to_pointer(code, MIN((glong)look.left, g_utf8_strlen(code, -1))), style,
        QUERN_FIT_LEFT);
}

void quern_listing_draw(const QuernListing *listing, QuernScroll *scroll, QuernRect rect,
                        QuernListingLook look)
{
    draw_notices(listing, &rect);
    QuernRect heading = quern_rect_take_lines(&rect, 1);
    quern_scroll_place(scroll, rect, listing->rows->len);
    Widths widths = {FIGURE_WIDTH, 3};
    for (guint i = scroll->top; quern_scroll_get_line(scroll, i).height > 0; i++) {
        g_autofree char *place = quern_listing_dup_place(listing, i);
        widths.place = MAX(widths.place, quern_screen_measure(place));
        for (guint column = 0; column < quern_listing_get_n_columns(listing); column++) {
            g_autofree char *figure = dup_figure(listing, i, column, look);
            widths.figure = MAX(widths.figure, quern_screen_measure(figure) + 1);
        }
    }
    draw_heading(listing, heading, widths);
    QuernRect line;
    for (guint i = scroll->top; (line = quern_scroll_get_line(scroll, i)).height > 0; i++)
        draw_row(listing, i, line, widths,
                 i == scroll->cursor && look.has_focus ? A_REVERSE : A_NORMAL, look);
}
