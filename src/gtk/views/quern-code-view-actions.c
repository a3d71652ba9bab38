/* What can be done in a code view: hot lines, find, the editor, and locating a file. */
#include "base/quern-text.h"
#include "gtk/views/quern-code-view-private.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-editor.h"
#include "settings/quern-settings.h"

static void go_to_hot_row(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernCodeView *self = QUERN_CODE_VIEW(widget);
    guint row = quern_listing_find_hot_row(self->listing, quern_code_text_get_row(self->text),
                                           g_str_equal(action, "code.next-hot") ? 1 : -1);
    if (row != QUERN_NONE)
        quern_code_text_go_to_row(self->text, row);
    gtk_widget_grab_focus(GTK_WIDGET(self->text));
}

static void find(GtkWidget *widget, const char *action, GVariant *parameter)
{
    quern_find_bar_open(QUERN_CODE_VIEW(widget)->find_bar,
                        GTK_SOURCE_VIEW(QUERN_CODE_VIEW(widget)->text));
}

static void edit(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernCodeView *self = QUERN_CODE_VIEW(widget);
    GSettings *settings = quern_session_get_settings(self->session);
    g_autofree char *command = settings ? g_settings_get_string(settings, "editor") : g_strdup("");
    guint row = quern_code_text_get_row(self->text);
    guint line =
        row == QUERN_NONE ? 1 : (guint)MAX(quern_listing_get_row(self->listing, row)->at.line, 1);
    g_autoptr(GError) error = NULL;
    if (!quern_open_in_editor(widget, g_strstrip(command), self->listing->finding.path, line,
                              &error))
        quern_show_error(widget, _("Cannot Open the Editor"), error->message);
}

static void learn_place(GListModel *files, GtkWidget *widget, gpointer listing)
{
    g_autoptr(GFile) file = g_list_model_get_item(files, 0);
    g_autofree char *path = g_file_get_path(file);
    if (!path)
        return;
    gboolean is_saved =
        quern_settings_learn_place(quern_session_get_settings(QUERN_CODE_VIEW(widget)->session),
                                   QUERN_LISTING(listing)->recorded, path);
    quern_show_toast(widget,
                     is_saved ? _("Remembered for this file and those beside it; see Preferences")
                              : _("Used for now, but not saved"));
}

static void locate(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernListing *listing = QUERN_CODE_VIEW(widget)->listing;
    g_autofree char *name = quern_text_printable(quern_path_get_name(listing->recorded));
    g_autofree char *title = g_strdup_printf(_("Locate %s"), name);
    quern_choose_files(widget, GTK_FILE_CHOOSER_ACTION_OPEN, title, NULL, learn_place,
                       G_OBJECT(listing));
}

void quern_code_view_install_actions(GtkWidgetClass *widget_class)
{
    gtk_widget_class_install_action(widget_class, "code.next-hot", NULL, go_to_hot_row);
    gtk_widget_class_install_action(widget_class, "code.previous-hot", NULL, go_to_hot_row);
    gtk_widget_class_install_action(widget_class, "code.find", NULL, find);
    gtk_widget_class_install_action(widget_class, "code.edit", NULL, edit);
    gtk_widget_class_install_action(widget_class, "code.locate", NULL, locate);
}

void quern_code_view_update_actions(QuernCodeView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const QuernListing *listing = self->listing;
    gboolean has_rows = listing && listing->rows->len > 0;
    gtk_widget_action_set_enabled(widget, "code.next-hot", has_rows);
    gtk_widget_action_set_enabled(widget, "code.previous-hot", has_rows);
    gtk_widget_action_set_enabled(widget, "code.find", has_rows);
    gtk_widget_action_set_enabled(widget, "code.edit",
                                  has_rows && !listing->is_assembly && listing->finding.path);
    gtk_widget_action_set_enabled(widget, "code.locate",
                                  listing && listing->recorded &&
                                      quern_session_get_settings(self->session));
}
