/* The whole stacks of one part, as a tree, and its samples in their order. Immutable once built. */
#pragma once

#include "base/quern-basics.h"
#include "base/quern-index.h"
#include "base/quern-varint.h"
#include "profile/quern-span.h"

#include <stdbool.h>

/* One frame of a stack, as the file has it. */
typedef struct {
    guint32 node;
    guint32 spelled_node; /* another if the file puts its line or its tier into the name */
    guint32 file;
    guint32 line;
    guint64 address;
    guint32 offset; /* of the address in its symbol, plus one; 0 if it is not known */
    bool is_inlined;
} QuernPlace;

/* These two are for a QuernIndex of an array of them. */
static inline guint32 quern_place_hash(const QuernPlace *self)
{
    return quern_hash_pair((guint64)self->spelled_node << 32 | self->line, self->address);
}

gboolean quern_place_matches(gconstpointer places, guint32 item, gconstpointer place);

typedef struct {
    guint32 caller; /* an earlier entry, or QUERN_NONE */
    guint32 place;
} QuernStackEntry;

typedef struct {
    gint64 time;
    guint32 entry; /* the innermost */
    guint column;
    gint64 cost;
} QuernSample;

typedef struct QuernStacks {
    GArray *places; /* shared by the parts of a file */
    GArray *entries;
    GPtrArray *self_costs; /* by column: an array of gint64 by entry, which may be short */
    guint32 count_column;  /* counts the samples of column 0; or QUERN_NONE */
    gboolean has_spellings;
    GByteArray *samples; /* empty unless they have times */
    gint64 origin;       /* the time of the file's first sample */
    gint64 duration;     /* from that to its last */
    QuernSample latest;
} QuernStacks;

QuernStacks *quern_stacks_new(GArray *places, guint32 count_column);
QuernStacks *quern_stacks_ref(QuernStacks *self);
void quern_stacks_unref(QuernStacks *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernStacks, quern_stacks_unref)

/* @self may be NULL. */
static inline gboolean quern_stacks_have_times(const QuernStacks *self)
{
    return self && self->samples->len > 0;
}

static inline const QuernStackEntry *quern_stacks_get_entry(const QuernStacks *self, guint32 entry)
{
    return &g_array_index(self->entries, QuernStackEntry, entry);
}

static inline const QuernPlace *quern_stacks_get_place(const QuernStacks *self, guint32 entry)
{
    return &g_array_index(self->places, QuernPlace, quern_stacks_get_entry(self, entry)->place);
}

QUERN_HOT_INLINE gboolean quern_stack_entry_matches(gconstpointer entries, guint32 item,
                                                    gconstpointer key)
{
    return memcmp((const QuernStackEntry *)entries + item, key, sizeof(QuernStackEntry)) == 0;
}

/* The entry for @place under @caller, which is QUERN_NONE for the outermost frame. @index is of the
 * entries, and is the builder's. */
QUERN_HOT_INLINE guint32 quern_stacks_enter(QuernStacks *self, QuernIndex *index, guint32 caller,
                                            guint32 place)
{
    QuernStackEntry key = {caller, place};
    /* The new frames of a stack lie in a row, which saves a search and its cache miss. */
    if (caller + 1 < self->entries->len &&
        quern_stack_entry_matches(self->entries->data, caller + 1, &key))
        return caller + 1;
    guint32 hash = quern_hash_pair(caller, place);
    guint32 entry =
        quern_index_find(index, hash, quern_stack_entry_matches, self->entries->data, &key);
    if (G_UNLIKELY(entry == QUERN_NONE))
        quern_index_add(index, hash, entry = g_array_append_val(self->entries, key)->len - 1);
    return entry;
}

/* For stacks that have none yet. @moves has an entry of these for each one of @other. */
void quern_stacks_take_samples(QuernStacks *self, const QuernStacks *other, const guint32 *moves);
void quern_stacks_add_cost(QuernStacks *self, guint32 entry, guint column, gint64 cost);
/* Adds its cost, counts it, and unless its time is below 0 keeps it. */
void quern_stacks_add_sample(QuernStacks *self, const QuernSample *sample);

typedef void (*QuernSampleFunc)(const QuernSample *sample, gpointer user_data);
/* In the order of the file, with times from the origin. */
void quern_stacks_visit_samples(const QuernStacks *self, QuernSpan span, QuernSampleFunc func,
                                gpointer user_data);
/* Vectors by entry, of the samples in @span. */
gint64 *quern_stacks_list_self_costs(const QuernStacks *self, QuernSpan span, guint width);
