/* A nested treemap. A node is divided only if it has room for its label as well, and what lies
 * inside it has areas in proportion to cost. */
#pragma once

#include "draw/quern-picture.h"

#define QUERN_TYPE_TREEMAP (quern_treemap_get_type())
G_DECLARE_FINAL_TYPE(QuernTreemap, quern_treemap, QUERN, TREEMAP, QuernPicture)
