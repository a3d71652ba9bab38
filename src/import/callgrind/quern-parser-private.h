/* The state that the parser's files share: -body.c reads costs, calls and jumps, -names.c the
 * names in them, and -header.c the `key: value` lines; -part.c opens and closes parts, -digest.c
 * takes what was read ahead, and -problems.c reports what is wrong. */
#pragma once

#include "import/callgrind/quern-id-table.h"
#include "import/callgrind/quern-parser.h"
#include "import/callgrind/quern-scan.h"
#include "io/quern-load-error.h"

/* Each is reported once for a file, with a count. */
typedef enum {
    QUERN_PROBLEM_BAD_LINE,
    QUERN_PROBLEM_BAD_NUMBER,
    QUERN_PROBLEM_EXTRA_COSTS,
    QUERN_PROBLEM_NO_FUNCTION,
    QUERN_PROBLEM_NO_CALLEE,
    QUERN_PROBLEM_NO_CALL_COST,
    QUERN_PROBLEM_UNDEFINED_ID,
    QUERN_PROBLEM_BAD_NAME,
    QUERN_PROBLEM_CHECKSUM,
    QUERN_PROBLEM_CUT,
    QUERN_PROBLEM_NOT_NESTED,
    QUERN_PROBLEM_REPEATED_BLOCK,
    QUERN_PROBLEM_OVERLAP,
    QUERN_N_PROBLEMS,
} QuernProblem;

typedef enum {
    QUERN_NAMES_OBJECT,
    QUERN_NAMES_FILE,
    QUERN_NAMES_FUNCTION,
    QUERN_N_NAME_TABLES,
} QuernNameTable;

/* What the next cost line is. */
typedef enum {
    QUERN_AWAIT_FIRST, /* self cost, but its block must be begun */
    QUERN_AWAIT_SELF,
    QUERN_AWAIT_CALL,
    QUERN_AWAIT_JUMP,
    QUERN_AWAIT_SKIP, /* it belongs to a call that could not be read */
} QuernAwait;

typedef struct {
    guint32 string;
    guint32 id; /* or QUERN_NONE */
} QuernName;

typedef struct {
    guint32 string;
    gboolean is_set;
} QuernOverride;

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
    QuernAwait await;
    QuernName callee;
    QuernOverride callee_file;
    QuernOverride callee_object;
    QuernOverride jump_file;
    guint32 jump_function;
    QuernPosition jump_target;
    QuernNode awaited_callee;
    gint64 values[QUERN_SITE_MAX_VALUES]; /* of the awaited call or jump */
} QuernBodyState;

typedef struct {
    guint64 line;           /* 0 if there is none */
    gboolean follows_costs; /* of its block */
    gint64 costs[QUERN_MAX_EVENTS];
} QuernStatedCosts;

struct QuernParser {
    QuernBuilder *builder;
    QuernPartBuilder *part; /* NULL until the part's first cost */
    guint64 line;
    GError *error;
    QuernBodyState body;
    QuernIdTable ids[QUERN_N_NAME_TABLES];
    gsize n_expanded_bytes;

    QuernPartHeader header;
    gboolean has_basic_blocks;
    QuernProducerClues clues;
    const char *event_names[QUERN_MAX_EVENTS];
    GArray *declared_events;  /* QuernEvent, from `event:` lines */
    gboolean header_is_fresh; /* it has `events:` or other news that no part has taken up */
    GString *open_command;    /* while further lines may belong to it */
    gboolean command_goes_on; /* one of them is no header line */
    QuernStatedCosts summary;
    QuernStatedCosts totals;
    guint64 refused_pid;
    guint n_parts;

    guint32 warnings[QUERN_N_PROBLEMS]; /* indices into the builder's */
    GString *head;                      /* the start of the file, to say what else it is */
    guint64 first_stray_line;           /* stray lines come before any `events:` */
    guint n_stray_lines;
};

/* A function that reads a line gets its start or value, and returns a place on that line. It
 * returns NULL after setting the parser's error. */

void quern_parser_reset_body(QuernParser *self);
/* Reads the lines that start before @stop. Returns the start of the next, or NULL. */
const char *quern_parser_read_lines(QuernParser *self, const char *line, const char *stop);

const char *quern_parser_read_any_name(QuernParser *self, QuernNameTable table, const char *value,
                                       QuernName *name);

guint32 quern_parser_ensure_node(QuernParser *self, QuernNode key);
/* Returns FALSE if its lines must be read after all, or after setting the parser's error. */
gboolean quern_parser_take_stretch(QuernParser *self, const QuernDigest *digest,
                                   const QuernStretch *stretch);

const char *quern_parser_read_header(QuernParser *self, const char *line);
/* For any line while there is an open command. */
const char *quern_parser_read_after_command(QuernParser *self, const char *line);
/* To be called when the clues have changed. */
void quern_parser_detect_producer(QuernParser *self);
gboolean quern_parser_open_part(QuernParser *self);
/* @interruption is why the input ended early, or NULL. */
gboolean quern_parser_close_part(QuernParser *self, const char *interruption);

void quern_parser_warn(QuernParser *self, QuernProblem problem, guint64 line, const char *format,
                       ...) G_GNUC_PRINTF(4, 5);
/* Warns with @cause and a quote of the line. */
const char *quern_parser_skip_line(QuernParser *self, QuernProblem problem, const char *line,
                                   const char *cause);
const char *quern_parser_skip_unknown_line(QuernParser *self, const char *line);
void quern_parser_report_stray_lines(QuernParser *self);
const char *quern_parser_fail(QuernParser *self, QuernLoadError code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
const char *quern_parser_fail_overflow(QuernParser *self);
void quern_parser_fail_too_many_events(QuernParser *self);
/* For a file that has shown no `events:` line. */
const char *quern_parser_fail_foreign(QuernParser *self, const char *cause);
