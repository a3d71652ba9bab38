#include "tui/quern-tabs.h"

#include "present/quern-describe.h"
#include "present/quern-prune-words.h"
#include "tui/quern-flame-pane.h"
#include "tui/quern-footer.h"
#include "tui/quern-listing-pane.h"
#include "tui/quern-pair-pane.h"
#include "tui/quern-table-pane.h"
#include "tui/quern-text-pane.h"

enum {
    MIN_WIDTH_FOR_TWO_PANES = 140,
    MAX_LIST_WIDTH = 90,
};

const char *quern_tabs_explain_absence(const QuernTabs *self, guint tab)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    if (tab < self->warnings)
        return quern_view_info_explain_absence(self->items[tab].info, self->session);
    return context && context->costs->profile->n_warnings > 0 ? NULL : _("There are no warnings.");
}

gboolean quern_tabs_has_label(const QuernTabs *self, guint tab)
{
    return tab < self->help && !quern_tabs_explain_absence(self, tab);
}

gboolean quern_tabs_set_shown(QuernTabs *self, guint tab, gboolean is_shown)
{
    gboolean is_busy = FALSE;
    for (guint i = 0; i < self->panes->len; i++) {
        const QuernPane *pane = self->panes->pdata[i];
        if (!pane->info || pane->info->terminal_tab != tab + 1)
            continue;
        /* The status line counts the rows of the list. */
        quern_view_model_set_shown(pane->model, is_shown || tab == QUERN_TAB_FUNCTIONS);
        is_busy |= quern_view_model_is_busy(pane->model);
    }
    return is_busy;
}

void quern_tabs_show(QuernTabs *self, guint tab)
{
    if (tab == self->help)
        self->before_help = self->current;
    else if (tab != QUERN_TAB_FUNCTIONS)
        self->beside = tab;
    self->current = tab;
}

void quern_tabs_cycle(QuernTabs *self, guint step)
{
    guint tab = self->current;
    do
        tab = (tab + step) % (self->help + 1);
    while (!quern_tabs_has_label(self, tab));
    quern_tabs_show(self, tab);
}

/* Where room is short, the tabs lose their numbers, and then all but the current one its end. */
static void draw_labels(QuernTabs *self, QuernRect line, GArray *buttons)
{
    int width = 0;
    int n_tabs = 0;
    for (guint id = 0; id <= self->help; id++) {
        width +=
            quern_tabs_has_label(self, id) ? quern_screen_measure(self->items[id].title) + 1 : 0;
        n_tabs += quern_tabs_has_label(self, id);
    }
    int padding = width + 3 * n_tabs <= line.width ? 2 : 0;
    gboolean has_numbers = width + n_tabs <= line.width + 1;
    int limit = width <= line.width + 1 ? line.width : (line.width - 12) / MAX(n_tabs - 1, 1) - 1;
    for (guint id = 0; id <= self->help; id++) {
        if (!quern_tabs_has_label(self, id))
            continue;
        QuernRect start = line;
        const char *title = self->items[id].title;
        char number[] = {(char)('1' + id), padding ? ' ' : '\0', '\0'};
        attr_t style = id == self->current
                           ? A_BOLD | A_UNDERLINE | quern_screen_ink(QUERN_INK_ACCENT)
                       : id == self->warnings           ? quern_screen_ink(QUERN_INK_WARNING)
                       : self->items[id].rect.width > 0 ? A_UNDERLINE
                                                        : A_NORMAL;
        quern_screen_append(&line, has_numbers ? number : "", A_DIM);
        quern_screen_write(
            quern_rect_take_columns(
                &line, MIN(quern_screen_measure(title), id == self->current ? line.width : limit)),
            title, style, QUERN_FIT_CLIP);
        quern_buttons_add(buttons, start, line, '1' + id);
        quern_rect_take_columns(&line, 1 + padding / 2);
    }
}

