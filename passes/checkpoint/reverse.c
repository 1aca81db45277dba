/* Turn a checkpointed loop into four functions.

     first     runs the loop, and puts its footprint on the tape
     back      is the transpose of the loop's tangents: it follows the schedule, by calling the next two
     advance   runs some steps again
     step      runs one again and reverses it, as an outermost function

   Between those calls the values that the loop carries are in a record, after the number of the step.

   Needs:  a linearized sweep, and the copies of its callees.
   Leaves: a call of `first`, and a linear call that names `back`. */
#include "checkpoint/reruns.h"

#include "carried/carried.h"
#include "ir/clone.h"
#include "loops/sums.h"
#include "remark.h"
#include "sweep/dump.h"

enum { VARIABLE_BYTES = 16 };

typedef struct Outliner {
  Sweep *sweep;
  Module *module;
  Instr *loop;
  bool is_light;
  ValueList primals, tangents; /* from outside the loop */
} Outliner;

/* One of the four, as it is being built. */
typedef struct Part {
  Function *function;
  Builder builder;
  Map values;
  Value *context;
} Part;

static void capture(Outliner *outliner, Map *seen, const Instr *instr)
{
  for_each (operand, instr->operands) {
    const Block *home = defining_block(operand);
    if (home && !is_within(home, outliner->loop) && operand != outliner->sweep->context && map_add(seen, operand))
      list_push(outliner->sweep->arena, *(operand->is_linear ? &outliner->tangents : &outliner->primals), operand);
  }
}

static Part begin_part(const Outliner *outliner, const char *suffix)
{
  const Sweep *sweep = outliner->sweep;
  Function *function = new_repeated(sweep->reversal, sweep->forward, suffix, outliner->is_light);
  function->location = outliner->loop->location;
  return (Part){
      function, {outliner->module, function->body, .location = function->location}, {.arena = sweep->arena}, NULL};
}

static Value *add_input(Part *part, Type type)
{
  return add_parameter(part->builder.module, part->function->body, type);
}

static void receive(Part *part, const Value *value)
{
  map_put(&part->values, value, describe_as(add_input(part, value->type), value));
}

static void receive_primals(const Outliner *outliner, Part *part)
{
  map_put(&part->values, outliner->sweep->context, part->context = add_input(part, TY_PTR));
  for_each (primal, outliner->primals)
    receive(part, primal);
}

/* Starts a call with what `receive_primals` expects. */
static Instr *begin_call(const Outliner *outliner, Builder *builder, const Map *values, Function *callee)
{
  Instr *call = build_call(builder, callee, 1, (Value *[]){mapped_value(values, outliner->sweep->context)});
  for_each (primal, outliner->primals)
    add_operand(outliner->module, call, mapped_value(values, primal));
  return call;
}

static void end_part(Part *part, ValueList results)
{
  TypeList types = {0};
  for_each (result, results)
    list_push(&part->builder.module->arena, types, result->type);
  build_instr(&part->builder, OP_RETURN, results.count, results.items);
  set_signature(part->function, types);
}

static bool is_tangent(const Instr *loop, unsigned index)
{
  return loop->results.items[index]->is_linear;
}

static Value *variable_at(Builder *builder, Value *variables, unsigned index)
{
  return build_offset_by(builder, variables, VARIABLE_BYTES * (1 + (int64_t)index));
}

static Value *index_of_step(const Outliner *outliner, Part *part, Value *number)
{
  const Instr *loop = outliner->loop;
  if (!loop->descending)
    return number;
  Value *count = mapped_value(&part->values, operand_of(loop, 0));
  return build_binary(&part->builder, OP_SUB, build_binary(&part->builder, OP_SUB, count, number),
                      build_i64(&part->builder, 1));
}

/* What a step puts on the tape, and the frees that it puts off, go when it ends. */
static void confine_to_step(Part *part, Instr *first, Instr *end, bool is_rerun)
{
  Module *module = part->builder.module;
  Builder before = builder_before(module, first), after = builder_before(module, end);
  Builder start = builder_before(module, part->function->body->first);
  Value *saved = build_slot(&start, STEP_BYTES, TAPE_ALIGNMENT, NULL);
  call_runtime(&before, RT_ENTER_STEP, part->context, saved, const_bool(module, is_rerun));
  call_runtime(&after, RT_LEAVE_STEP, part->context, saved);
}

