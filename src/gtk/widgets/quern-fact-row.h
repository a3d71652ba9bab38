/* One fact of the overview, as a row with a bar. */
#pragma once

#include "present/quern-overview.h"
#include "session/quern-session.h"

#include <gtk/gtk.h>

#define QUERN_TYPE_FACT_ROW (quern_fact_row_get_type())
G_DECLARE_FINAL_TYPE(QuernFactRow, quern_fact_row, QUERN, FACT_ROW, GtkListBoxRow)

/* @fact is one of @overview. */
GtkWidget *quern_fact_row_new(QuernSession *session, QuernOverview *overview,
                              const QuernFact *fact);
const QuernFact *quern_fact_row_get_fact(QuernFactRow *self);
