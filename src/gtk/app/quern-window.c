#include "base/quern-text.h"
#include "gtk/app/quern-recent.h"
#include "gtk/app/quern-welcome-page.h"
#include "gtk/app/quern-window-private.h"
#include "gtk/app/quern-window-state.h"
#include "gtk/widgets/quern-dialogs.h"
#include "present/quern-describe.h"
#include "settings/quern-settings.h"

enum {
    N_RECENT = 10,
    BUTTON_BACK = 8,
    BUTTON_FORWARD = 9,
};

G_DEFINE_FINAL_TYPE(QuernWindow, quern_window, ADW_TYPE_APPLICATION_WINDOW)

static QuernFunctionList *get_list(QuernWindow *self)
{
    return quern_profile_page_get_function_list(self->profile_page);
}

/* Scripts wait for "NAME — Quern", so it comes only once the full figures are on screen. */
static void update_title(QuernWindow *self, const QuernProfile *shown, gboolean is_loading)
{
    g_autofree char *name = quern_opener_dup_name(self->opener);
    g_autofree char *title =
        !name ? g_strdup(_("Quern"))
              : g_strdup_printf(is_loading ? _("Loading %s…") : _("%s — Quern"), name);
    const char *command =
        shown && shown == quern_session_get_shown_profile(self->session) &&
                (!quern_opener_get_progress(self->opener) || quern_opener_is_showing(self->opener))
            ? quern_profile_get_command(shown)
            : NULL;
    g_autofree char *subtitle = quern_text_printable(command ? command : "");
    if (g_strcmp0(title, gtk_window_get_title(GTK_WINDOW(self))) != 0)
        gtk_window_set_title(GTK_WINDOW(self), title);
    adw_window_title_set_title(self->window_title, name && !is_loading ? name : title);
    adw_window_title_set_subtitle(self->window_title, subtitle);
}

static void update_loading_bar(QuernWindow *self)
{
    const QuernProgress *progress = quern_opener_get_progress(self->opener);
    gtk_widget_set_visible(self->loading_bar, progress != NULL);
    if (!progress)
        return;
    g_autofree char *words = quern_progress_describe(progress);
    gtk_label_set_text(self->loading_label, quern_opener_is_showing(self->opener)
                                                ? _("Still loading: these figures are partial")
                                                : _("Loading…"));
    gtk_label_set_text(self->progress_label, words);
    if (progress->size > 0)
        gtk_progress_bar_set_fraction(self->progress_bar,
                                      (double)progress->n_read / (double)progress->size);
    else
        gtk_progress_bar_pulse(self->progress_bar);
}

static void update_parts_button(QuernWindow *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    guint n_parts = context ? context->costs->profile->n_parts : 0;
    gtk_widget_set_visible(GTK_WIDGET(self->parts_button), n_parts > 1);
    if (n_parts <= 1)
        return;
    g_autofree char *label = quern_describe_part_choice(context->costs);
    gtk_button_set_label(self->parts_button, label);
}

static void update(QuernWindow *self)
{
    const QuernProfile *shown = quern_function_list_get_profile(get_list(self));
    gboolean is_loading = quern_opener_get_progress(self->opener) ||
                          shown != quern_session_get_shown_profile(self->session);
    const char *page = shown ? "profile" : is_loading ? "loading" : "welcome";
    if (g_strcmp0(page, gtk_stack_get_visible_child_name(self->pages)) != 0) {
        gtk_stack_set_visible_child_name(self->pages, page);
        if (shown)
            quern_function_list_focus_search(get_list(self));
    }
    gtk_widget_set_visible(self->history_box, shown != NULL);
    update_title(self, shown, is_loading);
    update_loading_bar(self);
    update_parts_button(self);
    quern_compare_bar_update(self->compare_bar, self->session, self->opener);
    quern_window_update_actions(self);
}

