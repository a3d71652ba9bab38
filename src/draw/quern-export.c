#include "draw/quern-export.h"

#include "io/quern-output-file.h"
#include "present/quern-describe.h"
#include "present/quern-folded.h"

#include <locale.h>

gboolean quern_export_find_format(QuernPictureKind kind, const char *name,
                                  QuernExportFormat *format, GError **error)
{
    static const char *const endings[] = {".svg", ".png", ".pdf", ".dot", ".folded"};
    const char *ending = strrchr(name, '.');
    g_autoptr(GString) fitting = g_string_new(NULL);
    for (*format = QUERN_EXPORT_SVG; *format <= QUERN_EXPORT_FOLDED; ++*format) {
        if ((*format == QUERN_EXPORT_DOT && !quern_picture_kind_is_graph(kind)) ||
            (*format == QUERN_EXPORT_FOLDED && kind != QUERN_PICTURE_FLAME))
            continue;
        if (ending && g_ascii_strcasecmp(ending, endings[*format]) == 0)
            return TRUE;
        g_string_append_printf(fitting, fitting->len > 0 ? ", %s" : "%s", endings[*format]);
    }
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME,
                _("the file’s name must end in one of %s"), fitting->str);
    return FALSE;
}

gboolean quern_export_write(const QuernCosts *costs, GFile *file, GBytes *bytes, GError **error)
{
    if (quern_explain_lost_details(costs)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                            quern_explain_lost_details(costs));
        return FALSE;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
        if (quern_costs_get_side(costs, side))
            g_strv_builder_addv(builder,
                                (const char **)quern_costs_get_side(costs, side)->profile->files);
    g_auto(GStrv) profiles = g_strv_builder_end(builder);
    return quern_output_file_write(profiles, file, bytes, error);
}

/* Other programs read DOT, so it is the same in every locale. */
static GBytes *render_for_programs(const QuernPictureQuery *query, GError **error)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    locale_t before = uselocale(plain);
    GBytes *bytes = quern_export_render(query, QUERN_EXPORT_DOT, error);
    uselocale(before);
    freelocale(plain);
    return bytes;
}

gboolean quern_export(const QuernPictureQuery *query, GFile *file, char **caveat, GError **error)
{
    *caveat = NULL;
    g_autofree char *name = g_file_get_basename(file);
    g_autoptr(QuernPictureQuery) sized = quern_picture_query_copy(query, &query->context);
    QuernPictureQuery standard = quern_picture_query_make(query->kind);
    sized->width = standard.width;
    sized->height = standard.height;
    sized->font_family = standard.font_family;
    sized->font_size = standard.font_size;

    QuernExportFormat format;
    if (!quern_export_find_format(query->kind, name, &format, error))
        return FALSE;
    const char *absence = quern_picture_query_explain_absence(sized);
    if (absence) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, absence);
        return FALSE;
    }
    g_autoptr(GBytes) bytes =
        format == QUERN_EXPORT_FOLDED ? quern_fold_stacks(&sized->context, &sized->tree, caveat)
        : format == QUERN_EXPORT_DOT  ? render_for_programs(sized, error)
                                      : quern_export_render(sized, format, error);
    return bytes && quern_export_write(query->context.costs, file, bytes, error);
}
