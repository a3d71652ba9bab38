#include "model/quern-line-costs.h"

#include "base/quern-index.h"
#include "model/quern-function-sites.h"

/* A call or jump of a line. One line can have very many. */
typedef struct {
    const QuernLineCost *line;
    guint64 target; /* a function, an address or a line */
    guint32 file;
    enum {
        CALL,
        INLINED_CALL,
        JUMP,
        CONDITIONAL_JUMP
    } kind;
    guint index; /* among the line's calls or jumps */
} Exit;

typedef struct {
    const QuernCosts *costs;
    const QuernCosts *side;
    gboolean by_instruction;
    GHashTable *moves;
    GHashTable *by_position;
    GHashTable *exits;
    GPtrArray *lines;
    GHashTable *frames; /* the only ones that count, or NULL */
} Gathering;

QuernLineCost *quern_line_cost_new(const QuernCosts *costs, QuernPosition at)
{
    QuernLineCost *line = g_malloc0(sizeof(QuernLineCost) + costs->n_slots * sizeof(gint64[2]));
    *line = (QuernLineCost){at,
                            g_ptr_array_new_with_free_func(g_free),
                            g_ptr_array_new_with_free_func(g_free),
                            g_array_new(FALSE, FALSE, sizeof(QuernJump)),
                            line->vector + costs->n_slots,
                            QUERN_NONE,
                            QUERN_NONE,
                            NULL};
    return line;
}

static void free_line(gpointer data)
{
    QuernLineCost *line = data;
    g_clear_pointer(&line->inlined_frames, g_hash_table_unref);
    g_ptr_array_unref(line->calls);
    g_ptr_array_unref(line->hidden);
    g_array_unref(line->jumps);
    g_free(line);
}

GPtrArray *quern_line_costs_new(void)
{
    return g_ptr_array_new_with_free_func(free_line);
}

static guint hash_exit(gconstpointer data)
{
    const Exit *way = data;
    return quern_hash_pair(GPOINTER_TO_SIZE(way->line), way->target + ((guint64)way->file << 32));
}

static gboolean is_same_exit(gconstpointer a_data, gconstpointer b_data)
{
    const Exit *a = a_data;
    const Exit *b = b_data;
    return a->line == b->line && a->target == b->target && a->file == b->file && a->kind == b->kind;
}

/* The index of the same exit if it is known, else the one that @way proposes. */
static guint find_exit(const Gathering *self, Exit way)
{
    const Exit *known = g_hash_table_lookup(self->exits, &way);
    if (!known)
        g_hash_table_add(self->exits, g_memdup2(&way, sizeof way));
    return known ? known->index : way.index;
}

static guint hash_line(gconstpointer data)
{
    const QuernPosition *at = data;
    return quern_hash_pair(at->file, at->line);
}

static gboolean is_same_line(gconstpointer a, gconstpointer b)
{
    return ((const QuernPosition *)a)->file == ((const QuernPosition *)b)->file &&
           ((const QuernPosition *)a)->line == ((const QuernPosition *)b)->line;
}

/* A line that a damaged file has taken below 0 or beyond all reason is no line. */
static QuernPosition simplify(const Gathering *self, QuernPosition at)
{
    const guint64 *moved = self->moves ? g_hash_table_lookup(self->moves, &at.address) : NULL;
    at.address = moved ? *moved : at.address;
    return (QuernPosition){self->by_instruction ? at.address : 0,
                           at.line > G_MAXINT32 ? 0 : at.line, at.file};
}

static QuernLineCost *ensure_line(Gathering *self, QuernPosition at)
{
    QuernLineCost *line = g_hash_table_lookup(self->by_position, &at);
    if (!line) {
        line = quern_line_cost_new(self->costs, at);
        g_hash_table_insert(self->by_position, &line->at, line);
        g_ptr_array_add(self->lines, line);
    }
    return line;
}

