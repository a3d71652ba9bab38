/* The whole stacks of one part, as a tree, and its samples in their order. Immutable once built. */
#pragma once

#include "base/quern-basics.h"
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
/* The same stacks, with @places in place of their own. */
QuernStacks *quern_stacks_new_relocated(const QuernStacks *self, GArray *places);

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

void quern_stacks_add_cost(QuernStacks *self, guint32 entry, guint column, gint64 cost);
/* Adds its cost, counts it, and unless its time is below 0 keeps it. */
void quern_stacks_add_sample(QuernStacks *self, const QuernSample *sample);

typedef void (*QuernSampleFunc)(const QuernSample *sample, gpointer user_data);
/* In the order of the file, with times from the origin. */
void quern_stacks_visit_samples(const QuernStacks *self, QuernSpan span, QuernSampleFunc func,
                                gpointer user_data);
/* Vectors by entry, of the samples in @span. */
gint64 *quern_stacks_list_self_costs(const QuernStacks *self, QuernSpan span, guint width);
