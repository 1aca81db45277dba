/* The order of the analyses and transforms for one differentiable function. */
#include "derive.h"

#include "ad/entry.h"
#include "ad/export.h"
#include "ad/linearize.h"
#include "ad/reverse.h"
#include "checkpoint/checkpoint.h"
#include "copies/copies.h"
#include "diagnose/dump_activity.h"
#include "diagnose/refuse.h"
#include "diagnose/warn.h"
#include "ir/clone.h"
#include "lanes/lanes.h"
#include "lanes/trace.h"
#include "loops/loops.h"
#include "parallel/parallel.h"
#include "remark.h"
#include "rules/rules.h"
#include "runtime/own_contracts.h"
#include "shape/shape.h"
#include "stage.h"
#include "sweep/dump.h"
#include "units/callbacks.h"
#include "units/units.h"

static const Parameter *describe_parameters(Arena *arena, const Request *request)
{
  const Function *primal = request->primal;
  Parameter *parameters = arena_array(arena, Parameter, primal->body->parameters.count);
  for (unsigned i = 0; i < primal->body->parameters.count; i++) {
    ParameterRole role = request->roles[i];
    bool is_restrict = i < 64 && (primal->restrict_parameters >> i & 1);
    parameters[i].is_listed = has_companion(role, request->result);
    parameters[i].is_const = request->offer && role == ROLE_LISTED && request->offer->entries->points_to_const[i];
    parameters[i].is_private = is_restrict || is_by_value(role);
  }
  return parameters;
}

static const Shadows *analyze(Program *program)
{
  for_each (procedure, program->procedures)
    gather_slots(procedure->copy);
  mark_teams(program);
  time_instructions(program);
  const PointsTo *points_to = find_points_to(program);
  if (spell_out_copies(points_to)) {
    time_instructions(program);
    points_to = find_points_to(program);
  }
  return find_shadows(find_activity(find_cells(points_to)));
}

static void improve_linearized(Function *function)
{
  finish_stage(function, "linearizing");
  tidy(function);
  if (is_enabled(function->module, OPTIMIZE_VERSION) && !function->is_light && version_on_shadows(function))
    tidy(function);
  finish_stage(function, "tidying");
}

static void finish(Function *function)
{
  tidy(function);
  launch_teams(function);
  seal_addresses(function);
  expand_stops(function);
}

static Derivation begin_derivation(const Shadows *shadows, Regions regions, bool is_adjoint)
{
  Map empty = {.arena = shadows->activity->program->arena};
  return (Derivation){shadows, regions, is_adjoint, .variants = empty, .static_offsets = empty};
}

static Value *linearize_all(Derivation *derivation, const Request *request, Function *derivative)
{
  Value *context = request->offer ? linearize_entry_point(derivation, request->offer, derivative)
                                  : linearize_primal(derivation, request, derivative);
  linearize_callees(derivation);
  derivative->is_light = request->trace || (request->offer && request->offer->is_light);
  improve_linearized(derivative);
  for_each (callee, derivation->callees) {
    callee->is_light = derivative->is_light;
    improve_linearized(callee);
  }
  return context;
}

static void derive_tangent(Derivation derivation, const Request *request)
{
  derivation.is_structural = request->is_structural;
  derivation.trace = request->trace;
  Value *context = linearize_all(&derivation, request, request->tangent);
  FunctionList functions = derivation.callees;
  list_push(derivation.variants.arena, functions, request->tangent);
  for_each (function, functions)
    finish(function);
  if (derivation.lanes)
    widen_tangents(functions, derivation.lanes);
  if (!request->offer)
    open_context(&derivation, request->tangent, context);
}

static bool holds_callee(const Derivation *derivation, const Instr *instr)
{
  for_each_owned_block (block, instr)
    for_each_instr (inner, block)
      if (holds_callee(derivation, inner))
        return true;
  return called_function(instr) && map_get(&derivation->variants, called_function(instr));
}

