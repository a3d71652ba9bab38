#include "model/quern-inline-frames.h"

#include "import/quern-call-sums.h"
#include "model/quern-nesting.h"

typedef struct {
    QuernProfile *profile;
    const QuernInlinedScope *scopes;
    GArray *block_of_node; /* all QUERN_NONE between parts */
    guint width;
    guint32 host;
    GArray *block_nodes;
    QuernPackedCosts *self_costs;
    GArray *inclusive_costs; /* plain vectors by block, like the two before */
    QuernCallSums calls;
} Summing;

static gint64 *get_inclusive(const Summing *self, guint32 block)
{
    return &g_array_index(self->inclusive_costs, gint64, (gsize)block * self->width);
}

static guint32 ensure_block(const Summing *self, guint32 node)
{
    guint32 *block = quern_ensure_index(self->block_of_node, node);
    if (*block == QUERN_NONE) {
        *block = g_array_append_val(self->block_nodes, node)->len - 1;
        g_array_set_size(self->inclusive_costs, *block + 1);
    }
    return *block;
}

static void add_call(Summing *self, const QuernPartCall *call, QuernColumns costs)
{
    guint32 item = quern_call_sums_ensure(&self->calls, call->caller, call->callee);
    gint64 *count = &g_array_index(self->calls.calls, QuernPartCall, item).count;
    *count = quern_add_saturated(*count, call->count);
    quern_packed_costs_add(self->calls.costs, item, costs);
}

/* QUERN_NONE unless it has a block in this part. */
static guint32 find_block(const Summing *self, guint32 scope)
{
    guint32 node = quern_inlining_find_node(self->profile->inlining, self->host, scope);
    return node == QUERN_NONE ? node : *quern_ensure_index(self->block_of_node, node);
}

/* The blocks of its callers come first. */
static guint32 enter_scope(const Summing *self, guint32 innermost)
{
    QuernInlining *inlining = self->profile->inlining;
    ensure_block(self, self->host);
    while (find_block(self, innermost) == QUERN_NONE) {
        guint32 scope = innermost;
        while (find_block(self, self->scopes[scope].caller) == QUERN_NONE)
            scope = self->scopes[scope].caller;
        const QuernInlinedScope *call = &self->scopes[scope];
        guint32 node = quern_inlining_find_node(inlining, self->host, scope);
        QuernInlinedNode added = {self->host,
                                  quern_inlining_find_node(inlining, self->host, call->caller),
                                  scope, call->file, call->line};
        ensure_block(self, node == QUERN_NONE ? quern_inlining_add_node(inlining, &added) : node);
    }
    return find_block(self, innermost);
}

static void add_site(const QuernPart *part, const QuernSite *site, gpointer data)
{
    Summing *self = data;
    if (site->kind == QUERN_SITE_JUMP)
        return;
    const QuernInstructionScope *found =
        quern_inlining_find_scope(self->profile->inlining, self->host, site->at.address);
    guint32 block = enter_scope(self, found ? found->scope : QUERN_NONE);
    QuernColumns costs = quern_columns_view(site->costs, self->width);
    quern_columns_add_to(costs, get_inclusive(self, block));
    if (site->kind == QUERN_SITE_COST)
        quern_packed_costs_add(self->self_costs, block, costs);
    else
        add_call(self,
                 &(QuernPartCall){g_array_index(self->block_nodes, guint32, block), site->callee,
                                  site->count},
                 costs);
}

static gboolean is_host(const Summing *self, guint32 node)
{
    return self->profile->inlining->object_of_node[node] != QUERN_NONE;
}

static void add_up(Summing *self, const QuernPart *part)
{
    for (guint32 i = 0; i < part->n_blocks; i++) {
        guint32 block = ensure_block(self, part->block_nodes[i]);
        if (!is_host(self, part->block_nodes[i]))
            quern_packed_costs_add(self->self_costs, block,
                                   quern_packed_costs_get(part->self_costs, i));
    }
    for (guint32 i = 0; i < part->n_calls; i++)
        if (!is_host(self, part->calls[i].caller))
            add_call(self, &part->calls[i], quern_packed_costs_get(part->call_costs, i));
    for (guint32 i = 0; i < part->n_runs && !quern_is_cancelled(); i++)
        if (is_host(self, self->host = part->runs[i].node))
            quern_site_run_unpack(&part->runs[i], part, add_site, self);
    for (guint32 block = self->block_nodes->len; block-- > 0;) {
        guint32 node = g_array_index(self->block_nodes, guint32, block);
        const QuernInlinedNode *inlined = quern_inlining_get_node(self->profile->inlining, node);
        QuernColumns costs = quern_columns_view(get_inclusive(self, block), self->width);
        if (inlined) {
            quern_columns_add_to(costs, get_inclusive(self, ensure_block(self, inlined->caller)));
            add_call(self, &(QuernPartCall){inlined->caller, node, 0}, costs);
        }
    }
}

/* An inlined node has those of its host. */
static GArray *list_runs(const Summing *self, const QuernPart *part)
{
    GArray *runs = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(QuernSiteRun)), part->runs,
                                       part->n_runs);
    g_autofree guint32 *first = quern_new_indices(self->block_nodes->len);
    g_autofree guint32 *next = quern_new_indices(part->n_runs);
    for (guint32 i = part->n_runs; i-- > 0;) {
        guint32 block = *quern_ensure_index(self->block_of_node, part->runs[i].node);
        if (block != QUERN_NONE) {
            next[i] = first[block];
            first[block] = i;
        }
    }
    for (guint32 block = 0; block < self->block_nodes->len; block++) {
        guint32 node = g_array_index(self->block_nodes, guint32, block);
        guint32 host = quern_inlining_get_host(self->profile->inlining, node);
        for (guint32 i = first[ensure_block(self, host)]; host != node && i != QUERN_NONE;
             i = next[i])
            g_array_append_vals(
                runs, &(QuernSiteRun){part->runs[i].bytes, part->runs[i].length, node}, 1);
    }
    return runs;
}

