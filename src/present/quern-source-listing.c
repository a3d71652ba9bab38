#include "present/quern-source-listing.h"

#include "base/quern-text.h"
#include "code/quern-own-code.h"
#include "code/quern-placeholder.h"
#include "present/quern-describe.h"
#include "present/quern-format.h"
#include "present/quern-listing-change.h"
#include "present/quern-listing-old-rows.h"
#include "present/quern-listing-remarks.h"

typedef struct {
    const QuernViewContext *context;
    const char *home;
} Ranking;

static gint64 weigh(const QuernViewContext *context, const gint64 *vector)
{
    return quern_measure_apply(context->shown[0], vector).value;
}

static int compare_shares(gconstpointer a_data, gconstpointer b_data, gpointer data)
{
    const QuernFileShare *a = a_data;
    const QuernFileShare *b = b_data;
    const Ranking *ranking = data;
    const QuernProfile *profile = ranking->context->costs->profile;
    int order = (quern_profile_get_string(profile, b->file) == ranking->home) -
                (quern_profile_get_string(profile, a->file) == ranking->home);
    return order != 0 ? order
                      : QUERN_COMPARE(weigh(ranking->context, b->vector),
                                      weigh(ranking->context, a->vector));
}

static void clear_share(gpointer data)
{
    QuernFileShare *share = data;
    g_ptr_array_unref(share->line_costs);
    g_free(share->vector);
}

/* An array of QuernFileShare. */
static GArray *share_out_files(QuernLister *lister, guint32 function)
{
    quern_lister_begin_function(lister, function);
    const QuernCosts *costs = lister->context->costs;
    g_autoptr(GPtrArray) all =
        quern_line_costs_gather(lister->context->costs, function, FALSE, NULL);
    gsize n_spots;
    g_autofree QuernLineCost **line_costs = (QuernLineCost **)g_ptr_array_steal(all, &n_spots);
    GArray *files = g_array_new(FALSE, FALSE, sizeof(QuernFileShare));
    g_array_set_clear_func(files, clear_share);
    for (gsize i = 0; i < n_spots;) {
        QuernFileShare share = {line_costs[i]->at.file, quern_line_costs_new(),
                                g_new0(gint64, costs->n_slots)};
        for (; i < n_spots && line_costs[i]->at.file == share.file; i++) {
            g_ptr_array_add(share.line_costs, line_costs[i]);
            quern_vector_add(share.vector, line_costs[i]->whole, costs->n_events);
        }
        g_array_append_val(files, share);
    }
    g_array_sort_with_data(
        files, compare_shares,
        &(Ranking){lister->context,
                   quern_function_get_source(quern_costs_get_function(costs, function))});
    return files;
}

static gint64 weigh_with_calls(const QuernViewContext *context, const QuernLineCost *line_cost)
{
    gint64 cost = weigh(context, line_cost->whole);
    for (guint i = 0; i < line_cost->calls->len; i++) {
        const QuernCall *call = line_cost->calls->pdata[i];
        cost = quern_add_saturated(
            cost, call->recursive || call->is_inlined ? 0 : weigh(context, call->vector));
    }
    return cost;
}

typedef struct {
    guint index;
    gboolean is_own;
    gint64 heat;
} Candidate;

static int compare_candidates(gconstpointer a_data, gconstpointer b_data)
{
    const Candidate *a = a_data;
    const Candidate *b = b_data;
    return a->is_own != b->is_own ? b->is_own - a->is_own : QUERN_COMPARE(b->heat, a->heat);
}

/* The index of @wanted, or else as for QUERN_HOTTEST_FILE. */
static guint choose_file(QuernLister *lister, guint32 function, const GArray *files, guint32 wanted)
{
    const QuernCosts *costs = lister->context->costs;
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint i = 0; i < files->len; i++) {
        const QuernFileShare *share = &g_array_index(files, QuernFileShare, i);
        if (share->file == wanted)
            return i;
        Candidate candidate = {i,
                               quern_function_owns_file(quern_costs_get_function(costs, function),
                                                        quern_costs_get_path(costs, share->file)),
                               G_MININT64};
        for (guint j = 0; j < share->line_costs->len; j++)
            candidate.heat =
                MAX(candidate.heat, weigh_with_calls(lister->context, share->line_costs->pdata[j]));
        g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);
    for (guint i = 0; i < candidates->len && !quern_is_cancelled(); i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        const char *path = quern_costs_get_path(
            costs, g_array_index(files, QuernFileShare, candidate->index).file);
        /* Where the user's own file is missing, to say so helps more than a library's does. */
        if (i > 0 && candidate[-1].is_own && !candidate->is_own)
            break;
        if (path && !quern_path_is_placeholder(path) && quern_lister_get_source(lister, path, NULL))
            return candidate->index;
    }
    return candidates->len > 0 ? g_array_index(candidates, Candidate, 0).index : 0;
}

