/* Finding rows: by what a user types, and again after the graph has changed. */
#pragma once

#include "analysis/quern-graph.h"

/* Names a row in a way that outlives its graph, and even its profile. */
typedef struct {
    char *name;     /* as the file spells it */
    char *function; /* the name without level and callers */
    char *file;
    char *object;
    char *label;
} QuernKey;

QuernKey *quern_key_new(const QuernGraph *graph, guint32 row);
QuernKey *quern_key_copy(const QuernKey *self);
void quern_key_free(QuernKey *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernKey, quern_key_free)

/* The row itself, else the costliest row of its function, else QUERN_NONE. */
guint32 quern_key_find(const QuernKey *self, const QuernGraph *graph);

/* An array of guint32: the rows called @name exactly, or else those with @name in their name.
 * "FILE:NAME" or "OBJECT:NAME" picks among functions of one name. */
GArray *quern_lookup_name(const QuernGraph *graph, const char *name);

/* The program's `main` or its like, else the costliest row, else QUERN_NONE. */
guint32 quern_lookup_entry_point(const QuernGraph *graph);

typedef struct QuernFilter QuernFilter;

/* Matches names in any case. Fails only for a bad regular expression. */
QuernFilter *quern_filter_new(const char *text, gboolean is_regex, GError **error);
QuernFilter *quern_filter_ref(QuernFilter *self);
void quern_filter_unref(QuernFilter *self);
gboolean quern_filter_matches(const QuernFilter *self, const char *name);
/* By the name that is shown, or by its spelling. */
gboolean quern_filter_matches_row(const QuernFilter *self, const QuernGraph *graph, guint32 row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernFilter, quern_filter_unref)
