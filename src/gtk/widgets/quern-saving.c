#include "gtk/widgets/quern-saving.h"

#include "base/quern-text.h"
#include "draw/quern-export.h"
#include "draw/quern-web-page.h"
#include "gtk/widgets/quern-dialogs.h"
#include "io/quern-output-file.h"
#include "present/quern-csv.h"
#include "present/quern-folder-table.h"

/* Runs on a thread. */
typedef gboolean (*WriteFunc)(gpointer subject, GFile *file, char **caveat, GError **error);

typedef struct {
    WriteFunc write;
    gpointer subject;
    GFile *file;
    char *caveat; /* about what was written; may be NULL */
} Saving;

static void free_saving(gpointer data)
{
    Saving *saving = data;
    g_object_unref(saving->subject);
    g_clear_object(&saving->file);
    g_free(saving->caveat);
    g_free(saving);
}

static void write_file(GTask *task, gpointer widget, gpointer data, GCancellable *cancellable)
{
    Saving *saving = g_object_get_data(data, "saving");
    GError *error = NULL;
    if (saving->write(saving->subject, saving->file, &saving->caveat, &error))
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
    const Saving *saving = g_object_get_data(g_task_get_task_data(G_TASK(result)), "saving");
    if (is_saved && saving->caveat)
        quern_show_error(GTK_WIDGET(widget), _("Saved With Estimates"), saving->caveat);
    else if (is_saved)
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

/* Asks for a file, writes the GObject @subject to it, and says how that went. */
static void save(GtkWidget *widget, const char *title, const char *suggested_name, WriteFunc write,
                 gpointer subject)
{
    g_autoptr(GObject) holder = g_object_new(G_TYPE_OBJECT, NULL);
    g_object_set_data_full(
        holder, "saving",
        g_memdup2(&(Saving){write, g_object_ref(subject), NULL, NULL}, sizeof(Saving)),
        free_saving);
    quern_choose_files(widget, GTK_FILE_CHOOSER_ACTION_SAVE, title, suggested_name, save_to,
                       holder);
}

static gboolean write_table(gpointer table, GFile *file, char **caveat, GError **error)
{
    g_autoptr(GBytes) csv = quern_csv_from_table(table);
    const QuernCosts *costs = QUERN_TABLE(table)->context.costs;
    if (costs)
        return quern_export_write(costs, file, csv, error);
    g_autofree char *name = g_file_get_basename(file);
    g_auto(GStrv) listed = quern_folder_table_list_files(table, name);
    return quern_output_file_write(listed, file, csv, error);
}

void quern_save_table(GtkWidget *widget, QuernTable *table)
{
    /* Translators: a file name */
    save(widget, _("Save Table as CSV"), _("table.csv"), write_table, table);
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

static gboolean write_picture(gpointer picture, GFile *file, char **caveat, GError **error)
{
    return quern_export(quern_picture_get_scene(picture)->query, file, caveat, error);
}

void quern_save_picture(GtkWidget *widget, QuernPicture *picture)
{
    static const char *const titles[] = {
        [QUERN_PICTURE_FLAME] = N_("Export as .svg, .png, .pdf or .folded"),
        [QUERN_PICTURE_TREEMAP] = N_("Export as .svg, .png or .pdf"),
        [QUERN_PICTURE_GRAPH] = N_("Export as .svg, .png, .pdf or .dot"),
        [QUERN_PICTURE_CONTROL_FLOW] = N_("Export as .svg, .png, .pdf or .dot"),
    };
    QuernPictureKind kind = quern_picture_get_scene(picture)->query->kind;
    g_autofree char *name = g_strconcat(quern_picture_names[kind], ".svg", NULL);
    save(widget, _(titles[kind]), name, write_picture, picture);
}

typedef struct {
    QuernViewContext context;
    QuernFinder *finder; /* NULL once the source is declined */
} WebPage;

static void free_web_page(gpointer data)
{
    WebPage *page = data;
    quern_view_context_clear(&page->context);
    g_clear_object(&page->finder);
    g_free(page);
}

static gboolean write_web_page(gpointer holder, GFile *file, char **caveat, GError **error)
{
    const WebPage *page = g_object_get_data(holder, "page");
    return quern_web_page_export(&page->context, page->finder, file, error);
}

static void take_answer(GtkWindow *dialog, const char *response, gpointer widget)
{
    g_autoptr(GObject) holder = g_object_new(G_TYPE_OBJECT, NULL);
    WebPage *page = g_object_steal_data(G_OBJECT(dialog), "page");
    if (!page)
        return;
    g_object_set_data_full(holder, "page", page, free_web_page);
    if (g_str_equal(response, "without"))
        g_clear_object(&page->finder);
    g_autofree char *name =
        g_strconcat(quern_path_get_name(page->context.costs->profile->files[0]), ".html", NULL);
    g_autofree char *suggestion = g_utf8_make_valid(name, -1);
    if (!g_str_equal(response, "close"))
        save(widget, _("Share as a Web Page"), suggestion, write_web_page, holder);
}

void quern_save_web_page(GtkWidget *widget, const QuernViewContext *context, QuernFinder *finder)
{
    g_return_if_fail(QUERN_IS_FINDER(finder));
    WebPage *page = g_new(WebPage, 1);
    quern_view_context_copy(&page->context, context);
    page->context.relative_to = QUERN_NONE;
    page->finder = g_object_ref(finder);
    gpointer dialog = adw_message_dialog_new(
        GTK_WINDOW(gtk_widget_get_root(widget)), _("Share as a Web Page"),
        _("One file shows what you see now in any browser, with no Quern and no network. It can "
          "hold the source code of the hottest functions."));
    g_object_set_data_full(dialog, "page", page, free_web_page);
    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "without", _("With_out Source"),
                                     "with", _("With _Source"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "with", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "with");
    g_signal_connect_object(dialog, "response", G_CALLBACK(take_answer), widget, 0);
    gtk_window_present(dialog);
}
