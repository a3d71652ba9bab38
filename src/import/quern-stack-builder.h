/* What the importers of whole stacks fill: the threads of one file, each with its tree of stacks.
 */
#pragma once

#include "import/quern-importer.h"

typedef struct {
    QuernPartHeader header; /* its process and thread */
    QuernStacks *stacks;
    QuernIndex entries;
} QuernStackThread;

typedef struct {
    QuernBuilder *builder;
    QuernPartHeader header; /* what all of its parts have in common */
    guint32 count_column;
    gboolean has_spellings;
    GArray *places;
    QuernIndex place_index;
    GPtrArray *threads;
    QuernIndex thread_index;
    gint64 first_time; /* below 0 while there is none */
    gint64 last_time;
    gint64 sizes[QUERN_MAX_EVENTS]; /* by column: what the costs add up to, without their signs */
    gboolean has_overflowed;
    gboolean is_cut;
    guint warning;      /* the latest, or QUERN_NONE */
    const char *damage; /* its cause */
} QuernStackBuilder;

void quern_stack_builder_init(QuernStackBuilder *self, QuernBuilder *builder, const char *file,
                              const QuernProducer *producer);
void quern_stack_builder_clear(QuernStackBuilder *self);

/* Returns its column, or QUERN_NONE if there are too many. @long_name may be NULL. */
guint32 quern_stack_builder_ensure_event(QuernStackBuilder *self, const char *name,
                                         const char *long_name);
/* Adds an event that counts the samples of the first, which must be there. */
void quern_stack_builder_count_samples(QuernStackBuilder *self);
/* The string of a path; QUERN_NONE for an empty one. */
guint32 quern_stack_builder_add_path(QuernStackBuilder *self, const char *path, gsize length);
/* @label may be NULL; it is what tells the function from others of the same name and file. */
guint32 quern_stack_builder_ensure_node(QuernStackBuilder *self, const char *name, gsize length,
                                        guint32 file, guint32 object, const char *label);
guint32 quern_stack_builder_ensure_place(QuernStackBuilder *self, const QuernPlace *place);
/* @name may be NULL. A thread has the last one that it was given. */
QuernStackThread *quern_stack_builder_ensure_thread(QuernStackBuilder *self, guint64 pid,
                                                    guint64 tid, const char *name, gsize length);

QUERN_HOT_INLINE guint32 quern_stack_thread_enter(QuernStackThread *self, guint32 caller,
                                                  guint32 place)
{
    return quern_stacks_enter(self->stacks, &self->entries, caller, place);
}

/* Its time is in microseconds, or below 0. An entry of QUERN_NONE stands for an empty stack. */
void quern_stack_builder_add_sample(QuernStackBuilder *self, QuernStackThread *thread,
                                    QuernSample sample);

/* Of something that was left out. Those in a row with the same @cause are one warning. */
void quern_stack_builder_warn(QuernStackBuilder *self, guint64 line, const char *cause);
/* As an importer's finish(). */
gboolean quern_stack_builder_finish(QuernStackBuilder *self, const char *interruption,
                                    GError **error);
/* As an importer's refuse_long_line(), for a parser that starts with this struct. */
gboolean quern_stack_builder_refuse_long_line(gpointer parser, const char *bytes, gsize length,
                                              GError **error);
