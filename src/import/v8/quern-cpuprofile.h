#pragma once

#include "import/quern-importer.h"

/* The .cpuprofile of V8, as Node and Chrome write it. */
extern const QuernImporter quern_cpuprofile_importer;
