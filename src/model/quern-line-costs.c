#include "model/quern-line-costs.h"

#include "base/quern-index.h"

typedef struct {
    guint32 part; /* among the chosen ones */
    guint32 run;
} RunPlace;

struct QuernRunIndex {
    const QuernCosts *costs;
    gsize *starts; /* by row, into @places */
    RunPlace *places;
};

/* A call or jump of a spot. One line can have very many. */
typedef struct {
    const QuernSpot *spot;
    guint64 target; /* a row, an address or a line */
    guint32 file;
    enum {
        CALL,
        JUMP,
        CONDITIONAL_JUMP
    } kind;
    guint place; /* among the spot's calls or jumps */
} Exit;

typedef struct {
    const QuernCosts *costs;
    const QuernChosenPart *chosen;
    guint32 node;
    gboolean by_instruction;
    GHashTable *moves;
    GHashTable *by_position;
    GHashTable *exits;
    GPtrArray *spots;
} Gathering;

QuernSpot *quern_spot_new(const QuernCosts *costs, QuernPosition at)
{
    QuernSpot *spot = g_malloc0(sizeof(QuernSpot) + costs->n_events * sizeof(gint64));
    *spot = (QuernSpot){at, g_ptr_array_new_with_free_func(g_free),
                        g_array_new(FALSE, FALSE, sizeof(QuernJump)), NULL};
    return spot;
}

static void free_spot(gpointer data)
{
    QuernSpot *spot = data;
    g_ptr_array_unref(spot->calls);
    g_array_unref(spot->jumps);
    g_free(spot);
}

GPtrArray *quern_spots_new(void)
{
    return g_ptr_array_new_with_free_func(free_spot);
}

static guint hash_exit(gconstpointer data)
{
    const Exit *way = data;
    return quern_hash_pair(GPOINTER_TO_SIZE(way->spot), way->target + ((guint64)way->file << 32));
}

static gboolean is_same_exit(gconstpointer a_data, gconstpointer b_data)
{
    const Exit *a = a_data;
    const Exit *b = b_data;
    return a->spot == b->spot && a->target == b->target && a->file == b->file && a->kind == b->kind;
}

