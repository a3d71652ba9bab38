/* Self cost as a flow from objects through their files to their functions. */
#include "model/quern-flow-private.h"

typedef struct {
    guint32 vertex;
    GHashTable *members; /* by path, which the profile has interned */
} Place;

static void free_place(gpointer data)
{
    g_hash_table_unref(((Place *)data)->members);
    g_free(data);
}

static Place *new_place(guint32 vertex)
{
    return g_memdup2(&(Place){vertex, g_hash_table_new_full(NULL, NULL, NULL, free_place)},
                     sizeof(Place));
}

static Place *enter_place(QuernFlow *self, Place *parent, QuernFunction names, double cost)
{
    Place *place = g_hash_table_lookup(parent->members, names.name);
    if (!place) {
        place = new_place(
            quern_flow_add_vertex(self, self->costs->n_rows + self->places->len, QUERN_NONE));
        g_array_append_val(self->places, names);
        g_hash_table_insert(parent->members, (gpointer)names.name, place);
    }
    if (parent->vertex != QUERN_NONE)
        quern_flow_add_call(self, parent->vertex, (QuernEdge){.to = place->vertex, .cost = cost});
    return place;
}

void quern_flow_add_places(QuernFlow *self)
{
    const QuernCosts *costs = self->costs;
    gboolean has_objects = FALSE;
    for (guint32 row = 0; row < costs->n_rows; row++)
        has_objects |= quern_costs_get_function(costs, row)->object != NULL;

    Place *top = new_place(QUERN_NONE);
    for (guint32 row = 0; row < costs->n_rows; row++) {
        const QuernFunction *function = quern_costs_get_function(costs, row);
        double cost =
            (double)quern_measure_apply(self->measure, quern_costs_get_self(costs, row), 0).value;
        self->has_negative_costs |= cost < 0;
        if (cost <= 0)
            continue;
        Place *place = top;
        if (has_objects)
            place = enter_place(
                self, place,
                (QuernFunction){function->object, NULL, function->object, function->object}, cost);
        if (function->file || !has_objects)
            place = enter_place(
                self, place,
                (QuernFunction){function->file, function->file, function->object, function->file},
                cost);
        guint32 vertex = quern_flow_add_vertex(self, row, QUERN_NONE);
        quern_flow_get_vertex(self, vertex)->self = cost;
        quern_flow_add_call(self, place->vertex, (QuernEdge){.to = vertex, .cost = cost});
    }
    free_place(top);
    quern_flow_end_lane(self, 0);
}
