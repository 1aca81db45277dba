/* Walks all the paths through a function, running each state that reaches a segment until no new one does. */
#include "ownership/walk.h"

#include "ir/const.h"

#include <stdlib.h>

enum { RUNS_PER_SEGMENT = 150, ROOT_LIMIT = TERM_LIMIT / 2 };

/* Values. */

Id symbol_term(Walk *walk, const Value *address)
{
  Id id = find_identity(walk->state, address);
  const Symbol *symbol = address->symbol;
  if (id != NO_TERM)
    return id;
  Term term = {range_of_type(address->type), address, .op = TERM_FREE, .type = address->type};
  if (symbol) {
    term.range.low = 1;
    term.is_input = walk->is_inferring;
    if (is_refcounted_shape(symbol->shape) && !walk->unit->host->is_immortal(symbol))
      term.object = (Object){.name = symbol->name, .kind = OBJECT_LENT};
  }
  return add_term(walk->state, term);
}

Id term_of(Walk *walk, const Value *value)
{
  int64_t number;
  if (defining_block(value))
    return walk->plan.is_relevant[value_index(&walk->plan, value)] ? walk->values[value_index(&walk->plan, value)]
                                                                   : unknown_term(walk->state, value->type);
  if (const_get_int(value, &number))
    return constant_term(walk->state, number < 0 && range_of_type(value->type).low == 0 ? INT64_MAX : number);
  if (is_undefined(value))
    return value->type == TY_PTR ? constant_term(walk->state, 0) : unknown_term(walk->state, value->type);
  const Symbol *symbol = value->symbol;
  if (!symbol || !(symbol->function || (symbol->is_constant && symbol->shape && symbol->shape->kind == SHAPE_ARRAY)))
    return symbol_term(walk, value);
  /* Which string or function it is would only keep states apart. */
  return add_term(walk->state, (Term){range_between(1, INT64_MAX), .op = TERM_FREE, .type = TY_PTR});
}

/* Macros name their temporaries with a leading underscore. */
static void name_object(Walk *walk, const Value *value, Id id)
{
  Term *term = term_at(walk, id);
  if (is_followed(term) && !term->identity && value->name && value->name[0] != '_')
    term->object.name = value->name;
}

void bind_value(Walk *walk, const Value *value, Id id)
{
  walk->values[value_index(&walk->plan, value)] = id;
  name_object(walk, value, id);
}

/* Control. */

static unsigned count_ways(const Walk *walk, const Step *step)
{
  if (step->helper && !step->helper->is_abandoned)
    return step->helper->outcomes.count;
  if (step->instr->op == OP_CALL)
    return count_ways_of_call(step);
  if (step->instr->op == OP_RETURN)
    return count_ways_of_return(walk);
  return step->instr->op == OP_BRANCH || is_choice(step->instr) ? 2 : 1;
}

static void go_to(Walk *walk, Segment *next)
{
  const Instr *instr = walk->step ? walk->step->instr : NULL;
  State *state = walk->state;
  if (next->live.count > ROOT_LIMIT) {
    walk->subject->is_abandoned = true;
    return;
  }
  state->root_count = 0;
  for_each (value, next->live) {
    const Value *source = value;
    for (unsigned i = 0; instr && instr->op == OP_JUMP && value->parameter_of == instr->blocks[0] && source == value &&
                         i < instr->operands.count;
         i++)
      if (instr->blocks[0]->parameters.items[i] == value)
        source = operand_of(instr, i);
    Id id = state->roots[state->root_count++] = term_of(walk, source);
    if (source != value)
      name_object(walk, value, id);
  }
  shorten_chains(walk);
  drop_spent_cells(walk, next->position);
  State *arriving = collect_state(walk);
  for (unsigned i = 0; instr && instr->op == OP_JUMP && i < arriving->suspicion_count; i++)
    if (!arriving->suspicions[i].lost)
      arriving->suspicions[i].lost = instr->location;
  /* Only where paths meet can there be more states than before. */
  bool is_meeting =
      next->predecessors.count > 1 || (instr && instr->op != OP_BRANCH && count_ways(walk, walk->step) > 1);
  (is_meeting ? add_state : append_state)(walk, &next->states, arriving);
}

/* The same expression of the values that its stale cells had held. */
static Id as_expected(State *state, Id id)
{
  Term term = state->terms[id];
  if (term.op == TERM_RELOADED)
    return term.left;
  if (term.op >= OP_COUNT || term.op == OP_OFFSET)
    return id;
  Id left = as_expected(state, term.left), right = as_expected(state, term.right);
  return left == term.left && right == term.right ? id : compute_term(state, term.op, term.type, left, right);
}

/* A field that is tested twice, around a call that could change it, is most often the same. On the path where it is
   not, the two tests may have been meant to pair a retain with a release, so no count there can be trusted. */
