/* Find the instances whose edits are the same, which share a version.

   All instances of a function start as one kind, which is split until callers agree with their callees. */
#include "closure/choices.h"

#include "closure/intern.h"

#include <stdlib.h>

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
    bool is_clone = is_specialized(chooser, callee.instance);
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

/* A kind is named by its first instance. Returns whether any was split. */
static bool split_kinds(Chooser *chooser, InstanceList instances)
{
  Arena scratch = {0};
  Map pool = {.arena = &scratch}, first_of = {.arena = &scratch};
  const void **kinds = arena_array(&scratch, const void *, instances.count);
  for_each (instance, instances) {
    const void *refined = refine_kind(chooser, &pool, instance);
    if (!map_get(&first_of, refined))
      map_put(&first_of, refined, instance);
    kinds[instance_at] = map_get(&first_of, refined);
  }
  bool changed = false;
  for_each (instance, instances) {
    changed |= choice_of(chooser, instance)->kind != kinds[instance_at];
    choice_of(chooser, instance)->kind = kinds[instance_at];
  }
  arena_free(&scratch);
  return changed;
}

void find_kinds(Chooser *chooser)
{
  Arena *scratch = &chooser->finder->scratch;
  Map is_waiting = {.arena = scratch};
  LIST_OF(const Subject *) work = {0};
  for_each (subject, chooser->finder->subjects) {
    for_each (instance, subject->instances)
      choice_of(chooser, instance)->kind = subject->instances.items[0];
    map_put_number(&is_waiting, subject, true);
    list_push(scratch, work, subject);
  }
  for_each (subject, work) {
    map_put_number(&is_waiting, subject, false);
    if (!split_kinds(chooser, subject->instances))
      continue;
    for_each (instance, subject->instances)
      for_each (caller, instance->callers)
        if (!map_number(&is_waiting, caller->subject)) {
          map_put_number(&is_waiting, caller->subject, true);
          list_push(scratch, work, caller->subject);
        }
  }
}
