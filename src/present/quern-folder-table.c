#include "present/quern-folder-table.h"

#include "base/quern-text.h"
#include "io/quern-location.h"
#include "present/quern-format.h"

enum {
    FIELD_TIME = QUERN_N_FUNCTION_FIELDS,
    FIELD_TIMESTAMP,
    FIELD_COMMAND,
    FIELD_RAW_COMMAND,
    FIELD_EVENT,
    FIELD_TOTAL,
    FIELD_PEAK,
    FIELD_SIZE,
    FIELD_NAME,
    FIELD_LOCATION,
    FIELD_COMPLETE,
    FIELD_PROBLEM,
};

typedef struct {
    const char *name;
    const char *time; /* NULL if it is unknown, like the next */
    const char *timestamp;
} Labels;

typedef struct {
    GArray *rows;
    Labels *labels;
    QuernRivals *commands;
    QuernRivals *names;
} Data;

static const QuernMeasure bytes = {
    .name = (char *)"bytes", .title = (char *)"", .unit = {QUERN_UNIT_BYTES, 1}};

static void clear_row(gpointer data)
{
    QuernFolderRow *row = data;
    quern_run_unref(row->run);
    g_clear_pointer(&row->summary, quern_summary_unref);
}

GArray *quern_folder_rows_copy(const GArray *rows)
{
    GArray *copy = g_array_new(FALSE, FALSE, sizeof(QuernFolderRow));
    g_array_set_clear_func(copy, clear_row);
    for (guint i = 0; rows && i < rows->len; i++) {
        QuernFolderRow row = g_array_index(rows, QuernFolderRow, i);
        quern_run_ref(row.run);
        if (row.summary)
            quern_summary_ref(row.summary);
        g_array_append_val(copy, row);
    }
    return copy;
}

/* A row that is not read yet has nothing. */
static const QuernSummary *get_summary(const QuernFolderRow *row)
{
    static const QuernSummary nothing = {0};
    return row->summary ? row->summary : &nothing;
}

static gboolean is_outdated(const QuernFolderRow *row)
{
    return row->summary && row->summary->stamp != row->run->stamp;
}

gboolean quern_folder_row_may_open(const QuernFolderRow *self)
{
    return is_outdated(self) || quern_summary_has_figures(get_summary(self));
}

/* There must be a measure. */
static QuernFigure get_total(const QuernFolderRow *row)
{
    QuernFigure total = quern_measure_apply(row->summary->measure, row->summary->totals);
    total.approximate |= row->summary->state == QUERN_SUMMARY_CUT || is_outdated(row);
    return total;
}

typedef struct {
    int tier; /* whatever the direction: 1 if it lacks the figure, 2 if it is no profile */
    int unit; /* only figures of one kind can be compared */
    double number;
    const char *text;
} Rank;

static Rank rank(const QuernFolderRow *row, const char *column)
{
    const QuernSummary *summary = get_summary(row);
    Rank rank = {.text = ""};
    if (g_str_equal(column, "name")) {
        rank.text = row->run->location;
    } else if (g_str_equal(column, "command")) {
        rank = (Rank){!summary->command, .text = summary->command ? summary->command : ""};
    } else if (g_str_equal(column, "event")) {
        rank = (Rank){!summary->measure, .text = summary->measure ? summary->measure->title : ""};
    } else if (g_str_equal(column, "size")) {
        rank.number = (double)row->run->size;
    } else if (g_str_equal(column, "peak")) {
        rank.tier = summary->peak_memory == 0;
        rank.number = (double)summary->peak_memory;
    } else if (g_str_equal(column, "total") && summary->measure) {
        QuernFigure total = get_total(row);
        rank.unit = (int)summary->measure->unit.kind;
        rank.number = (double)total.value * (double)summary->measure->unit.scale /
                      (total.divisor == 0 ? 1 : (double)total.divisor);
    } else {
        rank.tier = g_str_equal(column, "total");
    }
    rank.tier = summary->state == QUERN_SUMMARY_FOREIGN ? 2 : rank.tier;
    return rank;
}

static int compare_rows(gconstpointer a_row, gconstpointer b_row, gpointer data)
{
    const QuernSort *sort = data;
    Rank a = rank(a_row, sort->column);
    Rank b = rank(b_row, sort->column);
    if (a.tier != b.tier || a.unit != b.unit)
        return a.tier != b.tier ? a.tier - b.tier : a.unit - b.unit;
    int order =
        a.number != b.number ? QUERN_COMPARE(a.number, b.number) : strverscmp(a.text, b.text);
    int age = quern_run_compare_times(((const QuernFolderRow *)a_row)->run,
                                      ((const QuernFolderRow *)b_row)->run);
    if (order == 0 && !g_str_equal(sort->column, "time"))
        return -age;
    order = order != 0 ? order : age;
    return sort->ascending ? order : -order;
}

