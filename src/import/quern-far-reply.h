/* Reads an answer of quern-far-protocol.h as it comes. Nothing in it is trusted. */
#pragma once

#include <glib.h>

typedef void (*QuernFarProgressFunc)(guint64 n_read, gpointer user_data);

typedef struct {
    QuernFarProgressFunc on_progress; /* may be NULL */
    gpointer user_data;
    gboolean is_greeted;
    gboolean is_garbled;
    gboolean is_stored;
    guint64 start;
    guint64 token;
    guint64 n_details;
    guint64 size;
    GString *line;
    struct ZSTD_DCtx_s *stream; /* once the bytes come */
    GString *bytes;
} QuernFarReply;

void quern_far_reply_init(QuernFarReply *self, QuernFarProgressFunc on_progress,
                          gpointer user_data);
void quern_far_reply_clear(QuernFarReply *self);
void quern_far_reply_feed(QuernFarReply *self, const char *bytes, gsize length);
/* NULL unless they are whole. */
GBytes *quern_far_reply_steal_bytes(QuernFarReply *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernFarReply, quern_far_reply_clear)
