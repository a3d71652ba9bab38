/* The source or the assembly of the selected function. */
#include "base/quern-text.h"
#include "code/quern-editor-command.h"
#include "code/quern-local-file.h"
#include "code/quern-path.h"
#include "session/quern-requests.h"
#include "settings/quern-settings.h"
#include "tui/quern-listing-draw.h"
#include "tui/quern-view.h"

enum {
    SIDEWAYS_STEP = 8
};

typedef struct {
    QuernView view;
    QuernWorker *worker;
    QuernListing *listing;
    QuernScroll scroll;
    guint left;
    guint32 file;
    QuernNameMatcher *search;
    guint search_start;
    QuernMarkedLine marked; /* as this view last saw it */
    gboolean must_place_cursor;
} CodeView;

static const QuernListingRow *get_row(const CodeView *self)
{
    return self->scroll.cursor < self->scroll.length
               ? quern_listing_get_row(self->listing, self->scroll.cursor)
               : NULL;
}

/* At the line that was picked in the other view, or else at the hottest. */
static void place_cursor(CodeView *self)
{
    guint row = quern_listing_find_line(self->listing, self->marked.file, self->marked.line);
    row = row != QUERN_NONE ? row : quern_listing_find_hot_row(self->listing, QUERN_NONE, 1);
    self->scroll.top = G_MAXINT;
    quern_scroll_jump(&self->scroll, row == QUERN_NONE ? 0 : row);
    self->must_place_cursor = FALSE;
}

static void take_listing(gpointer listing, gpointer owner)
{
    CodeView *self = owner;
    g_set_object(&self->listing, listing);
    self->scroll.length = self->listing->rows->len;
    if (self->must_place_cursor)
        place_cursor(self);
    quern_browser_queue_draw(self->view.browser);
}

static void request(QuernView *view)
{
    CodeView *self = (CodeView *)view;
    guint32 function = quern_session_get_selected(view->session);
    QuernListingOptions options =
        quern_settings_get_listing_options(quern_session_get_settings(view->session));
    options.file = self->file;
    quern_worker_cancel(self->worker);
    if (function != QUERN_NONE)
        quern_request_listing(self->worker, quern_session_get_context(view->session), function,
                              quern_session_get_finder(view->session), &options,
                              view->id == QUERN_VIEW_ASSEMBLY);
}

static void start_over(QuernView *view)
{
    CodeView *self = (CodeView *)view;
    self->file = QUERN_HOTTEST_FILE;
    self->left = 0;
    self->marked = (QuernMarkedLine){0};
    self->must_place_cursor = TRUE;
}

static void draw(QuernView *view, QuernRect rect, gboolean has_focus)
{
    CodeView *self = (CodeView *)view;
    QuernMarkedLine marked = quern_session_get_marked_line(view->session);
    if (marked.file != self->marked.file || marked.line != self->marked.line) {
        self->marked = marked;
        self->file = quern_profile_find_path(
            quern_session_get_context(view->session)->costs->profile, marked.file);
        self->file = self->file == QUERN_NONE ? QUERN_HOTTEST_FILE : self->file;
        self->must_place_cursor = TRUE;
        request(view);
    }
    self->scroll.room = rect;
    if (quern_session_get_selected(view->session) == QUERN_NONE)
        quern_screen_write_placeholder(rect, _("No function is selected."));
    else if (self->listing)
        quern_listing_draw(self->listing, &self->scroll, rect,
                           (QuernListingLook){has_focus, quern_browser_shows_values(view->browser),
                                              self->left, self->search});
}

static void mark_cursor(CodeView *self)
{
    const QuernListingRow *row = get_row(self);
    if (!row)
        return;
    self->marked = (QuernMarkedLine){
        quern_profile_get_string(self->listing->context.costs->profile, row->at.file),
        row->at.line};
    quern_session_mark_line(self->view.session, self->marked);
}

static void go_to(CodeView *self, guint row)
{
    if (row != QUERN_NONE)
        quern_scroll_jump(&self->scroll, row);
    mark_cursor(self);
}

/* From @start on, and round the end. */
static guint find_match(const CodeView *self, guint start, int direction)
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
    CodeView *self = data;
    g_clear_pointer(&self->search, quern_name_matcher_unref);
    if (*text && event != QUERN_PROMPT_CANCELLED)
        self->search = quern_name_matcher_new(text, FALSE, NULL);
    guint row = find_match(self, self->search_start, 1);
    go_to(self, row == QUERN_NONE ? self->search_start : row);
    if (row == QUERN_NONE && self->search && event == QUERN_PROMPT_ACCEPTED)
        quern_browser_say(self->view.browser, _("Not found"));
}

static void edit(CodeView *self)
{
    const char *editors[] = {g_getenv("VISUAL"), g_getenv("EDITOR"), "vi"};
    const char **editor = editors;
    while (!*editor || !**editor)
        editor++;
    if (!self->listing->finding.path) {
        quern_browser_say(self->view.browser, _("Press L to say where it is."));
        return;
    }
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) argv = quern_make_editor_command(
        *editor, self->listing->finding.path,
        get_row(self) ? (guint)MAX(get_row(self)->at.line, 1) : 1, &error);
    if (!argv || !quern_terminal_run(argv, &error))
        quern_browser_say(self->view.browser, error->message);
    self->view.is_stale = TRUE;
}

