/* Shared by quern-window.c and quern-window-actions.c. */
#pragma once

#include "gtk/quern-event-chooser.h"
#include "gtk/quern-profile-page.h"
#include "gtk/quern-window.h"

struct _QuernWindow {
    AdwApplicationWindow parent_instance;
    GMenu *recent_menu;
    AdwWindowTitle *window_title;
    GtkWidget *history_box;
    GtkButton *parts_button;
    QuernEventChooser *event_chooser;
    GtkWidget *loading_bar;
    GtkLabel *loading_label;
    GtkLabel *progress_label;
    GtkProgressBar *progress_bar;
    GtkInfoBar *run_bar;
    GtkStack *pages;
    QuernProfilePage *profile_page;

    GSettings *settings;
    QuernSession *session;
    QuernOpener *opener;
};

void quern_window_add_actions(QuernWindow *self);
void quern_window_update_actions(QuernWindow *self);
/* @files is a list of GFile. */
void quern_window_open_files(QuernWindow *self, GListModel *files, QuernOpenFlags flags);
