#include "model/quern-lookup.h"

#include "model/quern-calls.h"

struct QuernNameMatcher {
    char *text;
    GRegex *regex;
};

QuernFunctionRef *quern_function_ref_copy(const QuernFunctionRef *self)
{
    QuernFunctionRef copy = {g_strdup(self->name), g_strdup(self->function), g_strdup(self->file),
                             g_strdup(self->object), g_strdup(self->label)};
    return g_memdup2(&copy, sizeof copy);
}

QuernFunctionRef *quern_function_ref_new(const QuernCosts *costs, guint32 row)
{
    const QuernFunction *function = quern_costs_get_function(costs, row);
    return quern_function_ref_copy(
        &(QuernFunctionRef){(char *)quern_costs_get_spelling(costs, row), (char *)function->name,
                            (char *)function->file, (char *)function->object,
                            (char *)quern_costs_get_name(costs, row)});
}

void quern_function_ref_free(QuernFunctionRef *self)
{
    g_free(self->name);
    g_free(self->function);
    g_free(self->file);
    g_free(self->object);
    g_free(self->label);
    g_free(self);
}

static gboolean is_costlier(const QuernCosts *costs, guint32 row, guint32 other)
{
    return other == QUERN_NONE ||
           quern_costs_get_inclusive(costs, row)[0] > quern_costs_get_inclusive(costs, other)[0];
}

guint32 quern_function_ref_find(const QuernFunctionRef *self, const QuernCosts *costs)
{
    guint32 best = QUERN_NONE;
    guint32 namesake = QUERN_NONE;
    guint n_namesakes = 0;
    for (guint32 row = 0; row < costs->n_rows; row++) {
        const QuernFunction *function = quern_costs_get_function(costs, row);
        if (!(costs->flags[row] & QUERN_ROW_PRESENT) ||
            !g_str_equal(function->name, self->function))
            continue;
        namesake = row;
        n_namesakes++;
        if (g_strcmp0(function->file, self->file) != 0 ||
            g_strcmp0(function->object, self->object) != 0)
            continue;
        if (g_str_equal(quern_costs_get_spelling(costs, row), self->name))
            return row;
        best = is_costlier(costs, row, best) ? row : best;
    }
    /* While a profile loads, a function's file may still turn out to be another. */
    return best == QUERN_NONE && n_namesakes == 1 ? namesake : best;
}

static gboolean path_ends_with(const char *path, const char *ending, gsize length)
{
    gsize path_length = path ? strlen(path) : 0;
    if (length == 0 || path_length < length ||
        memcmp(path + path_length - length, ending, length) != 0)
        return FALSE;
    return path_length == length || strchr("/\\", path[path_length - length - 1]);
}

static gboolean is_exact(const QuernFunction *function, const char *name, const char *wanted)
{
    return g_str_equal(name, wanted);
}

static gboolean is_placed(const QuernFunction *function, const char *name, const char *wanted)
{
    if (strlen(wanted) <= strlen(name) || !g_str_has_suffix(wanted, name))
        return FALSE;
    gsize length = strlen(wanted) - strlen(name) - 1;
    return wanted[length] == ':' && (path_ends_with(function->file, wanted, length) ||
                                     path_ends_with(function->object, wanted, length));
}

static gboolean is_part(const QuernFunction *function, const char *name, const char *wanted)
{
    return strstr(name, wanted) != NULL;
}

GArray *quern_lookup_name(const QuernCosts *costs, const char *name)
{
    static const struct {
        gboolean (*fits)(const QuernFunction *function, const char *name, const char *wanted);
        const char *(*get_name)(const QuernCosts *costs, guint32 row);
    } tests[] = {
        {is_exact, quern_costs_get_spelling}, {is_placed, quern_costs_get_spelling},
        {is_exact, quern_costs_get_name},     {is_placed, quern_costs_get_name},
        {is_part, quern_costs_get_spelling},  {is_part, quern_costs_get_name},
    };
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (gsize test = 0; test < G_N_ELEMENTS(tests) && rows->len == 0; test++)
        for (guint32 row = 0; row < costs->n_rows; row++)
            if (costs->flags[row] & QUERN_ROW_PRESENT &&
                tests[test].fits(quern_costs_get_function(costs, row),
                                 tests[test].get_name(costs, row), name))
                g_array_append_val(rows, row);
    return rows;
}

