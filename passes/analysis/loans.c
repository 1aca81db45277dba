#include "analysis/loans.h"

#include "analysis/library.h"
#include "analysis/pointsto_solver.h"
#include "analysis/exchanges.h"
#include "analysis/untyped.h"

const Rules *rules_of(const Instr *instr)
{
  const Function *callee = called_function(instr);
  if (!callee || !callee->rules || !can_call(instr, callee) || (callee->rules->is_imported && known_callee(instr)))
    return NULL;
  return instr->operands.count == 1 + callee->parameter_types.count ? callee->rules : NULL;
}

bool is_imported_call(const Instr *instr)
{
  return rules_of(instr) && rules_of(instr)->is_imported;
}

bool is_listed_operand(const Instr *call, unsigned operand)
{
  const Rules *rules = rules_of(call);
  if (rules->exchange)
    return is_real_buffer(call, operand);
  return operand && has_companion(rules->roles[operand - 1], rules->result);
}

bool may_lend_floats(const Shape *pointee)
{
  return !pointee || pointee->may_reach_float;
}

bool leads_to_plain_struct(Map *seen, const Shape *shape)
{
  if (!shape || !map_add(seen, shape))
    return false;
  const Shape *inner = shape->element;
  if (shape->kind == SHAPE_SCALAR && inner && inner->kind == SHAPE_RECORD && !inner->may_reach_float)
    return true;
  for_each (field, shape->fields)
    if (leads_to_plain_struct(seen, field.shape))
      return true;
  return leads_to_plain_struct(seen, inner);
}

bool may_lead_to_floats(const Program *program, const Shape *shape)
{
  return may_lend_floats(shape) ||
         (is_modular(program) && leads_to_plain_struct(&(Map){.arena = program->arena}, shape));
}

bool may_hide_floats(const Program *program, const Object *object)
{
  const Shape *shape = object->shape;
  if (object->kind != OBJECT_LISTED || !shape || !shape->may_reach_float)
    return false;
  return contents_of(shape).has_pointer_to_float || (!shape->holds_float && may_be_extended_elsewhere(program, object));
}

bool may_be_borrowed(const Object *object)
{
  return object->kind == OBJECT_LISTED && (object->parent || object->made_by);
}

bool may_free_shared_block(const PointsTo *points_to, const Instr *instr)
{
  const KnownFunction *known = points_to->program->is_exported ? known_callee(instr) : NULL;
  const Value *freed = known && argument_use(known, 1) == 'f' ? operand_of(instr, 1) : NULL;
  TargetList targets = freed ? targets_of(points_to, freed) : (TargetList){0};
  for_each (target, targets)
    if (!is_ours(target.object) || target.object->is_output || target.object->is_kept || target.object->is_published)
      return true;
  return false;
}

/* A fill from a fixed place may go on over the pointers after the array. */
static bool is_in_byte_array(Target target)
{
  const Shape *array = byte_array_at(target);
  return array && (!target.object->shape->holds_pointer || array->size == UNKNOWN_SIZE || target.place.run.stride == 1);
}

bool fills_shared_bytes(const PointsTo *points_to, const Instr *instr)
{
  TargetList targets = instr->op == OP_FILL ? targets_of(points_to, operand_of(instr, 0)) : (TargetList){0};
  bool is_shared = false;
  for_each (target, targets) {
    if (target.blind && !is_behind_byte_pointer(target))
      return false;
    is_shared |= is_behind_byte_pointer(target) && !instr->is_spelled_out;
    is_shared |= may_be_extended_elsewhere(points_to->program, target.object) && is_in_byte_array(target);
  }
  return is_shared;
}

/* `const` is shallow, so whatever a pointer in a loan leads to is writable. */
static LoanList follow_pointers(const PointsTo *points_to, LoanList loans)
{
  Arena *arena = points_to->program->arena;
  Map followed = {.arena = arena}, seen[2] = {followed, followed};
  for_each (loan, loans)
    if (loan.is_open && map_add(&followed, loan.target.object))
      for_each (cell, loan.target.object->pointers)
        for_each (target, cell->targets) {
          target.blind = target.blind ? target.blind : has_lost_shadow(loan.target) ? loan.target.blind : NULL;
          target.place = anywhere;
          if (map_add(&seen[target.blind || !can_hold_shadows(loan.target.object)], target.object))
            list_push(arena, loans, (Loan){target, loan.target.object, true, true});
        }
  return loans;
}

