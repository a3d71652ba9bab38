#include "present/quern-destinations.h"

#include "base/quern-text.h"
#include "model/quern-name-matcher.h"
#include "present/quern-describe.h"

enum {
    MAX_FUNCTIONS = 8,
    MAX_FILES = 3,
};

typedef struct {
    QuernFit fit;
    double cost;
    guint32 function;
} Candidate;

G_DEFINE_FINAL_TYPE(QuernDestinations, quern_destinations, G_TYPE_OBJECT)

static gboolean is_in_word(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character < 0;
}

/* What is in the parameters of a function is not its name. */
QuernFit quern_rate_fit(const char *text, const char *typed)
{
    QuernFit best = QUERN_FIT_OTHER;
    const char *end = *text ? text + 1 + strcspn(text + 1, "(") : text;
    for (const char *at = text; *typed && (at = strcasestr(at, typed)) && at < end; at++)
        if (at == text || !is_in_word(at[-1]))
            best = MIN(best, is_in_word(at[strlen(typed)]) ? QUERN_FIT_START : QUERN_FIT_WORD);
    return best;
}

static gboolean is_better(const Candidate *a, const Candidate *b)
{
    return a->fit != b->fit ? a->fit < b->fit : a->cost > b->cost;
}

static void rank(GArray *best, guint limit, Candidate candidate)
{
    guint place = best->len;
    while (place > 0 && is_better(&candidate, &g_array_index(best, Candidate, place - 1)))
        place--;
    g_array_insert_val(best, place, candidate);
    g_array_set_size(best, MIN(best->len, limit));
}

static double measure(const QuernViewContext *context, guint32 function, QuernQuantity quantity)
{
    return (double)quern_magnitude(
        quern_view_context_get_figure(context, function, quantity).value);
}

static const char *get_source(const QuernViewContext *context, guint32 function)
{
    return quern_function_get_source(quern_costs_get_function(context->costs, function));
}

static void add_functions(QuernDestinations *self, const char *typed,
                          const QuernNameMatcher *matcher)
{
    const QuernViewContext *context = &self->context;
    const QuernCosts *costs = context->costs;
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint32 function = 0; function < costs->n_functions && !quern_is_cancelled(); function++)
        if (costs->flags[function] & QUERN_FUNCTION_PRESENT &&
            quern_name_matcher_matches_function(matcher, costs, function))
            rank(best, MAX_FUNCTIONS,
                 (Candidate){quern_rate_fit(quern_costs_get_name(costs, function), typed),
                             measure(context, function, QUERN_QUANTITY_INCLUSIVE), function});
    for (guint i = 0; i < best->len; i++) {
        guint32 function = g_array_index(best, Candidate, i).function;
        QuernDestination item = {
            g_array_index(best, Candidate, i).fit,
            FALSE,
            function,
            quern_costs_dup_short_name(costs, function),
            quern_describe_location(quern_costs_get_function(costs, function), FALSE),
            quern_describe_briefly(context, quern_view_context_get_figure(
                                                context, function, QUERN_QUANTITY_INCLUSIVE))};
        g_array_append_val(self->items, item);
    }
}

/* From each file to its hottest function, plus one. */
static GHashTable *find_hottest(const QuernViewContext *context)
{
    GHashTable *hottest = g_hash_table_new(NULL, NULL);
    for (guint32 function = 0; function < context->costs->n_functions; function++) {
        gpointer file = (gpointer)get_source(context, function);
        guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(hottest, file));
        if (file && context->costs->flags[function] & QUERN_FUNCTION_PRESENT &&
            (known == 0 || measure(context, function, QUERN_QUANTITY_SELF) >
                               measure(context, known - 1, QUERN_QUANTITY_SELF)))
            g_hash_table_insert(hottest, file, GUINT_TO_POINTER(function + 1));
    }
    return hottest;
}

static void add_files(QuernDestinations *self, const char *typed, const QuernNameMatcher *matcher)
{
    const QuernViewContext *context = &self->context;
    g_autoptr(GHashTable) hottest = find_hottest(context);
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(Candidate));
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, hottest);
    for (gpointer file, value; g_hash_table_iter_next(&iter, &file, &value);) {
        const char *name = strchr(typed, '/') ? file : quern_path_get_name(file);
        guint32 function = GPOINTER_TO_UINT(value) - 1;
        if (quern_name_matcher_matches(matcher, name))
            rank(best, MAX_FILES,
                 (Candidate){quern_rate_fit(name, typed),
                             measure(context, function, QUERN_QUANTITY_SELF), function});
    }
    for (guint i = 0; i < best->len; i++) {
        const Candidate *found = &g_array_index(best, Candidate, i);
        const char *path = get_source(context, found->function);
        QuernDestination item = {found->fit,
                                 TRUE,
                                 found->function,
                                 quern_text_printable(quern_path_get_name(path)),
                                 quern_text_printable(path),
                                 NULL};
        g_array_append_val(self->items, item);
    }
}

static void clear_item(gpointer data)
{
    QuernDestination *item = data;
    g_free(item->label);
    g_free(item->detail);
    g_free(item->figure);
}

static void quern_destinations_finalize(GObject *object)
{
    g_array_unref(QUERN_DESTINATIONS(object)->items);
    quern_view_context_clear(&QUERN_DESTINATIONS(object)->context);
    G_OBJECT_CLASS(quern_destinations_parent_class)->finalize(object);
}

static void quern_destinations_class_init(QuernDestinationsClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_destinations_finalize;
}

static void quern_destinations_init(QuernDestinations *self)
{
    self->items = g_array_new(FALSE, FALSE, sizeof(QuernDestination));
    g_array_set_clear_func(self->items, clear_item);
}

static int compare_fits(gconstpointer a, gconstpointer b)
{
    return (int)((const QuernDestination *)a)->fit - (int)((const QuernDestination *)b)->fit;
}

QuernDestinations *quern_destinations_new(const QuernViewContext *context, const char *typed)
{
    g_return_val_if_fail(context->costs, NULL);
    QuernDestinations *self = g_object_new(QUERN_TYPE_DESTINATIONS, NULL);
    g_autoptr(QuernNameMatcher) matcher = quern_name_matcher_new_search(typed, FALSE, NULL);
    quern_view_context_copy(&self->context, context);
    if (matcher)
        add_functions(self, typed, matcher);
    if (matcher && *typed)
        add_files(self, typed, matcher);
    g_array_sort(self->items, compare_fits);
    return self;
}
