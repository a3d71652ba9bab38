/* The main keys of a view, in the last line. */
#pragma once

#include "tui/quern-screen.h"

/* The key that a click on a part of the screen stands for. */
typedef struct {
    QuernRect rect;
    QuernKeyCode key;
} QuernButton;

/* For what was written between two states of a line. @buttons is an array of QuernButton. */
void quern_buttons_add(GArray *buttons, QuernRect start, QuernRect end, QuernKeyCode key);

typedef struct {
    const char *view;
    gboolean shows_values;
    gboolean is_from_list; /* so the keys that lead there and along it are main keys */
    GArray *buttons;       /* gets one for each key */
} QuernFooter;

void quern_footer_draw(const QuernFooter *self, QuernRect line);
