#include "present/quern-function-table.h"

#include "model/quern-transforms.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-prune-words.h"

enum {
    FIELD_SELF = QUERN_N_FUNCTION_FIELDS + QUERN_QUANTITY_SELF,
    FIELD_INCLUSIVE,
    FIELD_CALLS,
    FIELD_APPROXIMATE,
    FIELD_SELF_APPROXIMATE,
    FIELD_NOISE,
    FIELD_KIND,
};

enum {
    MIN_BATCH = 256
};

typedef struct {
    QuernGroups *groups;
    QuernCosts *split_costs; /* the item of a detail row is a function of these */
    guint n_matches;
    guint n_left_out;
} List;

static void free_list(gpointer data)
{
    List *list = data;
    g_clear_pointer(&list->groups, quern_groups_free);
    g_clear_object(&list->split_costs);
    g_free(list);
}

static const QuernCosts *get_costs(const QuernTable *self, const QuernTableRow *row)
{
    return row->flags & QUERN_TABLE_ROW_DETAIL ? ((const List *)self->data)->split_costs
                                               : self->context.costs;
}

static const gint64 *get_vector(const QuernTable *self, const QuernTableRow *row, gboolean is_self)
{
    if (row->flags & QUERN_TABLE_ROW_HEADING)
        return (is_self ? quern_groups_get_self : quern_groups_get_inclusive)(
            ((const List *)self->data)->groups, row->item);
    return (is_self ? quern_costs_get_self : quern_costs_get_inclusive)(get_costs(self, row),
                                                                        row->item);
}

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    const gint64 *vector = get_vector(self, row, column->field == FIELD_SELF);
    gboolean is_group = row->flags & QUERN_TABLE_ROW_HEADING;
    if (column->field == FIELD_SELF || column->field == FIELD_INCLUSIVE)
        quern_cell_set_cost(cell, &self->context, column->measure, vector);
    else if (column->field == FIELD_CALLS && column->title && !is_group &&
             quern_costs_has_uncounted_calls(get_costs(self, row), row->item))
        cell->note = _("Inlined, so its calls have no count");
    else if (column->field == FIELD_CALLS)
        quern_cell_set_calls(cell, quern_measure_count_calls(self->context.shown[0], vector));
    else if (column->field == FIELD_APPROXIMATE)
        quern_cell_set_truth(cell, quern_view_context_is_approximate(&self->context, vector));
    else if (column->field == FIELD_SELF_APPROXIMATE)
        quern_cell_set_truth(
            cell, quern_view_context_is_approximate(&self->context, get_vector(self, row, TRUE)));
    else if (column->field == FIELD_NOISE)
        quern_cell_set_truth(
            cell,
            quern_measure_apply(self->context.shown[0], get_vector(self, row, TRUE)).is_noise);
    else if (column->field == FIELD_KIND)
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            is_group                              ? "group"
                            : row->flags & QUERN_TABLE_ROW_DETAIL ? "variant"
                                                                  : "function");
    else if (!is_group)
        quern_cell_set_function(cell, get_costs(self, row), row->item, column->field);
    else if (column->field == QUERN_FIELD_NAME)
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            ((const List *)self->data)->groups->groups[row->item].name);
}

static void describe_group(const QuernGroups *groups, guint32 group, int field, QuernCell *cell)
{
    guint32 n_members = groups->groups[group].n_members;
    if (field == QUERN_FIELD_NAME) {
        cell->label = quern_groups_dup_label(groups, group);
    } else if (field == QUERN_FIELD_LOCATION) {
        g_autofree char *count = quern_format_integer(n_members);
        cell->label = g_strdup_printf(ngettext("%s function", "%s functions", n_members), count);
    } else if (field == FIELD_CALLS) {
        cell->note = _("Only calls from outside the group count.");
    } else if (cell->figure.approximate) {
        cell->note =
            field == FIELD_SELF
                ? quern_explain_pruned_estimate()
                : _("Approximate: calls leave this group and come back, and the profile does "
                    "not say how much is then counted twice.");
    }
}

