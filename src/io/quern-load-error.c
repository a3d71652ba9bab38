#include "io/quern-load-error.h"

G_DEFINE_QUARK(quern - load - error, quern_load_error)

gboolean quern_load_error_set(GError **error, QuernLoadError code, const char *file, guint64 line,
                              const char *cause)
{
    if (line > 0)
        g_set_error(error, QUERN_LOAD_ERROR, (int)code, "%s:%" G_GUINT64_FORMAT ": %s", file, line,
                    cause);
    else
        g_set_error(error, QUERN_LOAD_ERROR, (int)code, "%s: %s", file, cause);
    return FALSE;
}
