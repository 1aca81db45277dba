/* Refuse a checkpointed loop that does something which must happen only once, or which may go another way the second
   time. */
#include "checkpoint/plan.h"

#include "analysis/library.h"
#include "analysis/loans.h"
#include "parallel/calls.h"
#include "parallel/parallel.h"
#include "analysis/exchanges.h"
#include "rules/methods.h"
#include "rules/reach.h"
#include "shape/shape.h"

#include <string.h>

static const struct {
  const char *name;
  int64_t bytes;
} generators[] = {{"rand_r", 4}, {"erand48", 6}, {"nrand48", 6}, {"jrand48", 6}};

int64_t fixed_extent(const Instr *call)
{
  const KnownFunction *known = known_callee(call);
  if (known && (known->flags & IS_ATOMIC))
    return operand_extent(call, 1);
  if (is_swap(call))
    return type_size(operand_of(call, 2)->type);
  for (unsigned i = 0; known && i < countof(generators); i++)
    if (strcmp(known->name, generators[i].name) == 0)
      return generators[i].bytes;
  return 0;
}

bool refuse_repeating(const Repetition *repetition, const Instr *instr, const char *format, ...)
{
  Checker *checker = repetition->checker;
  va_list arguments;
  va_start(arguments, format);
  const char *reason = arena_vprintf(checker->program->arena, format, arguments);
  va_end(arguments);
  if (!repetition->loop) {
    add_remark(checker, instr->location, "%s", reason);
    return true;
  }
  const char *kind = is_checkpointed_function(repetition->loop) ? "function" : "loop";
  begin_refusal(checker, procedure_of(checker->program, repetition->loop));
  add_remark(checker, repetition->loop->location, "this %s is checkpointed, so the adjoint runs it more than once",
             kind);
  add_remark(checker, instr->location, "cannot differentiate through this checkpointed %s: %s", kind, reason);
  return true;
}

static bool involves_team(const Program *program, const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  return instr->launcher || is_repeatable_construct(program, instr) ||
         (known && strncmp(known->name, "omp_", strlen("omp_")) == 0);
}

static bool check_repeated_member(const Repetition *repetition, const Instr *instr)
{
  const Checker *checker = repetition->checker;
  if (procedure_of(checker->program, repetition->loop)->is_in_team && involves_team(checker->program, instr))
    return refuse_repeating(repetition, instr,
                            "each thread would run it again alone, but this involves the others; checkpoint a loop "
                            "around the parallel region");
  const Procedure *body = instr->launcher ? called_procedure(checker->program, instr) : NULL;
  if (body && body->is_relayed)
    return refuse_repeating(repetition, instr,
                            "this parallel region has checkpoints, or rules for shared memory, so its threads run one "
                            "at a time and in no fixed order; remove its pragma");
  if (!checker->program->has_teams || !procedure_of(checker->program, instr)->is_in_team)
    return false;
  const Object *variable = thread_local_target(checker->activity->points_to, instr, NULL);
  if (variable)
    return refuse_repeating(repetition, instr,
                            "'%s' ends with the thread that has it; make it an array with an element for each thread",
                            variable->name);
  if (known_callee(instr) && (known_callee(instr)->flags & DEALS_CHUNKS) && !takes_turn(instr))
    return refuse_repeating(repetition, instr, "an 'ordered' loop cannot be repeated; do that part after the loop");
  return instr->launcher && refuse_repeating(repetition, instr,
                                             "this parallel region is in another, so their threads cannot take turns; "
                                             "remove one of the pragmas");
}

static bool is_repeatable_known(const KnownFunction *known)
{
  return (known->flags & (ALLOCATES | REPEATS | DETACHES | CHOOSES)) || strchr(known->arguments, 'f');
}

