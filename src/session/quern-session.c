#include "session/quern-session.h"

#include "base/quern-worker.h"
#include "model/quern-groups.h"
#include "model/quern-transforms.h"
#include "present/quern-events.h"
#include "present/quern-inline-words.h"
#include "profile/quern-part-choice.h"
#include "session/quern-history.h"
#include "session/quern-inliner.h"
#include "settings/quern-settings.h"

/* What belongs to one profile. */
typedef struct {
    QuernProfile *profile;
    GArray *steps; /* the transforms, but for naming and comparing; replaced, never changed */
    QuernHistory history;
    gboolean keeps_selection;
    gboolean user_has_navigated;
    gboolean must_select; /* another function, if pruning takes the selected one away */
    QuernMarkedLine marked_line;
    QuernStop resumed; /* until its function is found, or the user goes elsewhere */
    QuernProfile *baseline;
    gboolean is_swapped;
} Visit;

struct _QuernSession {
    GObject parent_instance;
    GSettings *settings;
    QuernWorker *worker;
    QuernInliner *inliner;
    gboolean inlines; /* where it can */
    Visit visit;
    Visit set_aside;         /* during a trial */
    QuernMeasures *measures; /* of both sides, even while the context is of one alone */
    QuernViewContext context;
    guint32 selected; /* in the Costs of the measures */
    const QuernSearchPaths *first_search_paths;
    QuernFinder *finder;              /* made when it is first needed */
    QuernNames *names[QUERN_N_SIDES]; /* of the latest request; either may be NULL */
    QuernMine first_mine;             /* for each profile that is opened */
    QuernFolding folding;
    QuernNameMatcher *matcher;
    GStrv events;
    gboolean relative;
};

G_DEFINE_FINAL_TYPE(QuernSession, quern_session, G_TYPE_OBJECT)

enum {
    PROP_SPLIT = 1,
    PROP_RELATIVE,
    PROP_MINE,
    PROP_INLINE,
};

/* Takes out the step of its kind, and with @is_on puts @step in. */
static void set_step(Visit *visit, QuernTransform step, gboolean is_on)
{
    g_autoptr(GArray) old = visit->steps;
    visit->steps = quern_transforms_copy(old, step.kind);
    if (is_on)
        quern_transforms_add(visit->steps, step);
}

/* Every visit has this step. */
static const QuernTransform *get_pruning(const Visit *visit)
{
    return quern_transforms_find(visit->steps, QUERN_TRANSFORM_PRUNE);
}

/* For a profile that is opened. @prunes may be NULL. */
static void begin_pruning(Visit *visit, GArray *prunes, QuernMine mine)
{
    g_autoptr(GArray) held = prunes ? g_array_ref(prunes) : quern_prunes_new();
    set_step(visit, (QuernTransform){QUERN_TRANSFORM_PRUNE, .prunes = held, .mine = mine}, TRUE);
}

/* Of the selected function, or NULL. */
static const QuernFunctionRef *get_current(const QuernSession *self)
{
    const QuernStop *stop = quern_history_peek(&self->visit.history, 0);
    return stop ? stop->function : NULL;
}

static void leave_stop(QuernSession *self)
{
    QuernStop *stop = quern_history_peek(&self->visit.history, 0);
    if (!stop)
        return;
    g_strfreev(stop->events);
    stop->events = g_strdupv(self->events);
    stop->line = self->visit.marked_line;
    g_clear_pointer(&stop->sight, g_variant_unref);
    g_signal_emit_by_name(self, "looked", &stop->sight);
}

static void remember(QuernSession *self, const QuernFunctionRef *function)
{
    leave_stop(self);
    quern_history_add(&self->visit.history, &(QuernStop){(QuernFunctionRef *)function,
                                                         .pruning = *get_pruning(&self->visit)});
}

static void remember_selection(QuernSession *self)
{
    g_autoptr(QuernFunctionRef) ref = quern_function_ref_new(self->measures->costs, self->selected);
    remember(self, ref);
}

