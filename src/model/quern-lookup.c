#include "model/quern-lookup.h"

#include "base/quern-memo.h"
#include "model/quern-calls.h"

QuernFunctionRef *quern_function_ref_copy(const QuernFunctionRef *self)
{
    QuernFunctionRef copy = {g_strdup(self->name), g_strdup(self->merged_name),
                             g_strdup(self->file), g_strdup(self->object), g_strdup(self->label)};
    return g_memdup2(&copy, sizeof copy);
}

QuernFunctionRef *quern_function_ref_new(const QuernCosts *costs, guint32 function)
{
    const QuernFunction *names = quern_costs_get_merged(costs, function);
    return quern_function_ref_copy(&(QuernFunctionRef){
        (char *)quern_costs_get_spelling(costs, function), (char *)names->name, (char *)names->file,
        (char *)names->object, (char *)quern_costs_get_name(costs, function)});
}

void quern_function_ref_free(QuernFunctionRef *self)
{
    g_free(self->name);
    g_free(self->merged_name);
    g_free(self->file);
    g_free(self->object);
    g_free(self->label);
    g_free(self);
}

static gboolean is_costlier(const QuernCosts *costs, guint32 function, guint32 other)
{
    return other == QUERN_NONE || quern_costs_get_inclusive(costs, function)[QUERN_SLOT_EVENTS] >
                                      quern_costs_get_inclusive(costs, other)[QUERN_SLOT_EVENTS];
}

/* Chains of the functions whose names have one hash, each in the order of their numbers. */
typedef struct {
    guint32 n_chains;
    guint32 links[]; /* the start of each chain, and then each function's successor */
} NameIndex;

static gpointer index_names(gpointer data)
{
    const QuernCosts *costs = data;
    guint32 n_chains = costs->n_functions / 2 + 1;
    NameIndex *index =
        g_malloc(sizeof *index + ((gsize)n_chains + costs->n_functions) * sizeof(guint32));
    index->n_chains = n_chains;
    memset(index->links, 0xff, n_chains * sizeof(guint32));
    for (guint32 function = costs->n_functions; function-- > 0;) {
        guint32 *start =
            &index->links[g_str_hash(quern_costs_get_merged(costs, function)->name) % n_chains];
        index->links[n_chains + function] = *start;
        *start = function;
    }
    return index;
}

/* Pruning keeps the functions, so all its results share one index. That lacks the outside. */
static const NameIndex *get_index(const QuernCosts *side)
{
    return quern_memo_get(side->unpruned ? side->unpruned : side, "name-index", index_names,
                          g_free);
}

static guint32 find_on_side(const QuernFunctionRef *self, const QuernCosts *costs)
{
    guint32 best = QUERN_NONE;
    guint32 namesake = QUERN_NONE;
    guint n_namesakes = 0;
    const NameIndex *index = get_index(costs);
    guint32 outside = costs->unpruned ? costs->unpruned->n_functions : QUERN_NONE;
    if (outside != QUERN_NONE && costs->flags[outside] & QUERN_FUNCTION_PRESENT &&
        g_str_equal(quern_costs_get_spelling(costs, outside), self->name))
        return outside;
    for (guint32 function = index->links[g_str_hash(self->merged_name) % index->n_chains];
         function != QUERN_NONE; function = index->links[index->n_chains + function]) {
        const QuernFunction *names = quern_costs_get_merged(costs, function);
        if (!(costs->flags[function] & QUERN_FUNCTION_PRESENT) ||
            !g_str_equal(names->name, self->merged_name))
            continue;
        namesake = function;
        n_namesakes++;
        if (g_strcmp0(names->file, self->file) != 0 || g_strcmp0(names->object, self->object) != 0)
            continue;
        if (g_str_equal(quern_costs_get_spelling(costs, function), self->name))
            return function;
        best = is_costlier(costs, function, best) ? function : best;
    }
    /* While a profile loads, a function's file may still turn out to be another. */
    return best == QUERN_NONE && n_namesakes == 1 ? namesake : best;
}

static gboolean is_named_by(const QuernFunctionRef *self, const QuernCosts *costs, guint32 function)
{
    const QuernFunction *names = function == QUERN_NONE ? NULL : &costs->functions[function];
    return names && g_str_equal(names->name, self->name) &&
           g_strcmp0(names->file, self->file) == 0 && g_strcmp0(names->object, self->object) == 0;
}

guint32 quern_function_ref_find(const QuernFunctionRef *self, const QuernCosts *costs)
{
    const QuernCosts *old = quern_costs_get_side(costs, QUERN_OLD);
    guint32 function = find_on_side(self, quern_costs_get_side(costs, QUERN_NEW));
    guint32 former =
        old && !is_named_by(self, costs, function) ? find_on_side(self, old) : QUERN_NONE;
    return is_named_by(self, old, former) ? costs->functions_of_old[former] : function;
}

static gboolean path_ends_with(const char *path, const char *ending, gsize length)
{
    gsize path_length = path ? strlen(path) : 0;
    if (length == 0 || path_length < length ||
        memcmp(path + path_length - length, ending, length) != 0)
        return FALSE;
    return path_length == length || strchr("/\\", path[path_length - length - 1]);
}

static gboolean is_exact(const QuernFunction *names, const char *name, const char *wanted)
{
    return g_str_equal(name, wanted);
}

static gboolean is_placed(const QuernFunction *names, const char *name, const char *wanted)
{
    if (strlen(wanted) <= strlen(name) || !g_str_has_suffix(wanted, name))
        return FALSE;
    gsize length = strlen(wanted) - strlen(name) - 1;
    return wanted[length] == ':' && (path_ends_with(names->file, wanted, length) ||
                                     path_ends_with(names->object, wanted, length));
}

