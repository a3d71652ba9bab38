/* The colour of a function, the same in every view. */
#pragma once

#include "model/quern-names.h"

enum {
    /* The costliest families have a colour to themselves; the others share two. */
    QUERN_N_OWN_COLORS = 4
};

/* 0xRRGGBB. Family 0, which is not the user's code, is grey. */
guint32 quern_color_of_family(guint32 family);
guint32 quern_color_of_function(const QuernFunction *function);
/* Printable: what that colour stands for. */
char *quern_family_dup_label(const QuernNames *names, guint32 family);
/* Vermilion for growth, blue for a drop and grey for neither, which the colour-blind tell apart. */
guint32 quern_color_of_change(double change);
