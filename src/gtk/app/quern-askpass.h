/* quern as the program that ssh runs for a password or a question; see quern-ask.h. */
#pragma once

/* Prints the answer. Returns the exit status. */
int quern_run_askpass(const char *prompt);
