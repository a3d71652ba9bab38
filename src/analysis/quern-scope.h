/* What figures are shown by: a graph, the chosen events, and the base of percentages. */
#pragma once

#include "analysis/quern-graph.h"
#include "analysis/quern-measures.h"

enum {
    QUERN_MAX_SHOWN = 128
};

typedef struct _QuernComparison QuernComparison;

typedef struct {
    QuernGraph *graph;
    QuernMeasures *measures;
    guint n_shown; /* at least 1; the first one sorts */
    const QuernMeasure *shown[QUERN_MAX_SHOWN];
    guint32 relative_to;         /* a row, or QUERN_NONE for the total */
    QuernComparison *comparison; /* NULL, or @graph is one of its sides; see quern-comparison.h */
} QuernScope;

/* Shows the first event, with percentages of the total. */
void quern_scope_init(QuernScope *self, QuernGraph *graph, QuernMeasures *measures);
void quern_scope_copy(QuernScope *self, const QuernScope *other);
void quern_scope_clear(QuernScope *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernScope, quern_scope_clear)

gboolean quern_scope_equal(const QuernScope *self, const QuernScope *other);

/* Shows the named events, each once. Returns the first name that the profile lacks, or NULL. */
const char *quern_scope_show(QuernScope *self, const char *const *names);

/* The figure that is 100%. */
QuernFigure quern_scope_get_base(const QuernScope *self, const QuernMeasure *measure);

/* Whether @figure has a share of the base: not for a ratio, a base of 0, or a figure above that of
 * the function which percentages are relative to. */
gboolean quern_scope_get_share(const QuernScope *self, const QuernMeasure *measure,
                               QuernFigure figure, double *share);
