/* Prunes each call in a strand's log. That is exact, and takes as long as the run was. */
#pragma once

#include "model/quern-net.h"

/* Puts the true figures in place of the estimates in @net, which @selections have pruned, for the
 * columns that the log has. @functions has the profile's function for each frame. */
void quern_replay_into_net(QuernNet *net, const GArray *selections, const guint32 *functions);
/* An array of QuernSampledSite, for a strand whose part has stacks. */
GArray *quern_replay_into_sites(const QuernStrand *whole, const GArray *selections,
                                const guint32 *functions);
typedef enum {
    QUERN_FATE_DROPPED,
    QUERN_FATE_HIDDEN, /* its cost still counts */
    QUERN_FATE_SHOWN,
} QuernFate;

/* For the same: a QuernFate for each entry of its stacks. */
guint8 *quern_replay_into_fates(const QuernStrand *whole, const GArray *selections,
                                const guint32 *functions);
/* A part with nothing but the pruned log and the totals. Each frame of @whole is a block of it. */
QuernPart *quern_replay_into_log(const QuernStrand *whole, const GArray *selections,
                                 const guint32 *functions);