static void describe_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    if (row->flags & QUERN_TABLE_ROW_HEADING) {
        describe_group(((const List *)self->data)->groups, row->item, column->field, cell);
        return;
    }
    const QuernCosts *costs = get_costs(self, row);
    if (cell->figure.approximate)
        cell->note = column->field != FIELD_INCLUSIVE && quern_costs_get_pruning(costs)
                         ? quern_explain_pruned_estimate()
                         : quern_describe_approximation(costs, row->item);
    if (column->field == FIELD_SELF && !(row->flags & QUERN_TABLE_ROW_DETAIL))
        cell->remark = quern_describe_hidden_calls(&self->context, row->item);
    if (!(row->flags & QUERN_TABLE_ROW_DETAIL))
        return;
    if (column->field == QUERN_FIELD_NAME)
        cell->label = quern_describe_variant(costs, row->item);
    else if (column->field == QUERN_FIELD_LOCATION)
        quern_cell_clear(cell);
    else if (column->field == FIELD_INCLUSIVE && costs->origins[row->item].level > 1)
        cell->remark =
            g_strdup(_("This lies inside the outermost calls, and is not added to them."));
}

static const QuernTableKind kind = {fill_cell, describe_cell, free_list};

static void add_quantity(QuernTable *self, QuernQuantity quantity, guint index,
                         const QuernFunctionQuery *query)
{
    gboolean counts_calls =
        self->context.costs->profile->has_call_counts || self->context.shown[0]->old;
    const QuernColumn columns[] = {
        {"self", _("Self"),
         _("the cost of the function’s own code, without the functions that it calls"),
         .field = FIELD_SELF},
        {"inclusive", _("Inclusive"),
         _("the cost of the function and of all that it calls, counted once however deep it "
           "recurses"),
         .field = FIELD_INCLUSIVE},
        {"calls", counts_calls ? _("Calls") : NULL,
         _("How often the function was called, recursive calls included"),
         .style = QUERN_COLUMN_NUMBER, .field = FIELD_CALLS},
    };
    /* A report spells out the sides of what it is sorted by, or no name would fit on the line. */
    const char *leading = g_strcmp0(query->sort.column, "name") == 0 ? "self" : query->sort.column;
    gboolean shows_sides =
        query->is_report && index == 0 && g_strcmp0(leading, columns[quantity].id) == 0;
    if (quantity == QUERN_QUANTITY_CALLS)
        quern_table_add_figures(self, columns[quantity], shows_sides);
    else
        quern_table_add_costs(self, columns[quantity], index, shows_sides);
}

/* Changes in self cost come first, since they add up to the change in the total. */
static void add_columns(QuernTable *self, const QuernFunctionQuery *query)
{
    gboolean is_comparing = self->context.shown[0]->old != NULL;
    gboolean has_marks = query->is_report && !query->groups_only;
    guint n_shown = self->context.n_shown;
    quern_table_add_identity(self);
    if (is_comparing)
        quern_table_add_field(self, "status", QUERN_FIELD_STATUS);
    for (guint i = 0; i < n_shown; i++) {
        add_quantity(self, is_comparing ? QUERN_QUANTITY_SELF : QUERN_QUANTITY_INCLUSIVE, i, query);
        add_quantity(self, is_comparing ? QUERN_QUANTITY_INCLUSIVE : QUERN_QUANTITY_SELF, i, query);
        if (i != (query->is_report ? n_shown - 1 : 0))
            continue;
        add_quantity(self, QUERN_QUANTITY_CALLS, 0, query);
        if (has_marks)
            quern_table_add_column(self, (QuernColumn){"mark", "", .style = QUERN_COLUMN_TEXT,
                                                       .field = QUERN_FIELD_MARK});
        quern_table_add_name(self, query->groups_only ? _("Group") : _("Function"),
                             _("Long names are shortened; point at one to see all of it"));
    }
    if (!query->groups_only)
        quern_table_add_location(self, has_marks);
    else if (!is_comparing)
        quern_table_add_column(self, (QuernColumn){.title = _("Size"),
                                                   .style = QUERN_COLUMN_TEXT,
                                                   .field = QUERN_FIELD_LOCATION});
    quern_table_add_field(self, "approximate", FIELD_APPROXIMATE);
    if (query->grouping != QUERN_GROUP_NONE ||
        (query->open_functions && query->open_functions->len > 0))
        quern_table_add_field(self, "kind", FIELD_KIND);
    if (quern_costs_get_pruning(self->context.costs))
        quern_table_add_field(self, "self_approximate", FIELD_SELF_APPROXIMATE);
    if (is_comparing && self->context.costs->is_sampled)
        quern_table_add_field(self, "self_within_noise", FIELD_NOISE);
}

