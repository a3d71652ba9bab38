#include "import/quern-digest-stacks.h"

/* In microseconds; sums and differences of two times must fit. */
#define MAX_TIME ((guint64)1 << 61)

static void put_places(GString *out, const GArray *places)
{
    quern_put_number(out, places->len);
    for (guint i = 0; i < places->len; i++) {
        const QuernPlace *place = &g_array_index(places, QuernPlace, i);
        const guint64 numbers[] = {
            place->node,    place->spelled_node, (guint32)(place->file + 1), place->line,
            place->address, place->offset,       place->is_inlined};
        for (gsize j = 0; j < G_N_ELEMENTS(numbers); j++)
            quern_put_number(out, numbers[j]);
    }
}

void quern_digest_put_stacks(GString *out, const QuernStacks *stacks, gboolean with_places)
{
    quern_put_number(out, with_places != FALSE);
    if (with_places)
        put_places(out, stacks->places);
    quern_put_index(out, stacks->count_column);
    quern_put_number(out, stacks->has_spellings != FALSE);
    quern_put_number(out, (guint64)stacks->origin);
    quern_put_signed(out, stacks->duration);
    quern_put_number(out, stacks->entries->len);
    for (guint32 i = 0; i < stacks->entries->len; i++) {
        const QuernStackEntry *entry = quern_stacks_get_entry(stacks, i);
        quern_put_number(out, entry->caller == QUERN_NONE ? 0 : i - entry->caller);
        quern_put_number(out, entry->place);
    }
    quern_put_number(out, stacks->self_costs->len);
    for (guint column = 0; column < stacks->self_costs->len; column++) {
        const GArray *costs = stacks->self_costs->pdata[column];
        quern_put_number(out, costs->len);
        for (guint i = 0; i < costs->len; i++)
            quern_put_signed(out, g_array_index(costs, gint64, i));
    }
    quern_put_number(out, stacks->samples->len);
    g_string_append_len(out, stacks->samples->len > 0 ? (const char *)stacks->samples->data : "",
                        stacks->samples->len);
}

static GArray *take_places(QuernWire *wire, const QuernStacksReading *reading)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(QuernPlace));
    for (guint32 i = quern_take_count(wire, 7); i > 0; i--) {
        QuernPlace place = {.node = quern_translate(wire, reading->nodes, quern_take_number(wire))};
        place.spelled_node = quern_translate(wire, reading->nodes, quern_take_number(wire));
        place.file = quern_take_index(wire, reading->strings);
        place.line = (guint32)quern_take_number(wire);
        place.address = quern_take_number(wire);
        place.offset = (guint32)quern_take_number(wire);
        place.is_inlined = quern_take_below(wire, 2);
        g_array_append_val(places, place);
    }
    return places;
}

static void take_entries(QuernWire *wire, QuernStacks *stacks)
{
    for (guint32 i = 0, n_entries = quern_take_count(wire, 2); i < n_entries; i++) {
        guint32 distance = quern_take_below(wire, i + 1);
        QuernStackEntry entry = {distance == 0 ? QUERN_NONE : i - distance,
                                 quern_take_below(wire, stacks->places->len)};
        g_array_append_val(stacks->entries, entry);
    }
}

/* As where a file is read, the sizes of a column's costs add up within 64 bits. */
static void add_size(QuernWire *wire, gint64 *size, gint64 cost)
{
    quern_wire_expect(wire, !__builtin_add_overflow(*size, quern_magnitude(cost), size));
}

static void take_costs(QuernWire *wire, QuernStacks *stacks, guint width)
{
    for (guint column = 0, n_columns = quern_take_below(wire, width + 1); column < n_columns;
         column++) {
        gint64 size = 0;
        for (guint32 i = 0, n_costs = quern_take_below(wire, stacks->entries->len + 1); i < n_costs;
             i++) {
            gint64 cost = quern_take_signed(wire);
            add_size(wire, &size, cost);
            quern_stacks_add_cost(stacks, i, column, cost);
        }
    }
}

/* They stay packed as quern-stacks.c has them. */
static void take_samples(QuernWire *wire, QuernStacks *stacks, guint width)
{
    guint32 length = quern_take_count(wire, 1);
    QuernWire samples = {wire->at, wire->at + length, FALSE};
    guint64 time = 0;
    guint64 cost = 0;
    gint64 sizes[QUERN_MAX_EVENTS] = {0};
    while (samples.at < samples.end) {
        time += (guint64)quern_take_signed(&samples);
        quern_take_below(&samples, stacks->entries->len);
        guint column = quern_take_below(&samples, width);
        cost += (guint64)quern_take_signed(&samples);
        add_size(&samples, &sizes[column], (gint64)cost);
        quern_wire_expect(&samples, stacks->duration >= 0 && time - (guint64)stacks->origin <=
                                                                 (guint64)stacks->duration);
    }
    g_byte_array_append(stacks->samples, wire->at, length);
    wire->at += length;
    quern_wire_expect(wire, !samples.has_failed);
}

QuernStacks *quern_digest_take_stacks(QuernWire *wire, QuernStacksReading *reading, guint width)
{
    if (quern_take_below(wire, 2)) {
        g_clear_pointer(&reading->places, g_array_unref);
        reading->places = take_places(wire, reading);
    }
    if (!quern_wire_expect(wire, reading->places != NULL))
        return NULL;
    g_autoptr(QuernStacks) stacks =
        quern_stacks_new(reading->places, quern_take_below(wire, width + 1) - 1);
    stacks->has_spellings = (gboolean)quern_take_below(wire, 2);
    stacks->origin = (gint64)quern_take_number(wire);
    stacks->duration = quern_take_signed(wire);
    quern_wire_expect(wire, (guint64)stacks->origin < MAX_TIME &&
                                quern_magnitude(stacks->duration) < MAX_TIME);
    take_entries(wire, stacks);
    take_costs(wire, stacks, width);
    take_samples(wire, stacks, width);
    return wire->has_failed ? NULL : g_steal_pointer(&stacks);
}
