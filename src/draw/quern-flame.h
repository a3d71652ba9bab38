/* A flame graph with its root at the top: each node is as wide as its cost. */
#pragma once

#include "draw/quern-picture.h"

#define QUERN_TYPE_FLAME (quern_flame_get_type())
G_DECLARE_FINAL_TYPE(QuernFlame, quern_flame, QUERN, FLAME, QuernPicture)
