/* What there is to know about a profile at a glance, as lists of links. All text is printable.
 * Immutable, with public fields. Making one reads source files. */
#pragma once

#include "code/quern-finder.h"
#include "model/quern-view-context.h"

#define QUERN_TYPE_OVERVIEW (quern_overview_get_type())
G_DECLARE_FINAL_TYPE(QuernOverview, quern_overview, QUERN, OVERVIEW, GObject)

typedef enum {
    QUERN_LINK_CODE,   /* of @function, at @at if that has a line, and by @event if that is set */
    QUERN_LINK_PATHS,  /* from @function */
    QUERN_LINK_GROUP,  /* @group, the id of a node in the tree of groups */
    QUERN_LINK_EVENT,  /* @event */
    QUERN_LINK_OPTION, /* the label is an option of the profiler */
} QuernLinkKind;

typedef struct {
    char *label;
    char *detail; /* may be NULL, like the three below */
    char *remark; /* for a second line */
    char *figure;
    char *tooltip;
    gboolean is_line; /* its label is a place, and its detail the code there */
    double share;     /* for a bar */
    guint32 color;    /* 0 for none */
    QuernLinkKind link;
    guint32 function; /* or QUERN_NONE */
    const char *file;
    guint64 line;
    const char *event;
    guint64 group;
} QuernFact;

typedef struct {
    const char *title;
    const char *explanation;
    GArray *facts; /* never empty */
} QuernSection;

struct _QuernOverview {
    GObject parent_instance;
    QuernViewContext context;
    char *total;   /* "20,131,001 instructions" */
    char *command; /* may be NULL */
    char *origin;  /* "Recorded by callgrind-3.19.0 · 1,207 functions" */
    GArray *sections;
};

/* Without a @finder, it has no source code. */
QuernOverview *quern_overview_new(const QuernViewContext *context, QuernFinder *finder);
