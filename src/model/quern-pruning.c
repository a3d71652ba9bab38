#include "model/quern-pruning.h"

#include "model/quern-dropping.h"
#include "model/quern-hiding.h"
#include "model/quern-narrowing.h"
#include "model/quern-net-builder.h"
#include "model/quern-replay.h"

QuernPruning *quern_pruning_new(GArray *prunes, gboolean is_mine, const QuernNames *names)
{
    const QuernProfile *profile = names->profile;
    QuernPruning *self = g_new(QuernPruning, 1);
    *self = (QuernPruning){prunes ? g_array_ref(prunes) : quern_prunes_new(), is_mine,
                           .functions = g_new(guint32, profile->n_nodes + 1)};
    self->selections = quern_prunes_resolve(prunes, is_mine, names, &self->matched);
    for (guint32 node = 0; node < profile->n_nodes; node++)
        self->functions[node] = quern_profile_get_function_of_node(profile, node);
    self->functions[profile->n_nodes] = profile->n_functions;
    return self;
}

void quern_pruning_free(QuernPruning *self)
{
    g_array_unref(self->prunes);
    g_array_unref(self->selections);
    g_free(self->functions);
    g_free(self);
}

static gboolean has_estimates(const QuernNet *net)
{
    for (guint32 i = 0; i < net->pieces->len; i++) {
        const QuernPiece *piece = quern_net_get_piece(net, i);
        if (piece->from != QUERN_NONE && (piece->marks != 0 || piece->is_misplaced))
            return TRUE;
    }
    return FALSE;
}

typedef struct {
    const QuernNet *net;
    QuernPart *part;
    QuernPruned *pruned;
    guint32 *blocks; /* by vertex, or QUERN_NONE */
} Packing;

/* Gives it the frames in place of its vertices. Returns FALSE if it is of no more use. */
static gboolean pack_piece(Packing *self, QuernPiece *piece)
{
    QuernPart *part = self->part;
    guint32 from = piece->from == QUERN_NONE ? QUERN_NONE : self->blocks[piece->from];
    if (from == QUERN_NONE)
        return FALSE;
    if (piece->to == QUERN_NONE) {
        quern_packed_costs_add(part->self_costs, from,
                               quern_strand_view(self->net->strand, piece->cost));
        self->pruned->self_marks[from] |= piece->marks & ~QUERN_MARK_CALLS;
        piece->from = part->block_nodes[from];
        return TRUE;
    }
    QuernFrameChange *change = &self->pruned->changes[piece->to];
    change->call_marks |= piece->marks;
    if (piece->from == QUERN_TOP)
        change->n_entries = quern_add_saturated(change->n_entries, piece->count);
    /* An estimate that came to nothing is no call. */
    if (piece->from == QUERN_TOP || self->blocks[piece->to] == QUERN_NONE ||
        (piece->marks != 0 && piece->count == 0 &&
         quern_net_mark_nonzero(self->net, piece->cost) == 0))
        return FALSE;
    piece->from = part->block_nodes[from];
    piece->to = change->frame;
    return TRUE;
}

static void pack_blocks(Packing *self)
{
    const QuernNet *net = self->net;
    QuernPart *part = self->part;
    gsize width = net->width;
    for (guint32 vertex = 0; vertex < net->vertices->len; vertex++) {
        const QuernNetVertex *item = quern_net_get_vertex(net, vertex);
        gboolean is_gone = item->is_gone;
        gint64 *sizes = self->pruned->sizes + vertex * width * 2;
        self->pruned->changes[vertex] = (QuernFrameChange){item->frame, item->is_orphan && !is_gone,
                                                           .marks = is_gone ? 0 : item->marks};
        for (guint column = 0; column < width; column++)
            sizes[width + column] = is_gone ? 0 : sizes[net->is_whole ? column : width + column];
        if (!is_gone)
            part->block_nodes[self->blocks[vertex] = part->n_blocks++] = item->frame;
    }
}

