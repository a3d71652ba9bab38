#include "io/quern-ssh-stream.h"

#include <archive.h>
#include <glib/gi18n.h>

struct _QuernSshStream {
    GFileInputStream parent_instance;
    QuernSsh *ssh; /* NULL once the turn is given up */
    struct archive *archive;
    GCancellable *cancellable; /* of the read in progress */
    GError *error;
    gboolean has_ended;
};

G_DEFINE_FINAL_TYPE(QuernSshStream, quern_ssh_stream, G_TYPE_FILE_INPUT_STREAM)

static la_ssize_t receive(struct archive *archive, void *data, const void **bytes)
{
    QuernSshStream *self = data;
    if (!self->ssh)
        return self->error ? -1 : 0;
    gssize length = quern_ssh_read(self->ssh, bytes, self->cancellable, &self->error);
    if (length <= 0 && quern_ssh_end(g_steal_pointer(&self->ssh)) > 0)
        g_set_error_literal(&self->error, G_IO_ERROR, G_IO_ERROR_FAILED,
                            _("the other machine could not read it"));
    return self->error ? -1 : length;
}

static int open_archive(QuernSshStream *self)
{
    struct archive_entry *entry;
    self->archive = archive_read_new();
    archive_read_support_filter_zstd(self->archive);
    archive_read_support_filter_gzip(self->archive);
    archive_read_support_format_raw(self->archive);
    archive_read_support_format_empty(self->archive);
    int status = archive_read_open(self->archive, self, NULL, receive, NULL);
    return status == ARCHIVE_OK ? archive_read_next_header(self->archive, &entry) : status;
}

static gssize read_bytes(GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
                         GError **error)
{
    QuernSshStream *self = QUERN_SSH_STREAM(stream);
    self->cancellable = cancellable;
    int status = self->archive ? ARCHIVE_OK : open_archive(self);
    self->has_ended |= status == ARCHIVE_EOF;
    gssize length = self->has_ended        ? 0
                    : status == ARCHIVE_OK ? archive_read_data(self->archive, buffer, size)
                                           : -1;
    for (const void *padding; length == 0 && receive(NULL, self, &padding) > 0;)
        continue;
    if (length <= 0 && self->error)
        g_propagate_error(error, g_error_copy(self->error));
    else if (length < 0)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                            _("the compressed data is cut or damaged"));
    return length == 0 && self->error ? -1 : MAX(length, -1);
}

static gboolean close_stream(GInputStream *stream, GCancellable *cancellable, GError **error)
{
    QuernSshStream *self = QUERN_SSH_STREAM(stream);
    g_clear_pointer(&self->archive, archive_read_free);
    if (self->ssh)
        quern_ssh_end(g_steal_pointer(&self->ssh));
    g_clear_error(&self->error);
    return TRUE;
}

static void quern_ssh_stream_class_init(QuernSshStreamClass *klass)
{
    G_INPUT_STREAM_CLASS(klass)->read_fn = read_bytes;
    G_INPUT_STREAM_CLASS(klass)->close_fn = close_stream;
}

static void quern_ssh_stream_init(QuernSshStream *self)
{
}

GFileInputStream *quern_ssh_stream_open(QuernSsh *ssh, const char *path, GCancellable *cancellable,
                                        GError **error)
{
    /* Levels that keep up with a fast link. */
    g_autofree char *command =
        g_strdup_printf("exec <%s && if command -v zstd >/dev/null; then zstd -qc; elif command "
                        "-v gzip >/dev/null; then gzip -1 -c; else cat; fi",
                        path);
    if (!quern_ssh_begin(ssh, command, cancellable, error))
        return NULL;
    QuernSshStream *self = g_object_new(QUERN_TYPE_SSH_STREAM, NULL);
    self->ssh = ssh;
    return G_FILE_INPUT_STREAM(self);
}
