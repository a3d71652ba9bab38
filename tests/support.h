/* Loading and reading profiles in tests. */
#pragma once

#include "import/quern-loader.h"
#include "model/quern-calls.h"
#include "model/quern-transforms.h"
#include "model/quern-view-context.h"
#include "present/quern-events.h"

/* Parses @text, which ends in a newline, as the file "test.out". */
QuernProfile *try_parse(const char *text, GError **error);
QuernProfile *parse(const char *text);
/* A file in tests/profiles. */
QuernProfile *load_sample(const char *name);

/* Takes @profile. */
QuernCosts *costs_of(QuernProfile *profile);
/* The one function with this name, or "FILE:NAME". */
guint32 function_of(const QuernCosts *costs, const char *name);
gint64 self_of(const QuernCosts *costs, const char *name);
gint64 inclusive_of(const QuernCosts *costs, const char *name);
gint64 calls_of(const QuernCosts *costs, const char *name);
gboolean is_approximate(const QuernCosts *costs, const char *name);
/* To be freed. */
QuernCall *call_of(QuernCosts *costs, const char *caller, const char *callee);

/* Of the first event; takes @profile. */
QuernViewContext context_after(QuernProfile *profile, const GArray *steps);
QuernViewContext context_of(QuernProfile *profile);

#define assert_text(expression, expected)                                                          \
    do {                                                                                           \
        g_autofree char *text_ = (expression);                                                     \
        g_assert_cmpstr(text_, ==, expected);                                                      \
    } while (0)

#define assert_contains(text, piece)                                                               \
    do {                                                                                           \
        if (!strstr(text, piece))                                                                  \
            g_error("“%s” lacks “%s”", text, piece);                                               \
    } while (0)
