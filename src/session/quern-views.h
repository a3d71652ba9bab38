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
    /* Numbers from 1, which are their keys too; 0 for no tab. Two views can share a terminal's. */
    guint window_tab;
    guint terminal_tab;
    QuernContent content;
    GType (*get_type)(void);
    guint variant;
    const char *(*explain_absence)(
        const QuernViewContext *context); /* NULL if it is always there */
} QuernViewInfo;

/* Ends with a NULL id. The window's tabs are in their order. */
extern const QuernViewInfo quern_views[];

/* NULL if there is none. */
const QuernViewInfo *quern_views_find(const char *id);
/* The first view in that tab, or NULL. */
const QuernViewInfo *quern_views_find_terminal_tab(guint number);
const char *quern_view_info_get_terminal_title(const QuernViewInfo *self);
QuernViewModel *quern_view_info_make_model(const QuernViewInfo *self, QuernSession *session);
/* Why the view is not offered now, or NULL if it is. */
const char *quern_view_info_explain_absence(const QuernViewInfo *self, QuernSession *session);
