/* Opening a part, and checking that it is whole when it closes. */
#include "import/callgrind/quern-parser-private.h"

#include "import/callgrind/quern-kept-memory.h"

void quern_parser_reset_body(Parser *self)
{
    self->body = (BodyState){
        .at.file = QUERN_NONE,
        .object = QUERN_NONE,
        .home_file = QUERN_NONE,
        .function.name = QUERN_NONE,
        .callee.string = QUERN_NONE,
        .jump_function = QUERN_NONE,
    };
}

static QuernEvent describe_event(const Parser *self, const char *name)
{
    QuernEvent event = {.name = name, .producer = self->header.producer};
    for (guint i = 0; i < self->declared_events->len; i++)
        if (g_array_index(self->declared_events, QuernEvent, i).name == name)
            event.long_name = g_array_index(self->declared_events, QuernEvent, i).long_name;
    return event;
}

/* The event is left out where there is no room for it, or the file has taken its name. */
static guint32 add_kept_event(Parser *self)
{
    if (self->header.width != QUERN_GROWTH_COLUMN + 1 ||
        g_str_equal(self->event_names[0], QUERN_KEPT_EVENT) ||
        g_strcmp0(self->event_names[QUERN_GROWTH_COLUMN], self->header.producer->growth_event) != 0)
        return QUERN_NONE;
    const char *name = quern_builder_keep_string(self->builder, QUERN_KEPT_EVENT);
    return quern_builder_ensure_event(
        self->builder,
        &(QuernEvent){.name = name, .producer = self->header.producer, .is_inferred = TRUE});
}

static void pack_with_call_tree(QuernPart *part, const QuernSiteTally *tally,
                                QuernSiteWriter *writer, gpointer call_tree)
{
    gboolean has_kept_event = part->header.kept_event != QUERN_NONE;
    g_autoptr(QuernPackedCosts) stated =
        has_kept_event ? quern_packed_costs_copy(part->call_costs) : NULL;
    quern_call_tree_builder_report(call_tree, part);
    if (has_kept_event)
        quern_kept_memory_add(part, stated, tally,
                              quern_call_tree_builder_get_site_growth(call_tree), writer);
    else
        quern_site_tally_pack(tally, writer);
}

gboolean quern_parser_open_part(Parser *self)
{
    for (guint i = 0; i < self->header.width; i++) {
        QuernEvent event = describe_event(self, self->event_names[i]);
        guint32 index = quern_builder_ensure_event(self->builder, &event);
        if (index == QUERN_NONE) {
            quern_parser_fail_too_many_events(self);
            return FALSE;
        }
        g_autofree char *misfit = quern_builder_explain_other_unit(self->builder, &event, index);
        if (misfit) {
            quern_parser_fail(self, QUERN_LOAD_ERROR_INVALID, "%s", misfit);
            return FALSE;
        }
        self->header.events[i] = (guint8)index;
    }
    self->header.kept_event = add_kept_event(self);
    self->part = quern_builder_open_part(self->builder, &self->header);
    self->part->omits_lines = (self->builder->omissions & QUERN_OMIT_LINES) != 0;
    if (self->header.producer->quirks & QUERN_QUIRK_BLOCK_PER_CALL) {
        self->call_tree = quern_call_tree_builder_new(
            self->part, !(self->builder->omissions & QUERN_OMIT_CALL_LOGS));
        self->part->pack = pack_with_call_tree;
        self->part->pack_data = self->call_tree;
    }
    memcpy(self->part->summary, self->summary.costs, sizeof self->part->summary);
    return TRUE;
}

static gboolean has_block_named(const Parser *self, const char *name)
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
static const char *find_missing_end(const Parser *self)
{
    const QuernProducer *producer = self->header.producer;
    if (producer->quirks & QUERN_QUIRK_ENDS_WITH_TOTALS && self->totals.line == 0)
        return _("it ends without its “totals:” line");
    if (producer->quirks & QUERN_QUIRK_ENDS_WITH_SUMMARY && self->summary.line == 0 &&
        self->totals.line == 0)
        return _("it ends without its “summary:” line");
    if (self->body.await == AWAIT_CALL)
        return _("it ends in the middle of a call");
    if (producer->last_function && self->summary.line == 0 &&
        (!has_block_named(self, producer->last_function) ||
         (self->call_tree && !quern_call_tree_builder_can_finish(self->call_tree))))
        return _("it ends before the script does");
    return NULL;
}

static void verify_checksum(Parser *self, QuernPart *part)
{
    QuernQuirks quirks = self->header.producer->quirks;
    gboolean by_summary = quirks & QUERN_QUIRK_ENDS_WITH_SUMMARY && self->totals.line == 0;
    const StatedCosts *stated = by_summary ? &self->summary : &self->totals;
    if (stated->line == 0 || quirks & QUERN_QUIRK_LOOSE_TOTALS)
        return;
    for (guint i = 0; i < self->header.width; i++) {
        if (stated->costs[i] == part->totals[i])
            continue;
        quern_parser_warn(
            self, PROBLEM_CHECKSUM, stated->line,
            _("the file is cut or damaged: “%s” gives %lld for %s, but the costs add up to %lld"),
            by_summary ? "summary:" : "totals:", (long long)stated->costs[i], self->event_names[i],
            (long long)part->totals[i]);
        part->incomplete = TRUE;
        return;
    }
}

static void hand_over_declarations(Parser *self, const QuernPart *part)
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

gboolean quern_parser_close_part(Parser *self, const char *interruption)
{
    if (!self->part && !quern_parser_open_part(self))
        return FALSE;
    const char *cut = interruption ? interruption : find_missing_end(self);
    if (cut)
        quern_parser_warn(self, PROBLEM_CUT, self->line,
                          _("the profile is cut, so costs are missing: %s"), cut);

    const QuernProducer *producer = self->header.producer;
    gboolean overlaps =
        producer->overlapping_function && has_block_named(self, producer->overlapping_function);
    self->clues.has_idle_second_event =
        self->part->grand_totals[1] == self->part->earlier_totals[1];
    quern_parser_detect_producer(self);
    /* Header lines may have come after the first cost. */
    self->part->header = self->header;
    self->part->header.ends_run = g_strcmp0(self->header.trigger, "Program termination") == 0;
    if (self->call_tree)
        quern_call_tree_builder_finish(self->call_tree, cut != NULL);
    QuernPart *part = quern_builder_close_part(self->builder, cut != NULL);
    memcpy(part->summary, self->summary.costs, sizeof part->summary);
    if (producer->last_function && self->summary.follows_costs &&
        self->header.width > QUERN_GROWTH_COLUMN)
        part->peak_memory = MAX(self->summary.costs[QUERN_GROWTH_COLUMN], 0);
    if (overlaps)
        quern_parser_warn(self, PROBLEM_OVERLAP, 0, "%s", _(producer->overlap_warning));
    if (self->call_tree && !part->inclusive_costs)
        quern_parser_warn(self, PROBLEM_NOT_NESTED, self->line, "%s",
                          _("the calls do not nest, so the inclusive cost of recursive functions "
                            "is approximate"));
    verify_checksum(self, part);
    hand_over_declarations(self, part);

    g_clear_pointer(&self->call_tree, quern_call_tree_builder_free);
    self->part = NULL;
    self->n_parts++;
    self->header_is_fresh = FALSE;
    self->header.number = self->header.thread = 0;
    self->header.trigger = NULL;
    self->clues.has_leading_summary = FALSE;
    self->summary = self->totals = (StatedCosts){0};
    quern_parser_reset_body(self);
    return TRUE;
}
