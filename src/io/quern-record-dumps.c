#include "io/quern-record-dumps.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/inotify.h>

static void clear_event(gpointer event)
{
    g_free(((QuernDumpEvent *)event)->path);
}

QuernDumps *quern_dumps_new(GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("quern-record-XXXXXX", error);
    if (!folder)
        return NULL;
    QuernDumps *self = g_new(QuernDumps, 1);
    self->folder = g_canonicalize_filename(folder, NULL);
    self->events = g_array_new(FALSE, FALSE, sizeof(QuernDumpEvent));
    g_array_set_clear_func(self->events, clear_event);
    /* A GFileMonitor would delay and merge the events. */
    self->watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (self->watch >= 0 && inotify_add_watch(self->watch, folder, IN_CLOSE_WRITE) >= 0)
        return self;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("Cannot watch %s: %s"), folder,
                g_strerror(errno));
    quern_dumps_remove_folder(self);
    quern_dumps_free(self);
    return NULL;
}

void quern_dumps_free(QuernDumps *self)
{
    close(self->watch);
    g_array_unref(self->events);
    g_free(self->folder);
    g_free(self);
}

void quern_dumps_remove_folder(QuernDumps *self)
{
    g_autoptr(GDir) files = g_dir_open(self->folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(self->folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(self->folder);
}

char *quern_dumps_dup_option(const QuernDumps *self)
{
    g_autoptr(GString) folder = g_string_new(self->folder);
    g_string_replace(folder, "%", "%%", 0);
    return g_strconcat("--callgrind-out-file=", folder->str, "/%p", NULL);
}

char *quern_dumps_dup_last_path(const QuernDumps *self, guint64 pid)
{
    return g_strdup_printf("%s/%" G_GUINT64_FORMAT, self->folder, pid);
}

/* @name is PID, then perhaps .DUMP and -THREAD. */
static void take_file(QuernDumps *self, const char *name)
{
    char *rest;
    QuernDumpEvent event = {.pid = g_ascii_strtoull(name, &rest, 10)};
    if (event.pid == 0)
        return;
    if (*rest) {
        g_autofree char *path = g_build_filename(self->folder, name, NULL);
        event.path = g_strdup_printf("%s/kept.%u.%s", self->folder, self->events->len, name);
        /* If this fails, the dump is found missing when it is read. */
        (void)g_rename(path, event.path);
    }
    g_array_append_val(self->events, event);
}

void quern_dumps_gather(QuernDumps *self, int timeout_ms)
{
    _Alignas(struct inotify_event) char buffer[4096];
    g_poll(&(GPollFD){.fd = self->watch, .events = G_IO_IN}, 1, timeout_ms);
    for (ssize_t length; (length = read(self->watch, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + length;) {
            const struct inotify_event *event = (gconstpointer)at;
            if (event->len > 0)
                take_file(self, event->name);
            at += sizeof *event + event->len;
        }
    }
}
