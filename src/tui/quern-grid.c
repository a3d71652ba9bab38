#include "tui/quern-grid.h"

#include "present/quern-color.h"

enum {
    GAP = 1,
    FIGURE_WIDTH = 8,
    CHANGE_WIDTH = 2 * FIGURE_WIDTH + 1,
    SIDES_WIDTH = CHANGE_WIDTH + 2,
    MIN_NAME_WIDTH = 24,
    GOOD_NAME_WIDTH = 30,
    MIN_WIDTH_FOR_TIMES = 70,
    MIN_TEXT_WIDTH = 10,
    MIN_RIVAL_WIDTH = 12,
    MIN_BAR_WIDTH = 4,
    MAX_BAR_WIDTH = 10,
};

typedef struct {
    guint column;
    int x;
    int width;
    int extra_width;   /* for the bar of a share, or the two sides of a change */
    int percent_width; /* of a change */
} Field;

void quern_grid_clear(QuernGrid *self)
{
    g_clear_pointer(&self->fields, g_array_unref);
}

void quern_grid_update(QuernGrid *self)
{
    self->table = quern_table_model_get_table(self->model);
    quern_grid_clear(self);
    quern_scroll_place(&self->scroll, self->scroll.room,
                       self->table ? quern_table_get_n_rows(self->table) : 0);
}

const QuernTableRow *quern_grid_get_row(const QuernGrid *self)
{
    return self->scroll.cursor < self->scroll.length
               ? quern_table_get_row(self->table, self->scroll.cursor)
               : NULL;
}

void quern_grid_go_to_parent(QuernGrid *self)
{
    const QuernTableRow *row = quern_grid_get_row(self);
    while (row && row->depth > 0 && quern_grid_get_row(self)->depth >= row->depth)
        self->scroll.cursor--;
}

static void choose_sort(guint column, gpointer model)
{
    QuernTable *table = quern_table_model_get_table(model);
    if (table && column < quern_table_get_n_columns(table))
        quern_table_model_sort_by(model, quern_table_get_column(table, column)->id);
}

QuernPopup *quern_grid_offer_sort(const QuernGrid *self)
{
    const char *current = quern_table_model_get_sort(self->model).column;
    QuernPopup *popup = quern_popup_new(_("Sort By"), choose_sort, self->model);
    for (guint i = 0; i < quern_table_get_n_columns(self->table); i++) {
        const QuernColumn *column = quern_table_get_column(self->table, i);
        if (column->title)
            quern_popup_add(popup, column->title, i, g_strcmp0(column->id, current) == 0);
    }
    return popup;
}

static const QuernColumn *get_column(const QuernGrid *self, const Field *field)
{
    return quern_table_get_column(self->table, field->column);
}

char *quern_grid_dup_cell_text(const QuernCell *cell, gboolean shows_values)
{
    return cell->has_share && !cell->is_change && !shows_values
               ? quern_cell_dup_marked_percent(cell)
               : quern_cell_dup_label(cell, FALSE);
}

/* A time means something by itself, so it stands beside its share where there is room. */
static char *dup_text(const QuernGrid *self, const QuernCell *cell, gboolean shows_values)
{
    g_autofree char *text = quern_grid_dup_cell_text(cell, shows_values);
    if (shows_values || !cell->has_share || cell->is_change ||
        !quern_measure_is_time(cell->measure) || self->scroll.room.width < MIN_WIDTH_FOR_TIMES)
        return g_steal_pointer(&text);
    g_autofree char *time = quern_cell_dup_label(cell, FALSE);
    return g_strdup_printf("%s %*s%s", text, MAX(FIGURE_WIDTH - 1 - quern_screen_measure(time), 0),
                           "", time);
}

/* Takes @text, which may be NULL. */
static void widen(int *width, char *text, int margin)
{
    g_autofree char *owned = text;
    if (owned)
        *width = MAX(*width, quern_screen_measure(owned) + margin);
}

/* Wider than usual where a figure in sight needs it: one that is cut reads as another. The width of
 * a share is without its bar, and @extra_width is what the sides of a change would like. */
