#include "analysis/library.h"

#include "analysis/address.h"
#include "analysis/place.h"
#include "ir/const.h"
#include "ir/contract.h"

#include <stdlib.h>
#include <string.h>

static const KnownFunction known_functions[] = {
#define KNOWN(name, arguments, flags) {#name, arguments, flags},
#include "analysis/libc.def"
#undef KNOWN
};

/* Under an old-style declaration a call may pass anything. */
static bool has_expected_types(const KnownFunction *known, const Instr *call)
{
  for (unsigned i = 1; i <= strlen(known->arguments); i++) {
    char use = argument_use(known, i);
    if (strchr("nfo", use) && (i >= call->operands.count || (operand_of(call, i)->type == TY_PTR) != (use != 'n')))
      return false;
  }
  bool returns_block = (known->flags & ALLOCATES) && !strchr(known->arguments, 'o');
  return !returns_block || (call->results.count && result_of(call)->type == TY_PTR);
}

static const KnownFunction not_known = {"", "-", 0};

static int64_t atomic_size(const char *name)
{
  const char *suffix = strrchr(name, '_');
  return strncmp(name, "__atomic_", 9) == 0 || strncmp(name, "__sync_", 7) == 0 ? strtol(suffix + 1, NULL, 10) : 0;
}

/* libgomp has a pair of functions for each schedule, order and type of index. */
static bool is_schedule(const char *name)
{
  return strncmp(name, "GOMP_loop_", 10) == 0 && (strstr(name, "_static_") || strstr(name, "_dynamic_") ||
                                                  strstr(name, "_guided_") || strstr(name, "_runtime_"));
}

/* Its attributes say that its result is a new block, and of what size. */
static const KnownFunction *describe_allocator(const Function *function)
{
  Arena *arena = &function->module->arena;
  char *letters = arena_array(arena, char, function->parameter_types.count + 1);
  for (unsigned i = 0; i < function->parameter_types.count; i++)
    letters[i] = i < 8 && (function->size_factors >> i & 1) ? 'n' : '-';
  KnownFunction *known = arena_new(arena, KnownFunction);
  *known = (KnownFunction){function->symbol->name, letters, ALLOCATES | MAY_NOT_RETURN | SYNCHRONIZES};
  return known;
}

/* Whether its contract says that it only changes the counts of all its arguments, in this one way. A generated body
   does more: a reverse half releases its record, but also moves adjoints. */
static bool only_counts(const Function *function, EffectKind kind)
{
  const Contract *contract = function->body ? NULL : function->contract;
  if (!contract || !contract->effects.count || contract->effects.count != function->parameter_types.count ||
      (function->result_types.count && is_float(function->result_types.items[0])))
    return false;
  for_each (effect, contract->effects)
    if (effect.kind != kind)
      return false;
  return true;
}

static const KnownFunction *look_up(const Function *function)
{
  const char *name = function->is_library || !function->symbol->origin ? function->symbol->name : "";
  static const KnownFunction atomic_read = {"atomic", "r-", IS_ATOMIC | SYNCHRONIZES};
  static const KnownFunction atomic_write = {"atomic", "w", IS_ATOMIC | SYNCHRONIZES};
  if (atomic_size(name))
    return strstr(name, "_load_") ? &atomic_read : &atomic_write;
  static const KnownFunction dealer = {"GOMP_loop", "w", WRITES_INTEGERS | DEALS_CHUNKS};
  if (is_schedule(name))
    return &dealer;
  for (const KnownFunction *known = known_functions; known < known_functions + countof(known_functions); known++)
    if (strcmp(known->name, name) == 0)
      return known;
  static const KnownFunction retain = {"retain", "w", WRITES_INTEGERS | SYNCHRONIZES};
  static const KnownFunction release = {"release", "w", WRITES_INTEGERS | SYNCHRONIZES | RELEASES};
  if (only_counts(function, EFFECT_RETAINS) || only_counts(function, EFFECT_RELEASES))
    return only_counts(function, EFFECT_RETAINS) ? &retain : &release;
  bool takes_pointer = false;
  for_each (type, function->parameter_types)
    takes_pointer |= type == TY_PTR;
  return function->size_factors && !takes_pointer && !function->is_variadic ? describe_allocator(function) : &not_known;
}

static const Shape *declared_pointee(const Value *pointer)
{
  return pointer->symbol ? pointer->symbol->shape : pointer->pointee;
}

/* An atomic operation on a pointer may hand it to anyone. */
static bool is_on_number(const Instr *atomic, int64_t size)
{
  const Shape *shape = atomic->operands.count > 1 ? declared_pointee(operand_of(atomic, 1)) : NULL;
  unsigned types = shape ? contents_at(shape, (Place){.run.size = size}).types : 0;
  return size < type_size(TY_PTR) || (types && !(types & 1U << TY_PTR));
}

