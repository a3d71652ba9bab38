#include "present/quern-csv.h"

static void append_text(GString *csv, const char *text)
{
    /* A spreadsheet would run these as formulas, quoted or not. */
    gboolean is_formula = *text != '\0' && strchr("=+-@", *text);
    if (!is_formula && !strpbrk(text, "\",;")) {
        g_string_append(csv, text);
        return;
    }
    g_autoptr(GString) quoted = g_string_new(text);
    g_string_replace(quoted, "\"", "\"\"", 0);
    g_string_append_printf(csv, "\"%s%s\"", is_formula ? "'" : "", quoted->str);
}

static void append_cell(GString *csv, QuernTable *table, guint row, guint column)
{
    g_auto(QuernCell) cell = {0};
    quern_table_get_cell(table, row, column, &cell);
    g_autofree char *text = quern_cell_dup_raw(&cell);
    if (cell.kind <= QUERN_CELL_LOCATION)
        append_text(csv, text);
    else
        g_string_append(csv, text);
}

/* QUERN_NONE is the header. */
static void append_line(GString *csv, QuernTable *table, guint row)
{
    const char *separator = "";
    for (guint column = 0; column < quern_table_get_n_columns(table); column++) {
        const char *name = quern_table_get_column(table, column)->csv_name;
        if (!name)
            continue;
        g_string_append(csv, separator);
        separator = ",";
        if (row == QUERN_NONE)
            append_text(csv, name);
        else
            append_cell(csv, table, row, column);
    }
    g_string_append_c(csv, '\n');
}

void quern_csv_append_header(GString *csv, QuernTable *table)
{
    append_line(csv, table, QUERN_NONE);
}

void quern_csv_append_rows(GString *csv, QuernTable *table, guint max_rows)
{
    for (guint row = 0; row < MIN(quern_table_get_n_rows(table), max_rows); row++)
        append_line(csv, table, row);
}

GBytes *quern_csv_from_table(QuernTable *table)
{
    g_return_val_if_fail(QUERN_IS_TABLE(table), NULL);
    GString *csv = g_string_new(NULL);
    quern_csv_append_header(csv, table);
    quern_csv_append_rows(csv, table, G_MAXUINT);
    return g_string_free_to_bytes(csv);
}
