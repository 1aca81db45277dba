/* Making and ending shadows with their primals.

   A tangent's shadow lives as long as its primal. An adjoint's must last until the reverse sweep, so it is on the tape,
   unless it can be in the outermost frame. */
#include "ad/linearize.h"
#include "analysis/library.h"
#include "analysis/loans.h"
#include "checkpoint/checkpoint.h"
#include "ir/clone.h"
#include "lanes/trace.h"
#include "linear/blocks.h"
#include "linear/sharing.h"
#include "rules/journal.h"

#include <string.h>

enum { LARGEST_STACK_SHADOW = 1 << 15 };

static Value *allocate_shadow(Linearizer *linearizer, Value *bytes, Value *escapes)
{
  Routine routine = linearizer->derivation->is_adjoint ? RT_SHADOW_ON_TAPE : RT_SHADOW_ON_HEAP;
  return result_of(call_runtime(&linearizer->builder, routine, linearizer->context, bytes, escapes));
}

static Value *zeroed(Linearizer *linearizer, Value *memory, Value *bytes, const Region *region)
{
  build_zero_fill(&linearizer->builder, memory, bytes)->access.region = region;
  return memory;
}

static Value *make_frame_shadow(Linearizer *linearizer, int64_t size, const Shape *shape, const Region *region)
{
  Builder *builder = &linearizer->builder;
  size *= magnification(linearizer->derivation);
  Value *bytes = build_i64(builder, size);
  bool is_adjoint = linearizer->derivation->is_adjoint;
  bool frame_lasts = linearizer->is_primal && !linearizer->activity->program->is_split;
  if (size <= LARGEST_STACK_SHADOW && (frame_lasts || !is_adjoint)) {
    Value *slot = build_slot(builder, size, TAPE_ALIGNMENT, linearizer->derivation->lanes ? NULL : shape);
    slot->definition->is_shadow = true;
    return zeroed(linearizer, slot, bytes, region);
  }
  Value *shadow = allocate_shadow(linearizer, bytes, const_bool(builder->module, false));
  if (!is_adjoint)
    list_push(linearizer->values.arena, linearizer->large_shadows, shadow);
  return shadow;
}

/* An array that fits on the stack may not when it is magnified. The tape, which a tangent has no other use for, is
   rewound wherever the stack is. */
static Value *reserve_for_alloca(Linearizer *linearizer, Value *bytes)
{
  Builder *builder = &linearizer->builder;
  if (!linearizer->is_primal && !linearizer->frame_mark) {
    Builder start = builder_before(builder->module, linearizer->context->parameter_of->first);
    linearizer->frame_mark = build_reservation(&start, linearizer->context, build_i64(&start, 0));
  }
  return build_reservation(builder, linearizer->context, bytes);
}

static void rewind_with_stack(Linearizer *linearizer, const Instr *restore)
{
  Instr *save = defined_by(operand_of(restore, 0), OP_STACK_SAVE);
  if (!save)
    return;
  Builder after = builder_after(linearizer->builder.module, save);
  Value *mark = build_reservation(&after, linearizer->context, build_i64(&after, 0));
  call_runtime(&linearizer->builder, RT_REWIND, linearizer->context, mark);
}

void free_later_shadows(Linearizer *linearizer, unsigned kept)
{
  for (unsigned i = kept; i < linearizer->large_shadows.count; i++)
    call_runtime(&linearizer->builder, RT_SHADOW_FREE, linearizer->context, linearizer->large_shadows.items[i],
                 const_bool(linearizer->builder.module, false));
  linearizer->large_shadows.count = kept;
}

void free_large_shadows(Linearizer *linearizer)
{
  if (linearizer->frame_mark)
    call_runtime(&linearizer->builder, RT_REWIND, linearizer->context, linearizer->frame_mark);
  free_later_shadows(linearizer, 0);
}

/* The block spans several regions, so its first clearing is of no one region. */
void make_static_shadows(Linearizer *linearizer)
{
  int64_t size = journal_bytes(linearizer->derivation) + trace_bytes(linearizer->derivation);
  for_each (object, linearizer->activity->points_to->objects)
    if (object->symbol && !object->is_shared && linearizer->shadows->is_shadowed[object->id]) {
      *(int64_t *)map_entry(&linearizer->derivation->static_offsets, object, sizeof size) = size;
      size += (object->symbol->size + TAPE_ALIGNMENT) / TAPE_ALIGNMENT * TAPE_ALIGNMENT;
    }
  int64_t pool_at = size;
  size += pool_bytes(linearizer->derivation);
  linearizer->statics =
      size ? make_frame_shadow(linearizer, size, NULL, NULL) : const_int(linearizer->builder.module, TY_PTR, 0);
  begin_pool(linearizer, pool_at);
  begin_journal(linearizer);
  begin_trace(linearizer);
  list_static_blocks(linearizer);
}

