/* From libgomp's calls to forks, and back.

   GCC has outlined each parallel region by now. A fork is a call of that body like any other, which is all that the
   analyses need: they take a callee to happen at once, in no order.

   Needs:  flat form, as lifted; in the end, nested form.
   Leaves: pinned calls of bodies that have a parameter for each argument of the launcher; in the end, no fork. */
#include "parallel/parallel.h"

#include "../../support/team_sizes.h"
#include "analysis/library.h"
#include "carried/carried.h"
#include "ir/clone.h"
#include "parallel/calls.h"
#include "runtime/own_contracts.h"

#include <string.h>

/* Where a launcher has its body and the body's data; and where a differentiated fork has its context. */
enum { BODY = 1, DATA = 2, CONTEXT = 1 };

static void make_fork(Instr *call, Function *launcher)
{
  Module *module = launcher->module;
  const Symbol *symbol = operand_of(call, BODY)->symbol;
  Function *body = symbol ? symbol->function : NULL;
  if (!body || !body->can_lift || !symbol->origin)
    return;
  body->is_checkpointed = false; /* GCC gives it the attributes of the function around it */
  module->host->lift(body);
  call->operands.items++;
  call->operands.count--;
  call->operands.capacity--;
  for (unsigned i = 1 + body->body->parameters.count; i < call->operands.count; i++) {
    add_parameter(module, body->body, operand_of(call, i)->type);
    list_push(&module->arena, body->parameter_types, operand_of(call, i)->type);
  }
  call->launcher = launcher;
  call->is_pinned = true;
  call->origin = NULL;
  call->passing = NULL;
}

/* Where a pointer is the variable of a loop, libgomp deals in integers. They are made offsets from its first value. */
static void rebase_chunks(Module *module, InstrList instrs, const Instr *start)
{
  const Instr *first = NULL;
  for_each (operand, start->operands)
    if (!first && defined_by(operand, OP_CONVERT) && operand_of(operand->definition, 0)->type == TY_PTR)
      first = operand->definition;
  for (unsigned i = 0; first && i < instrs.count; i++) {
    Instr *cast = instrs.items[i];
    const Instr *load = cast->op == OP_CONVERT ? defined_by(operand_of(cast, 0), OP_LOAD) : NULL;
    if (!load || result_of(cast)->type != TY_PTR ||
        (operand_of(load, 0) != list_last(start->operands) &&
         operand_of(load, 0) != operand_of(start, start->operands.count - 2)))
      continue;
    Builder builder = builder_before(module, cast);
    Value *bytes = build_binary(&builder, OP_SUB, result_of(load), result_of(first));
    cast->op = OP_OFFSET;
    cast->operands.items[0] = operand_of(first, 0);
    add_operand(module, cast, build_convert(&builder, TY_I64, bytes));
  }
}

void find_forks(Function *function)
{
  if (!function->module->host->has_openmp || function->is_carried)
    return;
  Arena scratch = {0};
  InstrList instrs = all_instrs(&scratch, function);
  for_each (instr, instrs) {
    Function *callee = called_function(instr);
    if (callee && callee->is_library && is_launcher(callee->symbol->name) && instr->operands.count > DATA)
      make_fork(instr, callee);
    else if (callee && known_callee(instr) && (known_callee(instr)->flags & DEALS_CHUNKS))
      rebase_chunks(function->module, instrs, instr);
  }
  arena_free(&scratch);
}

/* The launcher's arguments are the numbers among a fork's operands. */
static void build_launch(Builder *builder, const Instr *fork, Function *run, Value *data)
{
  Instr *launch = build_op(builder, OP_CALL, fork->launcher->symbol->address, run->symbol->address, data);
  for_each (operand, fork->operands)
    if (operand->type != TY_PTR)
      add_operand(builder->module, launch, operand);
}

static Value *argument_at(Builder *builder, Value *arguments, unsigned index)
{
  return build_offset_by(builder, arguments, (int64_t)index * type_size(TY_PTR));
}

