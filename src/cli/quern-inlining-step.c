#include "cli/quern-inlining-step.h"

#include "cli/quern-output.h"
#include "present/quern-inline-words.h"
#include "settings/quern-settings.h"

#include <unistd.h>

static void show_progress(const QuernInlineProgress *progress, gpointer unused)
{
    g_autofree char *words = quern_describe_inline_progress(progress);
    quern_print_note("\r%s\033[K", words);
}

static QuernProfile *inline_one(const QuernChoices *choices, QuernProfile *profile)
{
    gboolean can_redraw = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    g_autoptr(GSettings) settings = quern_settings_new_if_stored();
    g_autoptr(QuernFinder) finder =
        quern_settings_make_finder(settings, &choices->search_paths, profile);
    QuernProfile *result = (choices->inlines ? quern_inline : quern_place_samples)(
        finder, can_redraw ? show_progress : NULL, NULL);
    g_autofree char *lack = quern_explain_lack_of_inlining(result);
    if (can_redraw)
        quern_print_note("\r\033[K");
    if (lack && choices->inlines)
        quern_complain(_("warning: %s"), lack);
    return result;
}

/* Samples get their lines in the same step. That is not worth a download unless code is shown. */
static gboolean needs_lines(const QuernChoices *choices, const QuernProfile *profile,
                            gboolean shows_code)
{
    return quern_profile_get_quirks(profile) & QUERN_QUIRK_SAMPLES && !choices->never_inlines &&
           quern_profile_can_be_inlined(profile) && (shows_code || !profile->is_remote);
}

void quern_cli_inline(const QuernChoices *choices, gboolean shows_code, QuernProfile **profile,
                      QuernProfile **old)
{
    if (!choices->inlines && !needs_lines(choices, *profile, shows_code))
        return;
    g_autoptr(QuernProfile) inlined = inline_one(choices, *profile);
    g_autoptr(QuernProfile) inlined_old = old ? inline_one(choices, *old) : NULL;
    if (old && !quern_inlinings_match(inlined, inlined_old)) {
        if (choices->inlines)
            quern_complain(_("warning: %s"), quern_explain_uneven_inlining());
        return;
    }
    g_set_object(profile, inlined);
    if (old)
        g_set_object(old, inlined_old);
}