static void add_call(const Gathering *self, QuernLineCost *line, const QuernFunctionSite *call)
{
    const QuernSite *site = &call->site;
    QuernPair pair = {call->frame, &call->strand->frames[site->callee], site->count,
                      quern_strand_view(call->strand, site->costs), call->marks};
    if (call->is_hidden) {
        quern_hidden_costs_add(line->hidden, self->costs, call->strand, &pair);
        return;
    }
    gboolean is_inlined = call->inlined == pair.callee;
    guint i = find_exit(self, (Exit){line, pair.callee->function, 0,
                                     is_inlined ? INLINED_CALL : CALL, line->calls->len});
    if (i == line->calls->len)
        g_ptr_array_add(line->calls, quern_call_new(self->costs, pair.callee->function));
    ((QuernCall *)line->calls->pdata[i])->is_inlined = is_inlined;
    /* Only then does the frame stand for this one place. */
    gboolean can_open = is_inlined && pair.callee->is_inlined;
    if (can_open && !line->inlined_frames)
        line->inlined_frames = g_hash_table_new(NULL, NULL);
    if (can_open)
        g_hash_table_add(line->inlined_frames, (gpointer)pair.callee);
    quern_call_add(line->calls->pdata[i], self->side, call->strand, &pair);
}

static void add_jump(const Gathering *self, QuernLineCost *line, const QuernSite *site)
{
    QuernJump jump = {simplify(self, site->target), site->conditional, site->count, site->executed};
    guint i =
        find_exit(self, (Exit){line, self->by_instruction ? jump.target.address : jump.target.line,
                               self->by_instruction ? 0 : jump.target.file,
                               jump.conditional ? CONDITIONAL_JUMP : JUMP, line->jumps->len});
    if (i == line->jumps->len) {
        g_array_append_val(line->jumps, jump);
        return;
    }
    QuernJump *known = &g_array_index(line->jumps, QuernJump, i);
    known->taken = quern_add_saturated(known->taken, jump.taken);
    known->executed = quern_add_saturated(known->executed, jump.executed);
}

static void add_site(const QuernFunctionSite *found, gpointer data)
{
    Gathering *self = data;
    const QuernSite *site = &found->site;
    if (self->frames && !g_hash_table_contains(self->frames, found->frame))
        return;
    QuernLineCost *line = ensure_line(self, simplify(self, site->at));
    if (self->by_instruction && site->inlined) {
        line->inlined_function = found->inlined ? found->inlined->function : QUERN_NONE;
        line->innermost = site->innermost;
    } else if (self->by_instruction && found->inlined) {
        line->inlined_function = found->inlined->function;
    } else if (self->by_instruction && found->frame->is_inlined) {
        line->innermost = found->frame->identity;
    }
    if (site->kind == QUERN_SITE_COST || found->is_hidden) {
        gint64 *vector = found->inlined ? line->whole : line->vector;
        quern_strand_add(found->strand, quern_strand_view(found->strand, site->costs), vector);
        quern_vector_mark(vector, found->marks & ~QUERN_MARK_CALLS);
    }
    /* The jumps of inlined code say nothing of the line that calls it. */
    if (site->kind == QUERN_SITE_CALL)
        add_call(self, line, found);
    else if (site->kind == QUERN_SITE_JUMP && (self->by_instruction || !site->inlined))
        add_jump(self, line, site);
}

static int compare_lines(gconstpointer a_data, gconstpointer b_data)
{
    const QuernPosition *a = &(*(QuernLineCost *const *)a_data)->at;
    const QuernPosition *b = &(*(QuernLineCost *const *)b_data)->at;
    if (a->address != b->address)
        return QUERN_COMPARE(a->address, b->address);
    return a->file != b->file ? QUERN_COMPARE(a->file, b->file) : QUERN_COMPARE(a->line, b->line);
}

void quern_line_costs_sort(GPtrArray *lines)
{
    g_ptr_array_sort(lines, compare_lines);
}

/* Valgrind lists no jump for a level, context or part in which it was never taken, so those runs
 * are missing from the count. The instruction's own count has them. */
