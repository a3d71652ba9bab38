#include "gtk/app/quern-compare-bar.h"

#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-describe.h"

struct _QuernCompareBar {
    GtkBox parent_instance;
    GtkLabel *sides_label;
    GtkLabel *verdict_label;
    QuernOpener *opener;
    QuernSession *session; /* borrowed */
};

QUERN_DEFINE_TEMPLATE_TYPE(QuernCompareBar, quern_compare_bar, GTK_TYPE_BOX)

static void update(QuernCompareBar *self)
{
    const QuernCosts *comparison = quern_session_get_comparison(self->session);
    gtk_widget_set_visible(GTK_WIDGET(self), comparison != NULL);
    if (!comparison)
        return;
    g_autofree char *sides = quern_opener_describe_sides(self->opener);
    g_autofree char *total = quern_describe_total_change(quern_session_get_context(self->session));
    gtk_label_set_text(self->sides_label, sides);
    gtk_label_set_text(self->verdict_label, total);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->sides_label), sides);
    const char *cut = quern_describe_cut_sides(comparison);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->verdict_label), cut);
    quern_widget_set_style(self->verdict_label, "warning", cut != NULL);
}

static void report_refusal(QuernCompareBar *self, const char *message)
{
    quern_show_error(GTK_WIDGET(self), _("Cannot Compare the Profiles"), message);
}

static void quern_compare_bar_class_init(QuernCompareBarClass *klass)
{
    QUERN_SET_TEMPLATE("compare-bar");
    QUERN_BIND_CHILDREN(QuernCompareBar, sides_label, verdict_label);
}

void quern_compare_bar_set_opener(QuernCompareBar *self, QuernOpener *opener)
{
    g_return_if_fail(!self->opener);
    self->opener = quern_keep(self, opener);
    self->session = quern_opener_get_session(opener);
    quern_follow(self, opener, "changed", update);
    quern_follow(self, self->session, "changed", update);
    quern_follow(self, self->session, "refused", report_refusal);
}
