#include "tui/quern-screen.h"

#include "code/quern-name.h"

#include <math.h>
#include <wchar.h>

enum {
    PAIR_MATCH = QUERN_INK_WARNING + 1,
    PAIR_CURSOR,
    FIRST_FREE_PAIR,
    MAX_PAIRS = 64,
    N_SHADES = 2,
};

/* Like curses' own state, these describe the process's one terminal. */
static gboolean is_unicode;
static gboolean is_colored;
static short pairs[MAX_PAIRS][2];
static short n_pairs = FIRST_FREE_PAIR;

static gboolean has_many_colors(void)
{
    return COLORS >= 256;
}

void quern_screen_init(void)
{
    const char *no_color = g_getenv("NO_COLOR");
    is_unicode = g_get_charset(NULL);
    is_colored = !(no_color && *no_color) && has_colors() && start_color() == OK &&
                 use_default_colors() == OK;
    if (!is_colored)
        return;
    init_pair(QUERN_INK_ACCENT, has_many_colors() ? 32 : COLOR_CYAN, -1);
    init_pair(QUERN_INK_HEAT, has_many_colors() ? 166 : COLOR_RED, -1);
    init_pair(QUERN_INK_WARNING, has_many_colors() ? 130 : COLOR_RED, -1);
    init_pair(PAIR_CURSOR, has_many_colors() ? 231 : COLOR_WHITE,
              has_many_colors() ? 26 : COLOR_BLUE);
    init_pair(PAIR_MATCH, has_many_colors() ? 231 : COLOR_WHITE,
              has_many_colors() ? 91 : COLOR_MAGENTA);
}

gboolean quern_screen_has_colors(void)
{
    return is_colored;
}

attr_t quern_screen_ink(QuernInk ink)
{
    return is_colored ? (attr_t)COLOR_PAIR((int)ink) : A_NORMAL;
}

attr_t quern_screen_match(void)
{
    return A_BOLD | (is_colored ? (attr_t)COLOR_PAIR(PAIR_MATCH) : A_UNDERLINE);
}

attr_t quern_screen_cursor(void)
{
    return A_BOLD | (is_colored ? (attr_t)COLOR_PAIR(PAIR_CURSOR) : A_NORMAL);
}

/* The nearest colour of the terminal's, after mixing in some white. */
static short approximate(guint32 color, double whiteness)
{
    int cube = 0;
    int primaries = 0;
    for (int channel = 0; channel < 3; channel++) {
        double level = (color >> (16 - 8 * channel) & 0xff) * (1 - whiteness) + 255 * whiteness;
        cube = cube * 6 + (int)CLAMP(round((level - 55) / 40), 0, 5);
        primaries |= ((color >> (16 - 8 * channel) & 0xff) > 120) << channel;
    }
    return (short)(has_many_colors()         ? 16 + cube
                   : primaries == COLOR_BLUE ? COLOR_CYAN
                                             : primaries);
}

static attr_t ensure_pair(short ink, short paper)
{
    short pair = FIRST_FREE_PAIR;
    while (pair < n_pairs && (pairs[pair][0] != ink || pairs[pair][1] != paper))
        pair++;
    if (pair == n_pairs && pair < MAX_PAIRS && init_pair(pair, ink, paper) == OK) {
        pairs[pair][0] = ink;
        pairs[n_pairs++][1] = paper;
    }
    return pair < n_pairs ? (attr_t)COLOR_PAIR(pair) : A_NORMAL;
}

attr_t quern_screen_fill(guint32 color, guint shade)
{
    return is_colored ? ensure_pair(has_many_colors() ? 16 : COLOR_BLACK,
                                    approximate(color, shade % N_SHADES ? 0.42 : 0.2))
                      : A_REVERSE;
}

attr_t quern_screen_tint(guint32 color)
{
    return is_colored ? ensure_pair(approximate(color, 0), -1) : A_NORMAL;
}

static void append_ascii(GString *text, gunichar character)
{
    static const char *const stand_ins[][2] = {
        {"≈", "~"},  {"…", "~"},  {"·", "-"},  {"›", ">"}, {"→", "->"}, {"←", "<-"},  {"↔", "<->"},
        {"↪", "=>"}, {"↑", "^"},  {"↓", "v"},  {"▸", "+"}, {"▾", "-"},  {"▴", "^"},   {"●", "*"},
        {"█", "#"},  {"░", "."},  {"▏", "|"},  {"│", "|"}, {"─", "-"},  {"┌", "+"},   {"└", "+"},
        {"┐", "+"},  {"┘", "+"},  {"↻", "@"},  {"⤷", "-"}, {"×", "x"},  {"⋯", "..."}, {"µ", "u"},
        {"’", "'"},  {"“", "\""}, {"”", "\""}, {"▁", "_"}, {"▂", "."},  {"▃", "-"},   {"▄", "="},
        {"▅", "+"},  {"▆", "*"},  {"▇", "#"},
    };
    char utf8[8] = {0};
    g_unichar_to_utf8(character, utf8);
    for (gsize i = 0; i < G_N_ELEMENTS(stand_ins); i++) {
        if (g_str_equal(utf8, stand_ins[i][0])) {
            g_string_append(text, stand_ins[i][1]);
            return;
        }
    }
    g_autofree char *plain = g_str_to_ascii(utf8, "C");
    g_string_append(text, plain);
}

