#include "present/quern-loop-table.h"

#include "base/quern-text.h"
#include "present/quern-format.h"

#include <math.h>

#define MIN_ROUNDED_COUNT 10

enum {
    FIELD_SELF = QUERN_N_FUNCTION_FIELDS,
    FIELD_INCLUSIVE,
    FIELD_ENTRIES,
    FIELD_TURNS,
    FIELD_DEPTH,
    FIELD_SHAPE,
    FIELD_PLACE,
    FIELD_FILE,
    FIELD_LINE,
};

static char *format_count(const QuernLoop *loop, double count)
{
    g_autofree char *number = count < MIN_ROUNDED_COUNT
                                  ? quern_format_short(count, (QuernUnit){QUERN_UNIT_COUNT, 1})
                                  : quern_format_integer(llround(MIN(count, 0x1p62)));
    return g_strconcat(loop->is_count_approximate ? "≈" : "", number, NULL);
}

/* The turns of the loop around it, and its own for each of those. */
static char *format_product(const QuernLoop *loop, double outer)
{
    g_autofree char *first = format_count(loop, outer);
    g_autofree char *second = format_count(loop, (double)loop->turns / (double)loop->entries);
    return g_strdup_printf("%s × %s", first, second);
}

static char *describe_shape(const QuernLoop *loop)
{
    g_autofree char *product =
        format_product(loop, loop->outer_turns > 0 ? loop->outer_turns : (double)loop->entries);
    /* Translators: %s is such as "3,000 × 1,500" */
    return quern_loop_looks_quadratic(loop) ? g_strdup_printf(_("%s, looks quadratic"), product)
                                            : NULL;
}

static char *describe_counts(const QuernLoop *loop, gint64 n_turns, gint64 n_entries)
{
    g_autofree char *number = format_count(loop, (double)n_turns);
    g_autofree char *runs = format_count(loop, (double)n_entries);
    g_autofree char *turns =
        g_strdup_printf(ngettext("%s turn", "%s turns", quern_plural(n_turns)), number);
    /* Translators: such as "4,950 turns", and how often the loop was entered */
    return g_strdup_printf(ngettext("%s in %s run", "%s in %s runs", quern_plural(n_entries)),
                           turns, runs);
}

/* "100 × 49.5" */
static char *format_counts(const QuernLoop *loop, gint64 n_turns, gint64 n_entries)
{
    g_autofree char *runs = format_count(loop, (double)n_entries);
    g_autofree char *each = format_count(loop, (double)n_turns / (double)n_entries);
    return n_entries > 1 ? g_strdup_printf("%s × %s", runs, each) : g_steal_pointer(&each);
}

/* NULL unless the loop is compared, and was otherwise. */
static char *describe_past(const QuernLoop *loop, gboolean is_brief)
{
    if (!loop->is_compared ||
        (loop->turns == loop->old_turns && loop->entries == loop->old_entries))
        return NULL;
    if (loop->old_entries == 0)
        return g_strdup(_("a new loop"));
    g_autofree char *counts =
        (is_brief ? format_counts : describe_counts)(loop, loop->old_turns, loop->old_entries);
    /* Translators: %s is such as "4,950 turns in 100 runs" */
    return g_strdup_printf(loop->entries == 0 ? _("vanished, was %s") : _("was %s"), counts);
}

/* Takes @words. */
static char *add_past(const QuernLoop *loop, char *words, gboolean is_brief)
{
    g_autofree char *present = words;
    g_autofree char *past = describe_past(loop, is_brief);
    return g_strjoin(" · ", present, past, NULL);
}

char *quern_describe_loop(const QuernLoop *loop)
{
    if (loop->entries == 0)
        return describe_past(loop, FALSE);
    g_autofree char *words = describe_counts(loop, loop->turns, loop->entries);
    g_autofree char *shape = describe_shape(loop);
    return add_past(loop, g_strjoin(" · ", words, shape, NULL), FALSE);
}

char *quern_describe_loop_briefly(const QuernLoop *loop)
{
    if (loop->entries == 0)
        return describe_past(loop, TRUE);
    g_autofree char *turns = format_counts(loop, loop->turns, loop->entries);
    return add_past(
        loop,
        quern_loop_looks_quadratic(loop)
            ? describe_shape(loop)
            : g_strdup_printf(ngettext("%s turn", "%s turns", quern_plural(loop->turns)), turns),
        TRUE);
}

const char *quern_explain_lack_of_loops(const QuernCosts *costs)
{
    if (quern_costs_is_comparison(costs) && costs->has_addresses)
        return _("No loop was found in what has changed. Loops need the jumps, which Callgrind "
                 "records with --collect-jumps=yes.");
    return costs->has_addresses
               ? _("No loop was found. They need the jumps, which Callgrind records with "
                   "--collect-jumps=yes.")
               : _("Loops need the instructions and their jumps. Record with valgrind "
                   "--tool=callgrind --dump-instr=yes --collect-jumps=yes.");
}

