/* Writing what Quern makes: pictures, tables and the preferences. */
#pragma once

#include "base/quern-basics.h"

/* A file gets all of @data or stays as it was, and a symbolic link stays one. A pipe, a device or
 * /dev/stdout is simply written to. @mode is for a new file. Blocks. */
gboolean quern_output_file_replace(GFile *target, const char *data, gsize size, int mode,
                                   GError **error);

/* The same, but fails if @target is one of the locations @profiles, under any name. */
gboolean quern_output_file_write(char **profiles, GFile *target, GBytes *bytes, GError **error);
