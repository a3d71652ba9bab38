#include "code/quern-binary.h"

#include "code/quern-elf.h"

/* With these, capstone 6 keeps the names that the two architectures have in 4 and 5. */
#define CAPSTONE_AARCH64_COMPAT_HEADER
#define CAPSTONE_SYSTEMZ_COMPAT_HEADER
#include <capstone.h>
#include <unistd.h>

struct QuernBinary {
    QuernElf *file;
    GArray *segments; /* GElf_Phdr, those with code */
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
    g_clear_pointer(&self->file, quern_elf_free);
    g_free(self);
}

static gboolean is_x86(const QuernBinary *self)
{
    return self->file->header.e_machine == EM_X86_64 || self->file->header.e_machine == EM_386;
}

guint64 quern_binary_get_start(const QuernBinary *self, guint64 address)
{
    return quern_elf_get_start(self->file, address);
}

guint quern_binary_get_alignment(const QuernBinary *self)
{
    return is_x86(self) ? 1 : self->file->header.e_machine == EM_S390 ? 2 : 4;
}

gboolean quern_binary_is_movable(const QuernBinary *self)
{
    return self->file->header.e_type == ET_DYN;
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
    guint order = self->file->header.e_ident[EI_DATA] == ELFDATA2MSB ? (guint)CS_MODE_BIG_ENDIAN
                                                                     : CS_MODE_LITTLE_ENDIAN;
    gboolean is_wide = self->file->header.e_ident[EI_CLASS] == ELFCLASS64;
    switch (self->file->header.e_machine) {
    case EM_386:
        return open_decoder(CS_ARCH_X86, CS_MODE_32, &self->decoder);
    case EM_X86_64:
        return open_decoder(CS_ARCH_X86, CS_MODE_64, &self->decoder);
    case EM_ARM:
        order = self->file->header.e_flags & EF_ARM_BE8 ? CS_MODE_LITTLE_ENDIAN : order;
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

static void read_segments(QuernBinary *self)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(self->file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            g_array_append_val(self->segments, segment);
}

QuernBinary *quern_binary_open(const char *path, gboolean att_syntax, GError **error)
{
    g_autoptr(QuernBinary) self = g_new0(QuernBinary, 1);
    self->segments = g_array_new(FALSE, FALSE, sizeof(GElf_Phdr));
    self->file = quern_elf_open(path, error);
    if (!self->file)
        return NULL;
    if (!open_decoders(self)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                    _("Quern cannot disassemble its architecture (ELF machine %u)"),
                    self->file->header.e_machine);
        return NULL;
    }
    if (att_syntax && is_x86(self))
        cs_option(self->decoder, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    read_segments(self);
    return g_steal_pointer(&self);
}

static const QuernSymbol *find_symbol(const QuernBinary *self, guint64 address)
{
    const QuernSymbol *symbol = quern_elf_find_symbol(self->file, address);
    return symbol && symbol->size > 0 ? symbol : NULL;
}

gboolean quern_binary_find_function(const QuernBinary *self, guint64 address, guint64 *start,
                                    guint64 *end)
{
    const QuernSymbol *symbol = find_symbol(self, address);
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
        gssize length = pread(self->file->fd, bytes,
                              MIN(QUERN_MAX_INSTRUCTION_BYTES, segment->p_filesz - offset),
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
    const QuernSymbol *symbol = find_symbol(self, target);
    return symbol && symbol->start == target ? symbol->name : NULL;
}

void quern_binary_decode(QuernBinary *self, guint64 address, gboolean is_thumb,
                         QuernInstruction *instruction)
{
    const QuernSymbol *symbol = find_symbol(self, address);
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
