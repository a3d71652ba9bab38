#include "analysis/quern-change-table.h"

#include "analysis/quern-function-columns.h"
#include "analysis/quern-text.h"

/* A figure's column shows one side, or the change. */
enum {
    ASPECT_CHANGE = QUERN_N_SIDES,
    N_ASPECTS,
};

enum {
    FIELD_STATUS = QUERN_N_FUNCTION_FIELDS,
    FIELD_MARK,
    FIELD_APPROXIMATE,
    FIELD_FIGURES, /* and on: by event, quantity and aspect */
};

static const char *const quantity_ids[] = {"self", "inclusive", "calls"};

struct _QuernChangeTable {
    QuernTable parent_instance;
    QuernComparison *comparison;
    QuernChangeQuery query;
};

G_DEFINE_FINAL_TYPE(QuernChangeTable, quern_change_table, QUERN_TYPE_TABLE)

static QuernChange get_change(const QuernChangeTable *self, guint32 pair, QuernQuantity quantity,
                              guint event)
{
    return quern_comparison_get_change(self->comparison, pair, quantity, self->query.events[event]);
}

gboolean quern_change_table_is_approximate(const QuernChangeTable *self, guint32 pair)
{
    for (guint event = 0; event < self->query.n_events; event++)
        if (get_change(self, pair, QUERN_QUANTITY_INCLUSIVE, event).difference.approximate)
            return TRUE;
    return FALSE;
}

static void fill_figure(const QuernChangeTable *self, guint32 pair, const QuernColumn *column,
                        QuernCell *cell)
{
    guint place = (guint)column->field - FIELD_FIGURES;
    guint aspect = place % N_ASPECTS;
    QuernChange change = get_change(self, pair, place / N_ASPECTS % QUERN_N_QUANTITIES,
                                    place / N_ASPECTS / QUERN_N_QUANTITIES);
    gboolean is_change = aspect == ASPECT_CHANGE;
    *cell = (QuernCell){.kind = column->measure ? QUERN_CELL_COST : QUERN_CELL_CALLS,
                        .is_change = is_change,
                        .measure = column->measure,
                        .figure = is_change ? change.difference : change.sides[aspect],
                        .has_share = is_change && change.has_share && change.share != 0,
                        .share = change.share};
}

static void fill_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    const QuernChangeTable *self = (QuernChangeTable *)table;
    const QuernRowPair *pair = &self->comparison->pairs[row->item];
    QuernSide side = quern_row_pair_get_side(pair);
    if (column->field >= FIELD_FIGURES)
        fill_figure(self, row->item, column, cell);
    else if (column->field == FIELD_STATUS)
        quern_cell_set_text(cell, QUERN_CELL_TEXT, quern_row_pair_get_status(pair));
    else if (column->field == FIELD_MARK)
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            side == QUERN_OLD                     ? C_("function", "vanished")
                            : pair->rows[QUERN_OLD] == QUERN_NONE ? C_("function", "new")
                                                                  : NULL);
    else if (column->field == FIELD_APPROXIMATE)
        quern_cell_set_truth(cell, quern_change_table_is_approximate(self, row->item));
    else
        quern_function_columns_fill(self->comparison->sides[side].graph, pair->rows[side],
                                    column->field, cell);
}

static void quern_change_table_finalize(GObject *object)
{
    g_object_unref(QUERN_CHANGE_TABLE(object)->comparison);
    G_OBJECT_CLASS(quern_change_table_parent_class)->finalize(object);
}

static void quern_change_table_class_init(QuernChangeTableClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_change_table_finalize;
    QUERN_TABLE_CLASS(klass)->fill_cell = fill_cell;
}

static void quern_change_table_init(QuernChangeTable *self)
{
}