static gint64 find_hottest_row(const QuernViewContext *context, const GArray *files)
{
    gint64 hottest = 0;
    for (guint i = 0; i < files->len; i++) {
        const GPtrArray *lines = g_array_index(files, QuernFileShare, i).line_costs;
        for (guint j = 0; j < lines->len; j++) {
            const QuernLineCost *line = lines->pdata[j];
            hottest = MAX(hottest, weigh(context, line->whole));
            for (guint k = 0; k < line->calls->len; k++) {
                const QuernCall *call = line->calls->pdata[k];
                hottest =
                    MAX(hottest,
                        call->recursive || call->is_inlined ? 0 : weigh(context, call->vector));
            }
        }
    }
    return hottest;
}

static void add_line(QuernListing *self, const QuernSourceText *source, guint32 line,
                     const QuernLineCost *line_cost)
{
    const char *text = quern_source_text_get_line(source, line);
    g_autofree char *label = text ? quern_text_printable_code(text) : NULL;
    const char *absence = line == 0 ? _("(cost with no line number)")
                          : source  ? _("(past the end of the file)")
                                    : "";
    quern_listing_add_row(
        self,
        (QuernListingRow){.at = {0, line, self->file},
                          .cost = line_cost,
                          .text = text ? g_string_chunk_insert(self->strings, text) : NULL,
                          .label = label ? g_string_chunk_insert(self->strings, label) : absence});
}

/* Lists the lines from @first to before @end, which have no cost. Those that are more than
 * @n_leading from the start and @n_trailing from the end become a gap. */
static void add_plain_lines(QuernListing *self, const QuernSourceText *source, guint64 first,
                            guint64 end, guint64 n_leading, guint64 n_trailing)
{
    end = source ? MIN(end, source->lines->len + 1) : 0;
    for (guint64 line = first; line < end; line++) {
        if (line == first + n_leading && end - line > n_trailing + 1) {
            gint64 n_hidden = (gint64)(end - line - n_trailing);
            g_autofree char *count = quern_format_integer(n_hidden);
            quern_listing_add_row(
                self,
                (QuernListingRow){
                    .kind = QUERN_LISTING_GAP,
                    .at.file = QUERN_NONE,
                    .label = quern_listing_keep(
                        self, ngettext("⋯ %s line", "⋯ %s lines", quern_plural(n_hidden)), count)});
            line += (guint64)n_hidden - 1;
        } else {
            add_line(self, source, (guint32)line, NULL);
        }
    }
}

static const char *explain_lack_of_file(const QuernListing *self, const QuernLister *lister)
{
    if (self->line_costs->len == 0)
        return _("The profile has calls to this function, but no costs of its own.");
    if (lister->language == QUERN_LANGUAGE_INTERPRETED)
        return _("The profile names no source file for this code. It may be built into the "
                 "interpreter or one of its extensions.");
    if (lister->language == QUERN_LANGUAGE_NATIVE ||
        (lister->language == QUERN_LANGUAGE_UNKNOWN && lister->may_be_valgrinds))
        return _("The profile names no source file for this code. For native code, build it "
                 "with -g, or install its debug symbols, and profile again.");
    return _("The profile names no source file for this code.");
}

/* For a function that is built in, some profilers give its module, such as "time", and no line. */
static gboolean is_in_module(const QuernListing *self, const char *recorded)
{
    const QuernLineCost *last = self->line_costs->pdata[self->line_costs->len - 1];
    return last->at.line == 0 && !strpbrk(recorded, "/\\.");
}

static const QuernSourceText *read_source(QuernListing *self, QuernLister *lister)
{
    const char *recorded = quern_costs_get_path(self->context.costs, self->file);
    if (!recorded)
        self->notice = explain_lack_of_file(self, lister);
    else if (lister->language == QUERN_LANGUAGE_INTERPRETED && is_in_module(self, recorded))
        quern_listing_set_placeholder(self, recorded);
    else
        return quern_lister_get_source(lister, recorded, self);
    return NULL;
}

static void insert_lost_lines(QuernListing *self, QuernLister *lister, const GArray *lost)
{
    g_autoptr(GArray) rows = self->rows;
    self->rows = g_array_new(FALSE, FALSE, sizeof(QuernListingRow));
    for (guint i = 0, next = 0; i <= rows->len; i++) {
        const QuernListingRow *row =
            i < rows->len ? &g_array_index(rows, QuernListingRow, i) : NULL;
        for (; next < lost->len &&
               (!row || (row->kind == QUERN_LISTING_CODE &&
                         row->at.line > g_array_index(lost, QuernLostLine, next).after));
             next++)
            quern_listing_add_old_row(self, lister, &g_array_index(lost, QuernLostLine, next).row,
                                      QUERN_LISTING_REMOVED);
        if (row)
            quern_listing_add_row(self, *row);
    }
}

