#include "session/quern-requests.h"
#include "session/quern-session-private.h"
#include "settings/quern-settings.h"

G_DEFINE_FINAL_TYPE(QuernSession, quern_session, G_TYPE_OBJECT)

enum {
    PROP_SPLIT = 1,
    PROP_RELATIVE,
};

static guint changed_signal;
static guint replaced_signal;

static QuernVisit new_visit(void)
{
    return (QuernVisit){.chosen_parts = g_array_new(FALSE, FALSE, sizeof(gboolean)),
                        .history = quern_history_new()};
}

static void clear_visit(QuernVisit *visit)
{
    g_clear_object(&visit->profile);
    g_clear_object(&visit->baseline);
    g_clear_pointer(&visit->chosen_parts, g_array_unref);
    g_clear_pointer(&visit->history, quern_history_free);
}

void quern_session_announce(QuernSession *self)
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
    g_signal_emit(self, changed_signal, 0);
}

static QuernMeasures *make_measures(QuernSession *self, QuernProfile *profile)
{
    g_autoptr(GVariant) formulas = quern_settings_dup_formulas(self->settings);
    return quern_measures_new(profile, formulas);
}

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
        g_signal_emit(self, replaced_signal, 0);
    g_set_object(&self->comparison, comparison);
    quern_view_context_clear(&self->context);
    quern_view_context_init(&self->context, costs, measures);
    if (self->finder && quern_finder_get_profile(self->finder) != costs->profile)
        g_clear_object(&self->finder);
    quern_session_restore_selection(self);
    quern_session_announce(self);
}

static void take_formulas(QuernSession *self)
{
    if (self->visit.baseline)
        quern_session_request_costs(self);
    if (!self->context.costs || self->comparison)
        return;
    g_object_unref(self->context.measures);
    self->context.measures = make_measures(self, self->context.costs->profile);
    quern_session_announce(self);
}

static void take_places(QuernSession *self, const char *key)
{
    if (g_str_has_prefix(key, "source-") || g_str_equal(key, "sysroot")) {
        g_clear_object(&self->finder);
        quern_session_announce(self);
    }
}

static void drop_figures(QuernSession *self)
{
    quern_worker_cancel(self->worker);
    quern_view_context_clear(&self->context);
    g_clear_object(&self->comparison);
    self->selected = self->vanished = QUERN_NONE;
}

void quern_session_request_costs(QuernSession *self)
{
    const QuernVisit *visit = &self->visit;
    if (!visit->profile) {
        drop_figures(self);
        quern_session_announce(self);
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
        quern_session_request_costs(self);
    } else {
        self->relative = g_value_get_boolean(value);
        quern_session_announce(self);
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
    changed_signal = g_signal_new("changed", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    replaced_signal = g_signal_new("replaced", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
    g_signal_new("refused", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 1, G_TYPE_STRING);
    g_signal_new("settings-problem-changed", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                 NULL, G_TYPE_NONE, 0);
    g_signal_new("searched", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_signal_new("navigated", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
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
    QuernVisit *visit = &self->visit;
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
    quern_session_request_costs(self);
}

QuernProfile *quern_session_get_baseline(QuernSession *self)
{
    return self->visit.baseline;
}

void quern_session_swap_sides(QuernSession *self)
{
    set_swapped(self, self->visit.baseline && !self->visit.is_swapped);
    quern_session_request_costs(self);
}

const QuernComparison *quern_session_get_comparison(QuernSession *self)
{
    return self->comparison;
}

void quern_session_begin_trial(QuernSession *self, QuernProfile *profile, gboolean is_extension)
{
    QuernVisit old = self->set_aside = self->visit;
    self->visit = is_extension ? (QuernVisit){NULL,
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
    quern_session_request_costs(self);
}

void quern_session_end_trial(QuernSession *self, gboolean keep)
{
    clear_visit(keep ? &self->set_aside : &self->visit);
    if (keep)
        return;
    self->visit = self->set_aside;
    self->set_aside = (QuernVisit){0};
    quern_session_request_costs(self);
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

void quern_session_set_first_places(QuernSession *self, const QuernSearchPaths *places)
{
    self->first_places = places;
}

QuernFinder *quern_session_get_finder(QuernSession *self)
{
    if (!self->finder)
        self->finder = quern_settings_make_finder(self->settings, self->first_places,
                                                  self->context.costs->profile);
    return self->finder;
}
