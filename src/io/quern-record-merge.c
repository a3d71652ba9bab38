/* A child inherits its parent's counts, and an exec discards them. A dump sets them to 0, so
 * Callgrind is made to dump before both. Those dumps mean nothing to the user, and are joined. */
#include "io/quern-record-merge.h"

#include "base/quern-basics.h"

#define END_OF_HEADER "\nsummary:"
#define TOTALS "\ntotals:"

typedef struct {
    char *path;
    GMatchInfo *header;
    char *header_text;
    char *command;
    char *trigger;
    guint64 number;
    guint64 thread; /* 0 unless threads are kept apart */
    char *totals;   /* NULL if the dump is cut */
    gsize body_end;
} Dump;

static void free_dump(Dump *self)
{
    g_match_info_free(self->header);
    g_free(self->header_text);
    g_free(self->path);
    g_free(self->command);
    g_free(self->trigger);
    g_free(self->totals);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dump, free_dump)

static const GRegex *get_header_pattern(void)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(
            &pattern, g_regex_new("\\A(?<start>.*?\ncmd: *(?<command>.*?)\npart: )(?<part>\\d+)"
                                  "(?<middle>\n(?:thread: (?<thread>\\d+))?.*?Basic block )"
                                  "(?<from>\\d+) - (?<to>\\d+)\ndesc: Trigger: (?<trigger>[^\n]*)"
                                  "(?<end>.*" END_OF_HEADER ")(?<summary>[^\n]*)",
                                  G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL));
    return pattern;
}

static char *dup_field(const Dump *self, const char *name)
{
    return g_match_info_fetch_named(self->header, name);
}

static guint64 get_number(const Dump *self, const char *name)
{
    g_autofree char *digits = dup_field(self, name);
    return g_ascii_strtoull(digits, NULL, 10);
}

static void find_totals(Dump *self, const char *text, gsize length)
{
    gsize body = strlen(self->header_text);
    const char *last = memrchr(text + body, '\n', length - body);
    const char *line = memrchr(text + body, '\n', (gsize)(last - text) - body);
    if (line && strncmp(line, TOTALS, strlen(TOTALS)) == 0)
        self->totals = g_strndup(line + strlen(TOTALS), (gsize)(last - line) - strlen(TOTALS));
    self->body_end = (gsize)((self->totals ? line : last) - text);
}

/* NULL if the file is missing, or ends before its header does. */
static Dump *read_dump(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const char *text = file ? g_mapped_file_get_contents(file) : NULL;
    gsize length = text ? g_mapped_file_get_length(file) : 0;
    const char *summary = text ? memmem(text, length, END_OF_HEADER, strlen(END_OF_HEADER)) : NULL;
    const char *body =
        summary ? memchr(summary + 1, '\n', length - (gsize)(summary + 1 - text)) : NULL;
    if (!body)
        return NULL;
    g_autoptr(Dump) self = g_new0(Dump, 1);
    self->header_text = g_strndup(text, (gsize)(body - text));
    if (!g_regex_match(get_header_pattern(), self->header_text, 0, &self->header))
        return NULL;
    self->path = g_strdup(path);
    self->command = dup_field(self, "command");
    self->trigger = dup_field(self, "trigger");
    self->number = get_number(self, "part");
    self->thread = get_number(self, "thread");
    find_totals(self, text, length);
    return g_steal_pointer(&self);
}

static char *dup_summary(const Dump *self)
{
    return dup_field(self, "summary");
}

static char *dup_totals(const Dump *self)
{
    return g_strdup(self->totals);
}

/* " 12 3" from the costs that each dump states. */
static char *add_up(const GPtrArray *dumps, char *(*dup_costs)(const Dump *dump))
{
    guint64 sums[QUERN_MAX_EVENTS] = {0};
    guint width = 0;
    for (guint i = 0; i < dumps->len; i++) {
        g_autofree char *costs = dup_costs(dumps->pdata[i]);
        char *at = costs;
        for (guint column = 0; *at == ' ' && column < QUERN_MAX_EVENTS; column++) {
            sums[column] += g_ascii_strtoull(at, &at, 10);
            width = MAX(width, column + 1);
        }
    }
    GString *text = g_string_new(NULL);
    for (guint column = 0; column < width; column++)
        g_string_append_printf(text, " %" G_GUINT64_FORMAT, sums[column]);
    return g_string_free(text, FALSE);
}

