#include "code/quern-finder.h"

#include "base/quern-object.h"
#include "base/quern-text.h"
#include "code/quern-local-file.h"
#include "code/quern-path.h"
#include "code/quern-placeholder.h"
#include "code/quern-remote-copy.h"
#include "io/quern-location.h"

#include <dirent.h>

enum {
    MAX_ENTRIES_OF_SOURCE_FOLDER = 300000,
    /* The profile's folder and the current one may well be a whole home. */
    MAX_ENTRIES_OF_OTHER_FOLDER = 20000,
};

struct _QuernFinder {
    GObject parent_instance;
    QuernProfile *profile;
    char *profile_folder;
    GFile *remote_folder; /* of a remote profile, whose local folder is the current one */
    /* Expanded and absolute; the folders end with the two that are implied. */
    QuernSearchPaths search_paths;
    QuernSearchPaths typed;
    guint n_user_folders;
    GHashTable *recorded; /* file name to the profile's tidy paths that have it */
    gsize is_indexed;
    GPtrArray *indexes; /* per folder, the same for what lies under it; made on first need */
};

void quern_finding_clear(QuernFinding *self)
{
    g_clear_pointer(&self->path, g_free);
    g_clear_pointer(&self->original, g_free);
    g_clear_pointer(&self->tried, g_ptr_array_unref);
}

static void clear_finder(QuernFinder *self)
{
    g_object_unref(self->profile);
    g_free(self->profile_folder);
    g_clear_object(&self->remote_folder);
    quern_search_paths_clear(&self->search_paths);
    quern_search_paths_clear(&self->typed);
    g_hash_table_unref(self->recorded);
    g_ptr_array_unref(self->indexes);
}

QUERN_DEFINE_PLAIN_TYPE(QuernFinder, quern_finder, clear_finder)

