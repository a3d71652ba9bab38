/* One run of the user's ssh for each host, with a POSIX shell at its far end. Commands go down its
 * standard input one at a time, and each reply ends with a random mark and the exit status. */
#pragma once

#include <gio/gio.h>

/* On a host with quern-cli, the shell holds a file with no name here, which goes when it ends. */
#define QUERN_SSH_SCRATCH_FD 7

/* It lives as long as the process, and any thread may use it. */
typedef struct QuernSsh QuernSsh;

/* @host may start with "user@". @port is 0 for the usual one. Starts nothing. */
QuernSsh *quern_ssh_get(const char *host, int port);
const char *quern_ssh_get_host(const QuernSsh *self);
int quern_ssh_get_port(const QuernSsh *self);
char *quern_ssh_dup_uri(const QuernSsh *self, const char *scheme, const char *path);

/* Does nothing if the connection is up. */
gboolean quern_ssh_connect(QuernSsh *self, gboolean may_ask, GCancellable *cancellable,
                           GError **error);

/* Waits for its turn. If it succeeds, quern_ssh_end() must follow. A connection that is down gives
 * G_IO_ERROR_CONNECTION_CLOSED, here and in the calls below. */
gboolean quern_ssh_begin(QuernSsh *self, const char *command, GCancellable *cancellable,
                         GError **error);
/* The next bytes of the reply, valid until the next call; 0 at its end. */
gssize quern_ssh_read(QuernSsh *self, const void **bytes, GCancellable *cancellable,
                      GError **error);
/* Returns the exit status, or -1. A reply that has not been read to its end, as after a cancelled
 * read, is cut off at the far end, and the connection serves the next command. Never blocks. */
int quern_ssh_end(QuernSsh *self);

/* All three, for a short reply. */
char *quern_ssh_run(QuernSsh *self, const char *command, GCancellable *cancellable, GError **error);
