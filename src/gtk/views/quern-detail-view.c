#include "gtk/views/quern-detail-view.h"

#include "gtk/widgets/quern-table-view.h"
#include "gtk/widgets/quern-widget.h"
#include "session/quern-parts-model.h"

struct _QuernDetailView {
    QuernView parent_instance;
    QuernTableView *table_view;
    GtkWidget *part_tools;
    GtkWidget *thread_button;
};

QUERN_DEFINE_SUBCLASS(QuernDetailView, quern_detail_view, QUERN_TYPE_VIEW)

static void choose_all_parts(QuernDetailView *self)
{
    quern_session_choose_parts(quern_view_get_session(self), NULL, 0);
}

static void choose_highlighted(QuernDetailView *self, GtkWidget *button)
{
    quern_parts_model_pick(quern_view_get_model(self),
                           button == self->thread_button ? QUERN_PICK_THREAD : QUERN_PICK_ALONE);
}

static void show_threads(QuernDetailView *self)
{
    gtk_widget_set_visible(self->thread_button,
                           quern_parts_model_has_threads(quern_view_get_model(self)));
}

static GtkWidget *set_up(QuernView *view, const QuernViewInfo *info)
{
    QuernDetailView *self = QUERN_DETAIL_VIEW(view);
    QuernTableModel *model = quern_view_get_model(self);
    gboolean has_parts = info->content == QUERN_CONTENT_PARTS;
    quern_table_view_set_model(self->table_view, model, _(info->title),
                               has_parts ? _("Count this part") : NULL);
    gtk_widget_set_visible(self->part_tools, has_parts);
    if (has_parts) {
        quern_table_model_set_sort(model, (QuernSort){"part", TRUE});
        quern_follow(self, model, "changed", show_threads);
        quern_follow(self, model, "refused", gtk_widget_error_bell);
    }
    return GTK_WIDGET(self->table_view);
}

static void quern_detail_view_class_init(QuernDetailViewClass *klass)
{
    QUERN_VIEW_CLASS(klass)->set_up = set_up;
    g_type_ensure(QUERN_TYPE_TABLE_VIEW);

    QUERN_SET_TEMPLATE("detail-view");
    QUERN_BIND_CHILDREN(QuernDetailView, table_view, part_tools, thread_button);
    QUERN_BIND_CALLBACKS(choose_all_parts, choose_highlighted);
}
