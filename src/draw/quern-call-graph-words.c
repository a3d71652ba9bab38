#include "draw/quern-call-graph-words.h"

#include "code/quern-name.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"

enum {
    MAX_LISTED = 8
};

static QuernFigure get_cost(const QuernViewContext *context, const QuernCall *call)
{
    return quern_measure_apply(context->shown[0], call->vector);
}

/* NULL if they are not counted. Inlined code is entered without a call. */
static char *describe_count(const QuernViewContext *context, const QuernCall *call)
{
    QuernFigure count = quern_measure_count_calls(context->shown[0], call->vector);
    const QuernProfile *profile = context->costs->profile;
    return profile->has_call_counts && (quern_figure_get_size(count) != 0 || !profile->inlining)
               ? quern_describe_call_count(count)
               : NULL;
}

static char *describe_cost(const QuernViewContext *context, const QuernCall *call)
{
    return call->recursive ? g_strdup(_("recursive"))
                           : quern_describe_briefly(context, get_cost(context, call));
}

static char *dup_name(const QuernViewContext *context, guint32 function)
{
    return quern_costs_dup_short_name(context->costs, function);
}

static char *dup_figure(const QuernViewContext *context, guint32 function, QuernQuantity quantity)
{
    return quern_describe_briefly(context,
                                  quern_view_context_get_figure(context, function, quantity));
}

static char *describe_node(const QuernViewContext *context, guint32 function)
{
    const char *mark = quern_describe_status(context->costs, function);
    if (quern_describe_one_sidedness(context, function))
        return g_strdup(mark);
    g_autofree char *inclusive = dup_figure(context, function, QUERN_QUANTITY_INCLUSIVE);
    g_autofree char *self = dup_figure(context, function, QUERN_QUANTITY_SELF);
    g_autofree char *figures = g_strdup_printf(_("%s inclusive · %s self"), inclusive, self);
    return g_strjoin(" · ", figures, mark, NULL);
}

static GPtrArray *list_pruned(const QuernNeighbours *neighbours, const QuernShape *shape)
{
    return quern_neighbours_list_pruned(neighbours, shape->item,
                                        shape->role == QUERN_SHAPE_MORE_CALLERS ? QUERN_CALLERS
                                                                                : QUERN_CALLEES);
}

GStrv quern_call_graph_list_lines(const QuernViewContext *context,
                                  const QuernNeighbours *neighbours, const QuernShape *shape)
{
    GStrv lines = g_new0(char *, 3);
    if (shape->role == QUERN_SHAPE_NODE) {
        lines[0] = dup_name(context, neighbours->members[shape->item].function);
        lines[1] = describe_node(context, neighbours->members[shape->item].function);
    } else if (shape->role == QUERN_SHAPE_CALL) {
        const QuernCall *call = neighbours->links[shape->item].call;
        lines[0] = describe_count(context, call);
        lines[g_strv_length(lines)] = describe_cost(context, call);
    } else {
        g_autoptr(GPtrArray) pruned = list_pruned(neighbours, shape);
        g_autofree char *count = quern_format_integer(pruned->len);
        lines[0] = g_strdup_printf(ngettext("+%s more", "+%s more", pruned->len), count);
    }
    return lines;
}

static char *describe_link(const QuernViewContext *context, const QuernNeighbours *neighbours,
                           const QuernLink *link)
{
    g_autofree char *caller = dup_name(context, neighbours->members[link->caller].function);
    g_autofree char *callee = dup_name(context, neighbours->members[link->callee].function);
    g_autofree char *title = g_strdup_printf(_("%s calls %s"), caller, callee);
    g_autofree char *calls = describe_count(context, link->call);
    g_autofree char *cost =
        link->call->recursive
            ? g_strdup(_("A recursive call: its cost is already counted in the call further out."))
            : quern_describe_share(context, _("%s in these calls"), get_cost(context, link->call));
    return g_strjoin("\n", title, cost, calls, NULL);
}

static char *describe_pruned(const QuernViewContext *context, const QuernNeighbours *neighbours,
                             const QuernShape *shape)
{
    g_autoptr(GPtrArray) pruned = list_pruned(neighbours, shape);
    GString *text =
        g_string_new(shape->role == QUERN_SHAPE_MORE_CALLERS ? _("Callers that are not drawn:")
                                                             : _("Callees that are not drawn:"));
    for (guint i = 0; i < MIN(pruned->len, MAX_LISTED); i++) {
        const QuernCall *call = pruned->pdata[i];
        g_autofree char *name = dup_name(context, call->function);
        g_autofree char *cost = describe_cost(context, call);
        g_string_append_printf(text, "\n%s · %s", name, cost);
    }
    return g_string_free(g_string_append(text, pruned->len > MAX_LISTED ? "\n…" : ""), FALSE);
}

char *quern_call_graph_describe(const QuernViewContext *context, const QuernNeighbours *neighbours,
                                const QuernShape *shape)
{
    if (shape->role == QUERN_SHAPE_NODE)
        return quern_describe_function(context, shape->function);
    return shape->role == QUERN_SHAPE_CALL
               ? describe_link(context, neighbours, &neighbours->links[shape->item])
               : describe_pruned(context, neighbours, shape);
}

void quern_call_graph_fill_legend(const QuernViewContext *context,
                                  const QuernNeighbours *neighbours, QuernLegend *legend)
{
    gboolean recurses = FALSE;
    for (guint i = 0; i < neighbours->n_links; i++)
        recurses |= quern_link_is_recursive(&neighbours->links[i]);
    if (context->shown[0]->old)
        quern_legend_add_changes(legend);
    else
        quern_legend_add(legend, QUERN_SWATCH_HEAT, 0, _("A function; hotter has more self cost"));
    quern_legend_add(legend, QUERN_SWATCH_CALL, 0,
                     context->shown[0]->old
                         ? _("Calls and their change; wider costs more, before or after")
                         : _("Calls and their cost; wider is more"));
    quern_legend_add(legend, QUERN_SWATCH_NONE, 0,
                     _("Inclusive cost is with callees, self cost without"));
    if (recurses)
        quern_legend_add(legend, QUERN_SWATCH_RECURSION, 0, _("Recursive"));
}
