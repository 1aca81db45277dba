/* Lower functions, flat or nested, to GIMPLE with labels and gotos.

   Needs:  no `stop_if`, and no obstacle in any body but that of a region.
   Leaves: new functions in SSA form, which then get all of GCC's optimizer. Statements are built directly, since the
           gimplifier would turn each selection into a branch. */
#include "lower.h"

#include "gimple-predict.h"
#include "tree-ssa.h"

Lowerer::Lowerer(Declarations &all, Function *lowered)
    : declarations(all), function(lowered), location(DECL_SOURCE_LOCATION(cfun->decl))
{
  variables.arena = hidden_addresses.arena = labels.arena = &scratch;
}

Lowerer::~Lowerer()
{
  arena_free(&scratch);
}

/* The user has had the warnings about the primal, and can do nothing about any others. */
void Lowerer::emit(gimple *statement)
{
  gimple_set_location(statement, location);
  statement->no_warning = true;
  gimple_seq_add_stmt_without_update(&body, statement);
}

/* Variables. */

tree Lowerer::new_variable(tree type)
{
  tree variable = create_tmp_var_raw(TYPE_MAIN_VARIANT(type));
  DECL_CONTEXT(variable) = cfun->decl;
  DECL_SEEN_IN_BIND_EXPR_P(variable) = TREE_NO_WARNING(variable) = true;
  DECL_CHAIN(variable) = locals;
  return locals = variable;
}

tree Lowerer::address_of_local(tree variable)
{
  TREE_ADDRESSABLE(variable) = true;
  return build_fold_addr_expr(variable);
}

bool is_reusable_aggregate(const Shape *shape, int64_t size)
{
  tree type = shape ? tree_of(shape->origin) : NULL_TREE;
  return type && AGGREGATE_TYPE_P(type) && size > 0 && int_size_in_bytes(type) == size &&
         !variably_modified_type_p(type, NULL_TREE);
}

/* Declared types help GCC to split a slot into registers. */
static tree slot_type(const Instr *slot)
{
  if (is_reusable_aggregate(slot->shape, slot->size))
    return tree_of(slot->shape->origin);
  if (slot->shape && slot->shape->kind == SHAPE_SCALAR && slot->shape->size == slot->size &&
      slot->shape->scalar != TY_BOOL && slot->shape->scalar != TY_F80)
    return tree_type(slot->shape->scalar);
  return build_array_type_nelts(unsigned_char_type_node, MAX(slot->size, 1));
}

tree Lowerer::variable_for(const Value *value)
{
  if (tree known = (tree)map_get(&variables, value))
    return known;
  const Instr *slot = defined_by(value, OP_SLOT);
  tree variable = new_variable(slot ? slot_type(slot) : tree_type(value->type));
  if (slot && slot->alignment > DECL_ALIGN_UNIT(variable)) {
    SET_DECL_ALIGN(variable, slot->alignment * BITS_PER_UNIT);
    DECL_USER_ALIGN(variable) = true;
  }
  if (slot && slot->text)
    DECL_NAME(variable) = get_identifier(slot->text);
  map_put(&variables, value, variable);
  return variable;
}

tree Lowerer::operand(const Value *value)
{
  value = resolve(const_cast<Value *>(value));
  if (value->constant)
    return lower_number(value);
  if (value->symbol)
    return declarations.address_of(value->symbol);
  if (is_undefined(value))
    return build_zero_cst(tree_type(value->type));
  if (tree hidden = (tree)map_get(&hidden_addresses, value))
    return hidden;
  return defined_by(value, OP_SLOT) ? address_of_local(variable_for(value)) : variable_for(value);
}

tree Lowerer::compute(tree type, tree_code code, tree first, tree second, tree third)
{
  tree result = new_variable(type);
  emit(gimple_build_assign(result, code, first, second, third));
  return result;
}

tree Lowerer::copy_of(tree source)
{
  tree result = new_variable(TREE_TYPE(source));
  emit(gimple_build_assign(result, source));
  return result;
}

