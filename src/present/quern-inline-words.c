#include "present/quern-inline-words.h"

#include "base/quern-text.h"
#include "code/quern-debuginfod.h"
#include "code/quern-language.h"
#include "code/quern-own-code.h"

char *quern_describe_inline_progress(const QuernInlineProgress *progress)
{
    g_autofree char *name = quern_text_printable(quern_path_get_name(progress->object));
    if (progress->n_fetched == 0)
        return g_strdup_printf(_("Reading the debug information of %s…"), name);
    g_autofree char *fetched = g_format_size(progress->n_fetched);
    g_autofree char *size = g_format_size(progress->size);
    return progress->size > 0
               ? g_strdup_printf(_("Fetching the debug information of %s: %s of %s"), name, fetched,
                                 size)
               : g_strdup_printf(_("Fetching the debug information of %s: %s"), name, fetched);
}

static char *explain_object(const QuernInlinedObject *object)
{
    g_autofree char *name = quern_text_printable(quern_path_get_name(object->path));
    switch (object->status) {
    case QUERN_DEBUG_LACKS_UNITS:
        return g_strdup_printf(_("Some .dwo files of %s are missing, and so are their inlined "
                                 "functions. Put them beside it."),
                               name);
    case QUERN_DEBUG_NO_BINARY:
        return g_strdup_printf(_("Inlined functions need the binary %s. Say where it is with a "
                                 "source folder or a sysroot."),
                               name);
    case QUERN_DEBUG_NOT_ELF:
        return g_strdup_printf(
            _("Inlined functions need an ELF binary, and %s cannot be read as one."), name);
    case QUERN_DEBUG_OTHER_BUILD:
        return g_strdup_printf(
            _("%s is not the build that was profiled. Record again to see its inlined functions."),
            name);
    default:
        return g_strdup_printf(
            quern_debuginfod_is_wanted()
                ? _("%s has no debug information, and no debuginfod server gave any. To see its "
                    "inlined functions, build it with -g, or install its debug package.")
                : _("%s has no debug information. To see its inlined functions, build it with -g, "
                    "install its debug package, or set DEBUGINFOD_URLS."),
            name);
    }
}

static char *explain_unplaced(const QuernInlinedObject *object)
{
    g_autofree char *name = quern_text_printable(quern_path_get_name(object->path));
    return g_strdup_printf(
        object->status == QUERN_DEBUG_OTHER_BUILD
            ? _("%s is not the build that was profiled. Record again to see its lines.")
        : object->status == QUERN_DEBUG_NO_BINARY
            ? _("The lines of these samples need the binary %s. Say where it is with a source "
                "folder or a sysroot.")
            : _("%s has no debug information. To see its lines, build it with -g, or install its "
                "debug package."),
        name);
}

char *quern_explain_lack_of_inlining(const QuernProfile *profile)
{
    gboolean is_sampled = (quern_profile_get_quirks(profile) & QUERN_QUIRK_SAMPLES) != 0;
    char *(*explain)(const QuernInlinedObject *) = is_sampled ? explain_unplaced : explain_object;
    if (is_sampled && !profile->inlining)
        return NULL;
    if (!quern_profile_can_be_inlined(profile))
        return g_strdup(quern_profile_may_be_valgrinds(profile)
                            ? _("Inlined functions need the cost of each instruction. Record with "
                                "valgrind --tool=callgrind --dump-instr=yes.")
                            : _("This profiler tells nothing of inlined functions."));
    g_return_val_if_fail(profile->inlining, NULL);
    const GArray *objects = profile->inlining->objects;
    for (guint i = 0; i < objects->len; i++) {
        const QuernInlinedObject *object = &g_array_index(objects, QuernInlinedObject, i);
        if (object->status != QUERN_DEBUG_READ && !quern_object_is_foreign(object->path))
            return explain(object);
    }
    /* The costliest may be a program that came with the system. */
    const QuernInlinedObject *first =
        objects->len > 0 ? &g_array_index(objects, QuernInlinedObject, 0) : NULL;
    return first && first->status != QUERN_DEBUG_READ &&
                   quern_inlining_count_read(profile->inlining) == 0
               ? explain(first)
               : NULL;
}

const char *quern_explain_uneven_inlining(void)
{
    return _("Inlined functions are not shown, since only one of the two profiles has its binary "
             "and debug information at hand.");
}
