#include "analysis/quern-describe.h"
#include "analysis/quern-function-table.h"
#include "cli/quern-cli.h"
#include "cli/quern-listing-output.h"
#include "cli/quern-output.h"
#include "settings/quern-settings.h"

/* The named function, or else the costliest that have cost of their own. */
static QuernExit choose_functions(const QuernOptions *options, QuernScope *scope, GArray *functions)
{
    if (options->function) {
        g_array_set_size(functions, 1);
        return quern_cli_find_subject(options, scope, &g_array_index(functions, guint32, 0));
    }
    g_autoptr(QuernTable) table =
        QUERN_TABLE(quern_function_table_new(scope, &(QuernFunctionQuery){.sort.column = "self"}));
    for (guint i = 0; i < quern_table_get_n_rows(table) && functions->len < options->limit; i++) {
        guint32 row = quern_table_get_row(table, i)->function;
        if (quern_measure_apply(scope->shown[0], quern_graph_get_self(scope->graph, row), 0)
                .value != 0)
            g_array_append_val(functions, row);
    }
    return QUERN_EXIT_DONE;
}

static void add_source_listings(GPtrArray *listings, const QuernScope *scope, guint32 function,
                                QuernFinder *finder, QuernListingOptions options)
{
    g_autoptr(QuernListing) first = quern_listing_of_source(scope, function, finder, &options);
    for (guint i = 0; i < first->files->len; i++) {
        options.file = g_array_index(first->files, QuernFileShare, i).file;
        g_ptr_array_add(listings, options.file == first->file
                                      ? g_object_ref(first)
                                      : quern_listing_of_source(scope, function, finder, &options));
    }
    if (first->files->len == 0)
        g_ptr_array_add(listings, g_object_ref(first));
}

QuernExit quern_run_annotate(const QuernOptions *options, QuernScope *scope)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, TRUE, sizeof(guint32));
    QuernExit status = choose_functions(options, scope, functions);
    if (status != QUERN_EXIT_DONE)
        return status;

    g_autoptr(GSettings) settings = quern_settings_new_if_stored();
    g_autoptr(QuernFinder) finder =
        quern_settings_make_finder(settings, &options->choices.places, scope->graph->profile);
    g_autoptr(GPtrArray) listings = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < functions->len; i++) {
        guint32 function = g_array_index(functions, guint32, i);
        if (options->assembly)
            g_ptr_array_add(listings,
                            quern_listing_of_assembly(scope, function, finder, &options->listing));
        else
            add_source_listings(listings, scope, function, finder, options->listing);
    }

    g_autoptr(GArray) warnings = quern_listings_collect_warnings(listings);
    for (guint i = 0; i < warnings->len; i++)
        quern_complain(_("warning: %s"), g_array_index(warnings, QuernWarning, i).message);
    if (options->format == QUERN_FORMAT_JSON)
        quern_listings_write_json(scope, listings, options->assembly, warnings);
    else if (options->format == QUERN_FORMAT_CSV)
        quern_listings_write_csv(scope, listings);
    else
        quern_listings_write_text(scope, listings);
    return QUERN_EXIT_DONE;
}
