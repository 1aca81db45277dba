/* Lower arithmetic and memory operations. */
#include "lower.h"

tree_code code_for(Op op, Type type)
{
  static const struct {
    Op op;
    tree_code code;
  } codes[] = {
      {OP_ADD, PLUS_EXPR},      {OP_SUB, MINUS_EXPR},   {OP_MUL, MULT_EXPR},   {OP_DIV, TRUNC_DIV_EXPR},
      {OP_REM, TRUNC_MOD_EXPR}, {OP_MIN, MIN_EXPR},     {OP_MAX, MAX_EXPR},    {OP_NEG, NEGATE_EXPR},
      {OP_ABS, ABS_EXPR},       {OP_AND, BIT_AND_EXPR}, {OP_OR, BIT_IOR_EXPR}, {OP_XOR, BIT_XOR_EXPR},
      {OP_NOT, BIT_NOT_EXPR},   {OP_SHL, LSHIFT_EXPR},  {OP_SHR, RSHIFT_EXPR}, {OP_EQ, EQ_EXPR},
      {OP_NE, NE_EXPR},         {OP_LT, LT_EXPR},       {OP_LE, LE_EXPR},      {OP_UNORDERED, UNORDERED_EXPR},
  };
  if (op == OP_DIV && is_float(type))
    return RDIV_EXPR;
  if (op == OP_ABS && !is_float(type) && !type_table[type].is_signed)
    return NOP_EXPR;
  for (const auto &entry : codes)
    if (entry.op == op)
      return entry.code;
  internal_error("libautodiff cannot lower %qs", op_table[op].text);
}

static void lower_arithmetic(Lowerer &lowerer, const Instr *instr)
{
  tree_code code = code_for(instr->op, instr->operands.count ? operand_of(instr, 0)->type : TY_BOOL);
  tree left = lowerer.operand(operand_of(instr, 0));
  tree right = instr->operands.count > 1 ? lowerer.operand(operand_of(instr, 1)) : NULL_TREE;
  const Value *result = result_of(instr);
  if (result->type != TY_PTR)
    return lowerer.emit(gimple_build_assign(lowerer.variable_for(result), code, left, right));
  tree bits = pointer_sized_int_node;
  left = lowerer.convert(bits, left);
  lowerer.set(result, lowerer.compute(bits, code, left, right ? lowerer.convert(bits, right) : NULL_TREE));
}

/* A selection rather than a branch, so that a loop around it can be vectorized. */
static void lower_scale(Lowerer &lowerer, const Instr *instr)
{
  tree result = lowerer.variable_for(result_of(instr)), type = TREE_TYPE(result), zero = build_zero_cst(type);
  tree factor = lowerer.operand(operand_of(instr, 0));
  tree product = lowerer.compute(type, MULT_EXPR, factor, lowerer.operand(operand_of(instr, 1)));
  tree is_zero = lowerer.compute(boolean_type_node, EQ_EXPR, factor, zero);
  lowerer.emit(gimple_build_assign(result, COND_EXPR, is_zero, zero, product));
}

/* GCC crashes on a choice between two integer constants by a float that it has just read as an integer. */
static bool needs_branch(const Instr *select)
{
  const Instr *test = operand_of(select, 0)->definition;
  bool compares_integers = test && has_property(test, IS_COMPARISON) && !is_float(operand_of(test, 0)->type);
  return is_integer(result_of(select)->type) && operand_of(select, 1)->constant && operand_of(select, 2)->constant &&
         !compares_integers;
}

/* An adjoint also keeps the test of a running minimum, and GCC would then branch on it. Parentheses give the choice a
   test of its own, and so one instruction. */
static void lower_select(Lowerer &lowerer, const Instr *instr)
{
  tree condition = lowerer.operand(operand_of(instr, 0)), result = lowerer.variable_for(result_of(instr));
  tree if_true = lowerer.operand(operand_of(instr, 1)), if_false = lowerer.operand(operand_of(instr, 2));
  if (needs_branch(instr)) {
    lowerer.set(result_of(instr), if_false);
    tree end = lowerer.skip_unless(condition);
    lowerer.set(result_of(instr), if_true);
    return lowerer.place(end);
  }
  const Instr *test = defined_by(operand_of(instr, 0), OP_LT);
  for (unsigned side = 0; test && is_float(result_of(instr)->type) && !CONSTANT_CLASS_P(if_true) && side < 2; side++)
    if (operand_of(test, side) == operand_of(instr, 1) && operand_of(test, !side) == operand_of(instr, 2)) {
      if_true = lowerer.compute(TREE_TYPE(result), PAREN_EXPR, if_true);
      condition = lowerer.compute(boolean_type_node, side ? GT_EXPR : LT_EXPR, if_true, if_false);
    }
  lowerer.emit(gimple_build_assign(result, COND_EXPR, condition, if_true, if_false));
}

