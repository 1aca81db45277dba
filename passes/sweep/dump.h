/* What `dump=tape` prints. */
#ifndef AUTODIFF_DUMP_H
#define AUTODIFF_DUMP_H

#include "sweep/sweep.h"

/* These do nothing unless the user asked for `dump=tape`. The first two add lines, and the last prints them. */
void note_on_tape(Sweep *sweep, Location location, const char *text);
void describe_tape(Sweep *sweep);
void dump_tape(Sweep *sweep);

/* The text with an instruction's line, or else the loop's, for each `%d` in it. */
const char *with_lines(const Sweep *sweep, const char *text, const Instr *loop, const Instr *first,
                       const Instr *second);
/* Says in the dump, and under -fopt-info-missed, what in a loop stands in the way of a smaller tape. */
void tell_obstacle(Sweep *sweep, const Instr *loop, const char *cost, const char *obstacle);

#endif
