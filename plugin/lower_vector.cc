/* Lower a `for` with lanes to a loop on GCC's generic vectors. passes/loops/vectorize.c says what it may hold.

   Floats and conditions become vectors. Integers and pointers are those of the first lane. */
#include "lower.h"

#include "bridge.h"

#include "tree-vector-builder.h"

namespace {

/* The iterations for which each lane adds up in `float` what is then added to a `double`. A power of two. */
constexpr unsigned FLOAT_SUM_LENGTH = 64;

/* Sums that keep their order, and take one term each for every lane. Side by side they make one vector. */
struct Bundle {
  std::vector<Carried> sums;
  tree total;
};

struct VectorLowerer {
  Lowerer &lowerer;
  const Instr *loop;
  unsigned lanes;
  std::map<const Value *, tree> vectors = {};
  std::map<const Value *, Carried> delays = {}; /* by current value */
  std::map<const Value *, tree> kept = {};      /* from one iteration for the next, by current value */
  std::set<const Instr *> ordered = {};         /* the additions of bundles */
  std::vector<Bundle> bundles = {};
  Map float_sums = {};
  std::map<const Value *, tree> totals = {}; /* of what has left the lanes of a split sum, by current value */

  tree vector_type(Type type) const;
  tree spread(tree scalar);
  tree part(tree vector, unsigned first, unsigned count);
  template <typename Choice> tree shuffle(tree a, tree b, Choice choice);
  tree operand(const Value *value);
  tree compute(const Instr *instr);
  void lower_logic(const Instr *instr);
  void lower_instr(const Instr *instr);
  void begin_bundles(std::vector<Carried> sums);
  void advance(const Bundle &bundle);
  tree empty_lanes(const Value *sum);
  void add_lanes(const Value *sum);
  void empty_float_sums(tree index);
  void begin();
  void end_iteration();
  void end();
};

tree VectorLowerer::vector_type(Type type) const
{
  return build_vector_type(tree_type(type), lanes);
}

tree build_from(Lowerer &lowerer, const std::vector<tree> &elements)
{
  if (elements.size() == 1)
    return lowerer.copy_of(elements[0]);
  vec<constructor_elt, va_gc> *list = nullptr;
  for (tree element : elements)
    CONSTRUCTOR_APPEND_ELT(list, NULL_TREE, element);
  return lowerer.copy_of(build_constructor(build_vector_type(TREE_TYPE(elements[0]), elements.size()), list));
}

tree VectorLowerer::spread(tree scalar)
{
  return build_from(lowerer, std::vector<tree>(lanes, lowerer.copy_of(scalar)));
}

/* A scalar if `count` is 1. */
tree VectorLowerer::part(tree vector, unsigned first, unsigned count)
{
  tree element = TREE_TYPE(TREE_TYPE(vector));
  unsigned bits = tree_to_uhwi(TYPE_SIZE(element));
  return lowerer.copy_of(build3(BIT_FIELD_REF, count == 1 ? element : build_vector_type(element, count), vector,
                                bitsize_int(count * bits), bitsize_int(first * bits)));
}

/* `choice` gives each lane's index in `a` followed by `b`. */
template <typename Choice> tree VectorLowerer::shuffle(tree a, tree b, Choice choice)
{
  tree type = TREE_TYPE(a), index = build_nonstandard_integer_type(tree_to_uhwi(TYPE_SIZE(TREE_TYPE(type))), true);
  tree_vector_builder indices(build_vector_type(index, lanes), lanes, 1);
  for (unsigned lane = 0; lane < lanes; lane++)
    indices.quick_push(build_int_cst(index, choice(lane)));
  return lowerer.compute(type, VEC_PERM_EXPR, a, b, indices.build());
}

/* Each lane of a delay has the next value of the lane before it. */
tree VectorLowerer::operand(const Value *value)
{
  if (!vectors.count(value))
    vectors[value] = delays.count(value) ? shuffle(kept[value], operand(*delays[value].next),
                                                   [this](unsigned lane) { return lanes - 1 + lane; })
                                         : spread(lowerer.operand(value));
  return vectors[value];
}

tree VectorLowerer::compute(const Instr *instr)
{
  auto input = [&](unsigned index) { return operand(operand_of(instr, index)); };
  bool is_narrowed = map_get(&float_sums, result_of(instr));
  if (is_narrowed && instr->op == OP_CONVERT)
    return input(0);
  Type result = is_narrowed ? TY_F32 : result_of(instr)->type;
  tree type = result == TY_BOOL ? TREE_TYPE(input(0)) : vector_type(result);
  switch (instr->op) {
  case OP_LOAD:
    gcc_assert(is_within(defining_block(operand_of(instr, 0)), loop));
    return lowerer.copy_of(lowerer.memory_at(lowerer.operand(operand_of(instr, 0)), type, instr->access));
  case OP_CONVERT: {
    gcall *call = gimple_build_call_internal(IFN_VEC_CONVERT, 1, input(0));
    gimple_call_set_lhs(call, lowerer.new_variable(type));
    lowerer.emit(call);
    return gimple_call_lhs(call);
  }
  case OP_SCALE: {
    tree zero = build_zero_cst(type), product = lowerer.compute(type, MULT_EXPR, input(0), input(1));
    tree is_zero = lowerer.compute(truth_type_for(type), EQ_EXPR, input(0), zero);
    return lowerer.compute(type, VEC_COND_EXPR, is_zero, zero, product);
  }
  case OP_SELECT:
    if (vectors.count(operand_of(instr, 0)))
      return lowerer.compute(type, VEC_COND_EXPR, input(0), input(1), input(2));
    return lowerer.compute(type, COND_EXPR, lowerer.operand(operand_of(instr, 0)), input(1), input(2));
  default:
    return lowerer.compute(has_property(instr, IS_COMPARISON) ? truth_type_for(type) : type,
                           code_for(instr->op, operand_of(instr, 0)->type), input(0),
                           instr->operands.count > 1 ? input(1) : NULL_TREE);
  }
}

/* A condition that the loop does not change is a scalar. */
void VectorLowerer::lower_logic(const Instr *instr)
{
  const Value *a = operand_of(instr, 0), *b = list_last(instr->operands);
  if (!vectors.count(a))
    std::swap(a, b);
  if (!vectors.count(a))
    return lowerer.lower_instr(instr);
  tree type = TREE_TYPE(vectors[a]), other = instr->op == OP_NOT ? NULL_TREE
                                             : vectors.count(b)
                                                 ? vectors[b]
                                                 : lowerer.compute(type, COND_EXPR, lowerer.operand(b),
                                                                   build_minus_one_cst(type), build_zero_cst(type));
  vectors[result_of(instr)] = lowerer.compute(type, code_for(instr->op, TY_BOOL), vectors[a], other);
}

void VectorLowerer::lower_instr(const Instr *instr)
{
  if (instr->op == OP_STORE) {
    tree value = operand(operand_of(instr, 1)), address = lowerer.operand(operand_of(instr, 0));
    lowerer.emit(gimple_build_assign(lowerer.memory_at(address, TREE_TYPE(value), instr->access), value));
  } else if (result_of(instr)->type == TY_BOOL && operand_of(instr, 0)->type == TY_BOOL) {
    lower_logic(instr);
  } else if (is_float(result_of(instr)->type) || result_of(instr)->type == TY_BOOL) {
    tree result = compute(instr);
    vectors[result_of(instr)] = result;
  } else {
    lowerer.lower_instr(instr);
  }
}

/* Carried values. */

const Instr *addition_of(const Carried &sum)
{
  return (*sum.next)->definition;
}

void VectorLowerer::begin_bundles(std::vector<Carried> sums)
{
  while (!sums.empty()) {
    Carried model = sums[0];
    auto others = std::stable_partition(sums.begin(), sums.end(), [&model](const Carried &sum) {
      return sum.current->type == model.current->type && addition_of(sum)->op == addition_of(model)->op;
    });
    auto end = sums.begin() + (1 << floor_log2(std::min<size_t>(others - sums.begin(), lanes)));
    Bundle bundle = {{sums.begin(), end}, NULL_TREE};
    std::vector<tree> firsts;
    for (const Carried &sum : bundle.sums) {
      firsts.push_back(lowerer.copy_of(lowerer.operand(*sum.first)));
      ordered.insert(addition_of(sum));
    }
    bundle.total = build_from(lowerer, firsts);
    bundles.push_back(bundle);
    sums.erase(sums.begin(), end);
  }
}

/* Transposes each square of terms, so that a row has one iteration's term for every sum, and adds the rows in order. */
void VectorLowerer::advance(const Bundle &bundle)
{
  std::vector<tree> terms;
  for (const Carried &sum : bundle.sums)
    terms.push_back(operand(amount_added(addition_of(sum), sum.current)));
  unsigned side = terms.size();
  for (unsigned step = 1; step < side; step *= 2)
    for (unsigned row = 0; row < side; row++)
      if (!(row & step)) {
        tree a = terms[row], b = terms[row + step];
        terms[row] = shuffle(a, b, [this, step](unsigned lane) { return lane & step ? lanes + lane - step : lane; });
        terms[row + step] = shuffle(a, b, [this, step](unsigned lane) { return lane + (lane & step ? lanes : step); });
      }
  tree_code code = code_for(addition_of(bundle.sums[0])->op, bundle.sums[0].current->type);
  for (unsigned lane = 0; lane < lanes; lane++)
    lowerer.emit(
        gimple_build_assign(bundle.total, code, bundle.total, part(terms[lane % side], lane / side * side, side)));
}

tree VectorLowerer::empty_lanes(const Value *sum)
{
  Type type = map_get(&float_sums, sum) ? TY_F32 : sum->type;
  return spread(lowerer.operand(const_parse(lowerer.function->module, type, "-0.0")));
}

void VectorLowerer::add_lanes(const Value *sum)
{
  tree rest = kept[sum], total = totals[sum];
  for (unsigned half = lanes / 2; half; half /= 2) {
    tree low = part(rest, 0, half);
    rest = lowerer.compute(TREE_TYPE(low), PLUS_EXPR, low, part(rest, half, half));
  }
  if (map_get(&float_sums, sum))
    rest = lowerer.compute(TREE_TYPE(total), NOP_EXPR, rest);
  lowerer.emit(gimple_build_assign(total, PLUS_EXPR, rest, total));
}

void VectorLowerer::empty_float_sums(tree index)
{
  tree type = TREE_TYPE(index), due = lowerer.new_label(), after = lowerer.new_label();
  tree phase = lowerer.compute(type, BIT_AND_EXPR, index, build_int_cst(type, FLOAT_SUM_LENGTH * lanes - 1));
  lowerer.emit(gimple_build_cond(EQ_EXPR, phase, build_zero_cst(type), due, after));
  lowerer.place(due);
  for (unsigned i = 0; i < loop->results.count; i++) {
    const Value *sum = carried_value(loop, i).current;
    if (map_get(&float_sums, sum)) {
      add_lanes(sum);
      lowerer.emit(gimple_build_assign(kept[sum], empty_lanes(sum)));
    }
  }
  lowerer.place(after);
}

void VectorLowerer::begin()
{
  Map uses = count_uses(&lowerer.scratch, loop->blocks[0]);
  float_sums = find_float_sums(&uses, loop);
  std::vector<Carried> in_order;
  for (unsigned i = 0; i < loop->results.count; i++) {
    Carried carried = carried_value(loop, i);
    if (!sum_length(&uses, carried)) {
      delays[carried.current] = carried;
      kept[carried.current] = spread(lowerer.operand(*carried.first));
    } else if (carried.current->is_derivative) {
      vectors[carried.current] = kept[carried.current] = empty_lanes(carried.current);
      totals[carried.current] = lowerer.copy_of(lowerer.operand(*carried.first));
    } else {
      in_order.push_back(carried);
    }
  }
  begin_bundles(in_order);
}

void VectorLowerer::end_iteration()
{
  for (const Bundle &bundle : bundles)
    advance(bundle);
  for (unsigned i = 0; i < loop->results.count; i++) {
    Carried carried = carried_value(loop, i);
    if (kept.count(carried.current))
      lowerer.emit(gimple_build_assign(kept[carried.current], operand(*carried.next)));
  }
}

void VectorLowerer::end()
{
  for (const Bundle &bundle : bundles)
    for (unsigned i = 0; i < bundle.sums.size(); i++)
      lowerer.set(bundle.sums[i].last, bundle.sums.size() == 1 ? bundle.total : part(bundle.total, i, 1));
  for (unsigned i = 0; i < loop->results.count; i++) {
    Carried carried = carried_value(loop, i);
    if (delays.count(carried.current)) {
      lowerer.set(carried.last, part(kept[carried.current], lanes - 1, 1));
    } else if (kept.count(carried.current)) {
      add_lanes(carried.current);
      lowerer.set(carried.last, totals[carried.current]);
    }
  }
}

} // namespace

