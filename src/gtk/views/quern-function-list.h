/* The list of all functions, with its search and grouping.
 *
 * Signals: "updated" when it shows a new table. Property: "grouping", by name. */
#pragma once

#include "session/quern-session.h"

#include <adwaita.h>

#define QUERN_TYPE_FUNCTION_LIST (quern_function_list_get_type())
G_DECLARE_FINAL_TYPE(QuernFunctionList, quern_function_list, QUERN, FUNCTION_LIST, GtkBox)

void quern_function_list_set_session(QuernFunctionList *self, QuernSession *session);
void quern_function_list_focus_search(QuernFunctionList *self);

/* The profile whose rows are on screen, or NULL. */
QuernProfile *quern_function_list_get_profile(QuernFunctionList *self);
/* "12 of 1,207 functions" */
char *quern_function_list_dup_count(QuernFunctionList *self);
