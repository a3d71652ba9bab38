#include "gtk/views/quern-view.h"

#include "gtk/widgets/quern-widget.h"

typedef struct {
    QuernViewModel *model;
    GtkWidget *focus_widget;
} QuernViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(QuernView, quern_view, GTK_TYPE_BOX)

static void follow_mapping(GtkWidget *self)
{
    quern_view_model_set_shown(quern_view_get_model(self),
                               gtk_widget_get_mapped(self) ||
                                   QUERN_VIEW_GET_CLASS(self)->is_always_shown);
}

static gboolean quern_view_grab_focus(GtkWidget *widget)
{
    QuernViewPrivate *priv = quern_view_get_instance_private(QUERN_VIEW(widget));
    return priv->focus_widget ? gtk_widget_grab_focus(priv->focus_widget)
                              : gtk_widget_child_focus(widget, GTK_DIR_TAB_FORWARD);
}

static void quern_view_dispose(GObject *object)
{
    QuernViewPrivate *priv = quern_view_get_instance_private(QUERN_VIEW(object));
    gtk_widget_dispose_template(GTK_WIDGET(object), G_OBJECT_TYPE(object));
    G_OBJECT_CLASS(quern_view_parent_class)->dispose(object);
    g_clear_object(&priv->model);
}

static void quern_view_class_init(QuernViewClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_view_dispose;
    GTK_WIDGET_CLASS(klass)->grab_focus = quern_view_grab_focus;
}

static void quern_view_init(QuernView *self)
{
}

QuernView *quern_view_new(GType type, const QuernViewInfo *info, QuernSession *session)
{
    g_return_val_if_fail(g_type_is_a(type, QUERN_TYPE_VIEW), NULL);

    QuernView *self =
        g_object_new(type, "name", info->id, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    QuernViewPrivate *priv = quern_view_get_instance_private(self);
    const QuernViewClass *klass = QUERN_VIEW_GET_CLASS(self);
    priv->model = quern_view_info_make_model(info, session);
    gtk_widget_init_template(GTK_WIDGET(self));
    quern_widget_set_label(self, _(info->title));
    priv->focus_widget = klass->set_up(self, info);
    if (klass->show)
        quern_follow(self, priv->model, "changed", klass->show);
    g_signal_connect_after(self, "map", G_CALLBACK(follow_mapping), NULL);
    g_signal_connect_after(self, "unmap", G_CALLBACK(follow_mapping), NULL);
    follow_mapping(GTK_WIDGET(self));
    return self;
}

gpointer quern_view_get_model(gpointer self)
{
    g_return_val_if_fail(QUERN_IS_VIEW(self), NULL);

    return ((QuernViewPrivate *)quern_view_get_instance_private(self))->model;
}

QuernSession *quern_view_get_session(gpointer self)
{
    return quern_view_model_get_session(quern_view_get_model(self));
}

/* NOLINTNEXTLINE(misc-no-recursion): widgets are a shallow tree. */
static GtkScrollable *find_scrollable(GtkWidget *widget)
{
    GtkScrollable *found = GTK_IS_SCROLLABLE(widget) ? GTK_SCROLLABLE(widget) : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find_scrollable(child);
    return found;
}

GtkScrollable *quern_view_get_scrollable(QuernView *self)
{
    g_return_val_if_fail(QUERN_IS_VIEW(self), NULL);
    QuernViewPrivate *priv = quern_view_get_instance_private(self);
    return find_scrollable(priv->focus_widget ? priv->focus_widget : GTK_WIDGET(self));
}
