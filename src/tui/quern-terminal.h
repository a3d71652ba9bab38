/* The terminal itself: taking it over, its keys and signals, and giving it back in good order. */
#pragma once

#include "base/quern-basics.h"

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>

/* A character, or one of curses' KEY_ codes as QUERN_KEY() makes it. */
typedef gunichar QuernKeyCode;
#define QUERN_KEY(code) (0x110000U + (code))
#define QUERN_CONTROL(letter) ((QuernKeyCode)(letter)&0x1f)
enum {
    QUERN_KEY_ESCAPE = 0x1b
};

typedef struct {
    void (*on_key)(QuernKeyCode key, gpointer user_data);
    /* @wheel is -1 for up, 1 for down, or 0 for a click. */
    void (*on_mouse)(int x, int y, int wheel, gboolean is_double, gpointer user_data);
    /* After each batch of input, and when the size has changed. */
    void (*on_redraw)(gpointer user_data);
    void (*on_end)(int signal_number, gpointer user_data);
    gpointer user_data;
} QuernTerminalClient;

/* Keys come from /dev/tty, which leaves standard input to the profile. Returns FALSE, and changes
 * nothing, if this is no terminal that can be drawn on. */
gboolean quern_terminal_open(const QuernTerminalClient *client);
void quern_terminal_close(void);

/* Between these two the terminal is as the shell left it. */
void quern_terminal_lend(void);
void quern_terminal_reclaim(void);
/* Lends the terminal to a program, and waits for it. */
gboolean quern_terminal_run(char **argv, GError **error);
