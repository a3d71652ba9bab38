/* Where the user left each of the last profiles, so that opening one again goes on from there. */
#pragma once

#include "session/quern-opener.h"

/* Of the session's "looked": the id of each view in sight, and how far it is scrolled. */
#define QUERN_SIGHT_TYPE "a(sdd)"

#define QUERN_TYPE_PLACES (quern_places_get_type())
G_DECLARE_FINAL_TYPE(QuernPlaces, quern_places, QUERN, PLACES, GObject)

/* Follows @opener, whose session must have settings. */
QuernPlaces *quern_places_new(QuernOpener *opener);
/* For the open profile. It is done by itself before another one is opened. */
void quern_places_store(QuernPlaces *self);
