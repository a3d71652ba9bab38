#include "cli/quern-check-report.h"

#include "base/quern-text.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"

static json_t *make_side(QuernFigure figure, QuernSide side, gboolean is_ratio)
{
    return side == QUERN_NEW || figure.is_compared
               ? quern_json_number(quern_figure_get_side(figure, side), is_ratio)
               : json_null();
}

static json_t *make_causes(const QuernVerdict *verdict)
{
    json_t *list = json_array();
    for (guint i = 0; verdict->causes && i < verdict->causes->len; i++) {
        const QuernCause *cause = &g_array_index(verdict->causes, QuernCause, i);
        json_array_append_new(
            list,
            json_pack("{ss ss? so ss? so so sb}", "function", cause->function, "file", cause->file,
                      "line", cause->file ? json_integer((json_int_t)cause->line) : json_null(),
                      "text", cause->code, "old",
                      make_side(cause->figure, QUERN_OLD, verdict->is_ratio), "new",
                      make_side(cause->figure, QUERN_NEW, verdict->is_ratio), "approximate",
                      cause->figure.approximate || cause->figure.is_old_approximate));
    }
    return list;
}

static json_t *make_check(guint index, gpointer verdicts)
{
    const QuernVerdict *verdict = ((const GPtrArray *)verdicts)->pdata[index];
    QuernFigure figure = verdict->figure;
    return json_pack(
        "{so so so so so so sb ss sf sb sb so}", "profile", quern_json_text(verdict->profile),
        "function", quern_json_text(verdict->function), "event", quern_json_text(verdict->event),
        "old", make_side(figure, QUERN_OLD, verdict->is_ratio), "new",
        make_side(figure, QUERN_NEW, verdict->is_ratio), "limit",
        quern_json_text(verdict->limit->name), "passed", verdict->has_passed, "rule",
        quern_limit_rule_names[verdict->rule], "bound", verdict->limit->bounds[verdict->rule],
        "approximate", figure.approximate || figure.is_old_approximate, "within_noise",
        figure.is_noise, "causes", make_causes(verdict));
}

static json_t *make_error(guint index, gpointer errors)
{
    return json_string(((const GPtrArray *)errors)->pdata[index]);
}

static void print_json(const QuernCheckReport *self)
{
    quern_json_begin_with(
        "passed",
        json_boolean(self->errors->len == 0 && quern_verdicts_count_failures(self->verdicts) == 0));
    quern_json_add_list("checks", self->verdicts->len, make_check, self->verdicts);
    quern_json_add_list("errors", self->errors->len, make_error, self->errors);
    quern_json_end();
}

static char *describe_outcome(const QuernCheckReport *self)
{
    guint n_checks = self->verdicts->len;
    guint n_failures = quern_verdicts_count_failures(self->verdicts);
    if (self->errors->len > 0)
        return g_strdup(_("Not passed: some of the budget could not be checked."));
    return n_failures > 0
               ? g_strdup_printf(ngettext("Over budget: %u of %u check failed.",
                                          "Over budget: %u of %u checks failed.", n_checks),
                                 n_failures, n_checks)
               : g_strdup_printf(ngettext("Within budget: %u check passed.",
                                          "Within budget: all %u checks passed.", n_checks),
                                 n_checks);
}

/* "logstat.cpp:61", or else the function. */
static char *name_cause(const QuernCause *cause)
{
    return cause->file ? g_strdup_printf("%s:%" G_GUINT64_FORMAT, quern_path_get_name(cause->file),
                                         cause->line)
                       : g_strdup(cause->function);
}

static char *list_causes(const QuernVerdict *verdict, gboolean is_markdown)
{
    char *(*quote)(const char *) = is_markdown ? quern_quote_markdown : quern_text_printable;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < verdict->causes->len; i++) {
        const QuernCause *cause = &g_array_index(verdict->causes, QuernCause, i);
        g_autofree char *name = name_cause(cause);
        g_autofree char *quoted = quote(name);
        g_autofree char *code = quote(cause->code ? cause->code : "");
        g_string_append_printf(text, "%s%s%s  %s%s%s\n", cause->file ? "  " : "",
                               is_markdown ? "- " : "  ", quoted, cause->words, *code ? "  " : "",
                               code);
    }
    return g_string_free(text, FALSE);
}

