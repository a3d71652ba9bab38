/* Writing what Quern makes: pictures, tables and the preferences. */
#pragma once

#include "profile/quern-profile.h"

/* A file gets all of @data or stays as it was, and a symbolic link stays one. A pipe, a device or
 * /dev/stdout is simply written to. @mode is for a new file. Blocks. */
gboolean quern_output_file_replace(GFile *target, const char *data, gsize size, int mode,
                                   GError **error);

/* The same, but fails if @target is a file of @profile under any name. */
gboolean quern_output_file_write(const QuernProfile *profile, GFile *target, GBytes *bytes,
                                 GError **error);
/* The same for the locations of any @profiles. */
gboolean quern_output_file_write_sparing(char **profiles, GFile *target, GBytes *bytes,
                                         GError **error);
