/* Keeps GSettings in a key file whose values are GVariants, and follows changes to it. GLib's own
 * backend for that hides every failure, and writes back only what it understood. This one writes
 * nothing while the file is damaged, and has the signal "problem-changed". For one thread. */
#pragma once

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gio.h>
#include <gio/gsettingsbackend.h>

#define QUERN_TYPE_SETTINGS_FILE (quern_settings_file_get_type())
G_DECLARE_FINAL_TYPE(QuernSettingsFile, quern_settings_file, QUERN, SETTINGS_FILE, GSettingsBackend)

QuernSettingsFile *quern_settings_file_new(const char *path, GSettingsSchema *schema);
/* Takes in a change to the file that has not been noticed yet. */
void quern_settings_file_refresh(QuernSettingsFile *self);
/* See quern_settings_use_thread(). */
void quern_settings_file_use_thread(QuernSettingsFile *self, gboolean uses_thread);
/* Printable, or NULL. */
const char *quern_settings_file_get_problem(QuernSettingsFile *self);
