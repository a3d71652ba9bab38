#include "profile/quern-part-choice.h"
#include "session/quern-session-private.h"

void quern_session_set_events(QuernSession *self, const char *const *names)
{
    GStrv copy = g_strdupv((char **)names);
    g_strfreev(self->events);
    self->events = copy;
    quern_session_announce(self);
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
    quern_session_request_costs(self);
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
