/* The one table of views. The window and the terminal make their tabs from it. */
#pragma once

#include "session/quern-view-model.h"

/* Each front end has one drawing for each kind that it shows. */
typedef enum {
    QUERN_CONTENT_FUNCTIONS,
    QUERN_CONTENT_TABLE,
    QUERN_CONTENT_PARTS,
    QUERN_CONTENT_TREE,
    QUERN_CONTENT_PICTURE,
    QUERN_CONTENT_LISTING,
    QUERN_CONTENT_OVERVIEW,
    QUERN_N_CONTENTS,
} QuernContent;

typedef struct {
    const char *id;
    const char *title; /* untranslated, like the next two */
    const char *tooltip;
    const char *terminal_title; /* NULL if it is the same */
    const char *window_key;
    guint terminal_tab; /* from 1, and its key too; 0 for none. Two views can share one */
    QuernContent content;
    GType (*get_type)(void);
    guint variant;
    const char *(*explain_absence)(
        const QuernViewContext *context); /* NULL if it is always there */
} QuernViewInfo;

enum {
    QUERN_N_VIEWS = 13
};

/* Ends with a NULL id. The window's tabs are in their order. */
extern const QuernViewInfo quern_views[QUERN_N_VIEWS + 1];

/* A bit for each view, by its place in the table. */
typedef guint32 QuernViewSet;

#define QUERN_ALL_VIEWS ((QuernViewSet)((1U << QUERN_N_VIEWS) - 1))

static inline QuernViewSet quern_view_set_of(const QuernViewInfo *view)
{
    return 1U << (view - quern_views);
}

/* NULL if it is empty. */
static inline const QuernViewInfo *quern_view_set_get_first(QuernViewSet views)
{
    return views ? &quern_views[g_bit_nth_lsf(views, -1)] : NULL;
}

/* Those that make sense for the session's profile. */
QuernViewSet quern_views_list_offered(QuernSession *session);

/* NULL if there is none. */
const QuernViewInfo *quern_views_find(const char *id);
/* The first view in that tab, or NULL. */
const QuernViewInfo *quern_views_find_terminal_tab(guint number);
const char *quern_view_info_get_terminal_title(const QuernViewInfo *self);
QuernViewModel *quern_view_info_make_model(const QuernViewInfo *self, QuernSession *session);
/* Why the view is not offered now, or NULL if it is. */
const char *quern_view_info_explain_absence(const QuernViewInfo *self, QuernSession *session);
