#include "session/quern-named-layouts.h"

#define PATHS "overview*,flame,treemap,graph,tree"
#define CODE "source*,assembly,control-flow,events,parts"
#define ONE_VIEW                                                                                   \
    "above:%d beside:%d functions " PATHS ",source,assembly,control-flow,events,parts "            \
    "beside:%d callers callees"

enum {
    COMPACT,
    WIDE,
    MIN_WIDTH_FOR_WIDE = 1700,
    /* The header, My Code and the status line, which the stored height of the views leaves out. */
    HEIGHT_OF_BARS = 110,
};

static const struct {
    const char *name;
    const char *text;
} shipped[] = {
    [COMPACT] = {N_("Compact"),
                 "beside:38 above:64 functions callers,callees* above:45 " PATHS " " CODE},
    [WIDE] = {N_("Wide"),
              "beside:31 functions above:48 " PATHS " beside:60 " CODE " above:45 callers callees"},
    {N_("Graph Beside Source"), "beside:27 above:64 functions callers,callees* beside:47 "
                                "overview,flame,treemap,graph*,tree " CODE},
    {N_("Source and Assembly"),
     "beside:27 above:64 functions callers,callees* beside:50 "
     "overview,flame,treemap,graph,tree,source* assembly*,control-flow,events,parts"},
};

static void clear_layout(gpointer layout)
{
    g_free(((QuernNamedLayout *)layout)->name);
    g_free(((QuernNamedLayout *)layout)->text);
}

GArray *quern_named_layouts_list(GSettings *settings)
{
    GArray *layouts = g_array_new(FALSE, FALSE, sizeof(QuernNamedLayout));
    g_array_set_clear_func(layouts, clear_layout);
    for (gsize i = 0; i < G_N_ELEMENTS(shipped); i++) {
        QuernNamedLayout layout = {g_strdup(_(shipped[i].name)), g_strdup(shipped[i].text), FALSE};
        g_array_append_val(layouts, layout);
    }
    QuernNamedLayout layout = {g_strdup(_("One View")), g_strdup_printf(ONE_VIEW, 76, 39, 50),
                               FALSE};
    g_array_append_val(layouts, layout);

    g_autoptr(GVariant) saved = settings ? g_settings_get_value(settings, "layouts") : NULL;
    layout.is_saved = TRUE;
    for (gsize i = 0; saved && i < g_variant_n_children(saved); i++) {
        g_variant_get_child(saved, i, "(ss)", &layout.name, &layout.text);
        g_array_append_val(layouts, layout);
    }
    return layouts;
}

void quern_named_layouts_store(GSettings *settings, const char *name, const char *text)
{
    g_return_if_fail(G_IS_SETTINGS(settings));
    g_autoptr(GArray) layouts = quern_named_layouts_list(settings);
    g_auto(GVariantBuilder) saved = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ss)"));
    for (guint i = 0; i < layouts->len; i++) {
        const QuernNamedLayout *layout = &g_array_index(layouts, QuernNamedLayout, i);
        if (layout->is_saved && !g_str_equal(layout->name, name))
            g_variant_builder_add(&saved, "(ss)", layout->name, layout->text);
    }
    if (text)
        g_variant_builder_add(&saved, "(ss)", name, text);
    g_settings_set_value(settings, "layouts", g_variant_builder_end(&saved));
}

static int measure_percent(GSettings *settings, const char *key, int whole, int usual)
{
    double pixels = g_settings_get_int(settings, key);
    return pixels > 0 && pixels < whole ? CLAMP((int)(pixels * 100 / whole + 0.5), 1, 99) : usual;
}

static char *choose_first(GSettings *settings, int width)
{
    if (!settings || g_settings_get_int(settings, "list-width") <= 0)
        return g_strdup(shipped[width >= MIN_WIDTH_FOR_WIDE ? WIDE : COMPACT].text);
    /* Format 1 has the sizes of its one layout, in pixels. */
    int height = MAX(g_settings_get_int(settings, "window-height"), 0) - HEIGHT_OF_BARS;
    return g_strdup_printf(ONE_VIEW, measure_percent(settings, "views-height", height, 76),
                           measure_percent(settings, "list-width", width, 39),
                           measure_percent(settings, "callers-width", width, 50));
}

void quern_named_layouts_start(QuernPaneLayout *layout, GSettings *settings, int width)
{
    g_autofree char *last = settings ? g_settings_get_string(settings, "layout") : NULL;
    if (last && quern_pane_layout_set_text(layout, last))
        return;
    g_autofree char *first = choose_first(settings, width);
    quern_pane_layout_set_text(layout, first);
}