static Field measure_field(const QuernGrid *self, guint index, gboolean shows_values)
{
    const QuernColumn *column = quern_table_get_column(self->table, index);
    Field field = {.column = index};
    if (column->style <= QUERN_COLUMN_TEXT) {
        field.width = column->style == QUERN_COLUMN_NAME ? MIN_NAME_WIDTH : 0;
        return field;
    }
    int overhang = column->style == QUERN_COLUMN_SHARE ? MIN_BAR_WIDTH : 0;
    field.width = column->style == QUERN_COLUMN_SERIAL ? 0 : FIGURE_WIDTH;
    if (column->style == QUERN_COLUMN_CHANGE) {
        field.width = CHANGE_WIDTH - FIGURE_WIDTH;
        field.percent_width = FIGURE_WIDTH;
    }
    for (guint position = self->scroll.top;
         quern_scroll_get_line(&self->scroll, position).height > 0; position++) {
        g_auto(QuernCell) cell = {0};
        quern_table_get_cell(self->table, position, index, &cell);
        widen(&field.width, dup_text(self, &cell, shows_values), -overhang);
        if (cell.is_change) {
            widen(&field.percent_width, quern_cell_dup_percent(&cell), 1);
            widen(&field.extra_width, quern_cell_dup_sides(&cell, FALSE), 0);
        }
    }
    field.width =
        MAX(field.width + field.percent_width, quern_screen_measure(column->title) + 1 - overhang);
    field.width = MAX(field.width, shows_values ? field.extra_width : 0);
    if (column->style == QUERN_COLUMN_CHANGE)
        field.extra_width = MAX(field.extra_width, SIDES_WIDTH);
    return field;
}

/* Columns that know how to be cut share what the figures leave. Where that is too little, the last
 * of the other columns give way. */
static void lay_out_by_rivals(QuernGrid *self, QuernRect rect)
{
    Field *fields = (Field *)self->fields->data;
    guint n_fields = self->fields->len;
    g_autofree int *wishes = g_new0(int, n_fields);
    int room = rect.width + GAP;
    int need = 0;
    for (guint i = 0; i < n_fields; i++) {
        const QuernRivals *rivals = get_column(self, &fields[i])->rivals;
        wishes[i] = rivals ? MAX(quern_rivals_get_width(rivals), MIN_RIVAL_WIDTH) : 0;
        room -= GAP + (rivals ? 0 : fields[i].width);
        need += rivals ? MIN_RIVAL_WIDTH : 0;
    }
    for (guint i = n_fields; room < need && i-- > 0;) {
        room += wishes[i] > 0 ? 0 : fields[i].width + GAP;
        fields[i].width = 0;
    }
    int limit = quern_limit_widths(wishes, n_fields, room);
    for (guint i = 0; i < n_fields; i++)
        room -= MIN(wishes[i], limit);
    for (guint i = 0; i < n_fields; i++) {
        if (wishes[i] > 0)
            fields[i].width = MIN(wishes[i], limit) +
                              (get_column(self, &fields[i])->style == QUERN_COLUMN_NAME ? room : 0);
        fields[i].x = quern_rect_take_columns(&rect, fields[i].width).x;
        quern_rect_take_columns(&rect, fields[i].width > 0 ? GAP : 0);
    }
}

/* Spare room goes to bars, then to names, then to other text. */
static void lay_out(QuernGrid *self, QuernRect rect, gboolean shows_values)
{
    int counts[QUERN_COLUMN_CHANGE + 1] = {0};
    int spare = rect.width;
    int sides = 0;
    gboolean has_rivals = FALSE;
    g_clear_pointer(&self->fields, g_array_unref);
    self->fields = g_array_new(FALSE, FALSE, sizeof(Field));
    for (guint i = 0; i < quern_table_get_n_columns(self->table); i++) {
        const QuernColumn *column = quern_table_get_column(self->table, i);
        if (!column->title)
            continue;
        Field field = measure_field(self, i, shows_values);
        g_array_append_val(self->fields, field);
        spare -= field.width + (column->style == QUERN_COLUMN_TEXT ? 0 : GAP);
        sides += field.extra_width;
        counts[column->style]++;
        has_rivals |= column->rivals != NULL;
    }
    if (has_rivals) {
        lay_out_by_rivals(self, rect);
        return;
    }
    int bar = CLAMP(rect.width / 16, MIN_BAR_WIDTH, MAX_BAR_WIDTH);
    spare -= counts[QUERN_COLUMN_SHARE] * bar;
    gboolean has_sides = spare >= sides;
    spare -= has_sides ? sides : 0;
    int indent = (int)self->table->depth;
    int for_text = (spare - (GOOD_NAME_WIDTH - MIN_NAME_WIDTH) - indent) *
                       (counts[QUERN_COLUMN_TEXT] > 1 ? 4 : 2) / 5 +
                   MIN_TEXT_WIDTH / 2;
    int text = for_text / MAX(counts[QUERN_COLUMN_TEXT], 1);
    text = text >= MIN_TEXT_WIDTH ? text : 0;
    spare -= counts[QUERN_COLUMN_TEXT] * text;
    for (guint i = 0; i < self->fields->len; i++) {
        Field *field = &g_array_index(self->fields, Field, i);
        QuernColumnStyle style = get_column(self, field)->style;
        field->extra_width = style == QUERN_COLUMN_SHARE ? bar : has_sides ? field->extra_width : 0;
        field->width += style == QUERN_COLUMN_NAME   ? MAX(spare, -MIN_NAME_WIDTH / 2)
                        : style == QUERN_COLUMN_TEXT ? MAX(text - GAP, 0)
                                                     : field->extra_width;
        QuernRect room = quern_rect_take_columns(&rect, field->width);
        field->x = room.x;
        field->width = room.width < field->width && style > QUERN_COLUMN_TEXT ? 0 : room.width;
        quern_rect_take_columns(&rect, field->width > 0 ? GAP : 0);
    }
}

