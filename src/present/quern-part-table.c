#include "present/quern-part-table.h"

#include "base/quern-text.h"
#include "profile/quern-part-choice.h"

enum {
    FIELD_NUMBER,
    FIELD_THREAD,
    FIELD_SHARE,
    FIELD_FUNCTION,
    FIELD_TRIGGER,
    FIELD_FILE,
    FIELD_PID,
    FIELD_COMMAND,
};

struct _QuernPartTable {
    QuernTable parent_instance;
    gint64 *totals; /* a vector per part */
    gint64 *function_costs;
    guint64 *approximate;
    gint64 grand_totals[QUERN_MAX_EVENTS];
};

G_DEFINE_FINAL_TYPE(QuernPartTable, quern_part_table, QUERN_TYPE_TABLE)

/* These shares have bases of their own, since the parts that are not chosen are listed too. */
static void set_share(QuernCell *cell, const QuernMeasure *measure, const gint64 *vector,
                      guint64 approximate, const gint64 *bases)
{
    *cell = (QuernCell){.kind = QUERN_CELL_COST,
                        .measure = measure,
                        .figure = quern_measure_apply(measure, vector, approximate)};
    gint64 base = quern_measure_apply(measure, bases, 0).value;
    cell->has_share = !measure->is_ratio && base != 0;
    if (cell->has_share)
        cell->share = MIN((double)cell->figure.value / (double)quern_magnitude(base), 1);
}

static void fill_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    QuernPartTable *self = (QuernPartTable *)table;
    const QuernProfile *profile = quern_table_get_context(table)->costs->profile;
    const QuernPartHeader *header = &profile->parts[row->item]->header;
    gsize vector = (gsize)row->item * profile->n_events;
    switch (column->field) {
    case FIELD_NUMBER:
        quern_cell_set_number(cell, QUERN_CELL_NUMBER,
                              (gint64)quern_part_get_number(profile, row->item));
        break;
    case FIELD_THREAD:
        quern_cell_set_number(cell, header->thread > 0 ? QUERN_CELL_NUMBER : QUERN_CELL_EMPTY,
                              (gint64)header->thread);
        break;
    case FIELD_PID:
        quern_cell_set_number(cell, header->pid > 0 ? QUERN_CELL_NUMBER : QUERN_CELL_EMPTY,
                              (gint64)header->pid);
        break;
    case FIELD_SHARE:
        set_share(cell, column->measure, self->totals + vector, 0, self->grand_totals);
        break;
    case FIELD_FUNCTION:
        set_share(cell, column->measure, self->function_costs + vector,
                  self->approximate[row->item], self->totals + vector);
        break;
    case FIELD_FILE:
        quern_cell_set_text(cell, QUERN_CELL_LOCATION, header->source);
        break;
    default:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            column->field == FIELD_TRIGGER ? header->trigger : header->command);
    }
}

static void describe_cell(QuernTable *table, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    const QuernPartHeader *header =
        &quern_table_get_context(table)->costs->profile->parts[row->item]->header;
    if (column->field == FIELD_FILE && header->command)
        cell->remark = quern_text_printable(header->command);
    else if (column->field == FIELD_COMMAND && header->pid > 0)
        cell->remark = g_strdup_printf(_("Process %llu"), (unsigned long long)header->pid);
}

static void quern_part_table_finalize(GObject *object)
{
    QuernPartTable *self = QUERN_PART_TABLE(object);
    g_free(self->totals);
    g_free(self->function_costs);
    g_free(self->approximate);
    G_OBJECT_CLASS(quern_part_table_parent_class)->finalize(object);
}

static void quern_part_table_class_init(QuernPartTableClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_part_table_finalize;
    QUERN_TABLE_CLASS(klass)->fill_cell = fill_cell;
    QUERN_TABLE_CLASS(klass)->describe_cell = describe_cell;
}

static void quern_part_table_init(QuernPartTable *self)
{
}

