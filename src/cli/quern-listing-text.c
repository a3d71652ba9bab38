/* Listings for people. */
#include "base/quern-text.h"
#include "cli/quern-listing-output.h"
#include "cli/quern-output.h"
#include "present/quern-describe.h"

enum {
    BATCH_BYTES = 64 * 1024
};

/* The fields before the code, row after row, from the header on. Each shown event has a value and
 * a percentage; the place comes last. */
typedef struct {
    GString *texts; /* each ends in a 0 */
    GArray *widths; /* guint, the same */
    guint n_columns;
    guint column_widths[2 * QUERN_MAX_SHOWN + 1];
} Fields;

/* Takes @text, which may be NULL. */
static void add_field(Fields *self, char *text)
{
    guint width = text ? quern_text_width(text) : 0;
    guint *widest = &self->column_widths[self->widths->len % self->n_columns];
    *widest = MAX(*widest, width);
    g_array_append_val(self->widths, width);
    if (text)
        g_string_append(self->texts, text);
    g_string_append_c(self->texts, '\0');
    g_free(text);
}

static void fill_fields(Fields *self, const QuernListing *listing)
{
    for (guint i = 0; i < listing->context.n_shown; i++) {
        add_field(self, quern_listing_dup_heading(listing, i));
        add_field(self, g_strdup("%"));
    }
    add_field(self, g_strdup(listing->is_assembly ? _("Address") : _("Line")));
    for (guint row = 0; row < listing->rows->len; row++) {
        for (guint i = 0; i < listing->context.n_shown; i++) {
            g_auto(QuernCell) cell = {0};
            quern_listing_get_cost(listing, row, i, &cell);
            add_field(self, quern_cell_dup_label(&cell, TRUE));
            add_field(self, cell.has_share ? quern_cell_dup_percent(&cell) : NULL);
        }
        add_field(self, quern_listing_dup_place(listing, row));
    }
}

static void write_rows(const QuernListing *listing)
{
    g_autoptr(GString) texts = g_string_new(NULL);
    g_autoptr(GArray) widths = g_array_new(FALSE, FALSE, sizeof(guint));
    Fields fields = {texts, widths, 2 * listing->context.n_shown + 1, {0}};
    fill_fields(&fields, listing);
    g_autoptr(GString) lines = g_string_new(NULL);
    const char *text = texts->str;
    const guint *width = &g_array_index(widths, guint, 0);
    for (guint n_rows = 0; n_rows <= listing->rows->len; n_rows++) {
        gsize start = lines->len;
        for (guint column = 0; column < fields.n_columns; column++, text += strlen(text) + 1) {
            for (guint i = *width++; i < fields.column_widths[column]; i++)
                g_string_append_c(lines, ' ');
            g_string_append(g_string_append(lines, text), "  ");
        }
        if (n_rows > 0) {
            g_autofree char *arrows = quern_listing_dup_arrows(listing, n_rows - 1);
            g_autofree char *code = quern_listing_dup_code(listing, n_rows - 1);
            g_string_append(g_string_append(lines, arrows), code);
        }
        g_string_truncate(lines, start + strlen(g_strchomp(lines->str + start)));
        g_string_append_c(lines, '\n');
        if (lines->len >= BATCH_BYTES || n_rows == listing->rows->len) {
            quern_print("%s", lines->str);
            g_string_truncate(lines, 0);
        }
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
            quern_text_printable(quern_costs_get_name(listing->context.costs, listing->function));
        g_autofree char *shares = quern_describe_costs(&listing->context, listing->function);
        quern_print("\n");
        quern_print_heading(name);
        quern_print("%s\n", shares);
    }
    write_file_heading(listing);
    if (listing->rows->len > 0)
        write_rows(listing);
}
