/* Opens a source line in the user's editor. */
#pragma once

#include <gtk/gtk.h>

/* @path is absolute. @command is the one from the preferences, or empty for the desktop's editor.
 */
gboolean quern_open_in_editor(GtkWidget *widget, const char *command, const char *path, guint line,
                              GError **error);
