#include "model/quern-replay.h"

#include "base/quern-index.h"

/* A call that has not been left yet. */
typedef struct {
    guint32
        frame; /* its own if it is shown, else that of the nearest caller that is, or the outside */
    guint32 origin; /* if it is not shown: the frame through which that caller was left */
    bool is_shown;
    bool is_kept;  /* its self cost counts */
    guint32 piece; /* for the visitor, like the next */
    guint32 place;
    guint64 number;    /* in the log */
    guint64 inside;    /* the set of selections that have a chosen frame on its stack */
    guint64 n_waiting; /* of its callees */
    guint64 n_shown;   /* the calls that it makes after pruning */
    gint64 costs[];    /* its self cost, and then what is kept of its inclusive cost */
} Call;

typedef struct Walk Walk;
struct Walk {
    const QuernStrand *strand;
    const GArray *selections;
    const guint32 *functions;
    /* Optional, and only for calls that are kept. @caller is the call around it, shown or not. */
    void (*enter)(Walk *self, const Call *caller, Call *call);
    void (*leave)(Walk *self, const Call *call);
    guint width;
    GArray *stack; /* the first one stands for the outside */
    guint32 depth;
    guint64 n_calls;
    guint8 *has_samples; /* by call, if some may have lost all of theirs */
};

static Call *get_call(const Walk *self, guint32 depth)
{
    return (gpointer)(self->stack->data + depth * (sizeof(Call) + self->width * sizeof(gint64[2])));
}

static void leave_call(Walk *self)
{
    Call *call = get_call(self, self->depth--);
    Call *caller = get_call(self, self->depth);
    gint64 *kept = call->costs + self->width;
    for (guint column = 0; column < self->width; column++) {
        kept[column] = quern_add_saturated(kept[column], call->is_kept ? call->costs[column] : 0);
        caller->costs[self->width + column] =
            quern_add_saturated(caller->costs[self->width + column], kept[column]);
    }
    caller->n_shown += call->is_shown ? 1 : call->n_shown;
    if (call->is_kept && self->leave)
        self->leave(self, call);
}

static void judge(const Walk *self, Call *call, guint32 function)
{
    for (guint i = 0; i < self->selections->len; i++) {
        const QuernSelection *selection = &g_array_index(self->selections, QuernSelection, i);
        gboolean is_chosen = call->is_shown && selection->is_chosen[function];
        gboolean was_inside = (call->inside >> i & 1) != 0;
        call->inside |= (guint64)is_chosen << i;
        if (selection->kind == QUERN_PRUNE_HIDE)
            call->is_shown &= !is_chosen;
        else if (selection->kind == QUERN_PRUNE_COLLAPSE)
            call->is_shown &= !was_inside;
        else if ((selection->kind == QUERN_PRUNE_DROP) == (was_inside || is_chosen))
            call->is_shown = call->is_kept = FALSE;
    }
}

static void enter_call(const QuernLoggedCall *logged, gpointer data)
{
    Walk *self = data;
    if (!self->strand || (++self->n_calls % 65536 == 0 && quern_is_cancelled())) {
        self->strand = NULL;
        return;
    }
    while (self->depth > 0 && get_call(self, self->depth)->n_waiting == 0)
        leave_call(self);
    if (++self->depth == self->stack->len)
        g_array_set_size(self->stack, self->depth * 2);
    Call *call = get_call(self, self->depth);
    Call *caller = get_call(self, self->depth - 1);
    guint32 frame = quern_strand_get_block(self->strand, logged->block).frame->identity;
    *call = (Call){.origin = caller->is_shown || !caller->is_kept ? frame : caller->origin,
                   .is_shown = TRUE,
                   .is_kept = TRUE,
                   .number = self->n_calls - 1,
                   .inside = caller->inside,
                   .n_waiting = logged->n_callees};
    judge(self, call, self->functions[frame]);
    if (self->has_samples && !self->has_samples[call->number])
        call->is_shown = call->is_kept = FALSE;
    call->frame = call->is_shown ? frame : caller->frame;
    caller->n_waiting--;
    for (guint column = 0; column < self->width; column++) {
        call->costs[column] = logged->costs[column];
        call->costs[self->width + column] = 0;
        caller->costs[column] =
            quern_subtract_saturated(caller->costs[column], call->costs[column]);
    }
    if (call->is_kept && self->enter)
        self->enter(self, caller, call);
}

