/* An input is a profile in any format; or a digest, after a line "digest SIZE_OF_ITS_DETAILS"; or
 * what a far host answers. */
#include "fuzz-profile.h"

#include "explore.h"
#include "import/quern-digest-reader.h"
#include "import/quern-digest-writer.h"
#include "import/quern-far-reply.h"
#include "import/quern-importer.h"

static const QuernImporter *recognize(const char *data, gsize size)
{
    gsize length = MIN(size, QUERN_HEAD_SIZE);
    g_autofree char *head = g_malloc0(length + 1);
    memcpy(head, data, length);
    for (guint i = 0; quern_importers[i]; i++)
        if (quern_importers[i]->start && quern_importers[i]->recognizes(head, length))
            return quern_importers[i];
    return quern_importers[0];
}

static QuernBuilder *make_builder(void)
{
    QuernBuilder *builder = quern_builder_new(NULL);
    g_ptr_array_add(builder->files, g_strdup("fuzz.out"));
    return builder;
}

/* NULL if it is refused. */
static QuernProfile *read_digest(const char *bytes, gsize size, gsize n_details)
{
    g_autoptr(GBytes) digest = g_bytes_new(bytes, size - n_details);
    QuernDigestOrigin origin = {"fuzz.out", .details = quern_details_source_from_bytes(
                                                g_bytes_new(bytes + size - n_details, n_details))};
    g_autoptr(QuernBuilder) builder = make_builder();
    return quern_digest_read(builder, digest, &origin, NULL) ? quern_builder_finish(builder) : NULL;
}

static gboolean keep_details(const char *bytes, gsize length, gpointer details)
{
    return g_string_append_len(details, bytes, (gssize)length) != NULL;
}

/* As if it had been summed up on a far host. NULL where that would decline. */
static QuernProfile *send_over(QuernBuilder *builder)
{
    g_autoptr(GString) details = g_string_new(NULL);
    g_autoptr(GString) digest = quern_digest_write(builder, keep_details, details);
    if (!digest)
        return NULL;
    g_string_append_len(digest, details->str, (gssize)details->len);
    QuernProfile *profile = read_digest(digest->str, digest->len, details->len);
    g_assert_nonnull(profile);
    return profile;
}

static void check_likeness(const QuernProfile *far, const QuernProfile *near)
{
    g_assert_cmpuint(far->n_functions, ==, near->n_functions);
    g_assert_cmpuint(far->n_parts, ==, near->n_parts);
    for (guint i = 0; i < near->n_parts; i++) {
        g_assert_cmpuint(far->parts[i]->n_calls, ==, near->parts[i]->n_calls);
        g_assert_cmpint(far->parts[i]->totals[0], ==, near->parts[i]->totals[0]);
    }
}

/* Its first half is the baseline of a comparison. */
static void try_profile(const char *data, gsize size, guint variety)
{
    const QuernImporter *importer = recognize(data, size);
    /* No byte follows the end, so that ASan sees any read past it. */
    gsize length = size + (importer->refuse_long_line != NULL);
    g_autofree char *text = g_malloc(MAX(length, 1));
    text[length - 1] = '\n';
    memcpy(text, data, size);
    const char *newline = memchr(text + size / 2, '\n', length - size / 2);
    gsize half = newline ? (gsize)(newline + 1 - text) : size / 2;

    g_autoptr(QuernBuilder) builder = make_builder();
    builder->omissions = variety % 7 == 0 ? QUERN_OMIT_LINES : QUERN_OMIT_NOTHING;
    gpointer parser = importer->start(builder, "fuzz.out", 0);
    gboolean is_read = importer->feed(parser, text, half, NULL, NULL);
    g_autoptr(QuernProfile) snapshot = is_read && builder->nodes->len > 0 && variety % 2 == 0
                                           ? quern_builder_snapshot(builder)
                                           : NULL;
    if (snapshot && snapshot->n_parts == 0)
        g_clear_object(&snapshot);
    if (snapshot && variety % 4 == 0)
        explore(snapshot, NULL, TRUE, variety);
    gpointer parsed =
        importer->parse_ahead
            ? importer->parse_ahead(NULL, text + half, length - half, importer->get_hint(parser))
            : NULL;
    is_read = is_read && importer->feed(parser, text + half, length - half, parsed, NULL) &&
              importer->finish(parser, NULL, NULL);
    if (parsed)
        importer->free_parsed(parsed);
    importer->free(parser);
    if (!is_read)
        return;
    g_autoptr(QuernProfile) far = variety % 3 == 0 ? send_over(builder) : NULL;
    g_autoptr(QuernProfile) profile = quern_builder_finish(builder);
    g_assert_cmpuint(profile->n_parts, >, 0);
    if (far)
        check_likeness(far, profile);
    explore(far ? far : profile, snapshot, TRUE, variety);
}

static void try_digest(const char *data, gsize size, guint variety)
{
    const char *start = memchr(data, '\n', size);
    g_autofree char *line = start ? g_strndup(data, (gsize)(start++ - data)) : NULL;
    gsize length = start ? size - (gsize)(start - data) : 0;
    guint64 n_details;
    if (!line || !g_ascii_string_to_unsigned(line, 10, 0, length, &n_details, NULL))
        return;
    g_autoptr(QuernProfile) profile = read_digest(start, length, n_details);
    if (profile)
        explore(profile, variety % 4 == 0 ? profile : NULL, FALSE, variety);
}

static void try_reply(const char *data, gsize size)
{
    g_auto(QuernFarReply) reply;
    quern_far_reply_init(&reply, NULL, NULL);
    quern_far_reply_feed(&reply, data, size / 2);
    quern_far_reply_feed(&reply, data + size / 2, size - size / 2);
    g_autoptr(GBytes) bytes = quern_far_reply_steal_bytes(&reply);
    g_assert_true(!bytes || g_bytes_get_size(bytes) == reply.size);
}

static gboolean starts_with(const uint8_t *data, gsize size, const char *word)
{
    return size >= strlen(word) && memcmp(data, word, strlen(word)) == 0;
}

void fuzz_try(const uint8_t *data, size_t size, guint variety)
{
    if (starts_with(data, size, "digest "))
        try_digest((const char *)data + strlen("digest "), size - strlen("digest "), variety);
    else if (starts_with(data, size, "quern-digest "))
        try_reply((const char *)data, size);
    else
        try_profile((const char *)data, size, variety);
}

/* By the size alone, so that most changes to an input keep the way in which it is looked at. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_try(data, size, (guint)size);
    return 0;
}
