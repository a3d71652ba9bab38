/* The page of the preferences that says where source files and binaries lie. */
#pragma once

#include "session/quern-session.h"

#include <adwaita.h>

#define QUERN_TYPE_SEARCH_PATHS_PAGE (quern_search_paths_page_get_type())
G_DECLARE_FINAL_TYPE(QuernSearchPathsPage, quern_search_paths_page, QUERN, SEARCH_PATHS_PAGE,
                     AdwPreferencesPage)

/* @session must have settings. */
AdwPreferencesPage *quern_search_paths_page_new(QuernSession *session);