static void draw_function(QuernTabs *self, QuernRect *pane)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    guint32 function = quern_session_get_selected(self->session);
    if (function == QUERN_NONE)
        return;
    const QuernCosts *costs = context->costs;
    g_autofree char *name = quern_costs_dup_short_name(costs, function);
    g_autofree char *location =
        quern_describe_location(quern_costs_get_function(costs, function), FALSE);
    g_autofree char *shares = quern_describe_costs(context, function);
    g_autofree char *calls = quern_describe_calls(context, function);
    g_autofree char *figures =
        g_strjoin(context->shown[0]->old ? "\n" : " · ", shares, calls, NULL);
    g_autofree char *cycle = quern_describe_cycle(context, function);
    QuernRect line = quern_rect_take_lines(pane, 1);
    quern_screen_append(&line, name, A_BOLD);
    quern_rect_take_columns(&line, 2);
    quern_screen_write(line, location, A_DIM, QUERN_FIT_RIGHT);
    if (context->shown[0]->old) {
        const char *remark = quern_describe_one_sidedness(context, function);
        quern_screen_write_wrapped(pane, figures, A_NORMAL, 3);
        quern_screen_write_wrapped(pane, remark ? remark : "", A_DIM, 2);
        return;
    }
    /* A figure is left out rather than cut. */
    for (char *last;
         quern_screen_measure(figures) > pane->width && (last = g_strrstr(figures, " · "));)
        *last = '\0';
    quern_screen_write(quern_rect_take_lines(pane, 1), figures, A_NORMAL, QUERN_FIT_LEFT);
    g_autofree char *hidden = quern_describe_hidden_calls(context, function);
    if (hidden)
        quern_screen_write_wrapped(pane, hidden, A_DIM, 2);
    if (cycle && self->beside == QUERN_TAB_CALLS)
        quern_screen_write_wrapped(pane, cycle, A_DIM, 2);
}

static gboolean shows_both_listings(const QuernTabs *self)
{
    const QuernViewInfo *info = self->items[self->current].info;
    return self->shows_both_listings && info && info->content == QUERN_CONTENT_LISTING &&
           !quern_tabs_explain_absence(self, quern_views_find("assembly")->terminal_tab - 1);
}

static void draw_tab(QuernTabs *self, guint id)
{
    QuernTab *tab = &self->items[id];
    if (tab->info && id != QUERN_TAB_FUNCTIONS && !shows_both_listings(self))
        draw_function(self, &tab->rect);
    tab->pane->klass->draw(tab->pane, tab->rect, id == self->current, self->shows_values);
}

static void divide_among_listings(QuernTabs *self, QuernRect body)
{
    QuernTab *source = &self->items[quern_views_find("source")->terminal_tab - 1];
    draw_function(self, &body);
    if (body.width >= MIN_WIDTH_FOR_TWO_PANES) {
        source->rect = quern_rect_take_columns(&body, body.width / 2);
        quern_screen_repeat(quern_rect_take_columns(&body, 1), "│", A_DIM);
    } else {
        source->rect = quern_rect_take_lines(&body, body.height / 2);
    }
    self->items[quern_views_find("assembly")->terminal_tab - 1].rect = body;
}

static void divide_body(QuernTabs *self, QuernRect body)
{
    if (shows_both_listings(self)) {
        divide_among_listings(self, body);
        return;
    }
    if (body.width < MIN_WIDTH_FOR_TWO_PANES || self->current == self->help) {
        self->items[self->current].rect = body;
        return;
    }
    self->items[QUERN_TAB_FUNCTIONS].rect =
        quern_rect_take_columns(&body, MIN(body.width * 44 / 100, MAX_LIST_WIDTH));
    quern_screen_repeat(quern_rect_take_columns(&body, 1), "│", A_DIM);
    quern_rect_take_columns(&body, 1);
    self->items[self->beside].rect = body;
}

