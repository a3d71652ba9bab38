/* Listings of a remote profile, from the sshd of with-sshd, whose transfers a test can hold up. */
#include "base/quern-worker.h"
#include "present/quern-source-listing.h"
#include "support.h"

#include <glib/gstdio.h>

enum {
    N_LINES = 100000,
    PATIENCE_SECONDS = 60,
};

/* It stands in for zstd at the far end: it counts itself, and stops midway while "hold" exists. */
static const char sender[] = "#!/bin/sh\nprintf x >>transfers\nhead -c 300000\n"
                             "while [ -e \"$PWD/hold\" ]; do sleep 0.05; done\nexec cat\n";

typedef struct {
    QuernViewContext context;
    QuernFinder *finder;
    const char *name; /* of the source file */
    QuernWorker *workers[2];
    guint n_listings;
} Fixture;

#define wait_until(condition)                                                                      \
    for (gint64 end = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;              \
         !(condition); g_usleep(5000)) {                                                           \
        g_assert_cmpint(g_get_monotonic_time(), <, end);                                           \
        g_main_context_iteration(NULL, FALSE);                                                     \
    }

static void write_file(const char *path, const char *text)
{
    g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
}

static goffset count_transfers(void)
{
    GStatBuf status;
    return g_stat("transfers", &status) == 0 ? status.st_size : 0;
}

static guint count_copies(const Fixture *self)
{
    g_autoptr(GDir) folder = g_dir_open(g_get_tmp_dir(), 0, NULL);
    guint count = 0;
    for (const char *entry; (entry = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), entry, self->name, NULL);
        count += g_file_test(path, G_FILE_TEST_EXISTS) ? 1 : 0;
    }
    return count;
}

static void check_listing(gpointer result, gpointer data)
{
    const QuernListing *listing = result;
    g_assert_cmpstr(listing->notice, ==, NULL);
    g_assert_nonnull(listing->finding.original);
    g_assert_cmpstr(quern_listing_get_row(listing, listing->rows->len - 1)->text, ==, "the end");
    ((Fixture *)data)->n_listings++;
}

typedef struct {
    QuernViewContext context;
    QuernFinder *finder;
} Request;

static gpointer make_listing(gpointer data)
{
    const Request *request = data;
    return quern_listing_of_source(&request->context, function_of(request->context.costs, "f"),
                                   request->finder,
                                   &(QuernListingOptions){.file = QUERN_HOTTEST_FILE});
}

static void free_request(gpointer data)
{
    Request *request = data;
    quern_view_context_clear(&request->context);
    g_object_unref(request->finder);
    g_free(request);
}

static void request(Fixture *self, guint worker)
{
    Request *copy = g_new(Request, 1);
    quern_view_context_copy(&copy->context, &self->context);
    copy->finder = g_object_ref(self->finder);
    quern_worker_run(self->workers[worker], make_listing, copy, free_request);
}

/* Leaves the first worker in the middle of its fetch. */
static void set_up(Fixture *self, gconstpointer name)
{
    g_autoptr(GString) source = g_string_new(NULL);
    for (guint line = 1; line <= N_LINES; line++)
        g_string_append(source, line < N_LINES ? "a line\n" : "the end\n");
    self->name = name;
    write_file(name, source->str);
    g_autofree char *text = g_strdup_printf("events: Ir\nfl=%s\nfn=f\n%d 1\n", self->name, N_LINES);
    write_file("profile", text);
    const char *locations[] = {"127.0.0.1:profile", NULL};
    g_autoptr(GError) error = NULL;
    QuernProfile *profile = quern_load(&(QuernLoadRequest){.locations = locations}, NULL, &error);
    g_assert_no_error(error);
    self->context = context_of(profile);
    g_auto(QuernSearchPaths) places = {0};
    quern_search_paths_init(&places);
    self->finder = quern_finder_new(self->context.costs->profile, &places);
    for (guint i = 0; i < G_N_ELEMENTS(self->workers); i++)
        self->workers[i] = quern_worker_new(check_listing, self);
    g_remove("transfers");
    write_file("hold", "");
    request(self, 0);
    wait_until(count_transfers() == 1 && count_copies(self) == 1);
}

static void tear_down(Fixture *self, gconstpointer name)
{
    for (guint i = 0; i < G_N_ELEMENTS(self->workers); i++)
        g_clear_pointer(&self->workers[i], quern_worker_free);
    g_object_unref(self->finder);
    quern_view_context_clear(&self->context);
}

/* For longer than a fetch is kept that nobody wants. */
static void hold_on_then_finish(Fixture *self, guint n_listings)
{
    gint64 later = g_get_monotonic_time() + 1500 * G_TIME_SPAN_MILLISECOND;
    wait_until(g_get_monotonic_time() > later);
    g_remove("hold");
    wait_until(self->n_listings == n_listings);
    g_assert_cmpint(count_transfers(), ==, 1);
    g_assert_cmpuint(count_copies(self), ==, 1);
}

static void test_two_jobs_share_a_fetch(Fixture *self, gconstpointer name)
{
    request(self, 1);
    hold_on_then_finish(self, 2);
}

static void test_the_next_job_takes_a_fetch_over(Fixture *self, gconstpointer name)
{
    request(self, 0);
    hold_on_then_finish(self, 1);
}

static void test_a_closed_job_leaves_nothing(Fixture *self, gconstpointer name)
{
    g_clear_pointer(&self->workers[0], quern_worker_free);
    wait_until(count_copies(self) == 0);
    g_remove("hold");
    request(self, 1);
    wait_until(self->n_listings == 1);
    g_assert_cmpint(count_transfers(), ==, 2);
}

int main(int argc, char **argv)
{
    g_autofree char *far = g_build_filename(g_getenv("QUERN_SSHD"), "home", NULL);
    g_autofree char *copies = g_build_filename(g_getenv("QUERN_SSHD"), "copies", NULL);
    g_setenv("TMPDIR", copies, TRUE);
    g_test_init(&argc, &argv, NULL);
    g_assert_no_errno(g_mkdir(copies, 0700));
    g_assert_no_errno(g_chdir(far));
    write_file("zstd", sender);
    write_file("../prelude", "PATH=$PWD:$PATH\n");
    g_test_add("/fetch/shared", Fixture, "shared.c", set_up, test_two_jobs_share_a_fetch,
               tear_down);
    g_test_add("/fetch/taken-over", Fixture, "taken.c", set_up,
               test_the_next_job_takes_a_fetch_over, tear_down);
    g_test_add("/fetch/closed", Fixture, "closed.c", set_up, test_a_closed_job_leaves_nothing,
               tear_down);
    return g_test_run();
}
