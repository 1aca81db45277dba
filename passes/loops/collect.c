/* Collect what a loop adds to one element of a shadow in a register, and add it once, afterwards.

   That is the adjoint of anything that the loop reads but does not step through, such as a parameter in a struct. GCC
   cannot do it, since the caller's shadows may overlap. It is legal however they overlap, if all that the loop does to
   that memory is add to it: only the order of a sum of derivatives changes. A total of zero is not added, so an
   element that the loop never reached is not touched.

   Needs:  finished nested form, with regions and with addresses hoisted.
   Leaves: new carried values, marked as derivatives. */
#include "analysis/address.h"
#include "analysis/affine.h"
#include "analysis/effects.h"
#include "loops/loops.h"
#include "loops/sums.h"
#include "remark.h"
#include "runtime/runtime.h"

/* Each takes a walk of the loop, and a register. */
enum { MOST_TRIED = 16, LONGEST_BODY = 2000 };

typedef struct Collector {
  Module *module;
  Instr *loop;
  Map summed;
  const Instr *model; /* one of the stores that are being collected */
} Collector;

static bool is_collected(const Collector *collector, const Instr *instr)
{
  return instr->op == OP_STORE && map_get(&collector->summed, instr) && const_equals(*guard_of(instr), 1) &&
         operand_of(instr, 0) == operand_of(collector->model, 0) && access_type(instr) == access_type(collector->model);
}

static bool has_collected(const Collector *collector, const Instr *owner)
{
  for_each_owned_block (block, owner)
    for_each_nested (instr, block)
      if (is_collected(collector, instr))
        return true;
  return false;
}

static bool is_only_added_to(const Collector *collector)
{
  for_each_nested (instr, collector->loop->blocks[0]) {
    Routine routine = routine_of(called_function(instr));
    if (instr->op == OP_LOAD || instr->op == OP_STORE) {
      if (!map_get(&collector->summed, instr) && may_share_memory(instr, collector->model))
        return false;
    } else if (has_property(instr, HAS_EFFECT) && routine != RT_RESERVE && routine != RT_REWIND && routine != RT_STOP) {
      return false;
    }
  }
  return true;
}

static Value *add_amount(const Collector *collector, Instr *store, Value *total)
{
  Instr *sum = operand_of(store, 1)->definition;
  Instr *load = map_get(&collector->summed, store);
  Builder builder = builder_before(collector->module, store);
  Value *amount = build_convert(&builder, total->type, amount_added(sum, result_of(load)));
  total = build_binary(&builder, sum->op, total, amount);
  remove_instr(store);
  remove_instr(sum);
  remove_instr(load);
  return total;
}

static Value *collect_in_block(const Collector *collector, Block *block, Value *total);

static Value *collect_in_loop(const Collector *collector, Instr *loop, Value *total)
{
  Carried carried = add_carried(collector->module, loop, total);
  carried.current->is_derivative = true;
  Value *next = collect_in_block(collector, loop->blocks[0], carried.current);
  if (carried.next)
    *carried.next = next;
  return carried.last;
}

static Value *collect_in_block(const Collector *collector, Block *block, Value *total)
{
  for_each_instr (instr, block)
    if (is_collected(collector, instr)) {
      total = add_amount(collector, instr, total);
    } else if (is_loop(instr) && has_collected(collector, instr)) {
      total = collect_in_loop(collector, instr, total);
    } else if (instr->op == OP_IF && has_collected(collector, instr)) {
      Value *if_true = collect_in_block(collector, instr->blocks[0], total);
      total = add_if_result(collector->module, instr, if_true, collect_in_block(collector, instr->blocks[1], total));
    }
  return total;
}

static void collect(const Collector *collector)
{
  const Instr *model = collector->model;
  Value *nothing = const_parse(collector->module, total_type(access_type(model)), "-0.0");
  Value *total = collect_in_loop(collector, collector->loop, nothing);
  Builder builder = builder_after(collector->module, collector->loop);
  builder = builder_in(&builder, build_if(&builder, build_convert(&builder, TY_BOOL, total))->blocks[0]);
  add_to_memory(&builder, operand_of(model, 0), build_convert(&builder, access_type(model), total), model->access);
}

bool collect_sums(Function *function, Instr *loop)
{
  if (count_instrs(loop->blocks[0]) > LONGEST_BODY)
    return false;
  Arena scratch = {0};
  Map uses = count_uses(&scratch, loop->blocks[0]), tried = {.arena = &scratch};
  Collector collector = {function->module, loop, find_summed(function, &uses, loop->blocks[0]), NULL};
  InstrList models = {0};
  for_each_nested (instr, loop->blocks[0]) {
    collector.model = instr;
    if (is_collected(&collector, instr) && is_invariant_in(operand_of(instr, 0), loop) && tried.count < MOST_TRIED &&
        map_add(&tried, operand_of(instr, 0)) && is_only_added_to(&collector))
      list_push(&scratch, models, instr);
  }
  for_each (model, models) {
    collector.model = model;
    collect(&collector);
  }
  if (models.count)
    remark_optimized(function->module, loop->location, "loop in a derivative keeps %u sum%s in registers", models.count,
                     models.count > 1 ? "s" : "");
  bool changed = models.count > 0;
  arena_free(&scratch);
  return changed;
}
