/* All that a web page shows, as JSON. data/web-page/page.js only lays it out. */
#pragma once

#include "code/quern-finder.h"
#include "model/quern-view-context.h"

#include <jansson.h>

/* Without a @finder, there is no source code. At a @scale of 2 there is about half as much. */
json_t *quern_web_data_new(const QuernViewContext *context, QuernFinder *finder, guint scale);
