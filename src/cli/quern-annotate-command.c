#include "base/quern-text.h"
#include "cli/quern-cli.h"
#include "cli/quern-listing-json.h"
#include "cli/quern-output.h"
#include "present/quern-assembly-listing.h"
#include "present/quern-describe.h"
#include "present/quern-function-table.h"
#include "present/quern-listing-table.h"
#include "present/quern-source-listing.h"
#include "settings/quern-settings.h"

/* The named function, or else those whose own cost is, or has changed, the most. */
static QuernExit choose_functions(const QuernOptions *options, QuernViewContext *context,
                                  GArray *functions)
{
    if (options->function) {
        g_array_set_size(functions, 1);
        return quern_cli_find_subject(options, context, &g_array_index(functions, guint32, 0));
    }
    g_autoptr(QuernTable) table =
        quern_function_table_new(context, &(QuernFunctionQuery){.sort.column = "self"});
    for (guint i = 0; i < quern_table_get_n_rows(table) && functions->len < options->limit; i++) {
        guint32 function = quern_table_get_row(table, i)->function;
        QuernFigure self = quern_view_context_get_figure(context, function, QUERN_QUANTITY_SELF);
        if (self.value != self.old_value)
            g_array_append_val(functions, function);
    }
    return QUERN_EXIT_DONE;
}

static void write_file_heading(const QuernListing *listing)
{
    g_autofree char *path =
        listing->finding.path ? quern_text_printable(quern_finding_get_location(&listing->finding))
                              : NULL;
    g_autofree char *share =
        listing->files->len > 0 ? quern_listing_describe_file(listing, listing->file_index) : NULL;
    if (share || path)
        quern_print("\n%s%s%s\n", share ? share : "", share && path ? " · " : "", path ? path : "");
    if (listing->notice)
        quern_print("%s\n", listing->notice);
    if (listing->change_remark)
        quern_print("%s\n", listing->change_remark);
    if (listing->recorded && !listing->finding.path)
        quern_print(
            "%s\n",
            _("Say where it is with --source-map FROM=TO, --source-dir DIR or --sysroot DIR."));
}

/* @previous is the function of the listing before, or QUERN_NONE. */
static void write_text(const QuernListing *listing, guint32 previous)
{
    if (listing->function != previous) {
        g_autofree char *name =
            quern_text_printable(quern_costs_get_name(listing->context.costs, listing->function));
        g_autofree char *shares = quern_describe_costs(&listing->context, listing->function);
        quern_print("\n");
        quern_print_heading(name);
        quern_print("%s\n", shares);
    }
    write_file_heading(listing);
    g_autoptr(QuernTable) table = quern_listing_table_new(&listing->context, listing, FALSE);
    if (listing->rows->len > 0)
        quern_print_table_with_note(table, G_MAXUINT, NULL);
}

/* Without a @listing, the header. */
static void write_csv(const QuernViewContext *context, const QuernListing *listing)
{
    g_autoptr(QuernTable) table = quern_listing_table_new(context, listing, TRUE);
    quern_print_csv(table, G_MAXUINT, !listing);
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
        write_csv(&listing->context, listing);
    else
        write_text(listing, report->function);
    report->function = listing->function;
}

QuernExit quern_run_annotate(const QuernOptions *options, QuernViewContext *context)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, TRUE, sizeof(guint32));
    QuernExit status = choose_functions(options, context, functions);
    if (status != QUERN_EXIT_DONE)
        return status;

    g_autoptr(GSettings) settings = quern_settings_new_if_stored();
    g_autoptr(QuernFinder) finder = quern_settings_make_finder(
        settings, &options->choices.search_paths, context->costs->profile);
    gboolean is_for_scripts = quern_options_are_for_scripts(options);
    QuernListingOptions listing_options = options->listing;
    listing_options.without_remarks = is_for_scripts;
    g_autoptr(QuernLister) lister = quern_lister_new(context, finder, &listing_options);
    g_autoptr(GHashTable) messages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) warnings = g_array_new(FALSE, FALSE, sizeof(QuernWarning));
    g_auto(QuernListingsJson) json;
    quern_listings_json_init(&json);
    Report report = {options->format, QUERN_NONE, messages, warnings, &json};

    if (options->format == QUERN_FORMAT_CSV) {
        write_csv(context, NULL);
    } else if (!is_for_scripts) {
        g_autofree char *base = quern_describe_base(context);
        quern_print("(%s)\n", functions->len > 0       ? base
                              : context->shown[0]->old ? _("No function has changed.")
                                                       : _("The profile holds no costs."));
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
