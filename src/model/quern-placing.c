#include "model/quern-placing.h"

#include "code/quern-debug-scopes.h"
#include "code/quern-name-syntax.h"
#include "import/quern-stack-summer.h"

/* Code is loaded at whole pages, so the rest of an address is the same in the binary. */
#define PAGE_MASK 0xfffU

/* A place that is yet to be found. */
typedef struct {
    QuernPlace *place; /* in a copy */
    guint32 depth;     /* how many frames at its address lie around it */
    gboolean is_seen;
    gboolean is_placed;
    guint64 address; /* in the current object, or 0 */
} Spot;

struct QuernPlacing {
    QuernDraft *draft;
    GHashTable *copies; /* from an array of places to its copy */
    GArray *spots;
    gboolean has_placed;
};

static void add_spots(QuernPlacing *self, const QuernStacks *stacks, GHashTable *firsts)
{
    if (!g_hash_table_contains(self->copies, stacks->places)) {
        GArray *copy = g_array_copy(stacks->places);
        g_hash_table_insert(self->copies, g_array_ref(stacks->places), copy);
        g_hash_table_insert(firsts, stacks->places, GUINT_TO_POINTER(self->spots->len));
        for (guint i = 0; i < copy->len; i++)
            g_array_append_vals(self->spots, &(Spot){.place = &g_array_index(copy, QuernPlace, i)},
                                1);
    }
    Spot *spots = &g_array_index(self->spots, Spot,
                                 GPOINTER_TO_UINT(g_hash_table_lookup(firsts, stacks->places)));
    for (guint32 i = 0; i < stacks->entries->len; i++) {
        const QuernStackEntry *entry = quern_stacks_get_entry(stacks, i);
        Spot *spot = &spots[entry->place];
        const Spot *caller = entry->caller == QUERN_NONE
                                 ? NULL
                                 : &spots[quern_stacks_get_entry(stacks, entry->caller)->place];
        if (!spot->is_seen && spot->place->is_inlined && caller &&
            caller->place->address == spot->place->address)
            spot->depth = caller->depth + 1;
        spot->is_seen = TRUE;
    }
}

QuernPlacing *quern_placing_new(QuernDraft *draft)
{
    QuernPlacing *self = g_new(QuernPlacing, 1);
    *self = (QuernPlacing){draft,
                           g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_array_unref,
                                                 (GDestroyNotify)g_array_unref),
                           g_array_new(FALSE, FALSE, sizeof(Spot)), FALSE};
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < draft->profile->n_parts; i++) {
        const QuernPart *part = draft->profile->parts[i];
        if (part->stacks && part->header.has_addresses)
            add_spots(self, part->stacks, firsts);
    }
    return self;
}

static guint32 get_function(const QuernPlacing *self, const Spot *spot)
{
    return quern_profile_get_function_of_node(self->draft->profile, spot->place->node);
}

/* The last identifier in a label, which a mangled name has too. */
static char *dup_word(const char *label)
{
    g_autofree char *bare = quern_name_drop_signature(label);
    const char *end = bare + strcspn(bare, ".@");
    for (int depth = 0; end > bare && (depth > 0 || !g_ascii_isalnum(end[-1])); end--)
        depth += (end[-1] == '>') - (end[-1] == '<' && depth > 0);
    const char *start = end;
    while (start > bare && (g_ascii_isalnum(start[-1]) || start[-1] == '_'))
        start--;
    return g_strndup(start, (gsize)(end - start));
}

/* By the address at which it ran. */
static guint64 find_by_name(QuernElf *symbols, const QuernPlace *place, const char *label)
{
    const GArray *all = quern_elf_get_symbols(symbols);
    g_autofree char *word = dup_word(label);
    guint64 offset = place->offset - 1;
    for (guint i = 0; i < all->len; i++) {
        const QuernSymbol *symbol = &g_array_index(all, QuernSymbol, i);
        if (((symbol->start + offset - place->address) & PAGE_MASK) == 0 && offset < symbol->size &&
            strstr(symbol->name, word))
            return symbol->start + offset;
    }
    return 0;
}

