/* Finding functions: by what a user types, and again after the costs have changed. */
#pragma once

#include "model/quern-costs.h"

/* Names a function in a way that outlives its costs, and even their profile. */
typedef struct {
    char *name;        /* as the file spells it */
    char *merged_name; /* the name without level and callers */
    char *file;
    char *object;
    char *label;
} QuernFunctionRef;

QuernFunctionRef *quern_function_ref_new(const QuernCosts *costs, guint32 function);
QuernFunctionRef *quern_function_ref_copy(const QuernFunctionRef *self);
void quern_function_ref_free(QuernFunctionRef *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(QuernFunctionRef, quern_function_ref_free)

/* The function itself, else its costliest variant, or what that is merged into, else QUERN_NONE. */
guint32 quern_function_ref_find(const QuernFunctionRef *self, const QuernCosts *costs);

/* An array of guint32: the functions called @name exactly, or else those with @name in their name.
 * "FILE:NAME" or "OBJECT:NAME" picks among functions of one name. */
GArray *quern_lookup_name(const QuernCosts *costs, const char *name);

/* The function with the most self cost in the first recorded event, or QUERN_NONE. */
guint32 quern_lookup_hottest(const QuernCosts *costs);
/* The program's `main` or its like, else the costliest function, else QUERN_NONE. */
guint32 quern_lookup_entry_point(QuernCosts *costs);

/* Goes through all functions now, so that these two and quern_function_ref_find() need not. */
void quern_lookup_prepare(QuernCosts *costs);
