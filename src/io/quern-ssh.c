#include "io/quern-ssh.h"

#include "base/quern-arena.h"
#include "io/quern-ask.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    BUFFER_SIZE = 256 * 1024,
    MARK_LENGTH = 36,
    TRAILER_LENGTH = MARK_LENGTH + 4, /* with a status of three digits and a newline */
    MAX_SHORT_REPLY = 64 * 1024 * 1024,
    COMPLAINT_LENGTH = 2000,
    TURN_PATIENCE_US = 50 * 1000,
    SKIP_PATIENCE_S = 5,
    SSH_FAILED = 255, /* any other status is that of the far end */
};

struct QuernSsh {
    char *host;
    int port;
    GAsyncQueue *turn; /* has an item while nobody is using what follows */

    GSubprocess *process; /* NULL while it is down */
    GSocket *socket;
    char *mark;
    char buffer[BUFFER_SIZE];
    gsize start; /* of what has been received and not handed out */
    gsize end;
    int status;         /* -1 until the reply has ended */
    gboolean must_skip; /* the rest of a reply that nobody wants is on its way */
};

QuernSsh *quern_ssh_get(const char *host, int port)
{
    static GMutex mutex;
    static GSList *all;
    g_return_val_if_fail(port >= 0, NULL);
    g_mutex_lock(&mutex);
    QuernSsh *self = NULL;
    for (GSList *link = all; link; link = link->next)
        if (g_str_equal(((QuernSsh *)link->data)->host, host) &&
            ((QuernSsh *)link->data)->port == port)
            self = link->data;
    if (!self) {
        self = g_new0(QuernSsh, 1);
        self->host = g_strdup(host);
        self->port = port;
        self->turn = g_async_queue_new();
        self->mark = g_uuid_string_random();
        g_async_queue_push(self->turn, self);
        all = g_slist_prepend(all, self);
    }
    g_mutex_unlock(&mutex);
    return self;
}

const char *quern_ssh_get_host(const QuernSsh *self)
{
    return self->host;
}

int quern_ssh_get_port(const QuernSsh *self)
{
    return self->port;
}

char *quern_ssh_dup_uri(const QuernSsh *self, const char *scheme, const char *path)
{
    const char *at = strrchr(self->host, '@');
    g_autofree char *user = at ? g_strndup(self->host, (gsize)(at - self->host)) : NULL;
    return g_uri_join(G_URI_FLAGS_NONE, scheme, user, at ? at + 1 : self->host,
                      self->port > 0 ? self->port : -1, path, NULL, NULL);
}

static gboolean await_turn(QuernSsh *self, GCancellable *cancellable, GError **error)
{
    while (!g_cancellable_set_error_if_cancelled(cancellable, error))
        if (g_async_queue_timeout_pop(self->turn, TURN_PATIENCE_US))
            return TRUE;
    return FALSE;
}

static void hang_up(QuernSsh *self)
{
    if (self->process)
        g_subprocess_send_signal(self->process, SIGTERM);
    g_clear_object(&self->process);
    g_clear_object(&self->socket);
    self->start = self->end = 0;
    self->must_skip = FALSE;
}

static gssize report_loss(QuernSsh *self, GError **error)
{
    hang_up(self);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED, _("the connection to %s was lost"),
                self->host);
    return -1;
}

/* Sends a line that runs @before, prints the mark with the status, and goes on with @after. It
 * cannot be cancelled, since half a line would spoil the next. */
static gboolean send_line(QuernSsh *self, const char *before, const char *after)
{
    g_autofree char *line =
        g_strdup_printf("%s; printf '%s%%03d\\n' $?%s\n", before, self->mark, after);
    self->status = -1;
    for (const char *rest = line; *rest;) {
        gssize n_sent =
            self->socket ? g_socket_send(self->socket, rest, strlen(rest), NULL, NULL) : -1;
        if (n_sent <= 0)
            return FALSE;
        rest += n_sent;
    }
    return TRUE;
}

/* The reply passes through a cat in the background, so that the shell goes on listening, and can
 * cut it off. The command is no part of that job, so one that hangs holds up no "wait". */
static gboolean send_command(QuernSsh *self, const char *command, GError **error)
{
    g_autofree char *start = g_strdup_printf("wait; ({ (%s)", command);
    return send_line(self, start, "; } </dev/null 2>/dev/null &) | cat &") ||
           report_loss(self, error) == 0;
}

/* The old mark may or may not get through, so a new one ends what is to be skipped. */
static void cut_reply_off(QuernSsh *self)
{
    g_free(self->mark);
    self->mark = g_uuid_string_random();
    self->must_skip = TRUE;
    if (!send_line(self, "{ kill $!; wait; } 2>/dev/null", ""))
        hang_up(self);
}

