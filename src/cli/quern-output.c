#include "cli/quern-output.h"

#include "base/quern-text.h"
#include "present/quern-csv.h"
#include "present/quern-format.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Wider names push their own row's columns along, rather than those of all rows. */
enum {
    MAX_NAME_WIDTH = 56,
    MIN_CUT_WIDTH = 14,
};

static void write_text(FILE *stream, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    const char *charset;
    /* The C locale, common on servers and in CI, says nothing about what the reader can show. */
    gboolean keep = g_get_charset(&charset) || g_str_equal(setlocale(LC_CTYPE, NULL), "C");
    g_autofree char *target = keep ? NULL : g_strconcat(charset, "//TRANSLIT", NULL);
    g_autofree char *converted =
        keep ? NULL : g_convert(text, -1, target, "UTF-8", NULL, NULL, NULL);
    (void)fputs(converted ? converted : text, stream);
}

void quern_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_text(stdout, format, arguments);
    va_end(arguments);
}

void quern_print_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_text(stderr, format, arguments);
    va_end(arguments);
}

void quern_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = quern_text_printable(raw);
    quern_print_note("%s: %s\n", g_get_prgname(), message);
}

gboolean quern_output_can_redraw(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void quern_print_heading(const char *text)
{
    const char *no_color = g_getenv("NO_COLOR");
    gboolean is_bold = isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
                       g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    quern_print(is_bold ? "\033[1m%s\033[0m\n" : "%s\n", text);
}

/* A column of the printed text. A share takes two: its value and its percentage. */
typedef struct {
    guint column;
    gboolean is_percent;
    gboolean is_text;
    guint width;
    int room; /* that its text is cut to, or 0 */
} Field;

/* Figures come first, so that no long name stands between them. */
static GArray *list_fields(QuernTable *table)
{
    GArray *fields = g_array_new(FALSE, FALSE, sizeof(Field));
    for (gboolean is_text = FALSE; is_text <= TRUE; is_text++) {
        for (guint i = 0; i < quern_table_get_n_columns(table); i++) {
            const QuernColumn *column = quern_table_get_column(table, i);
            if (!column->title || is_text != (column->style <= QUERN_COLUMN_TEXT))
                continue;
            g_array_append_vals(fields, &(Field){.column = i, .is_text = is_text}, 1);
            if (column->style >= QUERN_COLUMN_SHARE)
                g_array_append_vals(fields, &(Field){.column = i, .is_percent = TRUE}, 1);
        }
    }
    return fields;
}

static gboolean fits(const char *text, gpointer room)
{
    return (int)quern_text_width(text) <= GPOINTER_TO_INT(room);
}

/* QUERN_NONE is the header. */
static char *dup_field(QuernTable *table, guint row, const Field *field, gboolean *is_approximate)
{
    if (row == QUERN_NONE)
        return g_strdup(field->is_percent ? "%"
                                          : quern_table_get_column(table, field->column)->title);
    g_auto(QuernCell) cell = {0};
    quern_table_get_cell(table, row, field->column, &cell);
    *is_approximate |= cell.figure.approximate && cell.kind != QUERN_CELL_RECURSIVE;
    if (field->is_percent)
        return cell.has_share ? quern_cell_dup_percent(&cell) : g_strdup("");
    /* A pipe gets whole names, for grep. */
    static int is_terminal = -1;
    if (is_terminal < 0)
        is_terminal = isatty(STDOUT_FILENO);
    g_autofree char *label =
        quern_cell_dup_label(&cell, cell.kind != QUERN_CELL_NAME || !is_terminal);
    gboolean is_name = quern_table_get_column(table, field->column)->style == QUERN_COLUMN_NAME;
    /* A comparison has a column for its marks. */
    gboolean has_mark = cell.mark && !quern_table_is_comparing(table);
    if (field->room > 0) {
        int room = field->room - (has_mark ? (int)quern_text_width(cell.mark) + 3 : 0);
        g_autofree char *whole = label;
        label = quern_rivals_fit(quern_table_get_column(table, field->column)->rivals, whole, fits,
                                 GINT_TO_POINTER(room));
    }
    g_autofree char *marked = has_mark ? g_strdup_printf("%s (%s)", label, cell.mark) : NULL;
    int indent = is_name ? quern_table_get_row(table, row)->depth * 2 : 0;
    if (!marked && indent == 0)
        return g_steal_pointer(&label);
    return g_strdup_printf("%*s%s", indent, "", marked ? marked : label);
}

/* The fields of each line from the header on, each ending in a 0. They give @fields their widths.
 */
static GString *collect_fields(QuernTable *table, guint n_rows, GArray *fields,
                               gboolean *is_approximate)
{
    GString *texts = g_string_new(NULL);
    for (guint line = 0; line <= n_rows; line++) {
        for (guint i = 0; i < fields->len; i++) {
            Field *field = &g_array_index(fields, Field, i);
            g_autofree char *text =
                dup_field(table, line > 0 ? line - 1 : QUERN_NONE, field, is_approximate);
            guint width = field->is_text && i + 1 == fields->len ? 0 : quern_text_width(text);
            field->width = MAX(field->width, field->room > 0 ? width : MIN(width, MAX_NAME_WIDTH));
            g_string_append_len(texts, text, (gssize)strlen(text) + 1);
        }
    }
    return texts;
}

/* On a terminal, columns that know how to be cut share what the others leave of a line. */
static void fit_fields(QuernTable *table, guint n_rows, GArray *fields)
{
    struct winsize size = {0};
    g_autofree int *widths = g_new0(int, fields->len + 1);
    gboolean can_cut = FALSE;
    for (guint i = 0; i < fields->len; i++) {
        const QuernRivals *rivals =
            quern_table_get_column(table, g_array_index(fields, Field, i).column)->rivals;
        widths[i] = rivals ? MAX(quern_rivals_get_width(rivals), MIN_CUT_WIDTH) : 0;
        can_cut |= rivals != NULL;
    }
    if (!can_cut || ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return;
    g_string_free(collect_fields(table, n_rows, fields, &(gboolean){FALSE}), TRUE);
    int room = size.ws_col + 2;
    for (guint i = 0; i < fields->len; i++) {
        int width = (int)g_array_index(fields, Field, i).width;
        room -= 2 + (widths[i] > 0 ? 0 : width);
        widths[i] = widths[i] > 0 ? MAX(widths[i], width) : 0;
    }
    int limit = MAX(quern_limit_widths(widths, fields->len, room), MIN_CUT_WIDTH);
    for (guint i = 0; i < fields->len; i++) {
        g_array_index(fields, Field, i).room = MIN(widths[i], limit);
        g_array_index(fields, Field, i).width = 0;
    }
}

/* Returns the text after those of this line. */
static const char *lay_out_line(GString *line, const GArray *fields, const char *text)
{
    g_string_truncate(line, 0);
    for (guint i = 0; i < fields->len; i++, text += strlen(text) + 1) {
        const Field *field = &g_array_index(fields, Field, i);
        g_string_append(line, i == 0 ? "" : field->is_percent ? " " : "  ");
        g_string_append(line, field->is_text ? text : "");
        for (guint width = field->width ? quern_text_width(text) : 0; width < field->width; width++)
            g_string_append_c(line, ' ');
        g_string_append(line, field->is_text ? "" : text);
    }
    g_strchomp(line->str);
    return text;
}

void quern_print_table_with_note(QuernTable *table, guint max_rows, const char *note)
{
    g_autoptr(GArray) fields = list_fields(table);
    guint n_rows = MIN(quern_table_get_n_rows(table), max_rows);
    gboolean is_approximate = FALSE;
    fit_fields(table, n_rows, fields);
    g_autoptr(GString) texts = collect_fields(table, n_rows, fields, &is_approximate);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *text = lay_out_line(line, fields, texts->str);
    quern_print_heading(line->str);
    for (guint row = 0; row < n_rows; row++) {
        text = lay_out_line(line, fields, text);
        quern_print("%s\n", line->str);
    }
    if (is_approximate && note)
        quern_print("≈ %s\n", note);
}

static const char *explain_approximation(const QuernTable *table)
{
    if (table->context.costs && quern_costs_get_pruning(table->context.costs))
        return _(
            "marks an estimate: the profile has pairs of caller and callee, not whole stacks.");
    return _("marks a figure that the profile does not give exactly, as in a cycle of calls.");
}

void quern_print_table(QuernTable *table, guint max_rows)
{
    quern_print_table_with_note(table, max_rows, explain_approximation(table));
}

char *quern_quote_markdown(const char *raw)
{
    g_autofree char *text = quern_text_printable(raw);
    gsize longest = 0;
    for (const char *run = text; (run = strchr(run, '`')); run += strspn(run, "`"))
        longest = MAX(longest, strspn(run, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    return *text ? g_strjoin(longest > 0 ? " " : "", fence, text, fence, NULL) : g_strdup("");
}

/* QUERN_NONE is the header, where the name of an event can stand. */
static void print_markdown_line(QuernTable *table, guint row, const GArray *fields,
                                gboolean *is_approximate)
{
    for (guint i = 0; i < fields->len; i++) {
        const Field *field = &g_array_index(fields, Field, i);
        g_autofree char *text = dup_field(table, row, field, is_approximate);
        gboolean is_quoted =
            row == QUERN_NONE ? strpbrk(text, "`*_[<&@#\\:~$") != NULL : field->is_text;
        g_autofree char *quoted = is_quoted ? quern_quote_markdown(text) : g_strdup(text);
        g_autoptr(GString) cell = g_string_new(quoted);
        g_string_replace(cell, "|", "\\|", 0);
        quern_print("| %s ", cell->str);
    }
    quern_print("|\n");
}

void quern_print_markdown(QuernTable *table, guint max_rows)
{
    g_autoptr(GArray) fields = list_fields(table);
    gboolean is_approximate = FALSE;
    print_markdown_line(table, QUERN_NONE, fields, &is_approximate);
    for (guint i = 0; i < fields->len; i++)
        quern_print("%s", g_array_index(fields, Field, i).is_text ? "|---" : "|--:");
    quern_print("|\n");
    for (guint row = 0; row < MIN(quern_table_get_n_rows(table), max_rows); row++)
        print_markdown_line(table, row, fields, &is_approximate);
    /* The blank line ends the table. */
    quern_print("\n");
    if (is_approximate)
        quern_print("≈ %s\n", explain_approximation(table));
}

void quern_print_rest(guint n_rows, guint max_rows)
{
    if (n_rows <= max_rows)
        return;
    g_autofree char *rest = quern_format_integer(n_rows - max_rows);
    quern_print(ngettext("… and %s more; --limit 0 lists all.\n",
                         "… and %s more; --limit 0 lists all.\n", n_rows - max_rows),
                rest);
}

void quern_print_csv(QuernTable *table, guint max_rows, gboolean with_header)
{
    g_autoptr(GString) csv = g_string_new(NULL);
    if (with_header)
        quern_csv_append_header(csv, table);
    quern_csv_append_rows(csv, table, max_rows);
    (void)fputs(csv->str, stdout);
}

gboolean quern_output_finish(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return TRUE;
    quern_complain(_("cannot write the result: %s"), g_strerror(errno));
    return FALSE;
}
