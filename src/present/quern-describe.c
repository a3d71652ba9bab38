#include "present/quern-describe.h"

#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-change-words.h"
#include "present/quern-format.h"
#include "profile/quern-demangle.h"
#include "profile/quern-suffix.h"

static char *describe_callers(const char *context)
{
    g_autoptr(GString) chain = g_string_new(NULL);
    while (*context) {
        gsize length = quern_suffix_measure_name(context);
        g_autofree char *caller = g_strndup(context, length);
        g_autofree char *demangled = quern_demangle(caller);
        g_autofree char *label = quern_name_shorten(demangled ? demangled : caller);
        g_string_append_printf(chain, chain->len > 0 ? " ← %s" : "%s", label);
        context += length + (context[length] != '\0');
    }
    return g_strdup_printf(_("from %s"), chain->str);
}

char *quern_describe_variant(const QuernCosts *costs, const QuernVariant *variant)
{
    g_autofree char *callers = variant->context ? describe_callers(variant->context) : NULL;
    if (variant->level == 1)
        return callers ? g_steal_pointer(&callers) : g_strdup(_("outermost calls (depth 1)"));
    g_autofree char *depth = g_strdup_printf(
        variant->level >= costs->deepest_level ? _("depth %u and deeper") : _("depth %u"),
        variant->level);
    return g_strjoin(", ", depth, callers, NULL);
}

char *quern_describe_location(const QuernFunction *function, gboolean in_full)
{
    const char *paths[] = {function->file, function->object};
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++)
        if (paths[i])
            g_string_append_printf(text, text->len > 0 ? " · %s" : "%s",
                                   in_full ? paths[i] : quern_path_get_name(paths[i]));
    return quern_text_printable(text->str);
}

const char *quern_describe_approximation(const QuernCosts *costs, guint32 row)
{
    if (costs->cycle_of_row[row] != QUERN_NONE)
        return _(
            "Approximate: this function is in a cycle of functions that call each other, and the "
            "profile does not say how they share the cost. Calls inside the cycle are left out.");
    if (quern_costs_share_recursion(costs, row, row) && !costs->incomplete)
        return _("Approximate: this function calls itself through others, and the profile does not "
                 "say how much of the memory kept is then counted twice.");
    if (costs->profile->partial)
        return _("Approximate: not all of this function’s calls have been read yet.");
    if (costs->incomplete)
        return _("Approximate: the profile is cut, and some of this function’s costs or calls are "
                 "missing.");
    return _("Approximate: the calls into this function, its own costs and the total do not agree "
             "in the profile. The larger figure is shown, up to the total.");
}

gboolean quern_profile_counts_calls(const QuernProfile *profile)
{
    return profile->has_call_counts;
}

gboolean quern_profile_has_line_costs(const QuernProfile *profile)
{
    return !(quern_profile_get_quirks(profile) & QUERN_QUIRK_NO_LINE_COSTS);
}

const char *quern_describe_lack_of_calls(const QuernProfile *profile)
{
    if (quern_profile_get_quirks(profile) & QUERN_QUIRK_NAME_IS_FUNCTION)
        return _(
            "Cachegrind records no calls. To see them, profile with valgrind --tool=callgrind.");
    return profile->partial ? _("No call has been read yet.") : _("This profile records no calls.");
}

char *quern_describe_percent(const QuernViewContext *context, QuernFigure figure)
{
    double share;
    if (!quern_view_context_get_share(context, context->shown[0], figure, &share))
        return quern_measure_format_short(context->shown[0], figure);
    g_autofree char *percent = quern_format_percent(share);
    return g_strconcat(figure.approximate ? "≈" : "", percent, NULL);
}

char *quern_describe_share(const QuernViewContext *context, const char *format, QuernFigure figure)
{
    g_autofree char *value = quern_measure_format_long(context->shown[0], figure);
    double share;
    if (!quern_view_context_get_share(context, context->shown[0], figure, &share))
        return g_strdup_printf(format, value);
    g_autofree char *percent = quern_describe_percent(context, figure);
    g_autofree char *words = g_strdup_printf(format, percent);
    return g_strdup_printf("%s (%s)", words, value);
}

static QuernFigure get_inclusive(const QuernViewContext *context, guint32 row)
{
    return quern_measure_apply(context->shown[0], quern_costs_get_inclusive(context->costs, row),
                               context->costs->approximate[row]);
}

