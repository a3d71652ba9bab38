#include "profile/quern-part-choice.h"

#include <fnmatch.h>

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

static gboolean read_range(const char *item, Range *range)
{
    g_auto(GStrv) ends = g_strsplit(item, "-", 2);
    return ends[0] &&
           g_ascii_string_to_unsigned(ends[0], 10, 0, G_MAXUINT64, &range->first, NULL) &&
           g_ascii_string_to_unsigned(ends[1] ? ends[1] : ends[0], 10, range->first, G_MAXUINT64,
                                      &range->last, NULL);
}

gboolean quern_part_choice_parse(QuernPartChoice *self, char **parts, char **threads,
                                 char **processes, GError **error)
{
    g_return_val_if_fail(!self->parts && !self->threads && !self->processes, FALSE);
    *self = (QuernPartChoice){quern_split_lists(parts), quern_split_lists(threads),
                              quern_split_lists(processes)};
    for (char **item = self->parts; item && *item; item++) {
        if (!read_range(*item, &(Range){0})) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        _("--%s takes numbers and ranges such as 1,3-5, not “%s”"), "part", *item);
            return FALSE;
        }
    }
    return TRUE;
}

void quern_part_choice_clear(QuernPartChoice *self)
{
    g_clear_pointer(&self->parts, g_strfreev);
    g_clear_pointer(&self->threads, g_strfreev);
    g_clear_pointer(&self->processes, g_strfreev);
}

static gboolean is_hit(const char *item, guint64 number, const char *name)
{
    Range range;
    if (read_range(item, &range))
        return number >= range.first && number <= range.last;
    return name && (g_str_equal(item, name) || fnmatch(item, name, FNM_NOESCAPE) == 0);
}

static gboolean hits_part(const char *item, const QuernProfile *profile, guint part)
{
    return is_hit(item, quern_part_get_number(profile, part), NULL);
}

static gboolean hits_thread(const char *item, const QuernProfile *profile, guint part)
{
    return is_hit(item, quern_part_get_thread(profile, part),
                  profile->parts[part]->header.thread_name);
}

/* By its command line or its program. A file with no processes has only the names of threads. */
static gboolean hits_process(const char *item, const QuernProfile *profile, guint part)
{
    const QuernPartHeader *header = &profile->parts[part]->header;
    const char *command = header->command ? header->command : header->thread_name;
    g_autofree char *path = command ? g_strndup(command, strcspn(command, " ")) : NULL;
    g_autofree char *program = path ? g_path_get_basename(path) : NULL;
    return is_hit(item, header->pid, command) || is_hit(item, header->pid, program);
}

/* Unchooses the parts that none of @items hits. */
static gboolean narrow(const QuernProfile *profile, char **items,
                       gboolean (*hits)(const char *, const QuernProfile *, guint),
                       const char *complaint, gboolean *chosen, GError **error)
{
    g_autofree gboolean *hit = g_new0(gboolean, profile->n_parts);
    for (char **item = items; item && *item; item++) {
        gboolean found = FALSE;
        for (guint part = 0; part < profile->n_parts; part++)
            if (hits(*item, profile, part))
                found = hit[part] = TRUE;
        if (!found) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, complaint, *item);
            return FALSE;
        }
    }
    for (guint part = 0; items && part < profile->n_parts; part++)
        chosen[part] &= hit[part];
    return TRUE;
}

gboolean *quern_part_choice_apply(const QuernPartChoice *self, const QuernProfile *profile,
                                  GError **error)
{
    g_autofree gboolean *chosen = g_new(gboolean, profile->n_parts);
    for (guint part = 0; part < profile->n_parts; part++)
        chosen[part] = TRUE;
    if (!narrow(profile, self->parts, hits_part, _("there is no part %s"), chosen, error) ||
        !narrow(profile, self->threads, hits_thread, _("there is no thread %s"), chosen, error) ||
        !narrow(profile, self->processes, hits_process, _("there is no process %s"), chosen, error))
        return NULL;
    for (guint part = 0; part < profile->n_parts; part++)
        if (chosen[part])
            return g_steal_pointer(&chosen);
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        _("none of those parts is of those threads"));
    return NULL;
}
