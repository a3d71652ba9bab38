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

/* In hexadecimal; empty if it has none. */
char *quern_elf_dup_build_id(const QuernElf *self);
char *quern_format_build_id(const guint8 *bytes, gssize length);
/* Where the debug file of a build is installed. @build_id is not empty. */
char *quern_build_debug_path(const char *build_id);
/* NULL unless @path, which may be NULL too, is an ELF file of that build. */
QuernElf *quern_elf_open_build(const char *path, const char *build_id);
/* Where its debug file may be, by its build id and its debug link, if it lies at @path. */
GPtrArray *quern_elf_list_debug_paths(const QuernElf *self, const char *path);
/* The first of those on this machine. NULL if there is none. */
QuernElf *quern_elf_open_debug_file(const QuernElf *self);

/* Where the instruction at a profile's @address starts: ARM marks Thumb code with an odd one. */
guint64 quern_elf_get_start(const QuernElf *self, guint64 address);
/* The function around @address, or NULL. */
const QuernSymbol *quern_elf_find_symbol(QuernElf *self, guint64 address);
/* The symbols of code, as an array of QuernSymbol by address. */
const GArray *quern_elf_get_symbols(QuernElf *self);
/* The address of the code at an offset in the file, or 0. */
guint64 quern_elf_find_address(const QuernElf *self, guint64 offset);
