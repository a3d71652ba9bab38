#include "model/quern-cycles.h"

/* Tarjan's algorithm, with the path kept in an array. */
typedef struct {
    guint32 *first_arc; /* per vertex, into @targets; one more at the end */
    guint32 *targets;
    guint32 *next_arc;
    guint32 *order; /* of discovery, from 1; QUERN_NONE once a vertex is settled */
    guint32 *lowest;
    guint32 *path;
    guint32 path_length;
    guint32 *unsettled;
    guint32 n_unsettled;
    guint32 n_discovered;
    guint32 *cycles;
    guint32 n_cycles;
} Search;

static void sort_arcs(Search *self, guint32 n_vertices, const GArray *arcs)
{
    const QuernArc *items = (gconstpointer)arcs->data;
    for (guint i = 0; i < arcs->len; i++)
        self->first_arc[items[i].from]++;
    for (guint32 vertex = 0; vertex < n_vertices; vertex++)
        self->first_arc[vertex + 1] += self->first_arc[vertex];
    for (guint i = 0; i < arcs->len; i++)
        self->targets[--self->first_arc[items[i].from]] = items[i].to;
}

static void discover(Search *self, guint32 vertex)
{
    self->order[vertex] = self->lowest[vertex] = ++self->n_discovered;
    self->next_arc[vertex] = self->first_arc[vertex];
    self->path[self->path_length++] = vertex;
    self->unsettled[self->n_unsettled++] = vertex;
}

static void settle(Search *self, guint32 root)
{
    gboolean is_alone = self->unsettled[self->n_unsettled - 1] == root;
    for (guint32 vertex = QUERN_NONE; vertex != root;) {
        vertex = self->unsettled[--self->n_unsettled];
        self->order[vertex] = QUERN_NONE;
        self->cycles[vertex] = is_alone ? QUERN_NONE : self->n_cycles;
    }
    self->n_cycles += !is_alone;
}

static void search_from(Search *self, guint32 start)
{
    discover(self, start);
    while (self->path_length > 0) {
        guint32 vertex = self->path[self->path_length - 1];
        if (self->next_arc[vertex] < self->first_arc[vertex + 1]) {
            guint32 target = self->targets[self->next_arc[vertex]++];
            if (self->order[target] == 0)
                discover(self, target);
            else
                self->lowest[vertex] = MIN(self->lowest[vertex], self->order[target]);
            continue;
        }
        if (--self->path_length > 0) {
            guint32 *parent_lowest = &self->lowest[self->path[self->path_length - 1]];
            *parent_lowest = MIN(*parent_lowest, self->lowest[vertex]);
        }
        if (self->lowest[vertex] == self->order[vertex])
            settle(self, vertex);
    }
}

guint32 *quern_find_cycles(guint32 n_vertices, const GArray *arcs, guint32 *n_cycles)
{
    gsize n = (gsize)n_vertices + 1;
    g_autofree guint32 *space = g_new0(guint32, 6 * n + arcs->len);
    Search self = {.first_arc = space,
                   .next_arc = space + n,
                   .order = space + 2 * n,
                   .lowest = space + 3 * n,
                   .path = space + 4 * n,
                   .unsettled = space + 5 * n,
                   .targets = space + 6 * n,
                   .cycles = quern_new_indices(n_vertices)};
    sort_arcs(&self, n_vertices, arcs);
    for (guint32 vertex = 0; vertex < n_vertices; vertex++)
        if (self.order[vertex] == 0 && self.first_arc[vertex] < self.first_arc[vertex + 1])
            search_from(&self, vertex);
    *n_cycles = self.n_cycles;
    return self.cycles;
}
