#include "import/perf/quern-perf.h"

#include "import/perf/quern-perf-line.h"
#include "import/quern-stack-builder.h"

#define UNKNOWN "[unknown]"

static const QuernProducer producer = {.name = "perf",
                                       .is_certain = TRUE,
                                       .quirks = QUERN_QUIRK_SAMPLES | QUERN_QUIRK_NO_CALL_COUNTS |
                                                 QUERN_QUIRK_INNER_ADDRESSES};

/* Most lines of frames come again and again, so each is read once. */
typedef struct {
    QuernTextPiece text; /* a copy */
    QuernPerfFrame frame;
    guint32 object;
    guint32 file;
    guint32 line;
    guint32 places[2]; /* as the innermost and as a caller; QUERN_NONE until needed */
    guint32 next;      /* the line that last followed it, or QUERN_NONE */
} FrameLine;

typedef struct {
    guint32 line;
    guint32 entry;
} Caller;

typedef struct {
    QuernStackBuilder stacks;
    guint64 line_number;
    GStringChunk *texts;
    GArray *lines; /* FrameLine */
    QuernIndex line_index;
    GHashTable *starts; /* by node: where a function was first seen to start */
    GString *event;     /* the latest */
    guint32 column;     /* of that; QUERN_NONE if there is no room for it */
    gboolean has_objects;
    GArray *callers; /* of the last sample, from the outermost; the next mostly shares many */
    const QuernStackThread *last_thread;

    /* The sample that is being read. */
    QuernStackThread *thread; /* NULL if there is none */
    QuernSample sample;
    GArray *frames;    /* of @lines, the innermost first */
    guint32 own_frame; /* the one on its own line, or QUERN_NONE */
    gboolean is_broken;
} Parser;

static gboolean is_note(QuernTextPiece line)
{
    return line.start == line.end || *line.start == '#';
}

static gboolean recognizes_script(const char *head, gsize length)
{
    QuernTextPiece text = quern_piece_without_mark(head, length);
    if (quern_piece_has_only_returns(text))
        return FALSE;
    if (quern_piece_starts_with(text, "# ========") && strstr(head, "\n# captured on"))
        return TRUE;
    while (text.start < text.end) {
        QuernTextPiece line = quern_piece_take_line(&text);
        QuernPerfSample sample;
        if (is_note(line))
            continue;
        return quern_perf_read_sample(line, &sample) &&
               ((sample.time >= 0 && quern_piece_measure(sample.event) > 0) ||
                (text.start < text.end && g_ascii_isspace(*text.start) &&
                 quern_perf_read_frame(quern_piece_take_line(&text), &(QuernPerfFrame){0})));
    }
    return FALSE;
}

static gpointer start(QuernBuilder *builder, const char *file, guint64 dump)
{
    Parser *self = g_new0(Parser, 1);
    quern_stack_builder_init(&self->stacks, builder, file, &producer);
    self->texts = g_string_chunk_new(4096);
    self->lines = g_array_new(FALSE, FALSE, sizeof(FrameLine));
    quern_index_init(&self->line_index);
    self->starts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->event = g_string_new(NULL);
    self->callers = g_array_new(FALSE, FALSE, sizeof(Caller));
    self->frames = g_array_new(FALSE, FALSE, sizeof(guint32));
    return self;
}

static void free_parser(gpointer data)
{
    Parser *self = data;
    quern_stack_builder_clear(&self->stacks);
    g_string_chunk_free(self->texts);
    g_array_unref(self->lines);
    quern_index_clear(&self->line_index);
    g_hash_table_unref(self->starts);
    g_string_free(self->event, TRUE);
    g_array_unref(self->callers);
    g_array_unref(self->frames);
    g_free(self);
}

static inline FrameLine *get_line(const Parser *self, guint32 index)
{
    return &g_array_index(self->lines, FrameLine, index);
}

QUERN_HOT_INLINE gboolean has_text(gconstpointer lines, guint32 item, gconstpointer key)
{
    QuernTextPiece a = ((const FrameLine *)lines)[item].text;
    const QuernTextPiece *b = key;
    return quern_piece_measure(a) == quern_piece_measure(*b) &&
           memcmp(a.start, b->start, quern_piece_measure(a)) == 0;
}

