#include "model/quern-names.h"

#include "base/quern-object.h"
#include "base/quern-text.h"
#include "code/quern-name.h"
#include "code/quern-own-code.h"
#include "model/quern-addresses.h"
#include "model/quern-ownership.h"

static void clear(QuernNames *self)
{
    g_object_unref(self->profile);
    g_free(self->functions);
    g_free(self->stub_targets);
    g_free(self->project);
    g_free(self->thread_functions);
    g_clear_pointer(&self->families.names, g_ptr_array_unref);
    g_clear_object(&self->finder);
    g_clear_pointer(&self->corrections, g_variant_unref);
    g_clear_object(&self->leader);
    g_string_chunk_free(self->strings);
    g_clear_pointer(&self->short_forms, g_hash_table_unref);
}

QUERN_DEFINE_PLAIN_TYPE(QuernNames, quern_names, clear)

QuernNames *quern_names_new(QuernProfile *profile, QuernFinder *finder, GVariant *corrections,
                            QuernNames *leader)
{
    g_return_val_if_fail(QUERN_IS_PROFILE(profile), NULL);
    QuernNames *self = g_object_new(QUERN_TYPE_NAMES, NULL);
    self->profile = g_object_ref(profile);
    self->finder = finder ? g_object_ref(finder) : NULL;
    self->corrections = corrections ? g_variant_ref_sink(corrections) : NULL;
    self->leader = leader ? g_object_ref(leader) : NULL;
    self->strings = g_string_chunk_new(1024);
    return self;
}

static int rank_as_landmark(const QuernFunction *function)
{
    gboolean is_main = g_str_equal(function->label, "main") ||
                       g_str_has_suffix(function->label, "::main") ||
                       g_str_equal(function->label, "{main}");
    return !function->is_own ? 0 : 1 + (function->file ? 2 : 0) + is_main;
}

