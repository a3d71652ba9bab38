/* Finds text in a source view. */
#pragma once

#include <adwaita.h>
#include <gtksourceview/gtksource.h>

#define QUERN_TYPE_FIND_BAR (quern_find_bar_get_type())
G_DECLARE_FINAL_TYPE(QuernFindBar, quern_find_bar, QUERN, FIND_BAR, GtkBox)

/* @view must outlive the bar's use. */
void quern_find_bar_open(QuernFindBar *self, GtkSourceView *view);
