/* The streaming parser of the callgrind format. What it can pass over becomes a warning; what would
 * make the figures wrong is an error.
 *
 * A function that reads a line gets its start or value, and returns a pointer into that line. It
 * returns NULL after setting the parser's error. */
#include "import/callgrind/quern-parser.h"

#include "import/callgrind/quern-call-tree-builder.h"
#include "import/callgrind/quern-foreign.h"
#include "import/callgrind/quern-kept-memory.h"
#include "import/callgrind/quern-known-producers.h"
#include "import/callgrind/quern-parsed-chunk.h"
#include "import/callgrind/quern-scan.h"
#include "import/quern-text-piece.h"

enum {
    MAX_DENSE = 1 << 22, /* of ids */
    MAX_QUOTE = 48,
    MAX_STRAY_LINES = 200,
    MAX_DECLARED_EVENTS = 256,
    /* Each name may double the one before, so a short file could ask for any amount. */
    MAX_EXPANDED_MIB = 256,
    LOOKAHEAD = 3,
    CACHE_LINE = 64,
};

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

QUERN_HOT_INLINE IdEntry *find_id(const IdTable *self, guint32 id)
{
    if (G_UNLIKELY(id >= self->n_dense))
        return g_hash_table_lookup(self->sparse, GUINT_TO_POINTER(id));
    return self->dense[id].node == VACANT ? NULL : &self->dense[id];
}

/* Entries stay valid until the next definition. */
static IdEntry *define_id(IdTable *self, guint32 id, guint32 string)
{
    if (id >= self->n_dense && id < MAX_DENSE) {
        guint32 size = MIN(id + id / 4 + 64, MAX_DENSE);
        self->dense = g_renew(IdEntry, self->dense, size);
        while (self->n_dense < size)
            self->dense[self->n_dense++].node = VACANT;
    }
    IdEntry *entry = id < MAX_DENSE ? &self->dense[id] : g_new(IdEntry, 1);
    if (id >= MAX_DENSE)
        g_hash_table_insert(self->sparse, GUINT_TO_POINTER(id), entry);
    *entry = (IdEntry){string, QUERN_NONE};
    return entry;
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

static void detect_producer(Parser *self)
{
    self->header.producer = quern_producer_detect(&self->clues);
}

static void reset_body(Parser *self)
{
    self->body = (BodyState){
        .at.file = QUERN_NONE,
        .object = QUERN_NONE,
        .home_file = QUERN_NONE,
        .function.name = QUERN_NONE,
        .callee.string = QUERN_NONE,
        .jump_function = QUERN_NONE,
    };
}

/* Problems. */

G_GNUC_PRINTF(4, 5)
static void warn(Parser *self, Problem problem, guint64 line, const char *format, ...)
{
    if (self->warnings[problem] != QUERN_NONE) {
        g_array_index(self->builder->warnings, QuernWarning, self->warnings[problem]).count++;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    self->warnings[problem] = quern_builder_warn(self->builder, self->header.file, line, message);
}

G_GNUC_PRINTF(3, 4)
static const char *fail(Parser *self, QuernLoadError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    quern_load_error_set(&self->error, code, self->header.file, self->line, cause);
    return NULL;
}

/* For a file that has shown no `events:` line. */
static const char *fail_foreign(Parser *self, const char *cause)
{
    const char *kind = quern_foreign_describe(self->head->str, self->head->len);
    if (!kind && cause)
        return fail(self, QUERN_LOAD_ERROR_NOT_A_PROFILE, "%s", cause);
    quern_load_error_set(&self->error, QUERN_LOAD_ERROR_NOT_A_PROFILE, self->header.file,
                         kind ? 0 : self->first_stray_line,
                         kind ? kind
                              : _("this is not a callgrind profile, having no “events:” line, nor "
                                  "any other that Quern knows"));
    return NULL;
}

/* Warns with @cause and a quote of the line. */
static const char *skip_line(Parser *self, Problem problem, const char *line, const char *cause)
{
    const char *end = quern_find_line_end(line);
    /* Until `events:` comes this may be any file, which must leave no trace. */
    if (self->header.width == 0) {
        if (self->n_stray_lines++ == 0)
            self->first_stray_line = self->line;
        return self->n_stray_lines > MAX_STRAY_LINES ? fail_foreign(self, NULL) : end;
    }
    gsize length = (gsize)(quern_trim_end(line, end) - line);
    warn(self, problem, self->line, "%s: “%.*s%s”", cause, (int)MIN(length, MAX_QUOTE), line,
         length > MAX_QUOTE ? "…" : "");
    return end;
}

static const char *skip_unknown_line(Parser *self, const char *line)
{
    return skip_line(self, PROBLEM_BAD_LINE, line,
                     _("left out a line that is not of the callgrind format"));
}

static const char *fail_overflow(Parser *self)
{
    return fail(self, QUERN_LOAD_ERROR_LIMIT, "%s",
                _("overflow: a cost or count, or the sum up to here, is too large for 64 bits"));
}

static void fail_too_many_events(Parser *self)
{
    fail(self, QUERN_LOAD_ERROR_LIMIT, _("there are more events than the limit of %d"),
         QUERN_MAX_EVENTS);
}

/* Names. */

/* Reads `(digits)`. Returns its end, or NULL if there is no such thing at @at. */
static const char *scan_id(const char *at, guint64 *id)
{
    if (at[0] != '(' || !quern_is_digit(at[1]))
        return NULL;
    at++;
    QuernScanResult result = quern_scan_any_number(&at, id);
    if (result == QUERN_SCAN_OVERFLOW) {
        *id = G_MAXUINT64;
        while (g_ascii_isalnum(*at))
            at++;
    }
    return *at == ')' ? at + 1 : NULL;
}

/* Go's pprof numbers the callees of a call tree, as in "f [1/2]", but not their blocks. */
static const char *trim_numbering(const char *text, const char *end)
{
    if (end == text || end[-1] != ']')
        return end;
    const char *at = end - 1;
    guint n_slashes = 0;
    for (; at > text && (quern_is_digit(at[-1]) || at[-1] == '/'); at--)
        n_slashes += at[-1] == '/';
    return n_slashes == 1 && at - text >= 2 && at[-1] == '[' && at[-2] == ' ' ? at - 2 : end;
}

/* --compress-mangled=yes defines a name as "(12)'2'(34)". Returns NULL for any other text. */
static GString *expand_references(Parser *self, const char *text, const char *end)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *at = text; at < end;) {
        guint64 id = 0;
        const char *after = scan_id(at, &id);
        const IdEntry *entry =
            after && id <= MAX_ID ? find_id(&self->ids[NAMES_FUNCTION], (guint32)id) : NULL;
        if (entry) {
            const char *piece = quern_strings_get(&self->builder->strings, entry->string);
            self->n_expanded_bytes += strlen(piece);
            if (self->n_expanded_bytes > MAX_EXPANDED_MIB << 20) {
                fail(self, QUERN_LOAD_ERROR_LIMIT,
                     _("the names made of other names exceed the limit of %d MiB"),
                     MAX_EXPANDED_MIB);
                return NULL;
            }
            g_string_append(name, piece);
            at = after;
        } else if (*at == '\'' || quern_is_digit(*at)) {
            g_string_append_c(name, *at++);
        } else {
            return NULL;
        }
    }
    return g_steal_pointer(&name);
}

