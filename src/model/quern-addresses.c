#include "model/quern-addresses.h"

#include "base/quern-text.h"
#include "code/quern-elf.h"
#include "code/quern-local-file.h"
#include "code/quern-name-syntax.h"
#include "profile/quern-demangle.h"

enum {
    /* With the way to the loader, which the first call takes. */
    MAX_STUB_INSTRUCTIONS = 8
};

typedef struct {
    QuernElf *files[2]; /* the binary and its debug file; either may be NULL */
} Symbols;

static void free_symbols(gpointer data)
{
    Symbols *self = data;
    for (gsize i = 0; i < G_N_ELEMENTS(self->files); i++)
        g_clear_pointer(&self->files[i], quern_elf_free);
    g_free(self);
}

/* A name is not worth the copy of a remote binary, and a rebuilt one would give wrong names. */
static Symbols *open_symbols(const QuernProfile *profile, QuernFinder *finder, const char *object)
{
    Symbols *self = g_new0(Symbols, 1);
    g_auto(QuernFinding) finding = {0};
    if (finder && !profile->is_remote && !profile->partial)
        quern_finder_find(finder, object, &finding);
    if (finding.path && !quern_file_changed_since(finding.path, object, profile))
        self->files[0] = quern_elf_open(finding.path, NULL);
    if (self->files[0])
        self->files[1] = quern_elf_open_debug_file(self->files[0]);
    return self;
}

static char *name_address(Symbols *symbols, const char *object, guint64 address)
{
    for (gsize i = 0; i < G_N_ELEMENTS(symbols->files) && symbols->files[i]; i++) {
        const QuernSymbol *symbol = quern_elf_find_symbol(symbols->files[i], address);
        if (!symbol)
            continue;
        g_autofree char *demangled = quern_demangle(symbol->name);
        const char *name = demangled ? demangled : symbol->name;
        return symbol->start == address
                   ? g_strdup(name)
                   : g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", name, address - symbol->start);
    }
    return g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", quern_path_get_name(object), address);
}

typedef struct {
    guint32 target;
    gboolean has_other_targets;
    gint64 n_calls;
    gint64 self_cost;
} Stub;

static void follow_stubs(const QuernProfile *profile, const QuernPart *part,
                         const guint32 *stub_of_function, Stub *stubs)
{
    for (guint32 i = 0; i < part->n_blocks; i++) {
        guint32 stub =
            stub_of_function[quern_profile_get_function_of_node(profile, part->block_nodes[i])];
        if (stub != QUERN_NONE)
            stubs[stub].self_cost = quern_add_saturated(
                stubs[stub].self_cost, quern_packed_costs_get_first(part->self_costs, i));
    }
    for (const QuernPartCall *call = part->calls; call < part->calls + part->n_calls; call++) {
        guint32 index = stub_of_function[quern_profile_get_function_of_node(profile, call->caller)];
        guint32 callee = quern_profile_get_function_of_node(profile, call->callee);
        if (index == QUERN_NONE ||
            g_str_has_prefix(profile->functions[callee].name, "_dl_runtime_resolve"))
            continue;
        Stub *stub = &stubs[index];
        stub->has_other_targets |= stub->n_calls > 0 && stub->target != callee;
        stub->target = callee;
        stub->n_calls = quern_add_saturated(stub->n_calls, call->count);
    }
}

/* Valgrind gives a stub no object, nor an address that can be looked up. But it does nothing except
 * lead to one function. @stub_of_function numbers the candidates, and becomes the result. */
static void name_stubs(const QuernProfile *profile, QuernFunction *functions, GStringChunk *strings,
                       guint32 *stub_of_function, guint32 n_stubs)
{
    g_autofree Stub *stubs = g_new0(Stub, n_stubs + 1);
    for (guint i = 0; n_stubs > 0 && i < profile->n_parts; i++)
        if (profile->parts[i]->header.producer->quirks & QUERN_QUIRK_NAME_SUFFIXES)
            follow_stubs(profile, profile->parts[i], stub_of_function, stubs);
    for (guint32 i = 0; i < profile->n_functions; i++) {
        const Stub *stub = stub_of_function[i] == QUERN_NONE ? NULL : &stubs[stub_of_function[i]];
        stub_of_function[i] = QUERN_NONE;
        if (!stub || stub->has_other_targets || !functions[stub->target].object ||
            stub->self_cost / MAX_STUB_INSTRUCTIONS >= stub->n_calls)
            continue;
        g_autofree char *called = quern_name_as_called(functions[stub->target].label);
        g_autofree char *label = g_strconcat(called, "@plt", NULL);
        functions[i].label = g_string_chunk_insert(strings, label);
        stub_of_function[i] = stub->target;
    }
}

/* Valgrind gives no object for code outside .text, as _init and _fini are. It loads a program at
 * one of these addresses. */
static char *name_stray_address(GHashTable *by_object, guint64 address)
{
    static const guint64 bases[] = {0, 0x108000, 0x4000000};
    GHashTableIter objects;
    g_hash_table_iter_init(&objects, by_object);
    for (gpointer object, symbols; g_hash_table_iter_next(&objects, &object, &symbols);) {
        QuernElf *file = ((Symbols *)symbols)->files[0];
        for (gsize i = 0; file && !strstr(object, ".so") && i < G_N_ELEMENTS(bases); i++) {
            const QuernSymbol *symbol = quern_elf_find_symbol(file, address - bases[i]);
            if (symbol && symbol->size == 0 && (file->header.e_type == ET_DYN) == (i > 0))
                return g_strdup(symbol->name);
        }
    }
    return g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address);
}

guint32 *quern_addresses_name(const QuernProfile *profile, QuernFinder *finder,
                              QuernFunction *functions, GStringChunk *strings)
{
    g_autoptr(GHashTable) by_object = g_hash_table_new_full(NULL, NULL, NULL, free_symbols);
    guint32 *stubs = quern_new_indices(profile->n_functions);
    guint32 n_stubs = 0;
    for (guint32 i = 0; i < profile->n_functions; i++) {
        const char *object = functions[i].object;
        guint64 address;
        if (!quern_name_read_address(functions[i].label, &address))
            continue;
        if (!object) {
            stubs[i] = n_stubs++;
            continue;
        }
        if (!g_hash_table_contains(by_object, object))
            g_hash_table_insert(by_object, (gpointer)object, open_symbols(profile, finder, object));
        g_autofree char *label =
            name_address(g_hash_table_lookup(by_object, object), object, address);
        functions[i].label = g_string_chunk_insert(strings, label);
    }
    name_stubs(profile, functions, strings, stubs, n_stubs);
    for (guint32 i = 0; n_stubs > 0 && i < profile->n_functions; i++) {
        guint64 address;
        g_autofree char *label =
            !functions[i].object && quern_name_read_address(functions[i].label, &address)
                ? name_stray_address(by_object, address)
                : NULL;
        functions[i].label = label ? g_string_chunk_insert(strings, label) : functions[i].label;
    }
    return stubs;
}
