/* The application and the one window that a test works on. */
#pragma once

#include "window-driver.h"

extern GSettings *settings;
extern QuernMine mine; /* these two are what the next window starts with */
extern const char *first_layout;
extern QuernWindow *window;
extern QuernTableView *list;

void set_up_application(int *argc, char ***argv);
const char *sample(const char *name);
/* The path lives until the test ends. Without @text, nothing is written. */
const char *write_file(const char *name, const char *text);
gboolean has_title(const char *title);
gboolean is_selected(const char *name);
/* That of the selected function, in sight or not. */
gboolean heading_has(const char *text);
gboolean is_in_sight(const char *view);
void start_opening(const char *path, QuernOpenFlags flags);
void await_profile(const char *path);
void open_profile(const char *path);
/* With the usual choices of the views, or with those that the last window left. */
void open_window(void);
void reopen_window(void);
/* Closing must let go of the profile. */
void close_window(void);
