#include "profile/quern-part.h"

QuernPart *quern_part_new(const QuernPartHeader *header)
{
    g_return_val_if_fail(header->width <= QUERN_MAX_EVENTS, NULL);
    QuernPart *self = g_atomic_rc_box_new0(QuernPart);
    self->header = *header;
    self->unfinished_node = QUERN_NONE;
    return self;
}

QuernPart *quern_part_ref(QuernPart *self)
{
    return g_atomic_rc_box_acquire(self);
}

static void clear_part(gpointer data)
{
    QuernPart *self = data;
    g_free(self->block_nodes);
    g_clear_pointer(&self->self_costs, quern_packed_costs_free);
    g_clear_pointer(&self->inclusive_costs, quern_packed_costs_free);
    g_clear_pointer(&self->call_log, quern_call_log_free);
    g_clear_pointer(&self->stacks, quern_stacks_unref);
    g_free(self->logged_entries);
    g_free(self->calls);
    g_clear_pointer(&self->call_costs, quern_packed_costs_free);
    g_free(self->runs);
    g_clear_pointer(&self->own_arena, quern_arena_unref);
}

void quern_part_unref(QuernPart *self)
{
    g_atomic_rc_box_release_full(self, clear_part);
}

guint quern_part_hash_thread(gconstpointer part)
{
    const QuernPartHeader *header = &((const QuernPart *)part)->header;
    return (guint)(header->pid * 31 + header->thread);
}

gboolean quern_part_is_same_thread(gconstpointer a, gconstpointer b)
{
    const QuernPartHeader *first = &((const QuernPart *)a)->header;
    const QuernPartHeader *second = &((const QuernPart *)b)->header;
    return first->pid == second->pid && first->thread == second->thread;
}