static bool uses_value(const Block *block, const Value *value)
{
  for_each_nested (instr, block)
    for_each (operand, instr->operands)
      if (operand == value)
        return true;
  return false;
}

static void strip(const Outliner *outliner, Part *part, Block *step, const WriteSet *later, Value *tracker)
{
  Rerunner rerunner = {outliner->sweep->reversal, later, outliner->is_light, {.arena = outliner->sweep->arena}};
  strip_step(&rerunner, step, tracker);
  if (uses_value(step, part->context))
    confine_to_step(part, step->first, step->last, !tracker);
}

static WriteSet find_later_writes(const Outliner *outliner)
{
  const Sweep *sweep = outliner->sweep;
  if (!sweep->is_outermost)
    return sweep->reversal->everything;
  const Instr *from = outliner->loop;
  while (from->parent->owner)
    from = from->parent->owner;
  WriteSet later = {0};
  for (; from; from = from->next)
    add_nested_writes(sweep->arena, &later, from);
  return later;
}

/* It returns the footprint, the number of steps, and the loop's results but for tangents. */
static Function *make_first(const Outliner *outliner)
{
  Module *module = outliner->module;
  Part part = begin_part(outliner, "first");
  Builder *builder = &part.builder;
  receive_primals(outliner, &part);
  for_each (tangent, outliner->tangents)
    map_put(&part.values, tangent, undefined_value(module, tangent->type));
  Value *blocks = result_of(call_runtime(builder, RT_LISTED_BLOCKS, part.context));
  Value *tracker = result_of(call_tracker(builder, "begin_tracking", 1, &blocks));
  Instr *loop = clone_instr(builder, &part.values, outliner->loop);
  loop->checkpoints = 0;
  for_each (result, loop->results)
    result->is_linear = false;
  WriteSet later = find_later_writes(outliner);
  strip(outliner, &part, loop->blocks[0], &later, tracker);
  Builder start = builder_before(module, loop->blocks[0]->first);
  call_tracker(&start, "track_step", 1, &tracker);

  Value *size = result_of(call_tracker(builder, "footprint_size", 1, &tracker));
  Value *footprint = build_reservation(builder, part.context, size);
  build_support_call(builder, "end_tracking", 2, (Value *[]){tracker, footprint});
  ValueList results = {0};
  list_push(&module->arena, results, footprint);
  list_push(&module->arena, results, trip_count(module, loop));
  for_each (result, outliner->loop->results)
    if (!result->is_linear)
      list_push(&module->arena, results, loop->results.items[result_at]);
  end_part(&part, results);
  return part.function;
}

/* Copies the loop's body to `builder`, as the step of this number. */
static void clone_step(const Outliner *outliner, Part *part, Builder *builder, Value *number)
{
  const Instr *loop = outliner->loop;
  Builder outer = part->builder;
  part->builder = *builder;
  if (loop->op == OP_FOR)
    map_put(&part->values, loop->blocks[0]->parameters.items[0], index_of_step(outliner, part, number));
  clone_contents(&part->builder, &part->values, loop->blocks[0]);
  part->builder = outer;
}

/* It takes the variables and how many steps to run. */
static Function *make_advance(const Outliner *outliner)
{
  Module *module = outliner->module;
  const Instr *original = outliner->loop;
  Part part = begin_part(outliner, "advance");
  Builder *builder = &part.builder;
  receive_primals(outliner, &part);
  for_each (tangent, outliner->tangents)
    map_put(&part.values, tangent, undefined_value(module, tangent->type));
  Value *variables = add_input(&part, TY_PTR), *count = add_input(&part, TY_I64);
  Value *start = build_load(builder, TY_I64, variables);
  Instr *loop = build_for(builder, count);
  Builder before = builder_before(module, loop), body = builder_in(builder, loop->blocks[0]);
  for_each (result, original->results) {
    Value *current = carried_value(original, result_at).current, *first = undefined_value(module, result->type);
    if (!result->is_linear)
      first = build_load(&before, result->type, variable_at(&before, variables, result_at));
    map_put(&part.values, current, add_carried(module, loop, first).current);
  }
  clone_step(outliner, &part, &body, build_binary(&body, OP_ADD, start, loop->blocks[0]->parameters.items[0]));
  for_each (result, loop->results) {
    *carried_value(loop, result_at).next = mapped_value(&part.values, *carried_value(original, result_at).next);
    if (!is_tangent(original, result_at))
      build_store(builder, variable_at(builder, variables, result_at), result);
  }
  strip(outliner, &part, loop->blocks[0], NULL, NULL);
  build_store(builder, variables, build_binary(builder, OP_ADD, start, count));
  end_part(&part, (ValueList){0});
  return part.function;
}