/* As a cast in C does, but for a boolean, which takes the low bit. */
tree Lowerer::convert(tree type, tree value)
{
  tree from = TREE_TYPE(value);
  if (useless_type_conversion_p(type, from))
    return value;
  if (TREE_CODE(value) == INTEGER_CST && !SCALAR_FLOAT_TYPE_P(type))
    return wide_int_to_tree(type, wide_int::from(wi::to_wide(value), TYPE_PRECISION(type), TYPE_SIGN(from)));
  bool crosses = POINTER_TYPE_P(from) != POINTER_TYPE_P(type);
  if (crosses && TYPE_PRECISION(from) != TYPE_PRECISION(type))
    return convert(type, convert(pointer_sized_int_node, value));
  if (SCALAR_FLOAT_TYPE_P(type) == SCALAR_FLOAT_TYPE_P(from))
    return compute(type, NOP_EXPR, value);
  if (SCALAR_FLOAT_TYPE_P(from))
    return compute(type, FIX_TRUNC_EXPR, value);
  return compute(type, FLOAT_EXPR, TREE_CODE(from) == BOOLEAN_TYPE ? convert(integer_type_node, value) : value);
}

void Lowerer::set(const Value *result, tree value)
{
  tree variable = variable_for(result);
  emit(gimple_build_assign(variable, convert(TREE_TYPE(variable), value)));
}

/* Control flow. */

tree Lowerer::new_label()
{
  return create_artificial_label(UNKNOWN_LOCATION);
}

void Lowerer::place(tree label)
{
  gimple_seq_add_stmt_without_update(&body, gimple_build_label(label));
}

static void branch(Lowerer &lowerer, tree condition, tree if_true, tree if_false)
{
  lowerer.emit(gimple_build_cond(NE_EXPR, condition, boolean_false_node, if_true, if_false));
}

tree Lowerer::skip_unless(tree condition)
{
  tree inside = new_label(), after = new_label();
  branch(*this, condition, inside, after);
  place(inside);
  return after;
}

static tree label_for(Lowerer &lowerer, const Block *block)
{
  if (!map_get(&lowerer.labels, block))
    map_put(&lowerer.labels, block, lowerer.new_label());
  return (tree)map_get(&lowerer.labels, block);
}

/* All at once, since a source may also be a target. */
static void move_values(Lowerer &lowerer, Value *const *targets, Value *const *sources, unsigned count)
{
  auto_vec<tree> saved;
  for (unsigned i = 0; i < count; i++) {
    tree source = lowerer.operand(sources[i]);
    saved.safe_push(count > 1 && resolve(sources[i])->parameter_of ? lowerer.copy_of(source) : source);
  }
  for (unsigned i = 0; i < count; i++)
    lowerer.set(targets[i], saved[i]);
}

static void lower_block(Lowerer &lowerer, const Block *block);

/* The block's `yield`, or null if it never gets there. */
static const Instr *lower_owned_block(Lowerer &lowerer, const Block *block)
{
  lower_block(lowerer, block);
  return block->last->op == OP_YIELD ? block->last : nullptr;
}

/* GCC then spends no time unswitching, unrolling or vectorizing the general copies of our loops. */
static tree expect_false(Lowerer &lowerer, tree condition)
{
  gcall *call = gimple_build_call(builtin_decl_explicit(BUILT_IN_EXPECT_WITH_PROBABILITY), 3,
                                  lowerer.convert(long_integer_type_node, condition),
                                  build_zero_cst(long_integer_type_node), build_real(double_type_node, dconst1));
  tree expected = lowerer.copy_of(build_zero_cst(long_integer_type_node));
  gimple_call_set_lhs(call, expected);
  lowerer.emit(call);
  return lowerer.compute(boolean_type_node, NE_EXPR, expected, build_zero_cst(long_integer_type_node));
}

static void lower_if(Lowerer &lowerer, const Instr *instr)
{
  tree arms[] = {lowerer.new_label(), lowerer.new_label()}, after = lowerer.new_label();
  tree condition = lowerer.operand(operand_of(instr, 0));
  branch(lowerer, instr->is_unlikely ? expect_false(lowerer, condition) : condition, arms[0], arms[1]);
  for (unsigned arm = 0; arm < 2; arm++) {
    lowerer.place(arms[arm]);
    if (const Instr *yield = lower_owned_block(lowerer, instr->blocks[arm])) {
      move_values(lowerer, instr->results.items, yield->operands.items, instr->results.count);
      lowerer.emit(gimple_build_goto(after));
    }
  }
  lowerer.place(after);
}

/* A reverse sweep adds fields and short arrays last first, which is the chain that some versions get wrong. */
tree Lowerer::end_chain(tree sum)
{
  return miscompiles_ordered_chains && optimize && !flag_associative_math ? compute(TREE_TYPE(sum), PAREN_EXPR, sum)
                                                                          : sum;
}

