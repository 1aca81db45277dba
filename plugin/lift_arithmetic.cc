/* Lift assignments that compute. Complex numbers and vectors are worked a part at a time, and a code that has no
   operation here becomes `opaque`. */
#include "lift.h"

static Type unsigned_form(Type type)
{
  return integer_type(type_size(type), false);
}

/* An integer of odd precision is held extended to its scalar. */
Value *Lifter::convert_to(tree type, Value *value)
{
  Type scalar = scalar_of(type);
  if (scalar == TY_BOOL && value->type != TY_BOOL)
    return convert(TY_BOOL, binary(OP_AND, convert(TY_U8, value), number(TY_U8, 1)));
  int spare = is_integer(scalar) ? type_table[scalar].precision - TYPE_PRECISION(type) : 0;
  if (spare <= 0)
    return convert(scalar, value);
  Value *shift = number(TY_I32, spare);
  Value *high = binary(OP_SHL, convert(unsigned_form(scalar), convert(scalar, value)), shift);
  return binary(OP_SHR, convert(scalar, high), shift);
}

Value *Lifter::math(const char *name, std::initializer_list<Value *> operands, unsigned result)
{
  return build_math(&builder, find_math(name), operands.size(), operands.begin())->results.items[result];
}

/* Comparisons. */

static Value *compare_scalars(Lifter &lifter, tree_code code, Value *left, Value *right)
{
  if (left->type == TY_BOOL && right->constant && (code == NE_EXPR || code == EQ_EXPR))
    return const_equals(right, code == EQ_EXPR) ? left : build_unary(&lifter.builder, OP_NOT, left);
  if (left->type == TY_BOOL)
    left = lifter.convert(TY_U8, left);
  right = lifter.convert(left->type, right);
  auto negation = [&](tree_code opposite) {
    return build_unary(&lifter.builder, OP_NOT, compare_scalars(lifter, opposite, left, right));
  };
  switch (code) {
  case EQ_EXPR:
    return lifter.binary(OP_EQ, left, right);
  case NE_EXPR:
    return lifter.binary(OP_NE, left, right);
  case LT_EXPR:
    return lifter.binary(OP_LT, left, right);
  case LE_EXPR:
    return lifter.binary(OP_LE, left, right);
  case GT_EXPR:
    return lifter.binary(OP_LT, right, left);
  case GE_EXPR:
    return lifter.binary(OP_LE, right, left);
  case UNORDERED_EXPR:
    return is_float(left->type) ? lifter.binary(OP_UNORDERED, left, right) : const_bool(lifter.module, false);
  case UNEQ_EXPR: {
    Value *equal = lifter.binary(OP_EQ, left, right);
    return lifter.binary(OP_OR, equal, compare_scalars(lifter, UNORDERED_EXPR, left, right));
  }
  case ORDERED_EXPR:
    return negation(UNORDERED_EXPR);
  case LTGT_EXPR:
    return negation(UNEQ_EXPR);
  case UNLT_EXPR:
    return negation(GE_EXPR);
  case UNLE_EXPR:
    return negation(GT_EXPR);
  case UNGT_EXPR:
    return negation(LE_EXPR);
  case UNGE_EXPR:
    return negation(LT_EXPR);
  default:
    gcc_unreachable();
  }
}

/* One truth for all the parts. */
Value *Lifter::compare(tree_code code, tree left, tree right)
{
  Parts a = parts_of(left), b = parts_of(right);
  Value *truth = compare_scalars(*this, code, a[0], b[0]);
  for (unsigned i = 1; i < a.count; i++)
    truth = binary(code == NE_EXPR ? OP_OR : OP_AND, truth, compare_scalars(*this, code, a[i], b[i]));
  return truth;
}

/* A boolean for each element of a vector, or one for anything else. */
static Parts compare_elements(Lifter &lifter, tree_code code, tree type, tree left, tree right)
{
  if (!VECTOR_TYPE_P(type))
    return lifter.parts_from({lifter.compare(code, left, right)});
  Parts a = lifter.parts_of(left), b = lifter.parts_of(right), truths = lifter.new_parts(a.count);
  for (unsigned i = 0; i < a.count; i++)
    truths[i] = compare_scalars(lifter, code, a[i], b[i]);
  return truths;
}

static Parts lift_comparison(Lifter &lifter, tree_code code, tree type, tree left, tree right)
{
  Parts parts = compare_elements(lifter, code, type, left, right);
  Type scalar = scalar_of(type);
  bool is_mask = scalar != TY_BOOL && (VECTOR_TYPE_P(type) || (TYPE_PRECISION(type) == 1 && !TYPE_UNSIGNED(type)));
  for (unsigned i = 0; i < parts.count; i++)
    parts[i] = is_mask ? build_select(&lifter.builder, parts[i], lifter.number(scalar, -1), lifter.number(scalar, 0))
                       : lifter.convert(scalar, parts[i]);
  return parts;
}

