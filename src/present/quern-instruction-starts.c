#include "present/quern-instruction-starts.h"

enum {
    /* Decoding that starts at a wrong byte falls into step within far fewer than this. */
    RUN_UP_BYTES = 128,
    MAX_SWEEP_BYTES = 64 * 1024,
};

typedef struct {
    guint64 start;
    guint size; /* 0 if it is not known */
} Extent;

/* Decodes from @start up to the instruction that holds @address. */
static Extent sweep(QuernBinary *binary, guint64 start, guint64 address)
{
    for (QuernInstruction instruction;; start += instruction.size) {
        quern_binary_decode(binary, start, FALSE, &instruction);
        if (!*instruction.text)
            return (Extent){0};
        if (address - start < instruction.size)
            return (Extent){start, instruction.size};
    }
}

/* With no known start, one of any 16 bytes in a row is one; so it is certain if they all agree. */
static Extent sweep_from_all_sides(QuernBinary *binary, guint64 address)
{
    guint step = quern_binary_get_alignment(binary);
    guint64 first = address - MIN(address, RUN_UP_BYTES);
    Extent agreed = {0};
    first += (step - first % step) % step;
    for (guint i = 0; i < QUERN_MAX_INSTRUCTION_BYTES && first + i <= address; i += step) {
        Extent found = sweep(binary, first + i, address);
        if (found.size > 0 && agreed.size > 0 && found.start != agreed.start)
            return (Extent){0};
        agreed = found.size > 0 ? found : agreed;
    }
    return agreed;
}

/* @last is that of a lower address, if there was one. */
static Extent find_extent(QuernBinary *binary, guint64 address, Extent last)
{
    guint64 start = 0;
    guint64 end = 0;
    Extent found = {0};
    if (quern_binary_find_function(binary, address, &start, &end)) {
        start = MAX(start, last.start);
        if (address - start <= MAX_SWEEP_BYTES)
            found = sweep(binary, start, address);
    }
    return found.size > 0 ? found : sweep_from_all_sides(binary, address);
}

static void add_move(GHashTable *moves, guint64 from, guint64 to)
{
    guint64 *pair = g_memdup2((guint64[]){from, to}, 2 * sizeof(guint64));
    g_hash_table_replace(moves, pair, pair + 1);
}

GHashTable *quern_find_instruction_starts(QuernBinary *binary, const GPtrArray *line_costs,
                                          guint *n_misfits)
{
    GHashTable *moves = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Extent last = {0};
    for (guint i = 0; i < line_costs->len; i++) {
        guint64 address = ((const QuernLineCost *)line_costs->pdata[i])->at.address;
        last = find_extent(binary, address, last);
        if (last.size == 0)
            continue;
        *n_misfits += address != last.start && address != last.start + last.size - 1;
        add_move(moves, address, last.start);
        add_move(moves, last.start, last.start);
    }
    return moves;
}
