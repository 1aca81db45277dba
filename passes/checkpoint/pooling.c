/* Let the steps of a checkpointed loop hand heap blocks on, and free older ones. Such blocks come from the pool of
   support/pool.c, which makes them as good as buffers from before the loop.

   A block of the pool must never reach `free` while the adjoint runs. So every call that may free one goes to the pool,
   and so does the making of every other block that such a call may free. */
#include "checkpoint/plan.h"
#include "checkpoint/reruns.h"

#include "analysis/library.h"
#include "carried/carried.h"
#include "ir/clone.h"
#include "linear/blocks.h"
#include "rules/wrapper.h"

#include "../../support/pool.h"

#include <string.h>

static bool is_call_of(const Instr *instr, const char *name)
{
  return known_callee(instr) && strcmp(known_callee(instr)->name, name) == 0;
}

static Value *freed_by(const Instr *instr)
{
  return known_callee(instr) ? argument_used_as(known_callee(instr), instr, 'f') : NULL;
}

bool is_pooled(const Derivation *derivation, const Instr *instr)
{
  return derivation->checkpointing && instr && map_get(&derivation->checkpointing->pooled, instr);
}

/* Planning. */

static const PointsTo *points_to_of(const Repetition *repetition)
{
  return repetition->checker->activity->points_to;
}

/* These complete "but ", or are null. */

static const char *obstacle_in_block(const Repetition *repetition, const Instr *maker, const Object *block)
{
  bool is_shadowed = repetition->checker->shadows->is_shadowed[block->id];
  if (block->is_lent || block->is_kept || block->is_writable)
    return "code with rules, or in another file, may use it";
  if (is_shadowed && block->is_output)
    return "the caller gets it";
  return is_shadowed && freed_by(maker) && block->pointers.count ? "it is reallocated with pointers in it" : NULL;
}

static const char *obstacle_in_call(const Repetition *repetition, const Instr *call)
{
  static const char *const plain[] = {"malloc",        "calloc",         "realloc", "reallocarray",
                                      "aligned_alloc", "posix_memalign", "free"};
  const Program *program = repetition->checker->program;
  bool is_plain = false;
  for (unsigned i = 0; i < countof(plain); i++)
    is_plain |= is_call_of(call, plain[i]);
  if (!is_plain)
    return "that works only with the heap functions of standard C and POSIX";
  if (is_halved(program))
    return "this adjoint is split, or is for another file";
  if (procedure_of(program, call)->is_in_team)
    return "this is in a parallel region";
  const Object *made = object_made_by(points_to_of(repetition), call);
  TargetList freed = freed_by(call) ? targets_of(points_to_of(repetition), freed_by(call)) : (TargetList){0};
  for_each (target, freed)
    if (!is_ours(target.object) && (made || is_modular(program)))
      return "it may have been made elsewhere";
  return made ? obstacle_in_block(repetition, call, made) : NULL;
}

static void add_to_pool(Repetition *repetition, const Instr *call);

static void pool_what_it_frees(Repetition *repetition, const Instr *call)
{
  TargetList targets = targets_of(points_to_of(repetition), freed_by(call));
  for_each (target, targets)
    if (target.object->kind == OBJECT_HEAP)
      add_to_pool(repetition, target.object->made_by);
}

static void pool_what_frees(Repetition *repetition, const Object *block)
{
  for_each (procedure, repetition->checker->program->procedures)
    for_each_nested (instr, procedure->copy->body) {
      TargetList targets = freed_by(instr) ? targets_of(points_to_of(repetition), freed_by(instr)) : (TargetList){0};
      for_each (target, targets)
        if (target.object == block)
          add_to_pool(repetition, instr);
    }
}

static void add_to_pool(Repetition *repetition, const Instr *call)
{
  Checkpointing *plan = repetition->derivation->checkpointing;
  if (repetition->checker->refusal.remarks.count || !map_add(&plan->pooled, call))
    return;
  plan->pooled_count++;
  const char *obstacle = obstacle_in_call(repetition, call);
  if (obstacle)
    refuse_repeating(repetition, call,
                     "this block may pass from one step to another, but %s; make the blocks before the loop, and swap "
                     "or reuse them",
                     obstacle);
  if (freed_by(call))
    pool_what_it_frees(repetition, call);
  if (object_made_by(points_to_of(repetition), call))
    pool_what_frees(repetition, object_made_by(points_to_of(repetition), call));
}

bool ends_with_step(const Repetition *repetition, const Object *object)
{
  return object->kind < OBJECT_STATIC && map_get(&repetition->inside, object->made_by) &&
         !is_pooled(repetition->derivation, object->made_by);
}

static void pool_survivors(Repetition *repetition, TargetList targets)
{
  for_each (target, targets)
    if (ends_with_step(repetition, target.object) && target.object->made_by->op != OP_SLOT)
      add_to_pool(repetition, target.object->made_by);
}

void pool_handed_blocks(Repetition *repetition)
{
  const PointsTo *points_to = points_to_of(repetition);
  const Instr *loop = repetition->loop;
  for_each (result, loop->results)
    pool_survivors(repetition, targets_of(points_to, result));
  for_each_nested (instr, loop->blocks[0])
    for_each (operand, instr->operands)
      if (defining_block(operand) && !is_within(defining_block(operand), loop))
        pool_survivors(repetition, targets_of(points_to, operand));
  for_each (object, points_to->objects)
    for_each (cell, object->pointers)
      if (!ends_with_step(repetition, object))
        pool_survivors(repetition, cell->targets);
  for_each (instr, repetition->instrs) {
    TargetList targets = freed_by(instr) ? targets_of(points_to, freed_by(instr)) : (TargetList){0};
    for_each (target, targets)
      if (!ends_with_step(repetition, target.object))
        add_to_pool(repetition, instr);
  }
}

