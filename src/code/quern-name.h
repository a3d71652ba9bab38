/* The names of functions, made short. */
#pragma once

#include "code/quern-name-syntax.h"

/* Printable. A long name loses its return type, its template arguments and its trait, and then its
 * parameters. */
char *quern_name_shorten(const char *name);
/* The same without its signature. */
char *quern_name_shorten_bare(const char *name);
/* For those of @names that would be shortened to the same: a table from each, by its pointer, to a
 * form that keeps the words in which they differ. */
GHashTable *quern_name_tell_apart(const GPtrArray *names);

typedef gboolean (*QuernFitsFunc)(const char *text, gpointer data);
/* The longest form of a shortened name that @fits, or else the shortest. It loses what says least
 * first: return type and folders, parameters, then scopes from the outermost on. */
char *quern_name_fit(const char *label, QuernFitsFunc fits, gpointer data);

/* Stands for hidden code that has no caller left. Scripts get the first, and people the second. */
#define QUERN_OUTSIDE_NAME "(outside the code shown)"
const char *quern_name_get_outside(void);
