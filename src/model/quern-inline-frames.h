/* Gives a profile a node for each place where a function was inlined, and sums its parts anew. */
#pragma once

#include "profile/quern-profile.h"

/* What a QuernInstructionScope refers to. */
typedef struct {
    guint32 caller; /* an earlier scope; QUERN_NONE if it was inlined into the host itself */
    guint32 function;
    guint32 file; /* of the call */
    guint32 line;
} QuernInlinedScope;

/* @profile is a copy, whose inlining has its objects and no nodes yet. */
void quern_inline_frames(QuernProfile *profile, const QuernInlinedScope *scopes);
