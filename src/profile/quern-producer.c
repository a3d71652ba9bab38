#include "profile/quern-producer.h"

enum {
    MICROSECOND = 1000,
    MILLISECOND = 1000 * MICROSECOND,
    SECOND = 1000 * MILLISECOND,
};

#define TIMED(event, scale)                                                                        \
    .own_event = (event), .own_event_title = N_("Time"),                                           \
    .own_event_unit = {QUERN_UNIT_NANOSECONDS, (scale)}
#define SAMPLED(event)                                                                             \
    .own_event = (event), .own_event_title = N_("Samples"), .own_event_unit = {QUERN_UNIT_COUNT, 1}
#define OF_PYTHON_FUNCTIONS                                                                        \
    .habits = QUERN_HABIT_NO_LINE_COSTS, .useful_option = "pprofile --format callgrind",           \
    .option_gain = N_("Measures the time of each line")

static const QuernProducer unknown = {0};
static const QuernProducer callgrind = {
    .name = "Callgrind", .habits = QUERN_HABIT_NAME_SUFFIXES | QUERN_HABIT_ENDS_WITH_TOTALS};
static const QuernProducer cachegrind = {
    .name = "Cachegrind", .habits = QUERN_HABIT_NAME_IS_FUNCTION | QUERN_HABIT_ENDS_WITH_SUMMARY};
static const QuernProducer xdebug = {
    .name = "Xdebug",
    .habits = QUERN_HABIT_BLOCK_PER_CALL | QUERN_HABIT_NO_LINE_COSTS,
    .last_function = "{main}",
    .useful_option = "xdebug.profiler_output_name=cachegrind.out.%u",
    .option_gain = N_("Keeps a file for each request; open their folder to add them up"),
    TIMED("Time", MICROSECOND)};
static const QuernProducer yappi = {
    .name = "yappi", OF_PYTHON_FUNCTIONS, TIMED("Ticks", MICROSECOND)};
static const QuernProducer pprofile = {.name = "pprofile"};
static const QuernProducer stackprof = {.name = "stackprof",
                                        .habits =
                                            QUERN_HABIT_LOOSE_TOTALS | QUERN_HABIT_NO_CALL_COUNTS,
                                        SAMPLED("Instructions")};
static const QuernProducer go_pprof = {
    .name = "pprof",
    .habits =
        QUERN_HABIT_NUMBERED_CALLEES | QUERN_HABIT_NO_CALL_COUNTS | QUERN_HABIT_INNER_ADDRESSES,
    .useful_option = "-nodefraction=0 -edgefraction=0",
    .option_gain = N_("Makes pprof keep small functions and calls")};
static const QuernProducer gperftools = {
    .name = "gperftools", .habits = QUERN_HABIT_NO_CALL_COUNTS, SAMPLED("Hits")};
static const QuernProducer pyprof2calltree = {
    .name = "pyprof2calltree", OF_PYTHON_FUNCTIONS, TIMED("Ticks", MILLISECOND)};
static const QuernProducer nytprof = {.name = "NYTProf", TIMED("Ticks", MICROSECOND)};
static const QuernProducer ruby_prof = {
    .name = "ruby-prof", .habits = QUERN_HABIT_NO_LINE_COSTS, TIMED("wall_time", MICROSECOND)};
static const QuernProducer erlgrind = {.name = "erlgrind", TIMED("Time", MICROSECOND)};

static const QuernProducer *detect_by_creator(const char *creator)
{
    static const QuernProducer *const signers[] = {&callgrind, &xdebug, &yappi, &pprofile,
                                                   &stackprof};
    for (gsize i = 0; i < G_N_ELEMENTS(signers); i++) {
        gsize length = strlen(signers[i]->name);
        /* "callgrind_annotate" and the like are other programs. */
        if (g_ascii_strncasecmp(creator, signers[i]->name, length) == 0 &&
            strchr(" -", creator[length]))
            return signers[i];
    }
    return &unknown;
}

