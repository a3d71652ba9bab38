#include "session/quern-opener.h"

#include "base/quern-text.h"
#include "import/quern-load-job.h"
#include "present/quern-describe.h"
#include "present/quern-events.h"
#include "settings/quern-settings.h"

struct _QuernOpener {
    GObject parent_instance;
    QuernSession *session;
    GStrv open_locations;
    const QuernChoices *choices; /* until the first profile is open */
    char **wanted_events;        /* of those, until its figures are there */
    gboolean lists_folders;

    QuernProfile *previous;   /* what the last reload replaced */
    GStrv baseline_locations; /* NULL if the baseline is an earlier run */

    QuernLoadJob *job;
    GStrv loading_locations;
    GStrv coming_baseline; /* to load after this */
    QuernProgress progress;
    QuernOpenFlags flags;
    gboolean was_alone; /* the open profile */
    gboolean is_extension;
    gboolean is_showing;
};

QUERN_DEFINE_SUBCLASS(QuernOpener, quern_opener, G_TYPE_OBJECT)

static void quern_opener_finalize(GObject *object)
{
    QuernOpener *self = QUERN_OPENER(object);
    g_clear_pointer(&self->job, quern_load_job_free);
    g_strfreev(self->open_locations);
    g_strfreev(self->loading_locations);
    g_strfreev(self->coming_baseline);
    g_clear_object(&self->previous);
    g_strfreev(self->baseline_locations);
    g_object_unref(self->session);
    G_OBJECT_CLASS(quern_opener_parent_class)->finalize(object);
}

static void quern_opener_class_init(QuernOpenerClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_opener_finalize;
    quern_add_signal(klass, "changed", G_TYPE_NONE);
    quern_add_signal(klass, "started", G_TYPE_UINT);
    quern_add_signal(klass, "opened", QUERN_TYPE_PROFILE);
    quern_add_signal(klass, "remarked", G_TYPE_STRING);
    quern_add_signal(klass, "reran", G_TYPE_NONE);
    g_signal_new("failed", QUERN_TYPE_OPENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 2, G_TYPE_STRING, G_TYPE_STRING);
    g_signal_new("listed", QUERN_TYPE_OPENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 2, G_TYPE_STRV, G_TYPE_BOOLEAN);
}

QuernOpener *quern_opener_new(QuernSession *session)
{
    g_return_val_if_fail(QUERN_IS_SESSION(session), NULL);
    QuernOpener *self = g_object_new(QUERN_TYPE_OPENER, NULL);
    self->session = g_object_ref(session);
    return self;
}

QuernSession *quern_opener_get_session(QuernOpener *self)
{
    g_return_val_if_fail(QUERN_IS_OPENER(self), NULL);
    return self->session;
}

void quern_opener_list_folders(QuernOpener *self)
{
    g_return_if_fail(QUERN_IS_OPENER(self));
    self->lists_folders = TRUE;
}

static void take_progress(const QuernProgress *progress, gpointer data)
{
    QuernOpener *self = data;
    self->progress = *progress;
    g_signal_emit_by_name(self, "changed");
}

static void show_profile(QuernProfile *profile, gpointer data)
{
    QuernOpener *self = data;
    if (self->is_showing)
        quern_session_update_profile(self->session, profile);
    else
        quern_session_begin_trial(self->session, profile, self->is_extension);
    /* These say nothing about another run. */
    if (!self->is_showing && self->flags & QUERN_OPEN_STEP) {
        quern_session_choose_parts(self->session, NULL, 0);
        quern_session_set_span(self->session, QUERN_WHOLE_SPAN);
    }
    self->is_showing = TRUE;
}

