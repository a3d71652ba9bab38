#include "code/quern-name.h"

#include "base/quern-text.h"

enum {
    SHORT_NAME = 40,
    SHORT_ARGUMENTS = 12,
    MAX_SHORTENED = 400, /* no cell is wider, and Pango is slow on megabytes */
    MAX_TIDIED = 16 * 1024,
    MAX_CLUES = 3,
    MAX_RIVALS = 100, /* on each side of a name, in their order */
};

/* The places in a name that tell it from its rivals, in their order. */
typedef struct {
    const char *at[MAX_CLUES];
    guint n_clues;
} Clues;

static const Clues no_clues;

/* What the standard libraries spell out, and nobody writes. */
static char *tidy(const char *name)
{
    static const char *const spellings[][2] = {
        {"[abi:cxx11]", ""},
        {"std::__cxx11::", "std::"},
        {"std::__1::", "std::"},
        {"std::basic_string<char, std::char_traits<char>, std::allocator<char> >", "std::string"},
        {"std::basic_string_view<char, std::char_traits<char> >", "std::string_view"},
        {"(anonymous namespace)::", ""},
    };
    GString *text = g_string_new_len(name, (gssize)strnlen(name, MAX_TIDIED));
    for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++)
        g_string_replace(text, spellings[i][0], spellings[i][1], 0);
    /* PHP names a closure after the whole path of its file. */
    const char *closure = strstr(text->str, "{closure:/");
    const char *folders = closure ? strchr(closure, '/') : NULL;
    if (folders)
        g_string_erase(text, folders - text->str, strrchr(folders, '/') + 1 - folders);
    const char *hash = g_strrstr(text->str, "::h");
    if (hash && quern_name_is_rust_hash(hash))
        g_string_truncate(text, (gsize)(hash - text->str));
    g_string_erase(text, 0, quern_name_skip_return_type(text->str) - text->str);
    return g_string_free(text, FALSE);
}

/* Every path in it is cut down to its last word. */
static void append_unqualified(GString *text, const char *start, const char *end)
{
    gsize word = text->len;
    for (const char *at = start; at < end; at++) {
        if (at[0] == ':' && at[1] == ':' && text->len > word) {
            g_string_truncate(text, word);
            at++;
            continue;
        }
        g_string_append_c(text, *at);
        word = quern_is_word_character(*at) ? word : text->len;
    }
}

static void append_clue(GString *text, const char *open, const char *at, const char *close)
{
    const char *start = at;
    while (start > open + 1 && quern_is_word_character(start[-1]))
        start--;
    if (start == at)
        start = at = MIN(at + strspn(at, ", <"), close);
    const char *end = at;
    while (end < close && (quern_is_word_character(*end) || *end == ':'))
        end++;
    append_unqualified(text, start, end > start ? end : MIN(start + 1, close));
}

static void append_folded(GString *text, const char *open, const char *close, const Clues *clues)
{
    gsize inside = g_string_append_c(text, *open)->len;
    append_unqualified(text, open + 1, close - (close[-1] == ' '));
    if (text->len - inside > (clues ? SHORT_ARGUMENTS : 3)) {
        g_string_append(g_string_truncate(text, inside), "…");
        for (guint i = 0; clues && i < clues->n_clues; i++) {
            if (clues->at[i] <= open || clues->at[i] >= close)
                continue;
            append_clue(text, open, clues->at[i], close);
            g_string_append(text, "…");
        }
    }
    g_string_append_c(text, *close);
}

static void append_folding(GString *text, const char *name, const char *at, const char *end,
                           QuernNameTest opens, const Clues *clues)
{
    while (at < end && text->len < MAX_SHORTENED * 4) {
        gsize symbol = quern_name_measure_symbol(name, at);
        const char *close =
            symbol == 0 && opens(name, at) ? quern_name_find_closing(name, at) : NULL;
        if (close)
            append_folded(text, at, close, clues);
        else
            g_string_append_len(text, at, (gssize)MAX(symbol, 1));
        at = close ? close + 1 : at + MAX(symbol, 1);
    }
}

/* Without @clues, nothing is left in the brackets. */
static char *fold(const char *name, QuernNameTest opens, const Clues *clues)
{
    GString *text = g_string_new(NULL);
    append_folding(text, name, name, name + strlen(name), opens, clues);
    return g_string_free(text, FALSE);
}

static gboolean opens_either(const char *name, const char *at)
{
    return quern_name_opens_arguments(name, at) || quern_name_opens_parameters(name, at);
}