static gboolean receive_more(QuernSsh *self, GCancellable *cancellable)
{
    self->end -= self->start;
    memmove(self->buffer, self->buffer + self->start, self->end);
    self->start = 0;
    gssize n_received = self->socket
                            ? g_socket_receive(self->socket, self->buffer + self->end,
                                               BUFFER_SIZE - 1 - self->end, cancellable, NULL)
                            : -1;
    self->end += (gsize)MAX(n_received, 0);
    return n_received > 0;
}

gssize quern_ssh_read(QuernSsh *self, const void **bytes, GCancellable *cancellable, GError **error)
{
    while (self->status < 0) {
        char *start = self->buffer + self->start;
        gsize length = self->end - self->start;
        const char *mark = memmem(start, length, self->mark, MARK_LENGTH);
        /* The last bytes may be the start of the mark. */
        gsize n_ready = mark ? (gsize)(mark - start) : length - MIN(length, MARK_LENGTH);
        if (n_ready > 0) {
            *bytes = start;
            self->start += n_ready;
            return (gssize)n_ready;
        }
        if (mark && length >= TRAILER_LENGTH) {
            self->status = (int)MIN(g_ascii_strtoull(mark + MARK_LENGTH, NULL, 10), 255);
            self->start = self->end = 0;
            break;
        }
        if (!receive_more(self, cancellable))
            return g_cancellable_set_error_if_cancelled(cancellable, error)
                       ? -1
                       : report_loss(self, error);
    }
    return 0;
}

/* Fails only if it is cancelled. A link that stays silent is given up, so that a new one is made.
 */
static gboolean take_turn(QuernSsh *self, GCancellable *cancellable, GError **error)
{
    if (!await_turn(self, cancellable, error))
        return FALSE;
    if (!self->must_skip)
        return TRUE;
    g_autoptr(GSocket) socket = g_object_ref(self->socket);
    g_socket_set_timeout(socket, SKIP_PATIENCE_S);
    for (const void *bytes; quern_ssh_read(self, &bytes, cancellable, NULL) > 0;)
        continue;
    g_socket_set_timeout(socket, 0);
    self->must_skip = self->socket && self->status < 0;
    if (!g_cancellable_set_error_if_cancelled(cancellable, error))
        return TRUE;
    g_async_queue_push(self->turn, self);
    return FALSE;
}

gboolean quern_ssh_begin(QuernSsh *self, const char *command, GCancellable *cancellable,
                         GError **error)
{
    if (!take_turn(self, cancellable, error))
        return FALSE;
    if (send_command(self, command, error))
        return TRUE;
    quern_ssh_end(self);
    return FALSE;
}

int quern_ssh_end(QuernSsh *self)
{
    int status = self->status;
    if (status < 0)
        cut_reply_off(self);
    g_async_queue_push(self->turn, self);
    return status;
}

static char *read_short_reply(QuernSsh *self, GCancellable *cancellable, GError **error)
{
    g_autoptr(GString) reply = g_string_new(NULL);
    const void *bytes = NULL;
    gssize length;
    while ((length = quern_ssh_read(self, &bytes, cancellable, error)) > 0) {
        g_string_append_len(reply, bytes, length);
        if (reply->len > MAX_SHORT_REPLY && report_loss(self, error) < 0)
            return NULL;
    }
    return length == 0 ? g_string_free(g_steal_pointer(&reply), FALSE) : NULL;
}

char *quern_ssh_run(QuernSsh *self, const char *command, GCancellable *cancellable, GError **error)
{
    if (!quern_ssh_begin(self, command, cancellable, error))
        return NULL;
    char *reply = read_short_reply(self, cancellable, error);
    quern_ssh_end(self);
    return reply;
}

/* ssh puts the host and the user into the commands of the user's own configuration. */
static gboolean check_host(const char *host, GError **error)
{
    const char *name = strrchr(host, '@') ? strrchr(host, '@') + 1 : host;
    if (*host != '-' && *name != '-' && *name != '\0' &&
        strspn(host, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-+:@%") == strlen(host))
        return TRUE;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, _("“%s” is not the name of a host"),
                host);
    return FALSE;
}

static GStrv make_arguments(const QuernSsh *self, gboolean may_ask)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *port = g_strdup_printf("%d", self->port);
    /* As scp does, this turns off what a configuration may have for logins alone. */
    g_strv_builder_add_many(words, "ssh", "-T", "-x", "-oRemoteCommand=none",
                            "-oClearAllForwardings=yes", "-oPermitLocalCommand=no",
                            "-oControlMaster=no", "-oForwardAgent=no", "-oServerAliveInterval=15",
                            NULL);
    if (!may_ask)
        g_strv_builder_add(words, "-oBatchMode=yes");
    if (self->port > 0)
        g_strv_builder_add_many(words, "-p", port, NULL);
    g_strv_builder_add_many(words, "--", self->host, "sh", NULL);
    return g_strv_builder_end(words);
}

