#include "import/quern-identity.h"

#include "profile/quern-demangle.h"
#include "profile/quern-suffix.h"

/* A callee without a block is compared with this many functions of its name at most. */
enum {
    MAX_NAMESAKES = 256
};

typedef struct {
    QuernProfile *profile;
    const QuernStrings *strings;
    const QuernNameSplit *splits;
    guint32 *same_as;     /* per node: the node that stands for it, which stands for itself */
    guint8 *is_base;      /* per string: whether some function has this name */
    QuernIndex outermost; /* nodes at level 1, by base name, file and object */
    QuernIndex functions;
    gboolean may_lack_nodes;
} Identity;

gboolean quern_identity_are_twins(const QuernStrings *strings, const QuernNode *a,
                                  const QuernNode *b)
{
    if (!(a->flags & b->flags & QUERN_NODE_HAS_SUFFIXES) || a->id == QUERN_NONE ||
        b->id == QUERN_NONE)
        return FALSE;
    const char *apostrophe = strrchr(quern_strings_get(strings, a->name), '\'');
    const char *rest;
    return apostrophe && quern_suffix_read_level(apostrophe + 1, &rest) > 1;
}

static guint32 make_label(QuernStrings *strings, guint32 string)
{
    const char *name = quern_strings_get(strings, string);
    if (!quern_may_be_mangled(name))
        return string;
    /* No symbol has an apostrophe, so each one starts a level or a caller. */
    g_auto(GStrv) pieces = g_strsplit(name, "'", -1);
    for (char **piece = pieces; *piece; piece++) {
        char *demangled = quern_demangle(*piece);
        if (demangled) {
            g_free(*piece);
            *piece = demangled;
        }
    }
    g_autofree char *label = g_strjoinv("'", pieces);
    return quern_strings_intern(strings, label, strlen(label));
}

static QuernNameSplit split_name(QuernStrings *strings, const QuernNode *node)
{
    QuernNameSplit split = {.base = node->name, .level = 1, .nearest_caller = QUERN_NONE};
    const char *name = quern_strings_get(strings, node->name);
    if (node->base_length > 0)
        split.base = quern_strings_intern(strings, name, node->base_length);
    if (!(node->flags & QUERN_NODE_HAS_SUFFIXES) || !strchr(name, '\''))
        return split;
    gsize length = quern_suffix_measure_name(name);
    if (name[length] == '\0')
        return split;

    const char *context;
    split.base = quern_strings_intern(strings, name, length);
    split.level = quern_suffix_read_level(name + length + 1, &context);
    if (context) {
        split.context_offset = (guint32)(context - name);
        if (split.level == 1)
            split.nearest_caller =
                quern_strings_intern(strings, context, quern_suffix_measure_name(context));
    }
    return split;
}

static gboolean looks_like_header(const char *path)
{
    const char *ending = path ? strrchr(path, '.') : NULL;
    return !ending || ending[1] == 'h' || strchr(ending, '/') || g_str_equal(ending, ".tcc");
}

static guint64 *weigh_nodes(const QuernProfile *profile)
{
    guint64 *weights = g_new0(guint64, profile->n_nodes + 1);
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPart *part = profile->parts[i];
        for (guint32 block = 0; block < part->n_blocks; block++)
            weights[part->block_nodes[block]] +=
                quern_magnitude(quern_packed_costs_get_first(part->self_costs, block));
    }
    return weights;
}

/* Where a name is one function across files, its home is its costliest file that is no header. */
static void join_by_name(Identity *self)
{
    const QuernNode *nodes = self->profile->nodes;
    g_autofree guint32 *home = NULL;
    g_autofree guint64 *weights = NULL;
    for (guint32 node = 0; node < self->profile->n_nodes; node++) {
        if (!(nodes[node].flags & QUERN_NODE_NAME_IS_FUNCTION))
            continue;
        if (!home) {
            home = quern_new_indices(self->strings->texts->len);
            weights = weigh_nodes(self->profile);
        }
        guint32 *best = &home[nodes[node].name];
        if (*best == QUERN_NONE)
            *best = node;
        int gain = looks_like_header(quern_strings_get(self->strings, nodes[*best].file)) -
                   looks_like_header(quern_strings_get(self->strings, nodes[node].file));
        if (gain > 0 || (gain == 0 && weights[node] > weights[*best]))
            *best = node;
    }
    for (guint32 node = 0; home && node < self->profile->n_nodes; node++)
        if (nodes[node].flags & QUERN_NODE_NAME_IS_FUNCTION)
            self->same_as[node] = home[nodes[node].name];
}

typedef enum {
    MATCH_ID,
    MATCH_FILE,
    MATCH_NAME,
    N_MATCHES,
} Match;

