/* quern-layout: the child process of quern-dot.h, and the only code that sees graphviz. */
#include "draw/quern-dot.h"

#include <graphviz/gvc.h>
#include <unistd.h>

static void set(void *object, const char *name, const char *value)
{
    agsafeset(object, (char *)name, (char *)value, (char *)"");
}

static void set_number(void *object, const char *name, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    set(object, name, g_ascii_formatd(text, sizeof text, "%.4g", value));
}

static void set_color(void *object, const char *name, guint32 color)
{
    g_autofree char *text = g_strdup_printf("#%06x", color);
    set(object, name, text);
}

/* In a label, graphviz reads backslashes and entities. */
static void set_label(void *object, const char *lines)
{
    g_autoptr(GString) text = g_string_new(lines);
    g_string_replace(text, "\\", "\\\\", 0);
    g_string_replace(text, "&", "&amp;", 0);
    g_string_replace(text, "\n", "\\n", 0);
    g_string_replace(text, "\r", "\\l", 0);
    set(object, "label", text->str);
}

static Agnode_t *ensure_node(Agraph_t *graph, gsize number)
{
    g_autofree char *name = g_strdup_printf("n%zu", number);
    return agnode(graph, name, TRUE);
}

static Agedge_t *add_edge(Agraph_t *graph, guint32 from, guint32 to)
{
    Agnode_t *tail = ensure_node(graph, from);
    return agedge(graph, tail, ensure_node(graph, to), NULL, TRUE);
}

static void write_dot(Agraph_t *graph, GVariant *nodes, GVariant *edges)
{
    const char *label;
    guint32 color;
    agattr(graph, AGNODE, (char *)"style", (char *)"rounded,filled");
    agattr(graph, AGNODE, (char *)"fontname", (char *)"Sans");
    agattr(graph, AGEDGE, (char *)"fontname", (char *)"Sans");
    for (gsize i = 0; i < g_variant_n_children(nodes); i++) {
        g_variant_get_child(nodes, i, "(&su)", &label, &color);
        set_label(ensure_node(graph, i), label);
        set_color(ensure_node(graph, i), "fillcolor", color);
    }
    for (gsize i = 0; i < g_variant_n_children(edges); i++) {
        guint32 from;
        guint32 to;
        double width;
        gboolean is_dashed;
        g_variant_get_child(edges, i, "(uu&sudb)", &from, &to, &label, &color, &width, &is_dashed);
        Agedge_t *edge = add_edge(graph, from, to);
        set_label(edge, label);
        set_color(edge, "color", color);
        set_number(edge, "penwidth", width);
        set(edge, "style", is_dashed ? "dashed" : "solid");
    }
    agwrite(graph, stdout);
}

/* graphviz has y upward. */
static void add_point(GVariantBuilder *points, Agraph_t *graph, pointf point)
{
    g_variant_builder_add(points, "(dd)", point.x - GD_bb(graph).LL.x, GD_bb(graph).UR.y - point.y);
}

static GVariant *describe_route(Agraph_t *graph, Agedge_t *edge)
{
    g_auto(GVariantBuilder) points = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(dd)"));
    if (ED_spl(edge) && ED_spl(edge)->size > 0) {
        const bezier *curve = ED_spl(edge)->list;
        for (gsize i = 0; i < (gsize)curve->size; i++)
            add_point(&points, graph, curve->list[i]);
    } else {
        for (guint i = 0; i < 4; i++)
            add_point(&points, graph, ND_coord(i < 2 ? agtail(edge) : aghead(edge)));
    }
    return g_variant_builder_end(&points);
}