static void add_columns(QuernTable *table, gboolean of_function)
{
    const QuernProfile *profile = quern_table_get_context(table)->costs->profile;
    gboolean has_threads = FALSE;
    gboolean has_triggers = FALSE;
    gboolean has_processes = FALSE;
    gboolean has_commands = FALSE;
    gboolean has_files = FALSE;
    const QuernPartHeader *first = &profile->parts[0]->header;
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPartHeader *header = &profile->parts[i]->header;
        has_threads |= header->thread > 0;
        has_triggers |= header->trigger != NULL;
        has_processes |= header->pid != first->pid;
        has_commands |= g_strcmp0(header->command, first->command) != 0;
        has_files |= g_strcmp0(header->source, first->source) != 0;
    }
    /* Where one file holds several processes, its name tells no part from another. */
    gboolean goes_by_command = !has_files && (has_commands || has_processes);
    quern_table_add_column(table, (QuernColumn){.id = "part",
                                                .title = _("Part"),
                                                .csv_name = "part",
                                                .style = QUERN_COLUMN_SERIAL,
                                                .tooltip = _("The number of the dump or run"),
                                                .field = FIELD_NUMBER});
    quern_table_add_column(table, (QuernColumn){.id = "thread",
                                                .title = has_threads ? _("Thread") : NULL,
                                                .csv_name = "thread",
                                                .tooltip = _("Valgrind’s number for the thread"),
                                                .style = QUERN_COLUMN_SERIAL,
                                                .field = FIELD_THREAD});
    quern_table_add_cost_column(
        table,
        (QuernColumn){.id = "total",
                      .title = _("Share"),
                      .style = QUERN_COLUMN_SHARE,
                      .field = FIELD_SHARE,
                      .tooltip = _("the part’s total, and its share of all parts")},
        0);
    if (of_function)
        quern_table_add_cost_column(
            table,
            (QuernColumn){.id = "inclusive",
                          .title = _("This Function"),
                          .style = QUERN_COLUMN_SHARE,
                          .field = FIELD_FUNCTION,
                          .tooltip = _("the selected function’s inclusive cost in the part, and "
                                       "its share of that part")},
            0);
    if (goes_by_command || has_commands)
        quern_table_add_column(
            table, (QuernColumn){.id = "command",
                                 .title = _("Command"),
                                 .style = goes_by_command ? QUERN_COLUMN_NAME : QUERN_COLUMN_TEXT,
                                 .tooltip = _("The program that the process ran"),
                                 .field = FIELD_COMMAND});
    quern_table_add_column(table, (QuernColumn){.id = "trigger",
                                                .title = has_triggers ? _("Trigger") : NULL,
                                                .csv_name = "trigger",
                                                .tooltip = _("Why the dump was made"),
                                                .style = QUERN_COLUMN_TEXT,
                                                .field = FIELD_TRIGGER});
    quern_table_add_column(table, (QuernColumn){.id = "file",
                                                .title = goes_by_command ? NULL : _("File"),
                                                .csv_name = "file",
                                                .style = QUERN_COLUMN_NAME,
                                                .tooltip = _("The file that the part is in"),
                                                .field = FIELD_FILE});
    quern_table_add_column(table, (QuernColumn){.csv_name = "pid", .field = FIELD_PID});
    quern_table_add_column(table, (QuernColumn){.csv_name = "command", .field = FIELD_COMMAND});
}

QuernPartTable *quern_part_table_new(const QuernViewContext *context, guint32 function,
                                     QuernSort sort)
{
    QuernPartTable *self = quern_table_new(QUERN_TYPE_PART_TABLE, context);
    const QuernProfile *profile = context->costs->profile;
    gsize n_costs = (gsize)profile->n_parts * profile->n_events + 1;
    self->totals = g_new0(gint64, n_costs);
    for (guint i = 0; i < profile->n_parts; i++) {
        quern_part_add_costs(profile->parts[i], profile->parts[i]->totals,
                             self->totals + (gsize)i * profile->n_events);
        quern_part_add_costs(profile->parts[i], profile->parts[i]->totals, self->grand_totals);
    }
    if (function != QUERN_NONE) {
        self->function_costs = g_new0(gint64, n_costs);
        self->approximate = g_new0(guint64, profile->n_parts + 1);
        for (guint i = 0; i < profile->n_parts; i++)
            self->approximate[i] = quern_costs_measure_in_part(
                context->costs, function, i, self->function_costs + (gsize)i * profile->n_events);
    }
    add_columns(&self->parent_instance, function != QUERN_NONE);
    quern_table_add_items(&self->parent_instance, profile->n_parts, NULL, sort);
    return self;
}
