#include "load/quern-output-file.h"

#include "load/quern-location.h"

static char *dup_file_id(GFile *file)
{
    g_autoptr(GFileInfo) info =
        g_file_query_info(file, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    const char *id = info ? g_file_info_get_attribute_string(info, G_FILE_ATTRIBUTE_ID_FILE) : NULL;
    return id ? g_strdup(id) : g_file_get_uri(file);
}

gboolean quern_output_file_write(const QuernProfile *profile, GFile *target, GBytes *bytes,
                                 GError **error)
{
    g_autofree char *target_id = dup_file_id(target);
    for (char **source = profile->sources; *source; source++) {
        g_autoptr(GFile) file =
            quern_location_to_file(quern_location_is_stdin(*source) ? "/dev/stdin" : *source);
        g_autofree char *id = dup_file_id(file);
        if (g_str_equal(id, target_id)) {
            g_set_error_literal(
                error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                _("That file is the open profile, and Quern never changes a profile."));
            return FALSE;
        }
    }
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_file_replace_contents(target, data ? data : "", size, NULL, FALSE, G_FILE_CREATE_NONE,
                                   NULL, NULL, error);
}
