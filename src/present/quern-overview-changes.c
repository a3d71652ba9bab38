/* What leads the overview of a comparison: the change in the total, and its main causes. */
#include "code/quern-name.h"
#include "present/quern-change-columns.h"
#include "present/quern-change-words.h"
#include "present/quern-color.h"
#include "present/quern-describe.h"
#include "present/quern-function-table.h"
#include "present/quern-overview-private.h"

enum {
    N_CAUSES = 6
};

static QuernChange get_change(QuernTable *table, const QuernTableRow *row, QuernQuantity quantity)
{
    QuernFigures sides[QUERN_N_SIDES];
    quern_function_table_get_sides(QUERN_FUNCTION_TABLE(table), row, sides);
    return quern_change_measure(sides, quantity,
                                quern_view_context_get_event(quern_table_get_context(table), 0));
}

/* A function that is called more often is another kind of cause than one that became slower. */
static char *explain(QuernTable *table, const QuernTableRow *row, const QuernChange *change)
{
    const char *mark = quern_row_pair_get_mark(quern_table_get_pair(table, row));
    if (mark)
        return g_strdup(mark);
    QuernChange calls = get_change(table, row, QUERN_QUANTITY_CALLS);
    g_autofree char *growth = quern_change_dup_growth(change);
    g_autofree char *call_growth = quern_change_dup_growth(&calls);
    return calls.difference.value == 0 || !calls.has_share
               ? g_steal_pointer(&growth)
               /* Translators: how a cost grew, then how the number of calls did */
               : g_strdup_printf(_("%s, calls %s"), growth, call_growth);
}

static void add_cause(QuernOverview *self, QuernTable *table, const QuernTableRow *row,
                      double largest)
{
    gboolean has_vanished = (row->flags & QUERN_TABLE_ROW_VANISHED) != 0;
    QuernViewContext context =
        quern_view_context_borrow_side(&self->context, has_vanished ? QUERN_OLD : QUERN_NEW);
    QuernChange change = get_change(table, row, QUERN_QUANTITY_SELF);
    QuernCell cell;
    quern_cell_set_change(&cell, quern_view_context_get_event(&context, 0)->common, &change);
    quern_overview_add(
        self,
        (QuernFact){.label = quern_name_shorten(quern_costs_get_name(context.costs, row->function)),
                    .detail = explain(table, row, &change),
                    .figure = quern_cell_dup_label(&cell, FALSE),
                    .tooltip = quern_describe_function(&context, row->function),
                    .share = ABS((double)change.difference.value) / largest,
                    .color = quern_color_of_change((double)change.difference.value),
                    .function = row->function,
                    .has_vanished = has_vanished});
}

static void add_causes(QuernOverview *self, QuernTable *table, gboolean of_growth)
{
    quern_overview_begin_section(self, of_growth ? _("What Grew") : _("What Shrank"),
                                 _("By their own code, without what they call"));
    double largest = 0;
    for (guint i = 0, n_added = 0; i < quern_table_get_n_rows(table) && n_added < N_CAUSES; i++) {
        const QuernTableRow *row = quern_table_get_row(table, i);
        double difference = (double)get_change(table, row, QUERN_QUANTITY_SELF).difference.value;
        largest = MAX(largest, ABS(difference));
        /* Below a thousandth of the largest, it is no cause. */
        if (difference != 0 && (difference > 0) == of_growth && ABS(difference) >= largest / 1000) {
            add_cause(self, table, row, largest);
            n_added++;
        }
    }
}

void quern_overview_add_changes(QuernOverview *self)
{
    const QuernViewContext *context = &self->context;
    const QuernCommonEvent *event = quern_view_context_get_event(context, 0);
    QuernChange total = quern_comparison_get_total(context->comparison, event);
    g_free(self->total);
    g_free(self->origin);
    self->total = quern_describe_verdict(context);
    self->origin = quern_change_describe(&total, event->common, TRUE);
    g_autoptr(QuernTable) table = QUERN_TABLE(quern_function_table_new(
        context, &(QuernFunctionQuery){.sort = {.column = "self"}, .changed_only = TRUE}));
    add_causes(self, table, total.difference.value >= 0);
    add_causes(self, table, total.difference.value < 0);
}
