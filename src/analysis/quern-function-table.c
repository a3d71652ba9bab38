#include "analysis/quern-function-table.h"

#include "analysis/quern-change-columns.h"
#include "analysis/quern-describe.h"
#include "analysis/quern-format.h"
#include "analysis/quern-function-columns.h"
#include "analysis/quern-text.h"

enum {
    FIELD_SELF = QUERN_N_FUNCTION_FIELDS + QUERN_QUANTITY_SELF,
    FIELD_INCLUSIVE = QUERN_N_FUNCTION_FIELDS + QUERN_QUANTITY_INCLUSIVE,
    FIELD_CALLS = QUERN_N_FUNCTION_FIELDS + QUERN_QUANTITY_CALLS,
    FIELD_APPROXIMATE,
    FIELD_KIND,
};

struct _QuernFunctionTable {
    QuernTable parent_instance;
    QuernGroups *groups;
    QuernGroups *old_groups;
    QuernGraph *split_graph;
    guint n_matches;
    guint n_functions;
};

G_DEFINE_FINAL_TYPE(QuernFunctionTable, quern_function_table, QUERN_TYPE_TABLE)

/* The graph of a row that is no heading. */
static const QuernGraph *get_graph(QuernFunctionTable *self, const QuernTableRow *row)
{
    return row->flags & QUERN_TABLE_ROW_DETAIL ? self->split_graph
                                               : quern_table_get_graph(&self->parent_instance, row);
}

static QuernFigures get_figures(QuernFunctionTable *self, const QuernTableRow *row)
{
    return row->flags & QUERN_TABLE_ROW_HEADING
               ? quern_groups_get_figures(self->groups, row->item)
               : quern_graph_get_figures(get_graph(self, row), row->item);
}

void quern_function_table_get_sides(QuernFunctionTable *self, const QuernTableRow *row,
                                    QuernFigures sides[QUERN_N_SIDES])
{
    QuernTable *table = &self->parent_instance;
    if (row->flags & QUERN_TABLE_ROW_HEADING) {
        sides[QUERN_OLD] = quern_groups_get_figures(self->old_groups, row->item);
        sides[QUERN_NEW] = quern_groups_get_figures(self->groups, row->item);
    } else {
        quern_comparison_get_figures(quern_table_get_scope(table)->comparison,
                                     quern_table_get_pair(table, row), sides);
    }
}

static void fill_change(QuernFunctionTable *self, const QuernTableRow *row,
                        const QuernColumn *column, QuernCell *cell)
{
    QuernFigures sides[QUERN_N_SIDES];
    quern_function_table_get_sides(self, row, sides);
    if (column->field == FIELD_APPROXIMATE)
        quern_cell_set_truth(cell, quern_scope_is_change_approximate(
                                       quern_table_get_scope(&self->parent_instance), sides));
    else
        quern_change_columns_fill(column, sides, (QuernQuantity)(column->field - FIELD_SELF), cell);
}

static void fill_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    QuernFunctionTable *self = (QuernFunctionTable *)table;
    const QuernScope *scope = quern_table_get_scope(table);
    gboolean is_group = row->flags & QUERN_TABLE_ROW_HEADING;
    if (scope->comparison && column->field >= FIELD_SELF && column->field <= FIELD_APPROXIMATE) {
        fill_change(self, row, column, cell);
        return;
    }
    QuernFigures figures = get_figures(self, row);
    switch (column->field) {
    case FIELD_INCLUSIVE:
        quern_cell_set_cost(cell, scope, column->measure, figures.inclusive, figures.approximate);
        break;
    case FIELD_SELF:
        quern_cell_set_cost(cell, scope, column->measure, figures.self, 0);
        break;
    case FIELD_CALLS:
        quern_cell_set_number(cell, QUERN_CELL_CALLS, figures.calls);
        break;
    case FIELD_APPROXIMATE:
        quern_cell_set_truth(cell, quern_scope_is_approximate(scope, figures.approximate));
        break;
    case FIELD_KIND:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            is_group                              ? "group"
                            : row->flags & QUERN_TABLE_ROW_DETAIL ? "variant"
                                                                  : "function");
        break;
    default:
        if (!is_group && column->field >= QUERN_FIELD_STATUS)
            quern_change_columns_fill_status(table, row, column->field, cell);
        else if (!is_group)
            quern_function_columns_fill(get_graph(self, row), row->item, column->field, cell);
        else if (column->field == QUERN_FIELD_NAME)
            quern_cell_set_text(cell, QUERN_CELL_TEXT, self->groups->groups[row->item].name);
    }
}

