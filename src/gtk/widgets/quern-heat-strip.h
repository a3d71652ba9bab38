/* Marks beside the scrollbar for where a listing is hot. Signal: "row-chosen" on a click. */
#pragma once

#include "present/quern-listing.h"

#include <gtk/gtk.h>

#define QUERN_TYPE_HEAT_STRIP (quern_heat_strip_get_type())
G_DECLARE_FINAL_TYPE(QuernHeatStrip, quern_heat_strip, QUERN, HEAT_STRIP, GtkWidget)

void quern_heat_strip_set_listing(QuernHeatStrip *self, QuernListing *listing);
