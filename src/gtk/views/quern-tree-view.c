#include "gtk/views/quern-tree-view.h"

#include "gtk/widgets/quern-crumbs.h"
#include "gtk/widgets/quern-fold-button.h"
#include "gtk/widgets/quern-table-view.h"
#include "gtk/widgets/quern-widget.h"
#include "session/quern-tree-model.h"

struct _QuernTreeView {
    QuernView parent_instance;
    GtkBox *crumbs;
    GtkDropDown *mode_chooser;
    GtkToggleButton *fold_button;
    GtkWidget *hot_button;
    QuernTableView *table_view;
};

QUERN_DEFINE_SUBCLASS(QuernTreeView, quern_tree_view, QUERN_TYPE_VIEW)

static void show(QuernView *view, gboolean is_new)
{
    QuernTree *tree = quern_tree_model_get_tree(quern_view_get_model(view));
    quern_crumbs_fill(QUERN_TREE_VIEW(view)->crumbs, tree, "tree.go-back");
    quern_fold_button_show(QUERN_TREE_VIEW(view)->fold_button, tree);
    gtk_widget_set_sensitive(QUERN_TREE_VIEW(view)->hot_button, tree != NULL);
}

/* The chooser has the modes in the order of their numbers. */
static void choose_mode(QuernTreeView *self)
{
    quern_tree_model_set_mode(quern_view_get_model(self),
                              gtk_drop_down_get_selected(self->mode_chooser));
}

static void open_hot_path(QuernTreeView *self)
{
    quern_tree_model_open_hot_path(quern_view_get_model(self));
}

static gboolean press_key(QuernTreeView *self, guint key)
{
    gboolean is_star = key == GDK_KEY_asterisk || key == GDK_KEY_KP_Multiply;
    if (is_star)
        open_hot_path(self);
    return is_star;
}

static void go_back(GtkWidget *widget, const char *action, GVariant *parameter)
{
    if (g_variant_get_uint32(parameter) == QUERN_NONE)
        quern_view_model_set_whole(quern_view_get_model(widget), TRUE);
    else
        quern_view_model_start_over(quern_view_get_model(widget));
}

static GtkWidget *set_up(QuernView *view, const QuernViewInfo *info)
{
    QuernTreeView *self = QUERN_TREE_VIEW(view);
    quern_fold_button_set_up(self->fold_button, quern_view_get_session(self));
    quern_table_view_set_model(self->table_view, quern_view_get_model(self), _(info->title), NULL);
    return GTK_WIDGET(self->table_view);
}

static void quern_tree_view_class_init(QuernTreeViewClass *klass)
{
    QUERN_VIEW_CLASS(klass)->set_up = set_up;
    QUERN_VIEW_CLASS(klass)->show = show;
    g_type_ensure(QUERN_TYPE_TABLE_VIEW);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "tree.go-back", "u", go_back);

    QUERN_SET_TEMPLATE("tree-view");
    QUERN_BIND_CHILDREN(QuernTreeView, crumbs, mode_chooser, fold_button, hot_button, table_view);
    QUERN_BIND_CALLBACKS(choose_mode, open_hot_path, press_key);
}
