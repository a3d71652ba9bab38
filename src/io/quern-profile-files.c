#include "io/quern-profile-files.h"

#include "io/quern-dump-name.h"
#include "io/quern-load-error.h"
#include "io/quern-location.h"

#include <fnmatch.h>

#define ATTRIBUTES                                                                                 \
    "standard::name,standard::type,standard::size,etag::value,time::modified,time::modified-usec"
#define WILDCARDS "*?["

typedef struct {
    GArray *files;
    GHashTable *seen;     /* the identities of the files that are named or already found */
    GHashTable *listings; /* by folder: 500 named files need one listing, not 500 */
    GCancellable *cancellable;
} Search;

static void clear_file(gpointer found)
{
    g_free(((QuernProfileFile *)found)->location);
    g_free(((QuernProfileFile *)found)->identity);
}

GArray *quern_profile_files_new(void)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(QuernProfileFile));
    g_array_set_clear_func(files, clear_file);
    return files;
}

char *quern_profile_files_identify(const char *location)
{
    g_autoptr(GFile) file = quern_location_to_file(location);
    return g_file_get_uri(file);
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    return strverscmp(g_file_info_get_name(*(GFileInfo *const *)a),
                      g_file_info_get_name(*(GFileInfo *const *)b));
}

static gboolean is_folder(GFileInfo *info)
{
    return g_file_info_get_file_type(info) == G_FILE_TYPE_DIRECTORY;
}

/* The regular files and subfolders of a folder, in natural order. */
static GPtrArray *list_folder(Search *self, GFile *folder, GError **error)
{
    GPtrArray *entries = g_hash_table_lookup(self->listings, folder);
    if (entries)
        return entries;
    g_autoptr(GFileEnumerator) children =
        g_file_enumerate_children(folder, ATTRIBUTES, 0, self->cancellable, error);
    if (!children)
        return NULL;
    entries = g_ptr_array_new_with_free_func(g_object_unref);
    g_hash_table_insert(self->listings, g_object_ref(folder), entries);
    GFileInfo *info = NULL;
    gboolean readable;
    while (
        (readable = g_file_enumerator_iterate(children, &info, NULL, self->cancellable, error)) &&
        info)
        if (g_file_info_get_file_type(info) == G_FILE_TYPE_REGULAR || is_folder(info))
            g_ptr_array_add(entries, g_object_ref(info));
    g_ptr_array_sort(entries, compare_entries);
    return readable ? entries : NULL;
}

static gint64 get_modified(GFileInfo *info)
{
    guint64 seconds = g_file_info_get_attribute_uint64(info, G_FILE_ATTRIBUTE_TIME_MODIFIED);
    /* Past this lies the year 10000, or a time before 1970, which GIO gives as unsigned. */
    const guint64 limit = 250000000000;
    return seconds > limit
               ? 0
               : (gint64)seconds * G_USEC_PER_SEC +
                     g_file_info_get_attribute_uint32(info, G_FILE_ATTRIBUTE_TIME_MODIFIED_USEC);
}

static void note_version(QuernProfileFile *found, GFileInfo *info)
{
    const char *tag = g_file_info_get_attribute_string(info, G_FILE_ATTRIBUTE_ETAG_VALUE);
    found->size = (guint64)g_file_info_get_size(info);
    found->modified = get_modified(info);
    found->version = tag ? g_str_hash(tag) : 0;
}

/* @folder is spelled as the user did, with its closing slash, or is empty; here and below. */
static char *join(const char *folder, GFileInfo *info)
{
    const char *name = g_file_info_get_name(info);
    g_autofree char *escaped = strstr(folder, "://") ? g_uri_escape_string(name, NULL, TRUE) : NULL;
    return g_strconcat(folder, escaped ? escaped : name, NULL);
}

static void add_entry(Search *self, const char *folder, GFileInfo *info, QuernProfileFile found)
{
    found.location = join(folder, info);
    found.identity = quern_profile_files_identify(found.location);
    if (!g_hash_table_add(self->seen, g_strdup(found.identity))) {
        clear_file(&found);
        return;
    }
    /* A host that has no stat lists names alone. */
    g_autoptr(GFile) file = quern_location_to_file(found.location);
    g_autoptr(GFileInfo) details =
        g_file_info_has_attribute(info, G_FILE_ATTRIBUTE_STANDARD_SIZE)
            ? g_object_ref(info)
            : g_file_query_info(file, ATTRIBUTES, 0, self->cancellable, NULL);
    if (details)
        note_version(&found, details);
    g_array_append_val(self->files, found);
}

/* Benchmark runners keep the run before as NAME.old, and a named one as NAME.base@LABEL. */
static gboolean is_older_copy(const char *name)
{
    static const char *const patterns[] = {"*.old", "*.bak", "*.orig", "*.prev", "*.base@*", "*~"};
    g_autofree char *stem = g_strndup(name, quern_dump_name_measure_stem(name));
    for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], stem))
            return TRUE;
    return FALSE;
}

