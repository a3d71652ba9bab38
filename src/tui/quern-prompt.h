/* A line of text to type. */
#pragma once

#include "tui/quern-screen.h"

typedef enum {
    QUERN_PROMPT_EDITED,
    QUERN_PROMPT_ACCEPTED,
    QUERN_PROMPT_CANCELLED,
} QuernPromptEvent;

typedef void (*QuernPromptFunc)(const char *text, QuernPromptEvent event, gpointer user_data);
typedef struct QuernPrompt QuernPrompt;

/* With @is_path, Tab completes the name of a file. */
QuernPrompt *quern_prompt_new(const char *label, gboolean is_path, QuernPromptFunc func,
                              gpointer user_data);
void quern_prompt_free(QuernPrompt *self);

/* Leaves the terminal's cursor at its end. */
void quern_prompt_draw(const QuernPrompt *self, QuernRect line);
/* Returns FALSE once it is accepted or cancelled. */
gboolean quern_prompt_type(QuernPrompt *self, QuernKeyCode key);
