#include "present/quern-overview.h"

#include "base/quern-object.h"
#include "base/quern-text.h"
#include "code/quern-language.h"
#include "code/quern-local-file.h"
#include "code/quern-name.h"
#include "code/quern-own-code.h"
#include "model/quern-line-costs.h"
#include "model/quern-lookup.h"
#include "present/quern-color.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-function-table.h"
#include "present/quern-loop-table.h"
#include "present/quern-prune-words.h"
#include "present/quern-tree-words.h"

enum {
    N_FUNCTIONS = 6,
    N_GROUPS = 5,
    N_PATH_STEPS = 10,
    MAX_PLAIN_EVENTS = 5,
};

static void clear_fact(gpointer data)
{
    QuernFact *fact = data;
    g_free(fact->label);
    g_free(fact->detail);
    g_free(fact->remark);
    g_free(fact->figure);
    g_free(fact->tooltip);
}

static void clear_section(gpointer section)
{
    g_array_unref(((QuernSection *)section)->facts);
}

static void clear(QuernOverview *self)
{
    quern_view_context_clear(&self->context);
    g_free(self->total);
    g_free(self->command);
    g_free(self->origin);
    g_array_unref(self->sections);
}

QUERN_DEFINE_PLAIN_TYPE(QuernOverview, quern_overview, clear)

static GArray *get_latest_facts(const QuernOverview *self)
{
    return g_array_index(self->sections, QuernSection, self->sections->len - 1).facts;
}

static void end_section(QuernOverview *self)
{
    if (self->sections->len > 0 && get_latest_facts(self)->len == 0)
        g_array_set_size(self->sections, self->sections->len - 1);
}

static void begin_section(QuernOverview *self, const char *title, const char *explanation)
{
    QuernSection section = {title, explanation, g_array_new(FALSE, FALSE, sizeof(QuernFact))};
    g_array_set_clear_func(section.facts, clear_fact);
    end_section(self);
    g_array_append_val(self->sections, section);
}

static void add_fact(QuernOverview *self, QuernFact fact)
{
    g_array_append_val(get_latest_facts(self), fact);
}

static QuernFact make_fact(const QuernOverview *self, guint32 function, QuernFigure figure)
{
    const QuernViewContext *context = &self->context;
    QuernFact fact = {.figure = quern_describe_percent(context, figure), .function = function};
    if (!quern_view_context_get_share(context, context->shown[0], figure, &fact.share))
        fact.share = 0;
    if (function != QUERN_NONE) {
        fact.label = quern_costs_dup_short_name(context->costs, function);
        fact.color = quern_color_of_function(quern_costs_get_function(context->costs, function));
        fact.tooltip = quern_describe_function(context, function);
    }
    return fact;
}

/* A time means something by itself, as a count of instructions does not. @detail may be NULL. */
static char *add_time(const QuernOverview *self, const char *detail, QuernFigure figure)
{
    const QuernMeasure *measure = self->context.shown[0];
    if (!quern_measure_is_time(measure))
        return g_strdup(detail);
    g_autofree char *time =
        quern_measure_format_short(measure, quern_figure_get_side(figure, QUERN_NEW));
    return g_strjoin(" · ", time, detail && *detail ? detail : NULL, NULL);
}

static QuernFigure get_self_cost(const QuernViewContext *context, guint32 function)
{
    return quern_measure_apply(context->shown[0], quern_costs_get_self(context->costs, function));
}

static int compare_costs(gconstpointer a, gconstpointer b, gpointer data)
{
    const gint64 *ranks = data;
    return QUERN_COMPARE(ranks[*(const guint32 *)b], ranks[*(const guint32 *)a]);
}

static GArray *rank_by_self_cost(const QuernViewContext *context)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autofree gint64 *ranks = g_new(gint64, context->costs->n_functions + 1);
    for (guint32 function = 0; function < context->costs->n_functions; function++) {
        ranks[function] = get_self_cost(context, function).value;
        if (ranks[function] > 0)
            g_array_append_val(functions, function);
    }
    g_array_sort_with_data(functions, compare_costs, ranks);
    return functions;
}