/* The characters as the terminal will get them. Each has a width. */
static gunichar *convert(const char *text, glong *length)
{
    g_autoptr(GString) fitted = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (character >= 0x80 && !is_unicode)
            append_ascii(fitted, character);
        else
            g_string_append_unichar(fitted, wcwidth((wchar_t)character) < 0 ? '?' : character);
    }
    return g_utf8_to_ucs4_fast(fitted->str, -1, length);
}

static int measure(const gunichar *characters, glong length)
{
    int width = 0;
    for (glong i = 0; i < length; i++)
        width += wcwidth((wchar_t)characters[i]);
    return width;
}

int quern_screen_measure(const char *text)
{
    glong length;
    g_autofree gunichar *characters = convert(text, &length);
    return measure(characters, length);
}

/* How many characters fit @room, counted from the start, or with @step -1 from the end. */
static int count_fitting(const gunichar *characters, glong length, int room, int step)
{
    int count = 0;
    while (count < length &&
           (room -= wcwidth((wchar_t)characters[step > 0 ? count : length - 1 - count])) >= 0)
        count++;
    return count;
}

static void put(const gunichar *characters, glong length)
{
    G_STATIC_ASSERT(sizeof(wchar_t) == sizeof(gunichar));
    if (length > 0)
        waddnwstr(stdscr, (const wchar_t *)characters, (int)length);
}

int quern_screen_write(QuernRect rect, const char *text, attr_t style, QuernFit fit)
{
    if (rect.width <= 0 || rect.height <= 0)
        return 0;
    glong length;
    g_autofree gunichar *characters = convert(text, &length);
    int width = measure(characters, length);
    wattrset(stdscr, (int)style);
    mvwhline(stdscr, rect.y, rect.x, ' ' | style, rect.width);
    wmove(stdscr, rect.y, rect.x + (fit == QUERN_FIT_RIGHT ? MAX(rect.width - width, 0) : 0));
    if (width <= rect.width || fit == QUERN_FIT_CLIP) {
        put(characters, count_fitting(characters, length, rect.width, 1));
        return MIN(width, rect.width);
    }
    int n_last =
        fit == QUERN_FIT_MIDDLE ? count_fitting(characters, length, (rect.width - 1) / 2, -1) : 0;
    int room = rect.width - 1 - measure(characters + length - n_last, n_last);
    put(characters, count_fitting(characters, length, room, 1));
    put((const gunichar[]){is_unicode ? 0x2026 : '~'}, 1);
    put(characters + length - n_last, n_last);
    return rect.width;
}

void quern_screen_append(QuernRect *line, const char *text, attr_t style)
{
    quern_screen_write(quern_rect_take_columns(line, quern_screen_measure(text)), text, style,
                       QUERN_FIT_LEFT);
}

void quern_screen_repeat(QuernRect rect, const char *mark, attr_t style)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (int i = 0; i < rect.width; i++)
        g_string_append(line, mark);
    while (rect.height > 0)
        quern_screen_write(quern_rect_take_lines(&rect, 1), line->str, style, QUERN_FIT_CLIP);
}

void quern_screen_write_bar(QuernRect rect, double share, attr_t style)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    int length = (int)round(MIN(fabs(share), 1) * rect.width * 8);
    quern_screen_repeat(quern_rect_take_columns(&rect, (length + (is_unicode ? 0 : 4)) / 8), "█",
                        style);
    quern_screen_write(rect, is_unicode ? eighths[length % 8] : "", style, QUERN_FIT_CLIP);
}

/* The next line may be out of sight, and "2.00" is not "2.00 MiB". */
static gboolean is_before_unit(const char *text, const char *space)
{
    return space > text && g_ascii_isdigit(space[-1]) &&
           g_unichar_isalpha(g_utf8_get_char(space + 1));
}

GPtrArray *quern_screen_wrap(const char *text, int width)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    while (*text) {
        const char *end = text;
        const char *space = NULL;
        for (int used = 0; *end && *end != '\n'; end = g_utf8_next_char(end)) {
            char character[8] = {0};
            space = *end == ' ' && !is_before_unit(text, end) ? end : space;
            used += quern_screen_measure(g_utf8_strncpy(character, end, 1));
            if (used > width && end > text) {
                end = space && space > text ? space : end;
                break;
            }
        }
        g_ptr_array_add(lines, g_strndup(text, (gsize)(end - text)));
        text = end + (*end == ' ' || *end == '\n');
    }
    return lines;
}

void quern_screen_write_wrapped(QuernRect *rect, const char *text, attr_t style, int max_lines)
{
    g_autoptr(GPtrArray) lines = quern_screen_wrap(text, rect->width);
    for (guint i = 0; i < lines->len && (int)i < max_lines; i++)
        quern_screen_write(quern_rect_take_lines(rect, 1), lines->pdata[i], style, QUERN_FIT_LEFT);
}

void quern_screen_write_placeholder(QuernRect rect, const char *text)
{
    int width = MIN(quern_screen_measure(text), rect.width - 4);
    quern_rect_take_lines(&rect, (rect.height - 1) / 3);
    quern_rect_take_columns(&rect, (rect.width - width) / 2);
    rect.width = MAX(width, 0);
    quern_screen_write_wrapped(&rect, text, A_NORMAL, rect.height);
}

static gboolean fits(const char *text, gpointer width)
{
    return quern_screen_measure(text) <= *(const int *)width;
}

char *quern_screen_fit_name(const char *label, int width)
{
    return quern_name_fit(label, fits, &width);
}
