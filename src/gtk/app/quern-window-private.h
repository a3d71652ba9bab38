/* Shared by quern-window.c, its actions (-actions.c) and its profiling loop (-loop.c). */
#pragma once

#include "gtk/app/quern-compare-bar.h"
#include "gtk/app/quern-event-chooser.h"
#include "gtk/app/quern-profile-page.h"
#include "gtk/app/quern-record-bar.h"
#include "gtk/app/quern-settings-bar.h"
#include "gtk/app/quern-window.h"
#include "session/quern-watcher.h"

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
    QuernSettingsBar *settings_bar;
    GtkInfoBar *run_bar;
    GtkInfoBar *change_bar;
    GtkLabel *change_label;
    GtkButton *change_button;
    QuernRecordBar *record_bar;
    QuernCompareBar *compare_bar;
    GtkStack *pages;
    QuernProfilePage *profile_page;

    GSettings *settings;
    QuernSession *session;
    QuernOpener *opener;
    GSettings *state;
    QuernWatcher *watcher;
    char *dumped_location; /* to open once the dump is there */
    gboolean has_stale_grab;
};

void quern_window_add_actions(QuernWindow *self);
void quern_window_update_actions(QuernWindow *self);
/* @files is a list of GFile. */
void quern_window_open_files(QuernWindow *self, GListModel *files, QuernOpenFlags flags);

/* Reloads it, if it is what is open. */
void quern_window_open_location(QuernWindow *self, const char *location);
/* For a profile that has just been opened. */
void quern_window_watch(QuernWindow *self, QuernProfile *profile);
void quern_window_answer_change(QuernWindow *self, int response);
void quern_window_report_failure(QuernWindow *self, const char *message, const char *location);
void quern_window_offer_previous(QuernWindow *self);
gboolean quern_window_can_dump(QuernWindow *self);
void quern_window_dump(QuernWindow *self);
