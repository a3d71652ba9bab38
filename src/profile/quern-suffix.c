#include "profile/quern-suffix.h"

static gboolean is_separator(const char *apostrophe)
{
    /* In `go''2` the first one is the prime of the name. */
    return apostrophe[1] != '\0' && apostrophe[1] != '\'';
}

static gboolean follows_operator(const char *text, const char *at)
{
    while (at > text && strchr("<>=-", at[-1]))
        at--;
    return at - text >= 8 && memcmp(at - 8, "operator", 8) == 0;
}

/* Rust writes a char constant as `'x'`, where x may itself be a bracket. */
static gboolean is_char_constant(const char *apostrophe)
{
    return apostrophe[1] != '\0' && apostrophe[2] == '\'';
}

/* Returns NULL if the angle brackets do not balance. */
static const char *find_end(const char *text, const char *marks)
{
    guint brackets = 0;
    guint angles = 0;
    const char *at = text;
    for (; *(at += strcspn(at, marks)) != '\0'; at++) {
        if (*at == '\'') {
            if (brackets + angles == 0 && at > text && is_separator(at))
                return at;
            if (brackets + angles > 0 && is_char_constant(at))
                at += 2;
        } else if (*at == '(' || *at == '[' || *at == '{') {
            brackets++;
        } else if (*at == ')' || *at == ']' || *at == '}') {
            brackets -= brackets > 0;
        } else if (brackets == 0 && *at == '<') {
            angles += !follows_operator(text, at);
        } else if (brackets == 0 && angles > 0) {
            angles -= at[-1] != '-' && !follows_operator(text, at);
        }
    }
    return angles == 0 ? at : NULL;
}

gsize quern_suffix_measure_name(const char *text)
{
    const char *end = find_end(text, "'()[]{}<>");
    /* A less-than in a template argument opens nothing. */
    if (!end)
        end = find_end(text, "'()[]{}");
    return (gsize)(end - text);
}

guint32 quern_suffix_read_level(const char *text, const char **rest)
{
    guint32 level = 0;
    const char *at = text;
    for (; g_ascii_isdigit(*at) && at - text < 9; at++)
        level = level * 10 + (guint32)(*at - '0');
    if (level < 2 || *text == '0' || (*at != '\0' && *at != '\'')) {
        *rest = text;
        return 1;
    }
    *rest = *at != '\0' && at[1] != '\0' ? at + 1 : NULL;
    return level;
}
