/* The body of a profile: the loop over lines, and costs, calls and jumps. */
#include "import/callgrind/quern-parser-private.h"

void quern_parser_reset_body(QuernParser *self)
{
    self->body = (QuernBodyState){
        .at.file = QUERN_NONE,
        .object = QUERN_NONE,
        .home_file = QUERN_NONE,
        .function.name = QUERN_NONE,
        .callee.string = QUERN_NONE,
        .jump_function = QUERN_NONE,
    };
}

/* Most names are a bare `(id)` that is already defined. */
QUERN_HOT_INLINE const char *read_name(QuernParser *self, QuernNameTable table, const char *value,
                                       QuernName *name)
{
    guint64 id = 0;
    const char *end = value[0] == '(' ? quern_scan_short_decimal(value + 1, &id) : NULL;
    if (end && end[0] == ')' && end[1] == '\n' && id <= QUERN_MAX_ID) {
        const QuernIdEntry *entry = quern_id_table_find(&self->ids[table], (guint32)id);
        if (G_LIKELY(entry)) {
            *name = (QuernName){entry->string, (guint32)id};
            return end + 1;
        }
    }
    return quern_parser_read_any_name(self, table, value, name);
}

QUERN_HOT_INLINE const char *read_string(QuernParser *self, QuernNameTable table, const char *value,
                                         guint32 *string)
{
    QuernName name = {QUERN_NONE, QUERN_NONE};
    const char *end = read_name(self, table, value, &name);
    *string = name.string;
    return end;
}

QUERN_HOT_INLINE const char *read_override(QuernParser *self, QuernNameTable table,
                                           const char *value, QuernOverride *override)
{
    override->is_set = TRUE;
    return read_string(self, table, value, &override->string);
}

