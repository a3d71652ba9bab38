#include "base/quern-text.h"

enum {
    MAX_CODE_BYTES = 2000,
};

static gboolean is_harmful(gunichar c)
{
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static char *make_printable(const char *raw, gboolean is_code)
{
    GString *text = g_string_new(NULL);
    while (*raw) {
        if (is_code && text->len > MAX_CODE_BYTES)
            return g_string_free(g_string_append(text, "…"), FALSE);
        if (is_code && *raw == '\t') {
            g_string_append_c(text, *raw++);
            continue;
        }
        gunichar c = g_utf8_get_char_validated(raw, -1);
        if (c >= (gunichar)-2 || (c < 0x80 && is_harmful(c))) {
            g_string_append_printf(text, "\\x%02x", (guint8)*raw++);
            continue;
        }
        if (is_harmful(c))
            g_string_append_printf(text, "\\u%04x", c);
        else
            g_string_append_unichar(text, c);
        raw = g_utf8_next_char(raw);
    }
    return g_string_free(text, FALSE);
}

char *quern_text_printable(const char *raw)
{
    return make_printable(raw, FALSE);
}

char *quern_text_printable_code(const char *raw)
{
    return make_printable(raw, TRUE);
}

char *quern_text_for_tooltip(const char *raw)
{
    enum {
        MAX_CHARACTERS = 2000
    };
    g_autofree char *text = quern_text_printable(raw);
    if (g_utf8_strlen(text, -1) <= MAX_CHARACTERS)
        return g_steal_pointer(&text);
    *g_utf8_offset_to_pointer(text, MAX_CHARACTERS) = '\0';
    return g_strconcat(text, "…", NULL);
}

guint quern_text_width(const char *text)
{
    guint width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += g_unichar_iswide(c) ? 2 : g_unichar_iszerowidth(c) ? 0 : 1;
    }
    return width;
}

const char *quern_path_get_name(const char *path)
{
    const char *name = path;
    for (const char *at = path; *at; at++)
        if ((*at == '/' || *at == '\\') && at[1] != '\0')
            name = at + 1;
    return name;
}
