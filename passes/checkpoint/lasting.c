/* Carry out the plan for the memory of checkpointed loops, while an adjoint is linearized. */
#include "checkpoint/plan.h"

#include "linear/blocks.h"
#include "rules/journal.h"

static void list_block(Linearizer *linearizer, Value *start, Value *bytes)
{
  call_on_owner(linearizer, call_runtime(&linearizer->builder, RT_LIST_BLOCK, linearizer->context, start, bytes));
}

bool can_list_pointers(const Derivation *derivation, const Object *object)
{
  for_each (cell, object->pointers)
    if (cell->is_stored && (cell->place.run.stride % type_size(TY_PTR) || cell->place.window.stride))
      return false;
  return !derivation->regions.by_object[object->id]->shadow->is_mixed &&
         (object->symbol || (object->made_by->results.count && result_of(object->made_by)->type == TY_PTR));
}

/* The rest of a shadow is adjoints, which no checkpoint may put back. */
static void list_pointers(Linearizer *linearizer, Value *shadow, Value *bytes, Place place)
{
  Builder outer = linearizer->builder;
  int64_t stride = place.run.stride, low = place.window.size ? place.window.offset : 0;
  int64_t first = stride ? low + ((place.run.offset - low) % stride + stride) % stride : place.run.offset;
  if (place.window.size)
    bytes = build_binary(&outer, OP_MIN, bytes, build_i64(&outer, low + place.window.size));
  Value *step = build_i64(&outer, stride ? stride : ENDLESS), *size = build_i64(&outer, type_size(TY_PTR));
  Value *room = build_binary(&outer, OP_SUB, bytes, build_i64(&outer, first + type_size(TY_PTR)));
  Value *count = build_binary(&outer, OP_DIV, build_binary(&outer, OP_ADD, room, step), step);
  Instr *loop = build_for(&outer, build_binary(&outer, OP_MAX, count, build_i64(&outer, 0)));
  Builder *body = &linearizer->builder;
  *body = builder_in(&outer, loop->blocks[0]);
  Value *distance = build_binary(body, OP_MUL, loop->blocks[0]->parameters.items[0], build_i64(body, stride));
  list_block(linearizer, build_offset(body, build_offset_by(body, shadow, first), distance), size);
  linearizer->builder = outer;
}

static void list_shadow(Linearizer *linearizer, const Object *object, Value *pointer, Value *bytes)
{
  if (!map_get(&linearizer->derivation->checkpointing->followed, object))
    return;
  for_each (cell, object->pointers)
    if (cell->is_stored)
      list_pointers(linearizer, shadow_of(linearizer, pointer).address, bytes, cell->place);
}

void list_static_blocks(Linearizer *linearizer)
{
  const Checkpointing *plan = linearizer->derivation->checkpointing;
  Builder *builder = &linearizer->builder;
  if (!plan)
    return;
  for_each (apart, plan->apart)
    check_apart(linearizer, apart, "a call in a checkpointed loop");
  if (plan->reads_anywhere)
    list_block(linearizer, const_int(builder->module, TY_PTR, 0), build_i64(builder, -1));
  for_each (symbol, builder->module->symbols)
    if (map_get(&plan->listed, symbol) && symbol->size > 0)
      list_block(linearizer, symbol->address, build_i64(builder, symbol->size));
  for_each (object, linearizer->activity->points_to->objects)
    if (object->symbol)
      list_shadow(linearizer, object, object->symbol->address, build_i64(builder, object->symbol->size));
}

void list_block_made_by(Linearizer *linearizer, const Instr *instr)
{
  const Checkpointing *plan = linearizer->derivation->checkpointing;
  const Object *made = plan ? object_made_by(linearizer->activity->points_to, instr) : NULL;
  if (!made || !map_get(&plan->listed, made) || !instr->results.count)
    return;
  /* A frame may be on the tape by now. */
  Builder *builder = &linearizer->builder;
  Value *result = primal_of_value(linearizer, result_of(instr));
  Value *start = result->type == TY_PTR ? result : build_made_address(builder, result->definition);
  Value *bytes = instr->op == OP_SLOT     ? build_i64(builder, instr->size)
                 : instr->op == OP_ALLOCA ? primal_of_value(linearizer, operand_of(instr, 0))
                                          : build_made_bytes(builder, result->definition);
  list_block(linearizer, start, bytes);
  list_shadow(linearizer, made, result_of(instr), bytes);
}
