/* Reads a folder's profiles on a thread of its own, and goes on looking for new ones. It polls, for
 * the reasons that quern-watcher.h gives. */
#pragma once

#include "session/quern-folder.h"

typedef struct QuernFolderScan QuernFolderScan;

/* Runs on the main thread, and takes @news. The scan may be freed from here. */
typedef void (*QuernFolderFunc)(QuernFolder *news, gpointer user_data);

/* It goes on from a copy of @folder. */
QuernFolderScan *quern_folder_scan_start(const QuernFolder *folder, QuernFolderFunc on_news,
                                         gpointer user_data);
/* Returns at once, and no call follows. */
void quern_folder_scan_free(QuernFolderScan *self);
