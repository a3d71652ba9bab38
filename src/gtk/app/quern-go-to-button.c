#include "gtk/app/quern-go-to-button.h"

#include "gtk/app/quern-commands.h"
#include "gtk/widgets/quern-widget.h"
#include "session/quern-go-to-model.h"

enum {
    MAX_ROWS = 12
};

struct _QuernGoToButton {
    AdwBin parent_instance;
    GtkMenuButton *button;
    GtkEditable *go_to_entry;
    GtkListBox *list;
    GtkWidget *panes; /* borrowed */
    QuernViewModel *model;
    gboolean must_go; /* Enter came before the rows */
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernGoToButton, quern_go_to_button, ADW_TYPE_BIN)

static void add_label(GtkWidget *box, const char *text, const char *style, gboolean fills)
{
    gpointer label = g_object_new(GTK_TYPE_LABEL, "label", text, "hexpand", fills, "xalign", 1.0,
                                  "ellipsize", fills ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_END,
                                  "max-width-chars", fills ? 1 : 48, NULL);
    gtk_widget_add_css_class(label, style);
    gtk_box_append(GTK_BOX(box), label);
}

/* @figure may be NULL. Returns NULL if the list is full. */
static GObject *add_row(QuernGoToButton *self, const char *icon, const char *figure,
                        const char *label, const char *detail)
{
    if (gtk_list_box_get_row_at_index(self->list, MAX_ROWS - 1))
        return NULL;
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
    GtkWidget *sign = figure ? g_object_new(GTK_TYPE_LABEL, "label", figure, "xalign", 1.0, NULL)
                             : gtk_image_new_from_icon_name(icon);
    gpointer row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);
    g_autofree char *spoken = g_strjoin(", ", label, detail, figure, NULL);
    gtk_widget_add_css_class(sign, "sign");
    gtk_box_append(GTK_BOX(box), sign);
    add_label(box, label, "name", FALSE);
    add_label(box, detail, "dim-label", TRUE);
    quern_widget_set_label(row, spoken);
    gtk_list_box_append(self->list, row);
    return row;
}

static void add_command(QuernGoToButton *self, const QuernCommand *command)
{
    guint key = 0;
    GdkModifierType modifiers = 0;
    if (command->keys)
        gtk_accelerator_parse(command->keys, &key, &modifiers);
    g_autofree char *keys = gtk_accelerator_get_label(key, modifiers);
    GObject *row = add_row(self, "system-run-symbolic", NULL, command->title, keys);
    if (row)
        g_object_set_data_full(row, "action", g_strdup(command->action), g_free);
}

static void add_destination(QuernGoToButton *self, const QuernDestination *item)
{
    GObject *row =
        add_row(self, "text-x-generic-symbolic", item->figure, item->label, item->detail);
    if (row)
        g_object_set_data(row, "destination", (gpointer)item);
}

static void select_row(QuernGoToButton *self, int index)
{
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->list, index);
    if (!row)
        return;
    gtk_list_box_select_row(self->list, row);
    gtk_accessible_update_relation(GTK_ACCESSIBLE(self->go_to_entry),
                                   GTK_ACCESSIBLE_RELATION_ACTIVE_DESCENDANT, row, -1);
}

static void go(QuernGoToButton *self, GtkListBoxRow *row)
{
    const QuernDestination *item = g_object_get_data(G_OBJECT(row), "destination");
    g_autofree char *action = g_strdup(g_object_get_data(G_OBJECT(row), "action"));
    g_autoptr(QuernDestinations) found =
        item ? g_object_ref(quern_view_model_get_content(self->model)) : NULL;
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    gtk_menu_button_popdown(self->button);
    gtk_widget_grab_focus(self->panes);
    if (item)
        quern_session_select(quern_view_model_get_session(self->model), found->context.costs,
                             item->function);
    if (item && item->is_file)
        gtk_widget_activate_action(self->panes, "win.show-view", "s", "source");
    if (action && g_action_parse_detailed_name(action, &name, &target, NULL))
        gtk_widget_activate_action_variant(self->panes, name, target);
}

