/* What the user can do to the prunes of a session and to My Code, from any front end. */
#pragma once

#include "session/quern-session.h"

/* Each returns what to tell the user if it could not be done in full, or NULL. */

const char *quern_session_add_prune(QuernSession *self, QuernPruneKind kind, const char *pattern);
/* @function is one of @costs, or QUERN_NONE. */
const char *quern_session_prune_function(QuernSession *self, QuernPruneKind kind,
                                         const QuernCosts *costs, guint32 function);
/* For the open profile's project. Without a @pattern, forgets all its corrections. */
const char *quern_session_correct_own_code(QuernSession *self, const char *pattern,
                                           gboolean is_own);

/* An @index past the end is passed over. */
/* Printable labels of the prunes, and then of the span of time if there is one. */
GStrv quern_session_dup_chips(QuernSession *self);
void quern_session_remove_chip(QuernSession *self, guint index);
/* The same view as options of the commands. */
char *quern_session_dup_flags(QuernSession *self);

/* Something that a function lies in, or the function itself, to offer in its menu. */
typedef struct {
    QuernExtent extent;
    char *pattern;
    char *label; /* printable: "File parse.c" */
} QuernPruneTarget;

/* An array of QuernPruneTarget, the function first; empty for the outside. */
GArray *quern_prune_targets_list(const QuernCosts *costs, guint32 function);
