#include "gtk/widgets/quern-menus.h"

#include "base/quern-text.h"
#include "gtk/widgets/quern-dialogs.h"
#include "model/quern-lookup.h"

/* A ref, because the menu can outlast the Costs. */
typedef struct {
    GtkWidget *widget;
    QuernSession *session;
    QuernFunctionRef *ref;
} Target;

static void free_target(gpointer target)
{
    quern_function_ref_free(((Target *)target)->ref);
    g_free(target);
}

static void go_to(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    const Target *target = data;
    if (quern_session_select_ref(target->session, target->ref) &&
        g_str_equal(g_action_get_name(G_ACTION(action)), "show-source"))
        gtk_widget_activate_action(target->widget, "win.show-view", "s", "source");
}

void quern_copy_function_name(GtkWidget *widget, const char *raw_name)
{
    g_autofree char *name = quern_text_printable(raw_name);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), name);
    quern_show_toast(widget, _("Name copied"));
}

static void copy_name(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    const Target *target = data;
    quern_copy_function_name(target->widget, target->ref->label);
}

GMenu *quern_function_menu_new(GtkWidget *widget, QuernSession *session, const QuernCosts *costs,
                               guint32 function)
{
    g_return_val_if_fail(function < costs->n_functions, NULL);

    static const GActionEntry entries[] = {
        {.name = "go-to", .activate = go_to},
        {.name = "show-source", .activate = go_to},
        {.name = "copy-name", .activate = copy_name},
    };
    Target *target = g_memdup2(&(Target){widget, session, quern_function_ref_new(costs, function)},
                               sizeof(Target));
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_object_set_data_full(G_OBJECT(actions), "target", target, free_target);
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), target);
    gtk_widget_insert_action_group(widget, "function", G_ACTION_GROUP(actions));

    GMenu *menu = g_menu_new();
    g_menu_append(menu, _("_Go To Function"), "function.go-to");
    g_menu_append(menu, _("Show S_ource"), "function.show-source");
    g_menu_append(menu, _("Copy _Name"), "function.copy-name");
    return menu;
}

void quern_pop_up_menu(GtkWidget **menu, GtkWidget *parent, GMenu *model, double x, double y)
{
    g_clear_pointer(menu, gtk_widget_unparent);
    *menu = gtk_popover_menu_new_from_model(G_MENU_MODEL(model));
    gtk_widget_set_parent(*menu, parent);
    gtk_widget_set_halign(*menu, GTK_ALIGN_START);
    gtk_popover_set_has_arrow(GTK_POPOVER(*menu), FALSE);
    gtk_popover_set_pointing_to(GTK_POPOVER(*menu), &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(GTK_POPOVER(*menu));
}

void quern_bind_menu_keys(GtkWidgetClass *widget_class, const char *action)
{
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, action, NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Menu, 0, action, NULL);
}