static void draw_titles(const QuernGrid *self, QuernRect line)
{
    QuernSort sort = quern_table_model_get_sort(self->model);
    quern_screen_write(line, "", A_UNDERLINE, QUERN_FIT_LEFT);
    for (guint i = 0; i < self->fields->len; i++) {
        const Field *field = &g_array_index(self->fields, Field, i);
        const QuernColumn *column = get_column(self, field);
        const char *arrow = g_strcmp0(column->id, sort.column) != 0 ? ""
                            : sort.ascending                        ? "▴"
                                                                    : "▾";
        gboolean is_text = column->style <= QUERN_COLUMN_TEXT;
        g_autofree char *title = is_text ? g_strconcat(column->title, arrow, NULL)
                                         : g_strconcat(arrow, column->title, NULL);
        quern_screen_write((QuernRect){field->x, line.y, field->width, line.height}, title,
                           A_BOLD | A_UNDERLINE, is_text ? QUERN_FIT_LEFT : QUERN_FIT_RIGHT);
    }
}

/* A tree that is deeper than its column slides left, so that the cursor's row can be read. */
static int get_indent(const QuernGrid *self, const Field *field, const QuernTableRow *row)
{
    int slide = MAX(quern_grid_get_row(self)->depth - MAX(field->width - MIN_NAME_WIDTH, 0), 0);
    return MAX(row->depth - slide, 0);
}

static gboolean fits(const char *text, gpointer width)
{
    return quern_screen_measure(text) <= GPOINTER_TO_INT(width);
}

static void draw_name(const QuernGrid *self, const QuernTableRow *row, QuernRect rect,
                      const char *label, const char *mark, attr_t style)
{
    const QuernCosts *costs = quern_table_model_get_costs(self->model);
    if (self->table->is_outline)
        quern_screen_append(&rect,
                            !(row->flags & QUERN_TABLE_ROW_EXPANDABLE) ? " "
                            : row->flags & QUERN_TABLE_ROW_EXPANDED    ? "▾"
                                                                       : "▸",
                            style);
    if (row->function != QUERN_NONE && !(row->flags & QUERN_TABLE_ROW_DETAIL) &&
        quern_screen_has_colors())
        quern_screen_append(&rect, "●",
                            style & A_REVERSE
                                ? style
                                : quern_screen_tint(quern_color_of_function(
                                      quern_costs_get_function(costs, row->function))));
    if (row->function != QUERN_NONE || self->table->is_outline)
        quern_screen_append(&rect, " ", style);
    if (mark) {
        quern_screen_append(&rect, mark, style | A_BOLD);
        quern_screen_append(&rect, ": ", style);
    }
    gboolean is_heading = row->flags & QUERN_TABLE_ROW_HEADING;
    g_autofree char *fitted = quern_table_row_has_plain_name(self->table, row)
                                  ? quern_screen_fit_name(label, rect.width)
                                  : NULL;
    quern_screen_write(rect, fitted ? fitted : label, style | (is_heading ? A_BOLD : 0),
                       is_heading ? QUERN_FIT_MIDDLE : QUERN_FIT_LEFT);
}

/* Where there is no room for both, the sides take the place of the change on request. */
static void draw_change(const QuernCell *cell, const Field *field, QuernRect rect, attr_t style,
                        gboolean shows_values)
{
    g_autofree char *sides = quern_cell_dup_sides(cell, FALSE);
    g_autofree char *value = quern_cell_dup_label(cell, FALSE);
    g_autofree char *percent = quern_cell_dup_percent(cell);
    gboolean is_plain = !(style & A_REVERSE);
    if (shows_values && field->extra_width == 0) {
        quern_screen_write(rect, sides, style, QUERN_FIT_RIGHT);
        return;
    }
    quern_screen_write(quern_rect_take_columns(&rect, field->extra_width), sides,
                       is_plain ? style | A_DIM : style, QUERN_FIT_RIGHT);
    attr_t ink = cell->figure.value == 0
                     ? A_DIM
                     : quern_screen_ink(cell->figure.value > 0 ? QUERN_INK_HEAT : QUERN_INK_ACCENT);
    quern_screen_write(quern_rect_take_columns(&rect, rect.width - field->percent_width), value,
                       is_plain ? style | ink : style, QUERN_FIT_RIGHT);
    quern_screen_write(rect, percent ? percent : "", style, QUERN_FIT_RIGHT);
}

