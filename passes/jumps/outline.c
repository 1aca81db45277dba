/* Move some blocks to a function of their own.

   Every value that crosses the boundary goes through a slot of the old function, and the new one takes the addresses
   of the slots that it uses. Its first parameter says where to enter, and its result by which exit it left.

   Needs:  flat form, with all slots in the entry.
   Leaves: flat form, with no block that cannot be reached. */
#include "analysis/cfg.h"
#include "ir/clone.h"
#include "jumps/jumps.h"

typedef struct Outliner {
  Function *function, *outlined;
  Module *module;
  Arena *arena;
  const Map *moved;
  Map variables; /* the slot of each value that crosses */
  BlockList inside, entries, exits;
} Outliner;

static bool is_moved(const Outliner *outliner, const Block *block)
{
  return map_get(outliner->moved, block) != NULL;
}

static unsigned index_in(Arena *arena, BlockList *list, Block *block)
{
  for_each (known, *list)
    if (known == block)
      return known_at;
  list_push(arena, *list, block);
  return list->count - 1;
}

static Value *new_variable(const Outliner *outliner, const Value *value)
{
  Builder entry = builder_before(outliner->module, outliner->function->body->first);
  Value *slot = build_scalar_slot(&entry, value->type);
  slot->definition->text = value->name;
  return slot;
}

static Value *load_variable(const Outliner *outliner, Instr *before, Value *slot, const Value *value)
{
  Builder builder = builder_before(outliner->module, before);
  return describe_as(build_load(&builder, value->type, slot), value);
}

static void demote_parameters(Outliner *outliner, const Node *node)
{
  for_each (parameter, node->block->parameters) {
    Value *slot = new_variable(outliner, parameter);
    replace_value(parameter, load_variable(outliner, node->block->first, slot, parameter));
    for_each (predecessor, node->predecessors) {
      Builder builder = builder_before(outliner->module, predecessor->block->last);
      build_store(&builder, slot, operand_of(predecessor->block->last, parameter_at));
    }
  }
  for_each (predecessor, node->predecessors)
    if (predecessor->block->last->op == OP_JUMP)
      predecessor->block->last->operands.count = 0;
  node->block->parameters.count = 0;
}

static void find_boundary(Outliner *outliner, Graph graph)
{
  for_each (node, graph.nodes) {
    bool is_inside = is_moved(outliner, node->block), is_crossed = false;
    for_each (predecessor, node->predecessors)
      is_crossed |= is_moved(outliner, predecessor->block) != is_inside;
    if (is_inside)
      list_push(outliner->arena, outliner->inside, node->block);
    if (is_crossed) {
      index_in(outliner->arena, is_inside ? &outliner->entries : &outliner->exits, node->block);
      demote_parameters(outliner, node);
    }
  }
}

static Value *variable_for(Outliner *outliner, Value *value)
{
  Value *slot = map_get(&outliner->variables, value);
  if (!slot) {
    slot = new_variable(outliner, value);
    map_put(&outliner->variables, value, slot);
    Instr *next = value->definition ? value->definition->next : value->parameter_of->first;
    while (next->op == OP_SLOT)
      next = next->next;
    Builder builder = builder_before(outliner->module, next);
    build_store(&builder, slot, value);
  }
  return slot;
}

/* An address is computed again, since storing a pointer to active memory would take a derivative. */
static void demote_operands(Outliner *outliner, Instr *user)
{
  resolve_operands(user);
  for_each (operand, user->operands) {
    const Block *home = defining_block(operand);
    if (!home || defined_by(operand, OP_SLOT) || is_moved(outliner, home) == is_moved(outliner, user->parent))
      continue;
    if (defined_by(operand, OP_OFFSET) || defined_by(operand, OP_MEMBER)) {
      Builder builder = builder_before(outliner->module, user);
      Instr *copy = clone_instr(&builder, &(Map){.arena = outliner->arena}, operand->definition);
      demote_operands(outliner, copy);
      user->operands.items[operand_at] = result_of(copy);
    } else {
      user->operands.items[operand_at] = load_variable(outliner, user, variable_for(outliner, operand), operand);
    }
  }
}

