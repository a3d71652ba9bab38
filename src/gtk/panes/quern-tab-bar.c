#include "gtk/panes/quern-tab-bar.h"

#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"

struct _QuernTabBar {
    GtkBox parent_instance;
    GtkBox *tab_box;
    GtkMenuButton *tabs_button; /* in its place, where room is short */
    GtkMenuButton *pane_button;
    GtkButton *enlarge_button;
    GMenu *others_menu;
    QuernPaneLayout *layout;
    QuernViewSet tabs;
    const QuernViewInfo *front;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernTabBar, quern_tab_bar, GTK_TYPE_BOX)

static void list_views(GMenu *menu, QuernViewSet views, const char *action)
{
    g_menu_remove_all(menu);
    for (; views; views &= views - 1) {
        const QuernViewInfo *view = quern_view_set_get_first(views);
        quern_menu_append_text(menu, _(view->title), action, g_variant_new_string(view->id));
    }
}

static void fill_tabs_menu(GtkMenuButton *button, gpointer bar)
{
    g_autoptr(GMenu) menu = g_menu_new();
    list_views(menu, QUERN_TAB_BAR(bar)->tabs, "win.show-view");
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

/* The actions are for the active view. */
static void prepare_pane_menu(GtkMenuButton *button, gpointer bar)
{
    QuernTabBar *self = bar;
    quern_pane_layout_show(self->layout, self->front);
    list_views(self->others_menu, quern_pane_layout_get_offered(self->layout) & ~self->tabs,
               "panes.fetch");
    /* A menu takes long to make, and most are never opened. */
    if (!gtk_menu_button_get_menu_model(button))
        gtk_menu_button_set_menu_model(button, G_MENU_MODEL(gtk_widget_get_template_child(
                                                   bar, QUERN_TYPE_TAB_BAR, "pane_menu")));
}

static void enlarge(QuernTabBar *self)
{
    quern_pane_layout_show(self->layout, self->front);
    gtk_widget_activate_action(GTK_WIDGET(self), "panes.enlarge", NULL);
}

static GtkWidget *make_tab(const QuernViewInfo *view)
{
    GtkWidget *tab = g_object_new(GTK_TYPE_BUTTON, "label", _(view->title), "tooltip-text",
                                  _(view->tooltip), "accessible-role", GTK_ACCESSIBLE_ROLE_TAB,
                                  "focus-on-click", FALSE, "has-frame", FALSE, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(tab), "s", view->id);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(tab), "win.show-view");
    g_object_set_data(G_OBJECT(tab), "view", (gpointer)view);
    return tab;
}

static void quern_tab_bar_class_init(QuernTabBarClass *klass)
{
    QUERN_SET_TEMPLATE("tab-bar");
    QUERN_BIND_CHILDREN(QuernTabBar, tab_box, tabs_button, pane_button, enlarge_button,
                        others_menu);
    QUERN_BIND_CALLBACKS(enlarge);
    gtk_widget_class_bind_template_child_full(GTK_WIDGET_CLASS(klass), "pane_menu", FALSE, 0);
}

QuernTabBar *quern_tab_bar_new(QuernPaneLayout *layout)
{
    g_return_val_if_fail(QUERN_IS_PANE_LAYOUT(layout), NULL);
    QuernTabBar *self = g_object_new(QUERN_TYPE_TAB_BAR, NULL);
    self->layout = quern_keep(self, layout);
    gtk_menu_button_set_create_popup_func(self->tabs_button, fill_tabs_menu, self, NULL);
    gtk_menu_button_set_create_popup_func(self->pane_button, prepare_pane_menu, self, NULL);
    return self;
}

void quern_tab_bar_show(QuernTabBar *self, const QuernPlannedPane *pane)
{
    g_return_if_fail(QUERN_IS_TAB_BAR(self) && pane->front);
    GtkWidget *box = GTK_WIDGET(self->tab_box);
    if (pane->tabs != self->tabs) {
        for (GtkWidget *tab; (tab = gtk_widget_get_first_child(box));)
            gtk_box_remove(self->tab_box, tab);
        for (QuernViewSet rest = self->tabs = pane->tabs; rest; rest &= rest - 1)
            gtk_box_append(self->tab_box, make_tab(quern_view_set_get_first(rest)));
    }
    for (GtkWidget *tab = gtk_widget_get_first_child(box); tab;
         tab = gtk_widget_get_next_sibling(tab)) {
        gboolean is_front = quern_tab_bar_find_view(tab) == pane->front;
        quern_widget_set_style(tab, "front", is_front);
        gtk_widget_set_focusable(tab, is_front);
        gtk_accessible_update_state(GTK_ACCESSIBLE(tab), GTK_ACCESSIBLE_STATE_SELECTED, is_front,
                                    -1);
    }
    if (pane->front != self->front)
        gtk_menu_button_set_label(self->tabs_button, _(pane->front->title));
    quern_widget_set_label(self->tabs_button, _(pane->front->title));
    self->front = pane->front;
    g_object_set_data(G_OBJECT(self->tabs_button), "view", (gpointer)pane->front);
    quern_widget_set_style(self, "active-pane",
                           pane->front == quern_pane_layout_get_active(self->layout));

    gboolean is_enlarged = quern_pane_layout_is_enlarged(self->layout);
    const char *label = is_enlarged ? _("Show All Panes") : _("Enlarge the View");
    gtk_button_set_icon_name(self->enlarge_button,
                             is_enlarged ? "view-restore-symbolic" : "view-fullscreen-symbolic");
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->enlarge_button), label);
    quern_widget_set_label(self->enlarge_button, label);
}

const QuernViewInfo *quern_tab_bar_find_view(GtkWidget *widget)
{
    if (!widget || !gtk_widget_get_ancestor(widget, QUERN_TYPE_TAB_BAR))
        return NULL;
    while (!QUERN_IS_TAB_BAR(widget) && !g_object_get_data(G_OBJECT(widget), "view"))
        widget = gtk_widget_get_parent(widget);
    return g_object_get_data(G_OBJECT(widget), "view");
}
