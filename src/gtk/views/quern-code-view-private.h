/* Shared by quern-code-view.c and quern-code-view-actions.c. */
#pragma once

#include "base/quern-worker.h"
#include "gtk/views/quern-code-view.h"
#include "gtk/widgets/quern-code-text.h"
#include "gtk/widgets/quern-find-bar.h"
#include "gtk/widgets/quern-heat-strip.h"

struct _QuernCodeView {
    GtkBox parent_instance;
    GtkDropDown *file_chooser;
    GtkLabel *path_label;
    GtkWidget *edit_button;
    GtkWidget *options_button;
    GtkWidget *notice_box;
    GtkLabel *notice_label;
    GtkWidget *locate_button;
    QuernFindBar *find_bar;
    GtkLabel *events_label;
    QuernCodeText *text;
    QuernHeatStrip *heat_strip;
    GtkScrollbar *vertical_bar;
    GtkScrollbar *horizontal_bar;

    QuernSession *session;
    QuernWorker *worker;
    gboolean is_assembly;
    QuernListing *listing;
    const char *chosen_file; /* one of the profile's strings; compared, never read */
    gboolean has_chosen_file;
    gboolean must_place_cursor;
    gboolean is_updating;
};

void quern_code_view_install_actions(GtkWidgetClass *widget_class);
void quern_code_view_update_actions(QuernCodeView *self);