static void replace_current(QuernSession *self, const QuernCosts *costs, guint32 function)
{
    QuernStop *stop = quern_history_peek(&self->visit.history, 0);
    if (!stop || function == QUERN_NONE)
        return;
    g_clear_pointer(&stop->function, quern_function_ref_free);
    stop->function = quern_function_ref_new(costs, function);
}

static void clear_visit(Visit *visit)
{
    g_clear_object(&visit->profile);
    g_clear_object(&visit->baseline);
    g_clear_pointer(&visit->steps, g_array_unref);
    quern_history_clear(&visit->history);
    quern_stop_clear(&visit->resumed);
}

static void request_costs(QuernSession *self);

static void announce(QuernSession *self)
{
    quern_view_context_clear(&self->context);
    if (self->measures) {
        quern_view_context_init(&self->context, self->measures, (const char *const *)self->events);
        if (self->relative &&
            self->selected < quern_costs_get_side(self->context.costs, QUERN_NEW)->n_functions)
            self->context.relative_to = self->selected;
    }
    g_signal_emit_by_name(self, "changed");
}

static guint32 find_current(QuernSession *self)
{
    return get_current(self) ? quern_function_ref_find(get_current(self), self->measures->costs)
                             : QUERN_NONE;
}

/* Until the user picks a function, each snapshot may know a better one to start from. */
static void restore_selection(QuernSession *self)
{
    QuernCosts *costs = self->measures->costs;
    if (self->visit.keeps_selection) {
        self->selected = find_current(self);
        if (self->selected == QUERN_NONE && self->visit.must_select)
            replace_current(self, costs, self->selected = quern_lookup_hottest(costs));
        self->visit.must_select = FALSE;
        return;
    }
    self->selected = quern_lookup_entry_point(costs);
    g_array_set_size(self->visit.history.stops, 0);
    if (self->selected == QUERN_NONE)
        return;
    remember_selection(self);
    self->visit.keeps_selection = !costs->profile->partial;
}

/* One that has vanished is not there while the context is of the new side alone. */
guint32 quern_session_get_selected(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), QUERN_NONE);
    return self->context.costs && self->selected < self->context.costs->n_functions ? self->selected
                                                                                    : QUERN_NONE;
}

guint quern_session_find_in_table(QuernSession *self, const QuernTable *table, guint row)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), 0);
    guint32 function = quern_session_find_selected(self, table->context.costs);
    if (function == QUERN_NONE)
        return QUERN_NONE;
    return row < quern_table_get_n_rows(table) &&
                   quern_table_get_row(table, row)->function == function
               ? row
               : quern_table_find_function(table, function);
}

guint32 quern_session_find_selected(QuernSession *self, const QuernCosts *costs)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), QUERN_NONE);
    const QuernFunctionRef *ref = get_current(self);
    return costs == self->context.costs ? quern_session_get_selected(self)
           : ref                        ? quern_function_ref_find(ref, costs)
                                        : QUERN_NONE;
}

static void arrive(QuernSession *self)
{
    self->visit.keeps_selection = self->visit.user_has_navigated = TRUE;
    self->visit.marked_line = (QuernMarkedLine){0};
    quern_stop_clear(&self->visit.resumed);
    announce(self);
    g_signal_emit_by_name(self, "navigated");
}

static void go_to(QuernSession *self, guint32 function)
{
    gboolean is_other = function != self->selected || !get_current(self);
    self->selected = function;
    if (is_other)
        remember_selection(self);
    arrive(self);
}

gboolean quern_session_select_ref(QuernSession *self, const QuernFunctionRef *ref)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), FALSE);
    guint32 function =
        self->measures ? quern_function_ref_find(ref, self->measures->costs) : QUERN_NONE;
    if (function != QUERN_NONE)
        go_to(self, function);
    return function != QUERN_NONE;
}

void quern_session_select(QuernSession *self, const QuernCosts *costs, guint32 function)
{
    g_return_if_fail(function < costs->n_functions);

    g_autoptr(QuernFunctionRef) ref = quern_function_ref_new(costs, function);
    if (costs == self->context.costs)
        go_to(self, function);
    else
        quern_session_select_ref(self, ref);
}

