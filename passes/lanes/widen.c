/* Repeat a tangent's linear instructions for several directions.

   The shadows are magnified already, so the function is a tangent along the first direction, and the other lanes of
   each float lie just after it. No primal value depends on a tangent, so linear instructions can wait until control
   flow or a write to a shadow is in the way. Each such group becomes one loop over the lanes. A tangent that outlives
   its group has a slot for its home, which GCC turns into registers once the loops are vector instructions.

   Needs:  finished nested form, with linear instructions marked and shadows magnified.
   Leaves: plain nested form, which can be differentiated again; its loops over lanes are listed in the function. */
#include "analysis/address.h"
#include "ir/clone.h"
#include "lanes/lanes.h"

enum { LONGEST_GROUP = 200, HOME_ALIGNMENT = 16 };

typedef struct Move {
  Value *home, *value;
} Move;

/* Which of a callee's parameters and results are tangents. Both are passed by the addresses of homes. */
typedef struct Convention {
  ValueList parameters, results;
} Convention;

typedef struct Widener {
  Arena *arena;
  unsigned lanes;
  Map conventions; /* by function */
  Function *function;
  Map homes, uses_left; /* by tangent */
  InstrList group;
  LIST_OF(Move) moves;   /* which end the group, all at once */
  const Instr *accessor; /* the group's last load or store */
} Widener;

static bool is_linear(const Instr *instr)
{
  return instr->op == OP_STORE ? instr->is_linear
                               : (has_property(instr, IS_PURE) || instr->op == OP_LOAD) && result_of(instr)->is_linear;
}

static Value *new_home(const Widener *widener, Type type)
{
  Builder start = builder_before(widener->function->module, widener->function->body->first);
  return build_slot(&start, (int64_t)widener->lanes * type_size(type), HOME_ALIGNMENT, NULL);
}

static Value *home_of(Widener *widener, const Value *tangent)
{
  if (!map_get(&widener->homes, tangent))
    map_put(&widener->homes, tangent, new_home(widener, tangent->type));
  return map_get(&widener->homes, tangent);
}

/* Groups. */

static Value *lane_address(Builder *body, Value *start, Type type)
{
  Value *lane = body->block->parameters.items[0];
  return build_offset(body, start, build_binary(body, OP_MUL, lane, build_i64(body, type_size(type))));
}

/* One use of a value, in the current lane. */
static Value *in_lane(Widener *widener, Builder *body, Map *values, Value *value)
{
  if (!value->is_linear)
    return value;
  map_put_number(&widener->uses_left, value, map_number(&widener->uses_left, value) - 1);
  if (!map_get(values, value))
    map_put(values, value, build_load(body, value->type, lane_address(body, home_of(widener, value), value->type)));
  return map_get(values, value);
}

static void copy_into_lane(Widener *widener, Builder *body, Map *values, const Instr *instr)
{
  ValueList operands = {0};
  body->location = instr->location;
  for_each (operand, instr->operands) {
    Value *own = in_lane(widener, body, values, operand);
    bool is_address = has_property(instr, IS_ACCESS) && operand_at == 0;
    list_push(&body->module->arena, operands, is_address ? lane_address(body, own, access_type(instr)) : own);
  }
  Instr *copy = clone_attributes(body, instr);
  copy->operands = operands;
  copy->is_linear = false;
  for_each (result, instr->results)
    map_put(values, result, add_result(body->module, copy, result->type));
}

static void emit_group(Widener *widener, Instr *before)
{
  if (!widener->group.count && !widener->moves.count)
    return;
  Builder builder = builder_before(widener->function->module, before);
  Instr *loop = build_for(&builder, build_i64(&builder, widener->lanes));
  list_push(&builder.module->arena, widener->function->lane_loops, loop);
  Builder body = builder_in(&builder, loop->blocks[0]);
  Map values = {.arena = widener->arena};
  for_each (instr, widener->group)
    copy_into_lane(widener, &body, &values, instr);
  for_each (move, widener->moves)
    widener->moves.items[move_at].value = in_lane(widener, &body, &values, move.value);
  for_each (instr, widener->group)
    for_each (result, instr->results)
      if (map_number(&widener->uses_left, result))
        list_push(widener->arena, widener->moves, (Move){home_of(widener, result), map_get(&values, result)});
  for_each (move, widener->moves)
    build_store(&body, lane_address(&body, move.home, move.value->type), move.value);
  widener->group.count = widener->moves.count = 0;
  widener->accessor = NULL;
}

/* The lanes of floats of two sizes do not line up, so their accesses stay in order. */
static void join_group(Widener *widener, Instr *instr)
{
  bool is_access = has_property(instr, IS_ACCESS);
  if (widener->group.count == LONGEST_GROUP ||
      (is_access && widener->accessor && access_type(widener->accessor) != access_type(instr)))
    emit_group(widener, instr);
  widener->accessor = is_access ? instr : widener->accessor;
  list_push(widener->arena, widener->group, instr);
  remove_instr(instr);
}

static bool may_pass(const Widener *widener, const Instr *instr)
{
  const Region *region = instr->access.region;
  return has_property(instr, IS_PURE) ||
         (has_property(instr, IS_ACCESS) && (!widener->accessor || (region && region->shadow)));
}

static void add_move(Widener *widener, Value *home, Value *value)
{
  if (!is_undefined(value))
    list_push(widener->arena, widener->moves, (Move){home, value});
}

/* Control flow. */