/* A sum with one addition in each iteration is no chain, and can still be vectorized. */
static void break_chains(Lowerer &lowerer, const Instr *loop)
{
  for (unsigned i = 0; i < loop->results.count; i++) {
    Carried carried = carried_value(loop, i);
    const Instr *sum = (*carried.next)->definition;
    bool is_single = sum && (sum->op == OP_ADD || sum->op == OP_SUB) &&
                     (operand_of(sum, 0) == carried.current || operand_of(sum, 1) == carried.current);
    if (is_float(carried.current->type) && !is_single)
      lowerer.set(carried.current, lowerer.end_chain(lowerer.variable_for(carried.current)));
  }
}

static void lower_loop(Lowerer &lowerer, const Instr *instr)
{
  Value *const *carried = instr->blocks[0]->parameters.items;
  unsigned count = instr->results.count;
  tree top = lowerer.new_label(), after = lowerer.new_label();
  move_values(lowerer, carried, instr->operands.items, count);
  lowerer.place(top);
  if (const Instr *yield = lower_owned_block(lowerer, instr->blocks[0])) {
    tree goes_on = lowerer.copy_of(lowerer.operand(operand_of(yield, 0)));
    move_values(lowerer, carried, yield->operands.items + 1, count);
    break_chains(lowerer, instr);
    branch(lowerer, goes_on, top, after);
  }
  lowerer.place(after);
  move_values(lowerer, instr->results.items, carried, count);
}

static tree annotate(Lowerer &lowerer, tree condition, annot_expr_kind kind, tree argument)
{
  gcall *call =
      gimple_build_call_internal(IFN_ANNOTATE, 3, condition, build_int_cst(integer_type_node, kind), argument);
  gimple_call_set_lhs(call, lowerer.new_variable(boolean_type_node));
  lowerer.emit(call);
  return gimple_call_lhs(call);
}

/* Unrolling a short loop before the vectorizer sees it would lose the mark. */
static tree mark_independent(Lowerer &lowerer, tree condition, tree trips)
{
  if (TREE_CODE(trips) == INTEGER_CST)
    condition = annotate(lowerer, condition, annot_expr_unroll_kind, integer_one_node);
  return annotate(lowerer, condition, annot_expr_ivdep_kind, integer_zero_node);
}

static tree keep_short(Lowerer &lowerer, tree condition)
{
  condition = annotate(lowerer, condition, annot_expr_unroll_kind, integer_one_node);
  return annotate(lowerer, condition, annot_expr_no_vector_kind, integer_zero_node);
}

/* In the form that the C front end gives a `for`. */
static void lower_for(Lowerer &lowerer, const Instr *instr)
{
  const Block *body = instr->blocks[0];
  Value *const *carried = body->parameters.items + 1;
  unsigned count = instr->results.count;
  tree index = lowerer.variable_for(body->parameters.items[0]), type = TREE_TYPE(index);
  tree trips = lowerer.operand(operand_of(instr, 0)), zero = build_zero_cst(type);
  tree step = build_int_cst(type, instr->descending ? -1 : 1);
  tree top = lowerer.new_label(), test = lowerer.new_label(), after = lowerer.new_label();
  location_t location = lowerer.location;

  move_values(lowerer, carried, instr->operands.items + 1, count);
  lowerer.emit(gimple_build_assign(index, instr->descending ? lowerer.compute(type, PLUS_EXPR, trips, step) : zero));
  lowerer.emit(gimple_build_goto(test));
  lowerer.place(top);
  if (const Instr *yield = lower_owned_block(lowerer, body)) {
    move_values(lowerer, carried, yield->operands.items, count);
    break_chains(lowerer, instr);
  }
  lowerer.location = location;
  lowerer.emit(gimple_build_assign(index, PLUS_EXPR, index, step));
  lowerer.place(test);
  tree goes_on = instr->descending ? lowerer.compute(boolean_type_node, GE_EXPR, index, zero)
                                   : lowerer.compute(boolean_type_node, LT_EXPR, index, trips);
  if (instr->is_remainder)
    goes_on = keep_short(lowerer, goes_on);
  branch(lowerer, instr->is_parallel ? mark_independent(lowerer, goes_on, trips) : goes_on, top, after);
  lowerer.place(after);
  move_values(lowerer, instr->results.items, carried, count);
}