static void walk_once(Walk *self)
{
    const QuernCallLog *log = self->strand->part->call_log;
    self->width = log->width;
    g_autoptr(GArray) stack = self->stack =
        g_array_new(FALSE, TRUE, (guint)(sizeof(Call) + log->width * sizeof(gint64[2])));
    g_array_set_size(stack, 2);
    get_call(self, 0)->frame = self->strand->n_frames - 1;
    quern_call_log_replay(log, enter_call, self);
    while (self->depth > 0)
        leave_call(self);
}

typedef struct {
    Walk walk;
    guint8 *has_samples;
} Survey;

static void leave_into_survey(Walk *walk, const Call *call)
{
    for (guint column = 0; column < walk->width; column++)
        ((Survey *)walk)->has_samples[call->number] |= call->costs[walk->width + column] != 0;
}

/* A real call is still there when all that it cost is dropped, but a sampled one is not. */
static void walk(Walk *self)
{
    const QuernStacks *stacks = self->strand->part->stacks;
    gboolean drops = FALSE;
    for (guint i = 0; stacks && i < self->selections->len; i++)
        drops |= g_array_index(self->selections, QuernSelection, i).kind == QUERN_PRUNE_DROP;
    g_autofree guint8 *has_samples = drops ? g_new0(guint8, stacks->entries->len + 1) : NULL;
    Survey survey = {{self->strand, self->selections, self->functions, .leave = leave_into_survey},
                     has_samples};
    if (drops)
        walk_once(&survey.walk);
    self->has_samples = has_samples;
    walk_once(self);
    self->has_samples = NULL;
}

/* Under recursion, a frame or a pair counts each moment once. */
typedef struct {
    guint32 n_open; /* calls from its one end to its other that have not been left */
    guint32 first;  /* the first piece with the same ends, which counts those */
    guint32 own;    /* the piece with the self cost of its callee */
    gboolean is_seen;
    gint64 estimate; /* in the first column */
} Tally;

typedef struct {
    Walk walk;
    QuernNet *net;
    guint32 *vertices; /* by frame */
    guint32 *depths;   /* by vertex: how often it is on the stack */
    gint64 *sizes;     /* a vector by vertex */
    GArray *tallies;   /* by piece */
    QuernIndex by_origin;
    QuernIndex by_ends;
} Summing;

static gboolean has_same_ends(gconstpointer net, guint32 item, gconstpointer key)
{
    const QuernPiece *piece = quern_net_get_piece(net, item);
    return piece->from == ((const QuernPiece *)key)->from &&
           piece->to == ((const QuernPiece *)key)->to;
}

static gboolean is_same_piece(gconstpointer net, guint32 item, gconstpointer key)
{
    return has_same_ends(net, item, key) &&
           quern_net_get_piece(net, item)->origin == ((const QuernPiece *)key)->origin;
}

static guint32 hash_piece(const QuernPiece *piece)
{
    return quern_hash_pair((guint64)piece->from << 32 | piece->origin, piece->to);
}

static Tally *get_tally(const Summing *self, guint32 piece)
{
    return &g_array_index(self->tallies, Tally, piece);
}

static void index_piece(Summing *self, guint32 index)
{
    const QuernPiece *piece = quern_net_get_piece(self->net, index);
    guint32 hash = quern_hash_pair(piece->from, piece->to);
    guint32 first = quern_index_find(&self->by_ends, hash, has_same_ends, self->net, piece);
    if (first == QUERN_NONE)
        quern_index_add(&self->by_ends, hash, first = index);
    quern_index_add(&self->by_origin, hash_piece(piece), index);
    g_array_append_vals(self->tallies,
                        &(Tally){.first = first, .own = QUERN_NONE, .estimate = piece->cost[0]}, 1);
}