static guint32 choose_namesake(const QuernNode *nodes, guint32 callee, guint32 first,
                               const guint32 *next)
{
    const QuernNode *wanted = &nodes[callee];
    guint32 found[N_MATCHES] = {0};
    guint count[N_MATCHES] = {0};
    for (guint32 node = first; node != QUERN_NONE; node = next[node]) {
        if (count[MATCH_NAME] == MAX_NAMESAKES)
            return callee;
        const gboolean matches[N_MATCHES] = {
            [MATCH_ID] = wanted->id != QUERN_NONE && wanted->id == nodes[node].id &&
                         wanted->id_part == nodes[node].id_part,
            [MATCH_FILE] = wanted->file != QUERN_NONE && wanted->file == nodes[node].file,
            [MATCH_NAME] = TRUE,
        };
        for (Match match = 0; match < N_MATCHES; match++) {
            count[match] += matches[match] ? 1 : 0;
            found[match] = matches[match] ? node : found[match];
        }
    }
    for (Match match = 0; match < N_MATCHES; match++)
        if (count[match] == 1)
            return found[match];
    return callee;
}

/* Several producers give a callee the wrong file or object, by leaving it out. */
static void match_stray_callees(Identity *self)
{
    const QuernNode *nodes = self->profile->nodes;
    g_autofree guint32 *first = quern_new_indices(self->strings->texts->len);
    g_autofree guint32 *next = quern_new_indices(self->profile->n_nodes);
    for (guint32 node = 0; node < self->profile->n_nodes; node++) {
        if (nodes[node].flags & QUERN_NODE_HAS_BLOCK && self->same_as[node] == node) {
            next[node] = first[nodes[node].name];
            first[nodes[node].name] = node;
        }
    }
    for (guint32 node = 0; node < self->profile->n_nodes; node++)
        if (!(nodes[node].flags & QUERN_NODE_HAS_BLOCK))
            self->same_as[node] = choose_namesake(nodes, node, first[nodes[node].name], next);
}

static guint32 hash_base(const Identity *self, guint32 node)
{
    const QuernNode *item = &self->profile->nodes[node];
    return quern_hash_pair((guint64)item->file << 32 | item->object, self->splits[node].base);
}

static gboolean has_same_base(gconstpointer data, guint32 a, gconstpointer key)
{
    const Identity *self = data;
    const QuernNode *nodes = self->profile->nodes;
    guint32 b = *(const guint32 *)key;
    return self->splits[a].base == self->splits[b].base && nodes[a].file == nodes[b].file &&
           nodes[a].object == nodes[b].object;
}

static guint32 find_outermost(const Identity *self, guint32 node)
{
    return quern_index_find(&self->outermost, hash_base(self, node), has_same_base, self, &node);
}

static void index_bases(Identity *self)
{
    for (guint32 node = 0; node < self->profile->n_nodes; node++) {
        self->is_base[self->splits[node].base] = TRUE;
        if (self->profile->nodes[node].flags & QUERN_NODE_HAS_SUFFIXES &&
            self->splits[node].level == 1 && find_outermost(self, node) == QUERN_NONE)
            quern_index_add(&self->outermost, hash_base(self, node), node);
    }
}

/* Per string: whether two functions are spelled so. */
static guint8 *mark_twin_names(const Identity *self)
{
    guint8 *marks = g_new0(guint8, self->strings->texts->len + 1);
    for (guint32 node = 0; node < self->profile->n_nodes; node++)
        if (self->profile->nodes[node].flags & QUERN_NODE_IS_TWIN)
            marks[self->profile->nodes[node].name] = TRUE;
    return marks;
}

/* Real names hold apostrophes too, so a suffix counts only if what it refers to exists. */
static gboolean split_holds(const Identity *self, guint32 node, gboolean has_twin)
{
    const QuernNameSplit *split = &self->splits[node];
    if (split->level == 1)
        return split->nearest_caller != QUERN_NONE &&
               (self->may_lack_nodes || self->is_base[split->nearest_caller]);
    guint32 outermost = find_outermost(self, node);
    if (outermost == QUERN_NONE)
        return self->may_lack_nodes;
    /* Valgrind numbers the levels of a function in a row. */
    return !has_twin ||
           self->profile->nodes[outermost].id + split->level - 1 == self->profile->nodes[node].id;
}

static gboolean is_function(gconstpointer functions, guint32 item, gconstpointer key)
{
    const QuernFunction *a = (const QuernFunction *)functions + item;
    const QuernFunction *b = key;
    return a->name == b->name && a->file == b->file && a->object == b->object &&
           a->label == b->label;
}