gboolean quern_session_can_go(QuernSession *self, int direction)
{
    g_return_val_if_fail(direction == 1 || direction == -1, FALSE);

    return self->context.costs && quern_history_peek(&self->visit.history, direction);
}

/* Returns whether that is a change. */
static gboolean change_pruning(QuernSession *self, QuernTransform pruning)
{
    const QuernTransform *old = get_pruning(&self->visit);
    if (pruning.prunes == old->prunes && pruning.mine == old->mine &&
        quern_span_equal(pruning.span, old->span))
        return FALSE;
    set_step(&self->visit, pruning, TRUE);
    request_costs(self);
    g_signal_emit_by_name(self, "pruned");
    g_object_notify(G_OBJECT(self), "mine");
    return TRUE;
}

static void restore_events(QuernSession *self, const QuernStop *stop)
{
    if (stop->events &&
        !g_strv_equal((const char *const *)stop->events, (const char *const *)self->events))
        quern_session_set_events(self, (const char *const *)stop->events);
}

static void restore_sight(QuernSession *self, const QuernStop *stop)
{
    if (stop->line.file || stop->line.address != 0)
        quern_session_mark_line(self, stop->line);
    if (stop->sight)
        g_signal_emit_by_name(self, "returned", stop->sight);
}

void quern_session_go(QuernSession *self, int direction)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    if (!quern_session_can_go(self, direction))
        return;
    leave_stop(self);
    self->visit.history.current += direction;
    const QuernStop *stop = quern_history_peek(&self->visit.history, 0);
    gboolean is_repruned = change_pruning(self, stop->pruning);
    self->selected = find_current(self);
    /* Its function may be there only in the Costs that are to come. */
    if (self->selected != QUERN_NONE || !is_repruned)
        arrive(self);
    restore_events(self, stop);
    restore_sight(self, stop);
}

void quern_session_add_stop(QuernSession *self)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    remember(self, get_current(self));
    announce(self);
}

void quern_session_note_stop(QuernSession *self, guint32 function, QuernStop *stop)
{
    g_return_if_fail(self->context.costs);
    g_autoptr(QuernFunctionRef) ref =
        function == QUERN_NONE ? NULL : quern_function_ref_new(self->context.costs, function);
    quern_stop_copy(stop, &(QuernStop){ref, *get_pruning(&self->visit), .events = self->events});
    g_signal_emit_by_name(self, "looked", &stop->sight);
}

void quern_session_return_to(QuernSession *self, const QuernStop *stop)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    if (change_pruning(self, stop->pruning))
        remember(self, stop->function);
    else if (stop->function)
        quern_session_select_ref(self, stop->function);
    restore_events(self, stop);
}

/* Its function may come only with later Costs, as an inlined one does. */
static void continue_resuming(QuernSession *self)
{
    const QuernFunctionRef *ref = self->visit.resumed.function;
    guint32 function = ref && self->measures && !quern_session_is_busy(self)
                           ? quern_function_ref_find(ref, self->measures->costs)
                           : QUERN_NONE;
    if (function == QUERN_NONE)
        return;
    g_auto(QuernStop) stop = self->visit.resumed;
    self->visit.resumed = (QuernStop){0};
    if (function != self->selected)
        go_to(self, function);
    restore_sight(self, &stop);
}

void quern_session_resume(QuernSession *self, const QuernStop *stop)
{
    g_return_if_fail(self->visit.profile && !self->visit.resumed.function);
    restore_events(self, stop);
    restore_sight(self, stop);
    if (stop->function)
        quern_stop_copy(&self->visit.resumed, stop);
    continue_resuming(self);
}

gboolean quern_session_has_navigated(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), FALSE);
    return self->visit.user_has_navigated;
}

GArray *quern_session_get_prunes(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    return get_pruning(&self->visit)->prunes;
}

static void prune_anew(QuernSession *self, QuernTransform pruning)
{
    if (!change_pruning(self, pruning) || !self->visit.profile)
        return;
    self->visit.keeps_selection = self->visit.must_select = TRUE;
    remember(self, get_current(self));
    announce(self);
}

