/* Objects and files are matched first, and then the functions within them. Each goes in rounds,
 * from the strictest key to the loosest, and a round pairs only what its key singles out on both
 * sides. So swapping the sides gives the same pairs. */
#include "model/quern-matching.h"

#include "base/quern-text.h"
#include "code/quern-name.h"

enum {
    MAX_PATH_DEPTH = 16
};

#define LIBRARY_VERSION "[-.][0-9]+(?![a-zA-Z0-9_])"
#define LIBRARY "\\.(so|dylib|dll)(\\.|$)"
#define CLONE "\\.(isra|constprop|part|cold|lto_priv|llvm|__uniq|localalias)(\\.[0-9]+)*\\b"
#define RUST_HASH "::h[0-9a-f]{16}\\b|\\[[0-9a-f]{12,16}\\](?=::)"
#define ADDRESS "(?<=[^'])0x[0-9a-f]{6,}|(?<=Lambda)\\$[0-9]+"
#define FOLDER "(?<=[: (\\[@]|anonymous)([A-Za-z]:|phar:)?[/\\\\][^}']*[/\\\\]"
#define BUILD_MARKS " \\[clone [^]]*\\]|" CLONE "|" RUST_HASH "|" ADDRESS "|" FOLDER
/* f:12, {closure:a.php:12-14}, f (a.py:12), a.php:12$0, BEGIN@12, a.php(12) : eval()'d code */
#define LINES                                                                                      \
    "(?<!:)[:@][0-9]+(?:[-:][0-9]+)?(?:\\$[0-9a-f]+)?(?=$|[]})>']|->|::)|\\([0-9]+\\)(?= : )"

typedef struct {
    guint32 n_items[QUERN_N_SIDES];
    guint32 *partners[QUERN_N_SIDES];
} Pairing;

/* NULL keeps an item out of the round. */
typedef char *(*KeyFunc)(QuernSide side, guint32 item, gconstpointer data);

typedef enum {
    PAIRS_SINGLES,  /* a key that one unpaired item has on each side */
    PAIRS_UNIQUE,   /* the same, if no paired item has it either */
    PAIRS_IN_ORDER, /* a key that as many unpaired items have on each side */
} Rule;

typedef struct {
    KeyFunc make_key;
    Rule rule;
    /* Optional: orders the items of one key. Equal ones stay as the profile has them. */
    gint64 (*rank)(QuernSide side, guint32 item, gconstpointer data);
} Round;

typedef struct {
    guint hash;
    char *key;
    gint64 rank;
    QuernSide side;
    guint32 item;
} Entry;

static int compare_entries(gconstpointer a_data, gconstpointer b_data)
{
    const Entry *a = a_data;
    const Entry *b = b_data;
    int order = a->hash != b->hash ? QUERN_COMPARE(a->hash, b->hash) : strcmp(a->key, b->key);
    return order != 0           ? order
           : a->side != b->side ? QUERN_COMPARE(a->side, b->side)
                                : QUERN_COMPARE(a->rank, b->rank);
}

static void clear_entry(gpointer entry)
{
    g_free(((Entry *)entry)->key);
}

/* @entries have one key, and the old side comes first. */
static void pair_entries(Pairing *self, Rule rule, const Entry *entries, guint n_entries)
{
    guint half = n_entries / 2;
    if (n_entries % 2 != 0 || entries[half - 1].side != QUERN_OLD ||
        entries[half].side != QUERN_NEW || (half > 1 && rule != PAIRS_IN_ORDER))
        return;
    for (guint i = 0; i < half; i++) {
        guint32 *of_old = &self->partners[QUERN_OLD][entries[i].item];
        guint32 *of_new = &self->partners[QUERN_NEW][entries[half + i].item];
        if (*of_old == QUERN_NONE && *of_new == QUERN_NONE) {
            *of_old = entries[half + i].item;
            *of_new = entries[i].item;
        }
    }
}

static gboolean has_unpaired(const Pairing *self, QuernSide side)
{
    for (guint32 item = 0; item < self->n_items[side]; item++)
        if (self->partners[side][item] == QUERN_NONE)
            return TRUE;
    return FALSE;
}

