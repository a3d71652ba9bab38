/* What DWARF says of a function: its name as a person knows it, and its files. */
#pragma once

#include "base/quern-basics.h"

#include <elfutils/libdw.h>

/* Equal strings are the same pointer. */
typedef struct {
    const char *name;      /* demangled, or with its scopes if it has no symbol */
    const char *bare_name; /* without those scopes; NULL if it has a symbol */
    const char *file;      /* NULL if it is unknown */
    gboolean is_generated; /* a member that the compiler wrote */
} QuernRoutine;

typedef struct QuernDebugNames QuernDebugNames;

QuernDebugNames *quern_debug_names_new(void);
void quern_debug_names_free(QuernDebugNames *self);
/* What follows is from this unit. Its entry is the one in the binary, if it is split. */
void quern_debug_names_begin_unit(QuernDebugNames *self, Dwarf_Die *unit);

/* These live as long as @self, and equal ones are the same pointer. NULL if there is none. */
const QuernRoutine *quern_debug_names_get_routine(QuernDebugNames *self, Dwarf_Die *entry);
const char *quern_debug_names_get_file(QuernDebugNames *self, Dwarf_Die *entry, guint attribute);
/* @name is from the unit's line table. */
const char *quern_debug_names_get_path(QuernDebugNames *self, const char *name);
