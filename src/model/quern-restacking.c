#include "model/quern-restacking.h"

/* What has become of an entry. */
typedef struct {
    guint32 entry;
    guint32 base;     /* the new entry under which the frames of its address stand */
    guint32 node;     /* of the outermost of those */
    guint32 position; /* among the sampler's frames at that address */
} Heir;

void quern_restacking_init(QuernRestacking *self, GArray *places, GArray *chains,
                           const GArray *frames)
{
    g_return_if_fail(chains->len == places->len);
    *self = (QuernRestacking){places, chains, .frames = frames};
    quern_index_init(&self->index);
    for (guint i = 0; i < places->len; i++)
        self->has_inlined |= g_array_index(places, QuernPlace, i).is_inlined;
}

void quern_restacking_clear(QuernRestacking *self)
{
    quern_index_clear(&self->index);
}

static guint32 ensure_place(QuernRestacking *self, const QuernPlace *place)
{
    guint32 hash = quern_place_hash(place);
    guint32 item =
        quern_index_find(&self->index, hash, quern_place_matches, self->places->data, place);
    if (item == QUERN_NONE)
        quern_index_add(&self->index, hash,
                        item = g_array_append_vals(self->places, place, 1)->len - 1);
    return item;
}

/* Whether two frames in a row are one call. If addr2line has misnamed the innermost, the rest were
 * taken for callers, and so lie a byte before it. */
static gboolean continues(const QuernRestacking *self, guint32 outer, guint32 inner,
                          const Heir *caller)
{
    const QuernPlace *a = &g_array_index(self->places, QuernPlace, outer);
    const QuernPlace *b = &g_array_index(self->places, QuernPlace, inner);
    guint32 length = g_array_index(self->chains, QuernChain, inner).length;
    if (length == 0 || g_array_index(self->chains, QuernChain, outer).length == 0)
        return FALSE;
    return b->is_inlined ? a->address == b->address
                         : self->has_inlined && b->node == caller->node &&
                               b->address - a->address <= 1 && caller->position + 2 == length;
}

static guint32 enter_chain(QuernRestacking *self, QuernStacks *stacks, QuernIndex *entries,
                           const Heir *heir, guint32 place)
{
    QuernChain chain = g_array_index(self->chains, QuernChain, place);
    guint32 entry = heir->base;
    if (chain.length == 0)
        return quern_stacks_enter(stacks, entries, entry, place);
    for (guint32 i = 0; i < chain.length; i++) {
        QuernPlace frame = g_array_index(self->frames, QuernPlace, chain.first + i);
        frame.node = frame.spelled_node = i == 0 ? heir->node : frame.node;
        entry = quern_stacks_enter(stacks, entries, entry, ensure_place(self, &frame));
    }
    return entry;
}

QuernStacks *quern_restacking_apply(QuernRestacking *self, const QuernStacks *stacks)
{
    QuernStacks *result = quern_stacks_new(self->places, stacks->count_column);
    g_autofree Heir *heirs = g_new0(Heir, stacks->entries->len + 1);
    g_autofree guint32 *moves = g_new(guint32, stacks->entries->len + 1);
    g_auto(QuernIndex) entries;
    quern_index_init(&entries);
    for (guint32 i = 0; i < stacks->entries->len; i++) {
        QuernStackEntry entry = *quern_stacks_get_entry(stacks, i);
        const Heir *caller = entry.caller == QUERN_NONE ? NULL : &heirs[entry.caller];
        if (caller && continues(self, quern_stacks_get_entry(stacks, entry.caller)->place,
                                entry.place, caller))
            heirs[i] = (Heir){0, caller->base, caller->node, caller->position + 1};
        else
            heirs[i] = (Heir){0, caller ? caller->entry : QUERN_NONE,
                              g_array_index(self->places, QuernPlace, entry.place).node, 0};
        moves[i] = heirs[i].entry = enter_chain(self, result, &entries, &heirs[i], entry.place);
    }
    quern_stacks_take_samples(result, stacks, moves);
    return result;
}
