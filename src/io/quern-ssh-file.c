#include "io/quern-ssh-file.h"

#include <archive.h>
#include <glib/gi18n.h>

struct _QuernSshFile {
    GObject parent_instance;
    QuernSsh *ssh;
    char *path; /* starts with "/", "~user", or "." in the home folder; so it is never an option */
};

static void init_file_interface(GFileIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(QuernSshFile, quern_ssh_file, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_FILE, init_file_interface))

/* The entries of a folder, each as "MODE SIZE TIME ./NAME/", since no name has a slash. The stat of
 * GNU and BusyBox is tried, and that of the BSDs; with neither there is only "MODE ./NAME/". */
#define LIST_FOLDER                                                                                \
    "cd \"$p\" || exit; export LC_ALL=C; "                                                         \
    "each() { find . ! -name . -prune -exec stat -L \"$@\" {} +; }; "                              \
    "if command -v find >/dev/null && stat -c %s . >/dev/null; then each -c '%A %s %.6Y %n/'; "    \
    "elif command -v find >/dev/null && stat -f %z . >/dev/null; then each -f '%Sp %z %Fm %N/'; "  \
    "else for f in * .[!.]* ..?*; do if [ -f \"./$f\" ]; then printf '%s ./%s/' - \"$f\"; "        \
    "elif [ -d \"./$f\" ]; then printf 'd ./%s/' \"$f\"; fi; done; fi"

G_DECLARE_FINAL_TYPE(QuernSshNames, quern_ssh_names, QUERN, SSH_NAMES, GFileEnumerator)

struct _QuernSshNames {
    GFileEnumerator parent_instance;
    GStrv names; /* each after its details */
    guint next;
};

G_DEFINE_FINAL_TYPE(QuernSshNames, quern_ssh_names, G_TYPE_FILE_ENUMERATOR)

static GFileType read_type(char mode)
{
    return mode == 'd'   ? G_FILE_TYPE_DIRECTORY
           : mode == '-' ? G_FILE_TYPE_REGULAR
                         : G_FILE_TYPE_SPECIAL;
}

static GFileInfo *next_name(GFileEnumerator *enumerator, GCancellable *cancellable, GError **error)
{
    QuernSshNames *self = QUERN_SSH_NAMES(enumerator);
    if (!self->names[self->next] || !self->names[self->next + 1])
        return NULL;
    char *details = g_strchug(self->names[self->next++]);
    g_auto(GStrv) words = g_strsplit(details, " ", -1);
    GFileInfo *info = g_file_info_new();
    g_file_info_set_name(info, self->names[self->next++]);
    g_file_info_set_file_type(info, read_type(*details));
    if (g_strv_length(words) < 4)
        return info;
    char *fraction = NULL;
    g_file_info_set_size(info, g_ascii_strtoll(words[1], NULL, 10));
    g_file_info_set_attribute_uint64(info, G_FILE_ATTRIBUTE_TIME_MODIFIED,
                                     g_ascii_strtoull(words[2], &fraction, 10));
    if (*fraction == '.' && fraction[strspn(fraction + 1, G_CSET_DIGITS) + 1] == '\0')
        g_file_info_set_attribute_uint32(
            info, G_FILE_ATTRIBUTE_TIME_MODIFIED_USEC,
            (guint32)(g_ascii_strtod(fraction, NULL) * G_USEC_PER_SEC + 1e-3));
    g_file_info_set_attribute_string(info, G_FILE_ATTRIBUTE_ETAG_VALUE, details);
    return info;
}

static gboolean close_names(GFileEnumerator *enumerator, GCancellable *cancellable, GError **error)
{
    g_clear_pointer(&QUERN_SSH_NAMES(enumerator)->names, g_strfreev);
    return TRUE;
}

static void quern_ssh_names_class_init(QuernSshNamesClass *klass)
{
    G_FILE_ENUMERATOR_CLASS(klass)->next_file = next_name;
    G_FILE_ENUMERATOR_CLASS(klass)->close_fn = close_names;
}

static void quern_ssh_names_init(QuernSshNames *self)
{
}

