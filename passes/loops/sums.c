#include "loops/sums.h"

#include "analysis/address.h"
#include "analysis/effects.h"

Map count_uses(Arena *arena, const Block *block)
{
  Map uses = {.arena = arena};
  for_each_nested (instr, block)
    for_each (operand, instr->operands)
      map_put_number(&uses, operand, map_number(&uses, operand) + 1);
  return uses;
}

Value *amount_added(const Instr *instr, const Value *sum)
{
  if (instr->op != OP_ADD && instr->op != OP_SUB)
    return NULL;
  if (operand_of(instr, 0) == sum)
    return operand_of(instr, 1);
  return instr->op == OP_ADD && operand_of(instr, 1) == sum ? operand_of(instr, 0) : NULL;
}

unsigned sum_length(const Map *uses, Carried carried)
{
  const Value *sum = carried.current;
  unsigned length = 0;
  for_each_instr (instr, sum->parameter_of)
    if (map_number(uses, sum) == 1 && amount_added(instr, sum)) {
      sum = result_of(instr);
      length++;
    }
  return carried.next && sum == *carried.next && map_number(uses, sum) == 1 && is_float(sum->type) ? length : 0;
}

bool carries_only_derivative_sums(const Map *uses, const Instr *loop)
{
  for (unsigned i = 0; i < loop->results.count; i++)
    if (!carried_value(loop, i).current->is_derivative || !sum_length(uses, carried_value(loop, i)))
      return false;
  return true;
}

static bool is_float_term(const Map *uses, const Value *term, const Block *body)
{
  const Instr *conversion = defined_by(term, OP_CONVERT);
  return conversion && conversion->parent == body && operand_of(conversion, 0)->type == TY_F32 &&
         map_number(uses, term) == 1;
}

bool has_other_doubles(const Instr *loop, const Map *known)
{
  bool has = false;
  for_each_instr (instr, loop->blocks[0]) {
    for_each (operand, instr->operands)
      has |= operand->type == TY_F64 && !map_get(known, operand);
    for_each (result, instr->results)
      has |= result->type == TY_F64 && !map_get(known, result);
  }
  return has;
}

Map find_float_sums(const Map *uses, const Instr *loop)
{
  Map found = {.arena = uses->arena};
  for (unsigned i = 0; i < loop->results.count; i++) {
    Carried carried = carried_value(loop, i);
    Value *sum = carried.current;
    if (!sum->is_derivative || sum->type != TY_F64 || !sum_length(uses, carried))
      continue;
    ValueList links = {0};
    list_push(uses->arena, links, sum);
    for_each_instr (instr, loop->blocks[0]) {
      Value *term = amount_added(instr, sum);
      if (term && is_float_term(uses, term, loop->blocks[0])) {
        sum = result_of(instr);
        list_push(uses->arena, links, term);
        list_push(uses->arena, links, sum);
      }
    }
    for_each (link, links)
      if (sum == *carried.next)
        map_add(&found, link);
  }
  return has_other_doubles(loop, &found) ? (Map){.arena = uses->arena} : found;
}

bool is_in_shadow(const Function *function, const Instr *access)
{
  const Region *region = access->access.region;
  return !function->keeps_rounding && region && !region->shadow && is_float(access_type(access));
}

Value *stored_value(const Function *function, const Instr *store)
{
  Value *value = resolve(operand_of(store, 1));
  const Instr *sum = is_in_shadow(function, store) ? defined_by(value, OP_ADD) : NULL;
  for (unsigned side = 0; sum && side < 2; side++)
    if (const_equals(resolve(operand_of(sum, side)), 0))
      return resolve(operand_of(sum, !side));
  return value;
}

static bool is_undisturbed(const Instr *load, const Instr *store)
{
  for (const Instr *instr = load->next; instr != store; instr = instr->next)
    if (has_property(instr, HAS_EFFECT | OWNS_BLOCKS) && (instr->op != OP_STORE || may_share_memory(instr, store)))
      return false;
  return true;
}

Instr *summed_load(const Function *function, const Map *uses, const Instr *store)
{
  if (store->op != OP_STORE || !is_in_shadow(function, store) || store->access.is_volatile)
    return NULL;
  const Value *sum = operand_of(store, 1);
  if (!sum->definition || map_number(uses, sum) != 1)
    return NULL;
  for_each (old, sum->definition->operands) {
    Instr *load = defined_by(old, OP_LOAD);
    if (load && load->parent == store->parent && operand_of(load, 0) == operand_of(store, 0) &&
        *guard_of(load) == *guard_of(store) && map_number(uses, old) == 1 && amount_added(sum->definition, old) &&
        is_undisturbed(load, store))
      return load;
  }
  return NULL;
}

Map find_summed(const Function *function, const Map *uses, const Block *block)
{
  Map summed = {.arena = uses->arena};
  for_each_nested (store, block) {
    const Instr *load = summed_load(function, uses, store);
    if (load) {
      map_put(&summed, load, store);
      map_put(&summed, store, load);
    }
  }
  return summed;
}

void add_to_memory(Builder *builder, Value *address, Value *amount, Access access)
{
  Value *old = build_load(builder, amount->type, address);
  old->definition->access = build_store(builder, address, build_binary(builder, OP_ADD, old, amount))->access = access;
}
