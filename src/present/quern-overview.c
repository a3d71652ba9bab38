#include "base/quern-text.h"
#include "code/quern-name.h"
#include "model/quern-comparison.h"
#include "model/quern-lookup.h"
#include "present/quern-color.h"
#include "present/quern-describe.h"
#include "present/quern-overview-private.h"
#include "present/quern-tree-words.h"

enum {
    N_FUNCTIONS = 6,
    N_PLACES = 5,
    N_PATH_STEPS = 10,
    MAX_PLAIN_EVENTS = 5,
};

G_DEFINE_FINAL_TYPE(QuernOverview, quern_overview, G_TYPE_OBJECT)

static void clear_fact(gpointer data)
{
    QuernFact *fact = data;
    g_free(fact->label);
    g_free(fact->detail);
    g_free(fact->figure);
    g_free(fact->tooltip);
}

static void clear_section(gpointer section)
{
    g_array_unref(((QuernSection *)section)->facts);
}

static void quern_overview_finalize(GObject *object)
{
    QuernOverview *self = QUERN_OVERVIEW(object);
    quern_view_context_clear(&self->context);
    g_free(self->total);
    g_free(self->command);
    g_free(self->origin);
    g_array_unref(self->sections);
    G_OBJECT_CLASS(quern_overview_parent_class)->finalize(object);
}

static void quern_overview_class_init(QuernOverviewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_overview_finalize;
}

static void quern_overview_init(QuernOverview *self)
{
    self->sections = g_array_new(FALSE, FALSE, sizeof(QuernSection));
    g_array_set_clear_func(self->sections, clear_section);
}

static GArray *get_latest_facts(const QuernOverview *self)
{
    return g_array_index(self->sections, QuernSection, self->sections->len - 1).facts;
}

static void end_section(QuernOverview *self)
{
    if (self->sections->len > 0 && get_latest_facts(self)->len == 0)
        g_array_set_size(self->sections, self->sections->len - 1);
}

void quern_overview_begin_section(QuernOverview *self, const char *title, const char *explanation)
{
    QuernSection section = {title, explanation, g_array_new(FALSE, FALSE, sizeof(QuernFact))};
    g_array_set_clear_func(section.facts, clear_fact);
    end_section(self);
    g_array_append_val(self->sections, section);
}

void quern_overview_add(QuernOverview *self, QuernFact fact)
{
    g_array_append_val(get_latest_facts(self), fact);
}

QuernFact quern_overview_make_fact(const QuernOverview *self, guint32 row, QuernFigure figure)
{
    const QuernViewContext *context = &self->context;
    QuernFact fact = {.figure = quern_describe_percent(context, figure), .function = row};
    if (!quern_view_context_get_share(context, context->shown[0], figure, &fact.share))
        fact.share = 0;
    if (row != QUERN_NONE) {
        fact.label = quern_name_shorten(quern_costs_get_name(context->costs, row));
        fact.color = quern_color_of_function(quern_costs_get_function(context->costs, row));
        fact.tooltip = quern_describe_function(context, row);
    }
    return fact;
}

static QuernFigure get_self_cost(const QuernViewContext *context, guint32 row)
{
    return quern_measure_apply(context->shown[0], quern_costs_get_self(context->costs, row), 0);
}

static int compare_costs(gconstpointer a, gconstpointer b, gpointer data)
{
    const gint64 *vector = data;
    return QUERN_COMPARE(vector[*(const guint32 *)b], vector[*(const guint32 *)a]);
}

static GArray *rank_by_self_cost(const QuernViewContext *context)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree gint64 *vector = g_new(gint64, context->costs->n_rows + 1);
    for (guint32 row = 0; row < context->costs->n_rows; row++) {
        vector[row] = get_self_cost(context, row).value;
        if (vector[row] > 0)
            g_array_append_val(rows, row);
    }
    g_array_sort_with_data(rows, compare_costs, vector);
    return rows;
}

static void add_functions(QuernOverview *self, const GArray *ranking)
{
    quern_overview_begin_section(self, _("Costliest Functions"),
                                 _("By their own code, without what they call"));
    for (guint i = 0; i < MIN(ranking->len, N_FUNCTIONS); i++) {
        guint32 row = g_array_index(ranking, guint32, i);
        QuernFact fact = quern_overview_make_fact(self, row, get_self_cost(&self->context, row));
        fact.detail =
            quern_describe_location(quern_costs_get_function(self->context.costs, row), FALSE);
        quern_overview_add(self, fact);
    }
}

static QuernFact make_node_fact(const QuernOverview *self, const QuernTree *tree, guint32 index)
{
    const QuernTreeNode *node = quern_tree_get_node(tree, index);
    QuernFact fact = quern_overview_make_fact(
        self, QUERN_NONE, quern_flow_make_figure(node->cost, node->is_estimated));
    fact.label = quern_tree_dup_label(tree, index);
    fact.tooltip = quern_tree_describe_node(tree, index);
    fact.color = quern_tree_get_color(tree, index);
    fact.function = quern_tree_get_function(tree, index);
    return fact;
}

