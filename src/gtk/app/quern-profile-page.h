/* What a window shows of an open profile: what is pruned, the panes, and the status line. */
#pragma once

#include "gtk/panes/quern-pane-area.h"
#include "session/quern-table-model.h"

#define QUERN_TYPE_PROFILE_PAGE (quern_profile_page_get_type())
G_DECLARE_FINAL_TYPE(QuernProfilePage, quern_profile_page, QUERN, PROFILE_PAGE, GtkBox)

/* Once, before any of the calls below. */
void quern_profile_page_set_session(QuernProfilePage *self, QuernSession *session);
QuernPaneArea *quern_profile_page_get_panes(QuernProfilePage *self);
QuernTableModel *quern_profile_page_get_functions(QuernProfilePage *self);
/* For the search entry, if that is in sight. */
void quern_profile_page_take_keyboard(QuernProfilePage *self);
/* In the listing if that is active, else among the functions. */
void quern_profile_page_search(QuernProfilePage *self);
/* Activates an action of the source or assembly view, if one is in sight. */
void quern_profile_page_act_on_code(QuernProfilePage *self, const char *action);
/* By its id in the table of views. One that is not offered is passed over. */
void quern_profile_page_show_view(QuernProfilePage *self, const char *id);
