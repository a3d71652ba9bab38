#include "present/quern-listing-change.h"

#include "base/quern-text.h"
#include "code/quern-line-map.h"

typedef struct {
    QuernListing *listing;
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

/* Only files that are still as they were profiled say anything. */
static GArray *map_by_text(const Sides *self, const QuernSourceText *source)
{
    const QuernListing *listing = self->listing;
    if (!source || !self->old_path)
        return NULL;
    const char *old_path =
        g_str_equal(self->old_path, listing->recorded) ? listing->finding.path : self->old_path;
    g_autoptr(QuernSourceText) old =
        quern_file_predates(listing->finding.path, listing->context.costs->profile) &&
                quern_file_predates(old_path, self->old_costs->profile)
            ? quern_source_text_read(old_path, NULL)
            : NULL;
    g_autofree guint32 *map = old ? quern_line_map_new(old, source) : NULL;
    if (!map)
        return NULL;
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < self->line_costs[QUERN_OLD]->len; i++) {
        guint64 line = get_spot(self, QUERN_OLD, i)->at.line;
        line = line <= old->lines->len ? map[line] : 0;
        g_array_append_val(lines, line);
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

/* @lines is by old line cost. Returns how many of those have no line any more. */
static guint tie(const Sides *self, const GArray *lines)
{
    QuernListing *listing = self->listing;
    guint n_lost = 0;
    for (guint i = 0, next = 0; i < lines->len; i++) {
        QuernLineCost *old = get_spot(self, QUERN_OLD, i);
        guint64 line = g_array_index(lines, guint64, i);
        if (line == 0 && old->at.line != 0) {
            n_lost++;
            continue;
        }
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
    return n_lost;
}

void quern_listing_compare(QuernListing *self, const QuernSourceText *source)
{
    g_return_if_fail(quern_costs_is_comparison(self->context.costs) && self->rows->len == 0);
    guint32 old_function = quern_costs_find_on_side(self->context.costs, QUERN_OLD, self->function);
    if (old_function == QUERN_NONE || self->file == QUERN_NONE)
        return;
    g_autoptr(GPtrArray) olds = g_ptr_array_new();
    g_autoptr(GPtrArray) news = g_ptr_array_new();
    g_ptr_array_extend(news, self->line_costs, NULL, NULL);
    Sides sides = {self, self->context.costs->sides[QUERN_OLD], NULL, {olds, news}};
    g_autoptr(GPtrArray) old_lines =
        quern_line_costs_gather(sides.old_costs, old_function, FALSE, NULL);
    take_file(&sides, old_lines);
    g_autoptr(GArray) lines = map_by_text(&sides, source);
    if (!lines)
        lines = map_by_shape(&sides);
    self->has_changes = lines != NULL;
    guint n_lost = lines ? tie(&sides, lines) : 0;
    if (!lines)
        self->change_remark = _("This function’s lines do not correspond to those of the old "
                                "profile, so these are the new costs alone.");
    else if (n_lost > 0)
        self->change_remark = quern_listing_keep(
            self,
            ngettext(
                "%u old line with cost was removed or rewritten, so its drop is not shown.",
                "%u old lines with cost were removed or rewritten, so their drop is not shown.",
                n_lost),
            n_lost);
}
