#include "code/quern-debuginfod.h"

#include <elfutils/debuginfod.h>
#include <gmodule.h>
#include <unistd.h>

/* It brings curl and TLS with it, so it is not linked: every command would start more slowly. */
static struct {
    __typeof__(debuginfod_begin) *begin;
    __typeof__(debuginfod_end) *end;
    __typeof__(debuginfod_set_progressfn) *set_progressfn;
    __typeof__(debuginfod_find_debuginfo) *find_debuginfo;
    __typeof__(debuginfod_find_source) *find_source;
} library;

static _Thread_local struct {
    QuernFetchFunc func;
    gpointer user_data;
} listener;

#define LOAD(module, name) g_module_symbol(module, "debuginfod_" #name, (gpointer *)&library.name)

static gpointer load_library(gpointer unused)
{
    GModule *module = g_module_open("libdebuginfod.so.1", G_MODULE_BIND_LOCAL);
    return module && LOAD(module, begin) && LOAD(module, end) && LOAD(module, set_progressfn) &&
                   LOAD(module, find_debuginfo) && LOAD(module, find_source)
               ? module
               : NULL;
}

gboolean quern_debuginfod_is_wanted(void)
{
    const char *servers = g_getenv(DEBUGINFOD_URLS_ENV_VAR);
    return servers && *servers;
}

static int follow_progress(debuginfod_client *client, long n_fetched, long size)
{
    if (listener.func)
        listener.func((guint64)MAX(n_fetched, 0), (guint64)MAX(size, 0), listener.user_data);
    return quern_is_cancelled();
}

static char *fetch(const char *build_id, const char *source)
{
    static GOnce loading = G_ONCE_INIT;
    debuginfod_client *client = *build_id && quern_debuginfod_is_wanted() &&
                                        !quern_is_cancelled() &&
                                        g_once(&loading, load_library, NULL)
                                    ? library.begin()
                                    : NULL;
    if (!client)
        return NULL;
    const guint8 *id = (const guint8 *)build_id;
    char *path = NULL;
    library.set_progressfn(client, follow_progress);
    int fd = source ? library.find_source(client, id, 0, source, &path)
                    : library.find_debuginfo(client, id, 0, &path);
    library.end(client);
    if (fd >= 0)
        close(fd);
    return fd >= 0 ? path : NULL;
}

char *quern_debuginfod_fetch_debug_file(const char *build_id, QuernFetchFunc on_progress,
                                        gpointer user_data)
{
    listener.func = on_progress;
    listener.user_data = user_data;
    char *path = fetch(build_id, NULL);
    listener.func = NULL;
    return path;
}

char *quern_debuginfod_fetch_source(const char *build_id, const char *path)
{
    return fetch(build_id, path);
}
