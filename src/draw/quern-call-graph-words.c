/* What the boxes and arrows of a call graph say. */
#include "code/quern-name.h"
#include "draw/quern-call-graph-private.h"
#include "present/quern-change-words.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"

enum {
    MAX_LISTED = 8
};

static QuernFigure get_cost(const QuernViewContext *context, const QuernCall *call)
{
    return quern_measure_apply(context->shown[0], call->vector, call->approximate);
}

static char *describe_cost(const QuernViewContext *context, const QuernCall *call)
{
    return call->recursive ? g_strdup(_("recursive"))
                           : quern_describe_percent(context, get_cost(context, call));
}

static char *dup_name(const QuernViewContext *context, guint32 row)
{
    return quern_name_shorten(quern_costs_get_name(context->costs, row));
}

static char *dup_figure(const QuernViewContext *context, guint32 row, QuernQuantity quantity)
{
    if (context->comparison) {
        QuernChange change = quern_view_context_get_change(context, row, quantity);
        return quern_change_dup_growth(&change);
    }
    QuernFigures figures = quern_costs_get_figures(context->costs, row);
    return quern_describe_percent(
        context,
        quantity == QUERN_QUANTITY_SELF
            ? quern_measure_apply(context->shown[0], figures.self, 0)
            : quern_measure_apply(context->shown[0], figures.inclusive, figures.approximate));
}

static char *describe_node(const QuernViewContext *context, guint32 row)
{
    const char *mark = context->comparison
                           ? quern_row_pair_get_mark(quern_view_context_get_pair(context, row))
                           : NULL;
    if (mark)
        return g_strdup(mark);
    g_autofree char *inclusive = dup_figure(context, row, QUERN_QUANTITY_INCLUSIVE);
    g_autofree char *self = dup_figure(context, row, QUERN_QUANTITY_SELF);
    return g_strdup_printf(_("%s inclusive · %s self"), inclusive, self);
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
        lines[0] = dup_name(context, neighbours->members[shape->item].row);
        lines[1] = describe_node(context, neighbours->members[shape->item].row);
    } else if (shape->role == QUERN_SHAPE_CALL) {
        const QuernCall *call = neighbours->links[shape->item].call;
        gboolean counts = quern_profile_counts_calls(context->costs->profile);
        lines[0] = counts ? quern_format_calls(call->count) : NULL;
        lines[counts ? 1 : 0] = describe_cost(context, call);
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
    g_autofree char *caller = dup_name(context, neighbours->members[link->caller].row);
    g_autofree char *callee = dup_name(context, neighbours->members[link->callee].row);
    g_autofree char *title = g_strdup_printf(_("%s calls %s"), caller, callee);
    g_autofree char *calls = quern_profile_counts_calls(context->costs->profile)
                                 ? quern_format_calls(link->call->count)
                                 : NULL;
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
        g_autofree char *name = dup_name(context, call->row);
        g_autofree char *cost = describe_cost(context, call);
        g_string_append_printf(text, "\n%s · %s", name, cost);
    }
    return g_string_free(g_string_append(text, pruned->len > MAX_LISTED ? "\n…" : ""), FALSE);
}

char *quern_call_graph_describe(QuernPicture *picture, const QuernShape *shape)
{
    const QuernViewContext *context = &quern_picture_get_scene(picture)->query->context;
    const QuernNeighbours *neighbours = QUERN_CALL_GRAPH(picture)->neighbours;
    if (shape->role == QUERN_SHAPE_NODE)
        return quern_describe_function(context, shape->function);
    return shape->role == QUERN_SHAPE_CALL
               ? describe_link(context, neighbours, &neighbours->links[shape->item])
               : describe_pruned(context, neighbours, shape);
}

void quern_call_graph_fill_legend(QuernPicture *picture, QuernLegend *legend)
{
    const QuernNeighbours *neighbours = QUERN_CALL_GRAPH(picture)->neighbours;
    gboolean recurses = FALSE;
    for (guint i = 0; i < neighbours->n_links; i++)
        recurses |= quern_link_is_recursive(&neighbours->links[i]);
    if (quern_picture_get_scene(picture)->query->context.comparison)
        quern_legend_add_changes(legend);
    else
        quern_legend_add(legend, QUERN_SWATCH_HEAT, 0, _("A function; hotter has more self cost"));
    quern_legend_add(legend, QUERN_SWATCH_CALL, 0, _("Calls and their cost; wider is more"));
    quern_legend_add(legend, QUERN_SWATCH_NONE, 0,
                     _("Inclusive cost is with callees, self cost without"));
    if (recurses)
        quern_legend_add(legend, QUERN_SWATCH_RECURSION, 0, _("Recursive"));
}
