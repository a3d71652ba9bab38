#include "settings/quern-settings-file.h"

#include "base/quern-text.h"
#include "io/quern-location.h"
#include "io/quern-output-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define GROUP "Quern"

static void free_value(gpointer value)
{
    if (value)
        g_variant_unref(value);
}

/* An empty table from names of keys to GVariants, in which NULL stands for the default. */
static GHashTable *new_values(void)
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

/* The values of all the lines that can be read. The first that cannot gives @bad_line and @error.
 * Keys and groups that @schema lacks are no error: they may be those of a later release. */
static GHashTable *parse_text(GBytes *text, GSettingsSchema *schema, guint *bad_line,
                              GError **error)
{
    GHashTable *values = new_values();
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

struct _QuernSettingsFile {
    GSettingsBackend parent_instance;
    GFile *file;
    GSettingsSchema *schema;
    GFileMonitor *monitor;
    GBytes *text;        /* as it was last seen; NULL if it could not be read */
    GHashTable *stored;  /* the values in @text */
    GHashTable *unsaved; /* the changes since */
    gboolean is_damaged;
    char *problem;
};

G_DEFINE_FINAL_TYPE(QuernSettingsFile, quern_settings_file, G_TYPE_SETTINGS_BACKEND)

static guint problem_changed_signal;

/* @format takes the location and the cause, and is NULL if all is well. @line may be 0. */
static void set_problem(QuernSettingsFile *self, const char *format, guint line, const char *cause)
{
    g_autofree char *where =
        g_strdup_printf(line ? "%s:%u" : "%s", g_file_peek_path(self->file), line);
    g_autofree char *raw = format ? g_strdup_printf(format, where, cause) : NULL;
    g_autofree char *old = self->problem;
    self->problem = raw ? quern_text_printable(raw) : NULL;
    if (g_strcmp0(old, self->problem) != 0)
        g_signal_emit(self, problem_changed_signal, 0);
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

static GVariant *look_up(GHashTable *unsaved, GHashTable *stored, const char *name)
{
    return g_hash_table_lookup(g_hash_table_contains(unsaved, name) ? unsaved : stored, name);
}

static void announce_changes(QuernSettingsFile *self, GHashTable *unsaved, GHashTable *stored)
{
    g_auto(GStrv) names = g_settings_schema_list_keys(self->schema);
    for (char **name = names; *name; name++) {
        GVariant *old = look_up(unsaved, stored, *name);
        GVariant *new = look_up(self->unsaved, self->stored, *name);
        g_autofree char *key = g_strconcat(g_settings_schema_get_path(self->schema), *name, NULL);
        if (old && new ? !g_variant_equal(old, new) : old != new)
            g_settings_backend_changed(G_SETTINGS_BACKEND(self), key, NULL);
    }
}

/* Unsaved changes go when the file changes: they were made without knowing what it holds. */
void quern_settings_file_refresh(QuernSettingsFile *self)
{
    g_return_if_fail(QUERN_IS_SETTINGS_FILE(self));
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) text = read_text(self->file, &error);
    if (text && self->text && g_bytes_equal(text, self->text))
        return;
    g_clear_pointer(&self->text, g_bytes_unref);
    if (!text) {
        self->is_damaged = TRUE;
        set_problem(self, _("The preferences cannot be read, so no change is saved. %s: %s"), 0,
                    quern_location_describe_error(error));
        return;
    }
    g_autoptr(GHashTable) old_stored = self->stored;
    g_autoptr(GHashTable) old_unsaved = self->unsaved;
    guint line;
    self->text = g_steal_pointer(&text);
    self->stored = parse_text(self->text, self->schema, &line, &error);
    self->unsaved = new_values();
    self->is_damaged = error != NULL;
    set_problem(self,
                error ? _("The preferences are damaged, so no change is saved. %s: %s") : NULL,
                line, error ? error->message : NULL);
    announce_changes(self, old_unsaved, old_stored);
}

static void make_folder(QuernSettingsFile *self)
{
    g_autofree char *folder = g_path_get_dirname(g_file_peek_path(self->file));
    g_mkdir_with_parents(folder, 0700);
}

static gboolean save(QuernSettingsFile *self)
{
    if (self->is_damaged)
        return FALSE;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = change_text(self->text, self->unsaved, &error);
    make_folder(self);
    if (text)
        quern_output_file_replace(self->file, text, strlen(text), 0600, &error);
    if (error) {
        set_problem(self, _("The preferences could not be saved. %s: %s"), 0, error->message);
        return FALSE;
    }
    quern_settings_file_refresh(self);
    set_problem(self, NULL, 0, NULL);
    return TRUE;
}

static const char *get_name(const char *key)
{
    return strrchr(key, '/') + 1;
}

static gboolean note_change(gpointer key, gpointer value, gpointer file)
{
    g_hash_table_insert(QUERN_SETTINGS_FILE(file)->unsaved, g_strdup(get_name(key)),
                        value ? g_variant_ref(value) : NULL);
    return FALSE;
}

static GVariant *read_value(GSettingsBackend *backend, const char *key, const GVariantType *type,
                            gboolean wants_default)
{
    QuernSettingsFile *self = QUERN_SETTINGS_FILE(backend);
    GVariant *value = wants_default ? NULL : look_up(self->unsaved, self->stored, get_name(key));
    return value ? g_variant_ref(value) : NULL;
}

static gboolean write_tree(GSettingsBackend *backend, GTree *changes, gpointer origin)
{
    QuernSettingsFile *self = QUERN_SETTINGS_FILE(backend);
    quern_settings_file_refresh(self);
    g_tree_foreach(changes, note_change, self);
    gboolean is_saved = save(self);
    g_settings_backend_changed_tree(backend, changes, origin);
    return is_saved;
}

static gboolean write_value(GSettingsBackend *backend, const char *key, GVariant *value,
                            gpointer origin)
{
    g_autoptr(GTree) changes = g_tree_new((GCompareFunc)g_strcmp0);
    g_tree_insert(changes, (gpointer)key, value);
    return write_tree(backend, changes, origin);
}

static void reset_value(GSettingsBackend *backend, const char *key, gpointer origin)
{
    write_value(backend, key, NULL, origin);
}

/* What cannot be saved still holds for this run. */
static gboolean get_writable(GSettingsBackend *backend, const char *key)
{
    return TRUE;
}

static void quern_settings_file_finalize(GObject *object)
{
    QuernSettingsFile *self = QUERN_SETTINGS_FILE(object);
    g_clear_object(&self->monitor);
    g_object_unref(self->file);
    g_settings_schema_unref(self->schema);
    g_bytes_unref(self->text);
    g_hash_table_unref(self->stored);
    g_hash_table_unref(self->unsaved);
    g_free(self->problem);
    G_OBJECT_CLASS(quern_settings_file_parent_class)->finalize(object);
}

static void quern_settings_file_class_init(QuernSettingsFileClass *klass)
{
    GSettingsBackendClass *backend_class = G_SETTINGS_BACKEND_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = quern_settings_file_finalize;
    backend_class->read = read_value;
    backend_class->write = write_value;
    backend_class->write_tree = write_tree;
    backend_class->reset = reset_value;
    backend_class->get_writable = get_writable;
    problem_changed_signal = g_signal_new("problem-changed", QUERN_TYPE_SETTINGS_FILE,
                                          G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void quern_settings_file_init(QuernSettingsFile *self)
{
    self->stored = new_values();
    self->unsaved = new_values();
}

QuernSettingsFile *quern_settings_file_new(const char *path, GSettingsSchema *schema)
{
    QuernSettingsFile *self = g_object_new(QUERN_TYPE_SETTINGS_FILE, NULL);
    self->file = g_vfs_get_file_for_path(g_vfs_get_local(), path);
    self->schema = g_settings_schema_ref(schema);
    /* A monitor polls for a folder that is missing, and does not see through a link. */
    make_folder(self);
    g_autofree char *real_path = realpath(path, NULL);
    g_autoptr(GFile) real =
        g_vfs_get_file_for_path(g_vfs_get_local(), real_path ? real_path : path);
    self->monitor = g_file_monitor_file(real, G_FILE_MONITOR_NONE, NULL, NULL);
    if (self->monitor)
        g_signal_connect_object(self->monitor, "changed", G_CALLBACK(quern_settings_file_refresh),
                                self, G_CONNECT_SWAPPED);
    quern_settings_file_refresh(self);
    return self;
}

const char *quern_settings_file_get_problem(QuernSettingsFile *self)
{
    g_return_val_if_fail(QUERN_IS_SETTINGS_FILE(self), NULL);
    return self->problem;
}
