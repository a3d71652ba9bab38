#include "tui/quern-time-strip.h"

#include "present/quern-sample-words.h"

#include <math.h>

enum {
    MAX_TRACKS = 3,
    LABEL_WIDTH = 12,
    MIN_HEIGHT = 16, /* that is left for the rest */
};

void quern_time_strip_init(QuernTimeStrip *self, QuernSession *session, QuernDialogue *dialogue)
{
    *self = (QuernTimeStrip){quern_view_model_new(QUERN_TYPE_ACTIVITY_MODEL, MAX_TRACKS, session),
                             dialogue};
    quern_view_model_set_shown(self->model, TRUE);
}

void quern_time_strip_clear(QuernTimeStrip *self)
{
    g_clear_object(&self->model);
}

/* A column is coloured where the selected function ran for most of it. */
static void draw_track(const QuernTimeStrip *self, const QuernActivity *activity, guint index,
                       QuernRect line)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    const QuernTrack *track = &g_array_index(activity->tracks, QuernTrack, index);
    double from;
    double to;
    quern_activity_model_get_selection(QUERN_ACTIVITY_MODEL(self->model), &from, &to);
    for (guint x = 0, width = (guint)line.width; x < width; x++) {
        guint first = x * activity->n_moments / width;
        guint end = MAX((x + 1) * activity->n_moments / width, first + 1);
        double level = 0;
        double function_level = 0;
        for (guint moment = first; moment < end; moment++) {
            level += (double)track->levels[moment] / (end - first);
            function_level += (double)track->function_levels[moment] / (end - first);
        }
        gboolean is_selected = x + 1 > from * width && x < to * width;
        quern_screen_append(
            &line, bars[MIN((gsize)ceil(level * 7), 7)],
            (function_level > level / 2 ? quern_screen_ink(QUERN_INK_ACCENT) : A_NORMAL) |
                (!is_selected    ? A_DIM
                 : to - from < 1 ? A_UNDERLINE | A_BOLD
                                 : A_NORMAL));
    }
}

QuernRect quern_time_strip_draw(const QuernTimeStrip *self, QuernRect *screen)
{
    const QuernActivity *activity = quern_view_model_get_content(self->model);
    if (!activity || screen->height - (int)activity->tracks->len < MIN_HEIGHT)
        return (QuernRect){0};
    QuernRect all = quern_rect_take_lines(screen, (int)activity->tracks->len);
    g_autofree char *end = quern_format_moment(activity->duration, activity->duration / 100);
    QuernRect rest = all;
    for (guint i = 0; i < activity->tracks->len; i++) {
        QuernRect line = quern_rect_take_lines(&rest, 1);
        g_autofree char *label = quern_activity_dup_label(activity, i);
        quern_screen_write(quern_rect_take_columns(&line, LABEL_WIDTH), label, A_DIM,
                           QUERN_FIT_MIDDLE);
        quern_rect_take_columns(&line, 1);
        draw_track(self, activity, i,
                   quern_rect_take_columns(&line, line.width - quern_screen_measure(end) - 1));
        quern_screen_write(line, i == 0 ? end : "", A_DIM, QUERN_FIT_RIGHT);
    }
    return all;
}

static void take_span(const char *text, QuernPromptEvent event, gpointer data)
{
    const QuernTimeStrip *self = data;
    QuernSession *session = quern_view_model_get_session(self->model);
    QuernSpan span = QUERN_WHOLE_SPAN;
    g_autoptr(GError) error = NULL;
    if (event != QUERN_PROMPT_ACCEPTED)
        return;
    g_autofree char *misfit =
        *text && !quern_span_parse(&span, text, &error)
            ? g_strdup(error->message)
            : quern_span_explain_misfit(
                  span, quern_profile_get_duration(quern_session_get_shown_profile(session)));
    quern_dialogue_say(self->dialogue, misfit);
    if (!misfit)
        quern_session_set_span(session, span);
}

void quern_time_strip_act(QuernTimeStrip *self, QuernAction action)
{
    g_return_if_fail(action >= QUERN_DO_SPAN && action <= QUERN_DO_WIDER);
    QuernSession *session = quern_view_model_get_session(self->model);
    if (quern_profile_get_duration(quern_session_get_shown_profile(session)) == 0)
        quern_dialogue_say(self->dialogue,
                           _("This profile has no times. Those of perf and Node do."));
    else if (action == QUERN_DO_SPAN)
        self->dialogue->prompt =
            quern_prompt_new(_("Seconds, as FROM..TO: "), FALSE, take_span, self);
    else
        quern_activity_model_step(QUERN_ACTIVITY_MODEL(self->model), action - QUERN_DO_EARLIER);
}
