#include "io/quern-sshfs.h"

#include <glib.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>

/* What follows @folder in @path, or NULL if that is not in it. */
static const char *find_rest(const char *path, const char *folder)
{
    const char *rest = g_str_has_prefix(path, folder) ? path + strlen(folder) : NULL;
    return rest && (*rest == '/' || *rest == '\0') ? rest + (*rest == '/') : NULL;
}

char *quern_sshfs_find_origin(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    FILE *table = real ? setmntent("/proc/self/mounts", "re") : NULL;
    if (!table)
        return NULL;
    char *origin = NULL;
    char buffer[2 * PATH_MAX];
    /* A later mount covers an earlier one. */
    for (struct mntent mount; getmntent_r(table, &mount, buffer, sizeof buffer);) {
        const char *rest = find_rest(real, mount.mnt_dir);
        if (!rest)
            continue;
        const char *source = mount.mnt_fsname;
        gboolean needs_slash =
            *rest && !g_str_has_suffix(source, ":") && !g_str_has_suffix(source, "/");
        g_free(origin);
        origin = g_str_equal(mount.mnt_type, "fuse.sshfs") && strchr(source, ':')
                     ? g_strconcat(source, needs_slash ? "/" : "", rest, NULL)
                     : NULL;
    }
    endmntent(table);
    return origin;
}
