/* The profilers that write the callgrind format. No other code tests for one by name. */
#pragma once

#include "profile/quern-producer.h"

/* What a part shows of its producer. Strings may be NULL. */
typedef struct {
    const char *creator;
    const char *version;
    const char *first_event;
    guint n_events;
    gboolean has_command;
    gboolean has_positions;
    gboolean has_leading_summary;
    gboolean has_structure;      /* calls, objects or inlined files */
    gboolean has_unknown_counts; /* negative ones, on calls */
    gboolean has_idle_second_event;
} QuernProducerClues;

/* Up to a NULL. */
extern const QuernProducer *const quern_known_producers[];

const QuernProducer *quern_producer_detect(const QuernProducerClues *clues);

/* Whether this is some producer's way of saying "no file" or "no object". */
gboolean quern_producer_path_is_unknown(const char *path, gsize length);