static Parts lift_selection(Lifter &lifter, tree condition, tree if_true, tree if_false)
{
  Parts truths = COMPARISON_CLASS_P(condition)
                     ? compare_elements(lifter, TREE_CODE(condition), TREE_TYPE(condition), TREE_OPERAND(condition, 0),
                                        TREE_OPERAND(condition, 1))
                     : lifter.parts_of(condition);
  Parts a = lifter.parts_of(if_true), b = lifter.parts_of(if_false), parts = lifter.new_parts(a.count);
  for (unsigned i = 0; i < parts.count; i++)
    parts[i] = build_select(&lifter.builder, lifter.convert(TY_BOOL, truths[i % truths.count]), a[i], b[i]);
  return parts;
}

/* Scalars. */

static const struct {
  tree_code code;
  Op op;
  bool may_overflow;
} plain_operations[] = {
    {PLUS_EXPR, OP_ADD, true},       {MINUS_EXPR, OP_SUB, true},      {MULT_EXPR, OP_MUL, true},
    {NEGATE_EXPR, OP_NEG, true},     {RDIV_EXPR, OP_DIV, false},      {TRUNC_DIV_EXPR, OP_DIV, false},
    {EXACT_DIV_EXPR, OP_DIV, false}, {TRUNC_MOD_EXPR, OP_REM, false}, {MIN_EXPR, OP_MIN, false},
    {MAX_EXPR, OP_MAX, false},       {ABS_EXPR, OP_ABS, false},       {BIT_AND_EXPR, OP_AND, false},
    {BIT_IOR_EXPR, OP_OR, false},    {BIT_XOR_EXPR, OP_XOR, false},   {BIT_NOT_EXPR, OP_NOT, false},
    {LSHIFT_EXPR, OP_SHL, true},     {RSHIFT_EXPR, OP_SHR, false},
};

static Value *plain_operation(Lifter &lifter, Op op, bool may_overflow, tree type, Value *left, Value *right)
{
  Type working = left->type;
  bool is_logic = op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_NOT;
  if (working == TY_PTR || (working == TY_BOOL && !is_logic) ||
      (is_integer(working) && may_overflow && TYPE_OVERFLOW_WRAPS(type)))
    working = unsigned_form(working);
  left = lifter.convert(working, left);
  if (!right)
    return lifter.convert_to(type, build_unary(&lifter.builder, op, left));
  bool is_shift = op == OP_SHL || op == OP_SHR;
  right = lifter.convert(!is_shift ? working : right->type == TY_BOOL ? TY_I32 : right->type, right);
  return lifter.convert_to(type, lifter.binary(op, left, right));
}

static Value *rotate(Lifter &lifter, bool leftward, Value *value, Value *amount)
{
  Value *bits = lifter.convert(unsigned_form(value->type), value);
  Value *mask = lifter.number(TY_U32, type_table[value->type].precision - 1);
  amount = lifter.binary(OP_AND, lifter.convert(TY_U32, amount), mask);
  Value *rest = lifter.binary(OP_AND, build_unary(&lifter.builder, OP_NEG, amount), mask);
  Value *high = lifter.binary(OP_SHL, bits, leftward ? amount : rest);
  Value *low = lifter.binary(OP_SHR, bits, leftward ? rest : amount);
  return lifter.convert(value->type, lifter.binary(OP_OR, high, low));
}

static Value *unsigned_magnitude(Lifter &lifter, Value *value)
{
  Value *bits = lifter.convert(unsigned_form(value->type), value);
  Value *is_negative = lifter.binary(OP_LT, value, lifter.number(value->type, 0));
  return build_select(&lifter.builder, is_negative, build_unary(&lifter.builder, OP_NEG, bits), bits);
}

