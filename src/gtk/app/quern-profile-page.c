#include "gtk/app/quern-profile-page.h"

#include "gtk/app/quern-function-header.h"
#include "gtk/app/quern-prune-bar.h"
#include "gtk/views/quern-code-view.h"
#include "gtk/views/quern-detail-view.h"
#include "gtk/views/quern-overview-view.h"
#include "gtk/views/quern-picture-view.h"
#include "gtk/views/quern-tree-view.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-menus.h"
#include "gtk/widgets/quern-time-strip.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-describe.h"
#include "session/quern-functions-model.h"
#include "session/quern-picture-model.h"
#include "session/quern-prune-actions.h"

enum {
    WIDTH_FOR_TABS = 830,
    MIN_LOWER_WIDTH = 160,
};

struct _QuernProfilePage {
    GtkBox parent_instance;
    QuernPruneBar *prune_bar;
    QuernTimeStrip *time_strip;
    GtkPaned *upper_paned;
    GtkPaned *lower_paned;
    GtkPaned *outer_paned;
    QuernFunctionList *function_list;
    QuernFunctionHeader *function_header;
    GtkWidget *switcher;
    GtkMenuButton *tabs_button; /* in its place, where room is short */
    GtkStack *views;
    GtkPaned *code_paned; /* has a second source before the views */
    GtkToggleButton *beside_button;
    GtkLabel *status_label;
    GtkWidget *warnings_button;
    AdwButtonContent *warnings_content;
    QuernSession *session;
    gboolean is_beside_source;
};

G_DEFINE_FINAL_TYPE(QuernProfilePage, quern_profile_page, GTK_TYPE_BOX)

static void update_status(QuernProfilePage *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    if (!context)
        return;
    const QuernProfile *profile = context->costs->profile;
    g_autofree char *count =
        quern_functions_model_dup_count(quern_view_get_model(self->function_list));
    g_autofree char *base = quern_describe_base(context);
    g_autofree char *status =
        g_strdup_printf(profile->partial ? _("Partial: %s so far · %s") : "%s · %s", count, base);
    g_autofree char *warnings = g_strdup_printf(
        ngettext("%u warning", "%u warnings", profile->n_warnings), profile->n_warnings);
    gtk_label_set_text(self->status_label, status);
    adw_button_content_set_label(self->warnings_content, warnings);
    gtk_widget_set_visible(self->warnings_button, profile->n_warnings > 0);
}

static void update_tabs(QuernProfilePage *self)
{
    for (const QuernViewInfo *info = quern_views; info->id; info++) {
        GtkWidget *view = gtk_stack_get_child_by_name(self->views, info->id);
        if (view)
            gtk_stack_page_set_visible(gtk_stack_get_page(self->views, view),
                                       !quern_view_info_explain_absence(info, self->session));
    }
}

