#include "import/quern-loader.h"

#include "config.h"
#include "import/quern-chunk-reader.h"
#include "import/quern-far-host.h"
#include "import/quern-glance.h"
#include "io/quern-ssh-file.h"
#include "io/quern-sshfs.h"

#include <sys/stat.h>

enum {
    PROGRESS_INTERVAL_US = 50 * 1000,
    FIRST_SNAPSHOT_US = 80 * 1000,
    SNAPSHOT_INTERVAL_US = 500 * 1000,
    /* Snapshots grow with the profile; they may take one part in this many of the time. */
    SNAPSHOT_SHARE = 20,
    /* More would wait for the one thread that names and sums. */
    MAX_HELPERS = 3,
    /* A smaller file comes soon enough either way. */
    MIN_SIZE_FOR_ADVICE = 4 * 1000 * 1000,
};

typedef struct {
    const QuernLoadRequest *request;
    GCancellable *cancellable;
    QuernBuilder *builder;
    QuernProgress progress;
    guint64 size_of_finished; /* files */
    gint64 start_time;
    gint64 next_progress;
    gint64 next_snapshot;
    gboolean has_news;
    gboolean has_shown;
    /* The latest, since the files of a run are alike. */
    const QuernImporter *importer;
    guint hint;
    gboolean takes_all_formats; /* in a folder */

    const GArray *files;
    guint n_dumps;
    const char *interruption; /* this and the next three as in the profile */
    const char *missing_file;
    const char *advice;
    const char *quicker_location;
    const QuernSsh *plain_host; /* the latest that cannot sum up */
} Loader;

char *quern_progress_describe(const QuernProgress *progress)
{
    g_autofree char *n_read = g_format_size(progress->n_read);
    g_autofree char *size = g_format_size(progress->size);
    if (progress->seconds_left < 0)
        return g_strdup_printf(_("%s read"), n_read);
    guint seconds = (guint)MIN(progress->seconds_left, G_MAXINT) + 1;
    guint minutes = (seconds + 30) / 60;
    if (seconds < 100)
        return g_strdup_printf(
            ngettext("%s of %s · %u second left", "%s of %s · %u seconds left", seconds), n_read,
            size, seconds);
    return g_strdup_printf(
        ngettext("%s of %s · %u minute left", "%s of %s · %u minutes left", minutes), n_read, size,
        minutes);
}

/* Adds what the builder does not know. Returns @profile. */
static QuernProfile *describe_files(const Loader *self, QuernProfile *profile)
{
    const QuernProfile *base = self->request->base;
    g_autoptr(GFile) first = quern_location_to_file(self->request->locations[0]);
    profile->n_run_files = self->n_dumps;
    profile->interruption = self->interruption;
    profile->missing_file = self->missing_file;
    profile->advice = self->advice;
    profile->quicker_location = self->quicker_location;
    profile->stamp = base ? 0 : quern_profile_files_stamp(self->files);
    profile->is_remote = base ? base->is_remote : !g_file_is_native(first);
    profile->has_pipe = base && base->has_pipe;
    for (guint i = 0; i < self->files->len; i++)
        profile->has_pipe |= g_array_index(self->files, QuernProfileFile, i).is_pipe;
    return profile;
}

static void report(Loader *self)
{
    const QuernLoadRequest *request = self->request;
    QuernProgress *progress = &self->progress;
    gint64 now = g_get_monotonic_time();
    progress->seconds_left = -1;
    if (progress->n_read > 0 && progress->size >= progress->n_read)
        progress->seconds_left = (double)(now - self->start_time) / G_USEC_PER_SEC *
                                 (double)(progress->size - progress->n_read) /
                                 (double)progress->n_read;
    if (request->on_progress && now >= self->next_progress) {
        request->on_progress(progress, request->user_data);
        self->next_progress = now + PROGRESS_INTERVAL_US;
    }
    /* Near the end, a snapshot would only hold up the whole figures. */
    gboolean is_worth =
        progress->seconds_left < 0 || progress->seconds_left > (self->has_shown ? 1 : 0.15);
    if (request->on_snapshot && now >= self->next_snapshot && self->has_news && is_worth &&
        self->builder->nodes->len > 0) {
        g_autoptr(QuernProfile) snapshot =
            describe_files(self, quern_builder_snapshot(self->builder));
        request->on_snapshot(snapshot, request->user_data);
        gint64 spent = g_get_monotonic_time() - now;
        self->next_snapshot = now + MAX(SNAPSHOT_INTERVAL_US, spent * SNAPSHOT_SHARE);
        self->has_news = FALSE;
        self->has_shown = TRUE;
    }
}

