/* Tables, listings and the flame graph as the script of a web page reads them. */
#pragma once

#include "present/quern-lister.h"
#include "present/quern-table.h"

#include <jansson.h>

/* Texts and functions, which the pieces name by number. */
typedef struct {
    json_t *texts; /* the first is empty */
    GHashTable *by_text;
    guint32 *numbers; /* by function; QUERN_NONE if it is not in the page */
} QuernWebPool;

void quern_web_pool_init(QuernWebPool *self, const QuernCosts *costs);
void quern_web_pool_clear(QuernWebPool *self);
/* @text is printable, or NULL. A long one is cut. */
int quern_web_pool_add(QuernWebPool *self, const char *text);
/* A list of numbers. Tooltips have most of their lines in common. */
json_t *quern_web_pool_add_lines(QuernWebPool *self, const char *text);
/* -1 for QUERN_NONE, and for a function that is not in the page. */
int quern_web_pool_link(const QuernWebPool *self, guint32 function);

json_t *quern_web_columns(QuernTable *table);
/* Its link, and then each cell as [label, percentage, bar, mark, tooltip, detail]. Where it
 * @has_room, figures have every digit. */
json_t *quern_web_row(QuernWebPool *pool, QuernTable *table, guint row, gboolean has_room);
json_t *quern_web_source(QuernWebPool *pool, QuernLister *lister, guint32 function);
/* Adds to @omissions what it leaves out. */
json_t *quern_web_flame(QuernWebPool *pool, const QuernViewContext *context, guint max_frames,
                        json_t *omissions);
