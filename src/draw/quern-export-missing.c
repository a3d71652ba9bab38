/* Stands in for quern-export-render.c in a build without cairo and graphviz. */
#include "draw/quern-export-render.h"

GBytes *quern_export_render(const QuernPictureQuery *query, QuernExportFormat format,
                            GError **error)
{
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        _("this quern-cli was built without cairo and graphviz, so it exports "
                          "only .folded and .html"));
    return NULL;
}
