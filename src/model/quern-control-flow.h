/* The basic blocks that ran, the ways between them, and their natural loops, from the jumps of the
 * profile alone. An inlined function has those of all the functions that hold it. */
#pragma once

#include "model/quern-costs.h"

typedef struct {
    guint64 address;
    guint32 block;
    gint64 weight; /* its own cost in the first event */
} QuernFlowInstruction;

typedef struct {
    guint32 first; /* its instructions */
    guint32 end;
    gint64 count; /* how often it ran */
    guint32 loop; /* the innermost that holds it, or QUERN_NONE */
} QuernBasicBlock;

typedef struct {
    guint32 from; /* blocks */
    guint32 to;
    gint64 count;
    gboolean closes_loop;
    gboolean goes_back; /* it closes a cycle, which may have several entrances and so be no loop */
} QuernBranch;

typedef struct {
    guint32 head;  /* a block */
    guint32 outer; /* a later loop, or QUERN_NONE */
    guint32 depth; /* from 1 */
    gint64 entries;
    gint64 turns;
} QuernNaturalLoop;

typedef struct {
    GArray *instructions; /* by address */
    GArray *blocks;       /* the same */
    GArray *branches;     /* by the block that they leave */
    GArray *loops;
    gboolean has_jumps;
} QuernControlFlow;

/* As it was before pruning. In a comparison, of the new side. */
QuernControlFlow *quern_control_flow_new(QuernCosts *costs, guint32 function);
void quern_control_flow_free(QuernControlFlow *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernControlFlow, quern_control_flow_free)

/* The instruction at @address, or QUERN_NONE. */
guint32 quern_control_flow_find(const QuernControlFlow *self, guint64 address);

static inline QuernFlowInstruction *quern_control_flow_get_instruction(const QuernControlFlow *self,
                                                                       guint32 index)
{
    return &g_array_index(self->instructions, QuernFlowInstruction, index);
}

static inline QuernBasicBlock *quern_control_flow_get_block(const QuernControlFlow *self,
                                                            guint32 index)
{
    return &g_array_index(self->blocks, QuernBasicBlock, index);
}

static inline QuernBranch *quern_control_flow_get_branch(const QuernControlFlow *self,
                                                         guint32 index)
{
    return &g_array_index(self->branches, QuernBranch, index);
}

static inline QuernNaturalLoop *quern_control_flow_get_loop(const QuernControlFlow *self,
                                                            guint32 index)
{
    return &g_array_index(self->loops, QuernNaturalLoop, index);
}

/* Whether @block lies in @loop, at any depth. */
static inline gboolean quern_control_flow_is_in_loop(const QuernControlFlow *self, guint32 block,
                                                     guint32 loop)
{
    guint32 around = quern_control_flow_get_block(self, block)->loop;
    while (around < loop)
        around = quern_control_flow_get_loop(self, around)->outer;
    return around == loop;
}
