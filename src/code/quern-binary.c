#include "code/quern-binary.h"

#include "code/quern-local-file.h"

/* With these, capstone 6 keeps the names that the two architectures have in 4 and 5. */
#define CAPSTONE_AARCH64_COMPAT_HEADER
#define CAPSTONE_SYSTEMZ_COMPAT_HEADER
#include <capstone.h>
#include <gelf.h>
#include <unistd.h>

typedef struct {
    guint64 start;
    guint64 size;
    const char *name;
    gboolean is_thumb;
} Symbol;

struct QuernBinary {
    int fd;
    Elf *elf;
    GElf_Ehdr header;
    GArray *segments; /* GElf_Phdr, those with code */
    GArray *symbols;  /* functions, by address */
    csh decoder;
    csh thumb_decoder;
};

void quern_binary_free(QuernBinary *self)
{
    if (self->decoder)
        cs_close(&self->decoder);
    if (self->thumb_decoder)
        cs_close(&self->thumb_decoder);
    g_array_unref(self->segments);
    g_array_unref(self->symbols);
    elf_end(self->elf);
    if (self->fd >= 0)
        close(self->fd);
    g_free(self);
}

static gboolean is_x86(const QuernBinary *self)
{
    return self->header.e_machine == EM_X86_64 || self->header.e_machine == EM_386;
}

guint64 quern_binary_get_start(const QuernBinary *self, guint64 address)
{
    return self->header.e_machine == EM_ARM ? address & ~(guint64)1 : address;
}

guint quern_binary_get_alignment(const QuernBinary *self)
{
    return is_x86(self) ? 1 : self->header.e_machine == EM_S390 ? 2 : 4;
}

gboolean quern_binary_is_movable(const QuernBinary *self)
{
    return self->header.e_type == ET_DYN;
}

static gboolean open_decoder(cs_arch architecture, guint mode, csh *decoder)
{
    if (cs_open(architecture, (cs_mode)mode, decoder) != CS_ERR_OK)
        return FALSE;
    cs_option(*decoder, CS_OPT_DETAIL, CS_OPT_ON);
    return TRUE;
}

static gboolean open_decoders(QuernBinary *self)
{
    guint order = self->header.e_ident[EI_DATA] == ELFDATA2MSB ? (guint)CS_MODE_BIG_ENDIAN
                                                               : CS_MODE_LITTLE_ENDIAN;
    gboolean is_wide = self->header.e_ident[EI_CLASS] == ELFCLASS64;
    switch (self->header.e_machine) {
    case EM_386:
        return open_decoder(CS_ARCH_X86, CS_MODE_32, &self->decoder);
    case EM_X86_64:
        return open_decoder(CS_ARCH_X86, CS_MODE_64, &self->decoder);
    case EM_ARM:
        order = self->header.e_flags & EF_ARM_BE8 ? CS_MODE_LITTLE_ENDIAN : order;
        return open_decoder(CS_ARCH_ARM, order, &self->decoder) &&
               open_decoder(CS_ARCH_ARM, order | CS_MODE_THUMB, &self->thumb_decoder);
    case EM_AARCH64:
        return open_decoder(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &self->decoder);
    case EM_PPC:
    case EM_PPC64:
        /* capstone 4 has no 32-bit mode; the instructions are a subset. */
        return open_decoder(CS_ARCH_PPC, order | CS_MODE_64, &self->decoder);
    case EM_S390:
        return open_decoder(CS_ARCH_SYSZ, order, &self->decoder);
    case EM_MIPS:
        return open_decoder(CS_ARCH_MIPS, order | (is_wide ? CS_MODE_MIPS64 : CS_MODE_MIPS32),
                            &self->decoder);
    default:
        return FALSE;
    }
}

static int compare_symbols(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Symbol *)a)->start, ((const Symbol *)b)->start);
}

static void read_tables(QuernBinary *self)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(self->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            g_array_append_val(self->segments, segment);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(self->elf, section));) {
        GElf_Shdr header;
        GElf_Sym entry;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; data && gelf_getsym(data, i, &entry); i++) {
            Symbol symbol = {quern_binary_get_start(self, entry.st_value), entry.st_size,
                             elf_strptr(self->elf, header.sh_link, entry.st_name),
                             (entry.st_value & 1) != 0};
            if (GELF_ST_TYPE(entry.st_info) == STT_FUNC && entry.st_shndx != SHN_UNDEF &&
                entry.st_size > 0)
                g_array_append_val(self->symbols, symbol);
        }
    }
    g_array_sort(self->symbols, compare_symbols);
}

