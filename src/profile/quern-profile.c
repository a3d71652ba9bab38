#include "profile/quern-profile.h"

#include "base/quern-object.h"

static void clear_profile(QuernProfile *self)
{
    for (guint i = 0; i < self->n_parts; i++)
        quern_part_unref(self->parts[i]);
    g_free(self->parts);
    g_free(self->strings);
    g_free(self->paths);
    g_free(self->events);
    g_free(self->formulas);
    g_free(self->nodes);
    g_free(self->variants);
    g_free(self->functions);
    g_free(self->warnings);
    g_strfreev(self->files);
    g_free(self->run_of_dump);
    g_clear_pointer(&self->inlining, quern_inlining_free);
    g_clear_pointer(&self->arena, quern_arena_unref);
}

QUERN_DEFINE_PLAIN_TYPE(QuernProfile, quern_profile, clear_profile)

#define COPY_ARRAY(self, field) g_memdup2((self)->field, (self)->n_##field * sizeof *(self)->field)

QuernProfile *quern_profile_copy(const QuernProfile *self)
{
    g_return_val_if_fail(!self->inlining, NULL);
    QuernProfile *copy = g_object_new(QUERN_TYPE_PROFILE, NULL);
    memcpy(&copy->arena, &self->arena, sizeof *self - G_STRUCT_OFFSET(QuernProfile, arena));
    copy->arena = quern_arena_new(self->arena);
    copy->strings = COPY_ARRAY(self, strings);
    copy->paths = COPY_ARRAY(self, paths);
    copy->events = COPY_ARRAY(self, events);
    copy->formulas = COPY_ARRAY(self, formulas);
    copy->nodes = COPY_ARRAY(self, nodes);
    copy->variants = COPY_ARRAY(self, variants);
    copy->functions = COPY_ARRAY(self, functions);
    copy->warnings = COPY_ARRAY(self, warnings);
    copy->parts = g_new(QuernPart *, self->n_parts + 1);
    for (guint i = 0; i < self->n_parts; i++)
        copy->parts[i] = quern_part_ref(self->parts[i]);
    copy->files = g_strdupv(self->files);
    copy->run_of_dump = g_strdup(self->run_of_dump);
    return copy;
}

QuernQuirks quern_profile_get_quirks(const QuernProfile *self)
{
    g_return_val_if_fail(QUERN_IS_PROFILE((gpointer)self), 0);
    QuernQuirks quirks = self->n_parts > 0 ? self->parts[0]->header.producer->quirks : 0;
    for (guint i = 1; i < self->n_parts; i++)
        quirks &= self->parts[i]->header.producer->quirks;
    return quirks;
}

gint64 quern_profile_get_duration(const QuernProfile *self)
{
    gint64 duration = 0;
    for (guint i = 0; i < self->n_parts; i++) {
        if (!quern_stacks_have_times(self->parts[i]->stacks))
            return 0;
        duration = MAX(duration, self->parts[i]->stacks->duration);
    }
    return duration;
}

guint32 quern_profile_find_path(const QuernProfile *self, const char *path)
{
    for (guint32 i = 0; i < self->n_paths; i++)
        if (self->strings[self->paths[i]] == path)
            return self->paths[i];
    return QUERN_NONE;
}
