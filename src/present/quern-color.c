#include "present/quern-color.h"

#include "base/quern-text.h"
#include "code/quern-name.h"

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

guint32 quern_color_of_family(guint32 family)
{
    static const guint32 own[QUERN_N_OWN_COLORS + 1] = {GREY, ORANGE, SKY_BLUE, GREEN, PINK};
    return family <= QUERN_N_OWN_COLORS ? own[family] : family % 2 ? VERMILION : BLUE;
}

guint32 quern_color_of_function(const QuernFunction *function)
{
    return quern_color_of_family(function->family);
}

char *quern_family_dup_label(const QuernNames *names, guint32 family)
{
    g_return_val_if_fail(family <= names->families.names->len, NULL);
    const char *name = family > 0 ? names->families.names->pdata[family - 1] : NULL;
    if (!name)
        return g_strdup(family == 0 ? _("Not your code") : _("Other code"));
    return names->families.extent == QUERN_EXTENT_SCOPE
               ? quern_name_shorten(name)
               : quern_text_printable(quern_path_get_name(name));
}

guint32 quern_color_of_change(double change)
{
    return change > 0 ? VERMILION : change < 0 ? BLUE : GREY;
}
