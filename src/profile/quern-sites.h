/* Costs, calls and jumps by line and instruction, and the form in which a profile packs them.
 *
 * A run is a series of records, each measured from the one before; it starts at address 0, line 0,
 * in no file. Numbers are base-128 varints and differences are zigzag-coded.
 *
 *   head byte    kind (2 bits), "line moves" (1 bit), number of values (5 bits; 31: in next byte)
 *   position     address difference if the part has addresses; line difference if the line moves
 *   values       COST: the costs. CALL: callee node, count, the costs. JUMP: see QuernJumpValue.
 *                FILE: the string of the file that the following lines are in, plus one.
 */
#pragma once

#include "base/quern-varint.h"
#include "profile/quern-part.h"

typedef enum {
    QUERN_SITE_COST,
    QUERN_SITE_CALL,
    QUERN_SITE_JUMP,
    QUERN_SITE_FILE, /* only in the packed form */
} QuernSiteKind;

enum {
    QUERN_SITE_KIND_MASK = 3,
    QUERN_SITE_LINE_MOVES = 4,
    QUERN_SITE_COUNT_SHIFT = 3,
    QUERN_SITE_LONG_COUNT = 31,
};

typedef enum {
    QUERN_CALL_CALLEE,
    QUERN_CALL_COUNT,
    QUERN_CALL_COSTS,
} QuernCallValue;

typedef enum {
    QUERN_JUMP_TAKEN,
    QUERN_JUMP_EXECUTED, /* plus one; 0 for an unconditional jump */
    QUERN_JUMP_ADDRESS,  /* the target, as zigzag differences from the site */
    QUERN_JUMP_LINE,
    QUERN_JUMP_FILE,     /* a string plus two; 1 for an unknown file, 0 for the site's own */
    QUERN_JUMP_FUNCTION, /* a string plus one; 0 for the site's own */
    QUERN_JUMP_N_VALUES,
} QuernJumpValue;

enum {
    QUERN_SITE_MAX_VALUES = QUERN_CALL_COSTS + QUERN_MAX_EVENTS
};

typedef struct {
    guint64 address;
    guint64 line;
    guint32 file; /* a string of the profile, or QUERN_NONE */
} QuernPosition;

typedef struct QuernSite {
    QuernSiteKind kind;
    QuernPosition at;
    const gint64 *costs; /* by the part's columns; inclusive for a call, zero for a jump */
    gint64 count;   /* calls made, or jumps taken; among samples, above 0 for an inlined call */
    guint32 callee; /* a node */
    gboolean conditional;
    gint64 executed;
    QuernPosition target;
    guint32 target_function; /* a string, or QUERN_NONE for a jump within the function */
    /* For a site in inlined code: as it was recorded, and the node that holds it. Else NULL. */
    const struct QuernSite *inlined;
    guint32 innermost;
} QuernSite;

typedef void (*QuernSiteFunc)(const QuernPart *part, const QuernSite *site, gpointer user_data);

/* A position can come more than once; its costs add up. */
void quern_site_run_unpack(const QuernSiteRun *run, const QuernPart *part, QuernSiteFunc func,
                           gpointer user_data);
