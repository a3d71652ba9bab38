#include "import/quern-far-host.h"

#include "import/quern-far-protocol.h"
#include "io/quern-ssh-file.h"

#define COMMAND "quern-cli " QUERN_FAR_OPTION " " QUERN_FAR_VERSION

enum {
    NOT_FOUND_STATUS = 127
};

/* Returns the command's status, or -1 if the connection is lost, or it is cancelled. */
static int ask(QuernFarReply *reply, QuernSsh *ssh, const char *command, GCancellable *cancellable,
               GError **error)
{
    if (!quern_ssh_begin(ssh, command, cancellable, error))
        return -1;
    const void *bytes;
    gssize length = 0;
    while (!reply->is_garbled && (length = quern_ssh_read(ssh, &bytes, cancellable, error)) > 0)
        quern_far_reply_feed(reply, bytes, (gsize)length);
    int status = quern_ssh_end(ssh);
    return length < 0 ? -1 : reply->is_garbled ? 1 : status;
}

/* Details that stay on the host. */
typedef struct {
    QuernSsh *ssh;
    guint64 start;
    guint64 token;
    guint64 size;
} Stored;

/* Those that no profile needs any more. The next sum on their host frees their room. */
static GSList *abandoned;
G_LOCK_DEFINE_STATIC(abandoned);

static char *make_command(const Stored *stored, const char *task, guint64 offset, guint64 length)
{
    return g_strdup_printf(COMMAND " %s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
                                   " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
                           task, stored->start, stored->token, offset, length);
}

static GBytes *fetch_stored(gpointer data, guint64 offset, gsize length)
{
    const Stored *stored = data;
    g_autofree char *command = make_command(stored, "fetch", offset, length);
    g_auto(QuernFarReply) reply;
    quern_far_reply_init(&reply, NULL, NULL);
    return ask(&reply, stored->ssh, command, g_cancellable_get_current(), NULL) == 0 &&
                   reply.size == length
               ? quern_far_reply_steal_bytes(&reply)
               : NULL;
}

static void abandon(gpointer stored)
{
    G_LOCK(abandoned);
    abandoned = g_slist_prepend(abandoned, stored);
    G_UNLOCK(abandoned);
}

static void append_drops(GString *command, const QuernSsh *ssh)
{
    G_LOCK(abandoned);
    for (GSList *link = abandoned, *next; link; link = next) {
        next = link->next;
        if (((const Stored *)link->data)->ssh != ssh)
            continue;
        g_autofree Stored *stored = link->data;
        g_autofree char *drop = make_command(stored, "drop", 0, stored->size);
        g_string_append_printf(command, "%s >/dev/null; ", drop);
        abandoned = g_slist_delete_link(abandoned, link);
    }
    G_UNLOCK(abandoned);
}

QuernFarOutcome quern_far_read(QuernBuilder *builder, const QuernFarRequest *request,
                               GCancellable *cancellable, GError **error)
{
    g_return_val_if_fail(QUERN_IS_SSH_FILE(request->file), QUERN_FAR_DECLINED);
    QuernSsh *ssh = quern_ssh_file_get_connection(QUERN_SSH_FILE(request->file));
    g_autofree char *path = quern_ssh_file_quote_path(QUERN_SSH_FILE(request->file));
    g_autoptr(GString) command = g_string_new(NULL);
    append_drops(command, ssh);
    g_string_append_printf(command, "LC_ALL=C " COMMAND " sum %u <%s", builder->omissions, path);
    g_auto(QuernFarReply) reply;
    quern_far_reply_init(&reply, request->on_progress, request->user_data);
    int status = ask(&reply, ssh, command->str, cancellable, error);
    if (status < 0)
        return QUERN_FAR_FAILED;
    if (!reply.is_greeted)
        return status == NOT_FOUND_STATUS ? QUERN_FAR_MISSING : QUERN_FAR_OTHER_VERSION;
    g_autoptr(GBytes) bytes = status == 0 ? quern_far_reply_steal_bytes(&reply) : NULL;
    if (!bytes || (!reply.is_stored && reply.n_details > reply.size))
        return QUERN_FAR_DECLINED;
    gsize size = reply.size - (reply.is_stored ? 0 : reply.n_details);
    g_autoptr(GBytes) digest = g_bytes_new_from_bytes(bytes, 0, size);
    QuernDigestOrigin origin = request->origin;
    Stored stored = {ssh, reply.start, reply.token, reply.n_details};
    origin.details =
        reply.is_stored
            ? (QuernDetailsSource){fetch_stored, g_memdup2(&stored, sizeof stored), abandon}
            : quern_details_source_from_bytes(
                  g_bytes_new((const char *)g_bytes_get_data(bytes, NULL) + size, reply.n_details));
    return quern_digest_read(builder, digest, &origin, error) ? QUERN_FAR_READ : QUERN_FAR_FAILED;
}
