#include "session/quern-overview-model.h"

struct _QuernOverviewModel {
    QuernViewModel parent_instance;
};

QUERN_DEFINE_SUBCLASS(QuernOverviewModel, quern_overview_model, QUERN_TYPE_VIEW_MODEL)

static gpointer make(gconstpointer data)
{
    const QuernViewRequest *request = data;
    return quern_overview_new(&request->context, request->finder);
}

static void set_up(QuernViewModel *self, QuernSession *session, guint variant)
{
    quern_follow(self, session, "replaced", quern_view_model_renew);
}

static void quern_overview_model_class_init(QuernOverviewModelClass *klass)
{
    QUERN_VIEW_MODEL_CLASS(klass)->ignores_selection = TRUE;
    QUERN_VIEW_MODEL_CLASS(klass)->reads_files = TRUE;
    QUERN_VIEW_MODEL_CLASS(klass)->set_up = set_up;
    QUERN_VIEW_MODEL_CLASS(klass)->make = make;
    g_signal_new("led", QUERN_TYPE_OVERVIEW_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_UINT64);
}

static const char *pick_view(const QuernCosts *costs, const QuernFact *fact)
{
    if (fact->link == QUERN_LINK_PATHS)
        return "flame";
    return fact->file ||
                   quern_function_get_source(quern_costs_get_function(costs, fact->function)) ||
                   !costs->has_calls
               ? "source"
               : "graph";
}

void quern_overview_model_follow(QuernOverviewModel *self, const QuernFact *fact)
{
    g_return_if_fail(quern_view_model_get_content(QUERN_VIEW_MODEL(self)));

    QuernSession *session = quern_view_model_get_session(QUERN_VIEW_MODEL(self));
    g_autoptr(QuernOverview) overview =
        g_object_ref(quern_view_model_get_content(QUERN_VIEW_MODEL(self)));
    const QuernCosts *costs = overview->context.costs;
    gboolean stays = fact->function == QUERN_NONE ||
                     fact->function == quern_session_find_selected(session, costs);
    if (stays && fact->link != QUERN_LINK_OPTION)
        quern_session_add_stop(session);
    if (fact->function != QUERN_NONE)
        quern_session_select(session, costs, fact->function);
    if (fact->link == QUERN_LINK_GROUP)
        g_signal_emit_by_name(self, "led", "treemap", fact->group);
    if (fact->event)
        quern_session_choose_event(session, fact->event);
    if (fact->function == QUERN_NONE || costs->flags[fact->function] & QUERN_FUNCTION_HAS_VANISHED)
        return;
    quern_session_mark_line(session, (QuernMarkedLine){fact->file, fact->line, 0});
    g_signal_emit_by_name(self, "led", pick_view(costs, fact), (guint64)0);
}