static guint32 intern_name(Parser *self, NameTable table, const char *text, const char *end)
{
    QuernStrings *strings = &self->builder->strings;
    QuernQuirks quirks = self->header.producer->quirks;
    if (table != NAMES_FUNCTION)
        return quern_producer_path_is_unknown(text, (gsize)(end - text))
                   ? QUERN_NONE
                   : quern_builder_add_path(self->builder, text, (gsize)(end - text));
    if (quirks & QUERN_QUIRK_NUMBERED_CALLEES) {
        end = trim_numbering(text, end);
    } else if (quirks & QUERN_QUIRK_NAME_SUFFIXES && text[0] == '(' && quern_is_digit(text[1])) {
        g_autoptr(GString) name = expand_references(self, text, end);
        if (name)
            return quern_strings_intern(strings, name->str, name->len);
    }
    return quern_strings_intern(strings, text, (gsize)(end - text));
}

static guint32 make_placeholder(Parser *self, guint32 id)
{
    if (self->header.width > 0)
        warn(self, PROBLEM_UNDEFINED_ID, self->line,
             _("the id (%u) is used but was never given a name"), id);
    /* Not translated: scripts see it as a name. */
    g_autofree char *text = g_strdup_printf("(undefined %u)", id);
    return quern_strings_intern(&self->builder->strings, text, strlen(text));
}

static const char *read_any_name(Parser *self, NameTable table, const char *value, Name *name)
{
    const char *line_end = quern_find_line_end(value);
    const char *text = quern_skip_blanks(value);
    const char *end = quern_trim_end(text, line_end);
    const char *nul = memchr(text, '\0', (gsize)(end - text));
    if (nul) {
        if (!skip_line(self, PROBLEM_BAD_NAME, text, _("cut a name short at a zero byte")))
            return NULL;
        end = nul;
    }

    guint64 id = 0;
    const char *after_id = scan_id(text, &id);
    if (!after_id) {
        *name = (Name){intern_name(self, table, text, end), QUERN_NONE};
        return self->error ? NULL : line_end;
    }
    if (id > MAX_ID)
        return fail(self, QUERN_LOAD_ERROR_LIMIT, _("this id is above the limit of %u"), MAX_ID);

    IdTable *ids = &self->ids[table];
    /* A definition misses the cache twice, so let it wait for both at once. */
    if (id < ids->n_dense)
        __builtin_prefetch(&ids->dense[id], 1);
    text = quern_skip_blanks(after_id);
    const IdEntry *entry = text < end ? NULL : find_id(ids, (guint32)id);
    if (text < end)
        entry = define_id(ids, (guint32)id, intern_name(self, table, text, end));
    else if (!entry)
        entry = define_id(ids, (guint32)id, make_placeholder(self, (guint32)id));
    *name = (Name){entry->string, (guint32)id};
    return self->error ? NULL : line_end;
}

static guint32 ensure_node(Parser *self, QuernNode key)
{
    key.id_part = self->builder->parts->len;
    IdEntry *entry = key.id == QUERN_NONE ? NULL : find_id(&self->ids[NAMES_FUNCTION], key.id);
    if (entry && entry->node != QUERN_NONE) {
        QuernNode *node = quern_builder_get_node(self->builder, entry->node);
        if (node->name == key.name && node->file == key.file && node->object == key.object &&
            node->id_part == key.id_part) {
            node->flags |= key.flags;
            return entry->node;
        }
    }
    if (self->header.producer->quirks & QUERN_QUIRK_CALLER_SUFFIXES)
        key.flags |= QUERN_NODE_HAS_SUFFIXES;
    QuernNode new_key = key;
    guint32 node = quern_builder_ensure_node(self->builder, &new_key);
    if (entry)
        entry->node = node;
    return node;
}

/* Opening a part, and checking that it is whole when it closes. */

static QuernEvent describe_event(const Parser *self, const char *name)
{
    QuernEvent event = {.name = name, .producer = self->header.producer};
    for (guint i = 0; i < self->declared_events->len; i++)
        if (g_array_index(self->declared_events, QuernEvent, i).name == name)
            event.long_name = g_array_index(self->declared_events, QuernEvent, i).long_name;
    return event;
}

/* The event is left out where there is no room for it, or the file has taken its name. */
static guint32 add_kept_event(Parser *self)
{
    if (self->header.width != QUERN_GROWTH_COLUMN + 1 ||
        g_str_equal(self->event_names[0], QUERN_KEPT_EVENT) ||
        g_strcmp0(self->event_names[QUERN_GROWTH_COLUMN], self->header.producer->growth_event) != 0)
        return QUERN_NONE;
    const char *name = quern_builder_keep_string(self->builder, QUERN_KEPT_EVENT);
    return quern_builder_ensure_event(
        self->builder,
        &(QuernEvent){.name = name, .producer = self->header.producer, .is_inferred = TRUE});
}

static void pack_with_call_tree(QuernPart *part, const QuernSiteTally *tally,
                                QuernSiteWriter *writer, gpointer call_tree)
{
    gboolean has_kept_event = part->header.kept_event != QUERN_NONE;
    g_autoptr(QuernPackedCosts) stated =
        has_kept_event ? quern_packed_costs_copy(part->call_costs) : NULL;
    quern_call_tree_builder_report(call_tree, part);
    if (has_kept_event)
        quern_kept_memory_add(part, stated, tally,
                              quern_call_tree_builder_get_site_growth(call_tree), writer);
    else
        quern_site_tally_pack(tally, writer);
}

static gboolean open_part(Parser *self)
{
    for (guint i = 0; i < self->header.width; i++) {
        QuernEvent event = describe_event(self, self->event_names[i]);
        guint32 index = quern_builder_ensure_event(self->builder, &event);
        if (index == QUERN_NONE) {
            fail_too_many_events(self);
            return FALSE;
        }
        g_autofree char *misfit = quern_builder_explain_other_unit(self->builder, &event, index);
        if (misfit) {
            fail(self, QUERN_LOAD_ERROR_INVALID, "%s", misfit);
            return FALSE;
        }
        self->header.events[i] = (guint8)index;
    }
    self->header.kept_event = add_kept_event(self);
    self->part = quern_builder_open_part(self->builder, &self->header);
    self->part->omits_lines = (self->builder->omissions & QUERN_OMIT_LINES) != 0;
    if (self->header.producer->quirks & QUERN_QUIRK_BLOCK_PER_CALL) {
        self->call_tree = quern_call_tree_builder_new(
            self->part, !(self->builder->omissions & QUERN_OMIT_CALL_LOGS));
        self->part->pack = pack_with_call_tree;
        self->part->pack_data = self->call_tree;
    }
    memcpy(self->part->summary, self->summary.costs, sizeof self->part->summary);
    return TRUE;
}

static gboolean has_block_named(const Parser *self, const char *name)
{
    for (guint i = self->part->block_nodes->len; i-- > 0;) {
        const QuernNode *node = quern_builder_get_node(
            self->builder, g_array_index(self->part->block_nodes, guint32, i));
        if (g_str_equal(quern_strings_get(&self->builder->strings, node->name), name))
            return TRUE;
    }
    return FALSE;
}

