#include "gtk/views/quern-overview-view.h"

#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-fact-row.h"
#include "gtk/widgets/quern-late-adjustment.h"
#include "gtk/widgets/quern-widget.h"
#include "session/quern-overview-model.h"

enum {
    WIDTH_FOR_TWO_COLUMNS = 680
};

struct _QuernOverviewView {
    QuernView parent_instance;
    GtkScrollable *viewport;
    GtkLabel *total_label;
    GtkLabel *command_label;
    GtkLabel *origin_label;
    GtkBox *left_column;
    GtkBox *right_column;
};

QUERN_DEFINE_SUBCLASS(QuernOverviewView, quern_overview_view, QUERN_TYPE_VIEW)

static void follow_link(QuernOverviewView *self, QuernFactRow *row)
{
    const QuernFact *fact = quern_fact_row_get_fact(row);
    if (fact->link == QUERN_LINK_OPTION) {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), fact->label);
        quern_show_toast(GTK_WIDGET(self), _("Option copied"));
    }
    quern_overview_model_follow(quern_view_get_model(self), fact);
}

static GtkWidget *make_section(QuernOverviewView *self, QuernOverview *overview,
                               const QuernSection *section)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *title = g_object_new(GTK_TYPE_LABEL, "label", section->title, "xalign", 0.0,
                                    "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    GtkWidget *explanation = g_object_new(GTK_TYPE_LABEL, "label", section->explanation, "xalign",
                                          0.0, "wrap", TRUE, "margin-bottom", 6, NULL);
    GtkWidget *list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    gtk_widget_add_css_class(title, "heading");
    gtk_widget_set_css_classes(explanation, (const char *[]){"caption", "dim-label", NULL});
    gtk_widget_add_css_class(list, "boxed-list");
    quern_widget_set_label(list, section->title);
    g_signal_connect_swapped(list, "row-activated", G_CALLBACK(follow_link), self);
    for (guint i = 0; i < section->facts->len; i++)
        gtk_list_box_append(GTK_LIST_BOX(list),
                            quern_fact_row_new(quern_view_get_session(self), overview,
                                               &g_array_index(section->facts, QuernFact, i)));
    gtk_box_append(GTK_BOX(box), title);
    gtk_box_append(GTK_BOX(box), explanation);
    gtk_box_append(GTK_BOX(box), list);
    return box;
}

static void show(QuernView *view, gboolean is_new)
{
    QuernOverviewView *self = QUERN_OVERVIEW_VIEW(view);
    QuernOverview *overview = quern_view_model_get_content(quern_view_get_model(self));
    GtkBox *columns[] = {self->left_column, self->right_column};
    guint heights[] = {0, 0};
    gboolean had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self)) != NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(columns[i])));)
            gtk_box_remove(columns[i], child);
    quern_label_show(self->total_label, overview ? overview->total : NULL);
    quern_label_show(self->command_label, overview ? overview->command : NULL);
    quern_label_show(self->origin_label, overview ? overview->origin : NULL);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->command_label),
                                overview ? overview->command : NULL);
    for (guint i = 0; overview && i < overview->sections->len; i++) {
        const QuernSection *section = &g_array_index(overview->sections, QuernSection, i);
        guint shorter =
            heights[1] < heights[0] && gtk_widget_get_visible(GTK_WIDGET(self->right_column));
        gtk_box_append(columns[shorter], make_section(self, overview, section));
        heights[shorter] += section->facts->len + 2;
    }
    if (is_new)
        gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(self->viewport), 0);
    if (had_focus)
        gtk_widget_child_focus(GTK_WIDGET(self->left_column), GTK_DIR_TAB_FORWARD);
}

static void follow_width(QuernOverviewView *self)
{
    gboolean is_wide = gtk_widget_get_width(GTK_WIDGET(self)) >= WIDTH_FOR_TWO_COLUMNS;
    if (!self->right_column || is_wide == gtk_widget_get_visible(GTK_WIDGET(self->right_column)))
        return;
    gtk_widget_set_visible(GTK_WIDGET(self->right_column), is_wide);
    show(QUERN_VIEW(self), FALSE);
}

static GtkWidget *set_up(QuernView *view, const QuernViewInfo *info)
{
    quern_watch_width(QUERN_OVERVIEW_VIEW(view)->viewport, G_CALLBACK(follow_width), view);
    return NULL;
}

static void quern_overview_view_class_init(QuernOverviewViewClass *klass)
{
    QUERN_VIEW_CLASS(klass)->set_up = set_up;
    QUERN_VIEW_CLASS(klass)->show = show;

    QUERN_SET_TEMPLATE("overview-view");
    QUERN_BIND_CHILDREN(QuernOverviewView, viewport, total_label, command_label, origin_label);
    QUERN_BIND_CHILDREN(QuernOverviewView, left_column, right_column);
}
