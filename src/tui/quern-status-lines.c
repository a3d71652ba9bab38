#include "tui/quern-status-lines.h"

#include "base/quern-text.h"
#include "present/quern-describe.h"
#include "session/quern-functions-model.h"

/* Writes at the right of @line, and takes that off it. */
static void append_right(QuernRect *line, const char *text, attr_t style)
{
    int width = MIN(quern_screen_measure(text), line->width * 2 / 3);
    line->width -= width;
    quern_screen_write((QuernRect){line->x + line->width, line->y, width, line->height}, text,
                       style, QUERN_FIT_LEFT);
}

void quern_status_draw_title(QuernRect line, QuernOpener *opener)
{
    QuernSession *session = quern_opener_get_session(opener);
    const QuernViewContext *context = quern_session_get_context(session);
    const QuernCosts *comparison = quern_session_get_comparison(session);
    g_autofree char *name =
        (comparison ? quern_opener_describe_sides : quern_opener_dup_name)(opener);
    g_autofree char *title = g_strdup_printf(" %s  ", name ? name : "");
    const char *raw_command = context ? quern_profile_get_command(context->costs->profile) : NULL;
    g_autofree char *command = quern_text_printable(raw_command ? raw_command : "");
    g_autoptr(GString) choices = g_string_new(NULL);
    if (context)
        g_string_append_printf(choices, "  %s ", context->shown[0]->title);
    if (context && context->costs->profile->n_parts > 1) {
        g_autofree char *parts = quern_describe_part_choice(context->costs);
        g_string_append_printf(choices, "· %s ", parts);
    }
    gboolean is_split;
    g_object_get(session, "split", &is_split, NULL);
    if (context && (is_split || context->costs->origins != NULL))
        g_string_append_printf(choices,
                               is_split == (context->costs->origins != NULL) ? "· %s " : "· %s… ",
                               _("split"));
    append_right(&line, choices->str, A_REVERSE | A_BOLD);
    quern_screen_append(&line, title, A_REVERSE | A_BOLD);
    quern_screen_write(line, command, A_REVERSE, QUERN_FIT_LEFT);
}

gboolean quern_status_draw_news(QuernRect line, const QuernLoading *loading, gboolean has_figures)
{
    const QuernProgress *progress = quern_opener_get_progress(loading->opener);
    if (loading->dialogue->message) {
        quern_screen_write(line, loading->dialogue->message, A_BOLD, QUERN_FIT_LEFT);
    } else if (progress) {
        g_autofree char *words = quern_progress_describe(progress);
        quern_screen_append(
            &line, has_figures ? _("Still loading: these figures are partial") : _("Loading…"),
            A_BOLD | quern_screen_ink(QUERN_INK_WARNING));
        quern_rect_take_columns(&line, 2);
        quern_screen_append(&line, words, A_NORMAL);
        quern_rect_take_columns(&line, 2);
        if (progress->size > 0)
            quern_screen_write_bar(line, (double)progress->n_read / (double)progress->size,
                                   quern_screen_ink(QUERN_INK_ACCENT));
    }
    return loading->dialogue->message || progress;
}

void quern_status_draw(QuernRect line, const QuernLoading *loading, gpointer functions,
                       const char *search)
{
    QuernSession *session = quern_opener_get_session(loading->opener);
    const QuernViewContext *context = quern_session_get_context(session);
    if (quern_status_draw_news(line, loading, context != NULL))
        return;
    if (quern_session_get_inline_progress(session)) {
        append_right(&line, _(" I cancels"), A_BOLD);
        quern_screen_write(line, quern_session_get_inline_progress(session), A_NORMAL,
                           QUERN_FIT_LEFT);
    } else if (context && context->costs->profile->interruption) {
        g_autofree char *loss = quern_describe_interruption(context->costs->profile);
        append_right(&line, _(" R retries"), A_BOLD);
        quern_screen_write(line, loss, A_BOLD | quern_screen_ink(QUERN_INK_WARNING),
                           QUERN_FIT_LEFT);
    } else if (context && quern_view_model_get_content(functions)) {
        g_autofree char *count = quern_functions_model_dup_count(functions);
        const QuernCosts *comparison = quern_session_get_comparison(session);
        g_autofree char *base =
            comparison ? quern_describe_total_change(context) : quern_describe_base(context);
        g_autofree char *query = search ? g_strdup_printf("/%s  ", search) : NULL;
        g_autofree char *status = g_strjoin(" · ", count, base, NULL);
        if (query && quern_screen_measure(query) + quern_screen_measure(status) > line.width)
            *strstr(status, " · ") = '\0';
        /* A warning of too few samples says more than the count. */
        gboolean drops_count = !query && context->costs->is_sampled &&
                               quern_screen_measure(status) > line.width &&
                               quern_screen_measure(base) <= line.width;
        quern_screen_append(&line, query ? query : "", A_BOLD);
        quern_screen_write(line, drops_count ? base : status, A_DIM, QUERN_FIT_LEFT);
    }
}
