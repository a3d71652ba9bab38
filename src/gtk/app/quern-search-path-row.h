/* One substitution or folder in the preferences, edited in place.
 *
 * Signals: "edited"; "moved" with -1 for up, 1 for down, or 0 for away. */
#pragma once

#include <gtk/gtk.h>

#define QUERN_TYPE_SEARCH_PATH_ROW (quern_search_path_row_get_type())
G_DECLARE_FINAL_TYPE(QuernSearchPathRow, quern_search_path_row, QUERN, SEARCH_PATH_ROW,
                     GtkListBoxRow)

/* @value is a pair of strings for a substitution, or one string for a folder. */
GtkWidget *quern_search_path_row_new(GVariant *value);
/* Floating. */
GVariant *quern_search_path_row_make_value(QuernSearchPathRow *self);
/* How many of the open profile's files it finds. */
void quern_search_path_row_set_count(QuernSearchPathRow *self, guint count);
