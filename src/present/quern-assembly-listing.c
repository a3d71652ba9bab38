#include "present/quern-assembly-listing.h"

#include "base/quern-text.h"
#include "code/quern-name.h"
#include "present/quern-assembly-change.h"
#include "present/quern-instruction-starts.h"
#include "present/quern-listing-old-rows.h"
#include "present/quern-listing-remarks.h"
#include "profile/quern-demangle.h"

enum {
    /* With no symbol to bound the function, code further than this is taken to be another's. */
    MAX_UNNAMED_GAP = 256,
    MAX_IDLE_BYTES = 64 * 1024,
    BYTES_WIDTH = 23,
    /* The same for the lines of a text. */
    MAX_IDLE_LINES = 200,
};

typedef struct {
    QuernListing *listing;
    QuernLister *lister;
    QuernBinary *binary;
    GHashTable *starts; /* of the profiled instructions, if they had to be found; else NULL */
    gboolean has_remarks;
    QuernPosition last_line;
    const QuernFunction *last_inlined;
    gboolean is_thumb;
    guint n_misfits;
} Disassembly;

static void interleave_source(Disassembly *self, const QuernLineCost *line_cost)
{
    const QuernCosts *costs = self->listing->context.costs;
    QuernPosition at = line_cost->at;
    const char *file = quern_costs_get_path(costs, at.file);
    const QuernFunction *inlined =
        line_cost->inlined_function == QUERN_NONE
            ? NULL
            : quern_costs_get_function(costs, line_cost->inlined_function);
    if (!file || at.line == 0 ||
        (at.file == self->last_line.file && at.line == self->last_line.line &&
         inlined == self->last_inlined))
        return;
    g_autofree char *callee = inlined ? quern_name_shorten_bare(inlined->label) : NULL;
    g_autofree char *remark =
        inlined ? g_strdup_printf(_(" (in %s, inlined)"), callee) : g_strdup("");
    const char *text = quern_source_text_get_line(quern_lister_get_source(self->lister, file, NULL),
                                                  (guint32)at.line);
    g_autofree char *name = quern_text_printable(quern_path_get_name(file));
    g_autofree char *code = g_strstrip(quern_text_printable_code(text ? text : ""));
    quern_listing_add_row(
        self->listing,
        (QuernListingRow){.kind = QUERN_LISTING_SOURCE,
                          .at = at,
                          .text = *code ? quern_listing_keep(self->listing, "%s", code) : NULL,
                          .label =
                              quern_listing_keep(self->listing, "%s:%u%s%s%s", name, (guint)at.line,
                                                 remark, *code ? "  " : "", code)});
    self->last_inlined = inlined;
    self->last_line = at;
}

static char *format_bytes(const QuernInstruction *instruction)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < instruction->size; i++)
        g_string_append_printf(text, i > 0 ? " %02x" : "%02x", instruction->bytes[i]);
    return g_string_free(text, FALSE);
}

static void add_code(Disassembly *self, QuernListingRow row)
{
    if (row.cost)
        interleave_source(self, row.cost);
    quern_listing_add_row(self->listing, row);
    if (row.cost && self->has_remarks)
        quern_listing_add_remarks(self->listing, self->lister, row.cost);
}

