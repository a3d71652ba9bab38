/* Formulas of derived events: a weighted sum such as `Ir + 10 L1m - 2*Bm`, or a ratio of two. */
#pragma once

#include "base/quern-basics.h"

#define QUERN_FORMULA_ERROR (quern_formula_error_quark())
GQuark quern_formula_error_quark(void);

typedef enum {
    QUERN_FORMULA_ERROR_SYNTAX,
    QUERN_FORMULA_ERROR_NAME,          /* the derived event's own name is unusable */
    QUERN_FORMULA_ERROR_UNKNOWN_EVENT, /* may be right for another profile */
    QUERN_FORMULA_ERROR_MEANING,
} QuernFormulaError;

typedef struct {
    char *event;
    gint64 factor;
    gboolean divides; /* it is under the fraction bar */
} QuernTerm;

/* An array of QuernTerm. */
GArray *quern_formula_parse(const char *text, GError **error);

gboolean quern_formula_check_name(const char *name, GError **error);
