/* Turn an MPI call into calls of the messenger, which rules/mpi_messenger.h describes.

   Leaves: in an adjoint, a linear call that reverses whatever the messenger recorded. */
#include "messages/messages.h"

#include "carried/carried.h"
#include "carried/mpi.h"
#include "diagnose/refusal.h"
#include "ir/clone.h"
#include "linear/sharing.h"
#include "rules/nulls.h"

#include <string.h>

static Instr *call_messenger(Builder *builder, const char *name, unsigned count, Value *const *arguments)
{
  static const Writes nothing = {.always_returns = true};
  Instr *call = build_call(builder, mpi_function(builder->module, name), count, arguments);
  call->writes = &nothing;
  return call;
}

static Value *build_home(const Linearizer *linearizer, Builder *builder)
{
  return result_of(call_runtime(builder, RT_MESSENGER_HOME, linearizer->context));
}

static Value *begin_exchange(Linearizer *linearizer, const Instr *call)
{
  Builder *builder = &linearizer->builder;
  bool is_constant = writes_only_constants(procedure_of(linearizer->activity->program, call));
  Value *flags =
      build_i64(builder, (linearizer->derivation->is_adjoint ? IN_ADJOINT : 0) | (is_constant ? WRITES_CONSTANTS : 0));
  Value *note_lost = runtime_function(builder->module, RT_NOTE_LOST)->symbol->address;
  Value *none = const_int(builder->module, TY_PTR, 0);
  Value *arguments[] = {build_home(linearizer, builder), flags, linearizer->context, note_lost, none, none};
  return result_of(call_messenger(builder, "begin_exchange", countof(arguments), arguments));
}

void track_exchange(Module *module, Instr *call, Value *tracker)
{
  static const char prefix[] = "begin_exchange_";
  const Function *callee = direct_callee(call);
  if (!callee || !is_mpi_function(callee) || strncmp(callee->symbol->name, prefix, strlen(prefix)) != 0)
    return;
  call->operands.items[call->operands.count - 2] = tracker;
  list_last(call->operands) = carried_function(module, "track_touch")->symbol->address;
}

static Value *build_shadow(Linearizer *linearizer, const Instr *call, unsigned operand)
{
  if (!is_real_buffer(call, operand))
    return const_int(linearizer->builder.module, TY_PTR, 0);
  Value *shadow = pack_located_shadow(linearizer, operand_of(call, operand));
  if (letter_of(call, operand) == 's')
    check_not_lost(linearizer, call, operand, shadow);
  return shadow;
}

/* A caller that does not know of MPI takes a call that is given only constants to give only constants. */
static void check_caller(Linearizer *linearizer, const Instr *call)
{
  Builder *builder = &linearizer->builder;
  if (!linearizer->activity->program->is_exported || !has_real_buffer(call))
    return;
  build_op(builder, OP_STOP_IF, has_flags(linearizer, builder, IS_SOLITARY),
           stop_message(linearizer, ONLY_PLAIN_MODES));
  build_op(builder, OP_STOP_IF, has_flags(linearizer, builder, IS_QUIET),
           stop_message(linearizer, "real numbers go through MPI; build the files that call it with 'model=mpi' too"));
}

void linearize_exchange(Linearizer *linearizer, const Instr *call)
{
  Builder *builder = &linearizer->builder;
  Arena *arena = linearizer->values.arena;
  if (!is_differentiated(linearizer->shadows, call)) {
    clone_instr(builder, &linearizer->values, call);
    return;
  }
  check_caller(linearizer, call);
  ValueList arguments = {0};
  list_push(arena, arguments, begin_exchange(linearizer, call));
  for (unsigned i = 1; i < call->operands.count; i++) {
    list_push(arena, arguments, primal_of_value(linearizer, operand_of(call, i)));
    if (is_buffer(letter_of(call, i)))
      list_push(arena, arguments, build_shadow(linearizer, call, i));
  }
  const char *name = arena_printf(arena, "exchange%s", strchr(exchange_of(call)->name, '_'));
  Instr *rule = call_messenger(builder, name, arguments.count, arguments.items);
  rule->writes = writes_with_shadows(builder->module, call->writes);
  if (call->results.count)
    map_put(&linearizer->values, result_of(call), result_of(rule));
  if (!linearizer->derivation->is_adjoint)
    return;
  Value *record = result_of(call_messenger(builder, "end_exchange", 1, arguments.items));
  call_runtime(builder, RT_DEFER_FREE, linearizer->context, record);
  Instr *reverse = call_messenger(builder, "reverse_exchange", 1, &record);
  reverse->is_linear = true;
  reverse->writes = rule->writes;
}

static Value *count_steps(Module *module, Instr *loop)
{
  Builder end = builder_before(module, loop->blocks[0]->last);
  Carried counter = add_carried(module, loop, build_i64(&end, 0));
  *counter.next = build_binary(&end, OP_ADD, counter.current, build_i64(&end, 1));
  return counter.current;
}

void number_steps(Linearizer *linearizer, Instr *loop)
{
  Module *module = linearizer->builder.module;
  Block *step = loop->blocks[0];
  if (!loop->checkpoints || !linearizer->derivation->is_adjoint || !linearizer->shadows->has_messenger ||
      step->last->op != OP_YIELD)
    return;
  Value *number = loop->op == OP_FOR ? step->parameters.items[0] : count_steps(module, loop);
  Builder start = builder_before(module, step->first), end = builder_before(module, step->last);
  Value *home = build_home(linearizer, &start);
  Value *outer = result_of(call_messenger(&start, "enter_step", 2, (Value *[]){home, number}));
  call_messenger(&end, "leave_step", 2, (Value *[]){home, outer});
}