/* `right` is null for a unary code. Null if the code has no operation. */
Value *Lifter::arithmetic(tree_code code, tree type, Value *left, Value *right)
{
  if (code == ABSU_EXPR || (code == ABS_EXPR && is_integer(left->type) && TYPE_OVERFLOW_WRAPS(type)))
    return convert_to(type, unsigned_magnitude(*this, left));
  if ((code == MIN_EXPR || code == MAX_EXPR) && left->type == TY_PTR)
    return build_select(&builder, code == MIN_EXPR ? binary(OP_LT, left, right) : binary(OP_LT, right, left), left,
                        right);
  for (const auto &entry : plain_operations)
    if (entry.code == code)
      return plain_operation(*this, entry.op, entry.may_overflow, type, left, right);
  switch (code) {
  CASE_CONVERT:
  case FLOAT_EXPR:
  case FIX_TRUNC_EXPR:
  case PAREN_EXPR:
    return convert_to(type, left);
  case POINTER_PLUS_EXPR:
    return build_offset(&builder, left, convert(TY_I64, right));
  case POINTER_DIFF_EXPR:
    /* It cannot lead from one object to another. */
    if (module->host->follows_pointers)
      return undefined_value(module, scalar_of(type));
    left = convert(TY_I64, left);
    return convert_to(type, binary(OP_SUB, left, convert(TY_I64, right)));
  case LROTATE_EXPR:
  case RROTATE_EXPR:
    if (!is_integer(left->type) || TYPE_PRECISION(type) != type_table[left->type].precision)
      return nullptr;
    return rotate(*this, code == LROTATE_EXPR, left, right);
  default:
    return nullptr;
  }
}

/* Several parts. These functions return no parts for what they cannot lift. */

static Parts lift_elementwise(Lifter &lifter, tree_code code, tree type, tree left, tree right)
{
  Parts a = lifter.parts_of(left), b = right ? lifter.parts_of(right) : lifter.parts_from({nullptr});
  if (a.count != part_count(type))
    return {};
  Parts parts = lifter.new_parts(a.count);
  for (unsigned i = 0; i < parts.count; i++)
    if (!(parts[i] = lifter.arithmetic(code, part_type(type), a[i], b[i % b.count])))
      return {};
  return parts;
}

static Parts lift_complex_product(Lifter &lifter, tree_code code, tree type, tree left, tree right)
{
  Type scalar = scalar_of(type), working = scalar == TY_F16 ? TY_F32 : scalar;
  if (!is_float(scalar))
    return {};
  Parts a = lifter.parts_of(left), b = lifter.parts_of(right);
  Parts operands = lifter.parts_from({a[0], a[1], b[0], b[1]});
  for (unsigned i = 0; i < operands.count; i++)
    operands[i] = lifter.convert(working, operands[i]);
  Instr *instr = build_math(&lifter.builder, find_math(code == MULT_EXPR ? "cmul" : "cdiv"), 4, operands.items);
  return lifter.parts_from(
      {lifter.convert(scalar, instr->results.items[0]), lifter.convert(scalar, instr->results.items[1])});
}

static Value *reinterpret_scalar(Lifter &lifter, Type type, Value *value)
{
  if (is_float(type) == is_float(value->type))
    return lifter.convert(type, value);
  if (is_float(type))
    return build_bitcast(&lifter.builder, type, value->type == TY_PTR ? lifter.convert(TY_U64, value) : value);
  return lifter.convert(type, build_bitcast(&lifter.builder, type == TY_PTR ? TY_U64 : type, value));
}

/* Gives up unless the parts correspond one to one. */
static Parts reinterpret(Lifter &lifter, tree type, Parts source)
{
  Type from = source[0]->type, to = scalar_of(type);
  bool has_padding = from == TY_F80 || to == TY_F80 || from == TY_BOOL || to == TY_BOOL;
  if (source.count != part_count(type) || type_size(from) != type_size(to) || (has_padding && from != to))
    return {};
  Parts parts = lifter.new_parts(source.count);
  for (unsigned i = 0; i < parts.count; i++)
    parts[i] = reinterpret_scalar(lifter, to, source[i]);
  return parts;
}

/* The index of the part that starts at bit `position` of a `type`, or -1. */
static int part_at(tree type, tree position)
{
  unsigned bits = VECTOR_TYPE_P(type) ? vector_element_bits(type) : type_size(scalar_of(type)) * BITS_PER_UNIT;
  return tree_to_uhwi(position) % bits == 0 ? tree_to_uhwi(position) / bits : -1;
}

/* A view of some of a value in registers. */
static Parts lift_view(Lifter &lifter, tree view)
{
  tree whole = TREE_OPERAND(view, 0);
  Parts parts = lifter.parts_of(whole);
  if (TREE_CODE(view) == REALPART_EXPR || TREE_CODE(view) == IMAGPART_EXPR)
    return lifter.parts_from({parts[TREE_CODE(view) == IMAGPART_EXPR]});
  if (TREE_CODE(view) == VIEW_CONVERT_EXPR)
    return reinterpret(lifter, TREE_TYPE(view), parts);
  if (TREE_CODE(view) != BIT_FIELD_REF)
    return {};
  int first = part_at(TREE_TYPE(whole), TREE_OPERAND(view, 2)),
      count = part_at(TREE_TYPE(whole), TREE_OPERAND(view, 1));
  if (first < 0 || count <= 0)
    return {};
  return reinterpret(lifter, TREE_TYPE(view), Parts{parts.items + first, (unsigned)count});
}

