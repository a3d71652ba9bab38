#pragma once

#include "import/quern-importer.h"

/* Lines of "outer;inner COUNT". Little tells them from other text, so it is asked last. */
extern const QuernImporter quern_folded_importer;