/* What is written before the first callee runs cannot overwrite what one loads. Nor can the store of the result's
   tangent, which has no region. A half has no outermost sweep, so there its own loads count too. */
static WriteSet find_writes_for_callees(const Derivation *derivation, const Function *adjoint)
{
  WriteSet writes = {0};
  bool has_begun = is_halved(derivation->shadows->activity->program);
  for_each_instr (instr, adjoint->body) {
    has_begun = has_begun || holds_callee(derivation, instr);
    if (has_begun && !(instr->op == OP_STORE && instr->is_linear && !instr->access.region))
      add_nested_writes(derivation->variants.arena, &writes, instr);
  }
  return writes;
}

static void derive_adjoint(Derivation derivation, const Request *request, RegionPool *regions)
{
  Arena *arena = derivation.variants.arena;
  Function *adjoint = request->adjoint;
  adjoint->has_checkpoints = derivation.checkpointing && !request->reverse;
  if (!request->offer && adjoint != request->spare)
    require_repeatable_imports(&derivation);
  Value *context = linearize_all(&derivation, request, adjoint);
  Reversal reversal = {arena, regions, derivation.regions.callers_shadow, .callees.arena = arena,
                       .linearized.arena = arena};
  reversal.everything = find_writes_for_callees(&derivation, adjoint);

  LIST_OF(Sweep *) sweeps = {0};
  if (request->offer)
    begin_halves(request->offer->entries);
  list_push(arena, sweeps, begin_sweep(&reversal, adjoint, context, !is_halved(derivation.shadows->activity->program)));
  if (request->reverse)
    list_last(sweeps)->reverse = request->reverse;
  for_each (callee, derivation.callees) {
    list_push(arena, sweeps, begin_sweep(&reversal, callee, callee->body->parameters.items[0], false));
    map_put(&reversal.callees, callee, list_last(sweeps));
    const Procedure *procedure = map_get(&derivation.variants, callee);
    list_last(sweeps)->is_in_team = procedure && procedure->is_in_team && !procedure->is_relayed;
  }
  for_each (sweep, sweeps)
    copy_repeated_callees(&reversal, sweep->forward);
  for_each (sweep, sweeps) {
    add_imported_sweeps(&reversal, sweep->forward);
    reverse_sweep(sweep);
    call_forward_halves(sweep->forward);
    sweep->reverse->is_light = adjoint->is_light;
    dump_tape(sweep);
    if (!sweep->is_outermost)
      add_record_contracts(sweep->forward, sweep->reverse);
  }
  for_each (function, reversal.repeated)
    call_forward_halves(function);
  place_claims(&derivation, &reversal);
  for_each (sweep, sweeps) {
    finish(sweep->forward);
    if (!sweep->is_outermost)
      finish(sweep->reverse);
  }
  for_each (function, reversal.repeated)
    finish(function);
  if (request->offer)
    finish_halves(request->offer->entries, sweeps.items[0]);
  else if (!request->reverse)
    open_context(&derivation, adjoint, context);
}

/* Returns whether the rules and the checkpoints serve this mode. */
static bool prepare_derivation(Derivation *derivation, const Request *request, Supplier *supplier)
{
  const Function *derivative = derivation->is_adjoint ? request->adjoint : request->tangent;
  Diagnostic refusal;
  derivation->supplier = supplier;
  if (!derivative || (check_rules(derivation, &refusal) && check_teams(derivation, &refusal) &&
                      (!derivation->is_adjoint || plan_checkpoints(derivation, &refusal))))
    return derivative != NULL;
  if (derivative != request->spare)
    derivative->module->host->report(&refusal);
  return false;
}

/* Returns whether the tangent can be made. */
static bool choose_lanes(Derivation *tangent, const Request *request)
{
  Diagnostic refusal;
  if (!request->lanes || can_carry_lanes(tangent->shadows, &refusal))
    tangent->lanes = request->lanes;
  else if (request->lanes_used)
    *request->lanes_used = 1;
  else
    request->tangent->module->host->report(&refusal);
  return tangent->lanes == request->lanes || request->lanes_used;
}