guint32 quern_parser_ensure_node(QuernParser *self, QuernNode key)
{
    key.id_part = self->builder->parts->len;
    QuernIdEntry *entry =
        key.id == QUERN_NONE ? NULL : quern_id_table_find(&self->ids[QUERN_NAMES_FUNCTION], key.id);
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

QUERN_HOT_INLINE void note_structure(QuernParser *self)
{
    if (G_UNLIKELY(!self->clues.has_structure)) {
        self->clues.has_structure = TRUE;
        quern_parser_detect_producer(self);
    }
}

QUERN_HOT_INLINE void await_self_cost(QuernBodyState *body)
{
    body->await = body->in_block && !body->file_is_fresh ? QUERN_AWAIT_SELF : QUERN_AWAIT_FIRST;
}

/* For a line that comes where the cost of a call should be. */
QUERN_HOT_INLINE void abandon_call(QuernParser *self)
{
    if (G_UNLIKELY(self->body.await == QUERN_AWAIT_CALL && self->header.width > 0))
        quern_parser_warn(self, QUERN_PROBLEM_NO_CALL_COST, self->line, "%s",
                          _("left out a call whose cost line is missing"));
}

QUERN_HOT_INLINE const char *read_function(QuernParser *self, const char *value)
{
    QuernBodyState *body = &self->body;
    QuernName name = {QUERN_NONE, QUERN_NONE};
    const char *end = read_name(self, QUERN_NAMES_FUNCTION, value, &name);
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
    body->await = QUERN_AWAIT_FIRST;
    return end;
}

static const char *read_inlined_file(QuernParser *self, const char *value)
{
    note_structure(self);
    self->body.file_is_fresh = TRUE;
    if (self->body.await == QUERN_AWAIT_SELF)
        self->body.await = QUERN_AWAIT_FIRST;
    return read_string(self, QUERN_NAMES_FILE, value, &self->body.at.file);
}

/* A function exists from its first cost on; some producers only declare names with fn=. */
static gboolean begin_block(QuernParser *self)
{
    QuernBodyState *body = &self->body;
    if (G_UNLIKELY(!self->part) && !quern_parser_open_part(self))
        return FALSE;
    if (G_UNLIKELY(body->function.name == QUERN_NONE)) {
        quern_parser_warn(self, QUERN_PROBLEM_NO_FUNCTION, self->line, "%s",
                          _("a cost comes before any “fn=” line, so its function has no name"));
        body->function = (QuernNode){.name = quern_strings_intern(&self->builder->strings, "", 0),
                                     .file = body->home_file,
                                     .object = body->object,
                                     .id = QUERN_NONE,
                                     .flags = QUERN_NODE_HAS_BLOCK};
    }
    quern_part_builder_begin_block(self->part, quern_parser_ensure_node(self, body->function),
                                   body->function.name);
    body->in_block = TRUE;
    return TRUE;
}

/* Moves @at and @basic_block from the base to the position at the cursor. */
QUERN_HOT_INLINE gboolean scan_positions(const QuernParser *self, const char **cursor,
                                         QuernPosition *at, guint64 *basic_block)
{
    return (!self->header.has_addresses ||
            quern_scan_position(cursor, &at->address) == QUERN_SCAN_OK) &&
           (G_LIKELY(!self->has_basic_blocks) ||
            quern_scan_position(cursor, basic_block) == QUERN_SCAN_OK) &&
           (!self->header.has_lines || quern_scan_position(cursor, &at->line) == QUERN_SCAN_OK);
}

static const char *skip_bad_numbers(QuernParser *self, const char *line)
{
    return quern_parser_skip_line(self, QUERN_PROBLEM_BAD_NUMBER, line,
                                  _("left out a line with something other than whole numbers"));
}

static const char *add_jump(QuernParser *self, const gint64 *costs, guint n_costs, const char *end)
{
    QuernBodyState *body = &self->body;
    body->values[QUERN_JUMP_ADDRESS] =
        (gint64)quern_zigzag(body->jump_target.address - body->at.address);
    body->values[QUERN_JUMP_LINE] = (gint64)quern_zigzag(body->jump_target.line - body->at.line);
    body->values[QUERN_JUMP_FILE] = body->jump_target.file == body->at.file
                                        ? 0
                                        : (gint64)(guint32)(body->jump_target.file + 1) + 1;
    quern_part_builder_add_jump(self->part, &body->at, body->values);
    /* The line of a jump should hold only a position. If it has costs, it is a cost line too. */
    if (n_costs > 0 && !quern_part_builder_add_cost(self->part, &body->at, costs, n_costs))
        return quern_parser_fail_overflow(self);
    return end;
}

/* Any cost line but a clean one that goes on with a block's self cost. */
static const char *finish_cost_line(QuernParser *self, const char *line, const char *end,
                                    QuernScanResult result, const gint64 *costs, guint n_costs)
{
    QuernBodyState *body = &self->body;
    QuernAwait await = body->await;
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
        end = quern_parser_skip_line(self, QUERN_PROBLEM_EXTRA_COSTS, line,
                                     _("left out the costs for which there is no event"));
    }
    if (G_UNLIKELY(body->skips_block)) {
        body->await = QUERN_AWAIT_FIRST;
        return end;
    }
    if (!body->in_block && !begin_block(self))
        return NULL;
    body->file_is_fresh = FALSE;
    body->await = QUERN_AWAIT_SELF;

    gboolean fits = TRUE;
    if (await == QUERN_AWAIT_CALL) {
        body->values[QUERN_CALL_CALLEE] = quern_parser_ensure_node(self, body->awaited_callee);
        for (guint i = 0; i < n_costs; i++)
            body->values[QUERN_CALL_COSTS + i] = costs[i];
        fits = quern_part_builder_add_call(self->part, &body->at, body->values, n_costs,
                                           body->awaited_callee.name);
    } else if (await == QUERN_AWAIT_JUMP) {
        return add_jump(self, costs, n_costs, end);
    } else if (await != QUERN_AWAIT_SKIP) {
        fits = quern_part_builder_add_cost(self->part, &body->at, costs, n_costs);
    }
    return fits ? end : quern_parser_fail_overflow(self);
}