/* In a stripped program, main is what the C library's "(below main)" calls. */
static guint32 find_nameless_main(const QuernCosts *costs)
{
    guint32 best = QUERN_NONE;
    for (guint32 row = 0; row < costs->n_rows; row++) {
        if (!g_str_equal(quern_costs_get_function(costs, row)->name, "(below main)"))
            continue;
        g_autoptr(GPtrArray) calls = quern_calls_list(costs, row, QUERN_CALLEES);
        for (guint i = 0; i < calls->len; i++) {
            guint32 callee = ((const QuernCall *)calls->pdata[i])->row;
            if (g_str_has_prefix(quern_costs_get_name(costs, callee), "0x") &&
                is_costlier(costs, callee, best))
                best = callee;
        }
    }
    return best;
}

guint32 quern_lookup_entry_point(const QuernCosts *costs)
{
    static const char *const entry_names[] = {"main",   "{main}", "main.main",
                                              "MAIN__", "<main>", NULL};
    guint32 entry = QUERN_NONE;
    guint32 costliest = QUERN_NONE;
    for (guint32 row = 0; row < costs->n_rows; row++) {
        if (!(costs->flags[row] & QUERN_ROW_PRESENT))
            continue;
        if (is_costlier(costs, row, costliest))
            costliest = row;
        if (is_costlier(costs, row, entry) &&
            g_strv_contains(entry_names, quern_costs_get_function(costs, row)->name))
            entry = row;
    }
    if (entry == QUERN_NONE)
        entry = find_nameless_main(costs);
    /* Without calls, or in a worker thread's profile, main may be next to nothing. */
    if (entry != QUERN_NONE && quern_costs_get_inclusive(costs, entry)[0] >=
                                   quern_costs_get_inclusive(costs, costliest)[0] / 50)
        return entry;
    return costliest;
}

QuernNameMatcher *quern_name_matcher_new(const char *text, gboolean is_regex, GError **error)
{
    g_autoptr(QuernNameMatcher) self = g_atomic_rc_box_new0(QuernNameMatcher);
    if (!is_regex && g_str_is_ascii(text)) {
        self->text = g_strdup(text);
        return g_steal_pointer(&self);
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = is_regex ? NULL : g_regex_escape_string(valid, -1);
    self->regex = g_regex_new(is_regex ? valid : escaped, G_REGEX_CASELESS, 0, error);
    return self->regex ? g_steal_pointer(&self) : NULL;
}

QuernNameMatcher *quern_name_matcher_ref(QuernNameMatcher *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void clear_filter(gpointer data)
{
    QuernNameMatcher *self = data;
    g_free(self->text);
    g_clear_pointer(&self->regex, g_regex_unref);
}

void quern_name_matcher_unref(QuernNameMatcher *self)
{
    g_atomic_rc_box_release_full(self, clear_filter);
}

gboolean quern_name_matcher_matches(const QuernNameMatcher *self, const char *name)
{
    if (self->text)
        return strcasestr(name, self->text) != NULL;
    g_autofree char *valid = g_utf8_validate(name, -1, NULL) ? NULL : g_utf8_make_valid(name, -1);
    return g_regex_match(self->regex, valid ? valid : name, 0, NULL);
}

gboolean quern_name_matcher_matches_row(const QuernNameMatcher *self, const QuernCosts *costs,
                                        guint32 row)
{
    const char *name = quern_costs_get_name(costs, row);
    const char *spelling = quern_costs_get_spelling(costs, row);
    return quern_name_matcher_matches(self, name) ||
           (spelling != name && quern_name_matcher_matches(self, spelling));
}
