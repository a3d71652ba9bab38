/* Where each function of a profile is defined, and whether it is the user's own. */
#pragma once

#include "profile/quern-profile.h"

/* Sets @defined_in and @is_own of @functions, which are the profile's, by code/quern-own-code.h. */
void quern_ownership_assign(const QuernProfile *profile, QuernFunction *functions);
