#include "tui/quern-listing-pane.h"

#include "base/quern-text.h"
#include "code/quern-editor-command.h"
#include "code/quern-local-file.h"
#include "code/quern-path.h"
#include "session/quern-listing-model.h"
#include "tui/quern-listing-draw.h"

enum {
    SIDEWAYS_STEP = 8
};

typedef struct {
    QuernPane pane;
    QuernListing *listing; /* the model's */
    QuernScroll scroll;
    guint left;
    QuernNameMatcher *search;
    guint search_start;
} ListingPane;

static void take(QuernPane *pane, gboolean is_new)
{
    ListingPane *self = (ListingPane *)pane;
    self->listing = quern_listing_model_get_listing(pane->model);
    self->scroll.length = self->listing ? self->listing->rows->len : 0;
    if (!self->listing || !is_new)
        return;
    self->left = 0;
    self->scroll.top = G_MAXINT;
    quern_scroll_jump(&self->scroll, quern_listing_model_find_start(pane->model));
}

static void draw(QuernPane *pane, QuernRect rect, gboolean has_focus, gboolean shows_values)
{
    ListingPane *self = (ListingPane *)pane;
    const char *emptiness = quern_view_model_get_emptiness(pane->model);
    self->scroll.room = rect;
    if (emptiness)
        quern_screen_write_placeholder(rect, emptiness);
    else if (self->listing)
        quern_listing_draw(self->listing, &self->scroll, rect,
                           (QuernListingLook){has_focus, shows_values, self->left, self->search,
                                              quern_session_get_marked_line(pane->session)});
}

static void mark_cursor(ListingPane *self)
{
    if (self->scroll.cursor < self->scroll.length)
        quern_listing_model_mark_row(self->pane.model, self->scroll.cursor);
}

static void go_to(ListingPane *self, guint row)
{
    if (row != QUERN_NONE)
        quern_scroll_jump(&self->scroll, row);
    mark_cursor(self);
}

/* From @start on, and round the end. */
static guint find_match(const ListingPane *self, guint start, int direction)
{
    guint length = self->scroll.length;
    for (guint i = 0; self->search && i < length; i++) {
        guint row = (start + (direction > 0 ? i : length - i)) % length;
        if (quern_name_matcher_matches(self->search,
                                       quern_listing_get_row(self->listing, row)->label))
            return row;
    }
    return QUERN_NONE;
}

static void type_search(const char *text, QuernPromptEvent event, gpointer data)
{
    ListingPane *self = data;
    g_clear_pointer(&self->search, quern_name_matcher_unref);
    if (*text && event != QUERN_PROMPT_CANCELLED)
        self->search = quern_name_matcher_new(text, FALSE, NULL);
    guint row = find_match(self, self->search_start, 1);
    go_to(self, row == QUERN_NONE ? self->search_start : row);
    if (row == QUERN_NONE && self->search && event == QUERN_PROMPT_ACCEPTED)
        quern_dialogue_say(self->pane.dialogue, _("Not found"));
}

static void edit(ListingPane *self)
{
    const char *editors[] = {g_getenv("VISUAL"), g_getenv("EDITOR"), "vi"};
    const char **editor = editors;
    while (!*editor || !**editor)
        editor++;
    if (!self->listing->finding.path) {
        quern_dialogue_say(self->pane.dialogue, _("Press L to say where it is."));
        return;
    }
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) argv = quern_make_editor_command(
        *editor, self->listing->finding.path,
        quern_listing_model_get_line(self->pane.model, self->scroll.cursor), &error);
    if (!argv || !quern_terminal_run(argv, &error))
        quern_dialogue_say(self->pane.dialogue, error->message);
    quern_view_model_invalidate(self->pane.model);
}

