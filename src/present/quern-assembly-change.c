#include "present/quern-assembly-change.h"

#include "code/quern-line-map.h"
#include "present/quern-listing-old-rows.h"
#include "present/quern-listing-remarks.h"

/* What a rebuild moves: addresses, and distances from the instruction. */
#define PLACES "0x[0-9a-f]{3,}"

typedef struct {
    const QuernListing *listings[QUERN_N_SIDES];
    GArray *code[QUERN_N_SIDES]; /* the rows that take part */
    guint32 *partners;           /* by old row: a new one, or QUERN_NONE */
    GRegex *places;
} Alignment;

static guint32 get_index(const Alignment *self, QuernSide side, guint index)
{
    return g_array_index(self->code[side], guint32, index);
}

static const QuernListingRow *get_code(const Alignment *self, QuernSide side, guint index)
{
    return quern_listing_get_row(self->listings[side], get_index(self, side, index));
}

static GArray *list_code(const QuernListing *listing, gboolean only_run)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < listing->rows->len; i++) {
        const QuernListingRow *row = quern_listing_get_row(listing, i);
        if (row->kind == QUERN_LISTING_CODE && (row->cost || !only_run))
            g_array_append_val(rows, i);
    }
    return rows;
}

/* The instructions from @first to before @end, on each side. */
typedef struct {
    guint first[QUERN_N_SIDES];
    guint end[QUERN_N_SIDES];
} Stretch;

/* What must be equal for two instructions to be a pair. */
typedef struct {
    gboolean source_line; /* its text; so only those that ran take part */
    gboolean operands;
} Likeness;

static const char *find_source_line(const QuernListing *listing, guint32 row)
{
    while (row > 0 && quern_listing_get_row(listing, row)->kind != QUERN_LISTING_SOURCE)
        row--;
    const QuernListingRow *found = quern_listing_get_row(listing, row);
    return found->kind == QUERN_LISTING_SOURCE ? found->text : NULL;
}

static char *make_key(const Alignment *self, QuernSide side, guint index, Likeness likeness)
{
    const QuernListingRow *row = get_code(self, side, index);
    const char *text = row->text ? row->text + strspn(row->text, " \t") : "";
    const char *line = likeness.source_line && row->cost
                           ? find_source_line(self->listings[side], get_index(self, side, index))
                           : NULL;
    if (likeness.source_line && !line)
        return g_strdup(side == QUERN_OLD ? "old" : "new");
    g_autofree char *code = likeness.operands
                                ? g_regex_replace_literal(self->places, text, -1, 0, "", 0, NULL)
                                : g_strndup(text, strcspn(text, " \t"));
    return g_strjoin("\n", code, line, NULL);
}

static GPtrArray *list_keys(const Alignment *self, QuernSide side, Stretch stretch,
                            Likeness likeness)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    for (guint i = stretch.first[side]; i < stretch.end[side]; i++)
        g_ptr_array_add(keys, make_key(self, side, i, likeness));
    return keys;
}

/* Adds to @gaps what lies between the pairs. Returns FALSE if the stretch is too long. */
static gboolean pair_stretch(const Alignment *self, Stretch stretch, Likeness likeness,
                             GArray *gaps)
{
    g_autoptr(GPtrArray) old = list_keys(self, QUERN_OLD, stretch, likeness);
    g_autoptr(GPtrArray) new = list_keys(self, QUERN_NEW, stretch, likeness);
    g_autofree guint32 *map = quern_line_map_new_exact(old, new);
    Stretch gap = stretch;
    for (guint i = 0; map && i < old->len; i++) {
        if (map[i + 1] == 0)
            continue;
        gap.end[QUERN_OLD] = stretch.first[QUERN_OLD] + i;
        gap.end[QUERN_NEW] = stretch.first[QUERN_NEW] + map[i + 1] - 1;
        self->partners[get_index(self, QUERN_OLD, gap.end[QUERN_OLD])] =
            get_index(self, QUERN_NEW, gap.end[QUERN_NEW]);
        g_array_append_val(gaps, gap);
        gap = (Stretch){{gap.end[QUERN_OLD] + 1, gap.end[QUERN_NEW] + 1},
                        {stretch.end[QUERN_OLD], stretch.end[QUERN_NEW]}};
    }
    g_array_append_val(gaps, gap);
    return map != NULL;
}

