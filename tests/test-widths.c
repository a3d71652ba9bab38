/* Every view of the window at many widths: a figure is drawn whole, in its cell, with its mark. */
#include "gtk/panes/quern-pane-area.h"
#include "gtk/views/quern-code-view.h"
#include "gtk/views/quern-picture-view.h"
#include "gtk/widgets/quern-canvas.h"
#include "gtk/widgets/quern-cell-view.h"
#include "window-fixture.h"

typedef struct {
    const char *profile;
    const char *baseline;
    const char *figure; /* a pattern that is found among the drawn texts at every width */
} Case;

static GPtrArray *drawn; /* the texts, while a cell is drawn */

/* The linker sends the window's calls here, since a render node has glyphs and no text. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */
void __real_gtk_snapshot_append_layout(GtkSnapshot *, PangoLayout *, const GdkRGBA *);
void __wrap_gtk_snapshot_append_layout(GtkSnapshot *snapshot, PangoLayout *layout,
                                       const GdkRGBA *ink);

void __wrap_gtk_snapshot_append_layout(GtkSnapshot *snapshot, PangoLayout *layout,
                                       const GdkRGBA *ink)
{
    if (drawn)
        g_ptr_array_add(drawn, g_strdup(pango_layout_get_text(layout)));
    __real_gtk_snapshot_append_layout(snapshot, layout, ink);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */

static void require(gboolean holds, const char *claim, GtkWidget *cell, const char *shown)
{
    if (!holds)
        g_error("“%s”, %d wide, is drawn as “%s”; it must %s",
                quern_cell_view_dup_text(QUERN_CELL_VIEW(cell)), gtk_widget_get_width(cell), shown,
                claim);
}

static GskRenderNode *get_text_node(GskRenderNode *node, guint index)
{
    if (gsk_render_node_get_node_type(node) == GSK_CONTAINER_NODE)
        node = gsk_container_node_get_child(node, index);
    return gsk_render_node_get_node_type(node) == GSK_TEXT_NODE ? node : NULL;
}

static void check_places(GskRenderNode *node, GtkWidget *cell, const char *shown)
{
    guint n_nodes = gsk_render_node_get_node_type(node) == GSK_CONTAINER_NODE
                        ? gsk_container_node_get_n_children(node)
                        : 1;
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(graphene_rect_t));
    for (guint i = 0; i < n_nodes; i++) {
        graphene_rect_t place;
        if (!get_text_node(node, i))
            continue;
        /* The bounds have a margin around the ink. */
        gsk_render_node_get_bounds(get_text_node(node, i), &place);
        graphene_rect_inset(&place, 2, 2);
        require(place.origin.x >= 0 &&
                    place.origin.x + place.size.width <= (float)gtk_widget_get_width(cell),
                "stay in its cell", cell, shown);
        for (guint j = 0; j < places->len; j++)
            require(!graphene_rect_intersection(&place, &g_array_index(places, graphene_rect_t, j),
                                                NULL),
                    "not overlap", cell, shown);
        g_array_append_val(places, place);
    }
    require(places->len > 0, "be visible", cell, shown);
}

/* What a cell draws is held against what it tells a screen reader, which knows of no width. Returns
 * the texts, each between two "|". */
static char *check_cell(GtkWidget *cell, const char *whole, gboolean may_elide)
{
    GtkSnapshot *snapshot = gtk_snapshot_new();
    drawn = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    GTK_WIDGET_GET_CLASS(cell)->snapshot(cell, snapshot);
    g_autoptr(GPtrArray) texts = g_steal_pointer(&drawn);
    g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
    g_autofree char *shown = g_strjoinv("|", (char **)texts->pdata);
    require(texts->len > 0, "show a figure", cell, shown);
    check_places(node, cell, shown);
    if (may_elide && g_str_equal(shown, "…"))
        return NULL;
    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        text += g_str_has_prefix(text, "≈") ? strlen("≈") : 0;
        require(strstr(whole, g_str_equal(text, "0") && strstr(whole, "no change") ? "" : text) !=
                    NULL,
                "show its own figures", cell, shown);
    }
    require(!strstr(whole, "≈") == !strstr(shown, "≈"), "be marked if it is approximate", cell,
            shown);
    return g_strconcat("|", shown, "|", NULL);
}

