/* The rows of a listing on the screen. */
#pragma once

#include "model/quern-name-matcher.h"
#include "present/quern-listing.h"
#include "tui/quern-scroll.h"

typedef struct {
    gboolean has_focus;
    gboolean shows_values;
    guint left;                     /* the characters of code that are scrolled out of sight */
    const QuernNameMatcher *search; /* may be NULL */
    QuernMarkedLine marked;
} QuernListingLook;

void quern_listing_draw(const QuernListing *listing, QuernScroll *scroll, QuernRect rect,
                        QuernListingLook look);