static gboolean is_wanted(const QuernTable *self, const QuernTableRow *row,
                          const QuernFunctionQuery *query)
{
    for (guint i = 0; query->changed_only && i < self->context.n_shown; i++) {
        const QuernMeasure *measure = self->context.shown[i];
        const QuernFigure figures[] = {
            quern_measure_apply(measure, get_vector(self, row, TRUE)),
            quern_measure_apply(measure, get_vector(self, row, FALSE)),
            quern_measure_count_calls(measure, get_vector(self, row, FALSE))};
        for (gsize j = 0; j < G_N_ELEMENTS(figures); j++)
            if (quern_figure_get_change(figures[j]).value != 0)
                return TRUE;
    }
    return !query->changed_only;
}

static void keep_first(QuernTable *self, GArray *rows, QuernSort sort, guint max_rows)
{
    /* Among equal changes, those of inclusive cost come first. */
    if (self->context.shown[0]->old)
        quern_table_sort_rows(self, (gpointer)rows->data, rows->len,
                              (QuernSort){"inclusive", FALSE});
    quern_table_sort_rows(self, (gpointer)rows->data, rows->len, sort);
    guint n_kept = MIN(rows->len, max_rows);
    ((List *)self->data)->n_left_out += rows->len - n_kept;
    g_array_set_size(rows, n_kept);
}

static GArray *list_matches(QuernTable *self, const QuernFunctionQuery *query)
{
    const QuernCosts *costs = self->context.costs;
    guint max_rows = query->max_functions > 0 && query->grouping == QUERN_GROUP_NONE
                         ? query->max_functions
                         : G_MAXUINT;
    g_autofree guint8 *is_open = g_new0(guint8, costs->n_functions + 1);
    for (guint i = 0; query->open_functions && i < query->open_functions->len; i++) {
        guint32 function = quern_function_ref_find(query->open_functions->pdata[i], costs);
        if (function != QUERN_NONE)
            is_open[function] = TRUE;
    }
    GArray *rows =
        g_array_sized_new(FALSE, FALSE, sizeof(QuernTableRow), MIN(costs->n_present + 1, max_rows));
    for (guint32 i = 0; i < costs->n_functions && (i % 4096 != 0 || !quern_is_cancelled()); i++) {
        QuernTableRow row = {
            .item = i, .function = i, .depth = query->grouping != QUERN_GROUP_NONE};
        if (costs->flags[i] & QUERN_FUNCTION_HAS_VARIANTS)
            row.flags = QUERN_TABLE_ROW_EXPANDABLE | (is_open[i] ? QUERN_TABLE_ROW_EXPANDED : 0);
        if (costs->flags[i] & QUERN_FUNCTION_PRESENT && is_wanted(self, &row, query) &&
            (!query->matcher || quern_name_matcher_matches_function(query->matcher, costs, i)))
            g_array_append_val(rows, row);
        if (rows->len / 2 >= MAX(max_rows, MIN_BATCH))
            keep_first(self, rows, query->sort, max_rows);
    }
    keep_first(self, rows, query->sort, max_rows);
    return rows;
}

static void add_function(QuernTable *self, const QuernTableRow *row, QuernSort sort)
{
    List *list = self->data;
    quern_table_add_rows(self, row, 1);
    if (!(row->flags & QUERN_TABLE_ROW_EXPANDED))
        return;
    if (!list->split_costs)
        list->split_costs = quern_costs_split(self->context.costs);
    const QuernCosts *split = list->split_costs;
    g_autoptr(GArray) variants = g_array_new(FALSE, FALSE, sizeof(QuernTableRow));
    for (guint32 i = 0; i < split->n_functions; i++)
        if (split->origins[i].merged ==
                quern_costs_get_function(self->context.costs, row->function) &&
            split->flags[i] & QUERN_FUNCTION_PRESENT)
            g_array_append_vals(variants,
                                &(QuernTableRow){i, row->function, (guint8)(row->depth + 1),
                                                 QUERN_TABLE_ROW_DETAIL},
                                1);
    quern_table_sort_rows(self, (gpointer)variants->data, variants->len, sort);
    quern_table_add_rows(self, (gpointer)variants->data, variants->len);
}

