/* What a profile has more once its inlined functions are nodes of their own. Each of them is one
 * place where a function was inlined, in one node of the file, its host. It has no sites itself:
 * its runs are the host's, and are seen from it as they are unpacked. */
#pragma once

#include "base/quern-index.h"
#include "profile/quern-sites.h"

typedef enum {
    QUERN_DEBUG_READ,
    QUERN_DEBUG_LACKS_UNITS, /* read, but some of its split debug information is missing */
    QUERN_DEBUG_NO_BINARY,
    QUERN_DEBUG_NOT_ELF,
    QUERN_DEBUG_NONE,
    QUERN_DEBUG_OTHER_BUILD,
} QuernDebugStatus;

typedef struct {
    guint64 address;
    guint32 scope; /* tells its inlined function from the others; QUERN_NONE for the host's code */
    guint32 file;  /* with @line, for a site that has none */
    guint32 line;
} QuernInstructionScope;

typedef struct {
    const char *path;
    QuernDebugStatus status;
    GArray *instructions; /* QuernInstructionScope, by address; NULL unless it was read */
} QuernInlinedObject;

typedef struct {
    guint32 host;
    guint32 caller; /* a node */
    guint32 scope;
    guint32 file; /* of the call */
    guint32 line;
} QuernInlinedNode;

typedef struct {
    GArray *objects;         /* QuernInlinedObject */
    guint32 *object_of_node; /* for those of the file; QUERN_NONE if there is nothing to inline */
    guint32 first_node;      /* the others come from here on */
    GArray *nodes;           /* QuernInlinedNode; a caller comes before its callees */
    QuernIndex index;
} QuernInlining;

/* Other profilers that give addresses have already told the inlined functions apart. */
static inline gboolean quern_part_can_be_inlined(const QuernPart *part)
{
    return part->header.has_addresses && part->header.producer->quirks & QUERN_QUIRK_NAME_SUFFIXES;
}

QuernInlining *quern_inlining_new(guint32 n_nodes);
void quern_inlining_free(QuernInlining *self);
/* One more node counts as the file's. There must be no others yet. */
void quern_inlining_admit_node(QuernInlining *self);
guint quern_inlining_count_read(const QuernInlining *self);

/* NULL for a node of the file. @self may be NULL, here and for the next three. */
static inline const QuernInlinedNode *quern_inlining_get_node(const QuernInlining *self,
                                                              guint32 node)
{
    return self && node - self->first_node < self->nodes->len
               ? &g_array_index(self->nodes, QuernInlinedNode, node - self->first_node)
               : NULL;
}

static inline guint32 quern_inlining_get_host(const QuernInlining *self, guint32 node)
{
    return quern_inlining_get_node(self, node) ? quern_inlining_get_node(self, node)->host : node;
}

/* As quern_site_run_unpack(), but with the sites that lie in the run's node. Those in code that was
 * inlined into it stand on the line of that call, and their costs come as calls with no count. */
void quern_inlining_unpack(const QuernInlining *self, const QuernSiteRun *run,
                           const QuernPart *part, QuernSiteFunc func, gpointer user_data);
/* NULL if nothing is known of that address. */
const QuernInstructionScope *quern_inlining_find_scope(const QuernInlining *self, guint32 host,
                                                       guint64 address);

/* QUERN_NONE if there is none. */
guint32 quern_inlining_find_node(const QuernInlining *self, guint32 host, guint32 scope);
guint32 quern_inlining_add_node(QuernInlining *self, const QuernInlinedNode *node);
