#include "tui/quern-text-pane.h"

typedef struct {
    QuernPane pane;
    char *text;
    gboolean has_headings;
    GPtrArray *lines; /* as they are wrapped to @width */
    int width;
    QuernScroll scroll; /* its cursor is the top line */
} TextPane;

static void dispose(QuernPane *pane)
{
    g_clear_pointer(&((TextPane *)pane)->text, g_free);
    g_clear_pointer(&((TextPane *)pane)->lines, g_ptr_array_unref);
}

void quern_text_pane_take_text(QuernPane *pane, char *text, gboolean has_headings)
{
    g_return_if_fail(pane->klass == &quern_text_pane);

    dispose(pane);
    ((TextPane *)pane)->text = text;
    ((TextPane *)pane)->has_headings = has_headings;
}

static void draw(QuernPane *pane, QuernRect rect, gboolean has_focus, gboolean shows_values)
{
    TextPane *self = (TextPane *)pane;
    if (!self->lines || rect.width != self->width) {
        g_clear_pointer(&self->lines, g_ptr_array_unref);
        self->lines = quern_screen_wrap(self->text, rect.width);
        self->width = rect.width;
    }
    quern_scroll_place(&self->scroll, rect,
                       self->lines->len + 1 - MIN(self->lines->len, (guint)rect.height));
    for (guint i = self->scroll.cursor; i < self->lines->len && rect.height > 0; i++) {
        const char *line = self->lines->pdata[i];
        quern_screen_write(quern_rect_take_lines(&rect, 1), line,
                           self->has_headings && *line != ' ' ? A_BOLD : A_NORMAL, QUERN_FIT_LEFT);
    }
}

static gboolean act(QuernPane *pane, QuernAction action)
{
    return quern_scroll_move(&((TextPane *)pane)->scroll, action);
}

static gboolean click(QuernPane *pane, int x, int y, int wheel)
{
    for (int i = 0; i < 3 * ABS(wheel); i++)
        act(pane, wheel < 0 ? QUERN_DO_UP : QUERN_DO_DOWN);
    return FALSE;
}

const QuernPaneClass quern_text_pane = {sizeof(TextPane), NULL, dispose, NULL, draw, act, click};
