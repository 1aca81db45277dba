/* Bring each function that a derivative needs into shape, callees first, and then derive it.

   A call of a derivative is a call like any other: its body is generated when a caller first needs it, so higher
   orders are the same pipeline run again. */
#include "passes.h"

#include "carried/carried.h"
#include "checkpoint/checkpoint.h"
#include "derive.h"
#include "diagnose/bounds.h"
#include "ir/clone.h"
#include "jumps/jumps.h"
#include "lanes/lanes.h"
#include "loops/loops.h"
#include "modes/modes.h"
#include "parallel/parallel.h"
#include "remark.h"
#include "runtime/runtime.h"
#include "shape/known.h"
#include "shape/reads.h"
#include "shape/shape.h"
#include "stage.h"
#include "units/callbacks.h"
#include "units/units.h"

enum { MOST_INLINING_ROUNDS = 8 };

typedef struct Progress {
  bool is_started, is_finished, is_recursive;
  Block *weak_body;       /* of a primal that the linker may replace */
  const Request *request; /* of a derivative */
  Function *taping;       /* of an adjoint with checkpoints: one with none */
  FunctionList callees;   /* all that it has named, inlined or not */
} Progress;

typedef struct Pipeline {
  Arena arena;
  Map progress;
  Map derived; /* a set of requests */
  FunctionList refused;
  bool has_failed; /* some function is past the bounds, so nothing more is derived */
} Pipeline;

static Progress *progress_of(Pipeline *pipeline, const Function *function)
{
  return map_entry(&pipeline->progress, function, sizeof(Progress));
}

static FunctionList derivatives_in(Pipeline *pipeline, const Request *request)
{
  FunctionList derivatives = {0};
  const Export *offer = request->offer;
  Function *all[] = {request->tangent, request->adjoint, request->named, offer ? offer->entries->pullback : NULL,
                     offer ? offer->refusal : NULL};
  for (unsigned i = 0; i < countof(all); i++)
    if (all[i])
      list_push(&pipeline->arena, derivatives, all[i]);
  return derivatives;
}

static void prepare(Pipeline *pipeline, Function *function);

/* The analyses cannot follow memory through a checkpoint, so a derivative of an adjoint keeps every step. */
static Function *without_checkpoints(Pipeline *pipeline, Function *adjoint)
{
  Progress *progress = progress_of(pipeline, adjoint);
  if (progress->taping)
    return progress->taping;
  Request *request = arena_new(&pipeline->arena, Request);
  *request = *progress->request;
  Function *taping = progress->taping = new_variant(request->primal, "adjoint");
  taping->is_derivative = request->ignores_checkpoints = request->is_repeated = true;
  request->tangent = NULL;
  request->spare = NULL;
  *(request->named ? &request->named : &request->adjoint) = taping;
  progress_of(pipeline, taping)->request = request;
  prepare(pipeline, taping);
  return taping;
}

static void prepare_callees(Pipeline *pipeline, Function *function)
{
  for_each_nested (instr, function->body) {
    use_stand_in(instr);
    Function *callee = called_function(instr);
    if (!callee)
      continue;
    prepare(pipeline, callee);
    if (callee->has_checkpoints && progress_of(pipeline, callee)->request) {
      remark_missed(function->module, instr->location, "a derivative of this call ignores its checkpoints");
      callee = without_checkpoints(pipeline, callee);
      instr->operands.items[0] = callee->symbol->address;
    }
    list_push(&pipeline->arena, progress_of(pipeline, function)->callees, callee);
    function->has_region |= callee->has_region;
  }
}

/* Inlining can make an indirect call direct, which is why it repeats. */
static bool bring_into_shape(Pipeline *pipeline, Function *function)
{
  function->module->host->lift(function);
  finish_stage(function, "lifting");
  if (refuse_if_too_large(function))
    return false;
  find_forks(function);
  if (confine_jumps(function))
    finish_stage(function, "confining jumps");
  structure(function);
  if (refuse_if_too_large(function))
    return false;
  mark_checkpoints(function);
  finish_stage(function, "nesting");
  stage_reads(function);
  promote(function);
  for (unsigned round = 0;; round++) {
    tidy(function);
    if (find_atomics(function))
      tidy(function);
    replace_known_calls(function);
    prepare_callees(pipeline, function);
    if (round == MOST_INLINING_ROUNDS || !inline_calls(function))
      break;
  }
  finish_stage(function, "shaping");
  return true;
}

static void mark_reached(Pipeline *pipeline, Map *reached, const Function *function)
{
  if (!map_add(reached, function))
    return;
  if (function->model)
    mark_reached(pipeline, reached, function->model);
  for_each (callee, progress_of(pipeline, function)->callees)
    mark_reached(pipeline, reached, callee);
}

typedef struct PipelineSupplier {
  Supplier base;
  Pipeline *pipeline;
} PipelineSupplier;

static void supply(Supplier *supplier, Function *function)
{
  Pipeline *pipeline = ((PipelineSupplier *)supplier)->pipeline;
  prepare(pipeline, function);
  mark_reached(pipeline, &supplier->reached, function);
}

/* One cause gives one error. */
static bool calls_refused(const Pipeline *pipeline, const Map *reached)
{
  for_each (derivative, pipeline->refused)
    if (map_get(reached, derivative))
      return true;
  return false;
}

