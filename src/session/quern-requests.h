/* What a view can ask its worker for. Each request copies what it is given. */
#pragma once

#include "base/quern-worker.h"
#include "model/quern-tree.h"
#include "present/quern-listing.h"
#include "present/quern-table.h"

typedef struct {
    QuernProfile *profile;
    QuernProfile *old;    /* to compare it with, or NULL */
    GArray *chosen_parts; /* gboolean; parts past its end are chosen */
    gboolean split;
    GVariant *formulas; /* may be NULL */
} QuernCostsQuery;

/* A QuernCosts or, with an old profile, a QuernComparison. The choice of parts holds for that one
 * too if it has as many. */
void quern_request_costs(QuernWorker *worker, const QuernCostsQuery *query);

typedef enum {
    QUERN_DETAIL_CALLERS,
    QUERN_DETAIL_CALLEES,
    QUERN_DETAIL_EVENTS,
    QUERN_DETAIL_PARTS,
} QuernDetail;

/* A QuernTable about @function. */
void quern_request_detail(QuernWorker *worker, const QuernViewContext *context, guint32 function,
                          QuernDetail detail, QuernSort sort);

typedef enum {
    QUERN_PATHS_TREE,       /* a QuernTree */
    QUERN_PATHS_TREE_TABLE, /* a QuernTreeTable */
    QUERN_PATHS_FLAT_TABLE, /* a QuernReachTable */
} QuernPathsForm;

void quern_request_paths(QuernWorker *worker, const QuernViewContext *context,
                         const QuernTreeQuery *query, QuernPathsForm form, QuernSort sort);

/* A QuernListing. */
void quern_request_listing(QuernWorker *worker, const QuernViewContext *context, guint32 function,
                           QuernFinder *finder, const QuernListingOptions *options,
                           gboolean is_assembly);