static guint count_helpers(const QuernLoadRequest *request)
{
    return request->n_threads > 0 ? request->n_threads - 1
                                  : MIN(g_get_num_processors() - 1, MAX_HELPERS);
}

static gboolean end_file(Loader *self, const QuernProfileFile *file, gpointer parser,
                         const QuernChunk *chunk, GError **error)
{
    const char *cause = chunk->bytes->str;
    if (chunk->kind == QUERN_CHUNK_LINE_TOO_LONG)
        return self->importer->refuse_long_line(parser, chunk->bytes->str, chunk->bytes->len,
                                                error);
    if (chunk->kind == QUERN_CHUNK_CUT_OFF)
        self->interruption = quern_builder_keep_string(self->builder, cause);
    if (chunk->kind == QUERN_CHUNK_END)
        cause = chunk->n_read < file->size ? _("the file shrank while it was read") : NULL;
    return self->importer->finish(parser, cause, error);
}

static gboolean takes_only_first(const Loader *self, const QuernProfileFile *file)
{
    return file->role != QUERN_FILE_NAMED && file->role != QUERN_FILE_RUN_BASE &&
           !self->takes_all_formats;
}

/* Sets @parser once the format is known. */
static gboolean feed_file(Loader *self, const QuernProfileFile *file, gpointer *parser,
                          GError **error)
{
    g_autoptr(QuernChunkReader) reader =
        quern_chunk_reader_open(file->location, count_helpers(self->request), self->importer,
                                self->hint, takes_only_first(self, file));
    for (guint hint = 0; !g_cancellable_set_error_if_cancelled(self->cancellable, error);
         report(self)) {
        const QuernChunk *chunk = quern_chunk_reader_next(reader, hint);
        if (!chunk)
            continue;
        if (!*parser) {
            g_assert(chunk->importer);
            self->hint = chunk->importer == self->importer ? self->hint : 0;
            self->importer = chunk->importer;
            *parser = self->importer->start(self->builder, quern_location_get_label(file->location),
                                            file->dump);
        }
        if (chunk->kind != QUERN_CHUNK_BYTES)
            return end_file(self, file, *parser, chunk, error);
        if (!self->importer->feed(*parser, chunk->bytes->str, chunk->bytes->len, chunk->parsed,
                                  error))
            return FALSE;
        self->progress.n_read = self->size_of_finished + chunk->n_read;
        self->has_news = TRUE;
        if (hint != 0)
            quern_builder_split_names(self->builder);
        hint = self->importer->get_hint ? self->importer->get_hint(*parser) : 0;
        self->hint = hint != 0 ? hint : self->hint;
    }
    return FALSE;
}

/* Takes @advice. */
static void advise(Loader *self, char *advice)
{
    if (self->progress.size >= MIN_SIZE_FOR_ADVICE)
        self->advice = quern_builder_keep_string(self->builder, advice);
    g_free(advice);
}

static void follow_far_host(guint64 n_read, gpointer data)
{
    Loader *self = data;
    self->progress.n_read =
        MIN(self->size_of_finished + MIN(n_read, G_MAXINT64), MAX(self->progress.size, n_read));
    report(self);
}

static QuernFarOutcome read_on_far_host(Loader *self, const QuernProfileFile *file, GError **error)
{
    g_autoptr(GFile) place = quern_location_to_file(file->location);
    QuernSsh *ssh =
        QUERN_IS_SSH_FILE(place) ? quern_ssh_file_get_connection(QUERN_SSH_FILE(place)) : NULL;
    if (!ssh || ssh == self->plain_host || file->is_pipe || file->size == 0)
        return QUERN_FAR_DECLINED;
    QuernFarRequest request = {
        place,
        {file->location, file->dump, .takes_only_first = takes_only_first(self, file)},
        follow_far_host,
        self};
    g_autoptr(GError) cause = NULL;
    QuernFarOutcome outcome = quern_far_read(self->builder, &request, self->cancellable, &cause);
    self->has_news |= outcome == QUERN_FAR_READ;
    if (outcome > QUERN_FAR_DECLINED) {
        self->plain_host = ssh;
        advise(self, g_strdup_printf(
                         outcome == QUERN_FAR_MISSING
                             ? _("To open this sooner, put quern-cli %s into ~/.local/bin on %s.")
                             : _("To open this sooner, replace quern-cli with version %s on %s."),
                         QUERN_VERSION, quern_ssh_get_host(ssh)));
    }
    if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED)) {
        self->interruption = quern_builder_keep_string(self->builder, cause->message);
        quern_load_error_set(error, QUERN_LOAD_ERROR_UNREADABLE, file->location, 0, cause->message);
    } else if (cause) {
        g_propagate_error(error, g_steal_pointer(&cause));
    }
    return outcome;
}

