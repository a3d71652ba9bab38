#include "base/quern-text.h"
#include "gtk/views/quern-code-view-private.h"
#include "gtk/widgets/quern-code-gutter.h"
#include "gtk/widgets/quern-late-adjustment.h"
#include "session/quern-requests.h"
#include "settings/quern-settings.h"

G_DEFINE_FINAL_TYPE(QuernCodeView, quern_code_view, GTK_TYPE_BOX)

static void show_notice(QuernCodeView *self)
{
    const QuernListing *listing = self->listing;
    g_autoptr(GString) text = g_string_new(listing ? listing->notice : NULL);
    for (guint i = 0; listing && i < listing->warnings->len; i++)
        g_string_append_printf(text, text->len > 0 ? "\n%s." : "%s.",
                               (const char *)listing->warnings->pdata[i]);
    gboolean is_about_file = text->len > 0;
    if (listing && listing->change_remark)
        g_string_append_printf(text, is_about_file ? "\n%s" : "%s", listing->change_remark);
    gtk_label_set_text(self->notice_label, text->str);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->notice_label), text->str);
    gtk_widget_set_visible(self->notice_box, text->len > 0);
    gtk_widget_set_visible(self->locate_button, is_about_file && listing && listing->recorded);
}

static void show_files(QuernCodeView *self)
{
    const QuernListing *listing = self->listing;
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    guint current = 0;
    for (guint i = 0; listing && i < listing->files->len; i++) {
        gtk_string_list_take(names, quern_listing_describe_file(listing, i));
        current =
            g_array_index(listing->files, QuernFileShare, i).file == listing->file ? i : current;
    }
    gtk_drop_down_set_model(self->file_chooser, G_LIST_MODEL(names));
    gtk_drop_down_set_selected(self->file_chooser, current);
    gtk_widget_set_visible(GTK_WIDGET(self->file_chooser), listing && listing->files->len > 1);
    const char *path = !listing                ? NULL
                       : listing->finding.path ? quern_finding_get_place(&listing->finding)
                                               : listing->recorded;
    g_autofree char *label = quern_text_printable(path ? path : "");
    gtk_label_set_text(self->path_label, label);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->path_label), label);
}

/* At the line that was picked in the other view, or else at the hottest. */
static void place_cursor(QuernCodeView *self, gboolean may_move)
{
    QuernMarkedLine marked = quern_session_get_marked_line(self->session);
    guint row = quern_code_text_highlight_line(self->text, marked.file, marked.line);
    if (may_move && row == QUERN_NONE)
        row = quern_listing_find_hot_row(self->listing, QUERN_NONE, 1);
    if (may_move)
        quern_code_text_go_to_row(self->text, row == QUERN_NONE ? 0 : row);
}

static void take_listing(gpointer listing, gpointer owner)
{
    QuernCodeView *self = owner;
    self->is_updating = TRUE;
    g_set_object(&self->listing, listing);
    gboolean is_new = quern_code_text_set_listing(self->text, listing);
    quern_heat_strip_set_listing(self->heat_strip, listing);
    show_notice(self);
    show_files(self);
    g_autofree char *heading = listing && quern_listing_get_n_columns(listing) > 1
                                   ? quern_code_gutter_dup_heading(listing)
                                   : NULL;
    gtk_label_set_text(self->events_label, heading ? heading : "");
    gtk_widget_set_visible(GTK_WIDGET(self->events_label), heading != NULL);
    quern_code_view_update_actions(self);
    if (listing) {
        place_cursor(self, is_new || self->must_place_cursor);
        self->must_place_cursor = FALSE;
    }
    self->is_updating = FALSE;
}

static guint32 find_chosen_file(const QuernCodeView *self, const QuernProfile *profile)
{
    guint32 file = quern_profile_find_path(profile, self->chosen_file);
    return self->has_chosen_file && (file != QUERN_NONE || !self->chosen_file) ? file
                                                                               : QUERN_HOTTEST_FILE;
}

static void request_listing(QuernCodeView *self)
{
    guint32 function = self->session ? quern_session_get_selected(self->session) : QUERN_NONE;
    if (function == QUERN_NONE || !gtk_widget_get_mapped(GTK_WIDGET(self))) {
        quern_worker_cancel(self->worker);
        if (self->listing)
            take_listing(NULL, self);
        return;
    }
    const QuernViewContext *context = quern_session_get_context(self->session);
    QuernListingOptions options =
        quern_settings_get_listing_options(quern_session_get_settings(self->session));
    options.file = find_chosen_file(self, context->costs->profile);
    quern_request_listing(self->worker, context, function, quern_session_get_finder(self->session),
                          &options, self->is_assembly);
}

static void start_over(QuernCodeView *self)
{
    self->must_place_cursor = TRUE;
    if (self->has_chosen_file) {
        self->has_chosen_file = FALSE;
        request_listing(self);
    }
}

static void choose_file(QuernCodeView *self)
{
    guint index = gtk_drop_down_get_selected(self->file_chooser);
    if (self->is_updating || !self->listing || index >= self->listing->files->len)
        return;
    self->chosen_file =
        quern_profile_get_string(self->listing->context.costs->profile,
                                 g_array_index(self->listing->files, QuernFileShare, index).file);
    self->has_chosen_file = TRUE;
    request_listing(self);
}

