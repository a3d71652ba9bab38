/* Says why the preferences are not saved, for as long as that is so; it is hidden otherwise. */
#pragma once

#include <adwaita.h>

#define QUERN_TYPE_SETTINGS_BAR (quern_settings_bar_get_type())
G_DECLARE_FINAL_TYPE(QuernSettingsBar, quern_settings_bar, QUERN, SETTINGS_BAR, AdwBin)

/* Call it once. */
void quern_settings_bar_set_settings(QuernSettingsBar *self, GSettings *settings);
