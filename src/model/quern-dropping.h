/* Takes the chosen frames out of a net, with all that ran under them. */
#pragma once

#include "model/quern-net.h"

void quern_net_drop(QuernNet *net, const QuernSelection *selection);
