#include "cli/quern-benchmarks.h"

#include "base/quern-text.h"
#include "import/quern-glance.h"
#include "import/quern-loader.h"

typedef struct {
    GHashTable *runs;    /* by name */
    gboolean has_folder; /* or a wildcard */
    gboolean is_single;
} Side;

static void clear_side(Side *self)
{
    g_clear_pointer(&self->runs, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, clear_side)

/* A stored baseline is often compressed. */
static char *dup_name(const char *location)
{
    static const char *const endings[] = {".gz", ".zst", ".xz", ".bz2"};
    const char *name = quern_path_get_name(location);
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i]))
            return g_strndup(name, strlen(name) - strlen(endings[i]));
    return g_strdup(name);
}

static gboolean has_folder(const GArray *files)
{
    for (guint i = 0; i < files->len; i++)
        if (g_array_index(files, QuernProfileFile, i).role >= QUERN_FILE_IN_FOLDER)
            return TRUE;
    return FALSE;
}

/* An empty file is what a killed run leaves, and must not be passed over. */
static gboolean is_profile(const Side *self, const QuernRun *run)
{
    return !self->has_folder ||
           (!run->is_pipe && (run->size == 0 || quern_glance_is_profile(run, NULL)));
}

static gboolean list_side(Side *self, GStrv locations, gboolean alone, GError **error)
{
    const char *const *names = (const char *const *)locations;
    self->runs =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)quern_run_unref);
    if (!locations)
        return TRUE;
    g_autoptr(GArray) files = quern_load_connect(names, NULL, error)
                                  ? quern_profile_files_find(names, alone, NULL, error)
                                  : NULL;
    if (!files)
        return FALSE;
    g_autoptr(GPtrArray) runs = quern_runs_gather(files, alone, NULL);
    self->has_folder = has_folder(files);
    self->is_single = runs->len == 1 && !self->has_folder;
    for (guint i = 0; i < runs->len; i++) {
        QuernRun *run = runs->pdata[i];
        if (!run->is_older_copy &&
            !g_hash_table_insert(self->runs, dup_name(run->location), quern_run_ref(run)))
            return quern_load_error_set(
                error, QUERN_LOAD_ERROR_INVALID, run->location, 0,
                _("another profile has the same name, and they are paired by name"));
    }
    return TRUE;
}

static void clear_benchmark(gpointer data)
{
    QuernBenchmark *benchmark = data;
    g_free(benchmark->name);
    g_free(benchmark->location);
    g_free(benchmark->baseline);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(((const QuernBenchmark *)a)->name, ((const QuernBenchmark *)b)->name);
}

static guint count_files(const QuernRun *run)
{
    guint n_files = 0;
    for (guint i = 0; i < run->files->len; i++)
        n_files += g_array_index(run->files, QuernProfileFile, i).size > 0;
    return n_files;
}

static void pair_up(GArray *benchmarks, const Side *old, const Side *new, const char *lone_baseline)
{
    GHashTableIter iter;
    gpointer name;
    gpointer value;
    for (g_hash_table_iter_init(&iter, new->runs); g_hash_table_iter_next(&iter, &name, &value);) {
        const QuernRun *run = value;
        const QuernRun *partner = g_hash_table_lookup(old->runs, name);
        QuernBenchmark benchmark = {g_strdup(name), g_strdup(run->location),
                                    g_strdup(partner ? partner->location : lone_baseline),
                                    new->has_folder ? count_files(run) : 0,
                                    !is_profile(new, run) &&
                                        !(partner && is_profile(old, partner))};
        g_array_append_val(benchmarks, benchmark);
    }
    for (g_hash_table_iter_init(&iter, old->runs);
         !new->is_single &&g_hash_table_iter_next(&iter, &name, &value);)
        if (!g_hash_table_contains(new->runs, name) && is_profile(old, value))
            g_array_append_vals(
                benchmarks,
                &(QuernBenchmark){g_strdup(name),
                                  .baseline = g_strdup(((QuernRun *)value)->location)},
                1);
}

GArray *quern_benchmarks_find(GStrv locations, GStrv baseline, gboolean alone, GError **error)
{
    g_auto(Side) old = {0};
    g_auto(Side) new = {0};
    if (!list_side(&old, baseline, alone, error) || !list_side(&new, locations, alone, error))
        return NULL;
    GArray *benchmarks = g_array_new(FALSE, FALSE, sizeof(QuernBenchmark));
    g_array_set_clear_func(benchmarks, clear_benchmark);
    pair_up(benchmarks, &old, &new,
            baseline && old.is_single && new.is_single ? baseline[0] : NULL);
    g_array_sort(benchmarks, compare_names);
    return benchmarks;
}
