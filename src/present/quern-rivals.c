#include "present/quern-rivals.h"

#include "base/quern-text.h"

enum {
    MAX_WORD_LENGTH = 10, /* so that a hash can lose a part */
    /* No column is wider, and fitting takes time by the square of the length. */
    MAX_KEPT_WORDS = 400,
};

struct QuernRivals {
    GHashTable *labels;
    int width;
};

/* Letters and digits, or one other character. */
typedef struct {
    gsize start;
    gsize length;
    gboolean is_telling;
    gboolean is_lost;
} Word;

QuernRivals *quern_rivals_new(void)
{
    QuernRivals *self = g_new0(QuernRivals, 1);
    self->labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return self;
}

void quern_rivals_free(QuernRivals *self)
{
    g_hash_table_unref(self->labels);
    g_free(self);
}

void quern_rivals_add(QuernRivals *self, const char *label)
{
    if (g_hash_table_add(self->labels, g_strdup(label)))
        self->width = MAX(self->width, (int)quern_text_width(label));
}

int quern_rivals_get_width(const QuernRivals *self)
{
    return self->width;
}

/* For each byte of @label, whether a rival parts from it there. Its last byte stands for its end.
 */
static guint8 *find_partings(const QuernRivals *self, const char *label)
{
    gsize length = strlen(label);
    guint8 *partings = g_malloc0(length + 1);
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, self->labels);
    for (gpointer key; length > 0 && g_hash_table_iter_next(&iter, &key, NULL);) {
        const char *rival = key;
        gsize at = 0;
        while (label[at] && label[at] == rival[at])
            at++;
        partings[MIN(at, length - 1)] |= label[at] != rival[at];
    }
    return partings;
}

static gboolean is_in_word(const char *text)
{
    return g_unichar_isalnum(g_utf8_get_char(text));
}

static GArray *split(const QuernRivals *self, const char *label)
{
    g_autofree guint8 *partings = find_partings(self, label);
    GArray *words = g_array_new(FALSE, FALSE, sizeof(Word));
    for (const char *start = label, *end; *start; start = end) {
        end = g_utf8_next_char(start);
        for (guint n = 1; n < MAX_WORD_LENGTH && is_in_word(start) && is_in_word(end); n++)
            end = g_utf8_next_char(end);
        Word word = {.start = (gsize)(start - label), .length = (gsize)(end - start)};
        /* A rival that parts at a separator says more in the word after it. */
        const Word *last = words->len > 0 ? &g_array_index(words, Word, words->len - 1) : NULL;
        word.is_telling = memchr(partings + word.start, TRUE, word.length) ||
                          (last && last->is_telling && !is_in_word(label + last->start));
        g_array_append_val(words, word);
    }
    return words;
}

static char *write_words(const char *label, const GArray *words)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++) {
        const Word *word = &g_array_index(words, Word, i);
        gboolean starts_gap = i == 0 || !word[-1].is_lost;
        /* An ellipsis would be no shorter. */
        gboolean is_tiny =
            word->length == 1 && starts_gap && (i + 1 == words->len || !word[1].is_lost);
        if (!word->is_lost || is_tiny)
            g_string_append_len(text, label + word->start, (gssize)word->length);
        else if (starts_gap)
            g_string_append(text, "…");
    }
    return g_string_free(text, FALSE);
}

char *quern_rivals_fit(const QuernRivals *self, const char *label, QuernFitsFunc fits,
                       gpointer data)
{
    if (fits(label, data))
        return g_strdup(label);
    g_autoptr(GArray) words = split(self, label);
    guint n_kept = words->len;
    for (gboolean is_telling = FALSE; is_telling <= TRUE; is_telling++) {
        for (guint i = 0; i < words->len && n_kept > 1; i++) {
            Word *word = &g_array_index(words, Word, i);
            if (word->is_telling != is_telling)
                continue;
            word->is_lost = TRUE;
            g_autofree char *text = --n_kept <= MAX_KEPT_WORDS ? write_words(label, words) : NULL;
            if (text && fits(text, data))
                return g_steal_pointer(&text);
        }
    }
    return write_words(label, words);
}

int quern_limit_widths(const int *widths, guint n_widths, int room)
{
    for (int limit = room; limit > 0; limit--) {
        int sum = 0;
        for (guint i = 0; i < n_widths; i++)
            sum += MIN(widths[i], limit);
        if (sum <= room)
            return limit;
    }
    return 0;
}
