#include "present/quern-describe.h"

#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-cell.h"
#include "present/quern-format.h"
#include "present/quern-prune-words.h"
#include "present/quern-sample-words.h"
#include "profile/quern-demangle.h"
#include "profile/quern-suffix.h"

static char *describe_callers(const char *callers)
{
    g_autoptr(GString) chain = g_string_new(NULL);
    while (*callers) {
        gsize length = quern_suffix_measure_name(callers);
        g_autofree char *caller = g_strndup(callers, length);
        g_autofree char *demangled = quern_demangle(caller);
        g_autofree char *label = quern_name_shorten(demangled ? demangled : caller);
        g_string_append_printf(chain, chain->len > 0 ? " ← %s" : "%s", label);
        callers += length + (callers[length] != '\0');
    }
    return g_strdup_printf(_("from %s"), chain->str);
}

char *quern_describe_variant(const QuernCosts *costs, guint32 function)
{
    g_return_val_if_fail(costs->origins, NULL);
    const QuernOrigin *origin = &costs->origins[function];
    g_autofree char *callers = origin->callers ? describe_callers(origin->callers) : NULL;
    if (origin->level == 1)
        return callers ? g_steal_pointer(&callers) : g_strdup(_("outermost calls (depth 1)"));
    g_autofree char *depth = g_strdup_printf(
        origin->level >= costs->deepest_level ? _("depth %u and deeper") : _("depth %u"),
        origin->level);
    return g_strjoin(", ", depth, callers, NULL);
}

char *quern_describe_origin(const QuernCosts *costs, guint32 function)
{
    const QuernFunction *merged = quern_costs_get_merged(costs, function);
    if (merged->name == quern_costs_get_spelling(costs, function))
        return NULL;
    g_autofree char *name = quern_name_shorten(merged->label);
    g_autofree char *words = costs->is_sampled ? g_strdup(_("one of its spellings in the file"))
                                               : quern_describe_variant(costs, function);
    /* Translators: a function, then words such as "depth 2 and deeper" */
    return g_strdup_printf(_("This is %s: %s"), name, words);
}

char *quern_describe_location(const QuernFunction *names, gboolean in_full)
{
    return quern_format_location(quern_function_get_source(names), names->object, in_full);
}

