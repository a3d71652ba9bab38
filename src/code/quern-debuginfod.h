/* Fetches from the servers in DEBUGINFOD_URLS, and does nothing unless that is set. Blocks, until
 * the thread's current GCancellable ends it. The files are kept in libdebuginfod's cache. */
#pragma once

#include "base/quern-basics.h"

/* @size is 0 if it is not known. */
typedef void (*QuernFetchFunc)(guint64 n_fetched, guint64 size, gpointer user_data);

gboolean quern_debuginfod_is_wanted(void);

/* The path of a local copy, or NULL. @build_id is in hexadecimal. @on_progress may be NULL. */
char *quern_debuginfod_fetch_debug_file(const char *build_id, QuernFetchFunc on_progress,
                                        gpointer user_data);
char *quern_debuginfod_fetch_source(const char *build_id, const char *path);