static void fill_tabs_menu(GtkMenuButton *button, gpointer page)
{
    g_autoptr(GMenu) menu = g_menu_new();
    for (const QuernViewInfo *info = quern_views; info->id; info++)
        if (info->window_tab > 0 &&
            !quern_view_info_explain_absence(info, QUERN_PROFILE_PAGE(page)->session))
            quern_menu_append_text(menu, _(info->title), "win.show-view",
                                   g_variant_new_string(info->id));
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void place_source(QuernProfilePage *self)
{
    const char *id = gtk_stack_get_visible_child_name(self->views);
    gboolean has_instructions =
        g_strcmp0(id, "assembly") == 0 || g_strcmp0(id, "control-flow") == 0;
    GtkWidget *source = gtk_paned_get_start_child(self->code_paned);
    gtk_widget_set_visible(GTK_WIDGET(self->beside_button), has_instructions);
    if (!source)
        return;
    if (!gtk_widget_get_visible(source))
        gtk_paned_set_position(self->code_paned,
                               gtk_widget_get_width(GTK_WIDGET(self->code_paned)) / 2);
    gtk_widget_set_visible(source, has_instructions && self->is_beside_source);
}

static void show_title(QuernProfilePage *self)
{
    const char *id = self->views ? gtk_stack_get_visible_child_name(self->views) : NULL;
    if (id && self->tabs_button)
        gtk_menu_button_set_label(self->tabs_button, _(quern_views_find(id)->title));
    if (id && self->session && self->beside_button && self->code_paned)
        place_source(self);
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

static void prune_selected(GtkWidget *widget, const char *action, GVariant *parameter)
{
    QuernSession *session = QUERN_PROFILE_PAGE(widget)->session;
    const QuernViewContext *context = quern_session_get_context(session);
    if (context)
        quern_show_toast(widget, quern_session_prune_function(
                                     session, g_variant_get_uint32(parameter), context->costs,
                                     quern_session_get_selected(session)));
}

static void quern_profile_page_class_init(QuernProfilePageClass *klass)
{
    GTK_WIDGET_CLASS(klass)->map = quern_profile_page_map;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "page.prune", "u", prune_selected);
    quern_bind_prune_keys(GTK_WIDGET_CLASS(klass), "page.prune");
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(klass), GDK_KEY_m, 0, "win.mine", NULL);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(klass), GDK_KEY_i, 0, "win.inline", NULL);
    g_type_ensure(QUERN_TYPE_PRUNE_BAR);
    g_type_ensure(QUERN_TYPE_TIME_STRIP);
    g_type_ensure(QUERN_TYPE_FUNCTION_HEADER);
    QUERN_SET_TEMPLATE("profile-page");
    QUERN_BIND_CHILDREN(QuernProfilePage, upper_paned, lower_paned, outer_paned, function_header);
    QUERN_BIND_CHILDREN(QuernProfilePage, switcher, tabs_button, views, status_label);
    QUERN_BIND_CHILDREN(QuernProfilePage, warnings_button, warnings_content, prune_bar);
    QUERN_BIND_CHILDREN(QuernProfilePage, code_paned, beside_button, time_strip);
    QUERN_BIND_CALLBACKS(show_title);
}

static void quern_profile_page_init(QuernProfilePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_box_layout_set_homogeneous(GTK_BOX_LAYOUT(gtk_widget_get_layout_manager(self->switcher)),
                                   FALSE);
    gtk_widget_remove_css_class(self->switcher, "linked");
    gtk_menu_button_set_create_popup_func(self->tabs_button, fill_tabs_menu, self, NULL);
}

static GtkWidget *make_view(QuernProfilePage *self, const QuernViewInfo *info)
{
    const GType drawings[QUERN_N_CONTENTS] = {
        [QUERN_CONTENT_FUNCTIONS] = QUERN_TYPE_FUNCTION_LIST,
        [QUERN_CONTENT_TABLE] = QUERN_TYPE_DETAIL_VIEW,
        [QUERN_CONTENT_PARTS] = QUERN_TYPE_DETAIL_VIEW,
        [QUERN_CONTENT_TREE] = QUERN_TYPE_TREE_VIEW,
        [QUERN_CONTENT_PICTURE] = QUERN_TYPE_PICTURE_VIEW,
        [QUERN_CONTENT_LISTING] = QUERN_TYPE_CODE_VIEW,
        [QUERN_CONTENT_OVERVIEW] = QUERN_TYPE_OVERVIEW_VIEW,
    };
    return GTK_WIDGET(quern_view_new(drawings[info->content], info, self->session));
}

static GtkWidget *make_lower_view(QuernProfilePage *self, const char *id)
{
    GtkWidget *view = make_view(self, quern_views_find(id));
    gtk_widget_set_size_request(view, MIN_LOWER_WIDTH, -1);
    return view;
}

static gpointer get_model(QuernProfilePage *self, const char *id)
{
    return quern_view_get_model(gtk_stack_get_child_by_name(self->views, id));
}

