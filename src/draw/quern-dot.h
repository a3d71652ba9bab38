/* graphviz, in a child process: it is not thread-safe, cannot be cancelled, and may exit. The child
 * is quern-layout, which reads one GVariant on standard input. */
#pragma once

#include <gio/gio.h>

/* Whether it runs sideways; boxes of a width and height; edges between them, with a weight. */
#define QUERN_DOT_LAYOUT_REQUEST "(ba(dd)a(uuu))"
/* Width and height; the middle of each box; each edge as a start and then cubic curves. */
#define QUERN_DOT_LAYOUT_REPLY "(dda(dd)aa(dd))"
/* Sideways; nodes with lines of text and a colour; edges with the same, a width, and dashes; a
 * heading. The reply is a DOT file. */
#define QUERN_DOT_TEXT_REQUEST "(ba(su)a(uusudb)s)"

enum {
    QUERN_DOT_TIME_LIMIT = 10 /* seconds */
};

/* Each takes a floating request. */
GVariant *quern_dot_lay_out(GVariant *request, GCancellable *cancellable, GError **error);
GBytes *quern_dot_write(GVariant *request, GCancellable *cancellable, GError **error);
