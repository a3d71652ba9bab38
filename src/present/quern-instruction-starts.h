/* Which instruction holds an address, for profilers whose addresses may lie inside one. */
#pragma once

#include "code/quern-binary.h"
#include "model/quern-line-costs.h"

/* Takes the guint64 address of each of @line_costs, and each start that is found, to the start of
 * its instruction. One that is not certain is left out. A true address is the first or last byte of
 * an instruction; any other adds to @n_misfits. */
GHashTable *quern_find_instruction_starts(QuernBinary *binary, const GPtrArray *line_costs,
                                          guint *n_misfits);
