#include "tui/quern-prompt.h"

#include "code/quern-path.h"

struct QuernPrompt {
    char *label;
    gboolean is_path;
    QuernPromptFunc func;
    gpointer user_data;
    GString *text;
};

QuernPrompt *quern_prompt_new(const char *label, gboolean is_path, QuernPromptFunc func,
                              gpointer user_data)
{
    return g_memdup2(&(QuernPrompt){g_strdup(label), is_path, func, user_data, g_string_new(NULL)},
                     sizeof(QuernPrompt));
}

void quern_prompt_free(QuernPrompt *self)
{
    g_free(self->label);
    g_string_free(self->text, TRUE);
    g_free(self);
}

void quern_prompt_draw(const QuernPrompt *self, QuernRect line)
{
    const char *text = self->text->str;
    quern_screen_write(line, "", A_NORMAL, QUERN_FIT_LEFT);
    quern_screen_append(&line, self->label, A_BOLD);
    while (*text && quern_screen_measure(text) >= line.width)
        text = g_utf8_next_char(text);
    quern_screen_append(&line, text, A_NORMAL);
    wmove(stdscr, line.y, line.x);
}

/* As far as the names in the folder agree. */
static void complete_path(GString *text)
{
    g_autofree char *path = quern_path_expand(text->str);
    const char *start = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    g_autofree char *folder =
        start > path ? g_strndup(path, (gsize)(start - path)) : g_strdup("./");
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);
    g_autofree char *common = NULL;
    guint n_matches = 0;
    for (const char *name; names && (name = g_dir_read_name(names));) {
        if (!g_str_has_prefix(name, start) || !g_utf8_validate(name, -1, NULL))
            continue;
        if (n_matches++ == 0)
            common = g_strdup(name);
        while (!g_str_has_prefix(name, common))
            *g_utf8_prev_char(common + strlen(common)) = '\0';
    }
    if (!common)
        return;
    g_autofree char *whole = g_strconcat(folder, common, NULL);
    g_string_append(text, common + strlen(start));
    if (n_matches == 1 && g_file_test(whole, G_FILE_TEST_IS_DIR))
        g_string_append_c(text, '/');
}

static void delete_word(GString *text)
{
    gsize length = text->len - (text->len > 0);
    while (length > 0 && !strchr(" /", text->str[length - 1]))
        length--;
    g_string_truncate(text, length);
}

gboolean quern_prompt_type(QuernPrompt *self, QuernKeyCode key)
{
    GString *text = self->text;
    gboolean deletes = key == QUERN_KEY(KEY_BACKSPACE) || key == 0x7f || key == '\b';
    QuernPromptEvent event = QUERN_PROMPT_EDITED;
    if (key == '\r' || key == '\n' || key == QUERN_KEY(KEY_ENTER))
        event = QUERN_PROMPT_ACCEPTED;
    else if (key == QUERN_KEY_ESCAPE || (deletes && text->len == 0))
        event = QUERN_PROMPT_CANCELLED;
    else if (deletes)
        g_string_truncate(text, (gsize)(g_utf8_prev_char(text->str + text->len) - text->str));
    else if (key == QUERN_CONTROL('u'))
        g_string_truncate(text, 0);
    else if (key == QUERN_CONTROL('w'))
        delete_word(text);
    else if (key == '\t' && self->is_path)
        complete_path(text);
    else if (g_unichar_validate(key) && g_unichar_isprint(key))
        g_string_append_unichar(text, key);
    self->func(text->str, event, self->user_data);
    return event == QUERN_PROMPT_EDITED;
}
