#include "model/quern-control-flow.h"

#include "model/quern-dominators.h"

/* What the sites say of one instruction. */
typedef struct {
    guint64 address;
    guint32 host; /* the real function that it lies in */
    gint64 weight;
    gint64 n_instructions; /* by the event Ir */
    gint64 n_calls;
    gint64 n_tests; /* of its conditional jump */
    gint64 n_jumps_out;
    gint64 n_jumps_in;
    gboolean always_jumps;
} Facts;

typedef struct {
    guint64 from;
    guint64 to;
    gint64 count;
} Jump;

typedef struct {
    QuernControlFlow *flow;
    guint32 ir_event; /* QUERN_NONE unless that counts executions */
    guint32 host;
    GArray *facts;
    QuernIndex index;
    GArray *jumps;
} Survey;

static void add(gint64 *sum, gint64 value)
{
    *sum = quern_add_saturated(*sum, MAX(value, 0));
}

static gboolean has_address(gconstpointer facts, guint32 item, gconstpointer address)
{
    return ((const Facts *)facts)[item].address == *(const guint64 *)address;
}

static Facts *ensure_facts(Survey *self, guint64 address)
{
    guint32 hash = quern_hash_pair(address, 0);
    guint32 item = quern_index_find(&self->index, hash, has_address, self->facts->data, &address);
    if (item == QUERN_NONE)
        quern_index_add(
            &self->index, hash,
            item = g_array_append_vals(self->facts, &(Facts){address, .host = self->host}, 1)->len -
                   1);
    return &g_array_index(self->facts, Facts, item);
}

static void note_site(const QuernPart *part, const QuernSite *site, gpointer data)
{
    Survey *self = data;
    Facts *facts = ensure_facts(self, site->at.address);
    if (site->kind == QUERN_SITE_CALL) {
        add(&facts->n_calls, site->count);
    } else if (site->kind == QUERN_SITE_COST) {
        for (guint column = 0; column < part->header.width; column++) {
            add(&facts->weight, part->header.events[column] == 0 ? site->costs[column] : 0);
            add(&facts->n_instructions,
                part->header.events[column] == self->ir_event ? site->costs[column] : 0);
        }
    } else {
        self->flow->has_jumps = TRUE;
        add(&facts->n_tests, site->conditional ? site->executed : 0);
        add(&facts->n_jumps_out, site->count);
        facts->always_jumps |= !site->conditional;
        if (site->target_function == QUERN_NONE && site->count > 0)
            g_array_append_vals(self->jumps,
                                &(Jump){site->at.address, site->target.address, site->count}, 1);
    }
}

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(*(const guint64 *)a, *(const guint64 *)b);
}

/* Another tool's "Ir" may weigh its instructions. Valgrind's agrees with its jumps. */
static gboolean counts_executions(const Survey *self)
{
    gint64 votes = 0;
    for (guint i = 0; i < self->facts->len; i++) {
        const Facts *facts = &g_array_index(self->facts, Facts, i);
        votes += facts->n_tests == 0 ? 0 : facts->n_tests == facts->n_instructions ? 1 : -1;
    }
    return self->ir_event != QUERN_NONE && votes >= 0;
}

