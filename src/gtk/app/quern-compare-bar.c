#include "gtk/app/quern-compare-bar.h"

#include "gtk/widgets/quern-widget.h"
#include "present/quern-describe.h"

struct _QuernCompareBar {
    GtkBox parent_instance;
    GtkLabel *sides_label;
    GtkLabel *total_label;
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernCompareBar, quern_compare_bar, GTK_TYPE_BOX)

static void quern_compare_bar_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), QUERN_TYPE_COMPARE_BAR);
    G_OBJECT_CLASS(quern_compare_bar_parent_class)->dispose(object);
}

static void quern_compare_bar_class_init(QuernCompareBarClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_compare_bar_dispose;
    QUERN_SET_TEMPLATE("compare-bar");
    QUERN_BIND_CHILDREN(QuernCompareBar, sides_label, total_label);
}

void quern_compare_bar_update(QuernCompareBar *self, QuernSession *session, QuernOpener *opener)
{
    const QuernCosts *comparison = quern_session_get_comparison(session);
    gtk_widget_set_visible(GTK_WIDGET(self), comparison != NULL);
    if (!comparison)
        return;
    g_autofree char *sides = quern_opener_describe_sides(opener);
    g_autofree char *total = quern_describe_total_change(quern_session_get_context(session));
    gtk_label_set_text(self->sides_label, sides);
    gtk_label_set_text(self->total_label, total);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->sides_label), sides);
    const char *cut = quern_describe_cut_sides(comparison);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->total_label), cut);
    quern_widget_set_style(self->total_label, "warning", cut != NULL);
}
