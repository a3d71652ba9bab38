/* The profiles of a folder, with what can be done with those that are marked. */
#pragma once

#include "session/quern-folder-model.h"

#include <adwaita.h>

#define QUERN_TYPE_FOLDER_PAGE (quern_folder_page_get_type())
G_DECLARE_FINAL_TYPE(QuernFolderPage, quern_folder_page, QUERN, FOLDER_PAGE, GtkBox)

/* Once. */
void quern_folder_page_set_model(QuernFolderPage *self, QuernFolderModel *model);
