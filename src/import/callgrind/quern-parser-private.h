/* The state that the files of the parser share. What it can pass over becomes a warning; what would
 * make the figures wrong is an error.
 *
 * A function that reads a line gets its start or value, and returns a pointer into that line. It
 * returns NULL after setting the parser's error. */
#pragma once

#include "import/callgrind/quern-call-tree-builder.h"
#include "import/callgrind/quern-known-producers.h"
#include "import/quern-importer.h"

#define MAX_ID (G_MAXUINT32 - 1)

/* What a `(n)` of name compression stands for. */
typedef struct {
    guint32 string; /* QUERN_NONE for an unknown file or object */
    guint32 node;   /* the one this id named last, or QUERN_NONE */
} IdEntry;

/* The node of an entry that is not defined. */
#define VACANT (QUERN_NONE - 1)

typedef struct {
    /* Small ids have an array; a stray huge one must not. */
    IdEntry *dense;
    guint32 n_dense;
    GHashTable *sparse;
} IdTable;

QUERN_HOT_INLINE IdEntry *quern_parser_find_id(const IdTable *self, guint32 id)
{
    if (G_UNLIKELY(id >= self->n_dense))
        return g_hash_table_lookup(self->sparse, GUINT_TO_POINTER(id));
    return self->dense[id].node == VACANT ? NULL : &self->dense[id];
}

/* Each is reported once for a file, with a count. */
typedef enum {
    PROBLEM_BAD_LINE,
    PROBLEM_BAD_NUMBER,
    PROBLEM_EXTRA_COSTS,
    PROBLEM_NO_FUNCTION,
    PROBLEM_NO_CALLEE,
    PROBLEM_NO_CALL_COST,
    PROBLEM_UNDEFINED_ID,
    PROBLEM_BAD_NAME,
    PROBLEM_CHECKSUM,
    PROBLEM_CUT,
    PROBLEM_NOT_NESTED,
    PROBLEM_REPEATED_BLOCK,
    PROBLEM_OVERLAP,
    N_PROBLEMS,
} Problem;

typedef enum {
    NAMES_OBJECT,
    NAMES_FILE,
    NAMES_FUNCTION,
    N_NAME_TABLES,
} NameTable;

/* What the next cost line is. */
typedef enum {
    AWAIT_FIRST, /* self cost, but its block must be begun */
    AWAIT_SELF,
    AWAIT_CALL,
    AWAIT_JUMP,
    AWAIT_SKIP, /* it belongs to a call that could not be read */
} Await;

typedef struct {
    guint32 string;
    guint32 id; /* or QUERN_NONE */
} Name;

typedef struct {
    guint32 string;
    gboolean is_set;
} Override;

/* Starts afresh in each part. */
typedef struct {
    QuernPosition at;
    guint64 basic_block;
    guint32 object;
    guint32 home_file;
    gboolean has_home_file;
    gboolean file_is_fresh; /* an fi= came, and no cost since */
    QuernNode function;     /* as of its fn= line; name is QUERN_NONE before the first */
    gboolean in_block;
    gboolean skips_block;
    Await await;
    Name callee;
    Override callee_file;
    Override callee_object;
    Override jump_file;
    guint32 jump_function;
    QuernPosition jump_target;
    QuernNode awaited_callee;
    gint64 values[QUERN_SITE_MAX_VALUES]; /* of the awaited call or jump */
} BodyState;

typedef struct {
    guint64 line;           /* 0 if there is none */
    gboolean follows_costs; /* of its block */
    gint64 costs[QUERN_MAX_EVENTS];
} StatedCosts;

typedef struct {
    QuernBuilder *builder;
    QuernPartBuilder *part;          /* NULL until the part's first cost */
    QuernCallTreeBuilder *call_tree; /* of that part, if its blocks are calls */
    guint64 line;
    GError *error;
    BodyState body;
    IdTable ids[N_NAME_TABLES];
    gsize n_expanded_bytes;

    QuernPartHeader header;
    gboolean has_basic_blocks;
    QuernProducerClues clues;
    const char *event_names[QUERN_MAX_EVENTS];
    GArray *declared_events;  /* QuernEvent, from `event:` lines */
    gboolean header_is_fresh; /* it has `events:` or other news that no part has taken up */
    GString *open_command;    /* while further lines may belong to it */
    gboolean command_goes_on; /* one of them is no header line */
    StatedCosts summary;
    StatedCosts totals;
    guint64 refused_pid;
    guint n_parts;

    guint32 warnings[N_PROBLEMS]; /* indices into the builder's */
    GString *head;                /* the start of the file, to say what else it is */
    guint64 first_stray_line;     /* stray lines come before any `events:` */
    guint n_stray_lines;
} Parser;

static inline void quern_parser_detect_producer(Parser *self)
{
    self->header.producer = quern_producer_detect(&self->clues);
}

/* quern-parser-problems.c */

G_GNUC_PRINTF(4, 5)
void quern_parser_warn(Parser *self, Problem problem, guint64 line, const char *format, ...);
G_GNUC_PRINTF(3, 4)
const char *quern_parser_fail(Parser *self, QuernLoadError code, const char *format, ...);
/* For a file that has shown no `events:` line. */
const char *quern_parser_fail_foreign(Parser *self, const char *cause);
/* Warns with @cause and a quote of the line. */
const char *quern_parser_skip_line(Parser *self, Problem problem, const char *line,
                                   const char *cause);
const char *quern_parser_skip_unknown_line(Parser *self, const char *line);
const char *quern_parser_fail_overflow(Parser *self);
void quern_parser_fail_too_many_events(Parser *self);

/* quern-parser-names.c */

const char *quern_parser_read_any_name(Parser *self, NameTable table, const char *value,
                                       Name *name);
guint32 quern_parser_ensure_node(Parser *self, QuernNode key);

/* quern-parser-parts.c */

void quern_parser_reset_body(Parser *self);
gboolean quern_parser_open_part(Parser *self);
/* @interruption is why the file ended early, or NULL. */
gboolean quern_parser_close_part(Parser *self, const char *interruption);

/* quern-parser-header.c */

const char *quern_parser_read_header(Parser *self, const char *line);
/* Valgrind writes the line breaks in a program's arguments as they are. So all up to the next known
 * key is more of the command. */
const char *quern_parser_read_after_command(Parser *self, const char *line);
