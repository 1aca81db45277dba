/* Fold, share and delete. Nothing is learnt about a number from a comparison: after `x == 2`, x is still x, since its
   derivative is not that of 2.

   Needs:  nested form.
   Leaves: no repeated pure instruction in a scope, no constant branch, no carried value that never changes. */
#include "ir/clone.h"
#include "shape/algebra.h"
#include "shape/shape.h"

/* Sharing an address between far parts of a long function costs GCC's allocator far more than computing it again. */
enum { MOST_ROUNDS = 4, FARTHEST_SHARED_ADDRESS = 1000 };

typedef struct Available {
  struct Available *next;
  const Instr *instr; /* it may have been removed, and its results replaced */
  const Block *scope;
  unsigned position;
} Available;

struct Simplifier {
  Module *module;
  Arena *arena;
  Map available;  /* lists, by hash */
  Map open;       /* the blocks that the walk is in */
  Map conditions; /* the value that each enclosing `if` gives its condition */
  bool changed;
  unsigned position;
};

static const void *hash_of(const Instr *instr)
{
  uintptr_t hash = (uintptr_t)instr->op * 31 + result_of(instr)->type;
  for_each (operand, instr->operands)
    hash = hash * 1000003 + operand->id;
  return (const void *)(hash | 1); /* NOLINT(performance-no-int-to-ptr): a key, never read through */
}

static bool computes_the_same(const Instr *a, const Instr *b)
{
  if (a->op != b->op || a->math != b->math || a->size != b->size || a->is_exact != b->is_exact ||
      a->is_shortcut != b->is_shortcut || a->operands.count != b->operands.count ||
      result_of(a)->type != result_of(b)->type || result_of(a)->is_linear != result_of(b)->is_linear)
    return false;
  for_each (operand, a->operands)
    if (operand != operand_of(b, operand_at))
      return false;
  return true;
}

/* An equal instruction that is in scope; if there is none, this one is noted. */
static const Instr *find_or_note(Simplifier *simplifier, const Instr *instr)
{
  Available **list = map_entry(&simplifier->available, hash_of(instr), sizeof *list);
  while (*list && !map_number(&simplifier->open, (*list)->scope))
    *list = (*list)->next;
  for (const Available *entry = *list; entry; entry = entry->next)
    if (instr->op == OP_OFFSET && simplifier->position - entry->position > FARTHEST_SHARED_ADDRESS)
      break;
    else if (map_number(&simplifier->open, entry->scope) && computes_the_same(entry->instr, instr))
      return entry->instr;
  Available *entry = arena_new(simplifier->arena, Available);
  *entry = (Available){*list, instr, instr->parent, simplifier->position};
  *list = entry;
  return NULL;
}

static void discard(Simplifier *simplifier, Instr *instr)
{
  remove_instr(instr);
  simplifier->changed = true;
}

static void simplify_pure(Simplifier *simplifier, Instr *instr)
{
  const Instr *earlier = find_or_note(simplifier, instr);
  Value *equal = earlier ? NULL : apply_identities(simplifier, simplifier->module, instr);
  if (!earlier && !equal)
    return;
  for_each (result, instr->results)
    replace_value(result, earlier ? earlier->results.items[result_at] : equal);
  discard(simplifier, instr);
}

Value *simplified(Simplifier *simplifier, Value *value)
{
  resolve_operands(value->definition);
  simplify_pure(simplifier, value->definition);
  return resolve(value);
}

static void simplify_block(Simplifier *simplifier, Block *block);
static void simplify_range(Simplifier *simplifier, Instr *first, const Instr *end);

/* Puts a block that is certain to run once in place of its owner. */
static void dissolve(Simplifier *simplifier, Instr *owner, Block *block, unsigned first_yielded)
{
  Instr *first = block->first == block->last ? owner : block->first;
  splice_block(block, owner);
  simplify_range(simplifier, first, owner);
  for_each (result, owner->results)
    replace_value(result, operand_of(block->last, first_yielded + result_at));
  discard(simplifier, owner);
}

/* A result that neither arm computes is a selection. */
static void select_results(Simplifier *simplifier, Instr *branch)
{
  Builder builder = builder_before(simplifier->module, branch);
  for_each (result, branch->results) {
    Value *values[2];
    bool is_outside = true;
    for (unsigned arm = 0; arm < 2; arm++) {
      const Instr *last = branch->blocks[arm]->last;
      values[arm] = last->op == OP_YIELD ? operand_of(last, result_at) : undefined_value(builder.module, result->type);
      is_outside &= defining_block(values[arm]) != branch->blocks[arm];
    }
    if (is_outside) {
      Value *chosen = describe_as(build_select(&builder, operand_of(branch, 0), values[0], values[1]), result);
      replace_value(result, simplified(simplifier, chosen));
      simplifier->changed = true;
    }
  }
}

