/* A program that runs under Callgrind, shown as a bar with Dump Now and Stop.
 *
 * Signals: "changed" when one starts or ends; "recorded" with the path of its profile. */
#pragma once

#include "io/quern-record.h"

#include <adwaita.h>

#define QUERN_TYPE_RECORD_BAR (quern_record_bar_get_type())
G_DECLARE_FINAL_TYPE(QuernRecordBar, quern_record_bar, QUERN, RECORD_BAR, GtkBox)

/* Not while one runs. */
gboolean quern_record_bar_start(QuernRecordBar *self, const QuernRecordOptions *options,
                                GError **error);
/* As the last time that there was a "recorded". */
gboolean quern_record_bar_start_again(QuernRecordBar *self, GError **error);
/* The file that is being recorded, or NULL. */
const char *quern_record_bar_get_profile(QuernRecordBar *self);
/* Writes the profile so far to that file. */
void quern_record_bar_dump_async(QuernRecordBar *self, GObject *source,
                                 GAsyncReadyCallback callback);