static gboolean write_header(const GPtrArray *dumps, guint number, const char *trigger,
                             GOutputStream *out, GError **error)
{
    const Dump *first = dumps->pdata[0];
    g_autofree char *start = dup_field(first, "start");
    g_autofree char *middle = dup_field(first, "middle");
    g_autofree char *from = dup_field(first, "from");
    g_autofree char *to = dup_field(dumps->pdata[dumps->len - 1], "to");
    g_autofree char *end = dup_field(first, "end");
    g_autofree char *summary = add_up(dumps, dup_summary);
    return g_output_stream_printf(out, NULL, NULL, error, "%s%u%s%s - %s\ndesc: Trigger: %s%s%s",
                                  start, number, middle, from, to, trigger, end, summary);
}

/* Each body names all that it uses and starts from an absolute position, and within one program an
 * id keeps its meaning. So bodies can follow each other as they are. */
static gboolean write_body(const Dump *self, GOutputStream *out, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(self->path, FALSE, error);
    gsize start = strlen(self->header_text);
    return file && g_output_stream_write_all(out, g_mapped_file_get_contents(file) + start,
                                             self->body_end - start, NULL, NULL, error);
}

/* Writes @dumps, which are successive dumps of one program, as one part. Unless @is_whole it gets
 * no closing line, so that every reader takes it as cut. */
static gboolean join_dumps(const GPtrArray *dumps, guint number, const char *trigger,
                           gboolean is_whole, GOutputStream *out, GError **error)
{
    if (!write_header(dumps, number, trigger, out, error))
        return FALSE;
    for (guint i = 0; i < dumps->len; i++) {
        const Dump *dump = dumps->pdata[i];
        if (!write_body(dump, out, error))
            return FALSE;
        is_whole &= dump->totals != NULL;
    }
    g_autofree char *totals = is_whole ? add_up(dumps, dup_totals) : NULL;
    return g_output_stream_printf(out, NULL, NULL, error, "%s%s\n", totals ? TOTALS : "",
                                  totals ? totals : "");
}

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
    GPtrArray *dumps;
} Program;

typedef struct {
    GPtrArray *programs;
    GOutputStream *out;
    GPtrArray *notes;
    guint n_parts;
} Merge;

static Cause get_cause(const Dump *dump)
{
    for (gsize i = 0; i < G_N_ELEMENTS(own_dumps); i++)
        if (g_pattern_match_simple(own_dumps[i].option, dump->trigger))
            return own_dumps[i].cause;
    if (g_str_equal(dump->trigger, "Program termination"))
        return TERMINATION;
    return g_str_has_prefix(dump->trigger, "dump") ? REQUEST : OPTION;
}

gboolean quern_merge_is_requested(const char *path)
{
    g_autoptr(Dump) dump = read_dump(path);
    return dump && get_cause(dump) == REQUEST;
}

static void free_program(gpointer program)
{
    g_ptr_array_unref(((Program *)program)->dumps);
    g_free(program);
}

static const Dump *get_last(const Program *program)
{
    return program->dumps->pdata[program->dumps->len - 1];
}

static int count_dumps(const Program *program, Cause cause)
{
    int count = 0;
    for (guint i = 0; i < program->dumps->len; i++)
        count += get_cause(program->dumps->pdata[i]) == cause;
    return count;
}

static Program *add_program(GPtrArray *programs, guint64 pid, gboolean is_forked)
{
    Program *program = g_new(Program, 1);
    *program =
        (Program){pid, is_forked, FALSE, g_ptr_array_new_with_free_func((GDestroyNotify)free_dump)};
    g_ptr_array_add(programs, program);
    return program;
}

/* The last touch of a process's own file was the start of a program that has left no other dump, or
 * the end of the program before. */
