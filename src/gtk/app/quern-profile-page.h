/* What a window shows of an open profile: the function list, the views of the selected function,
 * and the status line. */
#pragma once

#include "gtk/views/quern-function-list.h"

#define QUERN_TYPE_PROFILE_PAGE (quern_profile_page_get_type())
G_DECLARE_FINAL_TYPE(QuernProfilePage, quern_profile_page, QUERN, PROFILE_PAGE, GtkBox)

/* Once, before any of the calls below. */
void quern_profile_page_set_session(QuernProfilePage *self, QuernSession *session);
QuernFunctionList *quern_profile_page_get_function_list(QuernProfilePage *self);
/* In the listing if that has the focus, else among the functions. */
void quern_profile_page_search(QuernProfilePage *self);
/* Activates an action of the source or assembly view, if one is shown. */
void quern_profile_page_act_on_code(QuernProfilePage *self, const char *action);
/* Gives the view the whole window, or takes it back. */
void quern_profile_page_set_beside_source(QuernProfilePage *self, gboolean is_beside);
void quern_profile_page_set_enlarged(QuernProfilePage *self, gboolean is_enlarged);
/* By its id in the table of views. One that has no tab now is passed over. */
void quern_profile_page_show_view(QuernProfilePage *self, const char *id);
