#include "runtime/entry_points.h"

#include "runtime/own_contracts.h"

const char *listing_of(const Function *primal, const Rules *rules)
{
  Arena *arena = &primal->module->arena;
  const char *text = NULL;
  unsigned position = 0;
  for (unsigned i = 0; i < primal->parameter_types.count; i++) {
    position += rules->roles[i] != ROLE_RESULT;
    if (rules->roles[i] == ROLE_LISTED || rules->roles[i] == ROLE_LISTED_AGGREGATE)
      text = text ? arena_printf(arena, "%s_%u", text, position) : arena_printf(arena, "%u", position);
  }
  return text ? text : "none";
}

const char *marker_name(const Function *primal, const Rules *rules)
{
  return arena_printf(&primal->module->arena,
                      ENTRY_PREFIX ".%s.needs_its_file_built_with_the_plugin_listing_parameters_%s",
                      primal->symbol->name, listing_of(primal, rules));
}

bool is_required(const Rules *rules)
{
  return !rules->tangent->symbol->is_weak || !rules->forward->symbol->is_weak;
}

bool is_wished_for(const Function *primal)
{
  return find_symbol(primal->module, marker_name(primal, primal->rules)) != NULL;
}

void wish_for_entry_points(const Function *primal)
{
  if (!is_wished_for(primal))
    new_symbol(primal->module, marker_name(primal, primal->rules), NULL);
}

const char *repeatable_marker_name(const Function *primal, const Rules *rules)
{
  return arena_printf(&primal->module->arena, ENTRY_PREFIX ".%s.%s.can_be_repeated_in_a_checkpointed_loop",
                      primal->symbol->name, listing_of(primal, rules));
}

bool must_be_repeatable(const Function *primal)
{
  return find_symbol(primal->module, repeatable_marker_name(primal, primal->rules)) != NULL;
}

void require_repeatable(const Function *primal)
{
  if (!must_be_repeatable(primal))
    new_symbol(primal->module, repeatable_marker_name(primal, primal->rules), NULL);
}

const Rules *rules_behind(const Instr *instr)
{
  const Function *entry = called_function(instr);
  return entry && entry->is_entry_point && entry == entry->model->rules->tangent ? entry->model->rules : NULL;
}

static Function *declare(Function *primal, const Rules *rules, const char *part)
{
  Module *module = primal->module;
  const char *name =
      arena_printf(&module->arena, ENTRY_PREFIX ".%s.%s.%s", primal->symbol->name, listing_of(primal, rules), part);
  const Symbol *known = find_symbol(module, name);
  Function *entry = known ? known->function : new_function(module, name, NULL);
  entry->model = primal;
  entry->location = primal->location;
  entry->is_entry_point = entry->symbol->is_weak = true;
  return entry;
}

Function *declare_refusal(Function *primal, const Rules *rules)
{
  return declare(primal, rules, "refusal");
}

static void add_types(Arena *arena, Rules *rules, Type type, bool is_followed, bool is_result)
{
  TypeList *tangent = is_result ? &rules->tangent->result_types : &rules->tangent->parameter_types;
  TypeList *forward = is_result ? &rules->forward->result_types : &rules->forward->parameter_types;
  TypeList *reverse = is_result ? &rules->pullback->parameter_types : &rules->pullback->result_types;
  list_push(arena, *tangent, type);
  list_push(arena, *forward, type);
  if (!is_followed)
    return;
  list_push(arena, *tangent, type);
  TypeList *half = type == TY_PTR ? forward : reverse;
  list_push(arena, *half, type);
}

void declare_entry_points(Function *primal, Rules *rules)
{
  Arena *arena = &primal->module->arena;
  rules->tangent = declare(primal, rules, "tangent");
  rules->forward = declare(primal, rules, "forward");
  rules->pullback = declare(primal, rules, "reverse");
  add_types(arena, rules, TY_PTR, false, false);
  list_push(arena, rules->pullback->parameter_types, TY_PTR);
  for_each (type, primal->parameter_types)
    add_types(arena, rules, type, has_companion(rules->roles[type_at], rules->result), false);
  for_each (type, primal->result_types)
    add_types(arena, rules, type, rules->result != RESULT_CONSTANT, true);
  list_push(arena, rules->forward->result_types, TY_PTR);
  add_borrowing_contract(rules->tangent);
  add_record_contracts(rules->forward, rules->pullback);
}
