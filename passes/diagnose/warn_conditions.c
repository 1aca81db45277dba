/* What a branch's condition says, and what a comparison is for.

   Nesting turns `&&`, `||` and early exits into small integers that later branches test, so those are followed. */
#include "analysis/address.h"
#include "diagnose/warn_graph.h"
#include "ir/const.h"

enum { DEEPEST_CONDITION = 6 };

/* That `value` is `number`, or is not. */
typedef struct Claim {
  const Value *value;
  int64_t number;
  bool is_equal;
} Claim;

/* What follows from a claim. */
typedef struct Consequence {
  bool is_impossible;
  const Instr *equality;
} Consequence;

static Consequence consequence_of(const Activity *activity, Claim claim, unsigned depth);

static unsigned result_index(const Value *value)
{
  unsigned index = 0;
  while (value->definition->results.items[index] != value)
    index++;
  return index;
}

static Claim truth_of(const Value *condition, bool truth)
{
  return (Claim){condition, 0, !truth};
}

static Consequence consequence_of_side(const Activity *activity, const Instr *choice, unsigned side, Claim claim,
                                       unsigned depth)
{
  if (choice->op == OP_SELECT) {
    claim.value = operand_of(choice, 1 + side);
  } else if (choice->blocks[side]->last->op == OP_YIELD) {
    claim.value = operand_of(choice->blocks[side]->last, result_index(claim.value));
  } else {
    return (Consequence){.is_impossible = true};
  }
  Consequence inner = consequence_of(activity, claim, depth);
  if (inner.is_impossible || inner.equality)
    return inner;
  return consequence_of(activity, truth_of(operand_of(choice, 0), side == 0), depth);
}

static Consequence consequence_of_choice(const Activity *activity, const Instr *choice, Claim claim, unsigned depth)
{
  Consequence first = consequence_of_side(activity, choice, 0, claim, depth);
  if (!first.is_impossible && !first.equality)
    return first;
  Consequence second = consequence_of_side(activity, choice, 1, claim, depth);
  return second.is_impossible ? first : second;
}

/* One of two operands has this truth. The answer is as for the same test written with branches. */
static Consequence consequence_of_either(const Activity *activity, const Instr *logic, bool truth, unsigned depth)
{
  Consequence first = consequence_of(activity, truth_of(operand_of(logic, 0), truth), depth);
  return first.equality ? consequence_of(activity, truth_of(operand_of(logic, 1), truth), depth) : (Consequence){0};
}

static Consequence consequence_of_test(const Activity *activity, const Instr *test, bool is_equal, unsigned depth)
{
  const Value *left = operand_of(test, 0), *right = operand_of(test, 1);
  int64_t number;
  if (is_float(left->type) && is_equal && (variation_of(activity, left) || variation_of(activity, right)))
    return (Consequence){.equality = test};
  return const_get_int(right, &number) ? consequence_of(activity, (Claim){left, number, is_equal}, depth)
                                       : (Consequence){0};
}

static Consequence consequence_of(const Activity *activity, Claim claim, unsigned depth)
{
  const Instr *instr = claim.value->definition;
  if (claim.value->constant)
    return (Consequence){.is_impossible = const_equals(claim.value, claim.number) != claim.is_equal};
  if (!instr || !depth--)
    return (Consequence){.is_impossible = is_undefined(claim.value)};
  if (instr->op == OP_LOOP) {
    Value *const *last = carried_value(instr, result_index(claim.value)).next;
    return last ? consequence_of(activity, (Claim){*last, claim.number, claim.is_equal}, depth) : (Consequence){0};
  }
  if (instr->op == OP_IF || instr->op == OP_SELECT)
    return consequence_of_choice(activity, instr, claim, depth);
  bool truth = (claim.number != 0) == claim.is_equal;
  if (instr->op == OP_CONVERT && operand_of(instr, 0)->type == TY_BOOL && claim.number == 0)
    return consequence_of(activity, truth_of(operand_of(instr, 0), truth), depth);
  if (claim.value->type != TY_BOOL)
    return (Consequence){0};
  if (instr->op == OP_EQ || instr->op == OP_NE)
    return consequence_of_test(activity, instr, truth == (instr->op == OP_EQ), depth);
  if (instr->op == OP_NOT || instr->op == (truth ? OP_AND : OP_OR))
    for_each (operand, instr->operands) {
      Consequence part = consequence_of(activity, truth_of(operand, truth != (instr->op == OP_NOT)), depth);
      if (part.equality)
        return part;
    }
  else if (instr->op == OP_AND || instr->op == OP_OR)
    return consequence_of_either(activity, instr, truth, depth);
  return (Consequence){0};
}

