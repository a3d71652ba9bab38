/* Listings for people. */
#include "analysis/quern-describe.h"
#include "analysis/quern-text.h"
#include "cli/quern-listing-output.h"
#include "cli/quern-output.h"

/* Each shown event has a value and a percentage; the place comes last. QUERN_NONE is the header. */
static char *dup_field(const QuernListing *listing, guint row, guint field)
{
    gboolean is_place = field == 2 * listing->scope.n_shown;
    if (row == QUERN_NONE && is_place)
        return g_strdup(listing->is_assembly ? _("Address") : _("Line"));
    if (row == QUERN_NONE)
        return quern_text_printable(
            field % 2 ? "%" : quern_measure_get_heading(listing->scope.shown[field / 2]));
    if (is_place)
        return quern_listing_dup_place(listing, row);
    g_auto(QuernCell) cell = {0};
    quern_listing_get_cost(listing, row, field / 2, &cell);
    return field % 2 == 0   ? quern_cell_dup_label(&cell, TRUE)
           : cell.has_share ? quern_cell_dup_percent(&cell)
                            : g_strdup("");
}

static void write_rows(const QuernListing *listing)
{
    guint n_fields = 2 * listing->scope.n_shown + 1;
    g_autofree guint *widths = g_new0(guint, n_fields);
    /* From QUERN_NONE, the header, round to the rows. */
    for (guint row = QUERN_NONE; row != listing->rows->len; row++) {
        for (guint field = 0; field < n_fields; field++) {
            g_autofree char *text = dup_field(listing, row, field);
            widths[field] = MAX(widths[field], quern_text_width(text));
        }
    }
    for (guint row = QUERN_NONE; row != listing->rows->len; row++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (guint field = 0; field < n_fields; field++) {
            g_autofree char *text = dup_field(listing, row, field);
            g_string_append_printf(line, "%*s%s  ", (int)(widths[field] - quern_text_width(text)),
                                   "", text);
        }
        if (row != QUERN_NONE) {
            g_autofree char *arrows = quern_listing_dup_arrows(listing, row);
            g_autofree char *code = quern_listing_dup_code(listing, row);
            g_string_append_printf(line, "%s%s", arrows, code);
        }
        quern_print("%s\n", g_strchomp(line->str));
    }
}

static void write_file_heading(const QuernListing *listing)
{
    g_autofree char *path = listing->finding.path
                                ? quern_text_printable(quern_finding_get_place(&listing->finding))
                                : NULL;
    g_autofree char *share =
        listing->files->len > 0 ? quern_listing_describe_file(listing, listing->file_index) : NULL;
    if (share || path)
        quern_print("\n%s%s%s\n", share ? share : "", share && path ? " · " : "", path ? path : "");
    if (listing->notice)
        quern_print("%s\n", listing->notice);
    if (listing->recorded && !listing->finding.path)
        quern_print(
            "%s\n",
            _("Say where it is with --source-map FROM=TO, --source-dir DIR or --sysroot DIR."));
}

void quern_listing_write_text(const QuernListing *listing, guint32 previous)
{
    if (listing->function != previous) {
        g_autofree char *name =
            quern_text_printable(quern_graph_get_name(listing->scope.graph, listing->function));
        g_autofree char *costs = quern_describe_costs(&listing->scope, listing->function);
        quern_print("\n");
        quern_print_heading(name);
        quern_print("%s\n", costs);
    }
    write_file_heading(listing);
    if (listing->rows->len > 0)
        write_rows(listing);
}