/* The checkout that holds the user's main, else the folder of that file, else the program. */
static char *find_project(const QuernNames *self)
{
    const QuernFunction *landmark = &self->functions[self->profile->n_functions];
    for (guint32 i = 0; i < self->profile->n_functions; i++)
        if (rank_as_landmark(&self->functions[i]) > rank_as_landmark(landmark))
            landmark = &self->functions[i];
    const char *file = quern_function_get_source(landmark);
    if (!file)
        return g_strdup(landmark->object ? landmark->object : "");
    g_autofree char *folder = g_strdup(file);
    for (char *slash; self->finder && !self->profile->is_remote && g_path_is_absolute(folder) &&
                      (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        g_autofree char *store = g_build_filename(folder, ".git", NULL);
        if (*folder && g_file_test(store, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    return g_path_get_dirname(file);
}

static void correct(QuernNames *self)
{
    guint32 n_functions = self->profile->n_functions;
    for (gsize i = 0; self->corrections && i < g_variant_n_children(self->corrections); i++) {
        const char *project;
        const char *pattern;
        gboolean is_own;
        g_variant_get_child(self->corrections, i, "(&s&sb)", &project, &pattern, &is_own);
        if (!g_str_equal(project, self->project))
            continue;
        g_autofree guint8 *is_chosen = g_new0(guint8, n_functions + 1);
        quern_pattern_choose(pattern, self->functions, n_functions, is_chosen);
        for (guint32 function = 0; function < n_functions; function++)
            if (is_chosen[function])
                self->functions[function].is_own = is_own;
    }
}

typedef struct {
    guint32 function;
    double cost;
} Lead;

static void offer_lead(const QuernNames *self, guint32 node, double cost, double *costs, Lead *lead)
{
    const QuernVariant *variant = quern_profile_get_variant_of_node(self->profile, node);
    const QuernFunction *function = &self->functions[variant->function];
    if (variant->level > 1 || !function->is_own)
        return;
    costs[variant->function] += cost;
    if (costs[variant->function] > lead->cost &&
        (lead->function == variant->function ||
         !quern_label_is_carrier(self->profile->functions[variant->function].label)))
        *lead = (Lead){variant->function, costs[variant->function]};
}

/* The first function has all the others under it, and so is the costliest. */
static void find_lead(const QuernNames *self, const QuernPart *part, double *costs, Lead *lead)
{
    for (guint32 i = 0; i < part->n_blocks; i++)
        offer_lead(self, part->block_nodes[i],
                   (double)quern_packed_costs_get_first(part->self_costs, i), costs, lead);
    for (guint32 i = 0; i < part->n_calls; i++)
        offer_lead(self, part->calls[i].caller,
                   (double)quern_packed_costs_get_first(part->call_costs, i), costs, lead);
    for (guint32 i = 0; i < part->n_blocks; i++)
        costs[quern_profile_get_function_of_node(self->profile, part->block_nodes[i])] = 0;
}

static void name_threads(QuernNames *self)
{
    const QuernProfile *profile = self->profile;
    g_autoptr(GHashTable) by_thread =
        g_hash_table_new_full(quern_part_hash_thread, quern_part_is_same_thread, NULL, g_free);
    g_autofree double *costs = g_new0(double, profile->n_functions + 1);
    for (guint i = 0; profile->n_parts > 1 && i < profile->n_parts; i++) {
        QuernPart *part = profile->parts[i];
        if (!g_hash_table_contains(by_thread, part))
            g_hash_table_insert(by_thread, part, g_memdup2(&(Lead){QUERN_NONE, 0}, sizeof(Lead)));
        if (part->header.thread > 0)
            find_lead(self, part, costs, g_hash_table_lookup(by_thread, part));
    }
    self->thread_functions = quern_new_indices(profile->n_parts);
    for (guint i = 0; profile->n_parts > 1 && i < profile->n_parts; i++)
        self->thread_functions[i] =
            ((const Lead *)g_hash_table_lookup(by_thread, profile->parts[i]))->function;
}

/* A carrier that is the user's is their closure, under the name of what it was inlined into. */
static void label_closures(QuernNames *self)
{
    for (QuernFunction *function = self->functions;
         function < self->functions + self->profile->n_functions; function++) {
        if (!function->is_own || !function->defined_in || !quern_label_is_carrier(function->label))
            continue;
        g_autofree char *label =
            g_strdup_printf("{closure in %s}", quern_path_get_name(function->defined_in));
        function->label = g_string_chunk_insert(self->strings, label);
    }
}

static void work_out_alone(QuernNames *self)
{
    if (!g_once_init_enter(&self->is_worked_out))
        return;
    const QuernProfile *profile = self->profile;
    self->functions = g_new(QuernFunction, profile->n_functions + 1);
    for (guint32 i = 0; i < profile->n_functions; i++)
        self->functions[i] = profile->functions[i];
    self->functions[profile->n_functions] =
        (QuernFunction){.name = QUERN_OUTSIDE_NAME, .label = quern_name_get_outside()};
    self->stub_targets =
        quern_addresses_name(profile, self->finder, self->functions, self->strings);
    quern_ownership_assign(profile, self->functions);
    label_closures(self);
    g_autofree char *project = self->leader ? g_strdup(self->leader->project) : find_project(self);
    self->project = g_utf8_make_valid(project, -1);
    correct(self);
    for (guint32 i = 0; i < profile->n_functions; i++)
        self->n_own += self->functions[i].is_own != FALSE;
    name_threads(self);
    self->families = quern_families_assign(profile, self->functions);
    g_once_init_leave(&self->is_worked_out, TRUE);
}

void quern_names_work_out(QuernNames *self)
{
    g_return_if_fail(QUERN_IS_NAMES(self) && !(self->leader && self->leader->leader));
    /* Later work needs it whole, whatever becomes of this. */
    g_autoptr(GCancellable) never = g_cancellable_new();
    g_cancellable_push_current(never);
    if (self->leader)
        work_out_alone(self->leader);
    work_out_alone(self);
    g_cancellable_pop_current(never);
}

QuernNames *quern_names_new_like(const QuernNames *self, QuernFinder *finder,
                                 const char *own_pattern, QuernNames *leader)
{
    g_return_val_if_fail(self->functions && QUERN_IS_FINDER(finder), NULL);
    g_auto(GVariantBuilder) list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ssb)"));
    for (gsize i = 0; self->corrections && i < g_variant_n_children(self->corrections); i++) {
        g_autoptr(GVariant) correction = g_variant_get_child_value(self->corrections, i);
        g_variant_builder_add_value(&list, correction);
    }
    if (own_pattern)
        g_variant_builder_add(&list, "(ssb)", self->project, own_pattern, TRUE);
    g_autoptr(GVariant) corrections = g_variant_ref_sink(g_variant_builder_end(&list));
    return quern_names_new(quern_finder_get_profile(finder), finder, corrections, leader);
}

gboolean quern_names_are_mixed(const QuernNames *self)
{
    g_return_val_if_fail(self->functions, FALSE);
    return self->n_own > 0 && self->n_own < self->profile->n_functions;
}

void quern_names_prepare_short_forms(QuernNames *self)
{
    g_return_if_fail(self->functions);
    if (!g_once_init_enter(&self->short_forms))
        return;
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint32 i = 0; i < self->profile->n_functions; i++)
        g_ptr_array_add(labels, (gpointer)self->functions[i].label);
    g_once_init_leave(&self->short_forms, quern_name_tell_apart(labels));
}

char *quern_names_shorten(QuernNames *self, const char *label)
{
    quern_names_prepare_short_forms(self);
    const char *form = g_hash_table_lookup(self->short_forms, label);
    return form ? g_strdup(form) : quern_name_shorten(label);
}
