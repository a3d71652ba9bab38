/* Tells the user's own code from system libraries, runtimes and dependencies, by its names alone.
 */
#pragma once

#include "profile/quern-profile.h"

gboolean quern_object_is_foreign(const char *object);
gboolean quern_file_is_foreign(const char *file);
/* Whether @file, which may be NULL, has the user's own lines of a function that is the user's. */
gboolean quern_function_owns_file(const QuernFunction *function, const char *file);
/* @label is demangled. */
gboolean quern_label_is_foreign(const char *label);
/* Foreign code that only calls a closure, and into which that may be inlined whole. */
gboolean quern_label_is_carrier(const char *label);

/* Whether @file lies in a folder that is named after the outermost namespace of @label, as
 * /usr/include/boost/any.hpp does for boost::any::swap. */
gboolean quern_label_belongs_in(const char *label, const char *file);
gboolean quern_file_is_header(const char *file);