static void add_functions(QuernOverview *self, const GArray *ranking)
{
    begin_section(self, _("Costliest Functions"), _("By their own code, without what they call"));
    for (guint i = 0; i < MIN(ranking->len, N_FUNCTIONS); i++) {
        guint32 function = g_array_index(ranking, guint32, i);
        QuernFact fact = make_fact(self, function, get_self_cost(&self->context, function));
        g_autofree char *location =
            quern_describe_location(quern_costs_get_function(self->context.costs, function), FALSE);
        fact.detail = add_time(self, location, get_self_cost(&self->context, function));
        add_fact(self, fact);
    }
}

static QuernFact make_node_fact(const QuernOverview *self, const QuernTree *tree, guint32 index)
{
    const QuernTreeNode *node = quern_tree_get_node(tree, index);
    QuernFact fact =
        make_fact(self, QUERN_NONE, quern_flow_make_figure(node->cost, node->is_estimated));
    fact.label = quern_tree_dup_label(tree, index);
    fact.tooltip = quern_tree_describe_node(tree, index);
    fact.color = quern_tree_get_color(tree, index);
    fact.detail = add_time(self, NULL, quern_flow_make_figure(node->cost, node->is_estimated));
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
    begin_section(self, _("Hot Path"),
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
        if (depth == 1 && n_skipped > 0) {
            g_free(fact.detail);
            fact.detail = g_strdup_printf(
                ngettext("then %u more step", "then %u more steps", n_skipped - 1), n_skipped - 1);
        }
        add_fact(self, fact);
    }
}

static void add_groups(QuernOverview *self)
{
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autoptr(QuernTree) tree =
        quern_tree_new(&self->context, &(QuernTreeQuery){.kind = QUERN_FLOW_GROUPS, .open = none});
    const QuernTreeNode *root = quern_tree_get_node(tree, 0);
    gboolean has_objects = FALSE;
    for (guint32 i = 0; i < root->n_children; i++)
        has_objects |= quern_tree_get_names(tree, root->first_child + i).object != NULL;
    begin_section(self, has_objects ? _("Cost by Object") : _("Cost by File"),
                  has_objects ? _("The own code of the program and of each library")
                              : _("The own code of the functions in each file"));
    /* With My Code, a program is often all there is. */
    gboolean is_lone =
        quern_costs_is_mine(self->context.costs) && root->n_children <= 2 && has_objects;
    for (guint32 i = 0; !is_lone && i < MIN(root->n_children, N_GROUPS); i++) {
        if (quern_tree_get_node(tree, root->first_child + i)->kind != QUERN_TREE_GROUP)
            continue;
        QuernFact fact = make_node_fact(self, tree, root->first_child + i);
        fact.link = QUERN_LINK_GROUP;
        fact.group = quern_tree_get_node(tree, root->first_child + i)->id;
        add_fact(self, fact);
    }
}

/* Of many events, the derived ones sum up the rest. */
static void add_totals(QuernOverview *self)
{
    const QuernViewContext *context = &self->context;
    guint n_measures = quern_measures_get_count(context->measures);
    guint n_recorded = context->costs->n_events;
    gboolean lists_all = n_recorded <= MAX_PLAIN_EVENTS || n_measures == n_recorded;
    begin_section(self, _("Totals"), _("Choose one to view the profile by it"));
    for (guint i = 0; n_measures > 1 && i < n_measures; i++) {
        const QuernMeasure *measure = quern_measures_get(context->measures, i);
        QuernFigure total = quern_measure_apply(measure, context->costs->totals);
        if (lists_all || i == 0 || i >= n_recorded)
            add_fact(self, (QuernFact){.label = g_strdup(measure->title),
                                       .detail = quern_measure_format_long(measure, total),
                                       .tooltip = quern_measure_describe(measure),
                                       .link = QUERN_LINK_EVENT,
                                       .function = QUERN_NONE,
                                       .event = measure->name});
    }
}

