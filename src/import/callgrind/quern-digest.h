/* Parsing ahead of the parser, on any thread.
 *
 * Most of a large profile is stretches of lines that define no name and have only small numbers.
 * A digest holds those of one piece of text, read, summed and packed. It knows nothing of the text
 * before, so the parser takes a stretch only if it fits its state, and else reads its lines. */
#pragma once

#include "profile/quern-sites.h"

/* What a digest must know of a part. It is 0 if there is nothing to digest. */
typedef guint QuernLayout;

enum {
    QUERN_LAYOUT_WIDTH = 0xff,
    QUERN_LAYOUT_ADDRESSES = 1 << 8,
    QUERN_LAYOUT_LINES = 1 << 9,
    QUERN_LAYOUT_BLOCK_PER_CALL = 1 << 10,
};

enum {
    QUERN_DIGEST_CALL_WIDTH = 2, /* time and memory */
};

typedef struct {
    guint32 start; /* in the text */
    guint32 end;
    guint32 n_lines;
    guint32 first; /* in the digest's items: packed bytes, or QuernDigestRecord */
    guint32 n_items;
    guint32 first_sum; /* in the digest's sums or sites */
    guint32 n_sums;

    /* Of costs. The position before it is a guess, which must hold for the columns in @anchors. */
    QuernLayout anchors;
    guint64 address;
    guint64 line;
    guint64 address_step;
    guint64 line_step;
} QuernStretch;

/* The head of a block, and not a call. */
#define QUERN_DIGEST_BLOCK (QUERN_NONE - 1)

/* Where a part has a block per call: the sum of one head or call line over a stretch. */
typedef struct {
    guint32 caller; /* a site of the stretch, QUERN_NONE for the block before it, or the above */
    guint32 file_id;
    guint32 function_id;
    guint32 line;
    gint64 count;
    gint64 costs[QUERN_DIGEST_CALL_WIDTH];
} QuernDigestSite;

typedef struct {
    guint32 site;
    gint32 costs[QUERN_DIGEST_CALL_WIDTH];
} QuernDigestRecord;

typedef struct {
    QuernLayout layout;
    GArray *stretches;
    GByteArray *items;
    GArray *sums; /* gint64 */
    GArray *sites;
} QuernDigest;

void quern_digest_init(QuernDigest *self);
void quern_digest_clear(QuernDigest *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernDigest, quern_digest_clear)

/* Replaces what @self holds. @text is whole lines. */
void quern_digest_make(QuernDigest *self, const char *text, gsize length, QuernLayout layout);

/* The two kinds. Each starts no line from @stop on, and may read a margin beyond that. */
void quern_digest_costs(QuernDigest *self, const char *text, const char *stop);
void quern_digest_calls(QuernDigest *self, const char *text, const char *stop);

/* No stretch reaches further than this from the start of one of its lines. */
enum {
    QUERN_DIGEST_MARGIN = 512
};
