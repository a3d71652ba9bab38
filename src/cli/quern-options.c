#include "cli/quern-cli.h"
#include "cli/quern-output.h"
#include "config.h"
#include "settings/quern-place-options.h"

enum {
    DEFAULT_LIMIT = 25,
    DEFAULT_LISTINGS = 5,
    DEFAULT_CONTEXT = 3,
};

/* The options as typed. Text is taken as bytes, so that any name works in any locale. */
typedef struct {
    GStrv words;
    GStrv events;
    GStrv parts;
    GStrv threads;
    char *format;
    char *sort;
    char *limit;
    char *filter;
    char *group;
    char *context;
    char *syntax;
    gboolean regex;
    gboolean version;
} Arguments;

static void clear_arguments(Arguments *self)
{
    g_strfreev(self->words);
    g_strfreev(self->events);
    g_strfreev(self->parts);
    g_strfreev(self->threads);
    g_free(self->format);
    g_free(self->sort);
    g_free(self->limit);
    g_free(self->filter);
    g_free(self->group);
    g_free(self->context);
    g_free(self->syntax);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, clear_arguments)

void quern_options_clear(QuernOptions *self)
{
    g_strfreev(self->profiles);
    g_strfreev(self->events);
    quern_part_choice_clear(&self->parts);
    g_clear_pointer(&self->filter, quern_filter_unref);
    g_free(self->function);
    quern_places_clear(&self->places);
}

static char *list_commands(void)
{
    GString *text = g_string_new(_("Read callgrind and cachegrind profiles."));
    g_string_append_printf(text, "\n\n%s", _("Commands:"));
    for (const QuernCommand *command = quern_commands; command->name; command++)
        g_string_append_printf(text, "\n  %-10s%s", command->name, _(command->summary));
    return g_string_free(text, FALSE);
}

static gboolean read_arguments(Arguments *typed, QuernOptions *self, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"event", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->events,
         N_("Events to show; the first one sorts"), N_("E[,E…]")},
        {"part", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->parts,
         N_("Only these parts, such as 1,3-5"), N_("LIST")},
        {"thread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->threads, N_("Only these threads"),
         N_("LIST")},
        {"split", 0, 0, G_OPTION_ARG_NONE, &self->split,
         N_("Keep recursion levels and caller contexts apart"), NULL},
        {"alone", 0, 0, G_OPTION_ARG_NONE, &self->alone,
         N_("Do not add the run’s other dumps and threads"), NULL},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &typed->format, N_("How to write the result"),
         "text|json|csv"},
        {"sort", 0, 0, G_OPTION_ARG_FILENAME, &typed->sort,
         N_("top: by self (the default), inclusive, calls or name"), N_("COLUMN")},
        {"limit", 'n', 0, G_OPTION_ARG_FILENAME, &typed->limit,
         N_("top, annotate: how many functions (25, 5; 0 is all)"), "N"},
        {"filter", 0, 0, G_OPTION_ARG_FILENAME, &typed->filter,
         N_("top: only names that contain TEXT, in any case"), N_("TEXT")},
        {"regex", 0, 0, G_OPTION_ARG_NONE, &typed->regex,
         N_("top: the filter is a regular expression"), NULL},
        {"group", 0, 0, G_OPTION_ARG_FILENAME, &typed->group,
         N_("top: add up by object, file, class or cycle"), N_("KIND")},
        {"function", 'f', 0, G_OPTION_ARG_FILENAME, &self->function,
         N_("calls, annotate: a name, a unique piece of one, or FILE:NAME"), N_("NAME")},
        {"relative", 0, 0, G_OPTION_ARG_NONE, &self->relative,
         N_("calls, annotate: percentages are of the function, not of the total"), NULL},
        {"asm", 0, 0, G_OPTION_ARG_NONE, &self->assembly,
         N_("annotate: instructions, not source lines"), NULL},
        {"context", 0, 0, G_OPTION_ARG_FILENAME, &typed->context,
         N_("annotate: lines around those with cost (3)"), "N"},
        {"syntax", 0, 0, G_OPTION_ARG_FILENAME, &typed->syntax, N_("annotate: of x86 instructions"),
         "intel|att"},
        {"bytes", 0, 0, G_OPTION_ARG_NONE, &self->listing.with_bytes,
         N_("annotate: show the bytes of each instruction"), NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &typed->version, N_("Show the version"), NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->words, NULL,
         N_("[COMMAND] PROFILE…")},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autofree char *summary = list_commands();
    g_auto(GStrv) words = g_strdupv(argv);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context,
                                     _("A PROFILE is a file, a folder, or - for standard input, "
                                       "plain or compressed.\nSeveral are added up as parts."));
    quern_places_init(&self->places);
    quern_place_options_add(context, &self->places);
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    return g_option_context_parse_strv(context, &words, error);
}

G_GNUC_PRINTF(2, 3) static gboolean refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
    va_end(arguments);
    return FALSE;
}

/* Leaves @choice alone if @value is NULL. */
static gboolean choose(const char *option, const char *value, const char *const *choices,
                       guint *choice, GError **error)
{
    for (guint i = 0; value && choices[i]; i++) {
        if (g_str_equal(value, choices[i])) {
            *choice = i;
            return TRUE;
        }
    }
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    return !value || refuse(error, _("--%s takes one of %s, not “%s”"), option, list, value);
}

