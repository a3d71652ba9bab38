#include "import/quern-stack-summer.h"

#include "import/quern-call-sums.h"
#include "import/quern-site-tally.h"

/* What an entry has opened while it is on the stack. */
typedef struct {
    guint32 entry;
    guint32 next_callee;
    guint32 n_callees;
    guint32 block;
    guint32 pair; /* QUERN_NONE at the top of a stack, like the next */
    guint32 site;
} Visit;

typedef struct {
    QuernStackSummer *summer;
    const QuernStacks *stacks;
    gboolean is_spelled;
    gsize width;
    const gint64 *own; /* vectors by entry */
    gint64 *inclusive;
    guint32 *first_callees; /* by entry, and then for the top; only of those that have a cost */
    guint32 *next_callees;
    GArray *block_nodes;
    QuernPackedCosts *self_costs;
    QuernPackedCosts *inclusive_costs;
    QuernCallSums calls;
    QuernSiteTally sites;
    GArray *depths[3]; /* how often each block, pair and site is on the stack */
} Summing;

void quern_stack_summer_init(QuernStackSummer *self)
{
    self->arena = quern_arena_new(NULL);
    quern_site_writer_init(&self->writer, self->arena);
    self->block_of_node = g_array_new(FALSE, FALSE, sizeof(guint32));
}

void quern_stack_summer_clear(QuernStackSummer *self)
{
    quern_site_writer_clear(&self->writer);
    quern_arena_unref(self->arena);
    g_array_unref(self->block_of_node);
}

static void add_costs(const Summing *self, gint64 *sums, const gint64 *costs)
{
    for (gsize column = 0; column < self->width; column++)
        sums[column] = quern_add_saturated(sums[column], costs[column]);
}

static void add_packed(const Summing *self, QuernPackedCosts *sums, guint32 item,
                       const gint64 *costs)
{
    quern_packed_costs_add(sums, item, quern_columns_view(costs, (guint)self->width));
}

static gboolean has_cost(const Summing *self, const gint64 *costs)
{
    gint64 any = 0;
    for (gsize column = 0; column < self->width; column++)
        any |= costs[column];
    return any != 0;
}

static void link_entries(const Summing *self, gint64 *totals)
{
    guint32 top = self->stacks->entries->len;
    for (guint32 entry = top; entry-- > 0;) {
        guint32 caller = quern_stacks_get_entry(self->stacks, entry)->caller;
        gint64 *costs = self->inclusive + entry * self->width;
        if (self->first_callees[entry] == QUERN_NONE &&
            !has_cost(self, self->own + entry * self->width))
            continue;
        add_costs(self, costs, self->own + entry * self->width);
        add_costs(self, caller == QUERN_NONE ? totals : self->inclusive + caller * self->width,
                  costs);
        self->next_callees[entry] = self->first_callees[MIN(caller, top)];
        self->first_callees[MIN(caller, top)] = entry;
    }
}

static QuernTalliedSite make_site(const Summing *self, guint32 entry, guint32 callee)
{
    const QuernPlace *place = quern_stacks_get_place(self->stacks, entry);
    return (QuernTalliedSite){place->address, place->line, place->file,
                              self->is_spelled ? place->spelled_node : place->node, callee};
}

/* Returns whether it was not on the stack yet. */
static gboolean open_item(GArray *depths, guint32 item)
{
    if (item >= depths->len)
        g_array_set_size(depths, item + 64);
    return g_array_index(depths, guint32, item)++ == 0;
}

static Visit enter(Summing *self, guint32 entry)
{
    const gint64 *own = self->own + entry * self->width;
    const gint64 *costs = self->inclusive + entry * self->width;
    QuernTalliedSite site = make_site(self, entry, QUERN_NONE);
    guint32 *block = quern_ensure_index(self->summer->block_of_node, site.node);
    if (*block == QUERN_NONE)
        *block = g_array_append_val(self->block_nodes, site.node)->len - 1;
    Visit visit = {entry, self->first_callees[entry], 0, *block, QUERN_NONE, QUERN_NONE};
    if (open_item(self->depths[0], *block))
        add_packed(self, self->inclusive_costs, *block, costs);
    if (has_cost(self, own)) {
        add_packed(self, self->self_costs, *block, own);
        quern_site_tally_add(&self->sites, &site, 0, own, (guint)self->width);
    }
    guint32 caller = quern_stacks_get_entry(self->stacks, entry)->caller;
    if (caller == QUERN_NONE)
        return visit;
    QuernTalliedSite call = make_site(self, caller, site.node);
    visit.pair = quern_call_sums_ensure(&self->calls, call.node, call.callee);
    visit.site = quern_site_tally_add(
        &self->sites, &call, quern_stacks_get_place(self->stacks, entry)->is_inlined, costs, 0);
    if (open_item(self->depths[1], visit.pair))
        add_packed(self, self->calls.costs, visit.pair, costs);
    if (open_item(self->depths[2], visit.site))
        add_costs(self, quern_site_tally_get_values(&self->sites, visit.site) + QUERN_CALL_COSTS,
                  costs);
    return visit;
}

