/* Choose the clones, and the trampolines to remove.

   A trampoline stays if its closure escapes in an instance that runs, or reaches a call that is not edited. An instance
   that gets no clone runs as the general form: what was found about it still holds, but its calls stay indirect. Each
   such choice can lead to others, and none is taken back, so they are made again until they settle. */
#include "closure/choices.h"

/* In statements. A small unit has the budget of one of this size. */
enum { SMALLEST_UNIT = 10000 };

/* A longer chain of comparisons is slower than an indirect call. */
enum { MOST_TESTS = 8 };

Choice *choice_of(Chooser *chooser, const Instance *instance)
{
  return map_entry(&chooser->choices, instance, sizeof(Choice));
}

static void add_functions(Arena *arena, FunctionList *functions, const Pointer *pointer, bool only_closures)
{
  for (unsigned i = 0; i < pointer->count; i++) {
    Function *function = referred_function(pointer->referents[i]);
    if (function && (pointer->referents[i].is_closure || !only_closures) && !is_one_of(*functions, function))
      list_push(arena, *functions, function);
  }
}

FunctionList functions_given_to(Arena *arena, const Instance *instance, bool only_closures)
{
  FunctionList functions = {0};
  for (unsigned i = 0; instance->arguments && i < instance->subject->function->body->parameters.count; i++)
    add_functions(arena, &functions, instance->arguments[i], only_closures);
  for_each (contents, instance->input)
    for (unsigned i = 0; i < contents->layout->count; i++)
      add_functions(arena, &functions, contents->cells[i], only_closures);
  return functions;
}

/* Edits. */

static bool is_general(const Instance *instance)
{
  return instance == instance->subject->general;
}

static bool wants_version(Chooser *chooser, const Instance *instance)
{
  return instance && !is_general(instance) && choice_of(chooser, instance)->is_useful &&
         !choice_of(chooser, instance)->why_rejected;
}

bool is_specialized(Chooser *chooser, const Instance *instance)
{
  const Instance *general = instance ? instance->subject->general : NULL;
  return wants_version(chooser, instance) && choice_of(chooser, instance)->kind != choice_of(chooser, general)->kind;
}

bool is_edited(Chooser *chooser, const Instance *instance, const Call *call)
{
  bool is_needed = false;
  for_each (callee, call->callees) {
    /* GCC takes a real trampoline's address to point to no data, so no chain may be computed from it. */
    if (callee.is_closure && map_get(&chooser->kept, callee.function))
      return false;
    is_needed |= callee.is_closure || wants_version(chooser, callee.instance);
  }
  if (is_needed || call->why_unknown)
    return is_needed;
  return !chooser->request->only_trampolines && !direct_callee(call->instr) && call->callees.count <= MOST_TESTS &&
         (call->callees.count || !is_general(instance));
}

static void find_useful(Chooser *chooser)
{
  InstanceList work = {0};
  for_each (instance, chooser->finder->instances) {
    choice_of(chooser, instance)->is_useful = false;
    list_push(&chooser->finder->scratch, work, instance);
  }
  while (work.count) {
    Instance *instance = list_pop(work);
    Choice *choice = choice_of(chooser, instance);
    for_each (call, instance->calls)
      if (!choice->is_useful && is_edited(chooser, instance, call)) {
        choice->is_useful = true;
        for_each (caller, instance->callers)
          list_push(&chooser->finder->scratch, work, caller);
      }
  }
}

/* What runs. */

/* A reason that only follows from another gives way to a cause. */
static void keep_trampoline(Chooser *chooser, Function *nested, const Instr *instr, const char *how, bool is_cause)
{
  Keeping *keeping = map_entry(&chooser->kept, nested, sizeof *keeping);
  chooser->changed |= !keeping->how;
  if (!keeping->how || (is_cause && !keeping->is_cause))
    *keeping = (Keeping){instr->location, how, is_cause};
}

/* An instance is listed again when it turns out to be written. */
static void note_running(Chooser *chooser, Instance *instance, bool is_written)
{
  Choice *choice = choice_of(chooser, instance);
  if (!choice->runs || (is_written && !choice->is_written))
    list_push(chooser->finder->arena, chooser->running, instance);
  choice->runs = true;
  choice->is_written |= is_written;
}

static void note_leaks(Chooser *chooser, const Instance *instance, bool is_returned);

/* It may be called by code that is not followed. */
static void expose(Chooser *chooser, const Function *function)
{
  const Subject *subject = map_get(&chooser->finder->subject_of, function);
  if (!subject || !subject->general || choice_of(chooser, subject->general)->is_exposed)
    return;
  choice_of(chooser, subject->general)->is_exposed = true;
  note_running(chooser, subject->general, true);
  note_leaks(chooser, subject->general, true);
}

static void note_leaks(Chooser *chooser, const Instance *instance, bool is_returned)
{
  for_each (leak, instance->leaks)
    if (leak.is_returned == is_returned && leak.is_closure)
      keep_trampoline(chooser, leak.function, leak.instr, leak.how, leak.how != escapes_elsewhere);
    else if (leak.is_returned == is_returned)
      expose(chooser, leak.function);
}

