#include "model/quern-placing.h"

#include "code/quern-debug-scopes.h"
#include "code/quern-name-syntax.h"
#include "import/quern-stack-summer.h"
#include "model/quern-restacking.h"

/* Code is loaded at whole pages, so the rest of an address is the same in the binary. */
#define PAGE_MASK 0xfffU

/* A place that is yet to be found. */
typedef struct {
    QuernPlace place;
    guint32 depth; /* how many frames at its address lie around it */
    gboolean is_seen;
    gboolean is_placed;
    guint64 address; /* in the current object, or 0 */
    QuernChain chain;
} Spot;

struct QuernPlacing {
    QuernDraft *draft;
    GHashTable *firsts; /* from an array of places to the first of their spots */
    GArray *spots;
    GArray *frames;    /* of the chains; NULL if the sampler's are to stay */
    GHashTable *nodes; /* from a QuernFunction to a node of it */
    gboolean has_placed;
};

static Spot *get_spots(const QuernPlacing *self, const QuernStacks *stacks)
{
    return &g_array_index(self->spots, Spot,
                          GPOINTER_TO_UINT(g_hash_table_lookup(self->firsts, stacks->places)));
}

static void add_spots(QuernPlacing *self, const QuernStacks *stacks)
{
    if (!g_hash_table_contains(self->firsts, stacks->places)) {
        g_hash_table_insert(self->firsts, g_array_ref(stacks->places),
                            GUINT_TO_POINTER(self->spots->len));
        for (guint i = 0; i < stacks->places->len; i++)
            g_array_append_vals(self->spots,
                                &(Spot){.place = g_array_index(stacks->places, QuernPlace, i)}, 1);
    }
    Spot *spots = get_spots(self, stacks);
    for (guint32 i = 0; i < stacks->entries->len; i++) {
        const QuernStackEntry *entry = quern_stacks_get_entry(stacks, i);
        Spot *spot = &spots[entry->place];
        const Spot *caller = entry->caller == QUERN_NONE
                                 ? NULL
                                 : &spots[quern_stacks_get_entry(stacks, entry->caller)->place];
        if (!spot->is_seen && spot->place.is_inlined && caller &&
            caller->place.address == spot->place.address)
            spot->depth = caller->depth + 1;
        spot->is_seen = TRUE;
    }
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
    return a->label == b->label && a->file == b->file && a->object == b->object;
}

/* Returns the node that @function already has, or else gives it @node. */
static guint32 claim_node(const QuernPlacing *self, const QuernFunction *function, guint32 node)
{
    gpointer known;
    if (g_hash_table_lookup_extended(self->nodes, function, NULL, &known))
        return GPOINTER_TO_UINT(known);
    g_hash_table_insert(self->nodes, g_memdup2(function, sizeof *function), GUINT_TO_POINTER(node));
    return node;
}

QuernPlacing *quern_placing_new(QuernDraft *draft, gboolean finds_inlined)
{
    const QuernProfile *profile = draft->profile;
    QuernPlacing *self = g_new(QuernPlacing, 1);
    *self = (QuernPlacing){draft,
                           g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_array_unref, NULL),
                           g_array_new(FALSE, FALSE, sizeof(Spot)),
                           finds_inlined ? g_array_new(FALSE, FALSE, sizeof(QuernPlace)) : NULL,
                           g_hash_table_new_full(hash_function, is_same_function, g_free, NULL),
                           FALSE};
    for (guint i = 0; i < profile->n_parts; i++)
        if (profile->parts[i]->stacks && profile->parts[i]->header.has_addresses)
            add_spots(self, profile->parts[i]->stacks);
    for (guint32 node = 0; self->spots->len > 0 && node < profile->n_nodes; node++)
        claim_node(self, &profile->functions[quern_profile_get_function_of_node(profile, node)],
                   node);
    return self;
}

