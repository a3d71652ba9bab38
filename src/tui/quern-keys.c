#include "tui/quern-keys.h"

#include "base/quern-text.h"
#include "session/quern-views.h"

#define CODE "source assembly"
#define FOLDER QUERN_FOLDER_VIEW
#define ENTER                                                                                      \
    {                                                                                              \
        '\r', '\n', QUERN_KEY(KEY_ENTER)                                                           \
    }
#define LEFT                                                                                       \
    {                                                                                              \
        QUERN_KEY(KEY_LEFT), 'h'                                                                   \
    }
#define RIGHT                                                                                      \
    {                                                                                              \
        QUERN_KEY(KEY_RIGHT), 'l'                                                                  \
    }

enum {
    KEYS_WIDTH = 22
};

/* clang-format off */
const QuernBinding quern_bindings[] = {
    {QUERN_DO_ACTIVATE, FOLDER, ENTER, N_("open"), N_("Open the profile")},
    {QUERN_DO_TICK, FOLDER, {' '}, N_("mark"), N_("Mark the profile, or unmark it")},
    {QUERN_DO_ADD_UP, FOLDER, {'a'}, N_("add up"), N_("Add up the marked profiles, or else all")},
    {QUERN_DO_COMPARE, FOLDER, {'c'}, N_("compare"), N_("Compare two marked, or one with this one")},
    {QUERN_DO_SORT, FOLDER, {'s'}, N_("sort"), N_("Sort; the same column again turns round")},
    {QUERN_DO_UNMARK, FOLDER, {'u'}, N_("unmark"), N_("Unmark all")},
    {QUERN_DO_RELOAD, FOLDER, {'R', QUERN_KEY(KEY_F(5))}, NULL, N_("Try again what could not be read")},
    {QUERN_DO_BACK, FOLDER, {QUERN_KEY_ESCAPE, 'O'}, NULL, N_("Back to the open profile, or cancel a load")},
    {QUERN_DO_BACK, QUERN_FOLDER_HELP_VIEW, {QUERN_KEY_ESCAPE}, N_("back"), N_("Back")},
    {QUERN_DO_ACTIVATE, "functions", ENTER, N_("calls"),
     N_("Show the function’s callers and callees, or open a group")},
    {QUERN_DO_ACTIVATE, "callers tree", ENTER, N_("follow"), N_("Go to the function")},
    {QUERN_DO_ACTIVATE, "flame", ENTER, N_("zoom"), N_("Zoom to the frame")},
    {QUERN_DO_ACTIVATE, CODE, ENTER, N_("follow"), N_("Follow the call or jump, or open inlined code")},
    {QUERN_DO_ACTIVATE, "events", ENTER, N_("view by"), N_("View the profile by this event")},
    {QUERN_DO_ACTIVATE, "parts", ENTER, N_("only this"), N_("Count this part alone")},
    {QUERN_DO_RIGHT, "functions", RIGHT, NULL, N_("Open a group, or a function’s levels")},
    {QUERN_DO_RIGHT, "tree", RIGHT, N_("open"), N_("Open the row")},
    {QUERN_DO_LEFT, "functions tree", LEFT, NULL, N_("Close the row, or go to its parent")},
    {QUERN_DO_LEFT, "callers", LEFT, N_("callers"), N_("Go to the list of callers")},
    {QUERN_DO_RIGHT, "callers", RIGHT, N_("callees"), N_("Go to the list of callees")},
    {QUERN_DO_LEFT, "flame " CODE, LEFT, NULL, N_("Left")},
    {QUERN_DO_RIGHT, "flame " CODE, RIGHT, NULL, N_("Right")},
    {QUERN_DO_NEXT, CODE, {'n'}, N_("hot line"), N_("The next hot line, or the next match")},
    {QUERN_DO_PREVIOUS, CODE, {'N'}, NULL, N_("The one before")},
    {QUERN_DO_EDIT, "source", {'v'}, N_("edit"), N_("Open the line in $VISUAL or $EDITOR")},
    {QUERN_DO_LOCATE, CODE, {'L'}, N_("locate"), N_("Say where the file is; this is remembered")},
    {QUERN_DO_FILE, "source", {'f'}, NULL, N_("Choose among the files of inlined code")},
    {QUERN_DO_BESIDE, CODE, {'B'}, N_("both"), N_("Source and assembly together, or one alone")},
    {QUERN_DO_SEARCH, CODE, {'/'}, NULL, N_("Find text")},
    {QUERN_DO_SEARCH, "functions flame", {'/'}, N_("search"), N_("Search names and files; -word excludes")},
    {QUERN_DO_SEARCH, NULL, {'/'}, NULL, N_("Search names and files; -word excludes")},
    {QUERN_DO_SORT, "functions", {'s'}, N_("sort"), N_("Sort; the same column again turns round")},
    {QUERN_DO_SORT, "callers tree events parts", {'s'}, NULL, N_("Sort")},
    {QUERN_DO_GROUP, "functions", {'o'}, N_("group"), N_("Group by object, file, class or cycle")},
    {QUERN_DO_HOT_PATH, "tree", {'*'}, N_("hot path"), N_("Expand the hot path")},
    {QUERN_DO_INVERT, "tree flame", {'i'}, N_("invert"), N_("Top-down or bottom-up")},
    {QUERN_DO_WHOLE, "tree flame", {'w'}, N_("whole"), N_("The whole profile, or the selected function")},
    {QUERN_DO_FOLD, "tree flame", {'z'}, NULL, N_("Fold recursion, or unfold it")},
    {QUERN_DO_BY_TIME, "flame", {'t'}, NULL, N_("Order by time, or by cost")},
    {QUERN_DO_FLATTEN, "tree", {'a'}, NULL, N_("All that the function reaches, as a list")},
    {QUERN_DO_TICK, "events", {' '}, N_("column"), N_("Show this event as further columns")},
    {QUERN_DO_TICK, "parts", {' '}, N_("tick"), N_("Count this part, or leave it out")},
    {QUERN_DO_THREAD, "parts", {'t'}, N_("thread"), N_("Count its thread alone")},
    {QUERN_DO_ALL, "parts", {'a'}, N_("all"), N_("Count all parts")},
    {QUERN_DO_UP, NULL, {QUERN_KEY(KEY_UP), 'k'}, NULL, N_("Up")},
    {QUERN_DO_DOWN, NULL, {QUERN_KEY(KEY_DOWN), 'j'}, NULL, N_("Down")},
    {QUERN_DO_PAGE_UP, NULL, {QUERN_KEY(KEY_PPAGE), 'b', QUERN_CONTROL('b')}, NULL, N_("A page up")},
    {QUERN_DO_PAGE_DOWN, NULL, {QUERN_KEY(KEY_NPAGE), ' ', QUERN_CONTROL('f')}, NULL,
     N_("A page down")},
    {QUERN_DO_FIRST, NULL, {'g', QUERN_KEY(KEY_HOME)}, NULL, N_("To the top")},
    {QUERN_DO_LAST, NULL, {'G', QUERN_KEY(KEY_END)}, NULL, N_("To the bottom")},
    {QUERN_DO_BACK, NULL, {QUERN_KEY_ESCAPE, QUERN_KEY(KEY_BACKSPACE), 0x7f}, N_("back"),
     N_("Back: end a search or zoom, or undo a step")},
    {QUERN_DO_LIST, NULL, {'O'}, N_("list"), N_("List the profiles of the folder")},
    {QUERN_DO_NEXT_PROFILE, NULL, {'>'}, N_("next"), N_("Open the next profile of that list")},
    {QUERN_DO_PREVIOUS_PROFILE, NULL, {'<'}, NULL, N_("Open the profile before")},
    {QUERN_DO_MINE, NULL, {'m'}, N_("my code"), N_("My Code: hide libraries, or show them")},
    {QUERN_DO_MENU, NULL, {'.'}, N_("hide…"), N_("Hide and so on by file, folder, object or pattern")},
    {QUERN_DO_NEXT_VIEW, NULL, {'\t'}, N_("view"), N_("The next view")},
    {QUERN_DO_PREVIOUS_VIEW, NULL, {QUERN_KEY(KEY_BTAB)}, NULL, N_("The view before")},
    {QUERN_DO_SHOW_VIEW, NULL, {'1', '2', '3', '4', '5', '6', '7', '8', '9'}, NULL,
     N_("The view with that number")},
    {QUERN_DO_INLINE, NULL, {'I'}, NULL, N_("Show inlined functions, or not")},
    {QUERN_DO_HIDE, NULL, {'H'}, NULL, N_("Hide the function: its callers get its cost")},
    {QUERN_DO_COLLAPSE, NULL, {'C'}, NULL, N_("Collapse it: it gets the cost of its callees")},
    {QUERN_DO_FOCUS, NULL, {'F'}, NULL, N_("Focus on what ran under it")},
    {QUERN_DO_DROP, NULL, {'D'}, NULL, N_("Drop what ran under it")},
    {QUERN_DO_SPAN, NULL, {'T'}, NULL, N_("Count only the samples in a span of time")},
    {QUERN_DO_EARLIER, NULL, {'['}, NULL, N_("An earlier span")},
    {QUERN_DO_LATER, NULL, {']'}, NULL, N_("A later span")},
    {QUERN_DO_NARROWER, NULL, {'+'}, NULL, N_("A shorter span")},
    {QUERN_DO_WIDER, NULL, {'-'}, NULL, N_("A longer span")},
    {QUERN_DO_UNPRUNE, NULL, {'u'}, NULL, N_("Remove the span, or one of those four")},
    {QUERN_DO_CHOOSE_EVENT, NULL, {'e'}, N_("event"), N_("Choose the event")},
    {QUERN_DO_CHOOSE_PARTS, NULL, {'p'}, NULL, N_("Choose parts and threads")},
    {QUERN_DO_PERCENT, NULL, {'%'}, N_("values"), N_("Percentages or absolute values")},
    {QUERN_DO_RELATIVE, NULL, {'r'}, NULL, N_("Percentages of the selected function")},
    {QUERN_DO_SPLIT, NULL, {'x'}, N_("split"), N_("Split recursion levels and callers")},
    {QUERN_DO_RELOAD, NULL, {'R', QUERN_KEY(KEY_F(5))}, NULL, N_("Read the profile again")},
    {QUERN_DO_COMPARE, NULL, {'c'}, N_("compare"), N_("Compare with a profile; swap sides, or stop")},
    {QUERN_DO_REDRAW, NULL, {QUERN_CONTROL('l')}, NULL, N_("Draw the screen again")},
    {QUERN_DO_HELP, NULL, {'?', QUERN_KEY(KEY_F(1))}, N_("help"), N_("This list")},
    {QUERN_DO_QUIT, NULL, {'q'}, N_("quit"), N_("Quit")},
    {0},
};
/* clang-format on */

