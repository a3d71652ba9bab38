/* A cursor in a list that is longer than its room. */
#pragma once

#include "tui/quern-keys.h"
#include "tui/quern-screen.h"

typedef struct {
    guint length;
    guint cursor;
    guint top;
    QuernRect room; /* where its rows were last drawn */
} QuernScroll;

/* Call it before drawing: it brings the cursor into @room. */
void quern_scroll_place(QuernScroll *self, QuernRect room, guint length);
/* Returns FALSE if @action is no movement. */
gboolean quern_scroll_move(QuernScroll *self, QuernAction action);
/* Moves the cursor, and puts it in the middle unless it is in sight. */
void quern_scroll_jump(QuernScroll *self, guint row);
/* Moves the view, and the cursor only if it would be left behind. */
void quern_scroll_turn_wheel(QuernScroll *self, int direction);
/* The row at a point, or QUERN_NONE. */
guint quern_scroll_find(const QuernScroll *self, int x, int y);
/* The line of a row. Its height is 0 past the room or the end. */
QuernRect quern_scroll_get_line(const QuernScroll *self, guint row);
