/* The far end of import/quern-far-protocol.h. */
#include "cli/quern-cli.h"
#include "import/quern-digest-writer.h"
#include "import/quern-far-protocol.h"
#include "import/quern-loader.h"
#include "io/quern-ssh.h"

#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

enum {
    /* Details up to this size go with the digest, so that most profiles need the host no more. */
    MAX_SENT_DETAILS = 1024 * 1024,
    COMPRESSION_LEVEL = 1,
    SEND_SIZE = 128 * 1024,
};

/* In pieces, so that the link is busy while the rest is compressed. */
static QuernExit send_bytes(const char *bytes, gsize length)
{
    printf("bytes %zu\n", length);
    ZSTD_CStream *stream = ZSTD_createCStream();
    ZSTD_CCtx_setParameter(stream, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(stream, ZSTD_c_checksumFlag, TRUE);
    g_autofree char *buffer = g_malloc(SEND_SIZE);
    ZSTD_inBuffer in = {bytes, length, 0};
    gsize n_left;
    do {
        ZSTD_outBuffer out = {buffer, SEND_SIZE, 0};
        n_left = ZSTD_compressStream2(stream, &out, &in, ZSTD_e_end);
        (void)fwrite(buffer, 1, out.pos, stdout);
    } while (n_left > 0 && !ZSTD_isError(n_left));
    ZSTD_freeCStream(stream);
    return n_left == 0 && fflush(stdout) == 0 ? QUERN_EXIT_DONE : QUERN_EXIT_BAD_INPUT;
}

/* This also ends a sum that was cancelled, by SIGPIPE. The blanks push the line through the last
 * bytes of a reply, which the near end holds back. */
static void send_progress(const QuernProgress *progress, gpointer unused)
{
    printf("read %-40" G_GUINT64_FORMAT "\n", progress->n_read);
    (void)fflush(stdout);
}

typedef struct {
    GString *bytes; /* of those that are sent; else NULL */
    GOutputStream *scratch;
    guint64 size;
} Details;

static gboolean keep_details(const char *bytes, gsize length, gpointer data)
{
    Details *self = data;
    self->size += length;
    return self->bytes ? g_string_append_len(self->bytes, bytes, (gssize)length) != NULL
                       : g_output_stream_write_all(self->scratch, bytes, length, NULL, NULL, NULL);
}

/* Run in another way, the program could have any file there. */
static gboolean has_scratch_file(void)
{
    struct stat status;
    return fstat(QUERN_SSH_SCRATCH_FD, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_nlink == 0;
}

/* The lock waits for a sum that was cancelled, and is still writing. */
static gboolean begin_storing(void)
{
    guint64 token = (guint64)g_random_int() << 32 | g_random_int();
    if (!has_scratch_file() ||
        fcntl(QUERN_SSH_SCRATCH_FD, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) != 0)
        return FALSE;
    gint64 start = lseek(QUERN_SSH_SCRATCH_FD, 0, SEEK_END);
    if (start < 0 || write(QUERN_SSH_SCRATCH_FD, &token, sizeof token) != sizeof token)
        return FALSE;
    printf("stored %" G_GINT64_FORMAT " %" G_GUINT64_FORMAT "\n", start, token);
    return TRUE;
}

static QuernExit sum(QuernOmissions omissions)
{
    QuernLoadRequest request = {(const char *const[]){"-", NULL}, .omissions = omissions,
                                .on_progress = send_progress};
    g_autoptr(QuernBuilder) builder = quern_load_into_builder(&request, NULL);
    if (!builder)
        return QUERN_EXIT_BAD_INPUT;
    g_autoptr(GString) sent =
        quern_digest_measure_details(builder) <= MAX_SENT_DETAILS || !begin_storing()
            ? g_string_new(NULL)
            : NULL;
    g_autoptr(GOutputStream) scratch = g_unix_output_stream_new(QUERN_SSH_SCRATCH_FD, FALSE);
    Details details = {sent, scratch, 0};
    g_autoptr(GString) digest = quern_digest_write(builder, keep_details, &details);
    if (!digest)
        return QUERN_EXIT_BAD_INPUT;
    printf("details %" G_GUINT64_FORMAT "\n", details.size);
    if (sent)
        g_string_append_len(digest, sent->str, (gssize)sent->len);
    return send_bytes(digest->str, digest->len);
}

/* @words are START TOKEN OFFSET LENGTH. The token tells this shell's file from an earlier one's. */
static QuernExit use_stored(char **words, gboolean drops)
{
    guint64 numbers[4];
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (!g_ascii_string_to_unsigned(words[i], 10, 0, i == 1 ? G_MAXUINT64 : G_MAXINT64 / 4,
                                        &numbers[i], NULL))
            return QUERN_EXIT_USAGE;
    guint64 token;
    if (!has_scratch_file() ||
        pread(QUERN_SSH_SCRATCH_FD, &token, sizeof token, (off_t)numbers[0]) != sizeof token ||
        token != numbers[1])
        return QUERN_EXIT_BAD_INPUT;
    off_t offset = (off_t)(numbers[0] + sizeof token + numbers[2]);
    gsize length = numbers[3];
    if (drops)
        return fallocate(QUERN_SSH_SCRATCH_FD, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset,
                         (off_t)length) == 0
                   ? QUERN_EXIT_DONE
                   : QUERN_EXIT_BAD_INPUT;
    g_autofree char *bytes = g_try_malloc(length);
    return bytes && pread(QUERN_SSH_SCRATCH_FD, bytes, length, offset) == (gssize)length
               ? send_bytes(bytes, length)
               : QUERN_EXIT_BAD_INPUT;
}

QuernExit quern_cli_digest(char **words)
{
    guint n_words = g_strv_length(words);
    printf("%s\n", QUERN_FAR_GREETING);
    if (n_words < 3 || !g_str_equal(words[0], QUERN_FAR_VERSION))
        return QUERN_EXIT_USAGE;
    if (g_str_equal(words[1], "sum"))
        return sum(g_ascii_strtoull(words[2], NULL, 10) & QUERN_OMIT_ALL);
    return n_words == 6 ? use_stored(words + 2, g_str_equal(words[1], "drop")) : QUERN_EXIT_USAGE;
}
