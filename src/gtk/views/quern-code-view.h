/* The source or the assembly of the selected function. Its listing is made off the UI thread, and
 * only while it is on screen. */
#pragma once

#include "session/quern-session.h"

#include <adwaita.h>

#define QUERN_TYPE_CODE_VIEW (quern_code_view_get_type())
G_DECLARE_FINAL_TYPE(QuernCodeView, quern_code_view, QUERN, CODE_VIEW, GtkBox)

void quern_code_view_set_up(QuernCodeView *self, QuernSession *session, gboolean is_assembly);
