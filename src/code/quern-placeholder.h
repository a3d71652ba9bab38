/* What compilers and interpreters put in place of a file's name, for code that has no file. */
#pragma once

#include <glib.h>

gboolean quern_path_is_placeholder(const char *path);