static guint32 ensure_piece(Summing *self, guint32 from, guint32 origin, guint32 to)
{
    QuernPiece key = {.from = from, .origin = origin, .to = to};
    guint32 index =
        quern_index_find(&self->by_origin, hash_piece(&key), is_same_piece, self->net, &key);
    if (index == QUERN_NONE) {
        quern_net_add_piece(self->net, from, origin, to);
        index_piece(self, index = self->net->pieces->len - 1);
    }
    get_tally(self, index)->is_seen = TRUE;
    return index;
}

static void enter_into_net(Walk *walk, const Call *caller, Call *call)
{
    Summing *self = (Summing *)walk;
    if (!call->is_shown && !caller->is_shown && caller->is_kept) {
        call->piece = caller->piece;
        return;
    }
    guint32 vertex = call->is_shown ? self->vertices[call->frame] : QUERN_NONE;
    call->piece = ensure_piece(self, self->vertices[caller->frame], call->origin, vertex);
    quern_net_get_piece(self->net, call->piece)->count += caller != get_call(walk, 0);
    if (!call->is_shown)
        return;
    if (get_tally(self, call->piece)->own == QUERN_NONE) {
        guint32 own = ensure_piece(self, vertex, QUERN_NONE, QUERN_NONE);
        get_tally(self, call->piece)->own = own;
    }
    get_tally(self, get_tally(self, call->piece)->first)->n_open++;
    self->depths[vertex]++;
}

static void add_costs(const Walk *self, gint64 *sums, const gint64 *costs)
{
    for (guint column = 0; column < self->width; column++)
        sums[column] = quern_add_saturated(sums[column], costs[column]);
}

static void leave_into_net(Walk *walk, const Call *call)
{
    Summing *self = (Summing *)walk;
    const Tally *tally = get_tally(self, call->piece);
    add_costs(walk, quern_net_get_piece(self->net, call->is_shown ? tally->own : call->piece)->cost,
              call->costs);
    if (!call->is_shown)
        return;
    QuernPiece *piece = quern_net_get_piece(self->net, call->piece);
    if (--get_tally(self, tally->first)->n_open == 0)
        add_costs(walk, piece->cost, call->costs + walk->width);
    if (--self->depths[piece->to] == 0)
        add_costs(walk, self->sizes + (gsize)piece->to * walk->width, call->costs + walk->width);
}

static guint64 mark_logged_columns(const QuernNet *net)
{
    guint64 marks = QUERN_MARK_CALLS;
    for (guint column = 0; column < net->strand->part->call_log->width; column++)
        marks |= quern_net_get_mark(net, column);
    return marks;
}

static void forget_estimates(Summing *self)
{
    QuernNet *net = self->net;
    guint64 logged = mark_logged_columns(net);
    for (guint32 i = 0; i < net->pieces->len; i++) {
        QuernPiece *piece = quern_net_get_piece(net, i);
        piece->is_whole &= piece->marks == 0 && !piece->is_misplaced;
        piece->is_misplaced = FALSE;
        piece->marks &= ~logged;
        piece->count = 0;
        index_piece(self, i);
        memset(piece->cost, 0, net->strand->part->call_log->width * sizeof(gint64));
    }
    for (guint32 vertex = 0; vertex < net->vertices->len; vertex++) {
        quern_net_get_vertex(net, vertex)->marks &= ~logged;
        self->vertices[quern_net_get_vertex(net, vertex)->frame] = vertex;
    }
    net->total_marks &= ~logged;
}

/* What the estimates gave to calls that were never made stays only as self cost of other columns.
 */
