/* One copy of each sequence of bytes, so that equal ones have one address. */
#ifndef AUTODIFF_INTERN_H
#define AUTODIFF_INTERN_H

#include "ir/map.h"

/* The bytes must have no padding. The copy lives in the pool's arena. */
const void *intern(Map *pool, const void *bytes, size_t size) __attribute__((returns_nonnull));

#endif