static void describe_group(QuernFunctionTable *self, guint32 group, int field, QuernCell *cell)
{
    guint32 n_members = self->groups->groups[group].n_members;
    if (field == QUERN_FIELD_NAME) {
        cell->label = quern_groups_dup_label(self->groups, group);
    } else if (field == QUERN_FIELD_LOCATION) {
        g_autofree char *count = quern_format_integer(n_members);
        cell->label = g_strdup_printf(ngettext("%s function", "%s functions", n_members), count);
    } else if (field == FIELD_CALLS) {
        cell->note = _("Only calls from outside the group count.");
    } else if (cell->figure.approximate) {
        cell->note = _("Approximate: calls leave this group and come back, and the profile does "
                       "not say how much is then counted twice.");
    }
}

static void describe_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    QuernFunctionTable *self = (QuernFunctionTable *)table;
    if (row->flags & QUERN_TABLE_ROW_HEADING) {
        describe_group(self, row->item, column->field, cell);
        return;
    }
    const QuernGraph *graph = get_graph(self, row);
    quern_function_columns_describe(graph, row->item, column->field, cell);
    quern_change_columns_describe(table, row, column->field, cell);
    if (cell->figure.approximate)
        cell->note = quern_describe_approximation(graph, row->item);
    if (!(row->flags & QUERN_TABLE_ROW_DETAIL))
        return;
    const QuernVariant *variant = &graph->profile->variants[row->item];
    if (column->field == QUERN_FIELD_NAME)
        cell->label = quern_describe_variant(graph, variant);
    else if (column->field == QUERN_FIELD_LOCATION)
        quern_cell_clear(cell);
    else if (column->field == FIELD_INCLUSIVE && variant->level > 1)
        cell->remark =
            g_strdup(_("This lies inside the outermost calls, and is not added to them."));
}

static void quern_function_table_finalize(GObject *object)
{
    QuernFunctionTable *self = QUERN_FUNCTION_TABLE(object);
    g_clear_pointer(&self->groups, quern_groups_free);
    g_clear_pointer(&self->old_groups, quern_groups_free);
    g_clear_object(&self->split_graph);
    G_OBJECT_CLASS(quern_function_table_parent_class)->finalize(object);
}

static void quern_function_table_class_init(QuernFunctionTableClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_function_table_finalize;
    QUERN_TABLE_CLASS(klass)->fill_cell = fill_cell;
    QUERN_TABLE_CLASS(klass)->describe_cell = describe_cell;
}

static void quern_function_table_init(QuernFunctionTable *self)
{
}

static void add_cost_columns(QuernTable *table, guint index)
{
    QuernColumnStyle style = index == 0 ? QUERN_COLUMN_SHARE : QUERN_COLUMN_NUMBER;
    quern_table_add_cost_column(
        table,
        (QuernColumn){.id = "inclusive",
                      .title = _("Inclusive"),
                      .style = style,
                      .field = FIELD_INCLUSIVE,
                      .tooltip = _("the cost of the function and of all that it calls, counted "
                                   "once however deep it recurses")},
        index);
    quern_table_add_cost_column(
        table,
        (QuernColumn){
            .id = "self",
            .title = _("Self"),
            .style = style,
            .field = FIELD_SELF,
            .tooltip =
                _("the cost of the function’s own code, without the functions that it calls")},
        index);
}

static void add_changes(QuernTable *table, QuernQuantity quantity, guint index,
                        const QuernFunctionQuery *query)
{
    static const char *const ids[] = {"self", "inclusive", "calls"};
    const char *titles[][3] = {
        {_("Old Self"), _("New Self"), _("Self ±")},
        {_("Old Inclusive"), _("New Inclusive"), _("Inclusive ±")},
        {_("Old Calls"), _("New Calls"), _("Calls ±")},
    };
    /* A report spells out the sides of what it is sorted by, or no name would fit on the line. */
    const char *leading = g_strcmp0(query->sort.column, "name") == 0 ? "self" : query->sort.column;
    if (!query->is_report || index > 0 || g_strcmp0(leading, ids[quantity]) != 0)
        titles[quantity][QUERN_OLD] = titles[quantity][QUERN_NEW] = NULL;
    quern_change_columns_add(table, ids[quantity], titles[quantity], FIELD_SELF + (int)quantity,
                             quantity == QUERN_QUANTITY_CALLS ? QUERN_NONE : index);
}

