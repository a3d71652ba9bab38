#pragma once

#include "import/quern-importer.h"

/* The text of `perf script`; and perf.data, which the user's perf turns into that. */
extern const QuernImporter quern_perf_script_importer;
extern const QuernImporter quern_perf_data_importer;
