#include "session/quern-folder.h"

#include "import/quern-glance.h"

QuernFolder *quern_folder_new(const char *const *locations, gboolean alone)
{
    g_return_val_if_fail(locations[0], NULL);
    return g_memdup2(&(QuernFolder){.locations = g_strdupv((char **)locations), .alone = alone},
                     sizeof(QuernFolder));
}

QuernFolder *quern_folder_copy(const QuernFolder *self)
{
    QuernFolder *copy = quern_folder_new((const char *const *)self->locations, self->alone);
    copy->rows = self->rows ? quern_folder_rows_copy(self->rows) : NULL;
    copy->problem = g_strdup(self->problem);
    return copy;
}

void quern_folder_free(QuernFolder *self)
{
    g_strfreev(self->locations);
    g_clear_pointer(&self->rows, g_array_unref);
    g_free(self->problem);
    g_free(self);
}

static guint count_rows(const QuernFolder *self)
{
    return self->rows ? self->rows->len : 0;
}

static QuernFolderRow *get_row(const QuernFolder *self, guint index)
{
    return &g_array_index(self->rows, QuernFolderRow, index);
}

static GHashTable *list_strays(const QuernFolder *self)
{
    GHashTable *strays = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count_rows(self); i++) {
        const QuernFolderRow *row = get_row(self, i);
        if (row->is_stray)
            g_hash_table_add(strays, (gpointer)row->run->location);
        for (char **stray = row->summary ? row->summary->strays : NULL; stray && *stray; stray++)
            g_hash_table_add(strays, *stray);
    }
    return strays;
}

/* Returns whether the runs are others than before. */
static gboolean take_files(QuernFolder *self, const GArray *files)
{
    g_autoptr(GHashTable) strays = list_strays(self);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count_rows(self); i++)
        g_hash_table_insert(known, (gpointer)get_row(self, i)->run->location, get_row(self, i));
    g_autoptr(GPtrArray) runs = quern_runs_gather(files, self->alone, strays);
    GArray *rows = quern_folder_rows_copy(NULL);
    gboolean has_news = !self->rows || runs->len != self->rows->len;
    for (guint i = 0; i < runs->len; i++) {
        QuernRun *run = runs->pdata[i];
        const QuernFolderRow *old = g_hash_table_lookup(known, run->location);
        QuernFolderRow row = {quern_run_ref(run),
                              old && old->summary ? quern_summary_ref(old->summary) : NULL,
                              .has_rested = old && old->run->stamp == run->stamp,
                              .is_stray = g_hash_table_contains(strays, run->location)};
        has_news |= !row.has_rested;
        g_array_append_val(rows, row);
    }
    g_clear_pointer(&self->rows, g_array_unref);
    self->rows = rows;
    return has_news;
}

void quern_folder_forget_failures(QuernFolder *self)
{
    for (guint i = 0; i < count_rows(self); i++) {
        QuernSummary **summary = &get_row(self, i)->summary;
        if (*summary &&
            ((*summary)->state == QUERN_SUMMARY_CUT || (*summary)->state == QUERN_SUMMARY_FAILED))
            g_clear_pointer(summary, quern_summary_unref);
    }
}

gboolean quern_folder_look(QuernFolder *self, GCancellable *cancellable)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) files = quern_profile_files_find((const char *const *)self->locations,
                                                       self->alone, cancellable, &error);
    g_autofree char *old_problem = g_steal_pointer(&self->problem);
    if (!files) {
        self->problem = g_strdup(error->message);
        return g_strcmp0(old_problem, self->problem) != 0;
    }
    /* They may have had the same cause. */
    if (old_problem)
        quern_folder_forget_failures(self);
    return take_files(self, files) || old_problem;
}

QuernFolderRow *quern_folder_find_due(QuernFolder *self)
{
    for (guint i = 0; !self->problem && i < count_rows(self); i++) {
        QuernFolderRow *row = get_row(self, i);
        if (!row->summary || (row->has_rested && row->summary->stamp != row->run->stamp))
            return row;
    }
    return NULL;
}

void quern_folder_read(QuernFolder *self, QuernFolderRow *row, const char *const *events,
                       GVariant *formulas, GCancellable *cancellable)
{
    QuernSummary *summary = quern_summary_read(row->run, events, formulas, cancellable);
    if (!summary)
        return;
    g_clear_pointer(&row->summary, quern_summary_unref);
    row->summary = summary;
    if (!summary->strays || !summary->strays[0])
        return;
    /* They get rows of their own, and their run is read again without them. */
    g_autofree char *identity = quern_profile_files_identify(row->run->location);
    quern_folder_look(self, cancellable);
    guint index = quern_folder_rows_find(self->rows, identity);
    if (index != QUERN_NONE)
        get_row(self, index)->has_rested = TRUE;
}

guint quern_folder_rows_find(const GArray *rows, const char *identity)
{
    for (guint i = 0; i < rows->len; i++)
        if (quern_run_has_file(g_array_index(rows, QuernFolderRow, i).run, identity))
            return i;
    return QUERN_NONE;
}

static gboolean is_profile(const QuernFolderRow *row, GCancellable *cancellable)
{
    return row->summary && row->summary->stamp == row->run->stamp
               ? quern_summary_has_figures(row->summary)
               : quern_glance_is_profile(row->run, cancellable);
}

QuernRun *quern_folder_find_neighbour(const QuernFolder *self, QuernSort sort, const char *identity,
                                      int n_steps, GCancellable *cancellable)
{
    g_autoptr(GArray) rows = quern_folder_rows_copy(self->rows);
    quern_folder_rows_sort(rows, sort);
    int step = n_steps < 0 ? -1 : 1;
    guint start = quern_folder_rows_find(rows, identity);
    gint64 at = start != QUERN_NONE ? (gint64)start + step : step > 0 ? 0 : (gint64)rows->len - 1;
    QuernRun *found = NULL;
    for (; n_steps != 0 && at >= 0 && at < rows->len; at += step) {
        const QuernFolderRow *row = &g_array_index(rows, QuernFolderRow, at);
        if (is_profile(row, cancellable)) {
            found = row->run;
            n_steps -= step;
        }
    }
    return found;
}
