/* LeakSanitizer's switches, which do nothing in a build without it. */
#pragma once

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#else
#define __lsan_disable()
#define __lsan_enable()
#define __lsan_ignore_object(memory) (void)(memory)
#endif