/* Why the part looks cut, or NULL. */
static const char *find_missing_end(const Parser *self)
{
    const QuernProducer *producer = self->header.producer;
    if (producer->quirks & QUERN_QUIRK_ENDS_WITH_TOTALS && self->totals.line == 0)
        return _("it ends without its “totals:” line");
    if (producer->quirks & QUERN_QUIRK_ENDS_WITH_SUMMARY && self->summary.line == 0 &&
        self->totals.line == 0)
        return _("it ends without its “summary:” line");
    if (self->body.await == AWAIT_CALL)
        return _("it ends in the middle of a call");
    if (producer->last_function && self->summary.line == 0 &&
        (!has_block_named(self, producer->last_function) ||
         (self->call_tree && !quern_call_tree_builder_can_finish(self->call_tree))))
        return _("it ends before the script does");
    return NULL;
}

static void verify_checksum(Parser *self, QuernPart *part)
{
    QuernQuirks quirks = self->header.producer->quirks;
    gboolean by_summary = quirks & QUERN_QUIRK_ENDS_WITH_SUMMARY && self->totals.line == 0;
    const StatedCosts *stated = by_summary ? &self->summary : &self->totals;
    if (stated->line == 0 || quirks & QUERN_QUIRK_LOOSE_TOTALS)
        return;
    for (guint i = 0; i < self->header.width; i++) {
        if (stated->costs[i] == part->totals[i])
            continue;
        warn(self, PROBLEM_CHECKSUM, stated->line,
             _("the file is cut or damaged: “%s” gives %lld for %s, but the costs add up to %lld"),
             by_summary ? "summary:" : "totals:", (long long)stated->costs[i], self->event_names[i],
             (long long)part->totals[i]);
        part->incomplete = TRUE;
        return;
    }
}

static void hand_over_declarations(Parser *self, const QuernPart *part)
{
    for (guint i = 0; i < self->declared_events->len; i++) {
        QuernEvent *event = &g_array_index(self->declared_events, QuernEvent, i);
        event->producer = self->header.producer;
        if (event->formula)
            quern_builder_add_formula(self->builder, event);
    }
    if (!(self->header.producer->quirks & QUERN_QUIRK_NAME_IS_FUNCTION))
        return;
    for (guint32 block = 0; block < part->n_blocks; block++)
        quern_builder_get_node(self->builder, part->block_nodes[block])->flags |=
            QUERN_NODE_NAME_IS_FUNCTION;
}

/* @interruption is why the file ended early, or NULL. */
static gboolean close_part(Parser *self, const char *interruption)
{
    if (!self->part && !open_part(self))
        return FALSE;
    const char *cut = interruption ? interruption : find_missing_end(self);
    if (cut)
        warn(self, PROBLEM_CUT, self->line, _("the profile is cut, so costs are missing: %s"), cut);

    const QuernProducer *producer = self->header.producer;
    gboolean overlaps =
        producer->overlapping_function && has_block_named(self, producer->overlapping_function);
    self->clues.has_idle_second_event =
        self->part->grand_totals[1] == self->part->earlier_totals[1];
    detect_producer(self);
    /* Header lines may have come after the first cost. */
    self->part->header = self->header;
    self->part->header.ends_run = g_strcmp0(self->header.trigger, "Program termination") == 0;
    if (self->call_tree)
        quern_call_tree_builder_finish(self->call_tree, cut != NULL);
    QuernPart *part = quern_builder_close_part(self->builder, cut != NULL);
    memcpy(part->summary, self->summary.costs, sizeof part->summary);
    if (producer->last_function && self->summary.follows_costs &&
        self->header.width > QUERN_GROWTH_COLUMN)
        part->peak_memory = MAX(self->summary.costs[QUERN_GROWTH_COLUMN], 0);
    if (overlaps)
        warn(self, PROBLEM_OVERLAP, 0, "%s", _(producer->overlap_warning));
    if (self->call_tree && !part->inclusive_costs)
        warn(self, PROBLEM_NOT_NESTED, self->line, "%s",
             _("the calls do not nest, so the inclusive cost of recursive functions "
               "is approximate"));
    verify_checksum(self, part);
    hand_over_declarations(self, part);

    g_clear_pointer(&self->call_tree, quern_call_tree_builder_free);
    self->part = NULL;
    self->n_parts++;
    self->header_is_fresh = FALSE;
    self->header.number = self->header.thread = 0;
    self->header.trigger = NULL;
    self->clues.has_leading_summary = FALSE;
    self->summary = self->totals = (StatedCosts){0};
    reset_body(self);
    return TRUE;
}

/* `key: value` lines. */

typedef struct {
    const char *start;
    const char *end;
} Span;

static Span trim(const char *start, const char *end)
{
    while (start < end && quern_is_blank(*start))
        start++;
    return (Span){start, quern_trim_end(start, end)};
}

static gboolean is_word(Span span, const char *word)
{
    gsize length = strlen(word);
    return (gsize)(span.end - span.start) == length && memcmp(span.start, word, length) == 0;
}

static gboolean take_word(Span *rest, Span *word)
{
    *rest = trim(rest->start, rest->end);
    word->start = rest->start;
    while (rest->start < rest->end && !quern_is_blank(*rest->start))
        rest->start++;
    word->end = rest->start;
    return word->end > word->start;
}

/* NULL for no text. */
static const char *keep(Parser *self, Span span)
{
    if (span.start == span.end)
        return NULL;
    return quern_builder_keep_text(self->builder, span.start, (gsize)(span.end - span.start));
}

static guint64 to_number(Span span)
{
    guint64 number = 0;
    return quern_scan_any_number(&span.start, &number) == QUERN_SCAN_OK ? number : 0;
}

static void read_version(Parser *self, Span value)
{
    /* A full header: nothing carries over from the run before. */
    if (self->n_parts > 0 && !self->header_is_fresh) {
        self->clues = (QuernProducerClues){.first_event = self->clues.first_event,
                                           .n_events = self->clues.n_events};
        self->header.creator = self->header.command = NULL;
        self->header.pid = 0;
        self->header.has_addresses = self->has_basic_blocks = FALSE;
        self->header.has_lines = TRUE;
    }
    self->clues.version = keep(self, value);
}

static void read_creator(Parser *self, Span value)
{
    self->header.creator = self->clues.creator = keep(self, value);
}

static void read_command(Parser *self, Span value)
{
    self->header.command = keep(self, value);
    self->clues.has_command = TRUE;
    gboolean may_be_valgrind = self->header.producer->quirks & QUERN_QUIRK_NAME_SUFFIXES ||
                               !(self->clues.creator || self->clues.version);
    self->command_goes_on = FALSE;
    if (self->header.width == 0 && self->header.command && may_be_valgrind)
        self->open_command = g_string_new(self->header.command);
}

static void read_pid(Parser *self, Span value)
{
    self->header.pid = to_number(value);
    if (self->n_parts == 0 && self->refused_pid != 0 && self->header.pid == self->refused_pid)
        fail(self, QUERN_LOAD_ERROR_OTHER_RUN, "%s", _("this is the profile of another run"));
}

static void read_part(Parser *self, Span value)
{
    self->header.number = to_number(value);
}

static void read_thread(Parser *self, Span value)
{
    self->header.thread = to_number(value);
}

static void read_description(Parser *self, Span value)
{
    Span type;
    if (take_word(&value, &type) && is_word(type, "Trigger:"))
        self->header.trigger = keep(self, trim(value.start, value.end));
}

