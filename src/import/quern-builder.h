/* Gathers names, nodes, events, parts and warnings from any number of files into a profile. */
#pragma once

#include "base/quern-strings.h"
#include "import/quern-omissions.h"
#include "import/quern-part-builder.h"
#include "profile/quern-profile.h"

typedef struct QuernBuilder {
    QuernArena *arena;
    QuernStrings strings;
    GHashTable *paths; /* the set of strings that are files or objects */
    GArray *nodes;
    /* A lookup in a large hash table misses the cache, and most names have one node. */
    GArray *first_nodes;   /* by name */
    QuernIndex node_index; /* of the others */
    GArray *block_of_node; /* lent to the open part */
    GArray *name_splits;   /* per node; see quern-identity.h */
    GArray *events;
    GArray *formulas;
    gint64 totals[QUERN_MAX_EVENTS]; /* of the finished parts */
    GPtrArray *parts;
    QuernPartBuilder *open_part;
    /* For snapshots, if parts are being gathered elsewhere. */
    void (*add_unfinished)(gpointer unfinished, GPtrArray *parts);
    gpointer unfinished;
    QuernSiteWriter writer;
    GArray *warnings;
    GPtrArray *files; /* that were read */
    QuernOmissions omissions;
    gboolean skips_identity; /* it will not become a profile here */
    gint *has_lost_details;  /* as in a profile */
} QuernBuilder;

/* Starts from all that is in @base, which may be NULL. */
QuernBuilder *quern_builder_new(QuernProfile *base);
void quern_builder_free(QuernBuilder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernBuilder, quern_builder_free)

/* A copy that lives as long as the profile. */
const char *quern_builder_keep_text(QuernBuilder *self, const char *text, gsize length);
#define quern_builder_keep_string(self, string) quern_builder_keep_text(self, string, G_MAXSSIZE)
/* The string of a file or object that nodes or sites name. @text holds no NUL within @length. */
guint32 quern_builder_add_path(QuernBuilder *self, const char *text, gsize length);

/* Finds or adds the node with the name, file and object of @key, and notes its id and flags. The
 * name is one of the builder's strings. */
guint32 quern_builder_ensure_node(QuernBuilder *self, const QuernNode *key);

/* Work that is otherwise left to the end, but is quicker while the new names are in the cache. */
void quern_builder_split_names(QuernBuilder *self);

static inline QuernNode *quern_builder_get_node(const QuernBuilder *self, guint32 node)
{
    return &g_array_index(self->nodes, QuernNode, node);
}

/* Strings must be kept ones. Returns QUERN_NONE if there would be too many events. */
guint32 quern_builder_ensure_event(QuernBuilder *self, const QuernEvent *event);
/* NULL unless the event at @index, which has its name, is in another unit. */
char *quern_builder_explain_other_unit(const QuernBuilder *self, const QuernEvent *event,
                                       guint32 index);
void quern_builder_add_formula(QuernBuilder *self, const QuernEvent *formula);

/* Returns the warning's index. @line is 0 for the whole file. */
guint quern_builder_warn(QuernBuilder *self, const char *file, guint64 line, const char *message);

/* No part may be open. @header has a producer, and from 1 to QUERN_MAX_EVENTS ensured events. */
QuernPartBuilder *quern_builder_open_part(QuernBuilder *self, const QuernPartHeader *header);
/* One must be open. It can still be amended until the next snapshot. */
QuernPart *quern_builder_close_part(QuernBuilder *self, gboolean was_cut);

/* Takes a part that was summed elsewhere. */
void quern_builder_add_part(QuernBuilder *self, QuernPart *part);

QuernProfile *quern_builder_snapshot(QuernBuilder *self);
/* No part may be open. Only freeing may follow. */
QuernProfile *quern_builder_finish(QuernBuilder *self);
