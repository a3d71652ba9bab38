#include "import/v8/quern-cpuprofile.h"

#include "import/quern-stack-builder.h"
#include "import/quern-text-piece.h"
#include "import/v8/quern-cpuprofile-json.h"

#define ON_THE_WAY (QUERN_NONE - 1)
#define UNSEEN (QUERN_NONE - 2)

static const QuernProducer producer = {
    .name = "V8",
    .is_certain = TRUE,
    .quirks = QUERN_QUIRK_SAMPLES | QUERN_QUIRK_NO_CALL_COUNTS | QUERN_QUIRK_NO_LINE_COSTS,
    .own_events = {{"Time", NULL, {QUERN_UNIT_NANOSECONDS, 1000}}}};

typedef struct {
    QuernStackBuilder stacks;
    QuernV8Profile json;
    gboolean has_begun;
    char *damage;
} Parser;

typedef struct {
    Parser *parser;
    QuernStackThread *thread;
    GHashTable *by_id;   /* nodes plus one */
    GHashTable *by_name; /* a node of that name and URL; NULL if they start in several places */
    guint32 *entries;    /* by node */
} Reading;

typedef struct {
    gint64 time;
    guint32 node;
} Sample;

static gboolean recognizes(const char *head, gsize length)
{
    const char *text = quern_piece_without_mark(head, length).start;
    return text[strspn(text, " \t\r\n")] == '{' && !strstr(text, "\"traceEvents\"") &&
           ((strstr(text, "\"functionName\"") &&
             (strstr(text, "\"nodes\"") || strstr(text, "\"head\"")) &&
             !strstr(text, "\"selfSize\"")) ||
            (strstr(text, "\"startTime\"") &&
             (strstr(text, "\"samples\"") || strstr(text, "\"timeDeltas\""))));
}

static gpointer start(QuernBuilder *builder, const char *file, guint64 dump)
{
    Parser *self = g_new0(Parser, 1);
    quern_stack_builder_init(&self->stacks, builder, file, &producer);
    quern_v8_profile_init(&self->json);
    return self;
}

static void free_parser(gpointer data)
{
    Parser *self = data;
    quern_stack_builder_clear(&self->stacks);
    quern_v8_profile_clear(&self->json);
    g_free(self->damage);
    g_free(self);
}

static gboolean feed(gpointer parser, const char *bytes, gsize length, gconstpointer parsed,
                     GError **error)
{
    Parser *self = parser;
    QuernTextPiece text = self->has_begun ? (QuernTextPiece){bytes, bytes + length}
                                          : quern_piece_without_mark(bytes, length);
    self->has_begun = TRUE;
    if (!self->damage)
        self->damage = quern_v8_profile_feed(&self->json, text.start, quern_piece_measure(text));
    return TRUE;
}

static QuernV8Node *get_node(const Reading *self, guint32 node)
{
    return &g_array_index(self->parser->json.nodes, QuernV8Node, node);
}

static guint32 find_node(const Reading *self, gint64 id)
{
    return id < 0 ? QUERN_NONE : GPOINTER_TO_UINT(g_hash_table_lookup(self->by_id, &id)) - 1;
}

static guint hash_name(gconstpointer node)
{
    return g_direct_hash(((const QuernV8Node *)node)->name) * 31 +
           g_direct_hash(((const QuernV8Node *)node)->url);
}

static gboolean has_same_name(gconstpointer a, gconstpointer b)
{
    return ((const QuernV8Node *)a)->name == ((const QuernV8Node *)b)->name &&
           ((const QuernV8Node *)a)->url == ((const QuernV8Node *)b)->url;
}

static void link_nodes(const Reading *self)
{
    const QuernV8Profile *json = &self->parser->json;
    for (guint32 i = 0; i < json->nodes->len; i++) {
        QuernV8Node *node = get_node(self, i);
        gpointer other = node;
        g_hash_table_lookup_extended(self->by_name, node, NULL, &other);
        gboolean is_same = other && ((QuernV8Node *)other)->line == node->line &&
                           ((QuernV8Node *)other)->column == node->column;
        g_hash_table_insert(self->by_name, node, is_same ? other : NULL);
        g_hash_table_insert(self->by_id, &node->id, GUINT_TO_POINTER(i + 1));
        self->entries[i] = UNSEEN;
    }
    for (guint32 i = 0; i < json->nodes->len; i++)
        if (get_node(self, i)->parent >= 0)
            get_node(self, i)->outer = find_node(self, get_node(self, i)->parent);
    for (guint i = 0; i < json->children->len; i++) {
        const QuernV8Child *link = &g_array_index(json->children, QuernV8Child, i);
        guint32 child = find_node(self, link->child);
        if (child != QUERN_NONE)
            get_node(self, child)->outer = link->node;
    }
}