static void read_positions(Parser *self, Span value)
{
    static const char *const order[] = {"instr", "bb", "line"};
    gboolean *const present[] = {&self->header.has_addresses, &self->has_basic_blocks,
                                 &self->header.has_lines};
    Span word;
    gboolean has_any = take_word(&value, &word);
    for (gsize i = 0; i < G_N_ELEMENTS(order); i++) {
        *present[i] = is_word(word, order[i]);
        if (*present[i])
            take_word(&value, &word);
    }
    self->clues.has_positions = TRUE;
    if (!has_any || word.end > word.start)
        fail(self, QUERN_LOAD_ERROR_INVALID, "%s",
             _("“positions:” must list some of instr, bb and line, in that order"));
}

static void read_events(Parser *self, Span value)
{
    guint width = 0;
    for (Span word; take_word(&value, &word); width++) {
        if (width == QUERN_MAX_EVENTS) {
            fail_too_many_events(self);
            return;
        }
        self->event_names[width] = keep(self, word);
        for (guint i = 0; i < width; i++) {
            if (self->event_names[i] == self->event_names[width]) {
                fail(self, QUERN_LOAD_ERROR_INVALID, _("“events:” names %s twice"),
                     self->event_names[i]);
                return;
            }
        }
    }
    if (width == 0) {
        fail(self, self->header.width ? QUERN_LOAD_ERROR_INVALID : QUERN_LOAD_ERROR_NOT_A_PROFILE,
             "%s", _("“events:” names no event"));
        return;
    }
    self->header.width = self->clues.n_events = width;
    self->clues.first_event = self->event_names[0];
    for (; self->n_stray_lines > 0; self->n_stray_lines--)
        warn(self, PROBLEM_BAD_LINE, self->first_stray_line, "%s",
             _("left out a line that is not of the callgrind format"));
}

/* NAME [= FORMULA] [: LONG NAME] */
static void read_event(Parser *self, Span value)
{
    const char *colon = memchr(value.start, ':', (gsize)(value.end - value.start));
    const char *head_end = colon ? colon : value.end;
    const char *equals = memchr(value.start, '=', (gsize)(head_end - value.start));
    QuernEvent event = {
        .name = keep(self, trim(value.start, equals ? equals : head_end)),
        .formula = equals ? keep(self, trim(equals + 1, head_end)) : NULL,
        .long_name = colon ? keep(self, trim(colon + 1, value.end)) : NULL,
        .file = self->header.file,
        .line = self->line,
    };
    for (guint i = 0; i < self->declared_events->len; i++) {
        QuernEvent *known = &g_array_index(self->declared_events, QuernEvent, i);
        if (known->name == event.name) {
            known->formula = event.formula ? event.formula : known->formula;
            known->long_name = event.long_name ? event.long_name : known->long_name;
            return;
        }
    }
    if (self->declared_events->len == MAX_DECLARED_EVENTS)
        fail(self, QUERN_LOAD_ERROR_LIMIT, _("there are more “event:” lines than the limit of %d"),
             MAX_DECLARED_EVENTS);
    else if (event.name)
        g_array_append_val(self->declared_events, event);
}

static void read_stated_costs(Parser *self, Span value, StatedCosts *stated)
{
    guint n_costs;
    *stated = (StatedCosts){.line = self->line, .follows_costs = self->body.in_block};
    /* What cannot be read stays 0, which a checksum will then report. */
    quern_scan_costs(&value.start, stated->costs, QUERN_MAX_EVENTS, &n_costs);
}

static gboolean is_repeating_last_function(Parser *self)
{
    const BodyState *body = &self->body;
    const char *last_function = self->header.producer->last_function;
    if (!last_function || !self->part || self->summary.line == 0 || body->in_block ||
        g_strcmp0(quern_strings_get(&self->builder->strings, body->function.name), last_function) !=
            0)
        return FALSE;
    guint32 node = ensure_node(self, body->function);
    return *quern_ensure_index(self->builder->block_of_node, node) != QUERN_NONE;
}

static void read_summary(Parser *self, Span value)
{
    /* Xdebug 2 ends again after each shutdown function, with a clock reading for a cost. */
    if (is_repeating_last_function(self)) {
        self->body.skips_block = TRUE;
        warn(self, PROBLEM_REPEATED_BLOCK, self->line,
             _("left out a second block of %s, which repeats the first"),
             self->header.producer->last_function);
        return;
    }
    read_stated_costs(self, value, &self->summary);
    self->clues.has_leading_summary = !self->part;
}

static void read_totals(Parser *self, Span value)
{
    read_stated_costs(self, value, &self->totals);
}

typedef enum {
    NEVER_OPENS,
    OPENS_AFTER_END, /* only if the part before has had its closing line */
    OPENS_PART,
} Opening;

static const struct {
    const char *key;
    Opening opening;
    void (*read)(Parser *self, Span value);
} keys[] = {
    {"version", OPENS_PART, read_version},
    {"creator", OPENS_PART, read_creator},
    {"pid", OPENS_PART, read_pid},
    {"part", OPENS_PART, read_part},
    {"thread", OPENS_PART, read_thread},
    {"positions", OPENS_PART, read_positions},
    {"events", OPENS_PART, read_events},
    {"cmd", OPENS_AFTER_END, read_command},
    {"desc", OPENS_AFTER_END, read_description},
    {"event", NEVER_OPENS, read_event},
    {"summary", NEVER_OPENS, read_summary},
    {"totals", NEVER_OPENS, read_totals},
};

static gboolean has_closing_summary(const Parser *self)
{
    return self->summary.line > 0 && !self->clues.has_leading_summary;
}

static gboolean ends_part(const Parser *self, Opening opening)
{
    gboolean has_ended = (self->totals.line > 0 && self->header.width > 0 &&
                          self->header.producer->quirks & QUERN_QUIRK_ENDS_WITH_TOTALS) ||
                         (self->part && (self->totals.line > 0 || has_closing_summary(self)));
    return opening == OPENS_PART ? has_ended || self->part
                                 : opening == OPENS_AFTER_END && has_ended;
}

static gboolean is_key_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == ' ' || c == '(' || c == ')' || c == '-';
}

/* The colon after the key of a `key: value` line, or NULL for another line. */
static const char *find_colon(const char *line)
{
    const char *colon = line;
    while (is_key_character(*colon))
        colon++;
    return *colon == ':' && g_ascii_isalpha(*line) ? colon : NULL;
}

/* QUERN_NONE for a key that means nothing here. */
static guint find_key(const char *line, const char *colon)
{
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
        if (is_word(trim(line, colon), keys[i].key))
            return i;
    return QUERN_NONE;
}

static const char *read_header(Parser *self, const char *line)
{
    const char *colon = find_colon(line);
    if (!colon)
        return skip_unknown_line(self, line);
    const char *end = quern_find_line_end(colon);
    guint key = find_key(line, colon);
    if (key == QUERN_NONE)
        return end;
    if (ends_part(self, keys[key].opening) && !close_part(self, NULL))
        return NULL;
    keys[key].read(self, trim(colon + 1, end));
    self->header_is_fresh |= !self->part && keys[key].opening == OPENS_PART;
    detect_producer(self);
    return self->error ? NULL : end;
}

/* Valgrind writes the line breaks in a program's arguments as they are. So all up to the next known
 * key is more of the command. */
