#include "base/quern-spill-stack.h"

#include "base/quern-arena.h"

#include <unistd.h>

enum {
    FIRST_CAPACITY = 256,
    MEMORY_BYTES = 2 * 1024 * 1024,
    PAGE_ITEMS = 2048,
};

void quern_spill_stack_init(QuernSpillStack *self, gsize item_size)
{
    g_return_if_fail(item_size > 0);
    *self = (QuernSpillStack){.item_size = item_size,
                              .top = g_malloc_n(FIRST_CAPACITY, item_size),
                              .capacity = FIRST_CAPACITY,
                              .fd = -1,
                              .can_spill = TRUE};
}

void quern_spill_stack_clear(QuernSpillStack *self)
{
    g_free(self->top);
    g_free(self->page);
    if (self->fd >= 0)
        close(self->fd);
}

static gboolean spill_half(QuernSpillStack *self)
{
    if (self->fd < 0) {
        self->fd = quern_open_scratch_file();
        if (self->fd < 0)
            return FALSE;
        self->page = g_malloc_n(PAGE_ITEMS, self->item_size);
    }
    gsize size = self->capacity / 2 * self->item_size;
    if (pwrite(self->fd, self->top, size, (off_t)(self->n_spilled * self->item_size)) !=
        (gssize)size)
        return FALSE;
    memcpy(self->top, self->top + size, size);
    self->n_spilled += self->capacity / 2;
    return TRUE;
}

void quern_spill_stack_make_room(QuernSpillStack *self)
{
    if (self->can_spill && self->capacity * self->item_size >= MEMORY_BYTES) {
        self->can_spill = spill_half(self);
        if (self->can_spill)
            return;
    }
    self->capacity *= 2;
    self->top = g_realloc_n(self->top, self->capacity, self->item_size);
}

gpointer quern_spill_stack_read_back(QuernSpillStack *self, guint64 item)
{
    if (item < self->page_start || item >= self->page_end) {
        self->page_end = item + 1;
        self->page_start = self->page_end - MIN(self->page_end, PAGE_ITEMS);
        gsize size = (self->page_end - self->page_start) * self->item_size;
        if (pread(self->fd, self->page, size, (off_t)(self->page_start * self->item_size)) !=
            (gssize)size) {
            memset(self->page, 0, size);
            self->failed = TRUE;
        }
    }
    return self->page + (item - self->page_start) * self->item_size;
}
