#include "present/quern-block-graph.h"

#include "base/quern-text.h"
#include "model/quern-control-flow.h"
#include "present/quern-assembly-listing.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"

#include <math.h>

enum {
    MAX_BLOCKS = 48,
    MAX_BRANCHES = 96,
    MAX_LINES = 10,
    MAX_HIDDEN_STEPS = 200,
};

typedef struct {
    guint32 block; /* of the control flow */
    guint first_row;
    guint end_row;
    QuernFigure figure; /* with its calls */
} Candidate;

static QuernFigure weigh_row(const QuernListing *listing, guint index)
{
    const QuernListingRow *row = quern_listing_get_row(listing, index);
    const gint64 *vector = row->cost                            ? row->cost->whole
                           : row->call && !row->call->recursive ? row->call->vector
                                                                : NULL;
    return vector ? quern_figure_get_side(quern_measure_apply(listing->context.shown[0], vector),
                                          QUERN_NEW)
                  : (QuernFigure){0};
}

static void add_figure(QuernFigure *sum, QuernFigure figure)
{
    sum->value = quern_add_saturated(sum->value, figure.value);
    sum->divisor = quern_add_saturated(sum->divisor, figure.divisor);
    sum->approximate |= figure.approximate;
}

static GArray *list_candidates(const QuernListing *listing, const QuernControlFlow *flow)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    Candidate *latest = NULL;
    for (guint i = 0; i < listing->rows->len; i++) {
        const QuernListingRow *row = quern_listing_get_row(listing, i);
        guint32 instruction =
            row->cost ? quern_control_flow_find(flow, row->at.address) : QUERN_NONE;
        guint32 block = instruction == QUERN_NONE
                            ? QUERN_NONE
                            : quern_control_flow_get_instruction(flow, instruction)->block;
        if (block != QUERN_NONE && (!latest || latest->block != block))
            latest = &g_array_index(
                g_array_append_vals(candidates, &(Candidate){block, .first_row = i}, 1), Candidate,
                candidates->len - 1);
        if (latest && (block != QUERN_NONE || quern_listing_row_is_remark(row))) {
            latest->end_row = i + 1;
            add_figure(&latest->figure, weigh_row(listing, i));
        }
    }
    return candidates;
}

static int compare_costs(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Candidate *)b)->figure.value,
                         ((const Candidate *)a)->figure.value);
}

static int compare_blocks(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Candidate *)a)->block, ((const Candidate *)b)->block);
}

static char *keep_costliest(GArray *candidates)
{
    if (candidates->len <= MAX_BLOCKS)
        return NULL;
    g_array_sort(candidates, compare_costs);
    double sums[2] = {0};
    for (guint i = 0; i < candidates->len; i++)
        sums[i >= MAX_BLOCKS] +=
            (double)MAX(g_array_index(candidates, Candidate, i).figure.value, 0);
    g_autofree char *count = quern_format_integer(candidates->len);
    g_autofree char *share = quern_format_percent(sums[0] / MAX(sums[0] + sums[1], 1));
    g_array_sort(g_array_set_size(candidates, MAX_BLOCKS), compare_blocks);
    return g_strdup_printf(_("The costliest %d of %s blocks, with %s of the cost"), MAX_BLOCKS,
                           count, share);
}

static void clear_line(gpointer line)
{
    g_free(((QuernBlockLine *)line)->cost);
    g_free(((QuernBlockLine *)line)->code);
}

static gboolean is_line(const QuernListingRow *row)
{
    return row->cost || row->call || row->loop || row->kind == QUERN_LISTING_HIDDEN;
}

static void add_line(const QuernListing *listing, guint index, GArray *lines)
{
    const QuernListingRow *row = quern_listing_get_row(listing, index);
    QuernFigure figure = weigh_row(listing, index);
    g_autofree char *code = g_strstrip(quern_listing_dup_code(listing, index));
    QuernBlockLine line = {
        figure.value == 0 ? g_strdup("") : quern_describe_percent(&listing->context, figure),
        *code ? g_steal_pointer(&code) : quern_listing_dup_place(listing, index), !row->cost};
    g_array_append_val(lines, line);
}

/* Of a long block: its start, its hottest instruction, and its end. */
static GArray *list_lines(const QuernListing *listing, const QuernGraphBlock *block)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(QuernBlockLine));
    g_array_set_clear_func(lines, clear_line);
    guint n_lines = 0;
    for (guint i = block->first_row; i < block->end_row; i++)
        n_lines += is_line(quern_listing_get_row(listing, i)) ? 1 : 0;
    for (guint i = block->first_row, place = 0, n_skipped = 0; i < block->end_row; i++) {
        const QuernListingRow *row = quern_listing_get_row(listing, i);
        if (!is_line(row))
            continue;
        place++;
        if (n_lines > MAX_LINES && place > MAX_LINES / 2 - 1 && place + 3 <= n_lines &&
            i != block->hottest_row && (row->cost || lines->len > 2 * MAX_LINES)) {
            n_skipped++;
            continue;
        }
        if (n_skipped > 0)
            g_array_append_vals(
                lines,
                &(QuernBlockLine){g_strdup(""), g_strdup_printf(_("⋯ %u more"), n_skipped), TRUE},
                1);
        n_skipped = 0;
        add_line(listing, i, lines);
    }
    return lines;
}

