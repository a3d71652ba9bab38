/* How the parser warns and fails. */
#include "import/callgrind/quern-parser-private.h"

#include "import/callgrind/quern-foreign.h"
#include "import/callgrind/quern-scan.h"

enum {
    MAX_QUOTE = 48,
    MAX_STRAY_LINES = 200,
};

void quern_parser_warn(Parser *self, Problem problem, guint64 line, const char *format, ...)
{
    if (self->warnings[problem] != QUERN_NONE) {
        g_array_index(self->builder->warnings, QuernWarning, self->warnings[problem]).count++;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    self->warnings[problem] = quern_builder_warn(self->builder, self->header.file, line, message);
}

const char *quern_parser_fail(Parser *self, QuernLoadError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    quern_load_error_set(&self->error, code, self->header.file, self->line, cause);
    return NULL;
}

const char *quern_parser_fail_foreign(Parser *self, const char *cause)
{
    const char *kind = quern_foreign_describe(self->head->str, self->head->len);
    if (!kind && cause)
        return quern_parser_fail(self, QUERN_LOAD_ERROR_NOT_A_PROFILE, "%s", cause);
    quern_load_error_set(&self->error, QUERN_LOAD_ERROR_NOT_A_PROFILE, self->header.file,
                         kind ? 0 : self->first_stray_line,
                         kind ? kind
                              : _("this is not a callgrind profile, having no “events:” line, nor "
                                  "any other that Quern knows"));
    return NULL;
}

const char *quern_parser_skip_line(Parser *self, Problem problem, const char *line,
                                   const char *cause)
{
    const char *end = quern_find_line_end(line);
    /* Until `events:` comes this may be any file, which must leave no trace. */
    if (self->header.width == 0) {
        if (self->n_stray_lines++ == 0)
            self->first_stray_line = self->line;
        return self->n_stray_lines > MAX_STRAY_LINES ? quern_parser_fail_foreign(self, NULL) : end;
    }
    gsize length = (gsize)(quern_trim_end(line, end) - line);
    quern_parser_warn(self, problem, self->line, "%s: “%.*s%s”", cause, (int)MIN(length, MAX_QUOTE),
                      line, length > MAX_QUOTE ? "…" : "");
    return end;
}

const char *quern_parser_skip_unknown_line(Parser *self, const char *line)
{
    return quern_parser_skip_line(self, PROBLEM_BAD_LINE, line,
                                  _("left out a line that is not of the callgrind format"));
}

const char *quern_parser_fail_overflow(Parser *self)
{
    return quern_parser_fail(
        self, QUERN_LOAD_ERROR_LIMIT, "%s",
        _("overflow: a cost or count, or the sum up to here, is too large for 64 bits"));
}

void quern_parser_fail_too_many_events(Parser *self)
{
    quern_parser_fail(self, QUERN_LOAD_ERROR_LIMIT, _("there are more events than the limit of %d"),
                      QUERN_MAX_EVENTS);
}
