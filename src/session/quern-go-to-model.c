#include "session/quern-go-to-model.h"

struct _QuernGoToModel {
    QuernViewModel parent_instance;
    char *typed;
};

QUERN_DEFINE_SUBCLASS(QuernGoToModel, quern_go_to_model, QUERN_TYPE_VIEW_MODEL)

typedef struct {
    QuernViewRequest view;
    char *typed;
} Request;

static const char *fill_request(QuernViewModel *self, gpointer request)
{
    const char *typed = QUERN_GO_TO_MODEL(self)->typed;
    ((Request *)request)->typed = g_strdup(typed ? typed : "");
    return NULL;
}

static void clear_request(gpointer request)
{
    g_free(((Request *)request)->typed);
}

static gpointer make(gconstpointer data)
{
    const Request *request = data;
    return quern_destinations_new(&request->view.context, request->typed);
}

static void quern_go_to_model_finalize(GObject *object)
{
    g_free(QUERN_GO_TO_MODEL(object)->typed);
    G_OBJECT_CLASS(quern_go_to_model_parent_class)->finalize(object);
}

static void quern_go_to_model_class_init(QuernGoToModelClass *klass)
{
    QuernViewModelClass *view_class = QUERN_VIEW_MODEL_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = quern_go_to_model_finalize;
    view_class->ignores_selection = TRUE;
    view_class->request_size = sizeof(Request);
    view_class->fill_request = fill_request;
    view_class->clear_request = clear_request;
    view_class->make = make;
}

void quern_go_to_model_search(QuernGoToModel *self, const char *typed)
{
    g_return_if_fail(QUERN_IS_GO_TO_MODEL(self));
    g_free(self->typed);
    self->typed = g_strdup(typed);
    quern_view_model_renew(QUERN_VIEW_MODEL(self));
}