static gboolean add_folder(Search *self, GFile *file, const char *location, guint origin,
                           GError **error)
{
    GPtrArray *entries = list_folder(self, file, error);
    g_autofree char *folder =
        g_strconcat(location,
                    g_str_has_suffix(location, "/") ||
                            (g_str_has_suffix(location, ":") && !g_file_is_native(file))
                        ? ""
                        : "/",
                    NULL);
    for (QuernFileRole role = QUERN_FILE_IN_FOLDER; role <= QUERN_FILE_OLDER_COPY; role++) {
        for (guint i = 0; entries && i < entries->len; i++) {
            const char *name = g_file_info_get_name(entries->pdata[i]);
            if (name[0] != '.' && !is_folder(entries->pdata[i]) &&
                is_older_copy(name) == (role == QUERN_FILE_OLDER_COPY))
                add_entry(self, folder, entries->pdata[i],
                          (QuernProfileFile){.role = role, .origin = origin});
        }
    }
    return entries != NULL;
}

static gboolean matches(const char *pattern, GFileInfo *info)
{
    const char *name = g_file_info_get_name(info);
    return g_str_equal(pattern, name) || fnmatch(pattern, name, FNM_PERIOD) == 0;
}

/* What cannot be listed has no matches, as in a shell; a lost connection sets @error. */
static GPtrArray *list_for_matching(Search *self, const char *folder, GError **error)
{
    g_autoptr(GFile) file = quern_location_to_file(*folder ? folder : ".");
    g_autoptr(GError) cause = NULL;
    GPtrArray *entries = list_folder(self, file, &cause);
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED) && !*error)
        g_propagate_error(error, g_steal_pointer(&cause));
    return entries;
}

/* The subfolders of @folders that one step of a path leads to. */
static GPtrArray *descend(Search *self, const GPtrArray *folders, const char *step,
                          const char *pattern, GError **error)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < folders->len; i++) {
        if (!strpbrk(pattern, WILDCARDS)) {
            g_ptr_array_add(found, g_strconcat(folders->pdata[i], step, "/", NULL));
            continue;
        }
        GPtrArray *entries = list_for_matching(self, folders->pdata[i], error);
        for (guint j = 0; entries && j < entries->len; j++) {
            g_autofree char *path = join(folders->pdata[i], entries->pdata[j]);
            if (is_folder(entries->pdata[j]) && matches(pattern, entries->pdata[j]))
                g_ptr_array_add(found, g_strconcat(path, "/", NULL));
        }
    }
    return found;
}

/* Returns whether there are any. Unless @alone, a file brings the dumps of its run. */
static gboolean add_matches(Search *self, const char *folder, const char *pattern, guint origin,
                            gboolean alone, GError **error)
{
    GPtrArray *entries = list_for_matching(self, folder, error);
    g_autoptr(GHashTable) by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean has_match = FALSE;
    for (QuernFileRole role = QUERN_FILE_IN_FOLDER; role <= QUERN_FILE_OLDER_COPY; role++) {
        for (guint i = 0; entries && i < entries->len; i++) {
            GFileInfo *info = entries->pdata[i];
            const char *name = g_file_info_get_name(info);
            if (!matches(pattern, info) || is_older_copy(name) != (role == QUERN_FILE_OLDER_COPY))
                continue;
            has_match = TRUE;
            if (is_folder(info)) {
                g_autofree char *location = join(folder, info);
                g_autoptr(GFile) file = quern_location_to_file(location);
                add_folder(self, file, location, origin, *error ? NULL : error);
                continue;
            }
            add_entry(self, folder, info, (QuernProfileFile){.role = role, .origin = origin});
            g_hash_table_insert(by_stem, g_strndup(name, quern_dump_name_measure_stem(name)), info);
        }
    }
    for (guint i = 0; entries && !alone && i < entries->len; i++) {
        QuernProfileFile found = {.role = QUERN_FILE_RUN_DUMP, .origin = origin};
        if (!is_folder(entries->pdata[i]) &&
            quern_dump_name_find_base(g_file_info_get_name(entries->pdata[i]), by_stem, &found.dump,
                                      &found.thread))
            add_entry(self, folder, entries->pdata[i], found);
    }
    return has_match;
}

static gboolean add_wildcard(Search *self, const char *location, guint origin, gboolean alone,
                             GError **error)
{
    const char *path = quern_location_get_path(location);
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) cause = NULL;
    gboolean has_match = FALSE;
    g_ptr_array_add(folders, g_strndup(location, (gsize)(path - location)));
    for (char **step = steps; *step; step++) {
        g_autofree char *unescaped =
            strstr(location, "://") ? g_uri_unescape_string(*step, NULL) : NULL;
        /* A closing slash asks for all that is in the folders. */
        const char *pattern = !step[1] && !**step ? "*" : unescaped ? unescaped : *step;
        if (step[1]) {
            g_autoptr(GPtrArray) above = folders;
            folders = descend(self, above, *step, pattern, &cause);
        }
        for (guint i = 0; !step[1] && i < folders->len; i++)
            has_match |= add_matches(self, folders->pdata[i], pattern, origin, alone, &cause);
    }
    if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    if (!has_match)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                            _("there is no such file, and none matches it"));
    return has_match;
}

