#include "session/quern-opener.h"

#include "analysis/quern-describe.h"
#include "analysis/quern-text.h"
#include "load/quern-load-job.h"
#include "settings/quern-settings.h"

struct _QuernOpener {
    GObject parent_instance;
    QuernSession *session;
    GStrv open_locations;
    const QuernChoices *choices; /* until the first profile is open */

    QuernLoadJob *job;
    GStrv loading_locations;
    QuernProgress progress;
    QuernOpenFlags flags;
    gboolean was_alone; /* the open profile */
    gboolean is_extension;
    gboolean is_showing;
};

G_DEFINE_FINAL_TYPE(QuernOpener, quern_opener, G_TYPE_OBJECT)

static guint changed_signal;
static guint opened_signal;
static guint failed_signal;

static void quern_opener_finalize(GObject *object)
{
    QuernOpener *self = QUERN_OPENER(object);
    g_clear_pointer(&self->job, quern_load_job_free);
    g_strfreev(self->open_locations);
    g_strfreev(self->loading_locations);
    g_object_unref(self->session);
    G_OBJECT_CLASS(quern_opener_parent_class)->finalize(object);
}

static void quern_opener_class_init(QuernOpenerClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_opener_finalize;
    changed_signal = g_signal_new("changed", QUERN_TYPE_OPENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    opened_signal = g_signal_new("opened", QUERN_TYPE_OPENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, QUERN_TYPE_PROFILE);
    g_signal_new("remarked", QUERN_TYPE_OPENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 1, G_TYPE_STRING);
    failed_signal = g_signal_new("failed", QUERN_TYPE_OPENER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
}

static void quern_opener_init(QuernOpener *self)
{
}

QuernOpener *quern_opener_new(QuernSession *session)
{
    QuernOpener *self = g_object_new(QUERN_TYPE_OPENER, NULL);
    self->session = g_object_ref(session);
    return self;
}

static void take_progress(const QuernProgress *progress, gpointer data)
{
    QuernOpener *self = data;
    self->progress = *progress;
    g_signal_emit(self, changed_signal, 0);
}

static void show_profile(QuernProfile *profile, gpointer data)
{
    QuernOpener *self = data;
    if (self->is_showing)
        quern_session_update_profile(self->session, profile);
    else
        quern_session_begin_trial(self->session, profile, self->is_extension);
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
    if (was_showing)
        quern_session_end_trial(self->session, keep);
    g_signal_emit(self, changed_signal, 0);
}

static void apply_choices(QuernOpener *self, QuernProfile *profile)
{
    const QuernChoices *choices = g_steal_pointer(&self->choices);
    g_autoptr(GError) error = NULL;
    g_autofree gboolean *chosen = choices->parts.parts || choices->parts.threads
                                      ? quern_part_choice_apply(&choices->parts, profile, &error)
                                      : NULL;
    if (chosen)
        quern_session_choose_parts(self->session, chosen, profile->n_parts);
    if (error)
        g_signal_emit_by_name(self, "remarked", error->message);

    char **events = choices->events;
    g_autoptr(GVariant) formulas =
        quern_settings_dup_formulas(quern_session_get_settings(self->session));
    g_autoptr(QuernMeasures) measures = events ? quern_measures_new(profile, formulas) : NULL;
    for (guint i = 0; events && events[i]; i++) {
        if (quern_measures_find(measures, events[i]) == QUERN_NONE) {
            g_autofree char *message =
                g_strdup_printf(_("This profile has no event %s"), events[i]);
            g_signal_emit_by_name(self, "remarked", message);
        }
    }
}

static void finish_load(QuernProfile *profile, const GError *error, gpointer data)
{
    QuernOpener *self = data;
    g_autofree char *location = g_strdup(self->loading_locations[0]);
    if (profile)
        show_profile(profile, self);
    end_load(self, profile != NULL);
    if (!profile) {
        g_signal_emit(self, failed_signal, 0, error->message, location);
        return;
    }
    g_autofree char *added = quern_describe_added_dumps(profile);
    if (added)
        g_signal_emit_by_name(self, "remarked", added);
    if (self->choices)
        apply_choices(self, profile);
    g_signal_emit(self, opened_signal, 0, profile);
}

void quern_opener_cancel(QuernOpener *self)
{
    if (self->job)
        end_load(self, FALSE);
}

void quern_opener_open(QuernOpener *self, const char *const *locations, QuernOpenFlags flags)
{
    g_auto(GStrv) wanted = g_strdupv((char **)locations);
    quern_opener_cancel(self);
    QuernLoadRequest request = {
        .locations = (const char *const *)wanted,
        .alone = (flags & QUERN_OPEN_ALONE) != 0,
        .base = flags & QUERN_OPEN_ADD ? quern_session_get_profile(self->session) : NULL,
        .on_progress = take_progress,
        .on_snapshot = flags & QUERN_OPEN_AGAIN ? NULL : show_profile,
        .user_data = self,
    };
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    if (request.base)
        g_strv_builder_addv(all, (const char **)self->open_locations);
    g_strv_builder_addv(all, (const char **)wanted);
    self->loading_locations = g_strv_builder_end(all);
    self->is_extension = request.base || flags & QUERN_OPEN_AGAIN;
    self->flags = flags;
    self->progress = (QuernProgress){.seconds_left = -1};
    self->job = quern_load_job_start(&request, finish_load);
    g_signal_emit(self, changed_signal, 0);
}

void quern_opener_start(QuernOpener *self, const char *const *locations,
                        const QuernChoices *choices)
{
    self->choices = choices;
    g_object_set(self->session, "split", choices->split, NULL);
    quern_session_set_first_places(self->session, &choices->places);
    if (choices->events)
        quern_session_set_events(self->session, (const char *const *)choices->events);
    if (locations)
        quern_opener_open(self, locations, choices->alone ? QUERN_OPEN_ALONE : QUERN_OPEN_REPLACE);
}

gboolean quern_opener_can_reload(QuernOpener *self)
{
    const QuernProfile *profile = quern_session_get_profile(self->session);
    return !self->job && profile && !profile->has_pipe;
}

void quern_opener_reload(QuernOpener *self)
{
    if (quern_opener_can_reload(self))
        quern_opener_open(self, (const char *const *)self->open_locations,
                          QUERN_OPEN_AGAIN | (self->was_alone ? QUERN_OPEN_ALONE : 0));
}

gboolean quern_opener_is_alone(QuernOpener *self)
{
    return self->was_alone;
}

const QuernProgress *quern_opener_get_progress(QuernOpener *self)
{
    return self->job ? &self->progress : NULL;
}

gboolean quern_opener_is_showing(QuernOpener *self)
{
    return self->is_showing;
}

const char *const *quern_opener_get_locations(QuernOpener *self)
{
    return (const char *const *)(self->job ? self->loading_locations : self->open_locations);
}

char *quern_opener_dup_name(QuernOpener *self)
{
    const char *const *locations = quern_opener_get_locations(self);
    if (!locations)
        return NULL;
    const char *last = quern_path_get_name(quern_location_get_label(locations[0]));
    g_autofree char *unescaped =
        strstr(locations[0], "://") ? g_uri_unescape_string(last, NULL) : NULL;
    g_autofree char *name = quern_text_printable(unescaped ? unescaped : last);
    guint n_others = g_strv_length((char **)locations) - 1;
    if (n_others == 0)
        return g_steal_pointer(&name);
    return g_strdup_printf(ngettext("%s and %u more", "%s and %u more", n_others), name, n_others);
}
