#include "gtk/quern-cell-paint.h"

#include "analysis/quern-color.h"
#include "analysis/quern-format.h"
#include "analysis/quern-name.h"
#include "gtk/quern-dialogs.h"

enum {
    PADDING = 6,
    VERTICAL_PADDING = 4,
    INDENT = 12,
    ARROW_SIZE = 16,
    DOT_SIZE = 8,
    BAR_INSET = 3,
};

#define DIM 0.7F
#define SMALL 0.85

typedef struct {
    GtkWidget *widget;
    GtkSnapshot *snapshot;
    GdkRGBA ink;
    int width;
    int top; /* of the line that is written */
    int height;
    gboolean is_bold;
    gboolean is_small;
    PangoEllipsizeMode ellipsize;
} Canvas;

static int measure_text(GtkWidget *widget, const char *text, int *height)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
    int width;
    pango_layout_get_pixel_size(layout, &width, height);
    return width;
}

typedef struct {
    int line_height;
    int percent_width;
    int share_width;  /* a percentage and a value */
    int change_width; /* the same with signs */
} Metrics;

/* Measuring is slow, and the same for every cell until the font changes. */
static const Metrics *get_metrics(GtkWidget *widget)
{
    static PangoFontDescription *font;
    static Metrics metrics;
    const PangoFontDescription *current =
        pango_context_get_font_description(gtk_widget_get_pango_context(widget));
    if (!font || !pango_font_description_equal(font, current)) {
        g_clear_pointer(&font, pango_font_description_free);
        font = pango_font_description_copy(current);
        g_autofree char *percent = quern_format_percent(0.888);
        metrics.percent_width = measure_text(widget, percent, &metrics.line_height);
        metrics.share_width = metrics.percent_width + measure_text(widget, " ≈888,888", NULL);
        metrics.change_width = measure_text(widget, "+8,888% +888,888", NULL);
    }
    return &metrics;
}

static void draw_text(const Canvas *canvas, const char *text, int left, int right,
                      PangoAlignment alignment, float opacity)
{
    if (!text || !*text || right <= left)
        return;
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(canvas->widget, text);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    if (canvas->is_bold)
        pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    if (canvas->is_small)
        pango_attr_list_insert(attributes, pango_attr_scale_new(SMALL));
    if (alignment == PANGO_ALIGN_RIGHT) {
        pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    } else {
        pango_layout_set_width(layout, (right - left) * PANGO_SCALE);
        pango_layout_set_ellipsize(layout, canvas->ellipsize);
    }
    pango_layout_set_attributes(layout, attributes);
    int width;
    int height;
    pango_layout_get_pixel_size(layout, &width, &height);
    int top = canvas->top + (canvas->height - height) / 2;
    GdkRGBA ink = canvas->ink;
    ink.alpha *= opacity;
    gtk_snapshot_save(canvas->snapshot);
    gtk_snapshot_translate(
        canvas->snapshot,
        &GRAPHENE_POINT_INIT((float)(alignment == PANGO_ALIGN_RIGHT ? right - width : left),
                             (float)top));
    gtk_snapshot_append_layout(canvas->snapshot, layout, &ink);
    gtk_snapshot_restore(canvas->snapshot);
}

static void fill_rounded(const Canvas *canvas, graphene_rect_t area, float radius,
                         const GdkRGBA *color)
{
    GskRoundedRect outline;
    gsk_rounded_rect_init_from_rect(&outline, &area, MIN(radius, area.size.width / 2));
    gtk_snapshot_push_rounded_clip(canvas->snapshot, &outline);
    gtk_snapshot_append_color(canvas->snapshot, color, &area);
    gtk_snapshot_pop(canvas->snapshot);
}

static void draw_bar(const Canvas *canvas, const QuernCell *cell, double share, GdkRGBA color)
{
    float length = (float)MIN(ABS(share), 1) * (float)(canvas->width - 2 * BAR_INSET);
    color.alpha = cell->figure.approximate ? 0.11F : cell->is_change ? 0.33F : 0.24F;
    if (length >= 0.5F)
        fill_rounded(canvas,
                     GRAPHENE_RECT_INIT(BAR_INSET, BAR_INSET, MAX(length, 2),
                                        (float)(canvas->height - 2 * BAR_INSET)),
                     4, &color);
}

/* A comparison gives each row a second, smaller line. */
static Canvas get_line(const Canvas *canvas, gboolean is_second)
{
    Canvas line = *canvas;
    line.height = canvas->height / 2 - BAR_INSET;
    line.top = is_second ? canvas->height / 2 : BAR_INSET + 1;
    line.is_small = is_second;
    return line;
}