static QuernStrand pack(QuernNet *net)
{
    QuernStrand strand = *net->strand;
    QuernPart *whole = strand.part;
    gsize n_vertices = net->vertices->len;
    gsize n_pieces = (gsize)net->pieces->len + 1;
    QuernPart *part = strand.part = quern_part_new(&whole->header);
    part->incomplete = whole->incomplete;
    part->peak_memory = whole->peak_memory;
    part->unfinished_node = whole->unfinished_node;
    memcpy(part->totals, net->totals, sizeof part->totals);
    if (memcmp(part->totals, whole->totals, sizeof part->totals) == 0)
        memcpy(part->summary, whole->summary, sizeof part->summary);
    part->block_nodes = g_new(guint32, n_vertices);
    part->self_costs = quern_packed_costs_new();
    QuernPruned pruned = {whole,
                          {g_array_ref(net->spared.blocks), g_array_ref(net->spared.calls)},
                          g_array_ref(net->pieces),
                          net->vertices->len,
                          g_new(QuernFrameChange, n_vertices),
                          g_steal_pointer(&net->sizes),
                          g_new0(guint64, n_vertices),
                          g_new(const QuernPiece *, n_pieces),
                          net->total_marks,
                          NULL};
    strand.pruned = g_memdup2(&pruned, sizeof pruned);
    g_autofree guint32 *blocks = quern_new_indices(n_vertices);
    Packing packing = {net, part, strand.pruned, blocks};
    pack_blocks(&packing);
    for (guint32 i = 0; i < net->pieces->len; i++)
        if (!pack_piece(&packing, quern_net_get_piece(net, i)))
            quern_net_get_piece(net, i)->from = QUERN_NONE;
    quern_net_tidy(net);
    guint32 n_pairs = 0;
    for (guint32 i = 0; i < net->pieces->len; i++)
        if (quern_net_get_piece(net, i)->to != QUERN_NONE)
            strand.pruned->pairs[n_pairs++] = quern_net_get_piece(net, i);
    strand.n_blocks = net->spared.blocks->len + part->n_blocks;
    strand.n_pairs = net->spared.calls->len + n_pairs;
    return strand;
}

static void prune_net(const QuernPruning *self, QuernNet *net)
{
    for (guint i = 0; i < self->selections->len && !quern_is_cancelled(); i++) {
        const QuernSelection *selection = &g_array_index(self->selections, QuernSelection, i);
        if (selection->kind == QUERN_PRUNE_HIDE)
            quern_net_hide(net, selection, i + 1 == self->selections->len);
        else if (selection->kind == QUERN_PRUNE_COLLAPSE)
            quern_net_collapse(net, selection);
        else if (selection->kind == QUERN_PRUNE_FOCUS)
            quern_net_focus(net, selection);
        else
            quern_net_drop(net, selection);
    }
    const QuernPart *part = net->strand->part;
    if (part->call_log && part->unfinished_node == QUERN_NONE &&
        (part->stacks || !net->is_whole || has_estimates(net)))
        quern_replay_into_net(net, self->selections, self->functions);
}

static gboolean is_spared(const QuernPruning *self, guint32 function)
{
    for (guint i = 0; i < self->selections->len; i++) {
        const QuernSelection *selection = &g_array_index(self->selections, QuernSelection, i);
        if (selection->kind != QUERN_PRUNE_HIDE || selection->is_chosen[function])
            return FALSE;
    }
    return TRUE;
}

void quern_pruning_apply(const QuernPruning *self, QuernStrand *strands, guint n_strands)
{
    guint32 n_frames = n_strands > 0 ? strands->n_frames : 0;
    g_autofree QuernNetFrame *frames = g_new(QuernNetFrame, n_frames + 1);
    for (guint32 i = 0; i < n_frames; i++) {
        frames[i] = (QuernNetFrame){self->functions[i], QUERN_NONE,
                                    .is_spared = is_spared(self, self->functions[i])};
        frames[strands->frames[i].identity].is_shared |= strands->frames[i].identity != i;
    }
    for (guint i = 0; i < n_strands; i++) {
        QuernStrand whole = strands[i];
        g_auto(QuernNet) net = {0};
        if (quern_is_cancelled())
            whole.n_blocks = whole.n_pairs = 0;
        quern_net_init(&net, &whole, frames);
        prune_net(self, &net);
        strands[i] = pack(&net);
        if (whole.part->stacks && !quern_is_cancelled())
            strands[i].pruned->sites =
                quern_replay_into_sites(&whole, self->selections, self->functions);
    }
}