char *quern_describe_loop_place(const QuernLoop *loop)
{
    g_autofree char *name =
        loop->file ? quern_text_printable(quern_path_get_name(loop->file)) : NULL;
    return name && loop->at.line > 0
               ? g_strdup_printf("%s:%u", name, (guint)loop->at.line)
               : g_strdup_printf("0x%" G_GINT64_MODIFIER "x", loop->at.address);
}

static void fill_cell(QuernTable *self, const QuernTableRow *row, const QuernColumn *column,
                      QuernCell *cell)
{
    const QuernLoop *loop = ((const GPtrArray *)self->data)->pdata[row->item];
    if (column->field <= FIELD_INCLUSIVE) {
        quern_cell_set_cost(cell, &self->context, column->measure,
                            column->field == FIELD_SELF ? loop->self : loop->inclusive);
    } else if (column->field <= FIELD_TURNS) {
        gboolean of_turns = column->field == FIELD_TURNS;
        quern_cell_set_calls(
            cell, (QuernFigure){.value = of_turns ? loop->turns : loop->entries,
                                .approximate = loop->is_count_approximate,
                                .is_compared = loop->is_compared,
                                .old_value = of_turns ? loop->old_turns : loop->old_entries});
    } else if (column->field == FIELD_DEPTH || column->field == FIELD_LINE) {
        quern_cell_set_number(cell, QUERN_CELL_NUMBER,
                              column->field == FIELD_DEPTH ? loop->depth : (guint)loop->at.line);
    } else if (column->field == FIELD_FILE) {
        quern_cell_set_text(cell, QUERN_CELL_TEXT, loop->file);
    } else {
        cell->label = column->field == FIELD_SHAPE ? quern_describe_loop_briefly(loop)
                                                   : quern_describe_loop_place(loop);
        cell->kind = QUERN_CELL_CODE;
    }
}

static const QuernTableKind kind = {fill_cell, NULL, (GDestroyNotify)g_ptr_array_unref};

QuernTable *quern_loop_table_new(const QuernViewContext *context, GPtrArray *loops,
                                 const char *sort)
{
    QuernTable *self = quern_table_new(&kind, context, loops);
    self->emptiness = quern_explain_lack_of_loops(context->costs);
    quern_table_add_field(self, "function", QUERN_FIELD_NAME);
    quern_table_add_field(self, "file", FIELD_FILE);
    quern_table_add_field(self, "line", FIELD_LINE);
    for (guint i = 0; i < context->n_shown; i++) {
        quern_table_add_costs(self,
                              (QuernColumn){"inclusive", _("Inclusive"),
                                            _("the loop, and what it calls"),
                                            .field = FIELD_INCLUSIVE},
                              i, FALSE);
        quern_table_add_costs(
            self, (QuernColumn){"self", _("Self"), _("the loop’s own code"), .field = FIELD_SELF},
            i, FALSE);
    }
    quern_table_add_figures(
        self, (QuernColumn){"entries", .style = QUERN_COLUMN_NUMBER, .field = FIELD_ENTRIES},
        FALSE);
    quern_table_add_figures(
        self,
        (QuernColumn){"turns", _("Turns"), .style = QUERN_COLUMN_NUMBER, .field = FIELD_TURNS},
        FALSE);
    const QuernColumn columns[] = {
        {"shape", _("Runs × Turns Each"), NULL, NULL, QUERN_COLUMN_TEXT, .field = FIELD_SHAPE},
        {"depth", _("Depth"), NULL, "depth", QUERN_COLUMN_SERIAL, .field = FIELD_DEPTH},
        {"place", _("Line"), NULL, NULL, QUERN_COLUMN_TEXT, .field = FIELD_PLACE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        quern_table_add_column(self, columns[i]);
    quern_table_add_name(self, _("Function"), NULL);
    g_autofree guint32 *functions = g_new(guint32, loops->len + 1);
    for (guint i = 0; i < loops->len; i++)
        functions[i] = ((const QuernLoop *)loops->pdata[i])->function;
    return quern_table_fill(self, loops->len, functions,
                            (QuernSort){.column = g_intern_string(sort)});
}

const QuernLoop *quern_loop_table_get_loop(const QuernTable *self, guint row)
{
    g_return_val_if_fail(self->kind == &kind && row < self->rows->len, NULL);
    return ((const GPtrArray *)self->data)->pdata[quern_table_get_row(self, row)->item];
}
