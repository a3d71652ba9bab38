#include "session/quern-prune-actions.h"

#include "present/quern-prune-words.h"
#include "present/quern-sample-words.h"
#include "settings/quern-choices.h"
#include "settings/quern-settings.h"

const char *quern_session_add_prune(QuernSession *self, QuernPruneKind kind, const char *pattern)
{
    const GArray *old = quern_session_get_prunes(self);
    const QuernPrune *last = old->len > 0 ? &g_array_index(old, QuernPrune, old->len - 1) : NULL;
    if (last && last->kind == kind && g_str_equal(last->pattern, pattern))
        return NULL;
    if (old->len == QUERN_MAX_PRUNES)
        return _("No more can be added. Remove some, or use a pattern such as “log_*”.");
    g_autoptr(GArray) prunes = quern_prunes_copy(old, QUERN_NONE);
    quern_prunes_add(prunes, kind, pattern);
    quern_session_set_prunes(self, prunes);
    return NULL;
}

const char *quern_session_prune_function(QuernSession *self, QuernPruneKind kind,
                                         const QuernCosts *costs, guint32 function)
{
    g_autoptr(GArray) targets =
        function == QUERN_NONE ? NULL : quern_prune_targets_list(costs, function);
    return targets && targets->len > 0
               ? quern_session_add_prune(self, kind,
                                         g_array_index(targets, QuernPruneTarget, 0).pattern)
               : _("Select a function first.");
}

const char *quern_session_correct_own_code(QuernSession *self, const char *pattern, gboolean is_own)
{
    const QuernViewContext *context = quern_session_get_context(self);
    GSettings *settings = quern_session_ensure_settings(self);
    g_autofree char *project = context ? g_strdup(context->costs->names->project) : NULL;
    return project && settings &&
                   quern_settings_correct_own_code(settings, project, pattern, is_own)
               ? NULL
               : _("The correction could not be saved.");
}

GStrv quern_session_dup_chips(QuernSession *self)
{
    const QuernViewContext *context = quern_session_get_context(self);
    const GArray *prunes = quern_session_get_prunes(self);
    GStrv labels = g_new0(char *, prunes->len + 2);
    for (guint i = 0; i < prunes->len; i++)
        labels[i] = quern_prune_dup_label(&g_array_index(prunes, QuernPrune, i),
                                          context ? context->costs : NULL, i);
    if (context && !quern_span_is_whole(quern_session_get_span(self)))
        labels[prunes->len] = quern_describe_span(
            quern_session_get_span(self), quern_profile_get_duration(context->costs->profile));
    return labels;
}

void quern_session_remove_chip(QuernSession *self, guint index)
{
    if (index == quern_session_get_prunes(self)->len)
        quern_session_set_span(self, QUERN_WHOLE_SPAN);
    if (index >= quern_session_get_prunes(self)->len)
        return;
    g_autoptr(GArray) prunes = quern_prunes_copy(quern_session_get_prunes(self), index);
    quern_session_set_prunes(self, prunes);
}

char *quern_session_dup_flags(QuernSession *self)
{
    gboolean is_mine;
    g_object_get(self, "mine", &is_mine, NULL);
    const QuernViewContext *context = quern_session_get_context(self);
    g_autofree char *flags = quern_choices_format_prunes(quern_session_get_prunes(self), is_mine,
                                                         quern_session_get_span(self));
    return g_strconcat(context && context->costs->profile->inlining ? "--inline " : "", flags,
                       NULL);
}

static void clear_target(gpointer target)
{
    g_free(((QuernPruneTarget *)target)->pattern);
    g_free(((QuernPruneTarget *)target)->label);
}

GArray *quern_prune_targets_list(const QuernCosts *costs, guint32 function)
{
    static const char *const formats[QUERN_N_EXTENTS] = {
        N_("Function %s"), N_("All of %s"), N_("File %s"), N_("Folder %s"), N_("Object %s")};
    g_return_val_if_fail(function < costs->n_functions, NULL);
    const QuernFunction *names = quern_costs_get_merged(costs, function);
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(QuernPruneTarget));
    g_array_set_clear_func(targets, clear_target);
    for (QuernExtent extent = 0; extent < QUERN_N_EXTENTS; extent++) {
        char *pattern =
            quern_costs_is_outside(costs, function) ? NULL : quern_pattern_new(names, extent);
        g_autofree char *words = pattern ? quern_pattern_shorten(pattern) : NULL;
        if (pattern)
            g_array_append_vals(
                targets,
                &(QuernPruneTarget){extent, pattern, g_strdup_printf(_(formats[extent]), words)},
                1);
    }
    return targets;
}
