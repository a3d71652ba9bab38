#include "model/quern-inline.h"

#include "code/quern-debug-scopes.h"
#include "code/quern-name-syntax.h"
#include "code/quern-own-code.h"
#include "model/quern-draft.h"
#include "model/quern-inline-frames.h"
#include "model/quern-placing.h"

/* A system library with less of the cost is not worth a download. */
#define MIN_FETCHED_SHARE 0.01
/* Valgrind and libdw differ on a few addresses, which have several lines. */
#define MIN_AGREEING_SHARE 0.9

typedef struct {
    QuernProfile *profile; /* the copy */
    QuernFinder *finder;
    QuernInlineFunc on_progress;
    gpointer user_data;
    QuernDraft draft;
    QuernPlacing *placing; /* of samples */
    GArray *scopes;        /* QuernInlinedScope */

    /* These are of the current object. */
    const char *object;
    GArray *instructions; /* QuernInstructionSource */
    QuernIndex addresses;
    GHashTable *routines; /* from those of the debug information to functions, plus one */
} Inliner;

static const char *get_object(const Inliner *self, guint32 node)
{
    return self->profile->functions[quern_profile_get_function_of_node(self->profile, node)].object;
}

static gboolean has_address(gconstpointer instructions, guint32 item, gconstpointer address)
{
    return ((const QuernInstructionSource *)instructions)[item].address ==
           *(const guint64 *)address;
}

static void note_address(const QuernPart *part, const QuernSite *site, gpointer data)
{
    Inliner *self = data;
    guint32 hash = quern_hash_pair(site->at.address, 0);
    if (quern_index_find(&self->addresses, hash, has_address, self->instructions->data,
                         &site->at.address) != QUERN_NONE)
        return;
    quern_index_add(&self->addresses, hash, self->instructions->len);
    g_array_append_vals(
        self->instructions,
        &(QuernInstructionSource){site->at.address, (guint32)site->at.line, .scope = QUERN_NONE},
        1);
}

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const QuernInstructionSource *)a)->address,
                         ((const QuernInstructionSource *)b)->address);
}

/* Returns, by function, an address in it or 0. */
static guint64 *list_instructions(Inliner *self)
{
    const QuernProfile *profile = self->profile;
    guint64 *samples = g_new0(guint64, profile->n_functions + 1);
    quern_index_init(&self->addresses);
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPart *part = profile->parts[i];
        for (guint32 run = 0; quern_part_can_be_inlined(part) && run < part->n_runs; run++) {
            guint n_before = self->instructions->len;
            guint64 *sample =
                &samples[quern_profile_get_function_of_node(profile, part->runs[run].node)];
            if (get_object(self, part->runs[run].node) == self->object)
                quern_site_run_unpack(&part->runs[run], part, note_address, self);
            if (*sample == 0 && self->instructions->len > n_before)
                *sample =
                    g_array_index(self->instructions, QuernInstructionSource, n_before).address;
        }
    }
    quern_index_clear(&self->addresses);
    g_array_sort(self->instructions, compare_addresses);
    return samples;
}

/* A profile has no build id, but it has the line of each address. */
static gboolean is_same_build(const GArray *instructions)
{
    guint n_known = 0;
    guint n_agreeing = 0;
    for (guint i = 0; i < instructions->len; i++) {
        const QuernInstructionSource *item =
            &g_array_index(instructions, QuernInstructionSource, i);
        n_known += item->recorded_line > 0;
        n_agreeing += item->recorded_line > 0 && item->recorded_line == item->line;
    }
    return n_agreeing >= n_known * MIN_AGREEING_SHARE;
}

/* Not a clone such as "f.part.0", nor another function that the linker found to be the same. */
static gboolean is_real_copy(const QuernFunction *function, const QuernRoutine *routine)
{
    if (!routine->bare_name || g_str_equal(function->label, routine->name))
        return g_str_equal(function->label, routine->name);
    g_autofree char *word = g_strndup(routine->bare_name, strcspn(routine->bare_name, "<"));
    return strstr(function->label, word) && strchr(function->label, '(') &&
           !strstr(function->label, "[clone");
}

static void describe_host(Inliner *self, guint32 index, const QuernRoutine *routine)
{
    QuernFunction *function = quern_draft_get_function(&self->draft, index);
    function->defined_in = quern_draft_keep_file(&self->draft, routine->file);
    function->is_generated = routine->is_generated;
    if (quern_name_read_address(function->name, &(guint64){0}))
        function->label = quern_draft_keep(&self->draft, routine->name);
    if (is_real_copy(function, routine) && !g_hash_table_contains(self->routines, routine))
        g_hash_table_insert(self->routines, (gpointer)routine, GUINT_TO_POINTER(index + 1));
}