static gboolean is_group_open(const QuernGroup *group, const QuernFunctionQuery *query)
{
    gboolean is_toggled =
        query->toggled_groups &&
        g_hash_table_contains(query->toggled_groups, group->name ? group->name : "");
    return !query->groups_only && is_toggled != (query->matcher != NULL);
}

static void add_groups(QuernTable *self, const GArray *matches, const QuernFunctionQuery *query)
{
    const QuernTableRow *rows = (gconstpointer)matches->data;
    const QuernGroups *groups = ((List *)self->data)->groups =
        quern_groups_new(self->context.costs, query->grouping);
    /* Chains the matches of each group, in their order. */
    g_autofree guint32 *first = quern_new_indices(groups->n_groups);
    g_autofree guint32 *next = quern_new_indices(matches->len);
    for (guint32 i = matches->len; i-- > 0;) {
        guint32 group = groups->group_of_function[rows[i].function];
        next[i] = first[group];
        first[group] = i;
    }
    g_autofree QuernTableRow *headings = g_new(QuernTableRow, groups->n_groups + 1);
    guint n_headings = 0;
    for (guint32 group = 0; group < groups->n_groups; group++) {
        gboolean is_open = is_group_open(&groups->groups[group], query);
        guint flags = QUERN_TABLE_ROW_HEADING | QUERN_TABLE_ROW_EXPANDABLE |
                      (is_open ? QUERN_TABLE_ROW_EXPANDED : 0);
        QuernTableRow heading = {group, QUERN_NONE, 0, (guint8)flags};
        if (first[group] != QUERN_NONE && is_wanted(self, &heading, query))
            headings[n_headings++] = heading;
    }
    quern_table_sort_rows(self, headings, n_headings, query->sort);
    for (const QuernTableRow *heading = headings; heading < headings + n_headings; heading++) {
        quern_table_add_rows(self, heading, 1);
        for (guint32 i = first[heading->item];
             heading->flags & QUERN_TABLE_ROW_EXPANDED && i != QUERN_NONE; i = next[i])
            add_function(self, &rows[i], query->sort);
    }
}

QuernTable *quern_function_table_new(const QuernViewContext *context,
                                     const QuernFunctionQuery *query)
{
    g_return_val_if_fail(context->shown[0]->old || !(query->changed_only || query->is_report),
                         NULL);
    List *list = g_new0(List, 1);
    QuernTable *self = quern_table_new(&kind, context, list);
    g_set_object(&list->split_costs, query->split_costs);
    self->emptiness = context->costs->n_present > 0
                          ? _("No function matches the search.")
                          : _("There are no costs in the chosen parts of this profile.");
    add_columns(self, query);
    g_autoptr(GArray) matches = list_matches(self, query);
    list->n_matches = matches->len + list->n_left_out;
    if (query->grouping != QUERN_GROUP_NONE)
        add_groups(self, matches, query);
    else
        for (guint i = 0; i < matches->len; i++)
            add_function(self, &g_array_index(matches, QuernTableRow, i), query->sort);
    return quern_table_finish(self);
}

guint quern_function_table_count_all_rows(const QuernTable *self)
{
    g_return_val_if_fail(self->kind == &kind, 0);
    return quern_table_get_n_rows(self) + ((const List *)self->data)->n_left_out;
}

char *quern_function_table_describe_count(const QuernTable *self)
{
    g_return_val_if_fail(self->kind == &kind, NULL);
    const QuernCosts *costs = self->context.costs;
    guint n_matches = ((const List *)self->data)->n_matches;
    g_autofree char *all = quern_describe_count(costs, costs->n_present);
    if (n_matches == costs->n_present)
        return g_steal_pointer(&all);
    g_autofree char *matches = quern_format_integer(n_matches);
    /* Translators: a number, then a count such as "1,207 functions" */
    return g_strdup_printf(C_("search", "%s of %s"), matches, all);
}

const QuernGroups *quern_function_table_get_groups(const QuernTable *self)
{
    g_return_val_if_fail(self->kind == &kind, NULL);
    return ((const List *)self->data)->groups;
}

QuernCosts *quern_function_table_get_split_costs(const QuernTable *self)
{
    g_return_val_if_fail(self->kind == &kind, NULL);
    return ((const List *)self->data)->split_costs;
}
