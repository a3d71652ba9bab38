#include "code/quern-debug-names.h"

#include "profile/quern-demangle.h"

#include <dwarf.h>

enum {
    /* Of references from one entry to another, which in a damaged file can go round. */
    MAX_STEPS = 32
};

struct QuernDebugNames {
    GStringChunk *strings;
    GHashTable *routines; /* a set */
    Dwarf_Die unit;
    /* These are of the unit, by the addresses that libdw gives. */
    GHashTable *by_entry;
    GHashTable *paths;
    GHashTable *children; /* arrays of Dwarf_Die; libdw knows no entry's parent */
};

static guint hash_routine(gconstpointer routine)
{
    return g_direct_hash(((const QuernRoutine *)routine)->name);
}

static gboolean is_same_routine(gconstpointer a_data, gconstpointer b_data)
{
    const QuernRoutine *a = a_data;
    const QuernRoutine *b = b_data;
    return a->name == b->name && a->file == b->file;
}

QuernDebugNames *quern_debug_names_new(void)
{
    QuernDebugNames *self = g_new(QuernDebugNames, 1);
    *self =
        (QuernDebugNames){g_string_chunk_new(4096),
                          g_hash_table_new_full(hash_routine, is_same_routine, g_free, NULL),
                          .by_entry = g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                          g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    return self;
}

void quern_debug_names_free(QuernDebugNames *self)
{
    g_string_chunk_free(self->strings);
    g_hash_table_unref(self->routines);
    g_hash_table_unref(self->by_entry);
    g_hash_table_unref(self->paths);
    g_hash_table_unref(self->children);
    g_free(self);
}

void quern_debug_names_begin_unit(QuernDebugNames *self, Dwarf_Die *unit)
{
    self->unit = *unit;
    g_hash_table_remove_all(self->by_entry);
    g_hash_table_remove_all(self->paths);
    g_hash_table_remove_all(self->children);
}

static const char *read_text(Dwarf_Die *entry, guint name)
{
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &(Dwarf_Attribute){0}));
}

static const char *ensure_path(QuernDebugNames *self, const char *name, Dwarf_Die *unit)
{
    const char *known = name ? g_hash_table_lookup(self->paths, name) : NULL;
    if (known || !name)
        return known;
    const char *folder = read_text(unit, DW_AT_comp_dir);
    g_autofree char *path = *name != '/' && folder && *folder == '/'
                                ? g_build_filename(folder, name, NULL)
                                : g_strdup(name);
    known = g_string_chunk_insert_const(self->strings, path);
    g_hash_table_insert(self->paths, (gpointer)name, (gpointer)known);
    return known;
}

const char *quern_debug_names_get_path(QuernDebugNames *self, const char *name)
{
    return ensure_path(self, name, &self->unit);
}

/* dwarf_decl_file() refuses file 0, which Clang uses. */
const char *quern_debug_names_get_file(QuernDebugNames *self, Dwarf_Die *entry, guint attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;
    guint8 type;
    if (dwarf_formudata(dwarf_attr_integrate(entry, attribute, &found), &index) != 0 ||
        dwarf_cu_info(found.cu, NULL, &type, &unit, NULL, NULL, NULL, NULL) != 0)
        return NULL;
    unit = type == DW_UT_split_compile ? self->unit : unit;
    return dwarf_getsrcfiles(&unit, &files, NULL) == 0
               ? ensure_path(self, dwarf_filesrc(files, index, NULL, NULL), &unit)
               : NULL;
}

static Dwarf_Die find_declaration(Dwarf_Die entry)
{
    Dwarf_Attribute link;
    for (guint i = 0; i < MAX_STEPS && (dwarf_attr(&entry, DW_AT_abstract_origin, &link) ||
                                        dwarf_attr(&entry, DW_AT_specification, &link));
         i++)
        if (!dwarf_formref_die(&link, &entry))
            break;
    return entry;
}

static const GArray *list_children(QuernDebugNames *self, Dwarf_Die *parent)
{
    GArray *children = g_hash_table_lookup(self->children, parent->addr);
    if (children)
        return children;
    children = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    Dwarf_Die child;
    for (int end = dwarf_child(parent, &child); end == 0; end = dwarf_siblingof(&child, &child))
        if (dwarf_haschildren(&child) > 0)
            g_array_append_val(children, child);
    g_hash_table_insert(self->children, parent->addr, children);
    return children;
}

static gboolean lies_before(const Dwarf_Die *a, const Dwarf_Die *b)
{
    return (guintptr)a->addr < (guintptr)b->addr;
}