static void complete_jumps(const QuernCosts *costs, QuernLineCost *line)
{
    if (line->jumps->len == 1 && line->hidden->len == 0 &&
        g_str_equal(costs->profile->events[0].name, "Ir")) {
        QuernJump *jump = &g_array_index(line->jumps, QuernJump, 0);
        jump->executed = jump->conditional ? MAX(jump->executed, line->whole[QUERN_SLOT_EVENTS])
                                           : jump->executed;
    }
}

static void settle(QuernLineCost *line, const QuernCosts *side, guint32 function)
{
    quern_vector_add(line->whole, line->vector, side->n_events);
    for (guint i = 0; i < line->calls->len; i++) {
        QuernCall *call = line->calls->pdata[i];
        quern_call_settle(call, side, function);
        if (call->is_inlined && call->function != function)
            quern_vector_add(line->whole, call->vector, side->n_events);
    }
}

static GPtrArray *gather(QuernCosts *costs, guint32 function, gboolean by_instruction,
                         GHashTable *moves, GHashTable *frames)
{
    G_STATIC_ASSERT(G_STRUCT_OFFSET(QuernPosition, address) == 0);
    g_return_val_if_fail(function < costs->n_functions, NULL);
    QuernCosts *side = quern_costs_get_side(costs, QUERN_NEW);
    GPtrArray *lines = quern_line_costs_new();
    if (function >= side->n_functions)
        return lines;
    g_autoptr(GHashTable) by_position = by_instruction
                                            ? g_hash_table_new(g_int64_hash, g_int64_equal)
                                            : g_hash_table_new(hash_line, is_same_line);
    g_autoptr(GHashTable) exits = g_hash_table_new_full(hash_exit, is_same_exit, g_free, NULL);
    Gathering self = {costs, side, by_instruction, moves, by_position, exits, lines, frames};
    quern_function_sites_visit(side, function, by_instruction, add_site, &self);
    for (guint i = 0; i < lines->len; i++) {
        QuernLineCost *line = lines->pdata[i];
        settle(line, side, function);
        if (side != costs)
            quern_calls_join(line->calls, NULL, costs);
        if (by_instruction)
            complete_jumps(costs, line);
    }
    quern_line_costs_sort(lines);
    return lines;
}

GPtrArray *quern_line_costs_gather(QuernCosts *costs, guint32 function, gboolean by_instruction,
                                   GHashTable *moves)
{
    return gather(costs, function, by_instruction, moves, NULL);
}

GPtrArray *quern_line_costs_gather_inlined(QuernCosts *costs, guint32 function,
                                           const QuernLineCost *line)
{
    return line->inlined_frames ? gather(costs, function, FALSE, NULL, line->inlined_frames)
                                : quern_line_costs_new();
}

GArray *quern_line_cost_list_inlined(const QuernLineCost *self, const QuernCosts *costs)
{
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(QuernInlinedCall));
    const QuernInlinedNode *inlined;
    for (guint32 node = self->innermost;
         node != QUERN_NONE && (inlined = quern_inlining_get_node(costs->profile->inlining, node));
         node = inlined->caller)
        g_array_append_vals(
            calls,
            &(QuernInlinedCall){
                &costs->names->functions[quern_profile_get_function_of_node(costs->profile, node)],
                inlined->file, inlined->line},
            1);
    return calls;
}

void quern_line_cost_join(QuernLineCost *self, const QuernLineCost *old, const QuernCosts *costs)
{
    g_return_if_fail(quern_costs_is_comparison(costs));
    memcpy(self->vector + quern_costs_get_offset(costs, QUERN_OLD), old->vector,
           costs->sides[QUERN_OLD]->n_slots * sizeof(gint64));
    memcpy(self->whole + quern_costs_get_offset(costs, QUERN_OLD), old->whole,
           costs->sides[QUERN_OLD]->n_slots * sizeof(gint64));
    quern_calls_join(self->calls, old->calls, costs);
}
