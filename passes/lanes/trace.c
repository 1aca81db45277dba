/* Record what each value depends on, and which pairs of values meet in something that is not linear.

   Loads, stores, copies and choices move a node as they would a tangent, so only arithmetic needs rules of its own. A
   result is the sum of a term for each operand, and a term is a product if its partial varies.

   Needs:  what linearize.c does.
   Leaves: calls of support/graph.c in place of linear arithmetic. */
#include "lanes/trace.h"

#include "analysis/loans.h"
#include "carried/carried.h"
#include "partials/partials.h"

/* A rule takes numbers, and the narrowest floats have no room for a node. */
static bool blocks_trace(const Shadows *shadows, const Instr *instr)
{
  for_each (result, instr->results)
    if (result->type == TY_F16 && is_active(shadows->activity, result))
      return true;
  return rules_of(instr) && is_differentiated(shadows, instr);
}

bool can_trace(const Shadows *shadows)
{
  const Program *program = shadows->activity->program;
  for_each (procedure, program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (blocks_trace(shadows, instr))
        return false;
  return !is_modular(program) && !program->has_teams;
}

int64_t trace_bytes(const Derivation *derivation)
{
  return derivation->trace ? TAPE_ALIGNMENT : 0;
}

void begin_trace(Linearizer *linearizer)
{
  Builder *builder = &linearizer->builder;
  if (linearizer->derivation->trace)
    build_store(builder, linearizer->statics, add_parameter(builder->module, linearizer->body, TY_PTR));
}

/* These take and return null for the node of a constant. */

static Value *join(Linearizer *linearizer, Value *left, Value *right, bool is_product)
{
  static const Writes nothing = {.always_returns = true};
  Builder *builder = &linearizer->builder;
  if (!left || !right)
    return left ? left : right;
  Value *arguments[] = {linearizer->statics, build_convert(builder, TY_F32, left),
                        build_convert(builder, TY_F32, right), const_bool(builder->module, is_product)};
  Instr *call = build_call(builder, carried_function(builder->module, "join_codes"), countof(arguments), arguments);
  call->writes = &nothing;
  return result_of(call);
}

static Value *join_operands(Linearizer *linearizer, const Instr *instr, unsigned mask)
{
  Value *sum = NULL;
  for_each (operand, instr->operands)
    if (mask >> operand_at & 1)
      sum = join(linearizer, sum, tangent_of(linearizer, operand), false);
  return sum;
}

/* A bit for each operand of `math` that a value in one of its partials has a slope in. */
static unsigned operands_behind(Map *known, const Instr *math, const Value *value)
{
  enum { IS_KNOWN = 1 << 16, ALL = IS_KNOWN - 1 };
  const Instr *instr = value->definition;
  unsigned mask = map_number(known, value);
  if (mask || !is_float(value->type) || value->constant)
    return mask & ALL;
  for_each (operand, math->operands)
    mask |= (unsigned)(operand == value) << operand_at;
  if (mask)
    return mask;
  if (!instr || instr == math || !has_property(instr, IS_PURE))
    return ALL;
  for_each (operand, instr->operands)
    if (instr->op != OP_MATH || instr->results.count > 1 || has_partial(instr, 0, operand_at))
      mask |= operands_behind(known, math, operand);
  map_put_number(known, value, mask | IS_KNOWN);
  return mask;
}

/* The partials are built only to be looked at. */
static Value *math_node(Linearizer *linearizer, const Instr *instr, const Instr *copy, unsigned result)
{
  Map known = {.arena = linearizer->values.arena};
  Value *sum = NULL;
  for_each (operand, instr->operands) {
    Value *node = is_float(operand->type) ? tangent_of(linearizer, operand) : NULL;
    if (!node || !has_partial(copy, result, operand_at))
      continue;
    unsigned mask = operands_behind(&known, copy, build_partial(&linearizer->builder, copy, result, operand_at));
    sum = join(linearizer, sum, join(linearizer, node, join_operands(linearizer, instr, mask), true), false);
  }
  return sum;
}

static Value *operator_node(Linearizer *linearizer, const Instr *instr)
{
  Value *left = tangent_of(linearizer, operand_of(instr, 0));
  Value *right = instr->operands.count > 1 ? tangent_of(linearizer, operand_of(instr, 1)) : NULL;
  if (instr->op == OP_DIV && right)
    left = join(linearizer, left, right, false);
  return join(linearizer, left, right, instr->op == OP_MUL || instr->op == OP_SCALE || instr->op == OP_DIV);
}

void trace_arithmetic(Linearizer *linearizer, const Instr *instr, const Instr *copy)
{
  if (instr->op == OP_SELECT || instr->op == OP_CONVERT || instr->op == OP_BITCAST) {
    linearize_arithmetic(linearizer, instr, copy);
    return;
  }
  for_each (result, instr->results) {
    if (!is_active(linearizer->activity, result))
      continue;
    Value *node =
        instr->op == OP_MATH ? math_node(linearizer, instr, copy, result_at) : operator_node(linearizer, instr);
    map_put(&linearizer->tangents, result,
            node ? build_convert(&linearizer->builder, tangent_type(result->type), node) : NULL);
  }
}