static void add_compared_columns(QuernTable *table, const QuernFunctionQuery *query)
{
    guint n_shown = quern_table_get_scope(table)->n_shown;
    guint n_leading = query->is_report ? n_shown : 1;
    quern_function_columns_add_exported(table);
    quern_table_add_column(table, (QuernColumn){.csv_name = "status", .field = QUERN_FIELD_STATUS});
    for (guint i = 0; i < n_shown; i++) {
        add_changes(table, QUERN_QUANTITY_SELF, i, query);
        add_changes(table, QUERN_QUANTITY_INCLUSIVE, i, query);
        if (i + 1 != n_leading)
            continue;
        add_changes(table, QUERN_QUANTITY_CALLS, 0, query);
        if (query->is_report && !query->groups_only)
            quern_table_add_column(table, (QuernColumn){.id = "mark",
                                                        .title = "",
                                                        .style = QUERN_COLUMN_TEXT,
                                                        .field = QUERN_FIELD_MARK});
        quern_function_columns_add_name(table, query->groups_only ? _("Group") : _("Function"),
                                        NULL);
    }
    if (query->is_report && !query->groups_only)
        quern_function_columns_add_location(table);
}

static void add_plain_columns(QuernTable *table, const QuernFunctionQuery *query)
{
    const QuernScope *scope = quern_table_get_scope(table);
    gboolean counts_calls = quern_profile_counts_calls(scope->graph->profile);
    quern_function_columns_add_exported(table);
    add_cost_columns(table, 0);
    quern_table_add_column(
        table,
        (QuernColumn){.id = "calls",
                      .title = counts_calls ? _("Calls") : NULL,
                      .csv_name = "calls",
                      .tooltip = _("How often the function was called, recursive calls included"),
                      .style = QUERN_COLUMN_NUMBER,
                      .field = FIELD_CALLS});
    quern_function_columns_add_name(table, query->groups_only ? _("Group") : _("Function"),
                                    _("Long names are shortened; point at one to see all of it"));
    for (guint i = 1; i < scope->n_shown; i++)
        add_cost_columns(table, i);
    if (query->groups_only)
        quern_table_add_column(table, (QuernColumn){.title = _("Size"),
                                                    .style = QUERN_COLUMN_TEXT,
                                                    .field = QUERN_FIELD_LOCATION});
    else
        quern_function_columns_add_location(table);
}

static void add_columns(QuernTable *table, const QuernFunctionQuery *query)
{
    (quern_table_get_scope(table)->comparison ? add_compared_columns : add_plain_columns)(table,
                                                                                          query);
    quern_table_add_column(table,
                           (QuernColumn){.csv_name = "approximate", .field = FIELD_APPROXIMATE});
    if (query->grouping != QUERN_GROUP_NONE ||
        (query->open_functions && query->open_functions->len > 0))
        quern_table_add_column(table, (QuernColumn){.csv_name = "kind", .field = FIELD_KIND});
}

static GArray *list_matches(const QuernGraph *graph, const QuernFunctionQuery *query)
{
    g_autofree guint8 *is_open = g_new0(guint8, graph->n_rows + 1);
    for (guint i = 0; query->open_functions && i < query->open_functions->len; i++) {
        guint32 row = quern_key_find(query->open_functions->pdata[i], graph);
        if (row != QUERN_NONE)
            is_open[row] = TRUE;
    }
    GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(QuernTableRow), graph->n_present);
    for (guint32 i = 0; i < graph->n_rows; i++) {
        if (!(graph->flags[i] & QUERN_ROW_PRESENT) ||
            (query->filter && !quern_filter_matches(query->filter, quern_graph_get_name(graph, i))))
            continue;
        QuernTableRow row = {
            .item = i, .function = i, .depth = query->grouping != QUERN_GROUP_NONE};
        if (graph->flags[i] & QUERN_ROW_HAS_VARIANTS)
            row.flags = QUERN_TABLE_ROW_EXPANDABLE | (is_open[i] ? QUERN_TABLE_ROW_EXPANDED : 0);
        g_array_append_val(rows, row);
    }
    return rows;
}