static void end_load(QuernOpener *self, gboolean keep)
{
    gboolean was_showing = self->is_showing;
    g_clear_pointer(&self->job, quern_load_job_free);
    self->is_showing = FALSE;
    if (keep) {
        self->was_alone = (self->flags & QUERN_OPEN_ALONE) != 0;
        g_strfreev(self->open_locations);
        self->open_locations = g_steal_pointer(&self->loading_locations);
    }
    g_clear_pointer(&self->loading_locations, g_strfreev);
    g_clear_pointer(&self->coming_baseline, g_strfreev);
    if (was_showing)
        quern_session_end_trial(self->session, keep);
    g_signal_emit_by_name(self, "changed");
}

static void apply_choices(QuernOpener *self, const QuernChoices *choices, QuernProfile *profile)
{
    g_autoptr(GError) error = NULL;
    g_autofree gboolean *chosen =
        choices->parts.parts || choices->parts.threads || choices->parts.processes
            ? quern_part_choice_apply(&choices->parts, profile, &error)
            : NULL;
    if (chosen)
        quern_session_choose_parts(self->session, chosen, profile->n_parts);
    if (error)
        g_signal_emit_by_name(self, "remarked", error->message);
    g_autofree char *misfit =
        quern_span_explain_misfit(choices->span, quern_profile_get_duration(profile));
    if (misfit)
        g_signal_emit_by_name(self, "remarked", misfit);
    else
        quern_session_set_span(self->session, choices->span);

    self->wanted_events = choices->events;
}

/* Once the figures of the first profile are there. */
static void check_events(QuernOpener *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    if (!context || context->costs->profile->partial)
        return;
    char **events = g_steal_pointer(&self->wanted_events);
    for (guint i = 0; events && events[i]; i++) {
        if (quern_measures_find(context->measures, events[i]) == QUERN_NONE) {
            g_autofree char *message =
                g_strdup_printf(_("This profile has no event %s"), events[i]);
            g_signal_emit_by_name(self, "remarked", message);
        }
    }
}

/* By its last part, or with @in_full as the user gave it. */
static char *name_locations(const char *const *locations, gboolean in_full)
{
    const char *label = quern_location_get_label(locations[0]);
    const char *last = in_full ? label : quern_path_get_name(label);
    g_autofree char *unescaped =
        strstr(locations[0], "://") ? g_uri_unescape_string(last, NULL) : NULL;
    g_autofree char *name = quern_text_printable(unescaped ? unescaped : last);
    guint n_others = g_strv_length((char **)locations) - 1;
    if (n_others == 0)
        return g_steal_pointer(&name);
    return g_strdup_printf(ngettext("%s and %u more", "%s and %u more", n_others), name, n_others);
}

static void take_baseline(QuernOpener *self, QuernProfile *profile)
{
    g_strfreev(self->baseline_locations);
    self->baseline_locations = g_steal_pointer(&self->loading_locations);
    quern_session_set_baseline(self->session, profile);
    end_load(self, FALSE);
    g_autofree char *loss = quern_describe_interruption(profile);
    g_autofree char *warning =
        profile->n_warnings > 0 ? quern_describe_warning(profile->warnings) : NULL;
    if (loss || warning)
        g_signal_emit_by_name(self, "remarked", loss ? loss : warning);
}

static void take_profile(QuernOpener *self, QuernProfile *profile)
{
    QuernProfile *replaced = quern_session_get_profile(self->session);
    gboolean is_again = (self->flags & QUERN_OPEN_AGAIN) != 0;
    gboolean is_rerun = is_again && (profile->stamp == 0 || profile->stamp != replaced->stamp);
    if (is_rerun)
        g_set_object(&self->previous, replaced);
    else if (!is_again)
        g_clear_object(&self->previous);
    g_auto(GStrv) baseline = g_steal_pointer(&self->coming_baseline);
    QuernOpenFlags alone = self->flags & QUERN_OPEN_ALONE;
    show_profile(profile, self);
    end_load(self, TRUE);
    g_autofree char *added = quern_describe_added_dumps(profile);
    if (added)
        g_signal_emit_by_name(self, "remarked", added);
    const QuernChoices *choices = g_steal_pointer(&self->choices);
    if (choices)
        apply_choices(self, choices, profile);
    g_signal_emit_by_name(self, "opened", profile);
    if (is_rerun)
        g_signal_emit_by_name(self, "reran");
    if (baseline)
        quern_opener_open(self, (const char *const *)baseline, QUERN_OPEN_BASELINE | alone);
    else if (choices && choices->baseline)
        quern_opener_open(self, (const char *const *)choices->baseline,
                          QUERN_OPEN_BASELINE | (choices->alone ? QUERN_OPEN_ALONE : 0));
}

