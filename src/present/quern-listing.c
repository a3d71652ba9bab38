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

static gboolean has_vanished(const QuernListing *self, const QuernCall *call)
{
    return self->has_changes && call->vector[QUERN_SLOT_CALLS] == 0 &&
           quern_measure_apply(self->context.shown[0], call->vector).value == 0;
}

static const char *describe_call(QuernListing *self, const QuernCall *call)
{
    const QuernCosts *costs = self->context.costs;
    g_autofree char *name = quern_costs_dup_short_name(costs, call->function);
    QuernFigure calls = quern_measure_count_calls(self->context.shown[0], call->vector);
    g_autofree char *number = quern_format_integer(calls.value);
    g_autofree char *count = g_strconcat(calls.approximate ? "≈" : "", number, NULL);
    if (has_vanished(self, call))
        return quern_listing_keep(self, _("→ no more calls to %s"), name);
    if (calls.value == 0 || !costs->profile->has_call_counts)
        return quern_listing_keep(self, _("→ calls to %s"), name);
    return quern_listing_keep(
        self, ngettext("→ %s call to %s", "→ %s calls to %s", quern_plural(calls.value)), count,
        name);
}

static const char *describe_jump(QuernListing *self, const QuernLineCost *line_cost,
                                 const QuernJump *jump)
{
    const char *file = quern_costs_get_path(self->context.costs, jump->target.file);
    g_autofree char *taken = quern_format_integer(jump->taken);
    g_autofree char *executed = quern_format_integer(jump->executed);
    g_autofree char *name = quern_text_printable(file ? quern_path_get_name(file) : "?");
    g_autofree char *target =
        self->is_assembly ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", jump->target.address)
        : jump->target.file == line_cost->at.file
            ? g_strdup_printf(_("line %u"), (guint)jump->target.line)
            : g_strdup_printf("%s:%u", name, (guint)jump->target.line);
    if (jump->conditional)
        return quern_listing_keep(self,
                                  ngettext("↪ jump to %s, taken %s of %s time",
                                           "↪ jump to %s, taken %s of %s times",
                                           quern_plural(jump->executed)),
                                  target, taken, executed);
    return quern_listing_keep(
        self,
        ngettext("↪ jump to %s, %s time", "↪ jump to %s, %s times", quern_plural(jump->taken)),
        target, taken);
}

void quern_listing_add_remarks(QuernListing *self, const QuernLineCost *line_cost)
{
    g_return_if_fail(QUERN_IS_LISTING(self));
    g_autofree char *hidden =
        quern_describe_hidden_costs(&self->context, line_cost->hidden, line_cost->vector);
    if (hidden)
        quern_listing_add_row(
            self, (QuernListingRow){.kind = QUERN_LISTING_HIDDEN,
                                    .at = line_cost->at,
                                    /* Translators: %s is such as "62% in malloc and free" */
                                    .label = quern_listing_keep(self, _("⤷ of that, %s"), hidden)});
    for (guint i = 0; i < line_cost->calls->len; i++)
        quern_listing_add_row(
            self, (QuernListingRow){.kind = QUERN_LISTING_CALL,
                                    .at = line_cost->at,
                                    .call = line_cost->calls->pdata[i],
                                    .label = describe_call(self, line_cost->calls->pdata[i])});
    for (guint i = 0; i < line_cost->jumps->len; i++) {
        const QuernJump *jump = &g_array_index(line_cost->jumps, QuernJump, i);
        /* A plain jump within one line tells a reader of the source nothing. */
        if (self->is_assembly || jump->conditional || jump->target.line != line_cost->at.line)
            quern_listing_add_row(self,
                                  (QuernListingRow){.kind = QUERN_LISTING_JUMP,
                                                    .at = line_cost->at,
                                                    .jump = jump,
                                                    .label = describe_jump(self, line_cost, jump)});
    }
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

/* In the first event; 0 for a row that has none. */
static QuernFigure get_figure(const QuernListing *self, const QuernListingRow *row)
{
    const gint64 *vector = row->call && !row->call->recursive ? row->call->vector
                           : row->cost                        ? row->cost->vector
                                                              : NULL;
    return vector ? quern_measure_apply(self->context.shown[0], vector) : (QuernFigure){0};
}

/* Ratios say nothing of where the weight lies, so heat goes by what they count. */
static gint64 weigh_row(const QuernListing *self, const QuernListingRow *row)
{
    QuernFigure figure = get_figure(self, row);
    return self->has_changes
               ? (gint64)MIN(quern_magnitude(quern_figure_get_change(figure).value), G_MAXINT64)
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
        QuernFigure figure = get_figure(self, item);
        if (figure.value != figure.old_value)
            quern_cell_set_figure(cell, NULL, self->context.shown[0], figure);
        return;
    }
    const QuernMeasure *measure = self->context.shown[column];
    if (item->call && item->call->recursive) {
        cell->kind = QUERN_CELL_RECURSIVE;
    } else if (item->call && !has_vanished(self, item->call)) {
        set_new_side(self, measure, item->call->vector, cell);
        cell->note = cell->figure.approximate
                         ? _("Approximate: the profile counts these calls more than once, or gives "
                             "them more than their functions have.")
                         : _("The inclusive cost of these calls");
    } else if (item->cost && self->has_line_costs) {
        set_new_side(self, measure, item->cost->vector, cell);
        cell->note = cell->figure.approximate && quern_costs_get_pruning(self->context.costs)
                         ? quern_explain_pruned_estimate()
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
    if (item->kind != QUERN_LISTING_CODE || (!self->is_assembly && item->at.line == 0))
        return g_strdup("");
    return self->is_assembly ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", item->at.address)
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
        if (at.line == line && quern_costs_get_path(self->context.costs, at.file) == file)
            return i;
    }
    return QUERN_NONE;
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
    GString *line = g_string_new(item->kind == QUERN_LISTING_CALL ||
                                         item->kind == QUERN_LISTING_HIDDEN || item->jump
                                     ? "    "
                                 : self->is_assembly && item->kind == QUERN_LISTING_CODE ? "  "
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
