/* The order of the passes that turn linearized code into a forward and a reverse sweep. */
#include "ad/reverse.h"

#include "checkpoint/checkpoint.h"
#include "loops/loops.h"
#include "remark.h"
#include "shape/shape.h"
#include "sweep/dump.h"
#include "sweep/undo.h"

void reverse_sweep(Sweep *sweep)
{
  const Module *module = sweep->forward->module;
  sweep->reverse_part = reverse_sweep;
  outline_checkpointed(sweep);
  if (is_enabled(module, OPTIMIZE_FUSE) && fuse_loops(sweep))
    simplify(sweep->forward);
  find_reloadable(sweep);
  if (is_enabled(module, OPTIMIZE_REPLAY) && replay_steps(sweep)) {
    simplify(sweep->forward);
    find_reloadable(sweep);
  }
  if (is_enabled(module, OPTIMIZE_SNAPSHOT) && take_snapshots(sweep, sweep->reversal->regions)) {
    hoist_invariants(sweep->forward);
    simplify(sweep->forward);
    find_reloadable(sweep);
  }
  if (is_enabled(module, OPTIMIZE_UNDO))
    plan_undoing(sweep);
  transpose(sweep);
  choose_kept(sweep);
  describe_tape(sweep);
  lay_tape(sweep);
  inline_steps(sweep);
}
