#include "present/quern-causes.h"

#include "base/quern-text.h"
#include "code/quern-name.h"
#include "code/quern-own-code.h"
#include "model/quern-lookup.h"
#include "model/quern-own-costs.h"
#include "present/quern-events.h"
#include "present/quern-format.h"
#include "present/quern-source-listing.h"

enum {
    N_FUNCTIONS = 3,
    N_LINES = 2,
    MAX_CODE_CHARACTERS = 80,
};

/* Of the weightiest; what is smaller is no cause. */
#define MIN_SHARE 0.05
/* Estimates are shares of a whole, and so all grow when one of them does. */
#define MIN_ESTIMATED_SHARE 0.2

typedef struct {
    QuernViewContext context; /* with My Code on */
    guint32 callee;           /* whose callers are the causes, or QUERN_NONE */
    gboolean of_calls;
    gboolean by_growth;
    GArray *causes;
} Search;

typedef struct {
    guint32 item; /* a function, or a row of a listing */
    QuernFigure figure;
    gint64 weight;
} Suspect;

static void clear_cause(gpointer data)
{
    QuernCause *cause = data;
    g_free(cause->function);
    g_free(cause->file);
    g_free(cause->code);
    g_free(cause->words);
}

static QuernFigure measure(const Search *self, const gint64 *vector)
{
    return (self->of_calls ? quern_measure_count_calls
                           : quern_measure_apply)(self->context.shown[0], vector);
}

static void add_suspect(GArray *suspects, guint32 item, QuernFigure figure, gboolean by_growth)
{
    figure = by_growth ? figure : quern_figure_get_side(figure, QUERN_NEW);
    gint64 weight =
        by_growth ? quern_figure_get_real_change(quern_figure_drop_divisor(figure)) : figure.value;
    if (weight > 0)
        g_array_append_vals(suspects, &(Suspect){item, figure, weight}, 1);
}

static int compare_suspects(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Suspect *)b)->weight, ((const Suspect *)a)->weight);
}

/* @whole is the weight of what they are to explain, if that is more than the weightiest. */
static void keep_weightiest(GArray *suspects, guint limit, gint64 whole)
{
    g_array_sort(suspects, compare_suspects);
    const Suspect *all = (gconstpointer)suspects->data;
    guint n_kept = 0;
    while (n_kept < MIN(suspects->len, limit) &&
           (double)all[n_kept].weight >=
               (double)MAX(all[0].weight, whole) *
                   (all[n_kept].figure.approximate ? MIN_ESTIMATED_SHARE : MIN_SHARE))
        n_kept++;
    g_array_set_size(suspects, n_kept);
}

static char *describe(const Search *self, QuernFigure figure)
{
    QuernCell cell;
    if (self->of_calls)
        quern_cell_set_calls(&cell, figure);
    else
        quern_cell_set_figure(&cell, NULL, self->context.shown[0], figure);
    g_autofree char *value = quern_cell_dup_label(&cell, FALSE);
    g_autofree char *amount =
        self->of_calls
            ? g_strdup_printf(ngettext("%s call", "%s calls", quern_plural(cell.figure.value)),
                              value)
            : g_strdup(value);
    g_autofree char *percent = quern_cell_dup_percent(&cell);
    return percent ? g_strdup_printf("%s (%s)", amount, percent) : g_steal_pointer(&amount);
}

static char *dup_code(const char *raw)
{
    g_autofree char *spaced = g_strstrip(g_strdelimit(g_strdup(raw), "\t", ' '));
    g_autofree char *text = quern_text_printable_code(spaced);
    return g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_CODE_CHARACTERS));
}

/* What a line has to do with the figure; NULL if nothing. */
static const gint64 *find_vector(const Search *self, const QuernLineCost *line)
{
    for (guint i = 0; self->callee != QUERN_NONE && i < line->calls->len; i++)
        if (((const QuernCall *)line->calls->pdata[i])->function == self->callee)
            return ((const QuernCall *)line->calls->pdata[i])->vector;
    return self->callee == QUERN_NONE ? line->whole : NULL;
}

