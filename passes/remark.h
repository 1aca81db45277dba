/* Whether an optional transformation is on, and what passes tell the user under -fopt-info. */
#ifndef AUTODIFF_REMARK_H
#define AUTODIFF_REMARK_H

#include "host.h"

static inline bool is_enabled(const Module *module, Optimization optimization)
{
  return !module->host->is_disabled[optimization];
}

void remark_optimized(const Module *module, Location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void remark_missed(const Module *module, Location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