/* The address, and the start of the symbol, say enough. */
QUERN_HOT_INLINE guint32 hash_text(QuernTextPiece text)
{
    guint64 words[4];
    if (quern_piece_measure(text) < sizeof words + 1)
        return quern_hash_bytes(text.start, quern_piece_measure(text));
    memcpy(words, text.start + 1, sizeof words);
    return quern_hash_pair((words[0] + quern_piece_measure(text)) * 31 + words[1],
                           words[2] * 0x9e3779b97f4a7c15U + words[3]);
}

static guint32 add_line(Parser *self, QuernTextPiece text, guint32 hash)
{
    FrameLine line = {.file = QUERN_NONE, .places = {QUERN_NONE, QUERN_NONE}, .next = QUERN_NONE};
    if (!quern_perf_read_frame(text, &line.frame))
        return QUERN_NONE;
    line.text.start =
        g_string_chunk_insert_len(self->texts, text.start, (gssize)quern_piece_measure(text));
    line.text.end = line.text.start + quern_piece_measure(text);
    quern_perf_read_frame(line.text, &line.frame);
    line.object = quern_stack_builder_add_path(&self->stacks, line.frame.object.start,
                                               quern_piece_measure(line.frame.object));
    self->has_objects |= line.object != QUERN_NONE;
    quern_index_add(&self->line_index, hash, self->lines->len);
    return g_array_append_val(self->lines, line)->len - 1;
}

/* QUERN_NONE if it is no frame. */
QUERN_HOT_INLINE guint32 ensure_line(Parser *self, QuernTextPiece text)
{
    guint32 hash = hash_text(text);
    guint32 item = quern_index_find(&self->line_index, hash, has_text, self->lines->data, &text);
    return G_LIKELY(item != QUERN_NONE) ? item : add_line(self, text, hash);
}

/* Without call chains, addresses are those of the run, and differ from process to process. */
static guint64 settle_address(const Parser *self, guint32 node, const QuernPerfFrame *frame)
{
    if (frame->offset == G_MAXUINT64 || self->frames->len > 1)
        return frame->address;
    gpointer key = GUINT_TO_POINTER(node);
    if (!g_hash_table_contains(self->starts, key))
        g_hash_table_insert(self->starts, key,
                            g_memdup2(&(guint64){frame->address - frame->offset}, sizeof(guint64)));
    return *(const guint64 *)g_hash_table_lookup(self->starts, key) + frame->offset;
}

/* A caller's address is that of its next instruction. */
static guint32 make_place(Parser *self, const FrameLine *line, gboolean is_caller)
{
    QuernTextPiece symbol = line->frame.symbol;
    gboolean has_name = symbol.start < symbol.end;
    guint32 node = quern_stack_builder_ensure_node(
        &self->stacks, has_name ? symbol.start : UNKNOWN,
        has_name ? quern_piece_measure(symbol) : G_MAXSSIZE, QUERN_NONE, line->object, NULL);
    guint64 address = self->own_frame != QUERN_NONE ? settle_address(self, node, &line->frame)
                                                    : line->frame.address;
    guint step_back = is_caller && address > 0 && line->frame.offset > 0;
    guint32 offset =
        line->frame.offset < G_MAXINT32 ? (guint32)line->frame.offset + 1 - step_back : 0;
    return quern_stack_builder_ensure_place(
        &self->stacks, &(QuernPlace){node, node, line->file, line->line, address - step_back,
                                     offset, line->frame.is_inlined});
}

/* Sets the sample's entry to that of the outer frames which the last one had too. Returns their
 * number. An inlined frame stays with the real one around it. */
static guint share_callers(Parser *self, guint n_innermost)
{
    const guint32 *frames = (gconstpointer)self->frames->data;
    const Caller *callers = (gconstpointer)self->callers->data;
    guint n_frames = self->frames->len;
    guint limit = self->thread == self->last_thread
                      ? MIN(self->callers->len, n_frames - MIN(n_innermost, n_frames))
                      : 0;
    guint count = 0;
    while (count < limit && callers[count].line == frames[n_frames - 1 - count])
        count++;
    while (count > 0 && get_line(self, frames[n_frames - 1 - count])->frame.is_inlined)
        count--;
    self->sample.entry = count > 0 ? callers[count - 1].entry : QUERN_NONE;
    self->last_thread = self->thread;
    return self->callers->len = count;
}

