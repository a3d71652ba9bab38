/* What the commands of quern-cli share. */
#pragma once

#include "draw/quern-picture-query.h"
#include "import/quern-omissions.h"
#include "io/quern-record.h"
#include "model/quern-groups.h"
#include "model/quern-lookup.h"
#include "model/quern-name-matcher.h"
#include "model/quern-transforms.h"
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
    QUERN_FORMAT_JUNIT,
} QuernFormat;

typedef struct {
    GStrv profiles;
    gboolean may_browse; /* no command, and none of the options of a report */
    gboolean shows_code;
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
    gboolean writes_web_page;
    gboolean without_source; /* in that */
    char *budget;
    QuernRecordOptions record;
    gboolean checks_status;    /* of the program that is recorded */
    QuernPictureQuery picture; /* also holds the query of a tree */
} QuernOptions;

typedef enum {
    QUERN_OPERANDS_PROFILE,
    QUERN_OPERANDS_TWO_PROFILES,
    QUERN_OPERANDS_PROGRAM,
    QUERN_OPERANDS_FOLDER,
    QUERN_OPERANDS_BENCHMARKS,
} QuernOperands;

typedef struct {
    const char *name;
    const char *summary; /* untranslated */
    const char *takes;   /* its own options, each between spaces; also "baseline" */
    const char *needs;   /* those of them that it cannot do without */
    guint default_limit;
    QuernOperands operands;
    QuernExit (*run)(const QuernOptions *options, QuernViewContext *context); /* for profiles */
    QuernOmissions omissions;                                                 /* the same */
} QuernCommand;

/* Takes the command line apart. @commands ends with a NULL name. Returns NULL, with @status set, if
 * there is nothing more to do. */
const QuernCommand *quern_options_parse(QuernOptions *self, const QuernCommand *commands,
                                        char **argv, QuernExit *status);
void quern_options_clear(QuernOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(QuernOptions, quern_options_clear)

static inline gboolean quern_options_are_for_scripts(const QuernOptions *self)
{
    return self->format == QUERN_FORMAT_JSON || self->format == QUERN_FORMAT_CSV;
}

/* Then the log of calls is worth keeping, since it makes that exact. */
static inline gboolean quern_options_prune(const QuernOptions *self)
{
    return self->choices.mine == QUERN_MINE_ON || self->choices.prunes->len > 0;
}

/* Reads the profiles and the baseline of @options, and adds to @steps what they ask for. Reports
 * warnings, and any failure. */
QuernExit quern_cli_read(const QuernOptions *options, QuernOmissions omissions,
                         QuernProfile **profile, GArray *steps);
/* Reports a pattern that matches nothing, and profiles that have no event in common. */
QuernExit quern_cli_measure(QuernProfile *profile, const GArray *steps, QuernMeasures **measures);
/* Both. */
QuernExit quern_cli_open(const QuernOptions *options, QuernOmissions omissions,
                         QuernMeasures **measures);
/* Reports an event that is not there, or cannot be compared. */
QuernExit quern_cli_choose_events(const QuernOptions *options, QuernMeasures *measures,
                                  QuernViewContext *context);
/* Returns @status, unless what was printed of @costs lacks what stayed on another machine. */
QuernExit quern_cli_vouch(const QuernCosts *costs, QuernExit status);
/* Why a side is not whole. */
char *quern_cli_describe_cut(const QuernCosts *side);

/* Reports a failure. */
QuernExit quern_cli_find_function(const QuernCosts *costs, const char *name, guint32 *function);

/* That of --function, or QUERN_NONE without it. Applies --relative, and reports a failure. */
QuernExit quern_cli_find_subject(const QuernOptions *options, QuernViewContext *context,
                                 guint32 *function);

/* Runs the program that stands in place of the profiles, and puts its profile there. Returns
 * whether there is one, which a run that sets @status may still have. */
gboolean quern_cli_record(QuernOptions *options, QuernExit *status);

QuernExit quern_cli_diff(const QuernOptions *options);
/* For another Quern, not for people. @words follow its option. */
QuernExit quern_cli_digest(char **words);
QuernExit quern_cli_check(const QuernOptions *options);
QuernExit quern_cli_list(const QuernOptions *options);

QuernExit quern_run_info(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_top(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_calls(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_loops(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_tree(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_export(const QuernOptions *options, QuernViewContext *context);
QuernExit quern_run_annotate(const QuernOptions *options, QuernViewContext *context);
