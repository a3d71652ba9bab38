#include "present/quern-listing-old-rows.h"

#include "base/quern-text.h"
#include "present/quern-listing-remarks.h"

static const char *keep(QuernListing *self, const char *text)
{
    return text ? g_string_chunk_insert(self->strings, text) : NULL;
}

void quern_listing_add_old_row(QuernListing *self, QuernLister *lister, const QuernListingRow *old,
                               QuernListingKind kind)
{
    g_return_if_fail(quern_costs_is_comparison(self->context.costs));
    /* With no place, it is the start of no loop of the new side. */
    QuernLineCost *cost =
        old->cost ? quern_line_cost_new(self->context.costs, (QuernPosition){.file = QUERN_NONE})
                  : NULL;
    if (cost) {
        quern_line_cost_join(cost, old->cost, self->context.costs);
        g_ptr_array_add(self->removed_lines, cost);
    }
    quern_listing_add_row(self, (QuernListingRow){kind,
                                                  {old->at.address, old->at.line, QUERN_NONE},
                                                  cost,
                                                  .text = keep(self, old->text),
                                                  .bytes = keep(self, old->bytes),
                                                  .label = keep(self, old->label)});
    if (cost && !lister->options.without_remarks)
        quern_listing_add_remarks(self, lister, cost);
}

QuernListing *quern_listing_of_vanished(QuernLister *lister, guint32 function,
                                        const QuernListing *old)
{
    QuernListing *self =
        quern_listing_new(lister->context, function, old->is_assembly, quern_line_costs_new());
    self->file = QUERN_NONE;
    self->is_text = old->is_text;
    self->has_line_costs = old->has_line_costs;
    self->has_changes = TRUE;
    self->recorded = old->recorded;
    self->placeholder = old->placeholder;
    self->notice = keep(self, old->notice);
    /* What stands in the file now is surely not this function. */
    gboolean is_gone = old->warnings->len > 0;
    g_autofree char *name = quern_text_printable(is_gone ? old->recorded : "");
    if (is_gone) {
        self->notice = quern_listing_keep(self,
                                          _("%s is no longer what the old profile was recorded "
                                            "with, so its code cannot be shown."),
                                          name);
    } else {
        self->finding.path = g_strdup(old->finding.path);
        self->finding.original = g_strdup(old->finding.original);
        self->change_remark =
            old->finding.path ? _("This function has vanished. This is its old code.") : NULL;
    }
    for (guint i = 0; i < old->rows->len; i++) {
        const QuernListingRow *row = quern_listing_get_row(old, i);
        if (!is_gone)
            quern_listing_add_old_row(self, lister, row, row->kind);
        else if (row->cost)
            quern_listing_add_old_row(
                self, lister, &(QuernListingRow){.at = row->at, row->cost, .label = ""}, row->kind);
    }
    quern_listing_finish(self);
    return self;
}
