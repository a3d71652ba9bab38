#include "analysis/quern-color.h"

#include "analysis/quern-text.h"

guint32 quern_color_of_function(const QuernFunction *function)
{
    /* Okabe and Ito's palette for colour-blind readers, without its black and pale yellow. */
    static const guint32 palette[] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00};
    const guint32 grey = 0x9a9996;
    const char *path = function->object ? function->object : function->file;
    return path ? palette[g_str_hash(quern_path_get_name(path)) % G_N_ELEMENTS(palette)] : grey;
}
