#include "tui/quern-popup.h"

#include "base/quern-basics.h"

struct QuernPopup {
    char *title;
    QuernChoiceFunc on_chosen;
    gpointer user_data;
    GPtrArray *labels;
    GArray *choices;
    int width;
    QuernScroll scroll;
};

QuernPopup *quern_popup_new(const char *title, QuernChoiceFunc on_chosen, gpointer user_data)
{
    QuernPopup *self = g_new(QuernPopup, 1);
    *self = (QuernPopup){.title = g_strdup_printf(" %s ", title),
                         .on_chosen = on_chosen,
                         .user_data = user_data,
                         .labels = g_ptr_array_new_with_free_func(g_free),
                         .choices = g_array_new(FALSE, FALSE, sizeof(guint)),
                         .width = quern_screen_measure(title) + 4};
    return self;
}

void quern_popup_free(QuernPopup *self)
{
    g_free(self->title);
    g_ptr_array_unref(self->labels);
    g_array_unref(self->choices);
    g_free(self);
}

void quern_popup_add(QuernPopup *self, const char *label, guint choice, gboolean is_current)
{
    char *line = g_strdup_printf(" %s %s ", is_current ? "●" : " ", label);
    self->width = MAX(self->width, quern_screen_measure(line));
    self->scroll.cursor = is_current ? self->labels->len : self->scroll.cursor;
    g_ptr_array_add(self->labels, line);
    g_array_append_val(self->choices, choice);
    self->scroll.length++;
}

static void draw_rule(QuernRect line, const char *left, const char *title, const char *right)
{
    quern_screen_repeat(line, "─", A_NORMAL);
    quern_screen_write((QuernRect){line.x + line.width - 1, line.y, 1, 1}, right, A_NORMAL,
                       QUERN_FIT_LEFT);
    line.width--;
    quern_screen_append(&line, left, A_NORMAL);
    quern_screen_append(&line, title, A_BOLD);
}

void quern_popup_draw(QuernPopup *self, QuernRect screen)
{
    QuernRect box = {.width = MIN(self->width + 2, screen.width),
                     .height = MIN((int)self->labels->len + 2, screen.height)};
    box.x = screen.x + (screen.width - box.width) / 2;
    box.y = screen.y + (screen.height - box.height) / 3;
    quern_screen_repeat(box, "│", A_NORMAL);
    draw_rule((QuernRect){box.x, box.y, box.width, 1}, "┌", self->title, "┐");
    draw_rule((QuernRect){box.x, box.y + box.height - 1, box.width, 1}, "└", "", "┘");
    quern_scroll_place(&self->scroll,
                       (QuernRect){box.x + 1, box.y + 1, box.width - 2, box.height - 2},
                       self->labels->len);
    QuernRect line;
    for (guint i = self->scroll.top; (line = quern_scroll_get_line(&self->scroll, i)).height > 0;
         i++)
        quern_screen_write(line, self->labels->pdata[i],
                           i == self->scroll.cursor ? A_REVERSE : A_NORMAL, QUERN_FIT_LEFT);
}

gboolean quern_popup_act(QuernPopup *self, QuernAction action)
{
    if (action == QUERN_DO_ACTIVATE && self->choices->len > 0)
        self->on_chosen(g_array_index(self->choices, guint, self->scroll.cursor), self->user_data);
    quern_scroll_move(&self->scroll, action);
    return action != QUERN_DO_ACTIVATE && action != QUERN_DO_BACK && action != QUERN_DO_QUIT;
}

gboolean quern_popup_click(QuernPopup *self, int x, int y, int wheel)
{
    guint row = quern_scroll_find(&self->scroll, x, y);
    if (wheel != 0)
        return quern_popup_act(self, wheel < 0 ? QUERN_DO_UP : QUERN_DO_DOWN);
    self->scroll.cursor = row;
    return quern_popup_act(self, row == QUERN_NONE ? QUERN_DO_BACK : QUERN_DO_ACTIVATE);
}
