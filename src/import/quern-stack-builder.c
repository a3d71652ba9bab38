#include "import/quern-stack-builder.h"

#include "import/quern-stack-summer.h"

enum {
    MAX_WARNINGS = 50
};

static void free_thread(gpointer data)
{
    QuernStackThread *thread = data;
    quern_stacks_unref(thread->stacks);
    quern_index_clear(&thread->entries);
    g_free(thread);
}

static int compare_threads(gconstpointer a_data, gconstpointer b_data)
{
    const QuernPartHeader *a = &(*(QuernStackThread *const *)a_data)->header;
    const QuernPartHeader *b = &(*(QuernStackThread *const *)b_data)->header;
    return a->pid != b->pid ? QUERN_COMPARE(a->pid, b->pid) : QUERN_COMPARE(a->thread, b->thread);
}

/* A process is named after its first thread. */
static void add_parts(const QuernStackBuilder *self, GPtrArray *parts)
{
    g_auto(QuernStackSummer) summer;
    quern_stack_summer_init(&summer);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    g_ptr_array_extend(threads, self->threads, NULL, NULL);
    g_ptr_array_sort(threads, compare_threads);
    const QuernPartHeader *leader = NULL;
    for (guint i = 0; self->header.width > 0 && i < threads->len; i++) {
        const QuernStackThread *thread = threads->pdata[i];
        QuernPartHeader header = self->header;
        leader = leader && leader->pid == thread->header.pid ? leader : &thread->header;
        header.pid = thread->header.pid;
        header.thread = thread->header.thread;
        header.thread_name = thread->header.thread_name;
        header.command = header.command   ? header.command
                         : header.pid > 0 ? leader->thread_name
                                          : NULL;
        header.ends_run = TRUE;
        g_ptr_array_add(parts, quern_stack_summer_sum(&summer, &header, thread->stacks,
                                                      QUERN_WHOLE_SPAN, FALSE));
    }
}

/* The stacks go on growing, so a snapshot cannot have them. */
static void add_unfinished(gpointer self, GPtrArray *parts)
{
    guint first = parts->len;
    add_parts(self, parts);
    for (guint i = first; i < parts->len; i++) {
        QuernPart *part = parts->pdata[i];
        g_clear_pointer(&part->stacks, quern_stacks_unref);
        part->incomplete = TRUE;
    }
}

void quern_stack_builder_init(QuernStackBuilder *self, QuernBuilder *builder, const char *file,
                              const QuernProducer *producer)
{
    *self = (QuernStackBuilder){builder,
                                {.file = quern_builder_keep_string(builder, file),
                                 .producer = producer,
                                 .kept_event = QUERN_NONE},
                                QUERN_NONE,
                                .places = g_array_new(FALSE, FALSE, sizeof(QuernPlace)),
                                .threads = g_ptr_array_new_with_free_func(free_thread),
                                .first_time = -1,
                                .warning = QUERN_NONE};
    quern_index_init(&self->place_index);
    quern_index_init(&self->thread_index);
    builder->add_unfinished = add_unfinished;
    builder->unfinished = self;
}

void quern_stack_builder_clear(QuernStackBuilder *self)
{
    self->builder->add_unfinished = NULL;
    g_array_unref(self->places);
    g_ptr_array_unref(self->threads);
    quern_index_clear(&self->place_index);
    quern_index_clear(&self->thread_index);
}

static guint32 ensure_column(QuernStackBuilder *self, QuernEvent event)
{
    QuernPartHeader *header = &self->header;
    event.name = quern_builder_keep_string(self->builder, event.name);
    event.long_name =
        event.long_name ? quern_builder_keep_string(self->builder, event.long_name) : NULL;
    event.producer = header->producer;
    guint32 index = quern_builder_ensure_event(self->builder, &event);
    for (guint32 column = 0; column < header->width; column++)
        if (header->events[column] == index)
            return column;
    if (index == QUERN_NONE)
        return QUERN_NONE;
    header->events[header->width] = (guint8)index;
    self->sizes[header->width] =
        (gint64)MIN(quern_magnitude(self->builder->totals[index]), G_MAXINT64);
    return header->width++;
}

guint32 quern_stack_builder_ensure_event(QuernStackBuilder *self, const char *name,
                                         const char *long_name)
{
    return ensure_column(self, (QuernEvent){.name = name, .long_name = long_name});
}

void quern_stack_builder_count_samples(QuernStackBuilder *self)
{
    g_return_if_fail(self->header.width > 0 && self->threads->len == 0);
    guint32 column =
        ensure_column(self, (QuernEvent){.name = QUERN_SAMPLES_EVENT, .is_inferred = TRUE});
    self->count_column = column == 0 ? QUERN_NONE : column;
}

guint32 quern_stack_builder_add_path(QuernStackBuilder *self, const char *path, gsize length)
{
    length = path ? strnlen(path, length) : 0;
    return length > 0 ? quern_builder_add_path(self->builder, path, length) : QUERN_NONE;
}

guint32 quern_stack_builder_ensure_node(QuernStackBuilder *self, const char *name, gsize length,
                                        guint32 file, guint32 object, const char *label)
{
    QuernStrings *strings = &self->builder->strings;
    QuernNode node = {quern_strings_intern(strings, name, strnlen(name, length)), file, object,
                      QUERN_NONE, .flags = QUERN_NODE_HAS_BLOCK};
    node.label = label ? quern_strings_intern(strings, label, strlen(label)) + 1 : 0;
    return quern_builder_ensure_node(self->builder, &node);
}