/* Of `values`, all but the first few stand for `receivers`. Those for tangents are moved to their homes instead. */
static void send_home(Widener *widener, ValueList *values, ValueList receivers)
{
  unsigned skipped = values->count - receivers.count, kept = skipped;
  for_each (receiver, receivers)
    if (receiver->is_linear)
      add_move(widener, home_of(widener, receiver), values->items[skipped + receiver_at]);
    else
      values->items[kept++] = values->items[skipped + receiver_at];
  values->count = kept;
}

static void drop_tangents(ValueList *values)
{
  unsigned kept = 0;
  for (unsigned i = 0; i < values->count; i++)
    if (!values->items[i]->is_linear)
      values->items[kept++] = values->items[i];
  values->count = kept;
}

static void widen_block(Widener *widener, Block *block);

static void widen_control(Widener *widener, Instr *instr)
{
  if (is_loop(instr)) {
    for_each (result, instr->results)
      if (result->is_linear)
        map_put(&widener->homes, carried_value(instr, result_at).current, home_of(widener, result));
    send_home(widener, &instr->operands, instr->results);
  }
  emit_group(widener, instr);
  for_each_owned_block (block, instr) {
    widen_block(widener, block);
    if (block->last->op == OP_YIELD)
      send_home(widener, &block->last->operands, instr->results);
    emit_group(widener, block->last);
    drop_tangents(&block->parameters);
  }
  drop_tangents(&instr->results);
}

static void widen_call(Widener *widener, Instr *call, const Convention *convention)
{
  for_each (parameter, convention->parameters)
    if (parameter->is_linear) {
      Value *home = new_home(widener, parameter->type);
      add_move(widener, home, operand_of(call, 1 + parameter_at));
      call->operands.items[1 + parameter_at] = home;
    }
  emit_group(widener, call);
  for_each (result, call->results)
    if (result->is_linear)
      add_operand(widener->function->module, call, home_of(widener, result));
  drop_tangents(&call->results);
  call->writes = NULL;
}

/* Leaves a group that is yet to be emitted. */
static void widen_block(Widener *widener, Block *block)
{
  for_each_instr (instr, block) {
    const Convention *convention = called_function(instr) ? map_get(&widener->conventions, direct_callee(instr)) : NULL;
    if (is_linear(instr))
      join_group(widener, instr);
    else if (has_property(instr, OWNS_BLOCKS))
      widen_control(widener, instr);
    else if (convention)
      widen_call(widener, instr, convention);
    else if (instr != block->last && !may_pass(widener, instr))
      emit_group(widener, instr);
  }
}

/* Functions. */

static void branch_on_guard(Module *module, Instr *access)
{
  Builder builder = builder_before(module, access);
  Instr *branch = build_if(&builder, *guard_of(access));
  *guard_of(access) = const_bool(module, true);
  move_instr(branch->blocks[0], branch->blocks[0]->last, access);
  if (access->op == OP_LOAD) {
    Value *old = list_pop(access->results), *loaded = add_result(module, access, old->type);
    Value *merged = add_if_result(module, branch, loaded, const_int(module, old->type, 0));
    loaded->is_linear = merged->is_linear = true;
    replace_value(old, merged);
  }
}

static void prepare_body(Widener *widener, Function *function)
{
  InstrList instrs = all_instrs(widener->arena, function);
  for_each (instr, instrs)
    if (is_linear(instr) && has_property(instr, IS_ACCESS) && !const_equals(resolve(*guard_of(instr)), 1))
      branch_on_guard(function->module, instr);
  resolve_all(function->body);
  for_each_nested (instr, function->body) {
    for_each (operand, instr->operands)
      if (operand->is_linear)
        map_put_number(&widener->uses_left, operand, map_number(&widener->uses_left, operand) + 1);
    Convention *convention = called_function(instr) ? map_get(&widener->conventions, direct_callee(instr)) : NULL;
    if (convention && !convention->results.count)
      for_each (result, instr->results)
        list_push(widener->arena, convention->results, result);
  }
}

static void widen_function(Widener *widener, Function *function)
{
  Module *module = function->module;
  const Convention *convention = map_get(&widener->conventions, function);
  Block *body = function->body;
  widener->function = function;
  for_each (parameter, convention->parameters)
    if (parameter->is_linear) {
      Value *home = body->parameters.items[parameter_at] = new_value(module, TY_PTR);
      home->parameter_of = body;
      map_put(&widener->homes, parameter, home);
    }
  widen_block(widener, body);
  for_each (result, convention->results)
    if (result->is_linear)
      map_put(&widener->homes, result, add_parameter(module, body, TY_PTR));
  if (body->last->op == OP_RETURN)
    send_home(widener, &body->last->operands, convention->results);
  emit_group(widener, body->last);
  TypeList results = {0};
  for_each (returned, body->last->operands)
    list_push(&module->arena, results, returned->type);
  set_signature(function, body->last->op == OP_RETURN ? results : function->result_types);
}

void widen_tangents(FunctionList functions, unsigned lanes)
{
  Arena scratch = {0};
  Map empty = {.arena = &scratch};
  Widener widener = {&scratch, lanes, .conventions = empty, .uses_left = empty};
  for_each (function, functions) {
    Convention *convention = map_entry(&widener.conventions, function, sizeof *convention);
    for_each (parameter, function->body->parameters)
      list_push(&scratch, convention->parameters, parameter);
  }
  for_each (function, functions)
    prepare_body(&widener, function);
  for_each (function, functions) {
    widener.homes = empty;
    widen_function(&widener, function);
  }
  arena_free(&scratch);
}
