/* A GFile on another machine, read through the user's ssh. It can be described, listed and read,
 * once its connection is up. */
#pragma once

#include "io/quern-ssh.h"

#define QUERN_TYPE_SSH_FILE (quern_ssh_file_get_type())
G_DECLARE_FINAL_TYPE(QuernSshFile, quern_ssh_file, QUERN, SSH_FILE, GObject)

/* From ssh://[user@]host[:port]/path, where a path under /~/ or /~user/ is in a home folder; and
 * from scp's [user@]host:path. NULL for anything else. */
GFile *quern_ssh_file_new_for_uri(const char *uri);
GFile *quern_ssh_file_new_for_shorthand(const char *text);
/* The one that ends the host of the latter, or NULL. */
const char *quern_ssh_file_find_colon(const char *text);

QuernSsh *quern_ssh_file_get_connection(QuernSshFile *self);
/* As a word for the shell there. */
char *quern_ssh_file_quote_path(QuernSshFile *self);
