#include "session/quern-folder-model.h"

#include "base/quern-object.h"
#include "base/quern-text.h"
#include "base/quern-worker.h"
#include "present/quern-format.h"
#include "session/quern-folder-scan.h"

struct _QuernFolderModel {
    QuernTableModel parent_instance;
    QuernOpener *opener;
    QuernFolder *folder; /* may be NULL */
    gboolean is_listed;
    gboolean is_shown;
    QuernFolderScan *scan;
    gboolean has_news; /* that the table does not show yet */
    GHashTable *marks; /* locations */

    char *open_file;   /* the identity of one of the open profile's; may be NULL, like the next */
    char *coming_file; /* that a step is loading */
    gboolean seeks_open_file; /* with the cursor */
    gboolean follows_row;     /* until then, the cursor stays at the top */

    QuernWorker *stepper;
    int n_steps;
};

QUERN_DEFINE_SUBCLASS(QuernFolderModel, quern_folder_model, QUERN_TYPE_TABLE_MODEL)

typedef struct {
    QuernTableRequest table;
    GArray *rows;
} Request;

static const char *fill_request(QuernViewModel *view, gpointer request)
{
    const QuernFolder *folder = QUERN_FOLDER_MODEL(view)->folder;
    QUERN_VIEW_MODEL_CLASS(quern_folder_model_parent_class)->fill_request(view, request);
    if (!folder)
        return _("The profile is in no folder.");
    if (!folder->rows)
        return folder->problem ? _("The folder cannot be read.") : _("Loading…");
    ((Request *)request)->rows = quern_folder_rows_copy(folder->rows);
    return NULL;
}

static void clear_request(gpointer request)
{
    g_clear_pointer(&((Request *)request)->rows, g_array_unref);
}

static gpointer make(gconstpointer data)
{
    const Request *request = data;
    return quern_folder_table_new(request->rows, request->table.sort);
}

/* A table that is being made is finished first, or steady news would let none appear. */
static void show_news(QuernFolderModel *self)
{
    if (!self->has_news || quern_view_model_is_busy(QUERN_VIEW_MODEL(self)))
        return;
    self->has_news = FALSE;
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
}

static void take_news(QuernFolder *news, gpointer data)
{
    QuernFolderModel *self = data;
    quern_folder_free(self->folder);
    self->folder = news;
    self->has_news = TRUE;
    show_news(self);
}

/* A load must not wait for the processor, or for the one connection to a host. */
static void update_scan(QuernFolderModel *self)
{
    if (!self->is_shown || !self->folder || quern_opener_get_progress(self->opener))
        g_clear_pointer(&self->scan, quern_folder_scan_free);
    else if (!self->scan)
        self->scan = quern_folder_scan_start(self->folder, take_news, self);
}

static void cancel_steps(QuernFolderModel *self)
{
    quern_worker_cancel(self->stepper);
    self->n_steps = 0;
}

/* Takes @folder, which may be NULL. */
static void enter(QuernFolderModel *self, QuernFolder *folder, gboolean is_listed)
{
    g_clear_pointer(&self->scan, quern_folder_scan_free);
    g_clear_pointer(&self->folder, quern_folder_free);
    cancel_steps(self);
    g_hash_table_remove_all(self->marks);
    self->folder = folder;
    self->is_listed = is_listed;
    self->follows_row = FALSE;
    quern_view_model_renew(QUERN_VIEW_MODEL(self));
    update_scan(self);
}

static void enter_listed(QuernFolderModel *self, const char *const *locations, gboolean alone)
{
    enter(self, quern_folder_new(locations, alone), TRUE);
}

static void follow_profile(QuernFolderModel *self, QuernProfile *profile)
{
    const char *file = profile->has_pipe ? NULL : profile->files[0];
    g_free(self->open_file);
    self->open_file = file ? quern_profile_files_identify(file) : NULL;
    const GArray *rows = self->folder ? self->folder->rows : NULL;
    gboolean is_whole_folder =
        self->folder && g_strv_equal((const char *const *)self->folder->locations,
                                     quern_opener_get_locations(self->opener));
    if (is_whole_folder || (rows && quern_folder_rows_find(rows, self->open_file) != QUERN_NONE))
        return;
    g_autofree char *folder = file ? quern_location_dup_folder(file) : NULL;
    enter(self,
          folder ? quern_folder_new((const char *const[]){*folder ? folder : ".", NULL},
                                    quern_opener_is_alone(self->opener))
                 : NULL,
          FALSE);
}

