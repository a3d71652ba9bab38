/* One round with the file of the preferences: it is read, and then changed if that is safe. It may
 * run on any thread. Tables go from the names of keys to GVariants, or to NULL for the default. */
#pragma once

#include <gio/gio.h>

typedef enum {
    QUERN_ROUND_WELL,
    QUERN_ROUND_UNREADABLE,
    QUERN_ROUND_DAMAGED,
    QUERN_ROUND_UNSAVED,
} QuernRoundOutcome;

typedef struct {
    GFile *file;
    GSettingsSchema *schema;
    GBytes *text;        /* as it was last seen, or NULL; the round brings it up to date */
    GHashTable *stored;  /* the values in @text; the same */
    GHashTable *unsaved; /* the changes that earlier rounds could not save; the same */
    GHashTable *changes; /* new ones */

    gboolean has_news; /* the file was changed by another or by this, or could not be */
    QuernRoundOutcome outcome;
    GError *error;
    guint bad_line; /* or 0 */
} QuernSettingsRound;

GHashTable *quern_settings_values_new(void);
void quern_settings_values_add(GHashTable *self, GHashTable *others);

void quern_settings_round_run(QuernSettingsRound *self);
void quern_settings_round_free(QuernSettingsRound *self);
