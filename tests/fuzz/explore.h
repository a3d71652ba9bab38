/* Looks at a profile as a user might, and checks what must hold for any. */
#pragma once

#include "profile/quern-profile.h"

/* @variety picks among the ways to look, so that each input stays quick. @baseline may be NULL.
 * Unless it @is_sound, its lines need not add up to its functions. */
void explore(QuernProfile *profile, QuernProfile *baseline, gboolean is_sound, guint variety);