static void add_hot_path(QuernOverview *self)
{
    const QuernViewContext *context = &self->context;
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(QuernTree) tree =
        quern_tree_new(context, &(QuernTreeQuery){.root = quern_lookup_entry_point(context->costs),
                                                  .open = none,
                                                  .opens_hot_path = TRUE});
    quern_overview_begin_section(self, _("Hot Path"),
                                 _("Each function is the costliest one that the one above calls"));
    /* The end of a long path says more than its middle. */
    guint32 length = quern_tree_get_node(tree, tree->hot_end)->depth + 1;
    guint32 n_skipped = length > N_PATH_STEPS ? length - N_PATH_STEPS + 1 : 0;
    for (guint32 index = 0, depth = 0; length > 1 && depth < length;
         index = quern_tree_get_node(tree, index)->first_child, depth++) {
        if (depth > 1 && depth <= n_skipped)
            continue;
        QuernFact fact = make_node_fact(self, tree, index);
        fact.link = QUERN_LINK_PATHS;
        if (depth == 1 && n_skipped > 0)
            fact.detail = g_strdup_printf(
                ngettext("then %u more step", "then %u more steps", n_skipped - 1), n_skipped - 1);
        quern_overview_add(self, fact);
    }
}

static void add_places(QuernOverview *self)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(QuernTree) tree =
        quern_tree_new(&self->context, &(QuernTreeQuery){.kind = QUERN_FLOW_PLACES, .open = none});
    const QuernTreeNode *root = quern_tree_get_node(tree, 0);
    gboolean has_objects = FALSE;
    for (guint32 i = 0; i < root->n_children; i++)
        has_objects |= quern_tree_get_names(tree, root->first_child + i).object != NULL;
    quern_overview_begin_section(self, has_objects ? _("Cost by Object") : _("Cost by File"),
                                 has_objects ? _("The own code of the program and of each library")
                                             : _("The own code of the functions in each file"));
    for (guint32 i = 0; i < MIN(root->n_children, N_PLACES); i++) {
        QuernFact fact = make_node_fact(self, tree, root->first_child + i);
        fact.link = QUERN_LINK_PLACE;
        fact.place = quern_tree_get_node(tree, root->first_child + i)->id;
        quern_overview_add(self, fact);
    }
}

/* Of many events, the derived ones sum up the rest. */
static void add_totals(QuernOverview *self)
{
    const QuernViewContext *context = &self->context;
    guint n_measures = quern_measures_get_count(context->measures);
    guint n_recorded = context->costs->n_events;
    gboolean lists_all = n_recorded <= MAX_PLAIN_EVENTS || n_measures == n_recorded;
    quern_overview_begin_section(self, _("Totals"), _("Choose one to view the profile by it"));
    for (guint i = 0; n_measures > 1 && i < n_measures; i++) {
        const QuernMeasure *measure = quern_measures_get(context->measures, i);
        QuernFigure total = quern_measure_apply(measure, context->costs->totals, 0);
        if (lists_all || i == 0 || i >= n_recorded)
            quern_overview_add(self,
                               (QuernFact){.label = g_strdup(measure->title),
                                           .detail = quern_measure_format_long(measure, total),
                                           .tooltip = quern_measure_describe(measure),
                                           .link = QUERN_LINK_EVENT,
                                           .function = QUERN_NONE,
                                           .event = measure->name});
    }
}

static void describe_run(QuernOverview *self)
{
    const QuernCosts *costs = self->context.costs;
    const QuernMeasure *measure = self->context.shown[0];
    const char *command = quern_profile_get_command(costs->profile);
    QuernFigure total = quern_measure_apply(measure, costs->totals, 0);
    g_autofree char *amount = quern_measure_format_amount(measure, total);
    g_autofree char *producers = quern_describe_producers(costs->profile);
    g_autofree char *count = quern_describe_count(costs, costs->n_present);
    self->total =
        g_strdup_printf(costs->profile->partial ? _("%s so far") : _("%s in all"), amount);
    self->command = command ? quern_text_for_tooltip(command) : NULL;
    /* Translators: "1,207 functions", then a profiler such as "callgrind-3.19.0" */
    g_autofree char *origin = g_strdup_printf(_("%s · profiler: %s"), count, producers);
    g_autofree char *peak = quern_describe_peak(costs);
    self->origin = g_strjoin(" · ", origin, peak, NULL);
}

QuernOverview *quern_overview_new(const QuernViewContext *context, QuernFinder *finder)
{
    QuernOverview *self = g_object_new(QUERN_TYPE_OVERVIEW, NULL);
    quern_view_context_copy(&self->context, context);
    if (context->shown[0]->is_ratio)
        self->context.shown[0] = quern_measures_get(context->measures, 0);
    g_autoptr(GArray) ranking = rank_by_self_cost(&self->context);
    describe_run(self);
    if (context->comparison)
        quern_overview_add_changes(self);
    add_functions(self, ranking);
    /* The rest would take time from the load, and be out of date at once. */
    if (!context->costs->profile->partial) {
        gboolean has_jumps = quern_profile_has_line_costs(context->costs->profile) &&
                             quern_overview_add_lines(self, ranking, finder);
        if (quern_costs_has_calls(context->costs))
            add_hot_path(self);
        add_places(self);
        quern_overview_add_outliers(self);
        add_totals(self);
        quern_overview_add_advice(self, ranking, has_jumps);
    }
    end_section(self);
    return self;
}

QuernCosts *quern_overview_get_graph(const QuernOverview *self, const QuernFact *fact)
{
    return fact->has_vanished ? self->context.comparison->sides[QUERN_OLD].costs
                              : self->context.costs;
}