enum {
    N_LINES = 6,
    N_LOOPS = 4,
    MAX_LOOP_FUNCTIONS = 40,
    /* To search further is worth it only while it is quick. */
    MAX_FUNCTIONS = 400,
    MAX_TEXT_CHARACTERS = 120,
};

typedef struct {
    guint32 function;
    QuernPosition at;
    gint64 cost;
    gboolean is_approximate;
} Line;

/* @lines has room for one more than it keeps. */
static void offer_line(Line *lines, Line line)
{
    guint place = N_LINES;
    for (; place > 0 && lines[place - 1].cost < line.cost; place--)
        lines[place] = lines[place - 1];
    lines[place] = line;
}

static gboolean lacks_source(const QuernCosts *costs, guint32 function)
{
    return !quern_function_get_source(quern_costs_get_function(costs, function)) &&
           !quern_costs_is_outside(costs, function);
}

static gboolean is_own_line(const QuernCosts *costs, guint32 function, const QuernLineCost *line)
{
    return line->at.line > 0 &&
           quern_function_owns_file(quern_costs_get_function(costs, function),
                                    quern_costs_get_path(costs, line->at.file));
}

/* No line costs more than its function, so few functions need to be unpacked. */
static gboolean find_lines(const QuernViewContext *context, const GArray *ranking, Line *lines)
{
    gboolean has_jumps = FALSE;
    for (guint i = 0; i < MIN(ranking->len, MAX_FUNCTIONS); i++) {
        guint32 function = g_array_index(ranking, guint32, i);
        if (quern_measure_apply(context->shown[0], quern_costs_get_self(context->costs, function))
                .value <= lines[N_LINES - 1].cost)
            break;
        if (lacks_source(context->costs, function) && i > 0)
            continue;
        g_autoptr(GPtrArray) line_costs =
            quern_line_costs_gather(context->costs, function, FALSE, NULL);
        for (guint j = 0; j < line_costs->len; j++) {
            const QuernLineCost *line_cost = line_costs->pdata[j];
            has_jumps |= line_cost->jumps->len > 0;
            QuernFigure figure = quern_measure_apply(context->shown[0], line_cost->vector);
            if (line_cost->at.file != QUERN_NONE && line_cost->at.line > 0 &&
                figure.value > lines[N_LINES - 1].cost &&
                (!quern_costs_is_mine(context->costs) ||
                 is_own_line(context->costs, function, line_cost)))
                offer_line(lines,
                           (Line){function, line_cost->at, figure.value, figure.approximate});
        }
    }
    return has_jumps;
}

static QuernSourceText *read_source(QuernFinder *finder, const char *recorded)
{
    g_auto(QuernFinding) finding = {0};
    if (finder)
        quern_finder_find(finder, recorded, &finding);
    return finding.path ? quern_source_text_read(finding.path, NULL) : NULL;
}

static char *dup_code(const char *raw)
{
    g_autofree char *spaced = g_strstrip(g_strdelimit(g_strdup(raw), "\t", ' '));
    g_autofree char *text = quern_text_printable_code(spaced);
    return g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_TEXT_CHARACTERS));
}

