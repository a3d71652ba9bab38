#include "explore.h"

#include "draw/quern-export-render.h"
#include "draw/quern-web-data.h"
#include "model/quern-activity.h"
#include "model/quern-sequence.h"
#include "model/quern-transforms.h"
#include "present/quern-assembly-listing.h"
#include "present/quern-block-graph.h"
#include "present/quern-call-table.h"
#include "present/quern-csv.h"
#include "present/quern-describe.h"
#include "present/quern-event-table.h"
#include "present/quern-events.h"
#include "present/quern-folded.h"
#include "present/quern-function-table.h"
#include "present/quern-indirect-table.h"
#include "present/quern-listing-table.h"
#include "present/quern-loop-table.h"
#include "present/quern-overview.h"
#include "present/quern-part-table.h"
#include "present/quern-source-listing.h"
#include "present/quern-tree-table.h"
#include "present/quern-warning-table.h"
#include "profile/quern-sites.h"

enum {
    MAX_ROWS = 6
};

typedef struct {
    GRand *dice;
    QuernViewContext context;
    QuernFinder *finder;
    guint32 function; /* may be QUERN_NONE */
    QuernTreeQuery tree;
} Visit;

static guint roll(const Visit *self, guint n_sides)
{
    return (guint)g_rand_int_range(self->dice, 0, (gint32)n_sides);
}

static void check_text(const char *text)
{
    g_assert_true(!text || (g_utf8_validate(text, -1, NULL) && !strchr(text, '\033')));
}

/* Takes @text. */
static void check_printable(char *text)
{
    check_text(text);
    g_free(text);
}

/* Takes @table. */
static void read_table(QuernTable *table)
{
    for (guint row = 0; row < MIN(quern_table_get_n_rows(table), MAX_ROWS); row++) {
        for (guint column = 0; column < quern_table_get_n_columns(table); column++) {
            g_auto(QuernCell) cell = {0};
            quern_table_get_cell(table, row, column, &cell);
            check_printable(quern_cell_dup_label(&cell, FALSE));
            check_printable(quern_cell_dup_tooltip(&cell));
            check_printable(quern_cell_dup_raw(&cell));
        }
    }
    GString *csv = g_string_new(NULL);
    quern_csv_append_header(csv, table);
    quern_csv_append_rows(csv, table, MAX_ROWS);
    check_printable(g_string_free(csv, FALSE));
    g_object_unref(table);
}

static void add_site(const QuernPart *part, const QuernSite *site, gpointer sum)
{
    if (site->kind == QUERN_SITE_COST)
        *(guint64 *)sum += (guint64)site->costs[0];
}

static void check_sites(const QuernProfile *profile)
{
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPart *part = profile->parts[i];
        guint64 sum = 0;
        for (guint32 run = 0; run < part->n_runs; run++)
            quern_site_run_unpack(&part->runs[run], part, add_site, &sum);
        g_assert_cmpint((gint64)sum, ==, part->totals[0]);
    }
}

static void visit_lists(const Visit *self)
{
    const QuernViewContext *context = &self->context;
    g_autoptr(GPtrArray) open =
        g_ptr_array_new_with_free_func((GDestroyNotify)quern_function_ref_free);
    if (self->function != QUERN_NONE)
        g_ptr_array_add(open, quern_function_ref_new(context->costs, self->function));
    check_printable(quern_describe_base(context));
    check_printable(quern_describe_producers(context->costs->profile));
    read_table(quern_warning_table_new(context, (QuernSort){0}));
    read_table(quern_function_table_new(
        context, &(QuernFunctionQuery){.sort = {"inclusive", FALSE},
                                       .grouping = roll(self, QUERN_N_GROUPINGS),
                                       .open_functions = open}));
    read_table(quern_event_table_new(context, self->function, (QuernSort){0}));
    read_table(quern_part_table_new(context, self->function, (QuernSort){0}));
    if (quern_profile_get_duration(context->costs->profile) > 0)
        g_object_unref(quern_activity_new(context, self->function, 2));
}

static void visit_function(const Visit *self)
{
    const QuernViewContext *context = &self->context;
    if (self->function == QUERN_NONE)
        return;
    check_printable(quern_describe_costs(context, self->function));
    check_printable(quern_describe_calls(context, self->function));
    check_printable(quern_describe_cycle(context, self->function));
    read_table(quern_call_table_new(context, self->function,
                                    roll(self, 2) ? QUERN_CALLEES : QUERN_CALLERS,
                                    (QuernSort){.column = "per call"}));
    read_table(
        quern_loop_table_new(context, quern_loops_list(context->costs, self->function), "self"));
}

static void visit_code(const Visit *self)
{
    if (self->function == QUERN_NONE)
        return;
    g_autoptr(QuernListing) listing =
        (roll(self, 2) ? quern_listing_of_source : quern_listing_of_assembly)(
            &self->context, self->function, self->finder,
            &(QuernListingOptions){.file = QUERN_HOTTEST_FILE, .context = 1});
    check_text(listing->notice);
    read_table(quern_listing_table_new(&self->context, listing, FALSE));
    g_autoptr(QuernBlockGraph) graph =
        quern_block_graph_new(&self->context, self->function, self->finder, FALSE);
    for (guint i = 0; i < graph->blocks->len; i++)
        check_text(g_array_index(graph->blocks, QuernGraphBlock, i).description);
}