static GHashTable *new_index(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

/* Takes @path. */
static void add_to_index(GHashTable *index, char *path)
{
    GPtrArray *paths = g_hash_table_lookup(index, quern_path_get_name(path));
    if (!paths) {
        paths = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(index, (gpointer)quern_path_get_name(path), paths);
    }
    g_ptr_array_add(paths, path);
}

/* NULL for a field that was left empty. */
static char *resolve(const char *typed, const char *base)
{
    g_autofree char *expanded = typed && *typed ? quern_path_expand(typed) : NULL;
    return expanded ? g_canonicalize_filename(expanded, base) : NULL;
}

QuernFinder *quern_finder_new(QuernProfile *profile, const QuernSearchPaths *search_paths)
{
    g_return_val_if_fail(QUERN_IS_PROFILE(profile) && search_paths->substitutions->len % 2 == 0,
                         NULL);
    QuernFinder *self = g_object_new(QUERN_TYPE_FINDER, NULL);
    quern_search_paths_init(&self->search_paths);
    quern_search_paths_init_copy(&self->typed, search_paths);
    self->recorded = new_index();
    self->indexes = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    const char *location = profile->n_parts > 0 ? profile->parts[0]->header.file : ".";
    g_autofree char *folder = g_path_get_dirname(profile->is_remote ? "." : location);
    g_autoptr(GFile) file = profile->is_remote ? quern_location_to_file(location) : NULL;
    self->remote_folder = file ? g_file_get_parent(file) : NULL;
    self->profile = g_object_ref(profile);
    self->profile_folder = g_canonicalize_filename(folder, NULL);
    for (guint i = 0; i < search_paths->substitutions->len; i += 2) {
        g_autofree char *from = quern_path_expand(search_paths->substitutions->pdata[i]);
        g_ptr_array_add(self->search_paths.substitutions, *from ? quern_path_tidy(from) : NULL);
        g_ptr_array_add(self->search_paths.substitutions,
                        resolve(search_paths->substitutions->pdata[i + 1], self->profile_folder));
    }
    for (guint i = 0; i < search_paths->folders->len; i++)
        g_ptr_array_add(self->search_paths.folders, resolve(search_paths->folders->pdata[i], NULL));
    self->n_user_folders = search_paths->folders->len;
    g_autofree char *current = g_get_current_dir();
    quern_search_paths_add_folder(&self->search_paths, self->profile_folder);
    if (!g_str_equal(current, self->profile_folder))
        quern_search_paths_add_folder(&self->search_paths, current);
    for (guint i = 0; i < search_paths->sysroots->len; i++)
        g_ptr_array_add(self->search_paths.sysroots,
                        resolve(search_paths->sysroots->pdata[i], NULL));
    for (guint32 i = 0; i < profile->n_paths; i++)
        add_to_index(self->recorded, quern_path_tidy(profile->strings[profile->paths[i]]));
    return self;
}

QuernFinder *quern_finder_new_like(QuernFinder *self, QuernProfile *profile)
{
    g_return_val_if_fail(QUERN_IS_FINDER(self), NULL);
    return quern_finder_new(profile, &self->typed);
}

QuernProfile *quern_finder_get_profile(QuernFinder *self)
{
    g_return_val_if_fail(QUERN_IS_FINDER(self), NULL);
    return self->profile;
}

/* Breadth first, so that the limit cuts off the deepest. Links to folders are not followed. */
static GHashTable *index_folder(const QuernFinder *self, const char *root, guint max_entries)
{
    GHashTable *index = new_index();
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    if (root)
        g_ptr_array_add(folders, g_strdup(root));
    for (guint i = 0; i < folders->len && max_entries > 0; i++) {
        DIR *folder = opendir(folders->pdata[i]);
        for (const struct dirent *entry; folder && max_entries > 0 && (entry = readdir(folder));
             max_entries--) {
            gboolean may_be_folder =
                (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN) && entry->d_name[0] != '.';
            if (may_be_folder)
                g_ptr_array_add(folders, g_build_filename(folders->pdata[i], entry->d_name, NULL));
            if (entry->d_type != DT_DIR && g_hash_table_contains(self->recorded, entry->d_name))
                add_to_index(index, g_build_filename(folders->pdata[i], entry->d_name, NULL));
        }
        if (folder)
            closedir(folder);
    }
    return index;
}

static GHashTable *get_index(QuernFinder *self, guint folder)
{
    if (g_once_init_enter(&self->is_indexed)) {
        for (guint i = 0; i < self->search_paths.folders->len; i++)
            g_ptr_array_add(self->indexes,
                            index_folder(self, self->search_paths.folders->pdata[i],
                                         i < self->n_user_folders ? MAX_ENTRIES_OF_SOURCE_FOLDER
                                                                  : MAX_ENTRIES_OF_OTHER_FOLDER));
        g_once_init_leave(&self->is_indexed, 1);
    }
    return self->indexes->pdata[folder];
}

/* Takes @path. */
static gboolean try_path(QuernFinding *finding, char *path)
{
    g_autofree char *candidate = path;
    if (quern_is_regular_file(candidate))
        finding->path = g_steal_pointer(&candidate);
    else
        g_ptr_array_add(finding->tried, quern_text_printable(candidate));
    return finding->path != NULL;
}

static gboolean try_substitutions(const QuernFinder *self, const char *wanted,
                                  QuernFinding *finding)
{
    const GPtrArray *pairs = self->search_paths.substitutions;
    for (guint i = 0; i < pairs->len; i += 2) {
        const char *rest = pairs->pdata[i] && pairs->pdata[i + 1]
                               ? quern_path_skip_prefix(wanted, pairs->pdata[i])
                               : NULL;
        if (rest && try_path(finding, g_build_filename(pairs->pdata[i + 1], rest, NULL))) {
            finding->substitution = i / 2;
            return TRUE;
        }
    }
    return FALSE;
}

typedef struct {
    const char *wanted;
    char *path;
    guint length; /* of the ending that it shares with the wanted path */
    guint folder;
    gboolean is_tied;
} Best;

/* Whether another file of the profile fits @path at least as well. */
static gboolean is_claimed(const QuernFinder *self, const char *wanted, const char *path,
                           guint length)
{
    const GPtrArray *namesakes = g_hash_table_lookup(self->recorded, quern_path_get_name(wanted));
    for (guint i = 0; namesakes && i < namesakes->len; i++)
        if (!g_str_equal(namesakes->pdata[i], wanted) &&
            quern_path_count_shared_ending(namesakes->pdata[i], path) >= length)
            return TRUE;
    return FALSE;
}

static void consider(const QuernFinder *self, Best *best, const char *path, guint folder)
{
    guint length = quern_path_count_shared_ending(best->wanted, path);
    if (length < best->length || g_strcmp0(path, best->path) == 0 || !quern_is_regular_file(path) ||
        is_claimed(self, best->wanted, path, length))
        return;
    /* Between folders, their order decides; within one, nothing does. */
    if (length == best->length) {
        best->is_tied |= folder == best->folder;
        return;
    }
    g_free(best->path);
    *best = (Best){best->wanted, g_strdup(path), length, folder, FALSE};
}

static void search_folders(QuernFinder *self, const char *wanted, QuernFinding *finding)
{
    Best best = {.wanted = wanted};
    /* No file can be opened by a longer path. */
    gsize length = strlen(wanted);
    const char *longest = length < PATH_MAX ? wanted : strchr(wanted + length - PATH_MAX, '/');
    for (guint folder = 0; folder < self->search_paths.folders->len; folder++) {
        const char *root = self->search_paths.folders->pdata[folder];
        if (!root)
            continue;
        /* These need no index, so its limit and the links that it passes over cannot hide them. */
        for (const char *ending = longest; ending; ending = strchr(ending + 1, '/')) {
            g_autofree char *path = g_build_filename(root, ending, NULL);
            consider(self, &best, path, folder);
        }
        const GPtrArray *namesakes =
            g_hash_table_lookup(get_index(self, folder), quern_path_get_name(wanted));
        for (guint i = 0; namesakes && i < namesakes->len; i++)
            consider(self, &best, namesakes->pdata[i], folder);
        g_autofree char *printable = quern_text_printable(root);
        g_ptr_array_add(finding->tried,
                        g_strdup_printf(best.is_tied && best.folder == folder
                                            ? _("under %s, where several files fit equally well")
                                            : _("under %s"),
                                        printable));
    }
    if (best.is_tied)
        g_clear_pointer(&best.path, g_free);
    finding->path = best.path;
    finding->folder = best.path && best.folder < self->n_user_folders ? best.folder : QUERN_NONE;
}

static gboolean try_remote(const QuernFinder *self, const char *path, QuernFinding *finding)
{
    g_autoptr(GFile) file = g_file_resolve_relative_path(self->remote_folder, path);
    g_autofree char *name = g_file_get_parse_name(file);
    g_autoptr(GError) error = NULL;
    finding->path = quern_remote_copy(file, g_cancellable_get_current(), &error);
    if (finding->path) {
        finding->original = g_steal_pointer(&name);
        return TRUE;
    }
    g_autofree char *words =
        g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)
            ? g_strdup(name)
            : g_strdup_printf("%s (%s)", name, quern_location_describe_error(error));
    g_ptr_array_add(finding->tried, quern_text_printable(words));
    return FALSE;
}