static void add_lines(const Search *self, QuernLister *lister, guint32 function,
                      const QuernCause *whole, gint64 weight)
{
    g_autoptr(QuernListing) listing = quern_lister_list_source(lister, function);
    if (!listing->recorded || !listing->has_line_costs ||
        !quern_function_owns_file(quern_costs_get_function(self->context.costs, function),
                                  listing->recorded))
        return;
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    for (guint i = 0; i < listing->rows->len; i++) {
        const QuernListingRow *row = quern_listing_get_row(listing, i);
        const gint64 *vector = row->kind == QUERN_LISTING_CODE && row->cost && row->at.line > 0
                                   ? find_vector(self, row->cost)
                                   : NULL;
        if (vector)
            add_suspect(suspects, i, measure(self, vector),
                        self->by_growth && listing->has_changes);
    }
    keep_weightiest(suspects, N_LINES, weight);
    for (guint i = 0; i < suspects->len; i++) {
        const Suspect *suspect = &g_array_index(suspects, Suspect, i);
        const QuernListingRow *row = quern_listing_get_row(listing, suspect->item);
        QuernCause cause = {g_strdup(whole->function),
                            quern_text_printable(listing->recorded),
                            row->at.line,
                            row->text && listing->warnings->len == 0 ? dup_code(row->text) : NULL,
                            describe(self, suspect->figure),
                            suspect->figure};
        g_array_append_val(self->causes, cause);
    }
}

static GArray *list_functions(const Search *self)
{
    QuernCosts *costs = self->context.costs;
    GArray *suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    g_autoptr(GPtrArray) calls =
        self->callee == QUERN_NONE ? NULL : quern_calls_list(costs, self->callee, QUERN_CALLERS);
    for (guint32 i = 0; i < (calls ? calls->len : costs->n_functions); i++) {
        const QuernCall *call = calls ? calls->pdata[i] : NULL;
        add_suspect(suspects, call ? call->function : i,
                    measure(self, call ? call->vector : quern_costs_get_self(costs, i)),
                    self->by_growth);
    }
    keep_weightiest(suspects, N_FUNCTIONS, 0);
    return suspects;
}

static void clear_search(Search *self)
{
    quern_view_context_clear(&self->context);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, clear_search)

/* QUERN_NONE if @to has no such function. */
static guint32 carry_over(const QuernCosts *from, guint32 function, const QuernCosts *to)
{
    g_autoptr(QuernFunctionRef) ref = quern_function_ref_new(from, function);
    return quern_function_ref_find(ref, to);
}

/* Takes @costs. Returns FALSE if they lack the function whose callers are wanted. */
static gboolean begin_search(Search *self, const QuernCauseQuery *query, QuernCosts *costs,
                             gboolean wants_callers, GArray *causes)
{
    g_autoptr(QuernMeasures) measures = quern_measures_new(costs, query->formulas);
    *self =
        (Search){.callee = wants_callers ? carry_over(query->context->costs, query->function, costs)
                                         : QUERN_NONE,
                 query->of_calls,
                 .causes = causes};
    g_object_unref(costs);
    quern_view_context_init(&self->context, measures,
                            (const char *const[]){query->context->shown[0]->name, NULL});
    if (wants_callers && self->callee == QUERN_NONE)
        return FALSE;
    costs = self->context.costs;
    QuernFigure whole = measure(self, wants_callers ? quern_costs_get_inclusive(costs, self->callee)
                                                    : costs->totals);
    self->by_growth = whole.is_compared && whole.value > whole.old_value;
    return TRUE;
}

GArray *quern_causes_find(const QuernCauseQuery *query)
{
    QuernCosts *judged = query->context->costs;
    gboolean wants_callers =
        query->function != QUERN_NONE &&
        (query->of_calls || !quern_costs_get_function(judged, query->function)->is_own);
    GArray *causes = g_array_new(FALSE, FALSE, sizeof(QuernCause));
    g_array_set_clear_func(causes, clear_cause);
    QuernOwnCosts own =
        quern_own_costs_make(judged, query->steps, query->finder, query->function, wants_callers);
    g_auto(Search) of_functions;
    g_auto(Search) of_lines;
    gboolean has_functions =
        begin_search(&of_functions, query, own.of_functions, wants_callers, causes);
    gboolean has_lines = begin_search(&of_lines, query, own.of_lines, wants_callers, causes);
    if (!has_functions)
        return causes;
    const QuernCosts *costs = of_functions.context.costs;
    g_autoptr(GArray) suspects = list_functions(&of_functions);
    g_autoptr(QuernLister) lister = quern_lister_new(
        &of_lines.context, query->finder,
        &(QuernListingOptions){.file = QUERN_HOTTEST_FILE, .without_remarks = TRUE});
    for (guint i = 0; i < suspects->len; i++) {
        const Suspect *suspect = &g_array_index(suspects, Suspect, i);
        char *name = quern_name_shorten_bare(quern_costs_get_name(costs, suspect->item));
        QuernCause cause = {name, .words = describe(&of_functions, suspect->figure),
                            suspect->figure};
        g_array_append_val(causes, cause);
        guint32 function =
            has_lines ? carry_over(costs, suspect->item, of_lines.context.costs) : QUERN_NONE;
        if (function != QUERN_NONE)
            add_lines(&of_lines, lister, function, &cause, suspect->weight);
    }
    return causes;
}
