/* Parsing ahead, on any number of threads, must give just what reading line by line does. */
#include "import/callgrind/quern-parsed-chunk.h"
#include "import/callgrind/quern-parser.h"
#include "support.h"

#include <glib/gstdio.h>

static const char *const samples[] = {"callgrind327-instr-jumps.out",
                                      "xdebug32-mutual-recursion.out",
                                      "callgrind327-line-jumps-o2.out",
                                      "callgrind319-sqlite.out",
                                      "xdebug32-append.out",
                                      "callgrind327-callers2-recs3.out",
                                      "callgrind327-dump-bb.out",
                                      "gopprof-cpu.out"};

static GString *read_sample(const char *name)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "profiles", name, NULL),
                                      &text, NULL, NULL));
    return g_string_new(text);
}

/* A sum, so that the order of the items does not count. */
typedef struct {
    const QuernProfile *profile;
    guint32 node;
    guint64 sum;
    QuernOmissions omissions;
} Print;

static guint64 mix(guint64 hash, guint64 value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 31;
}

static guint64 mix_string(guint64 hash, const QuernProfile *profile, guint32 string)
{
    return mix(hash, string == QUERN_NONE ? 0 : g_str_hash(profile->strings[string]));
}

static guint64 mix_node(guint64 hash, const QuernProfile *profile, guint32 index)
{
    const QuernNode *node = &profile->nodes[index];
    hash = mix(mix(hash, node->flags), profile->variants[node->variant].level);
    return mix_string(mix_string(mix_string(hash, profile, node->name), profile, node->file),
                      profile, node->object);
}

static guint64 mix_costs(guint64 hash, const QuernPart *part, const gint64 *costs)
{
    for (guint i = 0; i < part->header.width; i++)
        hash = mix(hash, (guint64)costs[i]);
    return hash;
}

static guint64 mix_packed(guint64 hash, const QuernPart *part, const QuernPackedCosts *packed,
                          guint32 item)
{
    gint64 costs[QUERN_MAX_EVENTS] = {0};
    if (packed)
        quern_columns_add_to(quern_packed_costs_get(packed, item), costs);
    return mix_costs(hash, part, costs);
}

static void add_site(const QuernPart *part, const QuernSite *site, gpointer data)
{
    Print *print = data;
    if (print->omissions & QUERN_OMIT_LINES) {
        guint64 place =
            mix_string(mix_node(1, print->profile, print->node), print->profile, site->at.file);
        print->sum += site->kind == QUERN_SITE_COST ? place * (guint64)site->costs[0] : 0;
        return;
    }
    const guint64 numbers[] = {site->kind,           site->at.address,        site->at.line,
                               (guint64)site->count, (guint64)site->executed, site->target.address,
                               site->target.line};
    guint64 hash = mix_costs(mix_node(1, print->profile, print->node), part, site->costs);
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        hash = mix(hash, numbers[i]);
    if (site->kind == QUERN_SITE_CALL)
        hash = mix_node(hash, print->profile, site->callee);
    if (site->kind == QUERN_SITE_JUMP)
        hash = mix_string(hash, print->profile, site->target.file);
    print->sum += mix_string(hash, print->profile, site->at.file);
}

static void add_logged_call(const QuernLoggedCall *call, gpointer hash)
{
    *(guint64 *)hash =
        mix(mix(mix(*(guint64 *)hash, call->block), call->n_callees), (guint64)call->costs[0]);
}

/* Every figure and warning. Takes @profile. */
static char *describe(QuernProfile *profile, QuernOmissions omissions)
{
    GString *text = g_string_new(NULL);
    for (guint index = 0; index < profile->n_parts; index++) {
        const QuernPart *part = profile->parts[index];
        Print print = {profile, 0, mix_costs(part->incomplete ? 1 : 0, part, part->totals),
                       omissions};
        for (guint32 i = 0; i < part->n_blocks; i++)
            print.sum += mix_packed(
                mix_packed(mix_node(2, profile, part->block_nodes[i]), part, part->self_costs, i),
                part, part->inclusive_costs, i);
        for (guint32 i = 0; i < part->n_calls; i++) {
            const QuernPartCall *call = &part->calls[i];
            print.sum += mix_packed(mix_node(mix_node((guint64)call->count, profile, call->caller),
                                             profile, call->callee),
                                    part, part->call_costs, i);
        }
        for (guint32 i = 0; i < part->n_runs; i++) {
            print.node = part->runs[i].node;
            quern_site_run_unpack(&part->runs[i], part, add_site, &print);
        }
        if (part->call_log)
            quern_call_log_replay(part->call_log, add_logged_call, &print.sum);
        g_string_append_printf(text, "%" G_GUINT64_FORMAT "\n", print.sum);
    }
    for (const QuernWarning *warning = profile->warnings;
         warning < profile->warnings + profile->n_warnings; warning++)
        g_string_append_printf(text, "%u: %s ×%u\n", (guint)warning->line, warning->message,
                               (guint)warning->count);
    g_object_unref(profile);
    return g_string_free(text, FALSE);
}

