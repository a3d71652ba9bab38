#include "present/quern-part-table.h"

#include "base/quern-text.h"
#include "model/quern-part-matching.h"
#include "profile/quern-part-choice.h"

enum {
    FIELD_NUMBER = QUERN_N_FUNCTION_FIELDS,
    FIELD_THREAD,
    FIELD_THREAD_NAME,
    FIELD_SHARE,
    FIELD_FUNCTION,
    FIELD_TRIGGER,
    FIELD_FILE,
    FIELD_PID,
    FIELD_COMMAND,
};

typedef struct {
    GArray *pairs;   /* QuernPartPair, by item */
    gint64 *vectors; /* two for each item, its total and the function's cost; then their sum */
} Parts;

static void free_parts(gpointer data)
{
    Parts *parts = data;
    g_array_unref(parts->pairs);
    g_free(parts->vectors);
    g_free(parts);
}

static const GArray *get_pairs(const QuernTable *self)
{
    return ((const Parts *)self->data)->pairs;
}

static gint64 *get_total(const QuernTable *self, guint item)
{
    return ((const Parts *)self->data)->vectors + (gsize)item * 2 * self->context.costs->n_slots;
}

/* The side that a row tells of, which is the new one if it can be, and its part there. */
static const QuernCosts *find_part(const QuernTable *self, guint item, guint *part)
{
    const QuernPartPair *pair = &g_array_index(get_pairs(self), QuernPartPair, item);
    QuernSide side = pair->parts[QUERN_NEW] == QUERN_NONE ? QUERN_OLD : QUERN_NEW;
    *part = pair->parts[side];
    return quern_costs_get_side(self->context.costs, side);
}

/* These shares have bases of their own, since the parts that are not chosen are listed too. */
static void set_share(QuernCell *cell, const QuernMeasure *measure, const gint64 *vector,
                      const gint64 *bases)
{
    quern_cell_set_cost(cell, NULL, measure, vector);
    if (cell->is_change)
        return;
    gint64 base = quern_measure_apply(measure, bases).value;
    cell->has_share = !measure->is_ratio && base != 0;
    if (cell->has_share)
        cell->share = MIN((double)cell->figure.value / (double)quern_magnitude(base), 1);
}

static const char *get_thread_name(const QuernTable *self, guint item)
{
    guint part;
    const QuernCosts *side = find_part(self, item, &part);
    return quern_names_get_thread_name(side->names, part);
}

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    guint part;
    const QuernProfile *profile = find_part(self, row->item, &part)->profile;
    const QuernPartHeader *header = &profile->parts[part]->header;
    const gint64 *total = get_total(self, row->item);
    switch (column->field) {
    case FIELD_NUMBER:
        quern_cell_set_number(cell, QUERN_CELL_NUMBER,
                              (gint64)quern_part_get_number(profile, part));
        break;
    case FIELD_THREAD:
        quern_cell_set_number(cell, header->thread > 0 ? QUERN_CELL_NUMBER : QUERN_CELL_EMPTY,
                              (gint64)header->thread);
        break;
    case FIELD_THREAD_NAME:
        if (get_thread_name(self, row->item))
            quern_cell_set_text(cell, QUERN_CELL_NAME, get_thread_name(self, row->item));
        break;
    case FIELD_PID:
        quern_cell_set_number(cell, header->pid > 0 ? QUERN_CELL_NUMBER : QUERN_CELL_EMPTY,
                              (gint64)header->pid);
        break;
    case FIELD_SHARE:
        set_share(cell, column->measure, total, get_total(self, get_pairs(self)->len));
        break;
    case FIELD_FUNCTION:
        set_share(cell, column->measure, total + self->context.costs->n_slots, total);
        break;
    case FIELD_FILE:
        quern_cell_set_text(cell, QUERN_CELL_LOCATION, header->file);
        break;
    default:
        quern_cell_set_text(cell, QUERN_CELL_TEXT,
                            column->field == FIELD_TRIGGER ? header->trigger : header->command);
    }
}

static void describe_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                          QuernCell *cell)
{
    guint part;
    const QuernProfile *profile = find_part(self, row->item, &part)->profile;
    const QuernPartHeader *header = &profile->parts[part]->header;
    const QuernPartPair *pair = &g_array_index(get_pairs(self), QuernPartPair, row->item);
    if (column->style == QUERN_COLUMN_NAME && quern_table_is_comparing(self))
        cell->mark = pair->parts[QUERN_NEW] == QUERN_NONE   ? C_("function", "vanished")
                     : pair->parts[QUERN_OLD] == QUERN_NONE ? C_("function", "new")
                                                            : NULL;
    if (column->field == FIELD_FILE && header->command)
        cell->remark = quern_text_printable(header->command);
    else if (column->field == FIELD_COMMAND && header->pid > 0)
        cell->remark = g_strdup_printf(_("Process %llu"), (unsigned long long)header->pid);
}

