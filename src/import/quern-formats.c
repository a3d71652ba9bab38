/* The table of importers, which alone knows them. */
#include "import/callgrind/quern-parser.h"

const QuernImporter *const quern_importers[] = {
    &quern_callgrind_importer,
    NULL,
};
