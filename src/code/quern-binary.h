/* A program or library in ELF form, and its machine code as text. */
#pragma once

#include "base/quern-basics.h"

typedef struct QuernBinary QuernBinary;

enum {
    QUERN_MAX_INSTRUCTION_BYTES = 16
};

typedef struct {
    guint size; /* 0 if the address is outside the binary's code */
    guint8 bytes[QUERN_MAX_INSTRUCTION_BYTES];
    char text[200];            /* empty if the bytes are no instruction that is known */
    const char *target_symbol; /* that a call or jump leads to the start of; may be NULL */
} QuernInstruction;

/* The architecture is the binary's own. @att_syntax is for x86. */
QuernBinary *quern_binary_open(const char *path, gboolean att_syntax, GError **error);
void quern_binary_free(QuernBinary *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernBinary, quern_binary_free)

/* Where the instruction at a profile's @address starts: ARM marks Thumb code with an odd one. */
guint64 quern_binary_get_start(const QuernBinary *self, guint64 address);

/* Every instruction starts at a multiple of this. */
guint quern_binary_get_alignment(const QuernBinary *self);
/* Whether it can be loaded anywhere, and so run at other addresses than its own. */
gboolean quern_binary_is_movable(const QuernBinary *self);

/* The bounds of the function symbol around @address, if there is one. */
gboolean quern_binary_find_function(const QuernBinary *self, guint64 address, guint64 *start,
                                    guint64 *end);

/* Only the bytes, and at most @limit of them. */
void quern_binary_read(const QuernBinary *self, guint64 address, guint64 limit,
                       QuernInstruction *instruction);

/* @is_thumb matters on ARM alone, and only where no symbol tells. */
void quern_binary_decode(QuernBinary *self, guint64 address, gboolean is_thumb,
                         QuernInstruction *instruction);