/* Only the quantity that sorts shows its two sides, or no name would fit on the line. */
static void add_figure_columns(QuernChangeTable *self, QuernQuantity quantity, guint event,
                               gboolean shows_sides)
{
    static const char *const aspect_ids[] = {"old", "new", "change"};
    const char *titles[][N_ASPECTS] = {
        {_("Old Self"), _("New Self"), _("Self ±")},
        {_("Old Inclusive"), _("New Inclusive"), _("Inclusive ±")},
        {_("Old Calls"), _("New Calls"), _("Calls ±")},
    };
    const QuernMeasure *measure =
        quantity == QUERN_QUANTITY_CALLS ? NULL : self->query.events[event]->common;
    g_autofree char *name = measure ? quern_text_printable(measure->name) : NULL;
    g_autofree char *heading = measure && self->query.n_events > 1
                                   ? quern_text_printable(quern_measure_get_heading(measure))
                                   : NULL;
    for (guint aspect = 0; aspect < N_ASPECTS; aspect++) {
        gboolean is_change = aspect == ASPECT_CHANGE;
        g_autofree char *id =
            g_strjoin(" ", aspect_ids[aspect], quantity_ids[quantity], name, NULL);
        g_autofree char *title = g_strjoin(" ", titles[quantity][aspect], heading, NULL);
        quern_table_add_column(
            &self->parent_instance,
            (QuernColumn){.id = is_change && event == 0 ? quantity_ids[quantity] : id,
                          .title = is_change || shows_sides ? title : NULL,
                          .csv_name = id,
                          .style = is_change ? QUERN_COLUMN_SHARE : QUERN_COLUMN_NUMBER,
                          .field = (int)(FIELD_FIGURES + aspect +
                                         (event * QUERN_N_QUANTITIES + quantity) * N_ASPECTS),
                          .measure = measure});
    }
}

static void add_columns(QuernChangeTable *self)
{
    QuernTable *table = &self->parent_instance;
    QuernQuantity leading = QUERN_N_QUANTITIES - 1;
    while (leading > 0 && g_strcmp0(quantity_ids[leading], self->query.sort.column) != 0)
        leading--;
    quern_function_columns_add_exported(table);
    quern_table_add_column(table, (QuernColumn){.csv_name = "status", .field = FIELD_STATUS});
    for (guint event = 0; event < self->query.n_events; event++)
        for (QuernQuantity cost = 0; cost < QUERN_QUANTITY_CALLS; cost++)
            add_figure_columns(self, cost, event, event == 0 && cost == leading);
    add_figure_columns(self, QUERN_QUANTITY_CALLS, 0, leading == QUERN_QUANTITY_CALLS);
    quern_table_add_column(
        table,
        (QuernColumn){.id = "mark", .title = "", .style = QUERN_COLUMN_TEXT, .field = FIELD_MARK});
    quern_function_columns_add_name(table, _("Function"), NULL);
    quern_function_columns_add_location(table);
    quern_table_add_column(table,
                           (QuernColumn){.csv_name = "approximate", .field = FIELD_APPROXIMATE});
}

static gboolean has_changed(const QuernChangeTable *self, guint32 pair)
{
    for (guint event = 0; event < self->query.n_events; event++)
        for (QuernQuantity quantity = 0; quantity < QUERN_N_QUANTITIES; quantity++)
            if (get_change(self, pair, quantity, event).difference.value != 0)
                return TRUE;
    return FALSE;
}

static gboolean passes_filter(const QuernComparison *comparison, guint32 pair,
                              const QuernFilter *filter)
{
    for (QuernSide side = 0; filter && side < QUERN_N_SIDES; side++) {
        guint32 row = comparison->pairs[pair].rows[side];
        if (row != QUERN_NONE &&
            quern_filter_matches(filter, quern_graph_get_name(comparison->sides[side].graph, row)))
            return TRUE;
    }
    return !filter;
}

QuernChangeTable *quern_change_table_new(QuernComparison *comparison, const QuernChangeQuery *query)
{
    QuernChangeTable *self =
        quern_table_new(QUERN_TYPE_CHANGE_TABLE, &comparison->sides[QUERN_NEW]);
    self->comparison = g_object_ref(comparison);
    self->query = *query;
    self->query.filter = NULL;
    add_columns(self);
    g_autofree QuernTableRow *rows = g_new(QuernTableRow, comparison->n_pairs + 1);
    guint n_rows = 0;
    for (guint32 pair = 0; pair < comparison->n_pairs; pair++)
        if (passes_filter(comparison, pair, query->filter) &&
            (!query->changed_only || has_changed(self, pair)))
            rows[n_rows++] =
                (QuernTableRow){.item = pair, .function = comparison->pairs[pair].rows[QUERN_NEW]};
    /* Among equal changes, those of inclusive cost come first. */
    quern_table_sort_rows(&self->parent_instance, rows, n_rows, (QuernSort){"inclusive", FALSE});
    quern_table_sort_rows(&self->parent_instance, rows, n_rows, query->sort);
    quern_table_add_rows(&self->parent_instance, rows, n_rows);
    return self;
}