static guint32 get_function(const QuernPlacing *self, const Spot *spot)
{
    return quern_profile_get_function_of_node(self->draft->profile, spot->place.node);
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
        const QuernFunction *function =
            quern_draft_get_function(self->draft, get_function(self, spot));
        gboolean is_candidate =
            !spot->is_placed && spot->place.address != 0 &&
            (function->object ? function->object == object : spot->place.is_inlined);
        spot->address = is_candidate ? find_address(file, &spot->place, function) : 0;
        if (is_candidate && function->object && spot->place.offset > 0)
            balance += spot->address != 0 ? 1 : -1;
        if (spot->address != 0)
            g_array_append_vals(instructions,
                                &(QuernInstructionSource){spot->address, .scope = QUERN_NONE}, 1);
    }
    g_array_sort(instructions, compare_addresses);
    return balance >= 0 && !quern_is_cancelled() ? g_steal_pointer(&instructions) : NULL;
}

static guint32 ensure_node(const QuernPlacing *self, const QuernFunction *function)
{
    guint32 node = claim_node(self, function, self->draft->profile->n_nodes);
    if (node == self->draft->profile->n_nodes)
        quern_draft_add_node(self->draft, function);
    return node;
}

/* perf calls a function inlined, and names no object, if its symbol is a clone such as "f.isra.0".
 */
static void settle(QuernPlacing *self, Spot *spot, const char *object)
{
    QuernFunction function = *quern_draft_get_function(self->draft, get_function(self, spot));
    if (!function.object) {
        function.object = object;
        spot->place.is_inlined = spot->depth > 0;
        spot->place.node = spot->place.spelled_node = ensure_node(self, &function);
    }
    spot->place.address = spot->address;
    spot->is_placed = self->has_placed = TRUE;
}

static void define(const QuernPlacing *self, const QuernPlace *place, const QuernRoutine *routine)
{
    QuernFunction *function = quern_draft_get_function(
        self->draft, quern_profile_get_function_of_node(self->draft->profile, place->node));
    if (function->file || function->defined_in)
        return;
    function->defined_in = routine->file ? quern_draft_keep_file(self->draft, routine->file)
                                         : quern_strings_get(&self->draft->strings, place->file);
    function->is_generated = routine->is_generated;
}

/* A frame stands on the line at which the next one was inlined into it. */
static void set_line(const QuernPlacing *self, QuernPlace *place, const GPtrArray *scopes,
                     guint depth, const QuernInstructionSource *source)
{
    const QuernScope *next = depth + 1 < scopes->len ? scopes->pdata[depth + 1] : NULL;
    place->file = quern_draft_ensure_file(self->draft, next ? next->file : source->file);
    place->line = next ? next->line : source->line;
}

/* Its names have no parameters, like those of perf. */
static void add_chain(const QuernPlacing *self, Spot *spot, const GPtrArray *scopes,
                      const QuernInstructionSource *source)
{
    const char *object = quern_draft_get_function(self->draft, get_function(self, spot))->object;
    spot->chain = (QuernChain){self->frames->len, scopes->len};
    for (guint depth = 0; depth < scopes->len; depth++) {
        const QuernRoutine *routine = ((const QuernScope *)scopes->pdata[depth])->routine;
        QuernPlace frame = {.address = spot->address, .is_inlined = depth > 0};
        set_line(self, &frame, scopes, depth, source);
        if (depth > 0) {
            g_autofree char *bare = quern_name_drop_signature(routine->name);
            const char *name = quern_draft_keep(self->draft, bare);
            frame.node = ensure_node(self, &(QuernFunction){name, NULL, object, .label = name});
            define(self, &frame, routine);
        }
        g_array_append_val(self->frames, frame);
    }
}

