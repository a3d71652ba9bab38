#include "gtk/app/quern-profile-page.h"

#include "gtk/app/quern-prune-bar.h"
#include "gtk/panes/quern-sight.h"
#include "gtk/views/quern-function-list.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-menus.h"
#include "gtk/widgets/quern-time-strip.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-describe.h"
#include "session/quern-functions-model.h"
#include "session/quern-picture-model.h"
#include "session/quern-prune-actions.h"

struct _QuernProfilePage {
    GtkBox parent_instance;
    QuernPruneBar *prune_bar;
    QuernTimeStrip *time_strip;
    QuernPaneArea *panes;
    GtkLabel *status_label;
    GtkWidget *warnings_button;
    AdwButtonContent *warnings_content;
    QuernSession *session;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernProfilePage, quern_profile_page, GTK_TYPE_BOX)

static gpointer get_view(QuernProfilePage *self, const char *id)
{
    return quern_pane_area_get_view(self->panes, quern_views_find(id));
}

static gpointer get_model(QuernProfilePage *self, const char *id)
{
    return quern_view_get_model(get_view(self, id));
}

static void update_status(QuernProfilePage *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    if (!context)
        return;
    const QuernProfile *profile = context->costs->profile;
    g_autofree char *count = quern_functions_model_dup_count(get_model(self, "functions"));
    g_autofree char *base = quern_describe_base(context);
    g_autofree char *status =
        g_strdup_printf(profile->partial ? _("Partial: %s so far · %s") : "%s · %s", count, base);
    g_autofree char *warnings = g_strdup_printf(
        ngettext("%u warning", "%u warnings", profile->n_warnings), profile->n_warnings);
    gtk_label_set_text(self->status_label, status);
    adw_button_content_set_label(self->warnings_content, warnings);
    gtk_widget_set_visible(self->warnings_button, profile->n_warnings > 0);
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
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "page.prune", "u", prune_selected);
    quern_bind_prune_keys(GTK_WIDGET_CLASS(klass), "page.prune");
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(klass), GDK_KEY_m, 0, "win.mine", NULL);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(klass), GDK_KEY_i, 0, "win.inline", NULL);
    g_type_ensure(QUERN_TYPE_PRUNE_BAR);
    g_type_ensure(QUERN_TYPE_TIME_STRIP);
    g_type_ensure(QUERN_TYPE_PANE_AREA);
    QUERN_SET_TEMPLATE("profile-page");
    QUERN_BIND_CHILDREN(QuernProfilePage, prune_bar, time_strip, panes, status_label);
    QUERN_BIND_CHILDREN(QuernProfilePage, warnings_button, warnings_content);
}

static void follow_link(QuernProfilePage *self, const char *id, guint64 group)
{
    if (g_str_equal(id, "treemap"))
        quern_picture_model_show_group(get_model(self, id), group);
    quern_profile_page_show_view(self, id);
}

static void show_overview(QuernProfilePage *self)
{
    quern_pane_layout_raise(quern_pane_area_get_layout(self->panes), quern_views_find("overview"));
}

void quern_profile_page_set_session(QuernProfilePage *self, QuernSession *session)
{
    g_return_if_fail(!self->session);

    self->session = quern_keep(self, session);
    quern_pane_area_set_session(self->panes, session);
    quern_sight_follow(self->panes, session);
    quern_prune_bar_set_session(self->prune_bar, session);
    quern_time_strip_set_session(self->time_strip, session);
    quern_follow(self, session, "replaced", show_overview);
    quern_follow(self, get_model(self, "overview"), "led", follow_link);
    quern_follow(self, get_model(self, "functions"), "changed", update_status);
}

QuernPaneArea *quern_profile_page_get_panes(QuernProfilePage *self)
{
    g_return_val_if_fail(QUERN_IS_PROFILE_PAGE(self), NULL);
    return self->panes;
}

QuernTableModel *quern_profile_page_get_functions(QuernProfilePage *self)
{
    g_return_val_if_fail(QUERN_IS_PROFILE_PAGE(self), NULL);
    return get_model(self, "functions");
}

void quern_profile_page_show_view(QuernProfilePage *self, const char *id)
{
    g_return_if_fail(QUERN_IS_PROFILE_PAGE(self));
    if (quern_views_find(id))
        quern_pane_area_go_to(self->panes, quern_views_find(id));
}

void quern_profile_page_take_keyboard(QuernProfilePage *self)
{
    g_return_if_fail(QUERN_IS_PROFILE_PAGE(self));
    if (gtk_widget_get_mapped(get_view(self, "functions")))
        quern_function_list_focus_search(get_view(self, "functions"));
    else
        gtk_widget_grab_focus(GTK_WIDGET(self->panes));
}

void quern_profile_page_search(QuernProfilePage *self)
{
    g_return_if_fail(QUERN_IS_PROFILE_PAGE(self));
    QuernPaneLayout *layout = quern_pane_area_get_layout(self->panes);
    const QuernViewInfo *active = quern_pane_layout_get_active(layout);
    if (active->content == QUERN_CONTENT_LISTING) {
        quern_profile_page_act_on_code(self, "code.find");
        return;
    }
    if (active->content != QUERN_CONTENT_FUNCTIONS)
        quern_pane_layout_set_enlarged(layout, FALSE);
    quern_pane_layout_show(layout, quern_views_find("functions"));
    quern_function_list_focus_search(get_view(self, "functions"));
}

void quern_profile_page_act_on_code(QuernProfilePage *self, const char *action)
{
    g_return_if_fail(QUERN_IS_PROFILE_PAGE(self));
    const QuernViewInfo *active =
        quern_pane_layout_get_active(quern_pane_area_get_layout(self->panes));
    const char *id = active->content == QUERN_CONTENT_LISTING          ? active->id
                     : gtk_widget_get_mapped(get_view(self, "source")) ? "source"
                                                                       : "assembly";
    if (gtk_widget_get_mapped(get_view(self, id)))
        gtk_widget_activate_action(get_view(self, id), action, NULL);
}
