/* The brackets and words in the names of functions, in all the languages that are profiled. */
#pragma once

#include <glib.h>

static inline gboolean quern_is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (guint8)c >= 0x80;
}

/* Each takes a place in @name. */

typedef gboolean (*QuernNameTest)(const char *name, const char *at);

/* The length of the token at @at if its brackets are no brackets: an operator or an arrow. */
gsize quern_name_measure_symbol(const char *name, const char *at);
/* The bracket that closes the one at @open, or NULL. */
const char *quern_name_find_closing(const char *name, const char *open);
gboolean quern_name_opens_arguments(const char *name, const char *at);
gboolean quern_name_opens_parameters(const char *name, const char *at);
/* The first place outside brackets for which @is_wanted holds, or the end. */
const char *quern_name_find_outer(const char *name, QuernNameTest is_wanted);

/* Where the name proper starts, after a C++ return type. */
const char *quern_name_skip_return_type(const char *name);
/* Without its return type, parameters and the qualifiers that follow them. */
char *quern_name_drop_signature(const char *name);
/* The class or namespace within @name, or NULL. */
const char *quern_name_find_scope(const char *name, gsize *length);
/* Rust's older mangling ends a path with "::h" and sixteen hexadecimal digits. */
gboolean quern_name_is_rust_hash(const char *at);
/* Whether the profiler knew only an address, as in "0x0000000000001050". */
gboolean quern_name_read_address(const char *name, guint64 *address);
/* Without its version, and not that of the variant which the C library chose for this processor:
 * "memset" for "__memset_avx2_unaligned_erms". */
char *quern_name_as_called(const char *name);