static void follow_cursor(QuernCodeView *self)
{
    guint row = self->is_updating ? QUERN_NONE : quern_code_text_get_row(self->text);
    if (row == QUERN_NONE)
        return;
    QuernPosition at = quern_listing_get_row(self->listing, row)->at;
    QuernMarkedLine marked = {
        quern_profile_get_string(self->listing->context.costs->profile, at.file), at.line};
    quern_session_mark_line(self->session, marked);
    quern_code_text_highlight_line(self->text, marked.file, marked.line);
}

static void follow_call(QuernCodeView *self, guint callee)
{
    g_autoptr(QuernListing) listing = g_object_ref(self->listing);
    quern_session_select(self->session, listing->context.costs, callee);
}

static void go_to_row(QuernCodeView *self, guint row)
{
    quern_code_text_go_to_row(self->text, row);
}

static void quern_code_view_map(GtkWidget *widget)
{
    QuernCodeView *self = QUERN_CODE_VIEW(widget);
    GTK_WIDGET_CLASS(quern_code_view_parent_class)->map(widget);
    QuernMarkedLine marked = quern_session_get_marked_line(self->session);
    if (marked.file) {
        self->chosen_file = marked.file;
        self->has_chosen_file = self->must_place_cursor = TRUE;
    }
    request_listing(self);
}

static gboolean quern_code_view_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(QUERN_CODE_VIEW(widget)->text));
}

static void quern_code_view_dispose(GObject *object)
{
    QuernCodeView *self = QUERN_CODE_VIEW(object);
    self->is_updating = TRUE;
    g_clear_pointer(&self->worker, quern_worker_free);
    /* GtkSourceView 5.6 keeps its gutter alive, and with it the listing. */
    if (self->text)
        quern_code_text_set_listing(self->text, NULL);
    g_clear_object(&self->listing);
    g_clear_object(&self->session);
    gtk_widget_dispose_template(GTK_WIDGET(self), QUERN_TYPE_CODE_VIEW);
    G_OBJECT_CLASS(quern_code_view_parent_class)->dispose(object);
}

static void quern_code_view_class_init(QuernCodeViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_code_view_dispose;
    widget_class->map = quern_code_view_map;
    widget_class->grab_focus = quern_code_view_grab_focus;
    gtk_source_init();
    g_type_ensure(QUERN_TYPE_CODE_TEXT);
    g_type_ensure(QUERN_TYPE_FIND_BAR);
    g_type_ensure(QUERN_TYPE_HEAT_STRIP);
    quern_code_view_install_actions(widget_class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/quern/Quern/quern-code-view.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, file_chooser);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, path_label);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, edit_button);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, options_button);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, notice_box);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, notice_label);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, locate_button);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, find_bar);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, events_label);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, text);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, heat_strip);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, vertical_bar);
    gtk_widget_class_bind_template_child(widget_class, QuernCodeView, horizontal_bar);
    gtk_widget_class_bind_template_callback(widget_class, choose_file);
    gtk_widget_class_bind_template_callback(widget_class, follow_call);
    gtk_widget_class_bind_template_callback(widget_class, go_to_row);
}

static void show_if_needed(GtkAdjustment *adjustment, GtkWidget *bar)
{
    gtk_widget_set_visible(bar, gtk_adjustment_get_upper(adjustment) >
                                    gtk_adjustment_get_page_size(adjustment));
}

static void quern_code_view_init(QuernCodeView *self)
{
    self->worker = quern_worker_new(take_listing, self);
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkAdjustment *horizontal =
        quern_late_adjustment_new(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->text)));
    gtk_scrollbar_set_adjustment(self->horizontal_bar, horizontal);
    g_signal_connect_object(horizontal, "changed", G_CALLBACK(show_if_needed), self->horizontal_bar,
                            0);
    gtk_scrollbar_set_adjustment(
        self->vertical_bar,
        quern_late_adjustment_new(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->text))));
    g_signal_connect_object(gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->text)), "cursor-moved",
                            G_CALLBACK(follow_cursor), self, G_CONNECT_SWAPPED);
}

void quern_code_view_set_up(QuernCodeView *self, QuernSession *session, gboolean is_assembly)
{
    static const char *const options[] = {"att-syntax", "instruction-bytes"};
    GSettings *settings = quern_session_get_settings(session);
    self->session = g_object_ref(session);
    self->is_assembly = is_assembly;
    g_signal_connect_object(session, "changed", G_CALLBACK(request_listing), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "navigated", G_CALLBACK(start_over), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "replaced", G_CALLBACK(start_over), self, G_CONNECT_SWAPPED);
    gtk_widget_set_visible(self->edit_button, !is_assembly);
    gtk_widget_set_visible(self->options_button, is_assembly && settings);
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    for (gsize i = 0; is_assembly && settings && i < G_N_ELEMENTS(options); i++) {
        g_autoptr(GAction) action = g_settings_create_action(settings, options[i]);
        g_action_map_add_action(G_ACTION_MAP(actions), action);
        g_signal_connect_object(action, "notify::state", G_CALLBACK(request_listing), self,
                                G_CONNECT_SWAPPED);
    }
    gtk_widget_insert_action_group(GTK_WIDGET(self), "assembly", G_ACTION_GROUP(actions));
    quern_code_view_update_actions(self);
}
