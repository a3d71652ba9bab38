/* The warnings and the help: text to page through. */
#include "present/quern-describe.h"
#include "tui/quern-view.h"

typedef struct {
    QuernView view;
    char *text;
    GPtrArray *lines; /* as they are wrapped to @width */
    int width;
    QuernScroll scroll; /* its cursor is the top line */
} TextView;

static char *list_warnings(const QuernProfile *profile)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < profile->n_warnings; i++) {
        g_autofree char *warning = quern_describe_warning(&profile->warnings[i]);
        g_string_append_printf(text, "%s\n\n", warning);
    }
    return g_string_free(text, FALSE);
}

static void dispose(QuernView *view)
{
    g_clear_pointer(&((TextView *)view)->text, g_free);
    g_clear_pointer(&((TextView *)view)->lines, g_ptr_array_unref);
}

static void request(QuernView *view)
{
    dispose(view);
    ((TextView *)view)->text =
        view->id == QUERN_VIEW_HELP
            ? quern_keys_dup_help()
            : list_warnings(quern_session_get_context(view->session)->costs->profile);
}

static void draw(QuernView *view, QuernRect rect, gboolean has_focus)
{
    TextView *self = (TextView *)view;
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
                           view->id == QUERN_VIEW_HELP && *line != ' ' ? A_BOLD : A_NORMAL,
                           QUERN_FIT_LEFT);
    }
}

static gboolean act(QuernView *view, QuernAction action)
{
    return quern_scroll_move(&((TextView *)view)->scroll, action);
}

static gboolean click(QuernView *view, int x, int y, int wheel)
{
    for (int i = 0; i < 3 * ABS(wheel); i++)
        act(view, wheel < 0 ? QUERN_DO_UP : QUERN_DO_DOWN);
    return FALSE;
}

const QuernViewClass quern_text_view = {
    sizeof(TextView), dispose, dispose, request, NULL, draw, act, click};