/* Linearizing. */

int64_t pool_bytes(const Derivation *derivation)
{
  return derivation->checkpointing && derivation->checkpointing->pooled_count ? sizeof(Pool) : 0;
}

static Value *pool_of(Linearizer *linearizer)
{
  return build_offset_by(&linearizer->builder, linearizer->statics, linearizer->derivation->checkpointing->pool_at);
}

/* What comes first in the forward sweep is last in the reverse one. */
void begin_pool(Linearizer *linearizer, int64_t offset)
{
  if (!pool_bytes(linearizer->derivation))
    return;
  linearizer->derivation->checkpointing->pool_at = offset;
  Value *pool = pool_of(linearizer);
  Wrapper wrapper = begin_wrapper(&linearizer->builder, primal_of(linearizer->activity->program), "close");
  build_support_call(&wrapper.builder, "pool_close", 1, (Value *[]){pass_in(&wrapper, pool)});
  call_in_reverse(&wrapper, (ValueList){0}, arena_new(&linearizer->builder.module->arena, Writes));
}

/* To the passes it writes the blocks, as `free` does, so that none is taken to keep its contents. */
static Instr *call_pool(Linearizer *linearizer, const char *name, const Region *region, unsigned count,
                        Value *const *arguments)
{
  Module *module = linearizer->builder.module;
  Writes primal = {0};
  if (region)
    list_push(&module->arena, primal.regions, region);
  Instr *call = build_support_call(&linearizer->builder, name, count, arguments);
  call->writes = writes_with_shadows(module, &primal);
  return call;
}

void track_pool(Module *module, Instr *call, Value *tracker)
{
  static const char *const tracked[] = {"pool_take", "pool_shadow", "pool_give"};
  const Function *callee = direct_callee(call);
  for (unsigned i = 0; callee && i < countof(tracked); i++)
    if (callee == carried_function(module, tracked[i]))
      list_last(call->operands) = tracker;
}

static void mark_linear(Instr *access, const Region *region)
{
  access->is_linear = true;
  access->access.region = region->shadow;
}

/* What is read before it is written has an adjoint, which must not pass to the block's earlier use. */
static void take_block(Linearizer *linearizer, const Instr *call, const Object *block)
{
  Builder *builder = &linearizer->builder;
  Module *module = builder->module;
  const Region *region = linearizer->derivation->regions.by_object[block->id];
  Value *pool = pool_of(linearizer), *null = const_int(module, TY_PTR, 0), *old = freed_by(call);
  Value *out = argument_used_as(known_callee(call), call, 'o');
  Instr *request = clone_instr(builder, &linearizer->values, call);
  Value *bytes = build_made_bytes(builder, request), *moved = NULL;
  Value *alignment =
      out || is_call_of(call, "aligned_alloc") ? operand_of(request, out ? 2 : 1) : build_i64(builder, 0);
  remove_instr(request);
  Value *arguments[] = {pool, build_i64(builder, block->id), build_convert(builder, TY_U64, bytes),
                        build_convert(builder, TY_U64, alignment), null};
  Value *start = result_of(call_pool(linearizer, "pool_take", region, countof(arguments), arguments));
  if (out)
    build_store(builder, primal_of_value(linearizer, out), start)->access.region =
        region_of(&linearizer->derivation->regions, out);
  for_each (result, call->results)
    map_put(&linearizer->values, result, out ? const_int(module, result->type, 0) : describe_as(start, result));
  if (is_call_of(call, "calloc"))
    build_zero_fill(builder, start, bytes)->access.region = region;
  if (old) {
    Value *from = primal_of_value(linearizer, old);
    moved = result_of(call_tracker(builder, "pool_capacity", 2, (Value *[]){pool, from}));
    moved = build_binary(builder, OP_MIN, moved, bytes);
    Builder arm = builder_in(builder, build_if(builder, build_convert(builder, TY_BOOL, moved))->blocks[0]);
    build_op(&arm, OP_COPY, start, from, moved)->access.region = region;
  }
  if (!linearizer->shadows->is_shadowed[block->id])
    return;
  Value *shadow = result_of(call_pool(linearizer, "pool_shadow", region, 3, (Value *[]){pool, start, null}));
  if (!out)
    set_shadow(linearizer, result_of(call), (Shadow){shadow, const_bool(module, true)});
  else if (reaches_shadow(linearizer->shadows, out))
    mirror_out_parameter(linearizer, out, shadow, const_bool(module, true));
  if (old || is_call_of(call, "calloc"))
    mark_linear(build_zero_fill(builder, shadow, bytes), region);
  if (old && has_shadow(linearizer->shadows, old)) {
    Value *from = pack_shadow(linearizer, old);
    Value *is_moved =
        build_binary(builder, OP_AND, build_convert(builder, TY_BOOL, moved), build_convert(builder, TY_BOOL, from));
    Builder arm = builder_in(builder, build_if(builder, is_moved)->blocks[0]);
    mark_linear(build_op(&arm, OP_COPY, shadow, from, moved), region_of(&linearizer->derivation->regions, old));
  }
}

void linearize_pooled(Linearizer *linearizer, const Instr *call)
{
  const Object *block = object_made_by(linearizer->activity->points_to, call);
  Value *old = freed_by(call);
  if (block)
    take_block(linearizer, call, block);
  if (old)
    call_pool(linearizer, "pool_give", region_of(&linearizer->derivation->regions, old), 3,
              (Value *[]){pool_of(linearizer), primal_of_value(linearizer, old),
                          const_int(linearizer->builder.module, TY_PTR, 0)});
}
