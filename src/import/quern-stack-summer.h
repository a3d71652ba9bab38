/* Sums whole stacks into parts. A function, a call and a site each count a sample once. */
#pragma once

#include "import/quern-site-writer.h"

typedef struct {
    QuernArena *arena;
    QuernSiteWriter writer;
    GArray *block_of_node;
} QuernStackSummer;

void quern_stack_summer_init(QuernStackSummer *self);
void quern_stack_summer_clear(QuernStackSummer *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernStackSummer, quern_stack_summer_clear)

/* Of the samples in @span. With @is_spelled, each spelling of a function is one of its own. */
QuernPart *quern_stack_summer_sum(QuernStackSummer *self, const QuernPartHeader *header,
                                  QuernStacks *stacks, QuernSpan span, gboolean is_spelled);
/* The same for @stacks in place of those of @part, which is cut if that was. */
QuernPart *quern_stack_summer_sum_again(QuernStackSummer *self, const QuernPart *part,
                                        QuernStacks *stacks, QuernSpan span, gboolean is_spelled);
