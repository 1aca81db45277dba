/* What differs between GCC 11 and 16. No other file tests the version. */
#ifndef AUTODIFF_COMPAT_H
#define AUTODIFF_COMPAT_H

#include "bversion.h"

#if BUILDING_GCC_MAJOR < 11
#error "libautodiff needs GCC 11 or later"
#endif

#endif
