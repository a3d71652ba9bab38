#include "session/quern-session.h"

#include "base/quern-basics.h"
#include "base/quern-worker.h"
#include "profile/quern-part-choice.h"
#include "session/quern-history.h"
#include "settings/quern-settings.h"

/* What belongs to one profile. */
typedef struct {
    QuernProfile *profile;
    GArray *chosen_parts; /* gboolean; parts past its end are chosen */
    QuernHistory *history;
    gboolean user_has_selected;
    QuernMarkedLine marked_line;
    QuernProfile *baseline;
    gboolean is_swapped;
} Visit;

struct _QuernSession {
    GObject parent_instance;
    GSettings *settings;
    QuernWorker *worker;
    Visit visit;
    Visit set_aside; /* during a trial */
    QuernViewContext context;
    QuernComparison *comparison;
    guint32 selected;
    guint32 vanished; /* the selected row of the old side, if the new one lacks it */
    const QuernSearchPaths *first_search_paths;
    QuernFinder *finder; /* made when it is first needed */
    QuernNameMatcher *filter;
    GStrv events;
    gboolean split;
    gboolean relative;
};

G_DEFINE_FINAL_TYPE(QuernSession, quern_session, G_TYPE_OBJECT)

enum {
    PROP_SPLIT = 1,
    PROP_RELATIVE,
};

static Visit new_visit(void)
{
    return (Visit){.chosen_parts = g_array_new(FALSE, FALSE, sizeof(gboolean)),
                   .history = quern_history_new()};
}

static void clear_visit(Visit *visit)
{
    g_clear_object(&visit->profile);
    g_clear_object(&visit->baseline);
    g_clear_pointer(&visit->chosen_parts, g_array_unref);
    g_clear_pointer(&visit->history, quern_history_free);
}

static void announce(QuernSession *self)
{
    if (self->context.costs) {
        self->context.n_shown = 1;
        self->context.shown[0] = self->comparison ? self->comparison->events->measures[QUERN_NEW]
                                                  : quern_measures_get(self->context.measures, 0);
        quern_view_context_show(&self->context, (const char *const *)self->events);
        self->context.relative_to = self->relative ? self->selected : QUERN_NONE;
        if (self->comparison)
            quern_view_context_compare(&self->context, self->comparison);
    }
    g_signal_emit_by_name(self, "changed");
}

static QuernRowPair find_key(QuernSession *self, const QuernFunctionRef *key)
{
    if (self->comparison)
        return quern_comparison_find_key(self->comparison, key);
    return (QuernRowPair){{QUERN_NONE, self->context.costs
                                           ? quern_function_ref_find(key, self->context.costs)
                                           : QUERN_NONE}};
}

static void set_selection(QuernSession *self, QuernRowPair pair)
{
    self->selected = pair.rows[QUERN_NEW];
    self->vanished = self->selected == QUERN_NONE ? pair.rows[QUERN_OLD] : QUERN_NONE;
}

/* Until the user picks a function, each snapshot may know a better one to start from. */
static void restore_selection(QuernSession *self)
{
    const QuernCosts *costs = self->context.costs;
    if (self->visit.user_has_selected) {
        set_selection(self, find_key(self, quern_history_peek(self->visit.history, 0)));
        return;
    }
    self->vanished = QUERN_NONE;
    self->selected = quern_lookup_entry_point(costs);
    quern_history_free(self->visit.history);
    self->visit.history = quern_history_new();
    if (self->selected == QUERN_NONE)
        return;
    quern_history_push(self->visit.history, quern_function_ref_new(costs, self->selected));
    self->visit.user_has_selected = !costs->profile->partial;
}

guint32 quern_session_get_selected(QuernSession *self)
{
    return self->selected;
}

guint32 quern_session_get_subject(QuernSession *self, QuernViewContext *context)
{
    gboolean has_vanished = self->vanished != QUERN_NONE && self->context.comparison;
    *context =
        has_vanished ? quern_view_context_borrow_side(&self->context, QUERN_OLD) : self->context;
    return has_vanished ? self->vanished : self->selected;
}

