/* Precompiled, since reading it takes longer than most files do. */
#include <adwaita.h>
