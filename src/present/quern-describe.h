/* Sentences about a profile and its rows, the same in every front end. All are printable. */
#pragma once

#include "model/quern-groups.h"
#include "model/quern-view-context.h"

/* "depth 2 and deeper, from g ← h" */
char *quern_describe_variant(const QuernCosts *costs, const QuernVariant *variant);

/* "http.cpp · server", with whole paths if @in_full; or "". */
char *quern_describe_location(const QuernFunction *function, gboolean in_full);

/* Why a row's inclusive cost is approximate. */
const char *quern_describe_approximation(const QuernCosts *costs, guint32 row);

/* Why a profile has no calls, and how to get them. */
const char *quern_describe_lack_of_calls(const QuernProfile *profile);

/* "41.2%" or "≈41.2%" for a figure of the first event; the figure itself if it has no share. */
char *quern_describe_percent(const QuernViewContext *context, QuernFigure figure);
/* @format places that share, and the value follows in brackets. */
char *quern_describe_share(const QuernViewContext *context, const char *format, QuernFigure figure);
/* "41.2% inclusive (8,294,003) · 6.0% in itself (1,207,860)" */
char *quern_describe_costs(const QuernViewContext *context, guint32 row);

/* "36,217 calls · 1,204 per call · recursive" */
char *quern_describe_calls(const QuernViewContext *context, guint32 row);

/* The name, the location and both of those, line by line, for a tooltip. */
char *quern_describe_function(const QuernViewContext *context, guint32 row);
/* The cycle that keeps a row from being exact, with its own figure; or NULL. */
char *quern_describe_cycle(const QuernViewContext *context, guint32 row);

/* "percentages are of the total, 20,131,001 instructions" */
char *quern_describe_base(const QuernViewContext *context);

/* "peak memory 1.33 MiB", or NULL. */
char *quern_describe_peak(const QuernCosts *costs);
/* While memory is shown and the profile has two figures of it: both, for a row or, with QUERN_NONE,
 * for the whole profile. Else NULL. */
char *quern_describe_memory(const QuernViewContext *context, guint32 row);
/* "1,207 functions" */
char *quern_describe_count(const QuernCosts *costs, guint32 n_rows);

/* "3 Parts" or "2 of 3 Parts" */
char *quern_describe_part_choice(const QuernCosts *costs);

/* "callgrind-3.19.0", "probably pprof", or several of these. */
char *quern_describe_producers(const QuernProfile *profile);

/* The command of the first part that has one, or NULL. Raw. */
const char *quern_profile_get_command(const QuernProfile *profile);

/* That other dumps were added to the file that was named; or NULL. */
char *quern_describe_added_dumps(const QuernProfile *profile);

/* That the profile is partial, and why; or NULL. */
char *quern_describe_interruption(const QuernProfile *profile);
/* "a.out:12: cause (3 times)" */
char *quern_describe_warning(const QuernWarning *warning);

/* Whether the counts on calls are what they seem; sampling profilers put weights there. */
gboolean quern_profile_counts_calls(const QuernProfile *profile);
/* Whether self cost stands on the lines that spent it. */
gboolean quern_profile_has_line_costs(const QuernProfile *profile);
