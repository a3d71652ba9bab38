#include "session/quern-events-model.h"

#include "present/quern-event-table.h"

struct _QuernEventsModel {
    QuernTableModel parent_instance;
};

QUERN_DEFINE_SUBCLASS(QuernEventsModel, quern_events_model, QUERN_TYPE_TABLE_MODEL)

static gpointer make(gconstpointer data)
{
    const QuernTableRequest *request = data;
    return quern_event_table_new(&request->view.context, request->view.function, request->sort);
}

static const QuernMeasure *get_measure(QuernTableModel *self, const QuernTableRow *row)
{
    return quern_measures_get(quern_table_model_get_table(self)->context.measures, row->item);
}

static QuernCheck get_check(QuernTableModel *self, const QuernTableRow *row)
{
    const QuernViewContext *context = &quern_table_model_get_table(self)->context;
    for (guint i = 0; i < context->n_shown; i++)
        if (context->shown[i] == get_measure(self, row))
            return i == 0 ? QUERN_CHECK_FIRST : QUERN_CHECK_ON;
    return QUERN_CHECK_OFF;
}

static void place_cursor(QuernTableModel *self, QuernTable *old)
{
    for (guint i = 0; !quern_table_model_keeps_cursor(self) && quern_table_model_get_row(self, i);
         i++)
        if (quern_table_model_get_check(self, i) == QUERN_CHECK_FIRST)
            quern_table_model_put_cursor(self, i);
}

static void activate_row(QuernTableModel *self, const QuernTableRow *row)
{
    quern_session_choose_event(quern_view_model_get_session(QUERN_VIEW_MODEL(self)),
                               get_measure(self, row)->name);
}

static void check_row(QuernTableModel *self, const QuernTableRow *row)
{
    quern_session_show_event_column(quern_view_model_get_session(QUERN_VIEW_MODEL(self)),
                                    get_measure(self, row)->name,
                                    get_check(self, row) == QUERN_CHECK_OFF);
}

static void quern_events_model_class_init(QuernEventsModelClass *klass)
{
    QUERN_VIEW_MODEL_CLASS(klass)->make = make;
    QUERN_TABLE_MODEL_CLASS(klass)->place_cursor = place_cursor;
    QUERN_TABLE_MODEL_CLASS(klass)->get_check = get_check;
    QUERN_TABLE_MODEL_CLASS(klass)->activate_row = activate_row;
    QUERN_TABLE_MODEL_CLASS(klass)->check_row = check_row;
}