static void follow_opener(QuernFolderModel *self)
{
    if (!quern_opener_get_progress(self->opener))
        g_clear_pointer(&self->coming_file, g_free);
    update_scan(self);
}

static const QuernFolderRow *get_row(QuernFolderModel *self, guint row)
{
    QuernTableModel *model = QUERN_TABLE_MODEL(self);
    return quern_table_model_get_row(model, row)
               ? quern_folder_table_get_row(quern_table_model_get_table(model), row)
               : NULL;
}

static void place_cursor(QuernTableModel *model, QuernTable *old)
{
    QuernFolderModel *self = QUERN_FOLDER_MODEL(model);
    const GArray *rows = quern_folder_table_get_rows(quern_table_model_get_table(model));
    guint cursor = quern_table_model_get_cursor(model);
    guint row = self->seeks_open_file ? quern_folder_rows_find(rows, self->open_file) : QUERN_NONE;
    self->seeks_open_file = FALSE;
    if (row != QUERN_NONE) {
        self->follows_row = TRUE;
        quern_table_model_put_cursor(model, row);
        quern_table_model_reveal(model, row);
    } else if (!self->follows_row) {
        quern_table_model_put_cursor(model, 0);
    } else if (old && cursor < quern_table_get_n_rows(old)) {
        const GArray *files = quern_folder_table_get_row(old, cursor)->run->files;
        const QuernProfileFile *base = &g_array_index(files, QuernProfileFile, files->len - 1);
        quern_table_model_put_cursor(model, quern_folder_rows_find(rows, base->identity));
    }
}

static void return_to_top(QuernTableModel *model)
{
    QUERN_FOLDER_MODEL(model)->follows_row = FALSE;
}

static void select_row(QuernTableModel *model, const QuernTableRow *row)
{
    QUERN_FOLDER_MODEL(model)->follows_row = TRUE;
}

static gboolean is_marked(QuernFolderModel *self, const QuernFolderRow *row)
{
    return g_hash_table_contains(self->marks, row->run->location) && quern_folder_row_may_open(row);
}

static QuernCheck get_check(QuernTableModel *model, const QuernTableRow *row)
{
    QuernFolderModel *self = QUERN_FOLDER_MODEL(model);
    return is_marked(self, get_row(self, row->item)) ? QUERN_CHECK_ON : QUERN_CHECK_OFF;
}

static gboolean check_opens(QuernFolderModel *self, const QuernFolderRow *row)
{
    if (quern_folder_row_may_open(row))
        return TRUE;
    g_autofree char *problem = quern_folder_row_describe(row);
    g_signal_emit_by_name(self, "refused", problem);
    return FALSE;
}

static void check_row(QuernTableModel *model, const QuernTableRow *table_row)
{
    QuernFolderModel *self = QUERN_FOLDER_MODEL(model);
    const QuernFolderRow *row = get_row(self, table_row->item);
    self->follows_row = TRUE;
    if (!g_hash_table_remove(self->marks, row->run->location) && check_opens(self, row))
        g_hash_table_add(self->marks, g_strdup(row->run->location));
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
}

static QuernOpenFlags get_flags(const QuernFolderModel *self)
{
    return self->folder && self->folder->alone ? QUERN_OPEN_ALONE : QUERN_OPEN_REPLACE;
}

/* A step that is still looking for its file must not replace what the user opens meanwhile. */
static void yield_to_load(QuernFolderModel *self, QuernOpenFlags flags)
{
    if (!(flags & QUERN_OPEN_STEP))
        cancel_steps(self);
}

static void activate_row(QuernTableModel *model, const QuernTableRow *table_row)
{
    QuernFolderModel *self = QUERN_FOLDER_MODEL(model);
    const QuernFolderRow *row = get_row(self, table_row->item);
    if (check_opens(self, row))
        quern_opener_open(self->opener, (const char *const[]){row->run->location, NULL},
                          get_flags(self));
}

/* The runs of the marked rows, the oldest first. */
static GPtrArray *list_marked(QuernFolderModel *self)
{
    GPtrArray *runs = g_ptr_array_new();
    const GArray *rows = self->folder ? self->folder->rows : NULL;
    for (guint i = rows ? rows->len : 0; i-- > 0;)
        if (is_marked(self, &g_array_index(rows, QuernFolderRow, i)))
            g_ptr_array_add(runs, g_array_index(rows, QuernFolderRow, i).run);
    return runs;
}

guint quern_folder_model_count_marks(QuernFolderModel *self)
{
    g_return_val_if_fail(QUERN_IS_FOLDER_MODEL(self), 0);
    g_autoptr(GPtrArray) runs = list_marked(self);
    return runs->len;
}