static void add_line(QuernOverview *self, const Line *line, const QuernSourceText *source)
{
    const char *file = quern_costs_get_path(self->context.costs, line->at.file);
    const char *code = quern_source_text_get_line(source, (guint32)line->at.line);
    QuernFigure figure = {.value = line->cost, .approximate = line->is_approximate};
    QuernFact fact = make_fact(self, line->function, figure);
    g_autofree char *label = fact.label;
    g_autofree char *name = quern_text_printable(quern_path_get_name(file));
    g_autofree char *path = quern_text_for_tooltip(file);
    g_autofree char *cost = quern_describe_share(&self->context, _("%s on this line"), figure);
    g_free(fact.tooltip);
    fact.label = g_strdup_printf("%s:%" G_GUINT64_FORMAT, name, line->at.line);
    g_autofree char *detail = code ? dup_code(code) : g_strdup_printf(_("in %s"), label);
    fact.detail = add_time(self, detail, figure);
    fact.tooltip = g_strjoin("\n", label, path, cost, NULL);
    fact.file = file;
    fact.line = line->at.line;
    fact.is_line = TRUE;
    add_fact(self, fact);
}

static gboolean add_lines(QuernOverview *self, const GArray *ranking, QuernFinder *finder)
{
    Line lines[N_LINES + 1] = {0};
    gboolean has_jumps = find_lines(&self->context, ranking, lines);
    gboolean lacks_lines =
        ranking->len > 0 && lacks_source(self->context.costs, g_array_index(ranking, guint32, 0));
    g_autoptr(QuernSourceText) source = NULL;
    begin_section(self, _("Hottest Lines"),
                  lacks_lines ? _("The costliest function has no line information")
                  : quern_costs_get_pruning(self->context.costs)
                      ? _("With the hidden calls that they make")
                      : _("Without the calls that they make"));
    for (guint i = 0; i < N_LINES && lines[i].cost > 0; i++) {
        if (i == 0 || lines[i].at.file != lines[i - 1].at.file) {
            g_clear_pointer(&source, quern_source_text_free);
            source =
                read_source(finder, quern_costs_get_path(self->context.costs, lines[i].at.file));
        }
        /* A closure shares its line with the function around it; its name tells the two apart. */
        gboolean is_repeat = FALSE;
        for (guint j = 0; j < i; j++)
            is_repeat |=
                lines[j].at.file == lines[i].at.file && lines[j].at.line == lines[i].at.line;
        add_line(self, &lines[i], is_repeat ? NULL : source);
    }
    return has_jumps;
}

/* NULL if the function has none. */
static const QuernLineCost *find_own_line(const QuernViewContext *context, guint32 function,
                                          const GPtrArray *lines)
{
    const QuernLineCost *best = NULL;
    for (guint i = 0; i < lines->len; i++) {
        const QuernLineCost *line = lines->pdata[i];
        if ((!best || quern_measure_apply(context->shown[0], line->vector).value >
                          quern_measure_apply(context->shown[0], best->vector).value) &&
            is_own_line(context->costs, function, line))
            best = line;
    }
    return best;
}

static void add_own_hot_spot(QuernOverview *self, const QuernViewContext *mine, guint32 function)
{
    const QuernCosts *costs = mine->costs;
    QuernFigure figure = get_self_cost(mine, function);
    QuernFact fact = make_fact(self, function, figure);
    g_autoptr(GPtrArray) lines = costs->profile->partial
                                     ? quern_line_costs_new()
                                     : quern_line_costs_gather(mine->costs, function, FALSE, NULL);
    const QuernLineCost *line = find_own_line(mine, function, lines);
    fact.file = line ? quern_costs_get_path(costs, line->at.file) : NULL;
    fact.line = line ? line->at.line : 0;
    g_autofree char *name = line ? quern_text_printable(quern_path_get_name(fact.file)) : NULL;
    g_autofree char *place =
        line ? g_strdup_printf("%s:%" G_GUINT64_FORMAT, name, fact.line)
             : quern_describe_location(quern_costs_get_function(costs, function), FALSE);
    g_autoptr(GPtrArray) hidden = quern_hidden_costs_list(mine->costs, function);
    g_free(fact.label);
    g_free(fact.tooltip);
    fact.label = quern_name_shorten_bare(quern_costs_get_name(costs, function));
    fact.tooltip = quern_describe_function(mine, function);
    g_autofree char *words =
        quern_describe_hidden_costs(mine, hidden, quern_costs_get_self(costs, function));
    fact.detail = g_steal_pointer(&place);
    fact.remark = add_time(self, words, figure);
    add_fact(self, fact);
}