static const char *get_last_line(const char *text)
{
    return strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
}

/* An account that is for SFTP alone, or for no login at all, says so on standard output. */
static void explain_lack_of_shell(QuernSsh *self, const char *complaints, GError **error)
{
    gsize length = MIN(self->end, COMPLAINT_LENGTH);
    g_autofree char *output = g_utf8_make_valid(self->buffer + self->end - length, (gssize)length);
    g_strdelimit(g_strstrip(output), "\r\n", ' ');
    const char *reason = *output ? output : get_last_line(complaints);
    g_autofree char *uri = quern_ssh_dup_uri(self, "sftp", "/");
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED,
                _("%s gives this account no shell (%s); if it allows SFTP, open %sPATH"),
                self->host, *reason ? reason : _("it gave no reason"), uri);
}

static void explain_failure(QuernSsh *self, int complaints, GError **error)
{
    g_autofree char *text = quern_read_scratch_tail(complaints, COMPLAINT_LENGTH);
    if (g_subprocess_get_if_exited(self->process) &&
        g_subprocess_get_exit_status(self->process) != SSH_FAILED) {
        explain_lack_of_shell(self, text, error);
        return;
    }
    const char *last = get_last_line(text);
    const char *format =
        strstr(text, "Permission denied") || strstr(text, "authentication failures")
            ? _("%s refused the login (%s)")
        : strstr(text, "IDENTIFICATION HAS CHANGED")
            ? _("the key of %s has changed, so it may be another machine (%s)")
        : strstr(text, "Host key verification") ? _("the key of %s was not accepted (%s)")
                                                : _("cannot connect to %s (%s)");
    g_autofree char *message =
        g_strdup_printf(format, self->host, *last ? last : _("ssh ended without a word"));
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED, message);
}

/* A socket, because writing to a pipe whose reader has gone raises SIGPIPE. */
static gboolean start_process(QuernSsh *self, gboolean may_ask, int complaints, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror(errno));
        return FALSE;
    }
    g_auto(GStrv) words = make_arguments(self, may_ask);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_take_stdin_fd(launcher, fcntl(ends[1], F_DUPFD_CLOEXEC, 0));
    g_subprocess_launcher_take_stdout_fd(launcher, ends[1]);
    g_subprocess_launcher_take_stderr_fd(launcher, fcntl(complaints, F_DUPFD_CLOEXEC, 0));
    quern_ask_prepare(launcher);
    self->socket = g_socket_new_from_fd(ends[0], NULL);
    self->process = g_subprocess_launcher_spawnv(launcher, (const char *const *)words, error);
    return self->process != NULL;
}

/* Passes over whatever the login scripts print. If it fails, the last of that is in the buffer. */
static gboolean greet(QuernSsh *self, GCancellable *cancellable)
{
    /* A shell that is no login lacks the folders in which a user can put a program. */
    send_line(self,
              "cat </dev/null || exit; PATH=$PATH:$HOME/.local/bin:$HOME/bin; "
              "if command -v quern-cli >/dev/null && t=$(mktemp); then "
              "command exec " G_STRINGIFY(QUERN_SSH_SCRATCH_FD) "<>\"$t\"; rm -f \"$t\"; fi; true",
              "");
    g_autofree char *trailer = g_strconcat(self->mark, "000\n", NULL);
    while (!memmem(self->buffer, self->end, trailer, TRAILER_LENGTH)) {
        self->start = self->end - MIN(self->end, COMPLAINT_LENGTH);
        if (!receive_more(self, cancellable))
            return FALSE;
    }
    self->start = self->end = 0;
    return TRUE;
}

static gboolean log_in(QuernSsh *self, gboolean may_ask, GCancellable *cancellable, GError **error)
{
    int complaints = quern_open_scratch_file();
    gboolean is_started = start_process(self, may_ask, complaints, error);
    gboolean is_up = is_started && greet(self, cancellable);
    if (is_started && !is_up) {
        g_clear_object(&self->socket);
        if (g_subprocess_wait(self->process, cancellable, error))
            explain_failure(self, complaints, error);
    }
    if (!is_up)
        hang_up(self);
    close(complaints);
    return is_up;
}

gboolean quern_ssh_connect(QuernSsh *self, gboolean may_ask, GCancellable *cancellable,
                           GError **error)
{
    if (!check_host(self->host, error) || !take_turn(self, cancellable, error))
        return FALSE;
    /* Between commands the far end is silent, so anything to read is its end. */
    if (self->socket && g_socket_condition_check(self->socket, G_IO_IN | G_IO_HUP | G_IO_ERR))
        hang_up(self);
    gboolean is_up = self->process || log_in(self, may_ask, cancellable, error);
    g_async_queue_push(self->turn, self);
    return is_up;
}