/* @instruction is NULL without the binary; @line_cost is NULL for one that did not run. */
static void add_instruction(Disassembly *self, guint64 address, const QuernInstruction *instruction,
                            const QuernLineCost *line_cost)
{
    QuernListing *listing = self->listing;
    QuernListingRow row = {.at =
                               line_cost ? line_cost->at : (QuernPosition){address, 0, QUERN_NONE},
                           .cost = line_cost,
                           .label = ""};
    if (instruction && instruction->size > 0) {
        g_autofree char *bytes = format_bytes(instruction);
        /* A call that ran has a row of its own, with the profile's name for it. */
        const char *symbol =
            line_cost && line_cost->calls->len > 0 ? NULL : instruction->target_symbol;
        g_autofree char *demangled = symbol ? quern_demangle(symbol) : NULL;
        g_autofree char *target =
            symbol ? quern_name_shorten(demangled ? demangled : symbol) : NULL;
        gboolean with_bytes = self->lister->options.with_bytes;
        row.bytes = quern_listing_keep(listing, "%s", bytes);
        row.text = *instruction->text ? quern_listing_keep(listing, "%s", instruction->text)
                                      : quern_listing_keep(listing, ".byte %s", bytes);
        row.label = quern_listing_keep(listing, "%-*s%s%s%s%s%s", with_bytes ? BYTES_WIDTH : 0,
                                       with_bytes ? bytes : "", with_bytes ? " " : "", row.text,
                                       target ? " <" : "", target ? target : "", target ? ">" : "");
    }
    add_code(self, row);
}

static void add_gap(Disassembly *self)
{
    quern_listing_add_row(
        self->listing,
        (QuernListingRow){.kind = QUERN_LISTING_GAP, .at.file = QUERN_NONE, .label = "⋯"});
}

/* Decodes the instruction at @address, which must end by @limit, where a profiled one starts. */
static void decode(Disassembly *self, guint64 address, guint64 limit, QuernInstruction *instruction)
{
    quern_binary_decode(self->binary, address, self->is_thumb, instruction);
    if (instruction->size > limit - address) {
        self->n_misfits += *instruction->text != '\0';
        instruction->size = (guint)(limit - address);
        *instruction->text = '\0';
    }
}

/* The code from @address to @end, which did not run. After bytes that are no known instruction,
 * the rest stays bytes: guessing where the next one starts would invent instructions. */
static void add_idle_code(Disassembly *self, guint64 address, guint64 end, gboolean is_in_step)
{
    if (end > address && end - address > MAX_IDLE_BYTES) {
        add_gap(self);
        return;
    }
    for (QuernInstruction instruction = {.size = 1}; address < end && instruction.size > 0;
         address += instruction.size) {
        if (is_in_step) {
            decode(self, address, end, &instruction);
            is_in_step = *instruction.text != '\0';
        } else {
            quern_binary_read(self->binary, address, end - address, &instruction);
        }
        if (instruction.size > 0)
            add_instruction(self, address, &instruction, NULL);
    }
}

static guint64 start_of(const Disassembly *self, guint line_cost)
{
    const GPtrArray *line_costs = self->listing->line_costs;
    return line_cost < line_costs->len
               ? quern_binary_get_start(
                     self->binary,
                     ((const QuernLineCost *)line_costs->pdata[line_cost])->at.address)
               : G_MAXUINT64;
}

static void add_disassembly(Disassembly *self)
{
    const GPtrArray *line_costs = self->listing->line_costs;
    /* The code around an inlined function is not its own, and did run. */
    gboolean is_inlined =
        self->listing->context.costs->flags[self->listing->function] & QUERN_FUNCTION_IS_INLINED;
    /* Only Thumb code has addresses that are no multiple of four. */
    for (guint i = 0; !self->starts && i < line_costs->len; i++)
        self->is_thumb |= ((const QuernLineCost *)line_costs->pdata[i])->at.address % 4 != 0;

    for (guint i = 0; i < line_costs->len;) {
        guint64 address = start_of(self, i);
        guint64 end = 0;
        gboolean has_symbol =
            !is_inlined && quern_binary_find_function(self->binary, address, &address, &end);
        gboolean is_in_step = TRUE;
        if (i > 0)
            add_gap(self);
        do {
            QuernInstruction instruction;
            const QuernLineCost *line_cost = line_costs->pdata[i];
            gboolean is_start =
                !self->starts || g_hash_table_contains(self->starts, &line_cost->at.address);
            add_idle_code(self, address, start_of(self, i), is_in_step && is_start);
            address = start_of(self, i);
            if (is_start)
                decode(self, address, start_of(self, i + 1), &instruction);
            else
                quern_binary_read(self->binary, address, 1, &instruction);
            add_instruction(self, address, &instruction, line_cost);
            i++;
            /* Address 0 holds the cost of parts that were recorded without addresses. */
            self->n_misfits += instruction.size == 0 && address != 0;
            is_in_step = *instruction.text != '\0';
            address += instruction.size;
        } while (i < line_costs->len &&
                 (has_symbol ? start_of(self, i) < end
                             : start_of(self, i) - address <= (is_inlined ? 0 : MAX_UNNAMED_GAP)));
        add_idle_code(self, address, end, is_in_step);
    }
}

