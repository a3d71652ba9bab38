/* Pictures as files, the same from the window and from the command line. */
#pragma once

#include "draw/quern-export-render.h"

/* By the ending of @name. The error lists the endings that fit @kind. */
gboolean quern_export_find_format(QuernPictureKind kind, const char *name,
                                  QuernExportFormat *format, GError **error);

/* Draws in light colours and at a size of its own, whatever the query's is. Blocks.
 * @caveat is set to what the file cannot say of itself, or to NULL. */
gboolean quern_export(const QuernPictureQuery *query, GFile *file, char **caveat, GError **error);
/* Fails if @file is a profile of either side of @costs. */
gboolean quern_export_write(const QuernCosts *costs, GFile *file, GBytes *bytes, GError **error);
