#include "gtk/widgets/quern-code-gutter.h"

#include "base/quern-text.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-heat.h"
#include "gtk/widgets/quern-widget.h"

/* In characters, but for the lanes. */
enum {
    PERCENT_WIDTH = 7,
    VALUE_WIDTH = 9,
    COST_WIDTH = PERCENT_WIDTH + VALUE_WIDTH,
    CHANGE_WIDTH = COST_WIDTH + 6,
    LANE_PIXELS = 7,
    HEAD_PIXELS = 9,
};

struct _QuernCodeGutter {
    GtkSourceGutterRenderer parent_instance;
    QuernListing *listing;
    int character_width;
    int place_end; /* in characters */
};

G_DEFINE_FINAL_TYPE(QuernCodeGutter, quern_code_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

/* The character at which the first @n_columns end. */
static int measure_columns(const QuernListing *listing, guint n_columns)
{
    return (int)n_columns * COST_WIDTH +
           (n_columns > listing->context.n_shown ? CHANGE_WIDTH - COST_WIDTH : 0);
}

/* Right-aligned to end at character @end. Takes @text. */
static void draw_text(QuernCodeGutter *self, GtkSnapshot *snapshot, char *text, int end, int top,
                      GdkRGBA ink, float opacity)
{
    g_autofree char *owned = text;
    if (!owned || !*owned)
        return;
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), owned);
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    ink.alpha *= quern_wants_high_contrast() ? 1 : opacity;
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(
        snapshot,
        &GRAPHENE_POINT_INIT((float)(end * self->character_width - width), (float)top + 1));
    gtk_snapshot_append_layout(snapshot, layout, &ink);
    gtk_snapshot_restore(snapshot);
}

/* A long value pushes its percentage to the left, and then out. */
static void draw_cost(QuernCodeGutter *self, GtkSnapshot *snapshot, const QuernCell *cell,
                      int start, int end, int top, GdkRGBA ink)
{
    char *value = quern_cell_dup_label(cell, FALSE);
    g_autofree char *percent = quern_cell_dup_percent(cell);
    int middle = end - MAX(VALUE_WIDTH + cell->is_change, (int)quern_text_width(value) + 1);
    if (percent && (int)quern_text_width(percent) <= middle - start)
        draw_text(self, snapshot, g_steal_pointer(&percent), middle, top, ink, 1);
    draw_text(self, snapshot, value, end, top, ink, 0.8F);
}

static void fill(GtkSnapshot *snapshot, const GdkRGBA *color, float left, float top, float right,
                 float bottom)
{
    gtk_snapshot_append_color(snapshot, color,
                              &GRAPHENE_RECT_INIT(left, top, right - left, bottom - top));
}

static void draw_arrow(QuernCodeGutter *self, GtkSnapshot *snapshot, const QuernArrow *arrow,
                       guint row, float top, float height, GdkRGBA color)
{
    float right = (float)gtk_widget_get_width(GTK_WIDGET(self)) - 1;
    float x = right - HEAD_PIXELS - (float)(arrow->lane * LANE_PIXELS) - 4;
    float thickness = roundf(1 + 2 * sqrtf((float)arrow->weight));
    float y = top + roundf((height - thickness) / 2);
    color.alpha = 0.5F + 0.5F * sqrtf((float)arrow->weight);
    fill(snapshot, &color, x, row == MIN(arrow->from, arrow->to) ? y : top, x + thickness,
         row == MAX(arrow->from, arrow->to) ? y + thickness : top + height);
    if (row == arrow->from || row == arrow->to)
        fill(snapshot, &color, x + thickness, y, right - (row == arrow->to ? 6.0F : 2.0F),
             y + thickness);
    if (row != arrow->to)
        return;
    cairo_t *cairo = gtk_snapshot_append_cairo(
        snapshot, &GRAPHENE_RECT_INIT(right - HEAD_PIXELS, top, HEAD_PIXELS, height));
    gdk_cairo_set_source_rgba(cairo, &color);
    cairo_move_to(cairo, right, y + thickness / 2);
    cairo_rel_line_to(cairo, -6, -4);
    cairo_rel_line_to(cairo, 0, 8);
    cairo_fill(cairo);
    cairo_destroy(cairo);
}

