#include "session/quern-calls-model.h"

#include "present/quern-call-table.h"

struct _QuernCallsModel {
    QuernTableModel parent_instance;
};

QUERN_DEFINE_SUBCLASS(QuernCallsModel, quern_calls_model, QUERN_TYPE_TABLE_MODEL)

static gpointer make(gconstpointer data)
{
    const QuernTableRequest *request = data;
    return quern_call_table_new(&request->view.context, request->view.function,
                                request->view.variant, request->sort);
}

static void quern_calls_model_class_init(QuernCallsModelClass *klass)
{
    QUERN_VIEW_MODEL_CLASS(klass)->needs_root = TRUE;
    QUERN_VIEW_MODEL_CLASS(klass)->make = make;
    QUERN_TABLE_MODEL_CLASS(klass)->first_sort = "cost";
    QUERN_TABLE_MODEL_CLASS(klass)->starts_at_top = TRUE;
}
