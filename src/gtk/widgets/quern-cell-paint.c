#include "gtk/widgets/quern-cell-paint.h"

#include "code/quern-name.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-color.h"
#include "present/quern-format.h"

enum {
    PADDING = 6,
    VERTICAL_PADDING = 4,
    INDENT = 12,
    ARROW_SIZE = 16,
    MARK_HEIGHT = 19,
    DOT_SIZE = 8,
    LINE_INSET = 3,
    BAR_HEIGHT = 3,
};

#define DIM (quern_wants_high_contrast() ? 1 : 0.7F)
#define SMALL 0.85
#define SMALLEST 0.7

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
    int share_width; /* a percentage and a value */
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
    }
    return &metrics;
}

/* Of one line, @scale times the size that @canvas asks for. */
static PangoLayout *make_layout(const Canvas *canvas, const char *text, gboolean is_figure,
                                double scale)
{
    PangoLayout *layout = gtk_widget_create_pango_layout(canvas->widget, text);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    scale *= canvas->is_small ? SMALL : 1;
    if (canvas->is_bold)
        pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    if (scale != 1)
        pango_attr_list_insert(attributes, pango_attr_scale_new(scale));
    if (is_figure)
        pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    pango_layout_set_attributes(layout, attributes);
    return layout;
}

static int get_width(PangoLayout *layout)
{
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width;
}

static void draw_layout(const Canvas *canvas, PangoLayout *layout, int left, float opacity)
{
    int height;
    pango_layout_get_pixel_size(layout, NULL, &height);
    int top = canvas->top + (canvas->height - height) / 2;
    GdkRGBA ink = canvas->ink;
    ink.alpha *= opacity;
    gtk_snapshot_save(canvas->snapshot);
    gtk_snapshot_translate(canvas->snapshot, &GRAPHENE_POINT_INIT((float)left, (float)top));
    gtk_snapshot_append_layout(canvas->snapshot, layout, &ink);
    gtk_snapshot_restore(canvas->snapshot);
}

static void draw_text(const Canvas *canvas, const char *text, int left, int right, float opacity)
{
    if (!text || !*text || right <= left)
        return;
    g_autoptr(PangoLayout) layout = make_layout(canvas, text, FALSE, 1);
    pango_layout_set_width(layout, (right - left) * PANGO_SCALE);
    pango_layout_set_ellipsize(layout, canvas->ellipsize);
    draw_layout(canvas, layout, left, opacity);
}

/* In smaller type if need be. NULL if it is wider than @room even so: a figure that is cut reads as
 * another. */
static PangoLayout *fit_figure(const Canvas *canvas, const char *text, int room)
{
    for (double scale = 1; text && scale >= SMALLEST;) {
        g_autoptr(PangoLayout) layout = make_layout(canvas, text, TRUE, scale);
        int width = get_width(layout);
        if (width <= room)
            return g_steal_pointer(&layout);
        scale *= MIN((double)room / MAX(width, 1), 0.95);
    }
    return NULL;
}

/* Draws @text whole, to end at @right, or not at all. Returns where it starts, or -1. */
static int draw_figure(const Canvas *canvas, const char *text, int right, float opacity)
{
    g_autoptr(PangoLayout) layout = fit_figure(canvas, text, right);
    if (!layout)
        return -1;
    draw_layout(canvas, layout, right - get_width(layout), opacity);
    return right - get_width(layout);
}

