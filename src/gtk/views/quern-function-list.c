#include "gtk/views/quern-function-list.h"

#include "gtk/widgets/quern-table-view.h"
#include "gtk/widgets/quern-widget.h"
#include "session/quern-functions-model.h"

enum {
    PROP_GROUPING = 1
};

struct _QuernFunctionList {
    QuernView parent_instance;
    GtkSearchEntry *search_entry;
    GtkToggleButton *regex_button;
    GtkLabel *search_error;
    GtkMenuButton *group_button;
    QuernTableView *table_view;
};

QUERN_DEFINE_SUBCLASS(QuernFunctionList, quern_function_list, QUERN_TYPE_VIEW)

static void change_search(QuernFunctionList *self)
{
    const char *text = gtk_editable_get_text(GTK_EDITABLE(self->search_entry));
    g_autoptr(GError) error = NULL;
    QuernNameMatcher *matcher =
        *text ? quern_name_matcher_new_search(
                    text, gtk_toggle_button_get_active(self->regex_button), &error)
              : NULL;
    quern_label_show(self->search_error, error ? error->message : NULL);
    quern_widget_set_style(self->search_entry, "error", error != NULL);
    /* A half-typed expression leaves the rows as they are, and so does an entry that stays empty.
     */
    if (!error && (matcher || quern_session_get_matcher(quern_view_get_session(self))))
        quern_session_take_matcher(quern_view_get_session(self), matcher);
}

static void clear_search(QuernFunctionList *self)
{
    gtk_editable_set_text(GTK_EDITABLE(self->search_entry), "");
}

static void stop_search(QuernFunctionList *self)
{
    clear_search(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->table_view));
}

static void enter_list(QuernFunctionList *self)
{
    quern_functions_model_enter(quern_view_get_model(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->table_view));
}

static gboolean press_key_in_search(QuernFunctionList *self, guint key)
{
    if (key == GDK_KEY_Down)
        enter_list(self);
    return key == GDK_KEY_Down;
}

static void quern_function_list_get_property(GObject *object, guint id, GValue *value,
                                             GParamSpec *spec)
{
    QuernGrouping grouping = quern_functions_model_get_grouping(quern_view_get_model(object));
    g_value_set_string(value, quern_grouping_names[grouping]);
}

static void quern_function_list_set_property(GObject *object, guint id, const GValue *value,
                                             GParamSpec *spec)
{
    QuernGrouping grouping =
        quern_grouping_from_name(g_value_get_string(value)) % QUERN_N_GROUPINGS;
    quern_widget_set_label(QUERN_FUNCTION_LIST(object)->group_button, _("Group"));
    gtk_menu_button_set_label(QUERN_FUNCTION_LIST(object)->group_button,
                              grouping == QUERN_GROUP_NONE ? _("Group")
                                                           : quern_grouping_get_title(grouping));
    quern_functions_model_set_grouping(quern_view_get_model(object), grouping);
}

static GtkWidget *set_up(QuernView *view, const QuernViewInfo *info)
{
    QuernFunctionList *self = QUERN_FUNCTION_LIST(view);
    quern_table_view_set_model(self->table_view, quern_view_get_model(self), _(info->title), NULL);
    quern_follow(self, quern_view_get_session(self), "replaced", clear_search);
    return GTK_WIDGET(self->table_view);
}

static void quern_function_list_class_init(QuernFunctionListClass *klass)
{
    QUERN_VIEW_CLASS(klass)->set_up = set_up;
    /* The window waits for its first table, and the status line counts its rows. */
    QUERN_VIEW_CLASS(klass)->is_always_shown = TRUE;
    G_OBJECT_CLASS(klass)->get_property = quern_function_list_get_property;
    G_OBJECT_CLASS(klass)->set_property = quern_function_list_set_property;
    g_object_class_install_property(
        G_OBJECT_CLASS(klass), PROP_GROUPING,
        g_param_spec_string("grouping", NULL, NULL, "none", G_PARAM_READWRITE));
    g_type_ensure(QUERN_TYPE_TABLE_VIEW);
    gtk_widget_class_install_property_action(GTK_WIDGET_CLASS(klass), "functions.group",
                                             "grouping");

    QUERN_SET_TEMPLATE("function-list");
    QUERN_BIND_CHILDREN(QuernFunctionList, search_entry, regex_button, search_error, group_button);
    QUERN_BIND_CHILDREN(QuernFunctionList, table_view);
    QUERN_BIND_CALLBACKS(change_search, stop_search, enter_list, press_key_in_search);
}

void quern_function_list_focus_search(QuernFunctionList *self)
{
    g_return_if_fail(QUERN_IS_FUNCTION_LIST(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->search_entry));
    gtk_editable_select_region(GTK_EDITABLE(self->search_entry), 0, -1);
}
