#include "settings/quern-budget.h"

#include "io/quern-load-error.h"

#include <gio/gio.h>
#include <math.h>

enum {
    MAX_BYTES = 1024 * 1024
};

typedef struct {
    const char *path;
    guint line;
    GPtrArray *limits;
    GError **error;
} Reader;

G_GNUC_PRINTF(2, 3) static gboolean refuse(const Reader *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return quern_load_error_set(self->error, QUERN_LOAD_ERROR_INVALID, self->path, self->line,
                                cause);
}

static gboolean add_limit(const Reader *self, const char *name)
{
    for (guint i = 0; i < self->limits->len; i++)
        if (g_str_equal(((const QuernLimit *)self->limits->pdata[i])->name, name))
            return refuse(self, _("there is already a limit called “%s”"), name);
    g_ptr_array_add(self->limits, g_memdup2(&(QuernLimit){g_strdup(name), .line = self->line},
                                            sizeof(QuernLimit)));
    return TRUE;
}

static gboolean read_bound(const Reader *self, QuernLimit *limit, QuernLimitRule rule,
                           const char *value)
{
    const char *const examples[] = {"2500000", "2%", "10"};
    char *end;
    double bound = g_ascii_strtod(value, &end);
    gboolean is_percentage = rule != QUERN_LIMIT_CALLS && g_str_equal(end + strspn(end, " "), "%");
    if (end == value || (*end && !is_percentage) || !isfinite(bound) || bound < 0)
        return refuse(
            self,
            strchr(value, '#')
                ? _("%s takes a number such as %s, not “%s”; a comment needs a line of its own")
                : _("%s takes a number such as %s, not “%s”"),
            quern_limit_rule_names[rule], examples[rule], value);
    limit->is_max_rate |= rule == QUERN_LIMIT_MAX && is_percentage;
    limit->bounds[rule] = rule == QUERN_LIMIT_MAX && is_percentage ? bound / 100 : bound;
    return limit->has_rule[rule] = TRUE;
}

static gboolean set_text(const Reader *self, char **text, const char *key, const char *value)
{
    if (*text)
        return refuse(self, _("this limit already has %s"), key);
    *text = g_strdup(value);
    return *value || refuse(self, _("%s has no value"), key);
}

static gboolean set_key(const Reader *self, const char *key, const char *value)
{
    if (self->limits->len == 0)
        return refuse(self, "%s", _("a limit starts with its name, as in [parser stays lean]"));
    QuernLimit *limit = self->limits->pdata[self->limits->len - 1];
    if (g_str_equal(key, "profiles"))
        return set_text(self, &limit->profiles, key, value);
    if (g_str_equal(key, "function"))
        return set_text(self, &limit->function, key, value);
    if (g_str_equal(key, "event"))
        return set_text(self, &limit->event, key, value);
    for (QuernLimitRule rule = 0; rule < QUERN_N_LIMIT_RULES; rule++)
        if (g_str_equal(key, quern_limit_rule_names[rule]))
            return limit->has_rule[rule] ? refuse(self, _("this limit already has %s"), key)
                                         : read_bound(self, limit, rule, value);
    return refuse(self, _("“%s” is no key of a budget; those are %s"), key,
                  "profiles, function, event, max, max-growth, max-calls");
}

/* Line by line: GKeyFile names no line, and lets a repeated group or key replace a limit. Values
 * are taken as they stand, so that a PHP name keeps its backslashes. */
static gboolean read_line(const Reader *self, const char *line)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    gboolean is_group = *line == '[';
    g_autofree char *text = g_strconcat(is_group ? "" : "[limit]\n", line, NULL);
    if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, NULL))
        return refuse(self, "%s", _("this is neither [NAME], KEY=VALUE nor a comment"));
    g_autofree char *group = g_key_file_get_start_group(file);
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    g_autofree char *value = keys[0] ? g_key_file_get_value(file, group, keys[0], NULL) : NULL;
    return is_group ? add_limit(self, group) : !value || set_key(self, keys[0], value);
}

static gboolean check_limits(Reader *self)
{
    for (guint i = 0; i < self->limits->len; i++) {
        const QuernLimit *limit = self->limits->pdata[i];
        const gboolean *has_rule = limit->has_rule;
        self->line = limit->line;
        if (!has_rule[QUERN_LIMIT_MAX] && !has_rule[QUERN_LIMIT_GROWTH] &&
            !has_rule[QUERN_LIMIT_CALLS])
            return refuse(self, _("“%s” limits nothing: it needs max, max-growth or max-calls"),
                          limit->name);
        if (has_rule[QUERN_LIMIT_CALLS] && !limit->function)
            return refuse(self, _("“%s” has max-calls, which needs a function"), limit->name);
    }
    self->line = 0;
    return self->limits->len > 0 || refuse(self, "%s", _("there is no limit in this budget"));
}

static char *read_text(const Reader *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GFile) file = g_file_new_for_path(self->path);
    g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, &error);
    g_autofree char *text = g_malloc0(MAX_BYTES + 2);
    gsize length = 0;
    if (!stream || !g_input_stream_read_all(G_INPUT_STREAM(stream), text, MAX_BYTES + 1, &length,
                                            NULL, &error))
        refuse(self, "%s", error->message);
    else if (length > MAX_BYTES || strlen(text) < length)
        refuse(self, "%s", _("a budget is a text file of at most 1 MiB"));
    else
        return g_steal_pointer(&text);
    return NULL;
}

GPtrArray *quern_budget_read(const char *path, GError **error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    g_autoptr(GPtrArray) limits = quern_limits_new();
    Reader self = {path, 0, limits, error};
    g_autofree char *text = read_text(&self);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(
        text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0), "\n", -1);
    for (self.line = 1; lines[self.line - 1]; self.line++)
        if (!read_line(&self, g_strstrip(lines[self.line - 1])))
            return NULL;
    return check_limits(&self) ? g_steal_pointer(&limits) : NULL;
}