char *quern_describe_costs(const QuernViewContext *context, guint32 row)
{
    if (context->comparison)
        return quern_describe_cost_changes(context, row);
    g_autofree char *inclusive =
        quern_describe_share(context, _("%s inclusive"), get_inclusive(context, row));
    g_autofree char *self = quern_describe_share(
        context, _("%s in itself"),
        quern_measure_apply(context->shown[0], quern_costs_get_self(context->costs, row), 0));
    return g_strjoin(" · ", inclusive, self, NULL);
}

char *quern_describe_calls(const QuernViewContext *context, guint32 row)
{
    const QuernCosts *costs = context->costs;
    if (!quern_profile_counts_calls(costs->profile))
        return g_strdup(_("This profile does not count calls"));
    if (context->comparison)
        return quern_describe_change(context, row, QUERN_QUANTITY_CALLS);
    g_autofree char *calls = quern_format_calls(costs->calls[row]);
    GString *text = g_string_new(calls);
    if (!context->shown[0]->is_ratio && costs->calls[row] > 1) {
        QuernFigure figure = get_inclusive(context, row);
        g_autofree char *average = quern_format_short(
            (double)figure.value / (double)costs->calls[row], context->shown[0]->unit);
        g_string_append(text, figure.approximate ? " · ≈" : " · ");
        g_string_append_printf(text, _("%s per call"), average);
    }
    g_autofree char *memory = quern_describe_memory(context, row);
    if (memory)
        g_string_append_printf(text, " · %s", memory);
    if (costs->flags[row] & QUERN_ROW_RECURSES)
        g_string_append_printf(text, " · %s", _("recursive"));
    return g_string_free(text, FALSE);
}

char *quern_describe_function(const QuernViewContext *context, guint32 row)
{
    const QuernCosts *costs = context->costs;
    g_autofree char *name = quern_text_for_tooltip(quern_costs_get_name(costs, row));
    g_autofree char *location =
        quern_describe_location(quern_costs_get_function(costs, row), FALSE);
    g_autofree char *title = g_strjoin("\n", name, *location ? location : NULL, NULL);
    g_autofree char *vector = quern_describe_costs(context, row);
    g_autofree char *calls = quern_describe_calls(context, row);
    return g_strjoin(
        "\n", title, vector, calls,
        get_inclusive(context, row).approximate ? quern_describe_approximation(costs, row) : NULL,
        NULL);
}

char *quern_describe_cycle(const QuernViewContext *context, guint32 row)
{
    const QuernCosts *costs = context->costs;
    guint32 cycle = costs->cycle_of_row[row];
    if (cycle == QUERN_NONE)
        return NULL;
    g_autofree char *name = quern_costs_dup_cycle_name(costs, cycle);
    g_autofree char *share = quern_describe_share(
        context, "%s",
        quern_measure_apply(context->shown[0], costs->cycle_costs + (gsize)cycle * costs->n_events,
                            0));
    return g_strdup_printf(_("In the cycle %s, which as a whole costs %s"), name, share);
}

char *quern_describe_base(const QuernViewContext *context)
{
    if (context->comparison)
        return g_strdup(_("a percentage with a sign is of the old figure"));
    const QuernCosts *costs = context->costs;
    const QuernMeasure *measure = context->shown[0];
    QuernFigure base = quern_view_context_get_base(context, measure);
    g_autofree char *amount = quern_measure_format_amount(measure, base);
    if (measure->is_ratio)
        return g_strdup_printf(_("%s is %s overall"), measure->title, amount);
    if (context->relative_to != QUERN_NONE) {
        g_autofree char *name =
            quern_name_shorten(quern_costs_get_name(costs, context->relative_to));
        return g_strdup_printf(_("percentages are of %s, %s"), name, amount);
    }
    if (base.value != quern_measure_apply(measure, costs->totals, 0).value)
        return g_strdup_printf(_("percentages are of the total that the file’s header states, %s"),
                               amount);
    if (costs->n_parts < costs->profile->n_parts)
        return g_strdup_printf(_("percentages are of %u of the %u parts, %s"), costs->n_parts,
                               costs->profile->n_parts, amount);
    return g_strdup_printf(costs->profile->partial || costs->profile->interruption
                               ? _("percentages are of what has been read, %s")
                               : _("percentages are of the total, %s"),
                           amount);
}

