/* What `dump=activity` and `dump=tape` print. */
#ifndef AUTODIFF_DUMP_H
#define AUTODIFF_DUMP_H

#include "ad/sweep.h"

#include <stdio.h>

void dump_activity(FILE *out, const Shadows *shadows);
void dump_tape(FILE *out, const Sweep *sweep);

#endif
