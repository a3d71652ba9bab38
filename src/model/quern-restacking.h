/* Puts the inlined frames that debug information gives in place of those of a sampler. perf takes
 * them from addr2line, which gives bare names, and sometimes that of the function around them. */
#pragma once

#include "base/quern-index.h"
#include "profile/quern-stacks.h"

/* The frames at one address, from the outermost. */
typedef struct {
    guint32 first;
    guint32 length; /* 0 if the place stays as it is */
} QuernChain;

typedef struct {
    GArray *places; /* of the stacks; it gets those that are needed */
    GArray *chains; /* by place */
    const GArray
        *frames; /* QuernPlace; the first of a chain takes the node that the sampler gave */
    gboolean has_inlined; /* the sampler has named inlined frames */
    QuernIndex index;
} QuernRestacking;

/* Borrows the arrays. */
void quern_restacking_init(QuernRestacking *self, GArray *places, GArray *chains,
                           const GArray *frames);
void quern_restacking_clear(QuernRestacking *self);
/* @stacks has those places, or had the first of them. */
QuernStacks *quern_restacking_apply(QuernRestacking *self, const QuernStacks *stacks);
