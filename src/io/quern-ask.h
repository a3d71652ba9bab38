/* Questions that come up while connecting: on the terminal, or through a program with a dialog. */
#pragma once

#include <gio/gio.h>

/* In the program's environment, to say what it is run for. */
#define QUERN_ASKPASS_VARIABLE "QUERN_ASKPASS"

/* Call it before any load. @program is run as ssh runs SSH_ASKPASS. */
void quern_ask_set_program(const char *program);
/* Makes ssh use that program, if there is one. */
void quern_ask_prepare(GSubprocessLauncher *launcher);
/* The password, or anything for a yes. NULL if the user declines, or cannot be asked. Blocks. */
char *quern_ask(const char *prompt, gboolean is_question);
