#include "session/quern-views.h"

#include "code/quern-language.h"
#include "present/quern-describe.h"
#include "session/quern-calls-model.h"
#include "session/quern-events-model.h"
#include "session/quern-functions-model.h"
#include "session/quern-listing-model.h"
#include "session/quern-overview-model.h"
#include "session/quern-parts-model.h"
#include "session/quern-picture-model.h"
#include "session/quern-tree-model.h"

static const char *explain_one_part(const QuernViewContext *context)
{
    return context && context->costs->profile->n_parts > 1 ? NULL
                                                           : _("This profile has only one part.");
}

/* Callgrind can be asked for addresses, and an unknown profiler may have such an option too. */
static const char *explain_lack_of_addresses(const QuernViewContext *context)
{
    const QuernProfile *profile = context ? context->costs->profile : NULL;
    if (!profile || context->costs->has_addresses || quern_profile_is_callgrinds(profile))
        return NULL;
    return quern_profile_is_cachegrinds(profile) ||
                   quern_profile_guess_language(profile) == QUERN_LANGUAGE_INTERPRETED
               ? _("This profiler records no instructions.")
               : NULL;
}

static const char *explain_lack_of_control_flow(const QuernViewContext *context)
{
    return context && !quern_profile_may_be_valgrinds(context->costs->profile) &&
                   context->costs->has_addresses
               ? _("This profiler records no jumps.")
               : explain_lack_of_addresses(context);
}

static const char *explain_lack_of_calls(const QuernViewContext *context)
{
    return context && !context->costs->has_calls &&
                   quern_profile_is_cachegrinds(context->costs->profile)
               ? quern_describe_lack_of_calls(context->costs->profile)
               : NULL;
}

const QuernViewInfo quern_views[QUERN_N_VIEWS + 1] = {
    {"functions", N_("Functions"), N_("Every function, with its cost"), NULL, "<Alt>Home", 1,
     QUERN_CONTENT_FUNCTIONS, quern_functions_model_get_type, 0, NULL},
    {"callers", N_("Callers"), N_("What calls the selected function"), N_("Calls"), "<Alt>Up", 2,
     QUERN_CONTENT_TABLE, quern_calls_model_get_type, QUERN_CALLERS, NULL},
    {"callees", N_("Callees"), N_("What the selected function calls"), NULL, "<Alt>Down", 2,
     QUERN_CONTENT_TABLE, quern_calls_model_get_type, QUERN_CALLEES, NULL},
    {"overview", N_("Overview"), N_("Where the cost of the whole run lies"), NULL, "<Alt>1", 0,
     QUERN_CONTENT_OVERVIEW, quern_overview_model_get_type, 0, NULL},
    {"flame", N_("Flame Graph"), N_("Paths of calls, each as wide as its cost"), N_("Flame"),
     "<Alt>2", 4, QUERN_CONTENT_PICTURE, quern_picture_model_get_type, QUERN_PICTURE_FLAME,
     explain_lack_of_calls},
    {"treemap", N_("Treemap"), N_("Nested boxes, each as large as its cost"), NULL, "<Alt>3", 0,
     QUERN_CONTENT_PICTURE, quern_picture_model_get_type, QUERN_PICTURE_TREEMAP, NULL},
    {"graph", N_("Call Graph"), N_("The calls around the selected function"), NULL, "<Alt>4", 0,
     QUERN_CONTENT_PICTURE, quern_picture_model_get_type, QUERN_PICTURE_GRAPH,
     explain_lack_of_calls},
    {"tree", N_("Tree"), N_("Paths of calls, as rows that open"), NULL, "<Alt>5", 3,
     QUERN_CONTENT_TREE, quern_tree_model_get_type, 0, explain_lack_of_calls},
    {"source", N_("Source"), N_("The cost of each line"), NULL, "<Alt>6", 5, QUERN_CONTENT_LISTING,
     quern_listing_model_get_type, FALSE, NULL},
    {"assembly", N_("Assembly"), N_("The cost of each instruction"), NULL, "<Alt>7", 6,
     QUERN_CONTENT_LISTING, quern_listing_model_get_type, TRUE, explain_lack_of_addresses},
    {"control-flow", N_("Control Flow"),
     N_("The basic blocks, and how often each way between them was taken"), NULL, "<Alt>8", 0,
     QUERN_CONTENT_PICTURE, quern_picture_model_get_type, QUERN_PICTURE_CONTROL_FLOW,
     explain_lack_of_control_flow},
    {"events", N_("Events"), N_("The selected function in every event"), NULL, "<Alt>9", 7,
     QUERN_CONTENT_TABLE, quern_events_model_get_type, 0, NULL},
    {"parts", N_("Parts"), N_("The dumps and threads, and which of them count"), NULL, "<Alt>0", 8,
     QUERN_CONTENT_PARTS, quern_parts_model_get_type, 0, explain_one_part},
    {0},
};

const QuernViewInfo *quern_views_find(const char *id)
{
    for (const QuernViewInfo *info = quern_views; info->id; info++)
        if (g_str_equal(info->id, id))
            return info;
    return NULL;
}

const QuernViewInfo *quern_views_find_terminal_tab(guint number)
{
    g_return_val_if_fail(number > 0, NULL);

    for (const QuernViewInfo *info = quern_views; info->id; info++)
        if (info->terminal_tab == number)
            return info;
    return NULL;
}

const char *quern_view_info_get_terminal_title(const QuernViewInfo *self)
{
    return _(self->terminal_title ? self->terminal_title : self->title);
}

QuernViewModel *quern_view_info_make_model(const QuernViewInfo *self, QuernSession *session)
{
    return quern_view_model_new(self->get_type(), self->variant, session);
}

const char *quern_view_info_explain_absence(const QuernViewInfo *self, QuernSession *session)
{
    return self->explain_absence ? self->explain_absence(quern_session_get_context(session)) : NULL;
}

QuernViewSet quern_views_list_offered(QuernSession *session)
{
    QuernViewSet offered = 0;
    for (const QuernViewInfo *info = quern_views; info->id; info++)
        offered |= quern_view_info_explain_absence(info, session) ? 0 : quern_view_set_of(info);
    return offered;
}
