#include "import/folded/quern-folded-parser.h"

#include "import/quern-stack-builder.h"
#include "import/quern-text-piece.h"

#include <math.h>

enum {
    MAX_COUNT_LENGTH = 32,
    N_JUDGED_LINES = 20,
};

static const QuernProducer producer = {.name = "folded stacks",
                                       .is_certain = TRUE,
                                       .quirks = QUERN_QUIRK_SAMPLES | QUERN_QUIRK_NO_CALL_COUNTS};

typedef struct {
    QuernStackBuilder stacks;
    guint64 line_number;
    GArray *places; /* by the string of a frame */
    guint n_counts; /* two in a file of differences; 0 until that is known */
    double remainders[2];
} Parser;

/* Takes " 12" or " 0.5" off the end of @line. */
static gboolean take_count(QuernTextPiece *line, gint64 *whole, double *fraction)
{
    const char *start = line->end;
    while (start > line->start && (guint8)start[-1] > ' ' && line->end - start < MAX_COUNT_LENGTH)
        start--;
    QuernTextPiece digits = {start + (start < line->end && *start == '-'), line->end};
    gboolean is_negative = digits.start > start;
    if (start == line->start || (guint8)start[-1] > ' ' || !quern_piece_take_number(&digits, whole))
        return FALSE;
    *fraction = 0;
    if (digits.start < digits.end && *digits.start == '.') {
        double unit = 1;
        for (digits.start++; digits.start < digits.end && g_ascii_isdigit(*digits.start);
             digits.start++)
            *fraction += (*digits.start - '0') * (unit /= 10);
    }
    if (digits.start < digits.end)
        return FALSE;
    *whole = is_negative ? -*whole : *whole;
    *fraction = is_negative ? -*fraction : *fraction;
    for (line->end = start; line->end > line->start && (guint8)line->end[-1] <= ' ';)
        line->end--;
    return TRUE;
}

/* How many counts all of the first lines end in, up to two. */
static guint count_counts(QuernTextPiece text, gboolean *has_stack)
{
    guint least = G_MAXUINT;
    for (guint n_lines = 0; text.start < text.end && n_lines < N_JUDGED_LINES;) {
        QuernTextPiece line = quern_piece_take_line(&text);
        gboolean is_whole = text.start < text.end || text.end[-1] == '\n' || n_lines == 0;
        if (line.start == line.end || *line.start == '#' || !is_whole)
            continue;
        guint n_counts = 0;
        while (n_counts < 2 && take_count(&line, &(gint64){0}, &(double){0}))
            n_counts++;
        *has_stack |= memchr(line.start, ';', quern_piece_measure(line)) != NULL;
        /* A Callgrind profile that has lost its start has such lines. */
        gboolean is_cost =
            strspn(line.start, "0123456789abcdefx+-* ") >= quern_piece_measure(line) &&
            !g_ascii_isalpha(*line.start);
        if (n_counts == 0 && n_lines >= 2 && *has_stack)
            continue;
        least = MIN(least,
                    is_cost || memchr(line.start, '\0', quern_piece_measure(line)) ? 0 : n_counts);
        n_lines++;
    }
    return least == G_MAXUINT ? 0 : least;
}

/* Lines such as "version: 1" and "cfn=f 2" end in a number too. */
static gboolean recognizes(const char *head, gsize length)
{
    QuernTextPiece text = quern_piece_without_mark(head, length);
    gboolean has_stack = FALSE;
    gsize word = strspn(text.start, "abcdefghijklmnopqrstuvwxyz");
    return !quern_piece_has_only_returns(text) && count_counts(text, &has_stack) > 0 &&
           (has_stack || !(text.start[word] == '=' || g_str_has_prefix(text.start + word, ": ")));
}

static gpointer start(QuernBuilder *builder, const char *file, guint64 dump)
{
    Parser *self = g_new0(Parser, 1);
    quern_stack_builder_init(&self->stacks, builder, file, &producer);
    self->places = g_array_new(FALSE, FALSE, sizeof(guint32));
    return self;
}

static void free_parser(gpointer data)
{
    Parser *self = data;
    quern_stack_builder_clear(&self->stacks);
    g_array_unref(self->places);
    g_free(self);
}

/* Nothing escapes the ";" of Rust's "[u8; 4]", nor that of Java's "Lorg/Foo;.bar". */
static QuernTextPiece take_frame(QuernTextPiece *stack)
{
    const char *end = stack->start;
    while ((end = memchr(end, ';', (gsize)(stack->end - end))) && end + 1 < stack->end &&
           ((end[1] == ' ' && memchr(stack->start, '[', (gsize)(end - stack->start))) ||
            (*stack->start == 'L' && (end[1] == '.' || end[1] == ':'))))
        end++;
    QuernTextPiece frame = {stack->start, end ? end : stack->end};
    stack->start = end ? end + 1 : stack->end;
    return frame;
}

/* py-spy's "name (file.py:12)" or "name (file.py)", and async-profiler's "name_[j]". Returns the
 * length of the name. */
static gsize split_spelling(Parser *self, const char *frame, QuernPlace *place)
{
    gsize length = strlen(frame);
    if (length > 4 && strncmp(frame + length - 4, "_[", 2) == 0 && frame[length - 1] == ']' &&
        strchr("ji01kw", frame[length - 2])) {
        place->is_inlined = frame[length - 2] == 'i';
        return length - 4;
    }
    const char *open = length > 0 && frame[length - 1] == ')' ? g_strrstr(frame, " (") : NULL;
    if (!open || open == frame)
        return length;
    QuernTextPiece file = {open + 2, frame + length - 1};
    const char *colon = memrchr(file.start, ':', quern_piece_measure(file));
    QuernTextPiece digits = {colon ? colon + 1 : file.end, file.end};
    gint64 line = 0;
    gboolean has_line =
        quern_piece_take_number(&digits, &line) && digits.start == digits.end && line <= G_MAXINT32;
    if (!has_line && !g_str_has_suffix(frame, ".py)"))
        return length;
    place->line = has_line ? (guint32)line : 0;
    place->file = quern_stack_builder_add_path(&self->stacks, file.start,
                                               (gsize)((has_line ? colon : file.end) - file.start));
    return (gsize)(open - frame);
}

