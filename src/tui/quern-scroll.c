#include "tui/quern-scroll.h"

#include "base/quern-basics.h"

enum {
    WHEEL_LINES = 3
};

static guint get_page(const QuernScroll *self)
{
    return (guint)MAX(self->room.height, 1);
}

static guint shift(guint position, gint64 by, guint length)
{
    return (guint)CLAMP(position + by, 0, MAX((gint64)length - 1, 0));
}

static void move_top(QuernScroll *self, gint64 by)
{
    self->top = shift(self->top, by, self->length - MIN(self->length, get_page(self) - 1));
}

void quern_scroll_place(QuernScroll *self, QuernRect room, guint length)
{
    self->room = room;
    self->length = length;
    self->cursor = shift(self->cursor, 0, length);
    self->top =
        CLAMP(self->top, self->cursor - MIN(self->cursor, get_page(self) - 1), self->cursor);
    move_top(self, 0);
}

gboolean quern_scroll_move(QuernScroll *self, QuernAction action)
{
    if (action < QUERN_DO_UP || action > QUERN_DO_LAST)
        return FALSE;
    gint64 size = action <= QUERN_DO_DOWN        ? 1
                  : action <= QUERN_DO_PAGE_DOWN ? get_page(self)
                                                 : self->length;
    gint64 step = action == QUERN_DO_UP || action == QUERN_DO_PAGE_UP || action == QUERN_DO_FIRST
                      ? -size
                      : size;
    self->cursor = shift(self->cursor, step, self->length);
    if (action > QUERN_DO_DOWN)
        move_top(self, step);
    return TRUE;
}

void quern_scroll_jump(QuernScroll *self, guint row)
{
    self->cursor = row;
    if (row < self->top || row + 2 >= self->top + get_page(self))
        self->top = row - MIN(row, get_page(self) / 2);
}

void quern_scroll_turn_wheel(QuernScroll *self, int direction)
{
    guint old_top = self->top;
    move_top(self, (gint64)direction * WHEEL_LINES);
    if (self->top == old_top)
        self->cursor = shift(self->cursor, direction, self->length);
    self->cursor = CLAMP(self->cursor, self->top, self->top + get_page(self) - 1);
}

guint quern_scroll_find(const QuernScroll *self, int x, int y)
{
    guint row = self->top + (guint)(y - self->room.y);
    return quern_rect_contains(self->room, x, y) && row < self->length ? row : QUERN_NONE;
}

QuernRect quern_scroll_get_line(const QuernScroll *self, guint row)
{
    int offset = (int)(row - self->top);
    return (QuernRect){self->room.x, self->room.y + offset, self->room.width,
                       row < self->length && offset < self->room.height ? 1 : 0};
}
