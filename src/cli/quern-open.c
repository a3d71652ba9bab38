/* From the options to the figures that a command shows. */
#include "base/quern-text.h"
#include "cli/quern-cli.h"
#include "cli/quern-output.h"
#include "present/quern-describe.h"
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
    g_autofree char *loss = quern_describe_interruption(profile);
    if (loss)
        quern_complain("%s", loss);
    for (guint i = 0; i < profile->n_warnings; i++) {
        g_autofree char *warning = quern_describe_warning(&profile->warnings[i]);
        quern_complain(_("warning: %s"), warning);
    }
}

static void complain_of_event(QuernMeasures *measures, const char *name)
{
    g_autofree char *names = quern_measures_list_names(measures);
    quern_complain(_("there is no event “%s”; this profile has %s"), name, names);
}

QuernExit quern_cli_open(QuernReading *reading, const QuernOptions *options,
                         QuernViewContext *context)
{
    QuernProfile *profile = quern_reading_finish(reading);
    if (!profile)
        return QUERN_EXIT_BAD_INPUT;
    report_findings(profile);
    g_autoptr(GError) error = NULL;
    g_autofree gboolean *chosen = quern_part_choice_apply(&options->choices.parts, profile, &error);
    if (!chosen) {
        quern_complain(_("%s; “quern-cli info” lists the parts"), error->message);
        return QUERN_EXIT_USAGE;
    }

    g_autoptr(GSettings) settings = quern_settings_new_if_stored();
    g_autoptr(GVariant) formulas = quern_settings_dup_formulas(settings);
    g_autoptr(QuernMeasures) measures = quern_measures_new(profile, formulas);
    g_autoptr(QuernCosts) costs = quern_costs_new(profile, chosen, options->choices.split);
    quern_view_context_init(context, costs, measures);
    const char *unknown =
        options->choices.events
            ? quern_view_context_show(context, (const char *const *)options->choices.events)
            : NULL;
    if (unknown)
        complain_of_event(measures, unknown);
    return unknown ? QUERN_EXIT_USAGE : QUERN_EXIT_DONE;
}

QuernExit quern_cli_find_function(const QuernCosts *costs, const char *name, guint32 *row)
{
    g_autoptr(GArray) rows = quern_lookup_name(costs, name);
    if (rows->len == 1) {
        *row = g_array_index(rows, guint32, 0);
        return QUERN_EXIT_DONE;
    }
    if (rows->len == 0)
        quern_complain(_("no function has “%s” in its name"), name);
    else
        quern_complain(
            ngettext("“%s” fits %u function; give a whole name, or FILE:NAME:",
                     "“%s” fits %u functions; give a whole name, or FILE:NAME:", rows->len),
            name, rows->len);
    for (guint i = 0; i < MIN(rows->len, MAX_LISTED_MATCHES); i++) {
        guint32 match = g_array_index(rows, guint32, i);
        g_autofree char *label = quern_text_printable(quern_costs_get_name(costs, match));
        g_autofree char *location =
            quern_describe_location(quern_costs_get_function(costs, match), TRUE);
        quern_print_note(*location ? "  %s  (%s)\n" : "  %s%s\n", label, location);
    }
    if (rows->len > MAX_LISTED_MATCHES)
        quern_print_note("  …\n");
    return QUERN_EXIT_USAGE;
}

QuernExit quern_cli_find_subject(const QuernOptions *options, QuernViewContext *context,
                                 guint32 *row)
{
    *row = QUERN_NONE;
    if (options->functions && options->functions[1])
        quern_complain(_("warning: %s"), _("only the last --function counts here"));
    QuernExit status = options->function
                           ? quern_cli_find_function(context->costs, options->function, row)
                           : QUERN_EXIT_DONE;
    context->relative_to = options->relative ? *row : QUERN_NONE;
    return status;
}