static gboolean is_wanted(QuernFunctionTable *self, const QuernTableRow *row,
                          const QuernFunctionQuery *query)
{
    QuernFigures sides[QUERN_N_SIDES];
    if (!query->changed_only)
        return TRUE;
    quern_function_table_get_sides(self, row, sides);
    return quern_scope_has_change(quern_table_get_scope(&self->parent_instance), sides);
}

static gboolean passes_filter(const QuernComparison *comparison, QuernRowPair pair,
                              const QuernFilter *filter)
{
    for (QuernSide side = 0; filter && side < QUERN_N_SIDES; side++)
        if (pair.rows[side] != QUERN_NONE &&
            quern_filter_matches(
                filter, quern_graph_get_name(comparison->sides[side].graph, pair.rows[side])))
            return TRUE;
    return !filter;
}

static GArray *list_compared_matches(QuernFunctionTable *self, const QuernFunctionQuery *query)
{
    QuernTable *table = &self->parent_instance;
    const QuernComparison *comparison = quern_table_get_scope(table)->comparison;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(QuernTableRow));
    self->n_functions = 0;
    for (QuernSide side = QUERN_N_SIDES; side-- > 0;) {
        const QuernGraph *graph = comparison->sides[side].graph;
        for (guint32 i = 0; i < graph->n_rows; i++) {
            QuernRowPair pair = quern_comparison_get_pair(comparison, side, i);
            QuernTableRow row = {i, i, query->grouping != QUERN_GROUP_NONE,
                                 side == QUERN_OLD ? QUERN_TABLE_ROW_VANISHED : 0};
            if (!(graph->flags[i] & QUERN_ROW_PRESENT) || quern_row_pair_get_side(pair) != side)
                continue;
            self->n_functions++;
            if (passes_filter(comparison, pair, query->filter) && is_wanted(self, &row, query))
                g_array_append_val(rows, row);
        }
    }
    /* Among equal changes, those of inclusive cost come first. */
    quern_table_sort_rows(table, (gpointer)rows->data, rows->len, (QuernSort){"inclusive", FALSE});
    return rows;
}

static void add_function(QuernFunctionTable *self, const QuernTableRow *row, QuernSort sort)
{
    QuernTable *table = &self->parent_instance;
    quern_table_add_rows(table, row, 1);
    if (!(row->flags & QUERN_TABLE_ROW_EXPANDED))
        return;
    if (!self->split_graph)
        self->split_graph = quern_graph_new_split(quern_table_get_scope(table)->graph);
    const QuernGraph *split = self->split_graph;
    g_autoptr(GArray) variants = g_array_new(FALSE, FALSE, sizeof(QuernTableRow));
    for (guint32 i = 0; i < split->n_rows; i++)
        if (split->profile->variants[i].function == row->function &&
            split->flags[i] & QUERN_ROW_PRESENT)
            g_array_append_vals(variants,
                                &(QuernTableRow){i, row->function, (guint8)(row->depth + 1),
                                                 QUERN_TABLE_ROW_DETAIL},
                                1);
    quern_table_sort_rows(table, (gpointer)variants->data, variants->len, sort);
    quern_table_add_rows(table, (gpointer)variants->data, variants->len);
}

static gboolean is_group_open(const QuernFunctionTable *self, const QuernFunctionQuery *query,
                              guint32 group)
{
    const char *name = self->groups->groups[group].name;
    gboolean is_toggled =
        query->toggled_groups && g_hash_table_contains(query->toggled_groups, name ? name : "");
    return !query->groups_only && is_toggled != (query->filter != NULL);
}