static void leave(const Summing *self, const Visit *visit)
{
    const guint32 items[] = {visit->block, visit->pair, visit->site};
    for (gsize i = 0; i < G_N_ELEMENTS(items) && items[i] != QUERN_NONE; i++)
        g_array_index(self->depths[i], guint32, items[i])--;
}

static void walk(Summing *self, QuernPart *part)
{
    guint32 n_entries = self->stacks->entries->len;
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_array_append_vals(stack, &(Visit){.next_callee = self->first_callees[n_entries]}, 1);
    guint32 *logged = part->logged_entries = g_new(guint32, n_entries + 1);
    guint32 n_logged = 0;
    for (;;) {
        Visit *visit = &g_array_index(stack, Visit, stack->len - 1);
        guint32 callee = visit->next_callee;
        if (callee != QUERN_NONE) {
            visit->next_callee = self->next_callees[callee];
            visit->n_callees++;
            Visit inner = enter(self, callee);
            g_array_append_val(stack, inner);
        } else if (stack->len > 1) {
            leave(self, visit);
            quern_call_log_add(part->call_log, visit->block, visit->n_callees,
                               self->inclusive + visit->entry * self->width, (guint)self->width);
            logged[n_entries - ++n_logged] = visit->entry;
            g_array_set_size(stack, stack->len - 1);
        } else {
            break;
        }
    }
    memmove(logged, logged + n_entries - n_logged, n_logged * sizeof *logged);
    quern_call_log_close(part->call_log);
}

static int compare_nodes(gconstpointer a, gconstpointer b, gpointer data)
{
    const QuernTalliedSite *sites = data;
    return QUERN_COMPARE(sites[*(const guint32 *)a].node, sites[*(const guint32 *)b].node);
}

static void pack_sites(const Summing *self, QuernPart *part)
{
    QuernSiteWriter *writer = &self->summer->writer;
    const QuernTalliedSite *sites = (gconstpointer)self->sites.sites->data;
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint32 i = 0; i < self->sites.sites->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_nodes, (gpointer)sites);
    writer->has_addresses = part->header.has_addresses;
    for (guint i = 0; i < order->len; i++) {
        guint32 item = g_array_index(order, guint32, i);
        quern_tallied_site_write(&sites[item], quern_site_tally_get_values(&self->sites, item),
                                 (guint)self->width, writer);
    }
    part->runs = quern_site_writer_steal_runs(writer, &part->n_runs);
}

static void hand_over(Summing *self, QuernPart *part)
{
    for (guint i = 0; i < self->block_nodes->len; i++)
        g_array_index(self->summer->block_of_node, guint32,
                      g_array_index(self->block_nodes, guint32, i)) = QUERN_NONE;
    part->n_blocks = self->block_nodes->len;
    part->block_nodes = quern_array_steal_items(self->block_nodes);
    part->self_costs = self->self_costs;
    part->inclusive_costs = self->inclusive_costs;
    part->n_calls = self->calls.calls->len;
    part->calls = quern_array_steal_items(self->calls.calls);
    part->call_costs = g_steal_pointer(&self->calls.costs);
    GArray *arrays[] = {self->block_nodes, self->depths[0], self->depths[1], self->depths[2]};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    quern_call_sums_clear(&self->calls);
    quern_site_tally_clear(&self->sites);
}

QuernPart *quern_stack_summer_sum(QuernStackSummer *self, const QuernPartHeader *header,
                                  QuernStacks *stacks, QuernSpan span, gboolean is_spelled)
{
    g_return_val_if_fail(header->width > 0, NULL);
    gsize n_entries = stacks->entries->len;
    g_autofree gint64 *own = quern_stacks_list_self_costs(stacks, span, header->width);
    g_autofree gint64 *inclusive = g_new0(gint64, n_entries * header->width + 1);
    g_autofree guint32 *first_callees = quern_new_indices(n_entries);
    g_autofree guint32 *next_callees = quern_new_indices(n_entries);
    Summing summing = {self,
                       stacks,
                       is_spelled,
                       header->width,
                       own,
                       inclusive,
                       first_callees,
                       next_callees,
                       g_array_new(FALSE, FALSE, sizeof(guint32)),
                       quern_packed_costs_new(),
                       .inclusive_costs = quern_packed_costs_new()};
    for (gsize i = 0; i < G_N_ELEMENTS(summing.depths); i++)
        summing.depths[i] = g_array_new(FALSE, TRUE, sizeof(guint32));
    quern_call_sums_init(&summing.calls);
    quern_site_tally_init(&summing.sites, header->width);

    QuernPart *part = quern_part_new(header);
    part->own_arena = quern_arena_ref(self->arena);
    part->call_log = quern_call_log_new(self->arena, header->width);
    part->stacks = quern_stacks_ref(stacks);
    link_entries(&summing, part->totals);
    walk(&summing, part);
    pack_sites(&summing, part);
    hand_over(&summing, part);
    return part;
}

QuernPart *quern_stack_summer_sum_again(QuernStackSummer *self, const QuernPart *part,
                                        QuernStacks *stacks, QuernSpan span, gboolean is_spelled)
{
    QuernPart *again = quern_stack_summer_sum(self, &part->header, stacks, span, is_spelled);
    again->incomplete = part->incomplete;
    return again;
}
