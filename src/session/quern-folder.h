/* What is known of the profiles in a folder, and the blocking calls that add to it. One thread uses
 * it at a time; another gets a copy. */
#pragma once

#include "present/quern-folder-table.h"

typedef struct {
    GStrv locations; /* folders, wildcards or files */
    gboolean alone;  /* every dump is a row */
    GArray *rows;    /* QuernFolderRow, the newest first; NULL before the first look */
    char *problem;   /* raw: why the last look failed; or NULL */
} QuernFolder;

QuernFolder *quern_folder_new(const char *const *locations, gboolean alone);
QuernFolder *quern_folder_copy(const QuernFolder *self);
void quern_folder_free(QuernFolder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernFolder, quern_folder_free)

/* Lists the files anew, over a connection that is up. Returns whether there is news to show. */
gboolean quern_folder_look(QuernFolder *self, GCancellable *cancellable);
/* The newest row that is unread, or has changed and come to rest; or NULL. */
QuernFolderRow *quern_folder_find_due(QuernFolder *self);
/* The other arguments are those of quern_summary_read(). It may look again, which moves the rows.
 */
void quern_folder_read(QuernFolder *self, QuernFolderRow *row, const char *const *events,
                       GVariant *formulas, GCancellable *cancellable);
/* Makes due again what was cut or could not be read. */
void quern_folder_forget_failures(QuernFolder *self);

/* The position of the row that has the file of @identity, which may be NULL; or QUERN_NONE. */
guint quern_folder_rows_find(const GArray *rows, const char *identity);
/* The profile that lies @n_steps down the list from that file, or as far as there are any; NULL if
 * there is none that way. From a file that is not there, the steps start at an end. */
QuernRun *quern_folder_find_neighbour(const QuernFolder *self, QuernSort sort, const char *identity,
                                      int n_steps, GCancellable *cancellable);
