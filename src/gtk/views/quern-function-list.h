/* The list of all functions, with its search and grouping. Property: "grouping", by name. */
#pragma once

#include "gtk/views/quern-view.h"

#define QUERN_TYPE_FUNCTION_LIST (quern_function_list_get_type())
G_DECLARE_FINAL_TYPE(QuernFunctionList, quern_function_list, QUERN, FUNCTION_LIST, QuernView)

void quern_function_list_focus_search(QuernFunctionList *self);
