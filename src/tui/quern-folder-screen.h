/* The list of a folder's profiles, which takes the place of the browser's views. */
#pragma once

#include "session/quern-folder-model.h"
#include "tui/quern-grid.h"
#include "tui/quern-loading.h"

typedef struct {
    QuernLoading *loading; /* borrowed */
    QuernFolderModel *model;
    QuernGrid grid;
    QuernPane *help;
    gboolean is_shown;
    gboolean shows_help;
    gboolean awaits_profile;   /* that was asked for here, and ends the list once it has figures */
    QuernProfile *old_profile; /* that had figures until then; may be NULL */
} QuernFolderScreen;

/* It shows itself when the opener lists a folder. */
void quern_folder_screen_init(QuernFolderScreen *self, QuernLoading *loading);
void quern_folder_screen_clear(QuernFolderScreen *self);

/* Says why not, if there is no folder. */
void quern_folder_screen_show(QuernFolderScreen *self);
/* For the session's "changed". Returns whether the list has now given way to a new profile. */
gboolean quern_folder_screen_give_way(QuernFolderScreen *self);
/* What the table of keys knows it by. */
const char *quern_folder_screen_get_id(const QuernFolderScreen *self);
/* Whether the rows or the profile that @action is meant for are yet to come. */
gboolean quern_folder_screen_must_wait(const QuernFolderScreen *self, QuernAction action);

/* Returns FALSE to leave the action to the browser. */
gboolean quern_folder_screen_act(QuernFolderScreen *self, QuernAction action);
void quern_folder_screen_click(QuernFolderScreen *self, int x, int y, int wheel,
                               gboolean is_double);
void quern_folder_screen_draw(QuernFolderScreen *self, QuernRect body, QuernRect status);
