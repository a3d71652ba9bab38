#include "draw/quern-flow-graph.h"

#include "draw/quern-dot.h"
#include "draw/quern-graph-layout.h"
#include "present/quern-block-graph.h"
#include "present/quern-heading.h"

#include <math.h>

enum {
    RADIUS = 8,
    PADDING = 9,
    GAP = 10,
    MAX_WIDTH_IN_EMS = 30,
};

/* Shape N is block N. The labels of the branches follow. */
struct _QuernFlowGraph {
    QuernPicture parent_instance;
    QuernBlockGraph *graph;
    GPtrArray *routes;
    double cost_width;
};

G_DEFINE_FINAL_TYPE(QuernFlowGraph, quern_flow_graph, QUERN_TYPE_PICTURE)

static QuernBlockGraph *make_graph(const QuernPictureQuery *query)
{
    return quern_block_graph_new(&query->context, query->tree.root, query->finder,
                                 query->att_syntax);
}

static const QuernGraphBlock *get_block(const QuernBlockGraph *graph, guint index)
{
    return &g_array_index(graph->blocks, QuernGraphBlock, index);
}

static const QuernGraphBranch *get_branch(const QuernBlockGraph *graph, guint index)
{
    return &g_array_index(graph->branches, QuernGraphBranch, index);
}

static QuernTextStyle get_style(const QuernBlockLine *line)
{
    return QUERN_TEXT_SMALL | (line->is_remark ? 0 : QUERN_TEXT_CODE);
}

static double get_line_height(const QuernPainter *painter)
{
    return painter->line_height - 3;
}

static QuernBox measure_block(const QuernFlowGraph *self, QuernPainter *painter,
                              const QuernGraphBlock *block)
{
    double width = quern_painter_measure(painter, block->title, QUERN_TEXT_BOLD) + GAP +
                   quern_painter_measure(painter, block->figures, QUERN_TEXT_SMALL);
    for (guint i = 0; i < block->lines->len; i++) {
        const QuernBlockLine *line = &g_array_index(block->lines, QuernBlockLine, i);
        width = MAX(width, self->cost_width + GAP +
                               quern_painter_measure(painter, line->code, get_style(line)));
    }
    return (QuernBox){.width =
                          ceil(MIN(width, painter->font_size * MAX_WIDTH_IN_EMS)) + 2 * PADDING,
                      .height = painter->line_height +
                                block->lines->len * get_line_height(painter) + 2 * PADDING};
}

static void lay_out(QuernPicture *picture, QuernScene *scene, QuernPainter *painter,
                    GCancellable *cancellable)
{
    QuernFlowGraph *self = QUERN_FLOW_GRAPH(picture);
    const QuernBlockGraph *graph = self->graph = make_graph(scene->query);
    scene->notice = g_strdup(graph->notice);
    scene->start = graph->hottest;
    self->cost_width = quern_painter_measure(painter, "<0.1%", QUERN_TEXT_SMALL) + 8;
    for (guint i = 0; i < graph->blocks->len; i++)
        g_array_append_vals(scene->shapes,
                            &(QuernShape){measure_block(self, painter, get_block(graph, i)),
                                          QUERN_SHAPE_NODE, i, QUERN_NONE, QUERN_NONE},
                            1);
    g_autofree QuernGraphEdge *edges = g_new(QuernGraphEdge, graph->branches->len + 1);
    for (guint i = 0; i < graph->branches->len; i++) {
        const QuernGraphBranch *branch = get_branch(graph, i);
        g_autofree char *label = quern_graph_branch_dup_label(branch);
        QuernBox box = {.width = quern_painter_measure(painter, label, QUERN_TEXT_SMALL) + 6,
                        .height = get_line_height(painter)};
        g_array_append_vals(scene->shapes,
                            &(QuernShape){box, QUERN_SHAPE_CALL, i, QUERN_NONE, QUERN_NONE}, 1);
        edges[i] = (QuernGraphEdge){branch->from, branch->to, branch->weight, branch->goes_back};
    }
    if (graph->blocks->len == 0)
        return;
    g_autoptr(GError) error = NULL;
    self->routes = quern_graph_lay_out(scene, edges, graph->branches->len, cancellable, &error);
    if (!self->routes) {
        scene->notice = g_strdup_printf(_("Cannot lay out the control flow: %s"), error->message);
        g_array_set_size(scene->shapes, 0);
    }
}

static guint32 pick_fill(const QuernPalette *palette, const QuernGraphBlock *block)
{
    return quern_mix_colors(palette->paper, palette->heat, 0.06 + 0.5 * pow(block->heat, 0.6));
}

static guint32 pick_stroke(const QuernPalette *palette, const QuernGraphBranch *branch)
{
    return branch->closes_loop
               ? palette->recursion
               : quern_mix_colors(palette->paper, palette->ink, 0.38 + 0.22 * branch->weight);
}

