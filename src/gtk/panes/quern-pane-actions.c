#include "gtk/panes/quern-pane-actions.h"

#include "gtk/widgets/quern-widget.h"

#define GROWTH 0.05

/* Each returns whether it could be done. */
typedef gboolean (*Change)(QuernPaneLayout *layout, const QuernViewInfo *active, int variant,
                           const char *parameter);

static gboolean split(QuernPaneLayout *layout, const QuernViewInfo *active, int edge,
                      const char *unused)
{
    return quern_pane_layout_move(layout, active, active, (QuernPaneEdge)edge);
}

static gboolean move_on(QuernPaneLayout *layout, const QuernViewInfo *active, int variant,
                        const char *unused)
{
    return quern_pane_layout_move(layout, active, quern_pane_layout_get_next(layout, 1),
                                  QUERN_PANE_EDGE_NONE);
}

static gboolean fetch(QuernPaneLayout *layout, const QuernViewInfo *active, int variant,
                      const char *id)
{
    return quern_views_find(id) &&
           quern_pane_layout_move(layout, quern_views_find(id), active, QUERN_PANE_EDGE_NONE);
}

static gboolean close_views(QuernPaneLayout *layout, const QuernViewInfo *active, int all_of_pane,
                            const char *unused)
{
    return quern_pane_layout_close(layout, all_of_pane
                                               ? quern_pane_layout_find_pane(layout, active)->views
                                               : quern_view_set_of(active));
}

static gboolean step(QuernPaneLayout *layout, const QuernViewInfo *active, int direction,
                     const char *unused)
{
    return quern_pane_layout_show(layout, quern_pane_layout_get_next(layout, direction));
}

static gboolean grow(QuernPaneLayout *layout, const QuernViewInfo *active, int direction,
                     const char *unused)
{
    quern_pane_layout_grow(layout, direction * GROWTH);
    return TRUE;
}

static gboolean enlarge(QuernPaneLayout *layout, const QuernViewInfo *active, int variant,
                        const char *unused)
{
    quern_pane_layout_set_enlarged(layout, !quern_pane_layout_is_enlarged(layout));
    return TRUE;
}

static gboolean toggle_source(QuernPaneLayout *layout, const QuernViewInfo *active, int variant,
                              const char *unused)
{
    return quern_pane_layout_toggle_source(layout);
}

static gboolean has_list(QuernPaneLayout *layout)
{
    const QuernViewInfo *list = quern_views_find("functions");
    return (quern_pane_layout_get_tabs(layout, quern_pane_layout_find_pane(layout, list)) &
            quern_view_set_of(list)) != 0;
}

static gboolean toggle_list(QuernPaneLayout *layout, const QuernViewInfo *active, int variant,
                            const char *unused)
{
    const QuernViewInfo *list = quern_views_find("functions");
    return has_list(layout) ? quern_pane_layout_close(layout, quern_view_set_of(list))
                            : quern_pane_layout_show(layout, list);
}

static gboolean use(QuernPaneLayout *layout, const QuernViewInfo *active, int variant,
                    const char *text)
{
    return quern_pane_layout_set_text(layout, text);
}

static const struct {
    const char *name;
    Change change;
    int variant;
    const char *parameter_type;
    const char *state;
} changes[] = {
    {"split-right", split, QUERN_PANE_EDGE_RIGHT, NULL, NULL},
    {"split-below", split, QUERN_PANE_EDGE_BOTTOM, NULL, NULL},
    {"move", move_on, 0, NULL, NULL},
    {"fetch", fetch, 0, "s", NULL},
    {"close", close_views, FALSE, NULL, NULL},
    {"close-pane", close_views, TRUE, NULL, NULL},
    {"next", step, 1, NULL, NULL},
    {"previous", step, -1, NULL, NULL},
    {"grow", grow, 1, NULL, NULL},
    {"shrink", grow, -1, NULL, NULL},
    {"enlarge", enlarge, 0, NULL, NULL},
    {"source-beside", toggle_source, 0, NULL, NULL},
    {"list", toggle_list, 0, NULL, "true"},
    {"use", use, 0, "s", "''"}, /* the Layout menu gives it its state */
};

static void activate(GSimpleAction *action, GVariant *parameter, gpointer area)
{
    QuernPaneLayout *layout = quern_pane_area_get_layout(area);
    gsize i = 0;
    while (!g_str_equal(changes[i].name, g_action_get_name(G_ACTION(action))))
        i++;
    if (changes[i].change(layout, quern_pane_layout_get_active(layout), changes[i].variant,
                          parameter ? g_variant_get_string(parameter, NULL) : NULL))
        gtk_widget_grab_focus(area);
    else
        gtk_widget_error_bell(area);
}

static void follow_layout(GActionMap *actions, QuernPaneLayout *layout)
{
    g_simple_action_set_state(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "list")),
                              g_variant_new_boolean(has_list(layout)));
}

static void follow_mapping(GActionMap *actions, GtkWidget *area)
{
    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++)
        g_simple_action_set_enabled(
            G_SIMPLE_ACTION(g_action_map_lookup_action(actions, changes[i].name)),
            gtk_widget_get_mapped(area));
}

GActionGroup *quern_pane_actions_new(QuernPaneArea *area)
{
    g_return_val_if_fail(QUERN_IS_PANE_AREA(area), NULL);
    GActionMap *actions = G_ACTION_MAP(g_simple_action_group_new());
    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++)
        g_action_map_add_action_entries(actions,
                                        &(GActionEntry){.name = changes[i].name,
                                                        .activate = activate,
                                                        .parameter_type = changes[i].parameter_type,
                                                        .state = changes[i].state},
                                        1, area);
    quern_follow(actions, quern_pane_area_get_layout(area), "changed", follow_layout);
    g_signal_connect_object(area, "map", G_CALLBACK(follow_mapping), actions,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_object(area, "unmap", G_CALLBACK(follow_mapping), actions,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    follow_mapping(actions, GTK_WIDGET(area));
    return G_ACTION_GROUP(actions);
}
