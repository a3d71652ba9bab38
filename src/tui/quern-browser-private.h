/* Shared by quern-browser.c, its input (-input.c) and its drawing (-draw.c). */
#pragma once

#include "tui/quern-view.h"

/* What a click on a tab or on the footer stands for. */
typedef struct {
    QuernRect rect;
    QuernKeyCode key;
} QuernButton;

/* Where the user was before a step. */
typedef struct {
    QuernViewId view;
    QuernFunctionRef *function;
} QuernStep;

struct QuernBrowser {
    GMainLoop *loop;
    QuernSession *session;
    QuernOpener *opener;
    char *failure;
    int ending_signal;

    QuernView *views[QUERN_N_VIEWS];
    QuernViewId current;
    QuernViewId beside; /* the function list, on a wide terminal */
    QuernViewId before_help;
    GArray *steps;
    gboolean shows_values;
    char *search;

    GArray *held_keys; /* typed ahead of the rows that they are meant for */
    gint64 hold_time;
    gboolean has_had_input;
    char *message;
    QuernPrompt *prompt;
    QuernPopup *popup;
    QuernView *sorted_view; /* of the popup of columns */
    QuernGrid *sorted_grid;

    guint draw_source;
    QuernRect rects[QUERN_N_VIEWS]; /* empty for a view that is out of sight */
    GArray *buttons;
};

void quern_browser_draw(gpointer browser);
gboolean quern_browser_has_view(const QuernBrowser *self, QuernViewId view);
void quern_view_freshen(QuernView *self);
void quern_browser_take_held_keys(QuernBrowser *self);
void quern_browser_take_key(QuernKeyCode key, gpointer browser);
void quern_browser_take_mouse(int x, int y, int wheel, gboolean is_double, gpointer browser);
/* Lends the terminal to ssh for its questions. Says why, if it fails. */
gboolean quern_browser_connect(QuernBrowser *self, const char *const *locations);
void quern_browser_offer_comparing(QuernBrowser *self);
