/* A list to choose from, over the middle of the screen. */
#pragma once

#include "tui/quern-scroll.h"

typedef struct QuernPopup QuernPopup;
typedef void (*QuernChoiceFunc)(guint choice, gpointer user_data);

QuernPopup *quern_popup_new(const char *title, QuernChoiceFunc on_chosen, gpointer user_data);
void quern_popup_free(QuernPopup *self);
/* The current item starts under the cursor. */
void quern_popup_add(QuernPopup *self, const char *label, guint choice, gboolean is_current);

void quern_popup_draw(QuernPopup *self, QuernRect screen);
/* Both return FALSE once it is answered or dismissed. */
gboolean quern_popup_act(QuernPopup *self, QuernAction action);
gboolean quern_popup_click(QuernPopup *self, int x, int y, int wheel);
