#include "profile/quern-stacks.h"

QuernStacks *quern_stacks_new(GArray *places, guint32 count_column)
{
    QuernStacks *self = g_atomic_rc_box_new(QuernStacks);
    *self = (QuernStacks){g_array_ref(places), g_array_new(FALSE, FALSE, sizeof(QuernStackEntry)),
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                          count_column, .samples = g_byte_array_new()};
    return self;
}

QuernStacks *quern_stacks_ref(QuernStacks *self)
{
    return g_atomic_rc_box_acquire(self);
}

gboolean quern_place_matches(gconstpointer places, guint32 item, gconstpointer place)
{
    const QuernPlace *a = (const QuernPlace *)places + item;
    const QuernPlace *b = place;
    return a->spelled_node == b->spelled_node && a->address == b->address && a->line == b->line &&
           a->file == b->file && a->is_inlined == b->is_inlined;
}

static void clear(gpointer data)
{
    QuernStacks *self = data;
    g_array_unref(self->places);
    g_array_unref(self->entries);
    g_ptr_array_unref(self->self_costs);
    g_byte_array_unref(self->samples);
}

void quern_stacks_unref(QuernStacks *self)
{
    g_atomic_rc_box_release_full(self, clear);
}

void quern_stacks_add_cost(QuernStacks *self, guint32 entry, guint column, gint64 cost)
{
    while (column >= self->self_costs->len)
        g_ptr_array_add(self->self_costs, g_array_new(FALSE, TRUE, sizeof(gint64)));
    GArray *costs = self->self_costs->pdata[column];
    if (entry >= costs->len)
        g_array_set_size(costs, entry + 1);
    g_array_index(costs, gint64, entry) =
        quern_add_saturated(g_array_index(costs, gint64, entry), cost);
}

/* A sample is four varints. Its time and cost are differences from those of the one before. */
static void keep_sample(QuernStacks *self, const QuernSample *sample)
{
    guint8 bytes[4 * QUERN_MAX_VARINT_BYTES];
    guint8 *end =
        quern_write_varint(bytes, quern_zigzag((guint64)sample->time - (guint64)self->latest.time));
    end = quern_write_varint(quern_write_varint(end, sample->entry), sample->column);
    end = quern_write_varint(end, quern_zigzag((guint64)sample->cost - (guint64)self->latest.cost));
    g_byte_array_append(self->samples, bytes, (guint)(end - bytes));
    self->latest = *sample;
}

void quern_stacks_add_sample(QuernStacks *self, const QuernSample *sample)
{
    quern_stacks_add_cost(self, sample->entry, sample->column, sample->cost);
    if (sample->column == 0 && self->count_column != QUERN_NONE)
        quern_stacks_add_cost(self, sample->entry, self->count_column, 1);
    if (sample->time >= 0)
        keep_sample(self, sample);
}

void quern_stacks_visit_samples(const QuernStacks *self, QuernSpan span, QuernSampleFunc func,
                                gpointer user_data)
{
    guint64 time = 0;
    guint64 cost = 0;
    const guint8 *cursor = self->samples->data;
    for (const guint8 *end = cursor ? cursor + self->samples->len : NULL; cursor != end;) {
        time += quern_unzigzag(quern_read_varint(&cursor));
        QuernSample sample = {(gint64)time - self->origin,
                              .entry = (guint32)quern_read_varint(&cursor)};
        sample.column = (guint)quern_read_varint(&cursor);
        sample.cost = (gint64)(cost += quern_unzigzag(quern_read_varint(&cursor)));
        if (sample.time >= span.from && (span.to == 0 || sample.time < span.to))
            func(&sample, user_data);
    }
}

typedef struct {
    gint64 *costs;
    gsize width;
    guint32 count_column;
} Sums;

static void add_to_sums(const QuernSample *sample, gpointer data)
{
    const Sums *sums = data;
    gint64 *costs = sums->costs + sample->entry * sums->width;
    costs[sample->column] = quern_add_saturated(costs[sample->column], sample->cost);
    if (sample->column == 0 && sums->count_column != QUERN_NONE)
        costs[sums->count_column]++;
}

gint64 *quern_stacks_list_self_costs(const QuernStacks *self, QuernSpan span, guint width)
{
    g_return_val_if_fail(width >= self->self_costs->len, NULL);
    Sums sums = {g_new0(gint64, (gsize)self->entries->len * width + 1), width, self->count_column};
    if (!quern_span_is_whole(span))
        quern_stacks_visit_samples(self, span, add_to_sums, &sums);
    for (guint column = 0; quern_span_is_whole(span) && column < self->self_costs->len; column++) {
        const GArray *costs = self->self_costs->pdata[column];
        for (gsize entry = 0; entry < costs->len; entry++)
            sums.costs[entry * width + column] = g_array_index(costs, gint64, entry);
    }
    return sums.costs;
}

typedef struct {
    QuernStacks *stacks;
    const guint32 *moves;
} Move;

static void move_sample(const QuernSample *sample, gpointer data)
{
    const Move *move = data;
    keep_sample(move->stacks, &(QuernSample){sample->time, move->moves[sample->entry],
                                             sample->column, sample->cost});
}

void quern_stacks_take_samples(QuernStacks *self, const QuernStacks *other, const guint32 *moves)
{
    g_return_if_fail(self->self_costs->len == 0);
    for (guint column = 0; column < other->self_costs->len; column++) {
        const GArray *costs = other->self_costs->pdata[column];
        for (guint32 entry = 0; entry < costs->len; entry++)
            quern_stacks_add_cost(self, moves[entry], column, g_array_index(costs, gint64, entry));
    }
    quern_stacks_visit_samples(other, QUERN_WHOLE_SPAN, move_sample, &(Move){self, moves});
    self->duration = other->duration;
}