gboolean quern_binding_is_in(const QuernBinding *self, const char *view)
{
    if (!self->views && view && g_str_has_prefix(view, FOLDER))
        return self->action <= QUERN_DO_LAST || self->action >= QUERN_DO_REDRAW;
    g_auto(GStrv) views = self->views ? g_strsplit(self->views, " ", -1) : NULL;
    return !views || g_strv_contains((const char *const *)views, view);
}

QuernAction quern_keys_look_up(QuernKeyCode key, const char *view)
{
    for (const QuernBinding *binding = quern_bindings; binding->action; binding++)
        for (guint i = 0; binding->keys[i]; i++)
            if (binding->keys[i] == key && quern_binding_is_in(binding, view))
                return binding->action;
    return QUERN_DO_NOTHING;
}

char *quern_key_dup_name(QuernKeyCode key)
{
    static const struct {
        QuernKeyCode key;
        const char *name;
    } names[] = {
        {'\r', NC_("key", "Enter")},
        {'\n', NULL},
        {QUERN_KEY(KEY_ENTER), NULL},
        {0x7f, NULL},
        {' ', NC_("key", "Space")},
        {'\t', "Tab"},
        {QUERN_KEY_ESCAPE, "Esc"},
        {QUERN_KEY(KEY_BTAB), NC_("key", "Shift+Tab")},
        {QUERN_KEY(KEY_BACKSPACE), NC_("key", "Backspace")},
        {QUERN_KEY(KEY_UP), "↑"},
        {QUERN_KEY(KEY_DOWN), "↓"},
        {QUERN_KEY(KEY_LEFT), "←"},
        {QUERN_KEY(KEY_RIGHT), "→"},
        {QUERN_KEY(KEY_PPAGE), NC_("key", "PgUp")},
        {QUERN_KEY(KEY_NPAGE), NC_("key", "PgDn")},
        {QUERN_KEY(KEY_HOME), NC_("key", "Home")},
        {QUERN_KEY(KEY_END), NC_("key", "End")},
        {QUERN_KEY(KEY_F(1)), "F1"},
        {QUERN_KEY(KEY_F(5)), "F5"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].key == key)
            return names[i].name ? g_strdup(g_dpgettext2(NULL, "key", names[i].name)) : NULL;
    return key < ' ' ? g_strdup_printf("^%c", '@' + (int)key) : g_strdup_printf("%c", (int)key);
}

