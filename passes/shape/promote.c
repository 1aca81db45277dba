/* Turn slots into values, where every access is at a constant offset and the address goes nowhere else.

   Each offset becomes a variable. Reading a variable as another type of its size becomes a cast, which is how a union
   that puns a float shows up to activity analysis. One that is written as an integer and also as a pointer, or as a
   float under other conditions, may be a tagged union. It stays in memory, where the analysis allows for that.

   Needs:  nested form; dominance is not consulted.
   Leaves: results and carried values that may be dead, for the simplifier. */
#include "analysis/address.h"
#include "ir/clone.h"
#include "shape/shape.h"

#include <stdlib.h>

typedef struct Variable {
  int64_t offset;
  Type type;
  Value *current;
  unsigned declared_at, last_read; /* positions; a read in a loop counts as at the loop's end */
  unsigned stored_types;           /* a bit for each */
  const Block *stored_in;
  bool is_stored_elsewhere;
  const Instr *mark;
  unsigned merge_index;
} Variable;

typedef LIST_OF(Variable *) VariableList;

typedef struct Candidate {
  InstrList accesses, fills;
  VariableList variables;
  bool is_rejected;
} Candidate;

typedef struct Assignment {
  Variable *variable;
  Value *before, *after[2];
} Assignment;

typedef LIST_OF(Assignment) AssignmentList;

typedef struct Promoter {
  Module *module;
  Arena *arena;
  Map candidates; /* by slot */
  Map variables;  /* by load or store */
  Map read_ends;  /* by load */
  unsigned position;
  AssignmentList trail;
} Promoter;

static Candidate *candidate_of(Promoter *promoter, Value *address)
{
  const Instr *slot = address->type == TY_PTR ? defined_by(split_address(address).base, OP_SLOT) : NULL;
  return slot ? map_get(&promoter->candidates, slot) : NULL;
}

static void note_use(Promoter *promoter, Candidate *candidate, Instr *user, unsigned index)
{
  bool is_plain = index == 0 && !user->access.is_volatile;
  if (is_plain && (user->op == OP_LOAD || user->op == OP_STORE) && const_equals(*guard_of(user), 1) &&
      !user->is_linear && !(user->op == OP_LOAD && result_of(user)->is_linear))
    list_push(promoter->arena, candidate->accesses, user);
  else if (is_plain && user->op == OP_FILL && const_equals(operand_of(user, 1), 0) && access_size(user) >= 0)
    list_push(promoter->arena, candidate->fills, user);
  else if (!(user->op == OP_MEMBER || (user->op == OP_OFFSET && operand_of(user, 1)->constant)))
    candidate->is_rejected = true;
}

static void find_uses(Promoter *promoter, const Block *block, unsigned loop_end)
{
  for_each_instr (instr, block) {
    promoter->position++;
    if (instr->op == OP_SLOT)
      ((Candidate *)map_entry(&promoter->candidates, instr, sizeof(Candidate)))->is_rejected = instr->is_pinned;
    for_each (operand, instr->operands) {
      Candidate *candidate = candidate_of(promoter, operand);
      if (candidate)
        note_use(promoter, candidate, instr, operand_at);
    }
    if (instr->op == OP_LOAD)
      map_put_number(&promoter->read_ends, instr, loop_end ? loop_end : promoter->position);
    for_each_owned_block (inner, instr)
      find_uses(promoter, inner, loop_end || !is_loop(instr) ? loop_end : promoter->position + count_instrs(inner) + 1);
  }
}

static int64_t offset_of(const Instr *access)
{
  return split_address(operand_of(access, 0)).offset;
}

/* By offset, and then with the type that a variable should take first: a float or a pointer before its bits. */
static int compare_accesses(const void *left, const void *right)
{
  const Instr *a = *(Instr *const *)left, *b = *(Instr *const *)right;
  int64_t a_offset = offset_of(a), b_offset = offset_of(b);
  return a_offset != b_offset ? (a_offset > b_offset) - (a_offset < b_offset)
                              : (int)access_type(b) - (int)access_type(a);
}

static bool can_reinterpret(Type a, Type b)
{
  return a == b || (type_size(a) == type_size(b) && a != TY_F80 && is_integer(b));
}

