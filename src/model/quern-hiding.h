/* Takes frames out of a net. What they cost goes to the calls that led into them. */
#pragma once

#include "model/quern-net.h"

/* If it @is_last, only the sums of whole functions need to be right for a figure to be exact. */
void quern_net_hide(QuernNet *net, const QuernSelection *selection, gboolean is_last);
