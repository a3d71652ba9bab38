#include "settings/quern-settings-text.h"

#include <glib/gi18n.h>

#define GROUP "Quern"

static void free_value(gpointer value)
{
    if (value)
        g_variant_unref(value);
}

GHashTable *quern_settings_values_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

/* A string may go without its quotes. */
static GVariant *parse_value(const GVariantType *type, const char *text)
{
    GVariant *value = g_variant_parse(type, text, NULL, NULL, NULL);
    if (value || !g_variant_type_equal(type, G_VARIANT_TYPE_STRING) || *text == '"')
        return value;
    g_autoptr(GString) quoted = g_string_new(text);
    g_string_replace(quoted, "\"", "\\\"", 0);
    g_string_append_c(g_string_prepend_c(quoted, '"'), '"');
    return g_variant_parse(type, quoted->str, NULL, NULL, NULL);
}

/* These two return the cause if they fail, and else NULL. */
static char *take_value(GHashTable *values, GSettingsSchema *schema, const char *name,
                        const char *text)
{
    if (!g_utf8_validate(text, -1, NULL))
        return g_strdup_printf(_("the value of “%s” is not UTF-8"), name);
    g_autoptr(GSettingsSchemaKey) key = g_settings_schema_get_key(schema, name);
    g_autoptr(GVariant) value = parse_value(g_settings_schema_key_get_value_type(key), text);
    if (!value)
        return g_strdup_printf(_("the value of “%s” is malformed"), name);
    if (!g_settings_schema_key_range_check(key, value))
        return g_strdup_printf(_("the value of “%s” is out of range"), name);
    g_hash_table_insert(values, g_strdup(name), g_steal_pointer(&value));
    return NULL;
}

/* GKeyFile stops at a bad line and does not say where, so it gets each as a file of its own. */
static char *take_line(GHashTable *values, GSettingsSchema *schema, char **group, const char *line,
                       gsize length)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (*group)
        g_string_printf(text, "[%s]\n", *group);
    g_string_append_len(text, line, (gssize)length);
    if (memchr(line, '\0', length) ||
        !g_key_file_load_from_data(file, text->str, text->len, G_KEY_FILE_NONE, NULL))
        return g_strdup(*group ? _("this line is not KEY=VALUE, a group or a comment")
                               : _("the file must begin with [Quern]"));
    gsize n_groups;
    g_auto(GStrv) groups = g_key_file_get_groups(file, &n_groups);
    if (n_groups > 0) {
        g_free(*group);
        *group = g_strdup(groups[n_groups - 1]);
    }
    g_auto(GStrv) names = g_key_file_get_keys(file, GROUP, NULL, NULL);
    if (!names || !*names || !g_settings_schema_has_key(schema, *names))
        return NULL;
    g_autofree char *value = g_key_file_get_value(file, GROUP, *names, NULL);
    return take_value(values, schema, *names, value);
}

GHashTable *quern_settings_text_parse(GBytes *text, GSettingsSchema *schema, guint *bad_line,
                                      GError **error)
{
    GHashTable *values = quern_settings_values_new();
    g_autofree char *group = NULL;
    gsize size;
    const char *data = g_bytes_get_data(text, &size);
    *bad_line = 0;
    for (gsize start = 0, number = 1; start < size; number++) {
        const char *newline = memchr(data + start, '\n', size - start);
        gsize end = newline ? (gsize)(newline + 1 - data) : size;
        g_autofree char *cause = take_line(values, schema, &group, data + start, end - start);
        if (cause && *bad_line == 0) {
            *bad_line = (guint)number;
            g_set_error_literal(error, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_PARSE, cause);
        }
        start = end;
    }
    return values;
}

char *quern_settings_text_change(GBytes *text, GHashTable *changes, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (g_bytes_get_size(text) > 0 &&
        !g_key_file_load_from_bytes(file, text,
                                    G_KEY_FILE_KEEP_COMMENTS | G_KEY_FILE_KEEP_TRANSLATIONS, error))
        return NULL;
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, changes);
    for (gpointer name, value; g_hash_table_iter_next(&iter, &name, &value);) {
        g_autofree char *printed = value ? g_variant_print(value, FALSE) : NULL;
        if (printed)
            g_key_file_set_value(file, GROUP, name, printed);
        else
            g_key_file_remove_key(file, GROUP, name, NULL);
    }
    return g_key_file_to_data(file, NULL, NULL);
}
