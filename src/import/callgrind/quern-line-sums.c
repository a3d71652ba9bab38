#include "import/callgrind/quern-line-sums.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WIDE __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))

/* Bit n stands for byte n from the start of a line. */
typedef guint64 ByteSet;

WIDE static inline ByteSet find(const char *line, char first, char last)
{
    ByteSet found = 0;
    for (guint offset = 0; offset < 64; offset += 32) {
        __m256i bytes = _mm256_loadu_si256((const void *)(line + offset));
        __m256i hits = first == last
                           ? _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(first))
                           : _mm256_andnot_si256(
                                 _mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(last)),
                                 _mm256_cmpgt_epi8(bytes, _mm256_set1_epi8((char)(first - 1))));
        found |= (ByteSet)(guint32)_mm256_movemask_epi8(hits) << offset;
    }
    return found;
}

/* The first of @stops at or after each of @starts. A carry runs up to it. */
static inline ByteSet find_next(ByteSet starts, ByteSet stops)
{
    return (starts + ~stops) & stops;
}

typedef struct {
    ByteSet ends; /* the newlines of the plain lines that come first */
    ByteSet digits;
    ByteSet spaces;
    ByteSet first_costs; /* where that of each line starts */
    ByteSet costs;       /* where those start that are not 0, or are the last of their line */
} Survey;

/* A plain line has one space between its fields. A cost is up to 7 digits; a position may also have
 * a sign, or be "*". */
WIDE static inline Survey survey(const char *line, guint n_positions)
{
    ByteSet newlines = find(line, '\n', '\n');
    ByteSet spaces = find(line, ' ', ' ');
    ByteSet digits = find(line, '0', '9');
    ByteSet gaps = newlines | spaces;
    ByteSet fields = gaps << 1 | 1;
    ByteSet lines = newlines << 1 | 1;
    ByteSet first_gaps = find_next(lines, gaps);
    ByteSet last_positions = n_positions == 2 ? first_gaps << 1 : lines;
    ByteSet last_gaps = find_next(last_positions, gaps);
    ByteSet marks = ((find(line, '+', '+') | find(line, '-', '-')) & digits >> 1) |
                    (find(line, '*', '*') & spaces >> 1);
    ByteSet too_long = digits & digits >> 1;
    too_long &= too_long >> 2;
    too_long &= too_long >> 4;
    ByteSet odd = ~(digits | (gaps & ~fields) | (marks & (lines | last_positions))) | too_long |
                  ((first_gaps | last_gaps) & newlines);
    ByteSet ends = newlines & ((odd & -odd) - 1);
    ByteSet plain = _bzhi_u64(G_MAXUINT64, 64 - (guint)_lzcnt_u64(ends));
    ByteSet idle = (find(line, '0', '0') & spaces >> 1) | lines | last_positions;
    return (Survey){ends, digits, spaces, last_gaps << 1, fields & ~idle & plain};
}

WIDE static inline guint32 read_number(const char *at, guint length)
{
    guint64 word;
    memcpy(&word, at, sizeof word);
    word = word << (64 - 8 * length) & 0x0f0f0f0f0f0f0f0fU;
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ffU;
    word = (word * 6553601 >> 16) & 0x0000ffff0000ffffU;
    return (guint32)(word * 42949672960001U >> 32);
}

/* Most costs are 0, and take no time. Nothing branches on a line's length or a number's, which a
 * processor could not foresee. */
WIDE static const char *add_lines(QuernLineSums *self, const char *line, const char *stop)
{
    guint widest = 0;
    while (line < stop && *line <= '9') {
        Survey sets = survey(line, self->n_positions);
        if (sets.ends == 0)
            break;
        for (ByteSet costs = sets.costs; costs != 0; costs &= costs - 1) {
            guint start = (guint)_tzcnt_u64(costs);
            ByteSet before = costs ^ (costs - 1);
            guint column = (guint)_mm_popcnt_u64((sets.spaces & before) >>
                                                 (63 - _lzcnt_u64(sets.first_costs & before)));
            self->costs[column] +=
                read_number(line + start, (guint)_tzcnt_u64(~sets.digits >> start));
            widest = MAX(widest, column);
        }
        self->n_lines += (guint32)_mm_popcnt_u64(sets.ends);
        line += 64 - _lzcnt_u64(sets.ends);
    }
    self->is_spoilt |= widest >= self->width;
    return line;
}
#endif

const char *quern_line_sums_add(QuernLineSums *self, const char *line, const char *stop)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return add_lines(self, line, stop);
#endif
    return line;
}
