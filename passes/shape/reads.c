/* Read floats into variables of their own, and then store them where the call would have.

   A library call may write anywhere behind a pointer, and may stop early. A plain store has a known extent, and clears
   the derivative of just what it overwrites.

   Needs: nested form. */
#include "shape/reads.h"

#include "analysis/address.h"
#include "analysis/library.h"
#include "analysis/place.h"
#include "ir/build.h"

#include <string.h>

enum { MOST_STAGED_BYTES = 4096 };

/* The type that a conversion assigns, or TY_COUNT for text or a pointer. */
static Type converted_type(const char *modifier, size_t length, char conversion)
{
  static const struct {
    const char *modifier;
    Type integer, floating;
  } types[] = {{"", TY_I32, TY_F32},    {"l", TY_I64, TY_F64},   {"ll", TY_I64, TY_COUNT}, {"h", TY_I16, TY_COUNT},
               {"hh", TY_I8, TY_COUNT}, {"z", TY_I64, TY_COUNT}, {"j", TY_I64, TY_COUNT},  {"t", TY_I64, TY_COUNT}};
  for (unsigned i = 0; i < countof(types); i++) {
    if (strlen(types[i].modifier) != length || strncmp(types[i].modifier, modifier, length) != 0)
      continue;
    if (strchr("aAeEfFgG", conversion))
      return types[i].floating;
    if (strchr("diouxXn", conversion))
      return types[i].integer;
  }
  return TY_COUNT;
}

typedef struct Conversion {
  Type type;
  unsigned earlier; /* how many conversions before it count in the call's result */
} Conversion;

typedef LIST_OF(Conversion) ConversionList;

/* One for each argument, as far as the format is plain ISO C. */
static ConversionList parse_format(Arena *arena, const char *format)
{
  ConversionList conversions = {0};
  unsigned counted = 0;
  for (const char *next = strchr(format, '%'); next; next = strchr(next + 1, '%')) {
    bool is_skipped = *++next == '*';
    next += is_skipped;
    const char *modifier = next + strspn(next, "0123456789");
    size_t length = strspn(modifier, "hlLzjt");
    next = modifier + length;
    char letter = *next;
    if (letter == '[') {
      next += 1 + (next[1] == '^');
      next = *next ? strchr(next + 1, ']') : NULL;
    }
    if (!next || !letter || !strchr("aAeEfFgGdiouxXcsp[n%", letter))
      break;
    if (is_skipped || letter == '%')
      continue;
    list_push(arena, conversions, ((Conversion){converted_type(modifier, length, letter), counted}));
    counted += letter != 'n';
  }
  return conversions;
}

/* The slot has the name of what it stands for, which a refusal may give. */
static Value *redirect(Module *module, Instr *call, unsigned operand, Type type, int64_t count)
{
  Builder builder = builder_before(module, call);
  const Value *target = root_of(operand_of(call, operand));
  Shape *array = arena_new(&module->arena, Shape);
  *array = (Shape){.kind = SHAPE_ARRAY, .size = count * type_size(type), .element = scalar_shape(type)};
  array->holds_float = array->may_reach_float = true;
  Value *slot = build_slot(&builder, array->size, type_size(type), count == 1 ? array->element : array);
  slot->name = slot->definition->text = target->symbol ? target->symbol->name : target->name;
  return call->operands.items[operand] = slot;
}

static Value *count_read(Module *module, Instr *call, Type type)
{
  return call->results.count ? result_of(call) : add_result(module, call, type);
}

/* An integer may be the bits of a float, so it is still the call that writes it, for the refusals to see. */
static void bound_write(Module *module, Instr *call, unsigned operand, Type type)
{
  Passing *passing = arena_array(&module->arena, Passing, call->operands.count);
  if (call->passing)
    memcpy(passing, call->passing, call->operands.count * sizeof *passing);
  passing[operand].shape = scalar_shape(type);
  call->passing = passing;
}

static void stage_scan(Module *module, Instr *call, unsigned first)
{
  const Symbol *format = first < call->operands.count ? operand_of(call, first - 1)->symbol : NULL;
  if (!format || !format->literal || (call->results.count && result_of(call)->type != TY_I32))
    return;
  ConversionList conversions = parse_format(&module->arena, format->literal);
  Builder after = builder_after(module, call);
  for_each (conversion, conversions) {
    unsigned operand = first + conversion_at;
    if (operand >= call->operands.count || operand_of(call, operand)->type != TY_PTR)
      return;
    Value *target = operand_of(call, operand);
    if (is_integer(conversion.type))
      bound_write(module, call, operand, conversion.type);
    if (conversion.type == TY_COUNT || !is_float(conversion.type))
      continue;
    Value *slot = redirect(module, call, operand, conversion.type, 1);
    Value *earlier = const_int(module, TY_I32, conversion.earlier);
    Instr *branch = build_if(&after, build_binary(&after, OP_LT, earlier, count_read(module, call, TY_I32)));
    Builder inner = builder_in(&after, branch->blocks[0]);
    build_store(&inner, target, build_load(&inner, conversion.type, slot));
  }
}

/* The one type of float that these bytes are declared to hold, or null. */
static const Shape *float_behind(const Value *pointer, int64_t size)
{
  unsigned types = pointer->pointee ? contents_at(pointer->pointee, (Place){.run.size = size}).types : 0;
  return (types & FLOAT_TYPES) && !(types & (types - 1)) ? scalar_shape((Type)__builtin_ctz(types)) : NULL;
}

/* The call reads single floats instead, so that those of an item that is cut short are counted too. */
static void stage_fread(Module *module, Instr *call)
{
  Value *target = operand_of(call, 1), *item = operand_of(call, 2);
  int64_t size, count;
  if (!const_get_int(item, &size) || !const_get_int(operand_of(call, 3), &count) || size <= 0 || count <= 0 ||
      count > MOST_STAGED_BYTES / size)
    return;
  const Shape *element = float_behind(target, size * count);
  if (!element || size % element->size || (call->results.count && result_of(call)->type != item->type))
    return;
  int64_t per_item = size / element->size;
  Value *slot = redirect(module, call, 1, element->scalar, count * per_item);
  call->operands.items[2] = const_int(module, item->type, element->size);
  call->operands.items[3] = const_int(module, item->type, count * per_item);
  Value *items = count_read(module, call, item->type);
  call->results.count = 0;
  Value *floats = add_result(module, call, item->type);
  Builder after = builder_after(module, call);
  replace_value(items, build_binary(&after, OP_DIV, floats, const_int(module, item->type, per_item)));
  Instr *loop = build_for(&after, build_convert(&after, TY_I64, floats));
  Builder inner = builder_in(&after, loop->blocks[0]);
  Value *bytes = build_binary(&inner, OP_MUL, loop->blocks[0]->parameters.items[0], build_i64(&inner, element->size));
  Value *value = build_load(&inner, element->scalar, build_offset(&inner, slot, bytes));
  build_store(&inner, build_offset(&inner, target, bytes), value)->access.is_unaligned = true;
}

void stage_reads(Function *function)
{
  bool has_replaced = false;
  for_each_nested (instr, function->body) {
    if (calls_library(instr, "scanf") && known_callee(instr)) {
      stage_scan(function->module, instr, 2);
    } else if ((calls_library(instr, "fscanf") || calls_library(instr, "sscanf")) && known_callee(instr)) {
      stage_scan(function->module, instr, 3);
    } else if (calls_library(instr, "fread") && known_callee(instr) && instr->operands.count == 5) {
      stage_fread(function->module, instr);
      has_replaced = true;
    }
  }
  if (has_replaced)
    resolve_all(function->body);
}