/* @view is NULL for those that every view has. */
static void append_bindings(GString *text, const char *title, const char *view)
{
    for (const QuernBinding *binding = quern_bindings; binding->action; binding++) {
        if (!view != !binding->views || !quern_binding_is_in(binding, view))
            continue;
        if (title)
            g_string_append_printf(text, text->len > 0 ? "\n%s\n" : "%s\n",
                                   g_steal_pointer(&title));
        g_autoptr(GString) keys = g_string_new(NULL);
        for (guint i = 0; binding->keys[i]; i++) {
            g_autofree char *name = quern_key_dup_name(binding->keys[i]);
            if (name)
                g_string_append_printf(keys, "%s ", name);
        }
        g_string_append_printf(text, "  %s%*s%s\n", keys->str,
                               MAX(KEYS_WIDTH - (int)quern_text_width(keys->str), 0), "",
                               _(binding->help));
    }
}

char *quern_keys_dup_help(gboolean starts_with_folder)
{
    GString *text = g_string_new(NULL);
    if (starts_with_folder)
        append_bindings(text, _("List of Profiles"), FOLDER);
    append_bindings(text, starts_with_folder ? _("In a Profile") : _("Everywhere"), NULL);
    const QuernViewInfo *info;
    for (guint tab = 1; (info = quern_views_find_terminal_tab(tab)); tab++)
        append_bindings(text, quern_view_info_get_terminal_title(info), info->id);
    if (!starts_with_folder)
        append_bindings(text, _("List of Profiles"), FOLDER);
    g_string_append_printf(
        text, "\n%s\n  %s\n  %s\n  %s\n", _("Figures"),
        _("Inclusive cost is with all that a function calls; self cost is without."),
        _("≈ marks a figure that is not exact, and ░ a path that is estimated."),
        _("The mouse selects, sorts by a title, and scrolls; a double click is Enter."));
    return g_string_free(text, FALSE);
}