static char *name_block(const QuernListing *listing, const QuernGraphBlock *block)
{
    QuernMarkedLine mark = quern_listing_get_mark(listing, block->hottest_row);
    g_autofree char *name = mark.file ? quern_text_printable(quern_path_get_name(mark.file)) : NULL;
    return name && mark.line > 0 ? g_strdup_printf("%s:%u", name, (guint)mark.line)
                                 : quern_listing_dup_place(listing, block->first_row);
}

static void add_block(QuernBlockGraph *self, const Candidate *candidate, gint64 count, gint64 most)
{
    const QuernListing *listing = self->listing;
    QuernGraphBlock block = {candidate->first_row, candidate->end_row, candidate->first_row,
                             .heat =
                                 (double)MAX(candidate->figure.value, 0) / (double)MAX(most, 1)};
    gint64 hottest = G_MININT64;
    for (guint i = block.first_row, code = i; i < block.end_row; i++) {
        code = quern_listing_get_row(listing, i)->cost ? i : code;
        block.hottest_row = weigh_row(listing, i).value > hottest ? code : block.hottest_row;
        hottest = MAX(hottest, weigh_row(listing, i).value);
    }
    g_autofree char *number = quern_format_integer(count);
    g_autofree char *runs =
        count == 0
            ? NULL
            : g_strdup_printf(ngettext("ran %s time", "ran %s times", quern_plural(count)), number);
    g_autofree char *percent = quern_describe_percent(&listing->context, candidate->figure);
    g_autofree char *cost =
        quern_describe_share(&listing->context, _("%s with its calls"), candidate->figure);
    g_autofree char *address = quern_listing_dup_place(listing, block.first_row);
    block.title = name_block(listing, &block);
    block.figures = g_strjoin(" · ", percent, runs, NULL);
    block.description = g_strjoin("\n", block.title, address, cost, runs, NULL);
    block.lines = list_lines(listing, &block);
    self->hottest = candidate->figure.value == most ? self->blocks->len : self->hottest;
    g_array_append_val(self->blocks, block);
}

/* By block: where it went most often, or QUERN_NONE. */
static guint32 *list_usual_branches(const QuernControlFlow *flow)
{
    guint32 *usual = quern_new_indices(flow->blocks->len);
    for (guint32 i = 0; i < flow->branches->len; i++) {
        const QuernBranch *branch = quern_control_flow_get_branch(flow, i);
        if (branch->from != branch->to &&
            (usual[branch->from] == QUERN_NONE ||
             branch->count > quern_control_flow_get_branch(flow, usual[branch->from])->count))
            usual[branch->from] = i;
    }
    return usual;
}

static void add_branch(QuernBlockGraph *self, QuernGraphBranch branch)
{
    for (guint i = self->branches->len;
         i-- > 0 && g_array_index(self->branches, QuernGraphBranch, i).from == branch.from;) {
        QuernGraphBranch *known = &g_array_index(self->branches, QuernGraphBranch, i);
        if (known->to == branch.to && known->is_indirect == branch.is_indirect) {
            known->count = quern_add_saturated(known->count, branch.count);
            return;
        }
    }
    g_array_append_val(self->branches, branch);
}

static int compare_counts(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const QuernGraphBranch *)b)->count,
                         ((const QuernGraphBranch *)a)->count);
}

/* Each block keeps its most taken way in. */
static void thin_out(QuernBlockGraph *self)
{
    g_autofree guint8 *is_reached = g_new0(guint8, self->blocks->len + 1);
    guint n_kept = 0;
    for (guint i = 0, n_spare = MAX_BRANCHES - self->blocks->len; i < self->branches->len; i++) {
        QuernGraphBranch branch = g_array_index(self->branches, QuernGraphBranch, i);
        gboolean is_needed = !is_reached[branch.to] && branch.from != branch.to;
        if (!is_needed && n_spare == 0)
            continue;
        n_spare -= is_needed ? 0 : 1;
        is_reached[branch.to] = is_reached[branch.to] || is_needed;
        g_array_index(self->branches, QuernGraphBranch, n_kept++) = branch;
    }
    g_array_set_size(self->branches, n_kept);
}