void quern_session_set_prunes(QuernSession *self, GArray *prunes)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    QuernTransform pruning = *get_pruning(&self->visit);
    pruning.prunes = prunes;
    prune_anew(self, pruning);
}

QuernSpan quern_session_get_span(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), QUERN_WHOLE_SPAN);
    return get_pruning(&self->visit)->span;
}

void quern_session_set_span(QuernSession *self, QuernSpan span)
{
    g_return_if_fail(span.to == 0 || span.from < span.to);
    QuernTransform pruning = *get_pruning(&self->visit);
    pruning.span = span;
    prune_anew(self, pruning);
}

void quern_session_start_pruned(QuernSession *self, GArray *prunes, QuernMine mine)
{
    g_return_if_fail(!self->visit.profile);
    begin_pruning(&self->visit, prunes, self->first_mine = mine);
}

QuernFolding quern_session_get_folding(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), QUERN_FOLD_NEVER);
    return self->folding;
}

void quern_session_fold(QuernSession *self, gboolean is_folded)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    self->folding = is_folded ? QUERN_FOLD_ALWAYS : QUERN_FOLD_NEVER;
    g_signal_emit_by_name(self, "folded");
}

QuernMarkedLine quern_session_get_marked_line(QuernSession *self)
{
    return self->visit.marked_line;
}

void quern_session_mark_line(QuernSession *self, QuernMarkedLine line)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    self->visit.marked_line = line;
    g_signal_emit_by_name(self, "marked");
}

/* It waits for the first figures, so as not to hold them up. */
static void continue_inlining(QuernSession *self)
{
    QuernProfile *const sides[] = {self->visit.profile, self->visit.baseline};
    for (gsize i = 0; self->inlines && i < G_N_ELEMENTS(sides); i++) {
        if (!sides[i] || !quern_profile_can_be_inlined(sides[i]) ||
            quern_profile_get_inlined(sides[i]))
            continue;
        g_autoptr(QuernFinder) finder =
            quern_settings_make_finder(self->settings, self->first_search_paths, sides[i]);
        quern_inliner_start(self->inliner, finder);
        return;
    }
    quern_inliner_stop(self->inliner);
}

/* Both sides are inlined, or neither. Samples stay so, or they would lose their lines. */
static gboolean is_inlined(const QuernSession *self)
{
    const QuernProfile *new = quern_profile_get_inlined(self->visit.profile);
    const QuernProfile *old = quern_profile_get_inlined(self->visit.baseline);
    return new && (self->inlines || quern_profile_get_quirks(new) & QUERN_QUIRK_SAMPLES) &&
           quern_inlining_count_read(new->inlining) > 0 &&
           (!self->visit.baseline || (old && quern_inlinings_match(new, old)));
}

static void take_inlining(gpointer owner, gboolean is_done)
{
    QuernSession *self = owner;
    if (is_done)
        continue_inlining(self);
    if (is_done && is_inlined(self))
        request_costs(self);
    g_object_notify(G_OBJECT(self), "inline");
}

const char *quern_session_get_inline_progress(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    return quern_inliner_get_progress(self->inliner);
}

char *quern_session_explain_inlining(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    QuernProfile *profile = self->visit.profile;
    const QuernProfile *inlined = quern_profile_get_inlined(profile);
    if (!profile || profile->partial || quern_session_get_inline_progress(self) ||
        (!inlined && quern_profile_can_be_inlined(profile)))
        return NULL;
    char *lack = quern_explain_lack_of_inlining(inlined ? inlined : profile);
    return lack || !self->inlines || !self->visit.baseline || is_inlined(self)
               ? lack
               : g_strdup(quern_explain_uneven_inlining());
}