static guint32 ensure_place(Parser *self, QuernTextPiece text)
{
    QuernStrings *strings = &self->stacks.builder->strings;
    guint32 string =
        quern_strings_intern(strings, text.start, strnlen(text.start, quern_piece_measure(text)));
    guint32 known = *quern_ensure_index(self->places, string);
    if (known != QUERN_NONE)
        return known;
    const char *frame = quern_strings_get(strings, string);
    QuernPlace place = {.file = QUERN_NONE};
    gsize length = split_spelling(self, frame, &place);
    place.node =
        quern_stack_builder_ensure_node(&self->stacks, frame, length, place.file, QUERN_NONE, NULL);
    place.spelled_node = quern_stack_builder_ensure_node(&self->stacks, frame, G_MAXSSIZE,
                                                         place.file, QUERN_NONE, NULL);
    if (place.spelled_node != place.node)
        quern_builder_get_node(self->stacks.builder, place.spelled_node)->base_length =
            (guint32)length;
    return *quern_ensure_index(self->places, string) =
               quern_stack_builder_ensure_place(&self->stacks, &place);
}

/* By its first frame, which may be py-spy's "thread (12): name" or async-profiler's "[name
 * tid=12]". */
static QuernStackThread *find_thread(Parser *self, QuernTextPiece stack)
{
    QuernTextPiece frame = take_frame(&stack);
    QuernTextPiece name = {0};
    const char *mark = memmem(frame.start, quern_piece_measure(frame), " tid=", strlen(" tid="));
    gint64 tid = 0;
    if (quern_piece_starts_with(frame, "thread (")) {
        frame.start += strlen("thread (");
        const char *end = memmem(frame.start, quern_piece_measure(frame), "): ", strlen("): "));
        tid = g_ascii_strtoll(frame.start, NULL, 0);
        name = end ? (QuernTextPiece){end + strlen("): "), frame.end} : name;
    } else if (mark && *frame.start == '[') {
        tid = g_ascii_strtoll(mark + strlen(" tid="), NULL, 10);
        name = (QuernTextPiece){frame.start + 1, mark};
    }
    return quern_stack_builder_ensure_thread(&self->stacks, 0, (guint64)MAX(tid, 0), name.start,
                                             quern_piece_measure(name));
}

static void read_line(Parser *self, QuernTextPiece line)
{
    gint64 counts[2] = {0};
    double fractions[2] = {0};
    for (guint i = 0; i < self->n_counts; i++) {
        if (!take_count(&line, &counts[i], &fractions[i])) {
            quern_stack_builder_warn(&self->stacks, self->line_number,
                                     _("left out this line, which does not end in a count"));
            self->stacks.is_cut = TRUE;
            return;
        }
    }
    QuernStackThread *thread = find_thread(self, line);
    guint32 entry = QUERN_NONE;
    while (line.start < line.end) {
        QuernTextPiece frame = take_frame(&line);
        entry = frame.start == frame.end
                    ? entry
                    : quern_stack_thread_enter(thread, entry, ensure_place(self, frame));
    }
    for (guint i = 0; i < self->n_counts; i++) {
        if (fractions[i] != 0)
            quern_stack_builder_warn(
                &self->stacks, self->line_number,
                _("rounded this count to a whole number, so that the total stays"));
        gint64 carry = llround(self->remainders[i] += fractions[i]);
        self->remainders[i] -= (double)carry;
        quern_stack_builder_add_sample(
            &self->stacks, thread,
            (QuernSample){-1, entry, i, quern_add_saturated(counts[i], carry)});
    }
}

static gboolean feed(gpointer parser, const char *bytes, gsize length, gconstpointer parsed,
                     GError **error)
{
    Parser *self = parser;
    QuernTextPiece text = {bytes, bytes + length};
    if (self->n_counts == 0) {
        text = quern_piece_without_mark(bytes, length);
        self->n_counts = MAX(count_counts(text, &(gboolean){FALSE}), 1);
        for (guint i = 0; i < self->n_counts; i++)
            if (quern_stack_builder_ensure_event(&self->stacks,
                                                 i == 0 ? QUERN_SAMPLES_EVENT : "Samples_before",
                                                 NULL) == QUERN_NONE)
                return quern_load_error_set(error, QUERN_LOAD_ERROR_LIMIT, self->stacks.header.file,
                                            0, _("there are more than 64 events"));
    }
    while (text.start < text.end) {
        QuernTextPiece line = quern_piece_take_line(&text);
        self->line_number++;
        if (line.start < line.end && *line.start != '#')
            read_line(self, line);
    }
    return TRUE;
}

static gboolean finish(gpointer parser, const char *interruption, GError **error)
{
    return quern_stack_builder_finish(parser, interruption, error);
}

static const QuernProducer *const producers[] = {&producer, NULL};

const QuernImporter quern_folded_importer = {.recognizes = recognizes,
                                             .producers = producers,
                                             .start = start,
                                             .feed = feed,
                                             .finish = finish,
                                             .free = free_parser,
                                             .refuse_long_line =
                                                 quern_stack_builder_refuse_long_line};
