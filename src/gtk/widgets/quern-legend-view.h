/* The legend under a picture, as high as its width makes it. */
#pragma once

#include "draw/quern-legend.h"

#include <gtk/gtk.h>

#define QUERN_TYPE_LEGEND_VIEW (quern_legend_view_get_type())
G_DECLARE_FINAL_TYPE(QuernLegendView, quern_legend_view, QUERN, LEGEND_VIEW, GtkWidget)

/* Takes @legend. */
void quern_legend_view_set_legend(QuernLegendView *self, QuernLegend *legend);
char *quern_legend_view_dup_text(QuernLegendView *self);