static char *name_check(const QuernVerdict *verdict, gboolean with_profile)
{
    g_autofree char *name =
        g_strjoin(" · ", verdict->limit->name, with_profile ? verdict->profile : NULL, NULL);
    return quern_text_printable(name);
}

static void print_failure(const QuernCheckReport *self, const QuernVerdict *verdict,
                          gboolean is_markdown)
{
    g_autofree char *name = name_check(verdict, self->has_several_profiles);
    g_autofree char *causes = list_causes(verdict, is_markdown);
    if (is_markdown) {
        g_autofree char *title = quern_quote_markdown(name);
        g_autofree char *sentence = quern_quote_markdown(verdict->sentence);
        quern_print("#### %s\n\n%s\n\n%s\n", title, sentence, causes);
    } else {
        quern_print("\n");
        quern_print_heading(name);
        quern_print("%s\n%s", verdict->sentence, causes);
    }
}

/* Text has its errors on standard error. Markdown is read without the log. */
static void print_for_readers(const QuernCheckReport *self, gboolean is_markdown)
{
    g_autofree char *outcome = describe_outcome(self);
    g_autoptr(QuernTable) table =
        quern_verdict_table_new(self->verdicts, self->has_several_profiles);
    quern_print(is_markdown ? "**%s**\n" : "%s\n", outcome);
    for (guint i = 0; is_markdown && i < self->errors->len; i++) {
        g_autofree char *error = quern_quote_markdown(self->errors->pdata[i]);
        quern_print("\n> %s\n", error);
    }
    if (self->verdicts->len == 0)
        return;
    quern_print("\n");
    (is_markdown ? quern_print_markdown : quern_print_table)(table, G_MAXUINT);
    for (guint i = 0; i < self->verdicts->len; i++)
        if (!((const QuernVerdict *)self->verdicts->pdata[i])->has_passed)
            print_failure(self, self->verdicts->pdata[i], is_markdown);
}

/* Always UTF-8, as it declares. */
G_GNUC_PRINTF(1, 2) static void print_xml(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    (void)fputs(text, stdout);
}

static void print_junit(const QuernCheckReport *self)
{
    print_xml("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
              "<testsuite name=\"quern\" tests=\"%u\" failures=\"%u\" errors=\"%u\">\n",
              self->verdicts->len + self->errors->len,
              quern_verdicts_count_failures(self->verdicts), self->errors->len);
    for (guint i = 0; i < self->verdicts->len; i++) {
        const QuernVerdict *verdict = self->verdicts->pdata[i];
        g_autofree char *profile = quern_text_printable(verdict->profile);
        g_autofree char *name = name_check(verdict, FALSE);
        g_autofree char *causes = verdict->has_passed ? NULL : list_causes(verdict, FALSE);
        print_xml("  <testcase classname=\"%s\" name=\"%s (%s)\">", profile, name,
                  quern_limit_rule_names[verdict->rule]);
        if (causes)
            print_xml("<failure message=\"%s\">%s\n%s</failure>", verdict->sentence,
                      verdict->sentence, causes);
        else
            print_xml("<system-out>%s</system-out>", verdict->sentence);
        print_xml("</testcase>\n");
    }
    for (guint i = 0; i < self->errors->len; i++)
        print_xml("  <testcase classname=\"budget\" name=\"error %u\"><error "
                  "message=\"%s\"/></testcase>\n",
                  i + 1, (const char *)self->errors->pdata[i]);
    print_xml("</testsuite>\n</testsuites>\n");
}

void quern_check_report_print(const QuernCheckReport *self, QuernFormat format)
{
    if (format == QUERN_FORMAT_JSON)
        print_json(self);
    else if (format == QUERN_FORMAT_JUNIT)
        print_junit(self);
    else
        print_for_readers(self, format == QUERN_FORMAT_MARKDOWN);
}
