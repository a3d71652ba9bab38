#include "import/quern-builder.h"

#include "base/quern-array.h"
#include "import/quern-identity.h"

static guint32 hash_node(const QuernNode *node)
{
    return quern_hash_pair((guint64)node->file << 32 | node->object,
                           (guint64)node->label << 32 | node->name);
}

static void add_node(QuernBuilder *self, const QuernNode *node)
{
    guint32 *first = quern_ensure_index(self->first_nodes, node->name);
    if (*first == QUERN_NONE)
        *first = self->nodes->len;
    else
        quern_index_add(&self->node_index, hash_node(node), self->nodes->len);
    *quern_array_push(self->nodes, QuernNode) = *node;
}

static void take_over(QuernBuilder *self, QuernProfile *base)
{
    for (guint32 i = 0; i < base->n_strings; i++)
        quern_strings_adopt(&self->strings, base->strings[i]);
    for (guint32 i = 0; i < base->n_paths; i++)
        g_hash_table_add(self->paths, GUINT_TO_POINTER(base->paths[i]));
    for (guint32 i = 0; i < base->n_nodes; i++)
        add_node(self, &base->nodes[i]);
    g_array_append_vals(self->events, base->events, base->n_events);
    g_array_append_vals(self->formulas, base->formulas, base->n_formulas);
    g_array_append_vals(self->warnings, base->warnings, base->n_warnings);
    for (guint i = 0; i < base->n_parts; i++) {
        g_ptr_array_add(self->parts, quern_part_ref(base->parts[i]));
        quern_part_add_costs(base->parts[i], quern_part_get_totals(base->parts[i]), self->totals);
    }
    self->has_lost_details = base->has_lost_details;
    for (char **file = base->files; *file; file++)
        g_ptr_array_add(self->files, g_strdup(*file));
}

QuernBuilder *quern_builder_new(QuernProfile *base)
{
    QuernBuilder *self = g_new0(QuernBuilder, 1);
    self->arena = quern_arena_new(base ? base->arena : NULL);
    quern_strings_init(&self->strings, self->arena);
    self->paths = g_hash_table_new(NULL, NULL);
    self->nodes = g_array_new(FALSE, FALSE, sizeof(QuernNode));
    self->first_nodes = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->block_of_node = g_array_new(FALSE, FALSE, sizeof(guint32));
    quern_index_init(&self->node_index);
    self->name_splits = g_array_new(FALSE, FALSE, sizeof(QuernNameSplit));
    self->events = g_array_new(FALSE, FALSE, sizeof(QuernEvent));
    self->formulas = g_array_new(FALSE, FALSE, sizeof(QuernEvent));
    self->parts = g_ptr_array_new_with_free_func((GDestroyNotify)quern_part_unref);
    quern_site_writer_init(&self->writer, self->arena);
    self->warnings = g_array_new(FALSE, FALSE, sizeof(QuernWarning));
    self->files = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    if (base)
        take_over(self, base);
    return self;
}

void quern_builder_free(QuernBuilder *self)
{
    g_clear_pointer(&self->open_part, quern_part_builder_free);
    quern_strings_clear(&self->strings);
    g_hash_table_unref(self->paths);
    g_array_unref(self->nodes);
    g_array_unref(self->first_nodes);
    g_array_unref(self->block_of_node);
    quern_index_clear(&self->node_index);
    g_array_unref(self->name_splits);
    g_array_unref(self->events);
    g_array_unref(self->formulas);
    g_ptr_array_unref(self->parts);
    quern_site_writer_clear(&self->writer);
    g_array_unref(self->warnings);
    g_ptr_array_unref(self->files);
    quern_arena_unref(self->arena);
    g_free(self);
}

const char *quern_builder_keep_text(QuernBuilder *self, const char *text, gsize length)
{
    guint32 string = quern_strings_intern(&self->strings, text, strnlen(text, length));
    return quern_strings_get(&self->strings, string);
}

guint32 quern_builder_add_path(QuernBuilder *self, const char *text, gsize length)
{
    guint32 path = quern_strings_intern(&self->strings, text, length);
    g_hash_table_add(self->paths, GUINT_TO_POINTER(path));
    return path;
}

