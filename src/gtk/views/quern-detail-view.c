#include "gtk/views/quern-detail-view.h"

#include "present/quern-call-table.h"

struct _QuernDetailView {
    AdwBin parent_instance;
    QuernTableView *table_view;
    QuernSession *session;
    QuernWorker *worker;
    QuernDetail detail;
    gboolean has_new_subject; /* so the next table starts from its top */
    gboolean awaits_focus;    /* until there is a row to take it */
};

G_DEFINE_FINAL_TYPE(QuernDetailView, quern_detail_view, ADW_TYPE_BIN)

static gboolean lists_calls(QuernDetail detail)
{
    return detail == QUERN_DETAIL_CALLERS || detail == QUERN_DETAIL_CALLEES;
}

static void request_table(QuernDetailView *self)
{
    if (!self->session)
        return;
    const QuernViewContext *context = quern_session_get_context(self->session);
    guint32 function = quern_session_get_selected(self->session);
    QuernViewContext side;
    if (context && lists_calls(self->detail)) {
        function = quern_session_get_subject(self->session, &side);
        context = &side;
    }
    if (!context || !gtk_widget_get_mapped(GTK_WIDGET(self)) ||
        (function == QUERN_NONE && lists_calls(self->detail))) {
        quern_worker_cancel(self->worker);
        quern_table_view_set_table(self->table_view, NULL,
                                   context && function == QUERN_NONE ? _("No function is selected.")
                                                                     : NULL);
        return;
    }
    quern_request_detail(self->worker, context, function, self->detail,
                         quern_table_view_get_sort(self->table_view));
}

static void highlight_event(QuernDetailView *self, QuernTable *table)
{
    const QuernViewContext *context = quern_table_get_context(table);
    for (guint i = 0; i < quern_table_get_n_rows(table); i++)
        if (quern_measures_get(context->measures, quern_table_get_row(table, i)->item) ==
            context->shown[0])
            quern_table_view_set_selected(self->table_view, i);
}

static void take_table(gpointer table, gpointer owner)
{
    QuernDetailView *self = owner;
    quern_table_view_set_table(self->table_view, table,
                               lists_calls(self->detail) ? quern_call_table_explain_emptiness(table)
                                                         : NULL);
    if (self->detail == QUERN_DETAIL_EVENTS)
        highlight_event(self, table);
    if (self->has_new_subject && lists_calls(self->detail)) {
        /* With the focus here, Enter goes on down the costliest path. */
        quern_table_view_set_selected(
            self->table_view, gtk_widget_get_focus_child(GTK_WIDGET(self)) ? 0 : QUERN_NONE);
        quern_table_view_scroll_to(self->table_view, 0);
    }
    if (self->awaits_focus && gtk_widget_get_mapped(GTK_WIDGET(self)))
        gtk_widget_grab_focus(GTK_WIDGET(self->table_view));
    self->has_new_subject = self->awaits_focus = FALSE;
}

static void note_navigation(QuernDetailView *self)
{
    self->has_new_subject = TRUE;
}

static gboolean is_part_chosen(const QuernTableRow *row, gpointer session)
{
    return quern_session_is_part_chosen(session, row->item);
}

static void choose_part(QuernDetailView *self, guint position, QuernPartPick pick)
{
    QuernTable *table = quern_table_view_get_table(self->table_view);
    if (!quern_session_pick_part(self->session, quern_table_get_row(table, position)->item, pick))
        gtk_widget_error_bell(GTK_WIDGET(self));
}

static void check_row(QuernDetailView *self, guint position)
{
    quern_table_view_set_selected(self->table_view, position);
    choose_part(self, position, QUERN_PICK_TOGGLE);
}

static void activate_row(QuernDetailView *self, guint position)
{
    g_autoptr(QuernTable) table = g_object_ref(quern_table_view_get_table(self->table_view));
    const QuernViewContext *context = quern_table_get_context(table);
    const QuernTableRow *row = quern_table_get_row(table, position);
    if (self->detail == QUERN_DETAIL_EVENTS)
        quern_session_choose_event(self->session,
                                   quern_measures_get(context->measures, row->item)->name);
    else if (self->detail == QUERN_DETAIL_PARTS)
        choose_part(self, position, QUERN_PICK_ALONE);
    else
        quern_session_select(self->session, quern_table_get_graph(table, row), row->function);
}

static gboolean quern_detail_view_grab_focus(GtkWidget *widget)
{
    QuernDetailView *self = QUERN_DETAIL_VIEW(widget);
    self->awaits_focus = !quern_table_view_get_table(self->table_view);
    return self->awaits_focus || gtk_widget_grab_focus(GTK_WIDGET(self->table_view));
}

static void quern_detail_view_dispose(GObject *object)
{
    QuernDetailView *self = QUERN_DETAIL_VIEW(object);
    g_clear_pointer(&self->worker, quern_worker_free);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(quern_detail_view_parent_class)->dispose(object);
}

static void quern_detail_view_class_init(QuernDetailViewClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = quern_detail_view_dispose;
    GTK_WIDGET_CLASS(klass)->grab_focus = quern_detail_view_grab_focus;
}

static void quern_detail_view_init(QuernDetailView *self)
{
    self->worker = quern_worker_new(take_table, self);
    self->table_view = g_object_new(QUERN_TYPE_TABLE_VIEW, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->table_view));
    g_signal_connect_swapped(self->table_view, "sort-changed", G_CALLBACK(request_table), self);
    g_signal_connect_swapped(self->table_view, "row-activated", G_CALLBACK(activate_row), self);
    g_signal_connect_swapped(self->table_view, "row-checked", G_CALLBACK(check_row), self);
    g_signal_connect_after(self, "map", G_CALLBACK(request_table), NULL);
}

void quern_detail_view_set_up(QuernDetailView *self, QuernSession *session, QuernDetail detail)
{
    self->detail = detail;
    if (lists_calls(detail))
        quern_table_view_set_sort(self->table_view, (QuernSort){.column = "cost"});
    if (detail == QUERN_DETAIL_PARTS) {
        quern_table_view_add_checks(self->table_view, _("Count this part"), is_part_chosen,
                                    session);
        quern_table_view_set_sort(self->table_view, (QuernSort){"part", TRUE});
    }
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "changed", G_CALLBACK(request_table), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "navigated", G_CALLBACK(note_navigation), self,
                            G_CONNECT_SWAPPED);
}

QuernTableView *quern_detail_view_get_table_view(QuernDetailView *self)
{
    return self->table_view;
}
