/* One HTML file that shows a profile with no Quern and no network. */
#pragma once

#include "code/quern-finder.h"
#include "model/quern-view-context.h"

#include <gio/gio.h>

gboolean quern_web_page_fits_name(const char *name);
/* Without a @finder, it has no source code. Blocks. */
gboolean quern_web_page_export(const QuernViewContext *context, QuernFinder *finder, GFile *file,
                               GError **error);