/* The place of the same exit if it is known, else the one that @way proposes. */
static guint place_exit(const Gathering *self, Exit way)
{
    const Exit *known = g_hash_table_lookup(self->exits, &way);
    if (!known)
        g_hash_table_add(self->exits, g_memdup2(&way, sizeof way));
    return known ? known->place : way.place;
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

static QuernSpot *ensure_spot(Gathering *self, QuernPosition at)
{
    QuernSpot *spot = g_hash_table_lookup(self->by_position, &at);
    if (!spot) {
        spot = quern_spot_new(self->costs, at);
        g_hash_table_insert(self->by_position, &spot->at, spot);
        g_ptr_array_add(self->spots, spot);
    }
    return spot;
}

static void add_call(const Gathering *self, QuernSpot *spot, const QuernSite *site)
{
    guint32 callee = self->costs->row_of_node[site->callee];
    guint i = place_exit(self, (Exit){spot, callee, 0, CALL, spot->calls->len});
    if (i == spot->calls->len)
        g_ptr_array_add(spot->calls, quern_call_new(self->costs, callee));
    quern_call_add(spot->calls->pdata[i], self->costs, self->chosen,
                   &(QuernPartCall){self->node, site->callee, site->count}, site->costs);
}

static void add_jump(const Gathering *self, QuernSpot *spot, const QuernSite *site)
{
    QuernJump jump = {simplify(self, site->target), site->conditional, site->count, site->executed};
    guint i =
        place_exit(self, (Exit){spot, self->by_instruction ? jump.target.address : jump.target.line,
                                self->by_instruction ? 0 : jump.target.file,
                                jump.conditional ? CONDITIONAL_JUMP : JUMP, spot->jumps->len});
    if (i == spot->jumps->len) {
        g_array_append_val(spot->jumps, jump);
        return;
    }
    QuernJump *known = &g_array_index(spot->jumps, QuernJump, i);
    known->taken = quern_add_saturated(known->taken, jump.taken);
    known->executed = quern_add_saturated(known->executed, jump.executed);
}

static void add_site(const QuernPart *part, const QuernSite *site, gpointer data)
{
    Gathering *self = data;
    QuernSpot *spot = ensure_spot(self, simplify(self, site->at));
    if (site->kind == QUERN_SITE_COST)
        quern_part_add_costs(part, site->costs, spot->vector);
    else if (site->kind == QUERN_SITE_CALL)
        add_call(self, spot, site);
    else
        add_jump(self, spot, site);
}

static int compare_spots(gconstpointer a_data, gconstpointer b_data)
{
    const QuernPosition *a = &(*(QuernSpot *const *)a_data)->at;
    const QuernPosition *b = &(*(QuernSpot *const *)b_data)->at;
    if (a->address != b->address)
        return QUERN_COMPARE(a->address, b->address);
    return a->file != b->file ? QUERN_COMPARE(a->file, b->file) : QUERN_COMPARE(a->line, b->line);
}

void quern_spots_sort(GPtrArray *spots)
{
    g_ptr_array_sort(spots, compare_spots);
}

/* Valgrind lists no jump for a level, context or part in which it was never taken, so those runs
 * are missing from the count. The instruction's own count has them. */
static void complete_jumps(const QuernCosts *costs, QuernSpot *spot)
{
    if (spot->jumps->len == 1 && g_str_equal(costs->profile->events[0].name, "Ir")) {
        QuernJump *jump = &g_array_index(spot->jumps, QuernJump, 0);
        jump->executed = jump->conditional ? MAX(jump->executed, spot->vector[0]) : jump->executed;
    }
}

static guint32 get_row_of_run(const QuernCosts *costs, guint32 part, guint32 run)
{
    return costs->row_of_node[costs->parts[part].part->runs[run].node];
}

QuernRunIndex *quern_run_index_new(const QuernCosts *costs)
{
    gsize *starts = g_new0(gsize, (gsize)costs->n_rows + 1);
    for (guint32 part = 0; part < costs->n_parts; part++)
        for (guint32 run = 0; run < costs->parts[part].part->n_runs; run++)
            starts[get_row_of_run(costs, part, run)]++;
    for (guint32 row = 0; row < costs->n_rows; row++)
        starts[row + 1] += starts[row];
    /* Each row is filled from its end, which leaves its start. */
    RunPlace *places = g_new(RunPlace, starts[costs->n_rows] + 1);
    for (guint32 part = costs->n_parts; part-- > 0;)
        for (guint32 run = costs->parts[part].part->n_runs; run-- > 0;)
            places[--starts[get_row_of_run(costs, part, run)]] = (RunPlace){part, run};
    return g_memdup2(&(QuernRunIndex){costs, starts, places}, sizeof(QuernRunIndex));
}

void quern_run_index_free(QuernRunIndex *self)
{
    g_free(self->starts);
    g_free(self->places);
    g_free(self);
}

GPtrArray *quern_run_index_gather(const QuernRunIndex *self, guint32 row, gboolean by_instruction,
                                  GHashTable *moves)
{
    G_STATIC_ASSERT(G_STRUCT_OFFSET(QuernPosition, address) == 0);
    const QuernCosts *costs = self->costs;
    g_autoptr(GHashTable) by_position = by_instruction
                                            ? g_hash_table_new(g_int64_hash, g_int64_equal)
                                            : g_hash_table_new(hash_line, is_same_line);
    g_autoptr(GHashTable) exits = g_hash_table_new_full(hash_exit, is_same_exit, g_free, NULL);
    GPtrArray *spots = quern_spots_new();
    Gathering gathering = {costs, NULL, 0, by_instruction, moves, by_position, exits, spots};
    for (gsize i = self->starts[row]; i < self->starts[row + 1]; i++) {
        gathering.chosen = &costs->parts[self->places[i].part];
        const QuernSiteRun *run = &gathering.chosen->part->runs[self->places[i].run];
        gathering.node = run->node;
        quern_site_run_unpack(run, gathering.chosen->part, add_site, &gathering);
    }
    for (guint i = 0; i < spots->len; i++) {
        QuernSpot *spot = spots->pdata[i];
        for (guint call = 0; call < spot->calls->len; call++)
            quern_call_settle(spot->calls->pdata[call], costs, row);
        if (by_instruction)
            complete_jumps(costs, spot);
    }
    quern_spots_sort(spots);
    return spots;
}

GPtrArray *quern_spots_gather(const QuernCosts *costs, guint32 row, gboolean by_instruction)
{
    g_autoptr(QuernRunIndex) runs = quern_run_index_new(costs);
    return quern_run_index_gather(runs, row, by_instruction, NULL);
}
