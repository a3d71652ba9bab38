/* The DWARF of a binary that a profile names, wherever that lies: in the binary, in a debug file
 * here or on the profile's host, or on a debuginfod server. Blocks. */
#pragma once

#include "code/quern-debuginfod.h"
#include "code/quern-elf.h"
#include "code/quern-finder.h"

#include <elfutils/libdw.h>

typedef struct {
    QuernFinder *finder;
    gboolean may_fetch;
    QuernFetchFunc on_progress; /* may be NULL */
    gpointer user_data;
} QuernDebugSearch;

typedef struct {
    QuernDebugSearch search;
    QuernDebugStatus status;
    QuernElf *files[2]; /* the one that has it, and one with what that shares with other binaries */
    QuernElf *stripped; /* the binary, if it has none itself; then the first may be NULL */
    Dwarf *dwarf;       /* NULL if @status tells why */
    Dwarf *shared;
} QuernDebugFile;

QuernDebugFile *quern_debug_file_open(const char *object, const QuernDebugSearch *search);
void quern_debug_file_free(QuernDebugFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernDebugFile, quern_debug_file_free)

/* The entry that has the functions of @unit: its own, or that in its .dwo file. If that is missing,
 * returns FALSE and sets the status. */
gboolean quern_debug_file_open_unit(QuernDebugFile *self, Dwarf_Die *unit, Dwarf_Die *root);

/* A local copy of a source file of @object from a debuginfod server, or NULL. */
char *quern_debug_fetch_source(QuernFinder *finder, const char *object, const char *path);
