/* What a load may leave out, for a report that will not ask for it. */
#pragma once

typedef enum {
    QUERN_OMIT_NOTHING = 0,
    QUERN_OMIT_CALL_LOGS = 1 << 0, /* which only paths need */
    /* Sites then tell only which files a function has, and how much of the first event each. */
    QUERN_OMIT_LINES = 1 << 1,
    QUERN_OMIT_ALL = QUERN_OMIT_CALL_LOGS | QUERN_OMIT_LINES,
} QuernOmissions;
