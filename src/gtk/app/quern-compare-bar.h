/* The two sides of a comparison, and how the total changed. It is there only during one. */
#pragma once

#include "session/quern-opener.h"

#include <adwaita.h>

#define QUERN_TYPE_COMPARE_BAR (quern_compare_bar_get_type())
G_DECLARE_FINAL_TYPE(QuernCompareBar, quern_compare_bar, QUERN, COMPARE_BAR, GtkBox)

/* Once. */
void quern_compare_bar_set_opener(QuernCompareBar *self, QuernOpener *opener);
