/* From the options to the figures that a command shows. */
#include "base/quern-text.h"
#include "cli/quern-cli.h"
#include "cli/quern-inlining-step.h"
#include "cli/quern-output.h"
#include "cli/quern-reading.h"
#include "present/quern-describe.h"
#include "present/quern-events.h"
#include "settings/quern-settings.h"

enum {
    MAX_LISTED_MATCHES = 20
};

static void report_findings(const QuernProfile *profile)
{
    g_autofree char *added = quern_describe_added_dumps(profile);
    if (added)
        quern_complain(_("%s; --alone leaves them out"), added);
    if (profile->run_of_dump)
        quern_complain(_("this is one dump of a run; for all of the run, open %s"),
                       profile->run_of_dump);
    if (profile->advice)
        quern_complain("%s", profile->advice);
    g_autofree char *loss = quern_describe_interruption(profile);
    if (loss)
        quern_complain("%s", loss);
    for (guint i = 0; i < profile->n_warnings; i++) {
        g_autofree char *warning = quern_describe_warning(&profile->warnings[i]);
        quern_complain(_("warning: %s"), warning);
    }
}

static QuernExit read_side(QuernReading *reading, const QuernOptions *options,
                           QuernProfile **profile, GArray *steps)
{
    g_set_object(profile, quern_reading_finish(reading));
    if (!*profile)
        return QUERN_EXIT_BAD_INPUT;
    report_findings(*profile);
    g_autoptr(GError) error = NULL;
    g_autofree gboolean *chosen =
        quern_part_choice_apply(&options->choices.parts, *profile, &error);
    if (!chosen) {
        quern_complain(_("%s; “quern-cli info” lists the parts"), error->message);
        return QUERN_EXIT_USAGE;
    }
    g_autofree char *misfit =
        quern_span_explain_misfit(options->choices.span, quern_profile_get_duration(*profile));
    if (misfit) {
        quern_complain("--time: %s", misfit);
        return QUERN_EXIT_USAGE;
    }
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(gboolean));
    quern_transforms_add(
        steps, (QuernTransform){QUERN_TRANSFORM_PARTS,
                                .parts = g_array_append_vals(parts, chosen, (*profile)->n_parts)});
    if (options->choices.split)
        quern_transforms_add(steps, (QuernTransform){.kind = QUERN_TRANSFORM_SPLIT});
    quern_transforms_add(
        steps, (QuernTransform){QUERN_TRANSFORM_PRUNE, .span = options->choices.span,
                                .prunes = options->choices.prunes,
                                .mine = options->choices.mine == QUERN_MINE_ON ? QUERN_MINE_ON
                                                                               : QUERN_MINE_OFF});
    return QUERN_EXIT_DONE;
}

/* @leading_steps are NULL, or those of the new side that @profile is the old one for. */
static void add_names(const QuernOptions *options, QuernProfile *profile, GArray *steps,
                      const GArray *leading_steps)
{
    const QuernTransform *leader = quern_transforms_find(leading_steps, QUERN_TRANSFORM_NAME);
    g_autoptr(GSettings) settings = quern_settings_new_if_stored();
    g_autoptr(QuernFinder) finder =
        quern_settings_make_finder(settings, &options->choices.search_paths, profile);
    g_autoptr(QuernNames) names =
        quern_settings_make_names(settings, finder, leader ? leader->names : NULL);
    quern_transforms_add(steps, (QuernTransform){QUERN_TRANSFORM_NAME, .names = names});
}

QuernExit quern_cli_read(const QuernOptions *options, QuernOmissions omissions,
                         QuernProfile **profile, GArray *steps)
{
    const QuernChoices *choices = &options->choices;
    if (quern_options_prune(options) || choices->inlines)
        omissions = QUERN_OMIT_NOTHING;
    g_autoptr(QuernReading) of_new =
        quern_reading_new(options->profiles, choices->alone, omissions);
    g_autoptr(GArray) old_steps = quern_transforms_new();
    g_autoptr(QuernProfile) old = NULL;
    QuernExit status = QUERN_EXIT_DONE;
    if (choices->baseline) {
        g_autoptr(QuernReading) of_old =
            quern_reading_new(choices->baseline, choices->alone, omissions);
        quern_reading_start_ahead(of_new);
        status = read_side(of_old, options, &old, old_steps);
    }
    if (status == QUERN_EXIT_DONE)
        status = read_side(of_new, options, profile, steps);
    if (status != QUERN_EXIT_DONE)
        return status;
    quern_cli_inline(choices, options->shows_code, profile, old ? &old : NULL);
    add_names(options, *profile, steps, NULL);
    if (old) {
        add_names(options, old, old_steps, steps);
        quern_transforms_add(steps, (QuernTransform){QUERN_TRANSFORM_COMPARE, .baseline = old,
                                                     .baseline_steps = old_steps});
    }
    return QUERN_EXIT_DONE;
}

static void report_mismatch(const QuernPrune *prune, const QuernCosts *costs)
{
    g_auto(GStrv) near =
        quern_pattern_suggest(prune->pattern, costs->names->functions, costs->profile->n_functions);
    quern_complain(*near ? _("--%s “%s” matches nothing; did you mean one of these?")
                         : _("--%s “%s” matches nothing"),
                   quern_prune_names[prune->kind], prune->pattern);
    for (char **pattern = near; *pattern; pattern++) {
        g_autofree char *text = quern_text_for_tooltip(*pattern);
        quern_print_note("  %s\n", text);
    }
}