static gboolean check_fit(const QuernCommand *command, const Arguments *typed,
                          const QuernOptions *self, GError **error)
{
    gboolean lists = (command->flags & QUERN_TAKES_LIST_OPTIONS) != 0;
    gboolean has_function = (command->flags & QUERN_NEEDS_FUNCTION) != 0;
    gboolean has_code = (command->flags & QUERN_LISTS_CODE) != 0;
    const struct {
        const char *name;
        gboolean is_misplaced;
    } options[] = {
        {"sort", typed->sort && !lists},
        {"limit", typed->limit && !lists && !has_code},
        {"filter", typed->filter && !lists},
        {"regex", typed->regex && !lists},
        {"group", typed->group && !lists},
        {"function", self->function && !has_function && !has_code},
        {"relative", self->relative && !has_function && !has_code},
        {"asm", self->assembly && !has_code},
        {"context", typed->context && !has_code},
        {"syntax", typed->syntax && !has_code},
        {"bytes", self->listing.with_bytes && !has_code},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++)
        if (options[i].is_misplaced)
            return refuse(error, _("%s takes no --%s"), command->name, options[i].name);
    if (has_function && !self->function)
        return refuse(error, _("%s needs --function NAME"), command->name);
    return self->profiles[0] || refuse(error, "%s", _("name a profile, or - for standard input"));
}

static gboolean read_listing_values(const Arguments *typed, QuernListingOptions *listing,
                                    GError **error)
{
    static const char *const syntaxes[] = {"intel", "att", NULL};
    guint syntax = 0;
    guint64 context = DEFAULT_CONTEXT;
    if (!choose("syntax", typed->syntax, syntaxes, &syntax, error))
        return FALSE;
    if (typed->context &&
        !g_ascii_string_to_unsigned(typed->context, 10, 0, G_MAXUINT, &context, NULL))
        return refuse(error, _("--context takes a number of lines, not “%s”"), typed->context);
    listing->file = QUERN_HOTTEST_FILE;
    listing->context = (guint)context;
    listing->att_syntax = syntax == 1;
    return TRUE;
}

static gboolean read_values(const QuernCommand *command, const Arguments *typed, QuernOptions *self,
                            GError **error)
{
    static const char *const formats[] = {"text", "json", "csv", NULL};
    static const char *const sorts[] = {"self", "inclusive", "calls", "name", NULL};
    static const char *const groups[] = {"none", "object", "file", "class", "cycle", NULL};
    guint format = QUERN_FORMAT_TEXT;
    guint sort = 0;
    guint group = 0;
    guint64 limit = command->flags & QUERN_LISTS_CODE ? DEFAULT_LISTINGS : DEFAULT_LIMIT;
    if (!choose("format", typed->format, formats, &format, error) ||
        !choose("sort", typed->sort, sorts, &sort, error) ||
        !choose("group", typed->group, groups, &group, error) ||
        !quern_part_choice_parse(&self->parts, typed->parts, typed->threads, error))
        return FALSE;
    if (typed->limit && !g_ascii_string_to_unsigned(typed->limit, 10, 0, G_MAXUINT64, &limit, NULL))
        return refuse(error, _("--limit takes a number of rows, or 0 for all, not “%s”"),
                      typed->limit);
    self->format = format;
    self->sort = sorts[sort];
    self->grouping = quern_grouping_from_name(groups[group]);
    self->limit = limit == 0 ? G_MAXUINT : (guint)MIN(limit, G_MAXUINT);
    self->events = quern_split_lists(typed->events);
    if (typed->filter)
        self->filter = quern_filter_new(typed->filter, typed->regex, error);
    return !typed->filter || self->filter;
}

/* Without a command, the first one runs. */
static const QuernCommand *take_command(GStrv words, QuernOptions *self)
{
    const QuernCommand *command = quern_commands;
    while (command->name && g_strcmp0(command->name, words ? words[0] : NULL) != 0)
        command++;
    self->profiles = words ? g_strdupv(words + (command->name != NULL)) : g_new0(char *, 1);
    return command->name ? command : quern_commands;
}

/* `quern-cli tpo a.out` is a slip in the command, not a missing profile. */
static gboolean check_command(GStrv words, const QuernOptions *self, GError **error)
{
    if (!words || !words[1] || g_strv_length(words) != g_strv_length(self->profiles))
        return TRUE;
    return strspn(words[0], "abcdefghijklmnopqrstuvwxyz") < strlen(words[0]) ||
           g_file_test(words[0], G_FILE_TEST_EXISTS) ||
           refuse(error, _("“%s” is neither a command nor a file"), words[0]);
}

const QuernCommand *quern_options_parse(QuernOptions *self, char **argv, QuernExit *status)
{
    g_auto(Arguments) typed = {0};
    g_autoptr(GError) error = NULL;
    if (read_arguments(&typed, self, argv, &error)) {
        if (typed.version) {
            quern_print("quern-cli %s\n", QUERN_VERSION);
            return NULL;
        }
        const QuernCommand *command = take_command(typed.words, self);
        if (check_command(typed.words, self, &error) && check_fit(command, &typed, self, &error) &&
            read_values(command, &typed, self, &error) &&
            read_listing_values(&typed, &self->listing, &error))
            return command;
    }
    quern_complain("%s", error->message);
    quern_print_note("%s\n", _("See “quern-cli --help”."));
    *status = QUERN_EXIT_USAGE;
    return NULL;
}