static void add_groups(QuernFunctionTable *self, const GArray *matches,
                       const QuernFunctionQuery *query)
{
    QuernTable *table = &self->parent_instance;
    const QuernScope *scope = quern_table_get_scope(table);
    const QuernTableRow *rows = (gconstpointer)matches->data;
    QuernGroups *sides[QUERN_N_SIDES] = {0};
    if (scope->comparison)
        quern_groups_new_matched(
            (const QuernGraph *[]){scope->comparison->sides[QUERN_OLD].graph, scope->graph},
            &scope->comparison->matching, query->grouping, sides);
    else
        sides[QUERN_NEW] = quern_groups_new(scope->graph, query->grouping);
    self->old_groups = sides[QUERN_OLD];
    const QuernGroups *groups = self->groups = sides[QUERN_NEW];

    /* Chains the matches of each group, in their order. */
    g_autofree guint32 *first = quern_new_indices(groups->n_groups);
    g_autofree guint32 *next = quern_new_indices(matches->len);
    for (guint32 i = matches->len; i-- > 0;) {
        guint32 group =
            quern_function_table_find_group(self, get_graph(self, &rows[i]), rows[i].item);
        next[i] = first[group];
        first[group] = i;
    }
    g_autofree QuernTableRow *headings = g_new(QuernTableRow, groups->n_groups + 1);
    guint n_headings = 0;
    for (guint32 group = 0; group < groups->n_groups; group++) {
        gboolean is_open = is_group_open(self, query, group);
        guint flags = QUERN_TABLE_ROW_HEADING | QUERN_TABLE_ROW_EXPANDABLE |
                      (is_open ? QUERN_TABLE_ROW_EXPANDED : 0);
        QuernTableRow heading = {group, QUERN_NONE, 0, (guint8)flags};
        if (first[group] != QUERN_NONE && is_wanted(self, &heading, query))
            headings[n_headings++] = heading;
    }
    quern_table_sort_rows(table, headings, n_headings, query->sort);
    for (const QuernTableRow *heading = headings; heading < headings + n_headings; heading++) {
        quern_table_add_rows(table, heading, 1);
        for (guint32 i = first[heading->item];
             heading->flags & QUERN_TABLE_ROW_EXPANDED && i != QUERN_NONE; i = next[i])
            add_function(self, &rows[i], query->sort);
    }
}

QuernFunctionTable *quern_function_table_new(const QuernScope *scope,
                                             const QuernFunctionQuery *query)
{
    QuernFunctionTable *self = quern_table_new(QUERN_TYPE_FUNCTION_TABLE, scope);
    g_set_object(&self->split_graph, query->split_graph);
    add_columns(&self->parent_instance, query);

    self->n_functions = scope->graph->n_present;
    g_autoptr(GArray) matches =
        scope->comparison ? list_compared_matches(self, query) : list_matches(scope->graph, query);
    self->n_matches = matches->len;
    quern_table_sort_rows(&self->parent_instance, (gpointer)matches->data, matches->len,
                          query->sort);
    if (query->grouping != QUERN_GROUP_NONE)
        add_groups(self, matches, query);
    else
        for (guint i = 0; i < matches->len; i++)
            add_function(self, &g_array_index(matches, QuernTableRow, i), query->sort);
    quern_table_weigh_changes(&self->parent_instance);
    return self;
}

char *quern_function_table_describe_count(QuernFunctionTable *self)
{
    const QuernGraph *graph = quern_table_get_scope(&self->parent_instance)->graph;
    g_autofree char *all = quern_describe_count(graph, self->n_functions);
    if (self->n_matches == self->n_functions)
        return g_steal_pointer(&all);
    g_autofree char *matches = quern_format_integer(self->n_matches);
    /* Translators: a number, then a count such as "1,207 functions" */
    return g_strdup_printf(C_("search", "%s of %s"), matches, all);
}

const char *quern_function_table_explain_emptiness(QuernFunctionTable *self)
{
    return quern_table_get_scope(&self->parent_instance)->graph->n_present > 0
               ? _("No function matches the search.")
               : _("There are no costs in the chosen parts of this profile.");
}

const QuernGroups *quern_function_table_get_groups(QuernFunctionTable *self)
{
    return self->groups;
}

guint32 quern_function_table_find_group(QuernFunctionTable *self, const QuernGraph *graph,
                                        guint32 row)
{
    return (graph == quern_table_get_scope(&self->parent_instance)->graph ? self->groups
                                                                          : self->old_groups)
        ->group_of_row[row];
}

QuernGraph *quern_function_table_get_split_graph(QuernFunctionTable *self)
{
    return self->split_graph;
}
