/* The user's rules for where code lies, as typed. Those added first are tried first. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *substitutions; /* FROM, TO, FROM, TO… */
    GPtrArray *folders;
    GPtrArray *sysroots;
} QuernPlaces;

void quern_places_init(QuernPlaces *self);
void quern_places_clear(QuernPlaces *self);
void quern_places_add_substitution(QuernPlaces *self, const char *from, const char *to);
void quern_places_add_folder(QuernPlaces *self, const char *folder);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernPlaces, quern_places_clear)
