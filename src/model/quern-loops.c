#include "model/quern-loops.h"

#include "model/quern-control-flow.h"
#include "model/quern-loop-matching.h"

/* A compiler moves a few instructions of a caller into the loop of a function that it inlines. */
#define MIN_HELD_SHARE 0.9
#define MIN_SHELL_SHARE 0.85
enum {
    /* Lines further apart are not of one loop's body: the code between them would have run too. */
    MAX_LINE_GAP = 20,
    MIN_QUADRATIC_SIZE = 40,
    MAX_QUADRATIC_FACTOR = 4,
};

typedef struct {
    QuernCosts *costs;
    guint32 function;
    QuernControlFlow *flow;
    const QuernLineCost **lines; /* by instruction; NULL for one that lies outside the function */
    GArray **members;            /* by loop: its instructions */
    gboolean is_pruned;          /* some of the function's runs are left out */
} Search;

static double weigh(const Search *self, guint32 instruction)
{
    return (double)quern_control_flow_get_instruction(self->flow, instruction)->weight + 1e-9;
}

static double weigh_loop(const Search *self, guint32 loop)
{
    double sum = 0;
    for (guint i = 0; i < self->members[loop]->len; i++)
        sum += weigh(self, g_array_index(self->members[loop], guint32, i));
    return sum;
}

/* Whether the function has the loop, and no function that is inlined into it has. */
static gboolean holds(const Search *self, guint32 loop)
{
    const GArray *members = self->members[loop];
    double held = 0;
    double lead = 0;
    guint32 leader = QUERN_NONE;
    for (guint i = 0; i < members->len; i++) {
        guint32 instruction = g_array_index(members, guint32, i);
        const QuernLineCost *line = self->lines[instruction];
        held += line ? weigh(self, instruction) : 0;
        /* The majority, if there is one, is left in the end. */
        lead += line && line->inlined_function == leader ? weigh(self, instruction)
                                                         : -weigh(self, instruction);
        leader = lead >= 0 ? leader : line ? line->inlined_function : QUERN_NONE;
        lead = ABS(lead);
    }
    double passed_on = 0;
    for (guint i = 0; leader != QUERN_NONE && i < members->len; i++) {
        guint32 instruction = g_array_index(members, guint32, i);
        if (self->lines[instruction] && self->lines[instruction]->inlined_function == leader)
            passed_on += weigh(self, instruction);
    }
    double least = weigh_loop(self, loop) * MIN_HELD_SHARE;
    return held >= least && passed_on < least;
}

static gboolean is_at_home(const Search *self, const QuernLineCost *line)
{
    return line->at.line > 0 &&
           quern_costs_get_path(self->costs, line->at.file) ==
               quern_function_get_source(quern_costs_get_function(self->costs, self->function));
}

/* By block: how much the branch at its end looks like the test of its innermost loop. */
static guint8 *rate_tests(const QuernControlFlow *flow)
{
    guint8 *ratings = g_new0(guint8, flow->blocks->len + 1);
    for (guint i = 0; i < flow->branches->len; i++) {
        const QuernBranch *branch = quern_control_flow_get_branch(flow, i);
        guint32 loop = quern_control_flow_get_block(flow, branch->from)->loop;
        if (loop == QUERN_NONE)
            continue;
        guint32 head = quern_control_flow_get_loop(flow, loop)->head;
        ratings[branch->from] |= (quern_control_flow_is_in_loop(flow, branch->to, loop) ? 0 : 2) |
                                 (branch->to == head || branch->from == head);
    }
    return ratings;
}

static const QuernLineCost *find_test(const Search *self, guint32 loop, const guint8 *ratings)
{
    const QuernLineCost *best = NULL;
    int best_rating = -1;
    for (guint i = 0; i < self->members[loop]->len; i++) {
        guint32 instruction = g_array_index(self->members[loop], guint32, i);
        guint32 index = quern_control_flow_get_instruction(self->flow, instruction)->block;
        const QuernBasicBlock *block = quern_control_flow_get_block(self->flow, index);
        const QuernLineCost *line = self->lines[instruction];
        int rating =
            !line ? -1
                  : is_at_home(self, line) * 16 + (block->loop == loop) * 8 +
                        (instruction + 1 == block->end && block->loop == loop ? ratings[index] : 0);
        /* A loop's own line comes before those of its body. */
        if (rating > best_rating ||
            (line && best && rating == best_rating && line->at.line < best->at.line)) {
            best = line;
            best_rating = rating;
        }
    }
    return best;
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(*(const guint64 *)a, *(const guint64 *)b);
}

