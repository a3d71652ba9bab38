#include "code/quern-elf.h"

#include "code/quern-local-file.h"

#include <elfutils/libdwelf.h>
#include <unistd.h>

#define DEBUG_FOLDER "/usr/lib/debug"

void quern_elf_free(QuernElf *self)
{
    g_clear_pointer(&self->symbols, g_array_unref);
    elf_end(self->elf);
    if (self->fd >= 0)
        close(self->fd);
    g_free(self->path);
    g_free(self);
}

QuernElf *quern_elf_open(const char *path, GError **error)
{
    gsize size;
    g_autoptr(QuernElf) self = g_new0(QuernElf, 1);
    self->path = g_strdup(path);
    self->fd = quern_open_regular_file(path, &size, error);
    if (self->fd < 0)
        return NULL;
    /* Read, not mapped: a mapped file that is rebuilt meanwhile raises SIGBUS. */
    elf_version(EV_CURRENT);
    self->elf = elf_begin(self->fd, ELF_C_READ, NULL);
    if (!self->elf || !gelf_getehdr(self->elf, &self->header)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                            _("it is not an ELF binary"));
        return NULL;
    }
    return g_steal_pointer(&self);
}

char *quern_format_build_id(const guint8 *bytes, gssize length)
{
    GString *text = g_string_new(NULL);
    for (gssize i = 0; i < length; i++)
        g_string_append_printf(text, "%02x", bytes[i]);
    return g_string_free(text, FALSE);
}

char *quern_elf_dup_build_id(const QuernElf *self)
{
    const void *bytes = NULL;
    gssize length = dwelf_elf_gnu_build_id(self->elf, &bytes);
    return quern_format_build_id(bytes, length);
}

char *quern_build_debug_path(const char *build_id)
{
    return g_strdup_printf(DEBUG_FOLDER "/.build-id/%.2s/%s.debug", build_id, build_id + 2);
}

QuernElf *quern_elf_open_build(const char *path, const char *build_id)
{
    g_autoptr(QuernElf) self = path ? quern_elf_open(path, NULL) : NULL;
    g_autofree char *its_id = self ? quern_elf_dup_build_id(self) : NULL;
    return g_strcmp0(its_id, build_id) == 0 ? g_steal_pointer(&self) : NULL;
}

GPtrArray *quern_elf_list_debug_paths(const QuernElf *self, const char *path)
{
    g_autofree char *id = quern_elf_dup_build_id(self);
    g_autofree char *folder = g_path_get_dirname(path);
    const char *link = dwelf_elf_gnu_debuglink(self->elf, &(GElf_Word){0});
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (*id)
        g_ptr_array_add(paths, quern_build_debug_path(id));
    if (link) {
        g_ptr_array_add(paths, g_build_filename(folder, ".debug", link, NULL));
        g_ptr_array_add(paths, g_build_filename(DEBUG_FOLDER, folder, link, NULL));
        g_ptr_array_add(paths, g_build_filename(folder, link, NULL));
    }
    return paths;
}

QuernElf *quern_elf_open_debug_file(const QuernElf *self)
{
    g_autofree char *id = quern_elf_dup_build_id(self);
    g_autoptr(GPtrArray) paths = quern_elf_list_debug_paths(self, self->path);
    QuernElf *file = NULL;
    for (guint i = 0; i < paths->len && !file; i++)
        file = quern_elf_open_build(paths->pdata[i], id);
    return file;
}

guint64 quern_elf_get_start(const QuernElf *self, guint64 address)
{
    return self->header.e_machine == EM_ARM ? address & ~(guint64)1 : address;
}

/* Of those at one address, the largest comes last. */
static int compare_symbols(gconstpointer a_data, gconstpointer b_data)
{
    const QuernSymbol *a = a_data;
    const QuernSymbol *b = b_data;
    return a->start != b->start ? QUERN_COMPARE(a->start, b->start)
                                : QUERN_COMPARE(a->size, b->size);
}

static void read_symbols(QuernElf *self)
{
    self->symbols = g_array_new(FALSE, FALSE, sizeof(QuernSymbol));
    for (Elf_Scn *section = NULL; (section = elf_nextscn(self->elf, section));) {
        GElf_Shdr header;
        GElf_Sym entry;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; data && gelf_getsym(data, i, &entry); i++) {
            QuernSymbol symbol = {quern_elf_get_start(self, entry.st_value), entry.st_size,
                                  elf_strptr(self->elf, header.sh_link, entry.st_name),
                                  (entry.st_value & 1) != 0};
            /* The loader's entry point is a bare label. */
            gboolean is_code = GELF_ST_TYPE(entry.st_info) == STT_FUNC ||
                               (GELF_ST_TYPE(entry.st_info) == STT_NOTYPE &&
                                entry.st_value == self->header.e_entry);
            if (is_code && entry.st_shndx != SHN_UNDEF && symbol.name && *symbol.name)
                g_array_append_val(self->symbols, symbol);
        }
    }
    g_array_sort(self->symbols, compare_symbols);
}

const GArray *quern_elf_get_symbols(QuernElf *self)
{
    if (!self->symbols)
        read_symbols(self);
    return self->symbols;
}

guint64 quern_elf_find_address(const QuernElf *self, guint64 offset)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(self->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
            offset - segment.p_offset < segment.p_filesz)
            return offset - segment.p_offset + segment.p_vaddr;
    return 0;
}

const QuernSymbol *quern_elf_find_symbol(QuernElf *self, guint64 address)
{
    const QuernSymbol *symbols = (gconstpointer)quern_elf_get_symbols(self)->data;
    guint low = 0;
    for (guint high = self->symbols->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (symbols[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address - symbols[low - 1].start < MAX(symbols[low - 1].size, 1)
               ? &symbols[low - 1]
               : NULL;
}
