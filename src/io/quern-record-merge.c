/* A child inherits its parent's counts, and an exec discards them. A dump sets them to 0, so
 * Callgrind is made to dump before both. Those dumps mean nothing to the user, and are joined. */
#include "io/quern-record-merge.h"

#include "io/quern-record-piece.h"

#include <glib/gi18n.h>

typedef enum {
    BEFORE_FORK,
    AFTER_FORK,
    BEFORE_THREAD,
    BEFORE_EXEC,
    N_OWN_CAUSES,
    TERMINATION,
    REQUEST,
    OPTION, /* of the user's, or a request by the program */
} Cause;

/* A dump's trigger is the option, with the function's name in place of a pattern. */
static const struct {
    const char *option;
    Cause cause;
} own_dumps[] = {
    {"--dump-before=_Fork", BEFORE_FORK},
    {"--dump-before=vfork", BEFORE_FORK},
    {"--dump-before=posix_spawn", BEFORE_FORK},
    {"--dump-before=posix_spawn@*", BEFORE_FORK},
    {"--dump-before=posix_spawnp*", BEFORE_FORK},
    {"--dump-before=pidfd_spawn*", BEFORE_FORK},
    /* So that a child which is then killed leaves a trace. */
    {"--dump-after=_Fork", AFTER_FORK},
    {"--dump-before=pthread_create*", BEFORE_THREAD},
    {"--dump-before=execve", BEFORE_EXEC},
    {"--dump-before=execveat", BEFORE_EXEC},
    {"--dump-before=fexecve", BEFORE_EXEC},
};

void quern_merge_add_options(GStrvBuilder *words, gboolean separates_threads)
{
    for (gsize i = 0; i < G_N_ELEMENTS(own_dumps); i++)
        if (separates_threads || own_dumps[i].cause != BEFORE_THREAD)
            g_strv_builder_add(words, own_dumps[i].option);
    /* What glibc's posix_spawn() did before it forked. */
    g_strv_builder_add(words, "--zero-before=__spawni_child");
}

/* What a process ran from its start, or an exec, to its end or the next exec. */
typedef struct {
    guint64 pid;
    gboolean is_forked;
    gboolean lacks_dumps;
    GPtrArray *pieces;
} Program;

typedef struct {
    GPtrArray *programs;
    GOutputStream *out;
    GPtrArray *notes;
    guint n_parts;
} Merge;

static Cause get_cause(const QuernPiece *piece)
{
    for (gsize i = 0; i < G_N_ELEMENTS(own_dumps); i++)
        if (g_pattern_match_simple(own_dumps[i].option, piece->trigger))
            return own_dumps[i].cause;
    if (g_str_equal(piece->trigger, "Program termination"))
        return TERMINATION;
    return g_str_has_prefix(piece->trigger, "dump") ? REQUEST : OPTION;
}

gboolean quern_merge_is_requested(const char *path)
{
    g_autoptr(QuernPiece) piece = quern_piece_read(path);
    return piece && get_cause(piece) == REQUEST;
}

static void free_program(gpointer program)
{
    g_ptr_array_unref(((Program *)program)->pieces);
    g_free(program);
}

static const QuernPiece *get_last(const Program *program)
{
    return program->pieces->pdata[program->pieces->len - 1];
}

static int count_dumps(const Program *program, Cause cause)
{
    int count = 0;
    for (guint i = 0; i < program->pieces->len; i++)
        count += get_cause(program->pieces->pdata[i]) == cause;
    return count;
}

static Program *add_program(GPtrArray *programs, guint64 pid, gboolean is_forked)
{
    Program *program = g_new(Program, 1);
    *program = (Program){pid, is_forked, FALSE,
                         g_ptr_array_new_with_free_func((GDestroyNotify)quern_piece_free)};
    g_ptr_array_add(programs, program);
    return program;
}

/* The last touch of a process's own file was the start of a program that has left no other dump, or
 * the end of the program before. */
static void add_last_dump(const QuernDumps *dumps, Program *latest, Program *before)
{
    g_autofree char *path = quern_dumps_dup_last_path(dumps, latest->pid);
    QuernPiece *piece = quern_piece_read(path);
    gboolean is_blank = before && latest->pieces->len == 0;
    if (piece)
        g_ptr_array_add((is_blank && piece->number > 1 ? before : latest)->pieces, piece);
    else if (is_blank)
        before->lacks_dumps = TRUE;
}

/* Those that have a dump, in the order of their start. */
static GPtrArray *list_programs(const QuernDumps *dumps, guint64 root)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func(free_program);
    g_autoptr(GHashTable) latest = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < dumps->events->len; i++) {
        const QuernDumpEvent *event = &g_array_index(dumps->events, QuernDumpEvent, i);
        Program *program = g_hash_table_lookup(latest, &event->pid);
        if (!program || (!event->path && program->pieces->len > 0)) {
            Program *next = add_program(programs, event->pid, !program && event->pid != root);
            g_hash_table_insert(before, next, program);
            g_hash_table_insert(latest, &next->pid, next);
            program = next;
        }
        QuernPiece *piece = event->path ? quern_piece_read(event->path) : NULL;
        if (piece)
            g_ptr_array_add(program->pieces, piece);
        program->lacks_dumps |= event->path && !piece;
    }
    g_autoptr(GList) lasts = g_hash_table_get_values(latest);
    for (GList *last = lasts; last; last = last->next)
        add_last_dump(dumps, last->data, g_hash_table_lookup(before, last->data));
    for (guint i = programs->len; i-- > 0;)
        if (((Program *)programs->pdata[i])->pieces->len == 0)
            g_ptr_array_remove_index(programs, i);
    return programs;
}

