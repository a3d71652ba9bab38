#include "present/quern-listing-remarks.h"

#include "base/quern-text.h"
#include "present/quern-format.h"
#include "present/quern-loop-table.h"
#include "present/quern-prune-words.h"

/* Of the loops that were compiled from one line, such as a vectorised one and its remainder. */
#define MIN_LOOP_SHARE 0.05
enum {
    MAX_LOOPS_OF_LINE = 3
};

static const char *describe_call(QuernListing *self, const QuernCall *call)
{
    const QuernCosts *costs = self->context.costs;
    g_autofree char *name = quern_costs_dup_short_name(costs, call->function);
    QuernFigure calls = quern_measure_count_calls(self->context.shown[0], call->vector);
    g_autofree char *number = quern_format_integer(calls.value);
    g_autofree char *count = g_strconcat(calls.approximate ? "≈" : "", number, NULL);
    if (quern_listing_lacks_call(self, call))
        return quern_listing_keep(self, _("→ no more calls to %s"), name);
    if (calls.value == 0 || !costs->profile->has_call_counts)
        return quern_listing_keep(self, _("→ calls to %s"), name);
    return quern_listing_keep(
        self, ngettext("→ %s call to %s", "→ %s calls to %s", quern_plural(calls.value)), count,
        name);
}

static const char *describe_jump(QuernListing *self, const QuernLineCost *line_cost,
                                 const QuernJump *jump)
{
    const char *file = quern_costs_get_path(self->context.costs, jump->target.file);
    g_autofree char *taken = quern_format_integer(jump->taken);
    g_autofree char *executed = quern_format_integer(jump->executed);
    g_autofree char *name = quern_text_printable(file ? quern_path_get_name(file) : "?");
    g_autofree char *target =
        self->is_text       ? g_strdup_printf(_("line %u"), (guint)jump->target.address)
        : self->is_assembly ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", jump->target.address)
        : jump->target.file == line_cost->at.file
            ? g_strdup_printf(_("line %u"), (guint)jump->target.line)
            : g_strdup_printf("%s:%u", name, (guint)jump->target.line);
    if (jump->conditional)
        return quern_listing_keep(self,
                                  ngettext("↪ jump to %s, taken %s of %s time",
                                           "↪ jump to %s, taken %s of %s times",
                                           quern_plural(jump->executed)),
                                  target, taken, executed);
    return quern_listing_keep(
        self,
        ngettext("↪ jump to %s, %s time", "↪ jump to %s, %s times", quern_plural(jump->taken)),
        target, taken);
}

static gboolean starts_at(const QuernListing *self, const QuernLoop *loop, QuernPosition at)
{
    return self->is_assembly ? loop->at.address == at.address
                             : loop->at.line == at.line && loop->at.file == at.file && at.line > 0;
}

static void add_loops(QuernListing *self, QuernPosition at)
{
    gint64 most_turns = 0;
    for (guint i = 0; self->loops && i < self->loops->len; i++)
        if (starts_at(self, self->loops->pdata[i], at))
            most_turns = MAX(most_turns, ((const QuernLoop *)self->loops->pdata[i])->turns);
    for (guint i = 0, n_added = 0;
         most_turns > 0 && i < self->loops->len && n_added < MAX_LOOPS_OF_LINE; i++) {
        const QuernLoop *loop = self->loops->pdata[i];
        if (!starts_at(self, loop, at) || (double)loop->turns < (double)most_turns * MIN_LOOP_SHARE)
            continue;
        g_autofree char *words = quern_describe_loop(loop);
        quern_listing_add_row(self,
                              (QuernListingRow){QUERN_LISTING_LOOP, at, .loop = loop,
                                                .label = quern_listing_keep(self, "↻ %s", words)});
        n_added++;
    }
}

