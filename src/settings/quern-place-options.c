#include "settings/quern-place-options.h"

#include "config.h"

static gboolean take_option(const char *option, const char *value, gpointer data, GError **error)
{
    QuernPlaces *places = data;
    const char *equals = strchr(value, '=');
    if (g_str_equal(option, "--sysroot")) {
        g_ptr_array_add(places->sysroots, g_strdup(value));
    } else if (g_str_equal(option, "--source-dir")) {
        quern_places_add_folder(places, value);
    } else if (equals && equals > value && equals[1] != '\0') {
        g_autofree char *from = g_strndup(value, (gsize)(equals - value));
        quern_places_add_substitution(places, from, equals + 1);
    } else {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    _("--source-map takes FROM=TO, not “%s”"), value);
        return FALSE;
    }
    return TRUE;
}

void quern_place_options_add(GOptionContext *context, QuernPlaces *places)
{
    static const GOptionEntry entries[] = {
        {"source-map", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_option,
         N_("Files recorded under FROM are now under TO"), N_("FROM=TO")},
        {"source-dir", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_option,
         N_("Search this folder for sources and binaries"), N_("DIR")},
        {"sysroot", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_option,
         N_("A copy of the profiled machine’s root folder"), N_("DIR")},
        {0},
    };
    /* The main group, so that --help lists them with the rest. Call this before adding others. */
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, places, NULL);
    g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
    g_option_group_add_entries(group, entries);
    g_option_context_set_main_group(context, group);
}