static void take_location(const char *text, QuernPromptEvent event, gpointer data)
{
    ListingPane *self = data;
    const char *recorded = self->listing ? self->listing->recorded : NULL;
    if (event != QUERN_PROMPT_ACCEPTED || !recorded)
        return;
    g_autofree char *typed = quern_path_expand(text);
    g_autofree char *absolute = g_canonicalize_filename(typed, NULL);
    g_autofree char *path = g_build_filename(
        absolute, g_file_test(absolute, G_FILE_TEST_IS_DIR) ? quern_path_get_name(recorded) : NULL,
        NULL);
    g_autofree char *complaint = g_strdup_printf(_("There is no file %s"), path);
    if (!quern_is_regular_file(path)) {
        quern_dialogue_say(self->pane.dialogue, complaint);
        return;
    }
    GSettings *settings = quern_session_ensure_settings(self->pane.session);
    quern_dialogue_say(self->pane.dialogue,
                       !settings ? _("The preferences cannot be written; use --source-map FROM=TO")
                       : quern_listing_model_locate(self->pane.model, self->listing, path)
                           ? _("Remembered for this file and those beside it")
                           : _("Used for now, but not saved"));
}

static void ask_for_location(ListingPane *self)
{
    g_autofree char *name = quern_text_printable(quern_path_get_name(self->listing->recorded));
    g_autofree char *label = g_strdup_printf(_("Where is %s? "), name);
    self->pane.dialogue->prompt = quern_prompt_new(label, TRUE, take_location, self);
}

static void choose_file(guint index, gpointer data)
{
    ListingPane *self = data;
    if (self->listing && index < self->listing->files->len)
        quern_listing_model_choose_file(self->pane.model, index);
}

static void offer_files(ListingPane *self)
{
    QuernPopup *popup = quern_popup_new(_("Files of This Function"), choose_file, self);
    for (guint i = 0; i < self->listing->files->len; i++) {
        guint32 file = g_array_index(self->listing->files, QuernFileShare, i).file;
        g_autofree char *label = quern_listing_describe_file(self->listing, i);
        quern_popup_add(popup, label, i, file == self->listing->file);
    }
    self->pane.dialogue->popup = popup;
}

static gboolean act(QuernPane *pane, QuernAction action)
{
    ListingPane *self = (ListingPane *)pane;
    int direction = action == QUERN_DO_NEXT ? 1 : -1;
    if (!self->listing)
        return FALSE;
    if (action == QUERN_DO_NEXT || action == QUERN_DO_PREVIOUS) {
        go_to(self,
              self->search
                  ? find_match(self, self->scroll.cursor + self->scroll.length + (guint)direction,
                               direction)
                  : quern_listing_find_hot_row(self->listing, self->scroll.cursor, direction));
    } else if (action == QUERN_DO_SEARCH) {
        self->search_start = self->scroll.cursor;
        self->pane.dialogue->prompt = quern_prompt_new("/", FALSE, type_search, self);
    } else if (action == QUERN_DO_BACK && self->search) {
        g_clear_pointer(&self->search, quern_name_matcher_unref);
    } else if (action == QUERN_DO_LEFT || action == QUERN_DO_RIGHT) {
        self->left = action == QUERN_DO_RIGHT ? self->left + SIDEWAYS_STEP
                                              : self->left - MIN(self->left, SIDEWAYS_STEP);
    } else if (action == QUERN_DO_ACTIVATE && self->scroll.cursor < self->scroll.length) {
        guint target = quern_listing_model_follow(pane->model, self->scroll.cursor);
        if (target != QUERN_NONE)
            go_to(self, target);
    } else if (action == QUERN_DO_EDIT && self->listing->recorded) {
        edit(self);
    } else if (action == QUERN_DO_LOCATE && self->listing->recorded) {
        ask_for_location(self);
    } else if (action == QUERN_DO_FILE && self->listing->files->len > 0) {
        offer_files(self);
    } else if (quern_scroll_move(&self->scroll, action)) {
        mark_cursor(self);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean click(QuernPane *pane, int x, int y, int wheel)
{
    ListingPane *self = (ListingPane *)pane;
    guint row = quern_scroll_find(&self->scroll, x, y);
    if (wheel)
        quern_scroll_turn_wheel(&self->scroll, wheel);
    else if (row != QUERN_NONE)
        self->scroll.cursor = row;
    mark_cursor(self);
    return row != QUERN_NONE;
}

static void dispose(QuernPane *pane)
{
    g_clear_pointer(&((ListingPane *)pane)->search, quern_name_matcher_unref);
}

const QuernPaneClass quern_listing_pane = {
    sizeof(ListingPane), NULL, dispose, take, draw, act, click};
