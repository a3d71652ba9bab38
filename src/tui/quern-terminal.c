#include "tui/quern-terminal.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum {
    ESCAPE_DELAY_MS = 25,
    DOUBLE_CLICK_US = 400 * 1000,
};

static const int polite_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH};
static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

/* A process has one terminal, and its signal handlers can reach nothing but a global. */
static struct {
    QuernTerminalClient client;
    FILE *keyboard;
    SCREEN *screen;
    int signal_pipe[2];
    guint sources[2];
    struct termios modes;
    char *farewell; /* what undoes curses, for when curses cannot be called */
    struct sigaction old_actions[NSIG];
    gint64 click_time;
    int click_row;
} terminal;

static void note_signal(int number)
{
    int saved = errno;
    guint8 byte = (guint8)number;
    (void)!write(terminal.signal_pipe[1], &byte, 1);
    errno = saved;
}

static void restore_and_die(int number)
{
    (void)!write(STDOUT_FILENO, terminal.farewell, strlen(terminal.farewell));
    tcsetattr(STDOUT_FILENO, TCSANOW, &terminal.modes);
    sigaction(number, &terminal.old_actions[number], NULL);
    (void)raise(number);
}

static void catch_signal(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART},
              &terminal.old_actions[number]);
}

static void release_signal(int number)
{
    sigaction(number, &terminal.old_actions[number], NULL);
}

static void take_screen_back(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
    terminal.client.on_redraw(terminal.client.user_data);
}

static void suspend(void)
{
    endwin();
    release_signal(SIGTSTP);
    (void)raise(SIGTSTP);
    catch_signal(SIGTSTP, note_signal);
}

static gboolean take_signal(int fd, GIOCondition condition, gpointer unused)
{
    guint8 number;
    if (read(fd, &number, 1) != 1)
        return G_SOURCE_CONTINUE;
    if (number == SIGTSTP)
        suspend();
    if (number == SIGTSTP || number == SIGCONT || number == SIGWINCH)
        take_screen_back();
    else
        terminal.client.on_end(number, terminal.client.user_data);
    return G_SOURCE_CONTINUE;
}

static void take_mouse(MEVENT event)
{
    if (!(event.bstate & (BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED)))
        return;
    int wheel = event.bstate & BUTTON4_PRESSED ? -1 : event.bstate & BUTTON5_PRESSED ? 1 : 0;
    gint64 now = g_get_monotonic_time();
    gboolean is_double =
        wheel == 0 && event.y == terminal.click_row && now - terminal.click_time < DOUBLE_CLICK_US;
    terminal.click_time = wheel == 0 && !is_double ? now : 0;
    terminal.click_row = event.y;
    terminal.client.on_mouse(event.x, event.y, wheel, is_double, terminal.client.user_data);
}

static gboolean take_keys(int fd, GIOCondition condition, gpointer unused)
{
    wint_t key;
    if (condition & (G_IO_HUP | G_IO_ERR)) {
        terminal.sources[0] = 0;
        terminal.client.on_end(SIGHUP, terminal.client.user_data);
        return G_SOURCE_REMOVE;
    }
    for (int kind; (kind = wget_wch(stdscr, &key)) != ERR;) {
        for (MEVENT event; kind == KEY_CODE_YES && key == KEY_MOUSE && getmouse(&event) == OK;)
            take_mouse(event);
        if (kind != KEY_CODE_YES || key != KEY_MOUSE)
            terminal.client.on_key(kind == KEY_CODE_YES ? QUERN_KEY(key) : key,
                                   terminal.client.user_data);
    }
    terminal.client.on_redraw(terminal.client.user_data);
    return G_SOURCE_CONTINUE;
}

static char *make_farewell(void)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    /* The mouse modes have no capability that is this plain. */
    GString *text = g_string_new(has_mouse() ? "\033[?1006;1000l" : "");
    for (gsize i = 0; i < G_N_ELEMENTS(capabilities); i++)
        g_string_append(text, tigetstr(capabilities[i]) ? tigetstr(capabilities[i]) : "");
    return g_string_free(text, FALSE);
}

