#include "gtk/app/quern-folder-page.h"

#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-table-view.h"
#include "gtk/widgets/quern-widget.h"

struct _QuernFolderPage {
    GtkBox parent_instance;
    QuernTableView *table_view;
    GtkLabel *folder_status;
    GtkWidget *unmark_button;
    GtkButton *add_button;
    GtkWidget *compare_button;
    QuernFolderModel *model;
    gboolean awaits_focus; /* until there is a row to take it */
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernFolderPage, quern_folder_page, GTK_TYPE_BOX)

static void update(QuernFolderPage *self)
{
    guint n_marks = quern_folder_model_count_marks(self->model);
    g_autofree char *status = quern_folder_model_dup_status(self->model);
    gtk_label_set_text(self->folder_status, status);
    gtk_button_set_label(self->add_button,
                         n_marks > 0 ? _("_Add Up the Marked") : _("_Add Up All"));
    gtk_widget_set_visible(self->unmark_button, n_marks > 0);
    gtk_widget_set_sensitive(self->compare_button, n_marks == 1 || n_marks == 2);
    if (self->awaits_focus && gtk_widget_get_mapped(GTK_WIDGET(self)))
        gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void follow_mapping(QuernFolderPage *self)
{
    if (self->model)
        quern_folder_model_set_shown(self->model, gtk_widget_get_mapped(GTK_WIDGET(self)));
}

static gboolean quern_folder_page_grab_focus(GtkWidget *widget)
{
    QuernFolderPage *self = QUERN_FOLDER_PAGE(widget);
    self->awaits_focus = !quern_table_model_get_row(QUERN_TABLE_MODEL(self->model), 0);
    return gtk_widget_grab_focus(GTK_WIDGET(self->table_view));
}

static void quern_folder_page_class_init(QuernFolderPageClass *klass)
{
    GTK_WIDGET_CLASS(klass)->grab_focus = quern_folder_page_grab_focus;
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(klass), GDK_KEY_Escape, 0, "win.folder",
                                        NULL);
    g_type_ensure(QUERN_TYPE_TABLE_VIEW);
    QUERN_SET_TEMPLATE("folder-page");
    QUERN_BIND_CHILDREN(QuernFolderPage, table_view, folder_status, unmark_button, add_button,
                        compare_button);
}

void quern_folder_page_set_model(QuernFolderPage *self, QuernFolderModel *model)
{
    g_return_if_fail(!self->model);
    self->model = quern_keep(self, model);
    quern_table_view_set_model(self->table_view, QUERN_TABLE_MODEL(model), _("Profiles"),
                               _("Mark, to add up or compare"));
    quern_follow(self, model, "changed", update);
    quern_follow(self, model, "refused", quern_show_toast);
    quern_follow(model, self->unmark_button, "clicked", quern_folder_model_clear_marks);
    quern_follow(model, self->add_button, "clicked", quern_folder_model_add_up);
    quern_follow(model, self->compare_button, "clicked", quern_folder_model_compare);
    g_signal_connect_after(self, "map", G_CALLBACK(follow_mapping), NULL);
    g_signal_connect_after(self, "unmap", G_CALLBACK(follow_mapping), NULL);
    update(self);
}
