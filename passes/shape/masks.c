/* Bitwise logic on floats that only selects among them or changes signs, as vector code writes `?:`, `fabs` and
   `copysign`, becomes the floating-point operations with the same bits.

   Every bit of the magnitude is the same Boolean function of the conditions and of that bit of the floats, and the
   sign bit is another. With at most six variables, the truth table of each fits in a word. */
#include "shape/masks.h"

#include "ir/mathlib.h"

enum { MOST_VARIABLES = 6, MOST_STEPS = 64, DEEPEST_ZERO = 3 };

typedef uint64_t Table;

static const Table always = UINT64_MAX;
static const Table variable_tables[MOST_VARIABLES] = {0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                                      0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};

typedef struct Logic {
  Table magnitude, sign;
} Logic;

typedef struct Reader {
  Simplifier *simplifier;
  Builder builder;
  Type type;
  Value *variables[MOST_VARIABLES]; /* conditions and floats */
  unsigned count, steps;
  bool has_failed;
} Reader;

static Table table_for(Reader *reader, Value *variable)
{
  unsigned index = 0;
  while (index < reader->count && reader->variables[index] != variable)
    index++;
  if (!variable || index == MOST_VARIABLES) {
    reader->has_failed = true;
    return 0;
  }
  reader->count += index == reader->count;
  reader->variables[index] = variable;
  return variable_tables[index];
}

/* Null for a NaN. */
static Value *cast_constant(const Reader *reader, Type type, Value *constant)
{
  Value result = {.type = type};
  Instr probe = {.op = OP_BITCAST, .operands = {&constant, 1, 1}, .results = {(Value *[]){&result}, 1, 1}};
  return const_fold(reader->builder.module, &probe);
}

static Logic read_constant(Reader *reader, Value *constant)
{
  unsigned size = type_size(reader->type);
  Value *integer = is_float(constant->type) ? cast_constant(reader, integer_type(size, true), constant) : constant;
  int64_t number = 0;
  reader->has_failed |= !integer || !const_get_int(integer, &number);
  uint64_t top = UINT64_C(1) << (8 * size - 1), magnitude = (uint64_t)number & (top - 1);
  Table sign = (uint64_t)number & top ? always : 0;
  if (magnitude == 0 || magnitude == top - 1)
    return (Logic){magnitude ? always : 0, sign};
  return (Logic){table_for(reader, cast_constant(reader, reader->type, integer)), sign};
}

/* As what masking a float leaves. Any other selection among floats counts as one variable. */
static bool may_select_zero(const Value *value, unsigned depth)
{
  const Instr *select = depth ? defined_by(value, OP_SELECT) : NULL;
  return select ? may_select_zero(operand_of(select, 1), depth - 1) || may_select_zero(operand_of(select, 2), depth - 1)
                : const_equals(value, 0);
}

/* The condition that an integer is 1 under, and 0 otherwise; or null. */
static Value *condition_of(Value *value)
{
  while (is_integer(value->type) && defined_by(value, OP_CONVERT))
    value = operand_of(value->definition, 0);
  return value->type == TY_BOOL ? value : NULL;
}

static bool negates(const Instr *instr)
{
  return instr && (instr->op == OP_NEG || (instr->op == OP_SUB && const_equals(operand_of(instr, 0), 0)));
}

/* Scalar code makes masks of a condition as `-c`, `c - 1` and `c << 63`. */
static bool read_mask(Reader *reader, const Instr *instr, Logic *mask)
{
  if (instr->op == OP_CONVERT && type_table[operand_of(instr, 0)->type].is_signed &&
      negates(operand_of(instr, 0)->definition))
    instr = operand_of(instr, 0)->definition; /* widening keeps a mask */
  bool is_less_one =
      (instr->op == OP_SUB && const_equals(operand_of(instr, 1), 1)) ||
      (instr->op == OP_ADD && operand_of(instr, 1) == const_int(reader->builder.module, result_of(instr)->type, -1));
  bool is_sign = instr->op == OP_SHL && const_equals(operand_of(instr, 1), 8 * type_size(reader->type) - 1);
  Value *condition = is_less_one || is_sign ? condition_of(operand_of(instr, 0))
                     : negates(instr)       ? condition_of(list_last(instr->operands))
                                            : NULL;
  if (!condition)
    return false;
  Table set = is_less_one ? ~table_for(reader, condition) : table_for(reader, condition);
  *mask = (Logic){is_sign ? 0 : set, set};
  return true;
}

static Logic read_logic(Reader *reader, Value *value);

static Logic read_selection(Reader *reader, const Instr *select)
{
  Table holds = table_for(reader, operand_of(select, 0));
  Logic first = read_logic(reader, operand_of(select, 1)), second = read_logic(reader, operand_of(select, 2));
  return (Logic){(holds & first.magnitude) | (~holds & second.magnitude),
                 (holds & first.sign) | (~holds & second.sign)};
}

static Table combine(Op op, Table left, Table right)
{
  return op == OP_AND ? left & right : op == OP_OR ? left | right : left ^ right;
}

