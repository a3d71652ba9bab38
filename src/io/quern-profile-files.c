#include "io/quern-profile-files.h"

#include "io/quern-load-error.h"
#include "io/quern-location.h"

#define ATTRIBUTES                                                                                 \
    G_FILE_ATTRIBUTE_STANDARD_NAME "," G_FILE_ATTRIBUTE_STANDARD_TYPE                              \
                                   "," G_FILE_ATTRIBUTE_STANDARD_SIZE                              \
                                   "," G_FILE_ATTRIBUTE_ETAG_VALUE

typedef struct {
    GArray *files;
    GHashTable *seen;     /* the identities of the files that are named or already found */
    GHashTable *listings; /* by folder: 500 named files need one listing, not 500 */
    GCancellable *cancellable;
} Search;

static void clear_file(gpointer found)
{
    g_free(((QuernProfileFile *)found)->location);
}

char *quern_profile_files_identify(const char *location)
{
    g_autoptr(GFile) file = quern_location_to_file(location);
    return g_file_get_uri(file);
}

/* The length of @name without an ending that compression gave it. */
static gsize measure_stem(const char *name)
{
    static const char *const endings[] = {".gz", ".zst", ".xz", ".bz2"};
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i]))
            return strlen(name) - strlen(endings[i]);
    return strlen(name);
}

/* Takes MARK and at least @min_digits digits off the end of the first @length bytes. */
static guint64 strip_number(const char *name, gsize *length, char mark, gsize min_digits)
{
    gsize start = *length;
    while (start > 0 && g_ascii_isdigit(name[start - 1]))
        start--;
    if (*length - start < min_digits || start < 2 || name[start - 1] != mark)
        return 0;
    *length = start - 1;
    return g_ascii_strtoull(name + start, NULL, 10);
}

static gboolean is_dump_of(const char *name, const char *base, QuernProfileFile *found)
{
    gsize base_length = measure_stem(base);
    if (strncmp(name, base, base_length) != 0)
        return FALSE;
    gsize length = measure_stem(name);
    found->thread = strip_number(name, &length, '-', 2);
    if (length > base_length)
        found->dump = strip_number(name, &length, '.', 1);
    return length == base_length && measure_stem(name) > base_length;
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    return strverscmp(g_file_info_get_name(*(GFileInfo *const *)a),
                      g_file_info_get_name(*(GFileInfo *const *)b));
}

/* The regular files of a folder, in natural order. */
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
        if (g_file_info_get_file_type(info) == G_FILE_TYPE_REGULAR)
            g_ptr_array_add(entries, g_object_ref(info));
    g_ptr_array_sort(entries, compare_entries);
    return readable ? entries : NULL;
}

static void note_version(QuernProfileFile *found, GFileInfo *info)
{
    const char *tag = g_file_info_get_attribute_string(info, G_FILE_ATTRIBUTE_ETAG_VALUE);
    found->size = (guint64)g_file_info_get_size(info);
    found->version = tag ? g_str_hash(tag) : 0;
}

/* @folder is spelled as the user did, with its closing slash, or is empty. */
static void add_entry(Search *self, const char *folder, GFileInfo *info, QuernProfileFile found)
{
    const char *name = g_file_info_get_name(info);
    g_autofree char *escaped = strstr(folder, "://") ? g_uri_escape_string(name, NULL, TRUE) : NULL;
    found.location = g_strconcat(folder, escaped ? escaped : name, NULL);
    /* A listing over ssh has names alone. */
    g_autoptr(GFile) file = quern_location_to_file(found.location);
    g_autoptr(GFileInfo) details =
        g_file_info_has_attribute(info, G_FILE_ATTRIBUTE_STANDARD_SIZE)
            ? g_object_ref(info)
            : g_file_query_info(file, ATTRIBUTES, 0, self->cancellable, NULL);
    if (details)
        note_version(&found, details);
    if (g_hash_table_add(self->seen, quern_profile_files_identify(found.location)))
        g_array_append_val(self->files, found);
    else
        g_free(found.location);
}

/* Benchmark runners keep the run before as NAME.old, and a named one as NAME.base@LABEL. */
static gboolean is_older_copy(const char *name)
{
    g_autofree char *stem = g_strndup(name, measure_stem(name));
    return g_regex_match_simple("(\\.(old|bak|orig|prev|base@.*)|~)$", stem, G_REGEX_RAW, 0);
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
            if (name[0] != '.' && is_older_copy(name) == (role == QUERN_FILE_OLDER_COPY))
                add_entry(self, folder, entries->pdata[i],
                          (QuernProfileFile){.role = role, .origin = origin});
        }
    }
    return entries != NULL;
}

/* Returns whether the run has dumps, be they added here or named by the user. */
static gboolean add_dumps(Search *self, GFile *file, const char *location, guint origin,
                          gboolean alone)
{
    g_autoptr(GFile) parent = g_file_get_parent(file);
    g_autofree char *base = g_file_get_basename(file);
    const char *slash = strrchr(location, '/');
    slash = slash || g_file_is_native(file) ? slash : strrchr(location, ':');
    g_autofree char *folder = g_strndup(location, slash ? (gsize)(slash + 1 - location) : 0);
    /* A folder that cannot be listed must not keep its file from opening. */
    GPtrArray *entries = parent ? list_folder(self, parent, NULL) : NULL;
    gboolean has_dumps = FALSE;
    for (guint i = 0; entries && i < entries->len; i++) {
        QuernProfileFile found = {.role = QUERN_FILE_RUN_DUMP, .origin = origin};
        if (!is_dump_of(g_file_info_get_name(entries->pdata[i]), base, &found))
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
        g_autoptr(GFileInfo) info =
            g_file_query_info(file, ATTRIBUTES, 0, self->cancellable, error);
        if (!info)
            return FALSE;
        if (g_file_info_get_file_type(info) == G_FILE_TYPE_DIRECTORY)
            return add_folder(self, file, location, origin, error);
        if (g_file_info_get_file_type(info) == G_FILE_TYPE_REGULAR) {
            note_version(&found, info);
            found.is_pipe = !quern_location_is_lasting(location);
            /* The base file is the run's last dump, so it follows the others. */
            if (add_dumps(self, file, location, origin, alone))
                found.role = QUERN_FILE_RUN_BASE;
        }
    }
    found.location = g_strdup(location);
    g_array_append_val(self->files, found);
    return TRUE;
}

GArray *quern_profile_files_find(const char *const *locations, gboolean alone,
                                 GCancellable *cancellable, GError **error)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(QuernProfileFile));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) listings = g_hash_table_new_full(
        g_file_hash, (GEqualFunc)g_file_equal, g_object_unref, (GDestroyNotify)g_ptr_array_unref);
    Search search = {files, seen, listings, cancellable};
    g_array_set_clear_func(files, clear_file);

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
    g_autofree char *base = g_strconcat(stem, location + measure_stem(location), NULL);
    g_autoptr(GFile) file = quern_location_to_file(base);
    return g_file_query_file_type(file, 0, cancellable) == G_FILE_TYPE_REGULAR
               ? g_steal_pointer(&base)
               : NULL;
}

char *quern_profile_files_find_run(const char *location, guint64 pid, GCancellable *cancellable)
{
    gsize length = measure_stem(location);
    gboolean is_thread = strip_number(location, &length, '-', 2) > 0;
    gsize without_thread = length;
    guint64 number = strip_number(location, &length, '.', 1);
    char *base =
        number > 0 && number != pid ? name_if_present(location, length, cancellable) : NULL;
    return base || !is_thread ? base : name_if_present(location, without_thread, cancellable);
}
