#include "io/quern-ssh-file.h"

#include "io/quern-ssh-stream.h"

#include <glib/gi18n.h>

struct _QuernSshFile {
    GObject parent_instance;
    QuernSsh *ssh;
    char *path; /* starts with "/", "~user", or "." in the home folder; so it is never an option */
};

static void init_file_interface(GFileIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(QuernSshFile, quern_ssh_file, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_FILE, init_file_interface))

/* The names in a folder. Their sizes would take a process each, so they are left out. */
G_DECLARE_FINAL_TYPE(QuernSshNames, quern_ssh_names, QUERN, SSH_NAMES, GFileEnumerator)

struct _QuernSshNames {
    GFileEnumerator parent_instance;
    GStrv names;
    guint next;
};

G_DEFINE_FINAL_TYPE(QuernSshNames, quern_ssh_names, G_TYPE_FILE_ENUMERATOR)

static GFileInfo *next_name(GFileEnumerator *enumerator, GCancellable *cancellable, GError **error)
{
    QuernSshNames *self = QUERN_SSH_NAMES(enumerator);
    if (!self->names[self->next] || !*self->names[self->next])
        return NULL;
    GFileInfo *info = g_file_info_new();
    g_file_info_set_name(info, self->names[self->next++]);
    g_file_info_set_file_type(info, G_FILE_TYPE_REGULAR);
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

/* The length of a leading "~user", which is safe to give a shell unquoted; or 0. */
static gsize measure_user(const char *path)
{
    if (*path != '~' || !(g_ascii_isalpha(path[1]) || path[1] == '_'))
        return 0;
    gsize length = 1 + strspn(path + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-@");
    return path[length] == '/' || path[length] == '\0' ? length : 0;
}

/* The shell looks a user up only if the name and the slash after it are bare. */
static char *quote_path(GFile *file)
{
    const char *path = QUERN_SSH_FILE(file)->path;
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

GFile *quern_ssh_file_new_for_shorthand(const char *text)
{
    const char *bracket = text + strcspn(text, "[:/");
    const char *colon = *bracket == '[' ? strstr(bracket, "]:") : bracket;
    colon += colon && *colon == ']';
    if (!colon || *colon != ':' || colon == text)
        return NULL;
    g_autoptr(GString) host = g_string_new_len(text, colon - text);
    g_string_replace(host, "[", "", 1);
    g_string_replace(host, "]", "", 1);
    return new_file(quern_ssh_get(host->str, 0), colon + 1);
}

QuernSsh *quern_ssh_file_get_connection(QuernSshFile *self)
{
    return self->ssh;
}

/* @script has the path as $p. */
static char *run(GFile *file, const char *script, GCancellable *cancellable, GError **error)
{
    g_autofree char *path = quote_path(file);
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
    g_file_info_set_file_type(info, *line == 'd'   ? G_FILE_TYPE_DIRECTORY
                                    : *line == '-' ? G_FILE_TYPE_REGULAR
                                                   : G_FILE_TYPE_SPECIAL);
    g_file_info_set_size(info, g_ascii_strtoll(size, NULL, 10));
    g_file_info_set_attribute_string(info, G_FILE_ATTRIBUTE_ETAG_VALUE, tag);
    return info;
}

static GFileEnumerator *enumerate_children(GFile *file, const char *attributes,
                                           GFileQueryInfoFlags flags, GCancellable *cancellable,
                                           GError **error)
{
    g_autofree char *names =
        run(file, "cd \"$p\" && for f in * .*; do [ -f \"./$f\" ] && printf '%s/' \"$f\"; done",
            cancellable, error);
    QuernSshNames *list =
        names ? g_object_new(quern_ssh_names_get_type(), "container", file, NULL) : NULL;
    if (list)
        list->names = g_strsplit(names, "/", -1);
    return (GFileEnumerator *)list;
}

static GFileInputStream *read_file(GFile *file, GCancellable *cancellable, GError **error)
{
    g_autofree char *path = quote_path(file);
    return quern_ssh_stream_open(QUERN_SSH_FILE(file)->ssh, path, cancellable, error);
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
