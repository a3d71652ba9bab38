#include "cli/quern-cli.h"
#include "cli/quern-output.h"
#include "config.h"
#include "draw/quern-export.h"
#include "draw/quern-web-page.h"
#include "io/quern-location.h"

#include <math.h>

enum {
    DEFAULT_CONTEXT = 3
};

#define DEFAULT_TREE_SHARE 0.01

/* The options as typed. Text is taken as bytes, so that any name works in any locale. */
typedef struct {
    GStrv words;
    char *format;
    char *sort;
    char *limit;
    char *filter;
    char *group;
    char *context;
    char *syntax;
    char *view;
    char *fold;
    char *min_percent;
    char *fail_above;
    char *depths[2];
    gboolean regex;
    gboolean inverted;
    gboolean by_location;
    gboolean version;
} Arguments;

static void clear_arguments(Arguments *self)
{
    char *texts[] = {self->format,      self->sort,      self->limit,     self->filter,
                     self->group,       self->context,   self->syntax,    self->view,
                     self->min_percent, self->depths[0], self->depths[1], self->fail_above,
                     self->fold};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(self->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, clear_arguments)

void quern_options_clear(QuernOptions *self)
{
    g_strfreev(self->profiles);
    quern_choices_clear(&self->choices);
    g_clear_pointer(&self->filter, quern_name_matcher_unref);
    g_strfreev(self->functions);
    g_strfreev(self->record.valgrind_options);
    g_free(self->output);
    g_free(self->budget);
}

static char *list_commands(const QuernCommand *commands)
{
    GString *text = g_string_new(_("Read the profiles of Valgrind, Xdebug, perf, Go, Python, Node "
                                   "and others.\nWithout a command: "
                                   "browse them on a terminal, else top."));
    g_string_append_printf(text, "\n\n%s", _("Commands:"));
    for (const QuernCommand *command = commands; command->name; command++)
        g_string_append_printf(text, "\n  %-10s%s", command->name, _(command->summary));
    return g_string_free(text, FALSE);
}

/* Those that only some commands take come after the first three. */
enum {
    N_COMMON_ENTRIES = 3
};

static GOptionEntry *list_entries(Arguments *typed, QuernOptions *self)
{
    const GOptionEntry entries[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->words, NULL,
         N_("[COMMAND] PROFILE…")},
        {"version", 0, 0, G_OPTION_ARG_NONE, &typed->version, N_("Show the version"), NULL},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &typed->format, N_("How to write the result"),
         "text|json|csv|markdown|junit"},
        {"sort", 0, 0, G_OPTION_ARG_FILENAME, &typed->sort,
         N_("top, diff: by self (the default), inclusive, calls or name; list: by time, total or "
            "name"),
         N_("COLUMN")},
        {"limit", 'n', 0, G_OPTION_ARG_FILENAME, &typed->limit,
         N_("top, diff, loops, annotate, list: how many rows (25, 5 functions, or all profiles; 0 "
            "is all)"),
         "N"},
        {"filter", 0, 0, G_OPTION_ARG_FILENAME, &typed->filter,
         N_("top, diff: only names that contain TEXT, in any case"), N_("TEXT")},
        {"regex", 0, 0, G_OPTION_ARG_NONE, &typed->regex,
         N_("top, diff: the filter is a regular expression"), NULL},
        {"group", 0, 0, G_OPTION_ARG_FILENAME, &typed->group,
         N_("top, diff: add up by object, file, source, class or cycle"), N_("KIND")},
        {"function", 'f', 0, G_OPTION_ARG_FILENAME_ARRAY, &self->functions,
         N_("A name, a unique piece of one, or FILE:NAME; diff takes several"), N_("NAME")},
        {"relative", 0, 0, G_OPTION_ARG_NONE, &self->relative,
         N_("Percentages are of the function, not of the total"), NULL},
        {"asm", 0, 0, G_OPTION_ARG_NONE, &self->assembly,
         N_("annotate: instructions, not source lines"), NULL},
        {"context", 0, 0, G_OPTION_ARG_FILENAME, &typed->context,
         N_("annotate: lines around those with cost (3)"), "N"},
        {"syntax", 0, 0, G_OPTION_ARG_FILENAME, &typed->syntax, N_("annotate: of x86 instructions"),
         "intel|att"},
        {"bytes", 0, 0, G_OPTION_ARG_NONE, &self->listing.with_bytes,
         N_("annotate: show the bytes of each instruction"), NULL},
        {"inverted", 0, 0, G_OPTION_ARG_NONE, &typed->inverted,
         N_("tree, export: follow callers, not callees"), NULL},
        {"fold-recursion", 0, 0, G_OPTION_ARG_FILENAME, &typed->fold,
         N_("tree, export: one frame for a recursion (no; in a picture, if it is very deep)"),
         "no|yes|auto"},
        {"min-percent", 0, 0, G_OPTION_ARG_FILENAME, &typed->min_percent,
         N_("tree, export graph: leave out what costs less of the root (1, 3)"), "P"},
        {"view", 0, 0, G_OPTION_ARG_FILENAME, &typed->view, N_("export: what to draw"),
         "graph|flame|treemap|control-flow"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
         N_("export: .html (no view), .svg, .png, .pdf, .dot (graph) or .folded (flame); record: "
            "the profile"),
         N_("FILE")},
        {"no-source", 0, 0, G_OPTION_ARG_NONE, &self->without_source,
         N_("export .html: leave the source code out"), NULL},
        {"budget", 0, 0, G_OPTION_ARG_FILENAME, &self->budget, N_("check: the limits to hold"),
         N_("FILE")},
        {"fail-above", 0, 0, G_OPTION_ARG_FILENAME, &typed->fail_above,
         N_("diff: exit with 3 if the total, or a function, grew by more percent"), "P"},
        {"cache-sim", 0, 0, G_OPTION_ARG_NONE, &self->record.simulates_cache,
         N_("record: count cache misses"), NULL},
        {"branch-sim", 0, 0, G_OPTION_ARG_NONE, &self->record.simulates_branches,
         N_("record: count mispredicted branches"), NULL},
        {"stacks", 0, 0, G_OPTION_ARG_NONE, &self->record.keeps_stacks,
         N_("record: measure whole paths, which takes longer"), NULL},
        {"perf", 0, 0, G_OPTION_ARG_NONE, &self->record.samples,
         N_("record: sample at full speed with perf, not Valgrind"), NULL},
        {"valgrind-option", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->record.valgrind_options,
         N_("record: pass this on to Valgrind; repeatable"), N_("OPTION")},
        {"check", 0, 0, G_OPTION_ARG_NONE, &self->checks_status,
         N_("record: exit with 1 unless the program exits with 0"), NULL},
        {"by-time", 0, 0, G_OPTION_ARG_NONE, &self->picture.by_time,
         N_("export flame: in the order in which it ran"), NULL},
        {"by-location", 0, 0, G_OPTION_ARG_NONE, &typed->by_location,
         N_("export treemap: by object, file and function"), NULL},
        {"caller-depth", 0, 0, G_OPTION_ARG_FILENAME, &typed->depths[QUERN_CALLERS],
         N_("export graph: levels of callers (1)"), "N"},
        {"callee-depth", 0, 0, G_OPTION_ARG_FILENAME, &typed->depths[QUERN_CALLEES],
         N_("export graph: levels of callees (12)"), "N"},
        {"sideways", 0, 0, G_OPTION_ARG_NONE, &self->picture.is_sideways,
         N_("export graph: from left to right"), NULL},
        {0},
    };
    return g_memdup2(entries, sizeof entries);
}

