/* Inline calls within a budget. That gives the analyses their context, and lets the cut see a whole loop nest.

   Needs:  nested form; callees that may be inlined are marked settled. A call is pinned if its callee may use
           instructions that the caller may not.
   Leaves: on each copied instruction, the chain of calls that it came through. */
#include "ir/clone.h"
#include "shape/shape.h"

enum { ALWAYS_INLINED = 40, LARGEST_WITHOUT_FLOATS = 200, LARGEST_CALLEE = 3000, LARGEST_CALLER = 20000 };

typedef struct Summary {
  unsigned size;
  bool has_floats, has_alloca, has_nested_loops;
} Summary;

static const Summary *summarize(Map *summaries, const Function *callee)
{
  Summary *summary = map_entry(summaries, callee, sizeof *summary);
  if (!summary->size)
    for_each_nested (instr, callee->body) {
      summary->size++;
      summary->has_alloca |= instr->op == OP_ALLOCA;
      summary->has_nested_loops |= is_loop(instr) && enclosing_loop(instr->parent);
      for_each (operand, instr->operands)
        summary->has_floats |= is_float(operand->type);
    }
  return summary;
}

static const CallSite *extend_site(Module *module, Map *sites, const CallSite *inner, const CallSite *outer)
{
  if (!inner)
    return outer;
  CallSite *extended = map_get(sites, inner);
  if (!extended) {
    extended = arena_new(&module->arena, CallSite);
    *extended = *inner;
    extended->caller = extend_site(module, sites, inner->caller, outer);
    map_put(sites, inner, extended);
  }
  return extended;
}

/* Cloning has made each shortcut true, but a carried function is also lowered as it stands. */
static void restore_shortcuts(const Map *values, const Function *callee)
{
  for_each_nested (instr, callee->body)
    for (unsigned i = 0; i < 2 && instr->is_shortcut; i++)
      mapped_value(values, result_of(instr))->definition->operands.items[i] =
          mapped_value(values, operand_of(instr, i));
}

static void inline_call(Function *caller, Instr *call, const Function *callee, bool frees_stack)
{
  Module *module = caller->module;
  Arena scratch = {0};
  Map values = {.arena = &scratch}, sites = {.arena = &scratch};
  Builder builder = builder_before(module, call);
  for_each (parameter, callee->body->parameters) {
    Value *argument = resolve(operand_of(call, 1 + parameter_at));
    if (!argument->pointee && defining_block(argument))
      argument->pointee = parameter->pointee;
    map_put(&values, parameter, argument);
  }
  Instr *save = build_instr(&builder, OP_STACK_SAVE, 0, NULL);
  Value *stack = add_result(module, save, TY_PTR);
  clone_contents(&builder, &values, callee->body);
  if (caller->is_carried && callee->is_carried)
    restore_shortcuts(&values, callee);

  CallSite *site = arena_new(&module->arena, CallSite);
  *site = (CallSite){call->site, users_name(callee), call->location, callee->is_library};
  for (Instr *copy = save->next; copy != call; copy = next_nested(copy, call->parent)) {
    /* Carried code has no source to point at, so all of it is where the call is. */
    copy->site = callee->is_carried ? call->site : extend_site(module, &sites, copy->site, site);
    copy->location = callee->is_carried ? call->location : copy->location;
    /* A derivative's regions are apart only during one call of it. */
    copy->access.region = NULL;
    copy->writes = NULL;
  }
  if (frees_stack)
    build_op(&builder, OP_STACK_RESTORE, stack);
  for_each (result, call->results)
    replace_value(result, mapped_value(&values, operand_of(callee->body->last, result_at)));
  remove_instr(call);
  arena_free(&scratch);
}

/* A library's rules share their loops, which would otherwise be compiled again for every use. */
static unsigned largest_inlined(const Function *callee, const Summary *summary)
{
  if (callee->is_carried && summary->has_nested_loops)
    return ALWAYS_INLINED;
  return summary->has_floats ? LARGEST_CALLEE : LARGEST_WITHOUT_FLOATS;
}

bool inline_calls(Function *function)
{
  Arena scratch = {0};
  Map summaries = {.arena = &scratch};
  unsigned size = count_instrs(function->body);
  bool changed = false;
  for_each_nested (instr, function->body) {
    const Function *callee = called_function(instr);
    if (!callee || !callee->is_settled || callee->obstacle || callee->has_region || callee->has_no_derivative ||
        callee->rules || instr->is_pinned || callee->body->last->op != OP_RETURN || !call_matches(instr, callee))
      continue;
    const Summary *summary = summarize(&summaries, callee);
    if (summary->size > largest_inlined(callee, summary) || (summary->size > ALWAYS_INLINED && size > LARGEST_CALLER))
      continue;
    inline_call(function, instr, callee, summary->has_alloca);
    size += summary->size;
    changed = true;
  }
  if (changed)
    resolve_all(function->body);
  arena_free(&scratch);
  return changed;
}
