#include "parallel/calls.h"

#include "analysis/address.h"
#include "analysis/library.h"
#include "loops/sums.h"

#include <string.h>

static const char swap_name[] = "autodiff_swap";

const char *generic_name(Module *module, const char *name, Type type)
{
  return arena_printf(&module->arena, "%s_%s", name, type_table[type].name);
}

Instr *ordering(Instr *call)
{
  static const Writes others = {.all_visible = true};
  call->writes = &others;
  return call;
}

bool is_relaxed(const Instr *instr)
{
  return known_callee(instr) && (known_callee(instr)->flags & IS_ATOMIC) &&
         strncmp(direct_callee(instr)->symbol->name, "__atomic_", strlen("__atomic_")) == 0 &&
         const_equals(list_last(instr->operands), __ATOMIC_RELAXED) && instr->operands.count <= 4;
}

bool is_atomic_float(const Instr *instr)
{
  return (instr->op == OP_LOAD || instr->op == OP_STORE) && instr->access.is_volatile && is_float(access_type(instr));
}

int locks_taken(const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  if (!known || (!strstr(known->name, "GOMP_critical_") && !strstr(known->name, "GOMP_atomic_")))
    return 0;
  return known->flags & WAITS ? 1 : -1;
}

static Instr *call_libgomp(Builder *builder, const char *name)
{
  const Symbol *known = find_symbol(builder->module, name);
  Function *callee = known ? known->function : new_function(builder->module, name, NULL);
  callee->is_library = true;
  return ordering(build_call(builder, callee, 0, NULL));
}

Instr *build_atomic_start(Builder *builder)
{
  return call_libgomp(builder, "GOMP_atomic_start");
}

Instr *build_atomic_end(Builder *builder)
{
  return call_libgomp(builder, "GOMP_atomic_end");
}

Value *build_swap(Builder *builder, Value *address, Value *expected, Value *wanted)
{
  Module *module = builder->module;
  Function *swap = new_function(module, swap_name, NULL);
  Value *arguments[] = {address, expected, wanted};
  for (unsigned i = 0; i < countof(arguments); i++)
    list_push(&module->arena, swap->parameter_types, arguments[i]->type);
  list_push(&module->arena, swap->result_types, TY_BOOL);
  return result_of(build_call(builder, swap, countof(arguments), arguments));
}

bool is_swap(const Instr *instr)
{
  const Function *callee = called_function(instr);
  return callee && !callee->symbol->origin && strcmp(callee->symbol->name, swap_name) == 0;
}

Instr *build_sum(Builder *builder, Value *address, Value *amount, Access access)
{
  Instr *sum = build_store(builder, address, amount);
  sum->access = access;
  sum->access.is_sum = sum->access.is_volatile = true;
  return sum;
}

Builder branch_around(Module *module, Instr *sum)
{
  Builder builder = builder_before(module, sum);
  if (const_equals(*guard_of(sum), 1))
    return builder;
  Block *arm = build_if(&builder, *guard_of(sum))->blocks[0];
  *guard_of(sum) = const_bool(module, true);
  move_instr(arm, arm->last, sum);
  return builder_before(module, sum);
}

void make_plain(Module *module, Instr *sum)
{
  Builder builder = branch_around(module, sum);
  Access access = sum->access;
  access.is_sum = access.is_volatile = false;
  add_to_memory(&builder, operand_of(sum, 0), operand_of(sum, 1), access);
  remove_instr(sum);
}
