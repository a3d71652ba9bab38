/* Divides a net into what ran under the chosen frames and what did not, and keeps one of the two.
 */
#pragma once

#include "model/quern-net.h"

enum {
    /* Shares go round a cycle until they have settled, or this often. */
    QUERN_MAX_SWEEPS = 6
};

#define QUERN_SETTLED_CHANGE 1e-3

void quern_net_focus(QuernNet *net, const QuernSelection *selection);
void quern_net_collapse(QuernNet *net, const QuernSelection *selection);

/* By vertex: whether it leads to a chosen one, and is not chosen itself. */
guint8 *quern_net_find_ancestors(const QuernNet *net);
