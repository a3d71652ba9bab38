#include "model/quern-strand.h"

#include "base/quern-index.h"

/* The last quarter of the stacks is kept for calls that have this share of some event's total. */
#define NOTABLE_SHARE 1e-5

double quern_strand_weigh(const QuernStrand *self, QuernColumns columns, const gint64 *weights)
{
    const QuernPartHeader *header = &self->part->header;
    double cost = 0;
    for (guint i = 0; i < columns.n; i++)
        cost += (double)quern_columns_get(columns, i) * (double)weights[header->events[i]];
    return cost;
}

static guint64 find_signed_events(const QuernPartHeader *header, const QuernPackedCosts *costs,
                                  guint32 n_vectors)
{
    guint64 events = 0;
    for (guint32 item = 0; costs->may_be_negative && item < n_vectors; item++) {
        QuernColumns columns = quern_packed_costs_get(costs, item);
        for (guint i = 0; i < columns.n; i++)
            events |= (guint64)(quern_columns_get(columns, i) < 0) << header->events[i];
    }
    return events;
}

guint64 quern_strand_find_signed_events(const QuernStrand *self)
{
    const QuernPart *part = self->part;
    return find_signed_events(&part->header, part->self_costs, part->n_blocks) |
           find_signed_events(&part->header, part->call_costs, part->n_calls);
}

gboolean quern_strand_has_stacks(const QuernStrand *self, guint64 events)
{
    guint32 kept = self->part->header.kept_event;
    return quern_strand_get_whole(self)->call_log && (kept == QUERN_NONE || !(events >> kept & 1));
}

/* A call whose callees are still to come. */
typedef struct {
    guint32 frame;
    guint32 outer;
    guint64 n_callees;
} OpenCall;

/* The calls of one identity from one frame. */
typedef struct {
    guint32 caller; /* QUERN_NONE at the top of a stack */
    guint32 identity;
    guint32 callee;
    guint32 pair; /* QUERN_NONE at the top of a stack */
} Step;

typedef struct {
    const QuernStrand *strand;
    guint width;
    guint32 n_shared; /* the first frames stand for all stacks that have none of their own */
    guint max_stacks;
    double notable[QUERN_MAX_EVENTS];
    GArray *frames;
    GArray *self_costs; /* by frame */
    GArray *pairs;
    GArray *pair_costs;
    GArray *steps;
    QuernIndex index; /* of the steps */
    GArray *stack;
    guint32 *innermost; /* by function: its frame that is on the stack */
    GArray *frame_ends; /* or NULL */
} Replay;

static gboolean is_step(gconstpointer steps, guint32 item, gconstpointer data)
{
    const Step *step = (const Step *)steps + item;
    const Step *wanted = data;
    return step->caller == wanted->caller && step->identity == wanted->identity;
}

static guint32 choose_frame(Replay *self, guint32 caller, QuernFrame frame, const gint64 *costs)
{
    gboolean is_notable = FALSE;
    for (guint i = 0; i < self->width; i++)
        is_notable |= costs[i] > 0 && (double)costs[i] >= self->notable[i];
    guint limit = is_notable ? self->max_stacks : self->max_stacks / 4 * 3;
    if (caller < self->n_shared || self->frames->len - self->n_shared >= limit)
        return frame.identity;
    frame.identity = self->frames->len;
    frame.outer = self->innermost[frame.function];
    g_array_set_size(self->self_costs, g_array_append_val(self->frames, frame)->len);
    return frame.identity;
}

static const Step *ensure_step(Replay *self, guint32 caller, const QuernFrame *frame,
                               const gint64 *costs)
{
    Step step = {caller, frame->identity, 0, QUERN_NONE};
    guint32 hash = quern_hash_pair(caller, frame->identity);
    guint32 item = quern_index_find(&self->index, hash, is_step, self->steps->data, &step);
    if (item != QUERN_NONE)
        return &g_array_index(self->steps, Step, item);
    step.callee = choose_frame(self, caller, *frame, costs);
    if (caller != QUERN_NONE) {
        step.pair = self->pairs->len;
        g_array_append_vals(self->pairs, &(QuernPartCall){caller, step.callee, 0}, 1);
        g_array_set_size(self->pair_costs, self->pairs->len);
    }
    quern_index_add(&self->index, hash, self->steps->len);
    return &g_array_index(g_array_append_val(self->steps, step), Step, self->steps->len - 1);
}

/* The latest call that has callees to come, or NULL. */
static OpenCall *find_caller(Replay *self)
{
    for (; self->stack->len > 0; g_array_set_size(self->stack, self->stack->len - 1)) {
        OpenCall *call = &g_array_index(self->stack, OpenCall, self->stack->len - 1);
        if (call->n_callees > 0)
            return call;
        self->innermost[g_array_index(self->frames, QuernFrame, call->frame).function] =
            call->outer;
    }
    return NULL;
}

static void add_to(const Replay *self, GArray *sums, guint32 index, const gint64 *costs,
                   gint64 sign)
{
    gint64 *sum = &g_array_index(sums, gint64, (gsize)index * self->width);
    for (guint i = 0; i < self->width; i++)
        sum[i] = quern_add_saturated(sum[i], MAX(costs[i], -G_MAXINT64) * sign);
}

