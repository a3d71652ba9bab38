#include "import/quern-loader.h"

#include "import/callgrind/quern-parser.h"
#include "import/quern-input.h"
#include "io/quern-sources.h"

#include <sys/stat.h>

enum {
    PROGRESS_INTERVAL_US = 50 * 1000,
    FIRST_SNAPSHOT_US = 80 * 1000,
    SNAPSHOT_INTERVAL_US = 500 * 1000,
    /* Snapshots grow with the profile; they may take one part in this many of the time. */
    SNAPSHOT_SHARE = 20,
    /* More would wait for the one thread that names and sums. */
    MAX_HELPERS = 3,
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
    QuernLayout layout; /* the latest, since the files of a run are alike */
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
    /* Near the end, a further snapshot would only hold up the whole figures. */
    gboolean is_worth =
        !self->has_shown || progress->seconds_left < 0 || progress->seconds_left > 1;
    if (request->on_snapshot && now >= self->next_snapshot && self->has_news && is_worth &&
        self->builder->nodes->len > 0) {
        g_autoptr(QuernProfile) snapshot = quern_builder_snapshot(self->builder);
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

static gboolean parse_source(Loader *self, const QuernSource *source, GError **error)
{
    g_autoptr(QuernParser) parser =
        quern_parser_new(self->builder, quern_location_get_label(source->location));
    g_autoptr(QuernInput) input =
        quern_input_open(source->location, count_helpers(self->request), self->layout);
    /* Beside callgrind.out, callgrind.out.4711 is more likely process 4711 than dump 4711. */
    quern_parser_refuse_pid(parser, source->dump > 1 ? source->dump : 0);

    while (!g_cancellable_set_error_if_cancelled(self->cancellable, error)) {
        QuernInputBlock block;
        QuernLayout layout = quern_parser_get_layout(parser);
        self->layout = layout != 0 ? layout : self->layout;
        switch (quern_input_next(input, layout, &block)) {
        case QUERN_INPUT_LINES:
            if (!quern_parser_feed(parser, block.text, block.length, block.digest, error))
                return FALSE;
            self->progress.n_read = self->size_of_finished + block.n_read;
            self->has_news = TRUE;
            if (layout != 0)
                quern_builder_split_names(self->builder);
            break;
        case QUERN_INPUT_WAITING:
            break;
        case QUERN_INPUT_END:
            return quern_parser_finish(
                parser, block.n_read < source->size ? _("the file shrank while it was read") : NULL,
                error);
        case QUERN_INPUT_FAILED:
            if (block.is_cut_off)
                self->builder->interruption =
                    quern_builder_keep_text(self->builder, block.cause, strlen(block.cause));
            return quern_parser_finish(parser, block.cause, error);
        case QUERN_INPUT_LINE_TOO_LONG:
            return quern_parser_refuse_long_line(parser, block.text, block.length, error);
        }
        report(self);
    }
    return FALSE;
}

static void warn_about(Loader *self, const char *location, const char *message)
{
    quern_builder_warn(self->builder,
                       quern_builder_keep_text(self->builder, location, strlen(location)), 0,
                       message);
}

/* A file that the user did not name may be left out, if it has added nothing. */
static gboolean excuse(Loader *self, QuernSource *source, const GError *error)
{
    gboolean is_empty = g_error_matches(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_EMPTY);
    gboolean is_foreign = g_error_matches(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_NOT_A_PROFILE);
    gboolean is_unreadable = g_error_matches(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_UNREADABLE);
    source->gave_nothing = is_empty || is_unreadable;
    if (source->role == QUERN_SOURCE_NAMED || source->role == QUERN_SOURCE_RUN_BASE)
        return source->role == QUERN_SOURCE_RUN_BASE && is_empty;
    if (is_unreadable)
        warn_about(self, source->location, _("left out this file, which cannot be read"));
    else if (source->role == QUERN_SOURCE_RUN_DUMP && (is_empty || is_foreign))
        warn_about(
            self, source->location,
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
        if (g_str_has_prefix(get_header(self, i)->source, base) &&
            g_strcmp0(get_header(self, i)->trigger, "Program termination") == 0)
            return TRUE;
    return FALSE;
}

/* Of the files that were excused. A profiler makes its file at the start, and fills it at the end.
 */
static gboolean is_missed(const Loader *self, const QuernSource *source, gboolean is_empty)
{
    g_autofree char *name = g_path_get_basename(source->location);
    if (source->role == QUERN_SOURCE_OLDER_COPY ||
        (source->role == QUERN_SOURCE_IN_FOLDER && !strstr(name, "grind.")))
        return FALSE;
    return !is_empty || source->role == QUERN_SOURCE_RUN_DUMP ||
           !has_ended_in_dumps(self, source->location);
}

static void note_missing_file(Loader *self, const GArray *sources)
{
    for (guint i = 0; !self->builder->missing_file && i < sources->len; i++) {
        const QuernSource *source = &g_array_index(sources, QuernSource, i);
        if (source->gave_nothing && is_missed(self, source, source->size == 0))
            self->builder->missing_file =
                quern_builder_keep_text(self->builder, source->location, strlen(source->location));
    }
}

/* With a fixed --callgrind-out-file, dumps of an earlier run stay beside the new ones. */
static void check_one_process(Loader *self, guint first_part)
{
    guint64 pid = get_header(self, self->builder->parts->len - 1)->pid;
    for (guint i = first_part; i < self->builder->parts->len; i++) {
        if (pid != 0 && get_header(self, i)->pid != 0 && get_header(self, i)->pid != pid) {
            warn_about(self, get_header(self, i)->source,
                       _("this dump is from another process than the last one, perhaps an earlier "
                         "run; --alone leaves the dumps out"));
            return;
        }
    }
}

static gboolean is_in_base(const Loader *self, GHashTable *base_files, const char *location)
{
    g_autofree char *identity = self->request->base ? quern_sources_identify(location) : NULL;
    return identity && g_hash_table_contains(base_files, identity);
}

/* Reads the sources that one location led to. */
static gboolean load_location(Loader *self, const GArray *sources, guint origin,
                              GHashTable *base_files, GError **error)
{
    const char *location = self->request->locations[origin];
    guint first_part = self->builder->parts->len;
    guint n_dumps = 0;
    gboolean was_open = FALSE;
    gboolean has_current = FALSE;
    const char *older_copy = NULL;
    g_autoptr(GError) base_error = NULL;
    for (guint i = 0; i < sources->len; i++) {
        QuernSource *source = &g_array_index(sources, QuernSource, i);
        g_autoptr(GError) cause = NULL;
        if (source->origin != origin || self->builder->interruption)
            continue;
        if (is_in_base(self, base_files, source->location)) {
            was_open = TRUE;
        } else if (source->role == QUERN_SOURCE_OLDER_COPY && (has_current || was_open)) {
            older_copy = older_copy ? older_copy : source->location;
        } else if (parse_source(self, source, &cause)) {
            g_ptr_array_add(self->builder->sources, g_strdup(source->location));
            n_dumps += source->role == QUERN_SOURCE_RUN_DUMP;
            has_current |= source->role == QUERN_SOURCE_IN_FOLDER;
        } else if (self->builder->interruption && self->builder->parts->len > 0) {
            warn_about(self, source->location, self->builder->interruption);
        } else if (self->builder->interruption || !excuse(self, source, cause)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        } else if (source->role == QUERN_SOURCE_RUN_BASE) {
            base_error = g_steal_pointer(&cause);
        }
        self->size_of_finished += source->size;
    }
    if (older_copy)
        warn_about(self, older_copy,
                   _("left out this file, and any other that is named like an older copy"));
    self->builder->n_run_sources += n_dumps;
    if (n_dumps > 0)
        check_one_process(self, first_part);
    /* The dumps of an empty base file may have been named one by one. */
    if (self->builder->parts->len > first_part || self->builder->interruption ||
        (base_error && self->request->locations[1]))
        return TRUE;
    if (was_open)
        return quern_load_error_set(error, QUERN_LOAD_ERROR_INVALID, location, 0, "%s",
                                    _("it is already part of the profile"));
    if (base_error)
        return quern_load_error_set(
            error, QUERN_LOAD_ERROR_EMPTY, location, 0, "%s",
            _("the file is empty; the costs of its run are in the numbered files beside it"));
    return quern_load_error_set(error, QUERN_LOAD_ERROR_EMPTY, location, 0, "%s",
                                _("there is no profile in this folder"));
}

static guint64 add_up_sizes(const GArray *sources)
{
    guint64 size = 0;
    for (guint i = 0; i < sources->len; i++) {
        const QuernSource *source = &g_array_index(sources, QuernSource, i);
        if (source->size == 0 && source->role == QUERN_SOURCE_NAMED)
            return 0;
        size += source->size;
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
            return quern_load_error_set(error, QUERN_LOAD_ERROR_UNREADABLE, *locations, 0, "%s",
                                        quern_location_describe_error(cause));
    }
    return TRUE;
}

QuernProfile *quern_load(const QuernLoadRequest *request, GCancellable *cancellable, GError **error)
{
    if (!quern_load_connect(request->locations, cancellable, error))
        return NULL;
    g_autoptr(GArray) sources =
        quern_sources_find(request->locations, request->alone, cancellable, error);
    if (!sources)
        return NULL;
    g_autoptr(GHashTable) base_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; request->base && request->base->sources[i]; i++)
        g_hash_table_add(base_files, quern_sources_identify(request->base->sources[i]));

    g_autoptr(QuernBuilder) builder = quern_builder_new(request->base);
    g_autoptr(GFile) first = quern_location_to_file(request->locations[0]);
    builder->skips_call_logs = request->skips_call_logs;
    builder->stamp = request->base ? 0 : quern_sources_stamp(sources);
    builder->is_remote = request->base ? request->base->is_remote : !g_file_is_native(first);
    for (guint i = 0; i < sources->len; i++)
        builder->has_pipe |= g_array_index(sources, QuernSource, i).is_pipe;
    builder->has_pipe |= request->base && request->base->has_pipe;
    gint64 now = g_get_monotonic_time();
    Loader self = {.request = request,
                   .cancellable = cancellable,
                   .builder = builder,
                   .progress.size = add_up_sizes(sources),
                   .start_time = now,
                   .next_progress = now + PROGRESS_INTERVAL_US,
                   .next_snapshot = now + FIRST_SNAPSHOT_US};
    for (guint i = 0; request->locations[i]; i++)
        if (!load_location(&self, sources, i, base_files, error))
            return NULL;
    if (builder->parts->len == 0) {
        quern_load_error_set(error, QUERN_LOAD_ERROR_EMPTY, request->locations[0], 0, "%s",
                             _("the file is empty"));
        return NULL;
    }
    if (sources->len == 1 && !builder->interruption && !request->base && !request->alone)
        builder->run_of_dump = quern_sources_find_run(builder->sources->pdata[0],
                                                      get_header(&self, 0)->pid, cancellable);
    note_missing_file(&self, sources);
    QuernProfile *profile = quern_builder_finish(builder);
    profile->written = find_latest_time(profile->sources);
    return profile;
}
