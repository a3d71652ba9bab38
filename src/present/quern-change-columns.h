/* The columns that tables have in a comparison. */
#pragma once

#include "present/quern-table.h"

/* The old figure, the new one and the change, of the scope's @index-th event or, for QUERN_NONE, of
 * calls. @titles has theirs in that order; one that is NULL is only exported. */
void quern_change_columns_add(QuernTable *table, const char *id, const char *const titles[3],
                              int field, guint index);
void quern_change_columns_fill(const QuernColumn *column, const QuernFigures sides[QUERN_N_SIDES],
                               QuernQuantity quantity, QuernCell *cell);
/* For QUERN_FIELD_STATUS and QUERN_FIELD_MARK. */
void quern_change_columns_fill_status(QuernTable *table, const QuernTableRow *row, int field,
                                      QuernCell *cell);
/* Gives a name its mark and location, which have no columns on a screen. */
void quern_change_columns_describe(QuernTable *table, const QuernTableRow *row, int field,
                                   QuernCell *cell);

QuernRowPair quern_table_get_pair(QuernTable *table, const QuernTableRow *row);

/* Both look at all shown events. */
gboolean quern_view_context_is_change_approximate(const QuernViewContext *context,
                                                  const QuernFigures sides[QUERN_N_SIDES]);
gboolean quern_view_context_has_change(const QuernViewContext *context,
                                       const QuernFigures sides[QUERN_N_SIDES]);