const char *quern_describe_approximation(const QuernCosts *costs, guint32 function)
{
    if (quern_costs_is_comparison(costs)) {
        QuernSide side =
            costs->flags[function] & QUERN_FUNCTION_HAS_VANISHED ? QUERN_OLD : QUERN_NEW;
        function = quern_costs_find_on_side(costs, side, function);
        costs = costs->sides[side];
    }
    if (costs->unpruned &&
        (quern_costs_is_outside(costs, function) ||
         quern_costs_get_inclusive(costs->unpruned, function)[QUERN_SLOT_MARKS] == 0))
        return quern_explain_pruned_estimate();
    costs = costs->unpruned ? costs->unpruned : costs;
    if (costs->flags[function] & QUERN_FUNCTION_MAY_BE_NESTED)
        return _("Approximate: this function was inlined in several places, and the profile does "
                 "not say how often one of them ran inside another.");
    if (costs->cycle_of_function[function] != QUERN_NONE)
        return _(
            "Approximate: this function is in a cycle of functions that call each other, and the "
            "profile does not say how they share the cost. Calls inside the cycle are left out.");
    if (quern_costs_share_recursion(costs, function, function) && !costs->incomplete)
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

char *quern_describe_briefly(const QuernViewContext *context, QuernFigure figure)
{
    double share;
    if (!figure.is_compared)
        return quern_describe_percent(context, figure);
    if (figure.is_noise)
        return g_strdup(C_("change", "noise"));
    if (quern_figure_get_change(figure).value == 0)
        return g_strdup("±0");
    if (!quern_figure_get_growth(figure, &share))
        return g_strdup(C_("function", "new"));
    g_autofree char *growth = quern_format_growth(share);
    return g_strconcat(quern_figure_get_change(figure).approximate ? "≈" : "", growth, NULL);
}

char *quern_describe_change(const QuernMeasure *measure, QuernFigure figure, gboolean in_full)
{
    g_return_val_if_fail(figure.is_compared, NULL);
    QuernCell cell;
    if (measure)
        quern_cell_set_figure(&cell, NULL, measure, figure);
    else
        quern_cell_set_calls(&cell, figure);
    return quern_cell_describe_change(&cell, in_full);
}

char *quern_describe_share(const QuernViewContext *context, const char *format, QuernFigure figure)
{
    g_autofree char *value = figure.is_compared
                                 ? quern_describe_change(context->shown[0], figure, TRUE)
                                 : quern_measure_format_long(context->shown[0], figure);
    double share;
    if (figure.is_compared ||
        !quern_view_context_get_share(context, context->shown[0], figure, &share))
        return g_strdup_printf(format, value);
    g_autofree char *percent = quern_describe_percent(context, figure);
    g_autofree char *words = g_strdup_printf(format, percent);
    return g_strdup_printf("%s (%s)", words, value);
}

static char *describe_quantity(const QuernViewContext *context, guint32 function,
                               QuernQuantity quantity)
{
    /* Translators: %s is a change, such as "1,000 → 1,120 (+120 · +12.0%)" */
    static const char *const formats[] = {N_("Self: %s"), N_("Inclusive: %s"), N_("Calls: %s")};
    QuernFigure figure = quern_view_context_get_figure(context, function, quantity);
    if (!figure.is_compared)
        return quern_describe_share(
            context, quantity == QUERN_QUANTITY_SELF ? _("%s in itself") : _("%s inclusive"),
            figure);
    g_autofree char *words = quern_describe_change(
        quantity == QUERN_QUANTITY_CALLS ? NULL : context->shown[0], figure, FALSE);
    return g_strdup_printf(_(formats[quantity]), words);
}

char *quern_describe_costs(const QuernViewContext *context, guint32 function)
{
    g_return_val_if_fail(function < context->costs->n_functions, NULL);
    g_autofree char *inclusive = describe_quantity(context, function, QUERN_QUANTITY_INCLUSIVE);
    g_autofree char *self = describe_quantity(context, function, QUERN_QUANTITY_SELF);
    return g_strjoin(context->shown[0]->old ? "\n" : " · ", inclusive, self, NULL);
}

char *quern_describe_call_count(QuernFigure count)
{
    g_autofree char *new = quern_format_calls(count.value);
    g_autofree char *old = quern_format_integer(count.old_value);
    if (!count.is_compared || count.value == count.old_value)
        return g_strconcat(count.approximate ? "≈" : "", new, NULL);
    return g_strconcat(count.is_old_approximate ? "≈" : "", old, " → ",
                       count.approximate ? "≈" : "", new, NULL);
}

char *quern_describe_calls(const QuernViewContext *context, guint32 function)
{
    g_return_val_if_fail(function < context->costs->n_functions, NULL);
    QuernFigure count = quern_view_context_get_figure(context, function, QUERN_QUANTITY_CALLS);
    if (context->costs->is_sampled)
        return quern_describe_samples(context, function);
    if (!context->costs->profile->has_call_counts)
        return g_strdup(_("This profile does not count calls"));
    if (quern_costs_has_uncounted_calls(context->costs, function))
        return g_strdup(_("Inlined, so its calls have no count"));
    if (count.is_compared)
        return describe_quantity(context, function, QUERN_QUANTITY_CALLS);
    g_autofree char *calls = quern_format_calls(count.value);
    GString *text = g_string_append(g_string_new(count.approximate ? "≈" : ""), calls);
    if (context->costs->flags[function] & QUERN_FUNCTION_IS_INLINED) {
        g_string_append_printf(text, " · %s", _("also inlined, with no count"));
    } else if (!context->shown[0]->is_ratio && count.value > 1) {
        QuernFigure figure =
            quern_view_context_get_figure(context, function, QUERN_QUANTITY_INCLUSIVE);
        g_autofree char *average =
            quern_format_short((double)figure.value / (double)count.value, context->shown[0]->unit);
        g_string_append(text, figure.approximate || count.approximate ? " · ≈" : " · ");
        g_string_append_printf(text, _("%s per call"), average);
    }
    g_autofree char *memory = quern_describe_memory(context, function);
    if (memory)
        g_string_append_printf(text, " · %s", memory);
    if (context->costs->flags[function] & QUERN_FUNCTION_RECURSES)
        g_string_append_printf(text, " · %s", _("recursive"));
    return g_string_free(text, FALSE);
}

/* Of a function that both sides have: NULL unless it is inlined on one of them alone. */
static const char *describe_change_of_inlining(const QuernCosts *costs, guint32 function)
{
    guint32 old = quern_costs_is_comparison(costs) ? costs->old_functions[function] : QUERN_NONE;
    if (old == QUERN_NONE || function >= costs->sides[QUERN_NEW]->n_functions)
        return NULL;
    gboolean was_inlined = quern_costs_is_only_inlined(costs->sides[QUERN_OLD], old);
    if (was_inlined == quern_costs_is_only_inlined(costs, function))
        return NULL;
    return was_inlined ? C_("function", "was inlined") : C_("function", "now inlined");
}

const char *quern_describe_status(const QuernCosts *costs, guint32 function)
{
    const char *inlining = describe_change_of_inlining(costs, function);
    return costs->flags[function] & QUERN_FUNCTION_IS_NEW         ? C_("function", "new")
           : costs->flags[function] & QUERN_FUNCTION_HAS_VANISHED ? C_("function", "vanished")
           : inlining                                             ? inlining
           : quern_costs_is_only_inlined(costs, function)         ? C_("function", "inlined")
           : costs->flags[function] & QUERN_FUNCTION_IS_INLINED   ? C_("function", "partly inlined")
                                                                  : NULL;
}

const char *quern_name_status(const QuernCosts *costs, guint32 function)
{
    return costs->flags[function] & QUERN_FUNCTION_IS_NEW         ? "new"
           : costs->flags[function] & QUERN_FUNCTION_HAS_VANISHED ? "vanished"
                                                                  : "matched";
}

const char *quern_describe_one_sidedness(const QuernViewContext *context, guint32 function)
{
    g_return_val_if_fail(function < context->costs->n_functions, NULL);
    if (context->costs->flags[function] & QUERN_FUNCTION_HAS_VANISHED)
        return _("Only the old profile has this function.");
    return context->costs->flags[function] & QUERN_FUNCTION_IS_NEW
               ? _("Only the new profile has this function.")
               : NULL;
}

const char *quern_describe_cut_sides(const QuernCosts *costs)
{
    if (!quern_costs_is_comparison(costs))
        return NULL;
    const gboolean is_cut[] = {quern_costs_is_cut(costs->sides[QUERN_OLD]),
                               quern_costs_is_cut(costs)};
    if (is_cut[QUERN_OLD] && is_cut[QUERN_NEW])
        return _("Both profiles are cut, so all figures are approximate (≈).");
    if (is_cut[QUERN_OLD])
        return _("The old profile is cut, so its figures and all changes are approximate (≈).");
    return is_cut[QUERN_NEW]
               ? _("The new profile is cut, so its figures and all changes are approximate (≈).")
               : NULL;
}

static const char *name_cut_sides(const QuernCosts *costs)
{
    if (costs->profile->partial)
        return NULL;
    if (quern_costs_is_cut(costs->sides[QUERN_OLD]))
        return quern_costs_is_cut(costs) ? _("Both profiles are cut") : _("The old profile is cut");
    return quern_costs_is_cut(costs) ? _("The new profile is cut") : NULL;
}

char *quern_describe_total_change(const QuernViewContext *context)
{
    const QuernMeasure *measure = context->shown[0];
    if (!measure->old)
        return g_strdup_printf(_("The old profile lacks %s, so it is not compared"),
                               measure->title);
    g_autofree char *words =
        quern_describe_change(measure, quern_measure_apply(measure, context->costs->totals), FALSE);
    g_autofree char *line = g_strdup_printf(_("Total: %s"), words);
    const char *cut = name_cut_sides(context->costs);
    return cut ? g_strjoin(" · ", cut, line, NULL) : g_steal_pointer(&line);
}

char *quern_describe_verdict(const QuernViewContext *context)
{
    const QuernMeasure *measure = context->shown[0];
    g_return_val_if_fail(measure->old, NULL);
    QuernFigure total = quern_measure_apply(measure, context->costs->totals);
    QuernFigure change = quern_figure_get_change(total);
    if (change.value == 0)
        return g_strdup_printf(change.approximate ? _("%s: no change in what was read")
                                                  : _("%s: no change in total"),
                               measure->title);
    if (total.is_noise)
        return g_strdup_printf(_("%s: the change is within the noise"), measure->title);
    double share;
    g_autofree char *size =
        quern_figure_get_growth(total, &share)
            ? quern_format_percent(ABS(share))
            : quern_measure_format_short(
                  measure, (QuernFigure){(gint64)MIN(quern_magnitude(change.value), G_MAXINT64),
                                         .divisor = change.divisor});
    g_autofree char *marked = g_strconcat(change.approximate ? "≈" : "", size, NULL);
    /* Translators: an event such as "Instructions", then a percentage */
    return g_strdup_printf(change.value > 0 ? _("%s: %s more") : _("%s: %s less"), measure->title,
                           marked);
}

char *quern_groups_dup_label(const QuernGroups *self, guint32 group)
{
    static const char *const nameless[QUERN_N_GROUPINGS] = {
        [QUERN_GROUP_OBJECT] = N_("(unknown object)"),
        [QUERN_GROUP_FILE] = N_("(unknown file)"),
        [QUERN_GROUP_CLASS] = N_("(no class or namespace)"),
        [QUERN_GROUP_CYCLE] = N_("(in no cycle)"),
    };
    const char *name = self->groups[group].name;
    if (!name)
        return g_strdup(_(nameless[self->grouping]));
    if (self->grouping == QUERN_GROUP_CLASS)
        return quern_name_shorten(name);
    return quern_text_printable(self->grouping == QUERN_GROUP_CYCLE ? name
                                                                    : quern_path_get_name(name));
}

const char *quern_tree_explain_absence(const QuernViewContext *context, QuernFlowKind kind)
{
    if (kind != QUERN_FLOW_GROUPS && !context->costs->has_calls)
        return quern_describe_lack_of_calls(context->costs->profile);
    if (kind != QUERN_FLOW_GROUPS &&
        quern_costs_get_side(context->costs, QUERN_NEW)->n_present == 0)
        return _("No function is left to show.");
    if (context->shown[0]->is_ratio)
        return _("A ratio cannot be shared out among functions. Choose an event that adds up.");
    return NULL;
}

char *quern_describe_function(const QuernViewContext *context, guint32 function)
{
    g_return_val_if_fail(function < context->costs->n_functions, NULL);
    const QuernCosts *costs = context->costs;
    g_autofree char *name = quern_text_for_tooltip(quern_costs_get_name(costs, function));
    g_autofree char *location =
        quern_describe_location(quern_costs_get_function(costs, function), FALSE);
    g_autofree char *title = g_strjoin("\n", name, *location ? location : NULL, NULL);
    g_autofree char *shares = quern_describe_costs(context, function);
    g_autofree char *calls = quern_describe_calls(context, function);
    g_autofree char *hidden = quern_describe_hidden_calls(context, function);
    g_autofree char *figures = g_strjoin("\n", shares, calls, hidden, NULL);
    return g_strjoin("\n", title, figures, quern_describe_doubt(context, function), NULL);
}

const char *quern_describe_doubt(const QuernViewContext *context, guint32 function)
{
    if (quern_view_context_get_figure(context, function, QUERN_QUANTITY_INCLUSIVE).approximate)
        return quern_describe_approximation(context->costs, function);
    return quern_view_context_get_figure(context, function, QUERN_QUANTITY_SELF).approximate &&
                   quern_costs_get_pruning(context->costs)
               ? quern_explain_pruned_estimate()
               : NULL;
}

char *quern_describe_cycle(const QuernViewContext *context, guint32 function)
{
    const QuernCosts *costs = context->costs;
    guint32 cycle = costs->cycle_of_function[function];
    if (cycle == QUERN_NONE)
        return NULL;
    g_autofree char *name = quern_costs_dup_cycle_name(costs, cycle);
    g_autofree char *share = quern_describe_share(
        context, "%s",
        quern_figure_get_side(
            quern_measure_apply(context->shown[0],
                                costs->cycle_costs + (gsize)cycle * costs->n_slots),
            QUERN_NEW));
    return g_strdup_printf(_("In the cycle %s, which as a whole costs %s"), name, share);
}

static char *name_base(const QuernViewContext *context)
{
    if (context->shown[0]->old)
        return g_strdup(_("a percentage with a sign is of the old figure"));
    const QuernCosts *costs = context->costs;
    const QuernMeasure *measure = context->shown[0];
    QuernFigure base = quern_view_context_get_base(context, measure);
    g_autofree char *amount = quern_measure_format_amount(measure, base);
    if (measure->is_ratio)
        return g_strdup_printf(_("%s is %s overall"), measure->title, amount);
    if (context->relative_to != QUERN_NONE) {
        g_autofree char *name = quern_costs_dup_short_name(costs, context->relative_to);
        return g_strdup_printf(_("percentages are of %s, %s"), name, amount);
    }
    if (base.value != quern_measure_apply(measure, costs->totals).value)
        return g_strdup_printf(_("percentages are of the total that the file’s header states, %s"),
                               amount);
    if (base.value != quern_measure_apply(measure, costs->run_totals).value) {
        g_autofree char *share = quern_describe_share_of_run(context);
        /* Translators: such as "2,000 instructions", then "71% of the run" */
        return g_strdup_printf(_("percentages are of what is shown, %s (%s)"), amount, share);
    }
    if (costs->n_parts < costs->profile->n_parts)
        return g_strdup_printf(_("percentages are of %u of the %u parts, %s"), costs->n_parts,
                               costs->profile->n_parts, amount);
    return g_strdup_printf(costs->profile->partial || costs->profile->interruption
                               ? _("percentages are of what has been read, %s")
                               : _("percentages are of the total, %s"),
                           amount);
}

char *quern_describe_base(const QuernViewContext *context)
{
    g_autofree char *base = name_base(context);
    g_autofree char *lack = quern_describe_lack_of_samples(context);
    return g_strjoin(" · ", base, lack, NULL);
}

char *quern_describe_peak(const QuernCosts *costs)
{
    g_autofree char *size =
        quern_format_short((double)costs->peak_memory, (QuernUnit){QUERN_UNIT_BYTES, 1});
    return costs->peak_memory > 0 ? g_strdup_printf(_("peak memory %s"), size) : NULL;
}

char *quern_describe_memory(const QuernViewContext *context, guint32 function)
{
    const QuernCosts *costs = context->costs;
    const QuernPartHeader *header = &costs->profile->parts[0]->header;
    if (header->kept_event == QUERN_NONE || context->shown[0]->unit.kind != QUERN_UNIT_BYTES)
        return NULL;
    g_autoptr(GStrvBuilder) pieces = g_strv_builder_new();
    for (guint column = QUERN_GROWTH_COLUMN; column <= QUERN_KEPT_COLUMN; column++) {
        const QuernMeasure *measure = quern_measures_get(
            context->measures,
            column == QUERN_KEPT_COLUMN ? header->kept_event : header->events[column]);
        g_autofree char *amount = quern_measure_format_amount(
            measure,
            function == QUERN_NONE
                ? quern_measure_apply(measure, costs->totals)
                : quern_measure_apply(measure, quern_costs_get_inclusive(costs, function)));
        g_strv_builder_add(pieces, amount);
    }
    g_autofree char *peak = function == QUERN_NONE ? quern_describe_peak(costs) : NULL;
    if (peak)
        g_strv_builder_add(pieces, peak);
    g_auto(GStrv) all = g_strv_builder_end(pieces);
    return g_strjoinv(" · ", all);
}

char *quern_describe_count(const QuernCosts *costs, guint32 n_functions)
{
    g_autofree char *count = quern_format_integer(n_functions);
    return g_strdup_printf(costs->origins ? ngettext("%s row", "%s rows", n_functions)
                                          : ngettext("%s function", "%s functions", n_functions),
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

char *quern_describe_thread(const QuernCosts *costs, guint part)
{
    const QuernProfile *profile = costs->profile;
    const QuernPartHeader *header = &profile->parts[part]->header;
    const char *label = quern_names_get_thread_name(costs->names, part);
    gboolean has_processes = FALSE;
    for (guint i = 0; i < profile->n_parts && !has_processes; i++)
        has_processes = profile->parts[i]->header.pid != header->pid;
    g_autofree char *number =
        has_processes && !header->thread_name
            ? g_strdup_printf(_("process %llu, thread %llu"), (unsigned long long)header->pid,
                              (unsigned long long)header->thread)
            : g_strdup_printf(_("thread %llu"), (unsigned long long)header->thread);
    if (!label)
        return g_steal_pointer(&number);
    g_autofree char *name =
        header->thread_name ? quern_text_printable(label) : quern_name_shorten_bare(label);
    return g_strdup_printf("%s (%s)", name, number);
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
                                : header->producer->is_certain ? g_strdup(header->producer->name)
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
    if (profile->n_run_files == 0)
        return NULL;
    return g_strdup_printf(ngettext("Also opened %u other file of this run",
                                    "Also opened %u other files of this run", profile->n_run_files),
                           profile->n_run_files);
}

char *quern_describe_interruption(const QuernProfile *profile)
{
    g_autofree char *cause =
        profile->interruption ? quern_text_printable(profile->interruption) : NULL;
    return cause ? g_strdup_printf(_("This profile is partial: %s."), cause) : NULL;
}

const char *quern_explain_lost_details(const QuernCosts *costs)
{
    const QuernCosts *old = quern_costs_get_side(costs, QUERN_OLD);
    return quern_profile_has_lost_details(costs->profile) ||
                   (old && quern_profile_has_lost_details(old->profile))
               ? _("The lines and calls of this profile stayed on the other machine, and could not "
                   "be fetched. Load it again.")
               : NULL;
}

char *quern_describe_warning(const QuernWarning *warning)
{
    g_autoptr(GString) text = g_string_new(warning->file);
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
