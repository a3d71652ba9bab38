/* The user's rules for where code lies, as typed. Those added first are tried first. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *substitutions; /* FROM, TO, FROM, TO… */
    GPtrArray *folders;
    GPtrArray *sysroots;
} QuernSearchPaths;

void quern_search_paths_init(QuernSearchPaths *self);
void quern_search_paths_init_copy(QuernSearchPaths *self, const QuernSearchPaths *other);
void quern_search_paths_clear(QuernSearchPaths *self);
void quern_search_paths_add_substitution(QuernSearchPaths *self, const char *from, const char *to);
void quern_search_paths_add_folder(QuernSearchPaths *self, const char *folder);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernSearchPaths, quern_search_paths_clear)
