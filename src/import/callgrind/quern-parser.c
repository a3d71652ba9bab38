/* The loop over the lines of a callgrind file, and its costs, calls and jumps. */
#include "import/callgrind/quern-parser.h"

#include "import/callgrind/quern-foreign.h"
#include "import/callgrind/quern-parsed-chunk.h"
#include "import/callgrind/quern-parser-private.h"
#include "import/callgrind/quern-scan.h"
#include "import/quern-text-piece.h"

enum {
    LOOKAHEAD = 3,
    CACHE_LINE = 64,
};

/* Most names are a bare `(id)` that is already defined. */
QUERN_HOT_INLINE const char *read_name(Parser *self, NameTable table, const char *value, Name *name)
{
    guint64 id = 0;
    const char *end = value[0] == '(' ? quern_scan_short_decimal(value + 1, &id) : NULL;
    if (end && end[0] == ')' && end[1] == '\n' && id <= MAX_ID) {
        const IdEntry *entry = quern_parser_find_id(&self->ids[table], (guint32)id);
        if (G_LIKELY(entry)) {
            *name = (Name){entry->string, (guint32)id};
            return end + 1;
        }
    }
    return quern_parser_read_any_name(self, table, value, name);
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
        quern_parser_detect_producer(self);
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
        quern_parser_warn(self, PROBLEM_NO_CALL_COST, self->line, "%s",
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
    if (G_UNLIKELY(!self->part) && !quern_parser_open_part(self))
        return FALSE;
    if (G_UNLIKELY(body->function.name == QUERN_NONE)) {
        quern_parser_warn(self, PROBLEM_NO_FUNCTION, self->line, "%s",
                          _("a cost comes before any “fn=” line, so its function has no name"));
        body->function = (QuernNode){.name = quern_strings_intern(&self->builder->strings, "", 0),
                                     .file = body->home_file,
                                     .object = body->object,
                                     .id = QUERN_NONE,
                                     .flags = QUERN_NODE_HAS_BLOCK};
    }
    guint32 node = quern_parser_ensure_node(self, body->function);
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
    return quern_parser_skip_line(self, PROBLEM_BAD_NUMBER, line,
                                  _("left out a line with something other than whole numbers"));
}

/* Returns @end, or NULL on overflow. */
QUERN_HOT_INLINE const char *add_cost(Parser *self, const QuernPosition *at, const gint64 *costs,
                                      guint n_costs, const char *end)
{
    if (self->call_tree)
        quern_call_tree_builder_add_self(self->call_tree, costs, n_costs);
    return quern_part_builder_add_cost(self->part, at, costs, n_costs)
               ? end
               : quern_parser_fail_overflow(self);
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
        return quern_parser_fail_foreign(
            self,
            self->n_stray_lines > 0
                ? NULL
                : _("costs come before any “events:” line; the start of the profile is missing"));
    if (G_UNLIKELY(result != QUERN_SCAN_OK)) {
        if (result == QUERN_SCAN_OVERFLOW)
            return quern_parser_fail_overflow(self);
        if (result == QUERN_SCAN_MALFORMED) {
            await_self_cost(body);
            return skip_bad_numbers(self, line);
        }
        end = quern_parser_skip_line(self, PROBLEM_EXTRA_COSTS, line,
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
    guint32 callee = quern_parser_ensure_node(self, body->awaited_callee);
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
    return fits ? end : quern_parser_fail_overflow(self);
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
    quern_parser_detect_producer(self);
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
        return quern_parser_fail_overflow(self);
    if (G_UNLIKELY(result != QUERN_SCAN_OK || (*value != '\n' && !quern_is_blank(*value))))
        return skip_bad_numbers(self, line);
    if (G_UNLIKELY(body->callee.string == QUERN_NONE))
        return quern_parser_skip_line(self, PROBLEM_NO_CALLEE, line,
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
        return quern_parser_fail_overflow(self);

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
    return quern_parser_read_header(self, line);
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
        const char *end = G_UNLIKELY(self->open_command)
                              ? quern_parser_read_after_command(self, line)
                              : read_line(self, line);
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
    const IdEntry *file = quern_parser_find_id(&self->ids[NAMES_FILE], site->file_id);
    const IdEntry *function = quern_parser_find_id(&self->ids[NAMES_FUNCTION], site->function_id);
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
        guint32 node = quern_parser_ensure_node(self, names[i]);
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
    quern_part_builder_enter_block(self->part, quern_parser_ensure_node(self, names[block]));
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
        quern_parser_fail_overflow(self);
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
    quern_parser_reset_body(self);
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
        quern_parser_fail_foreign(self, NULL);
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
        quern_parser_fail_foreign(self, cause);
    else
        quern_parser_fail(self, QUERN_LOAD_ERROR_LIMIT, "%s", cause);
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
        quern_parser_fail_foreign(self, NULL);
        return propagate_error(self, error);
    }
    if ((self->part || self->header_is_fresh || interruption) &&
        !quern_parser_close_part(self, interruption))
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
