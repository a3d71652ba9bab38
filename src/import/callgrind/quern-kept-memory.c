#include "import/callgrind/quern-kept-memory.h"

enum {
    WIDTH = QUERN_KEPT_COLUMN + 1
};

typedef struct {
    gboolean is_called;
    gboolean is_placed; /* on a line */
    gint64 incoming;    /* without calls to itself, like the next */
    gint64 outgoing;
    gint64 own;
} Balance;

static gint64 get_growth(const QuernPackedCosts *costs, guint32 item)
{
    return quern_columns_get(quern_packed_costs_get(costs, item), QUERN_GROWTH_COLUMN);
}

static void add_kept(QuernPackedCosts *costs, guint32 item, gint64 kept)
{
    const gint64 vector[WIDTH] = {[QUERN_KEPT_COLUMN] = kept};
    quern_packed_costs_add(costs, item, quern_columns_view(vector, WIDTH));
}

static Balance *ensure_balance(GHashTable *balances, guint32 node)
{
    Balance *balance = g_hash_table_lookup(balances, GUINT_TO_POINTER(node));
    if (!balance)
        g_hash_table_insert(balances, GUINT_TO_POINTER(node), balance = g_new0(Balance, 1));
    return balance;
}

static void add_calls(QuernPart *part, const QuernPackedCosts *stated, GHashTable *balances)
{
    for (guint32 i = 0; i < part->n_calls; i++) {
        gint64 kept = MAX(get_growth(stated, i), 0);
        Balance *caller = ensure_balance(balances, part->calls[i].caller);
        Balance *callee = ensure_balance(balances, part->calls[i].callee);
        add_kept(part->call_costs, i, kept);
        if (caller == callee)
            continue;
        callee->is_called = TRUE;
        callee->incoming = quern_add_saturated(callee->incoming, kept);
        caller->outgoing = quern_add_saturated(caller->outgoing, kept);
    }
}

/* No line says what a function without a caller kept. It is taken to have freed nothing. */
static void add_blocks(QuernPart *part, GHashTable *balances)
{
    gint64 *total = &part->totals[QUERN_KEPT_COLUMN];
    for (guint32 i = 0; i < part->n_blocks; i++) {
        Balance *balance = ensure_balance(balances, part->block_nodes[i]);
        balance->own = balance->is_called ? balance->incoming - balance->outgoing
                                          : get_growth(part->self_costs, i);
        add_kept(part->self_costs, i, balance->own);
        *total = quern_add_saturated(*total, balance->own);
        if (part->inclusive_costs)
            add_kept(part->inclusive_costs, i,
                     quern_add_saturated(balance->own, balance->outgoing));
    }
}

void quern_kept_memory_add(QuernPart *part, const QuernPackedCosts *stated,
                           const QuernSiteTally *tally, const GArray *site_growth,
                           QuernSiteWriter *writer)
{
    g_autoptr(GHashTable) balances = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    part->header.events[QUERN_KEPT_COLUMN] = (guint8)part->header.kept_event;
    part->header.width = WIDTH;
    add_calls(part, stated, balances);
    add_blocks(part, balances);
    for (guint32 item = 0; item < tally->sites->len; item++) {
        const QuernTalliedSite *site = &g_array_index(tally->sites, QuernTalliedSite, item);
        gint64 values[QUERN_CALL_COSTS + WIDTH] = {0};
        gint64 *costs = values + QUERN_CALL_COSTS;
        memcpy(values, quern_site_tally_get_values(tally, item), tally->stride * sizeof *values);
        Balance *balance = ensure_balance(balances, site->node);
        if (site->callee == QUERN_NONE) {
            costs[QUERN_KEPT_COLUMN] = balance->is_placed ? 0 : balance->own;
            balance->is_placed = TRUE;
        } else {
            costs[QUERN_KEPT_COLUMN] = costs[QUERN_GROWTH_COLUMN];
            if (site_growth && site->node != part->unfinished_node)
                costs[QUERN_GROWTH_COLUMN] =
                    item < site_growth->len ? g_array_index(site_growth, gint64, item) : 0;
        }
        quern_tallied_site_write(site, values, WIDTH, writer);
    }
}
