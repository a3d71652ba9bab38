#include "import/callgrind/quern-known-producers.h"

#define TIMED(event, scale)                                                                        \
    {                                                                                              \
        (event), N_("Time"),                                                                       \
        {                                                                                          \
            QUERN_UNIT_NANOSECONDS, (scale)                                                        \
        }                                                                                          \
    }
#define SAMPLED(event) .own_events = {{(event), N_("Samples"), {QUERN_UNIT_COUNT, 1}}}
#define OF_PYTHON_FUNCTIONS                                                                        \
    .quirks = QUERN_QUIRK_NO_LINE_COSTS, .useful_option = "pprofile --format callgrind",           \
    .option_gain = N_("Measures the time of each line")

static const QuernProducer unknown = {0};
static const QuernProducer unknown_sampler = {.quirks = QUERN_QUIRK_NO_CALL_COUNTS};
static const QuernProducer callgrind = {.name = "Callgrind",
                                        .quirks = QUERN_QUIRK_NAME_SUFFIXES |
                                                  QUERN_QUIRK_CALLER_SUFFIXES |
                                                  QUERN_QUIRK_ENDS_WITH_TOTALS};
static const QuernProducer cachegrind = {
    .name = "Cachegrind", .quirks = QUERN_QUIRK_NAME_IS_FUNCTION | QUERN_QUIRK_ENDS_WITH_SUMMARY};
static const QuernProducer xdebug = {
    .name = "Xdebug",
    .quirks = QUERN_QUIRK_BLOCK_PER_CALL | QUERN_QUIRK_NO_LINE_COSTS,
    .own_events = {TIMED("Time", QUERN_MICROSECOND),
                   {"Memory", NULL, {QUERN_UNIT_BYTES, 1}},
                   {"Peakmemory", NULL, {QUERN_UNIT_BYTES, 1}},
                   {QUERN_KEPT_EVENT, NULL, {QUERN_UNIT_BYTES, 1}}},
    .last_function = "{main}",
    .overlapping_function = "php::Fiber::suspend",
    .overlap_warning = N_("the script uses Fibers, so time counts twice: Fiber::suspend has the "
                          "time of what ran meanwhile, and Fiber->start and resume that of the "
                          "fiber"),
    .growth_event = "Memory_(bytes)",
    .useful_option = "xdebug.profiler_output_name=cachegrind.out.%u",
    .option_gain = N_("Keeps a file for each request; open their folder to add them up")};
static const QuernProducer php_memprof = {
    .name = "php-memprof",
    .quirks = QUERN_QUIRK_NO_LINE_COSTS,
    .own_events = {{"MemorySize", N_("Memory in use"), {QUERN_UNIT_BYTES, 1}},
                   {"BlocksCount", N_("Blocks in use"), {QUERN_UNIT_COUNT, 1}}}};
static const QuernProducer phpspy = {.name = "phpspy", .quirks = QUERN_QUIRK_NO_CALL_COUNTS};
static const QuernProducer yappi = {
    .name = "yappi", OF_PYTHON_FUNCTIONS, .own_events = {TIMED("Ticks", QUERN_MICROSECOND)}};
static const QuernProducer pprofile = {.name = "pprofile"};
static const QuernProducer sampling_pprofile = {.name = "pprofile",
                                                .quirks = QUERN_QUIRK_NO_CALL_COUNTS};
static const QuernProducer pyprof2calltree = {.name = "pyprof2calltree",
                                              OF_PYTHON_FUNCTIONS,
                                              .own_events = {TIMED("Ticks", QUERN_MILLISECOND)}};
static const QuernProducer stackprof = {.name = "stackprof",
                                        .quirks =
                                            QUERN_QUIRK_LOOSE_TOTALS | QUERN_QUIRK_NO_CALL_COUNTS,
                                        SAMPLED("Instructions")};
