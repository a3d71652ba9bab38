#include "present/quern-color.h"

#include "base/quern-text.h"

/* Okabe and Ito's palette for colour-blind readers, without its black and pale yellow. */
enum {
    ORANGE = 0xe69f00,
    SKY_BLUE = 0x56b4e9,
    GREEN = 0x009e73,
    PINK = 0xcc79a7,
    VERMILION = 0xd55e00,
    BLUE = 0x0072b2,
    GREY = 0x9a9996,
};

guint32 quern_color_of_function(const QuernFunction *function)
{
    static const guint32 palette[] = {GREEN, PINK, VERMILION, BLUE, ORANGE, SKY_BLUE};
    const char *path = function->object ? function->object : function->file;
    if (!path)
        return GREY;
    const char *name = quern_path_get_name(path);
    if (!function->object)
        return palette[g_str_hash(name) % G_N_ELEMENTS(palette)];
    /* The program and the C library are in every profile, so they keep a colour to themselves. */
    if (!strstr(name, ".so"))
        return ORANGE;
    if (g_str_has_prefix(name, "libc.") || g_str_has_prefix(name, "libc-"))
        return SKY_BLUE;
    return palette[g_str_hash(name) % (G_N_ELEMENTS(palette) - 2)];
}

guint32 quern_color_of_change(double change)
{
    return change > 0 ? VERMILION : change < 0 ? BLUE : GREY;
}
