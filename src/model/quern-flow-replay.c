/* The true call tree, rebuilt from the parts' call logs. Calls with the same path are one vertex.
 */
#include "base/quern-index.h"
#include "model/quern-flow-private.h"

/* The last quarter of the budget is kept for calls that cost at least this share of the total. */
#define NOTABLE_SHARE 1e-5

/* The calls of one function from one vertex. */
typedef struct {
    guint32 caller; /* QUERN_NONE for the top of a tree */
    guint32 variant;
    guint32 vertex; /* the variant's own, once the budget is spent */
    double cost;
    double calls;
} Path;

/* A call whose callees are still to come. */
typedef struct {
    guint32 vertex;
    guint32 outer;
    guint64 n_callees;
} Frame;

typedef struct {
    QuernFlow *flow;
    const QuernPart *part;
    guint max_paths;
    double notable_cost;
    GArray *paths;
    QuernIndex index;
    GArray *stack;
    guint32 *innermost; /* by row: its vertex that is on the stack */
} Replay;

static gboolean is_path(gconstpointer paths, guint32 item, gconstpointer data)
{
    const Path *path = (const Path *)paths + item;
    const Path *key = data;
    return path->caller == key->caller && path->variant == key->variant;
}

static guint32 place_path(Replay *self, const Path *path, double cost)
{
    guint32 n_variants = self->flow->costs->profile->n_variants;
    guint n_paths = self->flow->vertices->len - n_variants;
    guint limit = cost >= self->notable_cost ? self->max_paths : self->max_paths / 4 * 3;
    if (path->caller < n_variants || n_paths >= limit)
        return path->variant;
    guint32 row = quern_flow_get_vertex(self->flow, path->variant)->row;
    return quern_flow_add_vertex(self->flow, row, self->innermost[row]);
}

static Path *ensure_path(Replay *self, Path key, double cost)
{
    guint32 hash = quern_hash_pair(key.caller, key.variant);
    guint32 item = quern_index_find(&self->index, hash, is_path, self->paths->data, &key);
    if (item == QUERN_NONE) {
        item = self->paths->len;
        key.vertex = place_path(self, &key, cost);
        g_array_append_val(self->paths, key);
        quern_index_add(&self->index, hash, item);
    }
    return &g_array_index(self->paths, Path, item);
}

/* The latest call that has callees to come, or NULL. */
static Frame *find_caller(Replay *self)
{
    for (; self->stack->len > 0; g_array_set_size(self->stack, self->stack->len - 1)) {
        Frame *frame = &g_array_index(self->stack, Frame, self->stack->len - 1);
        if (frame->n_callees > 0)
            return frame;
        self->innermost[quern_flow_get_vertex(self->flow, frame->vertex)->row] = frame->outer;
    }
    return NULL;
}

static void add_call(const QuernLoggedCall *call, gpointer data)
{
    Replay *self = data;
    Frame *caller = find_caller(self);
    double cost = quern_flow_weigh(self->flow, self->part, call->costs);
    guint32 node = self->part->block_nodes[call->block];
    Path *path = ensure_path(self,
                             (Path){.caller = caller ? caller->vertex : QUERN_NONE,
                                    .variant = self->flow->costs->profile->nodes[node].variant},
                             cost);
    path->cost += cost;
    path->calls++;
    if (caller)
        caller->n_callees--;
    if (call->n_callees == 0)
        return;
    guint32 *innermost = &self->innermost[quern_flow_get_vertex(self->flow, path->vertex)->row];
    g_array_append_vals(self->stack, &(Frame){path->vertex, *innermost, call->n_callees}, 1);
    *innermost = path->vertex;
}

void quern_flow_add_true_tree(QuernFlow *self, guint max_paths)
{
    const QuernCosts *costs = self->costs;
    /* These come first, so that a variant is its own vertex. */
    for (guint32 variant = 0; variant < costs->profile->n_variants; variant++)
        quern_flow_add_variant(self, variant);
    g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(Path));
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Frame));
    g_autofree guint32 *innermost = quern_new_indices(costs->n_rows);
    double total = (double)quern_measure_apply(self->measure, costs->totals, 0).value;
    Replay replay = {.flow = self,
                     .max_paths = max_paths,
                     .notable_cost = total * NOTABLE_SHARE,
                     .paths = paths,
                     .stack = stack,
                     .innermost = innermost};
    quern_index_init(&replay.index);
    for (guint i = 0; i < costs->n_parts; i++) {
        replay.part = costs->parts[i].part;
        if (quern_flow_can_replay(self, replay.part))
            quern_call_log_replay(replay.part->call_log, add_call, &replay);
        for (Frame *unfinished; (unfinished = find_caller(&replay));)
            unfinished->n_callees = 0;
    }
    quern_index_clear(&replay.index);

    for (guint i = 0; i < paths->len; i++) {
        const Path *path = &g_array_index(paths, Path, i);
        quern_flow_get_vertex(self, path->vertex)->self += path->cost;
        if (path->caller == QUERN_NONE)
            continue;
        quern_flow_get_vertex(self, path->caller)->self -= path->cost;
        quern_flow_add_call(
            self, path->caller,
            (QuernEdge){.to = path->vertex, .cost = path->cost, .calls = path->calls});
    }
    quern_flow_end_lane(self, 0);
}