static void fill_recent_menu(QuernWindow *self)
{
    g_autoptr(GArray) profiles = quern_recent_list(N_RECENT);
    g_menu_remove_all(self->recent_menu);
    for (guint i = 0; i < profiles->len; i++) {
        const QuernRecent *recent = &g_array_index(profiles, QuernRecent, i);
        g_autofree char *label =
            g_strdup_printf("%s — %s", recent->name, quern_path_get_name(recent->folder));
        quern_menu_append_text(self->recent_menu, label, "win.open-location",
                               g_variant_new_bytestring(recent->location));
    }
}

static void welcome_profile(QuernWindow *self, QuernProfile *profile)
{
    const char *const *locations = quern_opener_get_locations(self->opener);
    if (!locations[1] && !profile->has_pipe)
        quern_recent_add(locations[0]);
    quern_window_watch(self, profile);
    gtk_info_bar_set_revealed(self->run_bar, profile->run_of_dump != NULL);
}

static void report_refusal(QuernWindow *self, const char *message)
{
    quern_show_error(GTK_WIDGET(self), _("Cannot Compare the Profiles"), message);
}

static void answer_run_bar(QuernWindow *self, int response)
{
    const QuernProfile *profile = quern_session_get_profile(self->session);
    gtk_info_bar_set_revealed(self->run_bar, FALSE);
    if (response == GTK_RESPONSE_ACCEPT && profile && profile->run_of_dump)
        quern_opener_open(self->opener, (const char *const[]){profile->run_of_dump, NULL},
                          QUERN_OPEN_REPLACE);
}

static gboolean take_drop(QuernWindow *self, const GValue *value)
{
    g_autoptr(GListStore) files = g_list_store_new(G_TYPE_FILE);
    g_autoptr(GSList) dropped = gdk_file_list_get_files(g_value_get_boxed(value));
    for (GSList *file = dropped; file; file = file->next)
        g_list_store_append(files, file->data);
    if (dropped)
        quern_window_open_files(self, G_LIST_MODEL(files), QUERN_OPEN_REPLACE);
    return dropped != NULL;
}

/* GTK does not end the pointer grab of a side button, so the next click would go to the widget
 * that was under it. An insensitive window loses the grab, but also ignores buttons until the
 * pointer moves; so this waits until it is moving. */
static void end_pointer_grab(QuernWindow *self)
{
    GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(self));
    self->has_stale_grab = FALSE;
    gtk_widget_set_sensitive(GTK_WIDGET(self), FALSE);
    gtk_widget_set_sensitive(GTK_WIDGET(self), TRUE);
    gtk_root_set_focus(GTK_ROOT(self), focus);
}

static gboolean watch_side_buttons(QuernWindow *self, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    /* A motion with no time is one that GTK made up after a layout. */
    if (self->has_stale_grab && type == GDK_MOTION_NOTIFY &&
        gdk_event_get_time(event) != GDK_CURRENT_TIME) {
        end_pointer_grab(self);
        return GDK_EVENT_STOP;
    }
    if (type != GDK_BUTTON_PRESS && type != GDK_BUTTON_RELEASE)
        return GDK_EVENT_PROPAGATE;
    guint button = gdk_button_event_get_button(event);
    gboolean is_side_button = button == BUTTON_BACK || button == BUTTON_FORWARD;
    self->has_stale_grab = is_side_button;
    if (is_side_button && type == GDK_BUTTON_PRESS)
        quern_session_go(self->session, button == BUTTON_BACK ? -1 : 1);
    return is_side_button;
}

/* Dispose may come much later, while a dialog or a worker still holds the window. */
static void quern_window_unrealize(GtkWidget *widget)
{
    if (QUERN_WINDOW(widget)->state)
        g_settings_apply(QUERN_WINDOW(widget)->state);
    if (quern_settings_get_problem(QUERN_WINDOW(widget)->settings))
        quern_settings_print_problem(QUERN_WINDOW(widget)->settings);
    GTK_WIDGET_CLASS(quern_window_parent_class)->unrealize(widget);
}

