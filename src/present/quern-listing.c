#include "present/quern-listing.h"

#include "base/quern-text.h"
#include "present/quern-describe.h"

G_DEFINE_FINAL_TYPE(QuernListing, quern_listing, G_TYPE_OBJECT)

static void quern_listing_finalize(GObject *object)
{
    QuernListing *self = QUERN_LISTING(object);
    quern_view_context_clear(&self->context);
    quern_finding_clear(&self->finding);
    g_ptr_array_unref(self->warnings);
    g_array_unref(self->files);
    g_array_unref(self->rows);
    g_array_unref(self->arrows);
    g_ptr_array_unref(self->spots);
    g_clear_pointer(&self->old_spots, g_ptr_array_unref);
    g_string_chunk_free(self->strings);
    G_OBJECT_CLASS(quern_listing_parent_class)->finalize(object);
}

static void quern_listing_class_init(QuernListingClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_listing_finalize;
}

static void quern_listing_init(QuernListing *self)
{
    self->warnings = g_ptr_array_new();
    self->files = g_array_new(FALSE, TRUE, sizeof(QuernFileShare));
    self->rows = g_array_new(FALSE, FALSE, sizeof(QuernListingRow));
    self->arrows = g_array_new(FALSE, FALSE, sizeof(QuernArrow));
    self->strings = g_string_chunk_new(1024);
}

const char *quern_listing_keep(QuernListing *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(self->strings, text);
}

void quern_listing_set_placeholder(QuernListing *self, const char *placeholder)
{
    g_autofree char *name = quern_text_printable(placeholder);
    self->placeholder = placeholder;
    self->notice = quern_listing_keep(
        self, _("The profile names no file for this code: “%s” is a placeholder."), name);
}

void quern_listing_add_row(QuernListing *self, QuernListingRow row)
{
    row.target = QUERN_NONE;
    g_array_append_val(self->rows, row);
}

/* 0 for a row that has no figure. */
static QuernChange get_change(const QuernListing *self, const QuernListingRow *row)
{
    QuernFigures sides[QUERN_N_SIDES];
    if (quern_calls_get_sides((const QuernCall *[]){row->old_call, row->call}, sides))
        return (QuernChange){0};
    if (row->spot) {
        sides[QUERN_OLD].inclusive = row->spot->old ? row->spot->old->vector : NULL;
        sides[QUERN_NEW].inclusive = row->spot->vector;
    }
    return quern_change_measure(sides, QUERN_QUANTITY_INCLUSIVE,
                                quern_view_context_get_event(&self->context, 0));
}

/* Ratios say nothing of where the weight lies, so heat goes by what they count. */
static gint64 weigh_row(const QuernListing *self, const QuernListingRow *row)
{
    if (self->has_changes)
        return (gint64)MIN(quern_magnitude(get_change(self, row).difference.value), G_MAXINT64);
    const gint64 *vector = row->call && !row->call->recursive ? row->call->vector
                           : row->spot                        ? row->spot->vector
                                                              : NULL;
    return vector ? quern_measure_apply(self->context.shown[0], vector, 0).value : 0;
}

void quern_listing_finish(QuernListing *self)
{
    for (guint i = 0; i < self->rows->len; i++)
        self->hottest_cost =
            MAX(self->hottest_cost, weigh_row(self, quern_listing_get_row(self, i)));
    quern_listing_link_jumps(self);
}

char *quern_listing_dup_heading(const QuernListing *self, guint column)
{
    return column < self->context.n_shown
               ? quern_text_printable(quern_measure_get_heading(self->context.shown[column]))
               : g_strdup(_("Change"));
}

