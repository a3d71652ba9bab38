/* Some bytes of a chunk, and taking lines and words off them. */
#pragma once

#include "base/quern-basics.h"

typedef struct {
    const char *start;
    const char *end;
} QuernTextPiece;

static inline gsize quern_piece_measure(QuernTextPiece self)
{
    return (gsize)(self.end - self.start);
}

static inline gboolean quern_piece_starts_with(QuernTextPiece self, const char *prefix)
{
    return quern_piece_measure(self) >= strlen(prefix) &&
           memcmp(self.start, prefix, strlen(prefix)) == 0;
}

static inline QuernTextPiece quern_piece_without_mark(const char *bytes, gsize length)
{
    QuernTextPiece self = {bytes, bytes + length};
    self.start += quern_piece_starts_with(self, "\xef\xbb\xbf") ? 3 : 0;
    return self;
}

/* Whether its lines end in a carriage return alone, so that they would be read as one. */
static inline gboolean quern_piece_has_only_returns(QuernTextPiece self)
{
    while (self.end > self.start && g_ascii_isspace(self.end[-1]))
        self.end--;
    gsize length = quern_piece_measure(self);
    return memchr(self.start, '\r', length) && !memchr(self.start, '\n', length);
}

/* Without its end, and the white space before that. @self is not empty. */
QUERN_HOT_INLINE QuernTextPiece quern_piece_take_line(QuernTextPiece *self)
{
    const char *newline = memchr(self->start, '\n', quern_piece_measure(*self));
    QuernTextPiece line = {self->start, newline ? newline : self->end};
    self->start = newline ? newline + 1 : self->end;
    while (line.end > line.start && (guint8)line.end[-1] <= ' ')
        line.end--;
    return line;
}

/* Empty at the end. */
QUERN_HOT_INLINE QuernTextPiece quern_piece_take_word(QuernTextPiece *self)
{
    while (self->start < self->end && (guint8)*self->start <= ' ')
        self->start++;
    QuernTextPiece word = {self->start, self->start};
    while (word.end < self->end && (guint8)*word.end > ' ')
        word.end++;
    self->start = word.end;
    return word;
}

/* Takes the digits at its start. Returns FALSE if there are none, or too many for a gint64. */
QUERN_HOT_INLINE gboolean quern_piece_take_number(QuernTextPiece *self, gint64 *number)
{
    const char *first = self->start;
    guint64 value = 0;
    for (; self->start < self->end && (guint)(*self->start - '0') < 10; self->start++)
        value = value * 10 + (guint)(*self->start - '0');
    *number = (gint64)value;
    return self->start > first &&
           (self->start - first < 19 || (self->start - first == 19 && value <= G_MAXINT64));
}