static void learn_place(const char *text, QuernPromptEvent event, gpointer data)
{
    CodeView *self = data;
    const char *recorded = self->listing->recorded;
    if (event != QUERN_PROMPT_ACCEPTED || !recorded)
        return;
    g_autofree char *typed = quern_path_expand(text);
    g_autofree char *absolute = g_canonicalize_filename(typed, NULL);
    g_autofree char *path = g_build_filename(
        absolute, g_file_test(absolute, G_FILE_TEST_IS_DIR) ? quern_path_get_name(recorded) : NULL,
        NULL);
    g_autofree char *complaint = g_strdup_printf(_("There is no file %s"), path);
    if (!quern_is_regular_file(path)) {
        quern_browser_say(self->view.browser, complaint);
        return;
    }
    GSettings *settings = quern_session_ensure_settings(self->view.session);
    self->must_place_cursor = TRUE;
    quern_browser_say(self->view.browser,
                      !settings ? _("The preferences cannot be written; use --source-map FROM=TO")
                      : quern_settings_learn_place(settings, recorded, path)
                          ? _("Remembered for this file and those beside it")
                          : _("Used for now, but not saved"));
}

static void ask_for_place(CodeView *self)
{
    g_autofree char *name = quern_text_printable(quern_path_get_name(self->listing->recorded));
    g_autofree char *label = g_strdup_printf(_("Where is %s? "), name);
    quern_browser_ask(self->view.browser, quern_prompt_new(label, TRUE, learn_place, self));
}

static void choose_file(guint file, gpointer data)
{
    CodeView *self = data;
    self->file = file;
    self->must_place_cursor = self->view.is_stale = TRUE;
}

static void offer_files(CodeView *self)
{
    QuernPopup *popup = quern_popup_new(_("Files of This Function"), choose_file, self);
    for (guint i = 0; i < self->listing->files->len; i++) {
        guint32 file = g_array_index(self->listing->files, QuernFileShare, i).file;
        g_autofree char *label = quern_listing_describe_file(self->listing, i);
        quern_popup_add(popup, label, file, file == self->listing->file);
    }
    quern_browser_offer(self->view.browser, popup);
}

/* On a line of code, the first call or jump that it makes. */
static void follow(CodeView *self)
{
    guint index = self->scroll.cursor;
    if (get_row(self)->kind == QUERN_LISTING_CODE && index + 1 < self->scroll.length)
        index++;
    const QuernListingRow *row = quern_listing_get_row(self->listing, index);
    if (row->call)
        quern_browser_follow(self->view.browser, self->listing->context.costs, row->call->row,
                             self->view.id);
    else if (row->jump)
        go_to(self, row->target);
}

static gboolean act(QuernView *view, QuernAction action)
{
    CodeView *self = (CodeView *)view;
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
        quern_browser_ask(view->browser, quern_prompt_new("/", FALSE, type_search, self));
    } else if (action == QUERN_DO_BACK && self->search) {
        g_clear_pointer(&self->search, quern_name_matcher_unref);
    } else if (action == QUERN_DO_LEFT || action == QUERN_DO_RIGHT) {
        self->left = action == QUERN_DO_RIGHT ? self->left + SIDEWAYS_STEP
                                              : self->left - MIN(self->left, SIDEWAYS_STEP);
    } else if (action == QUERN_DO_ACTIVATE && get_row(self)) {
        follow(self);
    } else if (action == QUERN_DO_EDIT && self->listing->recorded) {
        edit(self);
    } else if (action == QUERN_DO_LOCATE && self->listing->recorded) {
        ask_for_place(self);
    } else if (action == QUERN_DO_FILE && self->listing->files->len > 0) {
        offer_files(self);
    } else if (quern_scroll_move(&self->scroll, action)) {
        mark_cursor(self);
    } else {
        return FALSE;
    }
    return TRUE;
}

static gboolean click(QuernView *view, int x, int y, int wheel)
{
    CodeView *self = (CodeView *)view;
    guint row = quern_scroll_find(&self->scroll, x, y);
    if (wheel)
        quern_scroll_turn_wheel(&self->scroll, wheel);
    else if (row != QUERN_NONE)
        self->scroll.cursor = row;
    mark_cursor(self);
    return row != QUERN_NONE;
}

static void init(QuernView *view)
{
    ((CodeView *)view)->worker = quern_view_add_worker(view, take_listing, view);
    start_over(view);
}

static void dispose(QuernView *view)
{
    CodeView *self = (CodeView *)view;
    g_clear_object(&self->listing);
    g_clear_pointer(&self->search, quern_name_matcher_unref);
}

const QuernViewClass quern_code_view = {sizeof(CodeView), init, dispose, request,
                                        start_over,       draw, act,     click};
