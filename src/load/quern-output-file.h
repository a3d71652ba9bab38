/* Writing what Quern makes: pictures and tables. */
#pragma once

#include "profile/quern-profile.h"

/* Fails if @target is a file of @profile under any name. Blocks. */
gboolean quern_output_file_write(const QuernProfile *profile, GFile *target, GBytes *bytes,
                                 GError **error);