/* It takes the number of the step, and each carried value, or for a tangent the adjoint of the next. It returns the
   adjoints of the carried tangents, and then of those from outside. */
static Function *make_step(const Outliner *outliner)
{
  Sweep *outer = outliner->sweep;
  const Instr *loop = outliner->loop;
  Part part = begin_part(outliner, "step");
  receive_primals(outliner, &part);
  Value *number = add_input(&part, TY_I64);
  ValueList seeds = {0}, nexts = {0};
  for_each (result, loop->results) {
    if (result->is_linear)
      list_push(outer->arena, seeds, add_input(&part, result->type));
    receive(&part, carried_value(loop, result_at).current);
  }
  for_each (tangent, outliner->tangents)
    receive(&part, tangent);
  clone_step(outliner, &part, &part.builder, number);
  for_each (result, loop->results)
    if (result->is_linear)
      list_push(outer->arena, nexts, mapped_value(&part.values, *carried_value(loop, result_at).next));
  end_part(&part, nexts);

  list_push(outer->arena, seeds, NULL);
  Sweep *sweep = begin_iteration(outer, part.function, seeds.items);
  sweep->context = part.context;
  sweep->is_rerun = true;
  sweep->is_unlikely = outliner->is_light;
  reverse_with_adjoints(sweep);
  set_signature(part.function, sweep->reverse->result_types);
  return part.function;
}

/* The loop of `back` carries the adjoints that `step` returns, and adds up those of the tangents from outside. */
static void call_step(const Outliner *outliner, Part *back, Instr *driver, Instr *choice, Value *variables)
{
  Module *module = outliner->module;
  Builder arm = builder_in(&back->builder, choice->blocks[0]);
  Instr *call = begin_call(outliner, &arm, &back->values, make_step(outliner));
  Builder before = builder_before(module, call);
  add_operand(module, call, build_load(&before, TY_I64, variables));
  unsigned carried = 0;
  for_each (result, outliner->loop->results)
    add_operand(module, call,
                result->is_linear ? carried_value(driver, carried++).current
                                  : build_load(&before, result->type, variable_at(&before, variables, result_at)));
  confine_to_step(back, call, call->next, true);
  for_each (adjoint, call->results) {
    Carried sum = carried_value(driver, adjoint_at);
    Value *next = build_convert(&arm, sum.current->type, adjoint);
    next = adjoint_at < carried ? next : build_binary(&arm, OP_ADD, sum.current, next);
    *sum.next = add_if_result(module, choice, next, sum.current);
  }
}

static ValueList follow_schedule(const Outliner *outliner, Part *back, ValueList seeds, Value *schedule,
                                 Value *variables)
{
  Module *module = outliner->module;
  Instr *driver = build_loop(&back->builder);
  for_each (seed, seeds)
    add_carried(module, driver, seed);
  for_each (tangent, outliner->tangents)
    add_carried(module, driver, const_parse(module, total_type(tangent->type), "-0.0"));
  Builder body = builder_in(&back->builder, driver->blocks[0]);
  Value *zero = build_i64(&body, 0), *distance = result_of(build_support_call(&body, "follow_schedule", 1, &schedule));
  driver->blocks[0]->last->operands.items[0] = build_binary(&body, OP_LE, zero, distance);
  Builder arm = builder_in(&body, build_if(&body, build_binary(&body, OP_LT, zero, distance))->blocks[0]);
  Instr *advance = begin_call(outliner, &arm, &back->values, make_advance(outliner));
  add_operand(module, advance, variables);
  add_operand(module, advance, distance);
  call_step(outliner, back, driver, build_if(&body, build_binary(&body, OP_EQ, distance, zero)), variables);
  return driver->results;
}

/* It takes the adjoints of the loop's results, then the primals, the footprint and the number of steps. It returns
   the adjoints of the tangents from outside. */
