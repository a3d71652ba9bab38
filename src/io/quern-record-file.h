/* The file that a recording ends up in. It is only ever replaced by a whole one. */
#pragma once

#include <gio/gio.h>

typedef gboolean (*QuernRecordWriteFunc)(GOutputStream *out, gpointer data, GError **error);

/* Without @write, this changes nothing, and only finds out whether it could. */
gboolean quern_record_file_replace(const char *path, QuernRecordWriteFunc write, gpointer data,
                                   GError **error);
