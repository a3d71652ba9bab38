#include "model/quern-nesting.h"

#include "model/quern-dominators.h"
#include "model/quern-vector.h"

/* Functions are followed through the calls in batches, as sets with two bits for each. */
enum {
    N_WORDS = 4,
    BATCH_SIZE = N_WORDS * 32,
    BIT_OF_INLINED = 0, /* it is on the stack as an inlined copy */
    BIT_OF_ANY = 1,
};

typedef guint64 Set[N_WORDS];

/* A real function at one level. The sets are of what is on the stack when it is entered. */
typedef struct {
    Set may;
    Set must;
    Set mostly;
    gint64 mostly_cost;
} Vertex;

/* A real call, or for a @from of 0 the start of a stack. */
typedef struct {
    QuernArc arc;
    guint32 caller; /* the innermost node */
    gint64 cost;
    Set adds;
} Call;

typedef struct {
    const QuernProfile *profile;
    const QuernPart *part;
    guint32 *vertex_of_variant; /* QUERN_NONE between parts */
    GArray *variants;           /* by vertex */
    GArray *calls;
    guint32 *numbers; /* by function, for those that are followed; else QUERN_NONE */
    guint32 n_numbers;
    guint8 *nestings;
} Search;

static guint32 get_function(const Search *self, guint32 node)
{
    return quern_profile_get_function_of_node(self->profile, node);
}

static const QuernInlinedNode *get_inlined(const Search *self, guint32 node)
{
    return quern_inlining_get_node(self->profile->inlining, node);
}

static guint32 ensure_vertex(const Search *self, guint32 node)
{
    guint32 variant =
        self->profile->nodes[quern_inlining_get_host(self->profile->inlining, node)].variant;
    if (self->vertex_of_variant[variant] == QUERN_NONE)
        self->vertex_of_variant[variant] = g_array_append_val(self->variants, variant)->len - 1;
    return self->vertex_of_variant[variant];
}

/* A stack starts where clearly more cost leaves than arrives. */
static void list_calls(const Search *self)
{
    const QuernPart *part = self->part;
    g_autofree gint64 *sums =
        g_new0(gint64, 2 * ((gsize)part->n_blocks + 2 * (gsize)part->n_calls + 1));
    for (guint32 i = 0; i < part->n_blocks; i++) {
        gint64 *leaving = &sums[2 * (gsize)ensure_vertex(self, part->block_nodes[i])];
        *leaving = quern_add_saturated(*leaving, quern_packed_costs_get_first(part->self_costs, i));
    }
    for (guint32 i = 0; i < part->n_calls; i++) {
        const QuernPartCall *pair = &part->calls[i];
        if (get_inlined(self, pair->callee))
            continue;
        Call call = {.arc.from = ensure_vertex(self, pair->caller),
                     .caller = pair->caller,
                     .cost = quern_packed_costs_get_first(part->call_costs, i)};
        call.arc.to = ensure_vertex(self, pair->callee);
        gint64 *leaving = &sums[2 * (gsize)call.arc.from];
        gint64 *arriving = &sums[2 * (gsize)call.arc.to + 1];
        *leaving = quern_add_saturated(*leaving, call.cost);
        *arriving = quern_add_saturated(*arriving, call.cost);
        g_array_append_val(self->calls, call);
    }
    for (guint32 vertex = 1; vertex < self->variants->len; vertex++) {
        const gint64 *sum = &sums[2 * (gsize)vertex];
        if (sum[0] > sum[1] && quern_numbers_disagree(sum[0], sum[1]))
            g_array_append_vals(
                self->calls, &(Call){{0, vertex}, QUERN_NONE, .cost = sum[0] - MAX(sum[1], 0)}, 1);
    }
}

static int compare_calls(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Call *)a)->arc.from, ((const Call *)b)->arc.from);
}

/* Numbers the vertices anew, so that few rounds take a set to all that it reaches. */
static void put_in_order(const Search *self)
{
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(QuernArc));
    for (guint i = 0; i < self->calls->len; i++)
        g_array_append_val(arcs, g_array_index(self->calls, Call, i).arc);
    g_autofree guint32 *ranks = quern_rank_vertices(self->variants->len, arcs);
    for (guint i = 0; i < arcs->len; i++) {
        QuernArc arc = g_array_index(arcs, QuernArc, i);
        if (i == self->calls->len)
            g_array_append_vals(self->calls, &(Call){.caller = QUERN_NONE}, 1);
        g_array_index(self->calls, Call, i).arc = (QuernArc){ranks[arc.from], ranks[arc.to]};
    }
    g_array_sort(self->calls, compare_calls);
    for (guint32 vertex = 1; vertex < self->variants->len; vertex++)
        self->vertex_of_variant[g_array_index(self->variants, guint32, vertex)] = ranks[vertex];
}

static void fill_set(const Search *self, Call *call, guint32 first)
{
    memset(call->adds, 0, sizeof call->adds);
    for (guint32 node = call->caller; node != QUERN_NONE;) {
        const QuernInlinedNode *inlined = get_inlined(self, node);
        guint32 number = self->numbers[get_function(self, node)];
        if (number != QUERN_NONE && number - first < BATCH_SIZE)
            call->adds[(number - first) / 32] |=
                (guint64)(1 << BIT_OF_ANY | (inlined ? 1 << BIT_OF_INLINED : 0)) << number % 32 * 2;
        node = inlined ? inlined->caller : QUERN_NONE;
    }
}

