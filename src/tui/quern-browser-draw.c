/* The frame around the views: title, tabs, the selected function, status and footer. */
#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-change-words.h"
#include "present/quern-describe.h"
#include "present/quern-function-table.h"
#include "settings/quern-settings.h"
#include "tui/quern-browser-private.h"

enum {
    MIN_WIDTH_FOR_TWO_PANES = 140,
    MAX_LIST_WIDTH = 90,
    MIN_WIDTH = 30,
    MIN_HEIGHT = 8,
};

/* Writes at the right of @line, and takes that off it. */
static void append_right(QuernRect *line, const char *text, attr_t style)
{
    int width = MIN(quern_screen_measure(text), line->width * 2 / 3);
    line->width -= width;
    quern_screen_write((QuernRect){line->x + line->width, line->y, width, line->height}, text,
                       style, QUERN_FIT_LEFT);
}

static void draw_title(QuernBrowser *self, QuernRect line, const QuernViewContext *context)
{
    const QuernComparison *comparison = quern_session_get_comparison(self->session);
    g_autofree char *name =
        (comparison ? quern_opener_describe_sides : quern_opener_dup_name)(self->opener);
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
    g_object_get(self->session, "split", &is_split, NULL);
    if (context && (is_split || context->costs->split))
        g_string_append_printf(choices, is_split == context->costs->split ? "· %s " : "· %s… ",
                               _("split"));
    append_right(&line, choices->str, A_REVERSE | A_BOLD);
    quern_screen_append(&line, title, A_REVERSE | A_BOLD);
    quern_screen_write(line, command, A_REVERSE, QUERN_FIT_LEFT);
}

static void add_button(QuernBrowser *self, QuernRect start, QuernRect end, QuernKeyCode key)
{
    start.width = end.x - start.x;
    g_array_append_vals(self->buttons, &(QuernButton){start, key}, 1);
}

/* Where room is short, the tabs lose their numbers, and then all but the current one its end. */
static void draw_tabs(QuernBrowser *self, QuernRect line)
{
    int width = 0;
    int n_tabs = 0;
    for (QuernViewId id = 0; id < QUERN_N_VIEWS; id++) {
        width += quern_browser_has_view(self, id)
                     ? quern_screen_measure(quern_view_get_title(id)) + 1
                     : 0;
        n_tabs += quern_browser_has_view(self, id);
    }
    int padding = width + 3 * n_tabs <= line.width ? 2 : 0;
    gboolean has_numbers = width + n_tabs <= line.width + 1;
    int limit = width <= line.width + 1 ? line.width : (line.width - 12) / MAX(n_tabs - 1, 1) - 1;
    for (QuernViewId id = 0; id < QUERN_N_VIEWS; id++) {
        if (!quern_browser_has_view(self, id))
            continue;
        QuernRect start = line;
        const char *title = quern_view_get_title(id);
        char number[] = {(char)('1' + id), padding ? ' ' : '\0', '\0'};
        attr_t style = id == self->current
                           ? A_BOLD | A_UNDERLINE | quern_screen_ink(QUERN_INK_ACCENT)
                       : id == QUERN_VIEW_WARNINGS ? quern_screen_ink(QUERN_INK_WARNING)
                       : self->rects[id].width > 0 ? A_UNDERLINE
                                                   : A_NORMAL;
        quern_screen_append(&line, has_numbers ? number : "", A_DIM);
        quern_screen_write(
            quern_rect_take_columns(
                &line, MIN(quern_screen_measure(title), id == self->current ? line.width : limit)),
            title, style, QUERN_FIT_CLIP);
        add_button(self, start, line, '1' + id);
        quern_rect_take_columns(&line, 1 + padding / 2);
    }
}

