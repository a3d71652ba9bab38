#include "io/quern-record-piece.h"

#include "base/quern-basics.h"

#define END_OF_HEADER "\nsummary:"
#define TOTALS "\ntotals:"

static const GRegex *get_header_pattern(void)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(
            &pattern, g_regex_new("\\A(?<start>.*?\ncmd: *(?<command>.*?)\npart: )(?<part>\\d+)"
                                  "(?<middle>\n(?:thread: (?<thread>\\d+))?.*?Basic block )"
                                  "(?<from>\\d+) - (?<to>\\d+)\ndesc: Trigger: (?<trigger>[^\n]*)"
                                  "(?<end>.*" END_OF_HEADER ")(?<summary>[^\n]*)",
                                  G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL));
    return pattern;
}

static char *dup_field(const QuernPiece *self, const char *name)
{
    return g_match_info_fetch_named(self->header, name);
}

static guint64 get_number(const QuernPiece *self, const char *name)
{
    g_autofree char *digits = dup_field(self, name);
    return g_ascii_strtoull(digits, NULL, 10);
}

static void find_totals(QuernPiece *self, const char *text, gsize length)
{
    gsize body = strlen(self->header_text);
    const char *last = memrchr(text + body, '\n', length - body);
    const char *line = memrchr(text + body, '\n', (gsize)(last - text) - body);
    if (line && strncmp(line, TOTALS, strlen(TOTALS)) == 0)
        self->totals = g_strndup(line + strlen(TOTALS), (gsize)(last - line) - strlen(TOTALS));
    self->body_end = (gsize)((self->totals ? line : last) - text);
}

QuernPiece *quern_piece_read(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const char *text = file ? g_mapped_file_get_contents(file) : NULL;
    gsize length = text ? g_mapped_file_get_length(file) : 0;
    const char *summary = text ? memmem(text, length, END_OF_HEADER, strlen(END_OF_HEADER)) : NULL;
    const char *body =
        summary ? memchr(summary + 1, '\n', length - (gsize)(summary + 1 - text)) : NULL;
    if (!body)
        return NULL;
    g_autoptr(QuernPiece) self = g_new0(QuernPiece, 1);
    self->header_text = g_strndup(text, (gsize)(body - text));
    if (!g_regex_match(get_header_pattern(), self->header_text, 0, &self->header))
        return NULL;
    self->path = g_strdup(path);
    self->command = dup_field(self, "command");
    self->trigger = dup_field(self, "trigger");
    self->number = get_number(self, "part");
    self->thread = get_number(self, "thread");
    find_totals(self, text, length);
    return g_steal_pointer(&self);
}

void quern_piece_free(QuernPiece *self)
{
    g_match_info_free(self->header);
    g_free(self->header_text);
    g_free(self->path);
    g_free(self->command);
    g_free(self->trigger);
    g_free(self->totals);
    g_free(self);
}

static char *dup_summary(const QuernPiece *self)
{
    return dup_field(self, "summary");
}

static char *dup_totals(const QuernPiece *self)
{
    return g_strdup(self->totals);
}

/* " 12 3" from the costs that each piece states. */
static char *add_up(const GPtrArray *pieces, char *(*dup_costs)(const QuernPiece *piece))
{
    guint64 sums[QUERN_MAX_EVENTS] = {0};
    guint width = 0;
    for (guint i = 0; i < pieces->len; i++) {
        g_autofree char *costs = dup_costs(pieces->pdata[i]);
        char *at = costs;
        for (guint column = 0; *at == ' ' && column < QUERN_MAX_EVENTS; column++) {
            sums[column] += g_ascii_strtoull(at, &at, 10);
            width = MAX(width, column + 1);
        }
    }
    GString *text = g_string_new(NULL);
    for (guint column = 0; column < width; column++)
        g_string_append_printf(text, " %" G_GUINT64_FORMAT, sums[column]);
    return g_string_free(text, FALSE);
}

static gboolean write_header(const GPtrArray *pieces, guint number, const char *trigger,
                             GOutputStream *out, GError **error)
{
    const QuernPiece *first = pieces->pdata[0];
    g_autofree char *start = dup_field(first, "start");
    g_autofree char *middle = dup_field(first, "middle");
    g_autofree char *from = dup_field(first, "from");
    g_autofree char *to = dup_field(pieces->pdata[pieces->len - 1], "to");
    g_autofree char *end = dup_field(first, "end");
    g_autofree char *summary = add_up(pieces, dup_summary);
    return g_output_stream_printf(out, NULL, NULL, error, "%s%u%s%s - %s\ndesc: Trigger: %s%s%s",
                                  start, number, middle, from, to, trigger, end, summary);
}

/* Each body names all that it uses and starts from an absolute position, and within one program an
 * id keeps its meaning. So bodies can follow each other as they are. */
static gboolean write_body(const QuernPiece *self, GOutputStream *out, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(self->path, FALSE, error);
    gsize start = strlen(self->header_text);
    return file && g_output_stream_write_all(out, g_mapped_file_get_contents(file) + start,
                                             self->body_end - start, NULL, NULL, error);
}

gboolean quern_pieces_write_part(const GPtrArray *pieces, guint number, const char *trigger,
                                 gboolean is_whole, GOutputStream *out, GError **error)
{
    if (!write_header(pieces, number, trigger, out, error))
        return FALSE;
    for (guint i = 0; i < pieces->len; i++) {
        const QuernPiece *piece = pieces->pdata[i];
        if (!write_body(piece, out, error))
            return FALSE;
        is_whole &= piece->totals != NULL;
    }
    g_autofree char *totals = is_whole ? add_up(pieces, dup_totals) : NULL;
    return g_output_stream_printf(out, NULL, NULL, error, "%s%s\n", totals ? TOTALS : "",
                                  totals ? totals : "");
}