static gboolean has_its_offset(QuernElf *symbols, const QuernPlace *place, guint64 address)
{
    const QuernSymbol *symbol = quern_elf_find_symbol(symbols, address);
    return symbol && address - symbol->start + 1 == place->offset;
}

/* 0 if it is not in this binary. @function has no object if perf has left that out. */
static guint64 find_address(const QuernDebugFile *file, const QuernPlace *place,
                            const QuernFunction *function)
{
    QuernElf *binary = file->stripped ? file->stripped : file->files[0];
    QuernElf *symbols = file->files[0] ? file->files[0] : binary;
    guint64 address = quern_elf_find_address(binary, place->address);
    if (place->offset == 0)
        return function->object ? address : 0;
    if (has_its_offset(symbols, place, address))
        return address;
    if (has_its_offset(symbols, place, place->address))
        return place->address;
    /* A stub has no symbol, and a stripped binary few. */
    if (address != 0 && function->object && !quern_elf_find_symbol(symbols, address))
        return address;
    return function->object && address == 0 ? find_by_name(symbols, place, function->label) : 0;
}

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const QuernInstructionSource *)a)->address,
                         ((const QuernInstructionSource *)b)->address);
}

/* Returns NULL if too few of the object's places are in that file. */
static GArray *find_addresses(const QuernPlacing *self, const char *object,
                              const QuernDebugFile *file)
{
    g_autoptr(GArray) instructions =
        g_array_sized_new(FALSE, FALSE, sizeof(QuernInstructionSource), 1);
    int balance = 0;
    for (guint i = 0; i < self->spots->len && !quern_is_cancelled(); i++) {
        Spot *spot = &g_array_index(self->spots, Spot, i);
        const QuernFunction *function = &self->draft->profile->functions[get_function(self, spot)];
        gboolean is_candidate =
            !spot->is_placed && spot->place->address != 0 &&
            (function->object ? function->object == object : spot->place->is_inlined);
        spot->address = is_candidate ? find_address(file, spot->place, function) : 0;
        if (is_candidate && function->object && spot->place->offset > 0)
            balance += spot->address != 0 ? 1 : -1;
        if (spot->address != 0)
            g_array_append_vals(instructions,
                                &(QuernInstructionSource){spot->address, .scope = QUERN_NONE}, 1);
    }
    g_array_sort(instructions, compare_addresses);
    return balance >= 0 && !quern_is_cancelled() ? g_steal_pointer(&instructions) : NULL;
}

/* A frame stands on the line at which the next one was inlined into it. */
static void describe(const QuernPlacing *self, const Spot *spot,
                     const QuernInstructionSource *source, const GArray *scopes)
{
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    for (guint32 i = source->scope; i != QUERN_NONE;
         i = g_array_index(scopes, QuernScope, i).caller)
        g_ptr_array_insert(chain, 0, &g_array_index(scopes, QuernScope, i));
    const QuernScope *own = spot->depth < chain->len ? chain->pdata[spot->depth] : NULL;
    const QuernScope *next = spot->depth + 1 < chain->len ? chain->pdata[spot->depth + 1] : NULL;
    QuernFunction *function = quern_draft_get_function(self->draft, get_function(self, spot));
    if (spot->place->line == 0 || !function->file) {
        spot->place->file = quern_draft_ensure_file(self->draft, next ? next->file : source->file);
        spot->place->line = next ? next->line : source->line;
    }
    if (own && !function->file && !function->defined_in) {
        function->defined_in = quern_draft_keep_file(self->draft, own->routine->file);
        function->is_generated = own->routine->is_generated;
    }
}

/* perf calls a function inlined, and names no object, if its symbol is a clone such as "f.isra.0".
 */
static void settle(QuernPlacing *self, Spot *spot, const char *object)
{
    QuernFunction *function = quern_draft_get_function(self->draft, get_function(self, spot));
    if (!self->draft->profile->functions[get_function(self, spot)].object && spot->depth == 0)
        spot->place->is_inlined = FALSE;
    function->object = function->object ? function->object : object;
    spot->place->address = spot->address;
    spot->is_placed = self->has_placed = TRUE;
}