/* Where a variable lies against a fill: 1 inside, 0 outside, -1 across its edge. */
static int coverage(const Instr *fill, const Variable *variable)
{
  int64_t start = offset_of(fill), end = start + access_size(fill), last = variable->offset + type_size(variable->type);
  return last <= start || variable->offset >= end ? 0 : variable->offset >= start && last <= end ? 1 : -1;
}

static void note_store(Variable *variable, const Instr *store)
{
  variable->stored_types |= 1U << access_type(store);
  variable->is_stored_elsewhere |= variable->stored_in && variable->stored_in != store->parent;
  variable->stored_in = store->parent;
}

static bool may_be_tagged(const Variable *variable)
{
  unsigned own = 1U << variable->type;
  return (variable->type == TY_PTR || (is_float(variable->type) && variable->is_stored_elsewhere)) &&
         (variable->stored_types & own) && variable->stored_types != own;
}

static bool choose_variables(Promoter *promoter, const Instr *slot, Candidate *candidate)
{
  if (candidate->accesses.count)
    qsort((void *)candidate->accesses.items, candidate->accesses.count, sizeof(Instr *), compare_accesses);
  Variable *variable = NULL;
  for_each (access, candidate->accesses) {
    int64_t offset = offset_of(access);
    if (offset < 0 || offset > slot->size - access_size(access))
      return false;
    if (!variable || offset >= variable->offset + type_size(variable->type)) {
      variable = arena_new(promoter->arena, Variable);
      *variable = (Variable){.offset = offset, .type = access_type(access)};
      list_push(promoter->arena, candidate->variables, variable);
    }
    if (offset != variable->offset || !can_reinterpret(variable->type, access_type(access)))
      return false;
    unsigned read = map_number(&promoter->read_ends, access);
    variable->last_read = read > variable->last_read ? read : variable->last_read;
    map_put(&promoter->variables, access, variable);
    if (access->op == OP_STORE)
      note_store(variable, access);
    if (may_be_tagged(variable))
      return false;
  }
  for_each (fill, candidate->fills)
    for_each (covered, candidate->variables)
      if (coverage(fill, covered) < 0)
        return false;
  return true;
}

/* The variables that a store or a fill assigns. */
static VariableList assigned_by(Promoter *promoter, const Instr *instr)
{
  VariableList assigned = {0};
  bool writes = instr->op == OP_STORE || instr->op == OP_FILL;
  const Candidate *candidate = writes ? candidate_of(promoter, operand_of(instr, 0)) : NULL;
  if (!candidate || candidate->is_rejected)
    return assigned;
  if (instr->op == OP_STORE)
    list_push(promoter->arena, assigned, map_get(&promoter->variables, instr));
  else
    for_each (variable, candidate->variables)
      if (coverage(instr, variable))
        list_push(promoter->arena, assigned, variable);
  return assigned;
}

static void assign(Promoter *promoter, Variable *variable, Value *value)
{
  list_push(promoter->arena, promoter->trail, (Assignment){.variable = variable, .before = variable->current});
  variable->current = value;
}

static Value *reinterpret(Promoter *promoter, Instr *at, Type type, Value *value)
{
  Builder builder = builder_before(promoter->module, at);
  if (value->type == type)
    return value;
  if (is_undefined(value))
    return undefined_value(promoter->module, type);
  if (!is_float(type) && !is_float(value->type))
    return build_convert(&builder, type, value);
  Value *cast = build_bitcast(&builder, type, value);
  if (cast->definition && !cast->name)
    cast->name = split_address(operand_of(at, 0)).base->definition->text; /* for refusals */
  return cast;
}

static void rewrite_block(Promoter *promoter, Block *block);

/* Undoes an arm's assignments, and notes the last one to each variable that outlives the arm. */
static void collect_arm(Promoter *promoter, const Instr *branch, unsigned arm, unsigned base, unsigned start,
                        AssignmentList *merged)
{
  for_each (merge, *merged) {
    merge.variable->mark = branch;
    merge.variable->merge_index = merge_at;
  }
  while (promoter->trail.count > base) {
    Assignment undone = list_pop(promoter->trail);
    Variable *variable = undone.variable;
    if (variable->declared_at < start) {
      if (variable->mark != branch) {
        variable->mark = branch;
        variable->merge_index = merged->count;
        list_push(promoter->arena, *merged, (Assignment){.variable = variable});
      }
      Value **after = &merged->items[variable->merge_index].after[arm];
      *after = *after ? *after : variable->current;
    }
    variable->current = undone.before;
  }
}