static void take_costs(gpointer result, gpointer owner)
{
    QuernSession *self = owner;
    QuernCosts *costs = result;
    g_autoptr(GVariant) formulas = quern_settings_dup_formulas(self->settings);
    g_autoptr(QuernMeasures) measures = quern_measures_new(costs, formulas);
    g_autofree char *refusal =
        quern_costs_is_comparison(costs) ? quern_measures_explain_refusal(measures) : NULL;
    if (refusal) {
        quern_session_set_baseline(self, NULL);
        g_signal_emit_by_name(self, "refused", refusal);
        return;
    }
    if (quern_costs_is_comparison(costs) && !quern_session_get_comparison(self))
        g_signal_emit_by_name(self, "replaced");
    g_set_object(&self->measures, measures);
    if (self->finder && quern_finder_get_profile(self->finder) != costs->profile)
        g_clear_object(&self->finder);
    restore_selection(self);
    continue_inlining(self);
    g_object_notify(G_OBJECT(self), "mine");
    g_object_notify(G_OBJECT(self), "inline");
    announce(self);
    continue_resuming(self);
}

static void take_formulas(QuernSession *self)
{
    if (self->measures)
        take_costs(self->measures->costs, self);
}

static void forget_names(QuernSession *self)
{
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
        g_clear_object(&self->names[side]);
}

/* Names depend on the search paths too, since they come from binaries. */
static void take_setting(QuernSession *self, const char *key)
{
    if (g_str_has_prefix(key, "source-") || g_str_equal(key, "sysroot")) {
        g_clear_object(&self->finder);
        quern_inliner_stop(self->inliner);
        quern_profile_forget_poor_inlining(self->visit.profile);
        quern_profile_forget_poor_inlining(self->visit.baseline);
        g_signal_emit_by_name(self, "search-paths-changed");
    } else if (!g_str_equal(key, "own-code")) {
        return;
    }
    forget_names(self);
    self->visit.must_select = TRUE;
    if (self->visit.profile)
        request_costs(self);
}

typedef struct {
    GArray *steps;
    QuernProfile *profile;
    QuernCosts *earlier; /* may be NULL */
} Request;

static gpointer make_costs(gpointer data)
{
    const Request *request = data;
    QuernCosts *costs =
        quern_transforms_apply_again(request->steps, request->profile, request->earlier);
    /* What the main thread would otherwise make on demand. */
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        QuernCosts *own = quern_costs_get_side(costs, side);
        if (own)
            quern_names_prepare_short_forms(own->names);
        if (own && own->pruning && !quern_is_cancelled())
            quern_costs_index_pieces(own);
    }
    quern_lookup_prepare(costs);
    quern_costs_prepare_cycle_names(costs);
    return costs;
}

static void free_request(gpointer request)
{
    g_array_unref(((Request *)request)->steps);
    g_object_unref(((Request *)request)->profile);
    g_clear_object(&((Request *)request)->earlier);
    g_free(request);
}

static void drop_costs(QuernSession *self)
{
    quern_worker_cancel(self->worker);
    quern_inliner_stop(self->inliner);
    quern_view_context_clear(&self->context);
    g_clear_object(&self->measures);
    forget_names(self);
    self->selected = QUERN_NONE;
}

static void add_names(QuernSession *self, QuernSide side, QuernProfile *profile, GArray *steps)
{
    QuernNames **names = &self->names[side];
    if (!*names || (*names)->profile != profile) {
        g_autoptr(QuernFinder) finder =
            quern_settings_make_finder(self->settings, self->first_search_paths, profile);
        g_clear_object(&self->names[QUERN_OLD]);
        g_clear_object(names);
        *names = quern_settings_make_names(self->settings, finder,
                                           side == QUERN_OLD ? self->names[QUERN_NEW] : NULL);
    }
    quern_transforms_add(steps, (QuernTransform){QUERN_TRANSFORM_NAME, .names = *names});
}

