/* Context menus. */
#pragma once

#include "session/quern-session.h"

#include <gtk/gtk.h>

/* Go To, Show Source, Copy Name and the prunes for a function: what every view offers. Gives
 * @widget the actions. */
GMenu *quern_function_menu_new(GtkWidget *widget, QuernSession *session, const QuernCosts *costs,
                               guint32 function);

/* Replaces the popover in @menu, which @parent must unparent when it is disposed. */
void quern_pop_up_menu(GtkWidget **menu, GtkWidget *parent, GMenu *model, double x, double y);
/* Binds the Menu key and Shift+F10. */
void quern_bind_menu_keys(GtkWidgetClass *widget_class, const char *action);
/* Binds H, C, F and D to an action that takes a QuernPruneKind. */
void quern_bind_prune_keys(GtkWidgetClass *widget_class, const char *action);
void quern_copy_function_name(GtkWidget *widget, const char *raw_name);