const Instr *equality_on_side(const Activity *activity, const Instr *choice, unsigned side, const Instr *outer)
{
  Claim claim = truth_of(operand_of(choice, 0), side == 0);
  const Instr *equality = consequence_of(activity, claim, DEEPEST_CONDITION).equality;
  return equality ? equality : outer;
}

const Instr *element_load(const Value *value)
{
  const Instr *load = defined_by(value, OP_LOAD);
  return load && defined_by(split_address(operand_of(load, 0)).base, OP_OFFSET) ? load : NULL;
}

/* An input that has no slope anywhere, as the knots of a table of steps. */
static bool is_idle_input(const Activity *activity, const Value *value)
{
  const Instr *load = defined_by(value, OP_LOAD);
  if (is_useful(activity, value) || !load)
    return !is_useful(activity, value) && value->parameter_of == primal_of(activity->program)->body;
  CellList cells = cells_at(activity->cells, load, 0);
  for_each (cell, cells)
    if (!listed_floats(cell) || has_useful_load(cell))
      return false;
  return true;
}

Purpose purpose_of(const Activity *activity, const Instr *comparison, unsigned operand)
{
  const Value *own = operand_of(comparison, operand), *other = operand_of(comparison, !operand);
  if ((comparison->op != OP_LT && comparison->op != OP_LE) || !is_float(own->type))
    return PURPOSE_FLAG;
  const Instr *own_load = element_load(own), *other_load = element_load(other);
  if (own_load &&
      (other->constant || (other_load && root_of(operand_of(own_load, 0)) == root_of(operand_of(other_load, 0)))))
    return PURPOSE_FLAG;
  return variation_of(activity, other) && !is_idle_input(activity, other) ? PURPOSE_LIMIT : PURPOSE_STEP;
}

/* Whether a value is the sum of two floats, perhaps scaled, as the middle of an interval is. */
static bool is_sum(const Value *value)
{
  const Instr *instr = value->definition;
  if (instr && (instr->op == OP_MUL || instr->op == OP_DIV))
    value = operand_of(instr, operand_of(instr, 0)->constant != NULL);
  return is_float(value->type) && defined_by(value, OP_ADD);
}

static bool is_same_choice(const Instr *select, const Instr *other)
{
  return other && other->op == OP_SELECT && operand_of(other, 0) == operand_of(select, 0);
}

bool is_bisection(const Instr *choice)
{
  if (!enclosing_loop(choice->parent))
    return false;
  if (choice->op == OP_SELECT) {
    for (const Instr *other = choice->next; is_same_choice(choice, other); other = other->next)
      for (unsigned side = 1; side <= 2; side++)
        if (operand_of(choice, side) == operand_of(other, 3 - side) && is_sum(operand_of(choice, side)) &&
            operand_of(choice, 3 - side) != operand_of(other, side))
          return true;
    return false;
  }
  ValueList first = choice->blocks[0]->last->operands, second = choice->blocks[1]->last->operands;
  for_each (middle, first)
    if (is_sum(middle) && second.items[middle_at] != middle)
      for_each (other, second)
        if (other == middle && first.items[other_at] != second.items[middle_at])
          return true;
  return false;
}