static void visit_trees(const Visit *self)
{
    if (self->context.shown[0]->is_ratio)
        return;
    read_table(quern_tree_table_new(&self->context, &self->tree, (QuernSort){"cost", FALSE}));
    if (self->tree.root != QUERN_NONE && self->tree.kind != QUERN_FLOW_GROUPS)
        read_table(
            quern_indirect_table_new(&self->context, &self->tree, (QuernSort){"cost", FALSE}));
    if (quern_sequence_exists(&self->context))
        g_object_unref(quern_sequence_new(
            &self->context, &(QuernTreeQuery){.root = QUERN_NONE, .min_share = 0.01}));
}

static void visit_overview(const Visit *self)
{
    g_autoptr(QuernOverview) overview = quern_overview_new(&self->context, self->finder);
    for (guint i = 0; i < overview->sections->len; i++) {
        const GArray *facts = g_array_index(overview->sections, QuernSection, i).facts;
        g_assert_cmpuint(facts->len, >, 0);
        for (guint j = 0; j < facts->len; j++) {
            check_text(g_array_index(facts, QuernFact, j).label);
            check_text(g_array_index(facts, QuernFact, j).detail);
        }
    }
}

/* Graphs are only written as DOT, since laying them out takes a process. */
static void visit_exports(const Visit *self)
{
    QuernPictureQuery query = quern_picture_query_make(roll(self, QUERN_PICTURE_CONTROL_FLOW + 1));
    query.context = self->context;
    query.finder = self->finder;
    query.tree.root = quern_picture_kind_is_graph(query.kind) ? self->function : self->tree.root;
    if (quern_picture_query_explain_absence(&query))
        return;
    gboolean is_graph = quern_picture_kind_is_graph(query.kind);
    g_autofree char *caveat = NULL;
    g_autoptr(GBytes) bytes =
        is_graph || roll(self, 4) == 0
            ? quern_export_render(&query, is_graph ? QUERN_EXPORT_DOT : QUERN_EXPORT_SVG, NULL)
            : quern_fold_stacks(&self->context, &query.tree, &caveat);
    if (bytes)
        check_printable(g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)));
}

static void visit_web_page(const Visit *self)
{
    if (self->context.shown[0]->is_ratio)
        return;
    json_t *data = quern_web_data_new(&self->context, self->finder, 16);
    char *text = json_dumps(data, JSON_COMPACT);
    g_assert_nonnull(text);
    check_printable(text);
    json_decref(data);
}

static GArray *choose_steps(const Visit *self, QuernProfile *profile, QuernProfile *baseline)
{
    GArray *steps = quern_transforms_new();
    if (roll(self, 3) == 0)
        quern_transforms_add(steps, (QuernTransform){.kind = QUERN_TRANSFORM_SPLIT});
    if (baseline) {
        g_autoptr(GArray) own = quern_transforms_copy(steps, QUERN_TRANSFORM_COMPARE);
        quern_transforms_add(steps, (QuernTransform){QUERN_TRANSFORM_COMPARE, .baseline = baseline,
                                                     .baseline_steps = own});
    }
    if (profile->n_parts > 1 && roll(self, 2) == 0) {
        g_autoptr(GArray) parts = g_array_new(FALSE, TRUE, sizeof(gboolean));
        quern_transforms_add(
            steps, (QuernTransform){QUERN_TRANSFORM_PARTS, .parts = g_array_set_size(parts, 1)});
    }
    g_autoptr(GArray) prunes = quern_prunes_new();
    for (guint i = roll(self, 4); i > 0 && profile->n_functions > 0; i--) {
        const char *name = profile->functions[roll(self, profile->n_functions)].name;
        quern_prunes_add(prunes, roll(self, QUERN_N_PRUNE_KINDS), name);
    }
    QuernSpan span = {roll(self, 5) == 0 ? quern_profile_get_duration(profile) / 2 : 0, 0};
    quern_transforms_add(steps, (QuernTransform){QUERN_TRANSFORM_PRUNE, .span = span,
                                                 .prunes = prunes, .mine = roll(self, 3)});
    return steps;
}

void explore(QuernProfile *profile, QuernProfile *baseline, gboolean is_sound, guint variety)
{
    static void (*const views[])(const Visit *self) = {visit_lists,   visit_function, visit_code,
                                                       visit_trees,   visit_overview, visit_exports,
                                                       visit_web_page};
    g_autoptr(GRand) dice = g_rand_new_with_seed(variety);
    g_auto(QuernSearchPaths) paths;
    quern_search_paths_init(&paths);
    g_autoptr(QuernFinder) finder = quern_finder_new(profile, &paths);
    Visit self = {dice, .finder = finder};
    if (is_sound)
        check_sites(profile);

    g_autoptr(GArray) steps = choose_steps(&self, profile, baseline);
    g_autoptr(QuernCosts) costs = quern_transforms_apply(steps, profile);
    g_autoptr(QuernMeasures) measures = quern_measures_new(costs, NULL);
    const char *event =
        quern_measures_get(measures, roll(&self, quern_measures_get_count(measures)))->name;
    quern_view_context_init(&self.context, measures, (const char *const[]){event, NULL});
    guint32 n_functions = self.context.costs->n_functions;
    self.function = n_functions > 0 && roll(&self, 2)
                        ? roll(&self, n_functions)
                        : quern_lookup_entry_point(self.context.costs);
    self.tree = (QuernTreeQuery){.root = roll(&self, 3) == 0 ? self.function : QUERN_NONE,
                                 .min_share = 0.01};
    self.tree.kind = roll(&self, QUERN_N_FLOW_KINDS);
    self.tree.folding = roll(&self, QUERN_FOLD_TOWERS + 1);
    self.tree.by_thread = roll(&self, 2) == 0;
    for (gsize i = 0; i < G_N_ELEMENTS(views); i++)
        if (roll(&self, 3) == 0)
            views[i](&self);
    quern_view_context_clear(&self.context);
}
