#include "cli/quern-reading.h"

#include "cli/quern-output.h"
#include "import/quern-load-job.h"

enum {
    QUIET_US = 500 * 1000
};

struct QuernReading {
    QuernLoadRequest request;
    QuernLoadJob *job;
    QuernProfile *profile;
    GError *error;
    gint64 start_time;
    gboolean shows_progress;
};

static void show_progress(const QuernProgress *progress, gpointer data)
{
    QuernReading *self = data;
    if (g_get_monotonic_time() - self->start_time < QUIET_US)
        return;
    g_autofree char *words = quern_progress_describe(progress);
    quern_print_note("\r%s\033[K", words);
    self->shows_progress = TRUE;
}

QuernReading *quern_reading_new(GStrv locations, gboolean alone, QuernOmissions omissions)
{
    QuernReading *self = g_new0(QuernReading, 1);
    self->request =
        (QuernLoadRequest){.locations = (const char *const *)locations,
                           .alone = alone,
                           .omissions = omissions,
                           .on_progress = quern_output_can_redraw() ? show_progress : NULL,
                           .user_data = self};
    self->start_time = g_get_monotonic_time();
    return self;
}

void quern_reading_free(QuernReading *self)
{
    g_clear_pointer(&self->job, quern_load_job_free);
    g_clear_object(&self->profile);
    g_clear_error(&self->error);
    g_free(self);
}

static void take_result(QuernProfile *profile, const GError *error, gpointer data)
{
    QuernReading *self = data;
    g_set_object(&self->profile, profile);
    self->error = error ? g_error_copy(error) : NULL;
}

void quern_reading_start_ahead(QuernReading *self)
{
    for (const char *const *location = self->request.locations; *location; location++) {
        g_autoptr(GFile) file = quern_location_to_file(*location);
        if (!g_file_is_native(file))
            return;
    }
    self->job = quern_load_job_start(&self->request, take_result);
}

QuernProfile *quern_reading_finish(QuernReading *self)
{
    if (!self->job)
        self->profile = quern_load(&self->request, NULL, &self->error);
    while (!self->profile && !self->error)
        g_main_context_iteration(NULL, TRUE);
    if (self->shows_progress)
        quern_print_note("\r\033[K");
    if (self->error)
        quern_complain("%s", self->error->message);
    return self->profile;
}