static void shadow_stack_object(Linearizer *linearizer, const Instr *instr, Instr *copy)
{
  Builder *builder = &linearizer->builder;
  const Region *region = region_of(&linearizer->derivation->regions, result_of(instr))->shadow;
  Value *address;
  if (instr->op == OP_SLOT) {
    address = make_frame_shadow(linearizer, instr->size, instr->shape, region);
  } else if (linearizer->derivation->is_adjoint) {
    address = allocate_shadow(linearizer, operand_of(copy, 0), const_bool(builder->module, false));
  } else if (linearizer->derivation->lanes) {
    Value *bytes = magnify(linearizer, operand_of(copy, 0));
    address = zeroed(linearizer, reserve_for_alloca(linearizer, bytes), bytes, region);
  } else {
    Instr *twin = clone_attributes(builder, copy);
    add_operand(builder->module, twin, operand_of(copy, 0));
    address = zeroed(linearizer, add_result(builder->module, twin, TY_PTR), operand_of(copy, 0), region);
  }
  set_shadow(linearizer, result_of(instr), (Shadow){address, const_bool(builder->module, true)});
}

/* A block of ours that does not escape is found from its address; any other pointer has to be searched for. */
static Value *needs_search(const Linearizer *linearizer, const Value *pointer)
{
  bool search = false;
  TargetList targets = targets_of(linearizer->activity->points_to, pointer);
  for_each (target, targets)
    search |= target.object->kind != OBJECT_HEAP || target.object->is_output || target.object->is_lent ||
              target.object->is_kept;
  return const_bool(linearizer->builder.module, search);
}

static void end_shadow(Linearizer *linearizer, const Value *pointer, Value *packed)
{
  Value *search = needs_search(linearizer, pointer);
  if (!linearizer->derivation->is_adjoint)
    call_on_owner(linearizer, call_runtime(&linearizer->builder, RT_SHADOW_FREE, linearizer->context, packed, search));
  else if (const_equals(search, 1))
    call_on_owner(linearizer, call_runtime(&linearizer->builder, RT_SHADOW_RETIRE, linearizer->context, packed));
}

/* The old block is dead afterwards, so its adjoint is zero, and copying back is the transpose whatever the layout. */
static void move_shadow(Linearizer *linearizer, Value *old, Value *shadow, Value *bytes, Value *is_gone)
{
  Builder *builder = &linearizer->builder;
  Value *packed = pack_shadow(linearizer, old);
  Instr *measure = call_runtime(builder, RT_SHADOW_SIZE, linearizer->context, packed, needs_search(linearizer, old));
  Value *old_bytes = result_of(call_on_owner(linearizer, measure));
  if (may_point_to(linearizer->activity->points_to, old, OBJECT_LISTED))
    build_op(builder, OP_STOP_IF,
             build_binary(builder, OP_AND, build_convert(builder, TY_BOOL, packed),
                          build_binary(builder, OP_EQ, old_bytes, build_i64(builder, 0))),
             stop_message(linearizer,
                          "a block of the caller's is reallocated, and its shadow cannot be; make the block "
                          "within the differentiated call"));
  Value *moved = build_binary(builder, OP_MIN, old_bytes, bytes);
  Builder arm = builder_in(builder, build_if(builder, build_convert(builder, TY_BOOL, moved))->blocks[0]);
  for (unsigned is_linear = 0; is_linear <= linearizer->derivation->is_adjoint; is_linear++) {
    Instr *copy = build_op(&arm, OP_COPY, shadow, packed, moved);
    copy->is_linear = is_linear;
    copy->access.region = region_of(&linearizer->derivation->regions, old)->shadow;
  }
  end_shadow(linearizer, old, build_select(builder, is_gone, packed, const_int(builder->module, TY_PTR, 0)));
}

/* Whether the user may get the block, and so owns its shadow. Only the outermost unit knows if anything gets out. */
static Value *may_escape(Linearizer *linearizer, const Object *block)
{
  const Program *program = linearizer->activity->program;
  if (block->is_output && !program->is_exported)
    return linearizer->wants_result ? linearizer->wants_result : const_bool(program->module, true);
  return is_modular(program) && (block->is_output || block->is_kept)
             ? has_flags(linearizer, &linearizer->builder, KEEPS_BLOCKS)
             : const_bool(program->module, false);
}