/* A call of the body with the signature that support/team.h has for it. */
static Function *make_thunk(const Instr *fork)
{
  Function *body = direct_callee(fork), *thunk = new_variant(body, "member");
  Module *module = body->module;
  Builder builder = {module, thunk->body = new_block(module, NULL), .location = fork->location};
  Instr *call = build_op(&builder, OP_CALL, body->symbol->address, add_parameter(module, thunk->body, TY_PTR));
  Builder before = builder_before(module, call);
  Value *arguments = add_parameter(module, thunk->body, TY_PTR);
  for (unsigned i = CONTEXT + 1, passed = 0; i < fork->operands.count; i++) {
    Type type = operand_of(fork, i)->type;
    add_operand(module, call,
                type == TY_PTR ? build_load(&before, type, argument_at(&before, arguments, passed++))
                               : const_int(module, type, 0));
  }
  build_op(&builder, OP_RETURN, fork->results.count ? add_result(module, call, TY_PTR) : const_int(module, TY_PTR, 0));
  TypeList results = {0};
  list_push(&module->arena, results, TY_PTR);
  set_signature(thunk, results);
  add_borrowing_contract(thunk);
  return thunk;
}

/* A tangent has no record, so it takes back the team's tape. A checkpointed step does that for itself. */
static void launch_team(Function *function, Instr *fork)
{
  Module *module = function->module;
  Builder builder = builder_before(module, fork), start = builder_before(module, function->body->first);
  Value *context = operand_of(fork, CONTEXT), *flags = NULL, *mark = NULL;
  Value *arguments = build_slot(&start, (int64_t)BODY_ARGUMENTS * type_size(TY_PTR), type_size(TY_PTR), NULL);
  build_zero_fill(&builder, arguments, build_i64(&builder, arguments->definition->size));
  for (unsigned i = CONTEXT + 1, passed = 0; i < fork->operands.count; i++)
    if (operand_of(fork, i)->type == TY_PTR)
      build_store(&builder, argument_at(&builder, arguments, passed++), operand_of(fork, i));
    else
      flags = operand_of(fork, i);
  bool is_repeated = direct_callee(fork)->is_repeated;
  if (!fork->results.count && !is_repeated)
    mark = result_of(call_runtime(&builder, RT_RESERVE, context, build_i64(&builder, 0)));
  Value *team =
      result_of(call_support(&builder, "open_team", context, runtime_function(module, RT_RESERVE)->symbol->address,
                             make_thunk(fork)->symbol->address, arguments, flags, const_bool(module, is_repeated)));
  build_launch(&builder, fork,
               carried_function(module, direct_callee(fork)->is_relayed ? "run_relay_member" : "run_member"), team);
  if (mark)
    call_runtime(&builder, RT_REWIND, context, mark);
  if (fork->results.count)
    replace_value(result_of(fork), team);
  remove_instr(fork);
}

void launch_teams(Function *function)
{
  if (!function->module->host->has_openmp)
    return;
  for_each_nested (instr, function->body) {
    resolve_operands(instr);
    if (instr->launcher && !direct_callee(instr)->symbol->origin)
      launch_team(function, instr);
  }
}

void build_reverse_fork(Builder *builder, Value *record, Function *reverse)
{
  call_support(builder, "reverse_team", record, reverse->symbol->address);
}

static void expand_sum(Module *module, Instr *sum)
{
  Builder builder = branch_around(module, sum);
  Value *amount = operand_of(sum, 1);
  if (has_atomics(amount->type)) {
    call_support(&builder, generic_name(module, "add_atomically", amount->type), operand_of(sum, 0), amount);
    remove_instr(sum);
    return;
  }
  build_atomic_start(&builder);
  builder = builder_after(module, sum);
  build_atomic_end(&builder);
  make_plain(module, sum);
}

void expand_parallel(Function *function)
{
  Module *module = function->module;
  InstrList instrs = module->host->has_openmp ? all_instrs(&module->arena, function) : (InstrList){0};
  for_each (instr, instrs) {
    if (instr->launcher) {
      Builder builder = builder_before(module, instr);
      build_launch(&builder, instr, direct_callee(instr), operand_of(instr, 1));
      remove_instr(instr);
    } else if (instr->access.is_sum) {
      expand_sum(module, instr);
    } else if (instr->is_phantom) {
      remove_instr(instr);
    } else if (is_swap(instr)) {
      instr->writes = NULL;
      redirect_call(instr,
                    carried_function(module, generic_name(module, "swap_atomically", operand_of(instr, 2)->type)));
    }
  }
}
