/* What Quern knows about one profiler: the quirks of its files, and the units of its events. */
#pragma once

#include "profile/quern-unit.h"

typedef enum {
    /* Names end in 'LEVEL and 'CALLER, and an id stands for one function. */
    QUERN_QUIRK_NAME_SUFFIXES = 1 << 0,
    /* A whole part ends with `totals:`. */
    QUERN_QUIRK_ENDS_WITH_TOTALS = 1 << 1,
    /* A whole part ends with a `summary:` that is its checksum. */
    QUERN_QUIRK_ENDS_WITH_SUMMARY = 1 << 2,
    /* `totals:` is not the sum of the costs. */
    QUERN_QUIRK_LOOSE_TOTALS = 1 << 3,
    /* One block per call, written at its return. */
    QUERN_QUIRK_BLOCK_PER_CALL = 1 << 4,
    /* Inlined code is filed under another `fl=`, so a name is one function across files. */
    QUERN_QUIRK_NAME_IS_FUNCTION = 1 << 5,
    /* Callees may end in " [1/2]". */
    QUERN_QUIRK_NUMBERED_CALLEES = 1 << 6,
    /* The count on a call is a number of samples, or nothing. */
    QUERN_QUIRK_NO_CALL_COUNTS = 1 << 7,
    /* All of a function's self cost stands on its first line. */
    QUERN_QUIRK_NO_LINE_COSTS = 1 << 8,
    /* A caller's address is its return address less 1, which lies inside the call instruction. */
    QUERN_QUIRK_INNER_ADDRESSES = 1 << 9,
    /* Names end in 'CALLER for each of their callers. */
    QUERN_QUIRK_CALLER_SUFFIXES = 1 << 10,
    /* It has samples with whole stacks, and no calls. */
    QUERN_QUIRK_SAMPLES = 1 << 11,
} QuernQuirks;

/* The event that Quern works out beside a producer's growth event. */
#define QUERN_KEPT_EVENT "Memory_kept"

/* The event that counts samples, where the file has none that does. */
#define QUERN_SAMPLES_EVENT "Samples"

/* An event whose name says too little or the wrong thing in one producer's files. */
typedef struct {
    const char *name;
    const char *title; /* untranslated; NULL if it needs none */
    QuernUnit unit;
} QuernOwnEvent;

typedef struct {
    const char *name; /* NULL if nothing gives the producer away */
    QuernQuirks quirks;
    QuernOwnEvent own_events[4];
    /* The function whose block closes a whole run, if there is one. */
    const char *last_function;
    /* A function whose time is also that of others, and a warning about it (untranslated). */
    const char *overlapping_function;
    const char *overlap_warning;
    /* The event of which self cost is growth, while calls state what they kept. */
    const char *growth_event;
    /* An option of the profiler that would tell more, and what it tells (untranslated). */
    const char *useful_option;
    const char *option_gain;
    gboolean is_certain; /* since its format is its own */
} QuernProducer;

/* @long_name is the one the file gives, or NULL. */
QuernUnit quern_producer_get_unit(const QuernProducer *self, const char *event,
                                  const char *long_name);
/* A translated title where the event's own name would mislead, else NULL. */
const char *quern_producer_get_event_title(const QuernProducer *self, const char *event);
