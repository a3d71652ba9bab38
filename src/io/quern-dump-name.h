/* How the files of a run are named: BASE, and BASE.N, BASE-TT or BASE.N-TT for its other dumps.
 * Each may end in what compression gave it. A name here may also be a whole location. */
#pragma once

#include "base/quern-basics.h"

/* The length of @name without an ending that compression gave it. */
gsize quern_dump_name_measure_stem(const char *name);
/* Takes MARK and at least @min_digits digits off the end of the first @length bytes. */
guint64 quern_dump_name_strip_number(const char *name, gsize *length, char mark, gsize min_digits);

/* May set @dump and @thread, to N and TT, even if it is not. */
gboolean quern_dump_name_is_of(const char *name, const char *base, guint64 *dump, guint64 *thread);
/* Of the bases in @by_stem, the one that @name is a dump of, or NULL. Sets the two as above. */
gpointer quern_dump_name_find_base(const char *name, GHashTable *by_stem, guint64 *dump,
                                   guint64 *thread);
