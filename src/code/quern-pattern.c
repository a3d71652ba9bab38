#include "code/quern-pattern.h"

#include "base/quern-text.h"
#include "code/quern-name.h"

#include <fnmatch.h>

#define FILE_KEY "file="
#define OBJECT_KEY "object="

enum {
    MAX_SUGGESTIONS = 5,
    MAX_COMPARED = 64,
};

static gboolean matches_glob(const char *glob, const char *text)
{
    return fnmatch(glob, text, FNM_NOESCAPE) == 0;
}

/* "vendor/a*" fits from any folder on. */
static gboolean matches_path(const char *glob, const char *path)
{
    if (!path)
        return FALSE;
    for (const char *rest = path; strchr(glob, '/') && (rest = strchr(rest, '/'));)
        if (matches_glob(glob, ++rest))
            return TRUE;
    return g_str_equal(glob, path) || matches_glob(glob, path) ||
           matches_glob(glob, quern_path_get_name(path));
}

static gboolean is_named(const char *pattern, const QuernFunction *function)
{
    return g_str_equal(pattern, function->name) || g_str_equal(pattern, function->label);
}

/* So "std::*" also takes "void std::sort<…>(…)", and "ns::f" all overloads of that. */
static gboolean fits_name(const char *pattern, const QuernFunction *function)
{
    if (matches_glob(pattern, function->label) ||
        (function->name != function->label && matches_glob(pattern, function->name)))
        return TRUE;
    g_autofree char *bare =
        strchr(function->label, '(') ? quern_name_drop_signature(function->label) : NULL;
    return bare && matches_glob(pattern, bare);
}

static gboolean is_in_file(const char *pattern, const QuernFunction *function)
{
    return matches_path(pattern + strlen(FILE_KEY), quern_function_get_source(function));
}

static gboolean is_in_object(const char *pattern, const QuernFunction *function)
{
    return matches_path(pattern + strlen(OBJECT_KEY), function->object);
}

guint32 quern_pattern_choose(const char *pattern, const QuernFunction *functions,
                             guint32 n_functions, guint8 *is_chosen)
{
    gboolean (*const tests[])(const char *, const QuernFunction *) = {
        is_named, g_str_has_prefix(pattern, FILE_KEY)     ? is_in_file
                  : g_str_has_prefix(pattern, OBJECT_KEY) ? is_in_object
                                                          : fits_name};
    guint32 n_chosen = 0;
    for (gsize test = 0; test < G_N_ELEMENTS(tests) && n_chosen == 0; test++) {
        for (guint32 i = 0; i < n_functions; i++) {
            gboolean is_match = tests[test](pattern, &functions[i]);
            is_chosen[i] |= is_match != FALSE;
            n_chosen += is_match != FALSE;
        }
    }
    return n_chosen;
}

/* The fewest edits that turn @word into some piece of @text, in any case. */
static guint measure_distance(const char *word, const char *text)
{
    gsize length = strnlen(word, MAX_COMPARED);
    guint column[MAX_COMPARED + 1];
    for (guint i = 0; i <= length; i++)
        column[i] = i;
    guint least = column[length];
    for (; *text; text++) {
        for (guint i = 1, diagonal = 0; i <= length; i++) {
            guint changed = diagonal + (g_ascii_tolower(word[i - 1]) != g_ascii_tolower(*text));
            diagonal = column[i];
            column[i] = MIN(changed, MIN(column[i], column[i - 1]) + 1);
        }
        least = MIN(least, column[length]);
    }
    return least;
}

typedef struct {
    char *text;
    guint distance;
} Suggestion;

static int compare_suggestions(gconstpointer a_data, gconstpointer b_data)
{
    const Suggestion *a = a_data;
    const Suggestion *b = b_data;
    return a->distance != b->distance ? QUERN_COMPARE(a->distance, b->distance)
                                      : QUERN_COMPARE(strlen(a->text), strlen(b->text));
}

GStrv quern_pattern_suggest(const char *pattern, const QuernFunction *functions,
                            guint32 n_functions)
{
    const char *key = g_str_has_prefix(pattern, FILE_KEY)     ? FILE_KEY
                      : g_str_has_prefix(pattern, OBJECT_KEY) ? OBJECT_KEY
                                                              : "";
    g_autoptr(GString) word = g_string_new(pattern + strlen(key));
    g_string_replace(word, "*", "", 0);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Suggestion));
    for (guint32 i = 0; i < n_functions; i++) {
        const char *path =
            *key == *FILE_KEY ? quern_function_get_source(&functions[i]) : functions[i].object;
        char *text = !*key  ? quern_name_drop_signature(functions[i].label)
                     : path ? g_strdup(quern_path_get_name(path))
                            : NULL;
        if (!text || g_hash_table_contains(seen, text))
            g_free(text);
        else if (g_hash_table_add(seen, text))
            g_array_append_vals(all, &(Suggestion){text, measure_distance(word->str, text)}, 1);
    }
    g_array_sort(all, compare_suggestions);
    g_autoptr(GStrvBuilder) best = g_strv_builder_new();
    for (guint i = 0; i < MIN(all->len, MAX_SUGGESTIONS); i++) {
        const Suggestion *suggestion = &g_array_index(all, Suggestion, i);
        g_autofree char *whole = g_strconcat(key, suggestion->text, NULL);
        if (suggestion->distance <= MIN(word->len, MAX_COMPARED) / 2 &&
            suggestion->distance <= g_array_index(all, Suggestion, 0).distance + 1)
            g_strv_builder_add(best, whole);
    }
    return g_strv_builder_end(best);
}

static char *make_glob(const char *key, const char *text, gsize length, const char *ending)
{
    GString *glob = g_string_new(key);
    for (gsize i = 0; i < length; i++)
        g_string_append_printf(glob, strchr("*?[", text[i]) ? "[%c]" : "%c", text[i]);
    return g_string_free(g_string_append(glob, ending), FALSE);
}

char *quern_pattern_new(const QuernFunction *function, QuernExtent extent)
{
    const char *file = quern_function_get_source(function);
    gsize length = 0;
    const char *scope = quern_name_find_scope(function->label, &length);
    switch (extent) {
    case QUERN_EXTENT_SCOPE:
        return scope ? make_glob("", scope, length + (strchr(":-", scope[length]) ? 2 : 1), "*")
                     : NULL;
    case QUERN_EXTENT_FILE:
        return file ? make_glob(FILE_KEY, file, strlen(file), "") : NULL;
    case QUERN_EXTENT_FOLDER:
        length = file ? (gsize)(quern_path_get_name(file) - file) : 0;
        return length > 0 ? make_glob(FILE_KEY, file, length, "*") : NULL;
    case QUERN_EXTENT_OBJECT:
        return function->object
                   ? make_glob(OBJECT_KEY, function->object, strlen(function->object), "")
                   : NULL;
    default:
        return g_strdup(function->label);
    }
}

char *quern_pattern_shorten(const char *pattern)
{
    if (!g_str_has_prefix(pattern, FILE_KEY) && !g_str_has_prefix(pattern, OBJECT_KEY))
        return quern_name_shorten(pattern);
    const char *path = strchr(pattern, '=') + 1;
    const char *end = quern_path_get_name(path);
    if (end > path && g_str_equal(end, "*"))
        for (end--; end > path && !strchr("/\\", end[-1]);)
            end--;
    return quern_text_printable(end);
}
