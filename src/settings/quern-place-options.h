/* The options that say where code lies, the same in both programs. */
#pragma once

#include "code/quern-finder.h"

/* Adds --source-map, --source-dir and --sysroot, which fill in @places. */
void quern_place_options_add(GOptionContext *context, QuernPlaces *places);