/* As when the user drags the column's edge. */
static void check_cell_at_any_width(GtkWidget *cell, const char *whole)
{
    int height = gtk_widget_get_height(cell);
    int own_width = gtk_widget_get_width(cell);
    for (int width = 24; width < 240; width += 7) {
        gtk_widget_allocate(cell, width, height, -1, NULL);
        g_free(check_cell(cell, whole, width < own_width));
    }
    gtk_widget_allocate(cell, own_width, height, -1, NULL);
}

/* Appends to @shown. Only the figures of these profiles have digits. */
/* NOLINTNEXTLINE(misc-no-recursion): widgets are a shallow tree. */
static void check_figures(GtkWidget *widget, gboolean at_any_width, GString *shown)
{
    if (!gtk_widget_get_mapped(widget))
        return;
    g_autofree char *whole =
        QUERN_IS_CELL_VIEW(widget) ? quern_cell_view_dup_text(QUERN_CELL_VIEW(widget)) : NULL;
    if (whole && g_regex_match_simple("^[≈<+-]*\\d", whole, 0, 0)) {
        g_autofree char *texts = check_cell(widget, whole, FALSE);
        g_string_append(shown, texts);
        if (at_any_width)
            check_cell_at_any_width(widget, whole);
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        check_figures(child, at_any_width, shown);
}

static gboolean is_filled(GtkWidget *view)
{
    if (QUERN_IS_PICTURE_VIEW(view))
        return quern_canvas_get_picture(find_by_id(view, "canvas")) != NULL;
    if (QUERN_IS_CODE_VIEW(view))
        return gtk_text_buffer_get_char_count(gtk_text_view_get_buffer(find_by_id(view, "text"))) >
               0;
    QuernTableView *table = find_table(view, gtk_widget_get_name(view));
    return !table || count_rows(table) > 0;
}

static void check_views(const Case *wanted, gboolean at_any_width)
{
    QuernPaneArea *panes = find_by_id(window, "panes");
    g_autoptr(GString) shown = g_string_new(NULL);
    for (const QuernViewInfo *info = quern_views_find("overview"); info->id; info++) {
        GtkWidget *view = GTK_WIDGET(quern_pane_area_get_view(panes, info));
        if (!quern_pane_layout_show(quern_pane_area_get_layout(panes), info))
            continue;
        wait_until(is_filled(view));
        await_layout(GTK_WIDGET(window));
        check_figures(view, at_any_width, shown);
    }
    check_figures(GTK_WIDGET(window), at_any_width, shown);
    if (!g_regex_match_simple(wanted->figure, shown->str, 0, 0))
        g_error("%s is not in %s", wanted->figure, shown->str);
}

static const char *find_profile(const char *name)
{
    return g_test_get_filename(G_TEST_DIST, "widths", name, NULL);
}

static void test_widths(gconstpointer data)
{
    static const int widths[] = {1400, 1180, 1024, 860, 700};
    const Case *wanted = data;
    open_window();
    open_profile(find_profile(wanted->profile));
    if (wanted->baseline) {
        start_opening(find_profile(wanted->baseline), QUERN_OPEN_BASELINE);
        wait_until(find_text(list, "→"));
    }
    click(await_exactly(list, "main"));
    wait_until(is_selected("main") && count_rows(find_table(window, "callees")) > 0);
    for (gsize i = 0; i < G_N_ELEMENTS(widths); i++) {
        int before = gtk_widget_get_width(GTK_WIDGET(window));
        gtk_window_set_default_size(GTK_WINDOW(window), widths[i], 640);
        wait_until(gtk_widget_get_width(GTK_WIDGET(window)) != before);
        check_views(wanted, i == 0);
    }
    close_window();
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"exact.out", NULL, "\\|88\\.9%\\|"},
        {"approximate.out", NULL, "\\|(≈56\\.3%|56\\.3%\\|≈500,000)\\|"},
        {"slight.out", NULL, "\\|(≈<0\\.1%|<0\\.1%\\|≈38)\\|"},
        {"negative.out", NULL, "\\|(≈-98\\.3%|-98\\.3%\\|≈-1,017 KiB)\\|"},
        {"approximate.out", "approximate-old.out", "\\|\\+499,970\\|"},
        {"negative.out", "negative-old.out", "\\|-1,021 KiB\\|"},
    };
    set_up_application(&argc, &argv);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path =
            g_strjoin("/", "/widths", cases[i].profile, cases[i].baseline, NULL);
        g_test_add_data_func(path, &cases[i], test_widths);
    }
    return g_test_run();
}
