#include "model/quern-limit.h"

#include "code/quern-name.h"
#include "model/quern-lookup.h"

#include <fnmatch.h>

const char *const quern_limit_rule_names[QUERN_N_LIMIT_RULES] = {"max", "max-growth", "max-calls"};

static void free_limit(gpointer data)
{
    QuernLimit *limit = data;
    g_free(limit->name);
    g_free(limit->profiles);
    g_free(limit->function);
    g_free(limit->event);
    g_free(limit);
}

GPtrArray *quern_limits_new(void)
{
    return g_ptr_array_new_with_free_func(free_limit);
}

gboolean quern_limit_is_for(const QuernLimit *self, const char *profile_name)
{
    return !self->profiles || fnmatch(self->profiles, profile_name, FNM_NOESCAPE) == 0;
}

static gboolean is_in_word(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

/* Whether @typed, or what follows a "FILE:" in it, stands in @name as whole words. */
static gboolean has_words(const char *name, const char *typed)
{
    for (const char *words = typed; words;
         words = strchr(words, ':') ? strchr(words, ':') + 1 : NULL)
        for (const char *at = name; *words && (at = strstr(at, words)); at++)
            if ((at == name || !is_in_word(at[-1])) && !is_in_word(at[strlen(words)]))
                return TRUE;
    return FALSE;
}

static gboolean is_called(const QuernCosts *costs, guint32 function, const char *typed)
{
    g_autofree char *bare = quern_name_drop_signature(quern_costs_get_name(costs, function));
    return g_str_equal(quern_costs_get_spelling(costs, function), typed) ||
           has_words(strchr(typed, '(') ? quern_costs_get_name(costs, function) : bare, typed);
}

static gboolean has_real_one(const GArray *functions, const QuernCosts *costs)
{
    for (guint i = 0; i < functions->len; i++)
        if (!quern_costs_is_only_inlined(costs, g_array_index(functions, guint32, i)))
            return TRUE;
    return FALSE;
}

static GArray *find_on_side(const QuernLimit *self, const QuernCosts *costs)
{
    GArray *functions = quern_lookup_name(costs, self->function);
    for (guint i = functions->len; i-- > 0;)
        if (!is_called(costs, g_array_index(functions, guint32, i), self->function))
            g_array_remove_index(functions, i);
    /* The loader has an inlined malloc, which nobody means. */
    for (guint i = functions->len; functions->len > 1 && i-- > 0;)
        if (quern_costs_is_only_inlined(costs, g_array_index(functions, guint32, i)) &&
            has_real_one(functions, costs))
            g_array_remove_index(functions, i);
    return functions;
}

GArray *quern_limit_find_functions(const QuernLimit *self, const QuernCosts *costs)
{
    g_return_val_if_fail(self->function, NULL);
    g_autoptr(GArray) functions = find_on_side(self, quern_costs_get_side(costs, QUERN_NEW));
    if (functions->len > 0 || !quern_costs_is_comparison(costs))
        return g_steal_pointer(&functions);
    GArray *old = find_on_side(self, costs->sides[QUERN_OLD]);
    for (guint i = 0; i < old->len; i++)
        g_array_index(old, guint32, i) =
            quern_costs_take_from_side(costs, QUERN_OLD, g_array_index(old, guint32, i));
    return old;
}

gboolean quern_limit_allows(const QuernLimit *self, QuernLimitRule rule, QuernFigure figure)
{
    g_return_val_if_fail(self->has_rule[rule], FALSE);
    if (rule == QUERN_LIMIT_GROWTH)
        return !quern_figure_exceeds(figure, self->bounds[rule] / 100);
    return (double)figure.value / (double)(figure.divisor != 0 ? figure.divisor : 1) <=
           self->bounds[rule];
}
