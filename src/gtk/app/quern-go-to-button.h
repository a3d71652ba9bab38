/* Go to Anything: one search over functions, files and commands. */
#pragma once

#include "session/quern-session.h"

#include <adwaita.h>

#define QUERN_TYPE_GO_TO_BUTTON (quern_go_to_button_get_type())
G_DECLARE_FINAL_TYPE(QuernGoToButton, quern_go_to_button, QUERN, GO_TO_BUTTON, AdwBin)

/* Once. Commands are given to @panes. */
void quern_go_to_button_set_up(QuernGoToButton *self, QuernSession *session, GtkWidget *panes);
void quern_go_to_button_pop_up(QuernGoToButton *self);
