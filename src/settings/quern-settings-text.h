/* The text of settings.ini: a key file whose values are GVariants. */
#pragma once

#include <gio/gio.h>

/* An empty table from names of keys to GVariants, in which NULL stands for the default. */
GHashTable *quern_settings_values_new(void);

/* The values of all the lines that can be read. The first that cannot gives @bad_line and @error.
 * Keys and groups that @schema lacks are no error: they may be those of a later release. */
GHashTable *quern_settings_text_parse(GBytes *text, GSettingsSchema *schema, guint *bad_line,
                                      GError **error);

/* @text with @changes made in it, and all else kept. */
char *quern_settings_text_change(GBytes *text, GHashTable *changes, GError **error);
