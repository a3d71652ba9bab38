/* Edit, run, compare: a window's actions to record a program, to dump it, and to run it again. */
#pragma once

#include "gtk/app/quern-record-bar.h"
#include "session/quern-opener.h"

#define QUERN_TYPE_PROFILING_LOOP (quern_profiling_loop_get_type())
G_DECLARE_FINAL_TYPE(QuernProfilingLoop, quern_profiling_loop, QUERN, PROFILING_LOOP, GObject)

/* @bar is in @window. The result must be disposed of when that closes. */
QuernProfilingLoop *quern_profiling_loop_new(GtkApplicationWindow *window, QuernRecordBar *bar,
                                             QuernOpener *opener);
