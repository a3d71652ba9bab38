/* A function's source or machine code, with its costs, calls and jumps: the rows that the window
 * and the command line both show. Immutable, with public fields. Making one reads files. */
#pragma once

#include "code/quern-finder.h"
#include "code/quern-local-file.h"
#include "model/quern-loops.h"
#include "present/quern-cell.h"

#define QUERN_TYPE_LISTING (quern_listing_get_type())
G_DECLARE_FINAL_TYPE(QuernListing, quern_listing, QUERN, LISTING, GObject)

typedef enum {
    QUERN_LISTING_CODE,    /* a line of source, or an instruction */
    QUERN_LISTING_CALL,    /* made by the code above it */
    QUERN_LISTING_JUMP,    /* the same */
    QUERN_LISTING_HIDDEN,  /* the same: calls that count as its own cost */
    QUERN_LISTING_LOOP,    /* that starts at the code above it */
    QUERN_LISTING_INLINED, /* a function that is inlined in the line above it; it can be opened */
    QUERN_LISTING_INLINED_LINE, /* one of the lines of that, with both a cost and a call */
    QUERN_LISTING_SOURCE,       /* the line that the instructions below it come from */
    QUERN_LISTING_GAP,
    QUERN_LISTING_REMOVED, /* code that ran on the old side, at its place there and in no file */
} QuernListingKind;

typedef struct {
    QuernListingKind kind;
    QuernPosition at;
    const QuernLineCost *cost; /* NULL for code that did not run */
    const QuernCall *call;
    const QuernJump *jump;
    const QuernLoop *loop;
    const char *text;  /* raw, as in the file or from the disassembler; NULL if that is missing */
    const char *bytes; /* of an instruction, in hexadecimal; may be NULL */
    const char *label; /* printable but for tabs: what to show */
    guint32 target;    /* the row that a jump leads to, or QUERN_NONE */
    /* Sets of lanes: those with an arrow beside this row, and where one has its top or bottom. */
    guint8 lanes;
    guint8 tops;
    guint8 bottoms;
    guint8 is_target; /* of an arrow */
} QuernListingRow;

typedef struct {
    guint32 from; /* rows */
    guint32 to;
    guint lane;    /* from 0, nearest the code */
    double weight; /* its count, over that of the most taken */
} QuernArrow;

typedef struct {
    guint32 file; /* a string of the profile, or QUERN_NONE */
    GPtrArray *line_costs;
    gint64 *vector; /* its self cost */
} QuernFileShare;

enum {
    QUERN_MAX_LANES = 8
};

struct _QuernListing {
    GObject parent_instance;
    QuernViewContext context;
    guint32 function;
    gboolean is_assembly;
    gboolean is_text;        /* its binary is a text file, and its addresses are lines of that */
    gboolean has_line_costs; /* the profile's */

    const char *recorded;    /* the source file or binary; NULL if the profile does not name it */
    const char *placeholder; /* what it has in place of that name, such as "<string>"; or NULL */
    QuernFinding finding;
    const char *notice;  /* printable: why the code or its costs are missing; or NULL */
    GPtrArray *warnings; /* printable: how the file does not fit the profile */
    GArray *files;       /* QuernFileShare: the function's own file first, then the inlined ones */
    guint32 file;        /* the one that is listed */
    guint file_index;    /* its place in @files, if there are any */

    GArray *rows;
    GArray *arrows;
    guint n_lanes;
    gint64 hottest_cost; /* in the first event, and in all of the function's files */

    gboolean has_changes;      /* its lines correspond to those of a comparison's old profile */
    const char *change_remark; /* printable: how far they do not; or NULL */

    GPtrArray *line_costs;    /* those that are listed */
    GPtrArray *loops;         /* may be NULL */
    GPtrArray *inlined_lines; /* arrays of line costs, for the rows that are open */
    GPtrArray *removed_lines; /* line costs of the old side, and of what only that has */
    GStringChunk *strings;
};

/* The place in a function that the user has picked. */
typedef struct {
    const char *file; /* one of the profile's strings, only to be compared; NULL if there is none */
    guint64 line;
    guint64 address; /* 0 unless it is an instruction */
} QuernMarkedLine;