static double get_width(const QuernGraphBranch *branch)
{
    return 1 + 5 * pow(branch->weight, 0.7);
}

static void write_right(QuernPainter *painter, const char *text, QuernBox box)
{
    double width = quern_painter_measure(painter, text, QUERN_TEXT_SMALL);
    quern_painter_write(painter, text,
                        (QuernBox){box.x + box.width - width, box.y, width + 1, box.height},
                        QUERN_TEXT_SMALL);
}

static void paint_block(const QuernFlowGraph *self, QuernPainter *painter,
                        const QuernGraphBlock *block, QuernBox box)
{
    const QuernPalette *palette = &painter->palette;
    guint32 fill = pick_fill(palette, block);
    quern_painter_fill(painter, box, RADIUS, fill);
    quern_painter_outline(painter, box, RADIUS, 1, quern_mix_colors(fill, palette->ink, 0.22));
    QuernBox line = {box.x + PADDING, box.y + PADDING - 3, box.width - 2 * PADDING,
                     painter->line_height};
    quern_painter_set_color(painter, palette->ink, 1);
    write_right(painter, block->figures, line);
    quern_painter_write(
        painter, block->title,
        (QuernBox){line.x, line.y,
                   line.width - quern_painter_measure(painter, block->figures, QUERN_TEXT_SMALL) -
                       GAP + 2,
                   line.height},
        QUERN_TEXT_BOLD);
    line.y += line.height + 3;
    line.height = get_line_height(painter);
    for (guint i = 0; i < block->lines->len; i++) {
        const QuernBlockLine *item = &g_array_index(block->lines, QuernBlockLine, i);
        double indent = self->cost_width + GAP - 2;
        quern_painter_set_color(painter, palette->ink, 0.7);
        write_right(painter, item->cost, (QuernBox){line.x, line.y, self->cost_width, line.height});
        quern_painter_set_color(painter, palette->ink, item->is_remark ? 0.8 : 1);
        quern_painter_write(painter, item->code,
                            (QuernBox){line.x + indent, line.y, line.width - indent, line.height},
                            get_style(item));
        line.y += line.height;
    }
}

static void paint_branch(QuernFlowGraph *self, QuernPainter *painter, guint index, gboolean is_lit)
{
    const QuernPalette *palette = &painter->palette;
    const QuernGraphBranch *branch = get_branch(self->graph, index);
    QuernBox box =
        quern_picture_get_shape(&self->parent_instance, self->graph->blocks->len + index)->box;
    g_autofree char *label = quern_graph_branch_dup_label(branch);
    quern_route_paint(self->routes->pdata[index], painter, get_width(branch),
                      branch->is_indirect || branch->closes_loop,
                      is_lit ? palette->accent : pick_stroke(palette, branch));
    if (*label)
        quern_painter_fill(painter, box, RADIUS / 2.0, palette->paper);
    quern_painter_set_color(painter, is_lit ? palette->accent : palette->ink, is_lit ? 1 : 0.8);
    quern_painter_write(painter, label, box, QUERN_TEXT_SMALL | QUERN_TEXT_CENTRED);
}

static void paint(QuernPicture *picture, QuernPainter *painter)
{
    QuernFlowGraph *self = QUERN_FLOW_GRAPH(picture);
    for (guint i = self->graph->branches->len; i-- > 0;)
        paint_branch(self, painter, i, FALSE);
    for (guint i = 0; i < self->graph->blocks->len; i++)
        if (quern_painter_can_see(painter, quern_picture_get_shape(picture, i)->box))
            paint_block(self, painter, get_block(self->graph, i),
                        quern_picture_get_shape(picture, i)->box);
}

static void paint_over(QuernPicture *picture, QuernPainter *painter, const QuernShape *shape)
{
    QuernFlowGraph *self = QUERN_FLOW_GRAPH(picture);
    for (guint i = 0; shape && i < self->graph->branches->len; i++) {
        const QuernGraphBranch *branch = get_branch(self->graph, i);
        if (shape->role == QUERN_SHAPE_CALL
                ? i == shape->item
                : branch->from == shape->item || branch->to == shape->item)
            paint_branch(self, painter, i, TRUE);
    }
}

static char *describe(QuernPicture *picture, const QuernShape *shape)
{
    const QuernBlockGraph *graph = QUERN_FLOW_GRAPH(picture)->graph;
    return shape->role == QUERN_SHAPE_NODE
               ? g_strdup(get_block(graph, shape->item)->description)
               : quern_graph_branch_describe(get_branch(graph, shape->item));
}