/* @mine has My Code on. Returns whether there are any. */
static gboolean add_own_hot_spots(QuernOverview *self, const QuernViewContext *mine)
{
    g_autoptr(GArray) ranking = rank_by_self_cost(mine);
    begin_section(self, _("Hot Spots in Your Code"), _("Each with the library code that it calls"));
    for (guint i = 0; i < ranking->len && get_latest_facts(self)->len < N_FUNCTIONS; i++)
        if (quern_costs_get_function(mine->costs, g_array_index(ranking, guint32, i))->is_own)
            add_own_hot_spot(self, mine, g_array_index(ranking, guint32, i));
    return get_latest_facts(self)->len > 0;
}

static gboolean has_line(const GArray *facts, const QuernCosts *costs, QuernPosition at)
{
    for (guint i = 0; at.line > 0 && i < facts->len; i++)
        if (g_array_index(facts, QuernFact, i).line == at.line &&
            g_array_index(facts, QuernFact, i).file == quern_costs_get_path(costs, at.file))
            return TRUE;
    return FALSE;
}

/* In place of the fact's share. @largest is the size of the largest change so far. */
static void show_change(const QuernOverview *self, QuernFact *fact, QuernFigure figure,
                        double *largest)
{
    QuernCell cell;
    quern_cell_set_figure(&cell, NULL, self->context.shown[0], figure);
    double change = (double)cell.figure.value;
    *largest = MAX(*largest, ABS(change));
    g_free(fact->figure);
    fact->figure = quern_cell_dup_label(&cell, FALSE);
    fact->share = ABS(change) / *largest;
    fact->color = quern_color_of_change(change);
}

static void add_loops(QuernOverview *self)
{
    QuernCosts *costs = self->context.costs;
    g_autoptr(GPtrArray) loops =
        quern_loops_rank(costs, self->context.shown[0], FALSE, 4 * N_LOOPS, MAX_LOOP_FUNCTIONS);
    gboolean is_compared = loops->len > 0 && ((const QuernLoop *)loops->pdata[0])->is_compared;
    begin_section(self, is_compared ? _("Loops That Changed") : _("Hot Loops"),
                  _("How often each was entered × its turns each time"));
    double largest = 1;
    for (guint i = 0; i < loops->len && get_latest_facts(self)->len < N_LOOPS; i++) {
        const QuernLoop *loop = loops->pdata[i];
        QuernFigure figure = quern_measure_apply(self->context.shown[0], loop->self);
        QuernFigure new = quern_figure_get_side(figure, QUERN_NEW);
        if (loop->is_shell || (is_compared ? figure.value == figure.old_value : new.value <= 0) ||
            has_line(get_latest_facts(self), costs, loop->at))
            continue;
        QuernFact fact = make_fact(self, loop->function, new);
        if (is_compared)
            show_change(self, &fact, figure, &largest);
        g_autofree char *function = fact.label;
        g_autofree char *words = quern_describe_loop(loop);
        g_free(fact.tooltip);
        fact.label = quern_describe_loop_place(loop);
        fact.remark = quern_describe_loop_briefly(loop);
        fact.detail = quern_name_shorten_bare(quern_costs_get_name(costs, loop->function));
        fact.tooltip = g_strjoin("\n", function, words, NULL);
        fact.file = quern_costs_get_path(costs, loop->at.file);
        fact.line = loop->at.line;
        add_fact(self, fact);
    }
}

