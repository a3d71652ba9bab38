/* One view of the browser, and what it may ask of the browser. */
#pragma once

#include "base/quern-worker.h"
#include "session/quern-opener.h"
#include "tui/quern-grid.h"
#include "tui/quern-popup.h"
#include "tui/quern-prompt.h"

typedef struct QuernBrowser QuernBrowser;
typedef struct QuernView QuernView;

typedef struct {
    gsize size; /* of a struct that starts with a QuernView, and is zeroed */
    void (*init)(QuernView *self);
    void (*dispose)(QuernView *self);
    /* Asks its workers for what it shows. Called while it is in sight, after anything changed. */
    void (*request)(QuernView *self);
    /* Optional: the user has gone to another function. */
    void (*start_over)(QuernView *self);
    void (*draw)(QuernView *self, QuernRect rect, gboolean has_focus);
    /* Returns FALSE to leave the action to the browser. */
    gboolean (*act)(QuernView *self, QuernAction action);
    /* Returns whether it hit something that a double click activates. */
    gboolean (*click)(QuernView *self, int x, int y, int wheel);
} QuernViewClass;

struct QuernView {
    const QuernViewClass *klass;
    QuernViewId id;
    QuernBrowser *browser;
    QuernSession *session;
    GPtrArray *workers; /* its own; the browser frees them */
    gboolean is_stale;  /* set it to have it request anew */
};

extern const QuernViewClass quern_functions_view, quern_calls_view, quern_tree_view,
    quern_flame_view, quern_code_view, quern_choice_view, quern_text_view;

QuernWorker *quern_view_add_worker(QuernView *self, QuernResultFunc on_result, gpointer owner);

/* NULL until there is one. */
QuernTable *quern_functions_view_get_table(QuernView *view);

/* For results that come between keys. */
void quern_browser_queue_draw(QuernBrowser *self);
gboolean quern_browser_shows_values(const QuernBrowser *self);
/* Goes to a function and a view, in a way that Back undoes. */
void quern_browser_follow(QuernBrowser *self, const QuernCosts *costs, guint32 row,
                          QuernViewId view);
/* In the status line, until the next key. It may hold raw text. */
void quern_browser_say(QuernBrowser *self, const char *message);
/* Each takes its argument. */
void quern_browser_ask(QuernBrowser *self, QuernPrompt *prompt);
void quern_browser_offer(QuernBrowser *self, QuernPopup *popup);
/* Lets the user pick the order of @grid, and then makes @view stale. */
void quern_browser_offer_sort(QuernView *view, QuernGrid *grid);