static char *read_line_by_line(const GString *text, QuernOmissions omissions)
{
    g_autoptr(GError) error = NULL;
    QuernProfile *profile = try_parse(text->str, &error);
    return profile ? describe(profile, omissions) : g_strdup(error->message);
}

/* Adds to @n_ahead the bytes that were in stretches. */
static char *read_in_chunks(const GString *text, QuernOmissions omissions, GRand *random,
                            gsize *n_ahead)
{
    g_autoptr(QuernBuilder) builder = quern_builder_new(NULL);
    builder->omissions = omissions;
    const QuernImporter *importer = &quern_callgrind_importer;
    gpointer parser = importer->start(builder, "test.out", 0);
    g_autoptr(GError) error = NULL;
    g_autoptr(QuernParsedChunk) parsed = NULL;
    for (gsize start = 0, length; start < text->len && !error; start += length) {
        gsize wanted = (gsize)g_rand_int_range(random, 0, start == 0 ? 400 : 20000);
        length =
            (gsize)(strchr(text->str + MIN(start + wanted, text->len - 1), '\n') + 1 - text->str) -
            start;
        /* A copy, so that a sanitizer sees any read beyond it. */
        g_autofree char *chunk = g_memdup2(text->str + start, length);
        parsed = importer->parse_ahead(parsed, chunk, length, importer->get_hint(parser));
        for (guint i = 0; i < parsed->stretches->len; i++)
            *n_ahead += g_array_index(parsed->stretches, QuernStretch, i).end -
                        g_array_index(parsed->stretches, QuernStretch, i).start;
        importer->feed(parser, chunk, length, parsed, &error);
    }
    gboolean is_read = !error && importer->finish(parser, NULL, &error);
    importer->free(parser);
    return is_read ? describe(quern_builder_finish(builder), omissions) : g_strdup(error->message);
}

static void damage(GString *text, GRand *random)
{
    static const char *const words[] = {"\n",
                                        " ",
                                        "-",
                                        "+",
                                        "*",
                                        "0",
                                        "0x",
                                        "7",
                                        "\r",
                                        ".",
                                        "\n\n",
                                        "123456789",
                                        "99999999999999",
                                        "\ncalls=1 0 0\n",
                                        "\nfi=(1)\n",
                                        "\njfi=(1)\n",
                                        "\ncob=(1)\n",
                                        "\ncfl=(1)\n",
                                        "\nfn=(1)\n",
                                        "\nfl=(99999)\n",
                                        "\njump=1 +2 3 \n",
                                        "\n3 4 5\n",
                                        "\n#"};
    gsize at = (gsize)g_rand_int_range(random, 300, (gint32)text->len - 8);
    if (g_rand_boolean(random))
        at = (gsize)(strchr(text->str + at, '\n') - text->str);
    if (g_rand_int_range(random, 0, 4) == 0 && at + 2 < text->len)
        g_string_erase(text, (gssize)at, 1);
    else
        g_string_insert(text, (gssize)at, words[g_rand_int_range(random, 0, G_N_ELEMENTS(words))]);
}

static void test_parsing_ahead_changes_nothing(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (gsize i = 0; i < G_N_ELEMENTS(samples); i++) {
        gsize n_ahead = 0;
        gsize n_bytes = 0;
        for (guint round = 0; round < 60; round++) {
            g_autoptr(GString) text = read_sample(samples[i]);
            for (gsize n = round % 2 == 0 ? round / 20 : round * text->len / 100000; n > 0; n--)
                damage(text, random);
            QuernOmissions omissions = round % 4 < 2 ? QUERN_OMIT_NOTHING : QUERN_OMIT_LINES;
            g_autofree char *expected = read_line_by_line(text, omissions);
            assert_text(read_in_chunks(text, omissions, random, &n_ahead), expected);
            n_bytes += text->len;
        }
        if (i < 2)
            g_assert_cmpuint(n_ahead, >, n_bytes / 3);
    }
}

/* Ids and lines that differ only in their last digit or their length, in heads of many lengths. */
static void test_calls_that_look_alike_are_kept_apart(void)
{
    static const guint numbers[] = {5, 55, 123450, 123451, 1234567890, 1234567891};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (guint least = 0; least + 2 <= G_N_ELEMENTS(numbers); least++) {
        g_autoptr(GString) text =
            g_string_new("version: 1\ncreator: xdebug 3.2.0\npositions: line\n\n"
                         "events: Time_(10ns) Memory_(bytes)\n");
        for (guint i = least; i < least + 2; i++)
            g_string_append_printf(text, "\nfl=(%u) %u.php\nfn=(%u) f%u\n1 1 0\n", numbers[i], i,
                                   numbers[i], i);
        for (guint i = 0; i < 3000; i++) {
            guint file = numbers[least + (guint)g_rand_boolean(random)];
            guint function = numbers[least + (guint)g_rand_boolean(random)];
            guint line = numbers[least + (guint)g_rand_boolean(random)];
            g_string_append_printf(text,
                                   g_rand_boolean(random)
                                       ? "\nfl=(%u)\nfn=(%u)\n%u %u %u\n"
                                       : "cfl=(%u)\ncfn=(%u)\ncalls=1 0 0\n%u %u %u\n",
                                   file, function, line, i * i * (i % 200), i % 3 * 40);
        }
        gsize n_ahead = 0;
        g_autofree char *expected = read_line_by_line(text, QUERN_OMIT_NOTHING);
        assert_text(read_in_chunks(text, QUERN_OMIT_NOTHING, random, &n_ahead), expected);
        g_assert_cmpuint(n_ahead, >, text->len / 2);
    }
}

