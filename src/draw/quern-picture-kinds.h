/* Makes the picture that a query asks for. */
#pragma once

#include "draw/quern-picture.h"

/* May take a while, and start a process. */
QuernPicture *quern_picture_new(const QuernPictureQuery *query, GCancellable *cancellable);
