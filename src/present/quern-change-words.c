#include "present/quern-change-words.h"

#include "present/quern-cell.h"
#include "present/quern-format.h"

char *quern_change_describe(const QuernChange *self, const QuernMeasure *measure, gboolean in_full)
{
    QuernCell cell;
    quern_cell_set_change(&cell, measure, self);
    return quern_cell_describe_change(&cell, in_full);
}

char *quern_change_dup_growth(const QuernChange *self)
{
    if (self->difference.value == 0)
        return g_strdup("±0");
    if (!self->has_share)
        return g_strdup(C_("function", "new"));
    g_autofree char *growth = quern_format_growth(self->share);
    return g_strconcat(self->difference.approximate ? "≈" : "", growth, NULL);
}

char *quern_describe_change(const QuernViewContext *context, guint32 row, QuernQuantity quantity)
{
    /* Translators: %s is a change, such as "1,000 → 1,120 (+120 · +12.0%)" */
    static const char *const formats[] = {N_("Self: %s"), N_("Inclusive: %s"), N_("Calls: %s")};
    QuernChange change = quern_view_context_get_change(context, row, quantity);
    g_autofree char *words = quern_change_describe(
        &change,
        quantity == QUERN_QUANTITY_CALLS ? NULL : quern_view_context_get_event(context, 0)->common,
        FALSE);
    return g_strdup_printf(_(formats[quantity]), words);
}

char *quern_describe_cost_changes(const QuernViewContext *context, guint32 row)
{
    g_autofree char *inclusive = quern_describe_change(context, row, QUERN_QUANTITY_INCLUSIVE);
    g_autofree char *self = quern_describe_change(context, row, QUERN_QUANTITY_SELF);
    return g_strjoin("\n", inclusive, self, NULL);
}

char *quern_describe_verdict(const QuernViewContext *context)
{
    const QuernCommonEvent *event = quern_view_context_get_event(context, 0);
    QuernChange total = quern_comparison_get_total(context->comparison, event);
    if (total.difference.value == 0)
        return g_strdup_printf(total.difference.approximate ? _("%s: no change in what was read")
                                                            : _("%s: no change in total"),
                               event->common->title);
    g_autofree char *amount =
        total.has_share ? quern_format_percent(ABS(total.share))
                        : quern_measure_format_short(
                              event->common, (QuernFigure){.value = ABS(total.difference.value)});
    g_autofree char *size =
        g_strconcat(total.difference.approximate && *amount != '<' ? "≈" : "", amount, NULL);
    /* Translators: an event such as "Instructions", then a percentage */
    return g_strdup_printf(total.difference.value > 0 ? _("%s: %s more") : _("%s: %s less"),
                           event->common->title, size);
}

const char *quern_describe_cut_sides(const gboolean is_cut[QUERN_N_SIDES])
{
    if (is_cut[QUERN_OLD] && is_cut[QUERN_NEW])
        return _("Both profiles are cut, so all figures are approximate (≈).");
    if (is_cut[QUERN_OLD])
        return _("The old profile is cut, so its figures and all changes are approximate (≈).");
    return is_cut[QUERN_NEW]
               ? _("The new profile is cut, so its figures and all changes are approximate (≈).")
               : NULL;
}

static const char *name_cut_sides(const QuernComparison *comparison)
{
    const gboolean *is_cut = comparison->is_cut;
    if (comparison->sides[QUERN_NEW].costs->profile->partial)
        return NULL;
    if (is_cut[QUERN_OLD])
        return is_cut[QUERN_NEW] ? _("Both profiles are cut") : _("The old profile is cut");
    return is_cut[QUERN_NEW] ? _("The new profile is cut") : NULL;
}

char *quern_describe_total_change(const QuernComparison *comparison,
                                  const QuernViewContext *context)
{
    const QuernCommonEvent *event = quern_comparison_get_event(comparison, context->shown[0]);
    if (!event)
        return g_strdup_printf(context->shown[0]->is_ratio
                                   ? _("%s is a ratio, so it is not compared")
                                   : _("The old profile lacks %s, so it is not compared"),
                               context->shown[0]->title);
    QuernChange total = quern_comparison_get_total(comparison, event);
    g_autofree char *words = quern_change_describe(&total, event->common, FALSE);
    g_autofree char *line = g_strdup_printf(_("Total: %s"), words);
    const char *cut = name_cut_sides(comparison);
    return cut ? g_strjoin(" · ", cut, line, NULL) : g_steal_pointer(&line);
}

const char *quern_describe_one_sidedness(const QuernViewContext *context, guint32 row)
{
    if (!context->comparison)
        return NULL;
    QuernRowPair pair = quern_view_context_get_pair(context, row);
    if (pair.rows[QUERN_NEW] == QUERN_NONE)
        return _(
            "Only the old profile has this function. Swap the sides to see its code and paths.");
    return pair.rows[QUERN_OLD] == QUERN_NONE ? _("Only the new profile has this function.") : NULL;
}
