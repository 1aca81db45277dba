/* Each of the shaping passes makes work for the others: a counted loop unrolls, its indices become constants, the
   array that it indexed is promoted, and a bound that lived in that array makes the next loop countable. */
#include "shape/shape.h"

enum { MOST_ROUNDS = 12 };

static bool (*const passes[])(Function *) = {split_copies,   promote,     regroup_constants, hoist_invariants,
                                             forward_memory, count_loops, unroll_loops};

void tidy(Function *function)
{
  simplify(function);
  bool changed = true;
  for (unsigned round = 0; changed && round < MOST_ROUNDS; round++) {
    changed = false;
    for (unsigned i = 0; i < countof(passes); i++)
      if (passes[i](function)) {
        simplify(function);
        changed = true;
      }
  }
}