void quern_listing_get_cost(const QuernListing *self, guint row, guint column, QuernCell *cell)
{
    const QuernListingRow *item = quern_listing_get_row(self, row);
    if (column == self->context.n_shown) {
        QuernChange change = get_change(self, item);
        if (change.difference.value != 0)
            quern_cell_set_change(cell, quern_view_context_get_event(&self->context, 0)->common,
                                  &change);
        return;
    }
    const QuernMeasure *measure = self->context.shown[column];
    if (item->call && item->call->recursive) {
        cell->kind = QUERN_CELL_RECURSIVE;
    } else if (item->call) {
        quern_cell_set_cost(cell, &self->context, measure, item->call->vector,
                            item->call->approximate);
        cell->note = cell->figure.approximate
                         ? _("Approximate: the profile counts these calls more than once, or gives "
                             "them more than their functions have.")
                         : _("The inclusive cost of these calls");
    } else if (item->spot && self->has_line_costs) {
        quern_cell_set_cost(cell, &self->context, measure, item->spot->vector, 0);
        cell->note = _("The cost of this code itself, without what it calls");
    } else if (item->spot && quern_measure_apply(measure, item->spot->vector, 0).value != 0) {
        quern_cell_set_cost(cell, &self->context, measure, item->spot->vector, 0);
        cell->note = _("The cost of all of the function’s own code: this profiler does not tell "
                       "its lines apart");
    }
}

double quern_listing_get_heat(const QuernListing *self, guint row)
{
    gint64 cost = weigh_row(self, quern_listing_get_row(self, row));
    return cost > 0 ? (double)cost / (double)self->hottest_cost : 0;
}

gboolean quern_listing_has_shrunk(const QuernListing *self, guint row)
{
    return self->has_changes &&
           get_change(self, quern_listing_get_row(self, row)).difference.value < 0;
}

char *quern_listing_dup_place(const QuernListing *self, guint row)
{
    const QuernListingRow *item = quern_listing_get_row(self, row);
    if (item->kind != QUERN_LISTING_CODE || (!self->is_assembly && item->at.line == 0))
        return g_strdup("");
    return self->is_assembly ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", item->at.address)
                             : g_strdup_printf("%u", (guint)item->at.line);
}

char *quern_listing_describe_file(const QuernListing *self, guint index)
{
    const QuernFileShare *share = &g_array_index(self->files, QuernFileShare, index);
    const char *path = quern_profile_get_string(self->context.costs->profile, share->file);
    g_auto(QuernCell) cell = {0};
    quern_cell_set_cost(&cell, &self->context, self->context.shown[0], share->vector, 0);
    g_autofree char *name =
        quern_text_printable(path ? quern_path_get_name(path) : _("(unknown file)"));
    g_autofree char *cost =
        cell.has_share ? quern_cell_dup_percent(&cell) : quern_cell_dup_label(&cell, FALSE);
    gboolean is_inlined =
        path && path != quern_costs_get_function(self->context.costs, self->function)->file;
    return g_strdup_printf(is_inlined ? _("%s (inlined) · %s") : "%s · %s", name, cost);
}

static int compare_heat(gconstpointer a, gconstpointer b, gpointer vector)
{
    return QUERN_COMPARE(((gint64 *)vector)[*(const guint32 *)b],
                         ((gint64 *)vector)[*(const guint32 *)a]);
}

static GArray *rank_rows(const QuernListing *self)
{
    GArray *ranking = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree gint64 *vector = g_new0(gint64, self->rows->len + 1);
    for (guint32 i = 0, code_row = 0; i < self->rows->len; i++) {
        code_row = quern_listing_get_row(self, i)->kind == QUERN_LISTING_CODE ? i : code_row;
        vector[code_row] =
            quern_add_saturated(vector[code_row], weigh_row(self, quern_listing_get_row(self, i)));
    }
    for (guint32 i = 0; i < self->rows->len; i++)
        if (vector[i] != 0)
            g_array_append_val(ranking, i);
    g_array_sort_with_data(ranking, compare_heat, vector);
    return ranking;
}

guint quern_listing_find_hot_row(const QuernListing *self, guint row, int direction)
{
    g_autoptr(GArray) ranking = rank_rows(self);
    guint rank = 0;
    for (guint i = 0; i < ranking->len; i++)
        if (g_array_index(ranking, guint32, i) == row)
            rank = (i + (direction > 0 ? 1 : ranking->len - 1)) % ranking->len;
    return ranking->len > 0 ? g_array_index(ranking, guint32, rank) : QUERN_NONE;
}

guint quern_listing_find_line(const QuernListing *self, const char *file, guint64 line)
{
    for (guint i = 0; file && line > 0 && i < self->rows->len; i++) {
        QuernPosition at = quern_listing_get_row(self, i)->at;
        if (at.line == line &&
            quern_profile_get_string(self->context.costs->profile, at.file) == file)
            return i;
    }
    return QUERN_NONE;
}
