#include "code/quern-debug-file.h"

#include "code/quern-local-file.h"
#include "code/quern-remote-copy.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

void quern_debug_file_free(QuernDebugFile *self)
{
    dwarf_end(self->dwarf);
    dwarf_end(self->shared);
    for (gsize i = 0; i < G_N_ELEMENTS(self->files); i++)
        g_clear_pointer(&self->files[i], quern_elf_free);
    g_clear_pointer(&self->stripped, quern_elf_free);
    g_free(self);
}

static char *find(const QuernDebugSearch *search, const char *recorded)
{
    g_auto(QuernFinding) finding = {0};
    (search->may_fetch ? quern_finder_find : quern_finder_find_here)(search->finder, recorded,
                                                                     &finding);
    return g_steal_pointer(&finding.path);
}

/* @paths are as on the profiled machine. A build id is the same on this one. */
static QuernElf *find_build(const QuernDebugSearch *search, const GPtrArray *paths,
                            const char *build_id)
{
    QuernElf *file = NULL;
    for (guint i = 0; i < paths->len && !file && *build_id; i++)
        file = quern_elf_open_build(paths->pdata[i], build_id);
    for (guint i = 0; i < paths->len && !file; i++) {
        g_autofree char *path = find(search, paths->pdata[i]);
        file = quern_elf_open_build(path, build_id);
    }
    if (file || !search->may_fetch)
        return file;
    g_autofree char *fetched =
        quern_debuginfod_fetch_debug_file(build_id, search->on_progress, search->user_data);
    return quern_elf_open_build(fetched, build_id);
}

static Dwarf *begin(const QuernElf *file)
{
    Dwarf *dwarf = file ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL) : NULL;
    if (dwarf && dwarf_nextcu(dwarf, 0, &(Dwarf_Off){0}, NULL, NULL, NULL, NULL) == 0)
        return dwarf;
    dwarf_end(dwarf);
    return NULL;
}

/* Left to itself, libdw would open whatever the link names. */
static gboolean open_shared(QuernDebugFile *self)
{
    const char *name;
    const void *id_bytes;
    gssize id_length = dwelf_dwarf_gnu_debugaltlink(self->dwarf, &name, &id_bytes);
    if (id_length <= 0)
        return TRUE;
    g_autofree char *id = quern_format_build_id(id_bytes, id_length);
    g_autofree char *real = realpath(self->files[0]->path, NULL);
    g_autofree char *folder = g_path_get_dirname(real ? real : "/");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_canonicalize_filename(name, folder));
    g_ptr_array_add(paths, quern_build_debug_path(id));
    self->files[1] = find_build(&self->search, paths, id);
    self->shared = self->files[1] ? dwarf_begin_elf(self->files[1]->elf, DWARF_C_READ, NULL) : NULL;
    dwarf_setalt(self->dwarf, self->shared);
    return self->shared != NULL;
}

static QuernDebugStatus open_dwarf(QuernDebugFile *self, const char *object)
{
    g_autofree char *path = find(&self->search, object);
    self->files[0] = path ? quern_elf_open(path, NULL) : NULL;
    if (!self->files[0])
        return path ? QUERN_DEBUG_NOT_ELF : QUERN_DEBUG_NO_BINARY;
    if (quern_file_changed_since(path, object, quern_finder_get_profile(self->search.finder)))
        return QUERN_DEBUG_OTHER_BUILD;
    self->dwarf = begin(self->files[0]);
    if (!self->dwarf) {
        const QuernElf *binary = self->stripped = self->files[0];
        g_autofree char *id = quern_elf_dup_build_id(binary);
        g_autoptr(GPtrArray) paths = quern_elf_list_debug_paths(binary, object);
        self->files[0] = quern_elf_open_debug_file(binary);
        self->files[0] = self->files[0] ? self->files[0] : find_build(&self->search, paths, id);
        self->dwarf = begin(self->files[0]);
    }
    return self->dwarf && open_shared(self) ? QUERN_DEBUG_READ : QUERN_DEBUG_NONE;
}

QuernDebugFile *quern_debug_file_open(const char *object, const QuernDebugSearch *search)
{
    g_return_val_if_fail(QUERN_IS_FINDER(search->finder), NULL);
    QuernDebugFile *self = g_new0(QuernDebugFile, 1);
    self->search = *search;
    self->status = open_dwarf(self, object);
    if (self->status != QUERN_DEBUG_READ)
        g_clear_pointer(&self->dwarf, dwarf_end);
    return self;
}

static const char *read_text(Dwarf_Die *entry, guint name)
{
    return dwarf_formstring(dwarf_attr(entry, name, &(Dwarf_Attribute){0}));
}

static gboolean is_safe_to_open(const char *path)
{
    return !g_file_test(path, G_FILE_TEST_EXISTS) || quern_is_regular_file(path);
}

/* libdw looks beside the debug file, and where the unit was compiled. It takes no other path. */
static gboolean prepare_split_unit(const QuernDebugFile *self, Dwarf_Die *unit, const char *name)
{
    const char *compiled_in = read_text(unit, DW_AT_comp_dir);
    g_autofree char *real = realpath(self->files[0]->path, NULL);
    g_autofree char *folder = g_path_get_dirname(real ? real : "/");
    g_autofree char *origin = g_canonicalize_filename(compiled_in ? compiled_in : ".", folder);
    g_autofree char *beside = g_build_filename(*name == '/' ? "/" : folder, name, NULL);
    g_autofree char *recorded = g_build_filename(*name == '/' ? "/" : origin, name, NULL);
    if (quern_finder_get_profile(self->search.finder)->is_remote) {
        g_autofree char *copy = find(&self->search, recorded);
        if (copy)
            quern_remote_copy_link(copy, self->files[0]->path, name);
    }
    return is_safe_to_open(beside) && is_safe_to_open(recorded);
}

gboolean quern_debug_file_open_unit(QuernDebugFile *self, Dwarf_Die *unit, Dwarf_Die *root)
{
    const char *name = read_text(unit, DW_AT_dwo_name);
    name = name ? name : read_text(unit, DW_AT_GNU_dwo_name);
    *root = *unit;
    if (!name ||
        (prepare_split_unit(self, unit, name) &&
         dwarf_cu_info(unit->cu, NULL, NULL, NULL, root, NULL, NULL, NULL) == 0 && root->addr))
        return TRUE;
    self->status = QUERN_DEBUG_LACKS_UNITS;
    return FALSE;
}

char *quern_debug_fetch_source(QuernFinder *finder, const char *object, const char *path)
{
    g_autofree char *found = object && quern_debuginfod_is_wanted()
                                 ? find(&(QuernDebugSearch){finder, .may_fetch = TRUE}, object)
                                 : NULL;
    g_autoptr(QuernElf) binary = found ? quern_elf_open(found, NULL) : NULL;
    g_autofree char *id = binary ? quern_elf_dup_build_id(binary) : NULL;
    return id ? quern_debuginfod_fetch_source(id, path) : NULL;
}
