/* The verifier's walk: links, terminators and dominance. verify_types.c has the rules for each instruction.

   Links are checked first, since nothing else can walk or print a body without them. Blocks of either form then get
   an interval each, such that a block's values can be used in just the blocks whose intervals lie within it. */
#include "ir/verify.h"
#include "ir/text.h"
#include "ir/verify_types.h"

#include <stdlib.h>
#include <string.h>

typedef struct Node Node;
typedef LIST_OF(Node *) NodeList;

/* What is known of a block. */
struct Node {
  unsigned start, size; /* its interval; empty if it cannot be reached */

  /* For flat form. */
  const Block *block;
  NodeList predecessors, bucket;
  Node *parent, *ancestor, *best, *semi, *dominator;
  unsigned order;      /* in a depth-first search, from 1 */
  unsigned next_start; /* for the next block that it dominates immediately */
};

typedef struct Verifier {
  const Function *function;
  Arena *arena;
  Map nodes;
  Map times; /* when each value is defined, in a count that rises through each block */
  InstrList all;
  unsigned block_count;
  const char *fault;
  const Instr *culprit; /* null if the body cannot be printed, or no instruction is to blame */
} Verifier;

static bool fail(Verifier *verifier, const Instr *culprit, const char *fault)
{
  verifier->fault = fault;
  verifier->culprit = culprit;
  return false;
}

static Node *node_of(const Verifier *verifier, const Block *block)
{
  return block ? map_get(&verifier->nodes, block) : NULL;
}

/* Links. */

static bool define_values(Verifier *verifier, ValueList values, const Instr *instr, const Block *block)
{
  for_each (value, values) {
    if (!value || value->definition != instr || value->parameter_of != block || value->constant || value->symbol ||
        map_number(&verifier->times, value))
      return fail(verifier, NULL, "a value does not point back to its one definition");
    map_put_number(&verifier->times, value, verifier->all.count + 1);
  }
  return true;
}

static bool link_block(Verifier *verifier, const Block *block, const Instr *owner);

static bool link_instr(Verifier *verifier, Instr *instr)
{
  if (instr->op >= OP_COUNT)
    return fail(verifier, NULL, "an instruction has no operation");
  list_push(verifier->arena, verifier->all, instr);
  if (has_property(instr, OWNS_BLOCKS)) {
    if (!instr->blocks[0] || (instr->op == OP_IF) != (instr->blocks[1] != NULL))
      return fail(verifier, NULL, "an instruction owns the wrong number of blocks");
    for (unsigned i = 0; i < 2 && instr->blocks[i]; i++)
      if (!link_block(verifier, instr->blocks[i], instr))
        return false;
  }
  return define_values(verifier, instr->results, instr, NULL);
}

/* The interval that this gives is right for nested form. */
static bool link_block(Verifier *verifier, const Block *block, const Instr *owner)
{
  if (!block || block->owner != owner || node_of(verifier, block))
    return fail(verifier, NULL, "a block does not point back to its one owner");
  Node *node = map_entry(&verifier->nodes, block, sizeof *node);
  node->block = block;
  node->start = verifier->block_count++;
  if (!define_values(verifier, block->parameters, NULL, block))
    return false;
  const Instr *previous = NULL;
  for (Instr *instr = block->first; instr; previous = instr, instr = instr->next) {
    if (instr->parent != block || instr->previous != previous)
      return fail(verifier, NULL, "an instruction is not linked to its block and its neighbours");
    if (!link_instr(verifier, instr))
      return false;
  }
  node->size = verifier->block_count - node->start;
  if (block->last != previous)
    return fail(verifier, NULL, "a block does not know its last instruction");
  return previous || fail(verifier, NULL, "a block is empty");
}