static void reject(Chooser *chooser, const Instance *instance, const char *why)
{
  choice_of(chooser, instance)->why_rejected = why;
  chooser->changed = true;
}

static void run_callee(Chooser *chooser, const Instance *caller, const Call *call, Callee callee)
{
  bool is_direct = is_edited(chooser, caller, call);
  if (callee.is_closure && !is_direct)
    keep_trampoline(chooser, callee.function, call->instr, "shares a call with a closure that has one", false);
  if (!callee.instance) {
    expose(chooser, callee.function);
    return;
  }
  Subject *subject = callee.instance->subject;
  const Choice *choice = choice_of(chooser, callee.instance);
  bool is_clone = is_direct && is_specialized(chooser, callee.instance);
  if (is_clone && subject->traits.why_not_specialized)
    reject(chooser, callee.instance, subject->traits.why_not_specialized);
  note_running(chooser, callee.instance, is_clone && choice_of(chooser, caller)->is_written);
  if (!is_clone)
    note_running(chooser, subject->general, true);
  if (!choice->is_useful || (is_direct && !choice->why_rejected))
    return;
  FunctionList given = functions_given_to(&chooser->finder->scratch, callee.instance, false);
  const char *why = choice->why_rejected ? choice->why_rejected : "is called indirectly";
  for_each (function, given)
    if (function->is_nested)
      keep_trampoline(chooser, function, call->instr, passed_to(chooser->finder, subject->function, why),
                      choice->why_rejected != NULL);
    else
      expose(chooser, function);
}

static bool has_unknown_caller(const Finder *finder, const Subject *subject)
{
  for_each (user, subject->traits.users) {
    const Subject *known = map_get(&finder->subject_of, user);
    if (!known || !known->general)
      return true;
  }
  return subject->traits.is_visible;
}

static void find_running(Chooser *chooser)
{
  chooser->running.count = 0;
  for_each (instance, chooser->finder->instances) {
    Choice *choice = choice_of(chooser, instance);
    choice->runs = choice->is_written = choice->is_exposed = false;
  }
  for_each (subject, chooser->finder->subjects)
    if (has_unknown_caller(chooser->finder, subject) || map_get(&chooser->kept, subject->function))
      expose(chooser, subject->function);
  for_each (instance, chooser->running) {
    note_leaks(chooser, instance, false);
    for_each (call, instance->calls)
      for_each (callee, call->callees)
        run_callee(chooser, instance, call, callee);
  }
}

/* The budget. */

/* Where the general form does not run, one kind takes its place and needs no clone. Clones that remove trampolines
   are paid for first. */
static void spend_budget(Chooser *chooser)
{
  const ClosureRequest *request = chooser->request;
  uint64_t left = (request->unit_size > SMALLEST_UNIT ? request->unit_size : SMALLEST_UNIT) * request->growth / 100;
  Arena *scratch = &chooser->finder->scratch;
  Map paid = {.arena = scratch};
  chooser->in_place = (Map){.arena = chooser->finder->arena};
  for (int has_closures = 1; has_closures >= 0; has_closures--)
    for_each (instance, chooser->running) {
      const Choice *choice = choice_of(chooser, instance);
      if (!choice->is_written || !is_specialized(chooser, instance) || map_get(&paid, choice->kind) ||
          (functions_given_to(scratch, instance, true).count > 0) != has_closures)
        continue;
      const Subject *subject = instance->subject;
      bool is_in_place = !choice_of(chooser, subject->general)->runs && !map_get(&chooser->in_place, subject);
      if (is_in_place) {
        map_put(&chooser->in_place, subject, choice->kind);
        map_add(&paid, choice->kind);
      } else if (!subject->traits.can_clone) {
        reject(chooser, instance, "cannot be copied, since a nested function or a table names one of its labels");
      } else if (subject->traits.size > left) {
        reject(chooser, instance, "does not fit the budget that 'closure-growth' sets");
      } else {
        left -= subject->traits.size;
        map_add(&paid, choice->kind);
      }
    }
}

static void list_nested(Chooser *chooser)
{
  Finder *finder = chooser->finder;
  Map seen = {.arena = &finder->scratch};
  for_each (subject, finder->subjects)
    for_each (block, subject->order)
      for_each_instr (instr, block) {
        Function *nested = called_function(instr) ? finder->host->trampoline_of(instr) : NULL;
        if (nested && map_add(&seen, nested))
          list_push(finder->arena, chooser->nested, nested);
        if (nested && !subject->general)
          keep_trampoline(chooser, nested, instr,
                          arena_printf(finder->arena, "is named in '%s', which %s", subject->function->symbol->name,
                                       why_not_followed(finder, subject)),
                          true);
      }
}

void make_choices(Chooser *chooser)
{
  list_nested(chooser);
  do {
    chooser->changed = false;
    find_useful(chooser);
    find_kinds(chooser);
    find_running(chooser);
    if (!chooser->changed)
      spend_budget(chooser);
    arena_free(&chooser->finder->scratch);
  } while (chooser->changed);
}
