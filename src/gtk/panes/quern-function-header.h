/* The name, location and main figures of the selected function. */
#pragma once

#include "session/quern-session.h"

#include <adwaita.h>

#define QUERN_TYPE_FUNCTION_HEADER (quern_function_header_get_type())
G_DECLARE_FINAL_TYPE(QuernFunctionHeader, quern_function_header, QUERN, FUNCTION_HEADER, GtkBox)

/* Its height never changes. */
QuernFunctionHeader *quern_function_header_new(QuernSession *session);