static void request_costs(QuernSession *self)
{
    const Visit *visit = &self->visit;
    if (!visit->profile) {
        drop_costs(self);
        announce(self);
        return;
    }
    QuernProfile *new = quern_session_get_shown_profile(self);
    QuernProfile *old = visit->is_swapped ? visit->profile : visit->baseline;
    new = is_inlined(self) ? quern_profile_get_inlined(new) : new;
    old = is_inlined(self) ? quern_profile_get_inlined(old) : old;
    Request request = {quern_transforms_copy(visit->steps, QUERN_TRANSFORM_COMPARE),
                       g_object_ref(new), NULL};
    if (self->measures && self->measures->costs->profile == request.profile)
        request.earlier = g_object_ref(self->measures->costs);
    add_names(self, QUERN_NEW, request.profile, request.steps);
    if (!old) {
        g_clear_object(&self->names[QUERN_OLD]);
    } else {
        /* The choice of parts holds for the old side too, if that has as many. */
        g_autoptr(GArray) old_steps = quern_transforms_copy(
            visit->steps, old->n_parts == request.profile->n_parts ? QUERN_TRANSFORM_COMPARE
                                                                   : QUERN_TRANSFORM_PARTS);
        add_names(self, QUERN_OLD, old, old_steps);
        quern_transforms_add(request.steps,
                             (QuernTransform){QUERN_TRANSFORM_COMPARE, .baseline = old,
                                              .baseline_steps = old_steps});
    }
    quern_worker_run(self->worker, make_costs, g_memdup2(&request, sizeof request), free_request);
}

static gboolean is_mine(QuernSession *self)
{
    QuernMine mine = get_pruning(&self->visit)->mine;
    return mine == QUERN_MINE_ON || (mine == QUERN_MINE_IF_MIXED && self->measures &&
                                     quern_names_are_mixed(self->measures->costs->names));
}

static void quern_session_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    QuernSession *self = QUERN_SESSION(object);
    g_value_set_boolean(
        value, id == PROP_MINE     ? is_mine(self)
               : id == PROP_INLINE ? is_inlined(self) || quern_session_get_inline_progress(self)
               : id == PROP_SPLIT
                   ? quern_transforms_find(self->visit.steps, QUERN_TRANSFORM_SPLIT) != NULL
                   : self->relative);
}

static void set_inlining(QuernSession *self, gboolean inlines)
{
    gboolean was_inlined = is_inlined(self);
    self->inlines = inlines;
    continue_inlining(self);
    if (is_inlined(self) == was_inlined)
        return;
    self->visit.must_select = TRUE;
    request_costs(self);
}

static void quern_session_set_property(GObject *object, guint id, const GValue *value,
                                       GParamSpec *spec)
{
    QuernSession *self = QUERN_SESSION(object);
    if (id == PROP_SPLIT) {
        set_step(&self->visit, (QuernTransform){.kind = QUERN_TRANSFORM_SPLIT},
                 g_value_get_boolean(value));
        request_costs(self);
    } else if (id == PROP_INLINE) {
        set_inlining(self, g_value_get_boolean(value));
    } else if (id == PROP_MINE) {
        QuernTransform pruning = *get_pruning(&self->visit);
        pruning.mine = g_value_get_boolean(value) ? QUERN_MINE_ON : QUERN_MINE_OFF;
        if (is_mine(self) != g_value_get_boolean(value))
            prune_anew(self, pruning);
    } else {
        self->relative = g_value_get_boolean(value);
        announce(self);
    }
}