static gboolean joins_trait(const char *name, const char *at)
{
    return *at == '>' || g_str_has_prefix(at, " as ") || g_str_has_prefix(at, " for ");
}

static gboolean opens_implementation(const char *name, const char *at)
{
    return *at == '<' && (at == name || g_str_has_prefix(at, "<impl "));
}

static void append_type(GString *text, const char *name, const char *start, const char *end,
                        const Clues *clues)
{
    g_autoptr(GString) folded = g_string_new(NULL);
    append_folding(folded, name, start, end, quern_name_opens_arguments, clues);
    append_unqualified(text, folded->str, folded->str + folded->len);
}

/* Rust's "<a::Type as b::Trait>::f" and "a::<impl b::Trait for c::Type>::f" become "Type::f",
 * unless the trait is a clue. Returns the rest of @name. */
static const char *append_implementor(GString *text, const char *name, const Clues *clues)
{
    const char *open = quern_name_find_outer(name, opens_implementation);
    const char *close = *open ? quern_name_find_closing(name, open) : NULL;
    if (!close || !g_str_has_prefix(close, ">::"))
        return name;
    const char *first = open + (open == name ? strlen("<") : strlen("<impl "));
    const char *joint = MIN(quern_name_find_outer(first, joins_trait), close);
    gboolean is_for = g_str_has_prefix(joint, " for ");
    const char *second = joint < close ? strchr(joint + 1, ' ') + 1 : close;
    const char *trait = is_for ? first : second;
    const char *trait_end = is_for ? joint : close;
    gboolean keeps_trait = FALSE;
    for (guint i = 0; i < clues->n_clues; i++)
        keeps_trait |= clues->at[i] >= trait && clues->at[i] < trait_end;
    g_string_append(text, keeps_trait ? "<" : "");
    append_type(text, name, is_for ? second : first, is_for ? close : joint, clues);
    if (keeps_trait) {
        append_type(g_string_append(text, " as "), name, trait, trait_end, clues);
        g_string_append_c(text, '>');
    }
    return close + 1;
}

static char *shorten_tidy(const char *name, const Clues *clues)
{
    static const QuernNameTest stages[] = {quern_name_opens_arguments, opens_either};
    g_autoptr(GString) form = g_string_new(NULL);
    for (gsize i = 0; i == 0 || (i < G_N_ELEMENTS(stages) && form->len > SHORT_NAME); i++) {
        const char *rest = append_implementor(g_string_truncate(form, 0), name, clues);
        append_folding(form, name, rest, rest + strlen(rest), stages[i], clues);
    }
    g_autofree char *text = quern_text_printable(form->str);
    if (g_utf8_strlen(text, -1) <= MAX_SHORTENED)
        return g_steal_pointer(&text);
    *g_utf8_offset_to_pointer(text, MAX_SHORTENED) = '\0';
    return g_strconcat(text, "…", NULL);
}

static gboolean is_short(const char *name)
{
    return strnlen(name, SHORT_NAME + 1) <= SHORT_NAME && !strstr(name, " as ") &&
           !strstr(name, "[abi:");
}

char *quern_name_shorten(const char *name)
{
    if (*name == '\0')
        return g_strdup(_("(no name)"));
    if (is_short(name))
        return quern_text_printable(name);
    g_autofree char *plain = tidy(name);
    return shorten_tidy(plain, &no_clues);
}

char *quern_name_shorten_bare(const char *name)
{
    g_autofree char *bare = quern_name_drop_signature(name);
    return quern_name_shorten(bare);
}

typedef struct {
    const char *name;
    char *plain;
    char *form;
    gsize shared; /* how much of @plain it has in common with the rival before it */
} Rival;

static int compare_rivals(gconstpointer a_data, gconstpointer b_data)
{
    const Rival *a = a_data;
    const Rival *b = b_data;
    int order = strcmp(a->form, b->form);
    return order != 0 ? order : strcmp(a->plain, b->plain);
}

static void clear_rival(gpointer rival)
{
    g_free(((Rival *)rival)->plain);
    g_free(((Rival *)rival)->form);
}

/* Keeps the first ones. */
static void add_clue(Clues *self, const char *at)
{
    guint place = 0;
    while (place < self->n_clues && self->at[place] < at)
        place++;
    if (!*at || place == MAX_CLUES || (place < self->n_clues && self->at[place] == at))
        return;
    self->n_clues = MIN(self->n_clues + 1, MAX_CLUES);
    for (guint i = self->n_clues - 1; i > place; i--)
        self->at[i] = self->at[i - 1];
    self->at[place] = at;
}

