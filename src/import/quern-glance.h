/* What the first bytes of files say, where reading them all would take too long. Both block. */
#pragma once

#include "io/quern-run.h"

/* Whether one of its files starts like a profile. */
gboolean quern_glance_is_profile(const QuernRun *run, GCancellable *cancellable);
/* Whether a load of these, an array of QuernProfileFile, would add up several runs of a folder. */
gboolean quern_glance_finds_several(const GArray *files, gboolean alone, GCancellable *cancellable);