guint32 quern_stack_builder_ensure_place(QuernStackBuilder *self, const QuernPlace *place)
{
    guint32 hash = quern_place_hash(place);
    guint32 item =
        quern_index_find(&self->place_index, hash, quern_place_matches, self->places->data, place);
    if (item != QUERN_NONE)
        return item;
    QuernNodeFlags flag = place->is_inlined ? QUERN_NODE_IS_INLINED : QUERN_NODE_IS_REAL;
    quern_builder_get_node(self->builder, place->node)->flags |= flag;
    quern_builder_get_node(self->builder, place->spelled_node)->flags |= flag;
    self->has_spellings |= place->node != place->spelled_node;
    self->header.has_addresses |= place->address != 0;
    self->header.has_lines |= place->line != 0;
    quern_index_add(&self->place_index, hash, self->places->len);
    return g_array_append_vals(self->places, place, 1)->len - 1;
}

static gboolean is_thread(gconstpointer threads, guint32 item, gconstpointer key)
{
    const QuernPartHeader *header = &((QuernStackThread *const *)threads)[item]->header;
    const guint64 *ids = key;
    return header->pid == ids[0] && header->thread == ids[1];
}

QuernStackThread *quern_stack_builder_ensure_thread(QuernStackBuilder *self, guint64 pid,
                                                    guint64 tid, const char *name, gsize length)
{
    guint32 hash = quern_hash_pair(pid, tid);
    guint32 item = quern_index_find(&self->thread_index, hash, is_thread, self->threads->pdata,
                                    (const guint64[]){pid, tid});
    if (item == QUERN_NONE) {
        QuernStackThread added = {{.pid = pid, .thread = tid},
                                  .stacks = quern_stacks_new(self->places, self->count_column)};
        quern_index_init(&added.entries);
        quern_index_add(&self->thread_index, hash, item = self->threads->len);
        g_ptr_array_add(self->threads, g_memdup2(&added, sizeof added));
    }
    QuernStackThread *thread = self->threads->pdata[item];
    const char *known = thread->header.thread_name;
    if (name &&
        (!known || strnlen(known, length + 1) != length || memcmp(known, name, length) != 0))
        thread->header.thread_name = quern_builder_keep_text(self->builder, name, length);
    return thread;
}

void quern_stack_builder_add_sample(QuernStackBuilder *self, QuernStackThread *thread,
                                    QuernSample sample)
{
    if (sample.entry == QUERN_NONE) {
        guint32 node = quern_stack_builder_ensure_node(self, "[no stack]", G_MAXSSIZE, QUERN_NONE,
                                                       QUERN_NONE, NULL);
        sample.entry = quern_stack_thread_enter(
            thread, QUERN_NONE,
            quern_stack_builder_ensure_place(self, &(QuernPlace){node, node, .file = QUERN_NONE}));
    }
    self->has_overflowed |= __builtin_add_overflow(
        self->sizes[sample.column], quern_magnitude(sample.cost), &self->sizes[sample.column]);
    if (sample.time >= 0) {
        self->first_time = self->first_time < 0 ? sample.time : MIN(self->first_time, sample.time);
        self->last_time = MAX(self->last_time, sample.time);
    }
    quern_stacks_add_sample(thread->stacks, &sample);
}

void quern_stack_builder_warn(QuernStackBuilder *self, guint64 line, const char *cause)
{
    GArray *warnings = self->builder->warnings;
    if (self->warning != QUERN_NONE && (cause == self->damage || warnings->len >= MAX_WARNINGS))
        g_array_index(warnings, QuernWarning, self->warning).count++;
    else
        self->warning =
            quern_builder_warn(self->builder, self->header.file, line, self->damage = cause);
}

gboolean quern_stack_builder_finish(QuernStackBuilder *self, const char *interruption,
                                    GError **error)
{
    const char *file = self->header.file;
    self->builder->add_unfinished = NULL;
    if (self->has_overflowed)
        return quern_load_error_set(error, QUERN_LOAD_ERROR_LIMIT, file, 0,
                                    _("the costs add up to more than a 64-bit number holds"));
    if (self->threads->len == 0 && interruption)
        return quern_load_error_set(error, QUERN_LOAD_ERROR_INVALID, file, 0, interruption);
    if (self->threads->len == 0)
        return quern_load_error_set(error, QUERN_LOAD_ERROR_EMPTY, file, 0,
                                    _("the profile has no samples"));
    if (interruption)
        quern_builder_warn(self->builder, file, 0, interruption);
    for (guint i = 0; i < self->threads->len; i++) {
        QuernStacks *stacks = ((QuernStackThread *)self->threads->pdata[i])->stacks;
        stacks->origin = MAX(self->first_time, 0);
        stacks->duration = self->last_time - stacks->origin;
        stacks->has_spellings = self->has_spellings;
    }
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    add_parts(self, parts);
    for (guint i = 0; i < parts->len; i++) {
        ((QuernPart *)parts->pdata[i])->incomplete = interruption || self->is_cut;
        quern_builder_add_part(self->builder, parts->pdata[i]);
    }
    return TRUE;
}

gboolean quern_stack_builder_refuse_long_line(gpointer parser, const char *bytes, gsize length,
                                              GError **error)
{
    g_autofree char *cause =
        g_strdup_printf(_("a line is longer than the limit of %d MiB"), QUERN_MAX_LINE_MIB);
    return quern_load_error_set(error, QUERN_LOAD_ERROR_LIMIT,
                                ((QuernStackBuilder *)parser)->header.file, 0, cause);
}
