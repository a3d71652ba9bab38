/* What a user can name as a profile: a path, "-", a URI, or [user@]host:path. */
#pragma once

#include <gio/gio.h>

gboolean quern_location_is_stdin(const char *location);
/* "standard input" for "-", else the location itself. */
const char *quern_location_get_label(const char *location);
/* Whether it can be read a second time: it is no pipe by its name. */
gboolean quern_location_is_lasting(const char *location);
/* Turns file: URIs, as a file manager passes them, into paths, and spells out the home
 * folder of an ssh: URI with no path. @locations may be NULL. */
void quern_locations_tidy(char **locations);
/* Whether one of them needs GVfs, and so a session bus. */
gboolean quern_locations_need_gvfs(char **locations);

/* What follows its scheme and host. */
const char *quern_location_get_path(const char *location);
/* What comes before its name: with a closing slash or colon, or empty. */
char *quern_location_dup_folder(const char *location);

/* A local file wins over a host of the same name. */
GFile *quern_location_to_file(const char *location);
/* Logs in to the host, or mounts the URI, if that is needed. It may ask the user, and blocks. */
gboolean quern_location_connect(const char *location, GCancellable *cancellable, GError **error);

/* Why a file could not be used, without the path that GIO puts in its messages. */
const char *quern_location_describe_error(const GError *error);