static void add_sample(Parser *self)
{
    const guint32 *frames = (gconstpointer)self->frames->data;
    const FrameLine *real = NULL;
    guint n_innermost = 1;
    while (n_innermost < self->frames->len &&
           get_line(self, frames[n_innermost - 1])->frame.is_inlined &&
           get_line(self, frames[n_innermost])->frame.address ==
               get_line(self, frames[0])->frame.address)
        n_innermost++;
    for (guint i = self->frames->len - share_callers(self, n_innermost); i-- > 0;) {
        FrameLine *line = get_line(self, frames[i]);
        gboolean is_caller = i >= n_innermost;
        /* An inlined frame has the object of the real one around it, if perf gives that. */
        if (!line->frame.is_inlined) {
            real = line;
        } else if (real && real->frame.address == line->frame.address &&
                   line->object != real->object) {
            line->object = real->object;
            line->places[0] = line->places[1] = QUERN_NONE;
        }
        if (G_UNLIKELY(line->places[is_caller] == QUERN_NONE))
            line->places[is_caller] = make_place(self, line, is_caller);
        self->sample.entry =
            quern_stack_thread_enter(self->thread, self->sample.entry, line->places[is_caller]);
        if (is_caller)
            g_array_append_vals(self->callers, &(Caller){frames[i], self->sample.entry}, 1);
    }
    quern_stack_builder_add_sample(&self->stacks, self->thread, self->sample);
}

static void end_sample(Parser *self)
{
    if (self->frames->len > 0)
        self->own_frame = QUERN_NONE;
    else if (self->thread && self->own_frame != QUERN_NONE)
        g_array_append_val(self->frames, self->own_frame);
    if (self->thread && !self->is_broken && self->sample.column != QUERN_NONE)
        add_sample(self);
    self->thread = NULL;
    self->frames->len = 0;
}

static void choose_event(Parser *self, QuernTextPiece name)
{
    gboolean is_first = self->stacks.header.width == 0;
    if (!is_first && self->event->len == quern_piece_measure(name) &&
        memcmp(self->event->str, name.start, self->event->len) == 0)
        return;
    const char *event = g_string_append_len(g_string_truncate(self->event, 0), name.start,
                                            (gssize)quern_piece_measure(name))
                            ->str;
    gboolean is_clock =
        g_str_has_prefix(event, "cpu-clock") || g_str_has_prefix(event, "task-clock");
    self->column = quern_stack_builder_ensure_event(
        &self->stacks, *event ? event : QUERN_SAMPLES_EVENT,
        is_clock && self->sample.cost > 1 ? "CPU time (ns)" : NULL);
    if (is_first && self->column != QUERN_NONE)
        quern_stack_builder_count_samples(&self->stacks);
}

static void begin_sample(Parser *self, const QuernPerfSample *sample)
{
    end_sample(self);
    /* Records such as PERF_RECORD_MMAP are no samples. */
    if (quern_piece_starts_with(sample->event, "PERF_RECORD_") ||
        (sample->event.start == sample->event.end &&
         quern_piece_starts_with(sample->rest, "PERF_RECORD_")))
        return;
    self->sample = (QuernSample){sample->time, .cost = sample->period};
    choose_event(self, sample->event);
    self->sample.column = self->column;
    self->is_broken = FALSE;
    if (self->column == QUERN_NONE) {
        quern_stack_builder_warn(&self->stacks, self->line_number,
                                 _("left out samples of events beyond the first 64"));
        self->stacks.is_cut = TRUE;
        if (self->stacks.header.width == 0)
            return;
    }
    self->thread = quern_stack_builder_ensure_thread(&self->stacks, (guint64)sample->pid,
                                                     (guint64)sample->tid, sample->command.start,
                                                     quern_piece_measure(sample->command));
    self->own_frame =
        sample->rest.start < sample->rest.end ? ensure_line(self, sample->rest) : QUERN_NONE;
}

static void read_note(Parser *self, QuernTextPiece line)
{
    static const char command[] = "# cmdline : ";
    if (quern_piece_starts_with(line, command))
        self->stacks.header.trigger =
            quern_builder_keep_text(self->stacks.builder, line.start + strlen(command),
                                    quern_piece_measure(line) - strlen(command));
    end_sample(self);
}

static inline guint32 get_latest_frame(const Parser *self)
{
    return g_array_index(self->frames, guint32, self->frames->len - 1);
}