static void add_note(Merge *self, const char *format, const Program *program)
{
    g_ptr_array_add(self->notes, g_strdup_printf(format, (unsigned long long)program->pid,
                                                 get_last(program)->command));
}

/* With --separate-threads=yes, the dump before a fork or an exec is of the calling thread alone. */
static gboolean has_other_threads(const Program *program)
{
    return get_last(program)->thread > 0 && count_dumps(program, BEFORE_THREAD) > 0;
}

static gboolean may_inherit_threads(const Merge *self, const Program *child)
{
    for (guint i = 0; self->programs->pdata[i] != child; i++) {
        const Program *other = self->programs->pdata[i];
        if (g_str_equal(get_last(other)->command, get_last(child)->command) &&
            has_other_threads(other))
            return TRUE;
    }
    return FALSE;
}

static void drop_inherited_threads(Merge *self, Program *program)
{
    const QuernPiece *first = program->pieces->pdata[0];
    if (!program->is_forked || get_cause(first) >= N_OWN_CAUSES ||
        !may_inherit_threads(self, program))
        return;
    if (!has_other_threads(program)) {
        for (guint i = program->pieces->len; i-- > 0;)
            if (((QuernPiece *)program->pieces->pdata[i])->thread != first->thread)
                g_ptr_array_remove_index(program->pieces, i);
    } else {
        add_note(self,
                 _("With --separate-threads=yes, the threads of process %llu (%s) may repeat work "
                   "that its parent’s threads did before the fork."),
                 program);
    }
}

static gboolean is_among(guint64 pid, const GArray *pids)
{
    for (guint i = 0; i < pids->len; i++)
        if ((guint64)g_array_index(pids, pid_t, i) == pid)
            return TRUE;
    return FALSE;
}

static gboolean check_whole(Merge *self, const Program *program, const GArray *running)
{
    Cause end = get_cause(get_last(program));
    gboolean is_running = is_among(program->pid, running);
    const char *loss = NULL;
    if (program->lacks_dumps || !get_last(program)->totals ||
        !(end == TERMINATION || end == BEFORE_EXEC || (is_running && end == REQUEST)))
        loss = is_running ? _("Process %llu (%s) gave no dump, so some of its work is missing.")
                          : _("Process %llu (%s) ended without a dump, as after SIGKILL, so some "
                              "of its work is missing.");
    else if (end == BEFORE_EXEC && has_other_threads(program))
        loss = _("With --separate-threads=yes, process %llu (%s) lost the work of its other "
                 "threads when it ran another program.");
    if (loss)
        add_note(self, loss, program);
    return !loss;
}

static gboolean write_part(Merge *self, GPtrArray *pieces, gboolean is_whole, GError **error)
{
    const QuernPiece *last = pieces->pdata[pieces->len - 1];
    Cause cause = get_cause(last);
    /* Not translated, like Callgrind's own triggers. */
    const char *trigger = cause == BEFORE_EXEC   ? "Before exec"
                          : cause < N_OWN_CAUSES ? "Last dump"
                                                 : last->trigger;
    gboolean is_written =
        quern_pieces_write_part(pieces, ++self->n_parts, trigger, is_whole, self->out, error);
    g_ptr_array_set_size(pieces, 0);
    return is_written;
}

/* Each thread's dumps pile up until one that the user knows of, or until its last. */
static gboolean write_program(Merge *self, const Program *program, gboolean is_whole,
                              GError **error)
{
    g_autoptr(GHashTable) piles =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) lasts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < program->pieces->len; i++) {
        QuernPiece *piece = program->pieces->pdata[i];
        g_hash_table_insert(piles, &piece->thread, g_ptr_array_new());
        g_hash_table_insert(lasts, &piece->thread, piece);
    }
    for (guint i = 0; i < program->pieces->len; i++) {
        QuernPiece *piece = program->pieces->pdata[i];
        GPtrArray *pile = g_hash_table_lookup(piles, &piece->thread);
        gboolean is_last = g_hash_table_lookup(lasts, &piece->thread) == piece;
        g_ptr_array_add(pile, piece);
        if ((is_last || get_cause(piece) > N_OWN_CAUSES) &&
            !write_part(self, pile, is_whole || !is_last, error))
            return FALSE;
    }
    return TRUE;
}

static void check_forks(Merge *self)
{
    int n_unseen = 0;
    for (guint i = 0; i < self->programs->len; i++) {
        const Program *program = self->programs->pdata[i];
        n_unseen += program->is_forked - count_dumps(program, BEFORE_FORK);
    }
    if (n_unseen > 0)
        g_ptr_array_add(self->notes,
                        g_strdup(_("A process was started by clone(), or by a static program with "
                                   "no symbols. The work before that may count twice.")));
}

gboolean quern_merge_write(const QuernDumps *dumps, guint64 root, const GArray *running,
                           GOutputStream *out, GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) programs = list_programs(dumps, root);
    Merge self = {.programs = programs, .out = out, .notes = notes};
    if (programs->len == 0) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                            _("Valgrind wrote no profile."));
        return FALSE;
    }
    check_forks(&self);
    for (guint i = 0; i < programs->len; i++) {
        Program *program = programs->pdata[i];
        drop_inherited_threads(&self, program);
        if (!write_program(&self, program, check_whole(&self, program, running), error))
            return FALSE;
    }
    return TRUE;
}
