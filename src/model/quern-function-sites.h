/* The sites of one function, as pruning has left them. */
#pragma once

#include "model/quern-costs.h"

typedef struct {
    const QuernStrand *strand;
    const QuernFrame *frame;
    QuernSite site;
    guint64 marks;
    gboolean is_hidden; /* a call whose cost is now self cost */
    /* The frame of a function that is shown and was inlined there, if the site belongs to it. By
     * line, the site is a call to that; by instruction, it is as it was recorded. */
    const QuernFrame *inlined;
} QuernFunctionSite;

typedef void (*QuernFunctionSiteFunc)(const QuernFunctionSite *site, gpointer user_data);

/* @costs is no comparison. A call that has fallen into pieces is shared out among its sites, which
 * is marked unless they are in one place: on one line, or with @by_instruction at one address. */
void quern_function_sites_visit(QuernCosts *costs, guint32 function, gboolean by_instruction,
                                QuernFunctionSiteFunc func, gpointer user_data);