void quern_folder_rows_sort(GArray *rows, QuernSort sort)
{
    sort.column = sort.column ? sort.column : "time";
    g_array_sort_with_data(rows, compare_rows, &sort);
}

typedef struct {
    guint n_unread;
    guint n_profiles;
    const char *event; /* the title of the first total; may be NULL */
    gboolean has_other_events;
    gboolean has_peaks;
    gboolean has_words; /* for the column of commands */
} Census;

static Census take_census(const GArray *rows)
{
    Census census = {0};
    for (guint i = 0; i < rows->len; i++) {
        const QuernSummary *summary = g_array_index(rows, QuernFolderRow, i).summary;
        census.n_unread += !summary;
        if (!summary)
            continue;
        census.n_profiles += quern_summary_has_figures(summary) ? 1 : 0;
        census.has_peaks |= summary->peak_memory > 0;
        census.has_words |= summary->command || summary->state != QUERN_SUMMARY_WHOLE;
        if (summary->measure && !census.event)
            census.event = summary->measure->title;
        census.has_other_events |=
            summary->measure && !g_str_equal(census.event, summary->measure->title);
    }
    return census;
}

char *quern_folder_rows_describe(const GArray *rows)
{
    Census census = take_census(rows);
    guint n_others = rows->len - census.n_profiles;
    g_autofree char *all = quern_format_integer(rows->len);
    g_autofree char *read = quern_format_integer(rows->len - census.n_unread);
    g_autofree char *profiles = quern_format_integer(census.n_profiles);
    g_autofree char *others = quern_format_integer(n_others);
    GString *text = g_string_new(NULL);
    if (census.n_unread > 0)
        g_string_printf(text, _("%s of %s read"), read, all);
    else
        g_string_printf(text, ngettext("%s profile", "%s profiles", census.n_profiles), profiles);
    if (census.n_unread == 0 && n_others > 0)
        g_string_append_printf(g_string_append(text, " · "),
                               ngettext("%s other file", "%s other files", n_others), others);
    if (census.event && !census.has_other_events)
        /* Translators: an event, such as "Time" */
        g_string_append_printf(g_string_append(text, " · "), _("total: %s"), census.event);
    return g_string_free(text, FALSE);
}

static char *dup_name(const char *location, gsize n_skipped)
{
    g_autofree char *unescaped =
        strstr(location, "://") ? g_uri_unescape_string(location + n_skipped, NULL) : NULL;
    return quern_text_printable(unescaped ? unescaped : location + n_skipped);
}

char *quern_folder_row_describe(const QuernFolderRow *self)
{
    const QuernSummary *summary = get_summary(self);
    g_autofree char *name = dup_name(quern_path_get_name(self->run->location), 0);
    g_autofree char *raw =
        g_strjoin(" · ", name, summary->problem ? summary->problem : summary->command, NULL);
    return quern_text_for_tooltip(raw);
}

static GDateTime *make_local_time(const QuernFolderRow *row)
{
    return row->run->modified > 0
               ? g_date_time_new_from_unix_local(row->run->modified / G_USEC_PER_SEC)
               : NULL;
}

char *quern_folder_row_dup_timestamp(const QuernFolderRow *self)
{
    gint64 modified = self->run->modified;
    if (modified == 0)
        return NULL;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(modified / G_USEC_PER_SEC);
    g_autofree char *seconds = g_date_time_format(time, "%FT%T");
    return g_strdup_printf("%s.%06dZ", seconds, (int)(modified % G_USEC_PER_SEC));
}

static char *format_time(const QuernFolderRow *row, GDateTime *now)
{
    g_autoptr(GDateTime) time = make_local_time(row);
    if (!time)
        return NULL;
    if (g_date_time_get_year(time) != g_date_time_get_year(now))
        return g_date_time_format(time, "%F");
    if (g_date_time_get_day_of_year(time) == g_date_time_get_day_of_year(now))
        return g_date_time_format(time, "%T");
    /* Translators: a day of this year and its time, as g_date_time_format() takes them */
    /* xgettext:no-c-format */
    return g_date_time_format(time, _("%b %-d %H:%M"));
}

