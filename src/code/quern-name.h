/* The names of functions, in all the languages that are profiled, made short. */
#pragma once

#include <glib.h>

/* Printable. A long name loses its template arguments, and then its parameters. */
char *quern_name_shorten(const char *name);

typedef gboolean (*QuernFitsFunc)(const char *text, gpointer data);
/* The longest form of a shortened name that @fits, or else the shortest. It loses what says least
 * first: return type and folders, parameters, then scopes from the outermost on. */
char *quern_name_fit(const char *label, QuernFitsFunc fits, gpointer data);

/* Without its return type, parameters and the qualifiers that follow them. */
char *quern_name_drop_signature(const char *name);
/* The class or namespace within @name, or NULL. */
const char *quern_name_find_scope(const char *name, gsize *length);
