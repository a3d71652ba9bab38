#include "io/quern-record-perf.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

static char *locate_data(const char *folder)
{
    return g_build_filename(folder, "perf.data", NULL);
}

/* A clock is there in virtual machines too, and DWARF unwinds code without frame pointers. The rate
 * is a prime, so as not to keep step with a timer. */
GStrv quern_perf_make_command(const char *folder, char **command)
{
    g_autofree char *data = locate_data(folder);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "perf", "record", "--event=cpu-clock", "--freq=997",
                            "--call-graph=dwarf,16384", "--no-buildid-cache", "--output", data,
                            "--", NULL);
    g_strv_builder_addv(builder, (const char **)command);
    return g_strv_builder_end(builder);
}

/* Quern finds inlined functions itself, sooner and with their whole names. */
gboolean quern_perf_write_profile(const char *folder, GOutputStream *out, GError **error)
{
    g_autofree char *data = locate_data(folder);
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, error,
                         "perf", "script", "--no-inline", "-F", "+pid", "-i", data, NULL);
    gssize size = process ? g_output_stream_splice(out, g_subprocess_get_stdout_pipe(process),
                                                   G_OUTPUT_STREAM_SPLICE_CLOSE_SOURCE, NULL, error)
                          : -1;
    if (size == 0)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                            _("perf took no samples: the program ended too soon, or "
                              "kernel.perf_event_paranoid does not let you profile."));
    return size > 0 && g_subprocess_wait_check(process, NULL, error);
}

void quern_perf_remove_folder(const char *folder)
{
    g_autofree char *data = locate_data(folder);
    g_unlink(data);
    g_rmdir(folder);
}
