/* One value of a table, and the ways to write it. Filling a cell is cheap; text is made on demand.
 */
#pragma once

#include "model/quern-view-context.h"

typedef enum {
    QUERN_CELL_EMPTY,
    QUERN_CELL_TEXT,
    QUERN_CELL_NAME,     /* of a function: shortened for display */
    QUERN_CELL_CODE,     /* it has only a @label, which may hold tabs */
    QUERN_CELL_LOCATION, /* @text is a file and @object an object; either may be NULL */
    QUERN_CELL_NUMBER,   /* that identifies something, so its digits are not grouped */
    QUERN_CELL_COUNT,
    QUERN_CELL_CALLS,
    QUERN_CELL_COST,
    QUERN_CELL_AVERAGE,   /* @figure.value over @figure.divisor */
    QUERN_CELL_RECURSIVE, /* a cost that is counted further out */
} QuernCellKind;

typedef struct {
    QuernCellKind kind;
    const char *text;     /* raw */
    const char *spelling; /* of a name, for scripts; NULL if it is @text */
    QuernNames *names;    /* that tell a name from its rivals; may be NULL */
    const char *object;
    char *label;      /* printable; shown in place of @text if set */
    char *remark;     /* printable; added to the tooltip */
    const char *note; /* the same, but static */
    char *detail;     /* printable; for a second line */
    const char *mark; /* printable; "new" or "vanished" */
    const QuernMeasure *measure;
    QuernFigure figure;
    gboolean is_change;               /* so it is written with its sign, and sorts by its size */
    QuernFigure sides[QUERN_N_SIDES]; /* of a change */
    gboolean is_noise;                /* a change that has that word in place of a percentage */
    gboolean has_share;
    double share;  /* of a change, that of its old side */
    double weight; /* of a change, from -1 to 1: over the largest in its column */
} QuernCell;

void quern_cell_clear(QuernCell *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernCell, quern_cell_clear)

void quern_cell_set_text(QuernCell *self, QuernCellKind kind, const char *text);
void quern_cell_set_number(QuernCell *self, QuernCellKind kind, gint64 number);
/* "true" or "false", for CSV. */
void quern_cell_set_truth(QuernCell *self, gboolean truth);
/* These make a change of a figure that is compared. Without a @context, a cost has no share. */
void quern_cell_set_calls(QuernCell *self, QuernFigure figure);
void quern_cell_set_cost(QuernCell *self, const QuernViewContext *context,
                         const QuernMeasure *measure, const gint64 *vector);
void quern_cell_set_figure(QuernCell *self, const QuernViewContext *context,
                           const QuernMeasure *measure, QuernFigure figure);

/* "1,000 → 1,120" */
char *quern_cell_dup_sides(const QuernCell *self, gboolean in_full);
/* "1,000 → 1,120 (+120 · +12.0%)" */
char *quern_cell_describe_change(const QuernCell *self, gboolean in_full);
/* Printable. With @in_full, names are whole and counts have every digit. */
char *quern_cell_dup_label(const QuernCell *self, gboolean in_full);
/* "41.2%", or NULL if the cell has no share. */
char *quern_cell_dup_percent(const QuernCell *self);
/* The same after "≈" if it is approximate, for where the value is not shown; or NULL. */
char *quern_cell_dup_marked_percent(const QuernCell *self);
/* May be NULL. */
char *quern_cell_dup_tooltip(const QuernCell *self);
/* For scripts: printable, and the same in every locale. */
char *quern_cell_dup_raw(const QuernCell *self);