static void advise_against_mount(Loader *self)
{
    const char *const *locations = self->request->locations;
    g_autofree char *origin =
        self->progress.size >= MIN_SIZE_FOR_ADVICE && !locations[1] && !self->request->base
            ? quern_sshfs_find_origin(locations[0])
            : NULL;
    if (!origin)
        return;
    self->quicker_location = quern_builder_keep_string(self->builder, origin);
    advise(self, g_strdup_printf(_("SSHFS sends every byte. This opens sooner as %s"), origin));
}

static gboolean read_file(Loader *self, const QuernProfileFile *file, GError **error)
{
    QuernFarOutcome outcome = read_on_far_host(self, file, error);
    if (outcome < QUERN_FAR_DECLINED)
        return outcome == QUERN_FAR_READ;
    gpointer parser = NULL;
    gboolean is_read = feed_file(self, file, &parser, error);
    if (parser)
        self->importer->free(parser);
    return is_read;
}

/* A file that the user did not name may be left out, if it has added nothing. */
static gboolean excuse(Loader *self, QuernProfileFile *file, const GError *error)
{
    gboolean is_empty = g_error_matches(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_EMPTY);
    gboolean is_foreign = g_error_matches(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_NOT_A_PROFILE);
    gboolean is_unreadable = g_error_matches(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_UNREADABLE);
    file->gave_nothing = is_empty || is_unreadable;
    if (file->role == QUERN_FILE_NAMED || file->role == QUERN_FILE_RUN_BASE)
        return file->role == QUERN_FILE_RUN_BASE && is_empty;
    if (is_unreadable)
        quern_builder_warn(self->builder, file->location, 0,
                           _("left out this file, which cannot be read"));
    else if (file->role == QUERN_FILE_RUN_DUMP && (is_empty || is_foreign))
        quern_builder_warn(
            self->builder, file->location, 0,
            _("left out this file: it is named like a dump of the run, but holds no profile"));
    return is_empty || is_foreign || is_unreadable ||
           g_error_matches(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_OTHER_RUN);
}

static const QuernPartHeader *get_header(const Loader *self, guint part)
{
    return &((QuernPart *)g_ptr_array_index(self->builder->parts, part))->header;
}

/* With separate threads, a run's base file stays empty, and the files beside it have its end. */
static gboolean has_ended_in_dumps(const Loader *self, const char *base)
{
    for (guint i = 0; i < self->builder->parts->len; i++)
        if (g_str_has_prefix(get_header(self, i)->file, base) && get_header(self, i)->ends_run)
            return TRUE;
    return FALSE;
}

static gboolean is_named_like_a_profile(const char *location)
{
    g_autofree char *name = g_path_get_basename(location);
    for (const QuernImporter *const *importer = quern_importers; *importer; importer++)
        if ((*importer)->name_mark && strstr(name, (*importer)->name_mark))
            return TRUE;
    return FALSE;
}

/* Of the files that were excused. A profiler makes its file at the start, and fills it at the end.
 */
static gboolean is_missed(const Loader *self, const QuernProfileFile *file)
{
    if (file->role == QUERN_FILE_OLDER_COPY ||
        (file->role == QUERN_FILE_IN_FOLDER && !is_named_like_a_profile(file->location)))
        return FALSE;
    return file->size > 0 || file->role == QUERN_FILE_RUN_DUMP ||
           !has_ended_in_dumps(self, file->location);
}

static void note_missing_file(Loader *self)
{
    for (guint i = 0; !self->missing_file && i < self->files->len; i++) {
        const QuernProfileFile *file = &g_array_index(self->files, QuernProfileFile, i);
        if (file->gave_nothing && is_missed(self, file))
            self->missing_file = quern_builder_keep_string(self->builder, file->location);
    }
}