LoanList loans_of(const PointsTo *points_to, const Instr *call, unsigned operand)
{
  LoanList loans = {0};
  const Rules *rules = rules_of(call);
  if (!operand || (rules->exchange && !is_buffer(letter_of(call, operand)) && letter_of(call, operand) != 'w'))
    return loans;
  const Shape *pointee = rules->pointees[operand - 1];
  bool is_result = rules->roles[operand - 1] == ROLE_RESULT;
  bool is_open = !is_result && (!pointee || pointee->holds_pointer || pointee->kind == SHAPE_OPAQUE);
  TargetList targets = targets_of(points_to, operand_of(call, operand));
  int64_t size = rules->exchange                                     ? buffer_extent(call, operand)
                 : pointee && is_by_value(rules->roles[operand - 1]) ? pointee->size
                                                                     : UNKNOWN_SIZE;
  /* Another unit may index backward, or find a struct from its member. */
  bool may_look_back =
      rules->is_imported && is_listed_operand(call, operand) && !is_by_value(rules->roles[operand - 1]);
  for_each (target, targets) {
    target.place = place_of_size(may_look_back && can_hold_shadows(target.object) ? anywhere : target.place, size);
    list_push(points_to->program->arena, loans, (Loan){target, NULL, !rules->points_to_const[operand - 1], is_open});
  }
  return follow_pointers(points_to, loans);
}

LoanList loans_of_object(const PointsTo *points_to, Object *object)
{
  LoanList loans = {0};
  list_push(points_to->program->arena, loans, (Loan){{object, anywhere, NULL}, NULL, true, true});
  return follow_pointers(points_to, loans);
}

bool keeps_loan(const Instr *call, unsigned operand, Loan loan)
{
  const Rules *rules = rules_of(call);
  return (rules->is_imported || rules->result == RESULT_POINTS_TO_FLOAT) &&
         (loan.holder || !is_by_value(rules->roles[operand - 1]));
}

static void set_mark(PointsTo *points_to, bool *mark, bool is_set)
{
  points_to->changed |= is_set && !*mark;
  *mark |= is_set;
}

static void visit_loan(PointsTo *points_to, const Instr *call, unsigned operand, Loan loan)
{
  const Rules *rules = rules_of(call);
  Object *object = loan.target.object;
  if (object->symbol && object->symbol->is_constant)
    return;
  bool is_listed = is_listed_operand(call, operand), is_kept = keeps_loan(call, operand, loan);
  bool gets_pointers = rules->roles[operand - 1] == ROLE_RESULT ? rules->pointees[operand - 1]->holds_pointer
                                                                : loan.is_writable && loan.is_open;
  bool is_new = rules->roles[operand - 1] == ROLE_RESULT;
  gets_pointers &= is_new || !rules->is_contained;
  set_mark(points_to, &object->is_written, loan.is_writable);
  set_mark(points_to, &object->is_lent, is_listed);
  set_mark(points_to, &object->is_kept, is_kept && is_listed);
  bool is_filled_elsewhere =
      rules->exchange && (rules->exchange->traits & WRITES_LATER) && is_modular(points_to->program);
  set_mark(points_to, &object->is_published, is_kept || is_filled_elsewhere);
  set_mark(points_to, &object->is_rewired, gets_pointers && is_listed && (rules->is_imported || is_new));
  set_mark(points_to, &object->may_be_set_up, gets_pointers && is_listed);
  set_mark(points_to, &object->has_foreign_pointers, gets_pointers && !is_listed);
  object->is_watched |=
      rules->is_imported && !is_listed && loan.is_writable && may_lend_floats(rules->pointees[operand - 1]);
}

void visit_ruled(PointsTo *points_to, const Instr *call)
{
  for (unsigned operand = 1; operand < call->operands.count; operand++) {
    LoanList loans = loans_of(points_to, call, operand);
    for_each (loan, loans)
      visit_loan(points_to, call, operand, loan);
  }
  if (!call->results.count || result_of(call)->type != TY_PTR)
    return;
  Target result = {.object = points_to->unknown};
  if (rules_of(call)->result == RESULT_POINTS_TO_FLOAT) {
    result = made_target(points_to, call, OBJECT_LISTED);
    result.object->shape = result_of(call)->pointee;
  }
  add_target(points_to, set_of(points_to, result_of(call)), result);
}

/* A buffer of bytes may be a pool. */
bool is_shared_static(const Program *program, const Symbol *symbol)
{
  const Shape *shape = symbol->shape;
  if (!is_modular(program) || symbol->is_constant || !shape || !symbol->origin ||
      !(symbol->is_public || symbol->writers.count || symbol->is_in_initializer))
    return false;
  return may_lead_to_floats(program, shape) || (shape->kind == SHAPE_ARRAY && shape->element->size == 1);
}

void spread_loans(PointsTo *points_to, Object *object)
{
  bool is_outside = object->is_shared || object->kind == OBJECT_LISTED || object->is_output;
  if (!object->is_shared && !(is_outside && points_to->program->has_imports))
    return;
  LoanList loans = object->is_shared ? loans_of_object(points_to, object) : (LoanList){0};
  set_mark(points_to, &object->is_kept, true);
  set_mark(points_to, &object->is_rewired, true);
  for_each (loan, loans) {
    bool is_variable = !loan.target.object->symbol || !loan.target.object->symbol->is_constant;
    set_mark(points_to, &loan.target.object->is_kept, is_variable);
    set_mark(points_to, &loan.target.object->is_rewired, is_variable);
  }
}
