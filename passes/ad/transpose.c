/* Turn tangent code into the reverse sweep. Only linear instructions matter here: a load becomes an accumulation, a
   store becomes a read and a clear, an `if` an `if`, and every loop a `for` in the other direction.

   Needs:  linearized nested form.
   Leaves: reverse code that names forward values as if they were in scope, for recall.c and tape.c. Adjoints that
           cross blocks start in slots, as negative zero, which addition leaves no trace of. */
#include "ad/long_sums.h"
#include "ad/reverse.h"
#include "loops/skip.h"
#include "loops/sums.h"
#include "parallel/calls.h"
#include "parallel/parallel.h"
#include "shape/shape.h"
#include "sweep/undo.h"

typedef struct Transposer {
  Sweep *sweep;
  Builder builder;
  Map sums;  /* the adjoint so far of a value that is used only in its own block */
  Map slots; /* of the other values */
  Map crosses_blocks;
  Map long_sums;
} Transposer;

static Type sum_type(const Transposer *transposer, const Value *value)
{
  return map_get(&transposer->long_sums, value) ? total_type(value->type) : value->type;
}

static Value *zero_adjoint(const Transposer *transposer, Type type)
{
  return const_parse(transposer->builder.module, type, "-0.0");
}

static Value *slot_for(Transposer *transposer, const Value *value)
{
  Value *slot = map_get(&transposer->slots, value);
  if (!slot) {
    Builder start = transposer->builder;
    start.block = map_get(&transposer->sweep->mirrors, defining_block(value));
    start.before = start.block->first;
    slot = build_scalar_slot(&start, sum_type(transposer, value));
    build_store(&start, slot, zero_adjoint(transposer, sum_type(transposer, value)));
    map_put(&transposer->slots, value, slot);
  }
  return slot;
}

/* The adjoint, in the type that it is summed in. */
static Value *sum_for(Transposer *transposer, const Value *value)
{
  if (map_get(&transposer->crosses_blocks, value))
    return build_load(&transposer->builder, sum_type(transposer, value), slot_for(transposer, value));
  Value *sum = map_get(&transposer->sums, value);
  return sum ? sum : zero_adjoint(transposer, sum_type(transposer, value));
}

static Value *adjoint_of(Transposer *transposer, const Value *value)
{
  return build_convert(&transposer->builder, value->type, sum_for(transposer, value));
}

/* `op` is add or sub. */
static void accumulate(Transposer *transposer, const Value *value, Op op, Value *amount)
{
  if (!value->is_linear)
    return;
  amount = build_convert(&transposer->builder, sum_type(transposer, value), amount);
  Value *sum = build_binary(&transposer->builder, op, sum_for(transposer, value), amount);
  if (map_get(&transposer->crosses_blocks, value))
    build_store(&transposer->builder, slot_for(transposer, value), sum);
  else
    map_put(&transposer->sums, value, sum);
}

static void transpose_arithmetic(Transposer *transposer, const Instr *instr)
{
  Builder *builder = &transposer->builder;
  Value *adjoint = (instr->op == OP_SELECT ? sum_for : adjoint_of)(transposer, result_of(instr));
  Value *a = operand_of(instr, 0);
  Value *zero = zero_adjoint(transposer, adjoint->type);
  switch (instr->op) {
  case OP_ADD:
  case OP_SUB:
    accumulate(transposer, a, OP_ADD, adjoint);
    accumulate(transposer, operand_of(instr, 1), instr->op, adjoint);
    break;
  case OP_NEG:
    accumulate(transposer, a, OP_SUB, adjoint);
    break;
  case OP_SELECT:
    accumulate(transposer, operand_of(instr, 1), OP_ADD, build_select(builder, a, adjoint, zero));
    accumulate(transposer, operand_of(instr, 2), OP_ADD, build_select(builder, a, zero, adjoint));
    break;
  case OP_CONVERT:
    accumulate(transposer, a, OP_ADD, adjoint);
    break;
  default: /* a product or a quotient */
    accumulate(transposer, a, OP_ADD, build_binary(builder, instr->op, adjoint, operand_of(instr, 1)));
  }
}

static void transpose_access(Transposer *transposer, const Instr *access)
{
  Builder *builder = &transposer->builder;
  Value *address = operand_of(access, 0);
  if (access->op == OP_COPY || access->op == OP_FILL) {
    bool is_copy = access->op == OP_COPY;
    build_op(builder, access->op, operand_of(access, is_copy), operand_of(access, !is_copy), operand_of(access, 2))
        ->access = access->access;
    return;
  }
  /* One branch serves the load and the store. */
  const Value *moved = access->op == OP_LOAD ? result_of(access) : operand_of(access, 1);
  Value *added = access->op == OP_LOAD ? adjoint_of(transposer, moved) : NULL;
  Value *zero = const_int(builder->module, moved->type, 0);
  Instr *branch = build_if(builder, *guard_of(access));
  Builder arm = builder_in(builder, branch->blocks[0]);
  if (added && is_shared_read(transposer->sweep, access)) {
    build_sum(&arm, address, added, access->access);
    return;
  }
  Value *old = build_load(&arm, moved->type, address);
  old->definition->access = access->access;
  if (access->access.is_sum)
    old->definition->access.is_sum = old->definition->access.is_volatile = false;
  else
    build_store(&arm, address, added ? build_binary(&arm, OP_ADD, old, added) : zero)->access = access->access;
  if (!added)
    accumulate(transposer, moved, OP_ADD, add_if_result(builder->module, branch, old, zero));
}

