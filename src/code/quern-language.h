/* What kind of code a profile is of, so that advice fits it. */
#pragma once

#include "profile/quern-profile.h"

typedef enum {
    QUERN_LANGUAGE_UNKNOWN,
    QUERN_LANGUAGE_NATIVE, /* C, C++, Rust and the like, which have lines only if built with -g */
    QUERN_LANGUAGE_GO,     /* native too, but it always has its lines */
    QUERN_LANGUAGE_INTERPRETED,
} QuernLanguage;

QuernLanguage quern_profile_guess_language(const QuernProfile *profile);

gboolean quern_profile_is_callgrinds(const QuernProfile *profile);
gboolean quern_profile_is_cachegrinds(const QuernProfile *profile);
/* Valgrind wrote it, or nothing in it speaks for another profiler. */
gboolean quern_profile_may_be_valgrinds(const QuernProfile *profile);
