/* The listing of one of a function's source files. */
#include "analysis/quern-format.h"
#include "analysis/quern-text.h"
#include "code/quern-listing.h"
#include "code/quern-local-file.h"

static gint64 weigh_share(const QuernListing *self, const QuernFileShare *share)
{
    return quern_measure_apply(self->scope.shown[0], share->costs, 0).value;
}

static int compare_shares(gconstpointer a, gconstpointer b, gpointer data)
{
    const QuernListing *self = data;
    const QuernProfile *profile = self->scope.graph->profile;
    const char *home = quern_graph_get_function(self->scope.graph, self->function)->file;
    int order = (quern_profile_get_string(profile, ((const QuernFileShare *)b)->file) == home) -
                (quern_profile_get_string(profile, ((const QuernFileShare *)a)->file) == home);
    return order != 0 ? order : QUERN_COMPARE(weigh_share(self, b), weigh_share(self, a));
}

/* Returns the file that has the hottest line, calls included. */
static guint32 share_out_files(QuernListing *self)
{
    guint32 hottest_file = QUERN_NONE;
    gint64 hottest = G_MININT64;
    for (guint i = 0; i < self->spots->len; i++) {
        const QuernSpot *spot = self->spots->pdata[i];
        if (i == 0 || ((const QuernSpot *)self->spots->pdata[i - 1])->at.file != spot->at.file)
            g_array_append_vals(self->files, &(QuernFileShare){.file = spot->at.file}, 1);
        gint64 *sums = g_array_index(self->files, QuernFileShare, self->files->len - 1).costs;
        for (guint event = 0; event < self->scope.graph->n_events; event++)
            sums[event] = quern_add_saturated(sums[event], spot->costs[event]);
        gint64 cost = quern_measure_apply(self->scope.shown[0], spot->costs, 0).value;
        for (guint j = 0; j < spot->calls->len; j++) {
            const QuernCall *call = spot->calls->pdata[j];
            cost = quern_add_saturated(
                cost, call->recursive
                          ? 0
                          : quern_measure_apply(self->scope.shown[0], call->costs, 0).value);
        }
        if (cost > hottest || i == 0) {
            hottest = cost;
            hottest_file = spot->at.file;
        }
    }
    g_array_sort_with_data(self->files, compare_shares, self);
    return hottest_file;
}

static void add_line(QuernListing *self, const QuernSourceText *source, guint32 line,
                     const QuernSpot *spot)
{
    const char *text = quern_source_text_get_line(source, line);
    g_autofree char *label = text ? quern_text_printable_code(text) : NULL;
    const char *absence = line == 0 ? _("(cost with no line number)")
                          : source  ? _("(past the end of the file)")
                                    : "";
    quern_listing_add_row(
        self,
        (QuernListingRow){.at = {0, line, self->file},
                          .spot = spot,
                          .text = text ? g_string_chunk_insert(self->strings, text) : NULL,
                          .label = label ? g_string_chunk_insert(self->strings, label) : absence});
    if (spot)
        quern_listing_add_remarks(self, spot);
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

static QuernSourceText *read_source(QuernListing *self, QuernFinder *finder)
{
    const char *recorded = quern_profile_get_string(self->scope.graph->profile, self->file);
    if (!recorded) {
        self->notice =
            self->spots->len == 0
                ? _("The profile has calls to this function, but no costs of its own.")
                : _("The profile names no source file for this code. For native code, build it "
                    "with -g, or install its debug symbols, and profile again.");
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    const char *path = quern_listing_find(self, finder, recorded);
    QuernSourceText *source = path ? quern_source_text_read(path, &error) : NULL;
    if (error)
        quern_listing_note_unreadable(self, error);
    return source;
}

QuernListing *quern_listing_of_source(const QuernScope *scope, guint32 function,
                                      QuernFinder *finder, const QuernListingOptions *options)
{
    QuernListing *self = quern_listing_new(scope, function, FALSE);
    self->file = share_out_files(self);
    for (guint i = 0; i < self->files->len; i++)
        if (g_array_index(self->files, QuernFileShare, i).file == options->file)
            self->file = options->file;
    g_autoptr(QuernSourceText) source = read_source(self, finder);
    if (scope->comparison)
        quern_listing_compare(self, source);
    gboolean is_whole = source && source->lines->len <= options->max_whole_lines;
    guint64 context = is_whole ? G_MAXUINT32 : options->context;

    guint64 last_line = 0;
    for (guint i = 0; i < self->spots->len; i++) {
        const QuernSpot *spot = self->spots->pdata[i];
        if (spot->at.file != self->file)
            continue;
        add_plain_lines(self, source, last_line + 1, spot->at.line, last_line > 0 ? context : 0,
                        context);
        add_line(self, source, (guint32)spot->at.line, spot);
        last_line = spot->at.line;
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
    quern_listing_finish(self);
    return self;
}
