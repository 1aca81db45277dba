/* The memory that an iteration of a loop is certain to have written by the time that each of its loads runs. */
#ifndef AUTODIFF_WRITTEN_H
#define AUTODIFF_WRITTEN_H

#include "loops/ranges.h"

/* The latest first. Lists share their ends. */
typedef struct Written {
  const struct Written *next;
  Range range;
} Written;

/* Of the prover's loop, counting only the accesses in the set `writes`. Gives `before` the list of each load or copy,
   and returns that of a whole iteration. */
const Written *find_written(Prover *prover, const Map *writes, Map *before);

/* The written range that holds `range` whenever `at` runs, or null. One that needs no test is preferred. */
const Range *find_holder(Prover *prover, const Written *written, const Range *range, const Instr *at);

#endif
