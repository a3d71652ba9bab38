/* A remote file's bytes, compressed on the wire with zstd or gzip if the far end has either. */
#pragma once

#include "io/quern-ssh.h"

#define QUERN_TYPE_SSH_STREAM (quern_ssh_stream_get_type())
G_DECLARE_FINAL_TYPE(QuernSshStream, quern_ssh_stream, QUERN, SSH_STREAM, GFileInputStream)

/* It has the connection to itself until its end, or until it is closed. @path is quoted. */
GFileInputStream *quern_ssh_stream_open(QuernSsh *ssh, const char *path, GCancellable *cancellable,
                                        GError **error);
