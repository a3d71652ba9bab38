#include "import/quern-glance.h"

#include "import/quern-importer.h"

static const QuernImporter *recognize_file(const char *location, GCancellable *cancellable)
{
    char head[QUERN_HEAD_SIZE + 1];
    gsize length = 0;
    QuernBytes *bytes = quern_bytes_open(location, cancellable);
    for (gssize n_read;
         length < QUERN_HEAD_SIZE &&
         (n_read = quern_bytes_read(bytes, head + length, QUERN_HEAD_SIZE - length)) > 0;)
        length += (gsize)n_read;
    quern_bytes_close(bytes);
    head[length] = '\0';
    const QuernImporter *const *importer = quern_importers;
    while (*importer && !(length > 0 && (*importer)->recognizes(head, length)))
        importer++;
    return *importer;
}

/* NULL if it is no profile. */
static const QuernImporter *recognize(const QuernRun *run, GCancellable *cancellable)
{
    for (guint i = 0; !run->is_pipe && i < run->files->len; i++) {
        const QuernProfileFile *file = &g_array_index(run->files, QuernProfileFile, i);
        const QuernImporter *importer = file->size > 0 && !g_cancellable_is_cancelled(cancellable)
                                            ? recognize_file(file->location, cancellable)
                                            : NULL;
        if (importer)
            return importer;
    }
    return NULL;
}

gboolean quern_glance_is_profile(const QuernRun *run, GCancellable *cancellable)
{
    return recognize(run, cancellable) != NULL;
}

static gboolean has_usual_name(const QuernRun *run)
{
    return strstr(run->location, quern_importers[0]->name_mark) != NULL;
}

/* Among many other files, that spares most of the glances. */
static int put_usual_names_first(gconstpointer a, gconstpointer b)
{
    return has_usual_name(*(QuernRun *const *)b) - has_usual_name(*(QuernRun *const *)a);
}

gboolean quern_glance_finds_several(const GArray *files, gboolean alone, GCancellable *cancellable)
{
    gboolean has_folder = FALSE;
    for (guint i = 0; i < files->len; i++)
        has_folder |= g_array_index(files, QuernProfileFile, i).role == QUERN_FILE_IN_FOLDER;
    if (!has_folder)
        return FALSE;
    g_autoptr(GPtrArray) runs = quern_runs_gather(files, alone, NULL);
    g_ptr_array_sort(runs, put_usual_names_first);
    guint n_first = 0;
    guint n_others = 0;
    for (guint i = 0; runs->len > 1 && n_first < 2 && i < runs->len; i++) {
        const QuernRun *run = runs->pdata[i];
        const QuernImporter *importer = run->is_older_copy ? NULL : recognize(run, cancellable);
        n_first += importer == quern_importers[0];
        n_others += importer && importer != quern_importers[0];
    }
    /* As in a load, other formats count only where there is none of the first. */
    return (n_first > 0 ? n_first : n_others) > 1;
}
