/* The formats of export that need cairo or graphviz, which a build may lack. */
#pragma once

#include "draw/quern-picture-query.h"

#include <gio/gio.h>

typedef enum {
    QUERN_EXPORT_SVG,
    QUERN_EXPORT_PNG,
    QUERN_EXPORT_PDF,
    QUERN_EXPORT_DOT,
    QUERN_EXPORT_FOLDED,
} QuernExportFormat;

GBytes *quern_export_render(const QuernPictureQuery *query, QuernExportFormat format,
                            GError **error);