/* The same at the end of the cell, with an ellipsis for a value that does not fit. */
static int draw_value(const Canvas *canvas, const char *value, float opacity)
{
    int left = *value ? draw_figure(canvas, value, canvas->width - PADDING, opacity) : 0;
    if (left < 0)
        draw_figure(canvas, "…", canvas->width - PADDING, opacity);
    return left;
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

/* Under the figures, so that it never cuts through one. */
static void draw_bar(const Canvas *canvas, const QuernCell *cell, double share, GdkRGBA color)
{
    graphene_rect_t bar = GRAPHENE_RECT_INIT(PADDING + 2, (float)(canvas->height - BAR_HEIGHT - 1),
                                             (float)(canvas->width - 2 * PADDING - 2), BAR_HEIGHT);
    if (bar.size.width <= 0)
        return;
    color.alpha = 0.1F;
    fill_rounded(canvas, bar, BAR_HEIGHT / 2.0F, &color);
    bar.size.width *= (float)MIN(ABS(share), 1);
    color.alpha = cell->figure.approximate ? 0.45F : quern_wants_high_contrast() ? 1 : 0.8F;
    if (bar.size.width >= 0.5F)
        fill_rounded(canvas, bar, BAR_HEIGHT / 2.0F, &color);
}

/* A comparison gives each row a second, smaller line. */
static Canvas get_line(const Canvas *canvas, gboolean is_second)
{
    Canvas line = *canvas;
    line.height = canvas->height / 2 - LINE_INSET;
    line.top = is_second ? canvas->height / 2 - 1 : LINE_INSET;
    line.is_small = is_second;
    return line;
}

/* The change, and under it its percentage. The two sides are left to the tooltip. */
static void draw_change(const Canvas *canvas, const QuernCell *cell, const char *value)
{
    if (!cell->is_change || cell->figure.value == 0) {
        draw_value(canvas, value, DIM);
        return;
    }
    Canvas first = get_line(canvas, FALSE);
    Canvas second = get_line(canvas, TRUE);
    g_autofree char *percent = quern_cell_dup_percent(cell);
    draw_bar(canvas, cell, cell->weight, quern_color_to_rgba(quern_color_of_change(cell->weight)));
    if (draw_value(&first, value, 1) >= 0)
        draw_figure(&second, percent, canvas->width - PADDING, DIM);
}

/* Side by side. Returns FALSE, with nothing drawn, if there is no room for both. */
static gboolean draw_percent_and_value(const Canvas *canvas, const QuernCell *cell,
                                       const char *value)
{
    const Metrics *metrics = get_metrics(canvas->widget);
    if (canvas->width < metrics->share_width + 2 * PADDING)
        return FALSE;
    g_autofree char *percent = quern_cell_dup_percent(cell);
    int middle = 2 * PADDING + metrics->percent_width;
    int right = canvas->width - PADDING;
    g_autoptr(PangoLayout) first = fit_figure(canvas, percent, middle);
    g_autoptr(PangoLayout) second = fit_figure(canvas, value, right - middle - PADDING / 2);
    if (!first || !second)
        return FALSE;
    draw_layout(canvas, first, middle - get_width(first), cell->figure.value == 0 ? DIM : 1);
    draw_layout(canvas, second, right - get_width(second), DIM);
    return TRUE;
}

static void draw_share(const Canvas *canvas, const QuernCell *cell, const char *value)
{
    GdkRGBA color;
    if (cell->has_share &&
        gtk_style_context_lookup_color(gtk_widget_get_style_context(canvas->widget),
                                       cell->share < 0 ? "success_color" : "accent_color", &color))
        draw_bar(canvas, cell, cell->share, color);
    if (draw_percent_and_value(canvas, cell, value))
        return;
    g_autofree char *percent = quern_cell_dup_marked_percent(cell);
    if (draw_figure(canvas, percent, canvas->width - PADDING, cell->figure.value == 0 ? DIM : 1) <
        0)
        draw_value(canvas, value, cell->kind == QUERN_CELL_COST ? 1 : DIM);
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

static int measure_mark(GtkWidget *widget, const QuernCell *cell)
{
    return cell->mark ? (int)(measure_text(widget, cell->mark, NULL) * SMALL) + 2 * PADDING : 0;
}

/* Under a name or after it: a mark such as "new", and where it is. */
static void draw_detail(Canvas line, const QuernCell *cell, int left)
{
    line.ellipsize = PANGO_ELLIPSIZE_END;
    if (cell->mark) {
        int width = measure_mark(line.widget, cell);
        GdkRGBA color = line.ink;
        color.alpha = 0.14F;
        fill_rounded(&line,
                     GRAPHENE_RECT_INIT((float)left, (float)line.top + 1, (float)width,
                                        (float)line.height - 2),
                     (float)line.height / 2 - 1, &color);
        draw_text(&line, cell->mark, left + PADDING, left + width + PADDING, 1);
        left += width + PADDING;
    }
    draw_text(&line, cell->detail, left, line.width - PADDING, DIM);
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
    gboolean has_detail = cell->detail && (cell->mark || *cell->detail);
    Canvas first = has_detail ? get_line(whole, FALSE) : *whole;
    int mark_width = has_detail ? 0 : measure_mark(whole->widget, cell);
    if (mark_width > 0 && mark_width < whole->width / 2) {
        Canvas badge = get_line(whole, TRUE);
        badge.height = MIN(whole->height, MARK_HEIGHT);
        badge.top = whole->top + (whole->height - badge.height) / 2;
        first.width -= mark_width;
        draw_detail(badge, cell, first.width - PADDING / 2);
    }
    const Canvas *canvas = &first;
    int left = PADDING;
    if (table->is_outline) {
        left = row->depth * INDENT;
        if (row->flags & QUERN_TABLE_ROW_EXPANDABLE)
            draw_arrow(canvas, left + 1, row->flags & QUERN_TABLE_ROW_EXPANDED);
        left += ARROW_SIZE + 2;
    }
    if (row->function != QUERN_NONE && !(row->flags & QUERN_TABLE_ROW_DETAIL)) {
        draw_dot(
            canvas, left,
            quern_color_of_function(quern_costs_get_function(table->context.costs, row->function)));
        left += DOT_SIZE + PADDING;
    }
    g_autofree char *fitted =
        quern_table_row_has_plain_name(table, row)
            ? quern_name_fit(label, fits, &(Room){canvas->widget, canvas->width - PADDING - left})
            : NULL;
    draw_text(canvas, fitted ? fitted : label, left, canvas->width - PADDING,
              row->flags & QUERN_TABLE_ROW_DETAIL ? 0.8F : 1);
    if (has_detail)
        draw_detail(get_line(whole, TRUE), cell, left);
}

void quern_cell_paint(GtkWidget *widget, GtkSnapshot *snapshot, QuernTable *table,
                      const QuernTableRow *row, const QuernColumn *column, const QuernCell *cell)
{
    g_autofree char *whole = quern_cell_dup_label(cell, FALSE);
    Room room = {widget, gtk_widget_get_width(widget) - 2 * PADDING - measure_mark(widget, cell)};
    g_autofree char *cut =
        column->rivals ? quern_rivals_fit(column->rivals, whole, fits, &room) : NULL;
    const char *label = cut ? cut : whole;
    Canvas canvas = {.widget = widget,
                     .snapshot = snapshot,
                     .ellipsize = PANGO_ELLIPSIZE_END,
                     .width = gtk_widget_get_width(widget),
                     .height = gtk_widget_get_height(widget)};
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &canvas.ink);

    switch (column->style) {
    case QUERN_COLUMN_NAME:
        canvas.is_bold = row->flags & QUERN_TABLE_ROW_HEADING;
        canvas.ellipsize = canvas.is_bold ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END;
        draw_name(&canvas, table, row, cell, label);
        break;
    case QUERN_COLUMN_TEXT:
        draw_text(&canvas, label, PADDING, canvas.width - PADDING, DIM);
        break;
    case QUERN_COLUMN_SERIAL:
    case QUERN_COLUMN_NUMBER:
        draw_value(&canvas, label, cell->figure.value == 0 ? DIM : 1);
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
        return measure_text(widget, "mmmmmmmmmmmmmmmmmm", NULL);
    case QUERN_COLUMN_TEXT:
        return measure_text(widget, "mmmmm", NULL);
    case QUERN_COLUMN_SERIAL:
        return measure_text(widget, "888", NULL);
    case QUERN_COLUMN_SHARE:
        return is_narrow ? metrics->percent_width + PADDING : metrics->share_width + PADDING;
    case QUERN_COLUMN_CHANGE:
        return measure_text(widget, "+888,888", NULL);
    case QUERN_COLUMN_NUMBER:
        break;
    }
    return measure_text(widget, "888,888", NULL);
}

/* As a header shows it: bold, and with room for the sort arrow. */
static int measure_title(GtkWidget *widget, const char *title)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, title);
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    pango_layout_set_attributes(layout, attributes);
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width + ARROW_SIZE;
}

int quern_cell_suggest_width(GtkWidget *widget, const QuernColumn *column, guint depth,
                             gboolean is_narrow)
{
    int content = MAX(measure_content(widget, column->style, is_narrow),
                      column->widest ? measure_text(widget, column->widest, NULL) : 0) +
                  (column->style == QUERN_COLUMN_NAME ? (int)depth * INDENT : 0);
    return MAX(content, measure_title(widget, column->title)) + 2 * PADDING + 2;
}
