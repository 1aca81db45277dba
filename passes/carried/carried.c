/* Brings carried files into a module, and links them. */
#include "carried/carried.h"

#include "analysis/library.h"
#include "host.h"
#include "ir/build.h"
#include "ir/text.h"
#include "runtime/runtime.h"
#include "shape/shape.h"

#include <assert.h>
#include <string.h>

/* Each file's text ends in a null byte, and an empty one ends them all. The first line of each is a comment that has a
   space on both sides of each public name. The plugin that lifts them is linked without it. */
extern const char autodiff_carried_text[] __attribute__((weak, visibility("hidden")));

/* One copy of a file. */
typedef struct CarriedFile {
  const char *text;
  SymbolList symbols;
  FunctionList defined;
  struct CarriedFile *next;
} CarriedFile;

static bool defines(const char *text, const char *name)
{
  size_t length = strlen(name);
  for (const char *at = text; *at != '\n'; at++)
    if (*at == ' ' && strncmp(at + 1, name, length) == 0 && at[1 + length] == ' ')
      return true;
  return false;
}

static const char *text_defining(const char *name)
{
  for (const char *text = autodiff_carried_text; text && *text; text += strlen(text) + 1)
    if (defines(text, name))
      return text;
  return NULL;
}

bool is_carried_name(const char *name)
{
  return text_defining(name) != NULL;
}

static CarriedFile *parse_file(Module *module, const char *text)
{
  CarriedFile *file = arena_new(&module->arena, CarriedFile);
  file->text = text;
  unsigned first = module->symbols.count;
  const char *error = parse_module(module, text, &file->defined);
  if (error)
    fprintf(stderr, "carried code:%s\n", error);
  assert(!error);
  for (unsigned i = first; i < module->symbols.count; i++) {
    Symbol *symbol = module->symbols.items[i];
    if (symbol->function) {
      list_push(&module->arena, file->symbols, symbol);
      symbol->function->location = 0;
    }
  }
  for_each (function, file->defined) {
    function->can_lift = function->is_carried = true;
    function->symbol->is_public = false;
    /* The host would take the line numbers for places in the user's source. */
    for_each (block, function->blocks)
      for_each_instr (instr, block)
        instr->location = 0;
  }
  return file;
}

static bool are_convertible(TypeList some, TypeList others)
{
  if (some.count != others.count)
    return false;
  for_each (type, some)
    if (type != others.items[type_at] && !(is_integer(type) && is_integer(others.items[type_at])))
      return false;
  return true;
}

bool differs_only_in_integers(const Function *one, const Function *other)
{
  return one->is_variadic == other->is_variadic && are_convertible(one->parameter_types, other->parameter_types) &&
         are_convertible(one->result_types, other->result_types);
}

void redirect_call(Instr *call, Function *callee)
{
  Module *module = callee->module;
  Builder builder = builder_before(module, call);
  call->operands.items[0] = callee->symbol->address;
  call->origin = NULL;
  for_each (type, callee->parameter_types)
    call->operands.items[1 + type_at] = build_convert(&builder, type, operand_of(call, 1 + type_at));
  builder = builder_after(module, call);
  for_each (result, call->results) {
    if (result->type == callee->result_types.items[result_at])
      continue;
    /* The old result keeps its uses, and becomes that of a conversion. */
    Value *given = call->results.items[result_at] = new_value(module, callee->result_types.items[result_at]);
    given->definition = call;
    result->definition = build_op(&builder, OP_CONVERT, given);
    list_push(&module->arena, result->definition->results, result);
  }
}

static Function *find_in_unit(const Function *declared, const char *name)
{
  const Host *host = declared->module->host;
  Function *found = host && host->find_function ? host->find_function(name) : NULL;
  return found && differs_only_in_integers(declared, found) ? found : NULL;
}

