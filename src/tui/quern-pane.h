/* What fills a tab of the browser: it draws a view model, and turns keys into its actions. */
#pragma once

#include "session/quern-views.h"
#include "tui/quern-popup.h"
#include "tui/quern-prompt.h"

/* What the user is being told or asked. Each may be NULL, and is the browser's to free. */
typedef struct {
    char *message;
    QuernPrompt *prompt;
    QuernPopup *popup;
} QuernDialogue;

/* In the status line, until the next key. @message may hold raw text, or be NULL. */
void quern_dialogue_say(QuernDialogue *self, const char *message);

typedef struct QuernPane QuernPane;

typedef struct {
    gsize size;                    /* of a struct that starts with a QuernPane, and is zeroed */
    void (*init)(QuernPane *self); /* optional, like the next two */
    void (*dispose)(QuernPane *self);
    void (*take)(QuernPane *self, gboolean is_new); /* for the model's "changed" */
    void (*draw)(QuernPane *self, QuernRect rect, gboolean has_focus, gboolean shows_values);
    /* Returns FALSE to leave the action to the browser. */
    gboolean (*act)(QuernPane *self, QuernAction action);
    /* Returns whether it hit something that a double click activates. */
    gboolean (*click)(QuernPane *self, int x, int y, int wheel);
} QuernPaneClass;

struct QuernPane {
    const QuernPaneClass *klass;
    const QuernViewInfo *info; /* NULL, like the next, for a page of text */
    gpointer model;            /* a QuernViewModel */
    QuernSession *session;
    QuernDialogue *dialogue;
};

/* @info may be NULL. Borrows @session and @dialogue. */
QuernPane *quern_pane_new(const QuernPaneClass *klass, const QuernViewInfo *info,
                          QuernSession *session, QuernDialogue *dialogue);
void quern_pane_free(QuernPane *self);