/* A file's bytes, compressed on the wire with zstd or gzip if the far end has either. It has the
 * connection to itself until its end, or until it is closed. */
G_DECLARE_FINAL_TYPE(QuernSshStream, quern_ssh_stream, QUERN, SSH_STREAM, GFileInputStream)

struct _QuernSshStream {
    GFileInputStream parent_instance;
    QuernSsh *ssh; /* NULL once the turn is given up */
    struct archive *archive;
    GCancellable *cancellable; /* of the read in progress */
    GError *error;
    gboolean has_ended;
};

G_DEFINE_FINAL_TYPE(QuernSshStream, quern_ssh_stream, G_TYPE_FILE_INPUT_STREAM)

static la_ssize_t receive(struct archive *archive, void *data, const void **bytes)
{
    QuernSshStream *self = data;
    if (!self->ssh)
        return self->error ? -1 : 0;
    gssize length = quern_ssh_read(self->ssh, bytes, self->cancellable, &self->error);
    if (length <= 0 && quern_ssh_end(g_steal_pointer(&self->ssh)) > 0)
        g_set_error_literal(&self->error, G_IO_ERROR, G_IO_ERROR_FAILED,
                            _("the other machine could not read it"));
    return self->error ? -1 : length;
}

static int open_archive(QuernSshStream *self)
{
    struct archive_entry *entry;
    self->archive = archive_read_new();
    archive_read_support_filter_zstd(self->archive);
    archive_read_support_filter_gzip(self->archive);
    archive_read_support_format_raw(self->archive);
    archive_read_support_format_empty(self->archive);
    int status = archive_read_open(self->archive, self, NULL, receive, NULL);
    return status == ARCHIVE_OK ? archive_read_next_header(self->archive, &entry) : status;
}

static gssize read_bytes(GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
                         GError **error)
{
    QuernSshStream *self = QUERN_SSH_STREAM(stream);
    self->cancellable = cancellable;
    int status = self->archive ? ARCHIVE_OK : open_archive(self);
    self->has_ended |= status == ARCHIVE_EOF;
    gssize length = self->has_ended        ? 0
                    : status == ARCHIVE_OK ? archive_read_data(self->archive, buffer, size)
                                           : -1;
    for (const void *padding; length == 0 && receive(NULL, self, &padding) > 0;)
        continue;
    if (length <= 0 && self->error)
        g_propagate_error(error, g_error_copy(self->error));
    else if (length < 0)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                            _("the compressed data is cut or damaged"));
    return length == 0 && self->error ? -1 : MAX(length, -1);
}

static gboolean close_stream(GInputStream *stream, GCancellable *cancellable, GError **error)
{
    QuernSshStream *self = QUERN_SSH_STREAM(stream);
    g_clear_pointer(&self->archive, archive_read_free);
    if (self->ssh)
        quern_ssh_end(g_steal_pointer(&self->ssh));
    g_clear_error(&self->error);
    return TRUE;
}

static void quern_ssh_stream_class_init(QuernSshStreamClass *klass)
{
    G_INPUT_STREAM_CLASS(klass)->read_fn = read_bytes;
    G_INPUT_STREAM_CLASS(klass)->close_fn = close_stream;
}

static void quern_ssh_stream_init(QuernSshStream *self)
{
}

