/* The source or the assembly, with hot lines, find, the editor, and locating a file. */
#pragma once

#include "gtk/views/quern-view.h"

#define QUERN_TYPE_CODE_VIEW (quern_code_view_get_type())
G_DECLARE_FINAL_TYPE(QuernCodeView, quern_code_view, QUERN, CODE_VIEW, QuernView)
