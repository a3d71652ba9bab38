/* The key under a picture: swatches with their meanings, in as many lines as they need. */
#pragma once

#include "draw/quern-painter.h"
#include "model/quern-tree.h"

typedef enum {
    QUERN_SWATCH_NONE,
    QUERN_SWATCH_SOLID,
    QUERN_SWATCH_PALE,
    QUERN_SWATCH_STRIPED,
    QUERN_SWATCH_MATCH,
    QUERN_SWATCH_HEAT,
    QUERN_SWATCH_GROWTH,
    QUERN_SWATCH_DROP,
    QUERN_SWATCH_CALL,
    QUERN_SWATCH_RECURSION,
} QuernSwatch;

typedef struct QuernLegend QuernLegend;

QuernLegend *quern_legend_new(void);
void quern_legend_free(QuernLegend *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernLegend, quern_legend_free)

/* @color is for the solid, pale and striped swatches. */
void quern_legend_add(QuernLegend *self, QuernSwatch swatch, guint32 color, const char *text);
/* The colours of the leading families, as far as @tree has them. */
void quern_legend_add_families(QuernLegend *self, const QuernTree *tree);
/* The colours of a comparison. */
void quern_legend_add_changes(QuernLegend *self);
/* Returns its height. A painter with no surface only measures. */
double quern_legend_paint(const QuernLegend *self, QuernPainter *painter, double width);
/* All of its words, for a screen reader. */
char *quern_legend_dup_text(const QuernLegend *self);
