/* The line that shows My Code and the prunes, and the menus that change them. */
#pragma once

#include "tui/quern-pane.h"

typedef struct {
    QuernSession *session; /* both are borrowed */
    QuernDialogue *dialogue;
    GArray *targets; /* of the menu that is open */
    gboolean is_own;
    QuernPruneKind kind; /* of the pattern that is being typed */
} QuernPruneRow;

void quern_prune_row_clear(QuernPruneRow *self);
/* Takes a line off @screen if there is something to show. Gives the places of its two halves. */
void quern_prune_row_draw(const QuernPruneRow *self, QuernRect *screen, QuernRect *mine,
                          QuernRect *chips);
/* Passes over an action that is not its own. @function is one of @costs, or QUERN_NONE. */
void quern_prune_row_act(QuernPruneRow *self, QuernAction action, const QuernCosts *costs,
                         guint32 function);