static const char *read_after_command(Parser *self, const char *line)
{
    const char *start = quern_skip_blanks(line);
    const char *colon = find_colon(start);
    const char *end = quern_find_line_end(line);
    GString *command = self->open_command;
    if (!colon || find_key(start, colon) == QUERN_NONE) {
        self->command_goes_on |= !colon && *start != '#' && *start != '\n';
        g_string_append_len(g_string_append_c(command, '\n'), line,
                            quern_trim_end(line, end) - line);
        return command->len > QUERN_MAX_LINE_MIB << 20 ? fail_foreign(self, NULL) : end;
    }
    if (self->command_goes_on)
        self->header.command =
            quern_builder_keep_text(self->builder, g_strchomp(command->str), command->len);
    g_string_free(g_steal_pointer(&self->open_command), TRUE);
    return read_header(self, start);
}

/* The body: the loop over lines, and costs, calls and jumps. */

/* Most names are a bare `(id)` that is already defined. */
QUERN_HOT_INLINE const char *read_name(Parser *self, NameTable table, const char *value, Name *name)
{
    guint64 id = 0;
    const char *end = value[0] == '(' ? quern_scan_short_decimal(value + 1, &id) : NULL;
    if (end && end[0] == ')' && end[1] == '\n' && id <= MAX_ID) {
        const IdEntry *entry = find_id(&self->ids[table], (guint32)id);
        if (G_LIKELY(entry)) {
            *name = (Name){entry->string, (guint32)id};
            return end + 1;
        }
    }
    return read_any_name(self, table, value, name);
}

QUERN_HOT_INLINE const char *read_string(Parser *self, NameTable table, const char *value,
                                         guint32 *string)
{
    Name name = {QUERN_NONE, QUERN_NONE};
    const char *end = read_name(self, table, value, &name);
    *string = name.string;
    return end;
}

QUERN_HOT_INLINE const char *read_override(Parser *self, NameTable table, const char *value,
                                           Override *override)
{
    override->is_set = TRUE;
    return read_string(self, table, value, &override->string);
}

QUERN_HOT_INLINE void note_structure(Parser *self)
{
    if (G_UNLIKELY(!self->clues.has_structure)) {
        self->clues.has_structure = TRUE;
        detect_producer(self);
    }
}

QUERN_HOT_INLINE void await_self_cost(BodyState *body)
{
    body->await = body->in_block && !body->file_is_fresh ? AWAIT_SELF : AWAIT_FIRST;
}

/* For a line that comes where the cost of a call should be. */
QUERN_HOT_INLINE void abandon_call(Parser *self)
{
    if (G_UNLIKELY(self->body.await == AWAIT_CALL && self->header.width > 0))
        warn(self, PROBLEM_NO_CALL_COST, self->line, "%s",
             _("left out a call whose cost line is missing"));
}

QUERN_HOT_INLINE const char *read_function(Parser *self, const char *value)
{
    BodyState *body = &self->body;
    Name name = {QUERN_NONE, QUERN_NONE};
    const char *end = read_name(self, NAMES_FUNCTION, value, &name);
    abandon_call(self);
    /* Converters in the style of lsprof write fi= where they mean fl=. */
    if (!body->has_home_file && body->file_is_fresh)
        body->home_file = body->at.file;
    body->at.file = body->home_file;
    body->function = (QuernNode){.name = name.string,
                                 .file = body->home_file,
                                 .object = body->object,
                                 .id = name.id,
                                 .flags = QUERN_NODE_HAS_BLOCK};
    body->in_block = body->skips_block = body->file_is_fresh = FALSE;
    body->callee_file.is_set = body->callee_object.is_set = FALSE;
    body->await = AWAIT_FIRST;
    return end;
}

static const char *read_inlined_file(Parser *self, const char *value)
{
    note_structure(self);
    self->body.file_is_fresh = TRUE;
    if (self->body.await == AWAIT_SELF)
        self->body.await = AWAIT_FIRST;
    return read_string(self, NAMES_FILE, value, &self->body.at.file);
}

/* A function exists from its first cost on; some producers only declare names with fn=. */
static gboolean begin_block(Parser *self)
{
    BodyState *body = &self->body;
    if (G_UNLIKELY(!self->part) && !open_part(self))
        return FALSE;
    if (G_UNLIKELY(body->function.name == QUERN_NONE)) {
        warn(self, PROBLEM_NO_FUNCTION, self->line, "%s",
             _("a cost comes before any “fn=” line, so its function has no name"));
        body->function = (QuernNode){.name = quern_strings_intern(&self->builder->strings, "", 0),
                                     .file = body->home_file,
                                     .object = body->object,
                                     .id = QUERN_NONE,
                                     .flags = QUERN_NODE_HAS_BLOCK};
    }
    guint32 node = ensure_node(self, body->function);
    guint32 block = quern_part_builder_begin_block(self->part, node);
    if (self->call_tree)
        quern_call_tree_builder_begin_block(
            self->call_tree, &(QuernResolvedSite){node, body->function.name, .block = block});
    body->in_block = TRUE;
    return TRUE;
}

/* Moves @at and @basic_block from the base to the position at the cursor. */
QUERN_HOT_INLINE gboolean scan_positions(const Parser *self, const char **cursor, QuernPosition *at,
                                         guint64 *basic_block)
{
    return (!self->header.has_addresses ||
            quern_scan_position(cursor, &at->address) == QUERN_SCAN_OK) &&
           (G_LIKELY(!self->has_basic_blocks) ||
            quern_scan_position(cursor, basic_block) == QUERN_SCAN_OK) &&
           (!self->header.has_lines || quern_scan_position(cursor, &at->line) == QUERN_SCAN_OK);
}

static const char *skip_bad_numbers(Parser *self, const char *line)
{
    return skip_line(self, PROBLEM_BAD_NUMBER, line,
                     _("left out a line with something other than whole numbers"));
}

/* Returns @end, or NULL on overflow. */
QUERN_HOT_INLINE const char *add_cost(Parser *self, const QuernPosition *at, const gint64 *costs,
                                      guint n_costs, const char *end)
{
    if (self->call_tree)
        quern_call_tree_builder_add_self(self->call_tree, costs, n_costs);
    return quern_part_builder_add_cost(self->part, at, costs, n_costs) ? end : fail_overflow(self);
}

static const char *add_jump(Parser *self, const gint64 *costs, guint n_costs, const char *end)
{
    BodyState *body = &self->body;
    body->values[QUERN_JUMP_ADDRESS] =
        (gint64)quern_zigzag(body->jump_target.address - body->at.address);
    body->values[QUERN_JUMP_LINE] = (gint64)quern_zigzag(body->jump_target.line - body->at.line);
    body->values[QUERN_JUMP_FILE] = body->jump_target.file == body->at.file
                                        ? 0
                                        : (gint64)(guint32)(body->jump_target.file + 1) + 1;
    quern_part_builder_add_jump(self->part, &body->at, body->values);
    /* The line of a jump should hold only a position. If it has costs, it is a cost line too. */
    return n_costs > 0 ? add_cost(self, &body->at, costs, n_costs, end) : end;
}

