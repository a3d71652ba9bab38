#include "cli/quern-cli.h"
#include "cli/quern-listing-output.h"
#include "cli/quern-output.h"
#include "present/quern-describe.h"
#include "present/quern-function-table.h"
#include "present/quern-lister.h"
#include "settings/quern-settings.h"

/* The named function, or else the costliest that have cost of their own. */
static QuernExit choose_functions(const QuernOptions *options, QuernViewContext *context,
                                  GArray *functions)
{
    if (options->function) {
        g_array_set_size(functions, 1);
        return quern_cli_find_subject(options, context, &g_array_index(functions, guint32, 0));
    }
    g_autoptr(QuernTable) table = QUERN_TABLE(
        quern_function_table_new(context, &(QuernFunctionQuery){.sort.column = "self"}));
    for (guint i = 0; i < quern_table_get_n_rows(table) && functions->len < options->limit; i++) {
        guint32 row = quern_table_get_row(table, i)->function;
        if (quern_measure_apply(context->shown[0], quern_costs_get_self(context->costs, row), 0)
                .value != 0)
            g_array_append_val(functions, row);
    }
    return QUERN_EXIT_DONE;
}

typedef struct {
    QuernFormat format;
    guint32 function; /* of the latest listing */
    GHashTable *messages;
    GArray *warnings;
    QuernListingsJson *json;
} Report;

static void add_listing(const QuernListing *listing, gpointer data)
{
    Report *report = data;
    for (guint i = 0; i < listing->warnings->len; i++) {
        if (g_hash_table_contains(report->messages, listing->warnings->pdata[i]))
            continue;
        char *message = g_strdup(listing->warnings->pdata[i]);
        g_hash_table_add(report->messages, message);
        g_array_append_vals(report->warnings, &(QuernWarning){listing->recorded, 0, message, 1}, 1);
        quern_complain(_("warning: %s"), message);
    }
    if (report->format == QUERN_FORMAT_JSON)
        quern_listings_json_add(report->json, listing);
    else if (report->format == QUERN_FORMAT_CSV)
        quern_listing_write_csv(listing);
    else
        quern_listing_write_text(listing, report->function);
    report->function = listing->function;
}

QuernExit quern_run_annotate(const QuernOptions *options, QuernViewContext *context)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, TRUE, sizeof(guint32));
    QuernExit status = choose_functions(options, context, functions);
    if (status != QUERN_EXIT_DONE)
        return status;

    g_autoptr(GSettings) settings = quern_settings_new_if_stored();
    g_autoptr(QuernFinder) finder =
        quern_settings_make_finder(settings, &options->choices.places, context->costs->profile);
    gboolean is_for_scripts =
        options->format == QUERN_FORMAT_JSON || options->format == QUERN_FORMAT_CSV;
    QuernListingOptions listing_options = options->listing;
    listing_options.without_remarks = is_for_scripts;
    g_autoptr(QuernLister) lister = quern_lister_new(context, finder, &listing_options);
    g_autoptr(GHashTable) messages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) warnings = g_array_new(FALSE, FALSE, sizeof(QuernWarning));
    g_auto(QuernListingsJson) json;
    quern_listings_json_init(&json);
    Report report = {options->format, QUERN_NONE, messages, warnings, &json};

    if (options->format == QUERN_FORMAT_CSV) {
        quern_listings_write_csv_header(context);
    } else if (!is_for_scripts) {
        g_autofree char *base = quern_describe_base(context);
        quern_print("(%s)\n", functions->len > 0 ? base : _("The profile holds no costs."));
    }
    for (guint i = 0; i < functions->len; i++) {
        guint32 function = g_array_index(functions, guint32, i);
        if (options->assembly) {
            g_autoptr(QuernListing) listing = quern_lister_list_assembly(lister, function);
            add_listing(listing, &report);
        } else {
            quern_lister_list_sources(lister, function, add_listing, &report);
        }
    }
    if (options->format == QUERN_FORMAT_JSON)
        quern_listings_json_write(&json, context, options->assembly, warnings);
    return QUERN_EXIT_DONE;
}