static guint32 ensure_function(Identity *self, const QuernNode *node, const QuernNameSplit *split)
{
    QuernProfile *profile = self->profile;
    QuernFunction key = {.name = quern_strings_get(self->strings, split->base),
                         .file = quern_strings_get(self->strings, node->file),
                         .object = quern_strings_get(self->strings, node->object),
                         .label = quern_strings_get(self->strings, split->base_label)};
    guint32 hash = quern_hash_pair((guint64)node->file << 32 | node->object, split->base_label);
    guint32 function =
        quern_index_find(&self->functions, hash, is_function, profile->functions, &key);
    if (function == QUERN_NONE) {
        function = profile->n_functions++;
        profile->functions[function] = key;
        quern_index_add(&self->functions, hash, function);
    }
    return function;
}

static void make_variants(Identity *self)
{
    QuernProfile *profile = self->profile;
    g_autofree guint8 *twin_names = mark_twin_names(self);
    profile->variants = g_new(QuernVariant, profile->n_nodes + 1);
    profile->functions = g_new0(QuernFunction, profile->n_nodes + 1);
    for (guint32 node = 0; node < profile->n_nodes; node++) {
        if (self->same_as[node] != node)
            continue;
        QuernNode *item = &profile->nodes[node];
        QuernNameSplit split = self->splits[node];
        if (item->base_length == 0 && !split_holds(self, node, twin_names[item->name]))
            split = (QuernNameSplit){item->name, 1, 0, QUERN_NONE, split.label, split.label};
        const char *name = quern_strings_get(self->strings, item->name);
        item->variant = profile->n_variants++;
        profile->variants[item->variant] = (QuernVariant){
            .name = name,
            .label = quern_strings_get(self->strings, split.label),
            .context = split.context_offset > 0 ? name + split.context_offset : NULL,
            .function = ensure_function(self, item, &split),
            .level = split.level,
        };
    }
    for (guint32 node = 0; node < profile->n_nodes; node++)
        profile->nodes[node].variant = profile->nodes[self->same_as[node]].variant;
}

static guint hash_stack(gconstpointer variant)
{
    return g_str_hash(((const QuernVariant *)variant)->context) ^
           ((const QuernVariant *)variant)->function;
}

static gboolean is_same_stack(gconstpointer a_data, gconstpointer b_data)
{
    const QuernVariant *a = a_data;
    const QuernVariant *b = b_data;
    return a->function == b->function && g_str_equal(a->context, b->context);
}

/* A context that is shorter than another has not been cut off. */
static void join_stacks(const QuernProfile *profile)
{
    g_autofree guint32 *lengths = g_new0(guint32, profile->n_variants + 1);
    g_autofree guint8 *recurses = g_new0(guint8, profile->n_functions + 1);
    g_autoptr(GHashTable) outermost = g_hash_table_new(hash_stack, is_same_stack);
    guint32 longest = 0;
    for (guint32 i = 0; i < profile->n_variants; i++) {
        for (const char *at = profile->variants[i].context; at;
             at = *at ? strchr(at + 1, '\'') : NULL)
            lengths[i]++;
        longest = MAX(longest, lengths[i]);
        recurses[profile->variants[i].function] |= profile->variants[i].level > 1;
    }
    for (guint pass = 0; pass < 2; pass++) {
        for (guint32 i = 0; i < profile->n_variants; i++) {
            QuernVariant *variant = &profile->variants[i];
            if (lengths[i] == 0 || lengths[i] == longest || !recurses[variant->function])
                continue;
            const QuernVariant *known = g_hash_table_lookup(outermost, variant);
            if (!known || variant->level < known->level)
                g_hash_table_add(outermost, variant);
            else if (pass == 1 && variant->level > known->level)
                variant->same_stack = (guint32)(known - profile->variants) + 1;
        }
    }
}

QuernNameSplit quern_identity_split_name(QuernStrings *strings, const QuernNode *node)
{
    QuernNameSplit split = split_name(strings, node);
    split.label = node->label > 0 ? node->label - 1 : make_label(strings, node->name);
    split.base_label = split.base == node->name ? split.label : make_label(strings, split.base);
    return split;
}

void quern_identity_assign(QuernProfile *profile, const QuernStrings *strings, const GArray *splits)
{
    g_return_if_fail(splits->len == profile->n_nodes);
    g_autofree guint32 *same_as = g_new(guint32, profile->n_nodes + 1);
    g_autofree guint8 *is_base = g_new0(guint8, strings->texts->len + 1);
    Identity self = {.profile = profile,
                     .strings = strings,
                     .splits = (gpointer)splits->data,
                     .same_as = same_as,
                     .is_base = is_base};
    for (guint32 node = 0; node < profile->n_nodes; node++)
        same_as[node] = node;
    for (guint i = 0; i < profile->n_parts; i++)
        self.may_lack_nodes |= profile->parts[i]->incomplete;
    quern_index_init(&self.outermost);
    quern_index_init(&self.functions);

    join_by_name(&self);
    match_stray_callees(&self);
    index_bases(&self);
    make_variants(&self);
    join_stacks(profile);

    quern_index_clear(&self.outermost);
    quern_index_clear(&self.functions);
}
