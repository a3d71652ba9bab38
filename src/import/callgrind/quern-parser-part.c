/* Opening a part, and checking that it is whole when it closes. */
#include "import/callgrind/quern-parser-private.h"

static QuernEvent describe_event(const QuernParser *self, const char *name)
{
    QuernEvent event = {.name = name, .producer = self->header.producer};
    for (guint i = 0; i < self->declared_events->len; i++)
        if (g_array_index(self->declared_events, QuernEvent, i).name == name)
            event.long_name = g_array_index(self->declared_events, QuernEvent, i).long_name;
    return event;
}

/* An event of no known unit is taken to be in the other's. */
static gboolean have_same_unit(const QuernEvent *a, const QuernEvent *b)
{
    QuernUnit first = quern_producer_get_unit(a->producer, a->name, a->long_name);
    QuernUnit second = quern_producer_get_unit(b->producer, b->name, b->long_name);
    return first.kind != second.kind || first.scale == second.scale;
}

/* The event is left out where there is no room for it. */
static guint32 add_kept_event(QuernParser *self)
{
    if (self->header.width != QUERN_GROWTH_COLUMN + 1 ||
        g_strcmp0(self->event_names[QUERN_GROWTH_COLUMN], self->header.producer->growth_event) != 0)
        return QUERN_NONE;
    const char *name =
        quern_builder_keep_text(self->builder, QUERN_KEPT_EVENT, strlen(QUERN_KEPT_EVENT));
    return quern_builder_ensure_event(
        self->builder,
        &(QuernEvent){.name = name, .producer = self->header.producer, .is_inferred = TRUE});
}

gboolean quern_parser_open_part(QuernParser *self)
{
    for (guint i = 0; i < self->header.width; i++) {
        QuernEvent event = describe_event(self, self->event_names[i]);
        guint32 index = quern_builder_ensure_event(self->builder, &event);
        if (index == QUERN_NONE) {
            quern_parser_fail_too_many_events(self);
            return FALSE;
        }
        if (!have_same_unit(&event, &g_array_index(self->builder->events, QuernEvent, index))) {
            quern_parser_fail(self, QUERN_LOAD_ERROR_INVALID,
                              _("%s is in another unit here than in the parts before, so they "
                                "cannot be added up"),
                              event.name);
            return FALSE;
        }
        self->header.events[i] = (guint8)index;
    }
    self->header.kept_event = add_kept_event(self);
    quern_builder_open_part(self->builder, &self->header);
    self->part = self->builder->open_part;
    memcpy(self->part->summary, self->summary.costs, sizeof self->part->summary);
    return TRUE;
}

static gboolean has_block_named(const QuernParser *self, const char *name)
{
    for (guint i = self->part->block_nodes->len; i-- > 0;) {
        const QuernNode *node = quern_builder_get_node(
            self->builder, g_array_index(self->part->block_nodes, guint32, i));
        if (g_str_equal(quern_strings_get(&self->builder->strings, node->name), name))
            return TRUE;
    }
    return FALSE;
}

/* Why the part looks cut, or NULL. */
static const char *find_missing_end(const QuernParser *self)
{
    const QuernProducer *producer = self->header.producer;
    if (producer->quirks & QUERN_QUIRK_ENDS_WITH_TOTALS && self->totals.line == 0)
        return _("it ends without its “totals:” line");
    if (producer->quirks & QUERN_QUIRK_ENDS_WITH_SUMMARY && self->summary.line == 0 &&
        self->totals.line == 0)
        return _("it ends without its “summary:” line");
    if (self->body.await == QUERN_AWAIT_CALL)
        return _("it ends in the middle of a call");
    if (producer->last_function && self->summary.line == 0 &&
        (!has_block_named(self, producer->last_function) ||
         (self->part->ledger && !quern_ledger_can_finish(self->part->ledger))))
        return _("it ends before the script does");
    return NULL;
}

static void verify_checksum(QuernParser *self, QuernPart *part)
{
    QuernQuirks quirks = self->header.producer->quirks;
    gboolean by_summary = quirks & QUERN_QUIRK_ENDS_WITH_SUMMARY && self->totals.line == 0;
    const QuernStatedCosts *stated = by_summary ? &self->summary : &self->totals;
    if (stated->line == 0 || quirks & QUERN_QUIRK_LOOSE_TOTALS)
        return;
    for (guint i = 0; i < self->header.width; i++) {
        if (stated->costs[i] == part->totals[i])
            continue;
        quern_parser_warn(
            self, QUERN_PROBLEM_CHECKSUM, stated->line,
            _("the file is cut or damaged: “%s” gives %lld for %s, but the costs add up to %lld"),
            by_summary ? "summary:" : "totals:", (long long)stated->costs[i], self->event_names[i],
            (long long)part->totals[i]);
        part->incomplete = TRUE;
        return;
    }
}

static void hand_over_declarations(QuernParser *self, const QuernPart *part)
{
    for (guint i = 0; i < self->declared_events->len; i++) {
        QuernEvent *event = &g_array_index(self->declared_events, QuernEvent, i);
        event->producer = self->header.producer;
        if (event->formula)
            quern_builder_add_formula(self->builder, event);
    }
    if (!(self->header.producer->quirks & QUERN_QUIRK_NAME_IS_FUNCTION))
        return;
    for (guint32 block = 0; block < part->n_blocks; block++)
        quern_builder_get_node(self->builder, part->block_nodes[block])->flags |=
            QUERN_NODE_NAME_IS_FUNCTION;
}

gboolean quern_parser_close_part(QuernParser *self, const char *interruption)
{
    if (!self->part && !quern_parser_open_part(self))
        return FALSE;
    const char *cut = interruption ? interruption : find_missing_end(self);
    if (cut)
        quern_parser_warn(self, QUERN_PROBLEM_CUT, self->line,
                          _("the profile is cut, so costs are missing: %s"), cut);

    const QuernProducer *producer = self->header.producer;
    gboolean overlaps =
        producer->overlapping_function && has_block_named(self, producer->overlapping_function);
    gboolean expects_nesting = self->part->ledger != NULL;
    self->clues.has_idle_second_event =
        self->part->grand_totals[1] == self->part->earlier_totals[1];
    quern_parser_detect_producer(self);
    /* Header lines may have come after the first cost. */
    self->part->header = self->header;
    QuernPart *part = quern_builder_close_part(self->builder, cut != NULL);
    memcpy(part->summary, self->summary.costs, sizeof part->summary);
    if (producer->last_function && self->summary.follows_costs &&
        self->header.width > QUERN_GROWTH_COLUMN)
        part->peak_memory = MAX(self->summary.costs[QUERN_GROWTH_COLUMN], 0);
    if (overlaps)
        quern_parser_warn(self, QUERN_PROBLEM_OVERLAP, 0, "%s", _(producer->overlap_warning));
    if (expects_nesting && !part->inclusive_costs)
        quern_parser_warn(self, QUERN_PROBLEM_NOT_NESTED, self->line, "%s",
                          _("the calls do not nest, so the inclusive cost of recursive functions "
                            "is approximate"));
    verify_checksum(self, part);
    hand_over_declarations(self, part);

    self->part = NULL;
    self->n_parts++;
    self->header_is_fresh = FALSE;
    self->header.number = self->header.thread = 0;
    self->header.trigger = NULL;
    self->clues.has_leading_summary = FALSE;
    self->summary = self->totals = (QuernStatedCosts){0};
    quern_parser_reset_body(self);
    return TRUE;
}
