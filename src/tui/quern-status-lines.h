/* The lines above and below the views, which say what is open and how it stands. */
#pragma once

#include "tui/quern-loading.h"

void quern_status_draw_title(QuernRect line, QuernOpener *opener);
/* A message, or else the progress of a load. Returns FALSE if there is neither. */
gboolean quern_status_draw_news(QuernRect line, const QuernLoading *loading, gboolean has_figures);
/* That, or else what the figures are of. @functions is the model of the function list, and @search
 * may be NULL. */
void quern_status_draw(QuernRect line, const QuernLoading *loading, gpointer functions,
                       const char *search);
