/* Makes the net of one strand. */
#pragma once

#include "model/quern-net.h"

/* What is known of a frame before any strand is read. */
typedef struct {
    guint32 function; /* of the profile */
    guint32 vertex;   /* QUERN_NONE, but while a net is being made */
    bool is_shared;   /* its identity has several nodes */
    bool is_spared;   /* it stays, and only its calls from or to other frames can change */
} QuernNetFrame;

/* @frames has one for each frame of @strand, the last of which is that of the outside. */
void quern_net_init(QuernNet *self, const QuernStrand *strand, QuernNetFrame *frames);