/* A test with no lines after it stands at the bottom of its loop. */
static void find_extent(const Search *self, const GArray *members, QuernLoop *loop)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(guint64));
    for (guint i = 0; i < members->len; i++) {
        const QuernLineCost *line = self->lines[g_array_index(members, guint32, i)];
        if (line && line->at.file == loop->at.file && line->at.line > 0)
            g_array_append_val(lines, line->at.line);
    }
    g_array_sort(lines, compare_lines);
    loop->first_line = loop->last_line = loop->at.line;
    for (guint i = 0; i < lines->len; i++)
        if (g_array_index(lines, guint64, i) - loop->last_line <= MAX_LINE_GAP)
            loop->last_line = g_array_index(lines, guint64, i);
    for (guint i = lines->len; loop->last_line == loop->at.line && i-- > 0;)
        if (loop->first_line - g_array_index(lines, guint64, i) <= MAX_LINE_GAP / 4)
            loop->first_line = g_array_index(lines, guint64, i);
}

static void add_up(const Search *self, const GArray *members, QuernLoop *loop)
{
    const QuernCosts *side = quern_costs_get_side(self->costs, QUERN_NEW);
    guint64 all = quern_mark_all_events(side->n_events);
    for (guint i = 0; i < members->len; i++) {
        guint32 instruction = g_array_index(members, guint32, i);
        const QuernLineCost *line = self->lines[instruction];
        if (!line) {
            gint64 *first = &loop->self[QUERN_SLOT_EVENTS];
            *first = quern_add_saturated(
                *first, quern_control_flow_get_instruction(self->flow, instruction)->weight);
            quern_vector_mark(loop->self, all & ~(guint64)1);
            continue;
        }
        quern_vector_add(loop->self, line->whole, side->n_events);
        for (guint j = 0; j < line->calls->len; j++) {
            const QuernCall *call = line->calls->pdata[j];
            if (!call->recursive)
                quern_vector_add(loop->inclusive, call->vector, side->n_events);
            /* A call may lead back into this loop. */
            if (side->flags[self->function] & QUERN_FUNCTION_RECURSES)
                quern_vector_mark(loop->inclusive, all);
        }
    }
    quern_vector_add(loop->inclusive, loop->self, side->n_events);
    const gint64 *limits = quern_costs_get_inclusive(side, self->function);
    for (guint slot = QUERN_SLOT_EVENTS;
         side->flags[self->function] & QUERN_FUNCTION_RECURSES && slot < side->n_slots; slot++)
        loop->inclusive[slot] = MAX(MIN(loop->inclusive[slot], limits[slot]), loop->self[slot]);
}

static QuernLoop *make_loop(const Search *self, guint32 index, const guint8 *ratings)
{
    const QuernControlFlow *flow = self->flow;
    const QuernNaturalLoop *natural = quern_control_flow_get_loop(flow, index);
    const QuernNaturalLoop *outer =
        natural->outer == QUERN_NONE ? NULL : quern_control_flow_get_loop(flow, natural->outer);
    const QuernLineCost *test = find_test(self, index, ratings);
    QuernLoop *loop = quern_loop_new(
        self->costs,
        (QuernLoop){.function = self->function,
                    .at = test ? test->at : (QuernPosition){.file = QUERN_NONE},
                    .file = test ? quern_costs_get_path(self->costs, test->at.file) : NULL,
                    .depth = natural->depth,
                    .entries = natural->entries,
                    .turns = natural->turns,
                    .outer_turns = outer ? (double)outer->turns / (double)outer->entries : 0,
                    .is_count_approximate = self->is_pruned});
    loop->at.address = quern_control_flow_get_instruction(
                           flow, quern_control_flow_get_block(flow, natural->head)->first)
                           ->address;
    find_extent(self, self->members[index], loop);
    add_up(self, self->members[index], loop);
    return loop;
}

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE((*(QuernLoop *const *)a)->at.address,
                         (*(QuernLoop *const *)b)->at.address);
}