static void keep_what_was_seen(Summing *self)
{
    QuernNet *net = self->net;
    const QuernStrand *strand = net->strand;
    guint width = self->walk.width;
    for (guint32 vertex = QUERN_TOP + 1; vertex < net->vertices->len; vertex++) {
        gint64 *size = quern_net_get_size(net, vertex);
        quern_net_get_vertex(net, vertex)->is_gone = TRUE;
        memcpy(size, self->sizes + (gsize)vertex * width, width * sizeof *size);
        memset(size - net->width, 0, width * sizeof *size);
    }
    for (guint32 i = 0; i < strand->n_blocks; i++) {
        QuernBlock block = quern_strand_get_block(strand, i);
        block.inclusive.n = MIN(block.inclusive.n, width);
        quern_columns_add_to(block.inclusive,
                             quern_net_get_size(net, self->vertices[block.frame->identity]) -
                                 net->width);
    }
    for (guint32 i = 0; i < net->pieces->len; i++)
        if (get_tally(self, i)->is_seen)
            quern_net_get_vertex(net, quern_net_get_piece(net, i)->from)->is_gone = FALSE;
    memset(net->totals, 0, sizeof net->totals);
    for (guint32 i = 0; i < net->pieces->len; i++) {
        QuernPiece *piece = quern_net_get_piece(net, i);
        piece->is_whole &= piece->cost[0] == get_tally(self, i)->estimate;
        if (piece->to == QUERN_NONE ? quern_net_get_vertex(net, piece->from)->is_gone
                                    : !get_tally(self, i)->is_seen)
            piece->from = QUERN_NONE;
        for (guint column = 0;
             piece->to == QUERN_NONE && piece->from != QUERN_NONE && column < net->width; column++)
            net->totals[column] = quern_add_saturated(net->totals[column], piece->cost[column]);
    }
}

void quern_replay_into_net(QuernNet *net, const GArray *selections, const guint32 *functions)
{
    g_return_if_fail(net->strand->part->call_log);
    g_autofree guint32 *vertices = g_new0(guint32, net->strand->n_frames);
    g_autofree guint32 *depths = g_new0(guint32, net->vertices->len);
    g_autofree gint64 *sizes = g_new0(gint64, (gsize)net->vertices->len * net->width + 1);
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(Tally));
    Summing self = {
        {net->strand, selections, functions, enter_into_net, leave_into_net, .width = 0},
        net,
        vertices,
        depths,
        sizes,
        .tallies = tallies};
    quern_index_init(&self.by_origin);
    quern_index_init(&self.by_ends);
    quern_net_tidy(net);
    forget_estimates(&self);
    walk(&self.walk);
    keep_what_was_seen(&self);
    quern_index_clear(&self.by_origin);
    quern_index_clear(&self.by_ends);
}

typedef struct {
    Walk walk;
    GArray *sites;
    GArray *depths; /* by site: how often its call is on the stack */
    QuernIndex index;
} Placing;

static gboolean is_same_site(gconstpointer sites, guint32 item, gconstpointer key)
{
    const QuernSampledSite *a = quern_sampled_sites_get(sites, item);
    const QuernSampledSite *b = key;
    return a->frame == b->frame && a->place == b->place && a->callee == b->callee &&
           a->is_hidden == b->is_hidden;
}

static guint32 ensure_site(Placing *self, const QuernSampledSite *key)
{
    guint32 hash = quern_hash_pair((guint64)key->frame << 32 | key->place, key->callee);
    guint32 site = quern_index_find(&self->index, hash, is_same_site, self->sites, key);
    if (site != QUERN_NONE)
        return site;
    quern_index_add(&self->index, hash, site = self->sites->len);
    *quern_sampled_sites_get(g_array_set_size(self->sites, site + 1), site) = *key;
    g_array_set_size(self->depths, site + 1);
    return site;
}

/* A call that is not shown has the place where its nearest caller that is shown was left. */
static void enter_into_sites(Walk *walk, const Call *caller, Call *call)
{
    Placing *self = (Placing *)walk;
    const QuernPart *part = walk->strand->part;
    guint32 entry = part->logged_entries[call->number];
    call->place =
        call->is_shown ? quern_stacks_get_entry(part->stacks, entry)->place : caller->place;
    const QuernPlace *place = quern_stacks_get_place(part->stacks, entry);
    call->piece = QUERN_NONE;
    if (caller->frame == get_call(walk, 0)->frame)
        return;
    call->piece = ensure_site(
        self, &(QuernSampledSite){
                  caller->frame, caller->place, call->is_shown ? call->frame : call->origin,
                  !call->is_shown,
                  call->is_shown && place->is_inlined &&
                      place->address ==
                          g_array_index(part->stacks->places, QuernPlace, caller->place).address});
    g_array_index(self->depths, guint32, call->piece) += call->is_shown;
}

