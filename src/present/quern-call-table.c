#include "present/quern-call-table.h"

#include "present/quern-describe.h"
#include "present/quern-prune-words.h"

enum {
    FIELD_COST = QUERN_N_FUNCTION_FIELDS,
    FIELD_CALLS,
    FIELD_PER_CALL,
    FIELD_DIRECTION,
    FIELD_RECURSIVE,
    FIELD_APPROXIMATE,
};

typedef struct {
    QuernDirection direction;
    GPtrArray *calls;
} Calls;

static void free_calls(gpointer data)
{
    g_ptr_array_unref(((Calls *)data)->calls);
    g_free(data);
}

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    const Calls *calls = self->data;
    const QuernCall *call = calls->calls->pdata[row->item];
    QuernFigure count = quern_measure_count_calls(self->context.shown[0], call->vector);
    switch (column->field) {
    case FIELD_COST:
        quern_cell_set_cost(cell, &self->context, column->measure, call->vector);
        if (call->recursive)
            *cell = (QuernCell){
                .kind = QUERN_CELL_RECURSIVE, .measure = cell->measure, .figure = cell->figure};
        else if (cell->figure.approximate && quern_costs_get_pruning(self->context.costs))
            cell->note = quern_explain_pruned_estimate();
        else if (cell->figure.approximate)
            cell->note = _("Approximate: the profile gives this call more than one of its two "
                           "functions has in all.");
        break;
    case FIELD_CALLS:
        if (count.value == 0 && !count.is_compared && self->context.costs->profile->inlining)
            cell->note = _("Inlined, so its calls have no count");
        else
            quern_cell_set_calls(cell, count);
        break;
    case FIELD_PER_CALL:
        if (count.value > 0 && !call->recursive && !column->measure->is_ratio) {
            *cell = (QuernCell){.kind = QUERN_CELL_AVERAGE,
                                .measure = column->measure,
                                .figure = quern_measure_apply(column->measure, call->vector)};
            cell->figure.divisor = count.value;
            cell->figure.approximate |= count.approximate;
        }
        break;
    case FIELD_DIRECTION:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            calls->direction == QUERN_CALLERS ? "caller" : "callee");
        break;
    case FIELD_RECURSIVE:
        quern_cell_set_truth(cell, quern_call_is_counted_further_out(call, calls->direction));
        break;
    default:
        quern_cell_set_truth(cell, quern_view_context_is_approximate(&self->context, call->vector));
    }
}

static void describe_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    const Calls *calls = self->data;
    if (!((const QuernCall *)calls->calls->pdata[row->item])->overlaps)
        return;
    if (column->field == QUERN_FIELD_NAME && !cell->mark)
        cell->mark = calls->direction == QUERN_CALLERS ? _("partly recursive") : _("overlaps");
    cell->note = cell->note ? cell->note : self->footnote;
}

static const QuernTableKind kind = {fill_cell, describe_cell, free_calls};

static void add_columns(QuernTable *self, QuernDirection direction)
{
    const QuernMeasure *first = self->context.shown[0];
    gboolean counts_calls = self->context.costs->profile->has_call_counts;
    QuernColumn cost = {"cost", _("Cost"), _("the inclusive cost of these calls"),
                        .field = FIELD_COST};
    quern_table_add_field(self, "direction", FIELD_DIRECTION);
    quern_table_add_identity(self);
    quern_table_add_costs(self, cost, 0, FALSE);
    quern_table_add_figures(self,
                            (QuernColumn){"calls", counts_calls ? _("Calls") : NULL,
                                          _("How many of these calls were made"),
                                          .style = QUERN_COLUMN_NUMBER, .field = FIELD_CALLS},
                            FALSE);
    if (counts_calls && !first->old)
        quern_table_add_column(self, (QuernColumn){"per call", _("Per Call"),
                                                   _("The average cost of one of these calls"),
                                                   .style = QUERN_COLUMN_NUMBER,
                                                   .field = FIELD_PER_CALL, .measure = first});
    if (direction == QUERN_CALLERS)
        quern_table_add_name(self, _("Caller"), _("The functions that call the selected one"));
    else
        quern_table_add_name(self, _("Callee"), _("The functions that the selected one calls"));
    for (guint i = 1; i < self->context.n_shown; i++)
        quern_table_add_costs(self, cost, i, FALSE);
    quern_table_add_location(self, FALSE);
    quern_table_add_field(self, "recursive", FIELD_RECURSIVE);
    quern_table_add_field(self, "approximate", FIELD_APPROXIMATE);
}

static const char *explain_emptiness(const QuernCosts *costs, QuernDirection direction)
{
    const QuernProfile *profile = costs->profile;
    if (quern_profile_get_quirks(profile) & QUERN_QUIRK_NAME_IS_FUNCTION)
        return quern_describe_lack_of_calls(profile);
    if (profile->partial)
        return _("None has been read yet.");
    if (quern_costs_get_pruning(costs))
        return direction == QUERN_CALLERS ? _("Nothing that is shown calls this function.")
                                          : _("This function calls nothing that is shown.");
    return direction == QUERN_CALLERS ? _("Nothing in the profile calls this function.")
                                      : _("This function calls no other.");
}

static const char *explain_overlaps(QuernDirection direction)
{
    return direction == QUERN_CALLERS
               ? _("A partly recursive call is sometimes made while the function is "
                   "already running. That cost is also in the call further out, so the "
                   "callers add up to more than the function.")
               : _("The function is called again from below. What it calls then is also in "
                   "the call that led there, so callees that overlap add up to more than "
                   "the function.");
}

QuernTable *quern_call_table_new(const QuernViewContext *context, guint32 function,
                                 QuernDirection direction, QuernSort sort)
{
    g_return_val_if_fail(function < context->costs->n_functions, NULL);
    GPtrArray *calls = quern_calls_list(context->costs, function, direction);
    QuernTable *self =
        quern_table_new(&kind, context, g_memdup2(&(Calls){direction, calls}, sizeof(Calls)));
    self->emptiness = explain_emptiness(context->costs, direction);
    add_columns(self, direction);
    g_autofree guint32 *functions = g_new(guint32, calls->len + 1);
    for (guint i = 0; i < calls->len; i++) {
        const QuernCall *call = calls->pdata[i];
        functions[i] = call->function;
        self->footnote = call->overlaps ? explain_overlaps(direction) : self->footnote;
    }
    return quern_table_fill(self, calls->len, functions, sort);
}

const QuernCall *quern_call_table_get_call(const QuernTable *self, guint row)
{
    g_return_val_if_fail(self->kind == &kind && row < self->rows->len, NULL);
    return ((const Calls *)self->data)->calls->pdata[quern_table_get_row(self, row)->item];
}

QuernDirection quern_call_table_get_direction(const QuernTable *self)
{
    g_return_val_if_fail(self->kind == &kind, QUERN_CALLERS);
    return ((const Calls *)self->data)->direction;
}
