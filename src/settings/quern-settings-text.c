#include "settings/quern-settings-text.h"

#include "io/quern-output-file.h"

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

static void add_value(gpointer name, gpointer value, gpointer values)
{
    g_hash_table_insert(values, g_strdup(name), value ? g_variant_ref(value) : NULL);
}

void quern_settings_values_add(GHashTable *self, GHashTable *others)
{
    g_hash_table_foreach(others, add_value, self);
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

/* The values of all the lines that can be read. The first that cannot gives @bad_line and @error.
 * Keys and groups that @schema lacks are no error: they may be those of a later release. */
static GHashTable *parse_text(GBytes *text, GSettingsSchema *schema, guint *bad_line,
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

/* @text with @changes made in it, and all else kept. */
static char *change_text(GBytes *text, GHashTable *changes, GError **error)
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

/* A file that is not there is an empty one. */
static GBytes *read_text(GFile *file, GError **error)
{
    const char *path = g_file_peek_path(file);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_bytes_new(NULL, 0);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_file_load_bytes(file, NULL, NULL, error);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                        _("it is not a regular file"));
    return NULL;
}

static gboolean has_item(GVariant *list, GVariant *item)
{
    gboolean has = FALSE;
    for (gsize i = 0; list && !has && i < g_variant_n_children(list); i++) {
        g_autoptr(GVariant) own = g_variant_get_child_value(list, i);
        has = g_variant_equal(own, item);
    }
    return has;
}

/* A list was changed without knowing what another Quern has added to it since. */
static void keep_additions(GHashTable *changes, GHashTable *known, GHashTable *found)
{
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, changes);
    for (gpointer name, ours; g_hash_table_iter_next(&iter, &name, &ours);) {
        GVariant *theirs = g_hash_table_lookup(found, name);
        if (!ours || !theirs || !g_variant_is_of_type(ours, G_VARIANT_TYPE_ARRAY))
            continue;
        g_auto(GVariantBuilder) both = G_VARIANT_BUILDER_INIT(g_variant_get_type(ours));
        gsize n_ours = g_variant_n_children(ours);
        for (gsize i = 0; i < n_ours + g_variant_n_children(theirs); i++) {
            g_autoptr(GVariant) item = i < n_ours ? g_variant_get_child_value(ours, i)
                                                  : g_variant_get_child_value(theirs, i - n_ours);
            if (i < n_ours ||
                (!has_item(g_hash_table_lookup(known, name), item) && !has_item(ours, item)))
                g_variant_builder_add_value(&both, item);
        }
        g_hash_table_iter_replace(&iter, g_variant_ref_sink(g_variant_builder_end(&both)));
    }
}

/* Takes @text. Unsaved changes go when the file changes: they were made without knowing it. */
static void take_text(QuernSettingsRound *self, GBytes *text)
{
    g_autoptr(GBytes) old_text = self->text;
    g_autoptr(GHashTable) known = self->stored;
    self->text = text;
    self->stored = parse_text(text, self->schema, &self->bad_line, &self->error);
    self->outcome = self->error ? QUERN_ROUND_DAMAGED : QUERN_ROUND_WELL;
    if (old_text && g_bytes_equal(text, old_text))
        return;
    self->has_news = TRUE;
    g_hash_table_remove_all(self->unsaved);
    keep_additions(self->changes, known, self->stored);
}

static void save(QuernSettingsRound *self)
{
    g_autofree char *text = change_text(self->text, self->unsaved, &self->error);
    g_autofree char *folder = g_path_get_dirname(g_file_peek_path(self->file));
    g_mkdir_with_parents(folder, 0700);
    if (text)
        quern_output_file_replace(self->file, text, strlen(text), 0600, &self->error);
    self->has_news = TRUE;
    if (!text || self->error) {
        self->outcome = QUERN_ROUND_UNSAVED;
        return;
    }
    take_text(self, g_bytes_new(text, strlen(text)));
    g_hash_table_remove_all(self->unsaved);
}

void quern_settings_round_run(QuernSettingsRound *self)
{
    GBytes *text = read_text(self->file, &self->error);
    if (text) {
        take_text(self, text);
    } else {
        g_clear_pointer(&self->text, g_bytes_unref);
        self->outcome = QUERN_ROUND_UNREADABLE;
        self->has_news = TRUE;
    }
    quern_settings_values_add(self->unsaved, self->changes);
    if (self->outcome == QUERN_ROUND_WELL && g_hash_table_size(self->changes) > 0)
        save(self);
}

void quern_settings_round_free(QuernSettingsRound *self)
{
    g_bytes_unref(self->text);
    g_hash_table_unref(self->stored);
    g_hash_table_unref(self->unsaved);
    g_hash_table_unref(self->changes);
    g_clear_error(&self->error);
    g_free(self);
}
