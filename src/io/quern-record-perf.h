/* The two runs of perf that a recording takes. Its perf.data holds copies of the stack and needs
 * the binaries, so what is kept is the text of `perf script`, which is small and opens anywhere. */
#pragma once

#include <gio/gio.h>

/* The command that samples @command into @folder. */
GStrv quern_perf_make_command(const char *folder, char **command);
/* Blocks. Fails with G_IO_ERROR_NOT_FOUND if there are no samples. */
gboolean quern_perf_write_profile(const char *folder, GOutputStream *out, GError **error);
void quern_perf_remove_folder(const char *folder);
