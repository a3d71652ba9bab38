/* Loads profiles into a session. Snapshots are shown on trial, so that a load that fails or is
 * cancelled leaves what was open.
 *
 * Signals: "started" (its flags) for each load; "changed" when a load starts, advances or ends;
 * "opened" (QuernProfile) and "failed" (a message, and the first location) when it ends; "remarked"
 * with a message that the user should see in passing; "reran" when a reload has found another run;
 * "listed" (the locations, and whether they were to be alone) when a load ends because its folder
 * is to be shown as a list. */
#pragma once

#include "import/quern-loader.h"
#include "session/quern-session.h"
#include "settings/quern-choices.h"

#define QUERN_TYPE_OPENER (quern_opener_get_type())
G_DECLARE_FINAL_TYPE(QuernOpener, quern_opener, QUERN, OPENER, GObject)

typedef enum {
    QUERN_OPEN_REPLACE = 0,
    QUERN_OPEN_ADD = 1 << 0,
    QUERN_OPEN_ALONE = 1 << 1,
    QUERN_OPEN_AGAIN =
        1 << 2, /* the old figures, selection and views stay until the new are whole */
    QUERN_OPEN_BASELINE = 1 << 3, /* to compare the open profile with */
    QUERN_OPEN_SUM = 1 << 4,      /* a folder is added up, and never listed */
    QUERN_OPEN_STEP = 1 << 5,     /* the selection, what is hidden and the baseline stay */
} QuernOpenFlags;

QuernOpener *quern_opener_new(QuernSession *session);

QuernSession *quern_opener_get_session(QuernOpener *self);

/* For a front end that can show a list: see quern-folder-model.h. */
void quern_opener_list_folders(QuernOpener *self);

/* As the command line asks. @locations may be NULL, and @choices must outlive the session. */
void quern_opener_start(QuernOpener *self, const char *const *locations,
                        const QuernChoices *choices);
/* Cancels any load in progress. @locations has at least one. */
void quern_opener_open(QuernOpener *self, const char *const *locations, QuernOpenFlags flags);
/* Opens @new, and then @old as its baseline. */
void quern_opener_open_pair(QuernOpener *self, const char *old, const char *new,
                            QuernOpenFlags flags);
void quern_opener_cancel(QuernOpener *self);

gboolean quern_opener_can_reload(QuernOpener *self);
void quern_opener_reload(QuernOpener *self);
/* Whether a reload has replaced a run that is not the baseline yet. */
gboolean quern_opener_has_previous(QuernOpener *self);
void quern_opener_compare_with_previous(QuernOpener *self);
/* "old.out → new.out", printable, while the session has a comparison. */
char *quern_opener_describe_sides(QuernOpener *self);
/* Whether the open profile was opened without the dumps of its run. */
gboolean quern_opener_is_alone(QuernOpener *self);

/* NULL unless a load is in progress. */
const QuernProgress *quern_opener_get_progress(QuernOpener *self);
/* Whether the session shows snapshots of that load. */
gboolean quern_opener_is_showing(QuernOpener *self);
/* What the user named for the load in progress, or else for the open profile; or NULL. */
const char *const *quern_opener_get_locations(QuernOpener *self);
/* A printable name for those. */
char *quern_opener_dup_name(QuernOpener *self);