static void add_last_dump(const QuernDumps *folder, Program *latest, Program *before)
{
    g_autofree char *path = quern_dumps_dup_last_path(folder, latest->pid);
    Dump *dump = read_dump(path);
    gboolean is_blank = before && latest->dumps->len == 0;
    if (dump)
        g_ptr_array_add((is_blank && dump->number > 1 ? before : latest)->dumps, dump);
    else if (is_blank)
        before->lacks_dumps = TRUE;
}

/* Those that have a dump, in the order of their start. */
static GPtrArray *list_programs(const QuernDumps *folder, guint64 root)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func(free_program);
    g_autoptr(GHashTable) latest = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) before = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < folder->events->len; i++) {
        const QuernDumpEvent *event = &g_array_index(folder->events, QuernDumpEvent, i);
        Program *program = g_hash_table_lookup(latest, &event->pid);
        if (!program || (!event->path && program->dumps->len > 0)) {
            Program *next = add_program(programs, event->pid, !program && event->pid != root);
            g_hash_table_insert(before, next, program);
            g_hash_table_insert(latest, &next->pid, next);
            program = next;
        }
        Dump *dump = event->path ? read_dump(event->path) : NULL;
        if (dump)
            g_ptr_array_add(program->dumps, dump);
        program->lacks_dumps |= event->path && !dump;
    }
    g_autoptr(GList) lasts = g_hash_table_get_values(latest);
    for (GList *last = lasts; last; last = last->next)
        add_last_dump(folder, last->data, g_hash_table_lookup(before, last->data));
    for (guint i = programs->len; i-- > 0;)
        if (((Program *)programs->pdata[i])->dumps->len == 0)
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
    const Dump *first = program->dumps->pdata[0];
    if (!program->is_forked || get_cause(first) >= N_OWN_CAUSES ||
        !may_inherit_threads(self, program))
        return;
    if (!has_other_threads(program)) {
        for (guint i = program->dumps->len; i-- > 0;)
            if (((Dump *)program->dumps->pdata[i])->thread != first->thread)
                g_ptr_array_remove_index(program->dumps, i);
    } else {
        add_note(self,
                 _("The threads of process %llu (%s) may repeat work that its parent’s threads did "
                   "before the fork. Valgrind’s option --separate-threads=no avoids that."),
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
        loss = _("Process %llu (%s) lost the work of its other threads when it ran another "
                 "program. Valgrind’s option --separate-threads=no keeps it.");
    if (loss)
        add_note(self, loss, program);
    return !loss;
}

static gboolean write_part(Merge *self, GPtrArray *dumps, gboolean is_whole, GError **error)
{
    const Dump *last = dumps->pdata[dumps->len - 1];
    Cause cause = get_cause(last);
    /* Not translated, like Callgrind's own triggers. */
    const char *trigger = cause == BEFORE_EXEC   ? "Before exec"
                          : cause < N_OWN_CAUSES ? "Last dump"
                                                 : last->trigger;
    gboolean is_written = join_dumps(dumps, ++self->n_parts, trigger, is_whole, self->out, error);
    g_ptr_array_set_size(dumps, 0);
    return is_written;
}

/* Each thread's dumps pile up until one that the user knows of, or until its last. */
static gboolean write_program(Merge *self, const Program *program, gboolean is_whole,
                              GError **error)
{
    g_autoptr(GHashTable) piles =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) lasts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < program->dumps->len; i++) {
        Dump *dump = program->dumps->pdata[i];
        g_hash_table_insert(piles, &dump->thread, g_ptr_array_new());
        g_hash_table_insert(lasts, &dump->thread, dump);
    }
    for (guint i = 0; i < program->dumps->len; i++) {
        Dump *dump = program->dumps->pdata[i];
        GPtrArray *pile = g_hash_table_lookup(piles, &dump->thread);
        gboolean is_last = g_hash_table_lookup(lasts, &dump->thread) == dump;
        g_ptr_array_add(pile, dump);
        if ((is_last || get_cause(dump) > N_OWN_CAUSES) &&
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

gboolean quern_merge_write(const QuernDumps *folder, guint64 root, const GArray *running,
                           GOutputStream *out, GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) programs = list_programs(folder, root);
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
