/* Starting, turning and ending a comparison. */
#include "code/quern-path.h"
#include "tui/quern-browser-private.h"

enum {
    CHOOSE_FILE,
    CHOOSE_PREVIOUS,
    CHOOSE_SWAP,
    CHOOSE_STOP,
};

static void take_location(const char *text, QuernPromptEvent event, gpointer browser)
{
    QuernBrowser *self = browser;
    if (event != QUERN_PROMPT_ACCEPTED || !*text)
        return;
    g_autofree char *location = quern_path_expand(text);
    const char *const locations[] = {location, NULL};
    g_autoptr(GFile) file = quern_location_to_file(location);
    if (g_file_is_native(file) || quern_browser_connect(self, locations))
        quern_opener_open(self->opener, locations, QUERN_OPEN_BASELINE);
}

static void choose(guint choice, gpointer browser)
{
    QuernBrowser *self = browser;
    if (choice == CHOOSE_FILE)
        quern_browser_ask(self, quern_prompt_new(_("Compare with: "), TRUE, take_location, self));
    else if (choice == CHOOSE_PREVIOUS)
        quern_opener_compare_with_previous(self->opener);
    else if (choice == CHOOSE_SWAP)
        quern_session_swap_sides(self->session);
    else
        quern_session_set_baseline(self->session, NULL);
}

void quern_browser_offer_comparing(QuernBrowser *self)
{
    gboolean compares = quern_session_get_baseline(self->session) != NULL;
    gboolean has_previous = quern_opener_has_previous(self->opener);
    if (quern_opener_get_progress(self->opener))
        return;
    if (!compares && !has_previous) {
        choose(CHOOSE_FILE, self);
        return;
    }
    QuernPopup *popup = quern_popup_new(_("Compare"), choose, self);
    if (has_previous)
        quern_popup_add(popup, _("With the Previous Run"), CHOOSE_PREVIOUS, FALSE);
    if (compares) {
        quern_popup_add(popup, _("Swap Sides"), CHOOSE_SWAP, FALSE);
        quern_popup_add(popup, _("Stop Comparing"), CHOOSE_STOP, FALSE);
    }
    quern_popup_add(popup, _("With Another Profile…"), CHOOSE_FILE, FALSE);
    quern_browser_offer(self, popup);
}