static void add_text_line(Disassembly *self, const QuernSourceText *text, guint64 number,
                          const QuernLineCost *line_cost)
{
    const char *line = quern_source_text_get_line(text, (guint32)MIN(number, G_MAXUINT32));
    g_autofree char *label =
        line ? quern_text_printable_code(line) : g_strdup(_("(past the end of the file)"));
    self->n_misfits += !line && number != 0;
    add_code(self,
             (QuernListingRow){
                 .at = line_cost ? line_cost->at : (QuernPosition){number, 0, QUERN_NONE},
                 .cost = line_cost,
                 .text = line ? quern_listing_keep(self->listing, "%s", line) : NULL,
                 .label = quern_listing_keep(
                     self->listing, "%s", number > 0 ? label : _("(cost with no line number)"))});
}

/* An interpreter's or a compiler's own listing, whose lines are the instructions. */
static void add_text(Disassembly *self, const QuernSourceText *text)
{
    const GPtrArray *line_costs = self->listing->line_costs;
    guint64 next = 0;
    self->listing->is_text = TRUE;
    for (guint i = 0; i < line_costs->len; i++) {
        const QuernLineCost *line_cost = line_costs->pdata[i];
        guint64 number = line_cost->at.address;
        if (next > 1 && number - next > MAX_IDLE_LINES)
            add_gap(self);
        for (; next > 1 && number - next <= MAX_IDLE_LINES &&
               next < MIN(number, text->lines->len + 1);
             next++)
            add_text_line(self, text, next, NULL);
        add_text_line(self, text, number, line_cost);
        next = number + 1;
    }
}

static QuernBinary *open_binary(QuernListing *self, QuernLister *lister,
                                const QuernSourceText **text)
{
    const char *recorded = quern_costs_get_function(self->context.costs, self->function)->object;
    if (!recorded) {
        self->notice = _("The profile names no program or library for this code, so only its "
                         "addresses are known.");
        return NULL;
    }
    return quern_lister_get_binary(lister, recorded, self, text);
}

/* Whether the costs stand where the binary was loaded, which the profile does not tell. */
static gboolean is_displaced(const Disassembly *self)
{
    QuernInstruction instruction;
    quern_binary_read(self->binary, start_of(self, self->listing->line_costs->len - 1), 1,
                      &instruction);
    return instruction.size == 0 && quern_binary_is_movable(self->binary);
}

/* Gathers the costs again, each at the start of the instruction that holds its address. */
static void move_to_starts(Disassembly *self)
{
    QuernListing *listing = self->listing;
    if (is_displaced(self)) {
        listing->notice =
            _("The profile has the addresses at which this code ran, not those in its "
              "file, so the instructions cannot be told. They can for a program "
              "that is not position-independent.");
        self->binary = NULL;
        return;
    }
    self->starts =
        quern_find_instruction_starts(self->binary, listing->line_costs, &self->n_misfits);
    g_ptr_array_unref(listing->line_costs);
    listing->line_costs = quern_line_costs_gather(self->lister->context->costs, listing->function,
                                                  TRUE, self->starts);
}

