#include "present/quern-call-table.h"

#include "present/quern-change-columns.h"
#include "present/quern-describe.h"
#include "present/quern-function-columns.h"

enum {
    FIELD_COST = QUERN_N_FUNCTION_FIELDS,
    FIELD_CALLS,
    FIELD_PER_CALL,
    FIELD_DIRECTION,
    FIELD_RECURSIVE,
    FIELD_APPROXIMATE,
};

struct _QuernCallTable {
    QuernTable parent_instance;
    QuernDirection direction;
    GPtrArray *calls;
    GPtrArray *old_calls; /* in a comparison, beside @calls; either may hold NULL */
};

G_DEFINE_FINAL_TYPE(QuernCallTable, quern_call_table, QUERN_TYPE_TABLE)

static void fill_change(QuernCallTable *self, const QuernTableRow *row, const QuernColumn *column,
                        QuernCell *cell)
{
    const QuernCall *calls[] = {self->old_calls->pdata[row->item], self->calls->pdata[row->item]};
    QuernFigures sides[QUERN_N_SIDES];
    gboolean is_recursive = quern_calls_get_sides(calls, sides);
    if (column->field == FIELD_RECURSIVE)
        quern_cell_set_truth(cell, is_recursive);
    else if (column->field == FIELD_APPROXIMATE)
        quern_cell_set_truth(cell, quern_view_context_is_change_approximate(
                                       quern_table_get_context(&self->parent_instance), sides));
    else if (column->field == FIELD_COST && is_recursive)
        cell->kind = QUERN_CELL_RECURSIVE;
    else
        quern_change_columns_fill(
            column, sides,
            column->field == FIELD_COST ? QUERN_QUANTITY_INCLUSIVE : QUERN_QUANTITY_CALLS, cell);
}

static void fill_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    QuernCallTable *self = (QuernCallTable *)table;
    const QuernViewContext *context = quern_table_get_context(table);
    const QuernCall *call = g_ptr_array_index(self->calls, row->item);
    if (context->comparison && column->field >= FIELD_COST && column->field != FIELD_DIRECTION) {
        fill_change(self, row, column, cell);
        return;
    }
    switch (column->field) {
    case FIELD_COST:
        quern_cell_set_cost(cell, context, column->measure, call->vector, call->approximate);
        if (call->recursive)
            *cell = (QuernCell){
                .kind = QUERN_CELL_RECURSIVE, .measure = cell->measure, .figure = cell->figure};
        else if (cell->figure.approximate)
            cell->note = _("Approximate: the profile gives this call more than one of its two "
                           "functions has in all.");
        break;
    case FIELD_CALLS:
        quern_cell_set_number(cell, QUERN_CELL_CALLS, call->count);
        break;
    case FIELD_PER_CALL:
        if (call->count > 0 && !call->recursive && !column->measure->is_ratio) {
            *cell = (QuernCell){
                .kind = QUERN_CELL_AVERAGE,
                .measure = column->measure,
                .figure = quern_measure_apply(column->measure, call->vector, call->approximate)};
            cell->figure.divisor = call->count;
        }
        break;
    case FIELD_DIRECTION:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            self->direction == QUERN_CALLERS ? "caller" : "callee");
        break;
    case FIELD_RECURSIVE:
        quern_cell_set_truth(cell, quern_call_is_counted_further_out(call, self->direction));
        break;
    case FIELD_APPROXIMATE:
        quern_cell_set_truth(cell, quern_view_context_is_approximate(context, call->approximate));
        break;
    default:
        quern_function_columns_fill(quern_table_get_graph(table, row), row->function, column->field,
                                    cell);
    }
}

static void describe_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    quern_function_columns_describe(quern_table_get_graph(table, row), row->function, column->field,
                                    cell);
    quern_change_columns_describe(table, row, column->field, cell);
    QuernCallTable *self = (QuernCallTable *)table;
    const QuernCall *call = self->calls->pdata[row->item];
    if (!call || !call->overlaps)
        return;
    if (column->field == QUERN_FIELD_NAME && !cell->mark)
        cell->mark = self->direction == QUERN_CALLERS ? _("partly recursive") : _("overlaps");
    if (!cell->note)
        cell->note = quern_call_table_explain_overlaps(self);
}