static bool assume(Walk *walk, const Value *condition, bool truth)
{
  State *state = walk->state;
  Id id = term_of(walk, condition), expected = as_expected(state, id);
  bool is_known = is_single(range_of(state, id));
  if (!refine(state, id, range_at(truth)) || !(is_known || is_consistent(state)))
    return false;
  if (expected != id && !range_has(range_of(state, expected), truth))
    doubt_all(state);
  return true;
}

static bool run_branch(Walk *walk, unsigned way)
{
  const Instr *branch = walk->step->instr;
  bool is_open = !is_single(range_of(walk->state, term_of(walk, operand_of(branch, 0))));
  if (!assume(walk, operand_of(branch, 0), way == 0))
    return false;
  if (is_open && walk->segment->successors[way]->loop_depth < walk->segment->loop_depth)
    stop_counter(walk, operand_of(branch, 0));
  if (is_open) {
    Turn *turn = arena_new(&walk->arena, Turn);
    *turn = (Turn){walk->state->turns, ++walk->time, branch, branch->blocks[way]};
    walk->state->turns = turn;
  }
  return true;
}

/* With optimization GCC computes `a && b` with no branch. Taking both ways here keeps the findings the same. */
static bool run_choice(Walk *walk, unsigned way)
{
  const Instr *instr = walk->step->instr;
  if (!assume(walk, operand_of(instr, 0), way == 0))
    return false;
  unsigned chosen = instr->op == OP_SELECT ? 1 + way : (instr->op == OP_AND) == (way == 0);
  bind_value(walk, result_of(instr), term_of(walk, operand_of(instr, chosen)));
  return true;
}

/* Other instructions. */

/* In `if (o != given) release(o)`, a new reference is not the borrowed one. */
static bool tells_new_from_borrowed(const Walk *walk, Id left, Id right)
{
  const Term *a = term_at(walk, left), *b = term_at(walk, right);
  const Event *birth = is_followed(a) ? birth_of(&a->object) : NULL;
  return birth && birth->kind == EVENT_CREATED && a->object.count > 0 && left != right && !is_single(b->range);
}

static Id run_pure(Walk *walk)
{
  const Instr *instr = walk->step->instr;
  State *state = walk->state;
  Type type = result_of(instr)->type;
  if (!has_property(instr, IS_PURE) || instr->op == OP_MATH)
    return unknown_term(state, type);
  Id left = term_of(walk, operand_of(instr, 0));
  Id right = instr->operands.count > 1 ? term_of(walk, operand_of(instr, 1)) : NO_TERM;
  if (instr->op == OP_CONVERT && operand_of(instr, 0)->type == TY_PTR && type != TY_PTR) {
    term_at(walk, left)->object.is_doubted = is_followed(term_at(walk, left));
    forget(state, left);
  }
  if (walk->step->tests_for_borrow &&
      (tells_new_from_borrowed(walk, left, right) || tells_new_from_borrowed(walk, right, left)))
    return constant_term(state, instr->op == OP_NE);
  if ((instr->op == OP_EQ || instr->op == OP_NE) && has_reached_bound(walk, instr))
    return constant_term(state, instr->op == OP_EQ);
  int64_t a = range_of(state, left).low, b;
  if (right && const_get_int(operand_of(instr, 1), &b)) {
    /* The high bits of a mask matter, and outside loops a count may be exact. */
    if (instr->op == OP_AND)
      right = constant_term(state, b);
    bool is_sum = instr->op == OP_ADD && !walk->segment->loop_depth && is_single(range_of(state, left));
    if (is_sum && !__builtin_add_overflow(a, b, &b) && range_has(range_of_type(type), b))
      return constant_term(state, b);
  }
  if (!walk->step->is_indexed)
    return compute_term(state, instr->op, type, left, right);
  if (!operand_of(instr, 1)->constant && term_at(walk, left)->depth < UINT8_MAX / 8)
    return recall_term(state, TERM_INDEXED, NULL, TY_PTR, left, right);
  Id root = root_of(state, left);
  if (term_at(walk, root)->is_slot)
    forget(state, root);
  return recall_term(state, TERM_INDEXED, NULL, TY_PTR, root, unknown_term(state, TY_I64));
}

static void name_after_access(Walk *walk, Id id)
{
  Term *term = term_at(walk, id);
  if (is_followed(term) && !term->object.access)
    term->object.access = walk->step->instr;
}