/* The length of a leading "~user", which is safe to give a shell unquoted; or 0. */
static gsize measure_user(const char *path)
{
    if (*path != '~' || !(g_ascii_isalpha(path[1]) || path[1] == '_'))
        return 0;
    gsize length = 1 + strspn(path + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-@");
    return path[length] == '/' || path[length] == '\0' ? length : 0;
}

/* The shell looks a user up only if the name and the slash after it are bare. */
char *quern_ssh_file_quote_path(QuernSshFile *self)
{
    const char *path = self->path;
    gsize n_bare = measure_user(path);
    n_bare += n_bare > 0 && path[n_bare] == '/';
    g_autofree char *rest = path[n_bare] ? g_shell_quote(path + n_bare) : g_strdup("");
    return g_strdup_printf("%.*s%s", (int)n_bare, path, rest);
}

static GFile *new_file(QuernSsh *ssh, const char *path)
{
    QuernSshFile *self = g_object_new(QUERN_TYPE_SSH_FILE, NULL);
    gboolean is_home = g_str_equal(path, "~") || g_str_has_prefix(path, "~/");
    self->ssh = ssh;
    self->path = *path == '/' || g_str_equal(path, ".") || g_str_has_prefix(path, "./") ||
                         measure_user(path) > 0
                     ? g_strdup(path)
                     : g_build_filename(".", path + is_home, NULL);
    return G_FILE(self);
}

GFile *quern_ssh_file_new_for_uri(const char *uri)
{
    g_autofree char *user = NULL;
    g_autofree char *host = NULL;
    g_autofree char *path = NULL;
    int port;
    if (g_strcmp0(g_uri_peek_scheme(uri), "ssh") != 0 ||
        !g_uri_split(uri, G_URI_FLAGS_PARSE_RELAXED, NULL, &user, &host, &port, &path, NULL, NULL,
                     NULL) ||
        !host)
        return NULL;
    g_autofree char *login = g_strjoin("@", user ? user : host, user ? host : NULL, NULL);
    return new_file(quern_ssh_get(login, MAX(port, 0)), path + g_str_has_prefix(path, "/~"));
}

const char *quern_ssh_file_find_colon(const char *text)
{
    const char *bracket = text + strcspn(text, "[:/");
    const char *colon = *bracket == '[' ? strstr(bracket, "]:") : bracket;
    colon += colon && *colon == ']';
    return colon && *colon == ':' && colon != text ? colon : NULL;
}

GFile *quern_ssh_file_new_for_shorthand(const char *text)
{
    const char *colon = quern_ssh_file_find_colon(text);
    if (!colon)
        return NULL;
    g_autoptr(GString) host = g_string_new_len(text, colon - text);
    g_string_replace(host, "[", "", 1);
    g_string_replace(host, "]", "", 1);
    return new_file(quern_ssh_get(host->str, 0), colon + 1);
}

QuernSsh *quern_ssh_file_get_connection(QuernSshFile *self)
{
    g_return_val_if_fail(QUERN_IS_SSH_FILE(self), NULL);
    return self->ssh;
}

/* @script has the path as $p. */
static char *run(GFile *file, const char *script, GCancellable *cancellable, GError **error)
{
    g_autofree char *path = quern_ssh_file_quote_path(QUERN_SSH_FILE(file));
    g_autofree char *command = g_strdup_printf("p=%s; %s", path, script);
    return quern_ssh_run(QUERN_SSH_FILE(file)->ssh, command, cancellable, error);
}

static GFileInfo *query_info(GFile *file, const char *attributes, GFileQueryInfoFlags flags,
                             GCancellable *cancellable, GError **error)
{
    g_autofree char *line = run(
        file, "if [ -r \"$p\" ]; then LC_ALL=C ls -dLln \"$p\"; elif [ -e \"$p\" ]; then echo; fi",
        cancellable, error);
    if (line && strlen(line) <= 1)
        g_set_error_literal(error, G_IO_ERROR,
                            *line ? G_IO_ERROR_PERMISSION_DENIED : G_IO_ERROR_NOT_FOUND,
                            g_strerror(*line ? EACCES : ENOENT));
    if (!line || strlen(line) <= 1)
        return NULL;
    const char *size = line;
    for (guint field = 0; field < 4; field++) {
        size += strcspn(size, " ");
        size += strspn(size, " ");
    }
    g_autofree char *tag = g_compute_checksum_for_string(G_CHECKSUM_MD5, line, -1);
    GFileInfo *info = g_file_info_new();
    g_file_info_set_file_type(info, read_type(*line));
    g_file_info_set_size(info, g_ascii_strtoll(size, NULL, 10));
    g_file_info_set_attribute_string(info, G_FILE_ATTRIBUTE_ETAG_VALUE, tag);
    return info;
}

static GFileEnumerator *enumerate_children(GFile *file, const char *attributes,
                                           GFileQueryInfoFlags flags, GCancellable *cancellable,
                                           GError **error)
{
    g_autofree char *names = run(file, LIST_FOLDER, cancellable, error);
    QuernSshNames *list =
        names ? g_object_new(quern_ssh_names_get_type(), "container", file, NULL) : NULL;
    if (list)
        list->names = g_strsplit(names, "/", -1);
    return (GFileEnumerator *)list;
}

static GFileInputStream *read_file(GFile *file, GCancellable *cancellable, GError **error)
{
    QuernSsh *ssh = QUERN_SSH_FILE(file)->ssh;
    g_autofree char *path = quern_ssh_file_quote_path(QUERN_SSH_FILE(file));
    /* Levels that keep up with a fast link. */
    g_autofree char *command =
        g_strdup_printf("exec <%s && if command -v zstd >/dev/null; then zstd -qc; elif command "
                        "-v gzip >/dev/null; then gzip -1 -c; else cat; fi",
                        path);
    if (!quern_ssh_begin(ssh, command, cancellable, error))
        return NULL;
    QuernSshStream *self = g_object_new(quern_ssh_stream_get_type(), NULL);
    self->ssh = ssh;
    return G_FILE_INPUT_STREAM(self);
}

static char *get_uri(GFile *file)
{
    QuernSshFile *self = QUERN_SSH_FILE(file);
    const char *start = *self->path == '.' ? "/~" : *self->path == '~' ? "/" : "";
    g_autofree char *path = g_strconcat(start, self->path + (*self->path == '.'), NULL);
    return quern_ssh_dup_uri(self->ssh, "ssh", path);
}

static char *get_parse_name(GFile *file)
{
    QuernSshFile *self = QUERN_SSH_FILE(file);
    const char *host = quern_ssh_get_host(self->ssh);
    if (quern_ssh_get_port(self->ssh) > 0 || strchr(host, ':'))
        return get_uri(file);
    gboolean has_idle_dot = g_str_has_prefix(self->path, "./") && self->path[2] != '~';
    return g_strconcat(host, ":", self->path + (has_idle_dot ? 2 : 0), NULL);
}

static GFile *resolve_relative_path(GFile *file, const char *path)
{
    QuernSshFile *self = QUERN_SSH_FILE(file);
    g_autofree char *whole =
        *path == '/' ? g_strdup(path) : g_build_filename(self->path, path, NULL);
    return new_file(self->ssh, whole);
}

static GFile *get_parent(GFile *file)
{
    g_autofree char *folder = g_path_get_dirname(QUERN_SSH_FILE(file)->path);
    return new_file(QUERN_SSH_FILE(file)->ssh, folder);
}

static char *get_basename(GFile *file)
{
    return g_path_get_basename(QUERN_SSH_FILE(file)->path);
}

static guint hash(GFile *file)
{
    return g_str_hash(QUERN_SSH_FILE(file)->path);
}

static gboolean equal(GFile *a, GFile *b)
{
    return QUERN_SSH_FILE(a)->ssh == QUERN_SSH_FILE(b)->ssh &&
           g_str_equal(QUERN_SSH_FILE(a)->path, QUERN_SSH_FILE(b)->path);
}

static gboolean is_native(GFile *file)
{
    return FALSE;
}

static char *get_path(GFile *file)
{
    return NULL;
}

static void init_file_interface(GFileIface *iface)
{
    iface->hash = hash;
    iface->equal = equal;
    iface->is_native = is_native;
    iface->get_path = get_path;
    iface->get_basename = get_basename;
    iface->get_uri = get_uri;
    iface->get_parse_name = get_parse_name;
    iface->get_parent = get_parent;
    iface->resolve_relative_path = resolve_relative_path;
    iface->query_info = query_info;
    iface->enumerate_children = enumerate_children;
    iface->read_fn = read_file;
}

static void quern_ssh_file_finalize(GObject *object)
{
    g_free(QUERN_SSH_FILE(object)->path);
    G_OBJECT_CLASS(quern_ssh_file_parent_class)->finalize(object);
}

static void quern_ssh_file_class_init(QuernSshFileClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = quern_ssh_file_finalize;
}

static void quern_ssh_file_init(QuernSshFile *self)
{
}
