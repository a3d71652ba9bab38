/* Symbols of C++ and Rust, as their source has them. */
#pragma once

#include "base/quern-basics.h"

/* Cheap, and true of every name that can be demangled. */
static inline gboolean quern_may_be_mangled(const char *name)
{
    return name[0] == '_' &&
           (name[1 + (name[1] == '_')] == 'Z' || name[1 + (name[1] == '_')] == 'R');
}

/* NULL if @symbol is not mangled, or its text would pass 64 KiB. */
char *quern_demangle(const char *symbol);