static void lower_return(Lowerer &lowerer, const Instr *instr)
{
  tree type = TREE_TYPE(DECL_RESULT(cfun->decl)), result = lowerer.aggregate_result;
  for (unsigned i = 1; i < instr->operands.count; i++) {
    tree value = lowerer.operand(operand_of(instr, i));
    tree place = lowerer.memory_at(lowerer.result_pointers[i - 1], tree_type(operand_of(instr, i)->type), Access());
    lowerer.emit(gimple_build_assign(place, value));
  }
  if (instr->operands.count)
    result = lowerer.convert(type, lowerer.operand(operand_of(instr, 0)));
  if (result && is_gimple_reg_type(type))
    result = lowerer.copy_of(result);
  /* Later passes expect a result in memory to be returned under its own name. */
  if (result && aggregate_value_p(DECL_RESULT(cfun->decl), cfun->decl)) {
    lowerer.emit(gimple_build_assign(DECL_RESULT(cfun->decl), result));
    result = DECL_RESULT(cfun->decl);
  }
  lowerer.emit(gimple_build_return(result));
}

static void lower_statement(Lowerer &lowerer, const Instr *instr)
{
  switch (instr->op) {
  case OP_IF:
    return lower_if(lowerer, instr);
  case OP_LOOP:
    return lower_loop(lowerer, instr);
  case OP_FOR:
    return instr->lanes ? lowerer.lower_vector_loop(instr) : lower_for(lowerer, instr);
  case OP_YIELD: /* its owner lowers it */
    return;
  case OP_JUMP:
    move_values(lowerer, instr->blocks[0]->parameters.items, instr->operands.items, instr->operands.count);
    return lowerer.emit(gimple_build_goto(label_for(lowerer, instr->blocks[0])));
  case OP_BRANCH: {
    tree if_true = label_for(lowerer, instr->blocks[0]), if_false = label_for(lowerer, instr->blocks[1]);
    return branch(lowerer, lowerer.operand(operand_of(instr, 0)), if_true, if_false);
  }
  case OP_RETURN:
    return lower_return(lowerer, instr);
  case OP_UNREACHABLE:
    lowerer.call_builtin(BUILT_IN_UNREACHABLE);
    return;
  default:
    return lowerer.lower_instr(instr);
  }
}

static void lower_block(Lowerer &lowerer, const Block *block)
{
  for_each_instr (instr, block) {
    if (instr->location)
      lowerer.location = instr->location;
    lower_statement(lowerer, instr);
  }
}

static void lower_parameters(Lowerer &lowerer, tree decl)
{
  const ValueList &values = lowerer.function->body->parameters;
  unsigned next = 0;
  tree result_type = TREE_TYPE(DECL_RESULT(decl));
  if (is_passed_by_address(result_type)) {
    lowerer.aggregate_result = lowerer.new_variable(result_type);
    lowerer.set(values.items[next++], lowerer.address_of_local(lowerer.aggregate_result));
  }
  for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter)) {
    if (next == values.count)
      lowerer.result_pointers.safe_push(parameter);
    else if (is_passed_by_address(TREE_TYPE(parameter)))
      lowerer.set(values.items[next++], lowerer.address_of_local(parameter));
    else
      lowerer.set(values.items[next++], is_gimple_reg(parameter) ? parameter : lowerer.copy_of(parameter));
  }
  gcc_assert(next == values.count);
}

void Lowerer::lower_body(tree decl)
{
  lower_parameters(*this, decl);
  if (!function->blocks.count)
    lower_block(*this, function->body);
  for_each (block, function->blocks) {
    place(label_for(*this, block));
    lower_block(*this, block);
  }
  gimple_seq outer = nullptr;
  gimple_seq_add_stmt_without_update(&outer, gimple_build_bind(nreverse(locals), body, DECL_INITIAL(decl)));
  gimple_set_body(decl, outer);
}

static void lower_function(Declarations &declarations, Function *function, tree decl)
{
  push_struct_function(decl);
  init_tree_ssa(cfun);
  cfun->function_start_locus = cfun->function_end_locus = DECL_SOURCE_LOCATION(decl);
  Lowerer(declarations, function).lower_body(decl);
  cfun->curr_properties |= PROP_gimple_any;
  pop_cfun();
  add_to_unit(decl);
}

std::vector<Lowered> lower_functions(FunctionList functions)
{
  std::vector<Lowered> all;
  if (!functions.count)
    return all;
  Declarations declarations(functions.items[0]->module);
  for_each (function, functions)
    declarations.define(function);
  for_each (function, declarations.to_define) {
    all.push_back({(tree)map_get(&declarations.by_symbol, function->symbol), function});
    lower_function(declarations, function, all.back().decl);
  }
  for (const Lowered &lowered : all)
    enter_ssa(lowered.decl);
  return all;
}