static void shadow_heap_object(Linearizer *linearizer, const Instr *call, const Instr *copy, const Object *object)
{
  Builder *builder = &linearizer->builder;
  Module *module = builder->module;
  const KnownFunction *known = known_callee(call);
  Value *out = argument_used_as(known, call, 'o'), *old = argument_used_as(known, call, 'f');
  Value *has_result =
      copy->results.count ? build_convert(builder, TY_BOOL, result_of(copy)) : const_bool(module, false);
  Value *succeeded = out ? build_unary(builder, OP_NOT, has_result) : has_result;
  Value *requested = requested_bytes(builder, known, copy);
  Value *bytes = magnify(linearizer, build_select(builder, succeeded, requested, build_i64(builder, 0)));
  /* A size of zero then means a block that is not ours. */
  if (is_modular(linearizer->activity->program))
    bytes = build_binary(builder, OP_MAX, bytes, build_i64(builder, 1));
  Value *escapes = build_binary(builder, OP_AND, succeeded, may_escape(linearizer, object));
  Value *shadow = allocate_shadow(linearizer, bytes, escapes);
  call_on_owner(linearizer, shadow->definition);
  if (old && has_shadow(linearizer->shadows, old))
    move_shadow(
        linearizer, old, shadow, bytes,
        build_binary(builder, OP_OR, succeeded, build_binary(builder, OP_EQ, requested, build_i64(builder, 0))));
  if (out && reaches_shadow(linearizer->shadows, out))
    mirror_out_parameter(linearizer, out, shadow, succeeded);
  if (!out)
    set_shadow(linearizer, result_of(call),
               (Shadow){object->is_output || object->is_kept
                            ? build_select(builder, succeeded, shadow, const_int(module, TY_PTR, 0))
                            : shadow,
                        const_bool(module, true)});
}

/* It then ends when its primal does, at no cost. It is not cleared: an adjoint reads only the tape that it wrote. */
static void shadow_inner_tape(Linearizer *linearizer, const Instr *call, const Instr *copy)
{
  Builder *builder = &linearizer->builder;
  Instr *twin = call_runtime(builder, RT_RESERVE, operand_of(copy, 1), magnify(linearizer, operand_of(copy, 2)));
  set_shadow(linearizer, result_of(call), (Shadow){result_of(twin), const_bool(builder->module, true)});
}

/* Memory that an adjoint would give up outside all loops is kept to the end, so that the reverse sweep can read it. */
static bool postpone_release(Linearizer *linearizer, const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  /* What an inner adjoint keeps to its own end, it would free with no write to show for it. */
  bool is_deferred =
      known && (routine_of(direct_callee(instr)) == RT_DEFER_FREE || is_outlived(linearizer->derivation, instr));
  if (!linearizer->derivation->is_adjoint ||
      (!is_deferred && (!linearizer->is_primal || enclosing_loop(instr->parent))))
    return false;
  if (!is_deferred && (!known || strcmp(known->name, "free") != 0))
    return instr->op == OP_STACK_RESTORE;
  call_runtime(&linearizer->builder, RT_DEFER_FREE, linearizer->context,
               primal_of_value(linearizer, argument_used_as(known, instr, 'f')));
  return true;
}

void linearize_lifetime(Linearizer *linearizer, const Instr *instr)
{
  Instr *copy =
      postpone_release(linearizer, instr) ? NULL : clone_instr(&linearizer->builder, &linearizer->values, instr);
  const Object *made = object_made_by(linearizer->activity->points_to, instr);
  const KnownFunction *known = known_callee(instr);
  Value *freed = known ? argument_used_as(known, instr, 'f') : NULL;
  if (copy && linearizer->derivation->is_adjoint && may_free_shared_block(linearizer->activity->points_to, instr))
    spare_shared_block(linearizer, copy);
  if (copy && made && linearizer->shadows->is_shadowed[made->id]) {
    if (has_shadow_beside(linearizer, instr))
      shadow_inner_tape(linearizer, instr, copy);
    else if (known)
      shadow_heap_object(linearizer, instr, copy, made);
    else
      shadow_stack_object(linearizer, instr, copy);
  } else if (instr->op == OP_STACK_RESTORE && linearizer->derivation->lanes) {
    rewind_with_stack(linearizer, copy);
  } else if (freed && !(known->flags & FREES_LATER) && has_shadow(linearizer->shadows, freed) &&
             (may_point_to(linearizer->activity->points_to, freed, OBJECT_HEAP) ||
              is_modular(linearizer->activity->program))) {
    end_shadow(linearizer, freed, pack_shadow(linearizer, freed));
  }
}