static gboolean read_source_line(Parser *self, QuernTextPiece text)
{
    guint32 latest = self->frames->len > 0 ? get_latest_frame(self) : self->own_frame;
    QuernTextPiece file;
    guint32 number;
    if (!self->thread || latest == QUERN_NONE || !quern_perf_read_source_line(text, &file, &number))
        return FALSE;
    FrameLine *line = get_line(self, latest);
    if (line->line == 0 && number > 0) {
        line->line = number;
        line->file =
            quern_stack_builder_add_path(&self->stacks, file.start, quern_piece_measure(file));
    }
    return TRUE;
}

/* A frame that has lost its end has lost its callers too. */
static void add_frame(Parser *self, guint32 index)
{
    const FrameLine *line = index == QUERN_NONE ? NULL : get_line(self, index);
    if (G_LIKELY(line && self->thread &&
                 (line->object != QUERN_NONE || line->frame.is_inlined || !self->has_objects))) {
        if (self->frames->len > 0)
            get_line(self, get_latest_frame(self))->next = index;
        g_array_append_val(self->frames, index);
        return;
    }
    quern_stack_builder_warn(
        &self->stacks, self->line_number,
        self->thread ? _("this line is no frame, or is cut; left out its sample")
                     : _("left out this line, which is neither a sample nor one of its frames"));
    self->stacks.is_cut |= self->thread || line;
    self->is_broken = TRUE;
}

/* A frame mostly has the caller that it had last time, so that one needs no search. */
static void take_usual_callers(Parser *self, QuernTextPiece *text)
{
    guint32 callers[256];
    guint count = 0;
    guint32 next = get_line(self, get_latest_frame(self))->next;
    for (; next != QUERN_NONE && count < G_N_ELEMENTS(callers); next = get_line(self, next)->next) {
        QuernTextPiece known = get_line(self, next)->text;
        gsize length = quern_piece_measure(known);
        if (quern_piece_measure(*text) <= length || text->start[length] != '\n' ||
            memcmp(text->start, known.start, length) != 0)
            break;
        text->start += length + 1;
        callers[count++] = next;
    }
    self->line_number += count;
    g_array_append_vals(self->frames, callers, count);
}

static gboolean feed(gpointer parser, const char *bytes, gsize length, gconstpointer parsed,
                     GError **error)
{
    Parser *self = parser;
    QuernTextPiece text = self->line_number == 0 ? quern_piece_without_mark(bytes, length)
                                                 : (QuernTextPiece){bytes, bytes + length};
    while (text.start < text.end) {
        QuernTextPiece line = quern_piece_take_line(&text);
        QuernPerfSample sample;
        self->line_number++;
        if (is_note(line))
            read_note(self, line);
        else if (*line.start != '\t' && quern_perf_read_sample(line, &sample))
            begin_sample(self, &sample);
        else if (*line.start == '\t' || !read_source_line(self, line))
            add_frame(self, ensure_line(self, line));
        if (self->frames->len > 0)
            take_usual_callers(self, &text);
    }
    return TRUE;
}

static gboolean finish(gpointer parser, const char *interruption, GError **error)
{
    Parser *self = parser;
    self->is_broken |= interruption != NULL;
    end_sample(self);
    return quern_stack_builder_finish(&self->stacks, interruption, error);
}

static const QuernProducer *const producers[] = {&producer, NULL};

const QuernImporter quern_perf_script_importer = {.recognizes = recognizes_script,
                                                  .producers = producers,
                                                  .start = start,
                                                  .feed = feed,
                                                  .finish = finish,
                                                  .free = free_parser,
                                                  .refuse_long_line =
                                                      quern_stack_builder_refuse_long_line};

static gboolean recognizes_data(const char *head, gsize length)
{
    return g_str_has_prefix(head, "PERFILE2") || g_str_has_prefix(head, "2ELIFREP");
}

/* A list of fields would fail for any that was not recorded. */
static const QuernImporter *convert_data(QuernBytes *bytes, GString *head)
{
    quern_bytes_pass_through(
        bytes, head,
        (const char *const[]){"perf", "script", "-F", "+pid", "-i", QUERN_PASSED_FILE, NULL});
    return &quern_perf_script_importer;
}

const QuernImporter quern_perf_data_importer = {.recognizes = recognizes_data,
                                                .convert = convert_data};