void quern_folder_model_clear_marks(QuernFolderModel *self)
{
    g_return_if_fail(QUERN_IS_FOLDER_MODEL(self));
    g_hash_table_remove_all(self->marks);
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
}

void quern_folder_model_add_up(QuernFolderModel *self)
{
    g_return_if_fail(QUERN_IS_FOLDER_MODEL(self));
    if (!self->folder)
        return;
    g_autoptr(GPtrArray) runs = list_marked(self);
    g_autofree const char **marked = g_new0(const char *, runs->len + 1);
    for (guint i = 0; i < runs->len; i++)
        marked[i] = ((QuernRun *)runs->pdata[i])->location;
    quern_opener_open(self->opener,
                      runs->len > 0 ? marked : (const char *const *)self->folder->locations,
                      get_flags(self) | QUERN_OPEN_SUM);
}

void quern_folder_model_compare(QuernFolderModel *self)
{
    g_return_if_fail(QUERN_IS_FOLDER_MODEL(self));
    g_autoptr(GPtrArray) runs = list_marked(self);
    const QuernFolderRow *row =
        get_row(self, quern_table_model_get_cursor(QUERN_TABLE_MODEL(self)));
    if (runs->len == 1 && row && !is_marked(self, row) && quern_folder_row_may_open(row))
        g_ptr_array_add(runs, row->run);
    if (runs->len != 2) {
        g_signal_emit_by_name(self, "refused", _("Mark the two profiles to compare."));
        return;
    }
    guint older = quern_run_compare_times(runs->pdata[0], runs->pdata[1]) > 0;
    quern_opener_open_pair(self->opener, ((QuernRun *)runs->pdata[older])->location,
                           ((QuernRun *)runs->pdata[!older])->location, get_flags(self));
}

/* The request for a step, and then its result. */
G_DECLARE_FINAL_TYPE(QuernFolderStep, quern_folder_step, QUERN, FOLDER_STEP, GObject)

struct _QuernFolderStep {
    GObject parent_instance;
    QuernFolder *folder;
    QuernSort sort;
    char *start;
    int n_steps;
    QuernRun *found; /* in @folder; may be NULL */
};

static void clear_step(QuernFolderStep *step)
{
    quern_folder_free(step->folder);
    g_free(step->start);
}

QUERN_DEFINE_PLAIN_TYPE(QuernFolderStep, quern_folder_step, clear_step)

static gpointer find_step(gpointer request)
{
    QuernFolderStep *step = request;
    quern_folder_look(step->folder, g_cancellable_get_current());
    if (!step->folder->problem)
        step->found = quern_folder_find_neighbour(step->folder, step->sort, step->start,
                                                  step->n_steps, g_cancellable_get_current());
    return g_object_ref(step);
}

static void take_step(gpointer result, gpointer data)
{
    QuernFolderModel *self = data;
    const QuernFolderStep *step = result;
    self->n_steps = 0;
    take_news(quern_folder_copy(step->folder), self);
    if (!step->found) {
        g_autofree char *problem =
            quern_text_printable(step->folder->problem ? step->folder->problem
                                 : step->n_steps > 0   ? _("This is the last profile in the list.")
                                                     : _("This is the first profile in the list."));
        g_signal_emit_by_name(self, "refused", problem);
        return;
    }
    quern_opener_open(self->opener, (const char *const[]){step->found->location, NULL},
                      get_flags(self) | QUERN_OPEN_STEP);
    g_free(self->coming_file);
    self->coming_file = quern_profile_files_identify(step->found->location);
}

void quern_folder_model_step(QuernFolderModel *self, int direction)
{
    g_return_if_fail(QUERN_IS_FOLDER_MODEL(self) && ABS(direction) == 1);
    if (!self->folder) {
        g_signal_emit_by_name(self, "refused", _("The profile is in no folder."));
        return;
    }
    self->n_steps += direction;
    if (self->n_steps == 0) {
        cancel_steps(self);
        return;
    }
    QuernFolderStep *step = g_object_new(quern_folder_step_get_type(), NULL);
    step->folder = quern_folder_copy(self->folder);
    step->sort = quern_table_model_get_sort(QUERN_TABLE_MODEL(self));
    step->start = g_strdup(self->coming_file ? self->coming_file : self->open_file);
    step->n_steps = self->n_steps;
    quern_worker_run(self->stepper, find_step, step, g_object_unref);
}

