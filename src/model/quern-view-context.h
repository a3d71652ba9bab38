/* What figures are shown by: a graph, the chosen events, and the base of percentages. */
#pragma once

#include "model/quern-costs.h"
#include "present/quern-measures.h"

enum {
    QUERN_MAX_SHOWN = 128
};

typedef struct _QuernComparison QuernComparison;

typedef struct {
    QuernCosts *costs;
    QuernMeasures *measures;
    guint n_shown; /* at least 1; the first one sorts */
    const QuernMeasure *shown[QUERN_MAX_SHOWN];
    guint32 relative_to;         /* a row, or QUERN_NONE for the total */
    QuernComparison *comparison; /* NULL, or @graph is one of its sides; see quern-comparison.h */
} QuernViewContext;

/* Shows the first event, with percentages of the total. */
void quern_view_context_init(QuernViewContext *self, QuernCosts *costs, QuernMeasures *measures);
void quern_view_context_copy(QuernViewContext *self, const QuernViewContext *other);
void quern_view_context_clear(QuernViewContext *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernViewContext, quern_view_context_clear)

gboolean quern_view_context_equal(const QuernViewContext *self, const QuernViewContext *other);

/* Shows the named events, each once. Returns the first name that the profile lacks, or NULL. */
const char *quern_view_context_show(QuernViewContext *self, const char *const *names);

/* The figure that is 100%. */
QuernFigure quern_view_context_get_base(const QuernViewContext *self, const QuernMeasure *measure);

/* Whether @figure has a share of the base: not for a ratio, a base of 0, or a figure above that of
 * the function which percentages are relative to. */
gboolean quern_view_context_get_share(const QuernViewContext *self, const QuernMeasure *measure,
                                      QuernFigure figure, double *share);
