#include "tui/quern-pair-pane.h"

#include "tui/quern-table-pane.h"

enum {
    MIN_WIDTH_SIDE_BY_SIDE = 130,
    MIN_LINES = 3,
};

typedef struct {
    QuernPane pane;
    QuernPane *sides[2];
    guint way; /* that the user is going; its side has the cursor unless it is empty */
} PairPane;

static QuernScroll *get_scroll(const PairPane *self, guint side)
{
    return quern_table_pane_get_scroll(self->sides[side]);
}

static guint get_focus(const PairPane *self)
{
    return get_scroll(self, self->way)->length > 0 ? self->way : !self->way;
}

static int get_wish(const PairPane *self, guint side)
{
    return MAX((int)MIN(get_scroll(self, side)->length, 1000) + 2, MIN_LINES + 1);
}

static void draw(QuernPane *pane, QuernRect rect, gboolean has_focus, gboolean shows_values)
{
    PairPane *self = (PairPane *)pane;
    QuernRect first;
    if (rect.width >= MIN_WIDTH_SIDE_BY_SIDE) {
        first = quern_rect_take_columns(&rect, rect.width / 2 - 1);
        quern_rect_take_columns(&rect, 2);
    } else {
        int room = MAX(rect.height * 2 / 5, rect.height - get_wish(self, 1));
        first = quern_rect_take_lines(&rect, MIN(get_wish(self, 0), room));
        first.height -= first.height > MIN_LINES;
    }
    for (guint side = 0; side < 2; side++)
        quern_table_pane.draw(self->sides[side], side == 0 ? first : rect,
                              has_focus && side == get_focus(self), shows_values);
}

static gboolean act(QuernPane *pane, QuernAction action)
{
    PairPane *self = (PairPane *)pane;
    guint focus = get_focus(self);
    const QuernScroll *scroll = get_scroll(self, focus);
    if (action == QUERN_DO_LEFT || action == QUERN_DO_RIGHT) {
        self->way = action == QUERN_DO_RIGHT;
    } else if (focus == 0 ? action == QUERN_DO_DOWN && scroll->cursor + 1 == scroll->length
                          : action == QUERN_DO_UP && scroll->cursor == 0) {
        self->way = !focus;
        quern_table_pane.act(self->sides[self->way], focus == 0 ? QUERN_DO_FIRST : QUERN_DO_LAST);
    } else {
        return quern_table_pane.act(self->sides[focus], action);
    }
    return TRUE;
}

static gboolean click(QuernPane *pane, int x, int y, int wheel)
{
    PairPane *self = (PairPane *)pane;
    for (guint side = 0; side < 2; side++) {
        if ((!wheel || quern_rect_contains(get_scroll(self, side)->room, x, y)) &&
            quern_table_pane.click(self->sides[side], x, y, wheel)) {
            self->way = side;
            return TRUE;
        }
    }
    return FALSE;
}

QuernPane *quern_pair_pane_new(QuernPane *first, QuernPane *second)
{
    static const QuernPaneClass klass = {sizeof(PairPane), NULL, NULL, NULL, draw, act, click};
    g_return_val_if_fail(first->klass == &quern_table_pane && second->klass == first->klass, NULL);

    PairPane *self = (PairPane *)quern_pane_new(&klass, NULL, first->session, first->dialogue);
    *self = (PairPane){self->pane, {first, second}, 1};
    return &self->pane;
}

QuernPane *quern_pair_pane_get_focus(QuernPane *pane)
{
    PairPane *self = (PairPane *)pane;
    return pane->klass->act == act ? self->sides[get_focus(self)] : pane;
}