guint quern_session_find_in_table(QuernSession *self, QuernTable *table, guint position)
{
    QuernViewContext context;
    guint32 function = quern_session_get_subject(self, &context);
    if (quern_table_get_context(table)->costs != self->context.costs) {
        context.costs = quern_table_get_context(table)->costs;
        function = quern_session_find_selected(self, context.costs);
    }
    const QuernTableRow *row =
        position < quern_table_get_n_rows(table) ? quern_table_get_row(table, position) : NULL;
    if (row && function != QUERN_NONE && row->function == function &&
        quern_table_get_graph(table, row) == context.costs)
        return position;
    return quern_table_find_function(table, context.costs, function);
}

guint32 quern_session_find_selected(QuernSession *self, const QuernCosts *costs)
{
    const QuernFunctionRef *key = quern_history_peek(self->visit.history, 0);
    return costs == self->context.costs ? self->selected
           : key                        ? quern_function_ref_find(key, costs)
                                        : QUERN_NONE;
}

static void arrive(QuernSession *self)
{
    self->visit.user_has_selected = TRUE;
    self->visit.marked_line = (QuernMarkedLine){0};
    announce(self);
    g_signal_emit_by_name(self, "navigated");
}

/* Takes @key. */
static void go_to(QuernSession *self, QuernFunctionRef *key, QuernRowPair pair)
{
    guint32 selected = self->selected;
    guint32 vanished = self->vanished;
    set_selection(self, pair);
    if (selected != self->selected || vanished != self->vanished ||
        !quern_history_peek(self->visit.history, 0))
        quern_history_push(self->visit.history, key);
    else
        quern_function_ref_free(key);
    arrive(self);
}

gboolean quern_session_select_ref(QuernSession *self, const QuernFunctionRef *key)
{
    QuernRowPair pair = find_key(self, key);
    gboolean is_found = pair.rows[quern_row_pair_get_side(pair)] != QUERN_NONE;
    if (is_found)
        go_to(self, quern_function_ref_copy(key), pair);
    return is_found;
}

void quern_session_select(QuernSession *self, const QuernCosts *costs, guint32 row)
{
    g_autoptr(QuernFunctionRef) key = quern_function_ref_new(costs, row);
    if (costs == self->context.costs)
        go_to(self, g_steal_pointer(&key), (QuernRowPair){{QUERN_NONE, row}});
    else
        quern_session_select_ref(self, key);
}

gboolean quern_session_can_go(QuernSession *self, int direction)
{
    return self->context.costs && quern_history_peek(self->visit.history, direction);
}

void quern_session_go(QuernSession *self, int direction)
{
    if (!quern_session_can_go(self, direction))
        return;
    quern_history_move(self->visit.history, direction);
    set_selection(self, find_key(self, quern_history_peek(self->visit.history, 0)));
    arrive(self);
}

QuernMarkedLine quern_session_get_marked_line(QuernSession *self)
{
    return self->visit.marked_line;
}

void quern_session_mark_line(QuernSession *self, QuernMarkedLine line)
{
    self->visit.marked_line = line;
    g_signal_emit_by_name(self, "marked");
}

static QuernMeasures *make_measures(QuernSession *self, QuernProfile *profile)
{
    g_autoptr(GVariant) formulas = quern_settings_dup_formulas(self->settings);
    return quern_measures_new(profile, formulas);
}

static void request_costs(QuernSession *self);

static void take_costs(gpointer result, gpointer owner)
{
    QuernSession *self = owner;
    QuernComparison *comparison = QUERN_IS_COMPARISON(result) ? result : NULL;
    if (comparison && comparison->refusal) {
        quern_session_set_baseline(self, NULL);
        g_signal_emit_by_name(self, "refused", comparison->refusal);
        return;
    }
    QuernCosts *costs = comparison ? comparison->sides[QUERN_NEW].costs : result;
    g_autoptr(QuernMeasures) measures = comparison
                                            ? g_object_ref(comparison->sides[QUERN_NEW].measures)
                                            : make_measures(self, costs->profile);
    if (comparison && !self->comparison)
        g_signal_emit_by_name(self, "replaced");
    g_set_object(&self->comparison, comparison);
    quern_view_context_clear(&self->context);
    quern_view_context_init(&self->context, costs, measures);
    if (self->finder && quern_finder_get_profile(self->finder) != costs->profile)
        g_clear_object(&self->finder);
    restore_selection(self);
    announce(self);
}

static void take_formulas(QuernSession *self)
{
    if (self->visit.baseline)
        request_costs(self);
    if (!self->context.costs || self->comparison)
        return;
    g_object_unref(self->context.measures);
    self->context.measures = make_measures(self, self->context.costs->profile);
    announce(self);
}