/* @shown is by block of the control flow. */
static void add_branches(QuernBlockGraph *self, const QuernControlFlow *flow, const guint32 *shown)
{
    g_autofree guint32 *usual = list_usual_branches(flow);
    for (guint32 i = 0; i < flow->branches->len; i++) {
        const QuernBranch *step = quern_control_flow_get_branch(flow, i);
        QuernGraphBranch branch = {shown[step->from], shown[step->to],   step->count, 0,
                                   step->goes_back,   step->closes_loop, FALSE};
        for (guint n_steps = 0; branch.from != QUERN_NONE && branch.to == QUERN_NONE &&
                                usual[step->to] != QUERN_NONE && n_steps < MAX_HIDDEN_STEPS;
             n_steps++) {
            step = quern_control_flow_get_branch(flow, usual[step->to]);
            branch.to = shown[step->to];
            branch.goes_back |= step->goes_back;
            branch.is_indirect = TRUE;
        }
        if (branch.from != QUERN_NONE && branch.to != QUERN_NONE)
            add_branch(self, branch);
    }
    g_array_sort(self->branches, compare_counts);
    thin_out(self);
    for (guint i = 0; i < self->branches->len; i++)
        g_array_index(self->branches, QuernGraphBranch, i).weight =
            (double)g_array_index(self->branches, QuernGraphBranch, i).count /
            (double)MAX(g_array_index(self->branches, QuernGraphBranch, 0).count, 1);
}

static void clear_block(gpointer data)
{
    QuernGraphBlock *block = data;
    g_free(block->title);
    g_free(block->figures);
    g_free(block->description);
    g_array_unref(block->lines);
}

/* Without them, code that ran unevenly would be drawn as if it fell straight through. */
static gboolean lacks_jumps(const QuernControlFlow *flow)
{
    for (guint32 i = 1; !flow->has_jumps && i < flow->blocks->len; i++)
        if (quern_control_flow_get_block(flow, i)->count >
            quern_control_flow_get_block(flow, 0)->count)
            return TRUE;
    return FALSE;
}

QuernBlockGraph *quern_block_graph_new(const QuernViewContext *context, guint32 function,
                                       QuernFinder *finder, gboolean att_syntax)
{
    QuernBlockGraph *self = g_new(QuernBlockGraph, 1);
    *self = (QuernBlockGraph){
        quern_listing_of_assembly(
            context, function, finder,
            &(QuernListingOptions){.att_syntax = att_syntax, .without_changes = TRUE}),
        g_array_new(FALSE, FALSE, sizeof(QuernGraphBlock)),
        .branches = g_array_new(FALSE, FALSE, sizeof(QuernGraphBranch))};
    g_array_set_clear_func(self->blocks, clear_block);
    g_autoptr(QuernControlFlow) flow = quern_control_flow_new(context->costs, function);
    g_autoptr(GArray) candidates = list_candidates(self->listing, flow);
    if (candidates->len == 0 ||
        (lacks_jumps(flow) && !quern_costs_is_only_inlined(context->costs, function))) {
        self->notice = candidates->len == 0 ? self->listing->notice
                                            : _("Control flow needs the jumps, which Callgrind "
                                                "records with --collect-jumps=yes.");
        return self;
    }
    self->omission = keep_costliest(candidates);
    g_autofree guint32 *shown = quern_new_indices(flow->blocks->len);
    gint64 most = G_MININT64;
    for (guint i = 0; i < candidates->len; i++)
        most = MAX(most, g_array_index(candidates, Candidate, i).figure.value);
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        shown[candidate->block] = i;
        add_block(self, candidate, quern_control_flow_get_block(flow, candidate->block)->count,
                  most);
    }
    add_branches(self, flow, shown);
    return self;
}

void quern_block_graph_free(QuernBlockGraph *self)
{
    g_object_unref(self->listing);
    g_array_unref(self->blocks);
    g_array_unref(self->branches);
    g_free(self->omission);
    g_free(self);
}

char *quern_graph_branch_dup_label(const QuernGraphBranch *self)
{
    return self->is_indirect ? g_strdup("⋯")
           : self->count == 0
               ? g_strdup("")
               : quern_format_short((double)self->count, (QuernUnit){QUERN_UNIT_COUNT, 1});
}

char *quern_graph_branch_describe(const QuernGraphBranch *self)
{
    g_autofree char *count = quern_format_integer(self->count);
    g_autofree char *taken = g_strdup_printf(
        ngettext("Taken %s time", "Taken %s times", quern_plural(self->count)), count);
    return g_strjoin(
        "\n", self->count > 0 ? taken : _("The profile does not tell how often this was taken"),
        self->is_indirect   ? _("It leads to blocks that are not shown, and most often on to here")
        : self->closes_loop ? _("It starts the next turn of a loop")
                            : NULL,
        NULL);
}
