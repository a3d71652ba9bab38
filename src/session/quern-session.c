#include "session/quern-session.h"

#include "analysis/quern-part-choice.h"
#include "session/quern-history.h"
#include "session/quern-requests.h"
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
    QuernScope scope;
    QuernComparison *comparison;
    guint32 selected;
    guint32 vanished; /* the selected row of the old side, if the new one lacks it */
    const QuernPlaces *first_places;
    QuernFinder *finder; /* made when it is first needed */
    QuernFilter *filter;
    GStrv events;
    gboolean split;
    gboolean relative;
};

G_DEFINE_FINAL_TYPE(QuernSession, quern_session, G_TYPE_OBJECT)

enum {
    PROP_SPLIT = 1,
    PROP_RELATIVE,
};

static guint changed_signal;
static guint navigated_signal;
static guint replaced_signal;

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
    if (self->scope.graph) {
        self->scope.n_shown = 1;
        self->scope.shown[0] = self->comparison ? self->comparison->events->measures[QUERN_NEW]
                                                : quern_measures_get(self->scope.measures, 0);
        quern_scope_show(&self->scope, (const char *const *)self->events);
        self->scope.relative_to = self->relative ? self->selected : QUERN_NONE;
        if (self->comparison)
            quern_scope_compare(&self->scope, self->comparison);
    }
    g_signal_emit(self, changed_signal, 0);
}

static QuernRowPair find_key(QuernSession *self, const QuernKey *key)
{
    if (self->comparison)
        return quern_comparison_find_key(self->comparison, key);
    return (QuernRowPair){
        {QUERN_NONE, self->scope.graph ? quern_key_find(key, self->scope.graph) : QUERN_NONE}};
}

static void set_selection(QuernSession *self, QuernRowPair pair)
{
    self->selected = pair.rows[QUERN_NEW];
    self->vanished = self->selected == QUERN_NONE ? pair.rows[QUERN_OLD] : QUERN_NONE;
}

/* Until the user picks a function, each snapshot may know a better one to start from. */
static void restore_selection(QuernSession *self)
{
    const QuernGraph *graph = self->scope.graph;
    if (self->visit.user_has_selected) {
        set_selection(self, find_key(self, quern_history_peek(self->visit.history, 0)));
        return;
    }
    self->vanished = QUERN_NONE;
    self->selected = quern_lookup_entry_point(graph);
    quern_history_free(self->visit.history);
    self->visit.history = quern_history_new();
    if (self->selected == QUERN_NONE)
        return;
    quern_history_push(self->visit.history, quern_key_new(graph, self->selected));
    self->visit.user_has_selected = !graph->profile->partial;
}

static QuernMeasures *make_measures(QuernSession *self, QuernProfile *profile)
{
    g_autoptr(GVariant) formulas = quern_settings_dup_formulas(self->settings);
    return quern_measures_new(profile, formulas);
}

static void request_graph(QuernSession *self);

static void take_graph(gpointer result, gpointer owner)
{
    QuernSession *self = owner;
    QuernComparison *comparison = QUERN_IS_COMPARISON(result) ? result : NULL;
    if (comparison && comparison->refusal) {
        quern_session_set_baseline(self, NULL);
        g_signal_emit_by_name(self, "refused", comparison->refusal);
        return;
    }
    QuernGraph *graph = comparison ? comparison->sides[QUERN_NEW].graph : result;
    g_autoptr(QuernMeasures) measures = comparison
                                            ? g_object_ref(comparison->sides[QUERN_NEW].measures)
                                            : make_measures(self, graph->profile);
    if (comparison && !self->comparison)
        g_signal_emit(self, replaced_signal, 0);
    g_set_object(&self->comparison, comparison);
    quern_scope_clear(&self->scope);
    quern_scope_init(&self->scope, graph, measures);
    if (self->finder && quern_finder_get_profile(self->finder) != graph->profile)
        g_clear_object(&self->finder);
    restore_selection(self);
    announce(self);
}

static void take_formulas(QuernSession *self)
{
    if (self->visit.baseline)
        request_graph(self);
    if (!self->scope.graph || self->comparison)
        return;
    g_object_unref(self->scope.measures);
    self->scope.measures = make_measures(self, self->scope.graph->profile);
    announce(self);
}

