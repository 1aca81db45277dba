/* What differs between GCC 11 and 16. No other file tests the version. */
#ifndef AUTODIFF_COMPAT_H
#define AUTODIFF_COMPAT_H

#include "bversion.h"

#if BUILDING_GCC_MAJOR < 11
#error "libautodiff needs GCC 11 or later"
#endif

/* Keeps GCC from warning about a generated declaration or expression. */
inline void silence_warnings(tree node)
{
#if BUILDING_GCC_MAJOR >= 12
  suppress_warning(node);
#else
  TREE_NO_WARNING(node) = 1;
#endif
}

#endif