/* Any cost line but a clean one that goes on with a block's self cost. */
static const char *finish_cost_line(Parser *self, const char *line, const char *end,
                                    QuernScanResult result, const gint64 *costs, guint n_costs)
{
    BodyState *body = &self->body;
    Await await = body->await;
    if (G_UNLIKELY(self->header.width == 0))
        return fail_foreign(
            self,
            self->n_stray_lines > 0
                ? NULL
                : _("costs come before any “events:” line; the start of the profile is missing"));
    if (G_UNLIKELY(result != QUERN_SCAN_OK)) {
        if (result == QUERN_SCAN_OVERFLOW)
            return fail_overflow(self);
        if (result == QUERN_SCAN_MALFORMED) {
            await_self_cost(body);
            return skip_bad_numbers(self, line);
        }
        end = skip_line(self, PROBLEM_EXTRA_COSTS, line,
                        _("left out the costs for which there is no event"));
    }
    if (G_UNLIKELY(body->skips_block)) {
        body->await = AWAIT_FIRST;
        return end;
    }
    if (!body->in_block && !begin_block(self))
        return NULL;
    body->file_is_fresh = FALSE;
    body->await = AWAIT_SELF;

    if (await == AWAIT_JUMP)
        return add_jump(self, costs, n_costs, end);
    if (await != AWAIT_CALL)
        return await == AWAIT_SKIP ? end : add_cost(self, &body->at, costs, n_costs, end);
    guint32 callee = ensure_node(self, body->awaited_callee);
    body->values[QUERN_CALL_CALLEE] = callee;
    for (guint i = 0; i < n_costs; i++)
        body->values[QUERN_CALL_COSTS + i] = costs[i];
    gboolean fits = quern_part_builder_add_call(self->part, &body->at, body->values, n_costs);
    if (self->call_tree)
        quern_call_tree_builder_add_call(self->call_tree,
                                         &(QuernResolvedSite){callee, body->awaited_callee.name,
                                                              QUERN_NONE, self->part->pair,
                                                              self->part->site},
                                         body->values[QUERN_CALL_COUNT], costs, n_costs);
    return fits ? end : fail_overflow(self);
}

QUERN_HOT_INLINE const char *read_cost_line(Parser *self, const char *line)
{
    BodyState *body = &self->body;
    const char *cursor = line;
    QuernPosition at = body->at;
    gint64 costs[QUERN_MAX_EVENTS];
    guint n_costs = 0;
    QuernScanResult result = QUERN_SCAN_MALFORMED;
    if (G_LIKELY(scan_positions(self, &cursor, &at, &body->basic_block))) {
        body->at.address = at.address;
        body->at.line = at.line;
        result = quern_scan_costs(&cursor, costs, self->header.width, &n_costs);
    }
    if (result != QUERN_SCAN_OK || body->await != AWAIT_SELF)
        return finish_cost_line(self, line, cursor, result, costs, n_costs);
    return add_cost(self, &at, costs, n_costs, cursor);
}

QUERN_HOT_INLINE QuernScanResult scan_count(const char **cursor, gint64 *count)
{
    guint64 number = 0;
    *cursor = quern_skip_blanks(*cursor);
    QuernScanResult result = quern_scan_number(cursor, &number);
    *count = (gint64)number;
    return result == QUERN_SCAN_OK && number > G_MAXINT64 ? QUERN_SCAN_OVERFLOW : result;
}

/* Samplers write -1 for a count that they do not know. */
static QuernScanResult scan_unknown_count(Parser *self, const char **cursor, gint64 *count)
{
    *cursor += 1;
    QuernScanResult result = scan_count(cursor, count);
    *count = 0;
    self->clues.has_unknown_counts = TRUE;
    detect_producer(self);
    return result;
}

/* The target position is not read: it is the callee's first line at best, and often wrong. */
QUERN_HOT_INLINE const char *read_call(Parser *self, const char *line, const char *value)
{
    BodyState *body = &self->body;
    note_structure(self);
    abandon_call(self);
    body->awaited_callee = (QuernNode){
        .name = body->callee.string,
        .file = body->callee_file.is_set ? body->callee_file.string : body->at.file,
        .object = body->callee_object.is_set ? body->callee_object.string : body->object,
        .id = body->callee.id,
    };
    body->callee_file.is_set = body->callee_object.is_set = FALSE;
    body->await = AWAIT_SKIP;

    gint64 *count = &body->values[QUERN_CALL_COUNT];
    QuernScanResult result = G_UNLIKELY(*value == '-') ? scan_unknown_count(self, &value, count)
                                                       : scan_count(&value, count);
    if (G_UNLIKELY(result == QUERN_SCAN_OVERFLOW))
        return fail_overflow(self);
    if (G_UNLIKELY(result != QUERN_SCAN_OK || (*value != '\n' && !quern_is_blank(*value))))
        return skip_bad_numbers(self, line);
    if (G_UNLIKELY(body->callee.string == QUERN_NONE))
        return skip_line(self, PROBLEM_NO_CALLEE, line,
                         _("left out a call with no “cfn=” line before it"));
    body->await = AWAIT_CALL;
    while (*value != '\n')
        value++;
    return value;
}

static const char *read_jump(Parser *self, const char *line, const char *value,
                             gboolean conditional)
{
    BodyState *body = &self->body;
    abandon_call(self);
    gint64 taken = 0;
    gint64 executed = -1;
    QuernScanResult result = scan_count(&value, &taken);
    if (conditional && result == QUERN_SCAN_OK) {
        /* Valgrind writes "taken/executed"; its manual says "executed taken". */
        gboolean taken_is_first = *value == '/';
        value += taken_is_first;
        executed = taken;
        result = scan_count(&value, taken_is_first ? &executed : &taken);
    }
    if (result == QUERN_SCAN_OVERFLOW)
        return fail_overflow(self);

    guint64 basic_block = body->basic_block;
    body->jump_target = body->at;
    if (body->jump_file.is_set)
        body->jump_target.file = body->jump_file.string;
    body->values[QUERN_JUMP_TAKEN] = taken;
    body->values[QUERN_JUMP_EXECUTED] = (gint64)((guint64)executed + 1);
    body->values[QUERN_JUMP_FUNCTION] = (guint32)(body->jump_function + 1);
    body->jump_file.is_set = FALSE;
    body->jump_function = QUERN_NONE;

    value = quern_skip_blanks(value);
    if (result != QUERN_SCAN_OK ||
        !scan_positions(self, &value, &body->jump_target, &basic_block)) {
        await_self_cost(body);
        return skip_bad_numbers(self, line);
    }
    body->await = AWAIT_JUMP;
    return value;
}

/* Byte by byte, so that the line's end stops the comparison. */
QUERN_HOT_INLINE gboolean starts_with(const char *line, const char *key, const char **value)
{
#pragma GCC unroll 8
    for (gsize i = 0; i < strlen(key); i++)
        if (line[i] != key[i])
            return FALSE;
    *value = line + strlen(key);
    return TRUE;
}

