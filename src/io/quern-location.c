#include "io/quern-location.h"

#include "base/quern-basics.h"
#include "io/quern-ask.h"
#include "io/quern-ssh-file.h"

gboolean quern_location_is_stdin(const char *location)
{
    return g_str_equal(location, "-");
}

const char *quern_location_get_label(const char *location)
{
    return quern_location_is_stdin(location) ? _("standard input") : location;
}

gboolean quern_location_is_lasting(const char *location)
{
    return !quern_location_is_stdin(location) && !g_str_has_prefix(location, "/dev/fd/") &&
           !g_str_equal(location, "/dev/stdin") && !g_str_has_prefix(location, "/proc/");
}

static gboolean is_uri(const char *location)
{
    const char *scheme = g_uri_peek_scheme(location);
    return scheme && g_str_has_prefix(location + strlen(scheme), "://");
}

/* NULL if it is tidy. */
static char *tidy_uri(const char *uri)
{
    /* Or the name of a file, put after it, would be in the root folder. */
    if (g_str_equal(g_uri_peek_scheme(uri), "ssh") && !strchr(uri + strlen("ssh://"), '/'))
        return g_strconcat(uri, "/~/", NULL);
    return g_filename_from_uri(uri, NULL, NULL);
}

void quern_locations_tidy(char **locations)
{
    for (; locations && *locations; locations++) {
        char *tidy = is_uri(*locations) ? tidy_uri(*locations) : NULL;
        if (tidy) {
            g_free(*locations);
            *locations = tidy;
        }
    }
}

gboolean quern_locations_need_gvfs(char **locations)
{
    for (; locations && *locations; locations++)
        if (is_uri(*locations) && !g_str_equal(g_uri_peek_scheme(*locations), "ssh"))
            return TRUE;
    return FALSE;
}

GFile *quern_location_to_file(const char *location)
{
    if (is_uri(location)) {
        GFile *remote = quern_ssh_file_new_for_uri(location);
        return remote ? remote : g_file_new_for_uri(location);
    }
    g_autoptr(GFile) remote = quern_ssh_file_new_for_shorthand(location);
    /* The local VFS needs no session bus. */
    return remote && !g_file_test(location, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&remote)
               : g_vfs_get_file_for_path(g_vfs_get_local(), location);
}

const char *quern_location_get_path(const char *location)
{
    if (is_uri(location)) {
        const char *host = strstr(location, "://") + strlen("://");
        return host + strcspn(host, "/");
    }
    g_autoptr(GFile) file = quern_location_to_file(location);
    return g_file_is_native(file) ? location : quern_ssh_file_find_colon(location) + 1;
}

char *quern_location_dup_folder(const char *location)
{
    const char *slash = strrchr(location, '/');
    return g_strndup(location,
                     (gsize)((slash ? slash + 1 : quern_location_get_path(location)) - location));
}

static void ask_password(GMountOperation *operation, const char *message, const char *user,
                         const char *domain, GAskPasswordFlags flags)
{
    g_autofree char *password = quern_ask(message, FALSE);
    if (flags & G_ASK_PASSWORD_NEED_USERNAME)
        g_mount_operation_set_username(operation, user && *user ? user : g_get_user_name());
    g_mount_operation_set_domain(operation, domain);
    g_mount_operation_set_password(operation, password);
    g_mount_operation_reply(operation,
                            password ? G_MOUNT_OPERATION_HANDLED : G_MOUNT_OPERATION_ABORTED);
    g_signal_stop_emission_by_name(operation, "ask-password");
}

/* GVfs puts the choice that goes on first. */
static void ask_question(GMountOperation *operation, const char *message, char **choices)
{
    g_autofree char *answer = quern_ask(message, TRUE);
    g_mount_operation_set_choice(operation, 0);
    g_mount_operation_reply(operation,
                            answer ? G_MOUNT_OPERATION_HANDLED : G_MOUNT_OPERATION_ABORTED);
    g_signal_stop_emission_by_name(operation, "ask-question");
}

static void keep_result(GObject *file, GAsyncResult *result, gpointer kept)
{
    *(GAsyncResult **)kept = g_object_ref(result);
}

static gboolean mount(GFile *file, GCancellable *cancellable, GError **error)
{
    g_autoptr(GMainContext) context = g_main_context_new();
    g_autoptr(GMountOperation) operation = g_mount_operation_new();
    g_autoptr(GAsyncResult) result = NULL;
    g_signal_connect(operation, "ask-password", G_CALLBACK(ask_password), NULL);
    g_signal_connect(operation, "ask-question", G_CALLBACK(ask_question), NULL);
    g_main_context_push_thread_default(context);
    g_file_mount_enclosing_volume(file, G_MOUNT_MOUNT_NONE, operation, cancellable, keep_result,
                                  &result);
    while (!result)
        g_main_context_iteration(context, TRUE);
    g_main_context_pop_thread_default(context);
    return g_file_mount_enclosing_volume_finish(file, result, error);
}

gboolean quern_location_connect(const char *location, GCancellable *cancellable, GError **error)
{
    g_autoptr(GFile) file = quern_location_to_file(location);
    if (QUERN_IS_SSH_FILE(file))
        return quern_ssh_connect(quern_ssh_file_get_connection(QUERN_SSH_FILE(file)), TRUE,
                                 cancellable, error);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GFileInfo) info =
        g_file_is_native(file)
            ? NULL
            : g_file_query_info(file, G_FILE_ATTRIBUTE_STANDARD_TYPE, 0, cancellable, &cause);
    return info || !g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_NOT_MOUNTED) ||
           mount(file, cancellable, error);
}

const char *quern_location_describe_error(const GError *error)
{
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        return _("there is no such file");
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
        return _("you have no permission to read it");
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED))
        return _("this kind of address cannot be opened here; it needs GVfs and a session bus");
    return error->message;
}
