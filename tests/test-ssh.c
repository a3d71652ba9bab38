/* Giving up on a reply, against the sshd of with-sshd. Waits have no limit but the test's own. */
#include "io/quern-location.h"

#include <stdio.h>
#include <sys/stat.h>

static char *build_path(const char *name)
{
    return g_build_filename(g_getenv("QUERN_SSHD"), name, NULL);
}

static void write_file(const char *name, const char *text)
{
    g_autofree char *path = build_path(name);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static guint count_logins(void)
{
    g_autofree char *path = build_path("log");
    g_autofree char *log = NULL;
    g_assert_true(g_file_get_contents(path, &log, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    return g_strv_length(lines) - 1;
}

static GFile *connect_to(const char *location)
{
    g_autoptr(GError) error = NULL;
    quern_location_connect(location, NULL, &error);
    g_assert_no_error(error);
    return quern_location_to_file(location);
}

static void assert_readable(GFile *file)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GFileInputStream) input = g_file_read(file, NULL, &error);
    char text[16] = "";
    g_assert_no_error(error);
    g_input_stream_read_all(G_INPUT_STREAM(input), text, sizeof text - 1, NULL, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(text, ==, "small");
}

static gpointer cancel_later(gpointer cancellable)
{
    g_usleep(100 * G_TIME_SPAN_MILLISECOND);
    g_cancellable_cancel(cancellable);
    g_object_unref(cancellable);
    return NULL;
}

static GCancellable *new_doomed_cancellable(void)
{
    GCancellable *cancellable = g_cancellable_new();
    g_thread_unref(g_thread_new("cancel", cancel_later, g_object_ref(cancellable)));
    return cancellable;
}

static void read_until_cancelled(const char *location)
{
    g_autoptr(GFile) file = quern_location_to_file(location);
    g_autoptr(GCancellable) cancellable = new_doomed_cancellable();
    g_autoptr(GError) error = NULL;
    g_autoptr(GFileInputStream) input = g_file_read(file, cancellable, &error);
    char bytes[4096];
    while (input &&
           g_input_stream_read(G_INPUT_STREAM(input), bytes, sizeof bytes, cancellable, &error) > 0)
        continue;
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* One file never ends, and the other never starts. */
static void test_a_cancelled_read_keeps_the_connection(void)
{
    write_file("log", "");
    g_autoptr(GFile) small = connect_to("box:small");
    g_autofree char *pipe = build_path("home/pipe");
    g_assert_cmpint(mkfifo(pipe, 0600), ==, 0);
    for (guint i = 0; i < 3; i++) {
        read_until_cancelled("box:/dev/urandom");
        assert_readable(small);
    }
    read_until_cancelled("box:pipe");
    assert_readable(small);
    g_assert_cmpint(fclose(fopen(pipe, "we")), ==, 0);
    for (guint i = 0; i < 50; i++) {
        g_object_unref(g_file_read(small, NULL, NULL));
        assert_readable(small);
    }
    g_assert_cmpuint(count_logins(), ==, 1);
}

static void query_until_cancelled(GFile *file)
{
    g_autoptr(GCancellable) cancellable = new_doomed_cancellable();
    g_autoptr(GError) error = NULL;
    g_assert_null(g_file_query_info(file, "*", 0, cancellable, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_a_stalled_link(void)
{
    write_file("log", "");
    write_file("link", "");
    g_autoptr(GFile) small = connect_to("slow:small");
    write_file("link", "stall 0");
    query_until_cancelled(small);
    query_until_cancelled(small);
    write_file("link", "");
    assert_readable(small);
    g_assert_cmpuint(count_logins(), ==, 1);

    /* One that stays silent is given up. */
    write_file("link", "stall 0");
    query_until_cancelled(small);
    g_autoptr(GError) error = NULL;
    g_assert_null(g_file_read(small, NULL, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED);
    write_file("link", "");
    g_autoptr(GFile) again = connect_to("slow:small");
    assert_readable(again);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    write_file("home/small", "small");
    g_test_add_func("/ssh/a-cancelled-read-keeps-the-connection",
                    test_a_cancelled_read_keeps_the_connection);
    g_test_add_func("/ssh/a-stalled-link", test_a_stalled_link);
    return g_test_run();
}
