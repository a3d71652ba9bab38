#include "gtk/app/quern-compare-bar.h"

#include "present/quern-change-words.h"

struct _QuernCompareBar {
    GtkBox parent_instance;
    GtkLabel *sides_label;
    GtkLabel *total_label;
};

G_DEFINE_FINAL_TYPE(QuernCompareBar, quern_compare_bar, GTK_TYPE_BOX)

static void quern_compare_bar_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), QUERN_TYPE_COMPARE_BAR);
    G_OBJECT_CLASS(quern_compare_bar_parent_class)->dispose(object);
}

static void quern_compare_bar_class_init(QuernCompareBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_compare_bar_dispose;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/quern/Quern/quern-compare-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernCompareBar, sides_label);
    gtk_widget_class_bind_template_child(widget_class, QuernCompareBar, total_label);
}

static void quern_compare_bar_init(QuernCompareBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void quern_compare_bar_update(QuernCompareBar *self, QuernSession *session, QuernOpener *opener)
{
    const QuernComparison *comparison = quern_session_get_comparison(session);
    gtk_widget_set_visible(GTK_WIDGET(self), comparison != NULL);
    if (!comparison)
        return;
    g_autofree char *sides = quern_opener_describe_sides(opener);
    g_autofree char *total =
        quern_describe_total_change(comparison, quern_session_get_context(session));
    gtk_label_set_text(self->sides_label, sides);
    gtk_label_set_text(self->total_label, total);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->sides_label), sides);
    const char *cut = quern_describe_cut_sides(comparison->is_cut);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->total_label), cut);
    (cut ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->total_label),
                                                                   "warning");
}
