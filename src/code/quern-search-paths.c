#include "code/quern-search-paths.h"

void quern_search_paths_init(QuernSearchPaths *self)
{
    *self = (QuernSearchPaths){g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new_with_free_func(g_free)};
}

static gpointer copy_text(gconstpointer text, gpointer unused)
{
    return g_strdup(text);
}

void quern_search_paths_init_copy(QuernSearchPaths *self, const QuernSearchPaths *other)
{
    quern_search_paths_init(self);
    g_ptr_array_extend(self->substitutions, other->substitutions, copy_text, NULL);
    g_ptr_array_extend(self->folders, other->folders, copy_text, NULL);
    g_ptr_array_extend(self->sysroots, other->sysroots, copy_text, NULL);
}

void quern_search_paths_clear(QuernSearchPaths *self)
{
    g_clear_pointer(&self->substitutions, g_ptr_array_unref);
    g_clear_pointer(&self->folders, g_ptr_array_unref);
    g_clear_pointer(&self->sysroots, g_ptr_array_unref);
}

void quern_search_paths_add_substitution(QuernSearchPaths *self, const char *from, const char *to)
{
    g_ptr_array_add(self->substitutions, g_strdup(from));
    g_ptr_array_add(self->substitutions, g_strdup(to));
}

void quern_search_paths_add_folder(QuernSearchPaths *self, const char *folder)
{
    g_ptr_array_add(self->folders, g_strdup(folder));
}