static void survey(Survey *self, QuernCosts *costs, guint32 function)
{
    const QuernStrandIndex *index = quern_costs_index_sites(costs);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    gboolean is_valgrinds = TRUE;
    for (guint event = 0; event < costs->n_events; event++)
        self->ir_event =
            g_str_equal(costs->profile->events[event].name, "Ir") ? event : self->ir_event;
    quern_index_init(&self->index);
    for (gsize i = index->starts[function];
         i < index->starts[function + 1] && !quern_is_cancelled(); i++) {
        const QuernPart *part = quern_strand_get_whole(&costs->strands[index->items[i].strand]);
        /* Samples tell of no jumps. */
        if (part->stacks)
            continue;
        const QuernSiteRun *run = &part->runs[index->items[i].index];
        self->host = quern_profile_get_function_of_node(
            costs->profile, quern_inlining_get_host(costs->profile->inlining, run->node));
        is_valgrinds &=
            part->header.creator && g_str_has_prefix(part->header.creator, "callgrind-");
        if (part->header.has_addresses && g_hash_table_add(seen, (gpointer)run->bytes))
            quern_site_run_unpack(run, part, note_site, self);
    }
    /* A target with no cost is still where a block starts. */
    for (guint i = 0; i < self->jumps->len; i++) {
        const Jump *jump = &g_array_index(self->jumps, Jump, i);
        self->host = ensure_facts(self, jump->from)->host;
        add(&ensure_facts(self, jump->to)->n_jumps_in, jump->count);
    }
    quern_index_clear(&self->index);
    self->ir_event = is_valgrinds || counts_executions(self) ? self->ir_event : QUERN_NONE;
    g_array_sort(self->facts, compare_addresses);
}

/* -1 if the profile does not tell. A call's cost has that of the PLT, which Valgrind skips. */
static gint64 count_executions(const Survey *self, const Facts *facts)
{
    if (self->ir_event != QUERN_NONE && facts->n_calls == 0)
        return facts->n_instructions;
    if (facts->n_tests > 0 || facts->always_jumps)
        return MAX(facts->n_tests, facts->n_jumps_out);
    return facts->n_calls > 0 ? facts->n_calls : -1;
}

static void list_blocks(const Survey *self)
{
    QuernControlFlow *flow = self->flow;
    QuernBasicBlock *block = NULL;
    for (guint32 i = 0; i < self->facts->len; i++) {
        const Facts *facts = &g_array_index(self->facts, Facts, i);
        gint64 count = count_executions(self, facts);
        /* A count that changes by itself shows a return, a throw, or where one lands. */
        if (!block || facts->n_jumps_in > 0 || facts[-1].n_jumps_out > 0 ||
            facts[-1].always_jumps || facts[-1].host != facts->host ||
            (count >= 0 && block->count >= 0 && count != block->count && facts->n_calls == 0 &&
             facts[-1].n_calls == 0))
            block = quern_control_flow_get_block(
                flow, g_array_append_vals(flow->blocks, &(QuernBasicBlock){i, i, -1, QUERN_NONE}, 1)
                              ->len -
                          1);
        block->end++;
        block->count = block->count < 0 || (block->end == block->first + 2 && facts[-1].n_calls > 0)
                           ? count
                           : block->count;
        g_array_append_vals(
            flow->instructions,
            &(QuernFlowInstruction){facts->address, flow->blocks->len - 1, facts->weight}, 1);
    }
}

/* What falls through from one block to the next is what neither jumps away nor has jumped there.
 * A block with no count of its own gets what reaches it. */
static void add_falls(const Survey *self)
{
    QuernControlFlow *flow = self->flow;
    const Facts *facts = (gconstpointer)self->facts->data;
    gint64 offered = 0; /* by the block before; -1 if that is not known */
    for (guint32 i = 0; i < flow->blocks->len; i++) {
        QuernBasicBlock *block = quern_control_flow_get_block(flow, i);
        const Facts *first = &facts[block->first];
        const Facts *last = &facts[block->end - 1];
        gint64 wanted =
            block->count < 0 ? MAX(offered, 0) : MAX(block->count - first->n_jumps_in, 0);
        gint64 fall = i == 0 || first[-1].host != first->host ? 0
                      : offered < 0                           ? wanted
                                                              : MIN(offered, wanted);
        if (fall > 0 || (offered < 0 && block->count < 0))
            g_array_append_vals(flow->branches, &(QuernBranch){i - 1, i, .count = fall}, 1);
        gboolean is_known = block->count >= 0 || fall > 0 || first->n_jumps_in > 0;
        block->count =
            block->count >= 0 ? block->count : quern_add_saturated(fall, first->n_jumps_in);
        gint64 n_ends = MAX(last->n_calls == 0 ? count_executions(self, last) : -1, block->count);
        offered = last->always_jumps ? 0 : is_known ? MAX(n_ends - last->n_jumps_out, 0) : -1;
    }
}

