#include "present/quern-listing.h"

#include "base/quern-object.h"
#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-prune-words.h"

static void clear(QuernListing *self)
{
    quern_view_context_clear(&self->context);
    quern_finding_clear(&self->finding);
    g_ptr_array_unref(self->warnings);
    g_array_unref(self->files);
    g_array_unref(self->rows);
    g_array_unref(self->arrows);
    g_ptr_array_unref(self->line_costs);
    g_clear_pointer(&self->loops, g_ptr_array_unref);
    g_ptr_array_unref(self->inlined_lines);
    g_ptr_array_unref(self->removed_lines);
    g_string_chunk_free(self->strings);
}

QUERN_DEFINE_PLAIN_TYPE(QuernListing, quern_listing, clear)

QuernListing *quern_listing_new(const QuernViewContext *context, guint32 function,
                                gboolean is_assembly, GPtrArray *line_costs)
{
    g_return_val_if_fail(function < context->costs->n_functions, NULL);
    QuernListing *self = g_object_new(QUERN_TYPE_LISTING, NULL);
    quern_view_context_copy(&self->context, context);
    self->function = function;
    self->is_assembly = is_assembly;
    self->line_costs = line_costs;
    self->warnings = g_ptr_array_new();
    self->inlined_lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    self->removed_lines = quern_line_costs_new();
    self->files = g_array_new(FALSE, TRUE, sizeof(QuernFileShare));
    self->rows = g_array_new(FALSE, FALSE, sizeof(QuernListingRow));
    self->arrows = g_array_new(FALSE, FALSE, sizeof(QuernArrow));
    self->strings = g_string_chunk_new(1024);
    return self;
}

const char *quern_listing_keep(QuernListing *self, const char *format, ...)
{
    g_return_val_if_fail(QUERN_IS_LISTING(self), NULL);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(self->strings, text);
}

void quern_listing_set_placeholder(QuernListing *self, const char *placeholder)
{
    g_return_if_fail(QUERN_IS_LISTING(self));
    g_autofree char *name = quern_text_printable(placeholder);
    self->placeholder = placeholder;
    self->notice = quern_listing_keep(
        self, _("The profile names no file for this code: “%s” is a placeholder."), name);
}

void quern_listing_add_row(QuernListing *self, QuernListingRow row)
{
    g_return_if_fail(QUERN_IS_LISTING(self));
    row.target = QUERN_NONE;
    g_array_append_val(self->rows, row);
}

gboolean quern_listing_lacks_call(const QuernListing *self, const QuernCall *call)
{
    return self->has_changes && call->vector[QUERN_SLOT_CALLS] == 0 &&
           quern_measure_apply(self->context.shown[0], call->vector).value == 0;
}

static gpointer key_of(const QuernListing *self, const QuernPosition *at)
{
    return (gpointer)(self->is_assembly ? &at->address : &at->line);
}

static int compare_spans(gconstpointer a_data, gconstpointer b_data)
{
    const QuernArrow *a = a_data;
    const QuernArrow *b = b_data;
    return QUERN_COMPARE(MAX(a->from, a->to) - MIN(a->from, a->to),
                         MAX(b->from, b->to) - MIN(b->from, b->to));
}

/* Short arrows go inside long ones. One that finds no lane keeps only its words. */
static void assign_lanes(QuernListing *self, double most_taken)
{
    G_STATIC_ASSERT(QUERN_MAX_LANES <= 8);
    QuernListingRow *rows = (gpointer)self->rows->data;
    guint n_kept = 0;
    g_array_sort(self->arrows, compare_spans);
    for (guint i = 0; i < self->arrows->len; i++) {
        QuernArrow arrow = g_array_index(self->arrows, QuernArrow, i);
        guint32 top = MIN(arrow.from, arrow.to);
        guint32 bottom = MAX(arrow.from, arrow.to);
        guint taken = 0;
        for (guint32 row = top; row <= bottom && taken != (1 << QUERN_MAX_LANES) - 1; row++)
            taken |= rows[row].lanes;
        arrow.lane = (guint)__builtin_ctz(~taken);
        if (arrow.lane == QUERN_MAX_LANES)
            continue;
        guint8 lane = (guint8)(1 << arrow.lane);
        for (guint32 row = top; row <= bottom; row++)
            rows[row].lanes |= lane;
        rows[top].tops |= lane;
        rows[bottom].bottoms |= lane;
        rows[arrow.to].is_target = TRUE;
        arrow.weight /= most_taken;
        self->n_lanes = MAX(self->n_lanes, arrow.lane + 1);
        g_array_index(self->arrows, QuernArrow, n_kept++) = arrow;
    }
    g_array_set_size(self->arrows, n_kept);
}