/* A function that has vanished has its files on the old side. */
typedef struct {
    QuernLister *lister;
    guint32 function;
    GArray *files;
    gint64 hottest_cost; /* in any of them */
} Holder;

static QuernListing *list_file(const Holder *holder, guint index)
{
    QuernLister *lister = holder->lister;
    GArray *files = holder->files;
    const QuernListingOptions *options = &lister->options;
    const QuernFileShare *share =
        files->len > 0 ? &g_array_index(files, QuernFileShare, index) : NULL;
    QuernListing *self =
        quern_listing_new(lister->context, holder->function, FALSE,
                          share ? g_ptr_array_ref(share->line_costs) : quern_line_costs_new());
    self->has_line_costs = lister->has_line_costs;
    g_array_unref(self->files);
    self->files = g_array_ref(files);
    self->file = share ? share->file : QUERN_NONE;
    self->file_index = index;
    self->hottest_cost = holder->hottest_cost;
    const QuernSourceText *source = read_source(self, lister);
    self->loops = g_ptr_array_ref(lister->loops);
    g_autoptr(GArray) lost =
        quern_costs_is_comparison(self->context.costs) ? quern_listing_compare(self, lister) : NULL;
    gboolean is_whole = source && source->lines->len <= options->max_whole_lines;
    guint64 context = is_whole ? G_MAXUINT32 : options->context;

    guint64 last_line = 0;
    for (guint i = 0; i < self->line_costs->len; i++) {
        const QuernLineCost *line_cost = self->line_costs->pdata[i];
        add_plain_lines(self, source, last_line + 1, line_cost->at.line,
                        last_line > 0 ? context : 0, context);
        add_line(self, source, (guint32)line_cost->at.line, line_cost);
        if (!options->without_remarks)
            quern_listing_add_remarks(self, lister, line_cost);
        last_line = line_cost->at.line;
    }
    add_plain_lines(self, source, last_line + 1, G_MAXUINT32,
                    last_line > 0 || is_whole ? context : 0, 0);
    if (source && last_line > source->lines->len) {
        g_autofree char *name = quern_text_printable(self->finding.path);
        g_ptr_array_add(self->warnings, (gpointer)quern_listing_keep(
                                            self,
                                            _("%s ends at line %u, but there are costs up to line "
                                              "%u: it is not the file that was profiled"),
                                            name, source->lines->len, (guint)last_line));
    }
    if (lost && lost->len > 0)
        insert_lost_lines(self, lister, lost);
    quern_listing_finish(self);
    return self;
}

static Holder find_files(QuernLister *self, guint32 function)
{
    const QuernCosts *costs = self->context->costs;
    Holder holder = {self, function, NULL, 0};
    if (costs->flags[function] & QUERN_FUNCTION_HAS_VANISHED)
        holder = (Holder){quern_lister_get_old(self),
                          quern_costs_find_on_side(costs, QUERN_OLD, function), NULL, 0};
    holder.files = share_out_files(holder.lister, holder.function);
    if (!quern_costs_is_comparison(holder.lister->context->costs))
        holder.hottest_cost = find_hottest_row(holder.lister->context, holder.files);
    return holder;
}

static void clear_holder(Holder *self)
{
    g_array_unref(self->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Holder, clear_holder)

static QuernListing *list_held_file(QuernLister *self, guint32 function, const Holder *holder,
                                    guint index)
{
    g_autoptr(QuernListing) listing = list_file(holder, index);
    return holder->lister == self ? g_steal_pointer(&listing)
                                  : quern_listing_of_vanished(self, function, listing);
}

void quern_lister_list_sources(QuernLister *self, guint32 function, QuernListingFunc func,
                               gpointer data)
{
    g_auto(Holder) holder = find_files(self, function);
    for (guint i = 0; i < MAX(holder.files->len, 1); i++) {
        g_autoptr(QuernListing) listing = list_held_file(self, function, &holder, i);
        func(listing, data);
    }
}

QuernListing *quern_lister_list_source(QuernLister *self, guint32 function)
{
    g_return_val_if_fail(function < self->context->costs->n_functions, NULL);
    g_auto(Holder) holder = find_files(self, function);
    return list_held_file(
        self, function, &holder,
        choose_file(holder.lister, holder.function, holder.files, holder.lister->options.file));
}

QuernListing *quern_listing_of_source(const QuernViewContext *context, guint32 function,
                                      QuernFinder *finder, const QuernListingOptions *options)
{
    g_autoptr(QuernLister) lister = quern_lister_new(context, finder, options);
    return quern_lister_list_source(lister, function);
}