static void finish_load(QuernProfile *profile, const GError *error, gpointer data)
{
    QuernOpener *self = data;
    if (profile) {
        (self->flags & QUERN_OPEN_BASELINE ? take_baseline : take_profile)(self, profile);
        return;
    }
    g_auto(GStrv) locations = g_steal_pointer(&self->loading_locations);
    gboolean alone = (self->flags & QUERN_OPEN_ALONE) != 0;
    end_load(self, FALSE);
    if (g_error_matches(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_SEVERAL_RUNS))
        g_signal_emit_by_name(self, "listed", locations, alone);
    else
        g_signal_emit_by_name(self, "failed", error->message, locations[0]);
}

void quern_opener_cancel(QuernOpener *self)
{
    g_return_if_fail(QUERN_IS_OPENER(self));
    if (self->job)
        end_load(self, FALSE);
}

void quern_opener_open(QuernOpener *self, const char *const *locations, QuernOpenFlags flags)
{
    g_return_if_fail(locations[0]);

    g_auto(GStrv) wanted = g_strdupv((char **)locations);
    quern_locations_tidy(wanted);
    quern_opener_cancel(self);
    QuernLoadRequest request = {
        .locations = (const char *const *)wanted,
        .alone = (flags & QUERN_OPEN_ALONE) != 0,
        .wants_one_run = self->lists_folders && !wanted[1] &&
                         (flags == QUERN_OPEN_REPLACE || flags == QUERN_OPEN_ALONE),
        .base = flags & QUERN_OPEN_ADD ? quern_session_get_profile(self->session) : NULL,
        .on_progress = take_progress,
        .on_snapshot = flags & (QUERN_OPEN_AGAIN | QUERN_OPEN_BASELINE) ? NULL : show_profile,
        .user_data = self,
    };
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    if (request.base)
        g_strv_builder_addv(all, (const char **)self->open_locations);
    g_strv_builder_addv(all, (const char **)wanted);
    self->loading_locations = g_strv_builder_end(all);
    self->is_extension = request.base || flags & (QUERN_OPEN_AGAIN | QUERN_OPEN_STEP);
    self->flags = flags;
    self->progress = (QuernProgress){.seconds_left = -1};
    self->job = quern_load_job_start(&request, finish_load);
    g_signal_emit_by_name(self, "started", flags);
    g_signal_emit_by_name(self, "changed");
}

void quern_opener_open_pair(QuernOpener *self, const char *old, const char *new,
                            QuernOpenFlags flags)
{
    g_return_if_fail(QUERN_IS_OPENER(self));
    GStrv baseline = g_strdupv((char *[]){(char *)old, NULL});
    quern_opener_open(self, (const char *const[]){new, NULL}, flags);
    self->coming_baseline = baseline;
}

void quern_opener_start(QuernOpener *self, const char *const *locations,
                        const QuernChoices *choices)
{
    g_return_if_fail(QUERN_IS_OPENER(self));
    self->choices = choices;
    quern_follow(self, self->session, "changed", check_events);
    g_object_set(self->session, "split", choices->split, "inline", !choices->never_inlines, NULL);
    quern_session_start_pruned(self->session, choices->prunes, choices->mine);
    quern_session_set_first_search_paths(self->session, &choices->search_paths);
    if (choices->events)
        quern_session_set_events(self->session, (const char *const *)choices->events);
    if (locations)
        quern_opener_open(self, locations, choices->alone ? QUERN_OPEN_ALONE : QUERN_OPEN_REPLACE);
}

