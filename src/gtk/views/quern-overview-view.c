#include "gtk/views/quern-overview-view.h"

#include "base/quern-worker.h"
#include "gtk/widgets/quern-dialogs.h"
#include "gtk/widgets/quern-fact-row.h"
#include "gtk/widgets/quern-late-adjustment.h"

enum {
    WIDTH_FOR_TWO_COLUMNS = 680
};

struct _QuernOverviewView {
    AdwBin parent_instance;
    GtkScrollable *viewport;
    GtkLabel *total_label;
    GtkLabel *command_label;
    GtkLabel *origin_label;
    GtkBox *left_column;
    GtkBox *right_column;

    QuernSession *session;
    QuernWorker *worker;
    QuernOverview *overview;
    QuernViewContext requested;
    QuernFinder *requested_finder;
};

G_DEFINE_FINAL_TYPE(QuernOverviewView, quern_overview_view, ADW_TYPE_BIN)

typedef struct {
    QuernViewContext context;
    QuernFinder *finder;
} Request;

static gpointer make_overview(gpointer request)
{
    return quern_overview_new(&((Request *)request)->context, ((Request *)request)->finder);
}

static void free_request(gpointer data)
{
    Request *request = data;
    quern_view_context_clear(&request->context);
    g_object_unref(request->finder);
    g_free(request);
}

static const char *pick_view(const QuernCosts *costs, const QuernFact *fact)
{
    if (fact->link == QUERN_LINK_PATHS)
        return "flame";
    return fact->file || quern_costs_get_function(costs, fact->function)->file ||
                   !quern_costs_has_calls(costs)
               ? "source"
               : "graph";
}

static void follow_link(QuernOverviewView *self, QuernFactRow *row)
{
    g_autoptr(QuernOverview) overview = g_object_ref(self->overview);
    const QuernFact *fact = quern_fact_row_get_fact(row);
    if (fact->link == QUERN_LINK_OPTION) {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), fact->label);
        quern_show_toast(GTK_WIDGET(self), _("Option copied"));
    }
    if (fact->link == QUERN_LINK_PLACE)
        g_signal_emit_by_name(self, "place-chosen", fact->place);
    if (fact->event)
        quern_session_choose_event(self->session, fact->event);
    if (fact->function == QUERN_NONE)
        return;
    quern_session_select(self->session, quern_overview_get_graph(overview, fact), fact->function);
    if (fact->has_vanished)
        return;
    quern_session_mark_line(self->session, (QuernMarkedLine){fact->file, fact->line});
    gtk_widget_activate_action(GTK_WIDGET(self), "win.show-view", "s",
                               pick_view(overview->context.costs, fact));
}

static GtkWidget *make_section(QuernOverviewView *self, const QuernSection *section)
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
    gtk_accessible_update_property(GTK_ACCESSIBLE(list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   section->title, -1);
    g_signal_connect_swapped(list, "row-activated", G_CALLBACK(follow_link), self);
    for (guint i = 0; i < section->facts->len; i++)
        gtk_list_box_append(
            GTK_LIST_BOX(list),
            quern_fact_row_new(self->overview, &g_array_index(section->facts, QuernFact, i)));
    gtk_box_append(GTK_BOX(box), title);
    gtk_box_append(GTK_BOX(box), explanation);
    gtk_box_append(GTK_BOX(box), list);
    return box;
}

static void show_text(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text && *text);
}

static void take_overview(gpointer result, gpointer owner)
{
    QuernOverviewView *self = owner;
    QuernOverview *overview = result;
    GtkBox *columns[] = {self->left_column, self->right_column};
    guint heights[] = {0, 0};
    gboolean had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self)) != NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(columns[i])));)
            gtk_box_remove(columns[i], child);
    g_set_object(&self->overview, overview);
    show_text(self->total_label, overview ? overview->total : NULL);
    show_text(self->command_label, overview ? overview->command : NULL);
    show_text(self->origin_label, overview ? overview->origin : NULL);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->command_label),
                                overview ? overview->command : NULL);
    for (guint i = 0; overview && i < overview->sections->len; i++) {
        const QuernSection *section = &g_array_index(overview->sections, QuernSection, i);
        guint shorter =
            heights[1] < heights[0] && gtk_widget_get_visible(GTK_WIDGET(self->right_column));
        gtk_box_append(columns[shorter], make_section(self, section));
        heights[shorter] += section->facts->len + 2;
    }
    if (had_focus)
        gtk_widget_child_focus(GTK_WIDGET(self->left_column), GTK_DIR_TAB_FORWARD);
}