static void leave_into_sites(Walk *walk, const Call *call)
{
    Placing *self = (Placing *)walk;
    gint64 any = 0;
    for (guint column = 0; column < walk->width; column++)
        any |= call->costs[column];
    guint32 own =
        call->is_shown && any != 0
            ? ensure_site(self, &(QuernSampledSite){call->frame, call->place, .callee = QUERN_NONE})
        : call->is_shown ? QUERN_NONE
                         : call->piece;
    if (own != QUERN_NONE)
        add_costs(walk, quern_sampled_sites_get(self->sites, own)->cost, call->costs);
    if (call->is_shown && call->piece != QUERN_NONE &&
        --g_array_index(self->depths, guint32, call->piece) == 0)
        add_costs(walk, quern_sampled_sites_get(self->sites, call->piece)->cost,
                  call->costs + walk->width);
}

GArray *quern_replay_into_sites(const QuernStrand *whole, const GArray *selections,
                                const guint32 *functions)
{
    g_return_val_if_fail(whole->part->stacks, NULL);
    guint size = (guint)(sizeof(QuernSampledSite) + whole->part->header.width * sizeof(gint64));
    g_autoptr(GArray) depths = g_array_new(FALSE, TRUE, sizeof(guint32));
    Placing self = {{whole, selections, functions, enter_into_sites, .leave = leave_into_sites},
                    g_array_new(FALSE, TRUE, size),
                    .depths = depths};
    quern_index_init(&self.index);
    walk(&self.walk);
    quern_index_clear(&self.index);
    return self.sites;
}

typedef struct {
    Walk walk;
    guint8 *fates;
} Judging;

static void enter_into_fates(Walk *walk, const Call *caller, Call *call)
{
    ((Judging *)walk)->fates[walk->strand->part->logged_entries[call->number]] =
        call->is_shown ? QUERN_FATE_SHOWN : QUERN_FATE_HIDDEN;
}

guint8 *quern_replay_into_fates(const QuernStrand *whole, const GArray *selections,
                                const guint32 *functions)
{
    g_return_val_if_fail(whole->part->stacks, NULL);
    Judging self = {{whole, selections, functions, .enter = enter_into_fates},
                    g_new0(guint8, whole->part->stacks->entries->len + 1)};
    walk(&self.walk);
    return self.fates;
}

typedef struct {
    Walk walk;
    QuernPart *part;
    gint64 outside[QUERN_MAX_EVENTS];
    gboolean has_outside;
} Logging;

static void leave_into_log(Walk *walk, const Call *call)
{
    Logging *self = (Logging *)walk;
    add_costs(walk, self->part->totals, call->costs);
    if (call->is_shown) {
        quern_call_log_add(self->part->call_log, call->frame, call->n_shown,
                           call->costs + walk->width, walk->width);
    } else if (call->frame == get_call(walk, 0)->frame) {
        add_costs(walk, self->outside, call->costs);
        self->has_outside = TRUE;
    }
}

QuernPart *quern_replay_into_log(const QuernStrand *whole, const GArray *selections,
                                 const guint32 *functions)
{
    g_return_val_if_fail(whole->part->call_log, NULL);
    QuernPart *part = quern_part_new(&whole->part->header);
    guint width = whole->part->call_log->width;
    part->own_arena = quern_arena_new(NULL);
    part->call_log = quern_call_log_new(part->own_arena, width);
    part->n_blocks = whole->n_frames;
    part->block_nodes = g_new(guint32, part->n_blocks);
    part->self_costs = quern_packed_costs_new();
    for (guint32 i = 0; i < part->n_blocks; i++)
        part->block_nodes[i] = i;
    Logging self = {{whole, selections, functions, NULL, .leave = leave_into_log}, .part = part};
    walk(&self.walk);
    if (self.has_outside)
        quern_call_log_add(part->call_log, whole->n_frames - 1, 0, self.outside, width);
    quern_call_log_close(part->call_log);
    return part;
}
