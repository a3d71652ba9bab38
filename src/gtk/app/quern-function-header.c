#include "gtk/app/quern-function-header.h"

#include "gtk/widgets/quern-menus.h"
#include "present/quern-change-words.h"
#include "present/quern-describe.h"
#include "present/quern-function-columns.h"

struct _QuernFunctionHeader {
    GtkBox parent_instance;
    GtkLabel *name_label;
    GtkWidget *copy_button;
    GtkLabel *location_label;
    GtkLabel *figures_label;
    GtkLabel *calls_label;
    GtkLabel *remark_label;
    QuernSession *session;
};

G_DEFINE_FINAL_TYPE(QuernFunctionHeader, quern_function_header, GTK_TYPE_BOX)

static void show_text(GtkLabel *label, const char *text, const char *tooltip)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_tooltip_text(GTK_WIDGET(label), tooltip);
    gtk_widget_set_visible(GTK_WIDGET(label), text && *text);
}

static void show_function(QuernFunctionHeader *self, const QuernViewContext *context, guint32 row)
{
    const QuernCosts *costs = context->costs;
    g_auto(QuernCell) name = {0};
    quern_function_columns_fill(costs, row, QUERN_FIELD_NAME, &name);
    quern_function_columns_describe(costs, row, QUERN_FIELD_NAME, &name);
    g_autofree char *short_name = quern_cell_dup_label(&name, FALSE);
    g_autofree char *whole_name = quern_cell_dup_tooltip(&name);
    g_autofree char *location =
        quern_describe_location(quern_costs_get_function(costs, row), FALSE);
    g_autofree char *paths = quern_describe_location(quern_costs_get_function(costs, row), TRUE);
    g_autofree char *figures = quern_describe_costs(context, row);
    g_autofree char *calls = quern_describe_calls(context, row);
    g_autofree char *cycle = quern_describe_cycle(context, row);
    const char *doubt = costs->approximate[row] & context->shown[0]->events
                            ? quern_describe_approximation(costs, row)
                            : NULL;
    show_text(self->name_label, short_name, whole_name);
    show_text(self->location_label, location, paths);
    show_text(self->figures_label, figures,
              doubt ? doubt
                    : _("Inclusive cost is that of the function and all that it calls; “in itself” "
                        "is its own code alone."));
    show_text(self->calls_label, calls,
              _("Recursive calls are counted too. The cost per call is the inclusive cost over all "
                "calls."));
    const char *side = quern_describe_one_sidedness(context, row);
    show_text(self->remark_label, side ? side : cycle ? cycle : name.remark, cycle ? doubt : NULL);
}

static void follow_session(QuernFunctionHeader *self)
{
    QuernViewContext context;
    guint32 row = quern_session_get_subject(self->session, &context);
    gtk_widget_set_visible(self->copy_button, row != QUERN_NONE);
    if (row != QUERN_NONE) {
        show_function(self, &context, row);
        return;
    }
    show_text(self->name_label, _("No Function Selected"), NULL);
    show_text(self->location_label, NULL, NULL);
    show_text(self->figures_label,
              _("Pick one from the list; the last one may not be in the chosen parts."), NULL);
    show_text(self->calls_label, NULL, NULL);
    show_text(self->remark_label, NULL, NULL);
}

static void copy_name(QuernFunctionHeader *self)
{
    QuernViewContext context;
    guint32 row = quern_session_get_subject(self->session, &context);
    quern_copy_function_name(GTK_WIDGET(self), quern_costs_get_name(context.costs, row));
}

static void quern_function_header_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), QUERN_TYPE_FUNCTION_HEADER);
    g_clear_object(&QUERN_FUNCTION_HEADER(object)->session);
    G_OBJECT_CLASS(quern_function_header_parent_class)->dispose(object);
}

static void quern_function_header_class_init(QuernFunctionHeaderClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_function_header_dispose;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/quern/Quern/quern-function-header.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionHeader, name_label);
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionHeader, copy_button);
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionHeader, location_label);
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionHeader, figures_label);
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionHeader, calls_label);
    gtk_widget_class_bind_template_child(widget_class, QuernFunctionHeader, remark_label);
    gtk_widget_class_bind_template_callback(widget_class, copy_name);
}

static void quern_function_header_init(QuernFunctionHeader *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void quern_function_header_set_session(QuernFunctionHeader *self, QuernSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "changed", G_CALLBACK(follow_session), self,
                            G_CONNECT_SWAPPED);
}
