/* What a window shows with nothing open: recent profiles, and how to make one. */
#pragma once

#include <adwaita.h>

#define QUERN_TYPE_WELCOME_PAGE (quern_welcome_page_get_type())
G_DECLARE_FINAL_TYPE(QuernWelcomePage, quern_welcome_page, QUERN, WELCOME_PAGE, AdwBin)