/* While My Code is off. Pruning keeps the numbers of functions and the form of vectors. */
static void offer_own_hot_spots(QuernOverview *self)
{
    QuernCosts *costs = self->context.costs;
    if (quern_costs_is_comparison(costs) || costs->profile->partial ||
        !quern_names_are_mixed(costs->names))
        return;
    g_autoptr(QuernCosts) pruned =
        quern_costs_prune(costs->unpruned ? costs->unpruned : costs,
                          costs->pruning ? costs->pruning->prunes : NULL, TRUE);
    QuernViewContext mine = self->context;
    quern_costs_add_up(mine.costs = pruned);
    add_own_hot_spots(self, &mine);
}

/* An outlier misses this much more often than the program, and has this share of all misses. */
#define MIN_RATE_FACTOR 2
#define MIN_MISS_SHARE 0.02
enum {
    N_OUTLIERS = 2,
    N_SAMPLED_FUNCTIONS = 3,
};

static double get_rate(QuernFigure figure)
{
    return figure.divisor > 0 ? (double)figure.value / (double)figure.divisor : 0;
}

/* The outlier with the most misses below @limit, or QUERN_NONE. */
static guint32 find_outlier(const QuernCosts *costs, const QuernMeasure *rate, gint64 limit)
{
    QuernFigure overall = quern_measure_apply(rate, costs->totals);
    gint64 most = (gint64)((double)overall.value * MIN_MISS_SHARE);
    guint32 found = QUERN_NONE;
    for (guint32 function = 0; overall.value > 0 && function < costs->n_functions; function++) {
        QuernFigure own = quern_measure_apply(rate, quern_costs_get_self(costs, function));
        if (own.value > most && own.value < limit &&
            get_rate(own) >= MIN_RATE_FACTOR * get_rate(overall)) {
            most = own.value;
            found = function;
        }
    }
    return found;
}

static void add_outliers_of(QuernOverview *self, const QuernMeasure *rate, const char *event)
{
    const QuernCosts *costs = self->context.costs;
    QuernFigure overall = quern_measure_apply(rate, costs->totals);
    QuernFigure own = {.value = G_MAXINT64};
    for (guint i = 0; i < N_OUTLIERS; i++) {
        guint32 function = find_outlier(costs, rate, own.value);
        if (function == QUERN_NONE)
            return;
        own = quern_measure_apply(rate, quern_costs_get_self(costs, function));
        g_autofree char *own_rate = quern_measure_format_short(rate, own);
        g_autofree char *overall_rate = quern_measure_format_short(rate, overall);
        QuernFact fact = make_fact(self, function, (QuernFigure){0});
        g_free(fact.figure);
        fact.share = (double)own.value / (double)overall.value;
        fact.figure = quern_format_percent(fact.share);
        /* Translators: an event such as "D1 miss rate", then two percentages */
        fact.detail = g_strdup_printf(_("%s %s (overall %s)"), rate->title, own_rate, overall_rate);
        fact.event = event;
        add_fact(self, fact);
    }
}

static gboolean has_event(const QuernOverview *self, const char *name)
{
    return quern_measures_find(self->context.measures, name) != QUERN_NONE;
}

static void add_outliers(QuernOverview *self)
{
    static const char *const rates[][2] = {{"D1rate", "L1m"}, {"LLrate", "LLm"}, {"Brate", "Bm"}};
    QuernMeasures *measures = self->context.measures;
    begin_section(self, _("Cache and Branch Outliers"),
                  _("They miss unusually often; the percentage is their share of those misses"));
    for (gsize i = 0; i < G_N_ELEMENTS(rates); i++)
        if (has_event(self, rates[i][0]))
            add_outliers_of(
                self, quern_measures_get(measures, quern_measures_find(measures, rates[i][0])),
                has_event(self, rates[i][1]) ? rates[i][1] : rates[i][0]);
}

static void advise(QuernOverview *self, gboolean applies, const char *option, const char *gain)
{
    if (applies)
        add_fact(self, (QuernFact){.label = g_strdup(option),
                                   .detail = g_strdup(gain),
                                   .tooltip = g_strdup(_("Copy This Option")),
                                   .link = QUERN_LINK_OPTION,
                                   .function = QUERN_NONE});
}

