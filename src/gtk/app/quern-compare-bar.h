/* The bar that says which two profiles are compared, and how the total changed. */
#pragma once

#include "session/quern-opener.h"

#include <adwaita.h>

#define QUERN_TYPE_COMPARE_BAR (quern_compare_bar_get_type())
G_DECLARE_FINAL_TYPE(QuernCompareBar, quern_compare_bar, QUERN, COMPARE_BAR, GtkBox)

void quern_compare_bar_update(QuernCompareBar *self, QuernSession *session, QuernOpener *opener);
