#include "gtk/views/quern-code-view.h"

#include "base/quern-text.h"
#include "gtk/widgets/quern-code-gutter.h"
#include "gtk/widgets/quern-code-text.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-editor.h"
#include "gtk/widgets/quern-find-bar.h"
#include "gtk/widgets/quern-heat-strip.h"
#include "gtk/widgets/quern-late-adjustment.h"
#include "gtk/widgets/quern-widget.h"
#include "session/quern-listing-model.h"

struct _QuernCodeView {
    QuernView parent_instance;
    GtkDropDown *file_chooser;
    GtkLabel *path_label;
    GtkWidget *edit_button;
    GtkWidget *options_button;
    GtkWidget *notice_box;
    GtkLabel *notice_label;
    GtkWidget *locate_button;
    QuernFindBar *find_bar;
    GtkLabel *events_label;
    QuernCodeText *text;
    QuernHeatStrip *heat_strip;
    GtkScrollbar *vertical_bar;
    GtkScrollbar *horizontal_bar;
    gboolean is_updating;
};

QUERN_DEFINE_SUBCLASS(QuernCodeView, quern_code_view, QUERN_TYPE_VIEW)

static QuernListing *get_listing(gpointer self)
{
    return quern_listing_model_get_listing(quern_view_get_model(self));
}

static void show_notice(QuernCodeView *self)
{
    const QuernListing *listing = get_listing(self);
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
    const QuernListing *listing = get_listing(self);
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
                       : listing->finding.path ? quern_finding_get_location(&listing->finding)
                                               : listing->recorded;
    g_autofree char *label = quern_text_printable(path ? path : "");
    gtk_label_set_text(self->path_label, label);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->path_label), label);
}

static void update_actions(QuernCodeView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const QuernListing *listing = get_listing(self);
    gboolean has_rows = listing && listing->rows->len > 0;
    gtk_widget_action_set_enabled(widget, "code.next-hot", has_rows);
    gtk_widget_action_set_enabled(widget, "code.previous-hot", has_rows);
    gtk_widget_action_set_enabled(widget, "code.find", has_rows);
    gtk_widget_action_set_enabled(widget, "code.edit",
                                  has_rows && !listing->is_assembly && listing->finding.path);
    gtk_widget_action_set_enabled(widget, "code.locate",
                                  listing && listing->recorded &&
                                      quern_session_get_settings(quern_view_get_session(self)));
}

static void highlight_mark(QuernCodeView *self)
{
    quern_code_text_highlight_line(self->text,
                                   quern_session_get_marked_line(quern_view_get_session(self)));
}

static void show(QuernView *view, gboolean is_new)
{
    QuernCodeView *self = QUERN_CODE_VIEW(view);
    QuernListing *listing = get_listing(self);
    self->is_updating = TRUE;
    gboolean has_new_text = quern_code_text_set_listing(self->text, listing);
    quern_heat_strip_set_listing(self->heat_strip, listing);
    show_notice(self);
    show_files(self);
    g_autofree char *heading = listing && quern_listing_get_n_columns(listing) > 1
                                   ? quern_code_gutter_dup_heading(listing)
                                   : NULL;
    quern_label_show(self->events_label, heading);
    update_actions(self);
    highlight_mark(self);
    if (listing && (is_new || has_new_text))
        quern_code_text_go_to_row(self->text,
                                  quern_listing_model_find_start(quern_view_get_model(self)));
    self->is_updating = FALSE;
}

static void choose_file(QuernCodeView *self)
{
    guint index = gtk_drop_down_get_selected(self->file_chooser);
    if (!self->is_updating && get_listing(self) && index < get_listing(self)->files->len)
        quern_listing_model_choose_file(quern_view_get_model(self), index);
}

/* The gutter is only drawn, so a screen reader gets the cost at the cursor from here. */
static void describe_cursor(QuernCodeView *self)
{
    guint row = self->text ? quern_code_text_get_row(self->text) : QUERN_NONE;
    g_auto(QuernCell) cell = {0};
    if (row == QUERN_NONE || !get_listing(self) || row >= get_listing(self)->rows->len)
        return;
    quern_listing_get_cost(get_listing(self), row, 0, &cell);
    g_autofree char *cost = quern_cell_dup_tooltip(&cell);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->text), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   cost ? cost : "", -1);
}

static void follow_cursor(QuernCodeView *self)
{
    describe_cursor(self);
    guint row = self->is_updating ? QUERN_NONE : quern_code_text_get_row(self->text);
    if (row == QUERN_NONE)
        return;
    quern_listing_model_mark_row(quern_view_get_model(self), row);
    highlight_mark(self);
}

static void go_to_row(QuernCodeView *self, guint row)
{
    if (row != QUERN_NONE)
        quern_code_text_go_to_row(self->text, row);
}

static void follow_row(QuernCodeView *self, guint row)
{
    go_to_row(self, quern_listing_model_follow(quern_view_get_model(self), row));
}