static void draw_function(QuernBrowser *self, QuernRect *pane)
{
    QuernViewContext side;
    const QuernViewContext *context = &side;
    guint32 row = quern_session_get_subject(self->session, &side);
    if (row == QUERN_NONE)
        return;
    const QuernCosts *costs = context->costs;
    g_autofree char *name = quern_name_shorten(quern_costs_get_name(costs, row));
    g_autofree char *location =
        quern_describe_location(quern_costs_get_function(costs, row), FALSE);
    g_autofree char *shares = quern_describe_costs(context, row);
    g_autofree char *calls = quern_describe_calls(context, row);
    g_autofree char *figures = g_strjoin(context->comparison ? "\n" : " · ", shares, calls, NULL);
    g_autofree char *cycle = quern_describe_cycle(context, row);
    QuernRect line = quern_rect_take_lines(pane, 1);
    quern_screen_append(&line, name, A_BOLD);
    quern_rect_take_columns(&line, 2);
    quern_screen_write(line, location, A_DIM, QUERN_FIT_RIGHT);
    if (context->comparison) {
        const char *remark = quern_describe_one_sidedness(context, row);
        quern_screen_write_wrapped(pane, figures, A_NORMAL, 3);
        quern_screen_write_wrapped(pane, remark ? remark : "", A_DIM, 2);
        return;
    }
    /* A figure is left out rather than cut. */
    for (char *last;
         quern_screen_measure(figures) > pane->width && (last = g_strrstr(figures, " · "));)
        *last = '\0';
    quern_screen_write(quern_rect_take_lines(pane, 1), figures, A_NORMAL, QUERN_FIT_LEFT);
    if (cycle && self->beside == QUERN_VIEW_CALLS)
        quern_screen_write_wrapped(pane, cycle, A_DIM, 2);
}

static void draw_view(QuernBrowser *self, QuernViewId id)
{
    QuernView *view = self->views[id];
    if (id >= QUERN_VIEW_CALLS && id <= QUERN_VIEW_PARTS)
        draw_function(self, &self->rects[id]);
    quern_view_freshen(view);
    view->klass->draw(view, self->rects[id], id == self->current);
}

static void divide_body(QuernBrowser *self, QuernRect body)
{
    if (body.width < MIN_WIDTH_FOR_TWO_PANES || self->current == QUERN_VIEW_HELP) {
        self->rects[self->current] = body;
        return;
    }
    self->rects[QUERN_VIEW_FUNCTIONS] =
        quern_rect_take_columns(&body, MIN(body.width * 44 / 100, MAX_LIST_WIDTH));
    quern_screen_repeat(quern_rect_take_columns(&body, 1), "│", A_DIM);
    quern_rect_take_columns(&body, 1);
    self->rects[self->beside] = body;
}

static void draw_status(QuernBrowser *self, QuernRect line, const QuernViewContext *context)
{
    const QuernProgress *progress = quern_opener_get_progress(self->opener);
    QuernTable *list = quern_functions_view_get_table(self->views[QUERN_VIEW_FUNCTIONS]);
    if (self->message) {
        quern_screen_write(line, self->message, A_BOLD, QUERN_FIT_LEFT);
    } else if (progress) {
        g_autofree char *words = quern_progress_describe(progress);
        quern_screen_append(&line,
                            context ? _("Still loading: these figures are partial") : _("Loading…"),
                            A_BOLD | quern_screen_ink(QUERN_INK_WARNING));
        quern_rect_take_columns(&line, 2);
        quern_screen_append(&line, words, A_NORMAL);
        quern_rect_take_columns(&line, 2);
        if (progress->size > 0)
            quern_screen_write_bar(line, (double)progress->n_read / (double)progress->size,
                                   quern_screen_ink(QUERN_INK_ACCENT));
    } else if (context && context->costs->profile->interruption) {
        g_autofree char *loss = quern_describe_interruption(context->costs->profile);
        append_right(&line, _(" R retries"), A_BOLD);
        quern_screen_write(line, loss, A_BOLD | quern_screen_ink(QUERN_INK_WARNING),
                           QUERN_FIT_LEFT);
    } else if (context && list) {
        g_autofree char *count = quern_function_table_describe_count(QUERN_FUNCTION_TABLE(list));
        const QuernComparison *comparison = quern_session_get_comparison(self->session);
        g_autofree char *base = comparison ? quern_describe_total_change(comparison, context)
                                           : quern_describe_base(context);
        g_autofree char *search = self->search ? g_strdup_printf("/%s  ", self->search) : NULL;
        g_autofree char *status = g_strjoin(" · ", count, base, NULL);
        if (search && quern_screen_measure(search) + quern_screen_measure(status) > line.width)
            *strstr(status, " · ") = '\0';
        quern_screen_append(&line, search ? search : "", A_BOLD);
        quern_screen_write(line, status, A_DIM, QUERN_FIT_LEFT);
    }
}