static gboolean is_open(const QuernLister *lister, const QuernLineCost *line_cost,
                        const QuernCall *call)
{
    const GArray *open = lister->options.open_calls;
    for (guint i = 0; open && i < open->len; i++)
        if (g_array_index(open, QuernOpenCall, i).line == line_cost->at.line &&
            g_array_index(open, QuernOpenCall, i).function == call->function)
            return TRUE;
    return FALSE;
}

static void add_inlined(QuernListing *self, QuernLister *lister, const QuernLineCost *line_cost,
                        const QuernCall *call)
{
    QuernCosts *costs = self->context.costs;
    g_autofree char *name = quern_costs_dup_short_name(costs, call->function);
    /* Translators: %s is a function, whose cost is part of the line above */
    g_autofree char *words = g_strdup_printf(_("of that, %s, inlined"), name);
    gboolean opens = line_cost->inlined_frames && is_open(lister, line_cost, call);
    quern_listing_add_row(
        self, (QuernListingRow){QUERN_LISTING_INLINED, line_cost->at, .call = call,
                                .label = quern_listing_keep(self, "%s %s",
                                                            !line_cost->inlined_frames ? "⤷"
                                                            : opens                    ? "▾"
                                                                                       : "▸",
                                                            words)});
    if (!opens)
        return;
    GPtrArray *lines = quern_line_costs_gather_inlined(costs, call->function, line_cost);
    g_ptr_array_add(self->inlined_lines, lines);
    for (guint i = 0; i < lines->len; i++) {
        const QuernLineCost *line = lines->pdata[i];
        const char *file = quern_costs_get_path(costs, line->at.file);
        const char *text = quern_source_text_get_line(
            file ? quern_lister_get_source(lister, file, NULL) : NULL, (guint32)line->at.line);
        g_autofree char *file_name = quern_text_printable(file ? quern_path_get_name(file) : "?");
        g_autofree char *code = g_strstrip(quern_text_printable_code(text ? text : ""));
        quern_listing_add_row(
            self, (QuernListingRow){QUERN_LISTING_INLINED_LINE, line->at, line, call,
                                    .label = quern_listing_keep(self, "      %s:%u   %s", file_name,
                                                                (guint)line->at.line, code)});
    }
}

void quern_listing_add_remarks(QuernListing *self, QuernLister *lister,
                               const QuernLineCost *line_cost)
{
    g_return_if_fail(QUERN_IS_LISTING(self));
    g_autofree char *hidden =
        quern_describe_hidden_costs(&self->context, line_cost->hidden, line_cost->whole);
    if (hidden)
        quern_listing_add_row(
            self, (QuernListingRow){.kind = QUERN_LISTING_HIDDEN,
                                    .at = line_cost->at,
                                    /* Translators: %s is such as "62% in malloc and free" */
                                    .label = quern_listing_keep(self, _("⤷ of that, %s"), hidden)});
    for (guint i = 0; i < line_cost->calls->len; i++)
        if (((const QuernCall *)line_cost->calls->pdata[i])->is_inlined)
            add_inlined(self, lister, line_cost, line_cost->calls->pdata[i]);
    /* Not before those, whose "of that" must mean the line. */
    add_loops(self, line_cost->at);
    for (guint i = 0; i < line_cost->calls->len; i++) {
        const QuernCall *call = line_cost->calls->pdata[i];
        if (!call->is_inlined)
            quern_listing_add_row(self,
                                  (QuernListingRow){QUERN_LISTING_CALL, line_cost->at, .call = call,
                                                    .label = describe_call(self, call)});
    }
    for (guint i = 0; i < line_cost->jumps->len; i++) {
        const QuernJump *jump = &g_array_index(line_cost->jumps, QuernJump, i);
        /* A plain jump within one line tells a reader of the source nothing. */
        if (self->is_assembly || jump->conditional || jump->target.line != line_cost->at.line)
            quern_listing_add_row(self,
                                  (QuernListingRow){.kind = QUERN_LISTING_JUMP,
                                                    .at = line_cost->at,
                                                    .jump = jump,
                                                    .label = describe_jump(self, line_cost, jump)});
    }
}
