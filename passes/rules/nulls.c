/* A constant has a null shadow, which a rule is easily written without a thought for. Where the unit has the rule, and
   it only loads and stores through that shadow, a copy of it reads zeros there and writes nothing. */
#include "rules/nulls.h"

#include "analysis/address.h"
#include "ir/clone.h"
#include "rules/roots.h"
#include "runtime/runtime.h"
#include "shape/indirect.h"

typedef struct Uses {
  InstrList accesses;
  InstrList escapes; /* stores of the pointer itself */
  bool is_loaded, is_stored;
  bool is_obscure; /* it is tested, passed on, or mixed with another pointer */
} Uses;

static bool only_passes_on(const Instr *instr)
{
  return instr->op == OP_OFFSET || instr->op == OP_MEMBER || instr->op == OP_SELECT || instr->op == OP_YIELD ||
         is_loop(instr);
}

static void note_use(Arena *arena, Uses *uses, Instr *instr, unsigned operand)
{
  if (instr->op == OP_STORE && operand == 1) {
    list_push(arena, uses->escapes, instr);
  } else if (instr->op == OP_LOAD || instr->op == OP_STORE || instr->op == OP_FILL) {
    list_push(arena, uses->accesses, instr);
    *(instr->op == OP_LOAD ? &uses->is_loaded : &uses->is_stored) = true;
    uses->is_obscure |= instr->op == OP_LOAD && result_of(instr)->type == TY_PTR;
  } else {
    /* A loop may run until the pointer reaches its end. */
    uses->is_obscure |= !has_property(instr, IS_COMPARISON) || operand_of(instr, !operand)->constant;
  }
}

static Uses find_uses(Arena *arena, const Block *body, const Value *shadow)
{
  Uses uses = {0};
  for_each_nested (instr, body)
    for_each (operand, instr->operands) {
      ValueList roots = operand->type == TY_PTR && !only_passes_on(instr) ? roots_of(arena, operand) : (ValueList){0};
      for_each (root, roots)
        if (root == shadow) {
          uses.is_obscure |= roots.count > 1;
          note_use(arena, &uses, instr, operand_at);
        }
    }
  return uses;
}

static void add_guards(Module *module, Uses uses, Value *shadow)
{
  Builder builder = builder_before(module, shadow->parameter_of->first);
  Value *is_present = build_convert(&builder, TY_BOOL, shadow);
  for_each (access, uses.accesses) {
    builder = builder_before(module, access);
    if (access->op == OP_FILL) {
      Block *arm = build_if(&builder, is_present)->blocks[0];
      move_instr(arm, arm->last, access);
    } else {
      *guard_of(access) = build_binary(&builder, OP_AND, is_present, *guard_of(access));
    }
  }
  for_each (store, uses.escapes) {
    builder = builder_before(module, store);
    store->operands.items[1] = build_select(&builder, is_present, operand_of(store, 1), const_int(module, TY_PTR, 0));
  }
}

/* Leaves in `nulls` those that the copy tests. A tangent rule may read back what it stores, so it must be given that.
 */
static Function *guarded_copy(const Site *site, Function *rule, NullShadows *nulls)
{
  Supplier *supplier = site->linearizer->derivation->supplier;
  NullShadows asked = *nulls;
  *nulls = (NullShadows){0};
  if (!asked.count || rule->rules || rule->is_carried)
    return NULL;
  supplier->supply(supplier, rule);
  if (!rule->is_settled || rule->obstacle || rule->has_region)
    return NULL;
  Function *copy = clone_function(rule, "guarded");
  for_each (position, asked) {
    Value *shadow = copy->body->parameters.items[position];
    Uses uses = find_uses(site->arena, copy->body, shadow);
    if (uses.is_obscure || !(uses.accesses.count + uses.escapes.count) ||
        (rule == site->rules->tangent && uses.is_loaded && uses.is_stored))
      continue;
    add_guards(rule->module, uses, shadow);
    list_push(site->arena, *nulls, position);
  }
  expand_stops(copy);
  copy->is_settled = true;
  return copy;
}

Instr *call_with_null_shadows(const Site *site, Builder *builder, Function *rule, ValueList arguments,
                              NullShadows nulls)
{
  Function *copy = guarded_copy(site, rule, &nulls);
  if (!nulls.count)
    return build_call(builder, rule, arguments.count, arguments.items);
  Value *has_all = const_bool(builder->module, true);
  for_each (position, nulls)
    has_all = build_binary(builder, OP_AND, has_all, build_convert(builder, TY_BOOL, arguments.items[position]));
  Instr *branch = build_if(builder, has_all);
  Builder usual = builder_in(builder, branch->blocks[0]), otherwise = builder_in(builder, branch->blocks[1]);
  const Instr *first = build_call(&usual, rule, arguments.count, arguments.items);
  const Instr *second = build_call(&otherwise, copy, arguments.count, arguments.items);
  if (first->results.count)
    add_if_result(builder->module, branch, result_of(first), result_of(second));
  return branch;
}

