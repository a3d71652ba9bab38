#include "gtk/app/quern-record-window.h"

#include "base/quern-text.h"
#include "code/quern-path.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-describe.h"

struct _QuernRecordWindow {
    AdwWindow parent_instance;
    GtkEditable *command_row;
    GtkEditable *folder_row;
    GtkEditable *options_row;
    AdwComboRow *method_row;
    GtkWidget *valgrind_group;
    GtkSwitch *cache_switch;
    GtkSwitch *branch_switch;
    GtkLabel *error_label;
    QuernRecordBar *bar; /* of the parent, which this does not outlive */
    GSettings *settings;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernRecordWindow, quern_record_window, ADW_TYPE_WINDOW)

/* In the order of the list. */
static const char *const methods[] = {"count", "stacks", "sample", NULL};

static const char *get_method(const QuernRecordWindow *self)
{
    return methods[adw_combo_row_get_selected(self->method_row)];
}

static void show_method(QuernRecordWindow *self)
{
    static const char *const explanations[] = {N_("Exact, and many times slower"),
                                               N_("True paths too, and slower still"),
                                               N_("At full speed, with perf")};
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->method_row),
                                _(explanations[adw_combo_row_get_selected(self->method_row)]));
    gtk_widget_set_sensitive(self->valgrind_group, !g_str_equal(get_method(self), "sample"));
}

static void set_method(QuernRecordWindow *self, const char *method)
{
    for (guint i = 0; methods[i]; i++)
        if (g_strcmp0(methods[i], method) == 0)
            adw_combo_row_set_selected(self->method_row, i);
    show_method(self);
}

static void run(QuernRecordWindow *self)
{
    const char *command = gtk_editable_get_text(self->command_row);
    const char *typed_folder = gtk_editable_get_text(self->folder_row);
    g_autofree char *expanded = quern_path_expand(typed_folder);
    g_autofree char *folder = g_canonicalize_filename(expanded, NULL);
    g_autofree char *extra = g_strstrip(g_strdup(gtk_editable_get_text(self->options_row)));
    g_auto(GStrv) words = NULL;
    g_auto(GStrv) extra_words = NULL;
    g_autoptr(GError) error = NULL;
    gboolean samples = g_str_equal(get_method(self), "sample");
    gboolean cache = gtk_switch_get_active(self->cache_switch);
    gboolean branches = gtk_switch_get_active(self->branch_switch);
    QuernRecordOptions options = {.folder = folder,
                                  .samples = samples,
                                  .keeps_stacks = g_str_equal(get_method(self), "stacks"),
                                  .simulates_cache = cache && !samples,
                                  .simulates_branches = branches && !samples};
    if (g_shell_parse_argv(command, NULL, &words, &error) &&
        (!*extra || samples || g_shell_parse_argv(extra, NULL, &extra_words, &error))) {
        options.command = words;
        options.valgrind_options = extra_words;
        quern_record_bar_start(self->bar, &options, &error);
    }
    if (error) {
        gtk_label_set_text(self->error_label,
                           g_error_matches(error, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING)
                               ? _("Name a program to run.")
                               : error->message);
        gtk_widget_show(GTK_WIDGET(self->error_label));
        return;
    }
    if (self->settings) {
        g_settings_set_string(self->settings, "valgrind-options", extra);
        g_settings_set(self->settings, "recording", "(ssbb)", command, typed_folder, cache,
                       branches);
        g_settings_set_string(self->settings, "recording-method", get_method(self));
    }
    gtk_window_destroy(GTK_WINDOW(self));
}

static void take_choice(GListModel *files, GtkWidget *widget, gpointer row)
{
    g_autoptr(GFile) file = g_list_model_get_item(files, 0);
    g_autofree char *path = g_file_get_parse_name(file);
    g_autofree char *quoted = g_shell_quote(path);
    gboolean needs_quotes =
        row == QUERN_RECORD_WINDOW(widget)->command_row && strpbrk(path, " \t'\"\\#");
    gtk_editable_set_text(row, needs_quotes ? quoted : path);
}

static void choose_program(QuernRecordWindow *self)
{
    quern_choose_files(GTK_WIDGET(self), GTK_FILE_CHOOSER_ACTION_OPEN, _("Choose a Program"), NULL,
                       take_choice, G_OBJECT(self->command_row));
}

static void choose_folder(QuernRecordWindow *self)
{
    quern_choose_files(GTK_WIDGET(self), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                       _("Choose a Folder"), NULL, take_choice, G_OBJECT(self->folder_row));
}

static void quern_record_window_class_init(QuernRecordWindowClass *klass)
{
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(klass), GDK_KEY_Escape, 0, "window.close",
                                        NULL);
    QUERN_SET_TEMPLATE("record-window");
    QUERN_BIND_CHILDREN(QuernRecordWindow, command_row, folder_row, options_row, cache_switch);
    QUERN_BIND_CHILDREN(QuernRecordWindow, branch_switch, error_label, method_row, valgrind_group);
    QUERN_BIND_CALLBACKS(run, choose_program, choose_folder, show_method);
}

GtkWindow *quern_record_window_new(QuernRecordBar *bar, GSettings *settings)
{
    g_return_val_if_fail(QUERN_IS_RECORD_BAR(bar), NULL);
    QuernRecordWindow *self = g_object_new(QUERN_TYPE_RECORD_WINDOW, "transient-for",
                                           gtk_widget_get_root(GTK_WIDGET(bar)), NULL);
    g_autofree char *command = NULL;
    g_autofree char *folder = NULL;
    g_autofree char *current = g_get_current_dir();
    g_autofree char *current_name = g_filename_display_name(current);
    gboolean cache = FALSE;
    gboolean branches = FALSE;
    self->bar = bar;
    self->settings = quern_keep(self, settings);
    if (settings)
        g_settings_get(settings, "recording", "(ssbb)", &command, &folder, &cache, &branches);
    gtk_editable_set_text(self->command_row, command ? command : "");
    gtk_editable_set_text(self->folder_row, folder && *folder ? folder : current_name);
    g_autofree char *extra = settings ? g_settings_get_string(settings, "valgrind-options") : NULL;
    gtk_editable_set_text(self->options_row, extra ? extra : "");
    g_autofree char *method = settings ? g_settings_get_string(settings, "recording-method") : NULL;
    set_method(self, method);
    gtk_switch_set_active(self->cache_switch, cache);
    gtk_switch_set_active(self->branch_switch, branches);
    gtk_widget_grab_focus(GTK_WIDGET(self->command_row));
    return GTK_WINDOW(self);
}

static gboolean has_event(const QuernProfile *profile, const char *name)
{
    gboolean has = FALSE;
    for (guint i = 0; i < profile->n_events; i++)
        has |= g_str_equal(profile->events[i].name, name);
    return has;
}

void quern_record_window_propose(QuernRecordWindow *self, const QuernProfile *profile,
                                 gboolean with_stacks)
{
    g_return_if_fail(QUERN_IS_RECORD_WINDOW(self));
    const char *command = quern_profile_get_command(profile);
    g_autofree char *text = quern_text_printable(command ? command : "");
    gtk_editable_set_text(self->command_row, text);
    gtk_switch_set_active(self->cache_switch, has_event(profile, "D1mr"));
    gtk_switch_set_active(self->branch_switch, has_event(profile, "Bcm"));
    set_method(self, with_stacks                                               ? "stacks"
                     : quern_profile_get_quirks(profile) & QUERN_QUIRK_SAMPLES ? "sample"
                                                                               : "count");
}
