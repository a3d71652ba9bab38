/* The browser's dialogues that lead to a load: reading again, and choosing a baseline. */
#pragma once

#include "session/quern-opener.h"
#include "tui/quern-pane.h"

/* Both are borrowed. */
typedef struct {
    QuernOpener *opener;
    QuernDialogue *dialogue;
} QuernLoading;

/* Lends the terminal to ssh for its questions, if a location is remote. Says why, if it fails. */
gboolean quern_loading_connect(QuernLoading *self, const char *const *locations);
/* These two need an open profile. */
void quern_loading_reload(QuernLoading *self);
void quern_loading_offer_comparing(QuernLoading *self);
