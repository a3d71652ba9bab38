/* Arrays of many megabytes that are filled at once, and then read in no order. */
#pragma once

#include <glib.h>

/* Asks for large pages, which take far fewer faults. Returns @memory, which is not touched yet. */
gpointer quern_prefer_large_pages(gpointer memory, gsize size);

/* Like g_new0(). */
#define quern_new_large(Type, n)                                                                   \
    ((Type *)quern_prefer_large_pages(g_new0(Type, n), (n) * sizeof(Type)))