/* Where the profile says, on the machine that it lies on. */
static gboolean try_recorded(const QuernFinder *self, const char *recorded, const char *wanted,
                             gboolean may_fetch, QuernFinding *finding)
{
    gboolean is_foreign = quern_path_is_foreign(recorded);
    if (!self->remote_folder)
        return !is_foreign &&
               try_path(finding, *recorded == '/'
                                     ? g_strdup(recorded)
                                     : g_canonicalize_filename(wanted, self->profile_folder));
    const char *name = quern_path_get_name(wanted);
    return may_fetch && ((!is_foreign && try_remote(self, wanted, finding)) ||
                         (name != wanted && try_remote(self, name, finding)));
}

static void find(QuernFinder *self, const char *recorded, gboolean may_fetch, QuernFinding *finding)
{
    g_autofree char *wanted = quern_path_tidy(recorded);

    *finding =
        (QuernFinding){NULL, NULL, QUERN_NONE, QUERN_NONE, g_ptr_array_new_with_free_func(g_free)};
    if (quern_path_is_placeholder(recorded) || try_substitutions(self, wanted, finding))
        return;
    /* Sysroots come first: this machine has a libc.so.6 too, but not that one. */
    gboolean is_rooted = *wanted == '/' && !quern_path_is_foreign(recorded);
    for (guint i = 0; is_rooted && i < self->search_paths.sysroots->len; i++) {
        const char *sysroot = self->search_paths.sysroots->pdata[i];
        if (sysroot && try_path(finding, g_build_filename(sysroot, wanted, NULL)))
            return;
    }
    if (!try_recorded(self, recorded, wanted, may_fetch, finding))
        search_folders(self, wanted, finding);
}

void quern_finder_find(QuernFinder *self, const char *recorded, QuernFinding *finding)
{
    g_return_if_fail(QUERN_IS_FINDER(self));
    find(self, recorded, TRUE, finding);
}

void quern_finder_find_here(QuernFinder *self, const char *recorded, QuernFinding *finding)
{
    g_return_if_fail(QUERN_IS_FINDER(self));
    find(self, recorded, FALSE, finding);
}

GArray *quern_finder_count(QuernFinder *self)
{
    g_return_val_if_fail(QUERN_IS_FINDER(self), NULL);
    guint n_substitutions = self->search_paths.substitutions->len / 2;
    GArray *counts = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(guint)),
                                      n_substitutions + self->n_user_folders);
    for (guint32 i = 0; counts->len > 0 && i < self->profile->n_paths; i++) {
        g_auto(QuernFinding) finding = {0};
        find(self, self->profile->strings[self->profile->paths[i]], FALSE, &finding);
        if (finding.substitution != QUERN_NONE)
            g_array_index(counts, guint, finding.substitution)++;
        else if (finding.folder != QUERN_NONE)
            g_array_index(counts, guint, n_substitutions + finding.folder)++;
    }
    return counts;
}
