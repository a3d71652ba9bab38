#include "settings/quern-choices.h"

#include "config.h"
#include "io/quern-location.h"

static gboolean take_option(const char *option, const char *value, gpointer data, GError **error)
{
    QuernSearchPaths *search_paths = &((QuernChoices *)data)->search_paths;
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

static gboolean take_prune(const char *option, const char *value, gpointer data, GError **error)
{
    QuernChoices *self = data;
    if (self->prunes->len == QUERN_MAX_PRUNES) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    _("--hide, --collapse, --focus and --drop can be given %d times at most"),
                    QUERN_MAX_PRUNES);
        return FALSE;
    }
    quern_prunes_add(self->prunes, quern_prune_kind_from_name(option + strlen("--")), value);
    return TRUE;
}

static gboolean take_mine(const char *option, const char *value, gpointer data, GError **error)
{
    ((QuernChoices *)data)->mine = g_str_equal(option, "--mine") ? QUERN_MINE_ON : QUERN_MINE_OFF;
    return TRUE;
}

static gboolean take_span(const char *option, const char *value, gpointer data, GError **error)
{
    return quern_span_parse(&((QuernChoices *)data)->span, value, error);
}

gboolean quern_choices_parse(QuernChoices *self, GOptionContext *context,
                             const GOptionEntry *entries, char **argv, GError **error)
{
    g_return_val_if_fail(!self->search_paths.folders, FALSE);
    g_auto(GStrv) events = NULL;
    g_auto(GStrv) parts = NULL;
    g_auto(GStrv) threads = NULL;
    g_auto(GStrv) processes = NULL;
    const GOptionEntry shared[] = {
        {"event", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &events,
         N_("Events to show; the first one sorts"), N_("E[,E…]")},
        {"part", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &parts, N_("Only these parts, such as 1,3-5"),
         N_("LIST")},
        {"thread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &threads,
         N_("Only these threads, by number or name"), N_("LIST")},
        {"process", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &processes,
         N_("Only these processes, by id or name"), N_("LIST")},
        {"time", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_span,
         N_("Only the samples in this span, in seconds from the first"), N_("FROM..TO")},
        {"split", 0, 0, G_OPTION_ARG_NONE, &self->split,
         N_("Keep recursion levels and caller contexts apart"), NULL},
        {"inline", 0, 0, G_OPTION_ARG_NONE, &self->inlines,
         N_("Show inlined functions, from the debug information"), NULL},
        {"no-inline", 0, 0, G_OPTION_ARG_NONE, &self->never_inlines,
         N_("Start the window or the browser without them"), NULL},
        {"mine", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, take_mine,
         N_("Hide all but your own code"), NULL},
        {"no-mine", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, take_mine,
         N_("Start the window or the browser with all code shown"), NULL},
        {"hide", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_prune,
         N_("Give its cost to its callers. P is a name, a glob, file=GLOB or object=GLOB"), "P"},
        {"collapse", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_prune,
         N_("Give it the cost of all that it calls"), "P"},
        {"focus", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_prune,
         N_("Keep only what ran under it"), "P"},
        {"drop", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, take_prune,
         N_("Leave out what ran under it"), "P"},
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
    self->prunes = quern_prunes_new();
    self->mine = QUERN_MINE_IF_MIXED;
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, self, NULL);
    g_option_group_set_translation_domain(group, GETTEXT_PACKAGE);
    g_option_group_add_entries(group, shared);
    g_option_group_add_entries(group, entries);
    g_option_context_set_main_group(context, group);
    g_auto(GStrv) words = g_strdupv(argv);
    if (!g_option_context_parse_strv(context, &words, error))
        return FALSE;
    quern_locations_tidy(self->baseline);
    self->events = quern_split_lists(events);
    return quern_part_choice_parse(&self->parts, parts, threads, processes, error);
}

void quern_choices_clear(QuernChoices *self)
{
    g_strfreev(self->events);
    g_strfreev(self->baseline);
    g_clear_pointer(&self->prunes, g_array_unref);
    quern_part_choice_clear(&self->parts);
    quern_search_paths_clear(&self->search_paths);
}

char *quern_choices_format_prunes(const GArray *prunes, gboolean is_mine, QuernSpan span)
{
    GString *text = g_string_new(is_mine ? "--mine" : "--no-mine");
    g_autofree char *times = quern_span_format(span);
    if (!quern_span_is_whole(span))
        g_string_append_printf(text, " --time=%s", times);
    for (guint i = 0; i < prunes->len; i++) {
        const QuernPrune *prune = &g_array_index(prunes, QuernPrune, i);
        g_autofree char *valid = g_utf8_make_valid(prune->pattern, -1);
        /* A glob's "?" stands in for what a terminal would take as a command. */
        for (char *at = valid; *at; at++)
            *at = g_ascii_iscntrl(*at) ? '?' : *at;
        g_autofree char *quoted = g_shell_quote(valid);
        g_string_append_printf(text, " --%s=%s", quern_prune_names[prune->kind], quoted);
    }
    return g_string_free(text, FALSE);
}