/* In source, an arrow leads from the last row of a loop back to its first. */
static void add_loop_arrow(QuernListing *self, GHashTable *code_rows, const QuernLoop *loop)
{
    guint32 first = GPOINTER_TO_UINT(g_hash_table_lookup(code_rows, &loop->first_line)) - 1;
    guint32 last = GPOINTER_TO_UINT(g_hash_table_lookup(code_rows, &loop->last_line)) - 1;
    if (first == QUERN_NONE || last == QUERN_NONE)
        return;
    while (last + 1 < self->rows->len &&
           quern_listing_row_is_remark(quern_listing_get_row(self, last + 1)))
        last++;
    for (guint i = 0; i < self->arrows->len; i++)
        if (g_array_index(self->arrows, QuernArrow, i).from == last &&
            g_array_index(self->arrows, QuernArrow, i).to == first)
            return;
    g_array_append_vals(self->arrows, &(QuernArrow){last, first, 0, (double)loop->turns}, 1);
}

static void link_jumps(QuernListing *self)
{
    QuernListingRow *rows = (gpointer)self->rows->data;
    g_autoptr(GHashTable) code_rows = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < self->rows->len; i++)
        if (rows[i].kind == QUERN_LISTING_CODE)
            g_hash_table_insert(code_rows, key_of(self, &rows[i].at), GUINT_TO_POINTER(i + 1));
    double most_taken = 1;
    for (guint32 i = 0, code_row = 0; i < self->rows->len; i++) {
        const QuernJump *jump = rows[i].jump;
        code_row = rows[i].kind == QUERN_LISTING_CODE ? i : code_row;
        if (rows[i].loop && !self->is_assembly) {
            add_loop_arrow(self, code_rows, rows[i].loop);
            most_taken = MAX(most_taken, (double)rows[i].loop->turns);
        }
        if (!jump || (!self->is_assembly && jump->target.file != self->file))
            continue;
        rows[i].target =
            GPOINTER_TO_UINT(g_hash_table_lookup(code_rows, key_of(self, &jump->target))) - 1;
        if (self->is_assembly && rows[i].target != QUERN_NONE && rows[i].target != code_row) {
            g_array_append_vals(self->arrows,
                                &(QuernArrow){code_row, rows[i].target, 0, (double)jump->taken}, 1);
            most_taken = MAX(most_taken, (double)jump->taken);
        }
    }
    assign_lanes(self, most_taken);
}

/* In the first event; 0 for a row that has none, or whose cost is also that of others. */
static QuernFigure get_figure(const QuernListing *self, const QuernListingRow *row)
{
    const gint64 *vector = row->kind == QUERN_LISTING_CALL && !row->call->recursive
                               ? row->call->vector
                           : quern_listing_row_is_code(row) && row->cost ? row->cost->whole
                                                                         : NULL;
    return vector ? quern_measure_apply(self->context.shown[0], vector) : (QuernFigure){0};
}

/* Ratios say nothing of where the weight lies, so heat goes by what they count. */
static gint64 weigh_row(const QuernListing *self, const QuernListingRow *row)
{
    QuernFigure figure = quern_figure_drop_divisor(get_figure(self, row));
    return self->has_changes
               ? (gint64)MIN(quern_magnitude(quern_figure_get_real_change(figure)), G_MAXINT64)
               : figure.value;
}

void quern_listing_finish(QuernListing *self)
{
    g_return_if_fail(QUERN_IS_LISTING(self));
    for (guint i = 0; i < self->rows->len; i++)
        self->hottest_cost =
            MAX(self->hottest_cost, weigh_row(self, quern_listing_get_row(self, i)));
    link_jumps(self);
}

char *quern_listing_dup_heading(const QuernListing *self, guint column)
{
    return column < self->context.n_shown
               ? quern_text_printable(quern_measure_get_heading(self->context.shown[column]))
               : g_strdup(_("Change"));
}

