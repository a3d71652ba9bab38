/* The page of the preferences that says where source files and binaries lie. */
#pragma once

#include "session/quern-session.h"

#include <adwaita.h>

#define QUERN_TYPE_PLACES_PAGE (quern_places_page_get_type())
G_DECLARE_FINAL_TYPE(QuernPlacesPage, quern_places_page, QUERN, PLACES_PAGE, AdwPreferencesPage)

/* @session must have settings. */
AdwPreferencesPage *quern_places_page_new(QuernSession *session);