static gboolean is_node(gconstpointer nodes, guint32 item, gconstpointer data)
{
    const QuernNode *node = (const QuernNode *)nodes + item;
    const QuernNode *key = data;
    if (node->name != key->name || node->file != key->file || node->object != key->object ||
        node->label != key->label)
        return FALSE;
    if ((node->flags ^ key->flags) & QUERN_NODE_IS_TWIN)
        return FALSE;
    return !(key->flags & QUERN_NODE_IS_TWIN) || node->id == key->id;
}

static guint32 find_or_add_node(QuernBuilder *self, const QuernNode *key)
{
    guint32 item = *quern_ensure_index(self->first_nodes, key->name);
    if (item != QUERN_NONE && !is_node(self->nodes->data, item, key))
        item = quern_index_find(&self->node_index, hash_node(key), is_node, self->nodes->data, key);
    if (item != QUERN_NONE)
        return item;
    add_node(self, key);
    return self->nodes->len - 1;
}

guint32 quern_builder_ensure_node(QuernBuilder *self, const QuernNode *key)
{
    g_return_val_if_fail(key->name < self->strings.texts->len, QUERN_NONE);
    guint32 item = find_or_add_node(self, key);
    QuernNode *node = quern_builder_get_node(self, item);
    if (node->id != key->id && node->id_part == key->id_part &&
        quern_identity_are_twins(&self->strings, node, key)) {
        QuernNode twin = *key;
        twin.flags |= QUERN_NODE_IS_TWIN;
        item = find_or_add_node(self, &twin);
        node = quern_builder_get_node(self, item);
    }
    node->id = key->id;
    node->id_part = key->id_part;
    gboolean gains_suffixes = (key->flags & ~node->flags & QUERN_NODE_HAS_SUFFIXES) != 0;
    node->flags |= key->flags;
    if (gains_suffixes && item < self->name_splits->len)
        g_array_index(self->name_splits, QuernNameSplit, item) =
            quern_identity_split_name(&self->strings, node);
    return item;
}

void quern_builder_split_names(QuernBuilder *self)
{
    for (guint32 i = self->name_splits->len; !self->skips_identity && i < self->nodes->len; i++)
        *quern_array_push(self->name_splits, QuernNameSplit) =
            quern_identity_split_name(&self->strings, quern_builder_get_node(self, i));
}

static guint32 find_event(GArray *events, const char *name)
{
    for (guint i = 0; i < events->len; i++)
        if (g_array_index(events, QuernEvent, i).name == name)
            return i;
    return QUERN_NONE;
}

guint32 quern_builder_ensure_event(QuernBuilder *self, const QuernEvent *event)
{
    guint32 index = find_event(self->events, event->name);
    if (index != QUERN_NONE || self->events->len == QUERN_MAX_EVENTS)
        return index;
    g_array_append_vals(self->events, event, 1);
    return self->events->len - 1;
}

/* An event of no known unit is taken to be in the other's. */
char *quern_builder_explain_other_unit(const QuernBuilder *self, const QuernEvent *event,
                                       guint32 index)
{
    const QuernEvent *known = &g_array_index(self->events, QuernEvent, index);
    QuernUnit first = quern_producer_get_unit(known->producer, known->name, known->long_name);
    QuernUnit second = quern_producer_get_unit(event->producer, event->name, event->long_name);
    if (first.kind != second.kind || first.scale == second.scale)
        return NULL;
    return g_strdup_printf(
        _("%s is in another unit here than in the parts before, so they cannot be added up"),
        event->name);
}

void quern_builder_add_formula(QuernBuilder *self, const QuernEvent *formula)
{
    if (find_event(self->formulas, formula->name) == QUERN_NONE)
        g_array_append_vals(self->formulas, formula, 1);
}

guint quern_builder_warn(QuernBuilder *self, const char *file, guint64 line, const char *message)
{
    QuernWarning warning = {quern_builder_keep_string(self, file), line,
                            quern_builder_keep_string(self, message), 1};
    g_array_append_val(self->warnings, warning);
    return self->warnings->len - 1;
}

