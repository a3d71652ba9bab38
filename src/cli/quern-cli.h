/* What the commands of quern-cli share. */
#pragma once

#include "cli/quern-reading.h"
#include "draw/quern-picture-query.h"
#include "io/quern-record.h"
#include "model/quern-groups.h"
#include "model/quern-lookup.h"
#include "present/quern-listing.h"
#include "profile/quern-part-choice.h"
#include "settings/quern-choices.h"

typedef enum {
    QUERN_EXIT_DONE = 0,
    QUERN_EXIT_BAD_INPUT = 1,
    QUERN_EXIT_USAGE = 2,
    QUERN_EXIT_GREW = 3,
} QuernExit;

typedef enum {
    QUERN_FORMAT_TEXT,
    QUERN_FORMAT_JSON,
    QUERN_FORMAT_CSV,
    QUERN_FORMAT_MARKDOWN,
} QuernFormat;

typedef struct {
    GStrv profiles;
    gboolean may_browse; /* no command, and none of the options of a report */
    QuernFormat format;
    QuernChoices choices;
    const char *sort;
    guint limit; /* G_MAXUINT for all */
    QuernNameMatcher *filter;
    QuernGrouping grouping;
    GStrv functions;      /* NULL for none; only diff looks at more than the last */
    const char *function; /* that one */
    gboolean relative;
    gboolean assembly;
    QuernListingOptions listing;
    gboolean has_growth_limit;
    double growth_limit;
    char *output;
    QuernRecordOptions record;
    gboolean checks_status;    /* of the program that is recorded */
    QuernPictureQuery picture; /* also holds the query of a tree */
} QuernOptions;

typedef enum {
    QUERN_INPUT_PROFILE,
    QUERN_INPUT_PROFILE_WITH_PATHS,
    QUERN_INPUT_TWO_PROFILES,
    QUERN_INPUT_PROGRAM,
} QuernInput;

typedef struct {
    const char *name;
    const char *summary; /* untranslated */
    const char *takes;   /* its own options, each between spaces */
    const char *needs;   /* those of them that it cannot do without */
    guint default_limit;
    QuernInput input;
    QuernExit (*run)(const QuernOptions *options, QuernViewContext *context); /* for one profile */
} QuernCommand;

/* Ends with a NULL name. */
extern const QuernCommand quern_commands[];

/* Takes the command line apart. Returns NULL, with @status set, if there is nothing more to do. */
const QuernCommand *quern_options_parse(QuernOptions *self, char **argv, QuernExit *status);
void quern_options_clear(QuernOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernOptions, quern_options_clear)

/* Finishes @reading and applies the options. Reports warnings, and any failure. */
QuernExit quern_cli_open(QuernReading *reading, const QuernOptions *options,
                         QuernViewContext *context);

/* Reports a failure. */
QuernExit quern_cli_find_function(const QuernCosts *costs, const char *name, guint32 *row);

/* The row of --function, or QUERN_NONE without it. Applies --relative, and reports a failure. */
QuernExit quern_cli_find_subject(const QuernOptions *options, QuernViewContext *context,
                                 guint32 *row);

/* Runs the program that stands in place of the profiles, and puts its profile there. Returns
 * whether there is one, which a run that sets @status may still have. */
gboolean quern_cli_record(QuernOptions *options, QuernExit *status);

QuernExit quern_cli_diff(const QuernOptions *options);

QuernExit quern_run_info(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_top(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_calls(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_tree(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_export(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_annotate(const QuernOptions *options, QuernViewContext *context);