static int compare_branches(gconstpointer a_data, gconstpointer b_data)
{
    const QuernBranch *a = a_data;
    const QuernBranch *b = b_data;
    return a->from != b->from ? QUERN_COMPARE(a->from, b->from) : QUERN_COMPARE(a->to, b->to);
}

static guint32 find_block(const QuernControlFlow *self, guint64 address)
{
    return quern_control_flow_get_instruction(self, quern_control_flow_find(self, address))->block;
}

static void list_branches(const Survey *self)
{
    GArray *branches = self->flow->branches;
    add_falls(self);
    for (guint i = 0; i < self->jumps->len; i++) {
        const Jump *jump = &g_array_index(self->jumps, Jump, i);
        g_array_append_vals(branches,
                            &(QuernBranch){find_block(self->flow, jump->from),
                                           find_block(self->flow, jump->to), .count = jump->count},
                            1);
    }
    g_array_sort(branches, compare_branches);
    QuernBranch *all = (gpointer)branches->data;
    guint n_kept = 0;
    for (guint i = 0; i < branches->len; i++) {
        if (n_kept > 0 && compare_branches(&all[n_kept - 1], &all[i]) == 0)
            add(&all[n_kept - 1].count, all[i].count);
        else
            all[n_kept++] = all[i];
    }
    g_array_set_size(branches, n_kept);
}

/* Vertex 0 calls the function; block N is vertex N + 1. Returns their ranks. */
static guint32 *rank_blocks(const QuernControlFlow *self, GArray *arcs)
{
    g_autofree gint64 *arriving = g_new0(gint64, self->blocks->len + 1);
    for (guint i = 0; i < self->branches->len; i++)
        add(&arriving[quern_control_flow_get_branch(self, i)->to],
            quern_control_flow_get_branch(self, i)->count);
    for (guint32 i = 0; i < self->blocks->len; i++)
        if (arriving[i] == 0)
            g_array_append_vals(arcs, &(QuernArc){0, i + 1}, 1);
    for (guint i = 0; i < self->branches->len; i++) {
        const QuernBranch *branch = quern_control_flow_get_branch(self, i);
        g_array_append_vals(arcs, &(QuernArc){branch->from + 1, branch->to + 1}, 1);
    }
    guint32 *ranks = quern_rank_vertices(self->blocks->len + 1, arcs);
    for (guint i = 0; i < arcs->len; i++) {
        QuernArc *arc = &g_array_index(arcs, QuernArc, i);
        *arc = (QuernArc){ranks[arc->from], ranks[arc->to]};
    }
    return ranks;
}

/* Lists of branches, by the block that they enter. */
typedef struct {
    guint32 *first;
    guint32 *next;
} Arrivals;

/* Goes back from the branches that close it. The loops inside it are known by then. */
static void add_loop(QuernControlFlow *self, guint32 head, Arrivals arrivals, GArray *pending)
{
    guint32 number = self->loops->len;
    QuernNaturalLoop loop = {head, QUERN_NONE, 1,
                             .turns = quern_control_flow_get_block(self, head)->count};
    gint64 n_repeats = 0;
    for (guint32 i = arrivals.first[head]; i != QUERN_NONE; i = arrivals.next[i]) {
        const QuernBranch *branch = quern_control_flow_get_branch(self, i);
        if (branch->closes_loop) {
            add(&n_repeats, branch->count);
            g_array_append_val(pending, branch->from);
        }
    }
    if (pending->len == 0)
        return;
    /* One that began in an earlier dump is entered once, as far as this one goes. */
    loop.entries = MAX(loop.turns - n_repeats, 1);
    g_array_append_val(self->loops, loop);
    quern_control_flow_get_block(self, head)->loop = number;
    while (pending->len > 0) {
        guint32 block = g_array_index(pending, guint32, pending->len - 1);
        guint32 *around = &quern_control_flow_get_block(self, block)->loop;
        g_array_set_size(pending, pending->len - 1);
        for (; *around < number; around = &quern_control_flow_get_loop(self, *around)->outer)
            block = quern_control_flow_get_loop(self, *around)->head;
        if (*around == number)
            continue;
        *around = number;
        for (guint32 i = arrivals.first[block]; i != QUERN_NONE; i = arrivals.next[i])
            g_array_append_val(pending, quern_control_flow_get_branch(self, i)->from);
    }
}