static bool link_body(Verifier *verifier)
{
  const Function *function = verifier->function;
  if (!function->body)
    return fail(verifier, NULL, "there is no body");
  if (!function->blocks.count)
    return link_block(verifier, function->body, NULL);
  if (function->blocks.items[0] != function->body)
    return fail(verifier, NULL, "the entry is not the first block");
  for_each (block, function->blocks)
    if (!link_block(verifier, block, NULL))
      return false;
  return true;
}

/* Terminators. */

static unsigned target_count(const Instr *instr)
{
  return instr->op == OP_BRANCH ? 2 : instr->op == OP_JUMP;
}

static const char *placement_fault(const Verifier *verifier, const Instr *instr)
{
  bool is_flat = verifier->function->blocks.count != 0;
  if (has_property(instr, IS_TERMINATOR) != !instr->next)
    return instr->next ? "a terminator is not last in its block" : "a block ends with no terminator";
  if (is_flat ? has_property(instr, OWNS_BLOCKS) : target_count(instr) != 0)
    return "flat and nested form are mixed";
  if (instr->op == OP_YIELD && !instr->parent->owner)
    return "only an owned block yields";
  if (instr->op == OP_RETURN && instr->parent->owner)
    return "an owned block returns";
  for (unsigned i = 0; i < target_count(instr); i++)
    if (!node_of(verifier, instr->blocks[i]))
      return "a target is not one of the function's blocks";
  return NULL;
}

/* Dominators in flat form, by Lengauer and Tarjan's simple algorithm, with no recursion. */

static NodeList search_depth_first(Verifier *verifier)
{
  NodeList found = {0}, pending = {0};
  list_push(verifier->arena, pending, node_of(verifier, verifier->function->body));
  while (pending.count) {
    Node *node = list_pop(pending);
    if (node->order)
      continue;
    list_push(verifier->arena, found, node);
    node->order = found.count;
    node->semi = node->best = node;
    for (unsigned i = 0; i < target_count(node->block->last); i++) {
      Node *target = node_of(verifier, node->block->last->blocks[i]);
      list_push(verifier->arena, target->predecessors, node);
      if (!target->order) {
        target->parent = node;
        list_push(verifier->arena, pending, target);
      }
    }
  }
  return found;
}

/* The node with the earliest semidominator on the linked path above `node`. `path` is an empty list to work in. */
static Node *best_above(Arena *arena, NodeList *path, Node *node)
{
  for (Node *step = node; step->ancestor && step->ancestor->ancestor; step = step->ancestor)
    list_push(arena, *path, step);
  while (path->count) {
    Node *step = list_pop(*path);
    if (step->ancestor->best->semi->order < step->best->semi->order)
      step->best = step->ancestor->best;
    step->ancestor = step->ancestor->ancestor;
  }
  return node->best;
}

static void find_dominators(Arena *arena, NodeList nodes)
{
  NodeList path = {0};
  for (unsigned i = nodes.count - 1; i > 0; i--) {
    Node *node = nodes.items[i];
    for_each (predecessor, node->predecessors) {
      Node *semi = best_above(arena, &path, predecessor)->semi;
      if (semi->order < node->semi->order)
        node->semi = semi;
    }
    list_push(arena, node->semi->bucket, node);
    node->ancestor = node->parent;
    while (node->parent->bucket.count) {
      Node *waiting = list_pop(node->parent->bucket), *best = best_above(arena, &path, waiting);
      waiting->dominator = best->semi->order < waiting->semi->order ? best : node->parent;
    }
  }
  for_each (node, nodes)
    if (node_at > 0 && node->dominator != node->semi)
      node->dominator = node->dominator->dominator;
}

static void give_flat_intervals(Verifier *verifier)
{
  NodeList nodes = search_depth_first(verifier);
  find_dominators(verifier->arena, nodes);
  for_each (block, verifier->function->blocks)
    node_of(verifier, block)->size = node_of(verifier, block)->order != 0;
  for (unsigned i = nodes.count - 1; i > 0; i--)
    nodes.items[i]->dominator->size += nodes.items[i]->size;
  for_each (node, nodes) {
    if (node->dominator) {
      node->start = node->dominator->next_start;
      node->dominator->next_start += node->size;
    }
    node->next_start = node->start + 1;
  }
}

