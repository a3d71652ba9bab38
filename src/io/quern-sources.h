#pragma once

#include "io/quern-profile-files.h"

#define quern_sources_find quern_profile_files_find
#define quern_sources_stamp quern_profile_files_stamp
