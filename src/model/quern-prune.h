/* Hiding, collapsing, focusing and dropping as plain data; docs/my-code.md says what each does. */
#pragma once

#include "model/quern-names.h"

typedef enum {
    QUERN_PRUNE_HIDE,
    QUERN_PRUNE_COLLAPSE,
    QUERN_PRUNE_FOCUS,
    QUERN_PRUNE_DROP,
    QUERN_N_PRUNE_KINDS,
} QuernPruneKind;

enum {
    /* With My Code, their set fits a guint64. */
    QUERN_MAX_PRUNES = 63
};

/* "hide" and so on, as in options and actions. */
extern const char *const quern_prune_names[QUERN_N_PRUNE_KINDS];
/* QUERN_N_PRUNE_KINDS if there is none of that name. */
QuernPruneKind quern_prune_kind_from_name(const char *name);

typedef struct {
    QuernPruneKind kind;
    char *pattern; /* see code/quern-pattern.h */
} QuernPrune;

/* An empty array of QuernPrune. */
GArray *quern_prunes_new(void);
void quern_prunes_add(GArray *self, QuernPruneKind kind, const char *pattern);
/* Without the one at @left_out, which may be QUERN_NONE. */
GArray *quern_prunes_copy(const GArray *self, guint left_out);

/* A prune with its pattern resolved. */
typedef struct {
    QuernPruneKind kind;
    guint8 *is_chosen;  /* by the functions of the profile */
    gboolean is_single; /* it chooses the frames of one function alone */
} QuernSelection;

/* An array of QuernSelection: one for each of @self, which may be NULL,
 * and with @is_mine one that hides what is not the user's. Those that hide in a row are joined.
 * @matched gets the set of the prunes that match any function. */
GArray *quern_prunes_resolve(const GArray *self, gboolean is_mine, const QuernNames *names,
                             guint64 *matched);