static gboolean lacks_sources(const QuernCosts *costs, const GArray *ranking)
{
    for (guint i = 0; i < MIN(ranking->len, N_SAMPLED_FUNCTIONS); i++)
        if (lacks_source(costs, g_array_index(ranking, guint32, i)))
            return TRUE;
    return FALSE;
}

static void add_advice(QuernOverview *self, const GArray *ranking, gboolean has_jumps)
{
    const QuernCosts *costs = self->context.costs;
    const QuernPartHeader *header = &costs->profile->parts[0]->header;
    gboolean is_callgrind = quern_profile_is_callgrinds(costs->profile);
    gboolean is_cachegrind = quern_profile_is_cachegrinds(costs->profile);
    gboolean is_valgrind = is_callgrind || is_cachegrind;
    begin_section(self, _("To Learn More"),
                  _("Profile again with one of these; choose it to copy it"));
    advise(self, is_cachegrind, "--tool=callgrind",
           _("Records calls, for the graphs and the tree"));
    advise(self,
           lacks_sources(costs, ranking) &&
               quern_profile_guess_language(costs->profile) == QUERN_LANGUAGE_NATIVE,
           "-g", _("Compile with it to see the source lines of the costliest functions"));
    advise(self, is_callgrind && costs->n_cycles > 0 && costs->deepest_level == 1,
           "--separate-recs=2", _("Makes the cost of recursive functions exact"));
    advise(self, is_callgrind && !costs->has_callers_apart, "--separate-callers=100",
           _("Measures the paths that are estimated now, as record --stacks does"));
    advise(self, is_callgrind && !header->has_addresses, "--dump-instr=yes",
           _("Shows inlined functions, and the cost of each instruction"));
    advise(self, is_callgrind && !has_jumps, "--collect-jumps=yes",
           _("Shows loops, and how often each branch is taken"));
    advise(self, is_valgrind && !has_event(self, "D1mr"), "--cache-sim=yes",
           _("Counts cache misses"));
    advise(self, is_valgrind && !has_event(self, "Bc"), "--branch-sim=yes",
           _("Counts mispredicted branches"));
    if (header->producer->useful_option)
        advise(self, TRUE, header->producer->useful_option, _(header->producer->option_gain));
}

/* A function that is called more often is another kind of cause than one that became slower. */
static char *explain_change(const QuernViewContext *context, guint32 function, QuernFigure figure)
{
    if (quern_describe_one_sidedness(context, function))
        return g_strdup(quern_describe_status(context->costs, function));
    QuernFigure calls = quern_view_context_get_figure(context, function, QUERN_QUANTITY_CALLS);
    g_autofree char *growth = quern_describe_briefly(context, figure);
    g_autofree char *call_growth = quern_describe_briefly(context, calls);
    return calls.value == calls.old_value || calls.old_value == 0 ||
                   quern_costs_has_uncounted_calls(context->costs, function)
               ? g_steal_pointer(&growth)
               /* Translators: how a cost grew, then how the number of calls did */
               : g_strdup_printf(_("%s, calls %s"), growth, call_growth);
}

static void add_causes(QuernOverview *self, const QuernTable *table, gboolean of_growth)
{
    const QuernViewContext *context = &self->context;
    begin_section(self, of_growth ? _("What Grew") : _("What Shrank"),
                  _("By their own code, without what they call"));
    double largest = 0;
    for (guint i = 0;
         i < quern_table_get_n_rows(table) && get_latest_facts(self)->len < N_FUNCTIONS; i++) {
        guint32 function = quern_table_get_row(table, i)->function;
        QuernFigure figure = get_self_cost(context, function);
        QuernCell cell;
        quern_cell_set_figure(&cell, context, context->shown[0], figure);
        double change = (double)cell.figure.value;
        largest = MAX(largest, ABS(change));
        /* Below a thousandth of the largest, it is no cause. */
        if (change != 0 && !figure.is_noise && (change > 0) == of_growth &&
            ABS(change) >= largest / 1000)
            add_fact(self,
                     (QuernFact){.label = quern_costs_dup_short_name(context->costs, function),
                                 .detail = explain_change(context, function, figure),
                                 .figure = quern_cell_dup_label(&cell, FALSE),
                                 .tooltip = quern_describe_function(context, function),
                                 .share = ABS(change) / largest,
                                 .color = quern_color_of_change(change),
                                 .function = function});
    }
}

