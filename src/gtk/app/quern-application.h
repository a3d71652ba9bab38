#pragma once

#include <adwaita.h>

#define QUERN_TYPE_APPLICATION (quern_application_get_type())
G_DECLARE_FINAL_TYPE(QuernApplication, quern_application, QUERN, APPLICATION, AdwApplication)

QuernApplication *quern_application_new(void);

/* Takes the command line apart. Returns FALSE, with @status set, if there is nothing more to do. */
gboolean quern_application_parse(QuernApplication *self, char **argv, int *status);