char *quern_describe_peak(const QuernCosts *costs)
{
    g_autofree char *size =
        quern_format_short((double)costs->peak_memory, (QuernUnit){QUERN_UNIT_BYTES, 1});
    return costs->peak_memory > 0 ? g_strdup_printf(_("peak memory %s"), size) : NULL;
}

char *quern_describe_memory(const QuernViewContext *context, guint32 row)
{
    const QuernCosts *costs = context->costs;
    const QuernPartHeader *header = &costs->parts[0].part->header;
    if (header->kept_event == QUERN_NONE || context->shown[0]->unit.kind != QUERN_UNIT_BYTES)
        return NULL;
    g_autoptr(GStrvBuilder) pieces = g_strv_builder_new();
    for (guint column = QUERN_GROWTH_COLUMN; column <= QUERN_KEPT_COLUMN; column++) {
        const QuernMeasure *measure = quern_measures_get(context->measures, header->events[column]);
        g_autofree char *amount = quern_measure_format_amount(
            measure, row == QUERN_NONE
                         ? quern_measure_apply(measure, costs->totals, 0)
                         : quern_measure_apply(measure, quern_costs_get_inclusive(costs, row),
                                               costs->approximate[row]));
        g_strv_builder_add(pieces, amount);
    }
    g_autofree char *peak = row == QUERN_NONE ? quern_describe_peak(costs) : NULL;
    if (peak)
        g_strv_builder_add(pieces, peak);
    g_auto(GStrv) all = g_strv_builder_end(pieces);
    return g_strjoinv(" · ", all);
}

char *quern_describe_count(const QuernCosts *costs, guint32 n_rows)
{
    g_autofree char *count = quern_format_integer(n_rows);
    return g_strdup_printf(costs->split ? ngettext("%s row", "%s rows", n_rows)
                                        : ngettext("%s function", "%s functions", n_rows),
                           count);
}

char *quern_describe_part_choice(const QuernCosts *costs)
{
    guint n_parts = costs->profile->n_parts;
    return costs->n_parts == n_parts
               ? g_strdup_printf(ngettext("%u Part", "%u Parts", n_parts), n_parts)
               : g_strdup_printf(ngettext("%u of %u Part", "%u of %u Parts", n_parts),
                                 costs->n_parts, n_parts);
}

char *quern_describe_producers(const QuernProfile *profile)
{
    enum {
        MAX_NAMES = 8
    };
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; i < profile->n_parts && names->len < MAX_NAMES; i++) {
        const QuernPartHeader *header = &profile->parts[i]->header;
        g_autofree char *name = header->creator ? quern_text_printable(header->creator)
                                : header->producer->name
                                    ? g_strdup_printf(_("probably %s"), header->producer->name)
                                    : g_strdup(_("not stated"));
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return g_strjoinv(", ", (char **)names->pdata);
}

const char *quern_profile_get_command(const QuernProfile *profile)
{
    for (guint i = 0; i < profile->n_parts; i++)
        if (profile->parts[i]->header.command)
            return profile->parts[i]->header.command;
    return NULL;
}

char *quern_describe_added_dumps(const QuernProfile *profile)
{
    if (profile->n_run_sources == 0)
        return NULL;
    return g_strdup_printf(ngettext("Also opened %u other file of this run",
                                    "Also opened %u other files of this run",
                                    profile->n_run_sources),
                           profile->n_run_sources);
}

char *quern_describe_interruption(const QuernProfile *profile)
{
    g_autofree char *cause =
        profile->interruption ? quern_text_printable(profile->interruption) : NULL;
    return cause ? g_strdup_printf(_("This profile is partial: %s."), cause) : NULL;
}

char *quern_describe_warning(const QuernWarning *warning)
{
    g_autoptr(GString) text = g_string_new(warning->source);
    if (warning->line > 0)
        g_string_append_printf(text, ":%" G_GUINT64_FORMAT, warning->line);
    g_string_append_printf(text, ": %s", warning->message);
    if (warning->count > 1) {
        g_autofree char *more = quern_format_integer((gint64)warning->count - 1);
        g_string_append_c(text, ' ');
        g_string_append_printf(text,
                               ngettext("(and %s more like it)", "(and %s more like it)",
                                        quern_plural((gint64)warning->count - 1)),
                               more);
    }
    return quern_text_printable(text->str);
}