static int draw_key(QuernBrowser *self, QuernRect *line, const QuernBinding *binding)
{
    g_autofree char *name = quern_key_dup_name(binding->keys[0]);
    g_autofree char *word = g_strdup_printf(
        " %s", binding->action == QUERN_DO_PERCENT && self->shows_values ? _("percent")
                                                                         : _(binding->footer));
    if (line) {
        QuernRect start = *line;
        quern_screen_append(line, name, A_BOLD | quern_screen_ink(QUERN_INK_ACCENT));
        quern_screen_append(line, word, A_NORMAL);
        add_button(self, start, *line, binding->keys[0]);
        quern_rect_take_columns(line, 2);
    }
    return quern_screen_measure(name) + quern_screen_measure(word) + 2;
}

/* Help and Quit, the last two, are always there; the others as far as they fit. */
static void draw_footer(QuernBrowser *self, QuernRect line)
{
    int reserve = -2;
    for (const QuernBinding *binding = quern_bindings; binding->action; binding++)
        reserve += binding->action >= QUERN_DO_HELP ? draw_key(self, NULL, binding) : 0;
    for (const QuernBinding *binding = quern_bindings; binding->action; binding++)
        if (binding->footer && binding->views >> self->current & 1 &&
            (binding->action >= QUERN_DO_HELP ||
             draw_key(self, NULL, binding) + reserve <= line.width))
            draw_key(self, &line, binding);
}

void quern_browser_draw(gpointer browser)
{
    QuernBrowser *self = browser;
    quern_browser_take_held_keys(self);
    const QuernViewContext *context = quern_session_get_context(self->session);
    QuernRect screen = {0, 0, COLS, LINES};
    werase(stdscr);
    g_array_set_size(self->buttons, 0);
    memset(self->rects, 0, sizeof self->rects);
    if (screen.width < MIN_WIDTH || screen.height < MIN_HEIGHT) {
        quern_screen_write_wrapped(&screen, _("Too small"), A_NORMAL, LINES);
        wrefresh(stdscr);
        return;
    }
    draw_title(self, quern_rect_take_lines(&screen, 1), context);
    const char *problem = quern_settings_get_problem(quern_session_get_settings(self->session));
    if (problem)
        quern_screen_write_wrapped(&screen, problem, A_BOLD | quern_screen_ink(QUERN_INK_WARNING),
                                   LINES / MIN_HEIGHT);
    QuernRect tabs = quern_rect_take_lines(&screen, 1);
    QuernRect body = quern_rect_take_lines(&screen, screen.height - 2);
    QuernRect status = quern_rect_take_lines(&screen, 1);
    if (context)
        quern_view_freshen(self->views[QUERN_VIEW_FUNCTIONS]);
    if (context)
        divide_body(self, body);
    else
        quern_screen_write_placeholder(body,
                                       _("The first functions appear as soon as they are read"));
    for (QuernViewId id = 0; context && id < QUERN_N_VIEWS; id++)
        if (self->rects[id].width > 0)
            draw_view(self, id);
    draw_tabs(self, tabs);
    draw_status(self, status, context);
    draw_footer(self, screen);
    if (self->popup)
        quern_popup_draw(self->popup, body);
    if (self->prompt)
        quern_prompt_draw(self->prompt, status);
    wrefresh(stdscr);
    curs_set(self->prompt ? 1 : 0);
}
