/* Shows any QuernTable in a part of the screen. */
#pragma once

#include "present/quern-table.h"
#include "tui/quern-scroll.h"

typedef const char *(*QuernMarkFunc)(const QuernTableRow *row, gpointer user_data);

typedef struct {
    QuernTable *table; /* may be NULL */
    QuernScroll scroll;
    QuernSort sort;
    gboolean keeps_highlight; /* without the focus */
    const char *placeholder;  /* for when there are no rows */
    QuernMarkFunc get_mark;   /* optional: what stands before each row, always as wide */
    gpointer mark_data;
    GArray *fields; /* the columns as they were last drawn */
} QuernGrid;

void quern_grid_clear(QuernGrid *self);
void quern_grid_set_table(QuernGrid *self, gpointer table, const char *placeholder);
/* The row of the cursor, or NULL. */
const QuernTableRow *quern_grid_get_row(const QuernGrid *self);
/* Puts the cursor on the row that the current one lies under. */
void quern_grid_go_to_parent(QuernGrid *self);

void quern_grid_draw(QuernGrid *self, QuernRect rect, gboolean has_focus, gboolean shows_values);

typedef enum {
    QUERN_HIT_NOTHING,
    QUERN_HIT_TITLE, /* the sort order has changed */
    QUERN_HIT_ROW,   /* the cursor has moved there, as for the next two */
    QUERN_HIT_ARROW,
    QUERN_HIT_MARK,
} QuernHit;
QuernHit quern_grid_click(QuernGrid *self, int x, int y);

/* A share as its percentage, unless values are asked for; anything else as its label. */
char *quern_grid_dup_cell_text(const QuernCell *cell, gboolean shows_values);
