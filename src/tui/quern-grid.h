/* Shows any QuernTableModel in a part of the screen. */
#pragma once

#include "session/quern-table-model.h"
#include "tui/quern-popup.h"

typedef struct {
    QuernTableModel *model; /* borrowed, like its table, which may be NULL */
    QuernTable *table;
    QuernScroll scroll;
    gboolean keeps_highlight; /* without the focus */
    GArray *fields;           /* the columns as they were last drawn */
} QuernGrid;

void quern_grid_clear(QuernGrid *self);
/* For the model's "changed". */
void quern_grid_update(QuernGrid *self);
/* The row of the cursor, or NULL. */
const QuernTableRow *quern_grid_get_row(const QuernGrid *self);
/* Puts the cursor on the row that the current one lies under. */
void quern_grid_go_to_parent(QuernGrid *self);

/* The columns to sort by. There must be a table. */
QuernPopup *quern_grid_offer_sort(const QuernGrid *self);

void quern_grid_draw(QuernGrid *self, QuernRect rect, gboolean has_focus, gboolean shows_values);

typedef enum {
    QUERN_HIT_NOTHING,
    QUERN_HIT_ROW, /* the cursor has moved there, as for the next two */
    QUERN_HIT_ARROW,
    QUERN_HIT_MARK,
} QuernHit;
/* A click on a title sorts, and counts as nothing. */
QuernHit quern_grid_click(QuernGrid *self, int x, int y);

/* A share as its percentage, unless values are asked for; anything else as its label. */
char *quern_grid_dup_cell_text(const QuernCell *cell, gboolean shows_values);
