#include "present/quern-summary.h"

#include "import/quern-loader.h"
#include "model/quern-transforms.h"
#include "present/quern-describe.h"
#include "present/quern-events.h"

static void clear_summary(gpointer data)
{
    QuernSummary *self = data;
    g_free(self->problem);
    g_strfreev(self->strays);
    g_free(self->command);
    g_clear_pointer(&self->measures, g_ptr_array_unref);
    g_clear_pointer(&self->all_measures, g_ptr_array_unref);
    g_free(self->totals);
}

QuernSummary *quern_summary_ref(QuernSummary *self)
{
    return g_atomic_rc_box_acquire(self);
}

void quern_summary_unref(QuernSummary *self)
{
    g_atomic_rc_box_release_full(self, clear_summary);
}

/* @read_files may be NULL. */
static GStrv list_strays(const QuernRun *run, const char *const *read_files)
{
    g_autoptr(GStrvBuilder) strays = g_strv_builder_new();
    for (guint i = 0; i + 1 < run->files->len; i++) {
        const QuernProfileFile *file = &g_array_index(run->files, QuernProfileFile, i);
        if (file->size > 0 && !(read_files && g_strv_contains(read_files, file->location)))
            g_strv_builder_add(strays, file->location);
    }
    return g_strv_builder_end(strays);
}

/* Its row names the file already. */
static const char *get_cause(const GError *error, const QuernRun *run)
{
    if (!g_str_has_prefix(error->message, run->location))
        return error->message;
    const char *rest = error->message + strlen(run->location);
    return *rest == ':' ? rest + strspn(rest, ":" G_CSET_DIGITS) + 1 : error->message;
}

static void take_failure(QuernSummary *self, const QuernRun *run, const GError *error)
{
    self->state = g_error_matches(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_EMPTY)
                      ? QUERN_SUMMARY_EMPTY
                  : g_error_matches(error, QUERN_LOAD_ERROR, QUERN_LOAD_ERROR_NOT_A_PROFILE)
                      ? QUERN_SUMMARY_FOREIGN
                      : QUERN_SUMMARY_FAILED;
    self->problem = g_strdup(get_cause(error, run));
    self->strays = self->state == QUERN_SUMMARY_FAILED ? NULL : list_strays(run, NULL);
}

static void take_profile(QuernSummary *self, QuernProfile *profile, const char *const *events,
                         GVariant *formulas)
{
    g_autoptr(QuernCosts) costs = quern_transforms_apply(NULL, profile);
    g_autoptr(QuernMeasures) measures = quern_measures_new(costs, formulas);
    self->state = quern_costs_is_cut(costs) ? QUERN_SUMMARY_CUT
                  : profile->n_warnings > 0 ? QUERN_SUMMARY_WARNED
                                            : QUERN_SUMMARY_WHOLE;
    self->problem = g_strdup(profile->interruption     ? profile->interruption
                             : profile->n_warnings > 0 ? profile->warnings->message
                                                       : NULL);
    self->command = g_strdup(quern_profile_get_command(profile));
    self->totals = g_memdup2(costs->totals, costs->n_slots * sizeof(gint64));
    self->peak_memory = costs->peak_memory;
    self->all_measures = g_ptr_array_ref(measures->items);
    self->measures = g_ptr_array_new();
    for (guint i = 0; i < costs->n_events; i++)
        g_ptr_array_add(self->measures, measures->items->pdata[i]);
    self->measure = events && events[0] ? NULL : quern_measures_get(measures, 0);
    for (guint i = 0; events && events[i]; i++) {
        guint index = quern_measures_find(measures, events[i]);
        QuernMeasure *measure = index == QUERN_NONE ? NULL : measures->items->pdata[index];
        if (measure && !g_ptr_array_find(self->measures, measure, NULL))
            g_ptr_array_add(self->measures, measure);
        self->measure = i == 0 ? measure : self->measure;
    }
}

QuernSummary *quern_summary_read(const QuernRun *run, const char *const *events, GVariant *formulas,
                                 GCancellable *cancellable)
{
    QuernSummary *self = g_atomic_rc_box_new0(QuernSummary);
    self->stamp = run->stamp;
    if (run->is_pipe) {
        self->state = QUERN_SUMMARY_FOREIGN;
        self->problem = g_strdup(_("it is not a regular file"));
        return self;
    }
    g_autoptr(GError) error = NULL;
    QuernLoadRequest request = {.locations = (const char *const[]){run->location, NULL},
                                .files = run->files,
                                .alone = TRUE,
                                .omissions = QUERN_OMIT_ALL};
    g_autoptr(QuernProfile) profile = quern_load(&request, cancellable, &error);
    if (profile)
        take_profile(self, profile, events, formulas);
    else
        take_failure(self, run, error);
    if (profile && !profile->interruption)
        self->strays = list_strays(run, (const char *const *)profile->files);
    if (g_cancellable_is_cancelled(cancellable))
        g_clear_pointer(&self, quern_summary_unref);
    return self;
}
