#include "code/quern-places.h"

void quern_places_init(QuernPlaces *self)
{
    *self = (QuernPlaces){g_ptr_array_new_with_free_func(g_free),
                          g_ptr_array_new_with_free_func(g_free),
                          g_ptr_array_new_with_free_func(g_free)};
}

void quern_places_clear(QuernPlaces *self)
{
    g_clear_pointer(&self->substitutions, g_ptr_array_unref);
    g_clear_pointer(&self->folders, g_ptr_array_unref);
    g_clear_pointer(&self->sysroots, g_ptr_array_unref);
}

void quern_places_add_substitution(QuernPlaces *self, const char *from, const char *to)
{
    g_ptr_array_add(self->substitutions, g_strdup(from));
    g_ptr_array_add(self->substitutions, g_strdup(to));
}

void quern_places_add_folder(QuernPlaces *self, const char *folder)
{
    g_ptr_array_add(self->folders, g_strdup(folder));
}
