/* A second format, binary and with no lines, needs one importer and one row in the table. After its
 * magic, each two bytes are a function's one-letter name and a cost. */
#include "import/callgrind/quern-parser.h"
#include "import/quern-loader.h"

#include <glib/gstdio.h>

#define MAGIC "\177PAIRS"

typedef struct {
    QuernBuilder *builder;
    const char *file;
    guint64 n_bytes;
} PairParser;

static gboolean has_magic(const char *head, gsize length)
{
    return g_str_has_prefix(head, MAGIC);
}

static gpointer start(QuernBuilder *builder, const char *file, guint64 dump)
{
    static const QuernProducer producer = {.name = "Pairs"};
    QuernEvent event = {.name = quern_builder_keep_string(builder, "A"), .producer = &producer};
    QuernPartHeader header = {.file = quern_builder_keep_string(builder, file),
                              .producer = &producer,
                              .width = 1,
                              .events = {(guint8)quern_builder_ensure_event(builder, &event)},
                              .kept_event = QUERN_NONE};
    quern_builder_open_part(builder, &header);
    return g_memdup2(&(PairParser){builder, header.file, 0}, sizeof(PairParser));
}

static gboolean feed(gpointer parser, const char *bytes, gsize length, gconstpointer parsed,
                     GError **error)
{
    PairParser *self = parser;
    QuernPartBuilder *part = self->builder->open_part;
    g_assert_null(parsed);
    for (const char *at = bytes; at < bytes + length; at++, self->n_bytes++) {
        if (self->n_bytes < strlen(MAGIC))
            continue;
        if (self->n_bytes % 2 == 1) {
            quern_part_builder_add_cost(part, &(QuernPosition){.file = QUERN_NONE},
                                        &(gint64){(guint8)*at}, 1);
            continue;
        }
        if (!g_ascii_isalpha(*at))
            return quern_load_error_set(error, QUERN_LOAD_ERROR_INVALID, self->file, 0, "no name");
        QuernNode node = {.name = quern_strings_intern(&self->builder->strings, at, 1),
                          .file = QUERN_NONE,
                          .object = QUERN_NONE,
                          .id = QUERN_NONE,
                          .flags = QUERN_NODE_HAS_BLOCK};
        quern_part_builder_begin_block(part, quern_builder_ensure_node(self->builder, &node));
    }
    return TRUE;
}

static gboolean finish(gpointer parser, const char *interruption, GError **error)
{
    PairParser *self = parser;
    quern_builder_close_part(self->builder, interruption || self->n_bytes % 2 == 1);
    return TRUE;
}

static const QuernImporter pair_importer = {
    .recognizes = has_magic, .start = start, .feed = feed, .finish = finish, .free = g_free};

/* The linker takes this table instead of the library's. */
const QuernImporter *const quern_importers[] = {&quern_callgrind_importer, &pair_importer, NULL};

static char *folder;

/* Takes @bytes. */
static void add_file(const char *name, GString *bytes)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_assert_true(g_file_set_contents(path, bytes->str, (gssize)bytes->len, NULL));
    g_string_free(bytes, TRUE);
}

static GString *repeat(const char *start, const char *bytes, gsize length, guint count)
{
    GString *text = g_string_new(start);
    while (count-- > 0)
        g_string_append_len(text, bytes, (gssize)length);
    return text;
}

static void remove_files(void)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_assert_cmpint(g_remove(path), ==, 0);
    }
}

static QuernProfile *load(const char *name, guint n_threads, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    QuernLoadRequest request = {.locations = (const char *[]){path, NULL}, .n_threads = n_threads};
    return quern_load(&request, NULL, error);
}

static void test_bytes_arrive_as_they_are(void)
{
    /* Were these lines, one would pass the limit, and the last would get a newline. */
    guint count = (QUERN_MAX_LINE_MIB << 20) / 4 + 1;
    add_file("a", repeat(MAGIC "g\n", "f\3g\0", 4, count));
    g_autoptr(QuernProfile) profile = load("a", 3, NULL);
    g_assert_cmpuint(profile->n_functions, ==, 2);
    g_assert_cmpstr(profile->functions[1].name, ==, "f");
    const QuernPackedCosts *self_costs = profile->parts[0]->self_costs;
    g_assert_cmpint(quern_packed_costs_get_first(self_costs, 0), ==, '\n');
    g_assert_cmpint(quern_packed_costs_get_first(self_costs, 1), ==, 3 * count);
    g_assert_false(profile->parts[0]->incomplete);
    remove_files();
}

static void test_a_folder_is_of_the_first_format_if_it_has_any(void)
{
    add_file("b", repeat(MAGIC, "f\2", 2, 200000));
    add_file("notes", g_string_new("Once upon a time\n"));
    g_autoptr(QuernProfile) pairs = load(".", 0, NULL);
    g_assert_cmpuint(pairs->n_parts, ==, 1);
    g_assert_cmpstr(pairs->parts[0]->header.producer->name, ==, "Pairs");
    add_file("a", repeat("events: A\nfn=f\n", "1 1\n", 4, 200000));
    add_file("c", repeat("events: A\nfn=f\n", "1 3\n", 4, 200000));
    for (guint n_threads = 1; n_threads <= 3; n_threads++) {
        g_autoptr(QuernProfile) profile = load(".", n_threads, NULL);
        g_assert_cmpuint(profile->n_parts, ==, 2);
        g_assert_cmpint(profile->parts[0]->totals[0], ==, 200000);
        g_assert_cmpint(profile->parts[1]->totals[0], ==, 600000);
    }
    remove_files();
}

static void test_each_format_reports_its_own_damage(void)
{
    g_autoptr(GError) error = NULL;
    add_file("cut", g_string_new(MAGIC "f\1g"));
    add_file("bad", g_string_new(MAGIC "f\1?\1"));
    g_autoptr(QuernProfile) profile = load("cut", 0, NULL);
    g_assert_true(profile->parts[0]->incomplete);
    g_assert_null(load("bad", 0, &error));
    g_assert_true(g_str_has_suffix(error->message, "bad: no name"));
    remove_files();
}

static void test_the_first_importer_gets_the_rest(void)
{
    g_autoptr(GError) error = NULL;
    add_file("late", g_string_append(repeat("", "# a\n", 4, 100000), "events: A\nfn=f\n1 7"));
    add_file("other", g_string_new("\177ELF"));
    g_autoptr(QuernProfile) profile = load("late", 0, NULL);
    g_assert_cmpint(profile->parts[0]->totals[0], ==, 7);
    g_assert_null(load("other", 0, &error));
    g_assert_nonnull(strstr(error->message, "ELF binary"));
    remove_files();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    folder = g_dir_make_tmp("quern-XXXXXX", NULL);
    g_test_add_func("/importer/bytes-arrive-as-they-are", test_bytes_arrive_as_they_are);
    g_test_add_func("/importer/a-folder-is-of-the-first-format",
                    test_a_folder_is_of_the_first_format_if_it_has_any);
    g_test_add_func("/importer/each-format-reports-its-own-damage",
                    test_each_format_reports_its_own_damage);
    g_test_add_func("/importer/the-first-importer-gets-the-rest",
                    test_the_first_importer_gets_the_rest);
    int status = g_test_run();
    g_rmdir(folder);
    g_free(folder);
    return status;
}
