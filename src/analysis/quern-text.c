#include "analysis/quern-text.h"

enum {
    SHORT_NAME = 40,
    MAX_CODE_BYTES = 2000,
    MAX_SHORTENED = 400, /* no cell is wider, and Pango is slow on megabytes */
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

char *quern_name_abbreviate(const char *name)
{
    if (g_str_has_prefix(name, "0x00"))
        return g_strconcat("0x", name + 2 + MIN(strspn(name + 2, "0"), strlen(name) - 3), NULL);
    gsize length;
    const char *scope = quern_name_find_scope(name, &length);
    const char *start = scope ? scope + length + (strchr(".#", scope[length]) ? 1 : 2) : name;
    const char *end = start;
    while (*end && !opens_parameters(name, end))
        end++;
    return end > start ? g_strndup(start, (gsize)(end - start)) : g_strdup(name);
}