static void add_call(const QuernLoggedCall *call, gpointer data)
{
    Replay *self = data;
    if (!self->strand)
        return;
    gint64 costs[QUERN_MAX_EVENTS];
    memset(costs, 0, self->width * sizeof *costs);
    quern_part_add_costs(self->strand->part, quern_strand_view(self->strand, call->costs), costs);
    OpenCall *caller = find_caller(self);
    const QuernFrame *frame = quern_strand_get_block(self->strand, call->block).frame;
    const Step *step = ensure_step(self, caller ? caller->frame : QUERN_NONE, frame, costs);
    add_to(self, self->self_costs, step->callee, costs, 1);
    if (caller) {
        caller->n_callees--;
        add_to(self, self->self_costs, caller->frame, costs, -1);
        add_to(self, self->pair_costs, step->pair, costs, 1);
        if (++g_array_index(self->pairs, QuernPartCall, step->pair).count % 4096 == 1 &&
            quern_is_cancelled())
            self->strand = NULL;
    }
    if (call->n_callees == 0)
        return;
    guint32 *innermost = &self->innermost[frame->function];
    g_array_append_vals(self->stack, &(OpenCall){step->callee, *innermost, call->n_callees}, 1);
    *innermost = step->callee;
}

/* Its columns are the profile's events. */
static QuernPart *add_up_totals(const QuernStrand *strands, guint n_strands)
{
    QuernPart *sums = quern_part_new(&(QuernPartHeader){.kept_event = QUERN_NONE});
    for (const QuernStrand *strand = strands; strand < strands + n_strands; strand++) {
        const QuernPartHeader *header = &strand->part->header;
        for (guint i = 0; strand->part->call_log && i < header->width; i++)
            sums->header.width = MAX(sums->header.width, header->events[i] + 1U);
        if (strand->part->call_log)
            quern_part_add_costs(strand->part, quern_part_get_totals(strand->part), sums->totals);
    }
    for (guint i = 0; i < sums->header.width; i++)
        sums->header.events[i] = (guint8)i;
    return sums;
}

static void replay_all(Replay *self, const QuernStrand *strands, guint n_strands)
{
    QuernFrame *shared = (gpointer)g_array_set_size(self->frames, self->n_shared)->data;
    g_array_set_size(self->self_costs, self->n_shared);
    for (guint32 i = 0; i < self->n_shared; i++)
        shared[i] = (QuernFrame){strands->frames[i].function, i, 1, .outer = QUERN_NONE};
    quern_index_init(&self->index);
    for (guint i = 0; i < n_strands && !quern_is_cancelled(); i++) {
        self->strand = &strands[i];
        if (strands[i].part->call_log)
            quern_call_log_replay(strands[i].part->call_log, add_call, self);
        for (OpenCall *unfinished; (unfinished = find_caller(self));)
            unfinished->n_callees = 0;
        if (!self->frame_ends)
            continue;
        g_array_append_val(self->frame_ends, self->frames->len);
        g_array_set_size(self->steps, 0);
        quern_index_clear(&self->index);
        quern_index_init(&self->index);
    }
    quern_index_clear(&self->index);
}

static gboolean are_sampled(const QuernStrand *strands, guint n_strands)
{
    for (guint i = 0; i < n_strands; i++)
        if (!(strands[i].part->header.producer->quirks & QUERN_QUIRK_SAMPLES))
            return FALSE;
    return TRUE;
}

QuernStrand *quern_strand_new_stacks(const QuernStrand *strands, guint n_strands,
                                     guint32 n_functions, guint max_stacks)
{
    QuernPart *part = add_up_totals(strands, n_strands);
    guint size = MAX(part->header.width, 1) * (guint)sizeof(gint64);
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(QuernFrame));
    g_autoptr(GArray) self_costs = g_array_new(FALSE, TRUE, size);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(QuernPartCall));
    g_autoptr(GArray) pair_costs = g_array_new(FALSE, TRUE, size);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(OpenCall));
    g_autofree guint32 *innermost = quern_new_indices(n_functions);
    g_autoptr(GArray) frame_ends =
        are_sampled(strands, n_strands) ? g_array_new(FALSE, FALSE, sizeof(guint32)) : NULL;
    Replay replay = {NULL,
                     part->header.width,
                     frame_ends ? 0 : strands->n_frames,
                     frame_ends ? G_MAXUINT : max_stacks,
                     {0},
                     frames,
                     self_costs,
                     pairs,
                     pair_costs,
                     steps,
                     {0},
                     stack,
                     innermost,
                     frame_ends};
    for (guint i = 0; i < part->header.width; i++)
        replay.notable[i] = (double)part->totals[i] * NOTABLE_SHARE;
    if (part->header.width > 0)
        replay_all(&replay, strands, n_strands);
    if (frames->len == 0 || quern_is_cancelled()) {
        quern_part_unref(part);
        return NULL;
    }
    part->n_blocks = frames->len;
    part->n_calls = pairs->len;
    part->block_nodes = g_new(guint32, part->n_blocks);
    for (guint32 i = 0; i < part->n_blocks; i++)
        part->block_nodes[i] = i;
    part->self_costs =
        quern_packed_costs_new_from((gpointer)self_costs->data, part->n_blocks, part->header.width);
    part->calls = g_array_steal(pairs, NULL);
    part->call_costs =
        quern_packed_costs_new_from((gpointer)pair_costs->data, part->n_calls, part->header.width);
    QuernStrand stacks = {part,
                          QUERN_NONE,
                          part->n_blocks,
                          g_array_steal(frames, NULL),
                          part->n_blocks,
                          part->n_calls,
                          QUERN_RULE_CALL_TREE,
                          1,
                          NULL,
                          g_steal_pointer(&frame_ends)};
    return g_memdup2(&stacks, sizeof stacks);
}

void quern_strand_free_stacks(QuernStrand *self)
{
    quern_part_unref(self->part);
    g_clear_pointer(&self->frame_ends, g_array_unref);
    g_free((gpointer)self->frames);
    g_free(self);
}
