#include "code/quern-name.h"

#include "base/quern-text.h"

enum {
    SHORT_NAME = 40,
    MAX_SHORTENED = 400, /* no cell is wider, and Pango is slow on megabytes */
};

static gboolean is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (guint8)c >= 0x80;
}

/* The length of the token at @at if its brackets are no brackets: an operator or an arrow. */
static gsize measure_symbol(const char *name, const char *at)
{
    static const char *const operators[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">"};
    if (at[0] == '-' && at[1] == '>')
        return 2;
    if (at[0] != 'o' || strncmp(at, "operator", 8) != 0 || (at > name && is_word_character(at[-1])))
        return 0;
    for (gsize i = 0; i < G_N_ELEMENTS(operators); i++)
        if (strncmp(at + 8, operators[i], strlen(operators[i])) == 0)
            return 8 + strlen(operators[i]);
    return is_word_character(at[8]) ? 0 : 8;
}

/* The bracket that closes the one at @open, or NULL. */
static const char *find_closing(const char *name, const char *open)
{
    guint brackets = 0;
    guint angles = 0;
    for (const char *at = open; *at; at++) {
        gsize symbol = measure_symbol(name, at);
        if (symbol > 0)
            at += symbol - 1;
        else if (strchr("([{", *at))
            brackets++;
        else if (strchr(")]}", *at) && brackets-- == 0)
            return NULL;
        else if (brackets == 0 && (*at == '<' || *at == '>'))
            angles += *at == '<' ? 1 : -1U;
        if (brackets == 0 && angles == 0)
            return at;
    }
    return NULL;
}

/* Rust's `<T as Trait>::f` and Python's `<lambda>` follow no name, and are the name. */
static gboolean opens_arguments(const char *name, const char *at)
{
    return *at == '<' && at > name &&
           (is_word_character(at[-1]) || at[-1] == ':' || at[-1] == ']' ||
            (at[-1] == ' ' && at - name > 1 && strchr("<>", at[-2])));
}

/* "(anonymous namespace)", "(below main)" and Go's "(*T)" are no parameters. */
static gboolean opens_parameters(const char *name, const char *at)
{
    return *at == '(' && at > name && !strchr(" :.'", at[-1]);
}

static char *collapse(const char *name, gboolean (*opens)(const char *name, const char *at))
{
    GString *text = g_string_new(NULL);
    const char *at = name;
    while (*at && text->len < MAX_SHORTENED * 4) {
        gsize symbol = measure_symbol(name, at);
        const char *end = symbol == 0 && opens(name, at) ? find_closing(name, at) : NULL;
        if (end && end - at > 4) {
            g_string_append_printf(text, "%c…%c", *at, *end);
            at = end + 1;
        } else {
            g_string_append_len(text, at, (gssize)MAX(symbol, 1));
            at += MAX(symbol, 1);
        }
    }
    return g_string_free(text, FALSE);
}

char *quern_name_shorten(const char *name)
{
    if (*name == '\0')
        return g_strdup(_("(no name)"));
    if (strlen(name) <= SHORT_NAME)
        return quern_text_printable(name);
    g_autofree char *plain = collapse(name, opens_arguments);
    g_autofree char *bare = strlen(plain) > SHORT_NAME ? collapse(plain, opens_parameters) : NULL;
    g_autofree char *text = quern_text_printable(bare ? bare : plain);
    if (g_utf8_strlen(text, -1) <= MAX_SHORTENED)
        return g_steal_pointer(&text);
    *g_utf8_offset_to_pointer(text, MAX_SHORTENED) = '\0';
    return g_strconcat(text, "…", NULL);
}

static gboolean is_compiler_suffix(const char *dot)
{
    static const char *const words[] = {"isra", "part",     "cold",       "constprop",
                                        "llvm", "lto_priv", "localalias", "abi0"};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_str_has_prefix(dot + 1, words[i]) && !is_word_character(dot[1 + strlen(words[i])]))
            return TRUE;
    return !g_ascii_isalpha(dot[1]) && !strchr("_(<", dot[1]);
}

/* Rust's older mangling ends a path with "::h" and sixteen hexadecimal digits. */
static gboolean is_rust_hash(const char *at)
{
    return g_str_has_prefix(at, "::h") && strspn(at + 3, "0123456789abcdef") == 16 &&
           at[19] == '\0';
}

