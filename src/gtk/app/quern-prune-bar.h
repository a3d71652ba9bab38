/* The switch of My Code, a chip for each prune, and how much of the run is shown. */
#pragma once

#include "session/quern-session.h"

#include <gtk/gtk.h>

#define QUERN_TYPE_PRUNE_BAR (quern_prune_bar_get_type())
G_DECLARE_FINAL_TYPE(QuernPruneBar, quern_prune_bar, QUERN, PRUNE_BAR, GtkBox)

/* Once. */
void quern_prune_bar_set_session(QuernPruneBar *self, QuernSession *session);