static gboolean read_arguments(const QuernCommand *commands, const GOptionEntry *entries,
                               QuernOptions *self, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autofree char *summary = list_commands(commands);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(
        context, _("A PROFILE is a file, a folder, - for standard input, a URI, or "
                   "[user@]host:path.\nIt may be compressed. Several are added up as parts."));
    return quern_choices_parse(&self->choices, context, entries, argv, error);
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

/* Of those that make the figures other than a whole run's: one that was given, or NULL. */
static const char *find_narrowing_option(const QuernChoices *choices)
{
    if (choices->prunes->len > 0)
        return quern_prune_names[g_array_index(choices->prunes, QuernPrune, 0).kind];
    return choices->baseline                     ? "baseline"
           : choices->parts.parts                ? "part"
           : choices->parts.threads              ? "thread"
           : choices->parts.processes            ? "process"
           : !quern_span_is_whole(choices->span) ? "time"
                                                 : NULL;
}

static gboolean is_given(const GOptionEntry *entry)
{
    return entry->arg == G_OPTION_ARG_NONE ? *(gboolean *)entry->arg_data
                                           : *(char **)entry->arg_data != NULL;
}

/* An export with no view is a web page, which has all views and so none of their options. */
static gboolean check_export(const QuernCommand *command, const GOptionEntry *entries,
                             const Arguments *typed, QuernOptions *self, GError **error)
{
    if (!strstr(command->takes, " view "))
        return TRUE;
    self->writes_web_page = !typed->view;
    self->shows_code = self->writes_web_page;
    if (typed->view)
        return !self->without_source || refuse(error, "%s", _("--no-source is for FILE.html"));
    if (!quern_web_page_fits_name(self->output))
        return refuse(
            error, "%s",
            _("export needs --view graph|flame|treemap|control-flow, or --output FILE.html"));
    for (const GOptionEntry *entry = entries + N_COMMON_ENTRIES; entry->long_name; entry++)
        if (is_given(entry) && entry->arg_data != &self->output &&
            entry->arg_data != &self->without_source)
            return refuse(error, _("--%s is for a picture, not for FILE.html"), entry->long_name);
    return TRUE;
}

static gboolean check_fit(const QuernCommand *command, const GOptionEntry *entries,
                          const QuernOptions *self, GError **error)
{
    for (const GOptionEntry *entry = entries + N_COMMON_ENTRIES; entry->long_name; entry++) {
        g_autofree char *word = g_strdup_printf(" %s ", entry->long_name);
        if (is_given(entry) && !strstr(command->takes, word))
            return refuse(error, _("%s takes no --%s"), command->name, entry->long_name);
        if (!is_given(entry) && strstr(command->needs, word))
            return refuse(error, _("%s needs --%s %s"), command->name, entry->long_name,
                          _(entry->arg_description));
    }
    if (command->operands == QUERN_OPERANDS_FOLDER) {
        const char *option = find_narrowing_option(&self->choices);
        return option ? refuse(error, _("%s takes no --%s"), command->name, option)
                      : self->profiles[0] || refuse(error, "%s", _("name a folder"));
    }
    GStrv baseline = self->choices.baseline;
    if (baseline && command->run && !strstr(command->takes, " baseline "))
        return refuse(error, _("%s takes no --%s"), command->name, "baseline");
    if (command->operands == QUERN_OPERANDS_TWO_PROFILES ||
        (baseline && command->operands != QUERN_OPERANDS_PROGRAM))
        return (baseline && self->profiles[0] &&
                !(g_str_equal(baseline[0], "-") && g_str_equal(self->profiles[0], "-"))) ||
               refuse(error, _("%s takes two profiles, OLD and NEW"), command->name);
    return self->profiles[0] || refuse(error, "%s",
                                       command->operands != QUERN_OPERANDS_PROGRAM
                                           ? _("name a profile, or - for standard input")
                                           : _("name the program to run, after --"));
}

/* Leaves @number alone if @value is NULL. */
static gboolean read_count(const char *option, const char *value, guint *number, GError **error)
{
    guint64 parsed = *number;
    if (value && !g_ascii_string_to_unsigned(value, 10, 0, G_MAXUINT64, &parsed, NULL))
        return refuse(error, _("--%s takes a whole number, not “%s”"), option, value);
    *number = (guint)MIN(parsed, G_MAXUINT);
    return TRUE;
}

/* The same for a percentage, which becomes a fraction. */
static gboolean read_share(const char *option, const char *value, double *share, GError **error)
{
    char *end = NULL;
    double percent = value ? g_ascii_strtod(value, &end) : *share * 100;
    if (value &&
        (end == value || (*end && !g_str_equal(end, "%")) || !isfinite(percent) || percent < 0))
        return refuse(error, _("--%s takes a percentage such as 0.5, not “%s”"), option, value);
    *share = percent / 100;
    return TRUE;
}

static gboolean read_listing_values(const Arguments *typed, QuernListingOptions *listing,
                                    GError **error)
{
    static const char *const syntaxes[] = {"intel", "att", NULL};
    guint syntax = 0;
    listing->file = QUERN_HOTTEST_FILE;
    listing->context = DEFAULT_CONTEXT;
    gboolean is_read = choose("syntax", typed->syntax, syntaxes, &syntax, error) &&
                       read_count("context", typed->context, &listing->context, error);
    listing->att_syntax = syntax == 1;
    return is_read;
}

static gboolean read_picture_values(const Arguments *typed, QuernOptions *self, GError **error)
{
    QuernPictureQuery *picture = &self->picture;
    guint kind = picture->kind;
    QuernExportFormat format;
    static const char *const foldings[] = {"no", "yes", "auto", NULL};
    guint folding = typed->view ? QUERN_FOLD_TOWERS : QUERN_FOLD_NEVER;
    picture->tree.min_share = DEFAULT_TREE_SHARE;
    if (!choose("fold-recursion", typed->fold, foldings, &folding, error) ||
        !choose("view", typed->view, quern_picture_names, &kind, error) ||
        !read_share("min-percent", typed->min_percent,
                    typed->view ? &picture->min_share : &picture->tree.min_share, error) ||
        !read_count("caller-depth", typed->depths[QUERN_CALLERS], &picture->depths[QUERN_CALLERS],
                    error) ||
        !read_count("callee-depth", typed->depths[QUERN_CALLEES], &picture->depths[QUERN_CALLEES],
                    error))
        return FALSE;
    picture->kind = kind;
    picture->tree.kind = typed->by_location ? QUERN_FLOW_GROUPS
                         : typed->inverted  ? QUERN_FLOW_CALLERS
                                            : QUERN_FLOW_CALLEES;
    if (typed->by_location && kind != QUERN_PICTURE_TREEMAP)
        return refuse(error, "%s", _("--by-location is for --view treemap"));
    if (kind == QUERN_PICTURE_CONTROL_FLOW && !self->function)
        return refuse(error, _("%s needs --%s %s"), "--view control-flow", "function", _("NAME"));
    if (typed->view && !quern_export_find_format(kind, self->output, &format, error))
        return FALSE;
    /* Folded stacks are for other programs, which want them as they are. */
    gboolean is_text = typed->view && format == QUERN_EXPORT_FOLDED;
    picture->tree.folding = is_text && !typed->fold ? QUERN_FOLD_NEVER : folding;
    return TRUE;
}

static gboolean read_values(const QuernCommand *command, const Arguments *typed, QuernOptions *self,
                            GError **error)
{
    static const char *const formats[] = {"text", "json", "csv", "markdown", "junit", NULL};
    static const char *const function_sorts[] = {"self", "inclusive", "calls", "name", NULL};
    static const char *const profile_sorts[] = {"time", "total", "name", NULL};
    static const char *const groups[] = {"none",  "object", "file", "class",
                                         "cycle", "source", NULL};
    const char *const *sorts =
        command->operands == QUERN_OPERANDS_FOLDER ? profile_sorts : function_sorts;
    guint format = QUERN_FORMAT_TEXT;
    guint sort = 0;
    guint group = 0;
    guint limit = command->default_limit;
    if (!choose("format", typed->format, formats, &format, error) ||
        !choose("sort", typed->sort, sorts, &sort, error) ||
        !choose("group", typed->group, groups, &group, error) ||
        !read_count("limit", typed->limit, &limit, error) ||
        !read_share("fail-above", typed->fail_above, &self->growth_limit, error) ||
        !quern_record_check_options(&self->record, error))
        return FALSE;
    gboolean checks = command->operands == QUERN_OPERANDS_BENCHMARKS;
    if (format == QUERN_FORMAT_MARKDOWN && !checks &&
        command->operands != QUERN_OPERANDS_TWO_PROFILES)
        return refuse(error, "%s", _("--format markdown is for diff and check"));
    if (format == (checks ? QUERN_FORMAT_CSV : QUERN_FORMAT_JUNIT))
        return refuse(error, _("%s takes no --format %s"), command->name, formats[format]);
    if (checks && self->choices.events && self->choices.events[0])
        return refuse(error, "%s", _("check takes its events from the budget, not from --event"));
    self->has_growth_limit = typed->fail_above != NULL;
    self->format = format;
    self->sort = sorts[sort];
    self->grouping = g_str_equal(groups[group], "source") ? QUERN_GROUP_FILE
                                                          : quern_grouping_from_name(groups[group]);
    if (g_str_equal(groups[group], "file") && !quern_options_prune(self))
        self->grouping = QUERN_GROUP_RECORDED_FILE;
    self->limit = limit == 0 ? G_MAXUINT : limit;
    if (typed->filter)
        self->filter = quern_name_matcher_new(typed->filter, typed->regex, error);
    return !typed->filter || self->filter;
}

static const QuernCommand *find_command(const QuernCommand *commands, const char *name)
{
    const QuernCommand *command = commands;
    while (command->name && g_strcmp0(command->name, name) != 0)
        command++;
    return command->name ? command : NULL;
}

/* Without a command, top runs, or diff if there is a baseline. */
static const QuernCommand *take_command(const QuernCommand *commands, GStrv words,
                                        QuernOptions *self)
{
    const QuernCommand *command = find_command(commands, words ? words[0] : NULL);
    /* A file of this name opened before there was such a command. */
    if (words && command &&
        ((command->operands == QUERN_OPERANDS_FOLDER && !words[1]) ||
         (command->operands == QUERN_OPERANDS_BENCHMARKS && !self->budget)) &&
        g_file_test(words[0], G_FILE_TEST_EXISTS))
        command = NULL;
    self->profiles = words ? g_strdupv(words + (command != NULL)) : g_new0(char *, 1);
    if (!command)
        return find_command(commands, self->choices.baseline ? "diff" : "top");
    if (command->operands == QUERN_OPERANDS_TWO_PROFILES && !self->choices.baseline &&
        g_strv_length(self->profiles) == 2) {
        self->choices.baseline = g_strdupv((char *[]){self->profiles[0], NULL});
        quern_locations_tidy(self->choices.baseline);
        g_strfreev(self->profiles);
        self->profiles = g_strdupv(words + 2);
    }
    return command;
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

const QuernCommand *quern_options_parse(QuernOptions *self, const QuernCommand *commands,
                                        char **argv, QuernExit *status)
{
    g_auto(Arguments) typed = {0};
    g_autoptr(GError) error = NULL;
    g_autofree GOptionEntry *entries = list_entries(&typed, self);
    self->picture = quern_picture_query_make(QUERN_PICTURE_FLAME);
    if (read_arguments(commands, entries, self, argv, &error)) {
        if (typed.version) {
            quern_print("quern-cli %s\n", QUERN_VERSION);
            return NULL;
        }
        const QuernCommand *command = take_command(commands, typed.words, self);
        self->shows_code = strstr(command->takes, " asm ") != NULL;
        self->function =
            self->functions ? self->functions[g_strv_length(self->functions) - 1] : NULL;
        self->may_browse = typed.words &&
                           (command->operands == QUERN_OPERANDS_PROGRAM ||
                            g_strv_length(typed.words) == g_strv_length(self->profiles)) &&
                           !typed.format && !typed.sort && !typed.limit && !typed.filter &&
                           !typed.group && !typed.fail_above && !self->function;
        if (check_command(typed.words, self, &error) && check_fit(command, entries, self, &error) &&
            check_export(command, entries, &typed, self, &error) &&
            read_values(command, &typed, self, &error) &&
            read_listing_values(&typed, &self->listing, &error) &&
            read_picture_values(&typed, self, &error))
            return command;
    }
    quern_complain("%s", error->message);
    quern_print_note("%s\n", _("See “quern-cli --help”."));
    *status = QUERN_EXIT_USAGE;
    return NULL;
}
