/* Shared by the sources that fill an overview. */
#pragma once

#include "present/quern-overview.h"

/* Facts go into the latest section. One that stays empty is dropped. */
void quern_overview_begin_section(QuernOverview *self, const char *title, const char *explanation);
/* Takes the fact's strings. */
void quern_overview_add(QuernOverview *self, QuernFact fact);
/* A fact that names a row, with @figure of the first event. */
QuernFact quern_overview_make_fact(const QuernOverview *self, guint32 row, QuernFigure figure);

/* @ranking has the rows by self cost. Returns whether any of those that it read has jumps. */
gboolean quern_overview_add_lines(QuernOverview *self, const GArray *ranking, QuernFinder *finder);
/* The headline and the main causes of a comparison. */
void quern_overview_add_changes(QuernOverview *self);
void quern_overview_add_outliers(QuernOverview *self);
void quern_overview_add_advice(QuernOverview *self, const GArray *ranking, gboolean has_jumps);