static void describe_hosts(Inliner *self, const GArray *scopes, const guint64 *samples)
{
    for (guint32 function = 0; function < self->profile->n_functions; function++) {
        const QuernInstructionSource *sample =
            samples[function] == 0
                ? NULL
                : bsearch(&(QuernInstructionSource){.address = samples[function]},
                          self->instructions->data, self->instructions->len, sizeof *sample,
                          compare_addresses);
        const QuernScope *scope = NULL;
        for (guint32 i = sample ? sample->scope : QUERN_NONE; i != QUERN_NONE; i = scope->caller)
            scope = &g_array_index(scopes, QuernScope, i);
        if (scope)
            describe_host(self, function, scope->routine);
    }
}

static guint32 ensure_function(Inliner *self, const QuernRoutine *routine)
{
    guint32 index = GPOINTER_TO_UINT(g_hash_table_lookup(self->routines, routine)) - 1;
    if (index != QUERN_NONE)
        return index;
    const char *name = quern_draft_keep(&self->draft, routine->name);
    const char *file = quern_draft_keep_file(&self->draft, routine->file);
    QuernFunction function = {name, file, self->object,
                              name, file, .is_generated = routine->is_generated};
    g_hash_table_insert(self->routines, (gpointer)routine,
                        GUINT_TO_POINTER(g_array_append_val(self->draft.functions, function)->len));
    return self->draft.functions->len - 1;
}

static gboolean is_same_scope(gconstpointer scopes, guint32 item, gconstpointer scope)
{
    return memcmp((const QuernInlinedScope *)scopes + item, scope, sizeof(QuernInlinedScope)) == 0;
}

/* Returns an array of QuernInstructionScope. The copies that one call has left, as in an unrolled
 * loop, become one scope. */
static GArray *take_scopes(Inliner *self, const GArray *scopes)
{
    g_autofree guint32 *taken = quern_new_indices(scopes->len);
    g_auto(QuernIndex) known;
    quern_index_init(&known);
    for (guint i = 0; i < scopes->len; i++) {
        const QuernScope *scope = &g_array_index(scopes, QuernScope, i);
        if (scope->caller == QUERN_NONE)
            continue;
        QuernInlinedScope key = {taken[scope->caller], ensure_function(self, scope->routine),
                                 .line = scope->line};
        key.file = quern_draft_ensure_file(&self->draft, scope->file);
        guint32 hash = quern_hash_pair((guint64)key.caller << 32 | key.function, key.line);
        taken[i] = quern_index_find(&known, hash, is_same_scope, self->scopes->data, &key);
        if (taken[i] == QUERN_NONE)
            quern_index_add(&known, hash,
                            taken[i] = g_array_append_val(self->scopes, key)->len - 1);
    }
    GArray *result =
        g_array_sized_new(FALSE, FALSE, sizeof(QuernInstructionScope), self->instructions->len + 1);
    for (guint i = 0; i < self->instructions->len; i++) {
        const QuernInstructionSource *item =
            &g_array_index(self->instructions, QuernInstructionSource, i);
        gboolean adds_line = item->recorded_line == 0;
        QuernInstructionScope scope = {
            item->address, item->scope == QUERN_NONE ? QUERN_NONE : taken[item->scope],
            quern_draft_ensure_file(&self->draft, adds_line ? item->file : NULL),
            adds_line ? item->line : 0};
        g_array_append_val(result, scope);
    }
    return result;
}

static void report(guint64 n_fetched, guint64 size, gpointer data)
{
    const Inliner *self = data;
    if (self->on_progress)
        self->on_progress(&(QuernInlineProgress){self->object, n_fetched, size}, self->user_data);
}

static QuernInlinedObject read_object(Inliner *self, gboolean may_fetch)
{
    report(0, 0, self);
    g_autoptr(QuernDebugFile) file = quern_debug_file_open(
        self->object, &(QuernDebugSearch){self->finder, may_fetch, report, self});
    if (quern_profile_get_quirks(self->profile) & QUERN_QUIRK_SAMPLES)
        return quern_placing_read_object(self->placing, self->object, file);
    if (!file->dwarf)
        return (QuernInlinedObject){self->object, file->status, NULL};
    report(0, 0, self);
    g_array_set_size(self->instructions, 0);
    quern_draft_forget_files(&self->draft);
    g_hash_table_remove_all(self->routines);
    g_autofree guint64 *samples = list_instructions(self);
    QuernDebugNames *names = quern_debug_names_new();
    g_autoptr(GArray) scopes = quern_debug_scopes_read(file, names, self->instructions);
    QuernInlinedObject result = {self->object, QUERN_DEBUG_OTHER_BUILD, NULL};
    if (is_same_build(self->instructions)) {
        describe_hosts(self, scopes, samples);
        result = (QuernInlinedObject){self->object, file->status, take_scopes(self, scopes)};
    }
    quern_debug_names_free(names);
    return result;
}

typedef struct {
    const char *path;
    double share;
} Object;

static int compare_shares(gconstpointer a, gconstpointer b)
{
    return QUERN_COMPARE(((const Object *)b)->share, ((const Object *)a)->share);
}