static void take_search_paths(QuernSession *self, const char *key)
{
    if (g_str_has_prefix(key, "source-") || g_str_equal(key, "sysroot")) {
        g_clear_object(&self->finder);
        g_signal_emit_by_name(self, "search-paths-changed");
    }
}

typedef struct {
    QuernProfile *profile;
    QuernProfile *old;    /* to compare it with, or NULL */
    GArray *chosen_parts; /* gboolean; parts past its end are chosen */
    gboolean split;
    GVariant *formulas; /* may be NULL */
} QuernCostsQuery;

static QuernCosts *make_side(const QuernCostsQuery *query, QuernProfile *profile)
{
    const GArray *choice = query->chosen_parts;
    g_autofree gboolean *chosen = g_new(gboolean, profile->n_parts);
    for (guint part = 0; part < profile->n_parts; part++)
        chosen[part] = profile->n_parts != query->profile->n_parts || part >= choice->len ||
                       g_array_index(choice, gboolean, part);
    return quern_costs_new(profile, chosen, query->split);
}

static gpointer make_costs(gpointer data)
{
    const QuernCostsQuery *query = data;
    g_autoptr(QuernCosts) costs = make_side(query, query->profile);
    if (!query->old)
        return g_steal_pointer(&costs);
    g_autoptr(QuernCosts) old = make_side(query, query->old);
    g_autoptr(QuernMeasures) old_measures = quern_measures_new(query->old, query->formulas);
    g_autoptr(QuernMeasures) measures = quern_measures_new(query->profile, query->formulas);
    return quern_comparison_new(&(QuernViewContext){.costs = old, .measures = old_measures},
                                &(QuernViewContext){.costs = costs, .measures = measures});
}

static void free_graph_query(gpointer data)
{
    QuernCostsQuery *query = data;
    g_object_unref(query->profile);
    g_clear_object(&query->old);
    g_array_unref(query->chosen_parts);
    g_clear_pointer(&query->formulas, g_variant_unref);
    g_free(query);
}

static void quern_request_costs(QuernWorker *worker, const QuernCostsQuery *query)
{
    QuernCostsQuery copy = {g_object_ref(query->profile),
                            query->old ? g_object_ref(query->old) : NULL,
                            g_array_copy(query->chosen_parts), query->split,
                            query->formulas ? g_variant_ref(query->formulas) : NULL};
    quern_worker_run(worker, make_costs, g_memdup2(&copy, sizeof copy), free_graph_query);
}

static void drop_figures(QuernSession *self)
{
    quern_worker_cancel(self->worker);
    quern_view_context_clear(&self->context);
    g_clear_object(&self->comparison);
    self->selected = self->vanished = QUERN_NONE;
}

static void request_costs(QuernSession *self)
{
    const Visit *visit = &self->visit;
    if (!visit->profile) {
        drop_figures(self);
        announce(self);
        return;
    }
    g_autoptr(GVariant) formulas =
        visit->baseline ? quern_settings_dup_formulas(self->settings) : NULL;
    quern_request_costs(self->worker,
                        &(QuernCostsQuery){quern_session_get_shown_profile(self),
                                           visit->is_swapped ? visit->profile : visit->baseline,
                                           visit->chosen_parts, self->split, formulas});
}

static void quern_session_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    QuernSession *self = QUERN_SESSION(object);
    g_value_set_boolean(value, id == PROP_SPLIT ? self->split : self->relative);
}

static void quern_session_set_property(GObject *object, guint id, const GValue *value,
                                       GParamSpec *spec)
{
    QuernSession *self = QUERN_SESSION(object);
    if (id == PROP_SPLIT) {
        self->split = g_value_get_boolean(value);
        request_costs(self);
    } else {
        self->relative = g_value_get_boolean(value);
        announce(self);
    }
}

static void quern_session_finalize(GObject *object)
{
    QuernSession *self = QUERN_SESSION(object);
    quern_worker_free(self->worker);
    clear_visit(&self->visit);
    clear_visit(&self->set_aside);
    quern_view_context_clear(&self->context);
    g_clear_object(&self->comparison);
    g_strfreev(self->events);
    g_clear_pointer(&self->filter, quern_name_matcher_unref);
    g_clear_object(&self->finder);
    g_clear_object(&self->settings);
    G_OBJECT_CLASS(quern_session_parent_class)->finalize(object);
}

