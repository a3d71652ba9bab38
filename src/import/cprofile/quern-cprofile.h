#pragma once

#include "import/quern-importer.h"

/* What Python's cProfile and profile write. They have pairs of caller and callee, not stacks. */
extern const QuernImporter quern_cprofile_importer;
