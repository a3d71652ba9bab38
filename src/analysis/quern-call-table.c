#include "analysis/quern-call-table.h"

#include "analysis/quern-describe.h"
#include "analysis/quern-function-columns.h"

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
};

G_DEFINE_FINAL_TYPE(QuernCallTable, quern_call_table, QUERN_TYPE_TABLE)

static void fill_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    QuernCallTable *self = (QuernCallTable *)table;
    const QuernScope *scope = quern_table_get_scope(table);
    const QuernCall *call = g_ptr_array_index(self->calls, row->item);
    switch (column->field) {
    case FIELD_COST:
        quern_cell_set_cost(cell, scope, column->measure, call->costs, call->approximate);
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
                .figure = quern_measure_apply(column->measure, call->costs, call->approximate)};
            cell->figure.divisor = call->count;
        }
        break;
    case FIELD_DIRECTION:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            self->direction == QUERN_CALLERS ? "caller" : "callee");
        break;
    case FIELD_RECURSIVE:
        quern_cell_set_truth(cell, call->recursive);
        break;
    case FIELD_APPROXIMATE:
        quern_cell_set_truth(cell, quern_scope_is_approximate(scope, call->approximate));
        break;
    default:
        quern_function_columns_fill(scope->graph, call->row, column->field, cell);
    }
}

static void describe_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    quern_function_columns_describe(quern_table_get_scope(table)->graph, row->function,
                                    column->field, cell);
}

static void quern_call_table_finalize(GObject *object)
{
    g_ptr_array_unref(QUERN_CALL_TABLE(object)->calls);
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
    quern_table_add_cost_column(
        table,
        (QuernColumn){.id = "cost",
                      .title = _("Cost"),
                      .field = FIELD_COST,
                      .tooltip = _("the inclusive cost of these calls"),
                      .style = index == 0 ? QUERN_COLUMN_SHARE : QUERN_COLUMN_NUMBER},
        index);
}

static void add_columns(QuernTable *table, QuernDirection direction)
{
    const QuernScope *scope = quern_table_get_scope(table);
    gboolean counts_calls = quern_profile_counts_calls(scope->graph->profile);
    quern_table_add_column(table, (QuernColumn){.csv_name = "direction", .field = FIELD_DIRECTION});
    quern_function_columns_add_exported(table);
    add_cost_column(table, 0);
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
                                         .measure = scope->shown[0]});
    if (direction == QUERN_CALLERS)
        quern_function_columns_add_name(table, _("Caller"),
                                        _("The functions that call the selected one"));
    else
        quern_function_columns_add_name(table, _("Callee"),
                                        _("The functions that the selected one calls"));
    for (guint i = 1; i < scope->n_shown; i++)
        add_cost_column(table, i);
    quern_function_columns_add_location(table);
    quern_table_add_column(table, (QuernColumn){.csv_name = "recursive", .field = FIELD_RECURSIVE});
    quern_table_add_column(table,
                           (QuernColumn){.csv_name = "approximate", .field = FIELD_APPROXIMATE});
}

QuernCallTable *quern_call_table_new(const QuernScope *scope, guint32 function,
                                     QuernDirection direction, QuernSort sort)
{
    QuernCallTable *self = quern_table_new(QUERN_TYPE_CALL_TABLE, scope);
    self->direction = direction;
    self->calls = quern_calls_list(scope->graph, function, direction);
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

const char *quern_call_table_explain_emptiness(QuernCallTable *self)
{
    const QuernProfile *profile = quern_table_get_scope(&self->parent_instance)->graph->profile;
    if (quern_profile_get_habits(profile) & QUERN_HABIT_NAME_IS_FUNCTION)
        return quern_describe_lack_of_calls(profile);
    if (profile->partial)
        return _("None has been read yet.");
    return self->direction == QUERN_CALLERS ? _("Nothing in the profile calls this function.")
                                            : _("This function calls no other.");
}