static void quern_session_finalize(GObject *object)
{
    QuernSession *self = QUERN_SESSION(object);
    quern_worker_free(self->worker);
    quern_inliner_free(self->inliner);
    clear_visit(&self->visit);
    clear_visit(&self->set_aside);
    quern_view_context_clear(&self->context);
    g_clear_object(&self->measures);
    forget_names(self);
    g_strfreev(self->events);
    g_clear_pointer(&self->matcher, quern_name_matcher_unref);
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
    g_object_class_install_property(
        object_class, PROP_MINE,
        g_param_spec_boolean("mine", NULL, NULL, FALSE, G_PARAM_READWRITE));
    g_object_class_install_property(
        object_class, PROP_INLINE,
        g_param_spec_boolean("inline", NULL, NULL, FALSE, G_PARAM_READWRITE));
    quern_add_signal(klass, "changed", G_TYPE_NONE);
    quern_add_signal(klass, "pruned", G_TYPE_NONE);
    quern_add_signal(klass, "parts-chosen", G_TYPE_NONE);
    quern_add_signal(klass, "folded", G_TYPE_NONE);
    quern_add_signal(klass, "navigated", G_TYPE_NONE);
    quern_add_signal(klass, "replaced", G_TYPE_NONE);
    quern_add_signal(klass, "searched", G_TYPE_NONE);
    quern_add_signal(klass, "marked", G_TYPE_NONE);
    quern_add_signal(klass, "search-paths-changed", G_TYPE_NONE);
    quern_add_signal(klass, "settings-problem-changed", G_TYPE_NONE);
    quern_add_signal(klass, "refused", G_TYPE_STRING);
    quern_add_signal(klass, "returned", G_TYPE_VARIANT);
    g_signal_new("looked", QUERN_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_VARIANT, 0);
}

static void quern_session_init(QuernSession *self)
{
    self->worker = quern_worker_new(take_costs, self);
    self->inliner = quern_inliner_new(take_inlining, self);
    self->first_mine = QUERN_MINE_IF_MIXED;
    self->folding = QUERN_FOLD_TOWERS;
    quern_history_init(&self->visit.history, NULL);
    begin_pruning(&self->visit, NULL, self->first_mine);
    self->selected = QUERN_NONE;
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
        quern_follow(self, settings, "changed::formulas", take_formulas);
        quern_follow(self, settings, "changed", take_setting);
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
    g_return_if_fail(QUERN_IS_SESSION(self));
    drop_costs(self);
    g_clear_object(&self->visit.profile);
    g_clear_object(&self->visit.baseline);
    clear_visit(&self->set_aside);
    g_clear_object(&self->finder);
}

const QuernViewContext *quern_session_get_context(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    return self->context.costs ? &self->context : NULL;
}

QuernProfile *quern_session_get_profile(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    return self->visit.profile;
}

QuernProfile *quern_session_get_shown_profile(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    return self->visit.is_swapped ? self->visit.baseline : self->visit.profile;
}

/* A choice among the parts of one side may mean nothing on the other. */
static void set_swapped(QuernSession *self, gboolean is_swapped)
{
    Visit *visit = &self->visit;
    if (is_swapped != visit->is_swapped && visit->baseline &&
        visit->baseline->n_parts != visit->profile->n_parts)
        set_step(visit, (QuernTransform){.kind = QUERN_TRANSFORM_PARTS}, FALSE);
    visit->is_swapped = is_swapped;
}

void quern_session_set_baseline(QuernSession *self, QuernProfile *baseline)
{
    g_return_if_fail(!baseline || self->visit.profile);

    /* The selection is kept by a ref, which only one of the sides may know. */
    const QuernCosts *both = quern_session_get_comparison(self);
    QuernSide side = self->visit.is_swapped ? QUERN_OLD : QUERN_NEW;
    guint32 function = both && self->selected != QUERN_NONE
                           ? quern_costs_find_on_side(both, side, self->selected)
                           : QUERN_NONE;
    if (both)
        replace_current(self, both->sides[side], function);
    set_swapped(self, FALSE);
    g_set_object(&self->visit.baseline, baseline);
    request_costs(self);
}

QuernProfile *quern_session_get_baseline(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    return self->visit.baseline;
}

void quern_session_swap_sides(QuernSession *self)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    set_swapped(self, self->visit.baseline && !self->visit.is_swapped);
    request_costs(self);
}

const QuernCosts *quern_session_get_comparison(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    return self->measures && quern_costs_is_comparison(self->measures->costs)
               ? self->measures->costs
               : NULL;
}

