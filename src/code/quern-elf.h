/* An ELF file that a profile names, its symbols, and the debug file that goes with it. */
#pragma once

#include "base/quern-basics.h"

#include <gelf.h>

typedef struct {
    char *path;
    int fd;
    Elf *elf;
    GElf_Ehdr header;
    GArray *symbols; /* QuernSymbol, by address; read when they are first needed */
} QuernElf;

typedef struct {
    guint64 start;
    guint64 size; /* 0 in start-up code that was written by hand */
    const char *name;
    gboolean is_thumb;
} QuernSymbol;

QuernElf *quern_elf_open(const char *path, GError **error);
void quern_elf_free(QuernElf *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernElf, quern_elf_free)

/* Found by build id or debug link, and of the same build. NULL if there is none. */
QuernElf *quern_elf_open_debug_file(const QuernElf *self);

/* Where the instruction at a profile's @address starts: ARM marks Thumb code with an odd one. */
guint64 quern_elf_get_start(const QuernElf *self, guint64 address);
/* The function around @address, or NULL. */
const QuernSymbol *quern_elf_find_symbol(QuernElf *self, guint64 address);
