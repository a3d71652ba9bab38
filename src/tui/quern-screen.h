/* Writing on the screen, with the colours and characters that the terminal has. */
#pragma once

#include "tui/quern-terminal.h"

typedef struct {
    int x;
    int y;
    int width;
    int height;
} QuernRect;

static inline gboolean quern_rect_contains(QuernRect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/* Takes lines off the top of @rect, and returns them. */
static inline QuernRect quern_rect_take_lines(QuernRect *rect, int n_lines)
{
    QuernRect taken = {rect->x, rect->y, rect->width, CLAMP(n_lines, 0, rect->height)};
    rect->y += taken.height;
    rect->height -= taken.height;
    return taken;
}

/* Takes columns off its left. */
static inline QuernRect quern_rect_take_columns(QuernRect *rect, int n_columns)
{
    QuernRect taken = {rect->x, rect->y, CLAMP(n_columns, 0, rect->width), rect->height};
    rect->x += taken.width;
    rect->width -= taken.width;
    return taken;
}

/* The terminal's own ink and paper are kept, and colours are of middle brightness, so all of them
 * read on light and on dark. */
typedef enum {
    QUERN_INK_ACCENT = 1,
    QUERN_INK_HEAT,
    QUERN_INK_WARNING,
} QuernInk;

void quern_screen_init(void);
attr_t quern_screen_ink(QuernInk ink);
/* Text on a tint of @color (0xRRGGBB), in one of a few shades. Reverse video without colours. */
attr_t quern_screen_fill(guint32 color, guint shade);
/* @color itself as ink. */
attr_t quern_screen_tint(guint32 color);
/* Fills that stand out among those. */
attr_t quern_screen_match(void);
attr_t quern_screen_cursor(void);
gboolean quern_screen_has_colors(void);

typedef enum {
    QUERN_FIT_LEFT,
    QUERN_FIT_RIGHT,
    QUERN_FIT_MIDDLE, /* to the left, and cut in its middle */
    QUERN_FIT_CLIP,   /* to the left, and cut with no mark */
} QuernFit;

/* All text is printable UTF-8. */
int quern_screen_measure(const char *text);
char *quern_screen_fit_name(const char *label, int width);
/* Fills the first line of @rect, and returns the width of the text in it. */
int quern_screen_write(QuernRect rect, const char *text, attr_t style, QuernFit fit);
/* Writes at the left of @line, and takes that off it. */
void quern_screen_append(QuernRect *line, const char *text, attr_t style);
void quern_screen_repeat(QuernRect rect, const char *mark, attr_t style);
void quern_screen_write_bar(QuernRect rect, double share, attr_t style);
/* Lines of at most @width, broken at spaces where it can. */
GPtrArray *quern_screen_wrap(const char *text, int width);
/* Wraps @text into the top of @rect, and takes those lines off it. */
void quern_screen_write_wrapped(QuernRect *rect, const char *text, attr_t style, int max_lines);
/* A sentence in the middle of an empty view. */
void quern_screen_write_placeholder(QuernRect rect, const char *text);
