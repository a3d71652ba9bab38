/* Copies of the sources and binaries of a remote profile. They last until the program ends. */
#pragma once

#include <gio/gio.h>

enum {
    QUERN_MAX_COPY_MIB = 2048
};

/* The path of a read-only copy with the same name. Only a regular file is fetched, and again only
 * if it has changed. Blocks. Those who want a file at the same time share one fetch; once all of
 * them have cancelled, the main loop stops it. */
char *quern_remote_copy(GFile *file, GCancellable *cancellable, GError **error);
/* Has @path show under the relative @name in the folder of @copy, if that is one of the copies. */
void quern_remote_copy_link(const char *path, const char *copy, const char *name);
/* For a program that ends by a signal; any other end does this by itself. */
void quern_remote_copies_remove(void);
