/* Every call of a part that has one block per call, in the order of their returns. It is as long
 * as the run, so it lies in the arena's cold storage until a view asks for the true call tree. */
#pragma once

#include "base/quern-arena.h"
#include "base/quern-varint.h"

enum {
    QUERN_CALL_LOG_CHUNK = 64 * 1024
};

typedef struct QuernCallLog QuernCallLog;
struct QuernCallLog {
    QuernArena *arena; /* borrowed */
    guint width;
    GArray *chunks;  /* QuernColdBytes, each of whole records */
    guint8 *pending; /* NULL once the log is closed */
    guint8 *cursor;
    /* If it is set, the calls are on another machine, and this gives a log that has them; or NULL.
     */
    const QuernCallLog *(*fetch)(gpointer holder);
    gpointer holder;
};

typedef struct {
    guint32 block;
    guint64 n_callees;              /* the calls before it that it made itself */
    gint64 costs[QUERN_MAX_EVENTS]; /* inclusive, by the part's columns */
} QuernLoggedCall;

QuernCallLog *quern_call_log_new(QuernArena *arena, guint width);
void quern_call_log_free(QuernCallLog *self);
void quern_call_log_flush(QuernCallLog *self);
void quern_call_log_close(QuernCallLog *self);

QUERN_HOT_INLINE void quern_call_log_add(QuernCallLog *self, guint32 block, guint64 n_callees,
                                         const gint64 *costs, guint width)
{
    guint8 *out = quern_write_varint(quern_write_varint(self->cursor, block), n_callees);
    for (guint i = 0; i < width; i++)
        out = quern_write_varint(out, quern_zigzag((guint64)costs[i]));
    self->cursor = out;
    if (G_UNLIKELY(out >= self->pending + QUERN_CALL_LOG_CHUNK))
        quern_call_log_flush(self);
}

typedef void (*QuernLoggedCallFunc)(const QuernLoggedCall *call, gpointer user_data);
/* The log must be closed. From the last return to the first, so that each call comes before those
 * it made. Stops at a chunk that cannot be read back. */
void quern_call_log_replay(const QuernCallLog *self, QuernLoggedCallFunc func, gpointer user_data);
