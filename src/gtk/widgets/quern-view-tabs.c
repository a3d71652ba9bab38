#include "gtk/widgets/quern-view-tabs.h"

#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"

struct _QuernViewTabs {
    AdwBin parent_instance;
    GtkStackSwitcher *switcher;
    GtkMenuButton *menu_button;
};

G_DEFINE_FINAL_TYPE(QuernViewTabs, quern_view_tabs, ADW_TYPE_BIN)

static void make_menu(GtkMenuButton *button, gpointer data)
{
    QuernViewTabs *self = data;
    g_autoptr(GtkSelectionModel) pages =
        gtk_stack_get_pages(gtk_stack_switcher_get_stack(self->switcher));
    g_autoptr(GMenu) menu = g_menu_new();
    for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(pages)); i++) {
        g_autoptr(GObject) item = g_list_model_get_item(G_LIST_MODEL(pages), i);
        GtkStackPage *page = GTK_STACK_PAGE(item);
        if (gtk_stack_page_get_visible(page))
            quern_menu_append_text(menu, gtk_stack_page_get_title(page), "win.show-view",
                                   g_variant_new_string(gtk_stack_page_get_name(page)));
    }
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void show_title(QuernViewTabs *self, GParamSpec *unused, GtkStack *stack)
{
    GtkWidget *view = gtk_stack_get_visible_child(stack);
    if (view)
        gtk_menu_button_set_label(self->menu_button,
                                  gtk_stack_page_get_title(gtk_stack_get_page(stack, view)));
}

static void quern_view_tabs_class_init(QuernViewTabsClass *klass)
{
}

static void quern_view_tabs_init(QuernViewTabs *self)
{
    self->switcher = g_object_new(GTK_TYPE_STACK_SWITCHER, "halign", GTK_ALIGN_START, NULL);
    self->menu_button = g_object_new(GTK_TYPE_MENU_BUTTON, "halign", GTK_ALIGN_START, NULL);
    gtk_box_layout_set_homogeneous(
        GTK_BOX_LAYOUT(gtk_widget_get_layout_manager(GTK_WIDGET(self->switcher))), FALSE);
    gtk_widget_remove_css_class(GTK_WIDGET(self->switcher), "linked");
    gtk_menu_button_set_create_popup_func(self->menu_button, make_menu, self, NULL);
    AdwSqueezer *squeezer = ADW_SQUEEZER(adw_squeezer_new());
    adw_squeezer_add(squeezer, GTK_WIDGET(self->switcher));
    adw_squeezer_add(squeezer, GTK_WIDGET(self->menu_button));
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(squeezer));
}

void quern_view_tabs_set_stack(QuernViewTabs *self, GtkStack *stack)
{
    gtk_stack_switcher_set_stack(self->switcher, stack);
    quern_follow(self, stack, "notify::visible-child", show_title);
}

void quern_view_tabs_add(QuernViewTabs *self, GtkWidget *view, const QuernViewInfo *info)
{
    g_return_if_fail(gtk_stack_switcher_get_stack(self->switcher));

    gtk_stack_add_titled(gtk_stack_switcher_get_stack(self->switcher), view, info->id,
                         _(info->title));
    gtk_widget_set_tooltip_text(gtk_widget_get_last_child(GTK_WIDGET(self->switcher)),
                                _(info->tooltip));
}
