/* A loaded profile. It never changes, so threads share it by reference and read its fields
 * directly. Names are the file's raw bytes.
 *
 * Costs refer to nodes. A node is an (object, file, name) as some line spelled it; a variant is a
 * row of split mode, such as `f'2`; a function is all the variants of `f`. */
#pragma once

#include "base/quern-arena.h"
#include "profile/quern-inlining.h"

#include <stdbool.h>

#define QUERN_TYPE_PROFILE (quern_profile_get_type())
G_DECLARE_FINAL_TYPE(QuernProfile, quern_profile, QUERN, PROFILE, GObject)

typedef struct {
    const char *name;
    const char *long_name; /* may be NULL */
    const char *formula;   /* NULL for a recorded event */
    const QuernProducer *producer;
    const char *file; /* where a formula was declared */
    guint64 line;
    gboolean is_inferred; /* by Quern, from another one; the files have no column for it */
} QuernEvent;

/* Equal strings of one profile are the same pointer. */
typedef struct {
    const char *name;
    const char *file;   /* NULL if unknown */
    const char *object; /* NULL if unknown */
    const char *label;  /* what a person is shown: the name, demangled */
    /* The loader leaves the rest empty; see model/quern-names.h and quern-inline.h. */
    const char *defined_in; /* if that is not @file, which is that of its first instruction */
    guint32 family;         /* those of one colour, from 1; 0 for code that has none */
    bool is_own;            /* the user's */
    bool is_generated;      /* by the compiler, as a copy constructor may be */
} QuernFunction;

/* The file in which a person would look for it, or NULL. */
static inline const char *quern_function_get_source(const QuernFunction *self)
{
    return self->defined_in ? self->defined_in : self->file;
}

typedef struct {
    const char *name; /* as the file has it */
    const char *label;
    const char *context; /* "g'h" for a call from g, called from h; or NULL */
    guint32 function;
    guint32 level; /* recursion depth, from 1 */
    /* A variant plus one, or 0: the outermost with the same callers, if those reach the root.
     * Direct recursion adds no caller, so the two are one stack. */
    guint32 same_stack;
} QuernVariant;

typedef enum {
    QUERN_NODE_HAS_BLOCK = 1 << 0,
    QUERN_NODE_HAS_SUFFIXES = 1 << 1,
    QUERN_NODE_NAME_IS_FUNCTION = 1 << 2,
    /* Spelled exactly like an earlier node, but known by its id to be another function. */
    QUERN_NODE_IS_TWIN = 1 << 3,
    /* Inlining has left it open whether it ran inside another call of its function. */
    QUERN_NODE_MAY_BE_NESTED = 1 << 4,
    /* In whole stacks: some of its frames are inlined, and some are not. */
    QUERN_NODE_IS_INLINED = 1 << 5,
    QUERN_NODE_IS_REAL = 1 << 6,
} QuernNodeFlags;

typedef struct {
    guint32 name; /* into the profile's strings; file and object may be QUERN_NONE */
    guint32 file;
    guint32 object;
    guint32 id;      /* its compression id when last seen, or QUERN_NONE */
    guint32 id_part; /* the part that used that id */
    guint32 variant;
    QuernNodeFlags flags;
    guint32 label; /* a string plus one, which tells it from others of its name and file; or 0 */
    guint32 base_length; /* of its function's name, if its own goes on to a line or tier; or 0 */
} QuernNode;

typedef struct {
    const char *file;
    guint64 line; /* of the first case; 0 if it is about the whole file */
    const char *message;
    guint64 count;
} QuernWarning;

struct _QuernProfile {
    GObject parent_instance;

    QuernArena *arena;
    gboolean partial;        /* a snapshot of a load in progress */
    QuernInlining *inlining; /* or NULL */
    guint serial;            /* a copy has that of its original */

    guint32 n_strings;
    const char **strings;
    guint32 n_paths;
    guint32 *paths; /* the strings that are files or objects */
    guint n_events;
    QuernEvent *events;
    guint n_formulas;
    QuernEvent *formulas;
    guint32 n_nodes;
    QuernNode *nodes;
    guint32 n_variants;
    QuernVariant *variants;
    guint32 n_functions;
    QuernFunction *functions;
    guint n_parts;
    QuernPart **parts;
    gboolean has_call_counts; /* that are what they seem; samplers put weights there */

    guint n_warnings;
    QuernWarning *warnings;

    GStrv files;              /* the files that were read */
    guint n_run_files;        /* how many of them were added as other dumps of a run */
    char *run_of_dump;        /* if this is one dump of a run: the file that opens all of it */
    const char *interruption; /* why reading stopped early, such as a lost connection; or NULL */
    const char *missing_file; /* one that should hold some of the costs, but gave none; or NULL */
    guint64 stamp;            /* of the files as they were then; 0 if it is unknown */
    gint64 written;           /* the time of its latest local file, in µs; or 0 */
    gboolean is_remote;       /* its first file is, and so its code is sought there */
    gint *has_lost_details;   /* atomic; NULL unless some of it stays on another machine */
    const char *advice;       /* raw: how it would load sooner; or NULL */
    const char *quicker_location; /* if that is the way */
    gboolean has_pipe;            /* so it cannot be read again */
};

static inline const QuernVariant *quern_profile_get_variant_of_node(const QuernProfile *self,
                                                                    guint32 node)
{
    return &self->variants[self->nodes[node].variant];
}

static inline guint32 quern_profile_get_function_of_node(const QuernProfile *self, guint32 node)
{
    return quern_profile_get_variant_of_node(self, node)->function;
}

static inline const char *quern_profile_get_string(const QuernProfile *self, guint32 index)
{
    return index == QUERN_NONE ? NULL : self->strings[index];
}

/* For the one who makes it to change: the arrays are its own, and it has an arena to add to. */
QuernProfile *quern_profile_copy(const QuernProfile *self);

/* Whether they are one, but for inlining. Either may be NULL. */
static inline gboolean quern_profile_is_same(const QuernProfile *a, const QuernProfile *b)
{
    return a == b || (a && b && a->serial == b->serial);
}

/* Whether sites or calls that stayed on another machine could not be had. Whatever was made of the
 * profile since then lacks them, and must not be shown. */
static inline gboolean quern_profile_has_lost_details(const QuernProfile *self)
{
    return self->has_lost_details && g_atomic_int_get(self->has_lost_details);
}

/* The quirks that all of its parts have. */
QuernQuirks quern_profile_get_quirks(const QuernProfile *self);

/* From its first sample to its last, in microseconds; 0 unless its samples have times. */
gint64 quern_profile_get_duration(const QuernProfile *self);

/* The index of a path that is this very pointer, or QUERN_NONE. @path is not read. */
guint32 quern_profile_find_path(const QuernProfile *self, const char *path);
