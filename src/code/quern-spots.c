#include "code/quern-spots.h"

#include "profile/quern-index.h"

typedef struct {
    const QuernGraph *graph;
    const QuernChosenPart *chosen;
    guint32 node;
    gboolean by_instruction;
    GHashTable *by_position;
    GPtrArray *spots;
} Gathering;

QuernSpot *quern_spot_new(const QuernGraph *graph, QuernPosition at)
{
    QuernSpot *spot = g_malloc0(sizeof(QuernSpot) + graph->n_events * sizeof(gint64));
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
    return (QuernPosition){self->by_instruction ? at.address : 0,
                           at.line > G_MAXINT32 ? 0 : at.line, at.file};
}

static QuernSpot *ensure_spot(Gathering *self, QuernPosition at)
{
    QuernSpot *spot = g_hash_table_lookup(self->by_position, &at);
    if (!spot) {
        spot = quern_spot_new(self->graph, at);
        g_hash_table_insert(self->by_position, &spot->at, spot);
        g_ptr_array_add(self->spots, spot);
    }
    return spot;
}

static void add_call(const Gathering *self, QuernSpot *spot, const QuernSite *site)
{
    guint32 callee = self->graph->row_of_node[site->callee];
    guint i = 0;
    while (i < spot->calls->len && ((QuernCall *)spot->calls->pdata[i])->row != callee)
        i++;
    if (i == spot->calls->len)
        g_ptr_array_add(spot->calls, quern_call_new(self->graph, callee));
    quern_call_add(spot->calls->pdata[i], self->graph, self->chosen,
                   &(QuernPartCall){self->node, site->callee, site->count}, site->costs);
}

static void add_jump(const Gathering *self, QuernSpot *spot, const QuernSite *site)
{
    QuernJump jump = {simplify(self, site->target), site->conditional, site->count, site->executed};
    for (guint i = 0; i < spot->jumps->len; i++) {
        QuernJump *known = &g_array_index(spot->jumps, QuernJump, i);
        if (known->conditional == jump.conditional &&
            (self->by_instruction ? known->target.address == jump.target.address
                                  : is_same_line(&known->target, &jump.target))) {
            known->taken = quern_add_saturated(known->taken, jump.taken);
            known->executed = quern_add_saturated(known->executed, jump.executed);
            return;
        }
    }
    g_array_append_val(spot->jumps, jump);
}

static void add_site(const QuernPart *part, const QuernSite *site, gpointer data)
{
    Gathering *self = data;
    QuernSpot *spot = ensure_spot(self, simplify(self, site->at));
    if (site->kind == QUERN_SITE_COST)
        quern_part_add_costs(part, site->costs, spot->costs);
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
static void complete_jumps(const QuernGraph *graph, QuernSpot *spot)
{
    if (spot->jumps->len == 1 && g_str_equal(graph->profile->events[0].name, "Ir")) {
        QuernJump *jump = &g_array_index(spot->jumps, QuernJump, 0);
        jump->executed = jump->conditional ? MAX(jump->executed, spot->costs[0]) : jump->executed;
    }
}

GPtrArray *quern_spots_gather(const QuernGraph *graph, guint32 row, gboolean by_instruction)
{
    G_STATIC_ASSERT(G_STRUCT_OFFSET(QuernPosition, address) == 0);
    g_autoptr(GHashTable) by_position = by_instruction
                                            ? g_hash_table_new(g_int64_hash, g_int64_equal)
                                            : g_hash_table_new(hash_line, is_same_line);
    Gathering self = {graph,          NULL,        0,
                      by_instruction, by_position, g_ptr_array_new_with_free_func(free_spot)};
    for (self.chosen = graph->parts; self.chosen < graph->parts + graph->n_parts; self.chosen++) {
        const QuernPart *part = self.chosen->part;
        for (guint32 i = 0; i < part->n_runs; i++) {
            self.node = part->runs[i].node;
            if (graph->row_of_node[self.node] == row)
                quern_site_run_unpack(&part->runs[i], part, add_site, &self);
        }
    }
    for (guint i = 0; i < self.spots->len; i++) {
        QuernSpot *spot = self.spots->pdata[i];
        for (guint call = 0; call < spot->calls->len; call++)
            quern_call_settle(spot->calls->pdata[call], graph, row);
        if (by_instruction)
            complete_jumps(graph, spot);
    }
    quern_spots_sort(self.spots);
    return self.spots;
}
