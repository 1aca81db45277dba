/* Turn each loop over the directions of a tangent into straight vector code.

   Needs:  the loops that widen.c made. No lane touches what another writes, so they may run in any order.
   Leaves: loops with `lanes` that run once. All have one width, so that a home is always read as it was written. */
#include "lanes/lanes.h"

#include "ir/clone.h"
#include "loops/loops.h"
#include "remark.h"

/* Zero if it has an atomic addition, or a float that there are no vectors of. */
static unsigned widest_float(const Instr *loop)
{
  unsigned widest = 0;
  for_each_instr (instr, loop->blocks[0])
    for_each (operand, instr->operands) {
      if (instr->op == OP_CALL || (is_float(operand->type) && operand->type != TY_F32 && operand->type != TY_F64))
        return 0;
      if (is_float(operand->type) && type_size(operand->type) > widest)
        widest = type_size(operand->type);
    }
  return widest;
}

static void unroll_into_vectors(Module *module, Instr *loop, int64_t width)
{
  Arena scratch = {0};
  Builder builder = builder_before(module, loop);
  int64_t lanes = 0;
  const_get_int(operand_of(loop, 0), &lanes);
  width = width < lanes ? width : lanes;
  for (int64_t first = 0; first < lanes; first += width) {
    Instr *part = clone_instr(&builder, &(Map){.arena = &scratch}, loop);
    part->operands.items[0] = build_i64(&builder, width);
    part->lanes = (unsigned)width;
    start_loop_at(module, part, build_i64(&builder, first));
  }
  remove_instr(loop);
  arena_free(&scratch);
}

static void vectorize_lanes(Function *function)
{
  unsigned widest = type_size(TY_F32);
  for_each (loop, function->lane_loops)
    widest = widest_float(loop) > widest ? widest_float(loop) : widest;
  unsigned width = function->module->host->vector_bytes(function) / widest;
  for_each (loop, function->lane_loops)
    if (width > 1 && widest_float(loop))
      unroll_into_vectors(function->module, loop, width);
  resolve_all(function->body);
}

void speed_up_lanes(Function *function)
{
  if (is_enabled(function->module, OPTIMIZE_VECTORIZE))
    vectorize_lanes(function);
  if (is_enabled(function->module, OPTIMIZE_OUTLINE))
    outline_general_copies(function);
}