QuernInlinedObject quern_placing_read_object(QuernPlacing *self, const char *object,
                                             QuernDebugFile *file)
{
    if (!file->dwarf && file->status != QUERN_DEBUG_NONE)
        return (QuernInlinedObject){object, file->status, NULL};
    g_autoptr(GArray) instructions = find_addresses(self, object, file);
    if (!instructions)
        return (QuernInlinedObject){object, QUERN_DEBUG_OTHER_BUILD, NULL};
    QuernDebugNames *names = quern_debug_names_new();
    g_autoptr(GArray) scopes =
        file->dwarf ? quern_debug_scopes_read(file, names, instructions) : NULL;
    for (guint i = 0; i < self->spots->len; i++) {
        Spot *spot = &g_array_index(self->spots, Spot, i);
        if (spot->address != 0 && scopes)
            describe(self, spot,
                     bsearch(&(QuernInstructionSource){.address = spot->address},
                             instructions->data, instructions->len, sizeof(QuernInstructionSource),
                             compare_addresses),
                     scopes);
        if (spot->address != 0)
            settle(self, spot, object);
    }
    quern_draft_forget_files(self->draft);
    quern_debug_names_free(names);
    return (QuernInlinedObject){object, file->status,
                                g_array_new(FALSE, FALSE, sizeof(QuernInstructionScope))};
}

static guint hash_function(gconstpointer data)
{
    const QuernFunction *function = data;
    return quern_hash_pair(GPOINTER_TO_SIZE(function->label), GPOINTER_TO_SIZE(function->object));
}

static gboolean is_same_function(gconstpointer a_data, gconstpointer b_data)
{
    const QuernFunction *a = a_data;
    const QuernFunction *b = b_data;
    return a->name == b->name && a->label == b->label && a->file == b->file &&
           a->object == b->object;
}

/* One that has got its object may have been there with it already. */
static void join_namesakes(const QuernPlacing *self)
{
    QuernNode *nodes = self->draft->profile->nodes;
    g_autoptr(GHashTable) known = g_hash_table_new(hash_function, is_same_function);
    for (guint i = 0; i < self->spots->len; i++) {
        const Spot *spot = &g_array_index(self->spots, Spot, i);
        QuernFunction *function = quern_draft_get_function(self->draft, get_function(self, spot));
        gpointer node;
        if (!g_hash_table_lookup_extended(known, function, NULL, &node)) {
            g_hash_table_insert(known, function, node = GUINT_TO_POINTER(spot->place->node));
            nodes[spot->place->node].flags &= ~(guint)(QUERN_NODE_IS_INLINED | QUERN_NODE_IS_REAL);
        }
        spot->place->node = spot->place->spelled_node = GPOINTER_TO_UINT(node);
        nodes[spot->place->node].flags |=
            spot->place->is_inlined ? QUERN_NODE_IS_INLINED : QUERN_NODE_IS_REAL;
    }
}

void quern_placing_finish(QuernPlacing *self)
{
    QuernProfile *profile = self->draft->profile;
    g_auto(QuernStackSummer) summer;
    quern_stack_summer_init(&summer);
    if (self->has_placed)
        join_namesakes(self);
    for (guint i = 0; self->has_placed && i < profile->n_parts && !quern_is_cancelled(); i++) {
        QuernPart *old = profile->parts[i];
        GArray *places =
            old->stacks ? g_hash_table_lookup(self->copies, old->stacks->places) : NULL;
        if (!places)
            continue;
        g_autoptr(QuernStacks) stacks = quern_stacks_new_relocated(old->stacks, places);
        profile->parts[i] =
            quern_stack_summer_sum_again(&summer, old, stacks, QUERN_WHOLE_SPAN, FALSE);
        profile->parts[i]->header.has_lines = TRUE;
        quern_part_unref(old);
    }
    g_hash_table_unref(self->copies);
    g_array_unref(self->spots);
    g_free(self);
}
