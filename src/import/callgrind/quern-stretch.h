/* What quern-parsed-chunk.h finds in a chunk. */
#pragma once

#include "profile/quern-sites.h"

/* What parsing ahead must know of a part. It is 0 if that is of no use. */
typedef guint QuernLayout;

enum {
    QUERN_LAYOUT_WIDTH = 0xff,
    QUERN_LAYOUT_ADDRESSES = 1 << 8,
    QUERN_LAYOUT_LINES = 1 << 9,
    QUERN_LAYOUT_BLOCK_PER_CALL = 1 << 10,
    QUERN_LAYOUT_ONLY_SUMS = 1 << 11, /* its stretches are not packed */
};

enum {
    QUERN_PARSED_CALL_WIDTH = 2, /* time and memory */
    QUERN_STRETCH_MARGIN = 512,  /* nothing looks further from the start of a line in a stretch */
};

typedef struct {
    guint32 start; /* in the text */
    guint32 end;
    guint32 n_lines;
    guint32 first; /* in the chunk's items: packed bytes, or QuernParsedRecord */
    guint32 n_items;
    guint32 first_sum; /* in the chunk's sums or sites */
    guint32 n_sums;

    /* Of costs. The position before it is a guess, which must hold for the columns in @anchors. */
    QuernLayout anchors;
    guint64 address;
    guint64 line;
    guint64 address_step;
    guint64 line_step;
} QuernStretch;

/* The head of a block, and not a call. */
#define QUERN_PARSED_BLOCK (QUERN_NONE - 1)

/* Where a part has a block per call: the sum of one head or call line over a stretch. */
typedef struct {
    guint32 caller; /* a site of the stretch, QUERN_NONE for the block before it, or the above */
    guint32 file_id;
    guint32 function_id;
    guint32 line;
    gint64 count;
    gint64 costs[QUERN_PARSED_CALL_WIDTH];
} QuernParsedSite;

typedef struct {
    guint32 site;
    gint32 costs[QUERN_PARSED_CALL_WIDTH];
} QuernParsedRecord;

typedef struct {
    QuernLayout layout;
    GArray *stretches;
    GByteArray *items;
    GArray *sums; /* gint64 */
    GArray *sites;
} QuernParsedChunk;