static void set_new_side(const QuernListing *self, const QuernMeasure *measure,
                         const gint64 *vector, QuernCell *cell)
{
    quern_cell_set_figure(cell, &self->context, measure,
                          quern_figure_get_side(quern_measure_apply(measure, vector), QUERN_NEW));
}

void quern_listing_get_cost(const QuernListing *self, guint row, guint column, QuernCell *cell)
{
    g_return_if_fail(row < self->rows->len && column < quern_listing_get_n_columns(self));
    const QuernListingRow *item = quern_listing_get_row(self, row);
    if (column == self->context.n_shown) {
        QuernFigure figure =
            item->loop && item->loop->is_compared
                ? quern_measure_apply(self->context.shown[0], item->loop->inclusive)
                : get_figure(self, item);
        if (quern_figure_get_change(figure).value != 0)
            quern_cell_set_figure(cell, NULL, self->context.shown[0], figure);
        return;
    }
    const QuernMeasure *measure = self->context.shown[column];
    if (item->kind == QUERN_LISTING_REMOVED) {
        cell->note = _("Only the old profile has this code");
    } else if (item->loop) {
        set_new_side(self, measure, item->loop->inclusive, cell);
        cell->note = _("The cost of the whole loop, with what it calls");
    } else if (item->kind == QUERN_LISTING_INLINED && item->call->function != self->function) {
        set_new_side(self, measure, item->call->vector, cell);
        cell->note =
            _("The part of the line above that is this inlined function, with what it calls");
    } else if (item->call && !item->cost && item->call->recursive) {
        cell->kind = QUERN_CELL_RECURSIVE;
    } else if (item->call && !item->cost && !quern_listing_lacks_call(self, item->call)) {
        set_new_side(self, measure, item->call->vector, cell);
        cell->note = cell->figure.approximate
                         ? _("Approximate: the profile counts these calls more than once, or gives "
                             "them more than their functions have.")
                         : _("The inclusive cost of these calls");
    } else if (item->cost && self->has_line_costs) {
        set_new_side(self, measure, item->cost->whole, cell);
        cell->note = cell->figure.approximate && quern_costs_get_pruning(self->context.costs)
                         ? quern_explain_pruned_estimate()
                     : item->cost->inlined_frames
                         ? _("The cost of this line, with the functions that are inlined there")
                     : item->cost->hidden->len > 0
                         ? _("The cost of this code, with the hidden functions that it calls")
                         : _("The cost of this code itself, without what it calls");
    } else if (item->cost && quern_measure_apply(measure, item->cost->vector).value != 0) {
        set_new_side(self, measure, item->cost->vector, cell);
        cell->note = _("The cost of all of the function’s own code: this profiler does not tell "
                       "its lines apart");
    }
}

double quern_listing_get_heat(const QuernListing *self, guint row)
{
    g_return_val_if_fail(row < self->rows->len, 0);
    gint64 cost = weigh_row(self, quern_listing_get_row(self, row));
    return cost > 0 ? (double)cost / (double)self->hottest_cost : 0;
}

gboolean quern_listing_has_shrunk(const QuernListing *self, guint row)
{
    g_return_val_if_fail(row < self->rows->len, FALSE);
    return self->has_changes &&
           quern_figure_get_change(get_figure(self, quern_listing_get_row(self, row))).value < 0;
}

char *quern_listing_dup_place(const QuernListing *self, guint row)
{
    g_return_val_if_fail(row < self->rows->len, NULL);
    const QuernListingRow *item = quern_listing_get_row(self, row);
    if (item->kind == QUERN_LISTING_REMOVED)
        return g_strdup("−");
    if (item->kind != QUERN_LISTING_CODE || (!self->is_assembly && item->at.line == 0))
        return g_strdup("");
    return self->is_text       ? g_strdup_printf("%" G_GUINT64_FORMAT, item->at.address)
           : self->is_assembly ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", item->at.address)
                               : g_strdup_printf("%u", (guint)item->at.line);
}