gboolean quern_opener_can_reload(QuernOpener *self)
{
    g_return_val_if_fail(QUERN_IS_OPENER(self), FALSE);
    const QuernProfile *profile = quern_session_get_profile(self->session);
    return !self->job && profile && !profile->has_pipe;
}

void quern_opener_reload(QuernOpener *self)
{
    g_return_if_fail(QUERN_IS_OPENER(self));
    if (quern_opener_can_reload(self))
        quern_opener_open(self, (const char *const *)self->open_locations,
                          QUERN_OPEN_AGAIN | (self->was_alone ? QUERN_OPEN_ALONE : 0));
}

gboolean quern_opener_is_alone(QuernOpener *self)
{
    g_return_val_if_fail(QUERN_IS_OPENER(self), FALSE);
    return self->was_alone;
}

const QuernProgress *quern_opener_get_progress(QuernOpener *self)
{
    g_return_val_if_fail(QUERN_IS_OPENER(self), NULL);
    return self->job ? &self->progress : NULL;
}

gboolean quern_opener_is_showing(QuernOpener *self)
{
    g_return_val_if_fail(QUERN_IS_OPENER(self), FALSE);
    return self->is_showing;
}

const char *const *quern_opener_get_locations(QuernOpener *self)
{
    return (const char *const *)(self->job ? self->loading_locations : self->open_locations);
}

char *quern_opener_dup_name(QuernOpener *self)
{
    g_return_val_if_fail(QUERN_IS_OPENER(self), NULL);
    const char *const *locations = quern_opener_get_locations(self);
    return locations ? name_locations(locations, FALSE) : NULL;
}

gboolean quern_opener_has_previous(QuernOpener *self)
{
    g_return_val_if_fail(QUERN_IS_OPENER(self), FALSE);
    return !self->job && self->previous &&
           self->previous != quern_session_get_baseline(self->session);
}

void quern_opener_compare_with_previous(QuernOpener *self)
{
    g_return_if_fail(QUERN_IS_OPENER(self));
    if (!quern_opener_has_previous(self))
        return;
    g_clear_pointer(&self->baseline_locations, g_strfreev);
    quern_session_set_baseline(self->session, self->previous);
}

static char *name_baseline(QuernOpener *self, gboolean in_full)
{
    if (self->baseline_locations)
        return name_locations((const char *const *)self->baseline_locations, in_full);
    return g_strdup(quern_session_get_baseline(self->session) == self->previous
                        ? _("the previous run")
                        : _("an earlier run"));
}

char *quern_opener_describe_sides(QuernOpener *self)
{
    g_return_val_if_fail(quern_session_get_comparison(self->session), NULL);

    QuernCosts *const *sides = quern_session_get_comparison(self->session)->sides;
    gboolean is_swapped =
        quern_profile_is_same(sides[QUERN_NEW]->profile, quern_session_get_baseline(self->session));
    g_autofree char *short_baseline = name_baseline(self, FALSE);
    g_autofree char *short_open = name_locations((const char *const *)self->open_locations, FALSE);
    gboolean in_full = g_str_equal(short_baseline, short_open);
    g_autofree char *baseline = name_baseline(self, in_full);
    g_autofree char *open = name_locations((const char *const *)self->open_locations, in_full);
    const QuernCosts *old = sides[QUERN_OLD];
    const QuernCosts *new = sides[QUERN_NEW];
    gboolean is_uneven =
        new->n_parts < new->profile->n_parts && old->n_parts == old->profile->n_parts;
    /* Translators: the old profile, then the new one */
    return g_strdup_printf(is_uneven ? _("all of %s → chosen parts of %s") : "%s → %s",
                           is_swapped ? open : baseline, is_swapped ? baseline : open);
}
