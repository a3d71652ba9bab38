/* Offers about the files of the open profile: to reload them when they have changed or were cut
 * off, and to open the whole run of one dump. */
#pragma once

#include "session/quern-opener.h"

#include <adwaita.h>

#define QUERN_TYPE_FILE_BARS (quern_file_bars_get_type())
G_DECLARE_FINAL_TYPE(QuernFileBars, quern_file_bars, QUERN, FILE_BARS, GtkBox)

/* Once. */
void quern_file_bars_set_opener(QuernFileBars *self, QuernOpener *opener);
