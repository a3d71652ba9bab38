/* The table of importers, which alone knows them. */
#include "import/callgrind/quern-parser.h"
#include "import/cprofile/quern-cprofile.h"
#include "import/folded/quern-folded-parser.h"
#include "import/perf/quern-perf.h"
#include "import/pprof/quern-pprof.h"
#include "import/v8/quern-cpuprofile.h"

static gboolean is_wide_text(const char *head, gsize length)
{
    return g_str_has_prefix(head, "\xff\xfe") || g_str_has_prefix(head, "\xfe\xff");
}

static const QuernImporter *convert_wide_text(QuernBytes *bytes, GString *head)
{
    quern_bytes_recode(bytes, head, "UTF-16");
    return NULL;
}

/* PowerShell writes any program's output so. */
static const QuernImporter wide_text_importer = {.recognizes = is_wide_text,
                                                 .convert = convert_wide_text};

const QuernImporter *const quern_importers[] = {
    &quern_callgrind_importer,   &wide_text_importer,        &quern_perf_data_importer,
    &quern_cprofile_importer,    &quern_cpuprofile_importer, &quern_pprof_importer,
    &quern_perf_script_importer, &quern_folded_importer,     NULL,
};
