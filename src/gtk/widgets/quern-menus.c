#include "gtk/widgets/quern-menus.h"

#include "base/quern-text.h"
#include "gtk/widgets/quern-dialogs.h"
#include "model/quern-lookup.h"
#include "present/quern-prune-words.h"
#include "session/quern-prune-actions.h"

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

static const guint prune_keys[QUERN_N_PRUNE_KINDS] = {GDK_KEY_h, GDK_KEY_c, GDK_KEY_f, GDK_KEY_d};

static void prune(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    const Target *target = data;
    guint32 kind;
    const char *pattern;
    g_variant_get(parameter, "(u^&ay)", &kind, &pattern);
    quern_show_toast(target->widget, quern_session_add_prune(target->session, kind, pattern));
}

static void correct(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    const Target *target = data;
    gboolean is_own;
    const char *pattern;
    g_variant_get(parameter, "(b^&ay)", &is_own, &pattern);
    quern_show_toast(target->widget,
                     quern_session_correct_own_code(target->session, pattern, is_own));
}

static GMenu *offer_prunes(const QuernPruneTarget *target, gboolean is_own)
{
    GMenu *menu = g_menu_new();
    for (QuernPruneKind kind = 0; kind < QUERN_N_PRUNE_KINDS; kind++) {
        g_autoptr(GMenuItem) item = g_menu_item_new(quern_prune_kind_get_title(kind), NULL);
        g_menu_item_set_action_and_target(item, "function.prune", "(u^ay)", kind, target->pattern);
        if (target->extent == QUERN_EXTENT_FUNCTION)
            g_menu_item_set_attribute(item, "accel", "s", gdk_keyval_name(prune_keys[kind]));
        g_menu_append_item(menu, item);
    }
    quern_menu_append_text(menu, is_own ? _("Not My Code") : _("Count as My Code"),
                           "function.correct", g_variant_new("(b^ay)", !is_own, target->pattern));
    return menu;
}

static void add_prunes(GMenu *menu, const QuernCosts *costs, guint32 function)
{
    g_autoptr(GArray) targets = quern_prune_targets_list(costs, function);
    g_autoptr(GMenu) wider = g_menu_new();
    for (guint i = 0; i < targets->len; i++) {
        const QuernPruneTarget *target = &g_array_index(targets, QuernPruneTarget, i);
        g_autoptr(GMenu) offers =
            offer_prunes(target, quern_costs_get_function(costs, function)->is_own);
        g_autoptr(GString) label = g_string_new(target->label);
        g_string_replace(label, "_", "__", 0);
        if (target->extent == QUERN_EXTENT_FUNCTION)
            g_menu_append_section(menu, NULL, G_MENU_MODEL(offers));
        else
            g_menu_append_submenu(wider, label->str, G_MENU_MODEL(offers));
    }
    g_menu_append_section(menu, NULL, G_MENU_MODEL(wider));
}

void quern_bind_prune_keys(GtkWidgetClass *widget_class, const char *action)
{
    for (QuernPruneKind kind = 0; kind < QUERN_N_PRUNE_KINDS; kind++)
        gtk_widget_class_add_binding_action(widget_class, prune_keys[kind], 0, action, "u", kind);
}

GMenu *quern_function_menu_new(GtkWidget *widget, QuernSession *session, const QuernCosts *costs,
                               guint32 function)
{
    g_return_val_if_fail(function < costs->n_functions, NULL);

    static const GActionEntry entries[] = {
        {.name = "go-to", .activate = go_to},
        {.name = "show-source", .activate = go_to},
        {.name = "copy-name", .activate = copy_name},
        {.name = "prune", .activate = prune, .parameter_type = "(uay)"},
        {.name = "correct", .activate = correct, .parameter_type = "(bay)"},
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
    add_prunes(menu, costs, function);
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