static void pair_round(Pairing *self, Round round, gconstpointer data)
{
    if (!has_unpaired(self, QUERN_OLD) || !has_unpaired(self, QUERN_NEW) || quern_is_cancelled())
        return;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        for (guint32 item = 0; item < self->n_items[side]; item++) {
            gboolean takes_part =
                round.rule == PAIRS_UNIQUE || self->partners[side][item] == QUERN_NONE;
            char *key = takes_part ? round.make_key(side, item, data) : NULL;
            if (key)
                g_array_append_vals(entries,
                                    &(Entry){g_str_hash(key), key,
                                             round.rank ? round.rank(side, item, data) : 0, side,
                                             item},
                                    1);
        }
    }
    g_array_sort(entries, compare_entries);
    const Entry *all = (gconstpointer)entries->data;
    for (guint first = 0, end = 0; first < entries->len; first = end) {
        while (end < entries->len && g_str_equal(all[end].key, all[first].key))
            end++;
        pair_entries(self, round.rule, all + first, end - first);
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

static GPtrArray *list_paths(const QuernCosts *costs, gboolean of_objects)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *paths = g_ptr_array_new();
    for (guint32 function = 0; function < costs->n_functions; function++) {
        const QuernFunction *names = quern_costs_get_function(costs, function);
        gpointer path = (gpointer)(of_objects ? names->object : names->file);
        if (path && g_hash_table_add(seen, path))
            g_ptr_array_add(paths, path);
    }
    return paths;
}

/* Gives each path of either side a number from 1 on, the same as its partner's. A path is known
 * by its address. */