static const char *read_rare_line(Parser *self, const char *line)
{
    BodyState *body = &self->body;
    const char *value = NULL;
    guint32 unused;
    if (starts_with(line, "jcnd=", &value))
        return read_jump(self, line, value, TRUE);
    if (starts_with(line, "jump=", &value))
        return read_jump(self, line, value, FALSE);
    if (starts_with(line, "fi=", &value) || starts_with(line, "fe=", &value))
        return read_inlined_file(self, value);
    if (starts_with(line, "cob=", &value))
        return read_override(self, NAMES_OBJECT, value, &body->callee_object);
    if (starts_with(line, "ob=", &value)) {
        note_structure(self);
        return read_string(self, NAMES_OBJECT, value, &body->object);
    }
    if (starts_with(line, "jfi=", &value))
        return read_override(self, NAMES_FILE, value, &body->jump_file);
    if (starts_with(line, "jfn=", &value))
        return read_string(self, NAMES_FUNCTION, value, &body->jump_function);
    if (starts_with(line, "rcalls=", &value))
        return read_call(self, line, value);
    /* --mangle-names=no gives the context of a block but not of its callees, so it is no use. */
    if (starts_with(line, "frfn=", &value))
        return read_string(self, NAMES_FUNCTION, value, &unused);
    if (*line == '#' || starts_with(line, "rec=", &value) || starts_with(line, "bb=", &value) ||
        starts_with(line, "ln=", &value) || starts_with(line, "==== ", &value))
        return line;
    return read_header(self, line);
}

/* Passes over indentation, and the byte-order mark that a file in the stream may start with. */
static const char *skip_margin(const char *line)
{
    starts_with(line, "\xef\xbb\xbf", &line);
    return quern_skip_blanks(line);
}

QUERN_HOT_INLINE const char *read_line(Parser *self, const char *line)
{
    BodyState *body = &self->body;
    const char *value = NULL;
    if (G_UNLIKELY((signed char)*line <= ' ') &&
        *(line = *line == '\n' ? line : skip_margin(line)) == '\n')
        return line;
    if (quern_is_digit(*line) || *line == '+' || *line == '*' || *line == '-')
        return read_cost_line(self, line);
    if (starts_with(line, "fn=", &value))
        return read_function(self, value);
    if (starts_with(line, "fl=", &value)) {
        const char *end = read_string(self, NAMES_FILE, value, &body->home_file);
        body->at.file = body->home_file;
        body->has_home_file = TRUE;
        return end;
    }
    if (starts_with(line, "cfn=", &value))
        return read_name(self, NAMES_FUNCTION, value, &body->callee);
    if (starts_with(line, "cfl=", &value) || starts_with(line, "cfi=", &value))
        return read_override(self, NAMES_FILE, value, &body->callee_file);
    if (starts_with(line, "calls=", &value))
        return read_call(self, line, value);
    return read_rare_line(self, line);
}

/* Reads the lines that start before @stop. Returns the start of the next, or NULL. */
static const char *read_lines(Parser *self, const char *line, const char *stop)
{
    while (line < stop) {
        self->line++;
        const char *end =
            G_UNLIKELY(self->open_command) ? read_after_command(self, line) : read_line(self, line);
        if (G_UNLIKELY(!end))
            return NULL;
        line = quern_find_line_end(end) + 1;
    }
    return line;
}

/* Taking the stretches of a parsed chunk instead of their lines. */

static QuernLayout get_layout(gconstpointer parser)
{
    const Parser *self = parser;
    const QuernPartHeader *header = self->part ? &self->part->header : NULL;
    if (!header || self->has_basic_blocks || !(header->has_addresses || header->has_lines))
        return 0;
    QuernLayout layout = header->width | (header->has_addresses ? QUERN_LAYOUT_ADDRESSES : 0) |
                         (header->has_lines ? QUERN_LAYOUT_LINES : 0);
    if (!self->call_tree)
        return layout | (self->part->omits_lines ? QUERN_LAYOUT_ONLY_SUMS : 0);
    return header->has_addresses || header->width > QUERN_PARSED_CALL_WIDTH
               ? 0
               : layout | QUERN_LAYOUT_BLOCK_PER_CALL;
}

static gboolean take_costs(Parser *self, const QuernParsedChunk *parsed,
                           const QuernStretch *stretch)
{
    QuernPosition *at = &self->body.at;
    QuernPartBuilder *part = self->part;
    QuernSiteWriter *writer = part->writer;
    if (part->tallying || self->body.jump_file.is_set || self->body.jump_function != QUERN_NONE ||
        (stretch->anchors & QUERN_LAYOUT_ADDRESSES && stretch->address != at->address) ||
        (stretch->anchors & QUERN_LAYOUT_LINES && stretch->line != at->line) ||
        writer->cursor >= writer->limit || writer->at.file != at->file ||
        writer->at.address != at->address || writer->at.line != at->line)
        return FALSE;
    const gint64 *sums = &g_array_index(parsed->sums, gint64, stretch->first_sum);
    if (!quern_part_builder_add_sums(part, sums, stretch->n_sums))
        return FALSE;
    at->address += stretch->address_step;
    at->line += stretch->line_step;
    if (parsed->layout & QUERN_LAYOUT_ONLY_SUMS)
        quern_site_writer_add(writer, QUERN_SITE_COST, at, sums, 1);
    else
        quern_site_writer_add_packed(writer, parsed->items->data + stretch->first, stretch->n_items,
                                     at);
    return TRUE;
}

/* Returns FALSE if one of its ids is not defined. */
static gboolean name_site(Parser *self, const QuernParsedSite *site, QuernNode *node)
{
    const IdEntry *file = find_id(&self->ids[NAMES_FILE], site->file_id);
    const IdEntry *function = find_id(&self->ids[NAMES_FUNCTION], site->function_id);
    if (file && function)
        *node = (QuernNode){.name = function->string,
                            .file = file->string,
                            .object = self->body.object,
                            .id = site->function_id,
                            .flags = site->caller == QUERN_PARSED_BLOCK ? QUERN_NODE_HAS_BLOCK : 0};
    return file && function;
}

/* Adds each site's sums to the part, and tells @resolved what it is to the call tree. */
static gboolean sum_sites(Parser *self, const QuernParsedSite *sites, const QuernNode *names,
                          guint n_sites, QuernResolvedSite *resolved)
{
    QuernPartBuilder *part = self->part;
    guint32 open_node = part->node;
    gboolean fits = TRUE;
    for (guint i = 0; i < n_sites; i++) {
        const QuernParsedSite *site = &sites[i];
        guint32 node = ensure_node(self, names[i]);
        resolved[i] = (QuernResolvedSite){node, names[i].name, .block = QUERN_NONE};
        if (site->caller == QUERN_PARSED_BLOCK) {
            resolved[i].block = quern_part_builder_enter_block(part, node);
            fits &=
                quern_part_builder_add_cost(part, &(QuernPosition){0, site->line, names[i].file},
                                            site->costs, part->header.width);
            continue;
        }
        gboolean is_in_open = site->caller == QUERN_NONE;
        const gint64 values[] = {node, site->count, site->costs[0], site->costs[1]};
        part->node = is_in_open ? open_node : resolved[site->caller].node;
        fits &= quern_part_builder_add_call(
            part,
            &(QuernPosition){0, site->line,
                             is_in_open ? self->body.at.file : names[site->caller].file},
            values, part->header.width);
        resolved[i].pair = part->pair;
        resolved[i].site = part->site;
    }
    part->node = open_node;
    return fits;
}

/* Leaves the parser as the lines would have. */
static void end_calls(Parser *self, const QuernParsedRecord *records, guint n_records,
                      const QuernParsedSite *sites, const QuernNode *names)
{
    BodyState *body = &self->body;
    guint32 last = records[n_records - 1].site;
    guint32 block = sites[last].caller == QUERN_PARSED_BLOCK ? last : sites[last].caller;
    body->at.line = sites[last].line;
    while (n_records > 0 && sites[records[n_records - 1].site].caller == QUERN_PARSED_BLOCK)
        n_records--;
    if (n_records > 0)
        body->callee =
            (Name){names[records[n_records - 1].site].name, names[records[n_records - 1].site].id};
    if (block == QUERN_NONE)
        return;
    body->function = names[block];
    body->at.file = body->home_file = names[block].file;
    body->has_home_file = TRUE;
    quern_part_builder_enter_block(self->part, ensure_node(self, names[block]));
}