QuernBinary *quern_binary_open(const char *path, gboolean att_syntax, GError **error)
{
    gsize size;
    g_autoptr(QuernBinary) self = g_new0(QuernBinary, 1);
    self->segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
    self->symbols = g_array_new(FALSE, FALSE, sizeof(Symbol));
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
    if (!open_decoders(self)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                    _("Quern cannot disassemble its architecture (ELF machine %u)"),
                    self->header.e_machine);
        return NULL;
    }
    if (att_syntax && is_x86(self))
        cs_option(self->decoder, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    read_tables(self);
    return g_steal_pointer(&self);
}

static const Symbol *find_symbol(const QuernBinary *self, guint64 address)
{
    const Symbol *symbols = (gconstpointer)self->symbols->data;
    guint low = 0;
    for (guint high = self->symbols->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (symbols[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address - symbols[low - 1].start < symbols[low - 1].size ? &symbols[low - 1]
                                                                               : NULL;
}

gboolean quern_binary_find_function(const QuernBinary *self, guint64 address, guint64 *start,
                                    guint64 *end)
{
    const Symbol *symbol = find_symbol(self, address);
    if (symbol) {
        *start = symbol->start;
        *end = symbol->start + symbol->size;
    }
    return symbol != NULL;
}

/* A profile's addresses are virtual ones, which in a non-PIE are not offsets in the file. */
static guint read_code(const QuernBinary *self, guint64 address, guint8 *bytes)
{
    for (guint i = 0; i < self->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(self->segments, GElf_Phdr, i);
        guint64 offset = address - segment->p_vaddr;
        if (address < segment->p_vaddr || offset >= segment->p_filesz)
            continue;
        gssize length =
            pread(self->fd, bytes, MIN(QUERN_MAX_INSTRUCTION_BYTES, segment->p_filesz - offset),
                  (off_t)(segment->p_offset + offset));
        return (guint)MAX(length, 0);
    }
    return 0;
}

void quern_binary_read(const QuernBinary *self, guint64 address, guint64 limit,
                       QuernInstruction *instruction)
{
    *instruction = (QuernInstruction){0};
    guint size = read_code(self, address, instruction->bytes);
    instruction->size = (guint)MIN(size, limit);
}

/* In every syntax, a direct target is the last operand, as a bare number. */
static const char *name_target(const QuernBinary *self, csh decoder, const cs_insn *decoded)
{
    const char *number = g_strrstr(decoded->op_str, "0x");
    if (!number || strpbrk(decoded->op_str, "[(*") ||
        !(cs_insn_group(decoder, decoded, CS_GRP_CALL) ||
          cs_insn_group(decoder, decoded, CS_GRP_JUMP)))
        return NULL;
    guint64 target = g_ascii_strtoull(number, NULL, 16);
    const Symbol *symbol = find_symbol(self, target);
    return symbol && symbol->start == target ? symbol->name : NULL;
}

void quern_binary_decode(QuernBinary *self, guint64 address, gboolean is_thumb,
                         QuernInstruction *instruction)
{
    const Symbol *symbol = find_symbol(self, address);
    csh decoder = self->thumb_decoder && (symbol ? symbol->is_thumb : is_thumb)
                      ? self->thumb_decoder
                      : self->decoder;
    cs_insn *decoded = NULL;
    quern_binary_read(self, address, QUERN_MAX_INSTRUCTION_BYTES, instruction);
    if (instruction->size == 0 ||
        cs_disasm(decoder, instruction->bytes, instruction->size, address, 1, &decoded) == 0)
        return;
    instruction->size = decoded->size;
    instruction->target_symbol = name_target(self, decoder, decoded);
    g_snprintf(instruction->text, sizeof instruction->text, "%s%s%s", decoded->mnemonic,
               *decoded->op_str ? " " : "", decoded->op_str);
    cs_free(decoded, 1);
}
