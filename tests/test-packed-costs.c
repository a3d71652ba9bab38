/* Packed vectors give back what plain ones do, however they grow and shrink. */
#include "profile/quern-packed-costs.h"

enum {
    N_ITEMS = 70,
};

typedef gint64 Vectors[N_ITEMS][QUERN_MAX_EVENTS];

/* Near a power of two, where the size of a column changes. */
static gint64 pick_cost(GRand *random, gint32 n_bits)
{
    guint64 cost = ((guint64)1 << g_rand_int_range(random, 0, n_bits)) +
                   (guint64)g_rand_int_range(random, -1, 2);
    return g_rand_boolean(random) ? 0 : (gint64)(g_rand_boolean(random) ? cost : 0 - cost);
}

static void change(GRand *random, gint32 n_bits, QuernPackedCosts *packed, Vectors plain)
{
    guint32 item = (guint32)g_rand_int_range(random, 0, N_ITEMS);
    guint n_costs = (guint)g_rand_int_range(random, 0, n_bits + 1);
    gint64 costs[QUERN_MAX_EVENTS] = {0};
    for (guint i = 0; i < n_costs; i++)
        costs[i] = pick_cost(random, n_bits);
    if (g_rand_boolean(random)) {
        quern_packed_costs_set(packed, item, costs, n_costs);
        memcpy(plain[item], costs, sizeof costs);
        return;
    }
    gboolean fits = TRUE;
    for (guint i = 0; i < n_costs; i++) {
        gint64 sum;
        fits &= !__builtin_add_overflow(plain[item][i], costs[i], &sum);
        plain[item][i] = quern_add_saturated(plain[item][i], costs[i]);
    }
    g_assert_cmpint(quern_packed_costs_add(packed, item, quern_columns_view(costs, n_costs)), ==,
                    fits);
}

static void check(const QuernPackedCosts *packed, Vectors plain)
{
    g_autofree gint64 *unpacked = quern_packed_costs_unpack(packed, N_ITEMS, QUERN_MAX_EVENTS);
    g_assert_true(memcmp(unpacked, plain, sizeof(Vectors)) == 0);
}

static void test_changes(void)
{
    for (gint32 n_bits = 1; n_bits <= 64; n_bits++) {
        g_autoptr(GRand) random = g_rand_new_with_seed((guint32)n_bits);
        g_autoptr(QuernPackedCosts) packed = quern_packed_costs_new();
        Vectors plain = {0};
        for (guint i = 0; i < 600; i++) {
            change(random, n_bits, packed, plain);
            if (i % 20 == 0)
                check(packed, plain);
        }
        g_assert_true(packed->may_be_negative);
        g_autoptr(QuernPackedCosts) copy = quern_packed_costs_copy(packed);
        quern_packed_costs_set(packed, 0, NULL, 0);
        change(random, n_bits, copy, plain);
        check(copy, plain);
    }
}

static void test_size(void)
{
    const gint64 vectors[] = {127, 0, 5, 0, 128, 1, 0, 0, 0, 0, 0, 0};
    g_autoptr(QuernPackedCosts) packed = quern_packed_costs_new_from(vectors, 3, 4);
    g_assert_cmpuint(packed->length, ==, 3 * 1 + 2 * 2);
    g_assert_false(packed->may_be_negative);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/packed-costs/changes", test_changes);
    g_test_add_func("/packed-costs/size", test_size);
    return g_test_run();
}