/* Memory. */

tree Lowerer::memory_at(tree address, tree type, const Access &access)
{
  if (!is_gimple_mem_ref_addr(address))
    address = copy_of(address);
  tree pointer = access.alias_type ? build_pointer_type(tree_of(access.alias_type))
                                   : build_pointer_type_for_mode(char_type_node, ptr_mode, true);
  if (access.is_unaligned)
    type = build_aligned_type(type, BITS_PER_UNIT);
  else if (VECTOR_TYPE_P(type))
    type = build_aligned_type(type, TYPE_ALIGN(TREE_TYPE(type)));
  if (access.is_volatile)
    type = build_qualified_type(type, TYPE_QUALS(type) | TYPE_QUAL_VOLATILE);
  tree reference = build2(MEM_REF, type, address, build_int_cst(pointer, 0));
  TREE_THIS_VOLATILE(reference) = TREE_SIDE_EFFECTS(reference) = access.is_volatile;
  TREE_NO_WARNING(reference) = true;
  if (access.region && access.region->id <= USHRT_MAX) {
    MR_DEPENDENCE_CLIQUE(reference) = cfun->last_clique = REGION_CLIQUE;
    MR_DEPENDENCE_BASE(reference) = access.region->id;
  }
  return reference;
}

/* An object about which nothing is assumed. */
tree Lowerer::bytes_at(tree address, tree type)
{
  Access access = {};
  access.is_unaligned = true;
  return memory_at(address, TYPE_MAIN_VARIANT(type), access);
}

static void lower_access(Lowerer &lowerer, const Instr *instr)
{
  bool is_load = instr->op == OP_LOAD;
  const Value *guard = resolve(*guard_of(instr)), *value = is_load ? result_of(instr) : operand_of(instr, 1);
  tree type = tree_type(value->type);
  if (is_load && !const_equals(guard, 1))
    lowerer.set(value, build_zero_cst(type));
  if (const_equals(guard, 0))
    return;
  tree after = guard->constant ? NULL_TREE : lowerer.skip_unless(lowerer.operand(guard));
  tree memory = lowerer.memory_at(lowerer.operand(operand_of(instr, 0)), type, instr->access);
  tree moved = is_load ? lowerer.variable_for(value) : lowerer.operand(value);
  /* GCC may keep a sum in a register for the length of a loop. */
  if (is_float(value->type) && (defined_by(value, OP_ADD) || defined_by(value, OP_SUB)))
    moved = lowerer.end_chain(moved);
  lowerer.emit(is_load ? gimple_build_assign(moved, memory) : gimple_build_assign(memory, moved));
  if (after)
    lowerer.place(after);
}

/* The type with which a copy or a fill can be one assignment, or null. */
static tree assignable_type(const Instr *instr)
{
  int64_t size;
  if (!const_get_int(resolve(operand_of(instr, 2)), &size) || size <= 0 || instr->may_overlap)
    return NULL_TREE;
  /* An assignment need not copy padding, which is data if the bytes have another type too. */
  if (is_reusable_aggregate(instr->shape, size) && !(instr->access.region && instr->access.region->is_mixed))
    return tree_of(instr->shape->origin);
  return instr->access.is_volatile ? build_array_type_nelts(unsigned_char_type_node, size) : NULL_TREE;
}