static void transpose_call(Transposer *transposer, Instr *call, const Sweep *callee)
{
  Module *module = transposer->builder.module;
  ValueList arguments = {0};
  unsigned result_count = call->results.count;
  list_push(&module->arena, arguments, callee->reverse->symbol->address);
  list_push(&module->arena, arguments, add_result(module, call, TY_PTR));
  if (call->launcher) {
    build_reverse_fork(&transposer->builder, list_last(arguments), callee->reverse);
    return;
  }
  for (unsigned i = 0; i < result_count; i++)
    if (callee->linear_results[i])
      list_push(&module->arena, arguments, adjoint_of(transposer, call->results.items[i]));
  Instr *reverse = build_instr(&transposer->builder, OP_CALL, arguments.count, arguments.items);
  for (unsigned i = 1; i < call->operands.count; i++)
    if (callee->linear_parameters[i - 1])
      accumulate(transposer, operand_of(call, i), OP_ADD, add_result(module, reverse, operand_of(call, i)->type));
}

/* A step that is run again takes its primal arguments and its results' adjoints, and gives its tangents' adjoints. */
static void transpose_step(Transposer *transposer, const Instr *call, const Sweep *step)
{
  Module *module = transposer->builder.module;
  ValueList arguments = {0};
  for_each (operand, call->operands)
    if (!operand_at || !step->linear_parameters[operand_at - 1])
      list_push(&module->arena, arguments, operand);
  for_each (result, call->results)
    list_push(&module->arena, arguments, adjoint_of(transposer, result));
  Instr *reverse = build_instr(&transposer->builder, OP_CALL, arguments.count, arguments.items);
  for_each (operand, call->operands)
    if (operand_at && step->linear_parameters[operand_at - 1])
      accumulate(transposer, operand, OP_ADD, add_result(module, reverse, operand->type));
}

/* Any other linear call names its transpose, which takes its results' adjoints and its operands but for the last. Those
   are tangents, and it gives their adjoints. */
static void transpose_linear_call(Transposer *transposer, const Instr *call)
{
  Module *module = transposer->builder.module;
  Function *callee = direct_callee(call);
  unsigned first_tangent = call->operands.count - callee->result_types.count;
  ValueList arguments = {0};
  for_each (result, call->results)
    list_push(&module->arena, arguments, adjoint_of(transposer, result));
  for (unsigned i = 1; i < first_tangent; i++)
    list_push(&module->arena, arguments, operand_of(call, i));
  const Instr *reverse = build_call(&transposer->builder, callee, arguments.count, arguments.items);
  for_each (adjoint, reverse->results)
    accumulate(transposer, operand_of(call, first_tangent + adjoint_at), OP_ADD, adjoint);
}

static void transpose_block(Transposer *transposer, const Block *block);

static Builder enter_mirror(Transposer *transposer, const Block *forward, Block *reverse)
{
  Builder outer = transposer->builder;
  map_put(&transposer->sweep->mirrors, forward, reverse);
  transposer->builder = builder_in(&outer, reverse);
  return outer;
}

static void transpose_if(Transposer *transposer, const Instr *branch)
{
  Value **adjoints = arena_array(transposer->sweep->arena, Value *, branch->results.count);
  for_each (result, branch->results)
    adjoints[result_at] = result->is_linear ? sum_for(transposer, result) : NULL;
  Instr *reverse = build_if(&transposer->builder, operand_of(branch, 0));
  reverse->is_unlikely = branch->is_unlikely;
  for_each_owned_block (arm, branch) {
    Builder outer = enter_mirror(transposer, arm, reverse->blocks[arm != branch->blocks[0]]);
    if (arm->last->op == OP_YIELD) {
      for_each (yielded, arm->last->operands)
        if (adjoints[yielded_at])
          accumulate(transposer, yielded, OP_ADD, adjoints[yielded_at]);
      transpose_block(transposer, arm);
    }
    transposer->builder = outer;
  }
}

