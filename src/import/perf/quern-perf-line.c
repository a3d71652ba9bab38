#include "import/perf/quern-perf-line.h"

enum {
    /* The kernel cuts a command at 15 bytes. */
    MAX_COMMAND_WORDS = 16
};

static gboolean take_character(QuernTextPiece *word, char character)
{
    gboolean is_there = word->start < word->end && *word->start == character;
    word->start += is_there;
    return is_there;
}

/* perf writes -1 for a task that it does not know. */
static gboolean take_id(QuernTextPiece *word, gint64 *id)
{
    gboolean is_negative = take_character(word, '-');
    gboolean is_number = quern_piece_take_number(word, id);
    *id = is_negative ? 0 : *id;
    return is_number;
}

static gboolean read_ids(QuernTextPiece word, QuernPerfSample *sample)
{
    sample->pid = 0;
    if (!take_id(&word, &sample->tid))
        return FALSE;
    if (take_character(&word, '/')) {
        sample->pid = sample->tid;
        if (!take_id(&word, &sample->tid))
            return FALSE;
    }
    return word.start == word.end;
}

static gboolean is_processor(QuernTextPiece word)
{
    return take_character(&word, '[') && take_id(&word, &(gint64){0}) &&
           take_character(&word, ']') && word.start == word.end;
}

static gboolean read_time(QuernTextPiece word, gint64 *time)
{
    gint64 seconds;
    gint64 fraction;
    if (!quern_piece_take_number(&word, &seconds) || seconds > G_MAXINT64 / G_USEC_PER_SEC / 2 ||
        !take_character(&word, '.'))
        return FALSE;
    const char *digits = word.start;
    if (!quern_piece_take_number(&word, &fraction))
        return FALSE;
    for (gssize n_digits = word.start - digits; n_digits != 6; n_digits += n_digits < 6 ? 1 : -1)
        fraction = n_digits < 6 ? fraction * 10 : fraction / 10;
    *time = seconds * G_USEC_PER_SEC + fraction;
    return take_character(&word, ':') && word.start == word.end;
}

static gboolean is_event(QuernTextPiece word)
{
    return quern_piece_measure(word) > 1 && word.end[-1] == ':' && !read_time(word, &(gint64){0});
}

/* What follows the thread: "[cpu] time: period event:", of which any may be missing. */
static gboolean read_fields(QuernTextPiece rest, QuernPerfSample *sample)
{
    QuernTextPiece word = quern_piece_take_word(&rest);
    word = is_processor(word) ? quern_piece_take_word(&rest) : word;
    if (!read_time(word, &sample->time))
        sample->time = -1;
    else
        word = quern_piece_take_word(&rest);
    sample->rest = (QuernTextPiece){word.start, rest.end};
    QuernTextPiece digits = word;
    gboolean has_period =
        quern_piece_take_number(&digits, &sample->period) && digits.start == digits.end;
    word = has_period ? quern_piece_take_word(&rest) : word;
    gboolean has_event = is_event(word);
    /* With no event after it, a number may be the address of the only frame. */
    if (!has_period || (!has_event && word.start < word.end))
        sample->period = 1;
    sample->event = (QuernTextPiece){word.start, has_event ? word.end - 1 : word.start};
    sample->rest = has_event || word.start == word.end ? rest : sample->rest;
    return has_event || sample->time >= 0;
}

/* A command can look like anything, so the fields are sought after each of its words. */
gboolean quern_perf_read_sample(QuernTextPiece line, QuernPerfSample *sample)
{
    QuernPerfSample found = {.command = quern_piece_take_word(&line)};
    gboolean is_found = FALSE;
    for (guint i = 0; i < MAX_COMMAND_WORDS && line.start < line.end; i++) {
        QuernTextPiece word = quern_piece_take_word(&line);
        if (read_ids(word, &found) && read_fields(line, &found) && (!is_found || found.time >= 0)) {
            *sample = found;
            is_found = TRUE;
            if (found.time >= 0)
                break;
        }
        found.command.end = word.end;
    }
    return is_found;
}

static gboolean read_hexadecimal(QuernTextPiece word, guint64 *number)
{
    *number = 0;
    for (const char *at = word.start; at < word.end; at++) {
        if (!g_ascii_isxdigit(*at))
            return FALSE;
        *number = *number << 4 | (guint)g_ascii_xdigit_value(*at);
    }
    return word.start < word.end && quern_piece_measure(word) <= 16;
}

/* Both a symbol and an object can have spaces and parentheses. */
static QuernTextPiece take_object(QuernTextPiece *text)
{
    guint depth = 0;
    for (const char *at = text->end;
         text->start < text->end && text->end[-1] == ')' && --at > text->start;) {
        depth += *at == ')';
        if (*at != '(' || --depth > 0)
            continue;
        if (at[-1] != ' ')
            break;
        QuernTextPiece object = {at + 1, text->end - 1};
        text->end = at - 1;
        return object;
    }
    return (QuernTextPiece){text->end, text->end};
}

gboolean quern_perf_read_frame(QuernTextPiece line, QuernPerfFrame *frame)
{
    if (!read_hexadecimal(quern_piece_take_word(&line), &frame->address))
        return FALSE;
    frame->object = take_object(&line);
    frame->is_inlined = quern_piece_measure(frame->object) == strlen("inlined") &&
                        quern_piece_starts_with(frame->object, "inlined");
    frame->object.end = frame->is_inlined ? frame->object.start : frame->object.end;
    while (take_character(&line, ' '))
        continue;
    const char *plus = memrchr(line.start, '+', quern_piece_measure(line));
    if (plus && quern_piece_starts_with((QuernTextPiece){plus, line.end}, "+0x") &&
        read_hexadecimal((QuernTextPiece){plus + 3, line.end}, &frame->offset))
        line.end = plus;
    else
        frame->offset = G_MAXUINT64;
    frame->symbol = line;
    return TRUE;
}

/* "  main.c:17", perhaps with a remark in parentheses; or "  libc.so.6[27249]". */
gboolean quern_perf_read_source_line(QuernTextPiece line, QuernTextPiece *file, guint32 *number)
{
    if (!quern_piece_starts_with(line, "  ") || quern_piece_measure(line) == 2 ||
        line.start[2] == ' ')
        return FALSE;
    line.start += 2;
    take_object(&line);
    const char *colon = g_strrstr_len(line.start, line.end - line.start, ":");
    QuernTextPiece digits = {colon ? colon + 1 : line.end, line.end};
    gint64 value = 0;
    gboolean has_line = quern_piece_take_number(&digits, &value) && digits.start == digits.end;
    *file = (QuernTextPiece){line.start, colon ? colon : line.start};
    *number = has_line && value <= G_MAXINT32 && *line.start != '?' ? (guint32)value : 0;
    return has_line || (line.start < line.end && strchr("]?", line.end[-1]));
}
