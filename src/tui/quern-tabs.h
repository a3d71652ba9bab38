/* The browser's tabs: which there are, which are in sight, and where each is drawn. */
#pragma once

#include "tui/quern-pane.h"

/* The views of the session come first, and then the warnings and the help, which has no label. */
enum {
    QUERN_TAB_FUNCTIONS,
    QUERN_TAB_CALLS,
};

typedef struct {
    const char *id;
    const char *title;
    const QuernViewInfo *info; /* of its first view; NULL for a page of text */
    QuernPane *pane;
    QuernRect rect; /* empty while it is out of sight */
} QuernTab;

typedef struct {
    QuernSession *session;
    QuernDialogue *dialogue;
    GPtrArray *panes; /* all, those inside a pair too */
    QuernTab *items;
    guint warnings;
    QuernProfile *warned_profile; /* whose warnings that tab has */
    guint help;                   /* the last */
    guint current;
    guint beside; /* the function list, on a wide terminal */
    guint before_help;
    gboolean shows_values;
    gboolean shows_both_listings;
} QuernTabs;

/* Borrows @session and @dialogue. */
void quern_tabs_init(QuernTabs *self, QuernSession *session, QuernDialogue *dialogue);
void quern_tabs_clear(QuernTabs *self);

/* NULL if the tab is there. @tab must come before the help. */
const char *quern_tabs_explain_absence(const QuernTabs *self, guint tab);
gboolean quern_tabs_has_label(const QuernTabs *self, guint tab);
/* Returns whether any of its views is at work. */
gboolean quern_tabs_set_shown(QuernTabs *self, guint tab, gboolean is_shown);
void quern_tabs_show(QuernTabs *self, guint tab);
/* Goes round by @step until a tab has a label. */
void quern_tabs_cycle(QuernTabs *self, guint step);
/* To be called when the session has changed. */
void quern_tabs_renew_warnings(QuernTabs *self);

/* Takes all out of sight, as each frame must at first. */
void quern_tabs_put_away(QuernTabs *self);
/* Takes the line of labels off @body, and adds a QuernButton to @buttons for each. */
void quern_tabs_draw(QuernTabs *self, QuernRect *body, GArray *buttons);

static inline QuernTab *quern_tabs_get_current(const QuernTabs *self)
{
    return &self->items[self->current];
}
