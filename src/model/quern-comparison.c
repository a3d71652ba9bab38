#include "model/quern-comparison.h"

#include "model/quern-matching.h"

static void join_vectors(const QuernCosts *self, gint64 *both, const gint64 *old, const gint64 *new)
{
    memcpy(mempcpy(both, new, self->sides[QUERN_NEW]->n_slots * sizeof *both), old,
           self->sides[QUERN_OLD]->n_slots * sizeof *both);
}

static void take_facts(QuernCosts *self, const QuernCosts *old, const QuernCosts *new)
{
    self->profile = g_object_ref(new->profile);
    self->names = g_object_ref(new->names);
    self->n_events = new->n_events;
    self->n_slots = new->n_slots + old->n_slots;
    join_vectors(self, self->totals, old->totals, new->totals);
    join_vectors(self, self->run_totals, old->run_totals, new->run_totals);
    join_vectors(self, self->bases, old->bases, new->bases);
    self->n_parts = new->n_parts;
    self->incomplete = new->incomplete;
    self->span = new->span;
    self->is_sampled = new->is_sampled;
    self->has_calls = new->has_calls;
    self->has_threads = new->has_threads;
    self->has_addresses = new->has_addresses;
    self->has_callers_apart = new->has_callers_apart;
    self->deepest_level = new->deepest_level;
    self->signed_events = new->signed_events;
    self->peak_memory = new->peak_memory;
}

/* A function of either side that is not in its chosen parts has no partner, and stays out. */
static void number_functions(QuernCosts *self, QuernMatching *matching)
{
    const QuernCosts *old = self->sides[QUERN_OLD];
    self->n_functions = self->sides[QUERN_NEW]->n_functions;
    self->functions_of_old = matching->partners[QUERN_OLD];
    self->old_functions = g_renew(guint32, matching->partners[QUERN_NEW],
                                  (gsize)self->n_functions + old->n_functions + 1);
    self->new_paths = matching->paths;
    for (guint32 i = 0; i < old->n_functions; i++) {
        if (self->functions_of_old[i] == QUERN_NONE && old->flags[i] & QUERN_FUNCTION_PRESENT) {
            self->old_functions[self->n_functions] = i;
            self->functions_of_old[i] = self->n_functions++;
        }
    }
}

/* The new side comes last, and so names a function that both have. */
static void take_function(QuernCosts *self, QuernSide side, guint32 function, guint32 own)
{
    const QuernCosts *costs = self->sides[side];
    gsize start = (gsize)function * self->n_slots + quern_costs_get_offset(self, side);
    memcpy(self->self_costs + start, quern_costs_get_self(costs, own),
           costs->n_slots * sizeof(gint64));
    memcpy(self->inclusive_costs + start, quern_costs_get_inclusive(costs, own),
           costs->n_slots * sizeof(gint64));
    self->own_functions[function] = costs->functions[own];
    if (self->origins)
        self->origins[function] = costs->origins[own];
    guint flags = costs->flags[own] & (QUERN_FUNCTION_PRESENT | QUERN_FUNCTION_RECURSES |
                                       QUERN_FUNCTION_IS_INLINED | QUERN_FUNCTION_IS_REAL);
    if (side == QUERN_OLD)
        flags |= QUERN_FUNCTION_HAS_VANISHED;
    else if (flags && self->old_functions[function] == QUERN_NONE)
        flags |= QUERN_FUNCTION_IS_NEW;
    self->flags[function] = (guint8)flags;
}

static void take_cycles(QuernCosts *self, const QuernCosts *new)
{
    self->n_cycles = new->n_cycles;
    self->cycle_of_function = memcpy(quern_new_indices(self->n_functions), new->cycle_of_function,
                                     new->n_functions * sizeof(guint32));
    self->cycle_costs = g_new0(gint64, (gsize)self->n_cycles * self->n_slots + 1);
    for (gsize cycle = 0; cycle < self->n_cycles; cycle++)
        memcpy(self->cycle_costs + cycle * self->n_slots, new->cycle_costs + cycle *new->n_slots,
               new->n_slots * sizeof(gint64));
}

QuernCosts *quern_costs_compare(QuernCosts *old, QuernCosts *new)
{
    g_return_val_if_fail(old->flags && new->flags && !old->origins == !new->origins, NULL);
    g_return_val_if_fail(!quern_costs_is_comparison(old) && !quern_costs_is_comparison(new), NULL);
    QuernCosts *self = g_object_new(QUERN_TYPE_COSTS, NULL);
    self->sides[QUERN_OLD] = g_object_ref(old);
    self->sides[QUERN_NEW] = g_object_ref(new);
    QuernMatching matching = quern_match_functions((const QuernCosts *[]){old, new});
    take_facts(self, old, new);
    number_functions(self, &matching);
    self->functions = self->own_functions = g_new(QuernFunction, self->n_functions + 1);
    self->origins = new->origins ? g_new(QuernOrigin, self->n_functions + 1) : NULL;
    self->flags = g_new0(guint8, self->n_functions + 1);
    self->self_costs = g_new0(gint64, (gsize)self->n_functions * self->n_slots + 1);
    self->inclusive_costs = g_new0(gint64, (gsize)self->n_functions * self->n_slots + 1);
    for (guint32 function = 0; function < self->n_functions; function++) {
        for (QuernSide side = 0; side < QUERN_N_SIDES; side++)
            if (quern_costs_find_on_side(self, side, function) != QUERN_NONE)
                take_function(self, side, function, quern_costs_find_on_side(self, side, function));
        self->n_present += self->flags[function] & QUERN_FUNCTION_PRESENT;
    }
    take_cycles(self, new);
    return self;
}