static GHashTable *number_paths(const QuernCosts *const sides[QUERN_N_SIDES], gboolean of_objects,
                                GHashTable *partners)
{
    g_autoptr(GPtrArray) old = list_paths(sides[QUERN_OLD], of_objects);
    g_autoptr(GPtrArray) new = list_paths(sides[QUERN_NEW], of_objects);
    g_autofree guint32 *of_old = quern_new_indices(old->len);
    g_autofree guint32 *of_new = quern_new_indices(new->len);
    Pairing pairing = {{old->len, new->len}, {of_old, of_new}};
    PathRound round = {.paths = {old, new}, .depth = G_MAXUINT};
    pair_round(&pairing, (Round){make_path_key, PAIRS_IN_ORDER, NULL}, &round);
    Round singles = {make_path_key, PAIRS_SINGLES, NULL};
    for (round.depth = MAX_PATH_DEPTH; round.depth > 0; round.depth--)
        pair_round(&pairing, singles, &round);
    if (of_objects) {
        g_autoptr(GRegex) version = compile(LIBRARY_VERSION);
        g_autoptr(GRegex) library = compile(LIBRARY);
        pair_round(&pairing, singles, &(PathRound){{old, new}, 1, version, FALSE});
        /* What is left but libraries is the program, which may have another name. */
        pair_round(&pairing, singles, &(PathRound){{old, new}, 1, library, TRUE});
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

/* How much of a name counts; each form leaves out more than the one before. */
typedef enum {
    FORM_SPELLING,
    FORM_WITHOUT_BUILD_MARKS,
    FORM_WITHOUT_LINES,
    FORM_WITHOUT_PARAMETERS,
} Form;

typedef struct {
    const QuernCosts *const *sides;
    GHashTable *objects;
    GHashTable *files;
    const GRegex *build_marks;
    const GRegex *lines;
    Form form;
    gboolean ignores_files;
    gboolean needs_lines;
} FunctionRound;

/* 0 if the name has none. */
static gint64 read_line(QuernSide side, guint32 function, gconstpointer data)
{
    const FunctionRound *round = data;
    const char *name = quern_costs_get_name(round->sides[side], function);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    /* Most names fail the cheap test. */
    return strpbrk(name, "0123456789") && g_regex_match(round->lines, name, 0, &match) &&
                   g_match_info_fetch_pos(match, 0, &start, NULL)
               ? g_ascii_strtoll(name + start + 1, NULL, 10)
               : 0;
}

static gint64 read_cost(QuernSide side, guint32 function, gconstpointer data)
{
    return quern_costs_get_self(((const FunctionRound *)data)->sides[side],
                                function)[QUERN_SLOT_EVENTS];
}

static char *dup_form(const FunctionRound *round, const QuernCosts *costs, guint32 function)
{
    if (round->form == FORM_SPELLING)
        return g_strdup(quern_costs_get_spelling(costs, function));
    g_autofree char *unmarked = strip(round->build_marks, quern_costs_get_name(costs, function));
    g_autofree char *name =
        strip(round->form >= FORM_WITHOUT_LINES ? round->lines : NULL, unmarked);
    return round->form == FORM_WITHOUT_PARAMETERS ? quern_name_drop_signature(name)
                                                  : g_steal_pointer(&name);
}

static char *make_function_key(QuernSide side, guint32 function, gconstpointer data)
{
    const FunctionRound *round = data;
    const QuernCosts *costs = round->sides[side];
    if (!(costs->flags[function] & QUERN_FUNCTION_PRESENT) ||
        (round->needs_lines && read_line(side, function, data) == 0))
        return NULL;
    const QuernFunction *names = quern_costs_get_function(costs, function);
    g_autofree char *name = dup_form(round, costs, function);
    return g_strdup_printf(
        "%u %u %s", GPOINTER_TO_UINT(g_hash_table_lookup(round->objects, names->object)),
        round->ignores_files ? 0 : GPOINTER_TO_UINT(g_hash_table_lookup(round->files, names->file)),
        name);
}

/* One build may lack debug information, and so leave namesakes without their files. */
static void pair_fileless(Pairing *pairing, const FunctionRound *round)
{
    guint32 n_old = pairing->n_items[QUERN_OLD];
    guint32 *of_old = pairing->partners[QUERN_OLD];
    g_autofree guint32 *before = g_memdup2(of_old, (n_old + 1) * sizeof *of_old);
    pair_round(pairing, (Round){make_function_key, PAIRS_SINGLES, NULL}, round);
    for (guint32 function = 0; function < n_old; function++) {
        if (of_old[function] != before[function] &&
            quern_costs_get_function(round->sides[QUERN_OLD], function)->file &&
            quern_costs_get_function(round->sides[QUERN_NEW], of_old[function])->file) {
            pairing->partners[QUERN_NEW][of_old[function]] = QUERN_NONE;
            of_old[function] = QUERN_NONE;
        }
    }
}

QuernMatching quern_match_functions(const QuernCosts *const sides[QUERN_N_SIDES])
{
    static const struct {
        Form form;
        gboolean ignores_files;
        gboolean needs_lines;
        Round round;
    } steps[] = {
        /* First, since a closure that moves may take the lines that another one had. */
        {FORM_WITHOUT_LINES, FALSE, TRUE, {make_function_key, PAIRS_IN_ORDER, read_line}},
        {FORM_SPELLING, FALSE, FALSE, {make_function_key, PAIRS_IN_ORDER, NULL}},
        /* Instances of a generic function, which only a hash tells apart. */
        {FORM_WITHOUT_BUILD_MARKS, FALSE, FALSE, {make_function_key, PAIRS_IN_ORDER, read_cost}},
        {FORM_WITHOUT_LINES, FALSE, FALSE, {make_function_key, PAIRS_IN_ORDER, read_line}},
        /* Valgrind files a function under the header that its first instruction is from. */
        {FORM_WITHOUT_LINES, TRUE, FALSE, {make_function_key, PAIRS_UNIQUE, NULL}},
        {FORM_WITHOUT_PARAMETERS, FALSE, FALSE, {make_function_key, PAIRS_SINGLES, NULL}},
        {FORM_WITHOUT_PARAMETERS, TRUE, FALSE, {make_function_key, PAIRS_UNIQUE, NULL}},
    };
    QuernMatching matching = {.paths = g_hash_table_new(NULL, NULL)};
    Pairing pairing;
    for (QuernSide side = 0; side < QUERN_N_SIDES; side++) {
        pairing.n_items[side] = sides[side]->n_functions;
        pairing.partners[side] = matching.partners[side] =
            quern_new_indices(sides[side]->n_functions);
    }
    g_autoptr(GHashTable) objects = number_paths(sides, TRUE, matching.paths);
    g_autoptr(GHashTable) files = number_paths(sides, FALSE, matching.paths);
    g_autoptr(GRegex) build_marks = compile(BUILD_MARKS);
    g_autoptr(GRegex) lines = compile(LINES);
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++)
        pair_round(&pairing, steps[i].round,
                   &(FunctionRound){sides, objects, files, build_marks, lines, steps[i].form,
                                    steps[i].ignores_files, steps[i].needs_lines});
    pair_fileless(&pairing, &(FunctionRound){sides, objects, files, build_marks, lines,
                                             FORM_WITHOUT_LINES, TRUE, FALSE});
    return matching;
}