static const char *get_mark(const QuernSummary *summary)
{
    static const char *const marks[] = {[QUERN_SUMMARY_WARNED] = NC_("profile", "warning"),
                                        [QUERN_SUMMARY_CUT] = NC_("profile", "cut"),
                                        [QUERN_SUMMARY_EMPTY] = NC_("profile", "empty"),
                                        [QUERN_SUMMARY_FAILED] = NC_("profile", "unreadable"),
                                        [QUERN_SUMMARY_FOREIGN] = NC_("profile", "no profile")};
    return marks[summary->state] ? g_dpgettext2(NULL, "profile", marks[summary->state]) : NULL;
}

/* A file with no figures has no command either, so there is room to say so. */
static void set_command(QuernCell *cell, const QuernSummary *summary)
{
    quern_cell_set_text(cell, QUERN_CELL_TEXT,
                        summary->command ? summary->command : get_mark(summary));
    cell->mark = summary->command ? get_mark(summary) : NULL;
    cell->remark = summary->problem ? quern_text_for_tooltip(summary->problem) : NULL;
}

static void set_bytes(QuernCell *cell, gint64 n_bytes)
{
    quern_cell_set_figure(cell, NULL, &bytes, (QuernFigure){.value = n_bytes});
}

static void fill_cell(QuernTable *self, const QuernTableRow *table_row, const QuernColumn *column,
                      QuernCell *cell)
{
    const QuernFolderRow *row = quern_folder_table_get_row(self, table_row->item);
    const Labels *labels = &((Data *)self->data)->labels[table_row->item];
    const QuernSummary *summary = get_summary(row);
    switch (column->field) {
    case FIELD_TIME:
        quern_cell_set_text(cell, QUERN_CELL_TEXT, labels->time);
        cell->remark = g_strdup(labels->timestamp);
        break;
    case FIELD_TIMESTAMP:
        quern_cell_set_text(cell, QUERN_CELL_TEXT, labels->timestamp);
        break;
    case FIELD_COMMAND:
        set_command(cell, summary);
        break;
    case FIELD_RAW_COMMAND:
        quern_cell_set_text(cell, QUERN_CELL_TEXT, summary->command);
        break;
    case FIELD_EVENT:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            summary->measure ? summary->measure->title : NULL);
        cell->spelling = summary->measure ? summary->measure->name : NULL;
        break;
    case FIELD_TOTAL:
        if (summary->measure)
            quern_cell_set_figure(cell, NULL, summary->measure, get_total(row));
        cell->note =
            cell->figure.approximate ? _("The file is cut, or still being written.") : NULL;
        break;
    case FIELD_PEAK:
        if (summary->peak_memory > 0)
            set_bytes(cell, summary->peak_memory);
        break;
    case FIELD_SIZE:
        set_bytes(cell, (gint64)row->run->size);
        break;
    case FIELD_NAME:
        quern_cell_set_text(cell, QUERN_CELL_TEXT, labels->name);
        break;
    case FIELD_LOCATION:
        quern_cell_set_text(cell, QUERN_CELL_TEXT, row->run->location);
        break;
    case FIELD_COMPLETE:
        quern_cell_set_truth(cell, row->summary && summary->state < QUERN_SUMMARY_CUT);
        break;
    default:
        quern_cell_set_text(cell, QUERN_CELL_TEXT, summary->problem);
    }
}

static void free_data(gpointer data)
{
    Data *self = data;
    g_array_unref(self->rows);
    g_free(self->labels);
    quern_rivals_free(self->commands);
    quern_rivals_free(self->names);
    g_free(self);
}

static const QuernTableKind kind = {fill_cell, NULL, free_data};

/* The length of the folder that all of them lie in. */
static gsize measure_common_folder(const GArray *rows)
{
    if (rows->len == 0)
        return 0;
    g_autofree char *folder =
        quern_location_dup_folder(g_array_index(rows, QuernFolderRow, 0).run->location);
    for (guint i = 0; i < rows->len; i++) {
        while (!g_str_has_prefix(g_array_index(rows, QuernFolderRow, i).run->location, folder)) {
            folder[strlen(folder) - 1] = '\0';
            char *slash = strrchr(folder, '/');
            *(slash ? slash + 1 : folder) = '\0';
        }
    }
    return strlen(folder);
}

/* Takes @text, which may be NULL. */
static const char *keep(QuernTable *self, char *text)
{
    g_autofree char *owned = text;
    return owned ? g_string_chunk_insert(self->strings, owned) : NULL;
}