/* Returns whether the run has dumps, be they added here or named by the user. */
static gboolean add_dumps(Search *self, GFile *file, const char *location, gboolean alone,
                          QuernProfileFile *named)
{
    g_autoptr(GFile) parent = g_file_get_parent(file);
    g_autofree char *base = g_file_get_basename(file);
    g_autofree char *folder = quern_location_dup_folder(location);
    /* A folder that cannot be listed must not keep its file from opening. */
    GPtrArray *entries = parent ? list_folder(self, parent, NULL) : NULL;
    gboolean has_dumps = FALSE;
    for (guint i = 0; entries && i < entries->len; i++) {
        QuernProfileFile found = {.role = QUERN_FILE_RUN_DUMP, .origin = named->origin};
        const char *name = g_file_info_get_name(entries->pdata[i]);
        /* Over ssh, only a listing has the time. */
        if (named->modified == 0 && g_str_equal(name, base))
            named->modified = get_modified(entries->pdata[i]);
        if (!quern_dump_name_is_of(name, base, &found.dump, &found.thread) ||
            is_folder(entries->pdata[i]))
            continue;
        has_dumps = TRUE;
        if (!alone)
            add_entry(self, folder, entries->pdata[i], found);
    }
    return has_dumps;
}

static gboolean add_location(Search *self, const char *location, guint origin, gboolean alone,
                             GError **error)
{
    QuernProfileFile found = {.role = QUERN_FILE_NAMED, .origin = origin, .is_pipe = TRUE};
    if (!quern_location_is_stdin(location)) {
        g_autoptr(GFile) file = quern_location_to_file(location);
        g_autoptr(GError) cause = NULL;
        g_autoptr(GFileInfo) info =
            g_file_query_info(file, ATTRIBUTES, 0, self->cancellable, &cause);
        if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_NOT_FOUND) &&
            strpbrk(quern_location_get_path(location), WILDCARDS))
            return add_wildcard(self, location, origin, alone, error);
        if (!info) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        if (is_folder(info))
            return add_folder(self, file, location, origin, error);
        if (g_file_info_get_file_type(info) == G_FILE_TYPE_REGULAR) {
            note_version(&found, info);
            found.is_pipe = !quern_location_is_lasting(location);
            /* The base file is the run's last dump, so it follows the others. */
            if (add_dumps(self, file, location, alone, &found))
                found.role = QUERN_FILE_RUN_BASE;
        }
    }
    found.location = g_strdup(location);
    found.identity = quern_profile_files_identify(location);
    g_array_append_val(self->files, found);
    return TRUE;
}

GArray *quern_profile_files_find(const char *const *locations, gboolean alone,
                                 GCancellable *cancellable, GError **error)
{
    g_autoptr(GArray) files = quern_profile_files_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) listings = g_hash_table_new_full(
        g_file_hash, (GEqualFunc)g_file_equal, g_object_unref, (GDestroyNotify)g_ptr_array_unref);
    Search search = {files, seen, listings, cancellable};

    for (guint i = 0; locations[i]; i++)
        g_hash_table_add(seen, quern_profile_files_identify(locations[i]));
    for (guint i = 0; locations[i]; i++) {
        g_autoptr(GError) cause = NULL;
        if (!add_location(&search, locations[i], i, alone, &cause)) {
            quern_load_error_set(error, QUERN_LOAD_ERROR_UNREADABLE, locations[i], 0,
                                 quern_location_describe_error(cause));
            return NULL;
        }
    }
    return g_steal_pointer(&files);
}

guint64 quern_profile_files_stamp(const GArray *files)
{
    guint64 stamp = 1;
    for (guint i = 0; i < files->len; i++) {
        const QuernProfileFile *found = &g_array_index(files, QuernProfileFile, i);
        stamp =
            ((stamp * 31 + g_str_hash(found->location)) * 31 + found->size) * 31 + found->version;
    }
    return stamp | 1ULL << 63;
}

static char *name_if_present(const char *location, gsize length, GCancellable *cancellable)
{
    g_autofree char *stem = g_strndup(location, length);
    g_autofree char *base =
        g_strconcat(stem, location + quern_dump_name_measure_stem(location), NULL);
    g_autoptr(GFile) file = quern_location_to_file(base);
    return g_file_query_file_type(file, 0, cancellable) == G_FILE_TYPE_REGULAR
               ? g_steal_pointer(&base)
               : NULL;
}

char *quern_profile_files_find_run(const char *location, guint64 pid, GCancellable *cancellable)
{
    gsize length = quern_dump_name_measure_stem(location);
    gboolean is_thread = quern_dump_name_strip_number(location, &length, '-', 2) > 0;
    gsize without_thread = length;
    guint64 number = quern_dump_name_strip_number(location, &length, '.', 1);
    char *base =
        number > 0 && number != pid ? name_if_present(location, length, cancellable) : NULL;
    return base || !is_thread ? base : name_if_present(location, without_thread, cancellable);
}
