/* A tab for each view, or one menu of them where the tabs have no room. */
#pragma once

#include "session/quern-views.h"

#include <adwaita.h>

#define QUERN_TYPE_VIEW_TABS (quern_view_tabs_get_type())
G_DECLARE_FINAL_TYPE(QuernViewTabs, quern_view_tabs, QUERN, VIEW_TABS, AdwBin)

void quern_view_tabs_set_stack(QuernViewTabs *self, GtkStack *stack);
/* To that stack. */
void quern_view_tabs_add(QuernViewTabs *self, GtkWidget *view, const QuernViewInfo *info);
