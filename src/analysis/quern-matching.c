/* Objects and files are matched first, and then the functions within them. Each goes in rounds,
 * from the strictest key to the loosest, and a round pairs only what its key singles out on both
 * sides. So swapping the sides gives the same pairs. */
#include "analysis/quern-matching.h"

#include "analysis/quern-text.h"

enum {
    MAX_PATH_DEPTH = 16
};

#define LIBRARY_VERSION "[-.][0-9]+(?![a-zA-Z0-9_])"
#define LIBRARY "\\.(so|dylib|dll)(\\.|$)"
#define CLONE "\\.(isra|constprop|part|cold|lto_priv|llvm|__uniq|localalias)(\\.[0-9]+)*\\b"
#define RUST_HASH "::h[0-9a-f]{16}\\b|\\[[0-9a-f]{14,16}\\](?=::)"
#define PHP_FOLDER "(?<=::|closure:)([A-Za-z]:|phar:)?[/\\\\][^}']*[/\\\\]"
#define BUILD_MARKS " \\[clone [^]]*\\]|" CLONE "|" RUST_HASH "|" PHP_FOLDER
#define CLOSURE_LINES ":[0-9]+(-[0-9]+)?(?=})"

typedef struct {
    guint32 n_items[QUERN_N_SIDES];
    guint32 *partners[QUERN_N_SIDES];
} Pairing;

/* NULL keeps an item out of the round. */
typedef char *(*KeyFunc)(QuernSide side, guint32 item, gconstpointer data);

typedef struct {
    guint32 counts[QUERN_N_SIDES];
    guint32 last[QUERN_N_SIDES];
} Bucket;

/* With @pairs_alike, items that share a key are paired in order, if both sides have as many. */
static void pair_round(Pairing *self, KeyFunc make_key, gconstpointer data, gboolean pairs_alike)
{
    g_autoptr(GHashTable) buckets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree guint32 *earlier_old = quern_new_indices(self->n_items[QUERN_OLD]);
    g_autofree guint32 *earlier_new = quern_new_indices(self->n_items[QUERN_NEW]);
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        for (guint32 item = 0; item < self->n_items[side]; item++) {
            g_autofree char *key =
                self->partners[side][item] == QUERN_NONE ? make_key(side, item, data) : NULL;
            if (!key)
                continue;
            Bucket *bucket = g_hash_table_lookup(buckets, key);
            if (!bucket) {
                bucket = g_new0(Bucket, 1);
                g_hash_table_insert(buckets, g_steal_pointer(&key), bucket);
            }
            (side == QUERN_OLD ? earlier_old : earlier_new)[item] = bucket->last[side];
            bucket->last[side] = item;
            bucket->counts[side]++;
        }
    }
    GHashTableIter iter;
    gpointer value;
    g_hash_table_iter_init(&iter, buckets);
    while (g_hash_table_iter_next(&iter, NULL, &value)) {
        const Bucket *bucket = value;
        guint32 count = bucket->counts[QUERN_OLD];
        if (count != bucket->counts[QUERN_NEW] || (count > 1 && !pairs_alike))
            continue;
        for (guint32 old = bucket->last[QUERN_OLD], new = bucket->last[QUERN_NEW]; count > 0;
             count--, old = earlier_old[old], new = earlier_new[new]) {
            self->partners[QUERN_OLD][old] = new;
            self->partners[QUERN_NEW][new] = old;
        }
    }
}

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

static char *strip(const GRegex *marks, const char *text)
{
    return marks ? g_regex_replace_literal(marks, text, -1, 0, "", 0, NULL) : g_strdup(text);
}

typedef struct {
    GPtrArray *paths[QUERN_N_SIDES];
    guint depth; /* how many components count, from the end */
    const GRegex *marks;
    gboolean skips_libraries;
} PathRound;

static char *make_path_key(QuernSide side, guint32 item, gconstpointer data)
{
    const PathRound *round = data;
    const char *path = round->paths[side]->pdata[item];
    if (round->skips_libraries)
        return g_regex_match(round->marks, quern_path_get_name(path), 0, NULL) ? NULL
                                                                               : g_strdup("");
    const char *start = path + strlen(path);
    for (guint depth = 0; start > path; start--)
        if (strchr("/\\", start[-1]) && ++depth == round->depth)
            break;
    return g_strdelimit(strip(round->marks, start), "\\", '/');
}

static GPtrArray *list_paths(const QuernGraph *graph, gboolean of_objects)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *paths = g_ptr_array_new();
    for (guint32 row = 0; row < graph->n_rows; row++) {
        const QuernFunction *function = quern_graph_get_function(graph, row);
        gpointer path = (gpointer)(of_objects ? function->object : function->file);
        if (path && g_hash_table_add(seen, path))
            g_ptr_array_add(paths, path);
    }
    return paths;
}

/* Gives each path of either side a number from 1 on, the same as its partner's. A path is known
 * by its address. */