/* Whether @entry, which comes after @scope, lies inside it. */
static gboolean holds(Dwarf_Die scope, const Dwarf_Die *entry)
{
    Dwarf_Die next = {0};
    return dwarf_siblingof(&scope, &next) < 0 || !next.addr || lies_before(entry, &next);
}

/* An array of Dwarf_Die, the outermost first. */
static GArray *list_scopes(QuernDebugNames *self, Dwarf_Die *entry)
{
    GArray *scopes = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    Dwarf_Die scope;
    for (gboolean goes_on = dwarf_diecu(entry, &scope, NULL, NULL) != NULL; goes_on;) {
        const GArray *children = list_children(self, &scope);
        guint low = 0;
        for (guint high = children->len; low < high;) {
            guint middle = low + (high - low) / 2;
            if (lies_before(&g_array_index(children, Dwarf_Die, middle), entry))
                low = middle + 1;
            else
                high = middle;
        }
        goes_on = low > 0 && holds(scope = g_array_index(children, Dwarf_Die, low - 1), entry);
        if (goes_on)
            g_array_append_val(scopes, scope);
    }
    return scopes;
}

static void prepend_scope(GString *name, Dwarf_Die *scope)
{
    const char *word = dwarf_diename(scope);
    int line = 0;
    dwarf_decl_line(scope, &line);
    g_autofree char *unnamed = g_strdup_printf(
        g_str_has_prefix(name->str, "operator()") ? "{lambda at %d}" : "{type at %d}", line);
    if (dwarf_tag(scope) != DW_TAG_lexical_block)
        g_string_prepend(g_string_prepend(name, "::"), word && *word != '<' ? word
                                                       : dwarf_tag(scope) == DW_TAG_namespace
                                                           ? "(anonymous namespace)"
                                                           : unnamed);
}

/* GCC gives no symbol to what only one file can call. */
static char *qualify(QuernDebugNames *self, Dwarf_Die entry, const char *bare_name)
{
    GString *name = g_string_new(bare_name);
    int language = dwarf_srclang(&self->unit);
    gboolean goes_on =
        language != DW_LANG_C89 && language != DW_LANG_C99 && language != DW_LANG_C11;
    for (guint step = 0; goes_on && step < MAX_STEPS; step++) {
        entry = find_declaration(entry);
        g_autoptr(GArray) scopes = list_scopes(self, &entry);
        goes_on = FALSE;
        for (guint i = scopes->len; !goes_on && i-- > 0;) {
            entry = g_array_index(scopes, Dwarf_Die, i);
            prepend_scope(name, &entry);
            goes_on = dwarf_tag(&entry) == DW_TAG_subprogram;
        }
    }
    return g_string_free(name, FALSE);
}

static const QuernRoutine *ensure_routine(QuernDebugNames *self, Dwarf_Die *entry)
{
    const char *symbol = read_text(entry, DW_AT_linkage_name);
    symbol = symbol ? symbol : read_text(entry, DW_AT_MIPS_linkage_name);
    const char *bare_name = dwarf_diename(entry);
    g_autofree char *demangled = symbol ? quern_demangle(symbol) : NULL;
    if (!demangled && !bare_name)
        return NULL;
    g_autofree char *qualified = demangled ? NULL : qualify(self, *entry, bare_name);
    QuernRoutine routine = {
        g_string_chunk_insert_const(self->strings, demangled ? demangled : qualified),
        demangled ? NULL : g_string_chunk_insert_const(self->strings, bare_name),
        quern_debug_names_get_file(self, entry, DW_AT_decl_file),
        dwarf_hasattr_integrate(entry, DW_AT_artificial) &&
            dwarf_hasattr_integrate(entry, DW_AT_object_pointer) && bare_name &&
            !g_str_has_prefix(bare_name, "operator()")};
    if (!g_hash_table_contains(self->routines, &routine))
        g_hash_table_add(self->routines, g_memdup2(&routine, sizeof routine));
    return g_hash_table_lookup(self->routines, &routine);
}

const QuernRoutine *quern_debug_names_get_routine(QuernDebugNames *self, Dwarf_Die *entry)
{
    Dwarf_Die origin = *entry;
    dwarf_formref_die(dwarf_attr(entry, DW_AT_abstract_origin, &(Dwarf_Attribute){0}), &origin);
    const QuernRoutine *routine = g_hash_table_lookup(self->by_entry, origin.addr);
    if (!routine) {
        routine = ensure_routine(self, &origin);
        g_hash_table_insert(self->by_entry, origin.addr, (gpointer)routine);
    }
    return routine;
}
