#include "import/quern-whole-file.h"

gpointer quern_whole_file_start(QuernBuilder *builder, const char *file, guint64 dump)
{
    return g_memdup2(
        &(QuernWholeFile){builder, quern_builder_keep_string(builder, file), g_byte_array_new()},
        sizeof(QuernWholeFile));
}

gboolean quern_whole_file_feed(gpointer parser, const char *bytes, gsize length,
                               gconstpointer parsed, GError **error)
{
    QuernWholeFile *self = parser;
    if (self->bytes->len + length <= (gsize)QUERN_MAX_WHOLE_FILE_MIB << 20) {
        g_byte_array_append(self->bytes, (const guint8 *)bytes, (guint)length);
        return TRUE;
    }
    g_autofree char *cause =
        g_strdup_printf(_("it is larger than the limit of %d MiB"), QUERN_MAX_WHOLE_FILE_MIB);
    return quern_load_error_set(error, QUERN_LOAD_ERROR_LIMIT, self->file, 0, cause);
}

void quern_whole_file_free(gpointer parser)
{
    g_byte_array_unref(((QuernWholeFile *)parser)->bytes);
    g_free(parser);
}
