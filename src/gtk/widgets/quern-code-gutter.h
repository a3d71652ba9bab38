/* What stands beside each row of a listing: heat, costs, line or address, and jump arrows. */
#pragma once

#include "present/quern-listing.h"

#include <gtksourceview/gtksource.h>

#define QUERN_TYPE_CODE_GUTTER (quern_code_gutter_get_type())
G_DECLARE_FINAL_TYPE(QuernCodeGutter, quern_code_gutter, QUERN, CODE_GUTTER,
                     GtkSourceGutterRenderer)

/* Row N of the listing is line N of the buffer. */
void quern_code_gutter_set_listing(QuernCodeGutter *self, QuernListing *listing);

/* The names of the shown events, spaced to stand over their columns. */
char *quern_code_gutter_dup_heading(const QuernListing *listing);