QUERN_HOT_INLINE const char *read_cost_line(QuernParser *self, const char *line)
{
    QuernBodyState *body = &self->body;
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
    if (result != QUERN_SCAN_OK || body->await != QUERN_AWAIT_SELF)
        return finish_cost_line(self, line, cursor, result, costs, n_costs);
    return quern_part_builder_add_cost(self->part, &at, costs, n_costs)
               ? cursor
               : quern_parser_fail_overflow(self);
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
static QuernScanResult scan_unknown_count(QuernParser *self, const char **cursor, gint64 *count)
{
    *cursor += 1;
    QuernScanResult result = scan_count(cursor, count);
    *count = 0;
    self->clues.has_unknown_counts = TRUE;
    quern_parser_detect_producer(self);
    return result;
}

/* The target position is not read: it is the callee's first line at best, and often wrong. */
QUERN_HOT_INLINE const char *read_call(QuernParser *self, const char *line, const char *value)
{
    QuernBodyState *body = &self->body;
    note_structure(self);
    abandon_call(self);
    body->awaited_callee = (QuernNode){
        .name = body->callee.string,
        .file = body->callee_file.is_set ? body->callee_file.string : body->at.file,
        .object = body->callee_object.is_set ? body->callee_object.string : body->object,
        .id = body->callee.id,
    };
    body->callee_file.is_set = body->callee_object.is_set = FALSE;
    body->await = QUERN_AWAIT_SKIP;

    gint64 *count = &body->values[QUERN_CALL_COUNT];
    QuernScanResult result = G_UNLIKELY(*value == '-') ? scan_unknown_count(self, &value, count)
                                                       : scan_count(&value, count);
    if (G_UNLIKELY(result == QUERN_SCAN_OVERFLOW))
        return quern_parser_fail_overflow(self);
    if (G_UNLIKELY(result != QUERN_SCAN_OK || (*value != '\n' && !quern_is_blank(*value))))
        return skip_bad_numbers(self, line);
    if (G_UNLIKELY(body->callee.string == QUERN_NONE))
        return quern_parser_skip_line(self, QUERN_PROBLEM_NO_CALLEE, line,
                                      _("left out a call with no “cfn=” line before it"));
    body->await = QUERN_AWAIT_CALL;
    while (*value != '\n')
        value++;
    return value;
}

static const char *read_jump(QuernParser *self, const char *line, const char *value,
                             gboolean conditional)
{
    QuernBodyState *body = &self->body;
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
    body->await = QUERN_AWAIT_JUMP;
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

static const char *read_rare_line(QuernParser *self, const char *line)
{
    QuernBodyState *body = &self->body;
    const char *value = NULL;
    guint32 unused;
    if (starts_with(line, "jcnd=", &value))
        return read_jump(self, line, value, TRUE);
    if (starts_with(line, "jump=", &value))
        return read_jump(self, line, value, FALSE);
    if (starts_with(line, "fi=", &value) || starts_with(line, "fe=", &value))
        return read_inlined_file(self, value);
    if (starts_with(line, "cob=", &value))
        return read_override(self, QUERN_NAMES_OBJECT, value, &body->callee_object);
    if (starts_with(line, "ob=", &value)) {
        note_structure(self);
        return read_string(self, QUERN_NAMES_OBJECT, value, &body->object);
    }
    if (starts_with(line, "jfi=", &value))
        return read_override(self, QUERN_NAMES_FILE, value, &body->jump_file);
    if (starts_with(line, "jfn=", &value))
        return read_string(self, QUERN_NAMES_FUNCTION, value, &body->jump_function);
    if (starts_with(line, "rcalls=", &value))
        return read_call(self, line, value);
    /* --mangle-names=no gives the context of a block but not of its callees, so it is no use. */
    if (starts_with(line, "frfn=", &value))
        return read_string(self, QUERN_NAMES_FUNCTION, value, &unused);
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

QUERN_HOT_INLINE const char *read_line(QuernParser *self, const char *line)
{
    QuernBodyState *body = &self->body;
    const char *value = NULL;
    if (G_UNLIKELY((signed char)*line <= ' ') &&
        *(line = *line == '\n' ? line : skip_margin(line)) == '\n')
        return line;
    if (quern_is_digit(*line) || *line == '+' || *line == '*' || *line == '-')
        return read_cost_line(self, line);
    if (starts_with(line, "fn=", &value))
        return read_function(self, value);
    if (starts_with(line, "fl=", &value)) {
        const char *end = read_string(self, QUERN_NAMES_FILE, value, &body->home_file);
        body->at.file = body->home_file;
        body->has_home_file = TRUE;
        return end;
    }
    if (starts_with(line, "cfn=", &value))
        return read_name(self, QUERN_NAMES_FUNCTION, value, &body->callee);
    if (starts_with(line, "cfl=", &value) || starts_with(line, "cfi=", &value))
        return read_override(self, QUERN_NAMES_FILE, value, &body->callee_file);
    if (starts_with(line, "calls=", &value))
        return read_call(self, line, value);
    return read_rare_line(self, line);
}

const char *quern_parser_read_lines(QuernParser *self, const char *line, const char *stop)
{
    while (line < stop) {
        self->line++;
        const char *place = G_UNLIKELY(self->open_command)
                                ? quern_parser_read_after_command(self, line)
                                : read_line(self, line);
        if (G_UNLIKELY(!place))
            return NULL;
        line = quern_find_line_end(place) + 1;
    }
    return line;
}
