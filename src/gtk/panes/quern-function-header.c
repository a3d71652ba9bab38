#include "gtk/panes/quern-function-header.h"

#include "gtk/widgets/quern-menus.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-describe.h"
#include "present/quern-prune-words.h"

struct _QuernFunctionHeader {
    GtkBox parent_instance;
    GtkLabel *name_label;
    GtkWidget *copy_button;
    GtkLabel *location_label;
    GtkLabel *figures_label;
    GtkLabel *self_label; /* a comparison's second line of figures */
    GtkLabel *calls_label;
    GtkLabel *remark_label;
    QuernSession *session;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernFunctionHeader, quern_function_header, GTK_TYPE_BOX)

static void show_text(GtkLabel *label, const char *text, const char *tooltip)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_tooltip_text(GTK_WIDGET(label), tooltip);
}

static void show_function(QuernFunctionHeader *self, const QuernViewContext *context,
                          guint32 function)
{
    const QuernCosts *costs = context->costs;
    g_auto(QuernCell) name = {0};
    quern_cell_set_function(&name, costs, function, QUERN_FIELD_NAME);
    name.remark = quern_describe_origin(costs, function);
    g_autofree char *short_name = quern_cell_dup_label(&name, FALSE);
    g_autofree char *whole_name = quern_cell_dup_tooltip(&name);
    g_autofree char *location =
        quern_describe_location(quern_costs_get_function(costs, function), FALSE);
    g_autofree char *paths =
        quern_describe_location(quern_costs_get_function(costs, function), TRUE);
    g_autofree char *figures = quern_describe_costs(context, function);
    g_autofree char *calls = quern_describe_calls(context, function);
    g_autofree char *cycle = quern_describe_cycle(context, function);
    g_autofree char *hidden = quern_describe_hidden_calls(context, function);
    const char *doubt = quern_describe_doubt(context, function);
    show_text(self->name_label, short_name, whole_name);
    show_text(self->location_label, location, paths);
    g_auto(GStrv) lines = g_strsplit(figures, "\n", 2);
    quern_label_show(self->self_label, lines[1]);
    show_text(self->figures_label, lines[0],
              doubt ? doubt
                    : _("Inclusive cost is that of the function and all that it calls; “in itself” "
                        "is its own code alone."));
    g_autofree char *line = g_strjoin(" · ", calls, hidden, NULL);
    show_text(
        self->calls_label, line,
        hidden
            ? hidden
            : _("Recursive calls are counted too. The cost per call is the inclusive cost over all "
                "calls."));
    const char *side = quern_describe_one_sidedness(context, function);
    const char *remark = side ? side : cycle ? cycle : name.remark;
    g_autofree char *whole_remark =
        remark ? g_strjoin("\n", remark, cycle ? doubt : NULL, NULL) : NULL;
    show_text(self->remark_label, remark, whole_remark);
}

static void follow_session(QuernFunctionHeader *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    guint32 function = quern_session_get_selected(self->session);
    gtk_widget_set_child_visible(self->copy_button, function != QUERN_NONE);
    if (function != QUERN_NONE) {
        show_function(self, context, function);
        return;
    }
    show_text(self->name_label, _("No Function Selected"), NULL);
    show_text(self->location_label, NULL, NULL);
    show_text(self->figures_label,
              _("Pick one from the list; the last one may not be in what is shown."), NULL);
    quern_label_show(self->self_label, NULL);
    show_text(self->calls_label, NULL, NULL);
    show_text(self->remark_label, NULL, NULL);
}

static void copy_name(QuernFunctionHeader *self)
{
    const QuernViewContext *context = quern_session_get_context(self->session);
    guint32 function = quern_session_get_selected(self->session);
    quern_copy_function_name(GTK_WIDGET(self), quern_costs_get_name(context->costs, function));
}

static void quern_function_header_class_init(QuernFunctionHeaderClass *klass)
{
    QUERN_SET_TEMPLATE("function-header");
    QUERN_BIND_CHILDREN(QuernFunctionHeader, name_label, copy_button, location_label);
    QUERN_BIND_CHILDREN(QuernFunctionHeader, figures_label, self_label, calls_label, remark_label);
    QUERN_BIND_CALLBACKS(copy_name);
}

QuernFunctionHeader *quern_function_header_new(QuernSession *session)
{
    g_return_val_if_fail(QUERN_IS_SESSION(session), NULL);
    QuernFunctionHeader *self = g_object_new(QUERN_TYPE_FUNCTION_HEADER, NULL);
    self->session = quern_keep(self, session);
    quern_follow(self, session, "changed", follow_session);
    return self;
}