static void run_access(Walk *walk)
{
  const Instr *instr = walk->step->instr;
  AccessTraits access = walk->step->access;
  Id address = term_of(walk, operand_of(instr, 0));
  if (instr->op == OP_COPY || instr->op == OP_FILL) {
    Id source = term_of(walk, operand_of(instr, 1));
    Range size = range_of(walk->state, term_of(walk, operand_of(instr, 2)));
    if (instr->op == OP_COPY)
      copy_memory(walk, address, source, size);
    else
      fill_memory(walk, address, range_of(walk->state, source), size);
  } else if (instr->op == OP_STORE) {
    Id value = term_of(walk, operand_of(instr, 1));
    name_after_access(walk, value);
    store_to(walk, address, value, place_of(operand_of(instr, 1)->type, access.pointee, access.field));
    if (access.is_count && is_followed(term_at(walk, root_of(walk->state, address))))
      forget(walk->state, address);
  } else if (walk->plan.is_relevant[value_index(&walk->plan, result_of(instr))]) {
    Id first_new = walk->state->term_count;
    Id value = load_from(walk, address, place_of(result_of(instr)->type, access.pointee, access.field));
    if (access.is_item && value >= first_new && is_refcounted_shape(access.pointee))
      lend_item(walk, address, value);
    name_after_access(walk, value);
    bind_value(walk, result_of(instr), value);
  } else {
    use_object(walk, address);
  }
}

/* Returns whether the path goes on. */
static bool run_step(Walk *walk, unsigned way)
{
  const Step *step = walk->step;
  const Instr *instr = step->instr;
  if (step->returning && (instr->op != OP_RETURN || !walk->state->returning))
    walk->state->returning = step->returning;
  if (is_choice(instr))
    return run_choice(walk, way);
  switch (step->helper && step->helper->is_abandoned ? OP_OPAQUE : instr->op) {
  case OP_CALL:
    return step->helper ? run_helper(walk, way) : run_call(walk, way);
  case OP_OPAQUE:
    run_opaque(walk);
    return true;
  case OP_BRANCH:
    return run_branch(walk, way);
  case OP_RETURN:
    leave_function(walk, way);
    return false;
  case OP_JUMP:
  case OP_UNREACHABLE:
    return instr->op == OP_JUMP;
  case OP_SLOT:
  case OP_ALLOCA: {
    Term slot = {range_between(1, INT64_MAX),   result_of(instr), .op = TERM_FREE, .type = TY_PTR, .is_slot = true,
                 .is_escaped = step->is_indexed};
    if (instr->op == OP_ALLOCA)
      slot = (Term){slot.range, .op = TERM_FREE, .type = TY_PTR, .is_escaped = true};
    bind_value(walk, result_of(instr), add_term(walk->state, slot));
    return true;
  }
  default:
    if (has_property(instr, IS_ACCESS))
      run_access(walk);
    else
      bind_value(walk, result_of(instr), run_pure(walk));
    return true;
  }
}

static void run_segment(Walk *walk, const Segment *segment, const State *start)
{
  State *state = walk->state = copy_state(start);
  if (start->is_blurred)
    doubt_disputed(state, segment->states);
  walk->segment = segment;
  walk->segment_time = ++walk->time;
  for (unsigned i = 0; i < segment->live.count; i++)
    walk->values[value_index(&walk->plan, segment->live.items[i])] = state->roots[i];
  const Step *last = &list_last(segment->steps);
  bool goes_on = true;
  for (walk->step = segment->steps.items; goes_on && walk->step < last; walk->step++)
    goes_on = run_step(walk, 0);
  unsigned ways = goes_on ? count_ways(walk, last) : 0;
  for (unsigned way = 0; way < ways; way++) {
    walk->state = way + 1 < ways ? copy_state(state) : state;
    if (run_step(walk, way))
      go_to(walk, segment->successors[last->instr->op == OP_BRANCH ? way : 0]);
    walk->subject->is_abandoned |= walk->state->is_full;
    if (walk->state != state)
      free(walk->state);
  }
  free(state);
}

static State *find_pending(const Segment *segment)
{
  for_each (state, segment->states)
    if (state->is_pending)
      return state;
  return NULL;
}

static void run_all(Walk *walk)
{
  uint64_t budget = (uint64_t)RUNS_PER_SEGMENT * walk->plan.segments.count;
  for (unsigned position = 0; position < walk->plan.segments.count && !walk->subject->is_abandoned;) {
    const Segment *segment = walk->plan.segments.items[position];
    for (State *state; !walk->subject->is_abandoned && (state = find_pending(segment));) {
      state->is_pending = false;
      run_segment(walk, segment, state);
      walk->subject->is_abandoned |= !--budget;
    }
    position++;
    for (unsigned i = 0; i < 2 && segment->successors[i]; i++)
      if (segment->successors[i]->position < position && find_pending(segment->successors[i]))
        position = segment->successors[i]->position;
  }
}

void walk_function(Walk *walk)
{
  walk->plan = make_plan(walk);
  walk->values = arena_array(&walk->arena, Id, walk->plan.value_count);
  State *entry = walk->state = new_state();
  enter_function(walk);
  go_to(walk, walk->plan.segments.items[0]);
  free(entry);
  run_all(walk);
  walk->step = NULL;
}
