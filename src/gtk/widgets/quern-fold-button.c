#include "gtk/widgets/quern-fold-button.h"

/* Unlike "toggled", "clicked" comes only from the user, and after the button has changed. */
static void take_click(GtkToggleButton *button, QuernSession *session)
{
    quern_session_fold(session, gtk_toggle_button_get_active(button));
}

void quern_fold_button_set_up(GtkToggleButton *button, QuernSession *session)
{
    g_object_set(button, "label", _("Fold _Recursion"), "use-underline", TRUE, "tooltip-text",
                 _("Show Each Function Once on a Path"), "focus-on-click", FALSE, "visible", FALSE,
                 NULL);
    gtk_widget_add_css_class(GTK_WIDGET(button), "flat");
    g_signal_connect_object(button, "clicked", G_CALLBACK(take_click), session, G_CONNECT_AFTER);
}

void quern_fold_button_show(GtkToggleButton *button, const QuernTree *tree)
{
    gtk_widget_set_visible(GTK_WIDGET(button), tree && !tree->by_time &&
                                                   tree->flow->kind != QUERN_FLOW_GROUPS &&
                                                   tree->flow->costs->has_recursion);
    gtk_toggle_button_set_active(button, tree && tree->is_folded);
}
