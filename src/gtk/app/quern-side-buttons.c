#include "gtk/app/quern-side-buttons.h"

enum {
    BUTTON_BACK = 8,
    BUTTON_FORWARD = 9,
};

/* GTK does not end the pointer grab of a side button, so the next click would go to the widget
 * that was under it. An insensitive window loses the grab, but also ignores buttons until the
 * pointer moves; so this waits until it is moving. */
static void end_pointer_grab(GtkWidget *window)
{
    GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(window));
    gtk_widget_set_sensitive(window, FALSE);
    gtk_widget_set_sensitive(window, TRUE);
    gtk_root_set_focus(GTK_ROOT(window), focus);
}

static gboolean watch(GtkEventController *controller, GdkEvent *event, gboolean *has_stale_grab)
{
    GtkWidget *window = gtk_event_controller_get_widget(controller);
    GdkEventType type = gdk_event_get_event_type(event);
    /* A motion with no time is one that GTK made up after a layout. */
    if (*has_stale_grab && type == GDK_MOTION_NOTIFY &&
        gdk_event_get_time(event) != GDK_CURRENT_TIME) {
        *has_stale_grab = FALSE;
        end_pointer_grab(window);
        return GDK_EVENT_STOP;
    }
    if (type != GDK_BUTTON_PRESS && type != GDK_BUTTON_RELEASE)
        return GDK_EVENT_PROPAGATE;
    guint button = gdk_button_event_get_button(event);
    gboolean is_side_button = button == BUTTON_BACK || button == BUTTON_FORWARD;
    *has_stale_grab = is_side_button;
    if (is_side_button && type == GDK_BUTTON_PRESS)
        gtk_widget_activate_action(window, button == BUTTON_BACK ? "win.back" : "win.forward",
                                   NULL);
    return is_side_button;
}

void quern_side_buttons_attach(GtkWidget *window)
{
    gpointer controller = g_object_new(GTK_TYPE_EVENT_CONTROLLER_LEGACY, "propagation-phase",
                                       GTK_PHASE_CAPTURE, NULL);
    gboolean *has_stale_grab = g_new0(gboolean, 1);
    g_object_set_data_full(controller, "has-stale-grab", has_stale_grab, g_free);
    g_signal_connect(controller, "event", G_CALLBACK(watch), has_stale_grab);
    gtk_widget_add_controller(window, controller);
}