static Function *make_back(const Outliner *outliner)
{
  Arena *arena = outliner->sweep->arena;
  const Instr *loop = outliner->loop;
  Part part = begin_part(outliner, "back");
  Builder *builder = &part.builder;
  ValueList seeds = {0}, adjoints = {0};
  for_each (result, loop->results)
    if (result->is_linear)
      list_push(arena, seeds, add_input(&part, result->type));
  receive_primals(outliner, &part);
  Value *footprint = add_input(&part, TY_PTR), *steps = add_input(&part, TY_I64);
  Value *size = build_i64(builder, VARIABLE_BYTES * (1 + (int64_t)loop->results.count));
  Value *variables = build_slot(builder, VARIABLE_BYTES * (1 + (int64_t)loop->results.count), VARIABLE_BYTES, NULL);
  build_zero_fill(builder, variables, size);
  for_each (result, loop->results)
    if (!result->is_linear)
      build_store(builder, variable_at(builder, variables, result_at),
                  mapped_value(&part.values, *carried_value(loop, result_at).first));
  Value *arguments[] = {footprint, steps, build_i64(builder, loop->checkpoints), variables, size};
  Value *schedule = result_of(build_support_call(builder, "begin_schedule", countof(arguments), arguments));
  ValueList sums = follow_schedule(outliner, &part, seeds, schedule, variables);
  for_each (tangent, outliner->tangents) {
    Value *sum = build_convert(builder, tangent->type, sums.items[seeds.count + tangent_at]);
    unsigned carried = 0;
    for_each (result, loop->results) {
      if (result->is_linear && *carried_value(loop, result_at).first == tangent)
        sum = build_binary(builder, OP_ADD, sum, sums.items[carried]);
      carried += result->is_linear;
    }
    list_push(arena, adjoints, sum);
  }
  end_part(&part, adjoints);
  return part.function;
}

/* Null if it may be anything. */
static const Writes *writes_of(const Outliner *outliner)
{
  WriteSet set = {0};
  add_nested_writes(outliner->sweep->arena, &set, outliner->loop);
  Writes *writes = arena_new(&outliner->module->arena, Writes);
  writes->all_visible = set.all_visible;
  for_each (write, set.writes)
    list_push(&outliner->module->arena, writes->regions, write.region);
  return set.everything ? NULL : writes;
}

/* The analyses could not follow memory through a checkpoint. */
static Function *bar_differentiating(const Outliner *outliner, Function *function)
{
  Obstacle *obstacle = arena_new(&outliner->module->arena, Obstacle);
  *obstacle = (Obstacle){OBSTACLE_FIXED, "the adjoint of checkpointed code",
                         "remove the checkpoint, or call the adjoint by its name", outliner->loop->location, 0};
  function->obstacle = obstacle;
  return function;
}

static void outline_loop(Sweep *sweep, Instr *loop)
{
  Module *module = sweep->forward->module;
  Outliner outliner = {sweep, module, loop, sweep->forward->is_light || is_unlikely_block(loop->parent), {0}, {0}};
  Map seen = {.arena = sweep->arena}, same = seen;
  capture(&outliner, &seen, loop);
  for_each_nested (instr, loop->blocks[0])
    capture(&outliner, &seen, instr);
  if (!is_unlikely_block(loop->parent)) {
    remark_optimized(module, loop->location, "this is checkpointed, and the reverse sweep runs it again");
    note_on_tape(sweep, loop->location, "what this checkpointed code reads and may be overwritten, as it starts");
  }

  Builder builder = builder_before(module, loop);
  Instr *first = begin_call(&outliner, &builder, &same, bar_differentiating(&outliner, make_first(&outliner)));
  first->writes = writes_of(&outliner);
  Instr *back = begin_call(&outliner, &builder, &same, bar_differentiating(&outliner, make_back(&outliner)));
  back->is_linear = true;
  back->writes = arena_new(&module->arena, Writes);
  back->results.count = 0;
  for (unsigned i = 0; i < 2; i++)
    add_operand(module, back, first->results.items[i]);
  for_each (tangent, outliner.tangents)
    add_operand(module, back, tangent);
  unsigned primal = 2;
  for_each (result, loop->results)
    replace_value(
        result, describe_as(result->is_linear ? add_result(module, back, result->type) : first->results.items[primal++],
                            result));
  remove_instr(loop);
  resolve_all(sweep->forward->body);
}

static void outline_in_block(Sweep *sweep, Block *block)
{
  for_each_instr (instr, block)
    if (instr->checkpoints && instr->blocks[0]->last->op == OP_YIELD)
      outline_loop(sweep, instr);
    else
      for_each_owned_block (inner, instr)
        outline_in_block(sweep, inner);
}

void outline_checkpointed(Sweep *sweep)
{
  outline_in_block(sweep, sweep->forward->body);
}