static const KnownFunction *library_callee(const Instr *call)
{
  Function *callee = called_function(call);
  if (!callee || callee->can_lift || (callee->rules && !callee->rules->is_imported))
    return NULL;
  const KnownFunction *known = callee->known = callee->known ? callee->known : look_up(callee);
  if (known->flags & IS_ATOMIC)
    return is_on_number(call, atomic_size(callee->symbol->name)) ? known : NULL;
  return known != &not_known && has_expected_types(known, call) ? known : NULL;
}

static bool is_local(const Value *pointer)
{
  return defined_by(root_of(pointer), OP_SLOT) != NULL;
}

/* Whether it keeps a new stream in a static that no other function can use. */
static bool opens_own_log(const Instr *access)
{
  const Symbol *variable = operand_of(access, 0)->symbol;
  return access->op == OP_STORE && calls_library(operand_of(access, 1)->definition, "fopen") && variable &&
         !variable->is_public && !variable->is_in_initializer && variable->users.count == 1 &&
         !variable->address_takers.count;
}

static bool only_prints(const Instr *instr)
{
  if (has_property(instr, IS_ACCESS))
    return instr->op == OP_LOAD || is_local(operand_of(instr, 0)) || opens_own_log(instr) ||
           (instr->op == OP_STORE && is_integer(access_type(instr)) &&
            split_address(operand_of(instr, 0)).base->symbol);
  if (instr->op != OP_CALL)
    return instr->op != OP_OPAQUE;
  const Function *callee = direct_callee(instr);
  const KnownFunction *known = library_callee(instr);
  if (!known)
    return callee && callee->is_library && (callee->never_returns || strncmp(callee->symbol->name, "va_", 3) == 0);
  for_each (operand, instr->operands)
    if (strchr("wfox", argument_use(known, operand_at)) && !is_local(operand) && !const_equals(operand, 0))
      return false;
  return !(known->flags & (SWITCHES_CONTEXT | KEEPS_POINTERS));
}

/* Variable arguments are not followed, so a wrapper of `vfprintf` is summed up. It may also count its calls. */
static bool is_printer(const Function *function)
{
  if (!function->is_variadic || !function->body || function->blocks.count ||
      (function->result_types.count && !is_integer(function->result_types.items[0])))
    return false;
  for_each_nested (instr, function->body)
    if (!only_prints(instr))
      return false;
  return true;
}

const KnownFunction *known_callee(const Instr *call)
{
  static const KnownFunction printer = {"printer", "r", WRITES_FILE | SYNCHRONIZES | MAY_NOT_RETURN};
  static const KnownFunction saver = {"setjmp", "-", SWITCHES_CONTEXT};
  if (call->is_switch)
    return &saver;
  const Function *callee = called_function(call);
  return callee && is_printer(callee) ? &printer : library_callee(call);
}

char argument_use(const KnownFunction *known, unsigned operand)
{
  size_t letters = strlen(known->arguments);
  if (!operand)
    return '-';
  return known->arguments[operand <= letters ? operand - 1 : letters - 1];
}

Value *argument_used_as(const KnownFunction *known, const Instr *call, char use)
{
  const char *letter = strchr(known->arguments, use);
  return letter ? operand_of(call, 1 + (unsigned)(letter - known->arguments)) : NULL;
}

int64_t operand_extent(const Instr *instr, unsigned operand)
{
  if (instr->passing && instr->passing[operand].shape)
    return instr->passing[operand].shape->size;
  const KnownFunction *known = known_callee(instr);
  int64_t size;
  if (known && (known->flags & IS_ATOMIC))
    return atomic_size(direct_callee(instr)->symbol->name);
  if (known && argument_use(known, operand + 1) == 's' && operand + 1 < instr->operands.count &&
      const_get_int(operand_of(instr, operand + 1), &size) && size > 0)
    return size;
  /* Text stays in its field. A short one may be the old way to write a flexible array. */
  const Shape *field = operand_of(instr, operand)->pointee;
  bool is_text = field && field->kind == SHAPE_ARRAY && field->element->size == 1 && field->size > 8;
  return is_text ? field->size : UNKNOWN_SIZE;
}

bool writes_to_terminal(const Instr *call)
{
  for_each (operand, call->operands) {
    const Symbol *stream = defined_by(operand, OP_LOAD) ? operand_of(operand->definition, 0)->symbol : NULL;
    if (stream && (strcmp(stream->name, "stdout") == 0 || strcmp(stream->name, "stderr") == 0))
      return true;
  }
  bool takes_descriptor = call->operands.count > 2 && argument_use(known_callee(call), 1) == 'd';
  return takes_descriptor && (const_equals(operand_of(call, 1), 1) || const_equals(operand_of(call, 1), 2));
}

bool is_launcher(const char *name)
{
  return strcmp(name, "GOMP_parallel") == 0 || strcmp(name, "GOMP_parallel_sections") == 0 ||
         strncmp(name, "GOMP_parallel_loop_", strlen("GOMP_parallel_loop_")) == 0;
}
