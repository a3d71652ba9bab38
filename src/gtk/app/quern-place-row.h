/* One substitution or folder in the preferences, edited in place.
 *
 * Signals: "edited"; "moved" with -1 for up, 1 for down, or 0 for away. */
#pragma once

#include <gtk/gtk.h>

#define QUERN_TYPE_PLACE_ROW (quern_place_row_get_type())
G_DECLARE_FINAL_TYPE(QuernPlaceRow, quern_place_row, QUERN, PLACE_ROW, GtkListBoxRow)

/* @value is a pair of strings for a substitution, or one string for a folder. */
GtkWidget *quern_place_row_new(GVariant *value);
/* Floating. */
GVariant *quern_place_row_make_value(QuernPlaceRow *self);
/* How many of the open profile's files it finds. */
void quern_place_row_set_count(QuernPlaceRow *self, guint count);