void Lowerer::lower_vector_loop(const Instr *loop)
{
  const Block *block = loop->blocks[0];
  VectorLowerer vectors = {*this, loop, loop->lanes};
  tree index = variable_for(block->parameters.items[0]), type = TREE_TYPE(index);
  tree top = new_label(), after = new_label();
  location_t loop_location = location;
  vectors.begin();
  emit(gimple_build_assign(index, build_zero_cst(type)));
  place(top);
  for_each_instr (instr, block)
    if (instr != block->last && !vectors.ordered.count(instr)) {
      location = instr->location ? instr->location : location;
      vectors.lower_instr(instr);
    }
  location = loop_location;
  vectors.end_iteration();
  if (!const_equals(operand_of(loop, 0), loop->lanes)) {
    emit(gimple_build_assign(index, PLUS_EXPR, index, build_int_cst(type, loop->lanes)));
    if (vectors.float_sums.count)
      vectors.empty_float_sums(index);
    emit(gimple_build_cond(LT_EXPR, index, operand(operand_of(loop, 0)), top, after));
  }
  place(after);
  vectors.end();
}

/* That of the function which a derivative stands for, since it may have a target of its own. */
unsigned vector_bytes(const Function *function)
{
  tree model = model_declaration(function);
  push_cfun(model ? DECL_STRUCT_FUNCTION(model) : nullptr);
  machine_mode mode = targetm.vectorize.preferred_simd_mode(SCALAR_TYPE_MODE(double_type_node));
  unsigned bytes = VECTOR_MODE_P(mode) ? constant_lower_bound(GET_MODE_SIZE(mode)) : 0;
  pop_cfun();
  return bytes;
}
