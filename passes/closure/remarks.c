/* Say under -fopt-info what was specialized, and why a trampoline or an indirect call stayed. */
#include "closure/choices.h"

#include "closure/intern.h"
#include "remark.h"

#include <stdarg.h>
#include <string.h>

typedef struct Explainer {
  Chooser *chooser;
  Arena *arena;
  Map pool, said;
} Explainer;

/* Instances of one function would say much the same. */
__attribute__((format(printf, 4, 5))) static void say_once(Explainer *explainer, bool is_missed, Location location,
                                                           const char *format, ...)
{
  if (is_missed && !explainer->chooser->request->explains_misses)
    return;
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vprintf(explainer->arena, format, arguments);
  va_end(arguments);
  const uint64_t name[] = {location, (uintptr_t)intern(&explainer->pool, text, strlen(text))};
  if (map_add(&explainer->said, intern(&explainer->pool, name, sizeof name)))
    (is_missed ? remark_missed : remark_optimized)(explainer->chooser->finder->module, location, "%s", text);
}

static const char *list_names(Arena *arena, FunctionList functions, const char *conjunction)
{
  const char *text = "";
  for_each (function, functions)
    text = arena_printf(arena, "%s%s'%s'", text,
                        !function_at                         ? ""
                        : function_at + 1 == functions.count ? conjunction
                                                             : ", ",
                        function->symbol->name);
  return text;
}

static void explain_callee(Explainer *explainer, const Call *call, const Instance *callee, bool is_direct)
{
  const char *name = callee->subject->function->symbol->name,
             *why = choice_of(explainer->chooser, callee)->why_rejected;
  if (why) {
    say_once(explainer, true, call->instr->location, "'%s' is not specialized, because it %s", name, why);
  } else if (is_direct && is_specialized(explainer->chooser, callee)) {
    FunctionList given = functions_given_to(explainer->arena, callee, false);
    say_once(explainer, false, call->instr->location, "specialized '%s' on %s", name,
             given.count ? list_names(explainer->arena, given, " and ") : "a constant table or a null callback");
  }
}

static void explain_call(Explainer *explainer, const Instance *instance, const Call *call)
{
  bool is_direct = is_edited(explainer->chooser, instance, call);
  FunctionList targets = {0};
  for_each (callee, call->callees) {
    list_push(explainer->arena, targets, callee.function);
    if (callee.instance)
      explain_callee(explainer, call, callee.instance, is_direct);
  }
  if (direct_callee(call->instr))
    return;
  if (is_direct && targets.count)
    say_once(explainer, false, call->instr->location, "made the call of %s direct",
             list_names(explainer->arena, targets, " or "));
  if (call->why_unknown && !explainer->chooser->request->only_trampolines)
    say_once(explainer, true, call->instr->location, "this call stays indirect in %s '%s', because %s",
             instance == instance->subject->general ? "the general form of" : "a clone of",
             instance->subject->function->symbol->name, call->why_unknown);
}

void explain_choices(Chooser *chooser)
{
  Arena *arena = &chooser->finder->scratch;
  Explainer explainer = {chooser, arena, {.arena = arena}, {.arena = arena}};
  for_each (instance, chooser->running) {
    if (choice_of(chooser, instance)->is_written)
      for_each (call, instance->calls)
        explain_call(&explainer, instance, call);
    for_each (leak, instance->leaks)
      if (!leak.is_closure && !leak.is_returned && leak.how != escapes_elsewhere && !chooser->request->only_trampolines)
        say_once(&explainer, true, leak.instr->location, "'%s' is not followed from here, because it %s",
                 leak.function->symbol->name, leak.how);
  }
  for_each (nested, chooser->nested) {
    const Keeping *keeping = map_get(&chooser->kept, nested);
    if (keeping)
      say_once(&explainer, true, keeping->location, "'%s' keeps its trampoline, because it %s", nested->symbol->name,
               keeping->how);
    else
      say_once(&explainer, false, nested->location, "removed the trampoline of '%s'", nested->symbol->name);
  }
}
