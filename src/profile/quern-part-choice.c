#include "profile/quern-part-choice.h"

typedef struct {
    guint64 first;
    guint64 last;
} Range;

/* Separate runs all say "part: 1", which would leave no way to pick one of them. */
static gboolean has_own_numbers(const QuernProfile *profile)
{
    const QuernPartHeader *first = &profile->parts[0]->header;
    const QuernPartHeader *last = &profile->parts[profile->n_parts - 1]->header;
    return first->number > 0 && last->number > 0 && first->pid == last->pid &&
           (first == last || first->number != last->number || first->thread != last->thread);
}

guint64 quern_part_get_number(const QuernProfile *profile, guint part)
{
    g_return_val_if_fail(part < profile->n_parts, 0);
    guint64 number = profile->parts[part]->header.number;
    return number > 0 && has_own_numbers(profile) ? number : part + 1;
}

guint64 quern_part_get_thread(const QuernProfile *profile, guint part)
{
    g_return_val_if_fail(part < profile->n_parts, 0);
    return MAX(profile->parts[part]->header.thread, 1);
}

GStrv quern_split_lists(char **lists)
{
    g_autofree char *all = lists ? g_strjoinv(",", lists) : NULL;
    GStrv items = all ? g_strsplit(all, ",", -1) : NULL;
    for (guint i = 0; items && items[i]; i++)
        g_strstrip(items[i]);
    return items;
}

static gboolean parse_ranges(const char *option, char **lists, GArray **ranges, GError **error)
{
    g_auto(GStrv) items = quern_split_lists(lists);
    if (items)
        *ranges = g_array_new(FALSE, FALSE, sizeof(Range));
    for (guint i = 0; items && items[i]; i++) {
        g_auto(GStrv) ends = g_strsplit(items[i], "-", 2);
        Range range;
        if (!ends[0] ||
            !g_ascii_string_to_unsigned(ends[0], 10, 0, G_MAXUINT64, &range.first, NULL) ||
            !g_ascii_string_to_unsigned(ends[1] ? ends[1] : ends[0], 10, range.first, G_MAXUINT64,
                                        &range.last, NULL)) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        _("--%s takes numbers and ranges such as 1,3-5, not “%s”"), option,
                        items[i]);
            return FALSE;
        }
        g_array_append_val(*ranges, range);
    }
    return TRUE;
}

gboolean quern_part_choice_parse(QuernPartChoice *self, char **parts, char **threads,
                                 GError **error)
{
    g_return_val_if_fail(!self->parts && !self->threads, FALSE);
    return parse_ranges("part", parts, &self->parts, error) &&
           parse_ranges("thread", threads, &self->threads, error);
}

void quern_part_choice_clear(QuernPartChoice *self)
{
    g_clear_pointer(&self->parts, g_array_unref);
    g_clear_pointer(&self->threads, g_array_unref);
}

/* Unchooses the parts whose number is in none of @ranges. */
static gboolean narrow(const QuernProfile *profile, const GArray *ranges,
                       guint64 (*get_number)(const QuernProfile *, guint), const char *complaint,
                       gboolean *chosen, GError **error)
{
    g_autofree gboolean *hit = g_new0(gboolean, profile->n_parts);
    for (guint i = 0; ranges && i < ranges->len; i++) {
        Range range = g_array_index(ranges, Range, i);
        gboolean found = FALSE;
        for (guint part = 0; part < profile->n_parts; part++)
            if (get_number(profile, part) >= range.first && get_number(profile, part) <= range.last)
                found = hit[part] = TRUE;
        if (!found) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, complaint,
                        (unsigned long long)range.first);
            return FALSE;
        }
    }
    for (guint part = 0; ranges && part < profile->n_parts; part++)
        chosen[part] &= hit[part];
    return TRUE;
}

gboolean *quern_part_choice_apply(const QuernPartChoice *self, const QuernProfile *profile,
                                  GError **error)
{
    g_autofree gboolean *chosen = g_new(gboolean, profile->n_parts);
    for (guint part = 0; part < profile->n_parts; part++)
        chosen[part] = TRUE;
    if (!narrow(profile, self->parts, quern_part_get_number, _("there is no part %llu"), chosen,
                error) ||
        !narrow(profile, self->threads, quern_part_get_thread, _("there is no thread %llu"), chosen,
                error))
        return NULL;
    for (guint part = 0; part < profile->n_parts; part++)
        if (chosen[part])
            return g_steal_pointer(&chosen);
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        _("none of those parts is of those threads"));
    return NULL;
}
