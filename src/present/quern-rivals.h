/* The labels of a column, which are cut so that what tells them apart stays. */
#pragma once

#include "code/quern-name.h"

typedef struct QuernRivals QuernRivals;

QuernRivals *quern_rivals_new(void);
void quern_rivals_free(QuernRivals *self);
/* @label is printable, here and below. */
void quern_rivals_add(QuernRivals *self, const char *label);
/* Of the widest, in terminal cells. */
int quern_rivals_get_width(const QuernRivals *self);

/* The longest form that @fits, or else the shortest. It loses words from its start on, but last
 * those in which it first differs from some rival. */
char *quern_rivals_fit(const QuernRivals *self, const char *label, QuernFitsFunc fits,
                       gpointer data);

/* The greatest width to which some @widths can be limited, so that together they fit @room. */
int quern_limit_widths(const int *widths, guint n_widths, int room);