void quern_session_begin_trial(QuernSession *self, QuernProfile *profile, gboolean is_extension)
{
    g_return_if_fail(!self->set_aside.steps);

    Visit *visit = &self->visit;
    self->set_aside = *visit;
    if (is_extension) {
        visit->profile = NULL;
        visit->resumed = (QuernStop){0};
        visit->steps = g_array_ref(visit->steps);
        quern_history_init(&visit->history, &self->set_aside.history);
        visit->baseline = visit->baseline ? g_object_ref(visit->baseline) : NULL;
    } else {
        *visit = (Visit){.steps = quern_transforms_copy(visit->steps, QUERN_TRANSFORM_PARTS)};
        quern_history_init(&visit->history, NULL);
        if (self->set_aside.profile)
            begin_pruning(visit, NULL, self->first_mine);
        g_signal_emit_by_name(self, "replaced");
    }
    quern_session_update_profile(self, profile);
}

void quern_session_update_profile(QuernSession *self, QuernProfile *profile)
{
    g_return_if_fail(self->set_aside.steps);

    g_set_object(&self->visit.profile, profile);
    request_costs(self);
}

void quern_session_end_trial(QuernSession *self, gboolean keep)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    gboolean is_split = quern_transforms_find(self->visit.steps, QUERN_TRANSFORM_SPLIT) != NULL;
    clear_visit(keep ? &self->set_aside : &self->visit);
    if (keep)
        return;
    self->visit = self->set_aside;
    self->set_aside = (Visit){0};
    set_step(&self->visit, (QuernTransform){.kind = QUERN_TRANSFORM_SPLIT}, is_split);
    request_costs(self);
}

GSettings *quern_session_ensure_settings(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    g_autoptr(GSettings) settings = self->settings ? NULL : quern_settings_new();
    if (settings)
        set_settings(self, settings);
    return self->settings;
}

GSettings *quern_session_get_settings(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    return self->settings;
}

void quern_session_set_first_search_paths(QuernSession *self, const QuernSearchPaths *paths)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    self->first_search_paths = paths;
}

QuernFinder *quern_session_get_finder(QuernSession *self)
{
    g_return_val_if_fail(self->context.costs, NULL);

    if (!self->finder)
        self->finder = quern_settings_make_finder(self->settings, self->first_search_paths,
                                                  self->context.costs->profile);
    return self->finder;
}

const char *const *quern_session_get_events(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    return (const char *const *)self->events;
}

void quern_session_set_events(QuernSession *self, const char *const *names)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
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
    g_return_if_fail(QUERN_IS_SESSION(self));
    if (self->context.costs)
        rearrange_events(self, name, NULL, NULL);
}

void quern_session_show_event_column(QuernSession *self, const char *name, gboolean shown)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    if (self->context.costs)
        rearrange_events(self, NULL, name, shown ? name : NULL);
}

gboolean quern_session_is_part_chosen(QuernSession *self, guint part)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), FALSE);
    const QuernTransform *step = quern_transforms_find(self->visit.steps, QUERN_TRANSFORM_PARTS);
    return !step || part >= step->parts->len || g_array_index(step->parts, gboolean, part);
}

void quern_session_choose_parts(QuernSession *self, const gboolean *chosen, guint n_parts)
{
    g_return_if_fail(chosen || n_parts == 0);

    g_autoptr(GArray) parts =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *chosen), chosen, n_parts);
    set_step(&self->visit, (QuernTransform){.kind = QUERN_TRANSFORM_PARTS, .parts = parts},
             n_parts > 0);
    request_costs(self);
    g_signal_emit_by_name(self, "parts-chosen");
}

gboolean quern_session_pick_part(QuernSession *self, guint part, QuernPartPick pick)
{
    g_return_val_if_fail(self->context.costs, FALSE);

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
    g_return_val_if_fail(QUERN_IS_SESSION(self), NULL);
    return self->matcher;
}

void quern_session_take_matcher(QuernSession *self, QuernNameMatcher *matcher)
{
    g_return_if_fail(QUERN_IS_SESSION(self));
    g_clear_pointer(&self->matcher, quern_name_matcher_unref);
    self->matcher = matcher;
    g_signal_emit_by_name(self, "searched");
}

gboolean quern_session_is_busy(QuernSession *self)
{
    g_return_val_if_fail(QUERN_IS_SESSION(self), FALSE);
    return quern_worker_is_busy(self->worker);
}
