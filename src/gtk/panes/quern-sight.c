#include "gtk/panes/quern-sight.h"

#include "gtk/widgets/quern-scroll-keeper.h"
#include "session/quern-places.h"

#include <math.h>

static GVariant *describe(QuernPaneArea *area)
{
    g_auto(GVariantBuilder) sight = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(QUERN_SIGHT_TYPE));
    for (QuernViewSet views = quern_pane_layout_list_in_sight(quern_pane_area_get_layout(area));
         views; views &= views - 1) {
        const QuernViewInfo *info = quern_view_set_get_first(views);
        GtkScrollable *view = quern_view_get_scrollable(quern_pane_area_get_view(area, info));
        g_variant_builder_add(
            &sight, "(sdd)", info->id,
            round(gtk_adjustment_get_value(gtk_scrollable_get_hadjustment(view))),
            round(gtk_adjustment_get_value(gtk_scrollable_get_vadjustment(view))));
    }
    return g_variant_ref_sink(g_variant_builder_end(&sight));
}

static void restore(QuernPaneArea *area, GVariant *sight)
{
    QuernPaneLayout *layout = quern_pane_area_get_layout(area);
    GtkWidget *focused = gtk_widget_get_focus_child(GTK_WIDGET(area));
    for (gsize i = 0; i < g_variant_n_children(sight); i++) {
        const char *id;
        double x;
        double y;
        g_variant_get_child(sight, i, "(&sdd)", &id, &x, &y);
        const QuernViewInfo *info = quern_views_find(id);
        if (!info || !isfinite(x + y))
            continue;
        QuernView *view = quern_pane_area_get_view(area, info);
        quern_pane_layout_raise(layout, info);
        if (quern_pane_layout_list_in_sight(layout) & quern_view_set_of(info))
            quern_scroll_keeper_hold(quern_view_get_scrollable(view), quern_view_get_model(view), x,
                                     y);
    }
    if (focused && !gtk_widget_get_visible(focused))
        gtk_widget_grab_focus(GTK_WIDGET(area));
}

void quern_sight_follow(QuernPaneArea *area, QuernSession *session)
{
    g_return_if_fail(QUERN_IS_PANE_AREA(area));
    quern_follow(area, session, "looked", describe);
    quern_follow(area, session, "returned", restore);
}