/* Short lines of any spelling, at every place in the 64 bytes that are summed at once. */
static void test_summing_in_bulk_changes_nothing(void)
{
    static const char *const fields[] = {"0",        "7",    "+3", "-12", "*",  "00", "1234567",
                                         "12345678", "0x1f", "",   "+",   "*1", "5-", "+0"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    gsize n_ahead = 0;
    for (guint round = 0; round < 400; round++) {
        guint n_positions = 1 + round % 2;
        g_autoptr(GString) text = g_string_new(n_positions == 2 ? "positions: instr line\n" : "");
        g_string_append(text, "events: A B C\nfn=f\n");
        for (guint line = 0; line < 600; line++) {
            gboolean is_odd = g_rand_int_range(random, 0, 100) == 0;
            guint n_fields = is_odd ? (guint)g_rand_int_range(random, 1, 7)
                                    : n_positions + (guint)g_rand_int_range(random, 1, 4);
            for (guint i = 0; i < n_fields; i++)
                g_string_append_printf(text, "%s%c",
                                       fields[g_rand_int_range(random, 0,
                                                               is_odd && g_rand_boolean(random)
                                                                   ? (gint32)G_N_ELEMENTS(fields)
                                                               : i < n_positions ? 5
                                                                                 : 2)],
                                       i + 1 < n_fields ? ' ' : '\n');
        }
        g_autofree char *expected = read_line_by_line(text, QUERN_OMIT_LINES);
        assert_text(read_in_chunks(text, QUERN_OMIT_LINES, random, &n_ahead), expected);
    }
    g_assert_cmpuint(n_ahead, >, 400 * 600);
}

static void test_threads_change_nothing(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (gsize i = 0; i < 2; i++) {
        g_autoptr(GString) sample = read_sample(samples[i]);
        for (gsize start = text->len; text->len < start + 3000000;)
            g_string_append(text, sample->str);
    }
    g_autofree char *path = NULL;
    g_assert_true(g_close(g_file_open_tmp("quern-XXXXXX", &path, NULL), NULL));
    g_assert_true(g_file_set_contents(path, text->str, (gssize)text->len, NULL));
    g_autofree char *expected = read_line_by_line(text, QUERN_OMIT_NOTHING);
    assert_contains(expected, "\n");
    for (guint n_threads = 1; n_threads <= 4; n_threads++) {
        QuernLoadRequest request = {.locations = (const char *[]){path, NULL},
                                    .n_threads = n_threads};
        assert_text(describe(quern_load(&request, NULL, NULL), QUERN_OMIT_NOTHING), expected);
    }
    g_assert_cmpint(g_remove(path), ==, 0);
}

static void test_many_callees_and_visits_are_summed_once(void)
{
    g_autoptr(GString) text = g_string_new("events: Ir\n");
    for (guint visit = 0; visit < 3; visit++)
        for (guint n_callees = 40; n_callees <= 60; n_callees++) {
            g_string_append_printf(text, "fn=f%u\n", n_callees);
            for (guint call = 0; call < 2 * n_callees; call++)
                g_string_append_printf(text, "cfn=g%u\ncalls=1 0\n1 1\n", call % n_callees);
        }
    g_autoptr(QuernProfile) profile = parse(text->str);
    g_assert_cmpuint(profile->parts[0]->n_calls, ==, 1050);
    for (guint32 i = 0; i < profile->parts[0]->n_calls; i++)
        g_assert_cmpint(profile->parts[0]->calls[i].count, ==, 6);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/parsed-chunk/parsing-ahead-changes-nothing",
                    test_parsing_ahead_changes_nothing);
    g_test_add_func("/parsed-chunk/calls-that-look-alike-are-kept-apart",
                    test_calls_that_look_alike_are_kept_apart);
    g_test_add_func("/parsed-chunk/summing-in-bulk-changes-nothing",
                    test_summing_in_bulk_changes_nothing);
    g_test_add_func("/parsed-chunk/threads-change-nothing", test_threads_change_nothing);
    g_test_add_func("/parsed-chunk/many-callees-and-visits-are-summed-once",
                    test_many_callees_and_visits_are_summed_once);
    return g_test_run();
}