static void make_labels(QuernTable *self, Data *data)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    gsize folder_length = measure_common_folder(data->rows);
    for (guint i = 0; i < data->rows->len; i++) {
        const QuernFolderRow *row = &g_array_index(data->rows, QuernFolderRow, i);
        const char *raw_command = get_summary(row)->command;
        g_autofree char *command = raw_command ? quern_text_printable(raw_command) : NULL;
        data->labels[i] = (Labels){keep(self, dup_name(row->run->location, folder_length)),
                                   keep(self, format_time(row, now)),
                                   keep(self, quern_folder_row_dup_timestamp(row))};
        quern_rivals_add(data->names, data->labels[i].name);
        if (command)
            quern_rivals_add(data->commands, command);
    }
}

static void add_columns(QuernTable *self, const Data *data)
{
    Census census = take_census(data->rows);
    gboolean has_commands = census.has_words || census.n_unread > 0;
    const QuernColumn columns[] = {
        {.csv_name = "file", .field = FIELD_LOCATION},
        {.csv_name = "command", .field = FIELD_RAW_COMMAND},
        {.csv_name = "modified", .field = FIELD_TIMESTAMP},
        {.csv_name = "bytes", .field = FIELD_SIZE},
        {"time", _("Written"), _("When the file was last written"), NULL, QUERN_COLUMN_NUMBER,
         .field = FIELD_TIME, .widest = "Mmm 88 88:88"},
        {"command", has_commands ? _("Command") : NULL, _("The script or command that was run"),
         NULL, QUERN_COLUMN_NAME, .field = FIELD_COMMAND, .rivals = data->commands},
        {"total", _("Total"), _("The cost of the whole run"), "total", QUERN_COLUMN_NUMBER,
         .field = FIELD_TOTAL, .widest = "≈8,888 MiB"},
        {"event", census.has_other_events ? _("Event") : NULL, _("What the total counts"), "event",
         QUERN_COLUMN_SERIAL, .field = FIELD_EVENT, .widest = "mmmmmmmmm"},
        {"peak", census.has_peaks ? _("Peak Memory") : NULL,
         _("The most memory that was in use at once"), "peak_memory", QUERN_COLUMN_NUMBER,
         .field = FIELD_PEAK},
        {"size", _("Size"), _("The size of the file, with the other dumps of its run"), NULL,
         QUERN_COLUMN_NUMBER, .field = FIELD_SIZE, .widest = "8,888 MiB"},
        {"name", _("File"), _("The name of the file"), NULL,
         has_commands ? QUERN_COLUMN_TEXT : QUERN_COLUMN_NAME, .field = FIELD_NAME,
         .rivals = data->names},
        {.csv_name = "complete", .field = FIELD_COMPLETE},
        {.csv_name = "problem", .field = FIELD_PROBLEM},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        quern_table_add_column(self, columns[i]);
}

QuernTable *quern_folder_table_new(const GArray *rows, QuernSort sort)
{
    Data *data = g_new(Data, 1);
    *data = (Data){quern_folder_rows_copy(rows), g_new(Labels, rows->len + 1), quern_rivals_new(),
                   quern_rivals_new()};
    QuernTable *self = quern_table_new(&kind, NULL, data);
    self->emptiness = _("There are no files in this folder.");
    quern_folder_rows_sort(data->rows, sort);
    make_labels(self, data);
    add_columns(self, data);
    return quern_table_fill(self, rows->len, NULL, (QuernSort){0});
}

const GArray *quern_folder_table_get_rows(const QuernTable *self)
{
    g_return_val_if_fail(self->kind == &kind, NULL);
    return ((const Data *)self->data)->rows;
}

GStrv quern_folder_table_list_files(const QuernTable *self, const char *name)
{
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    const GArray *rows = quern_folder_table_get_rows(self);
    for (guint i = 0; i < rows->len; i++) {
        const QuernFolderRow *row = &g_array_index(rows, QuernFolderRow, i);
        const GArray *files = row->run->files;
        for (guint j = 0; get_summary(row)->state != QUERN_SUMMARY_FOREIGN && j < files->len; j++) {
            const char *location = g_array_index(files, QuernProfileFile, j).location;
            g_autofree char *own = dup_name(quern_path_get_name(location), 0);
            if (g_str_equal(own, name))
                g_strv_builder_add(found, location);
        }
    }
    return g_strv_builder_end(found);
}
