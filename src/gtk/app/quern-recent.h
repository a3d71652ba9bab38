/* The profiles that were opened lately, kept in the desktop's list of recent files. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    char *location;
    char *name;   /* printable */
    char *folder; /* printable */
} QuernRecent;

void quern_recent_add(const char *location);

/* An array of QuernRecent, the latest first. */
GArray *quern_recent_list(guint limit);
