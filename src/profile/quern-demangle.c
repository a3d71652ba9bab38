#include "profile/quern-demangle.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

/* Back references let a short symbol stand for gigabytes. */
enum {
    MAX_LENGTH = 64 * 1024
};

typedef struct {
    GString *text;
    jmp_buf
        escape; /* the demanglers have no other way to stop, and keep their state on the stack */
} Output;

static void append(const char *piece, size_t length, void *data)
{
    Output *output = data;
    if (g_string_append_len(output->text, piece, (gssize)length)->len > MAX_LENGTH)
        longjmp(output->escape, 1);
}

static gboolean write_name(const char *symbol, Output *output)
{
    if (setjmp(output->escape))
        return FALSE;
    /* Rust's older symbols are valid C++ too, so Rust comes first. */
    if (rust_demangle_callback(symbol, 0, append, output))
        return TRUE;
    g_string_truncate(output->text, 0);
    return cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_ANSI, append, output);
}

char *quern_demangle(const char *symbol)
{
    if (!quern_may_be_mangled(symbol))
        return NULL;
    /* macOS adds an underscore, and the linker "@plt" or "@@VERSION". */
    symbol += symbol[1] == '_';
    g_autofree char *bare = g_strndup(symbol, strcspn(symbol, "@"));
    Output output = {.text = g_string_new(NULL)};
    gboolean is_written = write_name(bare, &output);
    return g_string_free(g_string_append(output.text, symbol + strlen(bare)), !is_written);
}
