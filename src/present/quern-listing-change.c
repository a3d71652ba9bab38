#include "present/quern-listing-change.h"

#include "base/quern-text.h"
#include "code/quern-line-map.h"

typedef struct {
    QuernListing *listing;
    QuernLister *lister;
    GArray *lost;
    QuernCosts *old_costs;
    const char *old_path;
    GPtrArray *line_costs[QUERN_N_SIDES]; /* of the listed file, by line */
} Sides;

static QuernLineCost *get_spot(const Sides *self, QuernSide side, guint index)
{
    return self->line_costs[side]->pdata[index];
}

/* A file that only has inlined code was not matched, and goes by its name. */
static gboolean is_same_file(const QuernCosts *costs, const char *old, const char *new)
{
    const char *partner = g_hash_table_lookup(costs->new_paths, old);
    return partner ? partner == new
                   : old &&g_str_equal(quern_path_get_name(old), quern_path_get_name(new));
}

static void take_file(Sides *self, const GPtrArray *old_lines)
{
    const QuernListing *listing = self->listing;
    const char *new_path = quern_costs_get_path(listing->context.costs, listing->file);
    for (guint i = 0; i < old_lines->len; i++) {
        QuernLineCost *line_cost = old_lines->pdata[i];
        const char *path = quern_costs_get_path(self->old_costs, line_cost->at.file);
        if (self->old_path ? path == self->old_path
                           : is_same_file(listing->context.costs, path, new_path)) {
            self->old_path = path;
            g_ptr_array_add(self->line_costs[QUERN_OLD], line_cost);
        }
    }
}

static void add_lost_line(const Sides *self, const QuernLineCost *cost, const char *text,
                          guint64 after)
{
    QuernListing *listing = self->listing;
    g_autofree char *label = quern_text_printable_code(text ? text : "");
    g_array_append_vals(
        self->lost,
        &(QuernLostLine){
            {.at = cost->at, cost, .text = text, .label = quern_listing_keep(listing, "%s", label)},
            after},
        1);
}

/* Only files that are still as they were profiled say anything. */
static GArray *map_by_text(const Sides *self)
{
    const char *new_path = self->listing->recorded;
    const QuernSourceText *new = new_path && self->old_path
                                     ? quern_lister_get_unchanged_source(self->lister, new_path)
                                     : NULL;
    const QuernSourceText *old =
        new ? quern_lister_get_unchanged_source(quern_lister_get_old(self->lister), self->old_path)
            : NULL;
    g_autofree guint32 *map = old ? quern_line_map_new(old, new) : NULL;
    if (!map)
        return NULL;
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < self->line_costs[QUERN_OLD]->len; i++) {
        const QuernLineCost *cost = get_spot(self, QUERN_OLD, i);
        guint64 line = cost->at.line <= old->lines->len ? map[cost->at.line] : 0;
        g_array_append_val(lines, line);
        guint64 kept = MIN(cost->at.line, old->lines->len);
        while (kept > 0 && map[kept] == 0)
            kept--;
        if (line == 0 && cost->at.line != 0)
            add_lost_line(self, cost, quern_source_text_get_line(old, (guint32)cost->at.line),
                          map[kept]);
    }
    return lines;
}

/* Without the text, the same lines must have run, all moved by the same number. */
static GArray *map_by_shape(const Sides *self)
{
    guint n_spots = self->line_costs[QUERN_NEW]->len;
    if (n_spots != self->line_costs[QUERN_OLD]->len || n_spots == 0)
        return NULL;
    guint64 shift = get_spot(self, QUERN_NEW, n_spots - 1)->at.line -
                    get_spot(self, QUERN_OLD, n_spots - 1)->at.line;
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < n_spots; i++) {
        guint64 old = get_spot(self, QUERN_OLD, i)->at.line;
        guint64 new = get_spot(self, QUERN_NEW, i)->at.line;
        if (new != (old == 0 ? 0 : old + shift))
            return NULL;
        g_array_append_val(lines, new);
    }
    return g_steal_pointer(&lines);
}

/* @lines is by old line cost. */
static void tie(const Sides *self, const GArray *lines)
{
    QuernListing *listing = self->listing;
    for (guint i = 0, next = 0; i < lines->len; i++) {
        QuernLineCost *old = get_spot(self, QUERN_OLD, i);
        guint64 line = g_array_index(lines, guint64, i);
        if (line == 0 && old->at.line != 0)
            continue;
        while (next < self->line_costs[QUERN_NEW]->len &&
               get_spot(self, QUERN_NEW, next)->at.line < line)
            next++;
        QuernLineCost *new =
            next < self->line_costs[QUERN_NEW]->len ? get_spot(self, QUERN_NEW, next) : NULL;
        if (!new || new->at.line != line) {
            new = quern_line_cost_new(listing->context.costs,
                                      (QuernPosition){0, line, listing->file});
            g_ptr_array_add(listing->line_costs, new);
        }
        quern_line_cost_join(new, old, listing->context.costs);
    }
    quern_line_costs_sort(listing->line_costs);
}

GArray *quern_listing_compare(QuernListing *self, QuernLister *lister)
{
    g_return_val_if_fail(quern_costs_is_comparison(self->context.costs) && self->rows->len == 0,
                         NULL);
    GArray *lost = g_array_new(FALSE, FALSE, sizeof(QuernLostLine));
    guint32 old_function = quern_costs_find_on_side(self->context.costs, QUERN_OLD, self->function);
    /* All of a new function is growth. */
    self->has_changes = old_function == QUERN_NONE;
    if (old_function == QUERN_NONE || self->file == QUERN_NONE)
        return lost;
    g_autoptr(GPtrArray) olds = g_ptr_array_new();
    g_autoptr(GPtrArray) news = g_ptr_array_new();
    g_ptr_array_extend(news, self->line_costs, NULL, NULL);
    Sides sides = {self, lister, lost, self->context.costs->sides[QUERN_OLD], NULL, {olds, news}};
    GPtrArray *old_lines = quern_line_costs_gather(sides.old_costs, old_function, FALSE, NULL);
    take_file(&sides, old_lines);
    g_autoptr(GArray) lines = map_by_text(&sides);
    if (!lines)
        lines = map_by_shape(&sides);
    self->has_changes = lines != NULL;
    if (lines)
        tie(&sides, lines);
    else
        self->change_remark = _("This function’s lines do not correspond to those of the old "
                                "profile, so these are the new costs alone.");
    g_ptr_array_extend_and_steal(self->removed_lines, old_lines);
    return lost;
}
