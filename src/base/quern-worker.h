/* Runs one computation at a time off the main thread. Of the requests made meanwhile only the last
 * one runs, and a result that a later request has overtaken is dropped. */
#pragma once

#include <gio/gio.h>

typedef struct QuernWorker QuernWorker;

/* Runs on a thread, and may use nothing but @request. Returns a new GObject. The thread's current
 * GCancellable tells when that is no longer wanted. */
typedef gpointer (*QuernWorkFunc)(gpointer request);
/* Runs on the main thread, and borrows @result. */
typedef void (*QuernResultFunc)(gpointer result, gpointer owner);

QuernWorker *quern_worker_new(QuernResultFunc on_result, gpointer owner);
/* No result follows. */
void quern_worker_free(QuernWorker *self);

void quern_worker_run(QuernWorker *self, QuernWorkFunc work, gpointer request,
                      GDestroyNotify free_request);
void quern_worker_cancel(QuernWorker *self);
gboolean quern_worker_is_busy(const QuernWorker *self);
