/* Precompiled, since reading it takes longer than most files do. */
#include <gio/gio.h>
