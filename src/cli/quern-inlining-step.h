/* --inline, with its progress and warnings on standard error. */
#pragma once

#include "settings/quern-choices.h"

/* Replaces the profiles with their inlined copies, if @choices ask for that. @old is NULL unless
 * two are compared. */
void quern_cli_inline(const QuernChoices *choices, gboolean shows_code, QuernProfile **profile,
                      QuernProfile **old);