static GHashTable *number_paths(const QuernGraph *const graphs[QUERN_N_SIDES], gboolean of_objects,
                                GHashTable *partners)
{
    g_autoptr(GPtrArray) old = list_paths(graphs[QUERN_OLD], of_objects);
    g_autoptr(GPtrArray) new = list_paths(graphs[QUERN_NEW], of_objects);
    g_autofree guint32 *of_old = quern_new_indices(old->len);
    g_autofree guint32 *of_new = quern_new_indices(new->len);
    Pairing pairing = {{old->len, new->len}, {of_old, of_new}};
    PathRound round = {.paths = {old, new}, .depth = G_MAXUINT};
    pair_round(&pairing, make_path_key, &round, TRUE);
    for (round.depth = MAX_PATH_DEPTH; round.depth > 0; round.depth--)
        pair_round(&pairing, make_path_key, &round, FALSE);
    if (of_objects) {
        g_autoptr(GRegex) version = compile(LIBRARY_VERSION);
        g_autoptr(GRegex) library = compile(LIBRARY);
        pair_round(&pairing, make_path_key, &(PathRound){{old, new}, 1, version, FALSE}, FALSE);
        /* What is left but libraries is the program, which may have another name. */
        pair_round(&pairing, make_path_key, &(PathRound){{old, new}, 1, library, TRUE}, FALSE);
    }
    GHashTable *numbers = g_hash_table_new(NULL, NULL);
    for (guint32 i = 0; i < old->len; i++) {
        g_hash_table_insert(numbers, old->pdata[i], GUINT_TO_POINTER(i + 1));
        if (of_old[i] != QUERN_NONE)
            g_hash_table_insert(partners, old->pdata[i], new->pdata[of_old[i]]);
    }
    for (guint32 i = 0; i < new->len; i++)
        g_hash_table_insert(
            numbers, new->pdata[i],
            GUINT_TO_POINTER((of_new[i] == QUERN_NONE ? old->len + i : of_new[i]) + 1));
    return numbers;
}

typedef struct {
    const QuernGraph *const *graphs;
    GHashTable *objects;
    GHashTable *files; /* NULL if they do not count */
    const GRegex *marks;
} RowRound;

static char *make_row_key(QuernSide side, guint32 row, gconstpointer data)
{
    const RowRound *round = data;
    const QuernGraph *graph = round->graphs[side];
    if (!(graph->flags[row] & QUERN_ROW_PRESENT))
        return NULL;
    const QuernFunction *function = quern_graph_get_function(graph, row);
    g_autofree char *name = strip(round->marks, quern_graph_get_name(graph, row));
    return g_strdup_printf(
        "%u %u %s", GPOINTER_TO_UINT(g_hash_table_lookup(round->objects, function->object)),
        round->files ? GPOINTER_TO_UINT(g_hash_table_lookup(round->files, function->file)) : 0,
        name);
}

/* One build may lack debug information. Two known files that differ still keep a pair apart. */
static void pair_fileless(Pairing *pairing, RowRound round)
{
    guint32 n_old = pairing->n_items[QUERN_OLD];
    guint32 *of_old = pairing->partners[QUERN_OLD];
    g_autofree guint32 *before = g_memdup2(of_old, (n_old + 1) * sizeof *of_old);
    round.files = NULL;
    pair_round(pairing, make_row_key, &round, FALSE);
    for (guint32 row = 0; row < n_old; row++) {
        if (of_old[row] != before[row] &&
            quern_graph_get_function(round.graphs[QUERN_OLD], row)->file &&
            quern_graph_get_function(round.graphs[QUERN_NEW], of_old[row])->file) {
            pairing->partners[QUERN_NEW][of_old[row]] = QUERN_NONE;
            of_old[row] = QUERN_NONE;
        }
    }
}

void quern_matching_init(QuernMatching *self, const QuernGraph *const graphs[QUERN_N_SIDES])
{
    Pairing pairing;
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        pairing.n_items[side] = graphs[side]->n_rows;
        pairing.partners[side] = self->rows[side] = quern_new_indices(graphs[side]->n_rows);
    }
    self->paths = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) objects = number_paths(graphs, TRUE, self->paths);
    g_autoptr(GHashTable) files = number_paths(graphs, FALSE, self->paths);
    g_autoptr(GRegex) build_marks = compile(BUILD_MARKS);
    g_autoptr(GRegex) all_marks = compile(BUILD_MARKS "|" CLOSURE_LINES);
    RowRound round = {graphs, objects, files, NULL};
    pair_round(&pairing, make_row_key, &round, TRUE);
    round.marks = build_marks;
    pair_round(&pairing, make_row_key, &round, FALSE);
    round.marks = all_marks;
    pair_round(&pairing, make_row_key, &round, FALSE);
    pair_fileless(&pairing, round);
}

void quern_matching_clear(QuernMatching *self)
{
    g_free(self->rows[QUERN_OLD]);
    g_free(self->rows[QUERN_NEW]);
    g_clear_pointer(&self->paths, g_hash_table_unref);
}
