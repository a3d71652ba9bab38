/* The list of functions that top and diff both write. */
#pragma once

#include "cli/quern-cli.h"
#include "present/quern-table.h"

QuernTable *quern_function_list_new(const QuernOptions *options, const QuernViewContext *context,
                                    QuernGrouping grouping);
/* Adds "functions" to the JSON document, and "groups" if the options ask for them. */
void quern_function_list_add_json(const QuernOptions *options, const QuernViewContext *context);
