#include "draw/quern-web-page.h"

#include "draw/quern-export.h"
#include "draw/quern-web-data.h"

/* From data/web-page. Calling it keeps the resources in a static library. */
GResource *quern_web_get_resource(void);

enum {
    MAX_DATA_BYTES = 4500 * 1000,
    MAX_SCALE = 64,
};

gboolean quern_web_page_fits_name(const char *name)
{
    const char *ending = strrchr(name, '.');
    return ending &&
           (g_ascii_strcasecmp(ending, ".html") == 0 || g_ascii_strcasecmp(ending, ".htm") == 0);
}

/* Inside a script element, "<" is the one character that can end it. */
static int append_json(const char *bytes, size_t length, void *text)
{
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '<')
            g_string_append(text, "\\u003c");
        else
            g_string_append_c(text, bytes[i]);
    }
    return 0;
}

static char *write_data(const QuernViewContext *context, QuernFinder *finder)
{
    GString *text = g_string_new(NULL);
    for (guint scale = 1; scale == 1 || (text->len > MAX_DATA_BYTES && scale <= MAX_SCALE);
         scale *= 2) {
        json_t *data = quern_web_data_new(context, finder, scale);
        json_dump_callback(data, append_json, g_string_truncate(text, 0),
                           JSON_COMPACT | JSON_REAL_PRECISION(6));
        json_decref(data);
    }
    return g_string_free(text, FALSE);
}

static char *read_resource(const char *name)
{
    g_autofree char *path = g_strconcat("/org/quern/web-page/", name, NULL);
    g_autoptr(GBytes) bytes = g_resource_lookup_data(quern_web_get_resource(), path, 0, NULL);
    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

/* The page's policy lets this script run, and no other. */
static char *hash_script(const char *script)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize length = sizeof digest;
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &length);
    return g_base64_encode(digest, length);
}

gboolean quern_web_page_export(const QuernViewContext *context, QuernFinder *finder, GFile *file,
                               GError **error)
{
    g_autofree char *frame = read_resource("page.html");
    g_autofree char *style = read_resource("page.css");
    g_autofree char *script = read_resource("page.js");
    g_autofree char *hash = hash_script(script);
    g_autofree char *data = write_data(context, finder);
    GString *page = g_string_new(frame);
    g_string_replace(page, "@HASH@", hash, 1);
    g_string_replace(page, "@STYLE@", style, 1);
    g_string_replace(page, "@SCRIPT@", script, 1);
    g_autofree char *apology =
        g_markup_escape_text(_("This page needs JavaScript. It loads nothing from a network."), -1);
    g_string_replace(page, "@NOSCRIPT@", apology, 1);
    /* Last, since it may hold any of those words. */
    g_string_replace(page, "@DATA@", data, 1);
    g_autoptr(GBytes) bytes = g_string_free_to_bytes(page);
    return quern_export_write(context->costs, file, bytes, error);
}