static void transpose_loop(Transposer *transposer, Instr *loop)
{
  Module *module = transposer->builder.module;
  if (loop->blocks[0]->last->op != OP_YIELD)
    return;
  Value *count = trip_count(module, loop);
  LIST_OF(unsigned) linear = {0};
  ValueList firsts = {0};
  for_each (result, loop->results)
    if (result->is_linear) {
      list_push(transposer->sweep->arena, linear, result_at);
      Type type = sum_type(transposer, carried_value(loop, result_at).current);
      Value *first = build_convert(&transposer->builder, type, sum_for(transposer, result));
      list_push(transposer->sweep->arena, firsts, first);
    }
  Skip skip = plan_skip(transposer->sweep, &transposer->builder, loop, firsts);
  Instr *branch = build_if(&transposer->builder, skip.has_work);
  Builder arm = builder_in(&transposer->builder, branch->blocks[0]);
  Instr *reverse = build_for(&arm, count);
  reverse->descending = !loop->descending;
  Builder outer = enter_mirror(transposer, loop->blocks[0], reverse->blocks[0]);
  for_each (index, linear)
    accumulate(transposer, *carried_value(loop, index).next, OP_ADD,
               add_carried(module, reverse, firsts.items[index_at]).current);
  transpose_block(transposer, loop->blocks[0]);
  for_each (index, linear)
    *carried_value(reverse, index_at).next = sum_for(transposer, carried_value(loop, index).current);
  apply_skip(transposer->sweep, &skip, reverse);
  transposer->builder = outer;
  for_each (index, linear)
    accumulate(transposer, *carried_value(loop, index).first, OP_ADD,
               add_if_result(module, branch, reverse->results.items[index_at], firsts.items[index_at]));
}

static void transpose_block(Transposer *transposer, const Block *block)
{
  for_each_instr_backward (instr, block) {
    transposer->builder.location = instr->location;
    build_undoing(transposer->sweep, &transposer->builder, instr);
    const Sweep *callee = called_sweep(transposer->sweep, instr);
    if (instr->op == OP_IF)
      transpose_if(transposer, instr);
    else if (is_loop(instr))
      transpose_loop(transposer, instr);
    else if (callee)
      transpose_call(transposer, instr, callee);
    else if (instr->op == OP_CALL && instr->is_linear && map_get(&transposer->sweep->steps, direct_callee(instr)))
      transpose_step(transposer, instr, map_get(&transposer->sweep->steps, direct_callee(instr)));
    else if (instr->op == OP_CALL && instr->is_linear)
      transpose_linear_call(transposer, instr);
    else if (is_linear_instr(instr))
      (has_property(instr, IS_ACCESS) ? transpose_access : transpose_arithmetic)(transposer, instr);
  }
}

static void drop_flagged(ValueList *list, unsigned skipped, const bool *flags, unsigned flag_count)
{
  unsigned kept = skipped;
  for (unsigned i = skipped; i < list->count; i++)
    if (i - skipped >= flag_count || !flags[i - skipped])
      list->items[kept++] = list->items[i];
  list->count = kept;
}

static void strip_call(Instr *call, const Sweep *callee, bool has_record)
{
  drop_flagged(&call->operands, 1, callee->linear_parameters, call->operands.count - 1);
  drop_flagged(&call->results, 0, callee->linear_results, call->results.count - has_record);
}

static void strip_linear(Sweep *sweep)
{
  Module *module = sweep->forward->module;
  Block *body = sweep->forward->body;
  drop_flagged(&body->parameters, 0, sweep->linear_parameters, body->parameters.count);
  drop_flagged(&body->last->operands, 0, sweep->linear_results, body->last->operands.count);
  for_each_nested (instr, body) {
    const Sweep *callee = called_sweep(sweep, instr);
    if (callee) {
      bool has_record = instr->results.count > callee->result_count;
      strip_call(instr, callee, has_record);
      if (!has_record)
        add_result(module, instr, TY_PTR);
    }
  }
  remove_tangents(module, body);
}

void transpose(Sweep *sweep)
{
  Module *module = sweep->forward->module;
  Map empty = {.arena = sweep->arena};
  const Block *forward = sweep->forward->body;
  Block *body = sweep->reverse->body = new_block(module, NULL);
  Builder builder = {.module = module, .block = body, .location = sweep->forward->location};
  Transposer transposer = {sweep, builder, empty, empty, empty, find_long_sums(sweep->arena, forward)};
  for_each_nested (instr, forward)
    for_each (operand, instr->operands)
      if (operand->is_linear && defining_block(operand) != instr->parent)
        map_add(&transposer.crosses_blocks, operand);

  Instr *leave = transposer.builder.before = build_instr(&transposer.builder, OP_RETURN, 0, NULL);
  map_put(&sweep->mirrors, forward, body);
  if (!sweep->is_outermost)
    add_parameter(module, body, TY_PTR);
  for_each (returned, forward->last->operands)
    if (sweep->linear_results[returned_at])
      accumulate(&transposer, returned, OP_ADD,
                 sweep->seeds ? sweep->seeds[returned_at] : add_parameter(module, body, returned->type));
  transpose_block(&transposer, forward);
  build_redoing(sweep, &transposer.builder);
  TypeList results = {0};
  for_each (parameter, forward->parameters)
    if (parameter->is_linear) {
      add_operand(module, leave, adjoint_of(&transposer, parameter));
      list_push(&module->arena, results, parameter->type);
    }
  set_signature(sweep->reverse, results);
  strip_linear(sweep);
  promote(sweep->reverse);
  for_each_nested (instr, body)
    for (unsigned i = 0; is_loop(instr) && i < instr->results.count; i++)
      carried_value(instr, i).current->is_derivative = is_float(instr->results.items[i]->type);
  delete_dead_code(sweep->reverse);
}
