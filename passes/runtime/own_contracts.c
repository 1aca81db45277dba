/* A context is owned from `begin` to `end`, and tape memory is borrowed from it. A shadow on the heap may be freed
   once, and otherwise ends with its context. */
#include "runtime/own_contracts.h"

#include "runtime/runtime.h"

#define EFFECTS(...)                                                                                                   \
  {                                                                                                                    \
    (Effect[]){__VA_ARGS__}, countof(((Effect[]){__VA_ARGS__})), 0                                                     \
  }
#define BORROWS(position)                                                                                              \
  {                                                                                                                    \
    .kind = EFFECT_BORROWS, .argument = (position)                                                                     \
  }
#define RELEASES(position)                                                                                             \
  {                                                                                                                    \
    .kind = EFFECT_RELEASES, .argument = (position)                                                                    \
  }

/* A `void *` that no effect names would be lost to the checker. */
static const Contract contracts[RT_COUNT] = {
    [RT_BEGIN] = {.result = RESULT_OWNED},
    [RT_END] = {.effects = EFFECTS(RELEASES(1))},
    [RT_RESERVE] = {.effects = EFFECTS(BORROWS(1)), .result = RESULT_BORROWED, .result_argument = 1},
    [RT_REWIND] = {.effects = EFFECTS(BORROWS(1), BORROWS(2))},
    [RT_SHADOW_ON_HEAP] = {.effects = EFFECTS(BORROWS(1)), .result = RESULT_SPARE},
    [RT_SHADOW_ON_TAPE] = {.effects = EFFECTS(BORROWS(1)), .result = RESULT_BORROWED, .result_argument = 1},
    [RT_SHADOW_SIZE] = {.effects = EFFECTS(BORROWS(1), BORROWS(2))},
    [RT_SHADOW_FREE] = {.effects = EFFECTS(BORROWS(1), RELEASES(2))},
    [RT_SHADOW_RETIRE] = {.effects = EFFECTS(BORROWS(1))},
    [RT_DEFER_FREE] = {.effects = EFFECTS(BORROWS(1))},
    [RT_NOTE_LOST] = {.effects = EFFECTS(BORROWS(1))},
    [RT_CHECK_LOST] = {.effects = EFFECTS(BORROWS(1))},
};

static const Contract record_user = {.effects = EFFECTS(RELEASES(1))};

/* Lowering passes a pointer for each result but the first. */
void add_record_contracts(Function *forward, Function *reverse)
{
  Arena *arena = &forward->module->arena;
  Contract *maker = arena_new(arena, Contract);
  unsigned last = forward->parameter_types.count + forward->result_types.count - 1;
  maker->is_unchecked = true;
  list_push(arena, maker->effects, (Effect)BORROWS(1));
  if (forward->result_types.count == 1)
    maker->result = RESULT_OWNED;
  else
    list_push(arena, maker->effects, (Effect){.kind = EFFECT_OUT_OWNED, .argument = last});
  forward->contract = maker;
  reverse->contract = &record_user;
}

void add_borrowing_contract(Function *function)
{
  Arena *arena = &function->module->arena;
  Contract *contract = arena_new(arena, Contract);
  contract->is_unchecked = true;
  for_each (type, function->parameter_types)
    if (type == TY_PTR)
      list_push(arena, contract->effects, (Effect)BORROWS(type_at + 1));
  function->contract = contract;
}

const Contract *contract_of_generated(const Function *function)
{
  Routine routine = routine_of(function);
  if (routine == RT_COUNT)
    return function->contract;
  Contract *contract = arena_new(&function->module->arena, Contract);
  *contract = contracts[routine];
  contract->is_never_null = contract->is_unchecked = true;
  return contract;
}

void follow_context(Function *derivative)
{
  Value *slot = NULL, *context = NULL;
  for_each (block, derivative->blocks)
    for_each_instr (instr, block) {
      const Function *callee = called_function(instr);
      for_each (operand, instr->operands)
        if (operand == slot)
          instr->operands.items[operand_at] = context;
      if (!slot && callee && callee->contract && callee->contract->result == RESULT_OWNED && !instr->results.count &&
          defined_by(operand_of(instr, 1), OP_SLOT) && block_at <= 1) {
        slot = operand_of(instr, 1);
        context = add_result(derivative->module, instr, TY_PTR);
        context->name = "context";
      }
    }
}
