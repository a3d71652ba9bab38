/* A listing as highlighted text. Signal: "row-followed", with the row of a click or of Enter. */
#pragma once

#include "present/quern-listing.h"

#include <gtksourceview/gtksource.h>

#define QUERN_TYPE_CODE_TEXT (quern_code_text_get_type())
G_DECLARE_FINAL_TYPE(QuernCodeText, quern_code_text, QUERN, CODE_TEXT, GtkSourceView)

/* @listing may be NULL. Returns FALSE if the text is as before, and so the cursor has stayed. */
gboolean quern_code_text_set_listing(QuernCodeText *self, QuernListing *listing);

/* The row of the cursor, or QUERN_NONE. */
guint quern_code_text_get_row(QuernCodeText *self);
void quern_code_text_go_to_row(QuernCodeText *self, guint row);

/* Highlights the rows of a source line. @file may be NULL. */
void quern_code_text_highlight_line(QuernCodeText *self, QuernMarkedLine line);
