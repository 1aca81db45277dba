/* What `dump=activity` and `dump=tape` print. */
#ifndef AUTODIFF_DUMP_H
#define AUTODIFF_DUMP_H

#include "ad/sweep.h"

#include <stdio.h>

void dump_activity(FILE *out, const Shadows *shadows);

/* These do nothing unless the user asked for `dump=tape`. The first two add lines, and the last prints them. */
void note_on_tape(Sweep *sweep, Location location, const char *text);
void describe_tape(Sweep *sweep);
void dump_tape(Sweep *sweep);

#endif