static void add_columns(QuernTable *self, gboolean of_function)
{
    const QuernProfile *profile = self->context.costs->profile;
    gboolean has_threads = FALSE;
    gboolean has_names = FALSE;
    gboolean has_triggers = FALSE;
    gboolean has_processes = FALSE;
    gboolean has_commands = FALSE;
    gboolean has_files = FALSE;
    const QuernPartHeader *first = &profile->parts[0]->header;
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPartHeader *header = &profile->parts[i]->header;
        has_threads |= header->thread > 0;
        has_names |= get_thread_name(self, i) != NULL;
        has_triggers |= header->trigger != NULL;
        has_processes |= header->pid != first->pid;
        has_commands |= g_strcmp0(header->command, first->command) != 0;
        has_files |= g_strcmp0(header->file, first->file) != 0;
    }
    /* Where one file holds several processes, its name tells no part from another. */
    gboolean goes_by_command = !has_files && (has_commands || has_processes);
    quern_table_add_column(self,
                           (QuernColumn){"part", _("Part"), _("The number of the dump or run"),
                                         "part", QUERN_COLUMN_SERIAL, .field = FIELD_NUMBER});
    quern_table_add_column(self, (QuernColumn){"thread", has_threads ? _("Thread") : NULL,
                                               _("The profiler’s number for the thread"), "thread",
                                               QUERN_COLUMN_SERIAL, .field = FIELD_THREAD});
    quern_table_add_costs(
        self,
        (QuernColumn){"total", quern_table_is_comparing(self) ? _("Total") : _("Share"),
                      _("the part’s total, and its share of all parts"), .field = FIELD_SHARE},
        0, FALSE);
    if (of_function)
        quern_table_add_costs(
            self,
            (QuernColumn){
                "inclusive", _("This Function"),
                _("the selected function’s inclusive cost in the part, and its share of that part"),
                .field = FIELD_FUNCTION},
            0, FALSE);
    if (has_names)
        quern_table_add_column(
            self,
            (QuernColumn){
                .id = "runs",
                .title = first->thread_name ? _("Name") : _("Runs"),
                .style = goes_by_command ? QUERN_COLUMN_TEXT : QUERN_COLUMN_NAME,
                .tooltip = _("The thread’s name, or else the first function of yours that it ran"),
                .field = FIELD_THREAD_NAME});
    if (goes_by_command || has_commands)
        quern_table_add_column(
            self, (QuernColumn){.id = "command",
                                .title = _("Command"),
                                .style = goes_by_command ? QUERN_COLUMN_NAME : QUERN_COLUMN_TEXT,
                                .tooltip = _("The program that the process ran"),
                                .field = FIELD_COMMAND});
    quern_table_add_column(self, (QuernColumn){.id = "trigger",
                                               .title = has_triggers ? _("Trigger") : NULL,
                                               .csv_name = "trigger",
                                               .tooltip = _("Why the dump was made"),
                                               .style = QUERN_COLUMN_TEXT,
                                               .field = FIELD_TRIGGER});
    quern_table_add_column(
        self,
        (QuernColumn){.id = "file",
                      .title = goes_by_command || (has_names && !has_files) ? NULL : _("File"),
                      .csv_name = "file",
                      .style = has_names ? QUERN_COLUMN_TEXT : QUERN_COLUMN_NAME,
                      .tooltip = _("The file that the part is in"),
                      .field = FIELD_FILE});
    quern_table_add_column(self, (QuernColumn){.csv_name = "pid", .field = FIELD_PID});
    quern_table_add_column(self, (QuernColumn){.csv_name = "command", .field = FIELD_COMMAND});
    quern_table_add_column(self,
                           (QuernColumn){.csv_name = "thread_name", .field = FIELD_THREAD_NAME});
}

static void measure_item(const QuernTable *self, guint item, guint32 function)
{
    const QuernCosts *costs = self->context.costs;
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        guint part = g_array_index(get_pairs(self), QuernPartPair, item).parts[side];
        gint64 *total = get_total(self, item) + quern_costs_get_offset(costs, side);
        if (part != QUERN_NONE)
            quern_costs_measure_part(quern_costs_get_side(costs, side), part,
                                     function < costs->n_functions
                                         ? quern_costs_find_on_side(costs, side, function)
                                         : QUERN_NONE,
                                     total, total + costs->n_slots);
    }
    quern_vector_add(get_total(self, get_pairs(self)->len), get_total(self, item), costs->n_events);
}

QuernTable *quern_part_table_new(const QuernViewContext *context, guint32 function, QuernSort sort)
{
    static const QuernTableKind kind = {fill_cell, describe_cell, free_parts};
    const QuernCosts *costs = context->costs;
    GArray *pairs = quern_match_parts(costs);
    Parts parts = {pairs, g_new0(gint64, (2 * (gsize)pairs->len + 1) * costs->n_slots)};
    QuernTable *self = quern_table_new(&kind, context, g_memdup2(&parts, sizeof parts));
    for (guint i = 0; i < pairs->len && !quern_is_cancelled(); i++)
        measure_item(self, i, function);
    add_columns(self, function < costs->n_functions);
    return quern_table_fill(self, pairs->len, NULL, sort);
}