static void draw_change(const Canvas *canvas, const QuernCell *cell, const char *value)
{
    int right = canvas->width - PADDING;
    if (!cell->is_change) {
        draw_text(canvas, value, 0, right, PANGO_ALIGN_RIGHT, DIM);
        return;
    }
    Canvas first = get_line(canvas, FALSE);
    Canvas second = get_line(canvas, TRUE);
    g_autofree char *percent = quern_cell_dup_percent(cell);
    g_autofree char *sides = quern_cell_dup_sides(cell, FALSE);
    int left = right - measure_text(canvas->widget, value, NULL);
    draw_bar(canvas, cell, cell->weight, quern_color_to_rgba(quern_color_of_change(cell->weight)));
    draw_text(&first, value, 0, right, PANGO_ALIGN_RIGHT, cell->figure.value == 0 ? DIM : 1);
    if (canvas->width < get_metrics(canvas->widget)->change_width) {
        draw_text(&second, percent, 0, right, PANGO_ALIGN_RIGHT, DIM);
        return;
    }
    first.is_small = TRUE;
    first.top++;
    draw_text(&first, percent, 0, left - PADDING - 1, PANGO_ALIGN_RIGHT, 0.85F);
    draw_text(&second, sides, 0, right, PANGO_ALIGN_RIGHT, DIM);
}

static void draw_share(const Canvas *canvas, const QuernCell *cell, const char *value)
{
    const Metrics *metrics = get_metrics(canvas->widget);
    gboolean has_room = canvas->width >= metrics->share_width + 2 * PADDING;
    g_autofree char *percent =
        has_room ? quern_cell_dup_percent(cell) : quern_cell_dup_marked_percent(cell);
    GdkRGBA color;
    if (cell->has_share &&
        gtk_style_context_lookup_color(gtk_widget_get_style_context(canvas->widget),
                                       cell->share < 0 ? "success_color" : "accent_color", &color))
        draw_bar(canvas, cell, cell->share, color);
    draw_text(canvas, percent, 0,
              has_room ? 2 * PADDING + metrics->percent_width : canvas->width - PADDING,
              PANGO_ALIGN_RIGHT, cell->figure.value == 0 ? DIM : 1);
    if (has_room || !percent)
        draw_text(canvas, value, 0, canvas->width - PADDING, PANGO_ALIGN_RIGHT,
                  percent || cell->kind != QUERN_CELL_COST ? DIM : 1);
}

static void draw_arrow(const Canvas *canvas, int left, gboolean is_open)
{
    GtkIconTheme *theme = gtk_icon_theme_get_for_display(gtk_widget_get_display(canvas->widget));
    g_autoptr(GtkIconPaintable) icon = gtk_icon_theme_lookup_icon(
        theme, is_open ? "pan-down-symbolic" : "pan-end-symbolic", NULL, ARROW_SIZE,
        gtk_widget_get_scale_factor(canvas->widget), GTK_TEXT_DIR_LTR, 0);
    int top = canvas->top + (canvas->height - ARROW_SIZE) / 2;
    gtk_snapshot_save(canvas->snapshot);
    gtk_snapshot_translate(canvas->snapshot, &GRAPHENE_POINT_INIT((float)left, (float)top));
    gtk_symbolic_paintable_snapshot_symbolic(GTK_SYMBOLIC_PAINTABLE(icon), canvas->snapshot,
                                             ARROW_SIZE, ARROW_SIZE, &canvas->ink, 1);
    gtk_snapshot_restore(canvas->snapshot);
}

static void draw_dot(const Canvas *canvas, int left, guint32 rgb)
{
    GdkRGBA color = quern_color_to_rgba(rgb);
    int top = canvas->top + (canvas->height - DOT_SIZE) / 2;
    fill_rounded(canvas, GRAPHENE_RECT_INIT((float)left, (float)top, DOT_SIZE, DOT_SIZE), DOT_SIZE,
                 &color);
}

/* Under a name: whether it is new or has vanished, and where it is. */
static void draw_detail(Canvas line, const QuernCell *cell, int left)
{
    line.ellipsize = PANGO_ELLIPSIZE_END;
    if (cell->mark) {
        int width = (int)(measure_text(line.widget, cell->mark, NULL) * SMALL) + 2 * PADDING;
        GdkRGBA color = line.ink;
        color.alpha = 0.14F;
        fill_rounded(&line,
                     GRAPHENE_RECT_INIT((float)left, (float)line.top + 1, (float)width,
                                        (float)line.height - 2),
                     (float)line.height / 2 - 1, &color);
        draw_text(&line, cell->mark, left + PADDING, left + width + PADDING, PANGO_ALIGN_LEFT, 1);
        left += width + PADDING;
    }
    draw_text(&line, cell->detail, left, line.width - PADDING, PANGO_ALIGN_LEFT, DIM);
}

typedef struct {
    GtkWidget *widget;
    int width;
} Room;

static gboolean fits(const char *text, gpointer data)
{
    const Room *room = data;
    return measure_text(room->widget, text, NULL) <= room->width;
}

