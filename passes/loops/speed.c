/* The order of the loop passes that run on finished derivatives. */
#include "loops/loops.h"
#include "remark.h"
#include "shape/shape.h"

static const struct {
  Optimization name;
  bool (*run)(Function *, RegionPool *);
} passes[] = {{OPTIMIZE_VECTORIZE, parallelize_loops}, {OPTIMIZE_LANES, split_sums_into_lanes}};

/* To a derivative of this function they are all primal. */
static void unmark_derivatives(Function *function)
{
  for_each_nested (instr, function->body)
    for_each_owned_block (block, instr)
      for_each (parameter, block->parameters)
        parameter->is_derivative = false;
}

void speed_up_loops(Function *function, RegionPool *regions)
{
  bool changed = false;
  for (unsigned i = 0; i < countof(passes); i++)
    changed |= is_enabled(function->module, passes[i].name) && passes[i].run(function, regions);
  unmark_derivatives(function);
  if (changed)
    tidy(function);
}