static gboolean has_addresses_to_look_up(const QuernPart *part, QuernQuirks quirks)
{
    return quern_part_can_be_inlined(part) ||
           (part->header.has_addresses && quirks & QUERN_QUIRK_SAMPLES);
}

/* The costliest first. */
static GArray *list_objects(const Inliner *self)
{
    const QuernProfile *profile = self->profile;
    GArray *objects = g_array_new(FALSE, FALSE, sizeof(Object));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    QuernQuirks quirks = quern_profile_get_quirks(profile);
    double total = 1;
    for (guint i = 0; i < profile->n_parts; i++)
        total += (double)quern_magnitude(profile->parts[i]->totals[0]);
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPart *part = profile->parts[i];
        for (guint32 block = 0; has_addresses_to_look_up(part, quirks) && block < part->n_blocks;
             block++) {
            const char *path = get_object(self, part->block_nodes[block]);
            if (!path)
                continue;
            if (!g_hash_table_contains(places, path))
                g_hash_table_insert(
                    places, (gpointer)path,
                    GUINT_TO_POINTER(g_array_append_vals(objects, &(Object){path, 0}, 1)->len - 1));
            g_array_index(objects, Object, GPOINTER_TO_UINT(g_hash_table_lookup(places, path)))
                .share += (double)quern_packed_costs_get_first(part->self_costs, block) / total;
        }
    }
    g_array_sort(objects, compare_shares);
    return objects;
}

static void read_objects(Inliner *self)
{
    QuernInlining *inlining = self->profile->inlining;
    g_autoptr(GArray) objects = list_objects(self);
    for (guint i = 0; i < objects->len && !quern_is_cancelled(); i++) {
        const Object *object = &g_array_index(objects, Object, i);
        self->object = object->path;
        QuernInlinedObject result = read_object(self, object->share >= MIN_FETCHED_SHARE ||
                                                          !quern_object_is_foreign(object->path));
        g_array_append_val(inlining->objects, result);
        for (guint32 node = 0;
             result.instructions && result.instructions->len > 0 && node < inlining->first_node;
             node++)
            if (get_object(self, node) == object->path)
                inlining->object_of_node[node] = i;
    }
}

gboolean quern_profile_can_be_inlined(const QuernProfile *profile)
{
    QuernQuirks quirks = quern_profile_get_quirks(profile);
    for (guint i = 0; !profile->partial && i < profile->n_parts; i++)
        if (has_addresses_to_look_up(profile->parts[i], quirks))
            return TRUE;
    return FALSE;
}

static QuernProfile *read_debug_files(QuernFinder *finder, gboolean finds_inlined,
                                      QuernInlineFunc on_progress, gpointer user_data)
{
    g_return_val_if_fail(!quern_finder_get_profile(finder)->partial, NULL);
    QuernProfile *profile = quern_profile_copy(quern_finder_get_profile(finder));
    profile->inlining = quern_inlining_new(profile->n_nodes);
    g_autoptr(GArray) scopes = g_array_new(FALSE, FALSE, sizeof(QuernInlinedScope));
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(QuernInstructionSource));
    g_autoptr(GHashTable) routines = g_hash_table_new(NULL, NULL);
    Inliner self = {profile,
                    finder,
                    on_progress,
                    user_data,
                    .scopes = scopes,
                    .instructions = instructions,
                    .routines = routines};
    quern_draft_begin(&self.draft, profile);
    self.placing = quern_placing_new(&self.draft, finds_inlined);
    read_objects(&self);
    quern_placing_finish(self.placing);
    quern_draft_finish(&self.draft);
    if (scopes->len > 0)
        quern_inline_frames(profile, (gconstpointer)scopes->data);
    return profile;
}

QuernProfile *quern_inline(QuernFinder *finder, QuernInlineFunc on_progress, gpointer user_data)
{
    return read_debug_files(finder, TRUE, on_progress, user_data);
}

QuernProfile *quern_place_samples(QuernFinder *finder, QuernInlineFunc on_progress,
                                  gpointer user_data)
{
    g_return_val_if_fail(
        quern_profile_get_quirks(quern_finder_get_profile(finder)) & QUERN_QUIRK_SAMPLES, NULL);
    return read_debug_files(finder, FALSE, on_progress, user_data);
}

static guint count_own_objects(const QuernInlining *inlining)
{
    guint count = 0;
    for (guint i = 0; i < inlining->objects->len; i++) {
        const QuernInlinedObject *object = &g_array_index(inlining->objects, QuernInlinedObject, i);
        count += object->instructions && !quern_object_is_foreign(object->path);
    }
    return count;
}

gboolean quern_inlinings_match(const QuernProfile *a, const QuernProfile *b)
{
    g_return_val_if_fail(a->inlining && b->inlining, FALSE);
    return count_own_objects(a->inlining) == count_own_objects(b->inlining) &&
           !quern_inlining_count_read(a->inlining) == !quern_inlining_count_read(b->inlining);
}