/* Values. */

static const char *operand_fault(const Verifier *verifier, const Value *operand, const Instr *user, unsigned now)
{
  if (!operand)
    return "an operand is null";
  if (operand->replacement)
    return "an operand was replaced and not resolved";
  if (!operand->definition && !operand->parameter_of)
    return operand->is_linear ? "a value with no definition is marked linear" : NULL;
  unsigned time = map_number(&verifier->times, operand);
  if (!time)
    return "an operand is not defined in this function";
  const Node *home = node_of(verifier, defining_block(operand)), *here = node_of(verifier, user->parent);
  bool is_ordered = home == here || !verifier->function->blocks.count;
  bool is_inside = !here->size || here->start - home->start < home->size;
  return is_inside && (!is_ordered || time <= now) ? NULL : "an operand's definition does not dominate this use";
}

static bool has_linear_non_float(ValueList values)
{
  for_each (value, values)
    if (value->is_linear && !is_float(value->type))
      return true;
  return false;
}

/* `now` counts the instructions up to and including this one. */
static const char *value_fault(const Verifier *verifier, const Instr *instr, unsigned now)
{
  for_each (operand, instr->operands) {
    const char *fault = operand_fault(verifier, operand, instr, now);
    if (fault)
      return fault;
  }
  if (has_linear_non_float(instr->results) || (!instr->previous && has_linear_non_float(instr->parent->parameters)))
    return "a linear value is not a float";
  return instr_fault(verifier->function, instr);
}

static bool has_declared_parameters(const Function *function)
{
  if (function->body->parameters.count != function->parameter_types.count)
    return false;
  for_each (parameter, function->body->parameters)
    if (parameter->type != function->parameter_types.items[parameter_at])
      return false;
  return true;
}

static bool check_function(Verifier *verifier)
{
  const char *fault;
  if (!link_body(verifier))
    return false;
  if (!has_declared_parameters(verifier->function))
    return fail(verifier, NULL, "the entry's parameters are not the function's");
  for_each (instr, verifier->all)
    if ((fault = placement_fault(verifier, instr)))
      return fail(verifier, instr, fault);
  if (verifier->function->blocks.count)
    give_flat_intervals(verifier);
  for_each (instr, verifier->all)
    if ((fault = value_fault(verifier, instr, instr_at + 1)))
      return fail(verifier, instr, fault);
  return true;
}

/* The message. */

static const char *mark_culprit(const Instr *instr, void *culprit)
{
  return instr == culprit ? "\a" : NULL;
}

/* The culprit's line of the printed function, so that its values have the names that a dump shows. */
static const char *culprit_line(const Verifier *verifier)
{
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    return op_table[verifier->culprit->op].text;
  print_function(out, verifier->function, mark_culprit, (void *)verifier->culprit);
  char *end = fclose(out) == 0 ? strstr(text, "  ; \a") : NULL;
  const char *line = op_table[verifier->culprit->op].text;
  if (end) {
    *end = '\0';
    line = strrchr(text, '\n') + 1;
    line = arena_printf(verifier->arena, "%s", line + strspn(line, " "));
  }
  free(text);
  return line;
}

const char *verify_function(const Function *function)
{
  Arena arena = {0};
  Verifier verifier = {.function = function, .arena = &arena, .nodes.arena = &arena, .times.arena = &arena};
  const char *message = NULL;
  if (!check_function(&verifier))
    message = arena_printf(&function->module->arena, "in @%s: %s%s%s", function->symbol->name, verifier.fault,
                           verifier.culprit ? ": " : "", verifier.culprit ? culprit_line(&verifier) : "");
  arena_free(&arena);
  return message;
}
