#include "model/quern-draft.h"

#include "base/quern-text.h"
#include "code/quern-path.h"

void quern_draft_begin(QuernDraft *self, QuernProfile *profile)
{
    g_return_if_fail(QUERN_IS_PROFILE(profile));
    *self = (QuernDraft){
        profile, .paths = g_array_new(FALSE, FALSE, sizeof(guint32)),
        g_array_new(FALSE, FALSE, sizeof(QuernFunction)),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_slist_free),
        g_hash_table_new(NULL, NULL)};
    quern_strings_init(&self->strings, profile->arena);
    for (guint32 i = 0; i < profile->n_strings; i++)
        quern_strings_adopt(&self->strings, profile->strings[i]);
    g_array_append_vals(self->paths, profile->paths, profile->n_paths);
    g_array_append_vals(self->functions, profile->functions, profile->n_functions);
    for (guint32 i = 0; i < profile->n_paths; i++) {
        gpointer name = (gpointer)quern_path_get_name(profile->strings[profile->paths[i]]);
        GSList *namesakes = g_hash_table_lookup(self->paths_by_name, name);
        g_hash_table_steal(self->paths_by_name, name);
        g_hash_table_insert(self->paths_by_name, name,
                            g_slist_prepend(namesakes, GUINT_TO_POINTER(profile->paths[i])));
    }
}

void quern_draft_finish(QuernDraft *self)
{
    QuernProfile *profile = self->profile;
    g_free(profile->strings);
    g_free(profile->paths);
    g_free(profile->functions);
    profile->n_strings = self->strings.texts->len;
    profile->strings = g_memdup2(self->strings.texts->pdata, profile->n_strings * sizeof(char *));
    profile->n_paths = self->paths->len;
    profile->paths = quern_array_steal_items(self->paths);
    profile->n_functions = self->functions->len;
    profile->functions = quern_array_steal_items(self->functions);
    quern_strings_clear(&self->strings);
    g_array_unref(self->paths);
    g_array_unref(self->functions);
    g_hash_table_unref(self->paths_by_name);
    g_hash_table_unref(self->files);
}

/* Valgrind joins the folders of a relative path in its own way. */
static guint32 find_recorded_path(const QuernDraft *self, const char *path)
{
    g_autofree char *wanted = quern_path_tidy(path);
    guint32 best = QUERN_NONE;
    for (const GSList *item = g_hash_table_lookup(self->paths_by_name, quern_path_get_name(path));
         item; item = item->next) {
        guint32 string = GPOINTER_TO_UINT(item->data);
        g_autofree char *known = quern_path_tidy(quern_strings_get(&self->strings, string));
        if (g_str_equal(known, wanted))
            return string;
        if (*wanted != '/' && quern_path_count_shared_ending(known, wanted) > 1 &&
            g_str_has_suffix(known, wanted))
            best = string;
    }
    return best;
}

guint32 quern_draft_ensure_file(QuernDraft *self, const char *path)
{
    guint32 string = GPOINTER_TO_UINT(g_hash_table_lookup(self->files, path)) - 1;
    if (string != QUERN_NONE || !path)
        return string;
    string = find_recorded_path(self, path);
    if (string == QUERN_NONE) {
        guint32 n_before = self->strings.texts->len;
        string = quern_strings_intern(&self->strings, path, strlen(path));
        if (string >= n_before)
            g_array_append_val(self->paths, string);
    }
    g_hash_table_insert(self->files, (gpointer)path, GUINT_TO_POINTER(string + 1));
    return string;
}

void quern_draft_forget_files(QuernDraft *self)
{
    g_hash_table_remove_all(self->files);
}

const char *quern_draft_keep_file(QuernDraft *self, const char *path)
{
    guint32 string = quern_draft_ensure_file(self, path);
    return quern_strings_get(&self->strings, string);
}

const char *quern_draft_keep(QuernDraft *self, const char *text)
{
    guint32 string = quern_strings_intern(&self->strings, text, strlen(text));
    return quern_strings_get(&self->strings, string);
}

void quern_draft_add_node(QuernDraft *self, const QuernFunction *function)
{
    QuernProfile *profile = self->profile;
    profile->nodes = g_renew(QuernNode, profile->nodes, profile->n_nodes + 2);
    profile->variants = g_renew(QuernVariant, profile->variants, profile->n_variants + 2);
    profile->nodes[profile->n_nodes++] =
        (QuernNode){quern_strings_intern(&self->strings, function->name, strlen(function->name)),
                    QUERN_NONE,
                    QUERN_NONE,
                    QUERN_NONE,
                    .variant = profile->n_variants,
                    .flags = QUERN_NODE_HAS_BLOCK};
    profile->variants[profile->n_variants++] =
        (QuernVariant){function->name, function->label, NULL, self->functions->len, .level = 1};
    g_array_append_vals(self->functions, function, 1);
    quern_inlining_admit_node(profile->inlining);
}
