/* Profile a Program: asks what to run, and starts it in a recording bar. */
#pragma once

#include "gtk/app/quern-record-bar.h"
#include "profile/quern-profile.h"

#define QUERN_TYPE_RECORD_WINDOW (quern_record_window_get_type())
G_DECLARE_FINAL_TYPE(QuernRecordWindow, quern_record_window, QUERN, RECORD_WINDOW, AdwWindow)

/* @settings may be NULL. */
GtkWindow *quern_record_window_new(QuernRecordBar *bar, GSettings *settings);
/* Only fills the form in, as for the run of @profile. */
void quern_record_window_propose(QuernRecordWindow *self, const QuernProfile *profile,
                                 gboolean with_stacks);