static void quern_session_class_init(QuernSessionClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->get_property = quern_session_get_property;
    object_class->set_property = quern_session_set_property;
    object_class->finalize = quern_session_finalize;
    g_object_class_install_property(
        object_class, PROP_SPLIT,
        g_param_spec_boolean("split", NULL, NULL, FALSE, G_PARAM_READWRITE));
    g_object_class_install_property(
        object_class, PROP_RELATIVE,
        g_param_spec_boolean("relative", NULL, NULL, FALSE, G_PARAM_READWRITE));
    static const char *const signals[] = {"changed",
                                          "navigated",
                                          "replaced",
                                          "searched",
                                          "marked",
                                          "search-paths-changed",
                                          "settings-problem-changed"};
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
        g_signal_new(signals[i], QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                     G_TYPE_NONE, 0);
    g_signal_new("refused", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 1, G_TYPE_STRING);
}

static void quern_session_init(QuernSession *self)
{
    self->worker = quern_worker_new(take_costs, self);
    self->visit = new_visit();
    self->selected = self->vanished = QUERN_NONE;
    self->events = g_new0(char *, 1);
}

static void pass_on_problem(QuernSession *self)
{
    g_signal_emit_by_name(self, "settings-problem-changed");
}

static void set_settings(QuernSession *self, GSettings *settings)
{
    if (g_set_object(&self->settings, settings)) {
        quern_settings_watch_problem(settings, G_CALLBACK(pass_on_problem), self);
        g_signal_connect_object(settings, "changed::formulas", G_CALLBACK(take_formulas), self,
                                G_CONNECT_SWAPPED);
        g_signal_connect_object(settings, "changed", G_CALLBACK(take_search_paths), self,
                                G_CONNECT_SWAPPED);
    }
}

QuernSession *quern_session_new(GSettings *settings)
{
    QuernSession *self = g_object_new(QUERN_TYPE_SESSION, NULL);
    set_settings(self, settings);
    return self;
}

void quern_session_close(QuernSession *self)
{
    drop_figures(self);
    g_clear_object(&self->visit.profile);
    g_clear_object(&self->visit.baseline);
    clear_visit(&self->set_aside);
    g_clear_object(&self->finder);
}

const QuernViewContext *quern_session_get_context(QuernSession *self)
{
    return self->context.costs ? &self->context : NULL;
}

QuernProfile *quern_session_get_profile(QuernSession *self)
{
    return self->visit.profile;
}

QuernProfile *quern_session_get_shown_profile(QuernSession *self)
{
    return self->visit.is_swapped ? self->visit.baseline : self->visit.profile;
}

/* A choice among the parts of one side may mean nothing on the other. */
static void set_swapped(QuernSession *self, gboolean is_swapped)
{
    Visit *visit = &self->visit;
    if (is_swapped != visit->is_swapped && visit->baseline &&
        visit->baseline->n_parts != visit->profile->n_parts)
        g_array_set_size(visit->chosen_parts, 0);
    visit->is_swapped = is_swapped;
}

void quern_session_set_baseline(QuernSession *self, QuernProfile *baseline)
{
    /* The selection is kept by a key, which only one of the sides may know. */
    guint32 row = !self->comparison || self->selected == QUERN_NONE
                      ? QUERN_NONE
                      : quern_comparison_get_pair(self->comparison, QUERN_NEW, self->selected)
                            .rows[!self->visit.is_swapped];
    if (row != QUERN_NONE)
        quern_history_replace(
            self->visit.history,
            quern_function_ref_new(self->comparison->sides[!self->visit.is_swapped].costs, row));
    set_swapped(self, FALSE);
    g_set_object(&self->visit.baseline, baseline);
    request_costs(self);
}

QuernProfile *quern_session_get_baseline(QuernSession *self)
{
    return self->visit.baseline;
}

void quern_session_swap_sides(QuernSession *self)
{
    set_swapped(self, self->visit.baseline && !self->visit.is_swapped);
    request_costs(self);
}

const QuernComparison *quern_session_get_comparison(QuernSession *self)
{
    return self->comparison;
}

