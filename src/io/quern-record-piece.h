/* One dump of a recording, and the joining of several into one part of a profile. */
#pragma once

#include <gio/gio.h>

typedef struct {
    char *path;
    GMatchInfo *header;
    char *header_text;
    char *command;
    char *trigger;
    guint64 number;
    guint64 thread; /* 0 unless threads are kept apart */
    char *totals;   /* NULL if the dump is cut */
    gsize body_end;
} QuernPiece;

/* NULL if the file is missing, or ends before its header does. */
QuernPiece *quern_piece_read(const char *path);
void quern_piece_free(QuernPiece *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernPiece, quern_piece_free)

/* Writes @pieces, which are successive dumps of one program, as one part. Unless @is_whole it gets
 * no closing line, so that every reader takes it as cut. */
gboolean quern_pieces_write_part(const GPtrArray *pieces, guint number, const char *trigger,
                                 gboolean is_whole, GOutputStream *out, GError **error);
