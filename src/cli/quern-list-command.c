#include "cli/quern-cli.h"
#include "cli/quern-json.h"
#include "cli/quern-output.h"
#include "import/quern-loader.h"
#include "session/quern-folder.h"
#include "settings/quern-settings.h"

enum {
    PROGRESS_INTERVAL_US = 500 * 1000
};

static void read_all(QuernFolder *folder, const QuernOptions *options)
{
    g_autoptr(GSettings) settings = quern_settings_new_if_stored();
    g_autoptr(GVariant) formulas = quern_settings_dup_formulas(settings);
    gint64 next_progress = g_get_monotonic_time() + PROGRESS_INTERVAL_US;
    gboolean shows_progress = FALSE;
    for (QuernFolderRow *row; (row = quern_folder_find_due(folder));) {
        quern_folder_read(folder, row, (const char *const *)options->choices.events, formulas,
                          NULL);
        if (g_get_monotonic_time() < next_progress || !quern_output_can_redraw())
            continue;
        g_autofree char *progress = quern_folder_rows_describe(folder->rows);
        quern_print_note("\r%s\033[K", progress);
        next_progress = g_get_monotonic_time() + PROGRESS_INTERVAL_US;
        shows_progress = TRUE;
    }
    if (shows_progress)
        quern_print_note("\r\033[K");
}

static QuernExit check_findings(const QuernFolder *folder, const QuernOptions *options)
{
    if (folder->problem) {
        quern_complain("%s", folder->problem);
        return QUERN_EXIT_BAD_INPUT;
    }
    gboolean has_profile = FALSE;
    for (guint i = 0; i < folder->rows->len; i++) {
        const QuernSummary *summary = g_array_index(folder->rows, QuernFolderRow, i).summary;
        if (summary->measure)
            return QUERN_EXIT_DONE;
        has_profile |= quern_summary_has_figures(summary);
    }
    if (has_profile) {
        quern_complain(_("no profile here has the event “%s”"), options->choices.events[0]);
        return QUERN_EXIT_USAGE;
    }
    const QuernFolderRow *only =
        folder->rows->len == 1 ? &g_array_index(folder->rows, QuernFolderRow, 0) : NULL;
    quern_complain("%s: %s", only ? only->run->location : folder->locations[0],
                   only ? only->summary->problem : _("there is no profile in this folder"));
    return QUERN_EXIT_BAD_INPUT;
}

static void warn_of_damage(const GArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const QuernFolderRow *row = &g_array_index(rows, QuernFolderRow, i);
        if (!row->summary->problem || row->summary->state == QUERN_SUMMARY_EMPTY ||
            row->summary->state == QUERN_SUMMARY_FOREIGN)
            continue;
        g_autofree char *warning = g_strjoin(": ", row->run->location, row->summary->problem, NULL);
        quern_complain(_("warning: %s"), warning);
    }
}

static json_t *make_file(guint index, gpointer rows)
{
    const QuernFolderRow *row = g_ptr_array_index((GPtrArray *)rows, index);
    g_autofree char *modified = quern_folder_row_dup_timestamp(row);
    return json_pack("{so so sI so}", "file", quern_json_text(row->run->location), "modified",
                     quern_json_text(modified), "bytes", (json_int_t)row->run->size, "problem",
                     quern_json_text(row->summary->problem));
}

static json_t *make_profile(guint index, gpointer rows)
{
    const QuernSummary *summary =
        ((const QuernFolderRow *)g_ptr_array_index((GPtrArray *)rows, index))->summary;
    json_t *object = make_file(index, rows);
    json_object_update_new(
        object,
        json_pack("{so so so sb}", "command", quern_json_text(summary->command), "totals",
                  quern_json_by_measures(summary->measures, summary->totals, QUERN_NEW),
                  "peak_memory",
                  summary->peak_memory > 0 ? json_integer(summary->peak_memory) : json_null(),
                  "complete", summary->state != QUERN_SUMMARY_CUT));
    return object;
}

static void write_json(const GArray *rows, guint limit)
{
    g_autoptr(GPtrArray) profiles = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        QuernFolderRow *row = &g_array_index(rows, QuernFolderRow, i);
        g_ptr_array_add(quern_summary_has_figures(row->summary) ? profiles : others, row);
    }
    quern_json_begin_with("profile_count", json_integer(profiles->len));
    quern_json_add_list("profiles", MIN(profiles->len, limit), make_profile, profiles);
    quern_json_add_list("others", others->len, make_file, others);
    quern_json_end();
}

static void write_text(QuernTable *table, guint limit)
{
    g_autofree char *heading = quern_folder_rows_describe(quern_folder_table_get_rows(table));
    quern_print("%s\n\n", heading);
    quern_print_table_with_note(
        table, limit, _("marks the total of a file that is cut, or still being written."));
    quern_print_rest(quern_table_get_n_rows(table), limit);
}

QuernExit quern_cli_list(const QuernOptions *options)
{
    const char *const *locations = (const char *const *)options->profiles;
    g_autoptr(GError) error = NULL;
    if (!quern_load_connect(locations, NULL, &error)) {
        quern_complain("%s", error->message);
        return QUERN_EXIT_BAD_INPUT;
    }
    g_autoptr(QuernFolder) folder = quern_folder_new(locations, options->choices.alone);
    quern_folder_look(folder, NULL);
    read_all(folder, options);
    QuernExit status = check_findings(folder, options);
    if (status != QUERN_EXIT_DONE)
        return status;
    g_autoptr(QuernTable) table = quern_folder_table_new(
        folder->rows, (QuernSort){options->sort, g_str_equal(options->sort, "name")});
    warn_of_damage(quern_folder_table_get_rows(table));
    if (options->format == QUERN_FORMAT_JSON)
        write_json(quern_folder_table_get_rows(table), options->limit);
    else if (options->format == QUERN_FORMAT_CSV)
        quern_print_csv(table, options->limit, TRUE);
    else
        write_text(table, options->limit);
    return QUERN_EXIT_DONE;
}