static void simplify_if(Simplifier *simplifier, Instr *branch)
{
  Value *condition = operand_of(branch, 0);
  if (defined_by(condition, OP_NOT) && !branch->is_unlikely) {
    Block *first = branch->blocks[0];
    branch->blocks[0] = branch->blocks[1];
    branch->blocks[1] = first;
    condition = branch->operands.items[0] = operand_of(condition->definition, 0);
  }
  Block *taken = condition->constant ? branch->blocks[const_equals(condition, 0)] : NULL;
  if (taken && taken->last->op == OP_YIELD) {
    dissolve(simplifier, branch, taken, 0);
    return;
  }
  const Value *known = map_get(&simplifier->conditions, condition);
  for (unsigned arm = 0; arm < 2; arm++) {
    if (defining_block(condition))
      map_put(&simplifier->conditions, condition, const_bool(simplifier->module, arm == 0));
    simplify_block(simplifier, branch->blocks[arm]);
  }
  map_put(&simplifier->conditions, condition, known);
  select_results(simplifier, branch);
}

/* Assumes that no carried value changes, and gives up on each that does. So two that only trade places are fixed if
   they start equal. */
static void replace_unchanging(Simplifier *simplifier, const Instr *loop)
{
  Map start = {.arena = simplifier->arena};
  for (unsigned i = 0; i < loop->results.count; i++)
    map_put(&start, carried_value(loop, i).current, *carried_value(loop, i).first);
  for (bool again = true; again;) {
    again = false;
    for (unsigned i = 0; i < loop->results.count; i++) {
      Carried carried = carried_value(loop, i);
      if (carried.next && map_get(&start, carried.current) && mapped_value(&start, *carried.next) != *carried.first) {
        map_put(&start, carried.current, NULL);
        again = true;
      }
    }
  }
  for (unsigned i = 0; i < loop->results.count; i++) {
    Carried carried = carried_value(loop, i);
    if (map_get(&start, carried.current)) {
      replace_value(carried.current, *carried.first);
      replace_value(carried.last, *carried.first);
      simplifier->changed = true;
    }
  }
}

static void simplify_loop(Simplifier *simplifier, Instr *loop)
{
  Block *body = loop->blocks[0];
  if (loop->op == OP_FOR && const_equals(operand_of(loop, 0), 0)) {
    for_each (result, loop->results)
      replace_value(result, *carried_value(loop, result_at).first);
    discard(simplifier, loop);
  } else if (loop->op == OP_LOOP && body->last->op == OP_YIELD && const_equals(operand_of(body->last, 0), 0)) {
    for_each (parameter, body->parameters)
      replace_value(parameter, operand_of(loop, parameter_at));
    dissolve(simplifier, loop, body, 1);
  } else {
    simplify_block(simplifier, body);
    replace_unchanging(simplifier, loop);
  }
}

static bool does_nothing(const Instr *instr)
{
  if (instr->op == OP_STORE)
    return const_equals(*guard_of(instr), 0) || (is_undefined(operand_of(instr, 1)) && !instr->access.is_volatile);
  if (instr->op == OP_COPY || instr->op == OP_FILL)
    return const_equals(operand_of(instr, 2), 0);
  return instr->op == OP_STOP_IF && const_equals(operand_of(instr, 0), 0);
}

static void simplify_instr(Simplifier *simplifier, Instr *instr)
{
  for_each (operand, instr->operands)
    instr->operands.items[operand_at] =
        operand->type == TY_BOOL ? mapped_value(&simplifier->conditions, operand) : resolve(operand);
  if (has_property(instr, IS_PURE) && !instr->is_pinned) {
    simplify_pure(simplifier, instr);
  } else if (instr->op == OP_IF) {
    simplify_if(simplifier, instr);
  } else if (is_loop(instr)) {
    simplify_loop(simplifier, instr);
  } else if (instr->op == OP_LOAD && const_equals(*guard_of(instr), 0)) {
    replace_value(result_of(instr), const_int(simplifier->module, result_of(instr)->type, 0));
    discard(simplifier, instr);
  } else if (does_nothing(instr)) {
    discard(simplifier, instr);
  }
}

static void simplify_range(Simplifier *simplifier, Instr *first, const Instr *end)
{
  for (Instr *instr = first, *next; instr != end; instr = next) {
    next = instr->next;
    simplifier->position++;
    simplify_instr(simplifier, instr);
  }
}

static void simplify_block(Simplifier *simplifier, Block *block)
{
  map_put_number(&simplifier->open, block, 1);
  simplify_range(simplifier, block->first, NULL);
  map_put_number(&simplifier->open, block, 0);
}

bool simplify(Function *function)
{
  resolve_all(function->body);
  bool changed = delete_dead_code(function);
  for (unsigned round = 0; round < MOST_ROUNDS; round++) {
    Arena scratch = {0};
    Map empty = {.arena = &scratch};
    Simplifier simplifier = {function->module, &scratch, empty, empty, empty, false, 0};
    simplify_block(&simplifier, function->body);
    arena_free(&scratch);
    if (!simplifier.changed)
      break;
    changed = true;
    resolve_all(function->body);
    delete_dead_code(function);
  }
  return changed;
}