/* A primal that is still being prepared has called its own derivative, which then stays unknown code. */
static void derive_once(Pipeline *pipeline, const Request *request)
{
  prepare(pipeline, request->primal);
  Progress *progress = progress_of(pipeline, request->primal);
  if (!progress->is_finished || pipeline->has_failed || !map_add(&pipeline->derived, request))
    return;
  PipelineSupplier supplier = {{supply, {.arena = &pipeline->arena}}, pipeline};
  supply(&supplier.base, request->primal);
  if (request->primal->body && !calls_refused(pipeline, &supplier.base.reached))
    (request->named ? make_named : derive)(request, &supplier.base);
  FunctionList derivatives = derivatives_in(pipeline, request);
  for_each (derivative, derivatives)
    if (!derivative->body)
      list_push(&pipeline->arena, pipeline->refused, derivative);
}

/* The linker may replace a weak primal, so its body serves for its own derivatives and for no caller. */
static void serve(Pipeline *pipeline, const Request *request)
{
  Function *primal = request->primal;
  Progress *progress = progress_of(pipeline, primal);
  bool is_weak = !primal->can_lift && !progress->request;
  if (is_weak) {
    primal->can_lift = true;
    primal->body = progress->weak_body;
  }
  derive_once(pipeline, request);
  if (is_weak) {
    primal->can_lift = primal->is_settled = false;
    progress->weak_body = primal->body;
    primal->body = NULL;
  }
}

static void offer(Pipeline *pipeline, const Request *request)
{
  bool had_failed = pipeline->has_failed;
  begin_export(request->primal->module, request->offer);
  if (!withhold_if_long(request->primal, request->offer))
    serve(pipeline, request);
  end_export(request->primal, request->offer);
  pipeline->has_failed = had_failed;
}

static void prepare(Pipeline *pipeline, Function *function)
{
  Progress *progress = progress_of(pipeline, function);
  attach_library_rules(function);
  progress->is_recursive |= progress->is_started && !progress->is_finished;
  /* A model of `qsort` is in shape already, but may call the user's comparison. */
  if (!function->can_lift && !progress->request && function->body && !progress->is_finished) {
    progress->is_finished = true;
    prepare_callees(pipeline, function);
  }
  if (progress->is_started || !(function->can_lift || progress->request))
    return;
  progress->is_started = true;
  if (progress->request) {
    list_push(&pipeline->arena, progress->callees, progress->request->primal);
    serve(pipeline, progress->request);
    keep_rounding(function);
  } else if (!bring_into_shape(pipeline, function)) {
    function->body = NULL;
    pipeline->has_failed = true;
  }
  progress->is_finished = true;
  function->is_settled = function->body && !progress->is_recursive && !function->is_sealed;
}

static void collect_generated(Module *module, Map *seen, FunctionList *generated, Function *function)
{
  if (!function->body || !map_add(seen, function))
    return;
  list_push(&module->arena, *generated, function);
  if (function->verbatim.count) {
    function->blocks = function->verbatim;
    function->body = function->blocks.items[0];
  }
  expand_parallel(function);
  if (function->is_carried) {
    finish_carried(function);
  } else if (!function->blocks.count && !function->is_piece) {
    (function->lane_loops.count ? speed_up_lanes : speed_up_loops)(function);
    cut_into_pieces(function);
  }
  finish_stage(function, "differentiating");
  InstrList instrs = all_instrs(seen->arena, function);
  for_each (instr, instrs)
    for_each (operand, instr->operands) {
      Function *named = operand->symbol && !operand->symbol->origin ? operand->symbol->function : NULL;
      if (!named)
        continue;
      /* A region's verbatim blocks may call what the simplifier took out of its nested body. */
      module->host->lift(named);
      collect_generated(module, seen, generated, named);
    }
  FunctionList companions = runtime_companions(function);
  for_each (companion, companions)
    collect_generated(module, seen, generated, companion);
}

FunctionList differentiate(Module *module, const Request *requests, unsigned count)
{
  Pipeline pipeline = {.progress.arena = &pipeline.arena, .derived.arena = &pipeline.arena};
  for (const Request *request = requests; request != requests + count && !request->offer; request++) {
    request->primal->is_primal = true;
    FunctionList derivatives = derivatives_in(&pipeline, request);
    for_each (derivative, derivatives) {
      derivative->is_derivative = true;
      progress_of(&pipeline, derivative)->request = request;
    }
  }
  for (unsigned i = 0; i < count; i++)
    (requests[i].offer ? offer : serve)(&pipeline, &requests[i]);
  FunctionList generated = {0};
  Map seen = {.arena = &pipeline.arena};
  ExportList callbacks = {0};
  for (unsigned i = 0; i < count; i++) {
    if (requests[i].offer && requests[i].offer->callback)
      list_push(&pipeline.arena, callbacks, requests[i].offer);
    FunctionList derivatives = derivatives_in(&pipeline, &requests[i]);
    for_each (derivative, derivatives)
      collect_generated(module, &seen, &generated, derivative);
  }
  for (unsigned is_destructor = 0; is_destructor < 2 && callbacks.count; is_destructor++)
    collect_generated(module, &seen, &generated, make_registration(module, callbacks, is_destructor));
  arena_free(&pipeline.arena);
  return generated;
}

void release_module(Module *module)
{
  const_release(module);
  arena_free(&module->arena);
}
