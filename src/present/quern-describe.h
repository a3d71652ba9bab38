/* Sentences about a profile and its functions, the same in every front end. All are printable. */
#pragma once

#include "model/quern-flow.h"
#include "model/quern-groups.h"

/* "depth 2 and deeper, from g ← h" */
char *quern_describe_variant(const QuernCosts *costs, guint32 function);

/* "This is f: depth 2 and deeper", or NULL for a function that is not split. */
char *quern_describe_origin(const QuernCosts *costs, guint32 function);
/* "http.cpp · server", with whole paths if @in_full; or "". */
char *quern_describe_location(const QuernFunction *names, gboolean in_full);

/* Why a function's inclusive cost is approximate. */
const char *quern_describe_approximation(const QuernCosts *costs, guint32 function);

/* Why a profile has no calls, and how to get them. */
const char *quern_describe_lack_of_calls(const QuernProfile *profile);

/* "41.2%" or "≈41.2%" for a figure of the first event; the figure itself if it has no share. */
char *quern_describe_percent(const QuernViewContext *context, QuernFigure figure);
/* The same; but "+12.0%", "±0" or "new" for a figure that is compared. */
char *quern_describe_briefly(const QuernViewContext *context, QuernFigure figure);
/* @format places the share, and the value follows in brackets; or it places the change. */
char *quern_describe_share(const QuernViewContext *context, const char *format, QuernFigure figure);
/* "41.2% inclusive (8,294,003) · 6.0% in itself (1,207,860)" */
char *quern_describe_costs(const QuernViewContext *context, guint32 function);

/* "36,217 calls", or "100 → 120 calls" for a number that has changed. */
char *quern_describe_call_count(QuernFigure count);
/* "36,217 calls · 1,204 per call · recursive" */
char *quern_describe_calls(const QuernViewContext *context, guint32 function);

/* The name, the location and both of those, line by line, for a tooltip. */
char *quern_describe_function(const QuernViewContext *context, guint32 function);
/* Why its inclusive or its self cost is not exact, or NULL. */
const char *quern_describe_doubt(const QuernViewContext *context, guint32 function);
/* The cycle that keeps a function from being exact, with its own figure; or NULL. */
char *quern_describe_cycle(const QuernViewContext *context, guint32 function);

/* "percentages are of the total, 20,131,001 instructions" */
char *quern_describe_base(const QuernViewContext *context);

/* "peak memory 1.33 MiB", or NULL. */
char *quern_describe_peak(const QuernCosts *costs);
/* While memory is shown and the profile has two figures of it: both, for a function or, with
 * QUERN_NONE, for the whole profile. Else NULL. */
char *quern_describe_memory(const QuernViewContext *context, guint32 function);
/* "new", "vanished" or how it is inlined; else NULL. */
const char *quern_describe_status(const QuernCosts *costs, guint32 function);
/* For scripts: the same untranslated, or "matched". */
const char *quern_name_status(const QuernCosts *costs, guint32 function);
/* That a function is on one side of a comparison only; or NULL. */
const char *quern_describe_one_sidedness(const QuernViewContext *context, guint32 function);
/* A sentence on the sides of a comparison that are cut, or NULL. */
const char *quern_describe_cut_sides(const QuernCosts *costs);
/* "1,000 → 1,120 (+120 · +12.0%)". @measure is NULL for a number of calls. */
char *quern_describe_change(const QuernMeasure *measure, QuernFigure figure, gboolean in_full);
/* While comparing: which side is cut and how the total changed, or why the first event is not
 * compared. */
char *quern_describe_total_change(const QuernViewContext *context);
/* "Instructions: 12.0% more", for an event that is compared. */
char *quern_describe_verdict(const QuernViewContext *context);

/* Never NULL. */
char *quern_groups_dup_label(const QuernGroups *self, guint32 group);
/* Why the first event has no tree of this kind; or NULL. */
const char *quern_tree_explain_absence(const QuernViewContext *context, QuernFlowKind kind);

/* "1,207 functions" */
char *quern_describe_count(const QuernCosts *costs, guint32 n_functions);

/* "3 Parts" or "2 of 3 Parts" */
char *quern_describe_part_choice(const QuernCosts *costs);

/* "text_worker (thread 2)", for a part that names its thread. */
char *quern_describe_thread(const QuernCosts *costs, guint part);

/* "callgrind-3.19.0", "probably pprof", or several of these. */
char *quern_describe_producers(const QuernProfile *profile);

/* The command of the first part that has one, or NULL. Raw. */
const char *quern_profile_get_command(const QuernProfile *profile);

/* That other dumps were added to the file that was named; or NULL. */
char *quern_describe_added_dumps(const QuernProfile *profile);

/* That the profile is partial, and why; or NULL. */
char *quern_describe_interruption(const QuernProfile *profile);
/* That a side lacks what stayed on another machine, so that nothing more can be shown; or NULL. */
const char *quern_explain_lost_details(const QuernCosts *costs);
/* "a.out:12: cause (3 times)" */
char *quern_describe_warning(const QuernWarning *warning);

/* Whether self cost stands on the lines that spent it. */
gboolean quern_profile_has_line_costs(const QuernProfile *profile);
