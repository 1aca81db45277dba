/* Prepares a function for the walk.

   Needs:  flat form.
   Leaves: segments of the instructions that can matter, with the values that are live where each starts. */
#include "ownership/walk.h"

#include "ir/const.h"

enum { STEP_LIMIT = 64 };

typedef struct Facts {
  Segment *definer;
  LIST_OF(Segment *) users;
  const Value *value;
  bool is_carried, is_indexed;
} Facts;

typedef struct Planner {
  Walk *walk;
  Plan *plan;
  Arena *arena;
  const Function *function;
  Facts *facts;    /* by value_index */
  Map heads;       /* Block -> Segment */
  Map jumps;       /* Block -> InstrList */
  ValueList fresh; /* relevant, and not yet followed to its operands */
  unsigned mark;
} Planner;

#define for_each_flat(instr, function)                                                                                 \
  for_each (instr##_block, (function)->blocks)                                                                         \
    for_each_instr (instr, instr##_block)

static Facts *facts_of(const Planner *planner, const Value *value)
{
  return defining_block(value) ? &planner->facts[value_index(planner->plan, value)] : NULL;
}

static void span_values(ValueList values, unsigned *first, unsigned *last)
{
  for_each (value, values) {
    *first = value->id < *first ? value->id : *first;
    *last = value->id > *last ? value->id : *last;
  }
}

static void number_values(Planner *planner)
{
  unsigned first = UINT32_MAX, last = 0;
  for_each (block, planner->function->blocks)
    span_values(block->parameters, &first, &last);
  for_each_flat (instr, planner->function)
    span_values(instr->results, &first, &last);
  planner->plan->first_id = first;
  planner->plan->value_count = first <= last ? last - first + 1 : 0;
  planner->plan->is_relevant = arena_array(planner->arena, bool, planner->plan->value_count);
  planner->plan->strides = arena_array(planner->arena, int8_t, planner->plan->value_count);
  planner->facts = arena_array(planner->arena, Facts, planner->plan->value_count);
}

/* What each value is used for. */

static void note_stride(Plan *plan, const Value *parameter, const Value *next)
{
  const Instr *sum = defined_by(next, OP_ADD) ? next->definition : defined_by(next, OP_SUB);
  int64_t amount;
  if (sum && operand_of(sum, 0) == parameter && const_get_int(operand_of(sum, 1), &amount) &&
      (amount == 1 || amount == -1))
    plan->strides[value_index(plan, parameter)] = (int8_t)(sum->op == OP_ADD ? amount : -amount);
}

static void note_uses(Planner *planner, Instr *instr)
{
  for (unsigned i = 0; i < instr->operands.count; i++) {
    Facts *facts = facts_of(planner, operand_of(instr, i));
    if (facts)
      facts->is_carried |= instr->op == OP_JUMP || (instr->op == OP_STORE && i == 1);
    if (instr->op == OP_JUMP)
      note_stride(planner->plan, instr->blocks[0]->parameters.items[i], operand_of(instr, i));
  }
  if (instr->op == OP_JUMP)
    list_push(planner->arena, *(InstrList *)map_entry(&planner->jumps, instr->blocks[0], sizeof(InstrList)), instr);
}

static bool is_merged(const Planner *planner, const Value *value)
{
  return value->parameter_of && value->parameter_of != planner->function->body;
}

/* `p++` would otherwise make a new address on every turn of a loop. */
static bool is_indexed(const Planner *planner, const Instr *offset)
{
  const Value *base = operand_of(offset, 0), *address = result_of(offset);
  bool is_step = (is_merged(planner, base) || defined_by(base, OP_LOAD)) && facts_of(planner, address)->is_carried;
  return !operand_of(offset, 1)->constant || is_step;
}

static void note_indexed_slot(Planner *planner, const Instr *access)
{
  const Value *address = operand_of(access, 0),
              *data = access->op == OP_LOAD ? result_of(access) : operand_of(access, 1);
  bool is_variable = false;
  for (; defined_by(address, OP_OFFSET) || defined_by(address, OP_MEMBER); address = operand_of(address->definition, 0))
    is_variable |= address->definition->op == OP_OFFSET && !operand_of(address->definition, 1)->constant;
  if (is_variable && data->type == TY_PTR && defined_by(address, OP_SLOT))
    facts_of(planner, address)->is_indexed = true;
}

static ValueList incoming_values(const Planner *planner, const Value *parameter)
{
  ValueList values = {0};
  const InstrList *jumps = map_get(&planner->jumps, parameter->parameter_of);
  for (unsigned i = 0; jumps && i < parameter->parameter_of->parameters.count; i++)
    if (parameter->parameter_of->parameters.items[i] == parameter)
      for_each (jump, *jumps)
        list_push(planner->arena, values, operand_of(jump, i));
  return values;
}

static Subject *helper_of(const Planner *planner, const Instr *call)
{
  Subject *callee = direct_callee(call) ? map_get(&planner->walk->unit->subjects, direct_callee(call)) : NULL;
  bool is_guessed = callee && !callee->walks && planner->walk->subject->is_large;
  return callee && callee->is_helper && !is_guessed ? callee : NULL;
}

static bool may_lend(const Subject *helper)
{
  for (unsigned i = 0; helper && i < helper->outcomes.count; i++) {
    const State *outcome = helper->outcomes.items[i];
    const Term *result = &outcome->terms[outcome->roots[outcome->root_count - 1]];
    if (!is_zero(result->range) && result->object.count <= 0)
      return true;
  }
  return false;
}

static bool may_be(const Planner *planner, const Value *value, const Value *other, unsigned depth)
{
  if (value == other || defined_by(value, OP_LOAD) ||
      (defined_by(value, OP_CALL) && may_lend(helper_of(planner, value->definition))))
    return true;
  ValueList incoming = depth && is_merged(planner, value) ? incoming_values(planner, value) : (ValueList){0};
  for_each (source, incoming)
    if (may_be(planner, source, other, depth - 1))
      return true;
  return false;
}

/* Relevance. */

static void make_relevant(Planner *planner, Value *value)
{
  if (!defining_block(value) || planner->plan->is_relevant[value_index(planner->plan, value)])
    return;
  planner->plan->is_relevant[value_index(planner->plan, value)] = true;
  list_push(planner->arena, planner->fresh, value);
}

static bool hides_pointer(const Instr *instr)
{
  return instr->op == OP_CONVERT && operand_of(instr, 0)->type == TY_PTR && result_of(instr)->type != TY_PTR;
}

static bool always_matters(const Instr *instr)
{
  return has_property(instr, IS_ACCESS | IS_TERMINATOR) || instr->op == OP_CALL || instr->op == OP_OPAQUE ||
         hides_pointer(instr);
}

static void find_relevant(Planner *planner)
{
  for_each_flat (instr, planner->function) {
    bool is_plain_call = instr->op == OP_OPAQUE || (instr->op == OP_CALL && !helper_of(planner, instr));
    if (always_matters(instr) && instr->op != OP_JUMP)
      for_each (operand, instr->operands)
        if (!is_plain_call || operand->type == TY_PTR)
          make_relevant(planner, operand);
  }
  for_each (parameter, planner->function->body->parameters)
    if (parameter->type == TY_PTR || planner->walk->is_inferring)
      make_relevant(planner, parameter);
  while (planner->fresh.count) {
    const Value *value = list_pop(planner->fresh);
    ValueList sources = value->definition ? value->definition->operands : incoming_values(planner, value);
    /* A call of many arguments is never taken for a repeated one. */
    if (!defined_by(value, OP_CALL) || sources.count <= 3)
      for_each (source, sources)
        make_relevant(planner, source);
  }
}

static bool is_relevant(const Planner *planner, const Value *value)
{
  return defining_block(value) && planner->plan->is_relevant[value_index(planner->plan, value)];
}

/* Steps and segments. */

bool is_conditional(const Step *call)
{
  const Function *callee = direct_callee(call->instr);
  if (!callee || !callee->contract || call->is_ignored)
    return false;
  for_each (effect, call->effects)
    if (effect.when == WHEN_SUCCESS)
      return true;
  return callee->contract->tells_failure;
}

static void describe_call(const Planner *planner, Step *step)
{
  const Instr *call = step->instr;
  const Function *callee = direct_callee(call);
  step->call = planner->walk->unit->host->describe_call(planner->arena, call);
  step->helper = helper_of(planner, call);
  const Instr *slot = call->operands.count == 2 ? defined_by(operand_of(call, 1), OP_SLOT) : NULL;
  SourcePoint (*locate)(Location) = planner->function->module->host->locate;
  step->is_cleanup = slot && slot->text && locate(slot->location).line == locate(call->location).line &&
                     locate(slot->location).column == locate(call->location).column;
  if (step->is_cleanup)
    step->returning = planner->walk->unit->host->find_return(call->parent->last);
  if (callee && callee->contract)
    step->effects = effects_of_call(planner->arena, callee->contract, call->operands.count - 1, step->call.format);
}

static Step make_step(const Planner *planner, const Instr *instr)
{
  const OwnershipHost *host = planner->walk->unit->host;
  Step step = {.instr = instr, .is_ignored = !instr->results.count || !is_relevant(planner, result_of(instr))};
  if (instr->op == OP_CALL)
    describe_call(planner, &step);
  else if (instr->op == OP_LOAD || instr->op == OP_STORE)
    step.access = host->describe_access(instr);
  else if (instr->op == OP_OFFSET || instr->op == OP_SLOT)
    step.is_indexed =
        instr->op == OP_SLOT ? facts_of(planner, result_of(instr))->is_indexed : is_indexed(planner, instr);
  else if (has_property(instr, IS_TERMINATOR))
    step.returning = host->find_return(instr);
  else if ((instr->op == OP_EQ || instr->op == OP_NE) && operand_of(instr, 0)->type == TY_PTR)
    step.tests_for_borrow = may_be(planner, operand_of(instr, 0), operand_of(instr, 1), 3) ||
                            may_be(planner, operand_of(instr, 1), operand_of(instr, 0), 3);
  return step;
}

static bool may_fork(const Step *step)
{
  if (step->instr->op == OP_CALL)
    return step->helper || count_ways_of_call(step) > 1;
  return is_choice(step->instr);
}

static void link_segments(Planner *planner, Segment *from, unsigned index, Segment *to)
{
  from->successors[index] = to;
  list_push(planner->arena, to->predecessors, from);
}

static Segment *head_of(Planner *planner, const Block *block)
{
  return map_entry(&planner->heads, block, sizeof(Segment));
}

static void note_user(Planner *planner, const Value *value, Segment *segment)
{
  if (!is_relevant(planner, value))
    return;
  facts_of(planner, value)->value = value;
  list_push(planner->arena, facts_of(planner, value)->users, segment);
}

static void add_step(Planner *planner, Segment *segment, const Instr *instr)
{
  list_push(planner->arena, segment->steps, make_step(planner, instr));
  note_item_use(planner->plan, planner->walk->unit->host, &list_last(segment->steps));
  for_each (result, instr->results)
    facts_of(planner, result)->definer = segment;
  for (unsigned i = 0; i < instr->operands.count; i++)
    if (instr->op != OP_JUMP || is_relevant(planner, instr->blocks[0]->parameters.items[i]))
      note_user(planner, operand_of(instr, i), segment);
  if (instr->op == OP_RETURN)
    for_each (parameter, planner->function->body->parameters)
      if (parameter->type == TY_PTR || planner->walk->is_inferring)
        note_user(planner, parameter, segment);
}

static void cut_block(Planner *planner, const Block *block)
{
  Segment *segment = head_of(planner, block);
  for_each (parameter, block->parameters)
    facts_of(planner, parameter)->definer = segment;
  for_each_instr (instr, block) {
    if (!always_matters(instr) && !(instr->results.count && is_relevant(planner, result_of(instr))))
      continue;
    if (segment->steps.count && (segment->steps.count >= STEP_LIMIT || may_fork(&list_last(segment->steps)))) {
      link_segments(planner, segment, 0, arena_new(planner->arena, Segment));
      segment = segment->successors[0];
    }
    add_step(planner, segment, instr);
  }
  for (unsigned i = 0; i < 2 && block->last && block->last->blocks[i]; i++)
    link_segments(planner, segment, i, head_of(planner, block->last->blocks[i]));
}

static void find_live_range(Planner *planner, Facts *facts)
{
  unsigned mark = ++planner->mark;
  while (facts->users.count) {
    Segment *segment = list_pop(facts->users);
    if (segment->mark == mark || (segment == facts->definer && facts->value->definition))
      continue;
    segment->mark = mark;
    list_push(planner->arena, segment->live, (Value *)facts->value);
    if (segment != facts->definer)
      for_each (predecessor, segment->predecessors)
        list_push(planner->arena, facts->users, predecessor);
  }
}

/* Order. */

/* Visits the ways out of a loop first, which puts them last. */
static void visit(Planner *planner, Segment *segment)
{
  if (!segment || segment->mark == planner->mark)
    return;
  segment->mark = planner->mark;
  Segment *const *next = segment->successors;
  unsigned first = next[1] && next[1]->loop_depth <= next[0]->loop_depth;
  visit(planner, next[first]);
  visit(planner, next[!first]);
  list_push(planner->arena, planner->plan->segments, segment);
}

static void sort_segments(Planner *planner)
{
  planner->mark++;
  planner->plan->segments.count = 0;
  visit(planner, head_of(planner, planner->function->body));
  Segment **items = planner->plan->segments.items;
  for (unsigned i = 0, j = planner->plan->segments.count; i < j--; i++) {
    Segment *first = items[i];
    (items[i] = items[j])->position = i;
    (items[j] = first)->position = j;
  }
}

static void deepen_loop(Planner *planner, const Segment *header, Segment *member)
{
  if (member->mark == planner->mark || member->position < header->position)
    return;
  member->mark = planner->mark;
  member->loop_depth++;
  if (member != header)
    for_each (predecessor, member->predecessors)
      deepen_loop(planner, header, predecessor);
}

static void note_reads(Plan *plan, const Step *step, unsigned position)
{
  if (step->instr->op == OP_LOAD && step->access.field)
    map_put_number(&plan->last_reads, step->access.field, position);
  for (unsigned i = 0; step->helper && i < step->helper->outcomes.count; i++)
    for_each_cell (cell, step->helper->outcomes.items[i])
      if (cell->field)
        map_put_number(&plan->last_reads, cell->field, position);
}

static void find_last_reads(Plan *plan)
{
  unsigned end = 0;
  for_each (segment, plan->segments) {
    for (end = end > segment_at ? end : segment_at + 1;
         end < plan->segments.count && plan->segments.items[end - 1]->loop_depth;)
      end++;
    for_each (step, segment->steps)
      note_reads(plan, &step, end);
  }
}

Plan make_plan(Walk *walk)
{
  Plan plan = {
      .last_reads = {.arena = &walk->arena},
  };
  Planner planner = {walk,
                     &plan,
                     &walk->arena,
                     walk->subject->function,
                     .heads = {.arena = &walk->arena},
                     .jumps = {.arena = &walk->arena}};
  number_values(&planner);
  for_each_flat (instr, planner.function) {
    note_uses(&planner, instr);
    if (instr->op == OP_LOAD || instr->op == OP_STORE)
      note_indexed_slot(&planner, instr);
  }
  find_relevant(&planner);
  for_each (block, planner.function->blocks)
    cut_block(&planner, block);
  for (unsigned i = 0; i < plan.value_count; i++)
    find_live_range(&planner, &planner.facts[i]);
  sort_segments(&planner);
  for_each (header, plan.segments) {
    planner.mark++;
    for_each (latch, header->predecessors)
      deepen_loop(&planner, header, latch);
  }
  sort_segments(&planner);
  find_last_reads(&plan);
  return plan;
}
