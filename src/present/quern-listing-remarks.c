/* The rows under a line or instruction that tell of its calls and jumps. */
#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-format.h"
#include "present/quern-listing.h"

static const char *describe_call(QuernListing *self, const QuernCall *call)
{
    const QuernCosts *costs = self->context.costs;
    g_autofree char *name = quern_name_shorten(quern_costs_get_name(costs, call->row));
    g_autofree char *count = quern_format_integer(call->count);
    if (call->count == 0 || !self->counts_calls)
        return quern_listing_keep(self, _("→ calls to %s"), name);
    return quern_listing_keep(
        self, ngettext("→ %s call to %s", "→ %s calls to %s", quern_plural(call->count)), count,
        name);
}

static const char *describe_vanished_call(QuernListing *self, const QuernCall *call)
{
    g_autofree char *name = quern_name_shorten(
        quern_costs_get_name(self->context.comparison->sides[QUERN_OLD].costs, call->row));
    return quern_listing_keep(self, _("→ no more calls to %s"), name);
}

static const char *describe_jump(QuernListing *self, const QuernSpot *spot, const QuernJump *jump)
{
    const char *file = quern_profile_get_string(self->context.costs->profile, jump->target.file);
    g_autofree char *taken = quern_format_integer(jump->taken);
    g_autofree char *executed = quern_format_integer(jump->executed);
    g_autofree char *name = quern_text_printable(file ? quern_path_get_name(file) : "?");
    g_autofree char *target =
        self->is_assembly ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", jump->target.address)
        : jump->target.file == spot->at.file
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

void quern_listing_add_remarks(QuernListing *self, const QuernSpot *spot)
{
    for (guint i = 0; i < spot->calls->len; i++) {
        QuernListingRow row = {.kind = QUERN_LISTING_CALL,
                               .at = spot->at,
                               .call = spot->calls->pdata[i],
                               .old_call = spot->old ? spot->old->calls->pdata[i] : NULL};
        if (row.call)
            row.label = describe_call(self, row.call);
        else if (row.old_call)
            row.label = describe_vanished_call(self, row.old_call);
        quern_listing_add_row(self, row);
    }
    for (guint i = 0; i < spot->jumps->len; i++) {
        const QuernJump *jump = &g_array_index(spot->jumps, QuernJump, i);
        /* A plain jump within one line tells a reader of the source nothing. */
        if (self->is_assembly || jump->conditional || jump->target.line != spot->at.line)
            quern_listing_add_row(self,
                                  (QuernListingRow){.kind = QUERN_LISTING_JUMP,
                                                    .at = spot->at,
                                                    .jump = jump,
                                                    .label = describe_jump(self, spot, jump)});
    }
}
