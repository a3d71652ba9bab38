/* The one table of keys. The footer and the help are made from it. */
#pragma once

#include "tui/quern-terminal.h"

typedef enum {
    QUERN_DO_NOTHING,
    QUERN_DO_UP,
    QUERN_DO_DOWN,
    QUERN_DO_PAGE_UP,
    QUERN_DO_PAGE_DOWN,
    QUERN_DO_FIRST,
    QUERN_DO_LAST,
    QUERN_DO_LEFT,
    QUERN_DO_RIGHT,
    QUERN_DO_ACTIVATE,
    QUERN_DO_BACK,
    QUERN_DO_NEXT_VIEW,
    QUERN_DO_PREVIOUS_VIEW,
    QUERN_DO_SHOW_VIEW,
    QUERN_DO_SEARCH,
    QUERN_DO_SORT,
    QUERN_DO_GROUP,
    QUERN_DO_CHOOSE_EVENT,
    QUERN_DO_CHOOSE_PARTS,
    QUERN_DO_INLINE,
    QUERN_DO_BESIDE,
    QUERN_DO_SPLIT,
    QUERN_DO_PERCENT,
    QUERN_DO_RELATIVE,
    QUERN_DO_INVERT,
    QUERN_DO_WHOLE,
    QUERN_DO_HOT_PATH,
    QUERN_DO_FLATTEN,
    QUERN_DO_ALL,
    QUERN_DO_TICK,
    QUERN_DO_THREAD,
    QUERN_DO_NEXT,
    QUERN_DO_PREVIOUS,
    QUERN_DO_EDIT,
    QUERN_DO_LOCATE,
    QUERN_DO_FILE,
    QUERN_DO_FOLD,
    QUERN_DO_BY_TIME,
    QUERN_DO_SPAN,
    QUERN_DO_EARLIER, /* these four in the order of QuernSpanStep */
    QUERN_DO_LATER,
    QUERN_DO_NARROWER,
    QUERN_DO_WIDER,
    QUERN_DO_HIDE, /* these four in the order of QuernPruneKind */
    QUERN_DO_COLLAPSE,
    QUERN_DO_FOCUS,
    QUERN_DO_DROP,
    QUERN_DO_MINE,
    QUERN_DO_MENU,
    QUERN_DO_UNPRUNE,
    QUERN_DO_RELOAD,
    QUERN_DO_COMPARE,
    QUERN_DO_ADD_UP,
    QUERN_DO_UNMARK,
    QUERN_DO_LIST,
    QUERN_DO_NEXT_PROFILE,
    QUERN_DO_PREVIOUS_PROFILE,
    QUERN_DO_REDRAW,
    QUERN_DO_HELP,
    QUERN_DO_QUIT,
} QuernAction;

/* The list of a folder, and its help. Of the keys for all views, they have those that need no
 * profile. */
#define QUERN_FOLDER_VIEW "folder"
#define QUERN_FOLDER_HELP_VIEW "folder-help"

typedef struct {
    QuernAction action;
    const char *views;     /* the ids of the tabs that have it, with spaces between; NULL for all */
    QuernKeyCode keys[10]; /* the first one is that of the footer */
    const char *footer;    /* untranslated, like the next; NULL if it is no main key */
    const char *help;
} QuernBinding;

/* Ends with QUERN_DO_NOTHING. Where two have a key, the first one wins. */
extern const QuernBinding quern_bindings[];

/* A tab goes by the id of its first view. */
gboolean quern_binding_is_in(const QuernBinding *self, const char *view);
QuernAction quern_keys_look_up(QuernKeyCode key, const char *view);
/* "Enter", "↑" or "g" */
char *quern_key_dup_name(QuernKeyCode key);
/* All keys, under headings that start with no space. */
char *quern_keys_dup_help(gboolean starts_with_folder);
