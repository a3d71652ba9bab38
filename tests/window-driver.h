/* Works a real window as a user does, with xdotool, and reads back what is on screen. */
#pragma once

#include "gtk/app/quern-window.h"
#include "gtk/widgets/quern-table-view.h"

/* Runs the main loop until @condition holds. The limit is there to end a failing test. */
#define wait_until(condition)                                                                      \
    do {                                                                                           \
        gint64 deadline_ = g_get_monotonic_time() + 30 * G_TIME_SPAN_SECOND;                       \
        while (!(condition) && keep_waiting(deadline_, #condition, __LINE__))                      \
            run_briefly();                                                                         \
    } while (0)

void run_briefly(void);
/* Past the deadline, prints what is on screen and aborts. */
gboolean keep_waiting(gint64 deadline, const char *condition, int line);

/* So that what was just changed has its place on screen. */
void await_layout(GtkWidget *widget);
/* Waits until @window is up, and gives it the keyboard. */
void focus_window(gpointer window);
/* Another toplevel of this type that is on screen, or NULL. */
gpointer find_window(GType type);

/* Words for xdotool, such as "key ctrl+f". */
void xdotool(const char *format, ...) G_GNUC_PRINTF(1, 2);
void click_point(GtkWidget *widget, int x, int y, int n_clicks);
/* Moves the pointer there, and goes on with @words for xdotool. */
void press_at(GtkWidget *widget, int x, int y, const char *words);
void click_at(GtkWidget *widget, int x, int n_clicks);
void click(GtkWidget *widget);

/* Answers the file chooser, once it is there. */
void choose_file(const char *path);

typedef gboolean (*WidgetTest)(GtkWidget *widget, gconstpointer data);

/* The first that passes, from @widget down, or NULL. */
GtkWidget *find_widget(GtkWidget *widget, WidgetTest test, gconstpointer data);
/* The view with this id, or the widget that has it in a template. */
gpointer find_by_id(gpointer root, const char *id);
/* A label or table cell on screen whose text has @text in it, or NULL. */
GtkWidget *find_text(gpointer root, const char *text);
/* The same for a text that is exactly @text, once it is there. */
GtkWidget *await_exactly(gpointer root, const char *text);

QuernTableView *find_table(gpointer root, const char *id);
/* Whether the cells of a row, joined by " | ", start with @text. */
gboolean row_starts(QuernTableView *view, guint position, const char *text);
guint count_rows(QuernTableView *view);

/* Whether the clipboard has text with @text in it. */
gboolean clipboard_has(const char *text);
