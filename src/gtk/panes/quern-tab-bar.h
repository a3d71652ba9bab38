/* The tabs of one pane, with its menu and the button that enlarges it. */
#pragma once

#include "session/quern-pane-plan.h"

#include <adwaita.h>

#define QUERN_TYPE_TAB_BAR (quern_tab_bar_get_type())
G_DECLARE_FINAL_TYPE(QuernTabBar, quern_tab_bar, QUERN, TAB_BAR, GtkBox)

QuernTabBar *quern_tab_bar_new(QuernPaneLayout *layout);
void quern_tab_bar_show(QuernTabBar *self, const QuernPlannedPane *pane);
/* The view of the tab that @widget is part of, or NULL. */
const QuernViewInfo *quern_tab_bar_find_view(GtkWidget *widget);