static void draw_cell(const QuernGrid *self, guint position, const Field *field, QuernRect rect,
                      attr_t style, gboolean shows_values)
{
    const QuernTableRow *row = quern_table_get_row(self->table, position);
    const QuernColumn *column = get_column(self, field);
    g_auto(QuernCell) cell = {0};
    quern_table_get_cell(self->table, position, field->column, &cell);
    g_autofree char *text = dup_text(self, &cell, shows_values);
    if (column->rivals) {
        g_autofree char *whole = text;
        int room = rect.width - (cell.mark ? quern_screen_measure(cell.mark) + 2 : 0);
        text = quern_rivals_fit(column->rivals, whole, fits, GINT_TO_POINTER(room));
    }
    if (cell.is_change) {
        draw_change(&cell, field, rect, style, shows_values);
    } else if (column->style == QUERN_COLUMN_NAME) {
        quern_rect_take_columns(&rect, get_indent(self, field, row));
        draw_name(self, row, rect, text, cell.mark, style);
    } else if (column->style == QUERN_COLUMN_TEXT) {
        quern_screen_write(rect, text, style & A_REVERSE ? style : style | A_DIM, QUERN_FIT_LEFT);
    } else {
        int width = quern_screen_write(rect, text, style, QUERN_FIT_RIGHT);
        rect.width = MIN(field->extra_width, rect.width - width);
        if (cell.has_share)
            quern_screen_write_bar(rect, cell.share,
                                   style & A_REVERSE ? style : quern_screen_ink(QUERN_INK_ACCENT));
    }
}

static const char *get_mark(const QuernGrid *self, guint row)
{
    static const char *const marks[] = {[QUERN_CHECK_NONE] = "",
                                        [QUERN_CHECK_OFF] = "[ ] ",
                                        [QUERN_CHECK_ON] = "[x] ",
                                        [QUERN_CHECK_FIRST] = "[●] "};
    return row < self->scroll.length ? marks[quern_table_model_get_check(self->model, row)] : "";
}

void quern_grid_draw(QuernGrid *self, QuernRect rect, gboolean has_focus, gboolean shows_values)
{
    QuernRect titles = quern_rect_take_lines(&rect, self->table ? 1 : 0);
    quern_scroll_place(&self->scroll, rect, self->scroll.length);
    const char *emptiness = quern_view_model_get_emptiness(QUERN_VIEW_MODEL(self->model));
    if (self->scroll.length == 0 && emptiness)
        quern_screen_write_placeholder(rect, emptiness);
    if (!self->table)
        return;
    quern_rect_take_columns(&rect, quern_screen_measure(get_mark(self, 0)));
    lay_out(self, rect, shows_values);
    draw_titles(self, titles);
    QuernRect line;
    for (guint position = self->scroll.top;
         (line = quern_scroll_get_line(&self->scroll, position)).height > 0; position++) {
        attr_t style = position != self->scroll.cursor ? A_NORMAL
                       : has_focus                     ? A_REVERSE
                       : self->keeps_highlight         ? A_BOLD | A_UNDERLINE
                                                       : A_NORMAL;
        quern_screen_write(line, get_mark(self, position), style, QUERN_FIT_LEFT);
        for (guint i = 0; i < self->fields->len; i++) {
            const Field *field = &g_array_index(self->fields, Field, i);
            draw_cell(self, position, field, (QuernRect){field->x, line.y, field->width, 1}, style,
                      shows_values);
        }
    }
}

QuernHit quern_grid_click(QuernGrid *self, int x, int y)
{
    guint position = quern_scroll_find(&self->scroll, x, y);
    if (position != QUERN_NONE)
        self->scroll.cursor = position;
    for (guint i = 0; self->fields && i < self->fields->len; i++) {
        const Field *field = &g_array_index(self->fields, Field, i);
        if (quern_rect_contains((QuernRect){field->x, self->scroll.room.y - 1, field->width, 1}, x,
                                y)) {
            quern_table_model_sort_by(self->model, get_column(self, field)->id);
            return QUERN_HIT_NOTHING;
        }
        if (position != QUERN_NONE && i == 0 && x < field->x)
            return QUERN_HIT_MARK;
        if (position != QUERN_NONE && get_column(self, field)->style == QUERN_COLUMN_NAME &&
            quern_grid_get_row(self)->flags & QUERN_TABLE_ROW_EXPANDABLE &&
            ABS(x - field->x - get_indent(self, field, quern_grid_get_row(self))) <= 1)
            return QUERN_HIT_ARROW;
    }
    return position == QUERN_NONE ? QUERN_HIT_NOTHING : QUERN_HIT_ROW;
}
