/* What `check` prints. */
#pragma once

#include "cli/quern-cli.h"
#include "present/quern-verdict.h"

typedef struct {
    GPtrArray *verdicts;
    GPtrArray *errors; /* printable: what could not be judged */
    gboolean has_several_profiles;
} QuernCheckReport;

void quern_check_report_print(const QuernCheckReport *self, QuernFormat format);