/* Last first, so that an address that is copied still names its own operands. */
static void demote_crossing_values(Outliner *outliner, Graph graph)
{
  for (unsigned i = graph.nodes.count; i-- > 0;)
    for_each_instr_backward (instr, graph.nodes.items[i]->block)
      demote_operands(outliner, instr);
}

/* Goes to the target that `number` is the index of. */
static void build_dispatch(Function *function, Builder builder, Value *number, BlockList targets)
{
  if (!targets.count)
    build_instr(&builder, OP_UNREACHABLE, 0, NULL);
  for_each (target, targets) {
    if (target == list_last(targets)) {
      build_jump(&builder, target);
    } else {
      Block *rest = add_flat_block(function);
      build_branch(&builder, build_binary(&builder, OP_EQ, number, const_int(builder.module, TY_I32, target_at)),
                   target, rest);
      builder.block = rest;
    }
  }
}

/* Returns the slots that the new function takes. */
static ValueList fill_outlined(Outliner *outliner, Builder builder)
{
  Function *outlined = outliner->outlined;
  Module *module = outliner->module;
  builder.block = outlined->body = add_flat_block(outlined);
  build_dispatch(outlined, builder, add_parameter(module, builder.block, TY_I32), outliner->entries);
  ValueList slots = {0};
  Map parameters = {.arena = outliner->arena};
  for_each (block, outliner->inside) {
    list_push(&module->arena, outlined->blocks, block);
    for_each_instr (instr, block)
      for_each (operand, instr->operands) {
        if (defined_by(operand, OP_SLOT) && !map_get(&parameters, operand)) {
          list_push(outliner->arena, slots, operand);
          map_put(&parameters, operand, describe_as(add_parameter(module, outlined->body, TY_PTR), operand));
        }
        instr->operands.items[operand_at] = mapped_value(&parameters, operand);
      }
    for (Block **target = block->last->blocks; target != block->last->blocks + 2; target++)
      if (*target && !is_moved(outliner, *target)) {
        builder.block = add_flat_block(outlined);
        build_op(&builder, OP_RETURN, const_int(module, TY_I32, index_in(outliner->arena, &outliner->exits, *target)));
        *target = builder.block;
      }
  }
  TypeList results = {0};
  list_push(&module->arena, results, TY_I32);
  set_signature(outlined, results);
  return slots;
}

static void call_outlined(Outliner *outliner, Builder builder, Graph graph, ValueList slots)
{
  Function *function = outliner->function;
  Block *caller = builder.block = add_flat_block(function);
  ValueList arguments = {0};
  list_push(outliner->arena, arguments, add_parameter(outliner->module, caller, TY_I32));
  for_each (slot, slots)
    list_push(outliner->arena, arguments, slot);
  Instr *call = build_call(&builder, outliner->outlined, arguments.count, arguments.items);
  call->obstacle = outliner->outlined->obstacle;
  build_dispatch(function, builder, result_of(call), outliner->exits);
  for_each (node, graph.nodes) {
    Block **targets = node->block->last->blocks;
    for (unsigned i = 0; i < 2 && !is_moved(outliner, node->block); i++)
      if (targets[i] && is_moved(outliner, targets[i])) {
        Value *entry = const_int(outliner->module, TY_I32, index_in(outliner->arena, &outliner->entries, targets[i]));
        builder.block = targets[i] = add_flat_block(function);
        add_operand(outliner->module, build_jump(&builder, caller), entry);
      }
  }
}

Function *outline_blocks(Function *function, const Map *moved, const Obstacle *obstacle)
{
  Arena scratch = {0};
  Module *module = function->module;
  Outliner outliner = {function, new_variant(function, "region"), module, &scratch, moved, .variables.arena = &scratch};
  Function *outlined = outliner.outlined;
  outlined->obstacle = obstacle;
  outlined->can_lift = true;
  Graph graph = build_graph(&scratch, function);
  find_boundary(&outliner, graph);
  demote_crossing_values(&outliner, graph);
  Builder builder = {.module = module, .location = obstacle->location};
  call_outlined(&outliner, builder, graph, fill_outlined(&outliner, builder));
  outlined->verbatim = clone_flat_blocks(module, outlined->blocks);

  graph = build_graph(&scratch, function);
  function->blocks.count = 0;
  for_each (node, graph.nodes)
    list_push(&module->arena, function->blocks, node->block);
  arena_free(&scratch);
  return outlined;
}
