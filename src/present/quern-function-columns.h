/* The columns that say which function a row is, shared by the tables that list functions. */
#pragma once

#include "present/quern-table.h"

/* A table numbers its own fields from QUERN_N_FUNCTION_FIELDS. */
enum {
    QUERN_FIELD_NAME,
    QUERN_FIELD_LOCATION,
    QUERN_FIELD_FILE,
    QUERN_FIELD_OBJECT,
    QUERN_FIELD_STATUS, /* in a comparison, for scripts */
    QUERN_FIELD_MARK,   /* the same for readers */
    QUERN_N_FUNCTION_FIELDS,
};

/* For CSV, where they come first. */
void quern_function_columns_add_exported(QuernTable *table);
void quern_function_columns_add_name(QuernTable *table, const char *title, const char *tooltip);
void quern_function_columns_add_location(QuernTable *table);

void quern_function_columns_fill(const QuernCosts *costs, guint32 row, int field, QuernCell *cell);
/* Explains the level and callers in the name of a split row. */
void quern_function_columns_describe(const QuernCosts *costs, guint32 row, int field,
                                     QuernCell *cell);

/* "true" or "false", for CSV. */
void quern_cell_set_truth(QuernCell *cell, gboolean truth);
/* Whether the inclusive cost of any shown event is among @approximate. */
gboolean quern_view_context_is_approximate(const QuernViewContext *context, guint64 approximate);