static Parts lift_constructor(Lifter &lifter, tree constructor)
{
  tree type = TREE_TYPE(constructor), element;
  Parts parts = lifter.repeat(lifter.number(scalar_of(type), 0), part_count(type));
  unsigned i, next = 0;
  FOR_EACH_CONSTRUCTOR_VALUE(CONSTRUCTOR_ELTS(constructor), i, element)
  {
    Parts inner = lifter.parts_of(element);
    for (unsigned j = 0; j < inner.count; j++)
      parts[next++] = inner[j];
  }
  return parts;
}

static Parts lift_insertion(Lifter &lifter, tree whole, tree inserted, tree position)
{
  int first = part_at(TREE_TYPE(whole), position);
  if (!VECTOR_TYPE_P(TREE_TYPE(whole)) || first < 0 || scalar_of(TREE_TYPE(inserted)) != scalar_of(TREE_TYPE(whole)))
    return {};
  Parts old = lifter.parts_of(whole), inner = lifter.parts_of(inserted), parts = lifter.new_parts(old.count);
  for (unsigned i = 0; i < parts.count; i++)
    parts[i] = i - first < inner.count ? inner[i - first] : old[i];
  return parts;
}

static Parts lift_permutation(Lifter &lifter, tree left, tree right, tree selector)
{
  Parts a = lifter.parts_of(left), b = lifter.parts_of(right), indices = lifter.parts_of(selector);
  Parts parts = lifter.new_parts(indices.count);
  unsigned choices = 2 * a.count;
  auto choice = [&](unsigned index) { return index < a.count ? a[index] : b[index - a.count]; };
  for (unsigned i = 0; i < parts.count; i++) {
    int64_t known;
    if (const_get_int(indices[i], &known)) {
      parts[i] = choice(known & (choices - 1));
      continue;
    }
    Value *index = lifter.binary(OP_AND, lifter.convert(TY_U32, indices[i]), lifter.number(TY_U32, choices - 1));
    parts[i] = choice(0);
    for (unsigned j = 1; j < choices; j++)
      parts[i] =
          build_select(&lifter.builder, lifter.binary(OP_EQ, index, lifter.number(TY_U32, j)), choice(j), parts[i]);
  }
  return parts;
}

static Parts lift_single(Lifter &lifter, tree source)
{
  if (TREE_CODE(source) == CONSTRUCTOR)
    return lift_constructor(lifter, source);
  if (handled_component_p(source) && is_in_register(TREE_OPERAND(source, 0))) {
    Parts parts = lift_view(lifter, source);
    if (parts.count)
      return parts;
  }
  return lifter.parts_of(source);
}

static Parts lift_operation(Lifter &lifter, gassign *statement)
{
  tree_code code = gimple_assign_rhs_code(statement);
  tree type = TREE_TYPE(gimple_assign_lhs(statement));
  tree first = gimple_assign_rhs1(statement), second = gimple_assign_rhs2(statement);
  tree third = gimple_assign_rhs3(statement);
  if (gimple_assign_single_p(statement))
    return lift_single(lifter, first);
  if (!is_modelled(type) || !is_modelled(TREE_TYPE(first)))
    return {};
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return lift_comparison(lifter, code, type, first, second);
  if (TREE_CODE(type) == COMPLEX_TYPE && (code == MULT_EXPR || code == RDIV_EXPR || code == TRUNC_DIV_EXPR))
    return lift_complex_product(lifter, code, type, first, second);
  switch (code) {
  case COND_EXPR:
  case VEC_COND_EXPR:
    return lift_selection(lifter, first, second, third);
  case COMPLEX_EXPR:
    return lifter.parts_from({lifter.value_of(first), lifter.value_of(second)});
  case CONJ_EXPR: {
    Parts parts = lifter.parts_of(first);
    return lifter.parts_from({parts[0], lifter.arithmetic(NEGATE_EXPR, part_type(type), parts[1], nullptr)});
  }
  case VEC_DUPLICATE_EXPR:
    return lifter.repeat(lifter.value_of(first), part_count(type));
  case BIT_INSERT_EXPR:
    return lift_insertion(lifter, first, second, third);
  case VEC_PERM_EXPR:
    return lift_permutation(lifter, first, second, third);
  default:
    return third ? Parts() : lift_elementwise(lifter, code, type, first, second);
  }
}

void Lifter::lift_assignment(gassign *statement)
{
  if (lift_memory_assignment(statement))
    return;
  Parts parts = lift_operation(*this, statement);
  if (parts.count)
    assign(gimple_assign_lhs(statement), parts);
  else
    lift_opaque(statement, get_tree_code_name(gimple_assign_rhs_code(statement)), true);
}
