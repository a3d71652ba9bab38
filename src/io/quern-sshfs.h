/* Files on an SSHFS mount, which are on another machine. */
#pragma once

/* The same file as host:path; or NULL if @path is on no such mount. */
char *quern_sshfs_find_origin(const char *path);