static bool refuse_call(const Repetition *repetition, const Instr *call)
{
  const Function *callee = direct_callee(call);
  if (!callee)
    return refuse_repeating(repetition, call,
                            "an indirect call may do what cannot be repeated; name its callees with 'targets'");
  const char *name = users_name(callee);
  if (known_callee(call) && strstr(name, "rand"))
    return refuse_repeating(repetition, call,
                            "'%s' has hidden state, so it cannot be repeated; use a generator whose state is in "
                            "memory, such as 'rand_r' or 'erand48'",
                            name);
  if (known_callee(call) || callee->is_library)
    return refuse_repeating(repetition, call,
                            "'%s' cannot be repeated; call it outside, on values that are saved in an array", name);
  return refuse_repeating(repetition, call, "'%s' may do what cannot be repeated; define it in this file, or %s", name,
                          callee->rules ? "give it the attribute 'checkpoint' if it only computes"
                                        : "import it, or declare it 'const' if it only computes from its arguments");
}

/* What has rules is trusted to touch only what its arguments lead to, and the variables that it is seen to name. */
static bool is_trusted(const Function *callee)
{
  const Rules *rules = callee->rules;
  return callee->is_const ||
         (rules && !rules->is_imported && (callee->is_pure || callee->is_checkpointed || rules->is_contained));
}

static bool ends_program(const Instr *instr)
{
  const Function *callee = called_function(instr);
  return (callee && callee->never_returns) || instr->parent->last->op == OP_UNREACHABLE;
}

static bool check_instr(const Repetition *repetition, const Instr *instr)
{
  if (instr->access.is_volatile && instr->access.region && instr->access.region->is_visible)
    return refuse_repeating(repetition, instr, "this access to volatile memory cannot be repeated; make it outside");
  if (instr->op == OP_OPAQUE)
    return refuse_repeating(repetition, instr, "%s may do what cannot be repeated; move it outside", instr->text);
  if (instr->op != OP_CALL)
    return false;
  const Function *callee = direct_callee(instr);
  if (exchange_of(instr) && (exchange_of(instr)->traits & DEPENDS_ON_TIMING))
    return refuse_repeating(repetition, instr,
                            "'%s' may go another way the second time; use 'MPI_Wait' or 'MPI_Waitall'",
                            users_name(callee));
  const KnownFunction *known = known_callee(instr);
  bool is_repeatable = known ? is_repeatable_known(known) : callee && is_trusted(callee);
  return !is_repeatable && refuse_call(repetition, instr);
}

/* The analyses do not enter a body that has rules. */
static bool check_ruled_body(Repetition *repetition, Function *function)
{
  const Reach *reach = reach_of(&repetition->reaches, function);
  for_each (instr, reach->instrs) {
    const Function *callee = called_function(instr);
    if (!ends_program(instr) && !(callee && callee->body) && check_instr(repetition, instr))
      return true;
  }
  return false;
}

bool check_effects(Repetition *repetition)
{
  const Program *program = repetition->checker->program;
  for_each (instr, repetition->instrs) {
    const Procedure *procedure = called_procedure(program, instr);
    Function *callee = called_function(instr);
    if (procedure && (callee->obstacle || callee->has_region))
      return refuse_repeating(repetition, instr, "'%s' cannot be copied, so its writes cannot be seen; call it outside",
                              users_name(callee));
    if (repetition->loop && procedure == procedure_of(program, repetition->loop))
      return refuse_repeating(repetition, instr,
                              "it may be entered again from here; checkpoint a caller that is not recursive");
    if (repetition->loop && check_repeated_member(repetition, instr))
      return true;
    if (is_imported_call(instr) && !callee->is_const && check_import(repetition, instr))
      return true;
    if (is_imported_call(instr) || is_repeatable_construct(program, instr))
      continue;
    bool has_ruled_body = users_rules_of(instr) && callee->can_lift && !is_trusted(callee);
    if (!procedure && (has_ruled_body ? check_ruled_body(repetition, callee) : check_instr(repetition, instr)))
      return true;
  }
  return false;
}