static gboolean is_part(const QuernFunction *names, const char *name, const char *wanted)
{
    return strstr(name, wanted) != NULL;
}

typedef struct {
    gboolean (*fits)(const QuernFunction *names, const char *name, const char *wanted);
    const char *(*get_name)(const QuernCosts *costs, guint32 function);
    QuernSide side;
} Test;

GArray *quern_lookup_name(const QuernCosts *costs, const char *name)
{
    /* The whole name of a function that has vanished is no piece of another's. */
    static const Test tests[] = {
        {is_exact, quern_costs_get_spelling, QUERN_NEW},
        {is_placed, quern_costs_get_spelling, QUERN_NEW},
        {is_exact, quern_costs_get_name, QUERN_NEW},
        {is_placed, quern_costs_get_name, QUERN_NEW},
        {is_exact, quern_costs_get_spelling, QUERN_OLD},
        {is_placed, quern_costs_get_spelling, QUERN_OLD},
        {is_exact, quern_costs_get_name, QUERN_OLD},
        {is_placed, quern_costs_get_name, QUERN_OLD},
        {is_part, quern_costs_get_spelling, QUERN_NEW},
        {is_part, quern_costs_get_name, QUERN_NEW},
        {is_part, quern_costs_get_spelling, QUERN_OLD},
        {is_part, quern_costs_get_name, QUERN_OLD},
    };
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (const Test *test = tests; test < tests + G_N_ELEMENTS(tests) && functions->len == 0;
         test++) {
        const QuernCosts *side = quern_costs_get_side(costs, test->side);
        for (guint32 own = 0; side && own < side->n_functions; own++) {
            if (!(side->flags[own] & QUERN_FUNCTION_PRESENT) ||
                !test->fits(quern_costs_get_function(side, own), test->get_name(side, own), name))
                continue;
            guint32 function = quern_costs_take_from_side(costs, test->side, own);
            g_array_append_val(functions, function);
        }
    }
    return functions;
}

/* In a stripped program, main is what the C library's "(below main)" calls. */
static guint32 find_nameless_main(QuernCosts *costs)
{
    guint32 best = QUERN_NONE;
    for (guint32 function = 0; function < costs->n_functions; function++) {
        if (!g_str_equal(quern_costs_get_merged(costs, function)->name, "(below main)"))
            continue;
        g_autoptr(GPtrArray) calls = quern_calls_list(costs, function, QUERN_CALLEES);
        for (guint i = 0; i < calls->len; i++) {
            guint32 callee = ((const QuernCall *)calls->pdata[i])->function;
            if (g_str_has_prefix(quern_costs_get_spelling(costs, callee), "0x") &&
                is_costlier(costs, callee, best))
                best = callee;
        }
    }
    return best;
}

static guint32 find_hottest(const QuernCosts *costs)
{
    guint32 hottest = QUERN_NONE;
    for (guint32 function = 0; function < costs->n_functions; function++)
        if (costs->flags[function] & QUERN_FUNCTION_PRESENT &&
            (hottest == QUERN_NONE || quern_costs_get_self(costs, function)[QUERN_SLOT_EVENTS] >
                                          quern_costs_get_self(costs, hottest)[QUERN_SLOT_EVENTS]))
            hottest = function;
    return hottest;
}

static guint32 find_entry_point(QuernCosts *costs)
{
    static const char *const entry_names[] = {"main",   "{main}", "main.main",
                                              "MAIN__", "<main>", NULL};
    costs = quern_costs_get_side(costs, QUERN_NEW);
    guint32 entry = QUERN_NONE;
    guint32 costliest = QUERN_NONE;
    for (guint32 function = 0; function < costs->n_functions; function++) {
        if (!(costs->flags[function] & QUERN_FUNCTION_PRESENT))
            continue;
        /* The outside leads nowhere. */
        if (costliest == QUERN_NONE ||
            (is_costlier(costs, function, costliest) && !quern_costs_is_outside(costs, function)))
            costliest = function;
        if (is_costlier(costs, function, entry) &&
            g_strv_contains(entry_names, quern_costs_get_merged(costs, function)->name))
            entry = function;
    }
    if (entry == QUERN_NONE)
        entry = find_nameless_main(costs);
    /* Without calls, or in a worker thread's profile, main may be next to nothing. */
    if (entry != QUERN_NONE &&
        quern_costs_get_inclusive(costs, entry)[QUERN_SLOT_EVENTS] >=
            quern_costs_get_inclusive(costs, costliest)[QUERN_SLOT_EVENTS] / 50)
        return entry;
    return costliest;
}

typedef struct {
    guint32 hottest;
    guint32 entry_point;
} Landmarks;

static gpointer find_landmarks(gpointer costs)
{
    return g_memdup2(&(Landmarks){find_hottest(costs), find_entry_point(costs)}, sizeof(Landmarks));
}

static const Landmarks *get_landmarks(const QuernCosts *costs)
{
    return quern_memo_get(costs, "landmarks", find_landmarks, g_free);
}

guint32 quern_lookup_hottest(const QuernCosts *costs)
{
    return get_landmarks(costs)->hottest;
}

guint32 quern_lookup_entry_point(QuernCosts *costs)
{
    g_return_val_if_fail(QUERN_IS_COSTS(costs), QUERN_NONE);
    return get_landmarks(costs)->entry_point;
}

void quern_lookup_prepare(QuernCosts *costs)
{
    g_return_if_fail(QUERN_IS_COSTS(costs));
    for (QuernSide side = 0; side < QUERN_N_SIDES && !quern_is_cancelled(); side++) {
        if (quern_costs_get_side(costs, side))
            get_index(quern_costs_get_side(costs, side));
        get_landmarks(costs);
    }
}
