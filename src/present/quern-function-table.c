#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-function-table-private.h"

G_DEFINE_FINAL_TYPE(QuernFunctionTable, quern_function_table, QUERN_TYPE_TABLE)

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
    QUERN_TABLE_CLASS(klass)->fill_cell = quern_function_table_fill_cell;
    QUERN_TABLE_CLASS(klass)->describe_cell = quern_function_table_describe_cell;
}

static void quern_function_table_init(QuernFunctionTable *self)
{
}

static GArray *list_matches(const QuernCosts *costs, const QuernFunctionQuery *query)
{
    g_autofree guint8 *is_open = g_new0(guint8, costs->n_rows + 1);
    for (guint i = 0; query->open_functions && i < query->open_functions->len; i++) {
        guint32 row = quern_function_ref_find(query->open_functions->pdata[i], costs);
        if (row != QUERN_NONE)
            is_open[row] = TRUE;
    }
    GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(QuernTableRow), costs->n_present);
    for (guint32 i = 0; i < costs->n_rows; i++) {
        if (!(costs->flags[i] & QUERN_ROW_PRESENT) ||
            (query->filter && !quern_name_matcher_matches_row(query->filter, costs, i)))
            continue;
        QuernTableRow row = {
            .item = i, .function = i, .depth = query->grouping != QUERN_GROUP_NONE};
        if (costs->flags[i] & QUERN_ROW_HAS_VARIANTS)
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
    return quern_view_context_has_change(quern_table_get_context(&self->parent_instance), sides);
}

static gboolean passes_filter(const QuernComparison *comparison, QuernRowPair pair,
                              const QuernNameMatcher *filter)
{
    for (QuernSide side = 0; filter && side < QUERN_N_SIDES; side++)
        if (pair.rows[side] != QUERN_NONE &&
            quern_name_matcher_matches_row(filter, comparison->sides[side].costs, pair.rows[side]))
            return TRUE;
    return !filter;
}

static GArray *list_compared_matches(QuernFunctionTable *self, const QuernFunctionQuery *query)
{
    QuernTable *table = &self->parent_instance;
    const QuernComparison *comparison = quern_table_get_context(table)->comparison;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(QuernTableRow));
    self->n_functions = 0;
    for (QuernSide side = QUERN_N_SIDES; side-- > 0;) {
        const QuernCosts *costs = comparison->sides[side].costs;
        for (guint32 i = 0; i < costs->n_rows; i++) {
            QuernRowPair pair = quern_comparison_get_pair(comparison, side, i);
            QuernTableRow row = {i, i, query->grouping != QUERN_GROUP_NONE,
                                 side == QUERN_OLD ? QUERN_TABLE_ROW_VANISHED : 0};
            if (!(costs->flags[i] & QUERN_ROW_PRESENT) || quern_row_pair_get_side(pair) != side)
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
        self->split_graph = quern_costs_new_split(quern_table_get_context(table)->costs);
    const QuernCosts *split = self->split_graph;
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
    const QuernViewContext *context = quern_table_get_context(table);
    const QuernTableRow *rows = (gconstpointer)matches->data;
    QuernGroups *sides[QUERN_N_SIDES] = {0};
    if (context->comparison)
        quern_groups_new_matched(
            (const QuernCosts *[]){context->comparison->sides[QUERN_OLD].costs, context->costs},
            &context->comparison->matching, query->grouping, sides);
    else
        sides[QUERN_NEW] = quern_groups_new(context->costs, query->grouping);
    self->old_groups = sides[QUERN_OLD];
    const QuernGroups *groups = self->groups = sides[QUERN_NEW];

    /* Chains the matches of each group, in their order. */
    g_autofree guint32 *first = quern_new_indices(groups->n_groups);
    g_autofree guint32 *next = quern_new_indices(matches->len);
    for (guint32 i = matches->len; i-- > 0;) {
        guint32 group = quern_function_table_find_group(
            self, quern_function_table_get_row_graph(self, &rows[i]), rows[i].item);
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

QuernFunctionTable *quern_function_table_new(const QuernViewContext *context,
                                             const QuernFunctionQuery *query)
{
    QuernFunctionTable *self = quern_table_new(QUERN_TYPE_FUNCTION_TABLE, context);
    g_set_object(&self->split_graph, query->split_graph);
    quern_function_table_add_columns(&self->parent_instance, query);

    self->n_functions = context->costs->n_present;
    g_autoptr(GArray) matches = context->comparison ? list_compared_matches(self, query)
                                                    : list_matches(context->costs, query);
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
    const QuernCosts *costs = quern_table_get_context(&self->parent_instance)->costs;
    g_autofree char *all = quern_describe_count(costs, self->n_functions);
    if (self->n_matches == self->n_functions)
        return g_steal_pointer(&all);
    g_autofree char *matches = quern_format_integer(self->n_matches);
    /* Translators: a number, then a count such as "1,207 functions" */
    return g_strdup_printf(C_("search", "%s of %s"), matches, all);
}

const char *quern_function_table_explain_emptiness(QuernFunctionTable *self)
{
    return quern_table_get_context(&self->parent_instance)->costs->n_present > 0
               ? _("No function matches the search.")
               : _("There are no costs in the chosen parts of this profile.");
}

const QuernGroups *quern_function_table_get_groups(QuernFunctionTable *self)
{
    return self->groups;
}

guint32 quern_function_table_find_group(QuernFunctionTable *self, const QuernCosts *costs,
                                        guint32 row)
{
    return (costs == quern_table_get_context(&self->parent_instance)->costs ? self->groups
                                                                            : self->old_groups)
        ->group_of_row[row];
}

QuernCosts *quern_function_table_get_split_graph(QuernFunctionTable *self)
{
    return self->split_graph;
}
