/* quern-cli's interface on a terminal. */
#pragma once

#include "settings/quern-choices.h"

/* Returns FALSE at once, with nothing read, if there is no terminal to draw on. Otherwise returns
 * when the user quits, or when the load fails and @failure says why. A signal that ends it is
 * raised again, once the terminal is back in order. */
gboolean quern_browse(const char *const *locations, const QuernChoices *choices, char **failure);
