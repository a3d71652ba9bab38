#pragma once

#include "import/quern-importer.h"

extern const QuernImporter quern_pprof_importer;
