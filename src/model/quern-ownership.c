#include "model/quern-ownership.h"

#include "code/quern-language.h"
#include "code/quern-name-syntax.h"
#include "code/quern-own-code.h"
#include "profile/quern-sites.h"

/* A carrier is the user's if their closure in it has this much of the total. */
#define MIN_CARRIED_SHARE 0.01

typedef enum {
    FIT_NONE,
    FIT_LIBRARY, /* the library that the function is named after */
    FIT_OWN_HEADER,
    FIT_OWN_SOURCE,
} Fit;

/* A function whose first instruction may have been inlined from elsewhere. */
typedef struct {
    QuernFunction *function;
    Fit fit;
    guint32 last_file;
    gboolean is_last_own;
    double own_cost;
} Doubt;

typedef struct {
    const QuernProfile *profile;
    GHashTable *verdicts[2]; /* on objects and on files: whether each is foreign */
    Doubt *doubt;
} Judge;

static gboolean is_foreign(Judge *self, const char *path, gboolean is_file)
{
    gpointer verdict;
    if (!path)
        return FALSE;
    if (!g_hash_table_lookup_extended(self->verdicts[is_file], path, NULL, &verdict)) {
        verdict = (is_file ? quern_file_is_foreign : quern_object_is_foreign)(path) ? self : NULL;
        g_hash_table_insert(self->verdicts[is_file], (gpointer)path, verdict);
    }
    return verdict != NULL;
}

static Fit measure_fit(Judge *self, const QuernFunction *function, const char *file)
{
    if (!file)
        return FIT_NONE;
    if (is_foreign(self, file, TRUE))
        return quern_label_belongs_in(function->label, file) ? FIT_LIBRARY : FIT_NONE;
    return quern_file_is_header(file) ? FIT_OWN_HEADER : FIT_OWN_SOURCE;
}

static void weigh_site(const QuernPart *part, const QuernSite *site, gpointer data)
{
    Judge *self = data;
    Doubt *doubt = self->doubt;
    if (site->at.file != doubt->last_file) {
        const char *file = quern_profile_get_string(self->profile, site->at.file);
        Fit fit = measure_fit(self, doubt->function, file);
        doubt->last_file = site->at.file;
        doubt->is_last_own = fit >= FIT_OWN_HEADER;
        doubt->function->defined_in = fit > doubt->fit ? file : doubt->function->defined_in;
        doubt->fit = MAX(doubt->fit, fit);
    }
    if (site->kind == QUERN_SITE_COST && doubt->is_last_own)
        doubt->own_cost += (double)site->costs[0];
}

/* A template is at home in a header, also where a closure from a source file is inlined in it. */
static gboolean is_in_doubt(const QuernFunction *function, Fit fit)
{
    if (fit != FIT_OWN_HEADER)
        return fit == FIT_NONE;
    g_autofree char *bare = quern_name_drop_signature(function->label);
    return !strchr(bare, '<');
}

/* By function; those that are in no doubt have no function. */
static Doubt *list_doubts(Judge *self, QuernFunction *functions)
{
    Doubt *doubts = g_new0(Doubt, self->profile->n_functions + 1);
    g_autoptr(GHashTable) objects_with_lines = g_hash_table_new(NULL, NULL);
    for (guint32 i = 0; i < self->profile->n_functions; i++)
        if (functions[i].file)
            g_hash_table_add(objects_with_lines, (gpointer)functions[i].object);
    for (guint32 i = 0; i < self->profile->n_functions; i++) {
        QuernFunction *function = &functions[i];
        if (function->defined_in || is_foreign(self, function->object, FALSE) ||
            !g_hash_table_contains(objects_with_lines, function->object))
            continue;
        Fit fit = measure_fit(self, function, function->file);
        if (function->is_own ? is_in_doubt(function, fit) : quern_label_is_carrier(function->label))
            doubts[i] = (Doubt){function, fit, .last_file = QUERN_NONE};
    }
    return doubts;
}

/* Valgrind files a function under its first instruction, whatever that came from. */
static void find_definitions(Judge *self, QuernFunction *functions)
{
    const QuernProfile *profile = self->profile;
    g_autofree Doubt *doubts = list_doubts(self, functions);
    double total = 0;
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPart *part = profile->parts[i];
        total += (double)part->totals[0];
        for (const QuernSiteRun *run = part->runs; run < part->runs + part->n_runs; run++) {
            self->doubt = &doubts[quern_profile_get_function_of_node(profile, run->node)];
            if (self->doubt->function)
                quern_site_run_unpack(run, part, weigh_site, self);
        }
    }
    for (guint32 i = 0; i < profile->n_functions; i++) {
        if (!doubts[i].function || functions[i].is_own)
            continue;
        functions[i].is_own = doubts[i].own_cost > total * MIN_CARRIED_SHARE;
        functions[i].defined_in = functions[i].is_own ? functions[i].defined_in : NULL;
    }
}

void quern_ownership_assign(const QuernProfile *profile, QuernFunction *functions)
{
    g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    Judge self = {profile, {objects, files}, NULL};
    gboolean is_interpreted = quern_profile_guess_language(profile) == QUERN_LANGUAGE_INTERPRETED;
    for (guint32 i = 0; i < profile->n_functions; i++)
        functions[i].is_own = !is_foreign(&self, functions[i].object, FALSE) &&
                              !functions[i].is_generated &&
                              !quern_label_is_foreign(functions[i].label);
    if (quern_profile_is_callgrinds(profile))
        find_definitions(&self, functions);
    for (guint32 i = 0; i < profile->n_functions; i++) {
        QuernFunction *function = &functions[i];
        /* What is built into an interpreter, or lies between the objects of a program. */
        gboolean is_nowhere =
            !quern_function_get_source(function) &&
            (is_interpreted ||
             (!function->object && quern_name_read_address(function->name, &(guint64){0})));
        function->is_own &=
            !is_nowhere && !is_foreign(&self, quern_function_get_source(function), TRUE);
    }
}
