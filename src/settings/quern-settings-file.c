#include "settings/quern-settings-file.h"

#include "base/quern-text.h"
#include "io/quern-location.h"
#include "settings/quern-settings-text.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

struct _QuernSettingsFile {
    GSettingsBackend parent_instance;
    GFile *file;
    GSettingsSchema *schema;
    GFileMonitor *monitor;
    GBytes *text; /* these three as the last round left them */
    GHashTable *stored;
    GHashTable *unsaved; /* but with all changes since */
    GHashTable *changes; /* that no round has had yet */
    char *problem;

    gboolean uses_thread;
    GThread *thread; /* of the round that is under way */
    GSource *end;    /* which it makes ready */
    QuernSettingsRound *round;
    gboolean wants_round; /* after that one */
};

G_DEFINE_FINAL_TYPE(QuernSettingsFile, quern_settings_file, G_TYPE_SETTINGS_BACKEND)

static guint problem_changed_signal;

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

static void set_problem(QuernSettingsFile *self, const QuernSettingsRound *round)
{
    static const char *const formats[] = {
        [QUERN_ROUND_UNREADABLE] =
            N_("The preferences cannot be read, so no change is saved. %s: %s"),
        [QUERN_ROUND_DAMAGED] = N_("The preferences are damaged, so no change is saved. %s: %s"),
        [QUERN_ROUND_UNSAVED] = N_("The preferences could not be saved. %s: %s"),
    };
    g_autofree char *where = g_strdup_printf(round->bad_line ? "%s:%u" : "%s",
                                             g_file_peek_path(self->file), round->bad_line);
    g_autofree char *raw = !round->error
                               ? NULL
                               : g_strdup_printf(_(formats[round->outcome]), where,
                                                 round->outcome == QUERN_ROUND_UNREADABLE
                                                     ? quern_location_describe_error(round->error)
                                                     : round->error->message);
    g_autofree char *old = self->problem;
    self->problem = raw ? quern_text_printable(raw) : NULL;
    if (g_strcmp0(old, self->problem) != 0)
        g_signal_emit(self, problem_changed_signal, 0);
}

static void prepare_round(QuernSettingsFile *self)
{
    QuernSettingsRound round = {self->file,
                                self->schema,
                                self->text ? g_bytes_ref(self->text) : NULL,
                                g_hash_table_ref(self->stored),
                                quern_settings_values_new(),
                                .changes = self->changes};
    quern_settings_values_add(round.unsaved, self->unsaved);
    self->changes = quern_settings_values_new();
    self->round = g_memdup2(&round, sizeof round);
    self->wants_round = FALSE;
}

static void end_round(QuernSettingsFile *self)
{
    g_clear_pointer(&self->thread, g_thread_join);
    if (self->end)
        g_source_destroy(self->end);
    g_clear_pointer(&self->end, g_source_unref);
    QuernSettingsRound *round = g_steal_pointer(&self->round);
    g_autoptr(GHashTable) old_stored = self->stored;
    g_autoptr(GHashTable) old_unsaved = self->unsaved;
    g_bytes_unref(self->text);
    self->text = g_steal_pointer(&round->text);
    self->stored = g_hash_table_ref(round->stored);
    self->unsaved = g_hash_table_ref(round->unsaved);
    quern_settings_values_add(self->unsaved, self->changes);
    if (round->has_news)
        set_problem(self, round);
    quern_settings_round_free(round);
    announce_changes(self, old_unsaved, old_stored);
}

static gboolean follow_thread(gpointer file)
{
    end_round(file);
    if (QUERN_SETTINGS_FILE(file)->wants_round)
        quern_settings_file_refresh(file);
    return G_SOURCE_REMOVE;
}

static gpointer run_round(gpointer file)
{
    quern_settings_round_run(QUERN_SETTINGS_FILE(file)->round);
    g_source_attach(QUERN_SETTINGS_FILE(file)->end, NULL);
    return NULL;
}

void quern_settings_file_refresh(QuernSettingsFile *self)
{
    g_return_if_fail(QUERN_IS_SETTINGS_FILE(self));
    self->wants_round = TRUE;
    if (self->round)
        return;
    prepare_round(self);
    if (!self->uses_thread) {
        quern_settings_round_run(self->round);
        end_round(self);
        return;
    }
    self->end = g_idle_source_new();
    g_source_set_priority(self->end, G_PRIORITY_DEFAULT);
    g_source_set_callback(self->end, follow_thread, g_object_ref(self), g_object_unref);
    self->thread = g_thread_new("settings", run_round, self);
}

void quern_settings_file_use_thread(QuernSettingsFile *self, gboolean uses_thread)
{
    g_return_if_fail(QUERN_IS_SETTINGS_FILE(self));
    self->uses_thread = uses_thread;
    if (!uses_thread && self->round)
        end_round(self);
    if (!uses_thread && self->wants_round)
        quern_settings_file_refresh(self);
}

static void make_folder(QuernSettingsFile *self)
{
    g_autofree char *folder = g_path_get_dirname(g_file_peek_path(self->file));
    g_mkdir_with_parents(folder, 0700);
}

static const char *get_name(const char *key)
{
    return strrchr(key, '/') + 1;
}

static gboolean note_change(gpointer key, gpointer value, gpointer file)
{
    g_hash_table_insert(QUERN_SETTINGS_FILE(file)->changes, g_strdup(get_name(key)),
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
    g_tree_foreach(changes, note_change, self);
    quern_settings_values_add(self->unsaved, self->changes);
    quern_settings_file_refresh(self);
    g_settings_backend_changed_tree(backend, changes, origin);
    return self->problem == NULL;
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
    g_hash_table_unref(self->changes);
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
    self->stored = quern_settings_values_new();
    self->unsaved = quern_settings_values_new();
    self->changes = quern_settings_values_new();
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