static const QuernProducer rbspy = {.name = "rbspy", .quirks = QUERN_QUIRK_NO_CALL_COUNTS};
/* Its process_time is in ticks of clock(), which POSIX makes a million a second. */
static const QuernProducer ruby_prof = {
    .name = "ruby-prof",
    .quirks = QUERN_QUIRK_NO_LINE_COSTS,
    .own_events = {TIMED("wall_time", QUERN_MICROSECOND),
                   {"process_time", N_("CPU time"), {QUERN_UNIT_NANOSECONDS, QUERN_MICROSECOND}}}};
static const QuernProducer go_pprof = {.name = "pprof",
                                       .quirks = QUERN_QUIRK_NUMBERED_CALLEES |
                                                 QUERN_QUIRK_NO_CALL_COUNTS |
                                                 QUERN_QUIRK_INNER_ADDRESSES};
static const QuernProducer gperftools = {
    .name = "gperftools", .quirks = QUERN_QUIRK_NO_CALL_COUNTS, SAMPLED("Hits")};
static const QuernProducer hawktracer = {.name = "HawkTracer",
                                         .quirks = QUERN_QUIRK_CALLER_SUFFIXES |
                                                   QUERN_QUIRK_NO_LINE_COSTS,
                                         .own_events = {TIMED("Duration", 1)}};
static const QuernProducer nytprof = {.name = "NYTProf",
                                      .own_events = {TIMED("Ticks", QUERN_MICROSECOND)}};
static const QuernProducer erlgrind = {.name = "erlgrind",
                                       .own_events = {TIMED("Time", QUERN_MICROSECOND)}};
static const QuernProducer eep = {.name = "Erlang Easy Profiling",
                                  .own_events = {TIMED("Time", QUERN_MICROSECOND)}};

const QuernProducer *const quern_known_producers[] = {
    &unknown,    &unknown_sampler,   &callgrind,       &cachegrind,
    &xdebug,     &php_memprof,       &phpspy,          &yappi,
    &pprofile,   &sampling_pprofile, &pyprof2calltree, &stackprof,
    &rbspy,      &ruby_prof,         &go_pprof,        &gperftools,
    &hawktracer, &nytprof,           &erlgrind,        &eep,
    NULL};

static const QuernProducer *detect_by_creator(const char *creator)
{
    static const QuernProducer *const signers[] = {&callgrind, &xdebug, &yappi, &pprofile,
                                                   &stackprof, &phpspy, &rbspy, &eep};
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
    if (g_str_equal(event, "Duration"))
        return &hawktracer;
    if (g_str_equal(event, "Ticks"))
        return clues->has_leading_summary ? &pyprof2calltree : &nytprof;
    if (g_str_equal(event, "wall_time") || g_str_equal(event, "process_time"))
        return &ruby_prof;
    if (g_str_equal(event, "Time") && clues->has_leading_summary)
        return &erlgrind;
    return &unknown;
}

static const QuernProducer *detect_by_header(const QuernProducerClues *clues)
{
    if (clues->creator)
        return detect_by_creator(clues->creator);
    if (g_strcmp0(clues->version, "0.9.6") == 0)
        return &xdebug;
    if (g_strcmp0(clues->first_event, "MemorySize") == 0)
        return &php_memprof;
    if (clues->version || !clues->first_event)
        return &unknown;
    if (clues->has_command && !clues->has_positions && !clues->has_structure &&
        !clues->has_leading_summary)
        return &cachegrind;
    return clues->n_events == 1 ? detect_by_only_event(clues) : &unknown;
}

const QuernProducer *quern_producer_detect(const QuernProducerClues *clues)
{
    const QuernProducer *producer = detect_by_header(clues);
    if (producer == &pprofile && clues->has_idle_second_event)
        return &sampling_pprofile;
    /* A sampler sees no calls, whatever it writes in their place. */
    gboolean has_samples = clues->first_event && strcasestr(clues->first_event, "sample");
    return producer == &unknown && (has_samples || clues->has_unknown_counts) ? &unknown_sampler
                                                                              : producer;
}

gboolean quern_producer_path_is_unknown(const char *path, gsize length)
{
    static const char *const marks[] = {"", "???", "??", "~", "php:internal", "<cfunc>"};
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++)
        if (strlen(marks[i]) == length && memcmp(marks[i], path, length) == 0)
            return TRUE;
    return FALSE;
}
