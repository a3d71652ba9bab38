#include "gtk/app/quern-profile-page.h"

#include "gtk/app/quern-function-header.h"
#include "gtk/views/quern-code-view.h"
#include "gtk/views/quern-detail-view.h"
#include "gtk/views/quern-overview-view.h"
#include "gtk/views/quern-picture-view.h"
#include "gtk/views/quern-tree-view.h"
#include "gtk/widgets/quern-view-tabs.h"
#include "present/quern-describe.h"
#include "profile/quern-part-choice.h"

enum {
    WIDTH_FOR_TABS = 620
};

struct _QuernProfilePage {
    GtkBox parent_instance;
    GtkPaned *upper_paned;
    GtkPaned *lower_paned;
    GtkPaned *outer_paned;
    QuernFunctionList *function_list;
    QuernFunctionHeader *function_header;
    QuernViewTabs *tabs;
    GtkStack *views;
    GtkStackPage *parts_page;
    QuernOverviewView *overview_view;
    QuernPictureView *flame_view;
    QuernPictureView *treemap_view;
    QuernPictureView *graph_view;
    QuernTreeView *tree_view;
    QuernCodeView *source_view;
    QuernCodeView *assembly_view;
    QuernDetailView *events_view;
    QuernDetailView *parts_view;
    QuernDetailView *callers_view;
    QuernDetailView *callees_view;
    GtkWidget *thread_button;
    GtkLabel *status_label;
    GtkWidget *warnings_button;
    AdwButtonContent *warnings_content;
    QuernSession *session;
};

G_DEFINE_FINAL_TYPE(QuernProfilePage, quern_profile_page, GTK_TYPE_BOX)

static void update_status(QuernProfilePage *self)
{
    const QuernViewContext *context =
        self->session ? quern_session_get_context(self->session) : NULL;
    if (!context)
        return;
    const QuernProfile *profile = context->costs->profile;
    g_autofree char *count = quern_function_list_dup_count(self->function_list);
    g_autofree char *base = quern_describe_base(context);
    g_autofree char *status =
        g_strdup_printf(profile->partial ? _("Partial: %s so far · %s") : "%s · %s", count, base);
    g_autofree char *warnings = g_strdup_printf(
        ngettext("%u warning", "%u warnings", profile->n_warnings), profile->n_warnings);
    gtk_label_set_text(self->status_label, status);
    adw_button_content_set_label(self->warnings_content, warnings);
    gtk_widget_set_visible(self->warnings_button, profile->n_warnings > 0);

    gboolean has_threads = FALSE;
    for (guint i = 0; i < profile->n_parts; i++)
        has_threads |= quern_part_get_thread(profile, i) != quern_part_get_thread(profile, 0);
    gtk_widget_set_visible(self->thread_button, has_threads);
    gtk_stack_page_set_visible(self->parts_page, profile->n_parts > 1);
}

static void choose_all_parts(QuernProfilePage *self)
{
    quern_session_choose_parts(self->session, NULL, 0);
}

/* Chooses the highlighted part alone, or with all others of its thread. */
static void choose_highlighted(QuernProfilePage *self, GtkWidget *button)
{
    QuernTableView *view = quern_detail_view_get_table_view(self->parts_view);
    QuernTable *table = quern_table_view_get_table(view);
    guint position = quern_table_view_get_selected(view);
    if (table)
        quern_session_pick_part(
            self->session, quern_table_get_row(table, position == QUERN_NONE ? 0 : position)->item,
            button == self->thread_button ? QUERN_PICK_THREAD : QUERN_PICK_ALONE);
}

static void quern_profile_page_dispose(GObject *object)
{
    g_clear_object(&QUERN_PROFILE_PAGE(object)->session);
    gtk_widget_dispose_template(GTK_WIDGET(object), QUERN_TYPE_PROFILE_PAGE);
    G_OBJECT_CLASS(quern_profile_page_parent_class)->dispose(object);
}

/* GtkPaned takes pixels, so the first shares are worked out from the window. */
static void quern_profile_page_map(GtkWidget *widget)
{
    QuernProfilePage *self = QUERN_PROFILE_PAGE(widget);
    GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(widget));
    int width = gtk_widget_get_width(GTK_WIDGET(window));
    int height = gtk_widget_get_height(GTK_WIDGET(window));
    if (width == 0)
        gtk_window_get_default_size(window, &width, &height);
    if (gtk_paned_get_position(self->upper_paned) <= 0) {
        gtk_paned_set_position(self->upper_paned,
                               CLAMP(width - WIDTH_FOR_TABS, width * 38 / 100, width * 45 / 100));
        gtk_paned_set_position(self->lower_paned, width / 2);
        gtk_paned_set_position(self->outer_paned, height * 73 / 100);
    }
    GTK_WIDGET_CLASS(quern_profile_page_parent_class)->map(widget);
}