void quern_tabs_put_away(QuernTabs *self)
{
    for (guint id = 0; id <= self->help; id++)
        self->items[id].rect = (QuernRect){0};
}

void quern_tabs_draw(QuernTabs *self, QuernRect *body, GArray *buttons)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    QuernRect labels = quern_rect_take_lines(body, 1);
    if (context)
        divide_body(self, *body);
    else
        quern_screen_write_placeholder(*body,
                                       _("The first functions appear as soon as they are read"));
    for (guint id = 0; context && id <= self->help; id++) {
        quern_tabs_set_shown(self, id, self->items[id].rect.width > 0);
        if (self->items[id].rect.width > 0)
            draw_tab(self, id);
    }
    draw_labels(self, labels, buttons);
}

static char *list_warnings(const QuernProfile *profile)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < profile->n_warnings; i++) {
        g_autofree char *warning = quern_describe_warning(&profile->warnings[i]);
        g_string_append_printf(text, "%s\n\n", warning);
    }
    return g_string_free(text, FALSE);
}

void quern_tabs_renew_warnings(QuernTabs *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    if (context && g_set_object(&self->warned_profile, context->costs->profile))
        quern_text_pane_take_text(self->items[self->warnings].pane,
                                  list_warnings(self->warned_profile), FALSE);
}

static QuernPane *keep_pane(QuernTabs *self, QuernPane *pane)
{
    g_ptr_array_add(self->panes, pane);
    return pane;
}

static void add_view(QuernTabs *self, const QuernViewInfo *info)
{
    static const QuernPaneClass *const drawings[QUERN_N_CONTENTS] = {
        [QUERN_CONTENT_FUNCTIONS] = &quern_table_pane,
        [QUERN_CONTENT_TABLE] = &quern_table_pane,
        [QUERN_CONTENT_PARTS] = &quern_table_pane,
        [QUERN_CONTENT_TREE] = &quern_table_pane,
        [QUERN_CONTENT_PICTURE] = &quern_flame_pane,
        [QUERN_CONTENT_LISTING] = &quern_listing_pane,
    };
    QuernTab *tab = &self->items[info->terminal_tab - 1];
    QuernPane *pane = keep_pane(
        self, quern_pane_new(drawings[info->content], info, self->session, self->dialogue));
    if (tab->pane)
        tab->pane = keep_pane(self, quern_pair_pane_new(tab->pane, pane));
    else
        *tab = (QuernTab){info->id, quern_view_info_get_terminal_title(info), info, pane, {0}};
}

static QuernTab make_page(QuernTabs *self, const char *id, const char *title)
{
    QuernPane *pane = quern_pane_new(&quern_text_pane, NULL, self->session, self->dialogue);
    return (QuernTab){id, title, NULL, keep_pane(self, pane), {0}};
}

void quern_tabs_init(QuernTabs *self, QuernSession *session, QuernDialogue *dialogue)
{
    *self = (QuernTabs){.session = session, .dialogue = dialogue, .beside = QUERN_TAB_CALLS};
    while (quern_views_find_terminal_tab(self->warnings + 1))
        self->warnings++;
    self->help = self->warnings + 1;
    self->items = g_new0(QuernTab, self->help + 1);
    self->panes = g_ptr_array_new_with_free_func((GDestroyNotify)quern_pane_free);
    for (const QuernViewInfo *info = quern_views; info->id; info++)
        if (info->terminal_tab > 0)
            add_view(self, info);
    self->items[self->warnings] = make_page(self, "warnings", _("Warnings"));
    self->items[self->help] = make_page(self, "help", _("Help"));
    quern_text_pane_take_text(self->items[self->help].pane, quern_keys_dup_help(FALSE), TRUE);
    quern_tabs_set_shown(self, QUERN_TAB_FUNCTIONS, TRUE);
}

void quern_tabs_clear(QuernTabs *self)
{
    g_ptr_array_unref(self->panes);
    g_free(self->items);
    g_clear_object(&self->warned_profile);
}