static void quern_call_table_finalize(GObject *object)
{
    g_ptr_array_unref(QUERN_CALL_TABLE(object)->calls);
    g_clear_pointer(&QUERN_CALL_TABLE(object)->old_calls, g_ptr_array_unref);
    G_OBJECT_CLASS(quern_call_table_parent_class)->finalize(object);
}

static void quern_call_table_class_init(QuernCallTableClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_call_table_finalize;
    QUERN_TABLE_CLASS(klass)->fill_cell = fill_cell;
    QUERN_TABLE_CLASS(klass)->describe_cell = describe_cell;
}

static void quern_call_table_init(QuernCallTable *self)
{
}

static void add_cost_column(QuernTable *table, guint index)
{
    if (quern_table_get_context(table)->comparison) {
        quern_change_columns_add(table, "cost", (const char *[]){NULL, NULL, _("Cost ±")},
                                 FIELD_COST, index);
        return;
    }
    quern_table_add_cost_column(
        table,
        (QuernColumn){.id = "cost",
                      .title = _("Cost"),
                      .field = FIELD_COST,
                      .tooltip = _("the inclusive cost of these calls"),
                      .style = index == 0 ? QUERN_COLUMN_SHARE : QUERN_COLUMN_NUMBER},
        index);
}

static void add_count_columns(QuernTable *table)
{
    const QuernViewContext *context = quern_table_get_context(table);
    gboolean counts_calls = quern_profile_counts_calls(context->costs->profile);
    if (context->comparison) {
        quern_change_columns_add(table, "calls",
                                 (const char *[]){NULL, NULL, counts_calls ? _("Calls ±") : NULL},
                                 FIELD_CALLS, QUERN_NONE);
        return;
    }
    quern_table_add_column(table, (QuernColumn){.id = "calls",
                                                .title = counts_calls ? _("Calls") : NULL,
                                                .csv_name = "calls",
                                                .tooltip = _("How many of these calls were made"),
                                                .style = QUERN_COLUMN_NUMBER,
                                                .field = FIELD_CALLS});
    quern_table_add_column(table,
                           (QuernColumn){.id = "per call",
                                         .title = counts_calls ? _("Per Call") : NULL,
                                         .tooltip = _("The average cost of one of these calls"),
                                         .style = QUERN_COLUMN_NUMBER,
                                         .field = FIELD_PER_CALL,
                                         .measure = context->shown[0]});
}

static void add_columns(QuernTable *table, QuernDirection direction)
{
    const QuernViewContext *context = quern_table_get_context(table);
    quern_table_add_column(table, (QuernColumn){.csv_name = "direction", .field = FIELD_DIRECTION});
    quern_function_columns_add_exported(table);
    add_cost_column(table, 0);
    add_count_columns(table);
    if (direction == QUERN_CALLERS)
        quern_function_columns_add_name(table, _("Caller"),
                                        _("The functions that call the selected one"));
    else
        quern_function_columns_add_name(table, _("Callee"),
                                        _("The functions that the selected one calls"));
    for (guint i = 1; i < context->n_shown; i++)
        add_cost_column(table, i);
    if (!context->comparison)
        quern_function_columns_add_location(table);
    quern_table_add_column(table, (QuernColumn){.csv_name = "recursive", .field = FIELD_RECURSIVE});
    quern_table_add_column(table,
                           (QuernColumn){.csv_name = "approximate", .field = FIELD_APPROXIMATE});
}

static GPtrArray *list_calls(const QuernComparison *comparison, QuernRowPair pair, QuernSide side,
                             QuernDirection direction)
{
    return pair.rows[side] == QUERN_NONE
               ? g_ptr_array_new_with_free_func(g_free)
               : quern_calls_list(comparison->sides[side].costs, pair.rows[side], direction);
}

