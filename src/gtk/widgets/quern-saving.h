/* Taking tables, pictures and web pages out of the window. All are written off the UI thread. */
#pragma once

#include "draw/quern-picture.h"
#include "present/quern-table.h"

#include <gtk/gtk.h>

/* As CSV. */
void quern_copy_table(GtkWidget *widget, QuernTable *table);
/* These ask for a file. */
void quern_save_table(GtkWidget *widget, QuernTable *table);
void quern_save_picture(GtkWidget *widget, QuernPicture *picture);
/* First asks whether the source code may go with it. */
void quern_save_web_page(GtkWidget *widget, const QuernViewContext *context, QuernFinder *finder);