static void fill_legend(QuernPicture *picture, QuernLegend *legend)
{
    const QuernBlockGraph *graph = QUERN_FLOW_GRAPH(picture)->graph;
    gboolean has_loops = FALSE;
    for (guint i = 0; i < graph->branches->len; i++)
        has_loops |= get_branch(graph, i)->closes_loop;
    quern_legend_add(legend, QUERN_SWATCH_HEAT, 0, _("Cost, with its calls"));
    quern_legend_add(legend, QUERN_SWATCH_CALL, 0, _("Times taken"));
    if (has_loops)
        quern_legend_add(legend, QUERN_SWATCH_RECURSION, 0, _("Back to the head of a loop"));
    if (quern_costs_is_comparison(graph->listing->context.costs))
        quern_legend_add(legend, QUERN_SWATCH_NONE, 0, _("This is the new profile alone."));
    if (graph->omission)
        quern_legend_add(legend, QUERN_SWATCH_NONE, 0, graph->omission);
}

static QuernMarkedLine get_line(QuernPicture *picture, const QuernShape *shape)
{
    const QuernBlockGraph *graph = QUERN_FLOW_GRAPH(picture)->graph;
    guint block =
        shape->role == QUERN_SHAPE_NODE ? shape->item : get_branch(graph, shape->item)->to;
    return quern_listing_get_mark(graph->listing, get_block(graph, block)->hottest_row);
}

static gboolean has_line(QuernPicture *picture, const QuernShape *shape, QuernMarkedLine line)
{
    const QuernBlockGraph *graph = QUERN_FLOW_GRAPH(picture)->graph;
    const QuernGraphBlock *block =
        shape->role == QUERN_SHAPE_NODE ? get_block(graph, shape->item) : NULL;
    line.file = line.address == 0 ? line.file : NULL;
    for (guint i = block ? block->first_row : 0; block && i < block->end_row; i++)
        if (quern_listing_get_row(graph->listing, i)->cost &&
            quern_listing_is_marked(graph->listing, i, line))
            return TRUE;
    return FALSE;
}

/* A carriage return ends a line that is set flush left. */
static char *join_lines(const QuernGraphBlock *block)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s  %s\r", block->title, block->figures);
    for (guint i = 0; i < block->lines->len; i++) {
        const QuernBlockLine *line = &g_array_index(block->lines, QuernBlockLine, i);
        g_string_append_printf(text, "%6s  %s\r", line->cost, line->code);
    }
    return g_string_free(text, FALSE);
}

GBytes *quern_flow_graph_write_dot(const QuernPictureQuery *query, GError **error)
{
    g_autoptr(QuernBlockGraph) graph = make_graph(query);
    if (graph->notice) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, graph->notice);
        return NULL;
    }
    QuernPalette palette = quern_palette_get(FALSE);
    g_auto(GVariantBuilder) nodes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(su)"));
    g_auto(GVariantBuilder) edges = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(uusudb)"));
    for (guint i = 0; i < graph->blocks->len; i++) {
        g_autofree char *label = join_lines(get_block(graph, i));
        g_variant_builder_add(&nodes, "(su)", label, pick_fill(&palette, get_block(graph, i)));
    }
    for (guint i = 0; i < graph->branches->len; i++) {
        const QuernGraphBranch *branch = get_branch(graph, i);
        g_autofree char *label = quern_graph_branch_dup_label(branch);
        g_variant_builder_add(&edges, "(uusudb)", branch->from, branch->to, label,
                              pick_stroke(&palette, branch), get_width(branch),
                              branch->is_indirect);
    }
    g_auto(GStrv) lines = quern_heading_list_lines(&query->context, TRUE);
    g_autofree char *heading = g_strjoinv("\n", lines);
    return quern_dot_write(
        g_variant_new(QUERN_DOT_TEXT_REQUEST, query->is_sideways, &nodes, &edges, heading), NULL,
        error);
}

static void quern_flow_graph_finalize(GObject *object)
{
    g_clear_pointer(&QUERN_FLOW_GRAPH(object)->graph, quern_block_graph_free);
    g_clear_pointer(&QUERN_FLOW_GRAPH(object)->routes, g_ptr_array_unref);
    G_OBJECT_CLASS(quern_flow_graph_parent_class)->finalize(object);
}

static void quern_flow_graph_class_init(QuernFlowGraphClass *klass)
{
    QuernPictureClass *picture_class = QUERN_PICTURE_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = quern_flow_graph_finalize;
    picture_class->lay_out = lay_out;
    picture_class->paint = paint;
    picture_class->paint_over = paint_over;
    picture_class->describe = describe;
    picture_class->fill_legend = fill_legend;
    picture_class->get_line = get_line;
    picture_class->has_line = has_line;
    picture_class->corner_radius = RADIUS;
}

static void quern_flow_graph_init(QuernFlowGraph *self)
{
}