static void quern_code_gutter_snapshot_line(GtkSourceGutterRenderer *renderer,
                                            GtkSnapshot *snapshot, GtkSourceGutterLines *lines,
                                            guint row)
{
    QuernCodeGutter *self = QUERN_CODE_GUTTER(renderer);
    const QuernListing *listing = self->listing;
    if (!listing || row >= listing->rows->len)
        return;
    int top;
    int height;
    GdkRGBA ink;
    GdkRGBA accent;
    GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(self));
    /* Its successor is newer than Debian 12. */
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    gtk_source_gutter_lines_get_line_yrange(
        lines, row, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &top, &height);
    G_GNUC_END_IGNORE_DEPRECATIONS
    gtk_style_context_lookup_color(style, "view_fg_color", &ink);
    gtk_style_context_lookup_color(style, "accent_color", &accent);

    GdkRGBA heat = quern_heat_color(listing, row, 0.55F);
    int heated =
        measure_columns(listing, listing->has_changes ? quern_listing_get_n_columns(listing) : 1);
    fill(snapshot, &heat, 0, (float)top, (float)((heated * 2 + 1) * self->character_width) / 2,
         (float)(top + height));
    for (guint i = 0; i < quern_listing_get_n_columns(listing); i++) {
        int end = measure_columns(listing, i + 1);
        g_auto(QuernCell) cell = {0};
        quern_listing_get_cost(listing, row, i, &cell);
        GdkRGBA color =
            quern_listing_get_row(listing, row)->call && heat.alpha < 0.2F ? accent : ink;
        draw_cost(self, snapshot, &cell, measure_columns(listing, i), end, top, color);
    }
    draw_text(self, snapshot, quern_listing_dup_place(listing, row), self->place_end, top, ink,
              0.55F);
    for (guint i = 0; i < listing->arrows->len; i++) {
        const QuernArrow *arrow = &g_array_index(listing->arrows, QuernArrow, i);
        if (row >= MIN(arrow->from, arrow->to) && row <= MAX(arrow->from, arrow->to))
            draw_arrow(self, snapshot, arrow, row, (float)top, (float)height, accent);
    }
}

static gboolean quern_code_gutter_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                                                GtkTooltip *tooltip)
{
    QuernCodeGutter *self = QUERN_CODE_GUTTER(widget);
    GtkTextView *view =
        GTK_TEXT_VIEW(gtk_source_gutter_renderer_get_view(GTK_SOURCE_GUTTER_RENDERER(self)));
    GtkTextIter iter;
    gtk_text_view_window_to_buffer_coords(view, GTK_TEXT_WINDOW_LEFT, 0, y, NULL, &y);
    gtk_text_view_get_line_at_y(view, &iter, y, NULL);
    guint row = (guint)gtk_text_iter_get_line(&iter);
    guint shown = (guint)(x / MAX(COST_WIDTH * self->character_width, 1));
    if (!self->listing || row >= self->listing->rows->len)
        return FALSE;
    g_auto(QuernCell) cell = {0};
    guint n_columns = quern_listing_get_n_columns(self->listing);
    if (x < measure_columns(self->listing, n_columns) * self->character_width)
        quern_listing_get_cost(self->listing, row, MIN(shown, n_columns - 1), &cell);
    else if (x > self->place_end * self->character_width && self->listing->n_lanes > 0)
        cell.note = self->listing->is_assembly
                        ? _("Jumps. The more often one was taken, the thicker its arrow.")
                        : _("Loops. The more often one turned, the thicker its arrow.");
    g_autofree char *text = quern_cell_dup_tooltip(&cell);
    return quern_tooltip_set_text(tooltip, text);
}

static void quern_code_gutter_finalize(GObject *object)
{
    g_clear_object(&QUERN_CODE_GUTTER(object)->listing);
    G_OBJECT_CLASS(quern_code_gutter_parent_class)->finalize(object);
}

static void quern_code_gutter_class_init(QuernCodeGutterClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_code_gutter_finalize;
    GTK_WIDGET_CLASS(klass)->query_tooltip = quern_code_gutter_query_tooltip;
    GTK_SOURCE_GUTTER_RENDERER_CLASS(klass)->snapshot_line = quern_code_gutter_snapshot_line;
}

static void quern_code_gutter_init(QuernCodeGutter *self)
{
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

/* Rows are in order, so the last place is the longest. */
static int measure_places(const QuernListing *listing)
{
    for (guint row = listing->rows->len; row-- > 0;) {
        g_autofree char *place = quern_listing_dup_place(listing, row);
        if (*place && quern_listing_get_row(listing, row)->kind == QUERN_LISTING_CODE)
            return (int)strlen(place);
    }
    return 0;
}

void quern_code_gutter_set_listing(QuernCodeGutter *self, QuernListing *listing)
{
    g_return_if_fail(QUERN_IS_CODE_GUTTER(self));
    g_set_object(&self->listing, listing);
    if (listing) {
        g_autoptr(PangoLayout) digit = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
        pango_layout_get_pixel_size(digit, &self->character_width, NULL);
        self->place_end = measure_columns(listing, quern_listing_get_n_columns(listing)) + 2 +
                          measure_places(listing);
        int arrows = listing->n_lanes > 0 ? (int)listing->n_lanes * LANE_PIXELS + HEAD_PIXELS : 0;
        gtk_widget_set_size_request(GTK_WIDGET(self),
                                    (self->place_end + 1) * self->character_width + arrows, -1);
    }
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

char *quern_code_gutter_dup_heading(const QuernListing *listing)
{
    GString *heading = g_string_new(NULL);
    for (guint i = 0; i < quern_listing_get_n_columns(listing); i++) {
        g_autofree char *name = quern_listing_dup_heading(listing, i);
        int room = measure_columns(listing, i + 1) - measure_columns(listing, i);
        g_string_append_printf(heading, "%*s%s", MAX(room - (int)quern_text_width(name), 0), "",
                               name);
    }
    return g_string_free(heading, FALSE);
}
