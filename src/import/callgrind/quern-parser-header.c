/* The `key: value` lines. */
#include "import/callgrind/quern-parser-private.h"

#include "import/callgrind/quern-scan.h"

enum {
    MAX_DECLARED_EVENTS = 256
};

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
        quern_parser_fail(self, QUERN_LOAD_ERROR_OTHER_RUN, "%s",
                          _("this is the profile of another run"));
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
        quern_parser_fail(self, QUERN_LOAD_ERROR_INVALID, "%s",
                          _("“positions:” must list some of instr, bb and line, in that order"));
}

static void read_events(Parser *self, Span value)
{
    guint width = 0;
    for (Span word; take_word(&value, &word); width++) {
        if (width == QUERN_MAX_EVENTS) {
            quern_parser_fail_too_many_events(self);
            return;
        }
        self->event_names[width] = keep(self, word);
        for (guint i = 0; i < width; i++) {
            if (self->event_names[i] == self->event_names[width]) {
                quern_parser_fail(self, QUERN_LOAD_ERROR_INVALID, _("“events:” names %s twice"),
                                  self->event_names[i]);
                return;
            }
        }
    }
    if (width == 0) {
        quern_parser_fail(
            self, self->header.width ? QUERN_LOAD_ERROR_INVALID : QUERN_LOAD_ERROR_NOT_A_PROFILE,
            "%s", _("“events:” names no event"));
        return;
    }
    self->header.width = self->clues.n_events = width;
    self->clues.first_event = self->event_names[0];
    for (; self->n_stray_lines > 0; self->n_stray_lines--)
        quern_parser_warn(self, PROBLEM_BAD_LINE, self->first_stray_line, "%s",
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
        quern_parser_fail(self, QUERN_LOAD_ERROR_LIMIT,
                          _("there are more “event:” lines than the limit of %d"),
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
    guint32 node = quern_parser_ensure_node(self, body->function);
    return *quern_ensure_index(self->builder->block_of_node, node) != QUERN_NONE;
}

static void read_summary(Parser *self, Span value)
{
    /* Xdebug 2 ends again after each shutdown function, with a clock reading for a cost. */
    if (is_repeating_last_function(self)) {
        self->body.skips_block = TRUE;
        quern_parser_warn(self, PROBLEM_REPEATED_BLOCK, self->line,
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

const char *quern_parser_read_header(Parser *self, const char *line)
{
    const char *colon = find_colon(line);
    if (!colon)
        return quern_parser_skip_unknown_line(self, line);
    const char *end = quern_find_line_end(colon);
    guint key = find_key(line, colon);
    if (key == QUERN_NONE)
        return end;
    if (ends_part(self, keys[key].opening) && !quern_parser_close_part(self, NULL))
        return NULL;
    keys[key].read(self, trim(colon + 1, end));
    self->header_is_fresh |= !self->part && keys[key].opening == OPENS_PART;
    quern_parser_detect_producer(self);
    return self->error ? NULL : end;
}

const char *quern_parser_read_after_command(Parser *self, const char *line)
{
    const char *start = quern_skip_blanks(line);
    const char *colon = find_colon(start);
    const char *end = quern_find_line_end(line);
    GString *command = self->open_command;
    if (!colon || find_key(start, colon) == QUERN_NONE) {
        self->command_goes_on |= !colon && *start != '#' && *start != '\n';
        g_string_append_len(g_string_append_c(command, '\n'), line,
                            quern_trim_end(line, end) - line);
        return command->len > QUERN_MAX_LINE_MIB << 20 ? quern_parser_fail_foreign(self, NULL)
                                                       : end;
    }
    if (self->command_goes_on)
        self->header.command =
            quern_builder_keep_text(self->builder, g_strchomp(command->str), command->len);
    g_string_free(g_steal_pointer(&self->open_command), TRUE);
    return quern_parser_read_header(self, start);
}
