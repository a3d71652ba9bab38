#include "gtk/widgets/quern-heat-strip.h"

#include "gtk/widgets/quern-heat.h"
#include "gtk/widgets/quern-widget.h"

enum {
    WIDTH = 10,
    MARK_HEIGHT = 3,
    REACH = 6,
    TALLEST_ROW = 17, /* so that the marks of a short listing stand beside their rows */
};

struct _QuernHeatStrip {
    GtkWidget parent_instance;
    QuernListing *listing;
};

G_DEFINE_FINAL_TYPE(QuernHeatStrip, quern_heat_strip, GTK_TYPE_WIDGET)

/* The hottest row among those that the pixels from @top to @bottom stand for. */
static guint find_hottest(QuernHeatStrip *self, double top, double bottom)
{
    guint n_rows = self->listing->rows->len;
    double scale =
        MAX((double)n_rows / MAX(gtk_widget_get_height(GTK_WIDGET(self)), 1), 1.0 / TALLEST_ROW);
    guint hottest = MIN((guint)(MAX(top, 0) * scale), n_rows - 1);
    for (guint row = hottest + 1; row < MIN((guint)(MAX(bottom, 0) * scale), n_rows); row++)
        if (quern_listing_get_heat(self->listing, row) >
            quern_listing_get_heat(self->listing, hottest))
            hottest = row;
    return hottest;
}

static void quern_heat_strip_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    QuernHeatStrip *self = QUERN_HEAT_STRIP(widget);
    int height = self->listing ? (int)MIN((guint)gtk_widget_get_height(widget),
                                          self->listing->rows->len * TALLEST_ROW)
                               : 0;
    for (int top = 0; top < height; top += MARK_HEIGHT) {
        GdkRGBA color =
            quern_heat_color(self->listing, find_hottest(self, top, top + MARK_HEIGHT), 1);
        if (color.alpha > 0)
            gtk_snapshot_append_color(snapshot, &color,
                                      &GRAPHENE_RECT_INIT(2, (float)top, WIDTH - 4, MARK_HEIGHT));
    }
}

static void press(QuernHeatStrip *self, int n_presses, double x, double y)
{
    if (self->listing && self->listing->rows->len > 0)
        g_signal_emit_by_name(self, "row-chosen", find_hottest(self, y - REACH, y + REACH));
}

static void quern_heat_strip_finalize(GObject *object)
{
    g_clear_object(&QUERN_HEAT_STRIP(object)->listing);
    G_OBJECT_CLASS(quern_heat_strip_parent_class)->finalize(object);
}

static void quern_heat_strip_class_init(QuernHeatStripClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_heat_strip_finalize;
    GTK_WIDGET_CLASS(klass)->snapshot = quern_heat_strip_snapshot;
    quern_add_signal(klass, "row-chosen", G_TYPE_UINT);
}

static void quern_heat_strip_init(QuernHeatStrip *self)
{
    GtkGesture *click = gtk_gesture_click_new();
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(press), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
    gtk_widget_set_size_request(GTK_WIDGET(self), WIDTH, -1);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self),
                                _("Where the listing is hot. Click a mark to go there."));
}

void quern_heat_strip_set_listing(QuernHeatStrip *self, QuernListing *listing)
{
    g_return_if_fail(QUERN_IS_HEAT_STRIP(self));
    g_set_object(&self->listing, listing);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}