static void quern_profile_page_class_init(QuernProfilePageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_profile_page_dispose;
    widget_class->map = quern_profile_page_map;
    g_type_ensure(QUERN_TYPE_FUNCTION_LIST);
    g_type_ensure(QUERN_TYPE_FUNCTION_HEADER);
    g_type_ensure(QUERN_TYPE_DETAIL_VIEW);
    g_type_ensure(QUERN_TYPE_CODE_VIEW);
    g_type_ensure(QUERN_TYPE_OVERVIEW_VIEW);
    g_type_ensure(QUERN_TYPE_PICTURE_VIEW);
    g_type_ensure(QUERN_TYPE_TREE_VIEW);
    g_type_ensure(QUERN_TYPE_VIEW_TABS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/quern/Quern/quern-profile-page.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, upper_paned);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, lower_paned);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, outer_paned);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, function_list);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, function_header);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, views);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, tabs);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, overview_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, flame_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, treemap_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, graph_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, tree_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, parts_page);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, source_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, assembly_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, events_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, parts_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, callers_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, callees_view);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, thread_button);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, status_label);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, warnings_button);
    gtk_widget_class_bind_template_child(widget_class, QuernProfilePage, warnings_content);
    gtk_widget_class_bind_template_callback(widget_class, update_status);
    gtk_widget_class_bind_template_callback(widget_class, choose_all_parts);
    gtk_widget_class_bind_template_callback(widget_class, choose_highlighted);
}

static void show_place(QuernProfilePage *self, guint64 id)
{
    quern_picture_view_show_place(self->treemap_view, id);
    quern_profile_page_show_view(self, "treemap");
}

static void quern_profile_page_init(QuernProfilePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    quern_view_tabs_set_stack(self->tabs, self->views);
    g_signal_connect_swapped(self->overview_view, "place-chosen", G_CALLBACK(show_place), self);
}

static void show_overview(QuernProfilePage *self)
{
    gtk_stack_set_visible_child(self->views, GTK_WIDGET(self->overview_view));
}

void quern_profile_page_set_session(QuernProfilePage *self, QuernSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "replaced", G_CALLBACK(show_overview), self,
                            G_CONNECT_SWAPPED);
    quern_function_list_set_session(self->function_list, session);
    quern_function_header_set_session(self->function_header, session);
    quern_overview_view_set_session(self->overview_view, session);
    quern_picture_view_set_up(self->flame_view, session, QUERN_PICTURE_FLAME);
    quern_picture_view_set_up(self->treemap_view, session, QUERN_PICTURE_TREEMAP);
    quern_picture_view_set_up(self->graph_view, session, QUERN_PICTURE_GRAPH);
    quern_tree_view_set_session(self->tree_view, session);
    quern_code_view_set_up(self->source_view, session, FALSE);
    quern_code_view_set_up(self->assembly_view, session, TRUE);
    quern_detail_view_set_up(self->events_view, session, QUERN_DETAIL_EVENTS);
    quern_detail_view_set_up(self->parts_view, session, QUERN_DETAIL_PARTS);
    quern_detail_view_set_up(self->callers_view, session, QUERN_DETAIL_CALLERS);
    quern_detail_view_set_up(self->callees_view, session, QUERN_DETAIL_CALLEES);
}

QuernFunctionList *quern_profile_page_get_function_list(QuernProfilePage *self)
{
    return self->function_list;
}

void quern_profile_page_show_view(QuernProfilePage *self, const char *name)
{
    GtkWidget *view = gtk_stack_get_child_by_name(self->views, name);
    if (!view || !gtk_stack_page_get_visible(gtk_stack_get_page(self->views, view)))
        return;
    gtk_stack_set_visible_child(self->views, view);
    if (QUERN_IS_OVERVIEW_VIEW(view))
        gtk_widget_child_focus(view, GTK_DIR_TAB_FORWARD);
    else
        gtk_widget_grab_focus(view == gtk_stack_page_get_child(self->parts_page)
                                  ? GTK_WIDGET(self->parts_view)
                                  : view);
}

void quern_profile_page_search(QuernProfilePage *self)
{
    GtkWidget *view = gtk_stack_get_visible_child(self->views);
    if (QUERN_IS_CODE_VIEW(view) && gtk_widget_get_focus_child(view)) {
        gtk_widget_activate_action(view, "code.find", NULL);
        return;
    }
    if (!gtk_widget_get_visible(GTK_WIDGET(self->function_list)))
        gtk_widget_activate_action(view, "win.enlarge", NULL);
    quern_function_list_focus_search(self->function_list);
}

void quern_profile_page_act_on_code(QuernProfilePage *self, const char *action)
{
    gtk_widget_activate_action(gtk_stack_get_visible_child(self->views), action, NULL);
}

void quern_profile_page_set_enlarged(QuernProfilePage *self, gboolean is_enlarged)
{
    gtk_widget_set_visible(GTK_WIDGET(self->function_list), !is_enlarged);
    gtk_widget_set_visible(GTK_WIDGET(self->lower_paned), !is_enlarged);
    if (is_enlarged)
        quern_profile_page_show_view(self, gtk_stack_get_visible_child_name(self->views));
}
