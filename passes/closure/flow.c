/* Analyse instances to a fixed point.

   Memory is followed along paths, and a value in SSA form has one answer. An instance starts as one that never
   returns; each time that its effect grows, those that call it are analysed again. */
#include "closure/finder.h"

#include "analysis/cfg.h"
#include "host.h"

/* Instructions that may be followed in instances other than general forms: a fixed number, and some for each
   statement of the unit. */
enum { LEAST_FUEL = 300000, FUEL_PER_STATEMENT = 4 };

/* Of our own. Deeper callees wait their turn. */
enum { DEEPEST_RECURSION = 100 };

/* Subjects. */

Subject *subject_for(Finder *finder, Function *function)
{
  Subject *subject = map_entry(&finder->subject_of, function, sizeof *subject);
  if (!subject->function) {
    subject->function = function;
    subject->traits = finder->host->describe(finder->arena, function);
  }
  return subject;
}

static BlockList reverse_postorder(Arena *arena, Block *entry)
{
  Arena scratch = {0};
  Map seen = {.arena = &scratch};
  BlockList stack = {0}, order = {0};
  map_add(&seen, entry);
  list_push(&scratch, stack, entry);
  while (stack.count) {
    Block *const *next = list_last(stack)->last->blocks;
    if (next[1] && map_add(&seen, next[1]))
      list_push(&scratch, stack, next[1]);
    else if (next[0] && map_add(&seen, next[0]))
      list_push(&scratch, stack, next[0]);
    else
      list_push(arena, order, list_pop(stack));
  }
  for (unsigned i = 0; i < order.count / 2; i++) {
    Block *early = order.items[i];
    order.items[i] = order.items[order.count - 1 - i];
    order.items[order.count - 1 - i] = early;
  }
  arena_free(&scratch);
  return order;
}

/* Returns whether the lifted body shows all that the function does. */
static bool lift_subject(Finder *finder, Subject *subject)
{
  Function *function = subject->function;
  if (!subject->order.count) {
    finder->module->host->lift(function);
    subject->order = reverse_postorder(finder->arena, function->body);
    list_push(finder->arena, finder->subjects, subject);
    for_each (block, subject->order)
      for_each_instr (instr, block)
        subject->calls_setjmp |= returns_twice(instr);
  }
  return !function->obstacle || function->obstacle->kind != OBSTACLE_FIXED;
}

const char *why_not_followed(Finder *finder, Subject *subject)
{
  if (subject->traits.why_not_read || lift_subject(finder, subject))
    return subject->traits.why_not_read;
  return arena_printf(finder->arena, "has %s", subject->function->obstacle->what);
}

/* Instances. */

Instance *new_instance(Finder *finder, Subject *subject, const Pointer *const *arguments, Memory input)
{
  Map empty = {.arena = finder->arena};
  Instance *instance = arena_new(finder->arena, Instance);
  *instance = (Instance){subject,
                         arguments,
                         input,
                         .result = finder->nothing,
                         .object_count = input.count,
                         .objects = empty,
                         .values = empty,
                         .entries = empty,
                         .call_of = empty,
                         .seen = empty,
                         .is_stale = true};
  list_push(finder->arena, finder->instances, instance);
  list_push(finder->arena, subject->instances, instance);
  return instance;
}

Instance *general_form(Finder *finder, Subject *subject)
{
  if (!subject->general)
    subject->general = new_instance(finder, subject, NULL, (Memory){0});
  return subject->general;
}

static void mark_stale(Finder *finder, Instance *instance)
{
  if (!instance->is_stale)
    list_push(finder->arena, finder->stale, instance);
  instance->is_stale = true;
}

static void tell_callers(Walk *walk)
{
  for_each (caller, walk->instance->callers)
    mark_stale(walk->finder, caller);
}

/* Instructions. */

typedef struct Entry {
  Memory memory;
  unsigned position; /* in the order of blocks, from 1; zero until the block is first walked */
  bool is_reached;
} Entry;

static Entry *entry_of(Instance *instance, const Block *block)
{
  return map_entry(&instance->entries, block, sizeof(Entry));
}

static bool pass_arguments(Walk *walk, const Instr *jump)
{
  bool changed = false;
  for_each (parameter, jump->blocks[0]->parameters) {
    if (parameter->type != TY_PTR)
      continue;
    const Pointer *old = map_get(&walk->instance->values, parameter);
    const Pointer *new =
        either_of(walk, old ? old : walk->finder->nothing, pointer_of(walk, operand_of(jump, parameter_at)));
    map_put(&walk->instance->values, parameter, new);
    changed |= new != old;
  }
  return changed;
}

/* A change in a block that this pass has been through needs another. */
static void go_on_to(Walk *walk, const Block *block, bool changed)
{
  Entry *entry = entry_of(walk->instance, block);
  changed |= join_memory(walk, &entry->memory, walk->memory) || !entry->is_reached;
  entry->is_reached = true;
  walk->finder->fuel -= walk->memory->count / 8;
  if (changed && entry->position && entry->position <= entry_of(walk->instance, walk->instr->parent)->position)
    walk->instance->is_stale = true;
}