/* Where a profiler always writes to one name, dumps of an earlier run stay beside the new ones. */
static void check_one_process(Loader *self, guint first_part)
{
    guint64 pid = get_header(self, self->builder->parts->len - 1)->pid;
    for (guint i = first_part; i < self->builder->parts->len; i++) {
        if (pid != 0 && get_header(self, i)->pid != 0 && get_header(self, i)->pid != pid) {
            quern_builder_warn(
                self->builder, get_header(self, i)->file, 0,
                _("this dump is from another process than the last one, perhaps an earlier "
                  "run; --alone leaves the dumps out"));
            return;
        }
    }
}

static gboolean is_in_base(const Loader *self, GHashTable *base_files, const char *location)
{
    g_autofree char *identity = self->request->base ? quern_profile_files_identify(location) : NULL;
    return identity && g_hash_table_contains(base_files, identity);
}

/* Reads the files that one location led to. */
static gboolean read_location(Loader *self, guint origin, GHashTable *base_files, GError **error)
{
    const char *location = self->request->locations[origin];
    guint first_part = self->builder->parts->len;
    guint n_dumps = 0;
    gboolean was_open = FALSE;
    gboolean has_current = FALSE;
    const char *older_copy = NULL;
    g_autoptr(GError) base_error = NULL;
    for (guint i = 0; i < self->files->len; i++) {
        QuernProfileFile *file = &g_array_index(self->files, QuernProfileFile, i);
        g_autoptr(GError) cause = NULL;
        if (file->origin != origin || self->interruption)
            continue;
        if (is_in_base(self, base_files, file->location)) {
            was_open = TRUE;
        } else if (file->role == QUERN_FILE_OLDER_COPY && (has_current || was_open)) {
            older_copy = older_copy ? older_copy : file->location;
        } else if (read_file(self, file, &cause)) {
            g_ptr_array_add(self->builder->files, g_strdup(file->location));
            n_dumps += file->role == QUERN_FILE_RUN_DUMP;
            has_current |= file->role == QUERN_FILE_IN_FOLDER;
        } else if (self->interruption && self->builder->parts->len > 0) {
            quern_builder_warn(self->builder, file->location, 0, self->interruption);
        } else if (self->interruption || !excuse(self, file, cause)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        } else if (file->role == QUERN_FILE_RUN_BASE) {
            base_error = g_steal_pointer(&cause);
        }
        self->size_of_finished += file->size;
    }
    if (older_copy)
        quern_builder_warn(self->builder, older_copy, 0,
                           _("left out this file, and any other that is named like an older copy"));
    self->n_dumps += n_dumps;
    if (n_dumps > 0 && !has_current)
        check_one_process(self, first_part);
    /* The dumps of an empty base file may have been named one by one. */
    if (self->builder->parts->len > first_part || self->interruption ||
        (base_error && self->request->locations[1]))
        return TRUE;
    if (was_open)
        return quern_load_error_set(error, QUERN_LOAD_ERROR_INVALID, location, 0,
                                    _("it is already part of the profile"));
    if (base_error)
        return quern_load_error_set(
            error, QUERN_LOAD_ERROR_EMPTY, location, 0,
            _("the file is empty; the costs of its run are in the numbered files beside it"));
    return quern_load_error_set(error, QUERN_LOAD_ERROR_EMPTY, location, 0,
                                _("there is no profile in this folder"));
}

