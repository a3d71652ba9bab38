/* What can be done in a window just now, by name: its keys, layouts and events. */
#pragma once

#include "session/quern-session.h"

#include <gtk/gtk.h>

typedef struct {
    char *title;
    const char *keys; /* may be NULL */
    char *action;     /* detailed, and for a widget among the panes */
} QuernCommand;

/* An array of QuernCommand. */
GArray *quern_commands_list(GtkWidget *panes, QuernSession *session);
