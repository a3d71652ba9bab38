#include "session/quern-calls-model.h"

#include "present/quern-call-table.h"

struct _QuernCallsModel {
    QuernTableModel parent_instance;
};

QUERN_DEFINE_SUBCLASS(QuernCallsModel, quern_calls_model, QUERN_TYPE_TABLE_MODEL)

static const char *fill_request(QuernViewModel *self, gpointer request)
{
    return ((QuernViewRequest *)request)->function == QUERN_NONE
               ? _("No function is selected.")
               : QUERN_VIEW_MODEL_CLASS(quern_calls_model_parent_class)
                     ->fill_request(self, request);
}

static gpointer make(gconstpointer data)
{
    const QuernTableRequest *request = data;
    return quern_call_table_new(&request->view.context, request->view.function,
                                request->view.variant, request->sort);
}

static void quern_calls_model_class_init(QuernCallsModelClass *klass)
{
    QUERN_VIEW_MODEL_CLASS(klass)->fill_request = fill_request;
    QUERN_VIEW_MODEL_CLASS(klass)->make = make;
    QUERN_TABLE_MODEL_CLASS(klass)->first_sort = "cost";
    QUERN_TABLE_MODEL_CLASS(klass)->starts_at_top = TRUE;
}
