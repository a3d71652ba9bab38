/* Random commands, keys, clicks and sizes, from a seed. Whatever they were, no warning comes, and
 * the window then shows the true figures again. QUERN_MONKEY=N tries N other seeds, in haste:
 * it then does not wait for one step before the next, so that no two runs are quite alike. */
#include "gtk/app/quern-commands.h"
#include "gtk/views/quern-view.h"
#include "window-fixture.h"

enum {
    N_STEPS = 70,
    HEADER_HEIGHT = 60, /* with the button that closes */
};

static GRand *dice;
static guint n_other_seeds;

static int roll(int n_sides)
{
    return g_rand_int_range(dice, 0, n_sides);
}

static void run_command(void)
{
    GtkWidget *panes = gtk_widget_get_parent(find_by_id(window, "functions"));
    g_autoptr(GArray) commands = quern_commands_list(panes, quern_window_get_session(window));
    const char *action = g_array_index(commands, QuernCommand, roll((int)commands->len)).action;
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    g_assert_true(g_action_parse_detailed_name(action, &name, &target, NULL));
    /* These would end the test, or look at the files of this machine. */
    if (!g_regex_match_simple("^(app|window)\\.|^win\\.(open|add|compare$|share|record)", name, 0,
                              0))
        gtk_widget_activate_action_variant(panes, name, target);
}

static void press_keys(void)
{
    static const char *const keys[] = {
        "Up",        "Down", "Down", "Left", "Right",    "Return", "Escape",
        "Tab",       "Next", "End",  "Home", "asterisk", "plus",   "minus",
        "BackSpace", "e",    "h",    "m",    "alt+Left", "F6",     "F8"};
    xdotool("key %s", keys[roll(G_N_ELEMENTS(keys))]);
}

static void use_mouse(void)
{
    static const char *const deeds[] = {"click 1",
                                        "click 1",
                                        "click --repeat 2 --delay 30 1",
                                        "click 3",
                                        "click 5",
                                        "click 4",
                                        "mousedown 1 mousemove_relative 90 40 mouseup 1"};
    int x = roll(gtk_widget_get_width(GTK_WIDGET(window)));
    int y = HEADER_HEIGHT + roll(gtk_widget_get_height(GTK_WIDGET(window)) - HEADER_HEIGHT);
    press_at(GTK_WIDGET(window), x, y, deeds[roll(G_N_ELEMENTS(deeds))]);
}

static gboolean is_open_menu(GtkWidget *widget, gconstpointer unused)
{
    return GTK_IS_POPOVER(widget) && gtk_widget_get_mapped(widget);
}

static void close_dialogs(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *other = windows; other; other = other->next) {
        if (other->data != window && gtk_widget_get_visible(other->data)) {
            gtk_window_close(other->data);
            focus_window(window);
            return;
        }
    }
}

static gboolean is_busy_view(GtkWidget *widget, gconstpointer unused)
{
    return QUERN_IS_VIEW(widget) && quern_view_model_is_busy(quern_view_get_model(widget));
}

static void settle(void)
{
    wait_until(!quern_opener_get_progress(quern_window_get_opener(window)) &&
               !quern_session_is_busy(quern_window_get_session(window)) &&
               !find_widget(GTK_WIDGET(window), is_busy_view, NULL));
}

typedef struct {
    const char *profile;  /* under tests/ */
    const char *baseline; /* may be NULL */
} Outing;

static void go_wild(const Outing *outing, guint seed)
{
    const char *path = g_test_get_filename(G_TEST_DIST, outing->profile, NULL);
    g_test_message("seed %u", seed);
    g_rand_set_seed(dice, seed);
    first_layout = "";
    open_window();
    open_profile(path);
    if (outing->baseline) {
        start_opening(g_test_get_filename(G_TEST_DIST, outing->baseline, NULL),
                      QUERN_OPEN_BASELINE);
        await_exactly(window, "Swap Sides");
    }
    for (guint step = 0; step < N_STEPS; step++) {
        int choice = roll(20);
        if (choice == 0)
            gtk_window_set_default_size(GTK_WINDOW(window), 700 + roll(700), 500 + roll(380));
        else
            (choice < 9 ? run_command : choice < 14 ? press_keys : use_mouse)();
        run_briefly();
        if (n_other_seeds == 0)
            settle();
        close_dialogs();
    }
    for (GtkWidget *menu; (menu = find_widget(GTK_WIDGET(window), is_open_menu, NULL));
         run_briefly())
        gtk_popover_popdown(GTK_POPOVER(menu));

    QuernSession *session = quern_window_get_session(window);
    g_settings_reset(settings, "places");
    open_profile(sample("shared-helper.out"));
    g_object_set(session, "relative", FALSE, NULL);
    quern_session_choose_event(session, "Ir");
    g_autoptr(GArray) no_prunes = quern_prunes_new();
    quern_session_set_prunes(session, no_prunes);
    wait_until(find_text(window, "percentages are of the total, 1,000 instructions"));
    close_window();
}

static void test_outing(gconstpointer outing)
{
    for (guint seed = n_other_seeds > 0; seed <= n_other_seeds; seed++)
        go_wild(outing, g_str_hash(((const Outing *)outing)->profile) + seed);
}

int main(int argc, char **argv)
{
    static const Outing outings[] = {
        {"../data/example/callgrind.out.wordcount", NULL},
        {"profiles/callgrind327-instr-jumps.out", "profiles/callgrind327-line-jumps-o2.out"},
        {"profiles/xdebug32-append.out", NULL},
        {"stacks/perf-two-events.txt", NULL},
    };
    set_up_application(&argc, &argv);
    n_other_seeds =
        g_getenv("QUERN_MONKEY") ? (guint)g_ascii_strtoull(g_getenv("QUERN_MONKEY"), NULL, 10) : 0;
    g_settings_set_string(settings, "editor", "true");
    /* GTK 4.8 warns if its cursor is due to blink just as an entry's text is selected. */
    g_object_set(gtk_settings_get_default(), "gtk-cursor-blink", FALSE, NULL);
    dice = g_rand_new();
    for (gsize i = 0; i < G_N_ELEMENTS(outings); i++) {
        g_autofree char *name = g_strconcat("/monkey", strrchr(outings[i].profile, '/'), NULL);
        g_test_add_data_func(name, &outings[i], test_outing);
    }
    return g_test_run();
}