static void follow_width(QuernOverviewView *self)
{
    gboolean is_wide = gtk_widget_get_width(GTK_WIDGET(self)) >= WIDTH_FOR_TWO_COLUMNS;
    if (!self->right_column || is_wide == gtk_widget_get_visible(GTK_WIDGET(self->right_column)))
        return;
    gtk_widget_set_visible(GTK_WIDGET(self->right_column), is_wide);
    take_overview(self->overview, self);
}

static void forget_request(QuernOverviewView *self)
{
    quern_view_context_clear(&self->requested);
    g_clear_object(&self->requested_finder);
}

static void request_overview(QuernOverviewView *self)
{
    if (!self->session)
        return;
    const QuernViewContext *context = quern_session_get_context(self->session);
    gboolean is_shown = gtk_widget_get_mapped(GTK_WIDGET(self));
    /* Out of sight, an old overview would keep its profile in memory. */
    if (!context || (!is_shown && self->requested.costs != context->costs)) {
        quern_worker_cancel(self->worker);
        forget_request(self);
        take_overview(NULL, self);
    }
    if (!context || !is_shown)
        return;
    QuernFinder *finder = quern_session_get_finder(self->session);
    if (quern_view_context_equal(context, &self->requested) && finder == self->requested_finder)
        return;
    forget_request(self);
    quern_view_context_copy(&self->requested, context);
    self->requested_finder = g_object_ref(finder);
    Request *request = g_new(Request, 1);
    request->finder = g_object_ref(finder);
    quern_view_context_copy(&request->context, context);
    quern_worker_run(self->worker, make_overview, request, free_request);
}

static void quern_overview_view_dispose(GObject *object)
{
    QuernOverviewView *self = QUERN_OVERVIEW_VIEW(object);
    g_clear_pointer(&self->worker, quern_worker_free);
    g_clear_object(&self->session);
    g_clear_object(&self->overview);
    forget_request(self);
    adw_bin_set_child(ADW_BIN(self), NULL);
    gtk_widget_dispose_template(GTK_WIDGET(self), QUERN_TYPE_OVERVIEW_VIEW);
    G_OBJECT_CLASS(quern_overview_view_parent_class)->dispose(object);
}

static void quern_overview_view_class_init(QuernOverviewViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = quern_overview_view_dispose;
    g_signal_new("place-chosen", QUERN_TYPE_OVERVIEW_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_UINT64);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/quern/Quern/quern-overview-view.ui");
    gtk_widget_class_bind_template_child(widget_class, QuernOverviewView, viewport);
    gtk_widget_class_bind_template_child(widget_class, QuernOverviewView, total_label);
    gtk_widget_class_bind_template_child(widget_class, QuernOverviewView, command_label);
    gtk_widget_class_bind_template_child(widget_class, QuernOverviewView, origin_label);
    gtk_widget_class_bind_template_child(widget_class, QuernOverviewView, left_column);
    gtk_widget_class_bind_template_child(widget_class, QuernOverviewView, right_column);
}

static void quern_overview_view_init(QuernOverviewView *self)
{
    self->worker = quern_worker_new(take_overview, self);
    gtk_widget_init_template(GTK_WIDGET(self));
    quern_watch_width(self->viewport, G_CALLBACK(follow_width), self);
    g_signal_connect_after(self, "map", G_CALLBACK(request_overview), NULL);
}

void quern_overview_view_set_session(QuernOverviewView *self, QuernSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "changed", G_CALLBACK(request_overview), self,
                            G_CONNECT_SWAPPED);
}