/* How far a rule goes in an array is not known, so the first float stands for the rest. Null if it is not watched. */
static const Shape *watched_float(const Site *site, unsigned parameter)
{
  const Shape *shape = site->shadows[parameter] ? site->rules->pointees[parameter] : NULL;
  while (shape && shape->kind == SHAPE_ARRAY)
    shape = shape->element;
  bool is_float_array = shape && shape->kind == SHAPE_SCALAR && shape->holds_float && shape->size <= 8;
  return is_float_array && !site->rules->points_to_const[parameter] &&
                 may_point_to(site->linearizer->activity->points_to, operand_of(site->call, 1 + parameter),
                              OBJECT_LISTED)
             ? shape
             : NULL;
}

static Value *build_is_absent(const Site *site, unsigned parameter)
{
  Builder *builder = &site->linearizer->builder;
  return build_binary(builder, OP_AND, build_convert(builder, TY_BOOL, site->primals[parameter]),
                      build_unary(builder, OP_NOT, build_convert(builder, TY_BOOL, site->shadows[parameter])));
}

static Value *load_first_float(const Site *site, unsigned parameter)
{
  Builder *builder = &site->linearizer->builder;
  Instr *load = build_op(builder, OP_LOAD, site->primals[parameter], build_is_absent(site, parameter));
  load->access.region = region_of(&site->linearizer->derivation->regions, operand_of(site->call, 1 + parameter));
  return add_result(builder->module, load, watched_float(site, parameter)->scalar);
}

void check_not_lost(Linearizer *linearizer, const Instr *call, unsigned operand, Value *shadow)
{
  Builder *builder = &linearizer->builder;
  Value *pointer = operand_of(call, operand);
  if (linearizer->shadows->read_back.earliest >= span_of(linearizer->activity->program, call).latest ||
      !may_point_to(linearizer->activity->points_to, pointer, OBJECT_LISTED))
    return;
  Builder arm = builder_in(builder, build_if(builder, build_convert(builder, TY_BOOL, shadow))->blocks[1]);
  check_lost(
      linearizer, &arm, pointer, build_i64(&arm, 1),
      stop_message(linearizer, "a value stored behind a null shadow is read back; pass a shadow for that memory"));
}

static bool may_be_read_back(const Site *site)
{
  return span_of(site->linearizer->activity->program, site->call).earliest <
         site->linearizer->shadows->read_back.latest;
}

/* A pointer that is not to const may be to a pure output, whose old value does not matter. */
ValueList watch_absent_shadows(const Site *site)
{
  ValueList before = {0};
  for (unsigned i = 0; i < site->callee->parameter_types.count; i++) {
    if (site->shadows[i] && site->rules->points_to_const[i])
      check_not_lost(site->linearizer, site->call, 1 + i, site->shadows[i]);
    list_push(site->arena, before, may_be_read_back(site) && watched_float(site, i) ? load_first_float(site, i) : NULL);
  }
  return before;
}

static Value *build_has_derivative(const Site *site)
{
  Builder *builder = &site->linearizer->builder;
  Value *any = const_bool(builder->module, false);
  for (unsigned i = 0; i < site->inputs.count; i++)
    if (site->tangents[i])
      return const_bool(builder->module, true);
  for (unsigned i = 0; i < site->callee->parameter_types.count; i++)
    if (site->shadows[i])
      any = build_binary(builder, OP_OR, any, build_convert(builder, TY_BOOL, site->shadows[i]));
  return any;
}

void note_lost_outputs(const Site *site, ValueList before)
{
  Linearizer *linearizer = site->linearizer;
  Builder *builder = &linearizer->builder;
  for_each (old, before) {
    if (!old)
      continue;
    Value *now = load_first_float(site, old_at);
    Value *differs =
        build_binary(builder, OP_OR, build_binary(builder, OP_LT, old, now), build_binary(builder, OP_LT, now, old));
    differs = build_binary(
        builder, OP_OR, differs,
        build_binary(builder, OP_NE, build_binary(builder, OP_EQ, old, old), build_binary(builder, OP_EQ, now, now)));
    Value *is_lost = build_binary(builder, OP_AND, differs, build_has_derivative(site));
    Builder arm = builder_in(builder, build_if(builder, is_lost)->blocks[0]);
    note_lost(linearizer, &arm, operand_of(site->call, 1 + old_at), build_i64(&arm, type_size(old->type)));
  }
}
