/* Choose the clones, and the trampolines to remove.

   A trampoline stays if its closure escapes in an instance that runs, or reaches a call that is not edited. An instance
   that gets no clone runs as the general form: what was found about it still holds, but its calls stay indirect. Each
   such choice can lead to others, and none is taken back, so they are made again until they settle. */
#include "closure/choices.h"

#include "closure/intern.h"

#include <stdlib.h>

/* In statements. A small unit has the budget of one of this size. */
enum { SMALLEST_UNIT = 10000 };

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

static bool wants_clone(Chooser *chooser, const Instance *instance)
{
  return instance && !is_general(instance) && choice_of(chooser, instance)->is_useful &&
         !choice_of(chooser, instance)->why_rejected;
}

bool is_cloned(Chooser *chooser, const Instance *instance)
{
  const Instance *general = instance ? instance->subject->general : NULL;
  return wants_clone(chooser, instance) && choice_of(chooser, instance)->kind != choice_of(chooser, general)->kind;
}

bool is_edited(Chooser *chooser, const Instance *instance, const Call *call)
{
  unsigned closures = 0, kept = 0;
  bool leads_to_clone = false;
  for_each (callee, call->callees) {
    closures += callee.is_closure;
    kept += callee.is_closure && map_get(&chooser->kept, callee.function);
    leads_to_clone |= wants_clone(chooser, callee.instance);
  }
  /* A trampoline has no room for the tag that would tell it from another closure. */
  if (call->why_unknown || (closures > 1 && kept))
    return false;
  if (leads_to_clone || closures > kept)
    return true;
  return !chooser->request->only_trampolines && !direct_callee(call->instr) &&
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

/* Kinds. All instances of a function start as one, which is split until callers agree with their callees. */

static int compare_words(const void *left, const void *right)
{
  uintptr_t a = *(const uintptr_t *)left, b = *(const uintptr_t *)right;
  return (a > b) - (a < b);
}

/* Null for a call that stays as it is. */
static const void *kind_of_edit(Chooser *chooser, Map *pool, const Instance *instance, const Call *call)
{
  if (!is_edited(chooser, instance, call))
    return NULL;
  uintptr_t words[1 + MOST_REFERENTS] = {(uintptr_t)call->instr};
  bool is_change = !direct_callee(call->instr);
  for_each (callee, call->callees) {
    bool is_clone = is_cloned(chooser, callee.instance);
    words[1 + callee_at] = (uintptr_t)(is_clone ? choice_of(chooser, callee.instance)->kind : callee.function);
    is_change |= is_clone;
  }
  return is_change ? intern(pool, words, (1 + call->callees.count) * sizeof *words) : NULL;
}

static const void *refine_kind(Chooser *chooser, Map *pool, const Instance *instance)
{
  LIST_OF(uintptr_t) words = {0};
  list_push(pool->arena, words, (uintptr_t)choice_of(chooser, instance)->kind);
  for_each (call, instance->calls) {
    const void *edit = kind_of_edit(chooser, pool, instance, call);
    if (edit)
      list_push(pool->arena, words, (uintptr_t)edit);
  }
  qsort(words.items + 1, words.count - 1, sizeof *words.items, compare_words);
  return intern(pool, words.items, words.count * sizeof *words.items);
}

/* A kind is named by its first instance. */
static void find_kinds(Chooser *chooser)
{
  InstanceList instances = chooser->finder->instances;
  for_each (instance, instances)
    choice_of(chooser, instance)->kind = instance->subject;
  for (bool changed = true; changed;) {
    Arena scratch = {0};
    Map pool = {.arena = &scratch}, first_of = {.arena = &scratch};
    const void **kinds = arena_array(&scratch, const void *, instances.count);
    for_each (instance, instances) {
      const void *refined = refine_kind(chooser, &pool, instance);
      if (!map_get(&first_of, refined))
        map_put(&first_of, refined, instance);
      kinds[instance_at] = map_get(&first_of, refined);
    }
    changed = false;
    for_each (instance, instances) {
      changed |= choice_of(chooser, instance)->kind != kinds[instance_at];
      choice_of(chooser, instance)->kind = kinds[instance_at];
    }
    arena_free(&scratch);
  }
}

/* What runs. */

static void keep_trampoline(Chooser *chooser, Function *nested, const Instr *instr, const char *how)
{
  if (map_get(&chooser->kept, nested))
    return;
  Leak *leak = arena_new(chooser->finder->arena, Leak);
  *leak = (Leak){nested, true, false, instr, how};
  map_put(&chooser->kept, nested, leak);
  chooser->changed = true;
}

static void keep_leaked(Chooser *chooser, const Instance *instance, bool is_returned)
{
  for_each (leak, instance->leaks)
    if (leak.is_closure && leak.is_returned == is_returned)
      keep_trampoline(chooser, leak.function, leak.instr, leak.how);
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

/* It may be called by code that is not followed. */
static void expose(Chooser *chooser, const Function *function)
{
  const Subject *subject = map_get(&chooser->finder->subject_of, function);
  if (subject && subject->general) {
    note_running(chooser, subject->general, true);
    keep_leaked(chooser, subject->general, true);
  }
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
    keep_trampoline(chooser, callee.function, call->instr, "shares a call with a closure that has one");
  if (!callee.instance) {
    expose(chooser, callee.function);
    return;
  }
  Subject *subject = callee.instance->subject;
  const Choice *choice = choice_of(chooser, callee.instance);
  bool is_clone = is_direct && is_cloned(chooser, callee.instance);
  if (is_clone && subject->traits.why_not_cloned)
    reject(chooser, callee.instance, subject->traits.why_not_cloned);
  note_running(chooser, callee.instance, is_clone && choice_of(chooser, caller)->is_written);
  if (!is_clone)
    note_running(chooser, subject->general, true);
  if (!choice->is_useful || (is_direct && !choice->why_rejected))
    return;
  FunctionList closures = functions_given_to(&chooser->finder->scratch, callee.instance, true);
  for_each (nested, closures)
    keep_trampoline(chooser, nested, call->instr,
                    passed_to(chooser->finder, subject->function,
                              choice->why_rejected ? choice->why_rejected : "is called indirectly"));
}

static bool has_unknown_caller(const Finder *finder, const Subject *subject)
{
  for_each (caller, subject->traits.callers) {
    const Subject *known = map_get(&finder->subject_of, caller);
    if (!known || !known->general)
      return true;
  }
  return subject->traits.is_visible;
}

static void find_running(Chooser *chooser)
{
  chooser->running.count = 0;
  for_each (instance, chooser->finder->instances)
    choice_of(chooser, instance)->runs = choice_of(chooser, instance)->is_written = false;
  for_each (subject, chooser->finder->subjects)
    if (has_unknown_caller(chooser->finder, subject) || map_get(&chooser->kept, subject->function))
      expose(chooser, subject->function);
  for_each (instance, chooser->running) {
    keep_leaked(chooser, instance, false);
    for_each (call, instance->calls)
      for_each (callee, call->callees)
        run_callee(chooser, instance, call, callee);
  }
}

/* The budget. */

/* A clone that takes the place of its function is free. Clones that remove trampolines are paid for first. */
static void spend_budget(Chooser *chooser)
{
  const ClosureRequest *request = chooser->request;
  uint64_t left = (request->unit_size > SMALLEST_UNIT ? request->unit_size : SMALLEST_UNIT) * request->growth / 100;
  Arena *scratch = &chooser->finder->scratch;
  Map paid = {.arena = scratch};
  for (int has_closures = 1; has_closures >= 0; has_closures--)
    for_each (instance, chooser->running) {
      const Choice *choice = choice_of(chooser, instance);
      if (!choice->is_written || !is_cloned(chooser, instance) || map_get(&paid, choice->kind) ||
          (functions_given_to(scratch, instance, true).count > 0) != has_closures)
        continue;
      const Subject *subject = instance->subject;
      uint64_t cost = !choice_of(chooser, subject->general)->runs && map_add(&paid, subject) ? 0 : subject->traits.size;
      if (cost > left) {
        reject(chooser, instance, "does not fit the budget that 'closure-growth' sets");
      } else {
        left -= cost;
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
        Function *nested = called_function(instr) ? finder->host->trampoline_use(instr).nested : NULL;
        if (nested && map_add(&seen, nested))
          list_push(finder->arena, chooser->nested, nested);
        if (nested && !subject->general)
          keep_trampoline(chooser, nested, instr,
                          arena_printf(finder->arena, "is named in '%s', which %s", subject->function->symbol->name,
                                       why_not_followed(finder, subject)));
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