static const char *after_prefix(const char *name, const char *prefix)
{
  return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

/* A second Function for the unit's declaration, which has no body, rules or stand-in. */
static Function *original_of(const Function *declared, const char *name, const KnownFunction *known)
{
  const Function *found = find_in_unit(declared, name), *model = found ? found : declared;
  Function *original = new_function(declared->module, name, model->symbol->origin);
  original->parameter_types = model->parameter_types;
  original->result_types = model->result_types;
  original->is_library = original->is_carried = true;
  original->known = known;
  return original;
}

static Function *meaning_of(Function *declared, const Binding *bindings, unsigned count)
{
  Module *module = declared->module;
  const char *name = declared->symbol->name;
  static const KnownFunction reporter = {"reporter", "w", SYNCHRONIZES | MAY_NOT_RETURN};
  static const KnownFunction inert = {"inert", "-", 0};
  if (after_prefix(name, "original_"))
    return original_of(declared, after_prefix(name, "original_"), &reporter);
  if (after_prefix(name, "inert_"))
    return original_of(declared, after_prefix(name, "inert_"), &inert);
  Function *found = NULL;
  for (unsigned i = 0; i < count && !found; i++)
    found = strcmp(bindings[i].name, name) == 0 ? bindings[i].function : NULL;
  found = found ? found : carried_function(module, name);
  assert(!found || differs_only_in_integers(declared, found));
  return found ? found : find_in_unit(declared, name);
}

static void link_instr(const Map *meanings, Instr *instr)
{
  for_each (operand, instr->operands) {
    Function *meaning = operand->symbol ? map_get(meanings, operand->symbol) : NULL;
    if (meaning && instr->op == OP_CALL && !operand_at)
      redirect_call(instr, meaning);
    else if (meaning)
      instr->operands.items[operand_at] = meaning->symbol->address;
  }
}

static void link_file(const CarriedFile *file, const Binding *bindings, unsigned count)
{
  Arena scratch = {0};
  Map meanings = {.arena = &scratch};
  for_each (symbol, file->symbols) {
    Function *meaning = symbol->function->body ? NULL : meaning_of(symbol->function, bindings, count);
    if (meaning)
      map_put(&meanings, symbol, meaning);
  }
  for_each (function, file->defined)
    for_each (block, function->blocks)
      for_each_instr (instr, block)
        link_instr(&meanings, instr);
  arena_free(&scratch);
}

static Function *function_in(const CarriedFile *file, const char *name)
{
  for_each (function, file->defined)
    if (strcmp(function->symbol->name, name) == 0)
      return function;
  return NULL;
}

Function *carried_function_with(Module *module, const char *name, const Binding *bindings, unsigned count)
{
  const char *text = text_defining(name);
  if (!text)
    return NULL;
  CarriedFile *file = module->carried;
  while (file && file->text != text)
    file = file->next;
  if (!file) {
    /* It is listed before it is linked, since files may name each other. */
    file = parse_file(module, text);
    file->next = module->carried;
    module->carried = file;
    link_file(file, bindings, count);
  }
  return function_in(file, name);
}

Function *carried_function(Module *module, const char *name)
{
  return carried_function_with(module, name, NULL, 0);
}

Value *build_carried_call(Builder *builder, const char *name, unsigned count, Value *const *arguments)
{
  Function *callee = carried_function(builder->module, name);
  Value **converted = arena_array(&builder->module->arena, Value *, count);
  for (unsigned i = 0; i < count; i++)
    converted[i] = build_convert(builder, callee->parameter_types.items[i], arguments[i]);
  const Instr *call = build_call(builder, callee, count, converted);
  return call->results.count ? result_of(call) : NULL;
}

Instr *build_support_call(Builder *builder, const char *name, unsigned count, Value *const *arguments)
{
  return build_call(builder, carried_function(builder->module, name), count, arguments);
}

void finish_carried(Function *function)
{
  if (function->blocks.count) {
    structure(function);
    promote(function);
    tidy(function);
  }
  seal_addresses(function);
  expand_stops(function);
}