static void go_to_hot_row(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernCodeView *self = QUERN_CODE_VIEW(widget);
    guint row = quern_listing_find_hot_row(get_listing(self), quern_code_text_get_row(self->text),
                                           g_str_equal(action, "code.next-hot") ? 1 : -1);
    go_to_row(self, row);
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
    GSettings *settings = quern_session_get_settings(quern_view_get_session(self));
    g_autofree char *command = settings ? g_settings_get_string(settings, "editor") : g_strdup("");
    guint line = quern_listing_model_get_line(quern_view_get_model(self),
                                              quern_code_text_get_row(self->text));
    g_autoptr(GError) error = NULL;
    if (!quern_open_in_editor(widget, g_strstrip(command), get_listing(self)->finding.path, line,
                              &error))
        quern_show_error(widget, _("Cannot Open the Editor"), error->message);
}

static void take_location(GListModel *files, GtkWidget *widget, gpointer listing)
{
    g_autoptr(GFile) file = g_list_model_get_item(files, 0);
    g_autofree char *path = g_file_get_path(file);
    if (!path)
        return;
    gboolean is_saved = quern_listing_model_locate(quern_view_get_model(widget), listing, path);
    quern_show_toast(widget,
                     is_saved ? _("Remembered for this file and those beside it; see Preferences")
                              : _("Used for now, but not saved"));
}

static void locate(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernListing *listing = get_listing(widget);
    g_autofree char *name = quern_text_printable(quern_path_get_name(listing->recorded));
    g_autofree char *title = g_strdup_printf(_("Locate %s"), name);
    quern_choose_files(widget, GTK_FILE_CHOOSER_ACTION_OPEN, title, NULL, take_location,
                       G_OBJECT(listing));
}

static void show_if_needed(GtkAdjustment *adjustment, GtkWidget *bar)
{
    gtk_widget_set_visible(bar, gtk_adjustment_get_upper(adjustment) >
                                    gtk_adjustment_get_page_size(adjustment));
}

/* The file may have been edited since it was last in sight. */
static void read_again(QuernCodeView *self)
{
    quern_view_model_invalidate(quern_view_get_model(self));
}

static GtkWidget *set_up(QuernView *view, const QuernViewInfo *info)
{
    static const char *const options[] = {"att-syntax", "instruction-bytes"};
    QuernCodeView *self = QUERN_CODE_VIEW(view);
    GSettings *settings = quern_session_get_settings(quern_view_get_session(self));
    gboolean is_assembly = info->variant != 0;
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
    g_signal_connect(self, "map", G_CALLBACK(read_again), NULL);

    quern_widget_set_label(self->text, _(info->title));
    gtk_widget_set_visible(self->edit_button, !is_assembly);
    gtk_widget_set_visible(self->options_button, is_assembly && settings);
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    for (gsize i = 0; is_assembly && settings && i < G_N_ELEMENTS(options); i++) {
        g_autoptr(GAction) action = g_settings_create_action(settings, options[i]);
        g_action_map_add_action(G_ACTION_MAP(actions), action);
    }
    gtk_widget_insert_action_group(GTK_WIDGET(self), "assembly", G_ACTION_GROUP(actions));
    update_actions(self);
    return GTK_WIDGET(self->text);
}

static void quern_code_view_dispose(GObject *object)
{
    QuernCodeView *self = QUERN_CODE_VIEW(object);
    self->is_updating = TRUE;
    /* GtkSourceView 5.6 keeps its gutter alive, and with it the listing. */
    if (self->text)
        quern_code_text_set_listing(self->text, NULL);
    G_OBJECT_CLASS(quern_code_view_parent_class)->dispose(object);
}

static void quern_code_view_class_init(QuernCodeViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    QUERN_VIEW_CLASS(klass)->set_up = set_up;
    QUERN_VIEW_CLASS(klass)->show = show;
    G_OBJECT_CLASS(klass)->dispose = quern_code_view_dispose;
    gtk_source_init();
    g_type_ensure(QUERN_TYPE_CODE_TEXT);
    g_type_ensure(QUERN_TYPE_FIND_BAR);
    g_type_ensure(QUERN_TYPE_HEAT_STRIP);
    gtk_widget_class_install_action(widget_class, "code.next-hot", NULL, go_to_hot_row);
    gtk_widget_class_install_action(widget_class, "code.previous-hot", NULL, go_to_hot_row);
    gtk_widget_class_install_action(widget_class, "code.find", NULL, find);
    gtk_widget_class_install_action(widget_class, "code.edit", NULL, edit);
    gtk_widget_class_install_action(widget_class, "code.locate", NULL, locate);

    QUERN_SET_TEMPLATE("code-view");
    QUERN_BIND_CHILDREN(QuernCodeView, file_chooser, path_label, edit_button, options_button);
    QUERN_BIND_CHILDREN(QuernCodeView, notice_box, notice_label, locate_button, find_bar);
    QUERN_BIND_CHILDREN(QuernCodeView, events_label, text, heat_strip, vertical_bar);
    QUERN_BIND_CHILDREN(QuernCodeView, horizontal_bar);
    QUERN_BIND_CALLBACKS(choose_file, follow_row, go_to_row);
}
