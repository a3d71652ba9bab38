#include "gtk/widgets/quern-crumbs.h"

#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-widget.h"
#include "present/quern-tree-words.h"

enum {
    N_LAST_CRUMBS = 2,
    MAX_CHARACTERS = 28,
};

static void append(GtkBox *box, GtkWidget *button)
{
    if (gtk_widget_get_first_child(GTK_WIDGET(box))) {
        GtkWidget *mark = gtk_label_new("›");
        gtk_widget_add_css_class(mark, "dim-label");
        gtk_box_append(box, mark);
    }
    gtk_widget_add_css_class(button, "flat");
    gtk_box_append(box, button);
}

static GtkWidget *add_crumb(GtkBox *box, const char *text, const char *action, guint32 node)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                     "max-width-chars", MAX_CHARACTERS, NULL);
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "child", label, "tooltip-text", text, "focus-on-click", FALSE,
                     "action-name", action, "action-target", g_variant_new_uint32(node), NULL);
    quern_widget_set_label(button, text);
    append(box, button);
    return button;
}

void quern_crumbs_fill(GtkBox *box, const QuernTree *tree, const char *action)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(box)));)
        gtk_box_remove(box, child);
    if (!tree)
        return;
    if (quern_tree_get_node(tree, 0)->kind != QUERN_TREE_WHOLE)
        add_crumb(box, _("Whole profile"), action, QUERN_NONE);
    g_autoptr(GMenu) between = NULL;
    /* The nodes up to the focus are its ancestors. */
    for (guint32 node = 0; node <= tree->focus; node++) {
        g_autofree char *text = quern_tree_dup_label(tree, node);
        if (node == 0 || node + N_LAST_CRUMBS > tree->focus) {
            GtkWidget *crumb = add_crumb(box, text, action, node);
            if (node == tree->focus)
                gtk_widget_add_css_class(crumb, "current");
            continue;
        }
        if (!between) {
            between = g_menu_new();
            append(box,
                   g_object_new(GTK_TYPE_MENU_BUTTON, "child", gtk_label_new("…"), "menu-model",
                                between, "tooltip-text", _("The Steps in Between"), NULL));
        }
        quern_menu_append_text(between, text, action, g_variant_new_uint32(node));
    }
}
