#include "gtk/widgets/quern-legend-view.h"

#include "gtk/widgets/quern-canvas.h"
#include "gtk/widgets/quern-widget.h"

struct _QuernLegendView {
    GtkWidget parent_instance;
    QuernLegend *legend;
};

G_DEFINE_FINAL_TYPE(QuernLegendView, quern_legend_view, GTK_TYPE_WIDGET)

static GtkSizeRequestMode quern_legend_view_get_request_mode(GtkWidget *widget)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* It asks for one line only, so that it never keeps the window from shrinking. */
static void quern_legend_view_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                                      int *minimum, int *natural, int *minimum_baseline,
                                      int *natural_baseline)
{
    if (orientation == GTK_ORIENTATION_HORIZONTAL)
        return;
    g_autoptr(QuernPainter) painter = quern_painter_new_for_widget(widget);
    double height = quern_legend_paint(QUERN_LEGEND_VIEW(widget)->legend, painter,
                                       for_size < 0 ? G_MAXINT : for_size);
    *minimum = (int)painter->line_height;
    *natural = MAX((int)height, *minimum);
}

static void quern_legend_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    g_autoptr(QuernPainter) painter = quern_painter_new_for_widget(widget);
    int width = gtk_widget_get_width(widget);
    painter->cr = gtk_snapshot_append_cairo(
        snapshot, &GRAPHENE_RECT_INIT(0, 0, (float)width, (float)gtk_widget_get_height(widget)));
    quern_legend_paint(QUERN_LEGEND_VIEW(widget)->legend, painter, width);
    cairo_destroy(painter->cr);
}

static void quern_legend_view_finalize(GObject *object)
{
    quern_legend_free(QUERN_LEGEND_VIEW(object)->legend);
    G_OBJECT_CLASS(quern_legend_view_parent_class)->finalize(object);
}

static void quern_legend_view_class_init(QuernLegendViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = quern_legend_view_finalize;
    widget_class->get_request_mode = quern_legend_view_get_request_mode;
    widget_class->measure = quern_legend_view_measure;
    widget_class->snapshot = quern_legend_view_snapshot;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void quern_legend_view_init(QuernLegendView *self)
{
    self->legend = quern_legend_new();
    quern_follow(self, adw_style_manager_get_default(), "notify", gtk_widget_queue_draw);
}

char *quern_legend_view_dup_text(QuernLegendView *self)
{
    g_return_val_if_fail(QUERN_IS_LEGEND_VIEW(self), NULL);
    return quern_legend_dup_text(self->legend);
}

void quern_legend_view_set_legend(QuernLegendView *self, QuernLegend *legend)
{
    g_return_if_fail(QUERN_IS_LEGEND_VIEW(self));
    quern_legend_free(self->legend);
    self->legend = legend;
    g_autofree char *text = quern_legend_view_dup_text(self);
    quern_widget_set_label(self, text);
    gtk_widget_queue_resize(GTK_WIDGET(self));
}