static void quern_window_dispose(GObject *object)
{
    QuernWindow *self = QUERN_WINDOW(object);
    /* Actions and dialogs can keep the session alive for longer than its window. */
    if (self->session)
        quern_session_close(self->session);
    g_clear_object(&self->state);
    g_clear_pointer(&self->watcher, quern_watcher_free);
    g_clear_pointer(&self->dumped_location, g_free);
    g_clear_object(&self->opener);
    g_clear_object(&self->session);
    g_clear_object(&self->settings);
    G_OBJECT_CLASS(quern_window_parent_class)->dispose(object);
}

static void quern_window_class_init(QuernWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_window_dispose;
    widget_class->unrealize = quern_window_unrealize;
    g_type_ensure(QUERN_TYPE_COMPARE_BAR);
    g_type_ensure(QUERN_TYPE_EVENT_CHOOSER);
    g_type_ensure(QUERN_TYPE_PROFILE_PAGE);
    g_type_ensure(QUERN_TYPE_SETTINGS_BAR);
    g_type_ensure(QUERN_TYPE_WELCOME_PAGE);
    g_type_ensure(QUERN_TYPE_RECORD_BAR);
    g_type_ensure(GDK_TYPE_FILE_LIST);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/quern/Quern/quern-window.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, recent_menu);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, window_title);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, history_box);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, parts_button);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, event_chooser);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, loading_bar);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, loading_label);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, progress_label);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, progress_bar);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, settings_bar);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, run_bar);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, change_bar);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, change_label);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, change_button);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, record_bar);
    gtk_widget_class_bind_template_callback(widget_class, quern_window_answer_change);
    gtk_widget_class_bind_template_callback(widget_class, quern_window_open_location);
    gtk_widget_class_bind_template_callback(widget_class, quern_window_update_actions);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, compare_bar);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, QuernWindow, profile_page);
    gtk_widget_class_bind_template_callback(widget_class, answer_run_bar);
    gtk_widget_class_bind_template_callback(widget_class, take_drop);
    gtk_widget_class_bind_template_callback(widget_class, watch_side_buttons);
}

static void quern_window_init(QuernWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static void follow(QuernWindow *self, gpointer object, const char *signal, GCallback callback)
{
    g_signal_connect_object(object, signal, callback, self, G_CONNECT_SWAPPED);
}

QuernWindow *quern_window_new(GtkApplication *application, QuernOpener *opener)
{
    QuernWindow *self = g_object_new(QUERN_TYPE_WINDOW, "application", application, NULL);
    self->opener = g_object_ref(opener);
    self->session = g_object_ref(quern_opener_get_session(opener));
    GSettings *settings = quern_session_get_settings(self->session);
    g_set_object(&self->settings, settings);
    quern_profile_page_set_session(self->profile_page, self->session);
    quern_event_chooser_set_session(self->event_chooser, self->session);
    quern_window_add_actions(self);
    self->state = settings ? quern_window_state_bind(GTK_WIDGET(self), settings) : NULL;
    if (settings)
        quern_settings_bar_set_settings(self->settings_bar, settings);

    follow(self, self->session, "changed", G_CALLBACK(update));
    follow(self, get_list(self), "updated", G_CALLBACK(update));
    follow(self, self->opener, "changed", G_CALLBACK(update));
    follow(self, self->opener, "opened", G_CALLBACK(welcome_profile));
    follow(self, self->opener, "remarked", G_CALLBACK(quern_show_toast));
    follow(self, self->opener, "reran", G_CALLBACK(quern_window_offer_previous));
    follow(self, self->session, "refused", G_CALLBACK(report_refusal));
    follow(self, self->opener, "failed", G_CALLBACK(quern_window_report_failure));
    follow(self, gtk_recent_manager_get_default(), "changed", G_CALLBACK(fill_recent_menu));
    fill_recent_menu(self);
    update(self);
    return self;
}

QuernSession *quern_window_get_session(QuernWindow *self)
{
    return self->session;
}

QuernOpener *quern_window_get_opener(QuernWindow *self)
{
    return self->opener;
}
