#include "settings/quern-choices.h"

#include "config.h"
#include "io/quern-location.h"

static gboolean take_option(const char *option, const char *value, gpointer data, GError **error)
{
    QuernSearchPaths *search_paths = data;
    const char *equals = strchr(value, '=');
    if (g_str_equal(option, "--sysroot")) {
        g_ptr_array_add(search_paths->sysroots, g_strdup(value));
    } else if (g_str_equal(option, "--source-dir")) {
        quern_search_paths_add_folder(search_paths, value);
    } else if (equals && equals > value && equals[1] != '\0') {
        g_autofree char *from = g_strndup(value, (gsize)(equals - value));
        quern_search_paths_add_substitution(search_paths, from, equals + 1);
    } else {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    _("--source-map takes FROM=TO, not “%s”"), value);
        return FALSE;
    }
    return TRUE;
}

gboolean quern_choices_parse(QuernChoices *self, GOptionContext *context,
                             const GOptionEntry *entries, char **argv, GError **error)
{
    g_return_val_if_fail(!self->search_paths.folders, FALSE);
    g_auto(GStrv) events = NULL;
    g_auto(GStrv) parts = NULL;
    g_auto(GStrv) threads = NULL;
    const GOptionEntry shared[] = {
        {"event", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &events,
         N_("Events to show; the first one sorts"), N_("E[,E…]")},
        {"part", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &parts, N_("Only these parts, such as 1,3-5"),
         N_("LIST")},
        {"thread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &threads, N_("Only these threads"),
         N_("LIST")},
        {"split", 0, 0, G_OPTION_ARG_NONE, &self->split,
         N_("Keep recursion levels and caller contexts apart"), NULL},
        {"alone", 0, 0, G_OPTION_ARG_NONE, &self->alone,
         N_("Do not add the run’s other dumps and threads"), NULL},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->baseline,
         N_("Compare with this older profile"), N_("OLD")},
        {"source-map", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_option,
         N_("Files recorded under FROM are now under TO"), N_("FROM=TO")},
        {"source-dir", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_option,
         N_("Search this folder for sources and binaries"), N_("DIR")},
        {"sysroot", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_option,
         N_("A copy of the profiled machine’s root folder"), N_("DIR")},
        {0},
    };
    quern_search_paths_init(&self->search_paths);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, &self->search_paths, NULL);
    g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
    g_option_group_add_entries(group, shared);
    g_option_group_add_entries(group, entries);
    g_option_context_set_main_group(context, group);
    g_auto(GStrv) words = g_strdupv(argv);
    if (!g_option_context_parse_strv(context, &words, error))
        return FALSE;
    quern_locations_tidy(self->baseline);
    self->events = quern_split_lists(events);
    return quern_part_choice_parse(&self->parts, parts, threads, error);
}

void quern_choices_clear(QuernChoices *self)
{
    g_strfreev(self->events);
    g_strfreev(self->baseline);
    quern_part_choice_clear(&self->parts);
    quern_search_paths_clear(&self->search_paths);
}
