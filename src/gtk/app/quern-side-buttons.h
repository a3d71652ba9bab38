/* The mouse's side buttons, as the window's actions "back" and "forward". */
#pragma once

#include <gtk/gtk.h>

void quern_side_buttons_attach(GtkWidget *window);
