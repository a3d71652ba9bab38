/* Paths as profiles record them and as users type them. */
#pragma once

#include "base/quern-basics.h"

/* With forward slashes, and without "." components, doubled slashes or a closing slash. ".." takes
 * away the component before it. An empty path becomes ".". */
char *quern_path_tidy(const char *path);

/* Whether @path is absolute, but not on this kind of machine: it starts with a drive, a Windows
 * server, or a scheme such as "phar:". */
gboolean quern_path_is_foreign(const char *path);

/* Expands a leading "~", and $NAME and ${NAME}. A variable that is not set stays as it is. */
char *quern_path_expand(const char *path);

/* The rest of @path after the whole components of @prefix, or NULL. Both are tidy. The prefix "."
 * stands for every relative path. */
const char *quern_path_skip_prefix(const char *path, const char *prefix);

/* How many components two tidy paths have in common at their ends. */
guint quern_path_count_shared_ending(const char *a, const char *b);

/* The substitution that takes @recorded to @local, and the files beside it to theirs. */
void quern_path_infer_substitution(const char *recorded, const char *local, char **from, char **to);

/* @name in the folder of the running program. */
char *quern_build_program_path(const char *name);
/* A file that came with the running program: at @built in its build folder, else at @installed
 * under its prefix, wherever that has been moved to, else at @configured. */
char *quern_find_companion(const char *built, const char *installed, const char *configured);
