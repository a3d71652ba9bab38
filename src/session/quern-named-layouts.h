/* The layouts that come with Quern, and those that the user saved. @settings may be NULL. */
#pragma once

#include "session/quern-pane-layout.h"

typedef struct {
    char *name;
    char *text;
    gboolean is_saved; /* by the user */
} QuernNamedLayout;

/* An array of QuernNamedLayout, the user's last. */
GArray *quern_named_layouts_list(GSettings *settings);
/* Replaces one of that @name, or without @text forgets it. */
void quern_named_layouts_store(GSettings *settings, const char *name, const char *text);
/* Makes @layout the one that was last used, else one that suits a window of this width. */
void quern_named_layouts_start(QuernPaneLayout *layout, GSettings *settings, int width);