static void derive_program(Program *program, const Request *request, Supplier *supplier, bool is_repeated)
{
  Module *module = program->module;
  if (request->ignores_checkpoints)
    unmark_checkpoints(program);
  const Shadows *shadows = analyze(program);
  if (module->host->activity_dump)
    dump_activity(module->host->activity_dump, shadows);
  bool is_spare = request->spare && !(request->tangent && request->adjoint) &&
                  (request->spare == request->tangent || request->spare == request->adjoint);
  if (is_spare ? is_wrong(shadows) : refuse_if_wrong(shadows))
    return;
  if (request->trace && !can_trace(shadows)) {
    request->trace->is_blocked = true;
    return;
  }
  if (!is_repeated && !request->offer)
    warn_if_unintended(shadows);
  RegionPool pool = {module, 0};
  Regions regions = assign_regions(shadows, &pool);
  share_regions(&regions);
  Derivation tangent = begin_derivation(shadows, regions, false), adjoint = begin_derivation(shadows, regions, true);
  if (prepare_derivation(&tangent, request, supplier) && choose_lanes(&tangent, request))
    derive_tangent(tangent, request);
  else if (request->tangent && request->tangent != request->spare)
    return;
  if (prepare_derivation(&adjoint, request, supplier))
    derive_adjoint(adjoint, request, &pool);
}

static void derive_modes(const Request *request, Supplier *supplier, bool is_repeated);

/* The one that is used goes first. One cause gives one error, or one warning. */
static void derive_apart(const Request *request, Supplier *supplier)
{
  Request modes[] = {*request, *request};
  bool is_adjoint_first = request->spare == request->tangent;
  modes[is_adjoint_first].adjoint = modes[!is_adjoint_first].tangent = NULL;
  derive_modes(&modes[0], supplier, false);
  if ((is_adjoint_first ? request->adjoint : request->tangent)->body)
    derive_modes(&modes[1], supplier, true);
}

/* The two modes share one analysis, unless one of them takes a callee's body where the other takes its rule. */
static void derive_modes(const Request *request, Supplier *supplier, bool is_repeated)
{
  Arena arena = {0};
  Module *module = request->primal->module;
  Program program = {module,
                     &arena,
                     .parameters = describe_parameters(&arena, request),
                     .has_listed_result = request->result != RESULT_CONSTANT,
                     .is_exported = request->offer != NULL,
                     .is_split = request->reverse != NULL,
                     .is_solitary = !is_one_sweep(request),
                     .is_named = request->named != NULL,
                     .reached = &supplier->reached};
  gather_procedures(&program, request->primal);
  defer_to_own_rules(&program);
  resolve_indirect_calls(&program, supplier);
  dispatch_indirect_calls(&program, request->offer && request->offer->dispatches);
  if (request->offer)
    request->offer->has_indirect_calls = has_indirect_calls(&program);
  if (request->tangent && request->adjoint && (needs_bodies(&program, false) || needs_bodies(&program, true))) {
    derive_apart(request, supplier);
  } else {
    use_bodies(&program, supplier, request->adjoint != NULL);
    derive_program(&program, request, supplier, is_repeated);
  }
  arena_free(&arena);
}

/* An entry point treats a callback as unknown code if that will do, since a logger's file may lack the plugin. */
void derive(const Request *request, Supplier *supplier)
{
  bool is_generated = !request->primal->symbol->origin; /* then the user has had its warnings */
  derive_modes(request, supplier, is_generated || request->is_repeated);
  Export *offer = request->offer;
  if (offer && offer->has_indirect_calls && !request->tangent->body) {
    offer->dispatches = true;
    offer->reason = NULL;
    derive_modes(request, supplier, true);
  }
}