/* What leads the overview of a comparison: the change in the total, and its main causes. */
static void add_changes(QuernOverview *self)
{
    const QuernViewContext *context = &self->context;
    QuernFigure total = quern_measure_apply(context->shown[0], context->costs->totals);
    g_free(self->total);
    g_free(self->origin);
    self->total = quern_describe_verdict(context);
    self->origin = quern_describe_change(context->shown[0], total, TRUE);
    g_autoptr(QuernTable) table = quern_function_table_new(
        context, &(QuernFunctionQuery){.sort = {.column = "self"}, .changed_only = TRUE});
    add_causes(self, table, total.value >= total.old_value);
    add_causes(self, table, total.value < total.old_value);
}

static void describe_run(QuernOverview *self)
{
    const QuernCosts *costs = self->context.costs;
    const QuernMeasure *measure = self->context.shown[0];
    const char *command = quern_profile_get_command(costs->profile);
    QuernFigure total = quern_measure_apply(measure, costs->totals);
    g_autofree char *amount = quern_measure_format_amount(measure, total);
    g_autofree char *producers = quern_describe_producers(costs->profile);
    g_autofree char *count = quern_describe_count(costs, costs->n_present);
    self->total = g_strdup_printf(
        costs->profile->partial                                                ? _("%s so far")
        : total.value != quern_measure_apply(measure, costs->run_totals).value ? _("%s shown")
                                                                               : _("%s in all"),
        amount);
    self->command = command ? quern_text_for_tooltip(command) : NULL;
    /* Translators: "1,207 functions", then a profiler such as "callgrind-3.19.0" */
    g_autofree char *origin = g_strdup_printf(_("%s · profiler: %s"), count, producers);
    g_autofree char *peak = quern_describe_peak(costs);
    self->origin = g_strjoin(" · ", origin, peak, NULL);
}

QuernOverview *quern_overview_new(const QuernViewContext *context, QuernFinder *finder)
{
    QuernOverview *self = g_object_new(QUERN_TYPE_OVERVIEW, NULL);
    self->sections = g_array_new(FALSE, FALSE, sizeof(QuernSection));
    g_array_set_clear_func(self->sections, clear_section);
    quern_view_context_copy(&self->context, context);
    if (context->shown[0]->is_ratio)
        self->context.shown[0] = quern_measures_get(context->measures, 0);
    g_autoptr(GArray) ranking = rank_by_self_cost(&self->context);
    describe_run(self);
    if (self->context.shown[0]->old)
        add_changes(self);
    if (!quern_costs_is_mine(context->costs))
        offer_own_hot_spots(self);
    if (!quern_costs_is_mine(context->costs) || !add_own_hot_spots(self, &self->context))
        add_functions(self, ranking);
    /* The rest would take time from the load, and be out of date at once. */
    if (!context->costs->profile->partial) {
        gboolean has_jumps = quern_profile_has_line_costs(context->costs->profile) &&
                             add_lines(self, ranking, finder);
        if (has_jumps)
            add_loops(self);
        if (context->costs->has_calls)
            add_hot_path(self);
        add_groups(self);
        add_outliers(self);
        add_totals(self);
        add_advice(self, ranking, has_jumps);
    }
    end_section(self);
    return self;
}