/* In rounds, each within the gaps that the stricter ones have left. */
static gboolean pair_by_text(const Alignment *self)
{
    static const Likeness rounds[] = {{TRUE, TRUE}, {TRUE, FALSE}, {FALSE, TRUE}, {FALSE, FALSE}};
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(Stretch));
    g_array_append_vals(
        gaps, &(Stretch){{0, 0}, {self->code[QUERN_OLD]->len, self->code[QUERN_NEW]->len}}, 1);
    gboolean is_done = TRUE;
    for (gsize round = 0; round < G_N_ELEMENTS(rounds) && !quern_is_cancelled(); round++) {
        guint n_gaps = gaps->len;
        is_done = TRUE;
        for (guint i = 0; i < n_gaps; i++) {
            Stretch gap = g_array_index(gaps, Stretch, i);
            if (gap.first[QUERN_OLD] < gap.end[QUERN_OLD] &&
                gap.first[QUERN_NEW] < gap.end[QUERN_NEW])
                is_done &= pair_stretch(self, gap, rounds[round], gaps);
        }
        g_array_remove_range(gaps, 0, n_gaps);
    }
    return is_done;
}

/* Without the text, the same instructions must have run, all moved by the same distance. */
static gboolean pair_by_shape(const Alignment *self)
{
    guint n_rows = self->code[QUERN_OLD]->len;
    if (n_rows != self->code[QUERN_NEW]->len)
        return FALSE;
    for (guint i = 0; i < n_rows; i++)
        if (get_code(self, QUERN_OLD, i)->at.address - get_code(self, QUERN_OLD, 0)->at.address !=
            get_code(self, QUERN_NEW, i)->at.address - get_code(self, QUERN_NEW, 0)->at.address)
            return FALSE;
    for (guint i = 0; i < n_rows; i++)
        self->partners[get_index(self, QUERN_OLD, i)] = get_index(self, QUERN_NEW, i);
    return TRUE;
}

static gboolean has_true_text(const QuernListing *listing)
{
    return listing->finding.path && !listing->notice && listing->warnings->len == 0;
}

/* The row's cost, which is made if only its partner ran. */
static void tie(QuernListing *self, QuernListingRow *row, const QuernListingRow *old)
{
    if (!old->cost)
        return;
    if (!row->cost) {
        row->cost = quern_line_cost_new(self->context.costs, row->at);
        g_ptr_array_add(self->removed_lines, (gpointer)row->cost);
    }
    quern_line_cost_join((QuernLineCost *)row->cost, old->cost, self->context.costs);
}

/* @partners is NULL if there are none. */
static void rebuild_rows(QuernListing *self, QuernLister *lister, const QuernListing *old,
                         const guint32 *partners)
{
    g_autoptr(GArray) rows = self->rows;
    self->rows = g_array_new(FALSE, FALSE, sizeof(QuernListingRow));
    guint n_old = partners ? old->rows->len : 0;
    for (guint32 i = 0, next = 0; i <= rows->len; i++) {
        for (; next < n_old && partners[next] == QUERN_NONE; next++)
            if (quern_listing_get_row(old, next)->cost)
                quern_listing_add_old_row(self, lister, quern_listing_get_row(old, next),
                                          QUERN_LISTING_REMOVED);
        if (i == rows->len)
            break;
        QuernListingRow *row = &g_array_index(rows, QuernListingRow, i);
        if (next < n_old && partners[next] == i)
            tie(self, row, quern_listing_get_row(old, next++));
        quern_listing_add_row(self, *row);
        if (row->cost && !lister->options.without_remarks)
            quern_listing_add_remarks(self, lister, row->cost);
    }
}

void quern_listing_align(QuernListing *self, QuernLister *lister, const QuernListing *old)
{
    g_return_if_fail(self->is_assembly && quern_costs_is_comparison(self->context.costs));
    gboolean has_text = has_true_text(old) && has_true_text(self);
    g_autoptr(GArray) old_code = list_code(old, !has_text);
    g_autoptr(GArray) new_code = list_code(self, !has_text);
    g_autofree guint32 *partners = quern_new_indices(old->rows->len);
    g_autoptr(GRegex) places = g_regex_new(PLACES, G_REGEX_RAW, 0, NULL);
    Alignment alignment = {{old, self}, {old_code, new_code}, partners, places};
    self->has_changes = (has_text ? pair_by_text : pair_by_shape)(&alignment);
    if (!self->has_changes)
        self->change_remark =
            old->rows->len == 0 ? _("The old profile has no instructions of this function, so "
                                    "these are the new costs alone.")
            : has_text ? _("The two builds differ too much to be aligned, so these are the new "
                           "costs alone.")
                       : _("The instructions differ, and to align them takes both binaries as they "
                           "were profiled. These are the new costs alone.");
    rebuild_rows(self, lister, old, self->has_changes ? partners : NULL);
}
