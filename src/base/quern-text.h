/* Text from a profile, made safe and readable. */
#pragma once

#include "base/quern-basics.h"

/* Valid UTF-8 on one line: stray bytes, control characters and direction overrides are written
 * out, as in \x1b. */
char *quern_text_printable(const char *raw);

/* The same for a line of code: tabs stay, and a line of megabytes is cut short. */
char *quern_text_printable_code(const char *raw);

/* Printable, and cut short if it would fill the screen. */
char *quern_text_for_tooltip(const char *raw);

/* Terminal cells of printable text. */
guint quern_text_width(const char *text);

/* The last component of a Unix or Windows path. */
const char *quern_path_get_name(const char *path);
