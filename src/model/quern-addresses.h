/* Names for the functions that the profiler knew only by their address. */
#pragma once

#include "code/quern-finder.h"

/* Sets the labels of those among @functions, which are the profile's, and keeps them in @strings.
 * @finder may be NULL. Returns, by function, what a PLT stub leads to, or QUERN_NONE. */
guint32 *quern_addresses_name(const QuernProfile *profile, QuernFinder *finder,
                              QuernFunction *functions, GStringChunk *strings);
