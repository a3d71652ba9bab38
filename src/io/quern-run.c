#include "io/quern-run.h"

#include "io/quern-dump-name.h"

static void clear_run(gpointer self)
{
    g_array_unref(((QuernRun *)self)->files);
}

QuernRun *quern_run_ref(QuernRun *self)
{
    return g_atomic_rc_box_acquire(self);
}

void quern_run_unref(QuernRun *self)
{
    g_atomic_rc_box_release_full(self, clear_run);
}

/* Before the base file, which is the run's last dump. */
static void add_file(QuernRun *self, QuernProfileFile file)
{
    file.location = g_strdup(file.location);
    file.identity = g_strdup(file.identity);
    file.origin = 0;
    g_array_insert_val(self->files, MAX(self->files->len, 1) - 1, file);
    self->size += file.size;
    self->modified = MAX(self->modified, file.modified);
}

static QuernProfileFile *get_base(const QuernRun *self)
{
    return &g_array_index(self->files, QuernProfileFile, self->files->len - 1);
}

static QuernRun *start_run(QuernProfileFile base)
{
    QuernRun *self = g_atomic_rc_box_new0(QuernRun);
    self->files = quern_profile_files_new();
    self->is_older_copy = base.role == QUERN_FILE_OLDER_COPY;
    self->is_pipe = base.is_pipe;
    base.role = QUERN_FILE_NAMED;
    base.dump = base.thread = 0;
    add_file(self, base);
    self->location = get_base(self)->location;
    return self;
}

/* A base comes before its dumps, and those in their order. */
static int compare_stems(gconstpointer a_data, gconstpointer b_data)
{
    const char *a = ((const QuernProfileFile *)a_data)->location;
    const char *b = ((const QuernProfileFile *)b_data)->location;
    int order = QUERN_COMPARE(quern_dump_name_measure_stem(a), quern_dump_name_measure_stem(b));
    return order != 0 ? order : strcmp(a, b);
}

int quern_run_compare_times(const QuernRun *a, const QuernRun *b)
{
    return a->modified != b->modified ? QUERN_COMPARE(a->modified, b->modified)
                                      : strverscmp(a->location, b->location);
}

static int put_newest_first(gconstpointer a, gconstpointer b)
{
    return quern_run_compare_times(*(QuernRun *const *)b, *(QuernRun *const *)a);
}

GPtrArray *quern_runs_gather(const GArray *files, gboolean alone, GHashTable *strays)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)quern_run_unref);
    g_autoptr(GHashTable) by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(QuernProfileFile));
    g_array_sort(g_array_append_vals(sorted, files->data, files->len), compare_stems);
    for (guint i = 0; i < sorted->len; i++) {
        QuernProfileFile file = g_array_index(sorted, QuernProfileFile, i);
        QuernRun *run =
            alone || (strays && g_hash_table_contains(strays, file.location))
                ? NULL
                : quern_dump_name_find_base(file.location, by_stem, &file.dump, &file.thread);
        if (run) {
            file.role = QUERN_FILE_RUN_DUMP;
            get_base(run)->role = QUERN_FILE_RUN_BASE;
            add_file(run, file);
            continue;
        }
        run = start_run(file);
        g_ptr_array_add(runs, run);
        g_hash_table_insert(
            by_stem, g_strndup(file.location, quern_dump_name_measure_stem(file.location)), run);
    }
    for (guint i = 0; i < runs->len; i++) {
        QuernRun *run = runs->pdata[i];
        run->stamp = quern_profile_files_stamp(run->files);
    }
    g_ptr_array_sort(runs, put_newest_first);
    return runs;
}

gboolean quern_run_has_file(const QuernRun *self, const char *identity)
{
    for (guint i = 0; identity && i < self->files->len; i++)
        if (g_str_equal(g_array_index(self->files, QuernProfileFile, i).identity, identity))
            return TRUE;
    return FALSE;
}