/* A function that has a file got it, and its lines, from a profiler that knows better. */
static void describe(const QuernPlacing *self, Spot *spot, const QuernInstructionSource *source,
                     const GArray *all_scopes)
{
    if (quern_draft_get_function(self->draft, get_function(self, spot))->file)
        return;
    g_autoptr(GPtrArray) scopes = g_ptr_array_new();
    for (guint32 i = source->scope; i != QUERN_NONE;
         i = g_array_index(all_scopes, QuernScope, i).caller)
        g_ptr_array_insert(scopes, 0, &g_array_index(all_scopes, QuernScope, i));
    if (source->line > 0)
        set_line(self, &spot->place, scopes, spot->depth, source);
    if (spot->depth < scopes->len)
        define(self, &spot->place, ((const QuernScope *)scopes->pdata[spot->depth])->routine);
    if (self->frames)
        add_chain(self, spot, scopes, source);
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
        if (spot->address != 0)
            settle(self, spot, object);
        if (spot->address != 0 && scopes)
            describe(self, spot,
                     bsearch(&(QuernInstructionSource){.address = spot->address},
                             instructions->data, instructions->len, sizeof(QuernInstructionSource),
                             compare_addresses),
                     scopes);
    }
    quern_draft_forget_files(self->draft);
    quern_debug_names_free(names);
    return (QuernInlinedObject){object, file->status,
                                g_array_new(FALSE, FALSE, sizeof(QuernInstructionScope))};
}

/* For the parts from @first on that share its places. Returns the one after them. */
static guint sum_file(const QuernPlacing *self, guint first, QuernStackSummer *summer)
{
    QuernProfile *profile = self->draft->profile;
    const GArray *old_places = profile->parts[first]->stacks->places;
    const Spot *spots = get_spots(self, profile->parts[first]->stacks);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(QuernPlace));
    g_autoptr(GArray) chains = g_array_new(FALSE, FALSE, sizeof(QuernChain));
    for (guint i = 0; i < old_places->len; i++) {
        g_array_append_val(places, spots[i].place);
        g_array_append_val(chains, spots[i].chain);
    }
    QuernRestacking restacking;
    quern_restacking_init(&restacking, places, chains, self->frames);
    guint end = first;
    for (; end < profile->n_parts && profile->parts[end]->stacks &&
           profile->parts[end]->stacks->places == old_places;
         end++) {
        QuernPart *old = profile->parts[end];
        g_autoptr(QuernStacks) stacks = quern_restacking_apply(&restacking, old->stacks);
        profile->parts[end] =
            quern_stack_summer_sum_again(summer, old, stacks, QUERN_WHOLE_SPAN, FALSE);
        quern_part_unref(old);
    }
    quern_restacking_clear(&restacking);
    return end;
}

static void mark_inlined_nodes(const QuernProfile *profile)
{
    for (guint32 node = 0; node < profile->n_nodes; node++)
        profile->nodes[node].flags &= ~(guint)(QUERN_NODE_IS_INLINED | QUERN_NODE_IS_REAL);
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernStacks *stacks = profile->parts[i]->stacks;
        for (guint32 entry = 0; stacks && entry < stacks->entries->len; entry++) {
            const QuernPlace *place = quern_stacks_get_place(stacks, entry);
            profile->nodes[place->node].flags |=
                place->is_inlined ? QUERN_NODE_IS_INLINED : QUERN_NODE_IS_REAL;
        }
    }
}

void quern_placing_finish(QuernPlacing *self)
{
    const QuernProfile *profile = self->draft->profile;
    g_auto(QuernStackSummer) summer;
    quern_stack_summer_init(&summer);
    for (guint i = 0; self->has_placed && i < profile->n_parts && !quern_is_cancelled();) {
        const QuernStacks *stacks = profile->parts[i]->stacks;
        i = stacks && g_hash_table_contains(self->firsts, stacks->places)
                ? sum_file(self, i, &summer)
                : i + 1;
    }
    if (self->has_placed)
        mark_inlined_nodes(profile);
    g_hash_table_unref(self->firsts);
    g_hash_table_unref(self->nodes);
    g_array_unref(self->spots);
    g_clear_pointer(&self->frames, g_array_unref);
    g_free(self);
}
