/* Find the closures, choose what to specialize, and write the choices down as edits. */
#include "closure/choices.h"

#include "host.h"

typedef struct Planner {
  Chooser *chooser;
  Arena *arena;
  Map versions, is_tagged; /* by kind; a set of functions */
  ClosurePlan plan;
} Planner;

static Version *version_of(Planner *planner, const Instance *instance)
{
  Version *version = map_get(&planner->versions, choice_of(planner->chooser, instance)->kind);
  if (!version) {
    version = arena_new(planner->arena, Version);
    map_put(&planner->versions, choice_of(planner->chooser, instance)->kind, version);
  }
  return version;
}

static void add_edit(Planner *planner, Version *version, const Call *call)
{
  CallEdit edit = {.statement = call->instr->origin};
  bool is_change = !direct_callee(call->instr);
  unsigned closures = 0;
  for_each (callee, call->callees) {
    const Version *clone =
        is_specialized(planner->chooser, callee.instance) ? version_of(planner, callee.instance) : NULL;
    list_push(planner->arena, edit.targets, (DirectTarget){callee.function, callee.is_closure, clone});
    is_change |= clone != NULL;
    closures += callee.is_closure;
  }
  for_each (callee, call->callees)
    if (closures > 1 && callee.is_closure && map_add(&planner->is_tagged, callee.function))
      list_push(planner->arena, planner->plan.tagged, callee.function);
  if (is_change)
    list_push(planner->arena, version->edits, edit);
}

static void add_version(Planner *planner, const Instance *instance)
{
  Version *version = version_of(planner, instance);
  if (version->function)
    return;
  version->function = instance->subject->function;
  version->is_clone =
      is_specialized(planner->chooser, instance) &&
      map_get(&planner->chooser->in_place, instance->subject) != choice_of(planner->chooser, instance)->kind;
  list_push(planner->arena, planner->plan.versions, version);
  for_each (call, instance->calls)
    if (is_edited(planner->chooser, instance, call))
      add_edit(planner, version, call);
}

static ClosurePlan write_plan(Chooser *chooser)
{
  Map empty = {.arena = chooser->finder->arena};
  Planner planner = {chooser, &chooser->finder->module->arena, .versions = empty, .is_tagged = empty};
  for_each (instance, chooser->running)
    if (choice_of(chooser, instance)->is_written)
      add_version(&planner, instance);
  for_each (nested, chooser->nested)
    if (!map_get(&chooser->kept, nested))
      list_push(planner.arena, planner.plan.without_trampoline, nested);
  return planner.plan;
}

ClosurePlan plan_closures(Module *module, const ClosureRequest *request)
{
  Arena arena = {0};
  Map empty = {.arena = &arena};
  Finder finder = {module,
                   &arena,
                   .host = request->host,
                   .layouts = {empty, empty},
                   .pool = empty,
                   .subject_of = empty,
                   .instance_of = empty,
                   .constants = empty};
  find_closures(&finder, request);
  Chooser chooser = {&finder, request, .choices = empty, .kept = empty};
  make_choices(&chooser);
  if (module->host->remark)
    explain_choices(&chooser);
  ClosurePlan plan = write_plan(&chooser);
  arena_free(&finder.scratch);
  arena_free(&arena);
  return plan;
}
