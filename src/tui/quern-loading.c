#include "tui/quern-loading.h"

#include "code/quern-path.h"

#include <unistd.h>

enum {
    CHOOSE_FILE,
    CHOOSE_PREVIOUS,
    CHOOSE_SWAP,
    CHOOSE_STOP,
};

gboolean quern_loading_connect(QuernLoading *self, const char *const *locations)
{
    g_autoptr(GFile) file = quern_location_to_file(locations[0]);
    if (g_file_is_native(file) && !locations[1])
        return TRUE;
    g_autoptr(GError) error = NULL;
    quern_terminal_lend();
    quern_load_connect(locations, NULL, &error);
    quern_terminal_reclaim();
    if (error)
        quern_dialogue_say(self->dialogue, error->message);
    return !error;
}

static void take_location(const char *text, QuernPromptEvent event, gpointer data)
{
    QuernLoading *self = data;
    if (event != QUERN_PROMPT_ACCEPTED || !*text)
        return;
    g_autofree char *location = quern_path_expand(text);
    const char *const locations[] = {location, NULL};
    if (quern_location_is_stdin(location) && isatty(STDIN_FILENO))
        quern_dialogue_say(self->dialogue, _("Standard input is the terminal."));
    else if (quern_loading_connect(self, locations))
        quern_opener_open(self->opener, locations, QUERN_OPEN_BASELINE);
}

static void choose_comparing(guint choice, gpointer data)
{
    QuernLoading *self = data;
    if (choice == CHOOSE_FILE)
        self->dialogue->prompt = quern_prompt_new(_("Compare with: "), TRUE, take_location, self);
    else if (choice == CHOOSE_PREVIOUS)
        quern_opener_compare_with_previous(self->opener);
    else if (choice == CHOOSE_SWAP)
        quern_session_swap_sides(quern_opener_get_session(self->opener));
    else
        quern_session_set_baseline(quern_opener_get_session(self->opener), NULL);
}

void quern_loading_offer_comparing(QuernLoading *self)
{
    gboolean compares = quern_session_get_baseline(quern_opener_get_session(self->opener)) != NULL;
    gboolean has_previous = quern_opener_has_previous(self->opener);
    if (quern_opener_get_progress(self->opener))
        return;
    if (!compares && !has_previous) {
        choose_comparing(CHOOSE_FILE, self);
        return;
    }
    QuernPopup *popup = quern_popup_new(_("Compare"), choose_comparing, self);
    if (has_previous)
        quern_popup_add(popup, _("With the Previous Run"), CHOOSE_PREVIOUS, FALSE);
    if (compares) {
        quern_popup_add(popup, _("Swap Sides"), CHOOSE_SWAP, FALSE);
        quern_popup_add(popup, _("Stop Comparing"), CHOOSE_STOP, FALSE);
    }
    quern_popup_add(popup, _("With Another Profile…"), CHOOSE_FILE, FALSE);
    self->dialogue->popup = popup;
}

void quern_loading_reload(QuernLoading *self)
{
    const QuernProfile *profile = quern_session_get_profile(quern_opener_get_session(self->opener));
    if (!quern_opener_can_reload(self->opener))
        quern_dialogue_say(self->dialogue,
                           profile->has_pipe ? _("A pipe cannot be read again.") : NULL);
    else if (!profile->is_remote ||
             quern_loading_connect(self, quern_opener_get_locations(self->opener)))
        quern_opener_reload(self->opener);
}
