#include "code/quern-name-syntax.h"

#include <string.h>

static gboolean opens(char c)
{
    return c == '(' || c == '[' || c == '{';
}

static gboolean closes(char c)
{
    return c == ')' || c == ']' || c == '}';
}

gsize quern_name_measure_symbol(const char *name, const char *at)
{
    static const char *const operators[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">"};
    if (at[0] == '-' && at[1] == '>')
        return 2;
    if (at[0] != 'o' || strncmp(at, "operator", 8) != 0 ||
        (at > name && quern_is_word_character(at[-1])))
        return 0;
    for (gsize i = 0; i < G_N_ELEMENTS(operators); i++)
        if (strncmp(at + 8, operators[i], strlen(operators[i])) == 0)
            return 8 + strlen(operators[i]);
    return quern_is_word_character(at[8]) ? 0 : 8;
}

/* Spares the call for most characters. */
static inline gsize measure_symbol(const char *name, const char *at)
{
    return *at == 'o' || *at == '-' ? quern_name_measure_symbol(name, at) : 0;
}

const char *quern_name_find_closing(const char *name, const char *open)
{
    guint brackets = 0;
    guint angles = 0;
    for (const char *at = open; *at; at++) {
        gsize symbol = measure_symbol(name, at);
        if (symbol > 0)
            at += symbol - 1;
        else if (opens(*at))
            brackets++;
        else if (closes(*at) && brackets-- == 0)
            return NULL;
        else if (brackets == 0 && (*at == '<' || *at == '>'))
            angles += *at == '<' ? 1 : -1U;
        if (brackets == 0 && angles == 0)
            return at;
    }
    return NULL;
}

/* Rust's `<T as Trait>::f` and Python's `<lambda>` follow no name, and are the name. */
gboolean quern_name_opens_arguments(const char *name, const char *at)
{
    return *at == '<' && at > name &&
           (quern_is_word_character(at[-1]) || at[-1] == ':' || at[-1] == ']' ||
            (at[-1] == ' ' && at - name > 1 && strchr("<>", at[-2])));
}

/* "(anonymous namespace)", "(below main)" and Go's "(*T)" are no parameters. */
gboolean quern_name_opens_parameters(const char *name, const char *at)
{
    return *at == '(' && at > name && !strchr(" :.'", at[-1]);
}

static gboolean is_compiler_suffix(const char *dot)
{
    static const char *const words[] = {"isra", "part",     "cold",       "constprop",
                                        "llvm", "lto_priv", "localalias", "abi0"};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_str_has_prefix(dot + 1, words[i]) &&
            !quern_is_word_character(dot[1 + strlen(words[i])]))
            return TRUE;
    return !g_ascii_isalpha(dot[1]) && !strchr("_(<", dot[1]);
}

gboolean quern_name_is_rust_hash(const char *at)
{
    return *at == ':' && g_str_has_prefix(at, "::h") && strspn(at + 3, "0123456789abcdef") == 16 &&
           at[19] == '\0';
}

const char *quern_name_find_scope(const char *name, gsize *length)
{
    gboolean has_colons = strstr(name, "::") != NULL;
    const char *start = name;
    const char *end = NULL;
    for (const char *at = name; *at && *at != '@' && !quern_name_opens_parameters(name, at); at++) {
        if ((*at == 'o' && quern_name_measure_symbol(name, at) > 0) || quern_name_is_rust_hash(at))
            break;
        if (*at == '<' || opens(*at)) {
            if (!(at = quern_name_find_closing(name, at)))
                break;
        } else if ((at[0] == ':' && at[1] == ':') || (at[0] == '-' && at[1] == '>')) {
            end = at++;
        } else if (*at == '#' || (*at == '.' && !has_colons && !is_compiler_suffix(at))) {
            end = at;
        } else if (*at == ' ' && at[1] != '<') {
            /* A C++ return type ends here; in other names, a location starts. */
            if (!has_colons || !strchr(at, '('))
                break;
            start = at + 1;
            end = NULL;
        }
    }
    *length = end ? (gsize)(end - start) : 0;
    return *length > 0 ? start : NULL;
}

const char *quern_name_find_outer(const char *name, QuernNameTest is_wanted)
{
    const char *at = name;
    for (; *at && !is_wanted(name, at); at++) {
        gsize symbol = measure_symbol(name, at);
        const char *end =
            symbol == 0 && (*at == '<' || opens(*at)) ? quern_name_find_closing(name, at) : NULL;
        at = end ? end : at + MAX(symbol, 1) - 1;
    }
    return at;
}

static gboolean ends_word(const char *name, const char *at)
{
    return (*at == ' ' && at[1] != '<') || quern_name_opens_parameters(name, at) ||
           (*at == 'o' && quern_name_measure_symbol(name, at) > 0);
}

const char *quern_name_skip_return_type(const char *name)
{
    if (!strchr(name, ' ') || !*quern_name_find_outer(name, quern_name_opens_parameters))
        return name;
    for (const char *end; *(end = quern_name_find_outer(name, ends_word)) == ' ';)
        name = end + 1;
    return name;
}

char *quern_name_drop_signature(const char *name)
{
    GString *text = g_string_new(NULL);
    for (const char *rest = quern_name_skip_return_type(name); *rest;) {
        const char *open = quern_name_find_outer(rest, quern_name_opens_parameters);
        const char *close = *open ? quern_name_find_closing(rest, open) : NULL;
        g_string_append_len(text, rest, close ? open - rest : -1);
        /* A lambda's name goes on after those of the function that holds it. */
        rest = close ? close + strcspn(close, ":'") : "";
    }
    return g_string_free(text, FALSE);
}

gboolean quern_name_read_address(const char *name, guint64 *address)
{
    return g_str_has_prefix(name, "0x") &&
           g_ascii_string_to_unsigned(name + 2, 16, 0, G_MAXUINT64, address, NULL);
}

char *quern_name_as_called(const char *name)
{
    static const char *const processors[] = {"_sse", "_ssse", "_avx",     "_evex",  "_erms",
                                             "_fma", "_simd", "_generic", "_asimd", "_sve"};
    gsize length = strcspn(name, "@");
    gsize start = 0;
    for (gsize i = 0;
         g_str_has_prefix(name, "__") && !strstr(name, "::") && i < G_N_ELEMENTS(processors); i++) {
        const char *ending = strstr(name + 2, processors[i]);
        start = ending ? 2 : start;
        length = ending ? MIN(length, (gsize)(ending - name)) : length;
    }
    return length > start ? g_strndup(name + start, length - start) : g_strdup(name);
}
