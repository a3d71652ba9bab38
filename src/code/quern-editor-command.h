/* The command that opens a source line in an editor. */
#pragma once

#include <glib.h>

/* @command is as a shell would split it, with {file} and {line}, or else with neither. @path is
 * absolute, so it cannot pass for an option. */
GStrv quern_make_editor_command(const char *command, const char *path, guint line, GError **error);