static void follow_return(Walk *walk, const Instr *instr)
{
  Instance *instance = walk->instance;
  const Pointer *returned = instr->operands.count ? pointer_of(walk, operand_of(instr, 0)) : walk->finder->unknown;
  const Pointer *result = either_of(walk, instance->result, returned);
  if (join_memory(walk, &instance->output, walk->memory) || result != instance->result || !instance->returns)
    tell_callers(walk);
  instance->result = result;
  instance->returns = true;
  if (instance != instance->subject->general)
    return;
  walk->is_returning = true;
  let_escape(walk, returned, "is returned");
  walk->is_returning = false;
}

static void follow_terminator(Walk *walk, const Instr *instr)
{
  if (instr->op == OP_RETURN)
    follow_return(walk, instr);
  bool changed = instr->op == OP_JUMP && pass_arguments(walk, instr);
  for (unsigned i = 0; i < 2 && instr->blocks[i]; i++)
    go_on_to(walk, instr->blocks[i], changed);
}

/* What its result points to, or null if control does not go on. */
static const Pointer *follow_instr(Walk *walk, const Instr *instr)
{
  switch (instr->op) {
  case OP_CALL:
    return follow_call(walk, instr);
  case OP_SLOT:
    return follow_slot(walk, instr);
  case OP_ALLOCA:
    return follow_allocation(walk, instr);
  case OP_OFFSET:
  case OP_MEMBER:
    return follow_address(walk, instr);
  case OP_SELECT:
    return either_of(walk, pointer_of(walk, operand_of(instr, 1)), pointer_of(walk, operand_of(instr, 2)));
  default:
    break;
  }
  if (has_property(instr, IS_ACCESS))
    return follow_access(walk, instr);
  if (has_property(instr, IS_TERMINATOR))
    follow_terminator(walk, instr);
  else if (!has_property(instr, IS_COMPARISON))
    for_each (operand, instr->operands)
      let_escape(walk, pointer_of(walk, operand),
                 instr->op == OP_OPAQUE ? "is used by a statement that is not followed" : "is converted to a number");
  return walk->finder->unknown;
}

static void allow_for_jumps(Walk *walk)
{
  Instance *instance = walk->instance;
  if (returns_twice(walk->instr))
    join_memory(walk, walk->memory, &instance->at_any_time);
  instance->is_stale |= join_memory(walk, &instance->at_any_time, walk->memory);
}

static void walk_block(Walk *walk, const Block *block)
{
  for_each_instr (instr, block) {
    walk->instr = instr;
    walk->finder->fuel -= walk->instance != walk->instance->subject->general;
    const Pointer *result = follow_instr(walk, instr);
    if (walk->instance->subject->calls_setjmp)
      allow_for_jumps(walk);
    if (!result)
      return;
    if (instr->results.count && result_of(instr)->type == TY_PTR)
      map_put(&walk->instance->values, result_of(instr), result);
  }
}

static void begin_instance(Finder *finder, Instance *instance)
{
  const Block *body = instance->subject->function->body;
  for_each (parameter, body->parameters)
    map_put(&instance->values, parameter, instance->arguments ? instance->arguments[parameter_at] : finder->unknown);
  Entry *entry = entry_of(instance, body);
  assign_memory(finder, &entry->memory, &instance->input);
  entry->is_reached = true;
}

static void analyze_instance(Finder *finder, Instance *instance)
{
  Memory memory = {0};
  Walk walk = {finder, instance, &memory, NULL, false};
  bool changed_input = instance->changes_input;
  instance->is_running = true;
  finder->depth++;
  begin_instance(finder, instance);
  while (instance->is_stale) {
    instance->is_stale = false;
    for_each (block, instance->subject->order) {
      Entry *entry = entry_of(instance, block);
      entry->position = block_at + 1;
      if (entry->is_reached) {
        assign_memory(finder, &memory, &entry->memory);
        walk_block(&walk, block);
      }
    }
    if (instance->changes_input != changed_input)
      tell_callers(&walk);
    changed_input = instance->changes_input;
  }
  finder->depth--;
  instance->is_running = false;
}

void depend_on(Walk *walk, Instance *callee)
{
  if (callee->is_stale && !callee->is_running) {
    if (walk->finder->depth < DEEPEST_RECURSION)
      analyze_instance(walk->finder, callee);
    else
      list_push(walk->finder->arena, walk->finder->stale, callee);
  }
  if (map_add(&walk->instance->seen, callee))
    list_push(walk->finder->arena, callee->callers, walk->instance);
}

static void settle(Finder *finder, Instance *instance)
{
  analyze_instance(finder, instance);
  while (finder->stale.count)
    analyze_instance(finder, list_pop(finder->stale));
  arena_free(&finder->scratch);
}

void find_closures(Finder *finder, const ClosureRequest *request)
{
  begin_states(finder);
  finder->fuel = LEAST_FUEL + FUEL_PER_STATEMENT * (int64_t)request->unit_size;
  for_each (root, request->roots)
    lift_subject(finder, subject_for(finder, root));
  for_each (subject, finder->subjects)
    if (lift_subject(finder, subject))
      settle(finder, general_form(finder, subject));
}
