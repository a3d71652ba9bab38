#include "gtk/quern-dialogs.h"

#include "analysis/quern-csv.h"
#include "analysis/quern-text.h"
#include "load/quern-sources.h"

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

typedef struct {
    QuernWriteFunc write;
    gpointer subject;
    GFile *file;
} Saving;

static void free_saving(gpointer data)
{
    Saving *saving = data;
    g_object_unref(saving->subject);
    g_clear_object(&saving->file);
    g_free(saving);
}

static void write_file(GTask *task, gpointer widget, gpointer data, GCancellable *cancellable)
{
    const Saving *saving = g_object_get_data(data, "saving");
    GError *error = NULL;
    if (saving->write(saving->subject, saving->file, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void report_save(GObject *widget, GAsyncResult *result, gpointer data)
{
    g_autoptr(GError) error = NULL;
    gboolean is_saved = g_task_propagate_boolean(G_TASK(result), &error);
    if (!gtk_widget_get_root(GTK_WIDGET(widget)))
        return;
    if (is_saved)
        quern_show_toast(GTK_WIDGET(widget), _("Saved"));
    else
        quern_show_error(GTK_WIDGET(widget), _("Cannot Save the File"), error->message);
}

static void save_to(GListModel *files, GtkWidget *widget, gpointer holder)
{
    Saving *saving = g_object_get_data(holder, "saving");
    saving->file = g_list_model_get_item(files, 0);
    g_autoptr(GTask) task = g_task_new(widget, NULL, report_save, NULL);
    g_task_set_task_data(task, g_object_ref(holder), g_object_unref);
    g_task_run_in_thread(task, write_file);
}

void quern_save(GtkWidget *widget, const char *title, const char *suggested_name,
                QuernWriteFunc write, gpointer subject)
{
    g_autoptr(GObject) holder = g_object_new(G_TYPE_OBJECT, NULL);
    g_object_set_data_full(holder, "saving",
                           g_memdup2(&(Saving){write, g_object_ref(subject), NULL}, sizeof(Saving)),
                           free_saving);
    quern_choose_files(widget, GTK_FILE_CHOOSER_ACTION_SAVE, title, suggested_name, save_to,
                       holder);
}

static gboolean write_table(gpointer table, GFile *file, GError **error)
{
    g_autoptr(GBytes) csv = quern_csv_from_table(table);
    return quern_sources_write_other(quern_table_get_scope(table)->graph->profile, file, csv,
                                     error);
}

void quern_save_table(GtkWidget *widget, QuernTable *table)
{
    /* Translators: a file name */
    quern_save(widget, _("Save Table as CSV"), _("table.csv"), write_table, table);
}

static void make_csv(GTask *task, gpointer widget, gpointer table, GCancellable *cancellable)
{
    g_task_return_pointer(task, quern_csv_from_table(table), (GDestroyNotify)g_bytes_unref);
}

static void copy_csv(GObject *widget, GAsyncResult *result, gpointer unused)
{
    g_autoptr(GBytes) csv = g_task_propagate_pointer(G_TASK(result), NULL);
    g_autofree char *text = g_strndup(g_bytes_get_data(csv, NULL), g_bytes_get_size(csv));
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(widget)), text);
    quern_show_toast(GTK_WIDGET(widget), _("Table copied as CSV"));
}

void quern_copy_table(GtkWidget *widget, QuernTable *table)
{
    g_autoptr(GTask) task = g_task_new(widget, NULL, copy_csv, NULL);
    g_task_set_task_data(task, g_object_ref(table), g_object_unref);
    g_task_run_in_thread(task, make_csv);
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

char *quern_file_dup_location(GFile *file)
{
    char *path = g_file_is_native(file) ? g_file_get_path(file) : NULL;
    return path ? path : g_file_get_uri(file);
}