static void go_to_selected(QuernGoToButton *self)
{
    self->must_go = quern_view_model_is_busy(self->model);
    if (!self->must_go && gtk_list_box_get_selected_row(self->list))
        go(self, gtk_list_box_get_selected_row(self->list));
}

/* After ">" come commands alone. */
static void fill(QuernGoToButton *self)
{
    const char *text = gtk_editable_get_text(self->go_to_entry);
    g_autofree char *typed = g_strstrip(g_strdup(text + (*text == '>')));
    const QuernDestinations *found =
        *text == '>' ? NULL : quern_view_model_get_content(self->model);
    g_autoptr(GArray) commands =
        quern_commands_list(self->panes, quern_view_model_get_session(self->model));
    gtk_accessible_reset_relation(GTK_ACCESSIBLE(self->go_to_entry),
                                  GTK_ACCESSIBLE_RELATION_ACTIVE_DESCENDANT);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    for (QuernFit fit = 0; fit < QUERN_N_FITS; fit++) {
        for (guint i = 0; found && i < found->items->len; i++)
            if (g_array_index(found->items, QuernDestination, i).fit == fit)
                add_destination(self, &g_array_index(found->items, QuernDestination, i));
        for (guint i = 0; i < commands->len; i++) {
            const QuernCommand *command = &g_array_index(commands, QuernCommand, i);
            if (g_str_match_string(typed, command->title, TRUE) &&
                quern_rate_fit(command->title, typed) == fit)
                add_command(self, command);
        }
    }
    select_row(self, 0);
    if (self->must_go)
        go_to_selected(self);
}

static void take_destinations(QuernGoToButton *self)
{
    if (gtk_widget_get_mapped(GTK_WIDGET(self->list)))
        fill(self);
}

static void search(QuernGoToButton *self)
{
    g_autofree char *typed = g_strstrip(g_strdup(gtk_editable_get_text(self->go_to_entry)));
    self->must_go = FALSE;
    quern_go_to_model_search(QUERN_GO_TO_MODEL(self->model), typed);
}

static gboolean press_key(QuernGoToButton *self, guint key)
{
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
    gboolean is_arrow = key == GDK_KEY_Down || key == GDK_KEY_Up;
    if (is_arrow && row)
        select_row(self, gtk_list_box_row_get_index(row) + (key == GDK_KEY_Down ? 1 : -1));
    if (key == GDK_KEY_Escape)
        gtk_menu_button_popdown(self->button);
    return is_arrow || key == GDK_KEY_Escape;
}

static void begin(QuernGoToButton *self)
{
    quern_view_model_set_shown(self->model, TRUE);
    search(self);
    fill(self);
}

static void end(QuernGoToButton *self)
{
    quern_view_model_set_shown(self->model, FALSE);
    gtk_editable_set_text(self->go_to_entry, "");
}

static void quern_go_to_button_class_init(QuernGoToButtonClass *klass)
{
    QUERN_SET_TEMPLATE("go-to-button");
    QUERN_BIND_CHILDREN(QuernGoToButton, button, go_to_entry, list);
    QUERN_BIND_CALLBACKS(begin, end, search, press_key, go_to_selected, go);
}

void quern_go_to_button_set_up(QuernGoToButton *self, QuernSession *session, GtkWidget *panes)
{
    g_return_if_fail(!self->model);
    g_autoptr(QuernViewModel) model = quern_view_model_new(QUERN_TYPE_GO_TO_MODEL, 0, session);
    self->model = quern_keep(self, model);
    self->panes = panes;
    quern_follow(self, model, "changed", take_destinations);
}

void quern_go_to_button_pop_up(QuernGoToButton *self)
{
    g_return_if_fail(QUERN_IS_GO_TO_BUTTON(self));
    gtk_menu_button_popup(self->button);
}
