#include "code/quern-path.h"

#include "config.h"

char *quern_path_tidy(const char *path)
{
    g_auto(GStrv) components = g_strsplit_set(path, "/\\", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_null_terminated(8, NULL, TRUE);
    for (char **component = components; *component; component++) {
        if (g_str_equal(*component, "..") && kept->len > 0 &&
            !g_str_equal(kept->pdata[kept->len - 1], ".."))
            g_ptr_array_remove_index(kept, kept->len - 1);
        else if (**component && !g_str_equal(*component, "."))
            g_ptr_array_add(kept, *component);
    }
    g_autofree char *joined = g_strjoinv("/", (char **)kept->pdata);
    /* Windows programs spell one drive in both cases. */
    if (*joined && joined[1] == ':' && quern_path_is_foreign(path))
        *joined = g_ascii_toupper(*joined);
    gboolean is_absolute = *path == '/' || *path == '\\';
    return g_strconcat(is_absolute ? "/" : *joined ? "" : ".", joined, NULL);
}

gboolean quern_path_is_foreign(const char *path)
{
    gsize length = strspn(path, G_CSET_a_2_z G_CSET_A_2_Z);
    return g_str_has_prefix(path, "\\\\") ||
           (length > 0 && path[length] == ':' && strchr("/\\", path[length + 1]));
}

char *quern_path_expand(const char *path)
{
    GString *text = g_string_new(NULL);
    if (path[0] == '~' && (path[1] == '/' || path[1] == '\0')) {
        g_string_append(text, g_get_home_dir());
        path++;
    }
    while (*path) {
        gboolean is_braced = path[0] == '$' && path[1] == '{';
        const char *start = path + 1 + is_braced;
        gsize length =
            *path == '$' ? strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") : 0;
        g_autofree char *name =
            length > 0 && (!is_braced || start[length] == '}') ? g_strndup(start, length) : NULL;
        const char *value = name ? g_getenv(name) : NULL;
        if (value) {
            g_string_append(text, value);
            path = start + length + is_braced;
        } else {
            g_string_append_c(text, *path++);
        }
    }
    return g_string_free(text, FALSE);
}

const char *quern_path_skip_prefix(const char *path, const char *prefix)
{
    if (g_str_equal(prefix, "."))
        return *path == '/' || quern_path_is_foreign(path) ? NULL : path;
    if (!g_str_has_prefix(path, prefix))
        return NULL;
    const char *rest = path + strlen(prefix);
    return *rest == '/' ? rest + 1 : *rest == '\0' || g_str_equal(prefix, "/") ? rest : NULL;
}

/* The length of the first @length bytes without their last component and its slash. */
static gsize drop_component(const char *path, gsize length)
{
    const char *slash = memrchr(path, '/', length);
    return slash ? (gsize)(slash - path) : 0;
}

guint quern_path_count_shared_ending(const char *a, const char *b)
{
    guint count = 0;
    for (gsize i = strlen(a), j = strlen(b); i > 0 && j > 0 && a[i - 1] == b[j - 1];) {
        i--;
        j--;
        count += a[i] != '/' && (i == 0 || a[i - 1] == '/') && (j == 0 || b[j - 1] == '/');
    }
    return count;
}

void quern_path_infer_substitution(const char *recorded, const char *local, char **from, char **to)
{
    g_autofree char *old_path = quern_path_tidy(recorded);
    g_autofree char *new_path = quern_path_tidy(local);
    gsize old_length = strlen(old_path);
    gsize new_length = strlen(new_path);
    for (guint n = quern_path_count_shared_ending(old_path, new_path); n > 0; n--) {
        /* A substitution of "/" would be tried for every file of every profile. */
        if ((*old_path == '/' || quern_path_is_foreign(old_path)) &&
            drop_component(old_path, old_length) == 0)
            break;
        old_length = drop_component(old_path, old_length);
        new_length = drop_component(new_path, new_length);
    }
    *from = old_length > 0 ? g_strndup(old_path, old_length) : g_strdup(".");
    *to = new_length > 0 ? g_strndup(new_path, new_length) : g_strdup("/");
}

char *quern_build_program_path(const char *name)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = program ? g_path_get_dirname(program) : g_strdup(QUERN_BINDIR);
    return g_build_filename(folder, name, NULL);
}

char *quern_find_companion(const char *built, const char *installed, const char *configured)
{
    /* The tests lie one folder down in the build. */
    const char *const candidates[][3] = {
        {".", "build.ninja", built}, {"..", "build.ninja", built}, {"..", installed, installed}};
    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
        g_autofree char *folder = quern_build_program_path(candidates[i][0]);
        g_autofree char *sign = g_build_filename(folder, candidates[i][1], NULL);
        if (g_file_test(sign, G_FILE_TEST_EXISTS))
            return g_canonicalize_filename(candidates[i][2], folder);
    }
    return g_strdup(configured);
}
