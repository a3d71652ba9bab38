#include "gtk/quern-picture-saving.h"

#include "draw/quern-export.h"
#include "gtk/quern-dialogs.h"

static gboolean write_picture(gpointer picture, GFile *file, GError **error)
{
    return quern_export(quern_picture_get_scene(picture)->query, file, error);
}

void quern_save_picture(GtkWidget *widget, QuernPicture *picture)
{
    static const char *const titles[] = {
        [QUERN_PICTURE_FLAME] = N_("Export as .svg, .png, .pdf or .folded"),
        [QUERN_PICTURE_TREEMAP] = N_("Export as .svg, .png or .pdf"),
        [QUERN_PICTURE_GRAPH] = N_("Export as .svg, .png, .pdf or .dot"),
    };
    QuernPictureKind kind = quern_picture_get_scene(picture)->query->kind;
    g_autofree char *name = g_strconcat(quern_picture_names[kind], ".svg", NULL);
    quern_save(widget, _(titles[kind]), name, write_picture, picture);
}