static Logic read_logic(Reader *reader, Value *value)
{
  const Instr *instr = value->definition;
  Op op = instr ? instr->op : OP_COUNT;
  reader->has_failed |= ++reader->steps > MOST_STEPS || type_size(value->type) != type_size(reader->type);
  if (reader->has_failed)
    return (Logic){0};
  if (value->constant)
    return read_constant(reader, value);
  Logic mask;
  if (instr && is_integer(value->type) && read_mask(reader, instr, &mask))
    return mask;
  bool is_integer_cast = op == OP_CONVERT && is_integer(value->type) && is_integer(operand_of(instr, 0)->type);
  if (op == OP_BITCAST || is_integer_cast)
    return read_logic(reader, operand_of(instr, 0));
  if (op == OP_SELECT && (!is_float(value->type) || may_select_zero(value, DEEPEST_ZERO)))
    return read_selection(reader, instr);
  if (op == OP_NOT) {
    Logic inner = read_logic(reader, operand_of(instr, 0));
    return (Logic){~inner.magnitude, ~inner.sign};
  }
  if (op == OP_AND || op == OP_OR || op == OP_XOR) {
    Logic left = read_logic(reader, operand_of(instr, 0)), right = read_logic(reader, operand_of(instr, 1));
    return (Logic){combine(op, left.magnitude, right.magnitude), combine(op, left.sign, right.sign)};
  }
  Table own = table_for(reader, value->type == reader->type ? value : NULL);
  return (Logic){own, own};
}

/* Writing it back. */

static Table assume(Table table, unsigned variable, bool truth)
{
  unsigned distance = 1U << variable;
  Table half = truth ? (table & variable_tables[variable]) >> distance : table & ~variable_tables[variable];
  return half | half << distance;
}

static bool depends_on(Table table, unsigned variable)
{
  return assume(table, variable, true) != assume(table, variable, false);
}

/* Which float the magnitude is; MOST_VARIABLES if it is none of them. */
static unsigned source_of(const Reader *reader, Table magnitude)
{
  for (unsigned i = 0; i < reader->count; i++)
    if (magnitude == variable_tables[i] && is_float(reader->variables[i]->type))
      return i;
  return MOST_VARIABLES;
}

/* The conditions come first, and then the signs of the floats that give no magnitude. */
static unsigned next_to_test(const Reader *reader, Logic logic)
{
  for (unsigned i = 0; i < reader->count; i++)
    if (reader->variables[i]->type == TY_BOOL && (depends_on(logic.magnitude, i) || depends_on(logic.sign, i)))
      return i;
  for (unsigned i = 0; i < reader->count; i++)
    if (depends_on(logic.sign, i) && i != source_of(reader, logic.magnitude))
      return i;
  return MOST_VARIABLES;
}

static Logic assume_test(const Reader *reader, Logic logic, unsigned tested, bool truth)
{
  bool is_condition = reader->variables[tested]->type == TY_BOOL;
  return (Logic){is_condition ? assume(logic.magnitude, tested, truth) : logic.magnitude,
                 assume(logic.sign, tested, truth)};
}

static bool can_write(const Reader *reader, Logic logic)
{
  unsigned tested = next_to_test(reader, logic);
  if (tested == MOST_VARIABLES)
    return !logic.magnitude || source_of(reader, logic.magnitude) != MOST_VARIABLES;
  return can_write(reader, assume_test(reader, logic, tested, true)) &&
         can_write(reader, assume_test(reader, logic, tested, false));
}

static Value *unary(Reader *reader, Op op, Value *operand)
{
  return simplified(reader->simplifier, build_unary(&reader->builder, op, operand));
}

static Value *write_sign_test(Reader *reader, Value *value)
{
  Module *module = reader->builder.module;
  Value *operands[] = {const_int(module, reader->type, 1), value};
  Value *unit =
      simplified(reader->simplifier, result_of(build_math(&reader->builder, find_math("copysign"), 2, operands)));
  return simplified(reader->simplifier,
                    build_binary(&reader->builder, OP_LT, unit, const_int(module, reader->type, 0)));
}

static Value *write_logic(Reader *reader, Logic logic)
{
  unsigned tested = next_to_test(reader, logic);
  if (tested == MOST_VARIABLES) {
    Value *value = logic.magnitude ? reader->variables[source_of(reader, logic.magnitude)]
                                   : const_int(reader->builder.module, reader->type, 0);
    if (logic.sign == 0 || logic.sign == always)
      value = unary(reader, OP_ABS, value);
    return logic.sign & 1 ? unary(reader, OP_NEG, value) : value;
  }
  Value *variable = reader->variables[tested];
  Value *condition = variable->type == TY_BOOL ? variable : write_sign_test(reader, variable);
  Value *first = write_logic(reader, assume_test(reader, logic, tested, true));
  Value *second = write_logic(reader, assume_test(reader, logic, tested, false));
  return simplified(reader->simplifier, build_select(&reader->builder, condition, first, second));
}

Value *simplify_masking(Simplifier *simplifier, Builder builder, const Instr *bitcast)
{
  Reader reader = {simplifier, builder, .type = result_of(bitcast)->type};
  if (reader.type != TY_F32 && reader.type != TY_F64)
    return NULL;
  Logic logic = read_logic(&reader, operand_of(bitcast, 0));
  return !reader.has_failed && can_write(&reader, logic) ? write_logic(&reader, logic) : NULL;
}