/* A perf.data or a table that lies among the profiles of a folder is not one of them. */
static gboolean load_location(Loader *self, guint origin, GHashTable *base_files, GError **error)
{
    g_autoptr(GError) cause = NULL;
    guint64 size_before = self->size_of_finished;
    self->takes_all_formats = FALSE;
    if (read_location(self, origin, base_files, &cause))
        return TRUE;
    for (guint i = 0; cause->code == QUERN_LOAD_ERROR_EMPTY && i < self->files->len; i++) {
        const QuernProfileFile *file = &g_array_index(self->files, QuernProfileFile, i);
        self->takes_all_formats |= file->origin == origin && file->role == QUERN_FILE_IN_FOLDER;
    }
    self->size_of_finished = size_before;
    if (self->takes_all_formats)
        return read_location(self, origin, base_files, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

static guint64 add_up_sizes(const GArray *files)
{
    guint64 size = 0;
    for (guint i = 0; i < files->len; i++) {
        const QuernProfileFile *file = &g_array_index(files, QuernProfileFile, i);
        if (file->size == 0 && file->role == QUERN_FILE_NAMED)
            return 0;
        size += file->size;
    }
    return size;
}

static gint64 find_latest_time(char **paths)
{
    gint64 latest = 0;
    for (struct stat status; *paths; paths++)
        if (stat(*paths, &status) == 0 && S_ISREG(status.st_mode))
            latest =
                MAX(latest, status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000);
    return latest;
}

gboolean quern_load_connect(const char *const *locations, GCancellable *cancellable, GError **error)
{
    for (; *locations; locations++) {
        g_autoptr(GError) cause = NULL;
        if (!quern_location_connect(*locations, cancellable, &cause))
            return quern_load_error_set(error, QUERN_LOAD_ERROR_UNREADABLE, *locations, 0,
                                        quern_location_describe_error(cause));
    }
    return TRUE;
}

/* The load may change them. */
static GArray *find_files(const QuernLoadRequest *request, GCancellable *cancellable,
                          GError **error)
{
    if (request->files)
        return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(QuernProfileFile)),
                                   request->files->data, request->files->len);
    if (!quern_load_connect(request->locations, cancellable, error))
        return NULL;
    g_autoptr(GArray) files =
        quern_profile_files_find(request->locations, request->alone, cancellable, error);
    if (!files || !request->wants_one_run ||
        !quern_glance_finds_several(files, request->alone, cancellable))
        return g_steal_pointer(&files);
    quern_load_error_set(error, QUERN_LOAD_ERROR_SEVERAL_RUNS, request->locations[0], 0,
                         _("there are several profiles in this folder"));
    return NULL;
}

/* Sets @self up, and fills @builder. */
static gboolean load(Loader *self, const QuernLoadRequest *request, QuernBuilder *builder,
                     const GArray *files, GCancellable *cancellable, GError **error)
{
    g_autoptr(GHashTable) base_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; request->base && request->base->files[i]; i++)
        g_hash_table_add(base_files, quern_profile_files_identify(request->base->files[i]));
    builder->omissions = request->omissions;
    gint64 now = g_get_monotonic_time();
    *self = (Loader){.request = request,
                     .cancellable = cancellable,
                     .builder = builder,
                     .files = files,
                     .missing_file = request->base ? request->base->missing_file : NULL,
                     .progress.size = add_up_sizes(files),
                     .start_time = now,
                     .next_progress = now + PROGRESS_INTERVAL_US,
                     .next_snapshot = now + FIRST_SNAPSHOT_US};
    advise_against_mount(self);
    for (guint i = 0; request->locations[i]; i++)
        if (!load_location(self, i, base_files, error))
            return FALSE;
    return builder->parts->len > 0 ||
           quern_load_error_set(error, QUERN_LOAD_ERROR_EMPTY, request->locations[0], 0,
                                _("the file is empty"));
}

QuernBuilder *quern_load_into_builder(const QuernLoadRequest *request, GError **error)
{
    g_return_val_if_fail(request->locations[0] && !request->base && !request->on_snapshot, NULL);
    g_autoptr(GArray) files = find_files(request, NULL, error);
    g_autoptr(QuernBuilder) builder = quern_builder_new(NULL);
    builder->skips_identity = TRUE;
    Loader self;
    return files && load(&self, request, builder, files, NULL, error) && !self.interruption
               ? g_steal_pointer(&builder)
               : NULL;
}

QuernProfile *quern_load(const QuernLoadRequest *request, GCancellable *cancellable, GError **error)
{
    g_return_val_if_fail(request->locations[0], NULL);
    g_autoptr(GArray) files = find_files(request, cancellable, error);
    g_autoptr(QuernBuilder) builder = files ? quern_builder_new(request->base) : NULL;
    Loader self;
    if (!files || !load(&self, request, builder, files, cancellable, error))
        return NULL;
    note_missing_file(&self);
    QuernProfile *profile = describe_files(&self, quern_builder_finish(builder));
    if (files->len == 1 && !self.interruption && !request->base && !request->alone)
        profile->run_of_dump =
            quern_profile_files_find_run(profile->files[0], get_header(&self, 0)->pid, cancellable);
    profile->written = find_latest_time(profile->files);
    return profile;
}