/* Returns whether that was news to the callee. */
static gboolean follow_call(const Call *call, Vertex *vertices, gboolean is_first_round)
{
    const Vertex *from = &vertices[call->arc.from];
    Vertex *to = &vertices[call->arc.to];
    gboolean is_costliest =
        is_first_round && call->arc.from < call->arc.to && call->cost >= to->mostly_cost;
    guint64 news = 0;
    for (guint i = 0; i < N_WORDS; i++) {
        guint64 may = to->may[i] | from->may[i] | call->adds[i];
        guint64 must = to->must[i] & (from->must[i] | call->adds[i]);
        news |= (may ^ to->may[i]) | (must ^ to->must[i]);
        to->may[i] = may;
        to->must[i] = must;
        to->mostly[i] = is_costliest ? from->mostly[i] | call->adds[i] : to->mostly[i];
    }
    to->mostly_cost = is_costliest ? call->cost : to->mostly_cost;
    return news != 0;
}

static gboolean has_bit(const guint64 *set, guint bit)
{
    return (set[bit / 64] >> bit % 64 & 1) != 0;
}

static void follow_batch(const Search *self, guint32 first)
{
    g_autofree Vertex *vertices = g_new0(Vertex, self->variants->len);
    for (guint32 vertex = 1; vertex < self->variants->len; vertex++)
        memset(vertices[vertex].must, 0xff, sizeof(Set));
    for (guint i = 0; i < self->calls->len; i++)
        fill_set(self, &g_array_index(self->calls, Call, i), first);
    for (gboolean has_news = TRUE, is_first = TRUE; has_news && !quern_is_cancelled();
         is_first = FALSE) {
        has_news = FALSE;
        for (guint i = 0; i < self->calls->len; i++)
            has_news |= follow_call(&g_array_index(self->calls, Call, i), vertices, is_first);
    }
    for (guint32 i = 0; i < self->part->n_blocks; i++) {
        guint32 node = self->part->block_nodes[i];
        guint32 number = self->numbers[get_function(self, node)];
        if (number == QUERN_NONE || number - first >= BATCH_SIZE)
            continue;
        const Vertex *vertex = &vertices[ensure_vertex(self, node)];
        guint bit = (number - first) * 2 + (get_inlined(self, node) ? BIT_OF_ANY : BIT_OF_INLINED);
        self->nestings[node] |= (has_bit(vertex->may, bit) ? QUERN_NESTING_INNER : 0) |
                                (has_bit(vertex->must, bit) ? 0 : QUERN_NESTING_OUTER) |
                                (has_bit(vertex->mostly, bit) ? 0 : QUERN_NESTING_MOSTLY_OUTER);
    }
}

/* Only a function that is inlined somewhere, and makes calls, can lie under itself elsewhere. */
static void number_functions(Search *self)
{
    const QuernProfile *profile = self->profile;
    g_autofree guint8 *is_inlined = g_new0(guint8, profile->n_functions + 1);
    for (guint32 node = profile->inlining->first_node; node < profile->n_nodes; node++)
        is_inlined[get_function(self, node)] = TRUE;
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPart *part = profile->parts[i];
        for (const QuernPartCall *call = part->calls; call < part->calls + part->n_calls; call++) {
            for (guint32 node = get_inlined(self, call->callee) ? QUERN_NONE : call->caller;
                 node != QUERN_NONE;
                 node = get_inlined(self, node) ? get_inlined(self, node)->caller : QUERN_NONE) {
                guint32 function = get_function(self, node);
                if (is_inlined[function] && self->numbers[function] == QUERN_NONE)
                    self->numbers[function] = self->n_numbers++;
            }
        }
    }
}

static gboolean is_inlined_in_itself(const Search *self, guint32 node)
{
    for (const QuernInlinedNode *inner = get_inlined(self, node); inner;
         inner = get_inlined(self, inner->caller))
        if (get_function(self, inner->caller) == get_function(self, node))
            return TRUE;
    return FALSE;
}

guint8 *quern_nesting_find(const QuernProfile *profile)
{
    g_return_val_if_fail(profile->inlining, NULL);
    g_autofree guint32 *vertex_of_variant = quern_new_indices(profile->n_variants);
    g_autofree guint32 *numbers = quern_new_indices(profile->n_functions);
    g_autoptr(GArray) variants = g_array_new(FALSE, TRUE, sizeof(guint32));
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(Call));
    Search self = {profile,
                   NULL,
                   vertex_of_variant,
                   variants,
                   calls,
                   numbers,
                   0,
                   g_new0(guint8, profile->n_nodes + 1)};
    number_functions(&self);
    for (guint i = 0; i < profile->n_parts && self.n_numbers > 0; i++) {
        self.part = profile->parts[i];
        g_array_set_size(variants, 1);
        g_array_set_size(calls, 0);
        list_calls(&self);
        put_in_order(&self);
        for (guint32 first = 0; first < self.n_numbers && !quern_is_cancelled();
             first += BATCH_SIZE)
            follow_batch(&self, first);
        for (guint32 vertex = 1; vertex < variants->len; vertex++)
            vertex_of_variant[g_array_index(variants, guint32, vertex)] = QUERN_NONE;
    }
    /* The nodes of one real variant are one frame. */
    g_autofree guint8 *of_variant = g_new0(guint8, profile->n_variants + 1);
    for (guint32 node = 0; node < profile->inlining->first_node; node++)
        if (quern_profile_get_variant_of_node(profile, node)->level == 1)
            of_variant[profile->nodes[node].variant] |= self.nestings[node];
    for (guint32 node = 0; node < profile->n_nodes; node++) {
        if (!get_inlined(&self, node))
            self.nestings[node] = of_variant[profile->nodes[node].variant];
        else if (is_inlined_in_itself(&self, node))
            self.nestings[node] = QUERN_NESTING_INNER;
    }
    return self.nestings;
}
