#include "session/quern-calls-model.h"

#include "present/quern-call-table.h"

struct _QuernCallsModel {
    QuernTableModel parent_instance;
};

G_DEFINE_FINAL_TYPE(QuernCallsModel, quern_calls_model, QUERN_TYPE_TABLE_MODEL)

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

static const char *explain_emptiness(QuernViewModel *self, gpointer table)
{
    return quern_call_table_explain_emptiness(table);
}

static void quern_calls_model_class_init(QuernCallsModelClass *klass)
{
    QUERN_VIEW_MODEL_CLASS(klass)->fill_request = fill_request;
    QUERN_VIEW_MODEL_CLASS(klass)->make = make;
    QUERN_VIEW_MODEL_CLASS(klass)->explain_emptiness = explain_emptiness;
    QUERN_TABLE_MODEL_CLASS(klass)->first_sort = "cost";
    QUERN_TABLE_MODEL_CLASS(klass)->starts_at_top = TRUE;
}

static void quern_calls_model_init(QuernCallsModel *self)
{
}