static void draw_name(const Canvas *whole, QuernTable *table, const QuernTableRow *row,
                      const QuernCell *cell, const char *label)
{
    gboolean has_detail = cell->mark || (cell->detail && *cell->detail);
    Canvas first = has_detail ? get_line(whole, FALSE) : *whole;
    const Canvas *canvas = &first;
    int left = PADDING;
    if (quern_table_is_outline(table)) {
        left = row->depth * INDENT;
        if (row->flags & QUERN_TABLE_ROW_EXPANDABLE)
            draw_arrow(canvas, left + 1, row->flags & QUERN_TABLE_ROW_EXPANDED);
        left += ARROW_SIZE + 2;
    }
    if (row->function != QUERN_NONE && !(row->flags & QUERN_TABLE_ROW_DETAIL)) {
        draw_dot(canvas, left,
                 quern_color_of_function(
                     quern_graph_get_function(quern_table_get_graph(table, row), row->function)));
        left += DOT_SIZE + PADDING;
    }
    g_autofree char *fitted =
        quern_table_row_has_plain_name(table, row)
            ? quern_name_fit(label, fits, &(Room){canvas->widget, canvas->width - PADDING - left})
            : NULL;
    draw_text(canvas, fitted ? fitted : label, left, canvas->width - PADDING, PANGO_ALIGN_LEFT,
              row->flags & QUERN_TABLE_ROW_DETAIL ? 0.8F : 1);
    if (has_detail)
        draw_detail(get_line(whole, TRUE), cell, left);
}

void quern_cell_paint(GtkWidget *widget, GtkSnapshot *snapshot, QuernTable *table,
                      const QuernTableRow *row, QuernColumnStyle style, const QuernCell *cell)
{
    g_autofree char *label = quern_cell_dup_label(cell, FALSE);
    Canvas canvas = {.widget = widget,
                     .snapshot = snapshot,
                     .ellipsize = PANGO_ELLIPSIZE_END,
                     .width = gtk_widget_get_width(widget),
                     .height = gtk_widget_get_height(widget)};
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &canvas.ink);

    switch (style) {
    case QUERN_COLUMN_NAME:
        canvas.is_bold = row->flags & QUERN_TABLE_ROW_HEADING;
        canvas.ellipsize = canvas.is_bold ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END;
        draw_name(&canvas, table, row, cell, label);
        break;
    case QUERN_COLUMN_TEXT:
        draw_text(&canvas, label, PADDING, canvas.width - PADDING, PANGO_ALIGN_LEFT, DIM);
        break;
    case QUERN_COLUMN_SERIAL:
    case QUERN_COLUMN_NUMBER:
        draw_text(&canvas, label, 0, canvas.width - PADDING, PANGO_ALIGN_RIGHT,
                  cell->figure.value == 0 ? DIM : 1);
        break;
    case QUERN_COLUMN_SHARE:
        draw_share(&canvas, cell, label);
        break;
    case QUERN_COLUMN_CHANGE:
        draw_change(&canvas, cell, label);
        break;
    }
}

gboolean quern_cell_has_arrow_at(const QuernTableRow *row, double x)
{
    return row->flags & QUERN_TABLE_ROW_EXPANDABLE &&
           x < row->depth * INDENT + ARROW_SIZE + DOT_SIZE;
}

int quern_cell_measure_height(GtkWidget *widget, QuernColumnStyle style)
{
    int line_height = get_metrics(widget)->line_height;
    int second_line = style == QUERN_COLUMN_CHANGE ? (int)(line_height * SMALL) : 0;
    return line_height + second_line + 2 * VERTICAL_PADDING;
}

static int measure_content(GtkWidget *widget, QuernColumnStyle style, gboolean is_narrow)
{
    const Metrics *metrics = get_metrics(widget);
    switch (style) {
    case QUERN_COLUMN_NAME:
        return measure_text(widget, "mmmmmmmmmmmmmm", NULL);
    case QUERN_COLUMN_TEXT:
        return measure_text(widget, "mmmmm", NULL);
    case QUERN_COLUMN_SERIAL:
        return measure_text(widget, "888", NULL);
    case QUERN_COLUMN_SHARE:
        return is_narrow ? metrics->percent_width + 2 * PADDING : metrics->share_width + PADDING;
    case QUERN_COLUMN_CHANGE:
        return is_narrow ? measure_text(widget, "+888,888", NULL) : metrics->change_width;
    case QUERN_COLUMN_NUMBER:
        break;
    }
    return measure_text(widget, "888,888", NULL);
}

int quern_cell_suggest_width(GtkWidget *widget, const QuernColumn *column, guint depth,
                             gboolean is_narrow)
{
    int content = measure_content(widget, column->style, is_narrow) +
                  (column->style == QUERN_COLUMN_NAME ? (int)depth * INDENT : 0);
    return MAX(content, measure_text(widget, column->title, NULL) + ARROW_SIZE / 2) + 2 * PADDING +
           2;
}
