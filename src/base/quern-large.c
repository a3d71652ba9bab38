#include "base/quern-large.h"

#include <sys/mman.h>

enum {
    LARGE_PAGE = 2 << 20
};

gpointer quern_prefer_large_pages(gpointer memory, gsize size)
{
    gsize lead = -GPOINTER_TO_SIZE(memory) % LARGE_PAGE;
    if (size >= lead + LARGE_PAGE)
        (void)madvise((char *)memory + lead, (size - lead) / LARGE_PAGE * LARGE_PAGE,
                      MADV_HUGEPAGE);
    return memory;
}
