/* How the function list is grouped, and which of its rows are open. */
#pragma once

#include "base/quern-worker.h"
#include "present/quern-function-table.h"
#include "session/quern-session.h"

typedef struct {
    QuernGrouping grouping;
    GHashTable *toggled_groups;
    GPtrArray *open_functions;
} QuernOutline;

void quern_outline_init(QuernOutline *self);
void quern_outline_clear(QuernOutline *self);

void quern_outline_toggle_group(QuernOutline *self, QuernFunctionTable *table, guint32 group);
/* Returns FALSE if the row has nothing under it. */
gboolean quern_outline_toggle_row(QuernOutline *self, QuernFunctionTable *table, guint position);

/* A QuernFunctionTable for the session's scope and search. @old, which may be NULL, saves work. */
void quern_outline_request(const QuernOutline *self, QuernWorker *worker, QuernSession *session,
                           QuernSort sort, QuernFunctionTable *old);