void quern_pruning_clear_strand(QuernStrand *strand)
{
    quern_part_unref(strand->part);
    g_array_unref(strand->pruned->spared.blocks);
    g_array_unref(strand->pruned->spared.calls);
    g_array_unref(strand->pruned->pieces);
    g_clear_pointer(&strand->pruned->sites, g_array_unref);
    g_free(strand->pruned->changes);
    g_free(strand->pruned->sizes);
    g_free(strand->pruned->self_marks);
    g_free(strand->pruned->pairs);
    g_free(strand->pruned);
}

QuernStrand *quern_pruning_make_stacks(const QuernPruning *self, const QuernStrand *strands,
                                       guint n_strands, guint32 n_functions, guint max_stacks)
{
    g_autoptr(GArray) logs = g_array_sized_new(FALSE, FALSE, sizeof(QuernStrand), 1);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)quern_part_unref);
    for (guint i = 0; i < n_strands; i++) {
        QuernStrand strand = strands[i];
        strand.part = strand.pruned->whole;
        strand.pruned = NULL;
        if (!strand.part->call_log)
            continue;
        g_ptr_array_add(parts, quern_replay_into_log(&strand, self->selections, self->functions));
        strand.part = parts->pdata[parts->len - 1];
        g_array_append_val(logs, strand);
    }
    return quern_strand_new_stacks((gpointer)logs->data, logs->len, n_functions, max_stacks);
}

void quern_pruning_add_change(const QuernStrand *strand, guint32 index, gint64 *sums, guint n_slots)
{
    const QuernFrameChange *change = &strand->pruned->changes[index];
    gsize width = strand->part->header.width;
    const gint64 *before = strand->pruned->sizes + index * width * 2;
    gint64 *after = sums + (gsize)QUERN_SUM_AFTER * n_slots;
    after[QUERN_SLOT_CALLS] = quern_add_saturated(after[QUERN_SLOT_CALLS], change->n_entries);
    quern_vector_mark(after, change->marks & QUERN_MARK_CALLS);
    if (quern_strand_is_outermost(strand, &strand->frames[change->frame])) {
        quern_strand_add(strand, quern_strand_view(strand, before),
                         sums + (gsize)QUERN_SUM_BEFORE * n_slots);
        quern_strand_add(strand, quern_strand_view(strand, before + width), after);
        quern_vector_mark(after, change->marks);
    } else if (change->is_orphan) {
        quern_strand_add(strand, quern_strand_view(strand, before + width),
                         sums + (gsize)QUERN_SUM_ORPHANED * n_slots);
        quern_vector_mark(after, change->marks);
    }
}

void quern_pruning_settle(gint64 *inclusive, const gint64 *unpruned, const gint64 *sums,
                          guint n_slots)
{
    const gint64 *before = sums + (gsize)QUERN_SUM_BEFORE * n_slots;
    const gint64 *after = sums + (gsize)QUERN_SUM_AFTER * n_slots;
    const gint64 *orphaned = sums + (gsize)QUERN_SUM_ORPHANED * n_slots;
    inclusive[QUERN_SLOT_MARKS] = unpruned[QUERN_SLOT_MARKS] | after[QUERN_SLOT_MARKS];
    inclusive[QUERN_SLOT_CALLS] =
        quern_add_saturated(inclusive[QUERN_SLOT_CALLS], after[QUERN_SLOT_CALLS]);
    for (guint slot = QUERN_SLOT_EVENTS; slot < n_slots; slot++) {
        gboolean has_changed = after[slot] != before[slot];
        gboolean is_scaled =
            before[slot] > 0 && quern_numbers_disagree(unpruned[slot], before[slot]);
        inclusive[slot] = !has_changed ? unpruned[slot]
                          : is_scaled
                              ? quern_number_scale(unpruned[slot], after[slot], before[slot])
                              : after[slot];
        if (orphaned[slot] > 0)
            inclusive[slot] = MAX(inclusive[slot], orphaned[slot]);
        if ((has_changed && is_scaled) || orphaned[slot] != 0)
            quern_vector_mark(inclusive, (guint64)1 << (slot - QUERN_SLOT_EVENTS));
    }
}