static guint32 make_place(const Reading *self, const QuernV8Node *node)
{
    QuernStackBuilder *stacks = &self->parser->stacks;
    const char *name = *node->name ? node->name : "(anonymous)";
    guint32 line = (guint32)CLAMP(node->line + !self->parser->json.is_old, 0, G_MAXINT32);
    g_autofree char *path = g_filename_from_uri(node->url, NULL, NULL);
    g_autofree char *label =
        line == 0 || (*node->name && g_hash_table_lookup(self->by_name, node))
            ? NULL
            : g_strdup_printf("%s:%u:%" G_GINT64_FORMAT, name, line, node->column + 1);
    guint32 file = quern_stack_builder_add_path(stacks, path ? path : node->url, G_MAXSSIZE);
    guint32 index =
        quern_stack_builder_ensure_node(stacks, name, G_MAXSSIZE, file, QUERN_NONE, label);
    return quern_stack_builder_ensure_place(stacks,
                                            &(QuernPlace){index, index, file, .line = line});
}

/* In a damaged file, the parents can go round. */
static guint32 ensure_entry(const Reading *self, guint32 innermost)
{
    if (self->entries[innermost] != UNSEEN)
        return self->entries[innermost];
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint32 node = innermost;
    for (; node != QUERN_NONE && self->entries[node] == UNSEEN;
         node = get_node(self, node)->outer) {
        self->entries[node] = ON_THE_WAY;
        g_array_append_val(path, node);
    }
    guint32 entry =
        node == QUERN_NONE || self->entries[node] == ON_THE_WAY ? QUERN_NONE : self->entries[node];
    for (guint i = path->len; i-- > 0;) {
        node = g_array_index(path, guint32, i);
        if (entry != QUERN_NONE || !g_str_equal(get_node(self, node)->name, "(root)"))
            entry = quern_stack_thread_enter(self->thread, entry,
                                             make_place(self, get_node(self, node)));
        self->entries[node] = entry;
    }
    return entry;
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Sample *)a)->time, ((const Sample *)b)->time);
}

/* As in Chrome's tools, a sample lasts until the next, and the last one as long as the others do.
 */
static void add_samples(Reading *self, gboolean has_times)
{
    QuernStackBuilder *stacks = &self->parser->stacks;
    const QuernV8Profile *json = &self->parser->json;
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    for (guint i = 0;
         i < (has_times ? MIN(json->samples->len, json->times->len) : json->samples->len); i++)
        g_array_append_vals(samples,
                            &(Sample){has_times ? g_array_index(json->times, gint64, i) : 0,
                                      find_node(self, g_array_index(json->samples, gint32, i))},
                            1);
    g_array_sort(samples, compare_times);
    const Sample *all = (gconstpointer)samples->data;
    for (guint i = 0; i < samples->len; i++) {
        if (all[i].node == QUERN_NONE) {
            quern_stack_builder_warn(stacks, 0, _("left out a sample whose node is missing"));
            stacks->is_cut = TRUE;
            continue;
        }
        gint64 cost = !has_times             ? 1
                      : i + 1 < samples->len ? all[i + 1].time - all[i].time
                                             : (all[i].time - all[0].time) / MAX(i, 1);
        self->thread =
            self->thread ? self->thread : quern_stack_builder_ensure_thread(stacks, 0, 0, NULL, 0);
        quern_stack_builder_add_sample(stacks, self->thread,
                                       (QuernSample){has_times ? all[i].time - all[0].time : -1,
                                                     ensure_entry(self, all[i].node), 0, cost});
    }
}

static gboolean finish(gpointer parser, const char *interruption, GError **error)
{
    Parser *self = parser;
    self->damage = self->damage ? self->damage : quern_v8_profile_feed(&self->json, NULL, 0);
    gboolean has_times = self->json.times->len > 0;
    if (quern_stack_builder_ensure_event(&self->stacks, has_times ? "Time" : QUERN_SAMPLES_EVENT,
                                         NULL) == QUERN_NONE)
        return quern_load_error_set(error, QUERN_LOAD_ERROR_LIMIT, self->stacks.header.file, 0,
                                    _("there are more than 64 events"));
    quern_stack_builder_count_samples(&self->stacks);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) by_name = g_hash_table_new(hash_name, has_same_name);
    g_autofree guint32 *entries = quern_new_indices(self->json.nodes->len);
    Reading reading = {self, NULL, by_id, by_name, entries};
    link_nodes(&reading);
    add_samples(&reading, has_times);
    return quern_stack_builder_finish(&self->stacks, interruption ? interruption : self->damage,
                                      error);
}

static const QuernProducer *const producers[] = {&producer, NULL};

const QuernImporter quern_cpuprofile_importer = {.recognizes = recognizes,
                                                 .producers = producers,
                                                 .start = start,
                                                 .feed = feed,
                                                 .finish = finish,
                                                 .free = free_parser};
