#include "code/quern-debug-scopes.h"

#include <dwarf.h>

/* A linker leaves the ranges of discarded code at 0 or 1, where they may reach into real code. */
enum {
    LOWEST_ADDRESS = 2
};

typedef struct {
    QuernDebugFile *file;
    QuernDebugNames *names;
    QuernInstructionSource *instructions;
    guint n_instructions;
    GArray *scopes;
    GArray *spans; /* of the latest entry */
} Reader;

typedef struct {
    guint first;
    guint end;
} Span;

static guint count_below(const Reader *self, guint64 address)
{
    guint low = 0;
    for (guint high = self->n_instructions; low < high;) {
        guint middle = low + (high - low) / 2;
        if (self->instructions[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The instructions that lie in @entry and still have @scope. */
static guint list_spans(const Reader *self, Dwarf_Die *entry, guint32 scope, GArray *spans)
{
    guint count = 0;
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    g_array_set_size(spans, 0);
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;) {
        for (guint i = start < LOWEST_ADDRESS ? self->n_instructions : count_below(self, start);
             i < self->n_instructions && self->instructions[i].address < end; i++) {
            if (self->instructions[i].scope != scope)
                continue;
            if (count++ == 0 || g_array_index(spans, Span, spans->len - 1).end != i)
                g_array_append_vals(spans, &(Span){i, i}, 1);
            g_array_index(spans, Span, spans->len - 1).end++;
        }
    }
    return count;
}

#define FOR_EACH_INSTRUCTION(self, spans, instruction)                                             \
    for (guint span = 0; span < (spans)->len; span++)                                              \
        for (QuernInstructionSource * (instruction) =                                              \
                 (self)->instructions + g_array_index(spans, Span, span).first;                    \
             (instruction) < (self)->instructions + g_array_index(spans, Span, span).end;          \
             (instruction)++)

/* Returns QUERN_NONE if none of the instructions of @caller lie in it. */
static guint32 add_scope(const Reader *self, Dwarf_Die *entry, guint32 caller)
{
    if (list_spans(self, entry, caller, self->spans) == 0)
        return QUERN_NONE;
    QuernScope scope = {caller, .routine = quern_debug_names_get_routine(self->names, entry)};
    if (!scope.routine)
        return caller;
    if (caller != QUERN_NONE) {
        Dwarf_Word line = 0;
        dwarf_formudata(dwarf_attr(entry, DW_AT_call_line, &(Dwarf_Attribute){0}), &line);
        scope.file = quern_debug_names_get_file(self->names, entry, DW_AT_call_file);
        scope.line = (guint32)line;
    }
    FOR_EACH_INSTRUCTION (self, self->spans, instruction)
        instruction->scope = self->scopes->len;
    return g_array_append_val(self->scopes, scope)->len - 1;
}

/* An entry whose siblings are still to come. */
typedef struct {
    Dwarf_Die entry;
    guint32 scope; /* around it */
} Level;

/* Returns whether to go into it, and sets the scope for that. */
static gboolean visit(const Reader *self, Level *level, gboolean is_thorough)
{
    switch (dwarf_tag(&level->entry)) {
    case DW_TAG_subprogram:
        level->scope = add_scope(self, &level->entry, QUERN_NONE);
        return is_thorough || level->scope != QUERN_NONE;
    case DW_TAG_inlined_subroutine:
        if (level->scope != QUERN_NONE)
            level->scope = add_scope(self, &level->entry, level->scope);
        return level->scope != QUERN_NONE;
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
        return TRUE;
    default:
        return is_thorough;
    }
}

static void walk(const Reader *self, Dwarf_Die *root, gboolean is_thorough)
{
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Level));
    Level level = {.scope = QUERN_NONE};
    for (gboolean is_there = dwarf_child(root, &level.entry) == 0; is_there;) {
        Level inner = level;
        if (visit(self, &inner, is_thorough) && dwarf_child(&level.entry, &inner.entry) == 0) {
            g_array_append_val(path, level);
            level = inner;
            continue;
        }
        while (!(is_there = dwarf_siblingof(&level.entry, &level.entry) == 0) && path->len > 0) {
            level = g_array_index(path, Level, path->len - 1);
            g_array_set_size(path, path->len - 1);
        }
    }
}

static void read_unit(const Reader *self, Dwarf_Die *unit)
{
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
    Dwarf_Die root;
    if (list_spans(self, unit, QUERN_NONE, spans) == 0)
        return;
    quern_debug_names_begin_unit(self->names, unit);
    FOR_EACH_INSTRUCTION (self, spans, instruction) {
        Dwarf_Line *row = dwarf_getsrc_die(unit, instruction->address);
        int line = 0;
        dwarf_lineno(row, &line);
        instruction->line = (guint32)line;
        instruction->file = quern_debug_names_get_path(self->names, dwarf_linesrc(row, NULL, NULL));
    }
    if (!quern_debug_file_open_unit(self->file, unit, &root))
        return;
    /* Most entries are types, and only a few functions are defined inside those. */
    walk(self, &root, FALSE);
    if (list_spans(self, unit, QUERN_NONE, spans) > 0)
        walk(self, &root, TRUE);
}

GArray *quern_debug_scopes_read(QuernDebugFile *file, QuernDebugNames *names, GArray *instructions)
{
    g_return_val_if_fail(file->dwarf, NULL);
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(Span));
    Reader self = {file,
                   names,
                   (gpointer)instructions->data,
                   instructions->len,
                   g_array_new(FALSE, FALSE, sizeof(QuernScope)),
                   spans};
    Dwarf_Die unit;
    /* Not by .debug_aranges, which Clang does not write. */
    for (Dwarf_CU *next = NULL;
         !quern_is_cancelled() &&
         dwarf_get_units(file->dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;)
        read_unit(&self, &unit);
    return self.scopes;
}