static const QuernProducer *detect_by_only_event(const QuernProducerClues *clues)
{
    const char *event = clues->first_event;
    if (clues->has_positions)
        return g_str_has_suffix(event, ")") ? &go_pprof : &unknown;
    if (g_str_equal(event, "Hits"))
        return &gperftools;
    if (g_str_equal(event, "ns"))
        return &pyprof2calltree;
    if (g_str_equal(event, "Ticks"))
        return clues->has_leading_summary ? &pyprof2calltree : &nytprof;
    if (g_str_equal(event, "wall_time") || g_str_equal(event, "process_time"))
        return &ruby_prof;
    if (g_str_equal(event, "Time") && clues->has_leading_summary)
        return &erlgrind;
    return &unknown;
}

const QuernProducer *quern_producer_detect(const QuernProducerClues *clues)
{
    if (clues->creator)
        return detect_by_creator(clues->creator);
    if (g_strcmp0(clues->version, "0.9.6") == 0)
        return &xdebug;
    if (clues->version || !clues->first_event)
        return &unknown;
    if (clues->has_command && !clues->has_positions && !clues->has_structure &&
        !clues->has_leading_summary)
        return &cachegrind;
    return clues->n_events == 1 ? detect_by_only_event(clues) : &unknown;
}

static gboolean find_unit(const char *word, gsize length, QuernUnit *unit)
{
    static const struct {
        const char *word;
        QuernUnit unit;
    } units[] = {
        {"ns", {QUERN_UNIT_NANOSECONDS, 1}},
        {"nanoseconds", {QUERN_UNIT_NANOSECONDS, 1}},
        {"10ns", {QUERN_UNIT_NANOSECONDS, 10}},
        {"us", {QUERN_UNIT_NANOSECONDS, MICROSECOND}},
        {"microseconds", {QUERN_UNIT_NANOSECONDS, MICROSECOND}},
        {"ms", {QUERN_UNIT_NANOSECONDS, MILLISECOND}},
        {"milliseconds", {QUERN_UNIT_NANOSECONDS, MILLISECOND}},
        {"s", {QUERN_UNIT_NANOSECONDS, SECOND}},
        {"seconds", {QUERN_UNIT_NANOSECONDS, SECOND}},
        {"hrs", {QUERN_UNIT_NANOSECONDS, (gint64)SECOND * 3600}},
        {"B", {QUERN_UNIT_BYTES, 1}},
        {"bytes", {QUERN_UNIT_BYTES, 1}},
        {"kB", {QUERN_UNIT_BYTES, 1 << 10}},
        {"MB", {QUERN_UNIT_BYTES, 1 << 20}},
        {"GB", {QUERN_UNIT_BYTES, 1 << 30}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        if (strlen(units[i].word) == length && memcmp(units[i].word, word, length) == 0) {
            *unit = units[i].unit;
            return TRUE;
        }
    }
    return FALSE;
}

/* The unit in "cpu(ms)", "Time_(10ns)" or "sysTime (elapsed ns)". */
static gboolean find_bracketed_unit(const char *text, QuernUnit *unit)
{
    if (!text || !g_str_has_suffix(text, ")"))
        return FALSE;
    const char *end = text + strlen(text) - 1;
    const char *word = end;
    while (word > text && g_ascii_isalnum(word[-1]))
        word--;
    return find_unit(word, (gsize)(end - word), unit);
}

QuernUnit quern_producer_get_unit(const QuernProducer *self, const char *event,
                                  const char *long_name)
{
    QuernUnit unit = {QUERN_UNIT_COUNT, 1};
    if (g_strcmp0(event, self->own_event) == 0)
        return self->own_event_unit;
    if (self == &xdebug && (g_str_equal(event, "Memory") || g_str_equal(event, "Peakmemory")))
        return (QuernUnit){QUERN_UNIT_BYTES, 1};
    if (find_bracketed_unit(event, &unit) || find_bracketed_unit(long_name, &unit))
        return unit;
    /* An event called "B" or "s" is more likely a label than a unit. */
    if (strlen(event) > 1)
        find_unit(event, strlen(event), &unit);
    return unit;
}

const char *quern_producer_get_event_title(const QuernProducer *self, const char *event)
{
    return g_strcmp0(event, self->own_event) == 0 ? _(self->own_event_title) : NULL;
}

gboolean quern_producer_path_is_unknown(const char *path, gsize length)
{
    static const char *const marks[] = {"", "???", "??", "~", "php:internal", "<cfunc>"};
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++)
        if (strlen(marks[i]) == length && memcmp(marks[i], path, length) == 0)
            return TRUE;
    return FALSE;
}