static void follow_link(QuernProfilePage *self, const char *id, guint64 group)
{
    if (g_str_equal(id, "treemap"))
        quern_picture_model_show_group(get_model(self, id), group);
    quern_profile_page_show_view(self, id);
}

static void show_overview(QuernProfilePage *self)
{
    gtk_stack_set_visible_child_name(self->views, "overview");
}

void quern_profile_page_set_session(QuernProfilePage *self, QuernSession *session)
{
    g_return_if_fail(!self->session);

    self->session = quern_keep(self, session);
    self->function_list = QUERN_FUNCTION_LIST(make_view(self, quern_views_find("functions")));
    gtk_paned_set_start_child(self->upper_paned, GTK_WIDGET(self->function_list));
    gtk_paned_set_start_child(self->lower_paned, make_lower_view(self, "callers"));
    gtk_paned_set_end_child(self->lower_paned, make_lower_view(self, "callees"));
    for (const QuernViewInfo *info = quern_views; info->id; info++) {
        if (info->window_tab == 0)
            continue;
        gtk_stack_add_titled(self->views, make_view(self, info), info->id, _(info->title));
        gtk_widget_set_tooltip_text(gtk_widget_get_last_child(self->switcher), _(info->tooltip));
    }
    quern_prune_bar_set_session(self->prune_bar, session);
    quern_time_strip_set_session(self->time_strip, session);
    quern_function_header_set_session(self->function_header, session);
    quern_follow(self, session, "changed", update_tabs);
    quern_follow(self, session, "replaced", show_overview);
    quern_follow(self, get_model(self, "overview"), "led", follow_link);
    quern_follow(self, quern_view_get_model(self->function_list), "changed", update_status);
}

QuernFunctionList *quern_profile_page_get_function_list(QuernProfilePage *self)
{
    g_return_val_if_fail(QUERN_IS_PROFILE_PAGE(self), NULL);
    return self->function_list;
}

void quern_profile_page_show_view(QuernProfilePage *self, const char *id)
{
    g_return_if_fail(QUERN_IS_PROFILE_PAGE(self));
    GtkWidget *view = gtk_stack_get_child_by_name(self->views, id);
    if (!view || !gtk_stack_page_get_visible(gtk_stack_get_page(self->views, view)))
        return;
    gtk_stack_set_visible_child(self->views, view);
    gtk_widget_grab_focus(view);
}

void quern_profile_page_search(QuernProfilePage *self)
{
    g_return_if_fail(QUERN_IS_PROFILE_PAGE(self));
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
    g_return_if_fail(QUERN_IS_PROFILE_PAGE(self));
    gtk_widget_activate_action(gtk_stack_get_visible_child(self->views), action, NULL);
}

void quern_profile_page_set_beside_source(QuernProfilePage *self, gboolean is_beside)
{
    g_return_if_fail(QUERN_IS_PROFILE_PAGE(self));
    if (!gtk_paned_get_start_child(self->code_paned)) {
        GtkWidget *source = make_view(self, quern_views_find("source"));
        gtk_widget_set_name(source, "beside");
        gtk_widget_hide(source);
        gtk_paned_set_start_child(self->code_paned, source);
    }
    self->is_beside_source = is_beside;
    if (is_beside && !gtk_widget_get_visible(GTK_WIDGET(self->beside_button)))
        quern_profile_page_show_view(self, "assembly");
    place_source(self);
}

void quern_profile_page_set_enlarged(QuernProfilePage *self, gboolean is_enlarged)
{
    g_return_if_fail(QUERN_IS_PROFILE_PAGE(self));
    gtk_widget_set_visible(GTK_WIDGET(self->function_list), !is_enlarged);
    gtk_widget_set_visible(GTK_WIDGET(self->lower_paned), !is_enlarged);
    if (is_enlarged)
        quern_profile_page_show_view(self, gtk_stack_get_visible_child_name(self->views));
}
