/* The lines of `perf script`. */
#pragma once

#include "import/quern-text-piece.h"

typedef struct {
    QuernTextPiece command;
    gint64 pid; /* 0 if it is not given */
    gint64 tid;
    gint64 time; /* in microseconds, or -1 */
    gint64 period;
    QuernTextPiece event; /* may be empty */
    QuernTextPiece rest;  /* a tracepoint's arguments, or the only frame */
} QuernPerfSample;

typedef struct {
    guint64 address;
    guint64 offset; /* in its symbol; G_MAXUINT64 if it is not given */
    QuernTextPiece symbol;
    QuernTextPiece object; /* may be empty */
    gboolean is_inlined;
} QuernPerfFrame;

/* Each returns FALSE for another kind of line. */
gboolean quern_perf_read_sample(QuernTextPiece line, QuernPerfSample *sample);
gboolean quern_perf_read_frame(QuernTextPiece line, QuernPerfFrame *frame);
/* What -F +srcline adds under a frame. @number is 0 if it has none. */
gboolean quern_perf_read_source_line(QuernTextPiece line, QuernTextPiece *file, guint32 *number);