static QuernCallTable *compare_calls(const QuernViewContext *context, guint32 function,
                                     QuernDirection direction, QuernSort sort)
{
    const QuernComparison *comparison = context->comparison;
    QuernViewContext new_side = quern_view_context_borrow_side(context, QUERN_NEW);
    QuernCallTable *self = quern_table_new(QUERN_TYPE_CALL_TABLE, &new_side);
    QuernRowPair pair = quern_view_context_get_pair(context, function);
    self->direction = direction;
    self->calls = list_calls(comparison, pair, QUERN_NEW, direction);
    self->old_calls = list_calls(comparison, pair, QUERN_OLD, direction);
    quern_calls_line_up(self->old_calls, self->calls, comparison->matching.rows[QUERN_OLD]);
    add_columns(&self->parent_instance, direction);
    g_autofree QuernTableRow *rows = g_new(QuernTableRow, self->calls->len + 1);
    for (guint i = 0; i < self->calls->len; i++) {
        const QuernCall *call = self->calls->pdata[i];
        QuernRowPair other =
            call ? quern_comparison_get_pair(comparison, QUERN_NEW, call->row)
                 : quern_comparison_get_pair(comparison, QUERN_OLD,
                                             ((const QuernCall *)self->old_calls->pdata[i])->row);
        QuernSide side = quern_row_pair_get_side(other);
        rows[i] = (QuernTableRow){i, other.rows[side], 0,
                                  side == QUERN_OLD ? QUERN_TABLE_ROW_VANISHED : 0};
    }
    quern_table_sort_rows(&self->parent_instance, rows, self->calls->len, sort);
    quern_table_add_rows(&self->parent_instance, rows, self->calls->len);
    quern_table_weigh_changes(&self->parent_instance);
    return self;
}

QuernCallTable *quern_call_table_new(const QuernViewContext *context, guint32 function,
                                     QuernDirection direction, QuernSort sort)
{
    if (context->comparison)
        return compare_calls(context, function, direction, sort);
    QuernCallTable *self = quern_table_new(QUERN_TYPE_CALL_TABLE, context);
    self->direction = direction;
    self->calls = quern_calls_list(context->costs, function, direction);
    add_columns(&self->parent_instance, direction);
    g_autofree guint32 *functions = g_new(guint32, self->calls->len + 1);
    for (guint i = 0; i < self->calls->len; i++)
        functions[i] = ((const QuernCall *)g_ptr_array_index(self->calls, i))->row;
    quern_table_add_items(&self->parent_instance, self->calls->len, functions, sort);
    return self;
}

const QuernCall *quern_call_table_get_call(QuernCallTable *self, guint row)
{
    return g_ptr_array_index(self->calls, quern_table_get_row(&self->parent_instance, row)->item);
}

QuernDirection quern_call_table_get_direction(QuernCallTable *self)
{
    return self->direction;
}

const char *quern_call_table_explain_emptiness(QuernCallTable *self)
{
    const QuernProfile *profile = quern_table_get_context(&self->parent_instance)->costs->profile;
    if (quern_profile_get_quirks(profile) & QUERN_QUIRK_NAME_IS_FUNCTION)
        return quern_describe_lack_of_calls(profile);
    if (profile->partial)
        return _("None has been read yet.");
    return self->direction == QUERN_CALLERS ? _("Nothing in the profile calls this function.")
                                            : _("This function calls no other.");
}

const char *quern_call_table_explain_overlaps(QuernCallTable *self)
{
    for (guint i = 0; i < self->calls->len; i++)
        if (self->calls->pdata[i] && ((const QuernCall *)self->calls->pdata[i])->overlaps)
            return self->direction == QUERN_CALLERS
                       ? _("A partly recursive call is sometimes made while the function is "
                           "already running. That cost is also in the call further out, so the "
                           "callers add up to more than the function.")
                       : _("The function is called again from below. What it calls then is also in "
                           "the call that led there, so callees that overlap add up to more than "
                           "the function.");
    return NULL;
}
