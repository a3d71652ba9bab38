#include "settings/quern-settings.h"

#include "config.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>
#include <locale.h>

void quern_init_locale(void)
{
    (void)setlocale(LC_ALL, "");
    bindtextdomain(GETTEXT_PACKAGE, QUERN_LOCALEDIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

char *quern_build_program_path(const char *name)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = program ? g_path_get_dirname(program) : g_strdup(QUERN_BINDIR);
    return g_build_filename(folder, name, NULL);
}

/* The schema that was built with this program comes before any other release's. */
static GSettingsSchema *find_schema(void)
{
    static const char *const beside_program[] = {"data", "../data", "../share/glib-2.0/schemas"};
    for (gsize i = 0; i < G_N_ELEMENTS(beside_program); i++) {
        g_autofree char *folder = quern_build_program_path(beside_program[i]);
        g_autoptr(GSettingsSchemaSource) source =
            g_settings_schema_source_new_from_directory(folder, NULL, FALSE, NULL);
        GSettingsSchema *schema =
            source ? g_settings_schema_source_lookup(source, QUERN_APP_ID, FALSE) : NULL;
        if (schema)
            return schema;
    }
    GSettingsSchemaSource *installed = g_settings_schema_source_get_default();
    return installed ? g_settings_schema_source_lookup(installed, QUERN_APP_ID, TRUE) : NULL;
}

GSettings *quern_settings_new(void)
{
    g_autoptr(GSettingsSchema) schema = find_schema();
    if (!schema)
        return NULL;
    g_autofree char *path =
        g_build_filename(g_get_user_config_dir(), "quern", "settings.ini", NULL);
    g_autoptr(GSettingsBackend) backend =
        g_keyfile_settings_backend_new(path, "/org/quern/Quern/", "Quern");
    return g_settings_new_full(schema, backend, NULL);
}

GVariant *quern_settings_dup_formulas(GSettings *settings)
{
    return settings ? g_settings_get_value(settings, "formulas") : NULL;
}
