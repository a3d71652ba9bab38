#include "present/quern-heading.h"

#include "base/quern-text.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-prune-words.h"
#include "present/quern-sample-words.h"

/* Its name, and with @with_folder the folder that holds it. A whole path may be private. */
static char *name_profile(const QuernProfile *profile, gboolean with_folder)
{
    const char *path = profile->files[0];
    const char *start = quern_path_get_name(path);
    if (with_folder && start > path)
        for (start--; start > path && start[-1] != '/';)
            start--;
    g_autofree char *name = quern_text_printable(start);
    guint n_others = g_strv_length(profile->files) - 1;
    return n_others == 0 ? g_steal_pointer(&name)
                         : g_strdup_printf(
                               ngettext("%s and %u other file", "%s and %u other files", n_others),
                               name, n_others);
}

static char *name_profiles(const QuernCosts *costs)
{
    if (!quern_costs_is_comparison(costs))
        return name_profile(costs->profile, FALSE);
    const QuernProfile *old = costs->sides[QUERN_OLD]->profile;
    gboolean are_namesakes = g_str_equal(quern_path_get_name(old->files[0]),
                                         quern_path_get_name(costs->profile->files[0]));
    g_autofree char *old_name = name_profile(old, are_namesakes);
    g_autofree char *new_name = name_profile(costs->profile, are_namesakes);
    return g_strjoin(" → ", old_name, new_name, NULL);
}

static char *describe_total(const QuernViewContext *context, const char *event)
{
    const QuernMeasure *measure = context->shown[0];
    QuernFigure total = quern_measure_apply(measure, context->costs->totals);
    g_autofree char *figure = measure->old ? quern_describe_change(measure, total, TRUE)
                                           : quern_measure_format_long(measure, total);
    return g_strdup_printf(_("%s in total: %s"), event, figure);
}

static void list_transforms(GPtrArray *labels, const QuernCosts *costs)
{
    const QuernPruning *pruning = quern_costs_get_pruning(costs);
    if (costs->n_parts < costs->profile->n_parts)
        g_ptr_array_add(labels, quern_describe_part_choice(costs));
    if (!quern_span_is_whole(costs->span))
        g_ptr_array_add(
            labels, quern_describe_span(costs->span, quern_profile_get_duration(costs->profile)));
    if (costs->profile->inlining && !costs->is_sampled)
        g_ptr_array_add(labels, g_strdup(_("Inlined functions")));
    for (guint i = 0; pruning && pruning->prunes && i < pruning->prunes->len; i++)
        g_ptr_array_add(labels, quern_prune_dup_label(
                                    &g_array_index(pruning->prunes, QuernPrune, i), costs, i));
    if (quern_costs_is_mine(costs))
        g_ptr_array_add(labels, g_strdup(_("My Code")));
}

void quern_heading_init(QuernHeading *self, const QuernViewContext *context)
{
    const QuernCosts *costs = context->costs;
    const char *command = quern_profile_get_command(costs->profile);
    *self = (QuernHeading){command && *command ? quern_text_for_tooltip(command)
                                               : name_profile(costs->profile, FALSE),
                           name_profiles(costs),
                           describe_total(context, context->shown[0]->title),
                           quern_describe_base(context),
                           g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func(g_free)};
    list_transforms(self->transforms, costs);
    const char *cut = quern_costs_is_comparison(costs) ? quern_describe_cut_sides(costs)
                      : quern_costs_is_cut(costs)
                          ? _("The profile is cut, so some of the run is missing.")
                          : NULL;
    if (cut)
        g_ptr_array_add(self->caveats, g_strdup(cut));
}

void quern_heading_clear(QuernHeading *self)
{
    g_free(self->title);
    g_free(self->profiles);
    g_free(self->total);
    g_free(self->base);
    g_ptr_array_unref(self->transforms);
    g_ptr_array_unref(self->caveats);
}

GStrv quern_heading_list_lines(const QuernViewContext *context, gboolean is_for_programs)
{
    g_auto(QuernHeading) heading;
    quern_heading_init(&heading, context);
    g_autoptr(GString) facts = g_string_new(heading.profiles);
    for (guint i = 0; i < heading.transforms->len; i++)
        g_string_append_printf(facts, " · %s", (const char *)heading.transforms->pdata[i]);
    g_autofree char *event = quern_text_printable(context->shown[0]->name);
    g_autofree char *figures = is_for_programs
                                   ? describe_total(context, event)
                                   : g_strjoin(" · ", heading.total, heading.base, NULL);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_strv_builder_add(lines, heading.title);
    if (!g_str_equal(facts->str, heading.title))
        g_strv_builder_add(lines, facts->str);
    g_strv_builder_add(lines, figures);
    for (guint i = 0; i < heading.caveats->len; i++)
        g_strv_builder_add(lines, heading.caveats->pdata[i]);
    return g_strv_builder_end(lines);
}