static void find_loops(QuernControlFlow *self)
{
    guint32 n_blocks = self->blocks->len;
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    g_autofree guint32 *ranks = rank_blocks(self, arcs);
    g_autofree guint32 *dominators = quern_find_dominators(n_blocks + 1, arcs);
    g_autofree guint32 *first = quern_new_indices(n_blocks);
    g_autofree guint32 *next = quern_new_indices(self->branches->len);
    for (guint32 i = 0; i < self->branches->len; i++) {
        QuernBranch *branch = quern_control_flow_get_branch(self, i);
        guint32 above = ranks[branch->from + 1];
        branch->goes_back = above >= ranks[branch->to + 1];
        while (above > ranks[branch->to + 1])
            above = dominators[above];
        branch->closes_loop = above == ranks[branch->to + 1];
        next[i] = first[branch->to];
        first[branch->to] = i;
    }
    g_autofree guint32 *by_rank = g_new0(guint32, n_blocks + 1);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 block = 0; block < n_blocks; block++)
        by_rank[ranks[block + 1]] = block;
    for (guint32 rank = n_blocks; rank > 0 && !quern_is_cancelled(); rank--)
        add_loop(self, by_rank[rank], (Arrivals){first, next}, pending);
    for (guint32 i = self->loops->len; i-- > 0;) {
        QuernNaturalLoop *loop = quern_control_flow_get_loop(self, i);
        loop->depth +=
            loop->outer == QUERN_NONE ? 0 : quern_control_flow_get_loop(self, loop->outer)->depth;
    }
}

QuernControlFlow *quern_control_flow_new(QuernCosts *costs, guint32 function)
{
    g_return_val_if_fail(function < costs->n_functions, NULL);
    QuernControlFlow *self = g_new(QuernControlFlow, 1);
    *self = (QuernControlFlow){g_array_new(FALSE, FALSE, sizeof(QuernFlowInstruction)),
                               g_array_new(FALSE, FALSE, sizeof(QuernBasicBlock)),
                               g_array_new(FALSE, FALSE, sizeof(QuernBranch)),
                               g_array_new(FALSE, FALSE, sizeof(QuernNaturalLoop)), FALSE};
    QuernCosts *side = quern_costs_get_side(costs, QUERN_NEW);
    g_autoptr(GArray) facts = g_array_new(FALSE, FALSE, sizeof(Facts));
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    Survey found = {self, QUERN_NONE, .facts = facts, .jumps = jumps};
    if (function < side->n_functions)
        survey(&found, side, function);
    list_blocks(&found);
    list_branches(&found);
    find_loops(self);
    return self;
}

void quern_control_flow_free(QuernControlFlow *self)
{
    g_array_unref(self->instructions);
    g_array_unref(self->blocks);
    g_array_unref(self->branches);
    g_array_unref(self->loops);
    g_free(self);
}

guint32 quern_control_flow_find(const QuernControlFlow *self, guint64 address)
{
    const QuernFlowInstruction *all = (gconstpointer)self->instructions->data;
    const QuernFlowInstruction *found =
        all ? bsearch(&address, all, self->instructions->len, sizeof *all, compare_addresses)
            : NULL;
    return found ? (guint32)(found - all) : QUERN_NONE;
}
