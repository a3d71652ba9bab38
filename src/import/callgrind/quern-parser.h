/* The callgrind format, which Cachegrind, Xdebug and many converters write too. */
#pragma once

#include "import/quern-importer.h"

extern const QuernImporter quern_callgrind_importer;