QuernExit quern_cli_measure(QuernProfile *profile, const GArray *steps, QuernMeasures **measures)
{
    g_autoptr(GSettings) settings = quern_settings_new_if_stored();
    g_autoptr(GVariant) formulas = quern_settings_dup_formulas(settings);
    g_autoptr(QuernCosts) costs = quern_transforms_apply(steps, profile);
    const GArray *prunes = quern_transforms_find(steps, QUERN_TRANSFORM_PRUNE)->prunes;
    for (guint i = 0; i < prunes->len; i++) {
        if (!quern_costs_has_match(costs, i)) {
            report_mismatch(&g_array_index(prunes, QuernPrune, i), costs);
            return QUERN_EXIT_USAGE;
        }
    }
    if (quern_cli_vouch(costs, QUERN_EXIT_DONE) != QUERN_EXIT_DONE)
        return QUERN_EXIT_BAD_INPUT;
    *measures = quern_measures_new(costs, formulas);
    g_autofree char *refusal = quern_measures_explain_refusal(*measures);
    if (refusal)
        quern_complain("%s", refusal);
    return refusal ? QUERN_EXIT_BAD_INPUT : QUERN_EXIT_DONE;
}

QuernExit quern_cli_open(const QuernOptions *options, QuernOmissions omissions,
                         QuernMeasures **measures)
{
    g_autoptr(QuernProfile) profile = NULL;
    g_autoptr(GArray) steps = quern_transforms_new();
    QuernExit status = quern_cli_read(options, omissions, &profile, steps);
    return status == QUERN_EXIT_DONE ? quern_cli_measure(profile, steps, measures) : status;
}

QuernExit quern_cli_choose_events(const QuernOptions *options, QuernMeasures *measures,
                                  QuernViewContext *context)
{
    gboolean compares = quern_costs_is_comparison(measures->costs);
    quern_view_context_init(context, measures, (const char *const *)options->choices.events);
    for (GStrv name = options->choices.events; name && *name; name++) {
        guint index = quern_measures_find(measures, *name);
        if (index != QUERN_NONE && (!compares || quern_measures_get(measures, index)->old))
            continue;
        g_autofree char *names = quern_measures_list_names(measures, compares);
        quern_complain(compares ? _("“%s” cannot be compared; these can: %s")
                                : _("there is no event “%s”; this profile has %s"),
                       *name, names);
        return QUERN_EXIT_USAGE;
    }
    return QUERN_EXIT_DONE;
}

QuernExit quern_cli_vouch(const QuernCosts *costs, QuernExit status)
{
    if (!quern_explain_lost_details(costs))
        return status;
    quern_complain("%s", quern_explain_lost_details(costs));
    return QUERN_EXIT_BAD_INPUT;
}

char *quern_cli_describe_cut(const QuernCosts *side)
{
    if (side->profile->interruption)
        return g_strdup(side->profile->interruption);
    if (side->profile->missing_file)
        return g_strdup_printf(_("%s is empty or cannot be read"), side->profile->missing_file);
    guint i = 0;
    while (!side->strands[i].part->incomplete)
        i++;
    return g_strdup_printf(_("%s is cut or damaged, as the warning above says"),
                           side->strands[i].part->header.file);
}

QuernExit quern_cli_find_function(const QuernCosts *costs, const char *name, guint32 *function)
{
    g_autoptr(GArray) functions = quern_lookup_name(costs, name);
    if (functions->len == 1) {
        *function = g_array_index(functions, guint32, 0);
        return QUERN_EXIT_DONE;
    }
    const QuernCosts *unpruned = quern_costs_get_unpruned(costs);
    g_autoptr(GArray) pruned = unpruned ? quern_lookup_name(unpruned, name) : NULL;
    if (functions->len == 0 && pruned && pruned->len > 0)
        quern_complain(_("“%s” is not in the code that is shown"), name);
    else if (functions->len == 0)
        quern_complain(_("no function has “%s” in its name"), name);
    else
        quern_complain(
            ngettext("“%s” fits %u function; give a whole name, or FILE:NAME:",
                     "“%s” fits %u functions; give a whole name, or FILE:NAME:", functions->len),
            name, functions->len);
    for (guint i = 0; i < MIN(functions->len, MAX_LISTED_MATCHES); i++) {
        guint32 match = g_array_index(functions, guint32, i);
        g_autofree char *label = quern_text_printable(quern_costs_get_name(costs, match));
        g_autofree char *location =
            quern_describe_location(quern_costs_get_function(costs, match), TRUE);
        quern_print_note(*location ? "  %s  (%s)\n" : "  %s%s\n", label, location);
    }
    if (functions->len > MAX_LISTED_MATCHES)
        quern_print_note("  …\n");
    return QUERN_EXIT_USAGE;
}

QuernExit quern_cli_find_subject(const QuernOptions *options, QuernViewContext *context,
                                 guint32 *function)
{
    *function = QUERN_NONE;
    if (options->functions && options->functions[1])
        quern_complain(_("warning: %s"), _("only the last --function counts here"));
    QuernExit status = options->function
                           ? quern_cli_find_function(context->costs, options->function, function)
                           : QUERN_EXIT_DONE;
    context->relative_to = options->relative ? *function : QUERN_NONE;
    return status;
}
