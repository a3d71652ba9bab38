#include "gtk/widgets/quern-late-adjustment.h"

typedef struct {
    GtkAdjustment *real;
    GtkAdjustment *late;
    guint source;
} Link;

static void free_link(gpointer data)
{
    Link *link = data;
    g_signal_handlers_disconnect_by_data(link->real, link);
    g_clear_handle_id(&link->source, g_source_remove);
    g_object_unref(link->real);
    g_free(link);
}

static gboolean catch_up(gpointer data)
{
    Link *link = data;
    GtkAdjustment *real = link->real;
    gtk_adjustment_configure(
        link->late, gtk_adjustment_get_value(real), gtk_adjustment_get_lower(real),
        gtk_adjustment_get_upper(real), gtk_adjustment_get_step_increment(real),
        gtk_adjustment_get_page_increment(real), gtk_adjustment_get_page_size(real));
    link->source = 0;
    return G_SOURCE_REMOVE;
}

static void follow_later(Link *link)
{
    if (link->source == 0)
        link->source = g_idle_add_full(G_PRIORITY_DEFAULT, catch_up, link, NULL);
}

static void move_real(Link *link)
{
    /* Setting the value it already has would stop a scroll that is under way. */
    if (gtk_adjustment_get_value(link->real) != gtk_adjustment_get_value(link->late))
        gtk_adjustment_set_value(link->real, gtk_adjustment_get_value(link->late));
}

GtkAdjustment *quern_late_adjustment_new(GtkAdjustment *real)
{
    Link *link = g_new(Link, 1);
    *link = (Link){g_object_ref(real), gtk_adjustment_new(0, 0, 0, 0, 0, 0), 0};
    g_object_set_data_full(G_OBJECT(link->late), "link", link, free_link);
    g_signal_connect_swapped(real, "changed", G_CALLBACK(follow_later), link);
    g_signal_connect_swapped(real, "value-changed", G_CALLBACK(follow_later), link);
    g_signal_connect_swapped(link->late, "value-changed", G_CALLBACK(move_real), link);
    return link->late;
}

void quern_watch_width(GtkScrollable *view, GCallback callback, gpointer owner)
{
    GtkAdjustment *late = quern_late_adjustment_new(gtk_scrollable_get_hadjustment(view));
    g_object_set_data_full(G_OBJECT(view), "width-watch", g_object_ref_sink(late), g_object_unref);
    g_signal_connect_object(late, "notify::page-size", callback, owner, G_CONNECT_SWAPPED);
}