static void list_members(const Search *self)
{
    const QuernControlFlow *flow = self->flow;
    for (guint32 loop = 0; loop < flow->loops->len; loop++)
        self->members[loop] = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < flow->instructions->len; i++)
        for (guint32 loop = quern_control_flow_get_block(
                                flow, quern_control_flow_get_instruction(flow, i)->block)
                                ->loop;
             loop != QUERN_NONE; loop = quern_control_flow_get_loop(flow, loop)->outer)
            g_array_append_val(self->members[loop], i);
}

static void add_loops(const Search *self, GPtrArray *loops)
{
    const QuernControlFlow *flow = self->flow;
    g_autofree guint8 *ratings = rate_tests(flow);
    g_autofree double *inner_weights = g_new0(double, flow->loops->len);
    for (guint32 i = 0; i < flow->loops->len && !quern_is_cancelled(); i++) {
        guint32 outer = quern_control_flow_get_loop(flow, i)->outer;
        /* One instruction that repeats, as x86's "rep" does, is no loop of the program. */
        if (self->members[i]->len == 1)
            continue;
        QuernLoop *loop = holds(self, i) ? make_loop(self, i, ratings) : NULL;
        double weight = loop ? (double)loop->self[QUERN_SLOT_EVENTS] : weigh_loop(self, i);
        if (outer != QUERN_NONE)
            inner_weights[outer] = MAX(inner_weights[outer], weight);
        if (loop) {
            loop->is_shell = inner_weights[i] > weight * MIN_SHELL_SHARE;
            g_ptr_array_add(loops, loop);
        }
    }
    g_ptr_array_sort(loops, compare_addresses);
}

static GPtrArray *list_new_side(QuernCosts *costs, guint32 function)
{
    GPtrArray *loops = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(QuernControlFlow) flow = quern_control_flow_new(costs, function);
    if (flow->loops->len == 0)
        return loops;
    g_autoptr(GPtrArray) line_costs = quern_line_costs_gather(costs, function, TRUE, NULL);
    g_autofree const QuernLineCost **lines = g_new0(const QuernLineCost *, flow->instructions->len);
    g_autofree GArray **members = g_new0(GArray *, flow->loops->len);
    for (guint i = 0; i < line_costs->len; i++) {
        guint32 instruction =
            quern_control_flow_find(flow, ((QuernLineCost *)line_costs->pdata[i])->at.address);
        if (instruction != QUERN_NONE)
            lines[instruction] = line_costs->pdata[i];
    }
    const QuernCosts *unpruned = quern_costs_get_unpruned(costs);
    Search self = {costs,
                   function,
                   flow,
                   lines,
                   members,
                   unpruned && quern_costs_get_inclusive(unpruned, function)[QUERN_SLOT_EVENTS] !=
                                   quern_costs_get_inclusive(costs, function)[QUERN_SLOT_EVENTS]};
    list_members(&self);
    add_loops(&self, loops);
    for (guint32 i = 0; i < flow->loops->len; i++)
        g_array_unref(members[i]);
    return loops;
}

GPtrArray *quern_loops_list(QuernCosts *costs, guint32 function)
{
    g_return_val_if_fail(function < costs->n_functions, NULL);
    GPtrArray *loops = list_new_side(costs, function);
    if (!quern_costs_is_comparison(costs) || !costs->sides[QUERN_OLD]->has_addresses)
        return loops;
    guint32 old = quern_costs_find_on_side(costs, QUERN_OLD, function);
    g_autoptr(GPtrArray) old_loops =
        old == QUERN_NONE ? g_ptr_array_new() : list_new_side(costs->sides[QUERN_OLD], old);
    quern_loops_join(loops, old_loops, costs, function);
    return loops;
}

typedef struct {
    const QuernMeasure *measure;
    gboolean by_inclusive;
} Order;

