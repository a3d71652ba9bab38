/* The page of the preferences on which users define their own events. */
#pragma once

#include "session/quern-session.h"

#include <adwaita.h>

#define QUERN_TYPE_FORMULAS_PAGE (quern_formulas_page_get_type())
G_DECLARE_FINAL_TYPE(QuernFormulasPage, quern_formulas_page, QUERN, FORMULAS_PAGE,
                     AdwPreferencesPage)

/* Formulas are checked against the profile that is open in @session, if there is one. */
AdwPreferencesPage *quern_formulas_page_new(GSettings *settings, QuernSession *session);
