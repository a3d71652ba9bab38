/* The profiles of a folder, as a table whose rows are opened by activating them, and marked by
 * checking them. The folder is the one that the opener last "listed", or else that of the open
 * profile. It is read and watched while the list is shown and nothing loads.
 *
 * Signals: "refused", with a message that says why an action did nothing. */
#pragma once

#include "session/quern-opener.h"
#include "session/quern-table-model.h"

#define QUERN_TYPE_FOLDER_MODEL (quern_folder_model_get_type())
G_DECLARE_FINAL_TYPE(QuernFolderModel, quern_folder_model, QUERN, FOLDER_MODEL, QuernTableModel)

/* From now on @opener lists a folder of several profiles, in place of adding it up. */
QuernFolderModel *quern_folder_model_new(QuernOpener *opener);
/* In place of quern_view_model_set_shown(). The cursor comes back on the open profile. */
void quern_folder_model_set_shown(QuernFolderModel *self, gboolean is_shown);

/* NULL while there is no folder: nothing is open, or a pipe is. */
const char *const *quern_folder_model_get_locations(QuernFolderModel *self);
/* Whether the user opened the folder, and not just a file in it. */
gboolean quern_folder_model_is_listed(QuernFolderModel *self);
/* Printable: "312 profiles · total: Time · 2 marked", or why the folder cannot be read. */
char *quern_folder_model_dup_status(QuernFolderModel *self);
/* Tries again the files that were cut or could not be read. */
void quern_folder_model_retry(QuernFolderModel *self);

guint quern_folder_model_count_marks(QuernFolderModel *self);
void quern_folder_model_clear_marks(QuernFolderModel *self);
/* Opens the sum of the marked rows, or with none that of the folder, as the commands make it. */
void quern_folder_model_add_up(QuernFolderModel *self);
/* Compares the two marked rows, or the one with that of the cursor. The older is the baseline. */
void quern_folder_model_compare(QuernFolderModel *self);
/* Opens the profile below the open one, or for a @direction of -1 above it, whether or not the list
 * is shown. The selection, what is hidden and the baseline stay. */
void quern_folder_model_step(QuernFolderModel *self, int direction);
/* Whether a step is still looking for its file. */
gboolean quern_folder_model_is_stepping(QuernFolderModel *self);