static void lower_copy_or_fill(Lowerer &lowerer, const Instr *instr)
{
  tree target = lowerer.operand(operand_of(instr, 0)), source = lowerer.operand(operand_of(instr, 1));
  tree type = assignable_type(instr);
  if (!type || (instr->op == OP_FILL && !integer_zerop(source))) {
    built_in_function code = instr->op == OP_FILL ? BUILT_IN_MEMSET
                             : instr->may_overlap ? BUILT_IN_MEMMOVE
                                                  : BUILT_IN_MEMCPY;
    lowerer.call_builtin(code, target, source, lowerer.operand(operand_of(instr, 2)));
    return;
  }
  Access access = {};
  access.is_unaligned = true;
  access.is_volatile = instr->access.is_volatile;
  source = instr->op == OP_FILL ? build_constructor(type, nullptr) : lowerer.memory_at(source, type, access);
  lowerer.emit(gimple_build_assign(lowerer.memory_at(target, type, access), source));
}

/* Not `alloca_with_align`: GCC takes that to end with its scope, and may give every iteration the same memory. */
static void lower_alloca(Lowerer &lowerer, const Instr *instr)
{
  tree size = lowerer.convert(sizetype, lowerer.operand(operand_of(instr, 0)));
  if (instr->alignment * BITS_PER_UNIT <= BIGGEST_ALIGNMENT)
    return lowerer.set(result_of(instr), lowerer.call_builtin(BUILT_IN_ALLOCA, size));
  tree slack = size_int(instr->alignment - 1);
  tree start = lowerer.call_builtin(BUILT_IN_ALLOCA, lowerer.compute(sizetype, PLUS_EXPR, size, slack));
  tree negated = lowerer.compute(sizetype, NEGATE_EXPR, lowerer.convert(sizetype, start));
  tree padding = lowerer.compute(sizetype, BIT_AND_EXPR, negated, slack);
  lowerer.set(result_of(instr), lowerer.compute(ptr_type_node, POINTER_PLUS_EXPR, start, padding));
}

static vec<tree, va_gc> *asm_operand(const char *constraint, tree value)
{
  vec<tree, va_gc> *operands = nullptr;
  tree text = build_string(strlen(constraint) + 1, constraint);
  vec_safe_push(operands, build_tree_list(build_tree_list(NULL_TREE, text), value));
  return operands;
}

tree Lowerer::conceal(tree pointer)
{
  tree address = copy_of(pointer), hidden = new_variable(ptr_type_node);
  emit(gimple_build_asm_vec("", asm_operand("0", address), asm_operand("=r", hidden), nullptr, nullptr));
  return hidden;
}

/* A shadow is indexed in step with its primal, so GCC may find the primal's index by subtracting the shadow's address.
   Its alias analysis of RTL then takes the primal's access to be to the shadow, unless it cannot see that address. */
static void hide_address(Lowerer &lowerer, const Value *slot)
{
  map_put(&lowerer.hidden_addresses, slot, lowerer.conceal(lowerer.operand(slot)));
}

void Lowerer::lower_instr(const Instr *instr)
{
  auto input = [&](unsigned index) { return operand(operand_of(instr, index)); };
  switch (instr->op) {
  case OP_SCALE:
    return lower_scale(*this, instr);
  case OP_SELECT:
    return lower_select(*this, instr);
  case OP_CONVERT:
  case OP_MEMBER:
    return set(result_of(instr), input(0));
  case OP_BITCAST:
    return set(result_of(instr), copy_of(build1(VIEW_CONVERT_EXPR, tree_type(result_of(instr)->type), input(0))));
  case OP_OFFSET: {
    tree result = variable_for(result_of(instr)), base = input(0);
    return emit(gimple_build_assign(result, POINTER_PLUS_EXPR, base, convert(sizetype, input(1))));
  }
  case OP_SLOT: /* the uses of any other name its variable */
    if (instr->is_shadow && optimize)
      hide_address(*this, result_of(instr));
    return;
  case OP_ALLOCA:
    return lower_alloca(*this, instr);
  case OP_STACK_SAVE:
    return set(result_of(instr), call_builtin(BUILT_IN_STACK_SAVE));
  case OP_STACK_RESTORE:
    call_builtin(BUILT_IN_STACK_RESTORE, input(0));
    return;
  case OP_LOAD:
  case OP_STORE:
    return lower_access(*this, instr);
  case OP_COPY:
  case OP_FILL:
    return lower_copy_or_fill(*this, instr);
  case OP_MATH:
    return lower_math(instr);
  case OP_CALL:
    return lower_call(instr);
  case OP_OPAQUE:
    return lower_opaque(instr);
  default:
    return lower_arithmetic(*this, instr);
  }
}
