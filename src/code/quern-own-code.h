/* Tells the user's own code from system libraries, runtimes and dependencies, by its names alone.
 */
#pragma once

#include <glib.h>

gboolean quern_object_is_foreign(const char *object);
gboolean quern_file_is_foreign(const char *file);
/* @label is demangled. */
gboolean quern_label_is_foreign(const char *label);
/* Foreign code that only calls a closure, and into which that may be inlined whole. */
gboolean quern_label_is_carrier(const char *label);

/* Whether @file lies in a folder that is named after the outermost namespace of @label, as
 * /usr/include/boost/any.hpp does for boost::any::swap. */
gboolean quern_label_belongs_in(const char *label, const char *file);
gboolean quern_file_is_header(const char *file);
