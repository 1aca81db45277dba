/* Find the region of each call that returns twice: all that may run between it and a jump back to it.

   The region moves to a function of its own, whose frame therefore lasts for as long as a jump can come. */
#include "jumps/jumps.h"

#include "analysis/address.h"
#include "analysis/cfg.h"
#include "analysis/library.h"
#include "ir/build.h"

static Obstacle *new_region(Module *module, Obstacle fields)
{
  Obstacle *obstacle = arena_new(&module->arena, Obstacle);
  *obstacle = fields;
  obstacle->kind = OBSTACLE_REGION;
  return obstacle;
}

static void mark_switch(Function *function, Instr *call)
{
  Module *module = function->module;
  function->has_region = true;
  call->obstacle = new_region(
      module, (Obstacle){.what = arena_printf(&module->arena, "'%s'", known_callee(call)->name),
                         .cure = "run the coroutine from start to end in a callee that touches no active value",
                         .location = call->location});
}

typedef struct Finder {
  Arena *arena;
  Graph graph;
  InstrList landings;
  Map after_landing; /* a set of nodes */
} Finder;

static void spread(Map *marked, NodeList work, bool is_forward, const Map *within)
{
  for_each (node, work)
    map_add(marked, node);
  for_each (node, work) {
    NodeList next = is_forward ? node->successors : node->predecessors;
    for_each (other, next)
      if ((!within || map_get(within, other)) && map_add(marked, other))
        list_push(marked->arena, work, other);
  }
}

/* `if (!setjmp(here)) longjmp(there, 1);` is how coroutines switch. */
static bool starts_switch(const Instr *landing)
{
  const Instr *branch = landing->parent->last;
  if (branch->op == OP_JUMP)
    branch = branch->blocks[0]->last;
  const Instr *test = branch->op == OP_BRANCH ? operand_of(branch, 0)->definition : NULL;
  if (!test || (test->op != OP_EQ && test->op != OP_NE) || !const_equals(operand_of(test, 1), 0) ||
      !has_name_part(landing, "setjmp") || landing->operands.count < 2)
    return false;
  Address here = split_address(operand_of(landing, 1));
  for_each_instr (instr, branch->blocks[test->op == OP_NE])
    if (has_name_part(instr, "longjmp") && instr->operands.count > 1) {
      Address there = split_address(operand_of(instr, 1));
      return there.base != here.base || there.offset != here.offset;
    }
  return false;
}

static InstrList find_jumps(const Finder *finder, const Function *function)
{
  InstrList jumps = {0};
  JumpSearch search = begin_jump_search(finder->arena, function, finder->landings);
  for_each (node, finder->graph.nodes)
    for (Instr *instr = map_get(&finder->after_landing, node) ? node->block->first : NULL; instr; instr = instr->next)
      if (may_jump_back(&search, instr))
        list_push(finder->arena, jumps, instr);
  return jumps;
}

/* A signal's handler may jump from anywhere. It may be in another unit, unless the buffer is private to this one. */
static bool may_be_interrupted(const Module *module, const Instr *landing, bool has_jumps)
{
  const Symbol *buffer = landing->operands.count > 1 ? root_of(operand_of(landing, 1))->symbol : NULL;
  if (module->handles_signals || (buffer && !buffer->is_public))
    return module->handles_signals;
  return !has_jumps || (buffer && has_name_part(landing, "sigsetjmp"));
}

static Map find_region(Finder *finder, const Module *module, InstrList jumps)
{
  bool is_interrupted = false;
  for_each (landing, finder->landings)
    is_interrupted |= may_be_interrupted(module, landing, jumps.count);
  Map has_jump = {.arena = finder->arena}, nodes = has_jump, blocks = has_jump;
  for_each (jump, jumps)
    map_add(&has_jump, jump->parent);
  NodeList ends = {0};
  for_each (node, finder->graph.nodes)
    if (map_get(&finder->after_landing, node) && node->block->last->op != OP_RETURN &&
        (is_interrupted || map_get(&has_jump, node->block) || returns_twice(node->block->first)))
      list_push(finder->arena, ends, node);
  spread(&nodes, ends, false, &finder->after_landing);
  for_each (node, finder->graph.nodes)
    if (map_get(&nodes, node))
      map_add(&blocks, node->block);
  return blocks;
}

/* Stack memory that is made or given up in the region would have the wrong lifetime. */
static bool can_outline(const Finder *finder, const Map *region)
{
  for_each (node, finder->graph.nodes)
    for (Instr *instr = map_get(region, node->block) ? node->block->first : NULL; instr; instr = instr->next)
      if (instr->op == OP_ALLOCA || instr->op == OP_STACK_SAVE || instr->op == OP_STACK_RESTORE)
        return false;
  return true;
}

/* After `getcontext`, what the user thinks of as the jump is the switch. */
static const Obstacle *describe_region(const Function *function, InstrList jumps)
{
  Obstacle fields = *function->obstacle;
  fields.other_end = jumps.count ? list_last(jumps)->location : 0;
  for_each (jump, jumps)
    if (switches_context(jump) && !jump->is_switch) {
      fields = *jump->obstacle;
      fields.other_end = function->obstacle->location;
    }
  return new_region(function->module, fields);
}

static bool outline_region(Function *function, Arena *arena, InstrList landings)
{
  Finder finder = {arena, build_graph(arena, function), landings, {.arena = arena}};
  NodeList starts = {0};
  for_each (node, finder.graph.nodes)
    if (returns_twice(node->block->first))
      list_push(arena, starts, node);
  spread(&finder.after_landing, starts, true, NULL);
  InstrList jumps = find_jumps(&finder, function);
  Map region = find_region(&finder, function->module, jumps);
  if (!can_outline(&finder, &region))
    return false;
  if (region.count)
    outline_blocks(function, &region, describe_region(function, jumps));
  return true;
}

static void start_block_at(Function *function, Instr *instr)
{
  Builder builder = {.module = function->module, .block = instr->parent, .location = instr->location};
  build_jump(&builder, split_block(function, instr));
}

bool confine_jumps(Function *function)
{
  Arena scratch = {0};
  InstrList instrs = all_instrs(&scratch, function), landings = {0};
  bool is_movable = function->obstacle && function->obstacle->kind == OBSTACLE_JUMP;
  for_each (instr, instrs) {
    if (returns_twice(instr)) {
      instr->is_switch = starts_switch(instr);
      list_push(&scratch, landings, instr);
    }
    if (switches_context(instr))
      mark_switch(function, instr);
    is_movable &= !is_nonlocal_goto(instr);
  }
  bool changed = is_movable && replace_nonlocal_gotos(function);
  for_each (instr, instrs)
    if (changed && landings.count && (returns_twice(instr) || instr->op == OP_RETURN))
      start_block_at(function, instr);
  if (changed && (!landings.count || outline_region(function, &scratch, landings))) {
    function->obstacle = NULL;
    function->has_region = true;
    for_each_instr (instr, function->body)
      instr->is_pinned &= instr->op != OP_SLOT;
  }
  arena_free(&scratch);
  return changed;
}