char *quern_listing_describe_file(const QuernListing *self, guint index)
{
    const QuernFileShare *share = &g_array_index(self->files, QuernFileShare, index);
    const char *path = quern_costs_get_path(self->context.costs, share->file);
    g_auto(QuernCell) cell = {0};
    set_new_side(self, self->context.shown[0], share->vector, &cell);
    g_autofree char *name =
        quern_text_printable(path ? quern_path_get_name(path) : _("(unknown file)"));
    g_autofree char *cost =
        cell.has_share ? quern_cell_dup_percent(&cell) : quern_cell_dup_label(&cell, FALSE);
    gboolean is_inlined = path && path != quern_function_get_source(quern_costs_get_function(
                                              self->context.costs, self->function));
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
        code_row = quern_listing_row_is_code(quern_listing_get_row(self, i)) ? i : code_row;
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

gboolean quern_listing_is_marked(const QuernListing *self, guint row, QuernMarkedLine marked)
{
    const QuernListingRow *item = quern_listing_get_row(self, row);
    if (item->kind == QUERN_LISTING_REMOVED)
        return FALSE;
    if (!marked.file || marked.line == 0)
        return marked.address != 0 && item->at.address == marked.address;
    return item->kind != QUERN_LISTING_INLINED_LINE && item->at.line == marked.line &&
           quern_costs_get_path(self->context.costs, item->at.file) == marked.file;
}

guint quern_listing_find_marked(const QuernListing *self, QuernMarkedLine marked)
{
    guint best = QUERN_NONE;
    for (guint i = 0; i < self->rows->len; i++) {
        const QuernListingRow *row = quern_listing_get_row(self, i);
        if (row->kind != QUERN_LISTING_CODE)
            continue;
        if (self->is_assembly && marked.address != 0 && row->at.address == marked.address)
            return i;
        if (quern_listing_is_marked(self, i, marked) &&
            (best == QUERN_NONE ||
             weigh_row(self, row) > weigh_row(self, quern_listing_get_row(self, best))))
            best = i;
    }
    for (guint i = best; self->is_assembly && i < self->rows->len; i--)
        if (quern_listing_get_row(self, i)->kind == QUERN_LISTING_SOURCE)
            return i;
    return best;
}

QuernMarkedLine quern_listing_get_mark(const QuernListing *self, guint row)
{
    g_return_val_if_fail(row < self->rows->len, (QuernMarkedLine){0});
    if (quern_listing_get_row(self, row)->kind == QUERN_LISTING_REMOVED)
        return (QuernMarkedLine){0};
    QuernPosition at = quern_listing_get_row(self, row)->at;
    return (QuernMarkedLine){quern_costs_get_path(self->context.costs, at.file), at.line,
                             at.address};
}

enum {
    TAB_WIDTH = 8
};

char *quern_listing_dup_arrows(const QuernListing *self, guint row)
{
    g_return_val_if_fail(row < self->rows->len, NULL);
    GString *line = g_string_new(NULL);
    const QuernListingRow *item = quern_listing_get_row(self, row);
    gboolean has_turned = FALSE;
    for (guint lane = self->n_lanes; lane-- > 0;) {
        g_string_append(line, item->tops >> lane & 1      ? "┌"
                              : item->bottoms >> lane & 1 ? "└"
                              : item->lanes >> lane & 1   ? "│"
                              : has_turned                ? "─"
                                                          : " ");
        has_turned |= (item->tops | item->bottoms) >> lane & 1;
    }
    if (self->n_lanes > 0)
        g_string_append(line, item->is_target ? "> " : has_turned ? "─ " : "  ");
    return g_string_free(line, FALSE);
}

char *quern_listing_dup_code(const QuernListing *self, guint row)
{
    g_return_val_if_fail(row < self->rows->len, NULL);
    const QuernListingRow *item = quern_listing_get_row(self, row);
    GString *line = g_string_new(quern_listing_row_is_remark(item)                      ? "    "
                                 : self->is_assembly && quern_listing_row_is_code(item) ? "  "
                                                                                        : "");
    if (!strchr(item->label, '\t'))
        return g_string_free(g_string_append(line, item->label), FALSE);
    g_auto(GStrv) pieces = g_strsplit(item->label, "\t", -1);
    guint column = 0;
    for (char **piece = pieces; *piece; piece++) {
        column += quern_text_width(*piece);
        guint padding = piece[1] ? TAB_WIDTH - column % TAB_WIDTH : 0;
        g_string_append_printf(line, "%s%*s", *piece, (int)padding, "");
        column += padding;
    }
    return g_string_free(line, FALSE);
}