static void take_places(QuernSession *self, const char *key)
{
    if (g_str_has_prefix(key, "source-") || g_str_equal(key, "sysroot")) {
        g_clear_object(&self->finder);
        announce(self);
    }
}

static void drop_figures(QuernSession *self)
{
    quern_worker_cancel(self->worker);
    quern_scope_clear(&self->scope);
    g_clear_object(&self->comparison);
    self->selected = self->vanished = QUERN_NONE;
}

static void request_graph(QuernSession *self)
{
    const Visit *visit = &self->visit;
    if (!visit->profile) {
        drop_figures(self);
        announce(self);
        return;
    }
    g_autoptr(GVariant) formulas =
        visit->baseline ? quern_settings_dup_formulas(self->settings) : NULL;
    quern_request_graph(self->worker,
                        &(QuernGraphQuery){quern_session_get_shown_profile(self),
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
        request_graph(self);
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
    quern_scope_clear(&self->scope);
    g_clear_object(&self->comparison);
    g_strfreev(self->events);
    g_clear_pointer(&self->filter, quern_filter_unref);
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
    changed_signal = g_signal_new("changed", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    replaced_signal = g_signal_new("replaced", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
    g_signal_new("refused", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 1, G_TYPE_STRING);
    g_signal_new("searched", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    navigated_signal = g_signal_new("navigated", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 0);
}

static void quern_session_init(QuernSession *self)
{
    self->worker = quern_worker_new(take_graph, self);
    self->visit = new_visit();
    self->selected = self->vanished = QUERN_NONE;
    self->events = g_new0(char *, 1);
}

static void set_settings(QuernSession *self, GSettings *settings)
{
    if (g_set_object(&self->settings, settings)) {
        g_signal_connect_object(settings, "changed::formulas", G_CALLBACK(take_formulas), self,
                                G_CONNECT_SWAPPED);
        g_signal_connect_object(settings, "changed", G_CALLBACK(take_places), self,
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

const QuernScope *quern_session_get_scope(QuernSession *self)
{
    return self->scope.graph ? &self->scope : NULL;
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
            quern_key_new(self->comparison->sides[!self->visit.is_swapped].graph, row));
    set_swapped(self, FALSE);
    g_set_object(&self->visit.baseline, baseline);
    request_graph(self);
}

QuernProfile *quern_session_get_baseline(QuernSession *self)
{
    return self->visit.baseline;
}

void quern_session_swap_sides(QuernSession *self)
{
    set_swapped(self, self->visit.baseline && !self->visit.is_swapped);
    request_graph(self);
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
        g_signal_emit(self, replaced_signal, 0);
    quern_session_update_profile(self, profile);
}

void quern_session_update_profile(QuernSession *self, QuernProfile *profile)
{
    g_set_object(&self->visit.profile, profile);
    request_graph(self);
}

void quern_session_end_trial(QuernSession *self, gboolean keep)
{
    clear_visit(keep ? &self->set_aside : &self->visit);
    if (keep)
        return;
    self->visit = self->set_aside;
    self->set_aside = (Visit){0};
    request_graph(self);
}

guint32 quern_session_get_selected(QuernSession *self)
{
    return self->selected;
}

guint32 quern_session_get_subject(QuernSession *self, QuernScope *scope)
{
    gboolean has_vanished = self->vanished != QUERN_NONE && self->scope.comparison;
    *scope = has_vanished ? quern_scope_borrow_side(&self->scope, QUERN_OLD) : self->scope;
    return has_vanished ? self->vanished : self->selected;
}

guint quern_session_find_in_table(QuernSession *self, QuernTable *table, guint position)
{
    QuernScope scope;
    guint32 function = quern_session_get_subject(self, &scope);
    if (quern_table_get_scope(table)->graph != self->scope.graph) {
        scope.graph = quern_table_get_scope(table)->graph;
        function = quern_session_find_selected(self, scope.graph);
    }
    const QuernTableRow *row =
        position < quern_table_get_n_rows(table) ? quern_table_get_row(table, position) : NULL;
    if (row && function != QUERN_NONE && row->function == function &&
        quern_table_get_graph(table, row) == scope.graph)
        return position;
    return quern_table_find_function(table, scope.graph, function);
}

guint32 quern_session_find_selected(QuernSession *self, const QuernGraph *graph)
{
    const QuernKey *key = quern_history_peek(self->visit.history, 0);
    return graph == self->scope.graph ? self->selected
           : key                      ? quern_key_find(key, graph)
                                      : QUERN_NONE;
}

static void arrive(QuernSession *self)
{
    self->visit.user_has_selected = TRUE;
    self->visit.marked_line = (QuernMarkedLine){0};
    announce(self);
    g_signal_emit(self, navigated_signal, 0);
}

/* Takes @key. */
static void go_to(QuernSession *self, QuernKey *key, QuernRowPair pair)
{
    guint32 selected = self->selected;
    guint32 vanished = self->vanished;
    set_selection(self, pair);
    if (selected != self->selected || vanished != self->vanished ||
        !quern_history_peek(self->visit.history, 0))
        quern_history_push(self->visit.history, key);
    else
        quern_key_free(key);
    arrive(self);
}

gboolean quern_session_select_key(QuernSession *self, const QuernKey *key)
{
    QuernRowPair pair = find_key(self, key);
    gboolean is_found = pair.rows[quern_row_pair_get_side(pair)] != QUERN_NONE;
    if (is_found)
        go_to(self, quern_key_copy(key), pair);
    return is_found;
}

void quern_session_select(QuernSession *self, const QuernGraph *graph, guint32 row)
{
    g_autoptr(QuernKey) key = quern_key_new(graph, row);
    if (graph == self->scope.graph)
        go_to(self, g_steal_pointer(&key), (QuernRowPair){{QUERN_NONE, row}});
    else
        quern_session_select_key(self, key);
}

gboolean quern_session_can_go(QuernSession *self, int direction)
{
    return self->scope.graph && quern_history_peek(self->visit.history, direction);
}

void quern_session_go(QuernSession *self, int direction)
{
    if (!quern_session_can_go(self, direction))
        return;
    quern_history_move(self->visit.history, direction);
    set_selection(self, find_key(self, quern_history_peek(self->visit.history, 0)));
    arrive(self);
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
    const char *names[QUERN_MAX_SHOWN + 2] = {first ? first : self->scope.shown[0]->name};
    guint n_names = 1;
    for (guint i = 1; i < self->scope.n_shown; i++)
        if (g_strcmp0(self->scope.shown[i]->name, dropped) != 0)
            names[n_names++] = self->scope.shown[i]->name;
    names[n_names] = added;
    quern_session_set_events(self, names);
}

void quern_session_choose_event(QuernSession *self, const char *name)
{
    if (self->scope.graph)
        rearrange_events(self, name, NULL, NULL);
}

void quern_session_show_event_column(QuernSession *self, const char *name, gboolean shown)
{
    if (self->scope.graph)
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
    request_graph(self);
}

gboolean quern_session_pick_part(QuernSession *self, guint part, QuernPartPick pick)
{
    const QuernProfile *profile = self->scope.graph->profile;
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

void quern_session_set_first_places(QuernSession *self, const QuernPlaces *places)
{
    self->first_places = places;
}

QuernFinder *quern_session_get_finder(QuernSession *self)
{
    if (!self->finder)
        self->finder = quern_settings_make_finder(self->settings, self->first_places,
                                                  self->scope.graph->profile);
    return self->finder;
}

QuernMarkedLine quern_session_get_marked_line(QuernSession *self)
{
    return self->visit.marked_line;
}

void quern_session_mark_line(QuernSession *self, QuernMarkedLine line)
{
    self->visit.marked_line = line;
}

QuernFilter *quern_session_get_filter(QuernSession *self)
{
    return self->filter;
}

void quern_session_take_filter(QuernSession *self, QuernFilter *filter)
{
    g_clear_pointer(&self->filter, quern_filter_unref);
    self->filter = filter;
    g_signal_emit_by_name(self, "searched");
}
