/* The one table of the window's keys, from which its accelerators, help and commands are made. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    const char *title;  /* untranslated */
    const char *keys;   /* NULL for a heading */
    const char *action; /* detailed; NULL if it belongs to the widget that has the focus */
} QuernShortcut;

/* An array of QuernShortcut. */
GArray *quern_shortcuts_list(void);
void quern_shortcuts_install(GtkApplication *application);
GtkWindow *quern_shortcuts_window_new(GtkWindow *parent);
