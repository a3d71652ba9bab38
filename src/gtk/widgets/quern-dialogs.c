#include "gtk/widgets/quern-dialogs.h"

#include "base/quern-text.h"
#include "gtk/widgets/quern-widget.h"

typedef struct {
    GtkWidget *widget;
    QuernFilesFunc on_chosen;
    GObject *user_data;
} Question;

static void answer(GtkNativeDialog *dialog, int response, Question *question)
{
    g_autoptr(GListModel) files = response == GTK_RESPONSE_ACCEPT
                                      ? gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog))
                                      : NULL;
    if (files && g_list_model_get_n_items(files) > 0 && gtk_widget_get_root(question->widget))
        question->on_chosen(files, question->widget, question->user_data);
    g_object_unref(question->widget);
    g_clear_object(&question->user_data);
    g_free(question);
    g_object_unref(dialog);
}

void quern_choose_files(GtkWidget *widget, GtkFileChooserAction action, const char *title,
                        const char *suggested_name, QuernFilesFunc on_chosen, GObject *user_data)
{
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
        title, GTK_WINDOW(gtk_widget_get_root(widget)), action, NULL, NULL);
    Question question = {g_object_ref(widget), on_chosen,
                         user_data ? g_object_ref(user_data) : NULL};
    gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(dialog),
                                         action == GTK_FILE_CHOOSER_ACTION_OPEN);
    if (suggested_name)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), suggested_name);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    g_signal_connect(dialog, "response", G_CALLBACK(answer), g_memdup2(&question, sizeof question));
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

AdwMessageDialog *quern_show_error(GtkWidget *widget, const char *heading, const char *message)
{
    g_autofree char *body = quern_text_printable(message);
    GtkWidget *dialog =
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(widget)), heading, body);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
    gtk_window_present(GTK_WINDOW(dialog));
    return ADW_MESSAGE_DIALOG(dialog);
}

void quern_show_toast(GtkWidget *widget, const char *message)
{
    if (message)
        quern_offer_action(widget, message, NULL, NULL);
}

void quern_offer_action(GtkWidget *widget, const char *message, const char *label,
                        const char *action)
{
    GtkWidget *overlay = ADW_IS_APPLICATION_WINDOW(widget)
                             ? adw_application_window_get_content(ADW_APPLICATION_WINDOW(widget))
                             : gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);
    g_autofree char *text = quern_text_printable(message);
    g_autofree char *markup = g_markup_escape_text(text, -1);
    if (overlay)
        adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay),
                                    g_object_new(ADW_TYPE_TOAST, "title", markup, "button-label",
                                                 label, "action-name", action, "timeout",
                                                 label ? 10 : 5, NULL));
}

gboolean quern_tooltip_set_text(GtkTooltip *tooltip, const char *text)
{
    if (text)
        gtk_tooltip_set_custom(tooltip, g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE,
                                                     "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                                     "max-width-chars", 70, "xalign", 0.0, NULL));
    return text != NULL;
}

void quern_menu_append_text(GMenu *menu, const char *text, const char *action, GVariant *target)
{
    g_autoptr(GString) label = g_string_new(text);
    g_string_replace(label, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target_value(item, action, target);
    g_menu_append_item(menu, item);
}

GtkWidget *quern_text_row_new(const char *title, const char *subtitle, gboolean is_activatable)
{
    g_autofree char *title_markup = g_markup_escape_text(title, -1);
    g_autofree char *subtitle_markup = g_markup_escape_text(subtitle, -1);
    return g_object_new(ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle", subtitle_markup,
                        "activatable", is_activatable, NULL);
}

GtkWidget *quern_row_add_button(GtkWidget *row, GType type, const char *icon, const char *label)
{
    GtkWidget *button = g_object_new(type, "icon-name", icon, "has-frame", FALSE, "valign",
                                     GTK_ALIGN_CENTER, "tooltip-text", label, NULL);
    quern_widget_set_label(button, label);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), button);
    return button;
}

char *quern_file_dup_location(GFile *file)
{
    char *path = g_file_is_native(file) ? g_file_get_path(file) : NULL;
    return path ? path : g_file_get_uri(file);
}
