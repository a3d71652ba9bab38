#include "draw/quern-dot.h"

#include "code/quern-path.h"
#include "config.h"

#include <glib/gi18n.h>

static GBytes *ask(const char *task, GVariant *floating, GCancellable *cancellable, GError **error)
{
    g_autoptr(GVariant) request = g_variant_ref_sink(floating);
    g_autoptr(GBytes) input = g_variant_get_data_as_bytes(request);
    g_autoptr(GBytes) output = NULL;
    g_autofree char *helper = quern_find_companion("quern-layout", "libexec/quern-layout",
                                                   QUERN_LIBEXECDIR "/quern-layout");
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                             G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                         error, helper, task, NULL);
    if (!process)
        return NULL;
    if (!g_subprocess_communicate(process, input, cancellable, &output, NULL, error)) {
        g_subprocess_force_exit(process);
        return NULL;
    }
    if (g_subprocess_get_successful(process))
        return g_steal_pointer(&output);
    gboolean is_late =
        g_subprocess_get_if_signaled(process) && g_subprocess_get_term_sig(process) == SIGALRM;
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                        is_late ? _("graphviz took too long; try less depth or a higher least cost")
                                : _("graphviz failed; is its dot plugin installed?"));
    return NULL;
}

GVariant *quern_dot_lay_out(GVariant *request, GCancellable *cancellable, GError **error)
{
    g_autoptr(GBytes) reply = ask("--lay-out", request, cancellable, error);
    return reply ? g_variant_ref_sink(g_variant_new_from_bytes(
                       G_VARIANT_TYPE(QUERN_DOT_LAYOUT_REPLY), reply, FALSE))
                 : NULL;
}

GBytes *quern_dot_write(GVariant *request, GCancellable *cancellable, GError **error)
{
    return ask("--write", request, cancellable, error);
}