/* Where a name parts from each of the others. */
static Clues find_clues(const Rival *rivals, guint n_rivals, guint index)
{
    Clues clues = {0};
    gsize shared = G_MAXSIZE;
    for (guint i = index; i > 0 && index - i < MAX_RIVALS; i--)
        add_clue(&clues, rivals[index].plain + (shared = MIN(shared, rivals[i].shared)));
    shared = G_MAXSIZE;
    for (guint i = index + 1; i < n_rivals && i - index < MAX_RIVALS; i++)
        add_clue(&clues, rivals[index].plain + (shared = MIN(shared, rivals[i].shared)));
    return clues;
}

static void tell_apart(Rival *rivals, guint n_rivals, GHashTable *forms)
{
    for (guint i = 1; i < n_rivals; i++) {
        const char *plain = rivals[i].plain;
        gsize shared = 0;
        while (plain[shared] && plain[shared] == rivals[i - 1].plain[shared])
            shared++;
        /* From the start of the word, so that each one is a clue once. */
        while (plain[shared] && shared > 0 && quern_is_word_character(plain[shared - 1]) &&
               quern_is_word_character(plain[shared]))
            shared--;
        rivals[i].shared = shared;
    }
    for (guint i = 0; n_rivals > 1 && i < n_rivals; i++) {
        Clues clues = find_clues(rivals, n_rivals, i);
        g_hash_table_insert(forms, (gpointer)rivals[i].name, shorten_tidy(rivals[i].plain, &clues));
    }
}

GHashTable *quern_name_tell_apart(const GPtrArray *names)
{
    GHashTable *forms = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Rival));
    g_array_set_clear_func(all, clear_rival);
    for (guint i = 0; i < names->len; i++) {
        char *plain = is_short(names->pdata[i]) ? NULL : tidy(names->pdata[i]);
        if (plain)
            g_array_append_vals(
                all, &(Rival){names->pdata[i], plain, shorten_tidy(plain, &no_clues), 0}, 1);
    }
    g_array_sort(all, compare_rivals);
    Rival *rivals = (gpointer)all->data;
    for (guint first = 0, end = 0; first < all->len; first = end) {
        while (end < all->len && g_str_equal(rivals[end].form, rivals[first].form))
            end++;
        tell_apart(rivals + first, end - first, forms);
    }
    return forms;
}

const char *quern_name_get_outside(void)
{
    return _("(outside the code shown)");
}

/* Each of these returns a shorter form, or NULL. */

static char *drop_return_type(const char *name)
{
    const char *rest = quern_name_skip_return_type(name);
    return rest > name ? g_strdup(rest) : NULL;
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
    char *folded = fold(name, quern_name_opens_parameters, NULL);
    if (strlen(folded) >= strlen(name))
        g_clear_pointer(&folded, g_free);
    return folded;
}

static gboolean starts_tail(const char *name, const char *at)
{
    return quern_name_opens_parameters(name, at) || (*at == ' ' && strstr(at, "/") && at > name);
}

/* Parameters and what follows them, or the place that Python's profilers add. */
static char *drop_tail(const char *name)
{
    const char *tail = quern_name_find_outer(name, starts_tail);
    return *tail ? g_strndup(name, (gsize)(tail - name)) : NULL;
}

static gboolean ends_scope(const char *name, const char *at)
{
    return at > name &&
           (strchr("\\#./", *at) || g_str_has_prefix(at, "::") || g_str_has_prefix(at, "->"));
}

/* A closure is known only by the function that holds it. */
static gboolean is_nameless(const char *rest)
{
    return *rest == '{' || g_str_has_prefix(rest, "operator()");
}

/* What is left when nothing fits needs no mark: it will be cut, and marked at its end. */
static char *drop_scopes(const char *name, QuernFitsFunc fits, gpointer data)
{
    gsize length;
    const char *scope = quern_name_find_scope(name, &length);
    for (const char *rest = name;;) {
        const char *end = quern_name_find_outer(rest, ends_scope);
        if (!*end || (*end != '\\' && (!scope || end > scope + length)))
            return g_strdup(rest);
        const char *next = end + (strchr(":-", *end) ? 2 : 1);
        /* A method keeps its class: "String::cl…" says more than "…clone". */
        if (is_nameless(next) || (*end == ':' && end == scope + length && g_ascii_isupper(*rest)))
            return g_strdup(rest);
        rest = next;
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
