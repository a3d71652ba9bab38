#include "import/quern-digest-balance.h"

static void add(const QuernPart *part, guint32 call, int sign, guint32 block, gint64 *vectors)
{
    gsize width = part->header.width;
    QuernColumns costs = quern_packed_costs_get(part->call_costs, call);
    for (guint i = 0; block != QUERN_NONE && i < costs.n; i++)
        vectors[block * width + i] = (gint64)((guint64)vectors[block * width + i] +
                                              (guint64)quern_columns_get(costs, i) * (guint64)sign);
}

void quern_digest_add_balance(const QuernPart *part, GArray *block_of_node, int sign,
                              gint64 *vectors)
{
    for (guint32 i = 0; i < part->n_blocks; i++)
        *quern_ensure_index(block_of_node, part->block_nodes[i]) = i;
    for (guint32 i = 0; i < part->n_calls; i++) {
        add(part, i, sign, *quern_ensure_index(block_of_node, part->calls[i].callee), vectors);
        add(part, i, -sign, *quern_ensure_index(block_of_node, part->calls[i].caller), vectors);
    }
    for (guint32 i = 0; i < part->n_blocks; i++)
        *quern_ensure_index(block_of_node, part->block_nodes[i]) = QUERN_NONE;
}