static void let_go(void)
{
    for (gsize i = 0; i < G_N_ELEMENTS(polite_signals); i++)
        release_signal(polite_signals[i]);
    if (terminal.screen)
        delscreen(terminal.screen);
    close(terminal.signal_pipe[0]);
    close(terminal.signal_pipe[1]);
    (void)fclose(terminal.keyboard);
}

/* Standard input may be the profile, and a bare chroot has no /dev/tty. */
static FILE *open_keyboard(void)
{
    return isatty(STDIN_FILENO) ? fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r")
                                : fopen("/dev/tty", "re");
}

gboolean quern_terminal_open(const QuernTerminalClient *client)
{
    terminal.client = *client;
    if (tcgetattr(STDOUT_FILENO, &terminal.modes) != 0 ||
        pipe2(terminal.signal_pipe, O_CLOEXEC | O_NONBLOCK) != 0 ||
        !(terminal.keyboard = open_keyboard()))
        return FALSE;
    /* Before curses, which would put in handlers of its own that are not safe beside threads. */
    for (gsize i = 0; i < G_N_ELEMENTS(polite_signals); i++)
        catch_signal(polite_signals[i], note_signal);
    terminal.screen = newterm(NULL, stdout, terminal.keyboard);
    if (!terminal.screen || !tigetstr("cup")) {
        endwin();
        let_go();
        return FALSE;
    }
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    mouseinterval(0);
    terminal.farewell = make_farewell();
    for (gsize i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        catch_signal(fatal_signals[i], restore_and_die);
    terminal.sources[0] =
        g_unix_fd_add(fileno(terminal.keyboard), G_IO_IN | G_IO_HUP | G_IO_ERR, take_keys, NULL);
    terminal.sources[1] = g_unix_fd_add(terminal.signal_pipe[0], G_IO_IN, take_signal, NULL);
    return TRUE;
}

void quern_terminal_close(void)
{
    endwin();
    for (gsize i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        release_signal(fatal_signals[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(terminal.sources); i++)
        g_clear_handle_id(&terminal.sources[i], g_source_remove);
    g_free(terminal.farewell);
    let_go();
}

void quern_terminal_lend(void)
{
    endwin();
    /* The borrower gets the keys that stop or interrupt, and stops this program along with itself.
     */
    release_signal(SIGTSTP);
}

void quern_terminal_reclaim(void)
{
    catch_signal(SIGTSTP, note_signal);
    guint8 numbers[64];
    for (gssize i = read(terminal.signal_pipe[0], numbers, sizeof numbers); i-- > 0;)
        if (numbers[i] == SIGTERM || numbers[i] == SIGHUP)
            note_signal(numbers[i]);
    take_screen_back();
}

/* Also from the background, where a process would be stopped for it. */
static void move_to_foreground(void)
{
    sigset_t stop;
    sigset_t before;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTTOU);
    pthread_sigmask(SIG_BLOCK, &stop, &before);
    tcsetpgrp(STDOUT_FILENO, getpgrp());
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void become_job(gpointer unused)
{
    setpgid(0, 0);
    move_to_foreground();
}

/* When the job is stopped, this program stops too, so that the user's shell comes back. */
static void await_job(GPid job)
{
    for (int status; waitpid(job, &status, WUNTRACED) == job && WIFSTOPPED(status);) {
        move_to_foreground();
        kill(0, SIGTSTP);
        tcsetpgrp(STDOUT_FILENO, job);
        kill(-job, SIGCONT);
    }
}

/* As a job of its own, so that its Ctrl-C reaches neither ssh nor what feeds a pipe. */
gboolean quern_terminal_run(char **argv, GError **error)
{
    GPid job;
    quern_terminal_lend();
    gboolean is_started =
        g_spawn_async_with_fds(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                               become_job, NULL, &job, fileno(terminal.keyboard), -1, -1, error);
    if (is_started)
        await_job(job);
    move_to_foreground();
    quern_terminal_reclaim();
    return is_started;
}
