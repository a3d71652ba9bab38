/* What a static quern-cli has in place of the files of a system. The linker sends calls of NAME to
 * __wrap_NAME, from the libraries too. The host's modules and locales are for another C library,
 * and could crash this one, so none is ever loaded. */
#include <curses.h>
#include <gio/gio.h>
#include <locale.h>
#include <sys/mman.h>
#include <unistd.h>

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

/* The C library's own ways to its modules and its locales. */
void *__libc_dlopen_mode(const char *file, int mode);
int __open_nocancel(const char *path, int flags, mode_t mode);

WRAP(__libc_dlopen_mode);
WRAP(__open_nocancel);
WRAP(g_mapped_file_new);
WRAP(g_module_supported);
WRAP(newterm);
WRAP(setlocale);
int quern_lack_mounts(void);

void *__wrap___libc_dlopen_mode(const char *file, int mode)
{
    return NULL;
}

gboolean __wrap_g_module_supported(void)
{
    return FALSE;
}

int quern_lack_mounts(void)
{
    return -1;
}

static GBytes *get_own_file(const char *name)
{
    g_autofree char *path = g_strconcat("/org/quern/static/", name, NULL);
    return g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
}

static int open_own_file(const char *name)
{
    g_autoptr(GBytes) bytes = get_own_file(name);
    int fd = memfd_create(name, MFD_CLOEXEC);
    (void)!pwrite(fd, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0);
    return fd;
}

int __wrap___open_nocancel(const char *path, int flags, mode_t mode)
{
    if (g_str_has_suffix(path, "/locale-archive"))
        return -1;
    return g_str_has_suffix(path, "/LC_CTYPE") ? open_own_file("LC_CTYPE")
                                               : __real___open_nocancel(path, flags, mode);
}

static gboolean wants_utf8(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (gsize i = 0; i < G_N_ELEMENTS(variables); i++)
        if (g_getenv(variables[i]) && *g_getenv(variables[i]))
            return strcasestr(g_getenv(variables[i]), ".utf") != NULL;
    return FALSE;
}

/* Of the user's locale, only its being UTF-8 counts. */
char *__wrap_setlocale(int category, const char *name)
{
    return name && !*name ? __real_setlocale(LC_CTYPE, wants_utf8() ? "C.UTF-8" : "C")
                          : __real_setlocale(category, name);
}

GMappedFile *__wrap_g_mapped_file_new(const char *path, gboolean writable, GError **error)
{
    if (!g_str_has_suffix(path, "/gschemas.compiled"))
        return __real_g_mapped_file_new(path, writable, error);
    int fd = open_own_file("gschemas.compiled");
    GMappedFile *file = g_mapped_file_new_from_fd(fd, writable, error);
    close(fd);
    return file;
}

/* A terminal that the host does not know is most likely an xterm. */
SCREEN *__wrap_newterm(const char *type, FILE *out, FILE *in)
{
    SCREEN *screen = __real_newterm(type, out, in);
    if (screen || !g_getenv("TERM") || g_str_equal(g_getenv("TERM"), "dumb"))
        return screen;
    g_autoptr(GBytes) entry = get_own_file("terminfo");
    g_autofree char *text = g_strdup(g_bytes_get_data(entry, NULL));
    g_setenv("TERMINFO", g_strstrip(text), TRUE);
    return __real_newterm("xterm-256color", out, in);
}