static void rewrite_if(Promoter *promoter, Instr *branch)
{
  AssignmentList merged = {0};
  unsigned start = promoter->position, base = promoter->trail.count;
  for (unsigned arm = 0; arm < 2; arm++) {
    rewrite_block(promoter, branch->blocks[arm]);
    collect_arm(promoter, branch, arm, base, start, &merged);
  }
  for_each (merge, merged) {
    Variable *variable = merge.variable;
    if (variable->last_read > promoter->position)
      assign(promoter, variable,
             add_if_result(promoter->module, branch, merge.after[0] ? merge.after[0] : variable->current,
                           merge.after[1] ? merge.after[1] : variable->current));
  }
}

static void rewrite_loop(Promoter *promoter, Instr *loop)
{
  VariableList carried = {0};
  unsigned first_index = loop->results.count;
  for_each_nested (instr, loop->blocks[0]) {
    VariableList assigned = assigned_by(promoter, instr);
    for_each (variable, assigned)
      if (variable->current && variable->mark != loop) {
        variable->mark = loop;
        list_push(promoter->arena, carried, variable);
        assign(promoter, variable, add_carried(promoter->module, loop, variable->current).current);
      }
  }
  rewrite_block(promoter, loop->blocks[0]);
  for_each (variable, carried) {
    Carried value = carried_value(loop, first_index + variable_at);
    if (value.next)
      *value.next = variable->current;
    assign(promoter, variable, value.last);
  }
}

static void rewrite_access(Promoter *promoter, Instr *access)
{
  const Candidate *candidate = candidate_of(promoter, operand_of(access, 0));
  if (!candidate || candidate->is_rejected || access->op == OP_COPY)
    return;
  if (access->op == OP_LOAD) {
    const Variable *variable = map_get(&promoter->variables, access);
    replace_value(result_of(access), reinterpret(promoter, access, access_type(access), variable->current));
  }
  VariableList assigned = assigned_by(promoter, access);
  for_each (variable, assigned)
    assign(promoter, variable,
           access->op == OP_FILL ? const_int(promoter->module, variable->type, 0)
                                 : reinterpret(promoter, access, variable->type, resolve(operand_of(access, 1))));
  remove_instr(access);
}

static void rewrite_block(Promoter *promoter, Block *block)
{
  for_each_instr (instr, block) {
    promoter->position++;
    const Candidate *candidate = map_get(&promoter->candidates, instr);
    if (candidate && !candidate->is_rejected) {
      for_each (variable, candidate->variables) {
        variable->declared_at = promoter->position;
        variable->current = undefined_value(promoter->module, variable->type);
      }
    } else if (instr->op == OP_IF) {
      rewrite_if(promoter, instr);
    } else if (is_loop(instr)) {
      rewrite_loop(promoter, instr);
    } else if (has_property(instr, IS_ACCESS)) {
      rewrite_access(promoter, instr);
    }
  }
}

bool promote(Function *function)
{
  Arena scratch = {0};
  Map empty = {.arena = &scratch};
  Promoter promoter = {function->module, &scratch, empty, empty, empty, 0, {0}};
  find_uses(&promoter, function->body, 0);
  bool changed = false;
  for_each_nested (instr, function->body) {
    Candidate *candidate = map_get(&promoter.candidates, instr);
    if (candidate) {
      candidate->is_rejected = candidate->is_rejected || !choose_variables(&promoter, instr, candidate);
      changed |= !candidate->is_rejected;
    }
  }
  if (changed) {
    promoter.position = 0;
    rewrite_block(&promoter, function->body);
    resolve_all(function->body);
  }
  arena_free(&scratch);
  return changed;
}

void gather_slots(Function *function)
{
  for_each_nested (instr, function->body) {
    if (instr->op != OP_SLOT)
      continue;
    Block *home = instr->parent;
    while (home->owner && !home->owner->checkpoints)
      home = enclosing_block(home);
    if (instr != home->first)
      move_instr(home, home->first, instr);
  }
}