static gboolean take_calls(Parser *self, const QuernParsedChunk *parsed,
                           const QuernStretch *stretch)
{
    const QuernParsedSite *sites =
        &g_array_index(parsed->sites, QuernParsedSite, stretch->first_sum);
    const QuernParsedRecord *records =
        (const QuernParsedRecord *)(gconstpointer)parsed->items->data + stretch->first;
    if (!self->clues.has_structure || self->body.callee_object.is_set)
        return FALSE;
    g_autofree QuernNode *names = g_new(QuernNode, stretch->n_sums);
    for (guint i = 0; i < stretch->n_sums; i++)
        if (!name_site(self, &sites[i], &names[i]))
            return FALSE;
    g_autofree QuernResolvedSite *resolved = g_new(QuernResolvedSite, stretch->n_sums);
    if (!sum_sites(self, sites, names, stretch->n_sums, resolved)) {
        self->line++;
        fail_overflow(self);
        return FALSE;
    }
    quern_call_tree_builder_add_records(self->call_tree, records, stretch->n_items, resolved,
                                        stretch->n_sums);
    self->body.callee_file.is_set = FALSE;
    end_calls(self, records, stretch->n_items, sites, names);
    return TRUE;
}

/* Returns FALSE if its lines must be read after all, or after setting the parser's error. */
static gboolean take_stretch(Parser *self, const QuernParsedChunk *parsed,
                             const QuernStretch *stretch)
{
    if (self->body.await != AWAIT_SELF || parsed->layout != get_layout(self) ||
        !(self->call_tree ? take_calls : take_costs)(self, parsed, stretch))
        return FALSE;
    self->line += stretch->n_lines;
    return TRUE;
}

/* The importer. */

static gboolean has_events_line(const char *head, gsize length)
{
    return g_str_has_prefix(head, "events:") ||
           memmem(head, length, "\nevents:", strlen("\nevents:"));
}

static gpointer start_parser(QuernBuilder *builder, const char *file, guint64 dump)
{
    Parser *self = g_new0(Parser, 1);
    self->builder = builder;
    self->header.file = quern_builder_keep_string(builder, file);
    /* Beside callgrind.out, callgrind.out.4711 is more likely process 4711 than dump 4711. */
    self->refused_pid = dump > 1 ? dump : 0;
    self->header.has_lines = TRUE;
    self->header.producer = quern_producer_detect(&self->clues);
    self->declared_events = g_array_new(FALSE, FALSE, sizeof(QuernEvent));
    self->head = g_string_new(NULL);
    memset(self->warnings, 0xff, sizeof self->warnings);
    for (guint i = 0; i < N_NAME_TABLES; i++)
        self->ids[i].sparse = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    reset_body(self);
    return self;
}

static void free_parser(gpointer parser)
{
    Parser *self = parser;
    g_clear_pointer(&self->call_tree, quern_call_tree_builder_free);
    for (guint i = 0; i < N_NAME_TABLES; i++) {
        g_free(self->ids[i].dense);
        g_hash_table_unref(self->ids[i].sparse);
    }
    g_array_unref(self->declared_events);
    g_string_free(self->head, TRUE);
    if (self->open_command)
        g_string_free(self->open_command, TRUE);
    g_clear_error(&self->error);
    g_free(self);
}

static gboolean propagate_error(Parser *self, GError **error)
{
    g_propagate_error(error, g_steal_pointer(&self->error));
    return FALSE;
}

static void remember_head(Parser *self, const char *text, gsize length)
{
    g_string_append_len(self->head, text,
                        (gssize)MIN(length, QUERN_FOREIGN_HEAD_SIZE - self->head->len));
}

QUERN_HOT_INLINE void prefetch(const char *text, const QuernParsedChunk *parsed,
                               const QuernStretch *stretch)
{
    for (guint offset = 0; offset <= CACHE_LINE; offset += CACHE_LINE) {
        __builtin_prefetch(text + stretch->end + offset);
        __builtin_prefetch(parsed->items->data + stretch->first + offset);
    }
}

static gboolean feed(gpointer parser, const char *text, gsize length, gconstpointer parsed_chunk,
                     GError **error)
{
    Parser *self = parser;
    const QuernParsedChunk *parsed = parsed_chunk;
    g_return_val_if_fail(length == 0 || text[length - 1] == '\n', FALSE);
    remember_head(self, text, length);
    if (self->line == 0 && quern_piece_has_only_returns((QuernTextPiece){text, text + length})) {
        fail_foreign(self, NULL);
        return propagate_error(self, error);
    }
    const char *line = text;
    for (guint i = 0; parsed && i < parsed->stretches->len; i++) {
        const QuernStretch *stretch = &g_array_index(parsed->stretches, QuernStretch, i);
        /* All of this was last in another processor's cache. */
        if (i + LOOKAHEAD < parsed->stretches->len)
            prefetch(text, parsed, stretch + LOOKAHEAD);
        line = read_lines(self, line, text + stretch->start);
        if (line && take_stretch(self, parsed, stretch))
            line = text + stretch->end;
        if (G_UNLIKELY(!line || self->error))
            return propagate_error(self, error);
    }
    return read_lines(self, line, text + length) || propagate_error(self, error);
}

static gboolean refuse_long_line(gpointer parser, const char *text, gsize length, GError **error)
{
    Parser *self = parser;
    g_autofree char *cause =
        g_strdup_printf(_("this line is longer than the limit of %d MiB"), QUERN_MAX_LINE_MIB);
    remember_head(self, text, length);
    self->line++;
    if (self->header.width == 0)
        fail_foreign(self, cause);
    else
        fail(self, QUERN_LOAD_ERROR_LIMIT, "%s", cause);
    return propagate_error(self, error);
}

static gboolean finish(gpointer parser, const char *interruption, GError **error)
{
    Parser *self = parser;
    if (self->header.width == 0) {
        if (interruption)
            return quern_load_error_set(error, QUERN_LOAD_ERROR_UNREADABLE, self->header.file, 0,
                                        interruption);
        if (self->line == 0)
            return quern_load_error_set(error, QUERN_LOAD_ERROR_EMPTY, self->header.file, 0,
                                        _("the file is empty. The profiled program may still be "
                                          "running, or was killed before it wrote its profile"));
        fail_foreign(self, NULL);
        return propagate_error(self, error);
    }
    if ((self->part || self->header_is_fresh || interruption) && !close_part(self, interruption))
        return propagate_error(self, error);
    return TRUE;
}

const QuernImporter quern_callgrind_importer = {
    .recognizes = has_events_line,
    .name_mark = "grind.",
    .producers = quern_known_producers,
    .start = start_parser,
    .feed = feed,
    .finish = finish,
    .free = free_parser,
    .refuse_long_line = refuse_long_line,
    .get_hint = get_layout,
    .parse_ahead = quern_parsed_chunk_make,
    .free_parsed = quern_parsed_chunk_free,
};