/* An inlined call that is open. */
typedef struct {
    guint64 line;
    guint32 function;
} QuernOpenCall;

/* Picks the costliest of the function's files that can be found, the user's own first. */
#define QUERN_HOTTEST_FILE (QUERN_NONE - 1)

typedef struct {
    guint32 file;  /* a string of the profile, QUERN_NONE for no file, or QUERN_HOTTEST_FILE */
    guint context; /* lines around those with cost */
    guint max_whole_lines; /* a file no longer than this is listed whole */
    gboolean att_syntax;
    gboolean with_bytes;
    gboolean without_remarks; /* no rows for calls and jumps; the line costs still have them */
    gboolean without_changes; /* the new side of a comparison alone */
    GArray *open_calls;       /* QuernOpenCall; may be NULL */
} QuernListingOptions;

static inline const QuernListingRow *quern_listing_get_row(const QuernListing *self, guint row)
{
    return &g_array_index(self->rows, QuernListingRow, row);
}

static inline gboolean quern_listing_row_is_code(const QuernListingRow *self)
{
    return self->kind == QUERN_LISTING_CODE || self->kind == QUERN_LISTING_REMOVED;
}

/* Whether it tells of the code above it. */
static inline gboolean quern_listing_row_is_remark(const QuernListingRow *self)
{
    return self->kind != QUERN_LISTING_CODE && self->kind < QUERN_LISTING_SOURCE;
}

/* One for each shown event, and then one for the change in the first, if there are changes. */
static inline guint quern_listing_get_n_columns(const QuernListing *self)
{
    return self->context.n_shown + (self->has_changes ? 1 : 0);
}

/* Printable. */
char *quern_listing_dup_heading(const QuernListing *self, guint column);
/* The self cost of code, or the inclusive cost of a call. Otherwise empty. */
void quern_listing_get_cost(const QuernListing *self, guint row, guint column, QuernCell *cell);
/* From 0 to 1: the row's cost in the first event, or the size of its change, over that of the
 * hottest row. */
double quern_listing_get_heat(const QuernListing *self, guint row);
gboolean quern_listing_has_shrunk(const QuernListing *self, guint row);
/* "17" or "0x1139"; "−" for code that was removed; empty for a row that is no code. */
char *quern_listing_dup_place(const QuernListing *self, guint row);
/* "util.h · 12.5%" */
char *quern_listing_describe_file(const QuernListing *self, guint index);

/* For a terminal: the lanes of jump arrows beside a row, and its label with indent and no tabs. */
char *quern_listing_dup_arrows(const QuernListing *self, guint row);
char *quern_listing_dup_code(const QuernListing *self, guint row);

/* The code that comes after @row in order of cost, calls included, or with a @direction of -1
 * before it. From a row that is not hot, it is the hottest. QUERN_NONE if none is hot. */
guint quern_listing_find_hot_row(const QuernListing *self, guint row, int direction);
/* Whether @row is at the marked line, or for want of one at its address. */
gboolean quern_listing_is_marked(const QuernListing *self, guint row, QuernMarkedLine marked);
/* The row of the marked address, else where its line is hottest, else QUERN_NONE. */
guint quern_listing_find_marked(const QuernListing *self, QuernMarkedLine marked);
QuernMarkedLine quern_listing_get_mark(const QuernListing *self, guint row);

/* The rest is for the two makers. The listing takes @line_costs. */
QuernListing *quern_listing_new(const QuernViewContext *context, guint32 function,
                                gboolean is_assembly, GPtrArray *line_costs);
const char *quern_listing_keep(QuernListing *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
void quern_listing_set_placeholder(QuernListing *self, const char *placeholder);
void quern_listing_add_row(QuernListing *self, QuernListingRow row);
/* Whether only the old side of a comparison makes @call. */
gboolean quern_listing_lacks_call(const QuernListing *self, const QuernCall *call);
/* Links jumps to their targets, and draws the loops of source. */
void quern_listing_finish(QuernListing *self);
