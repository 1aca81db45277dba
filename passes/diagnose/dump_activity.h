/* What `dump=activity` prints. */
#ifndef AUTODIFF_DUMP_ACTIVITY_H
#define AUTODIFF_DUMP_ACTIVITY_H

#include "analysis/shadows.h"

#include <stdio.h>

void dump_activity(FILE *out, const Shadows *shadows);

#endif
