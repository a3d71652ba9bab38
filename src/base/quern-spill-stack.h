/* A stack of fixed-size items that keeps its top in memory and the rest in a temporary file. */
#pragma once

#include "base/quern-basics.h"

typedef struct {
    gsize item_size;
    guint64 n_items;
    guint64 n_spilled; /* the items below this are in the file */
    guint8 *top;
    gsize capacity; /* of @top, in items */
    int fd;
    gboolean can_spill;
    gboolean failed; /* some items could not be read back */
    guint8 *page;    /* the spilled items that were read last */
    guint64 page_start;
    guint64 page_end;
} QuernSpillStack;

void quern_spill_stack_init(QuernSpillStack *self, gsize item_size);
void quern_spill_stack_clear(QuernSpillStack *self);
void quern_spill_stack_make_room(QuernSpillStack *self);
gpointer quern_spill_stack_read_back(QuernSpillStack *self, guint64 item);

/* Valid until the next call. Changes to a spilled item are lost. Fastest from the top down. */
QUERN_HOT_INLINE gpointer quern_spill_stack_get(QuernSpillStack *self, guint64 item)
{
    if (G_UNLIKELY(item < self->n_spilled))
        return quern_spill_stack_read_back(self, item);
    return self->top + (item - self->n_spilled) * self->item_size;
}

/* The new item is not cleared. */
QUERN_HOT_INLINE gpointer quern_spill_stack_push(QuernSpillStack *self)
{
    if (G_UNLIKELY(self->n_items - self->n_spilled == self->capacity))
        quern_spill_stack_make_room(self);
    return self->top + (self->n_items++ - self->n_spilled) * self->item_size;
}

QUERN_HOT_INLINE void quern_spill_stack_truncate(QuernSpillStack *self, guint64 n_items)
{
    self->n_items = n_items;
    self->n_spilled = MIN(self->n_spilled, n_items);
    self->page_end = MIN(self->page_end, n_items);
}
