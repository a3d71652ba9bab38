#include "profile/quern-span.h"

#include <math.h>

#define MAX_SECONDS 1e12

static gboolean read_seconds(const char *text, gint64 *time)
{
    char *end;
    double seconds = g_ascii_strtod(text, &end);
    gboolean is_time = *end == '\0' && seconds >= 0 && seconds < MAX_SECONDS;
    *time = is_time ? llround(seconds * G_USEC_PER_SEC) : 0;
    return is_time;
}

gboolean quern_span_parse(QuernSpan *self, const char *text, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    if (g_strv_length(ends) == 2 && read_seconds(g_strstrip(ends[0]), &self->from) &&
        read_seconds(g_strstrip(ends[1]), &self->to) && (!*ends[1] || self->from < self->to))
        return TRUE;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                _("a span of time is FROM..TO in seconds, such as 0.5..2 or 3.., not “%s”"), text);
    return FALSE;
}

static void append_seconds(GString *text, gint64 time)
{
    g_string_append_printf(text, "%" G_GINT64_FORMAT ".%06d", time / G_USEC_PER_SEC,
                           (int)(time % G_USEC_PER_SEC));
    while (text->str[text->len - 1] == '0')
        g_string_truncate(text, text->len - 1);
    g_string_truncate(text, text->len - (text->str[text->len - 1] == '.'));
}

char *quern_span_format(QuernSpan self)
{
    GString *text = g_string_new(NULL);
    append_seconds(text, self.from);
    g_string_append(text, "..");
    if (self.to > 0)
        append_seconds(text, self.to);
    return g_string_free(text, FALSE);
}

char *quern_span_explain_misfit(QuernSpan self, gint64 duration)
{
    if (quern_span_is_whole(self))
        return NULL;
    if (duration == 0)
        return g_strdup(_("this profile has no times; those of perf and Node do"));
    return self.from > duration ? g_strdup_printf(_("the last sample is at %.3f s"),
                                                  (double)duration / G_USEC_PER_SEC)
                                : NULL;
}
