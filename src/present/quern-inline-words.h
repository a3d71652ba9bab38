/* What to say about inlined functions. All of it is printable. */
#pragma once

#include "model/quern-inline.h"

char *quern_describe_inline_progress(const QuernInlineProgress *progress);
/* Why the user's inlined functions are not shown, and what to do; NULL if they are. @profile is the
 * result of quern_inline(), or one that cannot be inlined. */
char *quern_explain_lack_of_inlining(const QuernProfile *profile);
/* For two that fail quern_inlinings_match(). */
const char *quern_explain_uneven_inlining(void);