static const char *explain_lack_of_instructions(const QuernLister *lister)
{
    if (lister->context->costs->has_addresses)
        return _("The profile has calls to this function, but no costs of its own.");
    if (lister->language == QUERN_LANGUAGE_INTERPRETED)
        return _("This profile is of interpreted code, so it has no costs by instruction.");
    if (lister->may_be_valgrinds)
        return _("This profile has no costs by instruction. To get them, profile with valgrind "
                 "--tool=callgrind --dump-instr=yes --collect-jumps=yes.");
    return _("This profile has no costs by instruction.");
}

/* Of the new side. It is not finished. */
static QuernListing *disassemble(QuernLister *lister, guint32 function, gboolean has_remarks)
{
    QuernListing *listing =
        quern_listing_new(lister->context, function, TRUE,
                          quern_line_costs_gather(lister->context->costs, function, TRUE, NULL));
    listing->has_line_costs = lister->has_line_costs;
    if (!lister->context->costs->has_addresses || listing->line_costs->len == 0) {
        listing->notice = explain_lack_of_instructions(lister);
        return listing;
    }
    const QuernSourceText *text = NULL;
    quern_lister_begin_function(lister, function);
    listing->loops = g_ptr_array_ref(lister->loops);
    Disassembly self = {listing, lister, open_binary(listing, lister, &text),
                        .has_remarks = has_remarks, .last_line.file = QUERN_NONE};
    if (self.binary && lister->quirks & QUERN_QUIRK_INNER_ADDRESSES)
        move_to_starts(&self);
    if (self.binary)
        add_disassembly(&self);
    else if (text)
        add_text(&self, text);
    for (guint i = 0; !self.binary && !text && i < listing->line_costs->len; i++)
        add_instruction(&self, 0, NULL, listing->line_costs->pdata[i]);
    g_clear_pointer(&self.starts, g_hash_table_unref);
    g_autofree char *name = self.n_misfits > 0 ? quern_text_printable(listing->finding.path) : NULL;
    if (name && text) {
        g_ptr_array_add(listing->warnings, (gpointer)quern_listing_keep(
                                               listing,
                                               _("%s ends at line %u, but there are costs after "
                                                 "that: it is not the listing that was profiled"),
                                               name, text->lines->len));
    } else if (name) {
        g_ptr_array_add(listing->warnings,
                        (gpointer)quern_listing_keep(
                            listing,
                            ngettext("%u address of the profile is not at the start of an "
                                     "instruction in %s: it is not the binary that was profiled",
                                     "%u addresses of the profile are not at the start of an "
                                     "instruction in %s: it is not the binary that was profiled",
                                     self.n_misfits),
                            self.n_misfits, name));
    }
    return listing;
}

QuernListing *quern_lister_list_assembly(QuernLister *lister, guint32 function)
{
    const QuernCosts *costs = lister->context->costs;
    gboolean compares = quern_costs_is_comparison(costs) && !lister->options.without_changes;
    guint32 old_function =
        compares ? quern_costs_find_on_side(costs, QUERN_OLD, function) : QUERN_NONE;
    g_autoptr(QuernListing) old =
        old_function == QUERN_NONE ? NULL
                                   : disassemble(quern_lister_get_old(lister), old_function, FALSE);
    if (old && costs->flags[function] & QUERN_FUNCTION_HAS_VANISHED)
        return quern_listing_of_vanished(lister, function, old);
    QuernListing *listing = disassemble(lister, function, !old && !lister->options.without_remarks);
    listing->has_changes = compares && !old;
    if (old && listing->rows->len > 0)
        quern_listing_align(listing, lister, old);
    quern_listing_finish(listing);
    return listing;
}

QuernListing *quern_listing_of_assembly(const QuernViewContext *context, guint32 function,
                                        QuernFinder *finder, const QuernListingOptions *options)
{
    g_return_val_if_fail(function < context->costs->n_functions, NULL);
    g_autoptr(QuernLister) lister = quern_lister_new(context, finder, options);
    return quern_lister_list_assembly(lister, function);
}
