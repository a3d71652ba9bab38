#include "model/quern-name-matcher.h"

#include "code/quern-path.h"

typedef struct {
    char *text; /* NULL if it needs the regular expression */
    GRegex *regex;
    gboolean excludes;
} Word;

struct QuernNameMatcher {
    GArray *words;
    gboolean reads_paths;
};

static void clear_word(gpointer data)
{
    Word *word = data;
    g_free(word->text);
    g_clear_pointer(&word->regex, g_regex_unref);
}

static QuernNameMatcher *new_matcher(gboolean reads_paths)
{
    QuernNameMatcher *self = g_atomic_rc_box_new(QuernNameMatcher);
    *self = (QuernNameMatcher){g_array_new(FALSE, FALSE, sizeof(Word)), reads_paths};
    g_array_set_clear_func(self->words, clear_word);
    return self;
}

static gboolean add_word(QuernNameMatcher *self, const char *text, gboolean is_regex,
                         gboolean excludes, GError **error)
{
    Word word = {.excludes = excludes};
    if (!is_regex && g_str_is_ascii(text)) {
        word.text = g_strdup(text);
    } else {
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        g_autofree char *escaped = is_regex ? NULL : g_regex_escape_string(valid, -1);
        word.regex = g_regex_new(is_regex ? valid : escaped, G_REGEX_CASELESS, 0, error);
    }
    g_array_append_val(self->words, word);
    return word.text || word.regex;
}

QuernNameMatcher *quern_name_matcher_new(const char *text, gboolean is_regex, GError **error)
{
    g_autoptr(QuernNameMatcher) self = new_matcher(FALSE);
    return add_word(self, text, is_regex, FALSE, error) ? g_steal_pointer(&self) : NULL;
}

QuernNameMatcher *quern_name_matcher_new_search(const char *text, gboolean is_regex, GError **error)
{
    g_autoptr(QuernNameMatcher) self = new_matcher(TRUE);
    g_auto(GStrv) words = g_strsplit(text, " ", is_regex ? 1 : -1);
    for (char **word = words; *word; word++) {
        /* "->" starts a method of PHP. */
        gboolean excludes = **word == '!' || (**word == '-' && (*word)[1] != '>');
        if ((*word)[excludes] && !add_word(self, *word + excludes, is_regex, excludes, error))
            return NULL;
    }
    return g_steal_pointer(&self);
}

QuernNameMatcher *quern_name_matcher_ref(QuernNameMatcher *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void clear_matcher(gpointer self)
{
    g_array_unref(((QuernNameMatcher *)self)->words);
}

void quern_name_matcher_unref(QuernNameMatcher *self)
{
    g_atomic_rc_box_release_full(self, clear_matcher);
}

static gboolean is_in(const Word *word, const char *text)
{
    if (!text || word->text)
        return text && strcasestr(text, word->text);
    g_autofree char *valid = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    return g_regex_match(word->regex, valid ? valid : text, 0, NULL);
}

/* Each may be NULL. */
static gboolean matches_texts(const QuernNameMatcher *self, const char *label, const char *name,
                              const char *path, const char *short_path)
{
    for (guint i = 0; i < self->words->len; i++) {
        const Word *word = &g_array_index(self->words, Word, i);
        gboolean is_path =
            strchr(word->text ? word->text : g_regex_get_pattern(word->regex), '/') != NULL;
        if ((is_in(word, label) || is_in(word, name) || is_in(word, is_path ? path : short_path)) ==
            word->excludes)
            return FALSE;
    }
    return TRUE;
}

gboolean quern_name_matcher_matches(const QuernNameMatcher *self, const char *name)
{
    return matches_texts(self, name, NULL, NULL, NULL);
}

gboolean quern_name_matcher_matches_function(const QuernNameMatcher *self, const QuernCosts *costs,
                                             guint32 function)
{
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        const QuernCosts *own = quern_costs_get_side(costs, side);
        guint32 found = own ? quern_costs_find_on_side(costs, side, function) : QUERN_NONE;
        if (found == QUERN_NONE)
            continue;
        const QuernFunction *names = &own->functions[found];
        const char *path = self->reads_paths ? quern_function_get_source(names) : NULL;
        /* The folders above the project are in all its paths, and so tell nothing. */
        const char *inside = path ? quern_path_skip_prefix(path, own->names->project) : NULL;
        if (matches_texts(self, names->label, names->name != names->label ? names->name : NULL,
                          path, inside ? inside : path))
            return TRUE;
    }
    return FALSE;
}