QuernPartBuilder *quern_builder_open_part(QuernBuilder *self, const QuernPartHeader *header)
{
    g_return_val_if_fail(
        !self->open_part && header->width > 0 && header->width <= self->events->len, NULL);
    self->open_part =
        quern_part_builder_new(header, self->totals, &self->writer, self->block_of_node);
    return self->open_part;
}

void quern_builder_add_part(QuernBuilder *self, QuernPart *part)
{
    quern_part_add_costs(part, quern_part_get_totals(part), self->totals);
    g_ptr_array_add(self->parts, part);
}

QuernPart *quern_builder_close_part(QuernBuilder *self, gboolean was_cut)
{
    g_return_val_if_fail(self->open_part, NULL);
    QuernPart *part = quern_part_builder_finish(self->open_part, was_cut);
    g_clear_pointer(&self->open_part, quern_part_builder_free);
    quern_builder_add_part(self, part);
    return part;
}

static gboolean has_call_counts(const QuernProfile *profile)
{
    for (guint i = 0; i < profile->n_parts; i++) {
        const QuernPart *part = profile->parts[i];
        gboolean may_count = !(part->header.producer->quirks & QUERN_QUIRK_NO_CALL_COUNTS);
        for (guint32 call = 0; may_count && call < part->n_calls; call++)
            if (part->calls[call].count > 0)
                return TRUE;
    }
    return FALSE;
}

static QuernProfile *make_profile(QuernBuilder *self, gboolean partial)
{
    static gint n_profiles;
    QuernProfile *profile = g_object_new(QUERN_TYPE_PROFILE, NULL);
    profile->serial = (guint)g_atomic_int_add(&n_profiles, 1);
    profile->arena = quern_arena_ref(self->arena);
    profile->partial = partial;
    profile->has_lost_details = self->has_lost_details;
    profile->n_events = self->events->len;
    profile->events = quern_array_copy_items(self->events);
    profile->n_formulas = self->formulas->len;
    profile->formulas = quern_array_copy_items(self->formulas);
    profile->n_warnings = self->warnings->len;
    profile->warnings = quern_array_copy_items(self->warnings);
    profile->files = g_strdupv((char **)self->files->pdata);

    g_autofree gpointer *paths = g_hash_table_get_keys_as_array(self->paths, &profile->n_paths);
    profile->paths = g_new(guint32, profile->n_paths + 1);
    for (guint32 i = 0; i < profile->n_paths; i++)
        profile->paths[i] = GPOINTER_TO_UINT(paths[i]);

    GPtrArray *parts = g_ptr_array_sized_new(self->parts->len + 1);
    for (guint i = 0; i < self->parts->len; i++)
        g_ptr_array_add(parts, quern_part_ref(g_ptr_array_index(self->parts, i)));
    if (self->open_part)
        g_ptr_array_add(parts, quern_part_builder_snapshot(self->open_part));
    if (self->add_unfinished)
        self->add_unfinished(self->unfinished, parts);
    profile->n_parts = parts->len;
    profile->parts = (QuernPart **)g_ptr_array_free(parts, FALSE);

    profile->has_call_counts = has_call_counts(profile);
    quern_builder_split_names(self);
    profile->n_nodes = self->nodes->len;
    profile->nodes = (partial ? quern_array_copy_items : quern_array_steal_items)(self->nodes);
    quern_identity_assign(profile, &self->strings, self->name_splits);
    profile->n_strings = self->strings.texts->len;
    profile->strings = g_memdup2(self->strings.texts->pdata, profile->n_strings * sizeof(char *));
    return profile;
}

QuernProfile *quern_builder_snapshot(QuernBuilder *self)
{
    return make_profile(self, TRUE);
}

QuernProfile *quern_builder_finish(QuernBuilder *self)
{
    g_return_val_if_fail(!self->open_part, NULL);
    quern_index_clear(&self->node_index);
    return make_profile(self, FALSE);
}