static gint64 get_rank(const Order *order, const QuernLoop *loop)
{
    QuernFigure figure = quern_figure_drop_divisor(
        quern_measure_apply(order->measure, order->by_inclusive ? loop->inclusive : loop->self));
    return loop->is_compared
               ? (gint64)MIN(quern_magnitude(quern_figure_get_change(figure).value), G_MAXINT64)
               : figure.value;
}

static int compare_loops(gconstpointer a, gconstpointer b, gpointer order)
{
    return QUERN_COMPARE(get_rank(order, *(QuernLoop *const *)b),
                         get_rank(order, *(QuernLoop *const *)a));
}

static int compare_bounds(gconstpointer a, gconstpointer b, gpointer data)
{
    const double *bounds = data;
    return QUERN_COMPARE(bounds[*(const guint32 *)b], bounds[*(const guint32 *)a]);
}

/* By function: about the most that a loop of it can cost. */
static double *measure_bounds(const QuernCosts *costs, const Order *order)
{
    const QuernCosts *side = quern_costs_get_side(costs, QUERN_NEW);
    double *bounds = g_new0(double, costs->n_functions + 1);
    for (guint32 function = 0; function < side->n_functions; function++)
        bounds[function] =
            (double)quern_measure_apply(
                order->measure, (order->by_inclusive ? quern_costs_get_inclusive
                                                     : quern_costs_get_self)(costs, function))
                .value;
    for (const QuernStrand *strand = side->strands;
         !order->by_inclusive && strand < side->strands + side->n_strands; strand++) {
        for (guint32 i = 0; side->profile->inlining && i < strand->n_pairs; i++) {
            QuernPair pair = quern_strand_get_pair(strand, i);
            if (pair.callee->is_inlined)
                bounds[pair.caller->function] +=
                    quern_strand_weigh(strand, pair.cost, order->measure->weights);
        }
    }
    return bounds;
}

/* The same for a change. It is below 0 for a function that has not changed. */
static double *measure_bounds_of_changes(const QuernCosts *costs, const Order *order)
{
    double *bounds = g_new0(double, costs->n_functions + 1);
    for (guint32 function = 0; function < costs->n_functions; function++) {
        QuernFigure all =
            quern_measure_apply(order->measure, quern_costs_get_inclusive(costs, function));
        QuernFigure own =
            quern_measure_apply(order->measure, quern_costs_get_self(costs, function));
        bounds[function] = all.value == all.old_value && own.value == own.old_value
                               ? -1
                               : (double)quern_figure_get_size(all);
    }
    return bounds;
}

GPtrArray *quern_loops_rank(QuernCosts *costs, const QuernMeasure *measure, gboolean by_inclusive,
                            guint limit, guint max_functions)
{
    g_return_val_if_fail(limit > 0, NULL);
    Order order = {measure, by_inclusive};
    g_autofree double *bounds =
        (measure->old ? measure_bounds_of_changes : measure_bounds)(costs, &order);
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 function = 0; costs->has_addresses && function < costs->n_functions; function++)
        if (costs->flags[function] & QUERN_FUNCTION_PRESENT &&
            (!measure->old || bounds[function] >= 0))
            g_array_append_val(functions, function);
    g_array_sort_with_data(functions, compare_bounds, bounds);
    GPtrArray *loops = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(functions->len, max_functions) && !quern_is_cancelled(); i++) {
        guint32 function = g_array_index(functions, guint32, i);
        if (loops->len >= limit &&
            bounds[function] < (double)get_rank(&order, loops->pdata[limit - 1]) * MIN_HELD_SHARE)
            break;
        g_ptr_array_extend_and_steal(loops, quern_loops_list(costs, function));
        if (loops->len >= limit)
            g_ptr_array_sort_with_data(loops, compare_loops, &order);
    }
    g_ptr_array_sort_with_data(loops, compare_loops, &order);
    return loops;
}

gboolean quern_loop_looks_quadratic(const QuernLoop *self)
{
    if (self->entries == 0)
        return FALSE;
    double outer = self->outer_turns > 0 ? self->outer_turns : (double)self->entries;
    double inner = (double)self->turns / (double)self->entries;
    return MIN(outer, inner) >= MIN_QUADRATIC_SIZE &&
           MAX(outer, inner) <= MIN(outer, inner) * MAX_QUADRATIC_FACTOR;
}
