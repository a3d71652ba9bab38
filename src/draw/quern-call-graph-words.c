/* What the boxes and arrows of a call graph say. */
#include "analysis/quern-change-words.h"
#include "analysis/quern-describe.h"
#include "analysis/quern-format.h"
#include "analysis/quern-name.h"
#include "draw/quern-call-graph-private.h"

enum {
    MAX_LISTED = 8
};

static QuernFigure get_cost(const QuernScope *scope, const QuernCall *call)
{
    return quern_measure_apply(scope->shown[0], call->costs, call->approximate);
}

static char *describe_cost(const QuernScope *scope, const QuernCall *call)
{
    return call->recursive ? g_strdup(_("recursive"))
                           : quern_describe_percent(scope, get_cost(scope, call));
}

static char *dup_name(const QuernScope *scope, guint32 row)
{
    return quern_name_shorten(quern_graph_get_name(scope->graph, row));
}

static char *dup_figure(const QuernScope *scope, guint32 row, QuernQuantity quantity)
{
    if (scope->comparison) {
        QuernChange change = quern_scope_get_change(scope, row, quantity);
        return quern_change_dup_growth(&change);
    }
    QuernFigures figures = quern_graph_get_figures(scope->graph, row);
    return quern_describe_percent(
        scope, quantity == QUERN_QUANTITY_SELF
                   ? quern_measure_apply(scope->shown[0], figures.self, 0)
                   : quern_measure_apply(scope->shown[0], figures.inclusive, figures.approximate));
}

static char *describe_node(const QuernScope *scope, guint32 row)
{
    const char *mark =
        scope->comparison ? quern_row_pair_get_mark(quern_scope_get_pair(scope, row)) : NULL;
    if (mark)
        return g_strdup(mark);
    g_autofree char *inclusive = dup_figure(scope, row, QUERN_QUANTITY_INCLUSIVE);
    g_autofree char *self = dup_figure(scope, row, QUERN_QUANTITY_SELF);
    return g_strdup_printf(_("%s inclusive · %s self"), inclusive, self);
}

static GPtrArray *list_pruned(const QuernNeighbours *neighbours, const QuernShape *shape)
{
    return quern_neighbours_list_pruned(neighbours, shape->item,
                                        shape->role == QUERN_SHAPE_MORE_CALLERS ? QUERN_CALLERS
                                                                                : QUERN_CALLEES);
}

GStrv quern_call_graph_list_lines(const QuernScope *scope, const QuernNeighbours *neighbours,
                                  const QuernShape *shape)
{
    GStrv lines = g_new0(char *, 3);
    if (shape->role == QUERN_SHAPE_NODE) {
        lines[0] = dup_name(scope, neighbours->members[shape->item].row);
        lines[1] = describe_node(scope, neighbours->members[shape->item].row);
    } else if (shape->role == QUERN_SHAPE_CALL) {
        const QuernCall *call = neighbours->links[shape->item].call;
        gboolean counts = quern_profile_counts_calls(scope->graph->profile);
        lines[0] = counts ? quern_format_calls(call->count) : NULL;
        lines[counts ? 1 : 0] = describe_cost(scope, call);
    } else {
        g_autoptr(GPtrArray) pruned = list_pruned(neighbours, shape);
        g_autofree char *count = quern_format_integer(pruned->len);
        lines[0] = g_strdup_printf(ngettext("+%s more", "+%s more", pruned->len), count);
    }
    return lines;
}

static char *describe_link(const QuernScope *scope, const QuernNeighbours *neighbours,
                           const QuernLink *link)
{
    g_autofree char *caller = dup_name(scope, neighbours->members[link->caller].row);
    g_autofree char *callee = dup_name(scope, neighbours->members[link->callee].row);
    g_autofree char *title = g_strdup_printf(_("%s calls %s"), caller, callee);
    g_autofree char *calls = quern_profile_counts_calls(scope->graph->profile)
                                 ? quern_format_calls(link->call->count)
                                 : NULL;
    g_autofree char *cost =
        link->call->recursive
            ? g_strdup(_("A recursive call: its cost is already counted in the call further out."))
            : quern_describe_share(scope, _("%s in these calls"), get_cost(scope, link->call));
    return g_strjoin("\n", title, cost, calls, NULL);
}

static char *describe_pruned(const QuernScope *scope, const QuernNeighbours *neighbours,
                             const QuernShape *shape)
{
    g_autoptr(GPtrArray) pruned = list_pruned(neighbours, shape);
    GString *text =
        g_string_new(shape->role == QUERN_SHAPE_MORE_CALLERS ? _("Callers that are not drawn:")
                                                             : _("Callees that are not drawn:"));
    for (guint i = 0; i < MIN(pruned->len, MAX_LISTED); i++) {
        const QuernCall *call = pruned->pdata[i];
        g_autofree char *name = dup_name(scope, call->row);
        g_autofree char *cost = describe_cost(scope, call);
        g_string_append_printf(text, "\n%s · %s", name, cost);
    }
    return g_string_free(g_string_append(text, pruned->len > MAX_LISTED ? "\n…" : ""), FALSE);
}

char *quern_call_graph_describe(QuernPicture *picture, const QuernShape *shape)
{
    const QuernScope *scope = &quern_picture_get_scene(picture)->query->scope;
    const QuernNeighbours *neighbours = QUERN_CALL_GRAPH(picture)->neighbours;
    if (shape->role == QUERN_SHAPE_NODE)
        return quern_describe_function(scope, shape->function);
    return shape->role == QUERN_SHAPE_CALL
               ? describe_link(scope, neighbours, &neighbours->links[shape->item])
               : describe_pruned(scope, neighbours, shape);
}

void quern_call_graph_fill_legend(QuernPicture *picture, QuernLegend *legend)
{
    const QuernNeighbours *neighbours = QUERN_CALL_GRAPH(picture)->neighbours;
    gboolean recurses = FALSE;
    for (guint i = 0; i < neighbours->n_links; i++)
        recurses |= quern_link_is_recursive(&neighbours->links[i]);
    if (quern_picture_get_scene(picture)->query->scope.comparison)
        quern_legend_add_changes(legend);
    else
        quern_legend_add(legend, QUERN_SWATCH_HEAT, 0, _("A function; hotter has more self cost"));
    quern_legend_add(legend, QUERN_SWATCH_CALL, 0, _("Calls and their cost; wider is more"));
    quern_legend_add(legend, QUERN_SWATCH_NONE, 0,
                     _("Inclusive cost is with callees, self cost without"));
    if (recurses)
        quern_legend_add(legend, QUERN_SWATCH_RECURSION, 0, _("Recursive"));
}