static QuernPart *sum_part(Summing *self, const QuernPart *old)
{
    guint size = (self->width = old->header.width) * (guint)sizeof(gint64);
    g_autoptr(GArray) block_nodes = self->block_nodes = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->self_costs = quern_packed_costs_new();
    G_GNUC_UNUSED g_autoptr(GArray) inclusive_costs = self->inclusive_costs =
        g_array_new(FALSE, TRUE, size);
    quern_call_sums_init(&self->calls);
    add_up(self, old);
    g_autoptr(GArray) runs = list_runs(self, old);

    QuernPart *part = quern_part_new(&old->header);
    part->incomplete = old->incomplete;
    memcpy(part->totals, old->totals, sizeof part->totals);
    memcpy(part->summary, old->summary, sizeof part->summary);
    part->n_blocks = block_nodes->len;
    part->block_nodes = quern_array_steal_items(block_nodes);
    part->self_costs = self->self_costs;
    part->n_calls = self->calls.calls->len;
    part->calls = quern_array_steal_items(self->calls.calls);
    part->call_costs = g_steal_pointer(&self->calls.costs);
    part->n_runs = runs->len;
    part->runs = quern_array_steal_items(runs);
    quern_call_sums_clear(&self->calls);
    for (guint32 block = 0; block < part->n_blocks; block++)
        g_array_index(self->block_of_node, guint32, part->block_nodes[block]) = QUERN_NONE;
    return part;
}

static guint32 find_deepest_level(const QuernProfile *profile)
{
    guint32 deepest = 1;
    for (guint32 i = 0; i < profile->n_variants; i++)
        deepest = MAX(deepest, profile->variants[i].level);
    return deepest;
}

/* The inlined copies of a function share its variant at that level, or get one. @known is by
 * function, for level 1 and then for the inner one. */
static guint32 ensure_variant(QuernProfile *profile, guint32 *known, guint32 function,
                              guint32 level)
{
    guint32 *variant = &known[2 * (gsize)function + (level > 1)];
    if (*variant != QUERN_NONE)
        return *variant;
    const QuernFunction *names = &profile->functions[function];
    QuernVariant *added = &profile->variants[ *variant = profile->n_variants++];
    *added = (QuernVariant){names->name, names->label, NULL, function, .level = level};
    for (guint i = 0; level > 1 && i < 2; i++) {
        const char **text = i == 0 ? &added->name : &added->label;
        g_autofree char *suffixed = g_strdup_printf("%s'%u", *text, level);
        *text = quern_arena_add_text(profile->arena, suffixed, strlen(suffixed));
    }
    return *variant;
}

static void add_nodes(QuernProfile *profile, const QuernInlinedScope *scopes, guint32 inner_level)
{
    const QuernInlining *inlining = profile->inlining;
    g_autofree guint32 *known = quern_new_indices(2 * (gsize)profile->n_functions);
    for (guint32 i = 0; i < profile->n_variants; i++) {
        const QuernVariant *variant = &profile->variants[i];
        if (!variant->context && (variant->level == 1 || variant->level == inner_level))
            known[2 * (gsize)variant->function + (variant->level > 1)] = i;
    }
    profile->variants = g_renew(QuernVariant, profile->variants,
                                profile->n_variants + 2 * (gsize)profile->n_functions + 1);
    profile->n_nodes += inlining->nodes->len;
    profile->nodes = g_renew(QuernNode, profile->nodes, profile->n_nodes + 1);
    for (guint32 node = inlining->first_node; node < profile->n_nodes; node++) {
        const QuernInlinedNode *inlined = quern_inlining_get_node(inlining, node);
        profile->nodes[node] =
            (QuernNode){QUERN_NONE,
                        QUERN_NONE,
                        profile->nodes[inlined->host].object,
                        QUERN_NONE,
                        0,
                        ensure_variant(profile, known, scopes[inlined->scope].function, 1),
                        .flags = QUERN_NODE_HAS_BLOCK};
    }
    g_autofree guint8 *nestings = quern_nesting_find(profile);
    for (guint32 node = 0; node < profile->n_nodes; node++) {
        if (!(nestings[node] & QUERN_NESTING_INNER))
            continue;
        if (nestings[node] & QUERN_NESTING_OUTER)
            profile->nodes[node].flags |= QUERN_NODE_MAY_BE_NESTED;
        if (!(nestings[node] & QUERN_NESTING_MOSTLY_OUTER))
            profile->nodes[node].variant = ensure_variant(
                profile, known, quern_profile_get_function_of_node(profile, node), inner_level);
    }
}

void quern_inline_frames(QuernProfile *profile, const QuernInlinedScope *scopes)
{
    g_return_if_fail(profile->inlining && profile->inlining->nodes->len == 0);
    guint32 deepest_level = find_deepest_level(profile);
    g_autoptr(GArray) block_of_node = g_array_new(FALSE, FALSE, sizeof(guint32));
    Summing self = {profile, scopes, .block_of_node = block_of_node};
    for (guint i = 0; i < profile->n_parts; i++) {
        QuernPart *old = profile->parts[i];
        if (!quern_part_can_be_inlined(old))
            continue;
        profile->parts[i] = sum_part(&self, old);
        profile->parts[i]->has_only_inlined_levels = deepest_level == 1;
        quern_part_unref(old);
    }
    add_nodes(profile, scopes, MAX(deepest_level, 2));
}
