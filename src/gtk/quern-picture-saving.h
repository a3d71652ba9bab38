/* The window's Export. */
#pragma once

#include "draw/quern-picture.h"

#include <gtk/gtk.h>

/* Asks for a file, and writes it off the UI thread. */
void quern_save_picture(GtkWidget *widget, QuernPicture *picture);