static void write_layout(Agraph_t *graph, gsize n_nodes, const GPtrArray *edges)
{
    g_auto(GVariantBuilder) middles = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(dd)"));
    g_auto(GVariantBuilder) routes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa(dd)"));
    for (gsize i = 0; i < n_nodes; i++)
        add_point(&middles, graph, ND_coord(ensure_node(graph, i)));
    for (guint i = 0; i < edges->len; i++)
        g_variant_builder_add_value(&routes, describe_route(graph, edges->pdata[i]));
    g_autoptr(GVariant) reply = g_variant_ref_sink(
        g_variant_new(QUERN_DOT_LAYOUT_REPLY, GD_bb(graph).UR.x - GD_bb(graph).LL.x,
                      GD_bb(graph).UR.y - GD_bb(graph).LL.y, &middles, &routes));
    (void)fwrite(g_variant_get_data(reply), 1, g_variant_get_size(reply), stdout);
}

static gboolean lay_out(GVC_t *context, Agraph_t *graph, GVariant *nodes, GVariant *links)
{
    g_autoptr(GPtrArray) edges = g_ptr_array_new();
    agattr(graph, AGNODE, (char *)"label", (char *)"");
    agattr(graph, AGNODE, (char *)"fixedsize", (char *)"true");
    agattr(graph, AGEDGE, (char *)"dir", (char *)"none");
    set_number(graph, "ranksep", 0.24);
    set_number(graph, "nodesep", 0.16);
    for (gsize i = 0; i < g_variant_n_children(nodes); i++) {
        double width;
        double height;
        g_variant_get_child(nodes, i, "(dd)", &width, &height);
        set_number(ensure_node(graph, i), "width", width / POINTS_PER_INCH);
        set_number(ensure_node(graph, i), "height", height / POINTS_PER_INCH);
    }
    for (gsize i = 0; i < g_variant_n_children(links); i++) {
        guint32 from;
        guint32 to;
        guint32 weight;
        g_variant_get_child(links, i, "(uuu)", &from, &to, &weight);
        g_ptr_array_add(edges, add_edge(graph, from, to));
        set_number(edges->pdata[i], "weight", weight);
    }
    if (gvLayout(context, graph, "dot") != 0)
        return FALSE;
    write_layout(graph, g_variant_n_children(nodes), edges);
    return TRUE;
}

static GVariant *read_request(const char *type)
{
    char *bytes = NULL;
    gsize length = 0;
    g_autoptr(GIOChannel) input = g_io_channel_unix_new(STDIN_FILENO);
    g_io_channel_set_encoding(input, NULL, NULL);
    g_io_channel_read_to_end(input, &bytes, &length, NULL);
    return g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(type), bytes, length, FALSE, g_free, bytes));
}

int main(int argc, char **argv)
{
    gboolean writes = argc == 2 && g_str_equal(argv[1], "--write");
    if (!writes && !(argc == 2 && g_str_equal(argv[1], "--lay-out")))
        return 2;
    alarm(QUERN_DOT_TIME_LIMIT);
    g_autoptr(GVariant) request =
        read_request(writes ? QUERN_DOT_TEXT_REQUEST : QUERN_DOT_LAYOUT_REQUEST);
    g_autoptr(GVariant) nodes = g_variant_get_child_value(request, 1);
    g_autoptr(GVariant) edges = g_variant_get_child_value(request, 2);
    gboolean is_sideways;
    g_variant_get_child(request, 0, "b", &is_sideways);

    GVC_t *context = writes ? NULL : gvContext();
    Agraph_t *graph = agopen((char *)"calls", Agdirected, NULL);
    agattr(graph, AGNODE, (char *)"shape", (char *)"box");
    set(graph, "rankdir", is_sideways ? "LR" : "TB");
    if (writes) {
        const char *heading;
        g_variant_get_child(request, 3, "&s", &heading);
        set_label(graph, heading);
        set(graph, "labelloc", "t");
        set(graph, "fontname", "Sans");
        write_dot(graph, nodes, edges);
    }
    gboolean is_done = writes || lay_out(context, graph, nodes, edges);
    /* graphviz does not free all that it has, so nothing is gained by tidying up. */
    _exit(is_done && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
