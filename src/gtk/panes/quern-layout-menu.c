#include "gtk/panes/quern-layout-menu.h"

#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"
#include "session/quern-named-layouts.h"

typedef struct {
    GtkMenuButton *button; /* which owns this */
    QuernPaneLayout *layout;
    GSimpleAction *use;
    GSettings *settings;
} Menu;

static void append_closed_views(GMenu *menu, QuernPaneLayout *layout)
{
    g_autoptr(GMenu) closed = g_menu_new();
    for (const QuernViewInfo *view = quern_views; view->id; view++) {
        QuernViewSet tabs =
            quern_pane_layout_get_tabs(layout, quern_pane_layout_find_pane(layout, view));
        if (quern_view_set_of(view) & quern_pane_layout_get_offered(layout) & ~tabs &&
            view->content != QUERN_CONTENT_FUNCTIONS)
            quern_menu_append_text(closed, _(view->title), "win.show-view",
                                   g_variant_new_string(view->id));
    }
    if (g_menu_model_get_n_items(G_MENU_MODEL(closed)) > 0)
        g_menu_append_submenu(menu, _("_Closed Views"), G_MENU_MODEL(closed));
}

static void fill(GtkMenuButton *button, gpointer data)
{
    const Menu *self = data;
    g_autoptr(GArray) layouts = quern_named_layouts_list(self->settings);
    g_autoptr(GMenu) menu = g_menu_new();
    g_autoptr(GMenu) panes = g_menu_new();
    g_autoptr(GMenu) keeping = g_menu_new();
    g_autoptr(GMenu) saved = g_menu_new();
    const char *current = "";
    for (guint i = 0; i < layouts->len; i++) {
        const QuernNamedLayout *layout = &g_array_index(layouts, QuernNamedLayout, i);
        quern_menu_append_text(menu, layout->name, "panes.use", g_variant_new_string(layout->text));
        current = quern_pane_layout_matches(self->layout, layout->text) ? layout->text : current;
        if (layout->is_saved)
            quern_menu_append_text(saved, layout->name, "layouts.forget",
                                   g_variant_new_string(layout->name));
    }
    g_simple_action_set_state(self->use, g_variant_new_string(current));
    g_menu_append(panes, _("Function _List"), "panes.list");
    g_menu_append(panes, _("Source _Beside the Instructions"), "panes.source-beside");
    append_closed_views(panes, self->layout);
    g_menu_append(keeping, _("_Save This Layout…"), "layouts.save");
    if (g_menu_model_get_n_items(G_MENU_MODEL(saved)) > 0)
        g_menu_append_submenu(keeping, _("_Forget"), G_MENU_MODEL(saved));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(panes));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(keeping));
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void check_name(AdwMessageDialog *dialog, GtkEditable *entry)
{
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    adw_message_dialog_set_response_enabled(dialog, "save", *name != '\0');
}

static void save(AdwMessageDialog *dialog, const char *response, const Menu *self)
{
    g_autofree char *name =
        g_strdup(gtk_editable_get_text(GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog))));
    g_autofree char *text = quern_pane_layout_dup_text(self->layout);
    quern_named_layouts_store(self->settings, g_strstrip(name), text);
}

static void ask_for_name(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    const Menu *self = data;
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "activates-default", TRUE, "max-length", 60, NULL);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
        GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self->button))), _("Save This Layout"), NULL));
    quern_widget_set_label(entry, _("Name"));
    gtk_entry_set_placeholder_text(GTK_ENTRY(entry), _("Name"));
    adw_message_dialog_set_extra_child(dialog, entry);
    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "save", _("_Save"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "save");
    quern_follow(dialog, entry, "changed", check_name);
    g_signal_connect(dialog, "response::save", G_CALLBACK(save), data);
    check_name(dialog, GTK_EDITABLE(entry));
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(entry);
}

static void forget(GSimpleAction *action, GVariant *name, gpointer data)
{
    quern_named_layouts_store(((const Menu *)data)->settings, g_variant_get_string(name, NULL),
                              NULL);
}

void quern_layout_menu_attach(GtkMenuButton *button, QuernPaneLayout *layout, GActionGroup *actions,
                              GSettings *settings)
{
    static const GActionEntry entries[] = {
        {.name = "save", .activate = ask_for_name},
        {.name = "forget", .activate = forget, .parameter_type = "s"},
    };
    Menu menu = {button, quern_keep(button, layout),
                 quern_keep(button, g_action_map_lookup_action(G_ACTION_MAP(actions), "use")),
                 quern_keep(button, settings)};
    Menu *self = g_memdup2(&menu, sizeof menu);
    g_autoptr(GSimpleActionGroup) own = g_simple_action_group_new();
    if (settings)
        g_action_map_add_action_entries(G_ACTION_MAP(own), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(GTK_WIDGET(button), "layouts", G_ACTION_GROUP(own));
    gtk_menu_button_set_create_popup_func(button, fill, self, g_free);
}
