#include "draw/quern-legend.h"

#include "present/quern-color.h"

enum {
    SWATCH_WIDTH = 22,
    SWATCH_HEIGHT = 12,
    GAP = 6,
    SPACING = 16,
};

typedef struct {
    QuernSwatch swatch;
    guint32 color;
    char *text;
} Entry;

struct QuernLegend {
    GArray *entries;
};

static void clear_entry(gpointer entry)
{
    g_free(((Entry *)entry)->text);
}

QuernLegend *quern_legend_new(void)
{
    QuernLegend *self = g_new(QuernLegend, 1);
    self->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(self->entries, clear_entry);
    return self;
}

void quern_legend_free(QuernLegend *self)
{
    g_array_unref(self->entries);
    g_free(self);
}

void quern_legend_add(QuernLegend *self, QuernSwatch swatch, guint32 color, const char *text)
{
    g_array_append_vals(self->entries, &(Entry){swatch, color, g_strdup(text)}, 1);
}

void quern_legend_add_families(QuernLegend *self, const QuernTree *tree)
{
    guint drawn = 0;
    for (guint32 i = 0; i < tree->nodes->len; i++) {
        guint32 family = quern_tree_get_names(tree, i).family;
        if (quern_tree_get_function(tree, i) != QUERN_NONE && family <= QUERN_N_OWN_COLORS)
            drawn |= 1U << family;
    }
    /* Grey comes last, and a lone colour says nothing. */
    for (guint32 i = 1; (drawn & (drawn - 1)) != 0 && i <= QUERN_N_OWN_COLORS + 1; i++) {
        guint32 family = i % (QUERN_N_OWN_COLORS + 1);
        g_autofree char *label =
            drawn >> family & 1 ? quern_family_dup_label(tree->context.costs->names, family) : NULL;
        if (label)
            quern_legend_add(self, QUERN_SWATCH_SOLID, quern_color_of_family(family), label);
    }
}

void quern_legend_add_changes(QuernLegend *self)
{
    quern_legend_add(self, QUERN_SWATCH_GROWTH, 0, _("Grew"));
    quern_legend_add(self, QUERN_SWATCH_DROP, 0, _("Shrank"));
}

static guint32 pick_step(const QuernPalette *palette, QuernSwatch swatch, int step)
{
    if (swatch == QUERN_SWATCH_HEAT)
        return quern_mix_colors(palette->paper, palette->heat, 0.15 + 0.25 * step);
    return quern_palette_pick_change(
        palette, (swatch == QUERN_SWATCH_DROP ? -1 : 1) * (step + 1) * (step + 1) / 9.0, 1);
}

static void paint_line(QuernPainter *painter, QuernBox box, gboolean is_recursive)
{
    static const double dashes[] = {4, 2.5};
    cairo_t *cr = painter->cr;
    double middle = box.y + box.height / 2;
    cairo_save(cr);
    quern_painter_set_color(painter,
                            is_recursive ? painter->palette.recursion : painter->palette.ink,
                            is_recursive ? 1 : 0.55);
    cairo_set_dash(cr, dashes, is_recursive ? 2 : 0, 0);
    cairo_set_line_width(cr, 2);
    cairo_move_to(cr, box.x, middle);
    cairo_line_to(cr, box.x + box.width - 8, middle);
    cairo_stroke(cr);
    cairo_move_to(cr, box.x + box.width, middle);
    cairo_rel_line_to(cr, -8, -4);
    cairo_rel_line_to(cr, 0, 8);
    cairo_fill(cr);
    cairo_restore(cr);
}

static void paint_swatch(QuernPainter *painter, const Entry *entry, QuernBox box)
{
    const QuernPalette *palette = &painter->palette;
    if (entry->swatch >= QUERN_SWATCH_CALL) {
        paint_line(painter, box, entry->swatch == QUERN_SWATCH_RECURSION);
    } else if (entry->swatch >= QUERN_SWATCH_HEAT) {
        for (int i = 0; i < 3; i++)
            quern_painter_fill(painter, (QuernBox){box.x + i * 7, box.y, 7, box.height}, 0,
                               pick_step(palette, entry->swatch, i));
    } else {
        quern_painter_fill(painter, box, 3,
                           entry->swatch == QUERN_SWATCH_MATCH
                               ? palette->match
                               : quern_mix_colors(palette->paper, entry->color,
                                                  entry->swatch == QUERN_SWATCH_PALE ? 0.22 : 0.6));
    }
    if (entry->swatch == QUERN_SWATCH_STRIPED) {
        quern_painter_trace(painter, box, 0);
        quern_painter_stripe(painter);
    }
}

double quern_legend_paint(const QuernLegend *self, QuernPainter *painter, double width)
{
    QuernBox line = {.height = painter->line_height};
    for (guint i = 0; i < self->entries->len; i++) {
        const Entry *entry = &g_array_index(self->entries, Entry, i);
        double indent = entry->swatch == QUERN_SWATCH_NONE ? 0 : SWATCH_WIDTH + GAP;
        line.width = quern_painter_measure(painter, entry->text, QUERN_TEXT_SMALL);
        if (line.x > 0 && line.x + indent + line.width > width)
            line = (QuernBox){0, line.y + line.height + 2, line.width, line.height};
        if (painter->cr && indent > 0)
            paint_swatch(painter, entry,
                         (QuernBox){line.x, line.y + (int)((line.height - SWATCH_HEIGHT) / 2),
                                    SWATCH_WIDTH, SWATCH_HEIGHT});
        line.x += indent;
        if (painter->cr) {
            quern_painter_set_color(painter, painter->palette.ink, 0.75);
            quern_painter_write(painter, entry->text,
                                (QuernBox){line.x, line.y, width - line.x, line.height},
                                QUERN_TEXT_SMALL);
        }
        line.x += line.width + SPACING;
    }
    return self->entries->len > 0 ? line.y + line.height : 0;
}

char *quern_legend_dup_text(const QuernLegend *self)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < self->entries->len; i++)
        g_string_append_printf(text, i > 0 ? "; %s" : "%s",
                               g_array_index(self->entries, Entry, i).text);
    return g_string_free(text, FALSE);
}