void quern_session_begin_trial(QuernSession *self, QuernProfile *profile, gboolean is_extension)
{
    Visit old = self->set_aside = self->visit;
    self->visit = is_extension ? (Visit){NULL,
                                         g_array_copy(old.chosen_parts),
                                         quern_history_copy(old.history),
                                         old.user_has_selected,
                                         old.marked_line,
                                         old.baseline ? g_object_ref(old.baseline) : NULL,
                                         old.is_swapped}
                               : new_visit();
    if (!is_extension)
        g_signal_emit_by_name(self, "replaced");
    quern_session_update_profile(self, profile);
}

void quern_session_update_profile(QuernSession *self, QuernProfile *profile)
{
    g_set_object(&self->visit.profile, profile);
    request_costs(self);
}

void quern_session_end_trial(QuernSession *self, gboolean keep)
{
    clear_visit(keep ? &self->set_aside : &self->visit);
    if (keep)
        return;
    self->visit = self->set_aside;
    self->set_aside = (Visit){0};
    request_costs(self);
}

GSettings *quern_session_ensure_settings(QuernSession *self)
{
    g_autoptr(GSettings) settings = self->settings ? NULL : quern_settings_new();
    if (settings)
        set_settings(self, settings);
    return self->settings;
}

GSettings *quern_session_get_settings(QuernSession *self)
{
    return self->settings;
}

void quern_session_set_first_search_paths(QuernSession *self, const QuernSearchPaths *places)
{
    self->first_search_paths = places;
}

QuernFinder *quern_session_get_finder(QuernSession *self)
{
    if (!self->finder)
        self->finder = quern_settings_make_finder(self->settings, self->first_search_paths,
                                                  self->context.costs->profile);
    return self->finder;
}

void quern_session_set_events(QuernSession *self, const char *const *names)
{
    GStrv copy = g_strdupv((char **)names);
    g_strfreev(self->events);
    self->events = copy;
    announce(self);
}

/* @first, then the further columns without @dropped, then @added. Any may be NULL. */
static void rearrange_events(QuernSession *self, const char *first, const char *dropped,
                             const char *added)
{
    const char *names[QUERN_MAX_SHOWN + 2] = {first ? first : self->context.shown[0]->name};
    guint n_names = 1;
    for (guint i = 1; i < self->context.n_shown; i++)
        if (g_strcmp0(self->context.shown[i]->name, dropped) != 0)
            names[n_names++] = self->context.shown[i]->name;
    names[n_names] = added;
    quern_session_set_events(self, names);
}

void quern_session_choose_event(QuernSession *self, const char *name)
{
    if (self->context.costs)
        rearrange_events(self, name, NULL, NULL);
}

void quern_session_show_event_column(QuernSession *self, const char *name, gboolean shown)
{
    if (self->context.costs)
        rearrange_events(self, NULL, name, shown ? name : NULL);
}

gboolean quern_session_is_part_chosen(QuernSession *self, guint part)
{
    return part >= self->visit.chosen_parts->len ||
           g_array_index(self->visit.chosen_parts, gboolean, part);
}

void quern_session_choose_parts(QuernSession *self, const gboolean *chosen, guint n_parts)
{
    g_array_set_size(self->visit.chosen_parts, 0);
    g_array_append_vals(self->visit.chosen_parts, chosen, n_parts);
    request_costs(self);
}

gboolean quern_session_pick_part(QuernSession *self, guint part, QuernPartPick pick)
{
    const QuernProfile *profile = self->context.costs->profile;
    g_autofree gboolean *chosen = g_new(gboolean, profile->n_parts);
    gboolean has_any = FALSE;
    for (guint i = 0; part < profile->n_parts && i < profile->n_parts; i++) {
        chosen[i] = pick == QUERN_PICK_ALONE ? i == part
                    : pick == QUERN_PICK_THREAD
                        ? quern_part_get_thread(profile, i) == quern_part_get_thread(profile, part)
                        : quern_session_is_part_chosen(self, i) != (i == part);
        has_any |= chosen[i];
    }
    if (has_any)
        quern_session_choose_parts(self, chosen, profile->n_parts);
    return has_any;
}

QuernNameMatcher *quern_session_get_matcher(QuernSession *self)
{
    return self->filter;
}

void quern_session_take_matcher(QuernSession *self, QuernNameMatcher *filter)
{
    g_clear_pointer(&self->filter, quern_name_matcher_unref);
    self->filter = filter;
    g_signal_emit_by_name(self, "searched");
}