gboolean quern_folder_model_is_stepping(QuernFolderModel *self)
{
    g_return_val_if_fail(QUERN_IS_FOLDER_MODEL(self), FALSE);
    return self->n_steps != 0;
}

void quern_folder_model_set_shown(QuernFolderModel *self, gboolean is_shown)
{
    g_return_if_fail(QUERN_IS_FOLDER_MODEL(self));
    if (is_shown == self->is_shown)
        return;
    self->is_shown = self->seeks_open_file = is_shown;
    quern_view_model_set_shown(QUERN_VIEW_MODEL(self), is_shown);
    quern_view_model_invalidate(QUERN_VIEW_MODEL(self));
    update_scan(self);
}

const char *const *quern_folder_model_get_locations(QuernFolderModel *self)
{
    g_return_val_if_fail(QUERN_IS_FOLDER_MODEL(self), NULL);
    return self->folder ? (const char *const *)self->folder->locations : NULL;
}

gboolean quern_folder_model_is_listed(QuernFolderModel *self)
{
    g_return_val_if_fail(QUERN_IS_FOLDER_MODEL(self), FALSE);
    return self->is_listed;
}

char *quern_folder_model_dup_status(QuernFolderModel *self)
{
    g_return_val_if_fail(QUERN_IS_FOLDER_MODEL(self), NULL);
    QuernTable *table = quern_table_model_get_table(QUERN_TABLE_MODEL(self));
    if (self->folder && self->folder->problem)
        return quern_text_printable(self->folder->problem);
    if (!table)
        return g_strdup("");
    guint n_marks = quern_folder_model_count_marks(self);
    g_autofree char *count = quern_format_integer(n_marks);
    g_autofree char *marks = g_strdup_printf(ngettext("%s marked", "%s marked", n_marks), count);
    g_autofree char *rows = quern_folder_rows_describe(quern_folder_table_get_rows(table));
    return g_strjoin(" · ", rows, n_marks > 0 ? marks : NULL, NULL);
}

void quern_folder_model_retry(QuernFolderModel *self)
{
    g_return_if_fail(QUERN_IS_FOLDER_MODEL(self));
    g_clear_pointer(&self->scan, quern_folder_scan_free);
    if (self->folder)
        quern_folder_forget_failures(self->folder);
    update_scan(self);
}

static void quern_folder_model_dispose(GObject *object)
{
    QuernFolderModel *self = QUERN_FOLDER_MODEL(object);
    g_clear_pointer(&self->scan, quern_folder_scan_free);
    g_clear_pointer(&self->stepper, quern_worker_free);
    g_clear_pointer(&self->folder, quern_folder_free);
    g_clear_pointer(&self->marks, g_hash_table_unref);
    g_clear_pointer(&self->open_file, g_free);
    g_clear_pointer(&self->coming_file, g_free);
    g_clear_object(&self->opener);
    G_OBJECT_CLASS(quern_folder_model_parent_class)->dispose(object);
}

static void quern_folder_model_class_init(QuernFolderModelClass *klass)
{
    QuernViewModelClass *view = QUERN_VIEW_MODEL_CLASS(klass);
    QuernTableModelClass *table = QUERN_TABLE_MODEL_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_folder_model_dispose;
    view->ignores_selection = view->ignores_profile = TRUE;
    view->request_size = sizeof(Request);
    view->fill_request = fill_request;
    view->clear_request = clear_request;
    view->make = make;
    table->first_sort = "time";
    table->place_cursor = place_cursor;
    table->sorted = return_to_top;
    table->get_check = get_check;
    table->select_row = select_row;
    table->activate_row = activate_row;
    table->check_row = check_row;
    quern_add_signal(klass, "refused", G_TYPE_STRING);
}

QuernFolderModel *quern_folder_model_new(QuernOpener *opener)
{
    g_return_val_if_fail(QUERN_IS_OPENER(opener), NULL);
    QuernFolderModel *self = QUERN_FOLDER_MODEL(
        quern_view_model_new(QUERN_TYPE_FOLDER_MODEL, 0, quern_opener_get_session(opener)));
    self->opener = g_object_ref(opener);
    self->marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->stepper = quern_worker_new(take_step, self);
    g_signal_connect_after(self, "changed", G_CALLBACK(show_news), NULL);
    quern_opener_list_folders(opener);
    quern_follow(self, opener, "started", yield_to_load);
    quern_follow(self, opener, "listed", enter_listed);
    quern_follow(self, opener, "opened", follow_profile);
    quern_follow(self, opener, "changed", follow_opener);
    return self;
}