const char *quern_name_find_scope(const char *name, gsize *length)
{
    gboolean has_colons = strstr(name, "::") != NULL;
    const char *start = name;
    const char *end = NULL;
    for (const char *at = name; *at && *at != '@' && !opens_parameters(name, at); at++) {
        if ((*at == 'o' && measure_symbol(name, at) > 0) || is_rust_hash(at))
            break;
        if (strchr("<([{", *at)) {
            if (!(at = find_closing(name, at)))
                break;
        } else if (g_str_has_prefix(at, "::") || g_str_has_prefix(at, "->")) {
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

/* The first place outside brackets for which @is_wanted holds, or the end. */
static const char *find_outer(const char *name,
                              gboolean (*is_wanted)(const char *name, const char *at))
{
    const char *at = name;
    for (; *at && !is_wanted(name, at); at++) {
        gsize symbol = measure_symbol(name, at);
        const char *end = symbol == 0 && strchr("<([{", *at) ? find_closing(name, at) : NULL;
        at = end ? end : at + MAX(symbol, 1) - 1;
    }
    return at;
}

static gboolean ends_word(const char *name, const char *at)
{
    return (*at == ' ' && at[1] != '<') || opens_parameters(name, at) ||
           (*at == 'o' && measure_symbol(name, at) > 0);
}

/* Each of these returns a shorter form, or NULL. */

static char *drop_return_type(const char *name)
{
    const char *end = find_outer(name, ends_word);
    return *end == ' ' && *find_outer(name, opens_parameters) ? g_strdup(end + 1) : NULL;
}

char *quern_name_drop_signature(const char *name)
{
    g_autofree char *untyped = drop_return_type(name);
    GString *text = g_string_new(NULL);
    for (const char *rest = untyped ? untyped : name; *rest;) {
        const char *open = find_outer(rest, opens_parameters);
        const char *close = *open ? find_closing(rest, open) : NULL;
        g_string_append_len(text, rest, close ? open - rest : -1);
        /* A lambda's name goes on after those of the function that holds it. */
        rest = close ? close + strcspn(close, ":'") : "";
    }
    return g_string_free(text, FALSE);
}

static char *drop_zeros(const char *name)
{
    gsize n_zeros = g_str_has_prefix(name, "0x") ? strspn(name + 2, "0") : 0;
    return n_zeros > 1 && name[2 + n_zeros] ? g_strconcat("0x", name + 2 + n_zeros, NULL) : NULL;
}

/* Python's "<built-in method builtins.len>" and "<method 'add' of 'set' objects>". */
static char *unwrap_built_in(const char *name)
{
    static const char built_in[] = "<built-in method ";
    if (g_str_has_prefix(name, built_in) && g_str_has_suffix(name, ">"))
        return g_strndup(name + strlen(built_in), strlen(name) - strlen(built_in) - 1);
    g_auto(GStrv) words = g_str_has_prefix(name, "<method '") ? g_strsplit(name, "'", 5) : NULL;
    return words && g_strv_length(words) == 5 ? g_strjoin(".", words[3], words[1], NULL) : NULL;
}

static char *drop_folders(const char *name)
{
    const char *first = strchr(name, '/');
    const char *last = strrchr(name, '/');
    return first && last - first > 4 ? g_strdup_printf("%.*s…%s", (int)(first - name), name, last)
                                     : NULL;
}

static char *fold_parameters(const char *name)
{
    char *folded = collapse(name, opens_parameters);
    if (strlen(folded) >= strlen(name))
        g_clear_pointer(&folded, g_free);
    return folded;
}

static gboolean starts_tail(const char *name, const char *at)
{
    return opens_parameters(name, at) || (*at == ' ' && strstr(at, "/") && at > name);
}

/* Parameters and what follows them, or the place that Python's profilers add. */
static char *drop_tail(const char *name)
{
    const char *tail = find_outer(name, starts_tail);
    return *tail ? g_strndup(name, (gsize)(tail - name)) : NULL;
}

static gboolean ends_scope(const char *name, const char *at)
{
    return at > name &&
           (strchr("\\#./", *at) || g_str_has_prefix(at, "::") || g_str_has_prefix(at, "->"));
}

/* What is left when nothing fits needs no mark: it will be cut, and marked at its end. */
static char *drop_scopes(const char *name, QuernFitsFunc fits, gpointer data)
{
    gsize length;
    const char *scope = quern_name_find_scope(name, &length);
    for (const char *rest = name;;) {
        const char *end = find_outer(rest, ends_scope);
        if (!*end || (*end != '\\' && (!scope || end > scope + length)))
            return g_strdup(rest);
        rest = end + (strchr(":-", *end) ? 2 : 1);
        g_autofree char *form = g_strconcat(g_str_has_prefix(rest, "…") ? "" : "…", rest, NULL);
        if (fits(form, data))
            return g_steal_pointer(&form);
    }
}

char *quern_name_fit(const char *label, QuernFitsFunc fits, gpointer data)
{
    static char *(*const steps[])(const char *name) = {
        drop_zeros, unwrap_built_in, drop_return_type, drop_folders, fold_parameters, drop_tail};
    g_autofree char *form = g_strdup(label);
    for (gsize step = 0; !fits(form, data);) {
        char *shorter = NULL;
        while (step < G_N_ELEMENTS(steps) && !(shorter = steps[step](form)))
            step++;
        if (!shorter)
            return drop_scopes(form, fits, data);
        g_free(form);
        form = shorter;
    }
    return g_steal_pointer(&form);
}
